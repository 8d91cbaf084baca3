"""Options that several subcommands share. Each defaults to None, which leaves the choice to `Context`."""

from pathlib import Path
from typing import Annotated

import typer

from foldwise.schema.counts import counted
from foldwise.schema.errors import ConfigurationError

Many = list[str] | None
"""The values of an option that may be repeated."""
Engine = Annotated[
    str | None,
    typer.Option("--engine", metavar="geometry|model|hybrid", help="Who does the stages."),
]
Model = Annotated[
    str | None,
    typer.Option("--model", metavar="PROVIDER:NAME", help="A chat model that reads pictures. Needs the models extra."),
]
Verifier = Annotated[
    Many,
    typer.Option("--verifier", metavar="NAME", help="Who answers the checklist: geometry, model or a plug-in."),
]
Policy = Annotated[
    str | None,
    typer.Option("--policy", metavar="DIR", help="A trained checklist policy: its folder, or a served provider:model."),
]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="Of the set's file, such as big5. By default it is detected.")
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Use this Dask scheduler's workers.")]
Workers = Annotated[int | None, typer.Option(metavar="N", help="Local processes. By default one a core, up to 8.")]
Roles = Annotated[
    Many,
    typer.Option("--role", metavar="ROLE=NAME", help="Swap any other role, as in fuser=model. May be repeated."),
]
Chat = Annotated[Many, typer.Option(metavar="KEY=VALUE", help="A chat setting, as in max_tokens=2000.")]
Split = Annotated[str | None, typer.Option(metavar="NAME", help="Short for --where split=NAME.")]
Where = Annotated[Many, typer.Option(metavar="KEY=VALUE", help="Only puzzles with this metadata. Repeatable.")]
Limit = Annotated[int | None, typer.Option(metavar="N", help="Only the first N puzzles.")]
By = Annotated[Many, typer.Option(metavar="KEY", help="Also report by this metadata field.")]
RunFolder = Annotated[Path, typer.Option(metavar="DIR", help="Where to write. The same command resumes a run there.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Count the puzzles and model calls, and stop.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before making many model calls.")]
DiscardRun = Annotated[bool, typer.Option("--overwrite", help="Discard an earlier run in DIR.")]


def pairs(flag: str, written: Many, example: str) -> dict[str, str]:
    """The values of a repeated option such as `--where KEY=VALUE`."""
    found = {}
    for entry in written or ():
        name, _, value = (part.strip() for part in entry.partition("="))
        if not (name and value) or name in found:
            raise ConfigurationError(f"{flag} {entry[:60]!r}: give each name once, with a value, as in '{example}'")
        found[name] = value
    return found


def chat_settings(written: Many) -> dict[str, str | None]:
    """What `--chat` sets. "none" lifts a limit."""
    given = pairs("--chat", written, "max_tokens=2000")
    return {name: None if value.lower() == "none" else value for name, value in given.items()}


def conditions(where: Many, split: str | None) -> dict[str, str]:
    """The metadata that `--where` and `--split` ask for."""
    return pairs("--where", where, "difficulty=easy") | ({"split": split} if split else {})


def last_verifier(written: Many) -> str | None:
    if written and written[1:]:
        typer.echo(
            f"foldwise: warning: --verifier was given {counted(len(written), 'time')}, "
            f"and only the last, {written[-1]!r:.80}, "
            "is used. To compare verifiers, use: foldwise eval-verifier SET --verifier A --verifier B --out DIR",
            err=True,
        )
    return written[-1] if written else None


def roles(written: Many, verifiers: Many, policy: str | None) -> dict[str, str]:
    """The fields of `Context` that `--role`, `--verifier` and `--policy` set."""
    from foldwise.agents.roles import ROLES

    verifier = last_verifier(verifiers)
    named = pairs("--role", [*(written or ()), *([f"verifier={verifier}"] if verifier else ())], "fuser=model")
    if unknown := named.keys() - ROLES.keys():
        raise ConfigurationError(f"--role {min(unknown)[:60]!r}: the roles are {', '.join(ROLES)}")
    return named | ({"policy": policy} if policy else {})
