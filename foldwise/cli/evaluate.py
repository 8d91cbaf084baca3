"""`foldwise eval`."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from foldwise.cli import options
from foldwise.cli.compare import side_by_side
from foldwise.cli.interruption import resumable
from foldwise.cli.options import Many
from foldwise.schema.counts import counted
from foldwise.schema.errors import ConfigurationError, reworded

if TYPE_CHECKING:
    from foldwise.evals.runner import Evaluation

ASK_ABOVE_CALLS = 100
MAX_PROMPT_BYTES = 100_000
METHOD_HELP = (
    "An engine; an ablation (no_retrieval, no_clues, no_checklist, untrained_writer); a baseline (direct, standalone, "
    "navigator); all of a kind (engines, ablations, baselines); vocot (an imitation); purespace_cot, "
    "purespace_variant, purespace_regression or purespace_contrastive; or your own module:function. "
    "Give several to compare."
)


def command(
    puzzles: Annotated[Path, Argument(help="A JSONL, CSV, TSV, .xlsx or parquet file, or a folder that holds one.")],
    out: options.RunFolder,
    method: Annotated[Many, Option(metavar="NAME", help=METHOD_HELP)] = None,
    engine: options.Engine = None,
    model: Annotated[
        Many, Option(metavar="PROVIDER:NAME", help="Alone, it means the model engine. Repeatable.")
    ] = None,
    verifier: options.Verifier = None,
    policy: options.Policy = None,
    role: options.Roles = None,
    prompt: Annotated[Path | None, Option(metavar="FILE", help="Your own text for the direct method.")] = None,
    planner: Annotated[str | None, Option(metavar="PROVIDER:NAME", help="The navigator's text model.")] = None,
    network: Annotated[Many, Option(metavar="DIR", help="A trained PureSpace baseline. Repeatable.")] = None,
    extraction: Annotated[str | None, Option(metavar="declared|paper", help="How a baseline's reply is read.")] = None,
    chat: options.Chat = None,
    split: options.Split = None,
    where: options.Where = None,
    limit: options.Limit = None,
    by: options.By = None,
    encoding: options.Encoding = None,
    circular: Annotated[bool, Option("--circular", help="Also try every rotation of separate options.")] = False,
    audit: Annotated[bool, Option(help="List the keys that geometry disputes.")] = True,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    max_misses: Annotated[int, Option(metavar="N", min=0, help="How many misses the report shows.")] = 2500,
    langsmith: Annotated[str | None, Option(metavar="DATASET", help="Log an experiment on this data set.")] = None,
    dry_run: options.DryRun = False,
    yes: options.Yes = False,
    overwrite: options.DiscardRun = False,
    as_json: Annotated[bool, Option("--json", help="Print summary.json in place of the table.")] = False,
) -> None:
    """Score one method, or compare several, on a set of puzzles."""
    from foldwise.evals.datasets.reading import check_set

    check_set(puzzles, encoding)  # Before the engine loads, so that a refusal comes at once.
    from foldwise.evals.comparison import Comparison
    from foldwise.evals.methods.selection import select_methods
    from foldwise.evals.runner import REPORT, SUMMARY, Evaluation, Options

    methods = select_methods(
        [*([engine] if engine else []), *(method or ())],
        model or (),
        roles=options.roles(role, verifier, policy),
        chat=options.chat_settings(chat),
        prompt=_read_prompt(prompt) if prompt else None,
        planner=planner,
        extraction=extraction,
        networks=network or (),
    )
    settings = Options(
        limit=limit,
        where=options.conditions(where, split),
        circular=circular,
        audit=audit,
        by=by or (),
        workers=workers,
        scheduler=scheduler,
        overwrite=overwrite,
        max_misses=max_misses,
        progress=True,
        encoding=encoding,
    )
    job = Comparison(puzzles, out, methods, settings) if methods[1:] else Evaluation(puzzles, out, methods[0], settings)
    evaluations = job.evaluations if isinstance(job, Comparison) else [job]
    calls = _announce(evaluations, err=not dry_run)
    if dry_run:
        return
    experiments = None
    if langsmith:
        from foldwise.evals.experiments import Experiments

        experiments = Experiments(langsmith)
    if calls > ASK_ABOVE_CALLS and not yes and sys.stdin.isatty():
        typer.confirm(f"Make up to {counted(calls, 'model call')}?", abort=True, err=True)
    with resumable(overwrite):
        result = job.run()
    summaries = list(result.values()) if isinstance(job, Comparison) else [result]
    written = json.loads((out / SUMMARY).read_bytes())
    typer.echo(json.dumps(written, indent=2) if as_json else (side_by_side if methods[1:] else _table)(written))
    _warn(summaries, by or ())
    typer.echo(f"Report: {out / REPORT}", err=True)
    for evaluation in evaluations:
        if experiments:
            typer.echo(f"LangSmith experiment: {experiments.log(evaluation)}", err=True)
    if any(summary["errors"]["count"] for summary in summaries):
        raise typer.Exit(1)


def _read_prompt(path: Path) -> str:
    from foldwise.tools.decoding import read_text

    with reworded(OSError, f"--prompt takes a text file: cannot read {path} (", ")"):
        text = read_text(path, MAX_PROMPT_BYTES).strip()
    if not text:
        raise ConfigurationError(f"the prompt {path} is empty")
    return text


def _announce(evaluations: Sequence["Evaluation"], err: bool) -> int:
    """Says what each method will take, and returns the most calls in all."""
    fewest = most = 0
    for evaluation in evaluations:
        plan = evaluation.plan
        line = f"{evaluation.method.label}: {counted(plan.pending, 'puzzle')} to run"
        line += f", {plan.done:,} already done" * bool(plan.done)
        if plan.calls and plan.calls[1]:
            line += f"; expect {_calls(*plan.calls)}, before retries"
            fewest, most = fewest + plan.calls[0], most + plan.calls[1]
        typer.echo(line, err=err)
    if most and len(evaluations) > 1:
        typer.echo(f"In all: {_calls(fewest, most)}", err=err)
    return most


def _calls(fewest: int, most: int) -> str:
    return f"{fewest:,} to " * (fewest != most) + counted(most, "model call")


def _table(summary: dict[str, Any]) -> str:
    from foldwise.evals.reporting import tables

    note = [tables.UNCONFIRMED] * tables.is_unconfirmed([summary])
    facts = [f"{heading}: {fact}" for heading, fact in tables.facts(summary).items()]
    return "\n".join([tables.accuracy_table(summary).text(), *note, "", *facts])


def _warn(summaries: list[dict[str, Any]], by: Sequence[str]) -> None:
    from foldwise.evals.datasets.row import column_name
    from foldwise.evals.metrics import MAX_GROUP_VALUES
    from foldwise.evals.reporting.tables import listing

    lines = listing("Disputed keys", summaries[0]["disputed"]) + listing("Invalid rows", summaries[0]["invalid"])
    for summary in summaries:
        lines += listing(f"Errors of {summary['method']}, which the same command retries", summary["errors"])
    for name in by:
        if not {name, column_name(name)} & summaries[0]["by"].keys():
            lines.append(f"--by {name}: no scored puzzle has that field, or it has over {MAX_GROUP_VALUES} values")
    for line in lines:
        typer.echo(line, err=True)
