"""`foldwise eval-verifier`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from foldwise.cli import options
from foldwise.cli.evaluate import ASK_ABOVE_CALLS
from foldwise.cli.interruption import resumable
from foldwise.schema.counts import counted

VERIFIER_HELP = "geometry, provider:model, module:object or a plug-in's name. Give several to compare."


def command(
    puzzles: Annotated[Path, Argument(help="A folder from `foldwise generate`, or any set that `eval` reads.")],
    verifier: Annotated[list[str], Option(metavar="NAME", help=VERIFIER_HELP)],
    out: options.RunFolder,
    checklist: Annotated[
        str, Option(metavar="heuristic|random", help="The graph's own questions, or some of every template.")
    ] = "heuristic",
    policy: options.Policy = None,
    icons: Annotated[Path | None, Option(metavar="DIR", help="Your own icons, if the set was made with them.")] = None,
    chat: options.Chat = None,
    split: options.Split = None,
    where: options.Where = None,
    limit: options.Limit = None,
    by: options.By = None,
    encoding: options.Encoding = None,
    workers: options.Workers = None,
    max_mistakes: Annotated[int, Option(metavar="N", min=0, help="How many of each kind the report shows.")] = 100,
    dry_run: options.DryRun = False,
    yes: options.Yes = False,
    overwrite: options.DiscardRun = False,
    as_json: Annotated[bool, Option("--json", help="Print each verifier's figures in place of the tables.")] = False,
) -> None:
    """Put the same checklist questions to several verifiers, and compare their precision and recall."""
    from foldwise.evals.datasets.reading import check_set

    check_set(puzzles, encoding)  # Before the engine loads, so that a refusal comes at once.
    from foldwise.evals.reporting.tables import listing, printable
    from foldwise.evals.runner import REPORT, Options
    from foldwise.evals.verifiers import tables
    from foldwise.evals.verifiers.run import Trial

    settings = Options(
        limit=limit,
        where=options.conditions(where, split),
        by=by or (),
        workers=workers,
        overwrite=overwrite,
        max_misses=max_mistakes,
        progress=True,
        encoding=encoding,
    )
    chosen = options.chat_settings(chat)
    trial = Trial(puzzles, out, verifier, settings, checklist=checklist, policy=policy, icons=icons, chat=chosen)
    plan = f"{counted(trial.pending, 'puzzle')} to run"
    plan += f", {trial.total - trial.pending:,} already done" * (trial.pending < trial.total)
    plan += f"; expect up to {counted(trial.model_calls, 'model call')}, before retries" * bool(trial.model_calls)
    typer.echo(plan, err=not dry_run)
    if dry_run:
        return
    if trial.model_calls > ASK_ABOVE_CALLS and not yes and sys.stdin.isatty():
        typer.confirm(f"Make up to {counted(trial.model_calls, 'model call')}?", abort=True, err=True)
    with resumable(overwrite):
        summary = trial.run()
    verifiers = summary["verifiers"]
    shown = "\n\n".join(table.text() for table in (*tables.headline(verifiers), tables.in_brief(verifiers)))
    typer.echo(json.dumps(verifiers, indent=2) if as_json else shown + "\n")
    typer.echo("\n".join(tables.notes(summary)), err=as_json)
    warnings = listing("Invalid rows", summary["invalid"])
    for name, figures in verifiers.items():
        if figures["failed"]:
            again = f", of which the same command retries {figures['to_retry']:,}" * bool(figures["to_retry"])
            example = printable(next(iter(figures["failures"])))[:200]
            warnings.append(f"{name} failed on {counted(figures['failed'], 'question')}{again}. Most often: {example}")
    for name in by or ():
        if name not in next(iter(verifiers.values()))["by"]:
            warnings.append(f"--by {name}: no puzzle with questions has that field, or it has too many values")
    typer.echo("\n".join([*warnings, f"Report: {out / REPORT}"]), err=True)
    if any(figures["to_retry"] for figures in verifiers.values()):
        raise typer.Exit(1)
