"""From the files on the command line to results on the screen."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from foldwise.cli import screen
from foldwise.cli.files import are_parts, check_names, check_not_overwritten, expanded, is_folder
from foldwise.graph import Context
from foldwise.graph.runs import Run, solve
from foldwise.schema.errors import ConfigurationError, PuzzleError
from foldwise.schema.page import UNREAD
from foldwise.tools.loading import source_name
from foldwise.tools.questions.values import has_no_pictured_options, value_choices
from foldwise.tools.vision.page import ocr
from foldwise.tools.vision.page.finding import find_puzzles

if TYPE_CHECKING:
    from foldwise.report.parts import Story


@dataclass
class Job:
    files: list[str]
    has_reference: bool
    question: str | None
    choices: dict[str, str]
    pages: list[int] | None
    use_ocr: bool
    context: Context
    references: int | None = None


@dataclass(frozen=True)
class _Task:
    """A puzzle and where it was found, or why one of several files could not be read."""

    place: screen.Place
    sample: dict[str, Any] | PuzzleError


def run(job: Job, *, as_json: bool, report: Path | None, debug: Path | None, after_each: Callable[[], None]) -> int:
    """Returns the exit code."""
    check_names(job.files)
    if debug:
        check_not_overwritten(job.files, debug)
    is_one_puzzle = not job.has_reference or bool(job.references and job.files[1:]) or are_parts(job.files)
    many_files = not is_one_puzzle and (len(job.files) > 1 or is_folder(job.files[0]))
    tasks = _tasks(job, is_one_puzzle)
    first = list(islice(tasks, 2))
    is_list = len(first) > 1 or first[0].place.page is not None or many_files
    results: list[dict[str, Any]] = []
    stories = []
    tally: Counter[str] = Counter()
    printing = partial(screen.printing, may_end=not (report or debug))
    try:
        for position, task in enumerate(chain(first, tasks), 1):
            outcome = _attempt(task, job.context, spare_others=is_list)
            after_each()
            if isinstance(outcome, PuzzleError):
                tally["unreadable"] += 1
                results.append({"puzzle": vars(task.place), "error": str(outcome)})
                with printing():
                    typer.echo(f"foldwise: {outcome}", err=True)
                continue
            result = outcome.result
            tally[result["status"]] += 1
            results.append({"puzzle": vars(task.place), **result} if is_list else result)
            if not as_json:
                printed = {} if job.choices else value_choices("", outcome.case.choices)
                with printing():
                    screen.show(result, task.place, position if is_list else None, many_files, printed)
            if debug:
                with printing():
                    _write_overlays(outcome, debug / str(position) if is_list else debug)
            if report:
                from foldwise.report.story import tell, title_of

                title = title_of(task.place.file, task.place.page, task.place.number)
                stories.append(tell(result, outcome.case, title, task.place.number))
    finally:
        # What was solved before a fault is not lost.
        if as_json and results:
            with printing():
                typer.echo(json.dumps(results if is_list else results[0], indent=2))
        if report and stories:
            with printing():
                _write_report(stories, report)
    if is_list and not as_json:
        with printing():
            screen.show_tally(tally)
    is_unread = first[0].place.page is None or UNREAD in (first[0].place.question or "")
    if not as_json and not job.question and job.use_ocr and not ocr.is_installed() and is_unread:
        with printing():
            typer.echo(
                "No question was given. Use -q, or install the 'app' extra to have a printed one read.", err=True
            )
    return 2 if tally["unreadable"] else 1 if tally["unanswered"] else 0


def _attempt(task: _Task, context: Context, spare_others: bool) -> Run | PuzzleError:
    if isinstance(task.sample, PuzzleError):
        return task.sample
    try:
        return solve(task.sample, context)
    except PuzzleError as error:
        if not spare_others:
            raise
        return error


def _tasks(job: Job, is_one_puzzle: bool) -> Iterator[_Task]:
    first = job.files[0]
    if is_one_puzzle:
        given = _given(job)
        pictures = {"reference": job.files[:given] or None, "options": job.files[given:]}
        sample = {**pictures, "question": job.question, "choices": job.choices}
        yield _Task(screen.Place(source_name(first, "picture")), sample)
    elif len(job.files) == 1 and not is_folder(first):
        yield from _in_file(first, job)
    else:
        for file in expanded(job.files):
            try:
                yield from _in_file(file, job)
            except (PuzzleError, ConfigurationError) as error:
                name = source_name(file, "")
                cause = error if isinstance(error, PuzzleError) else PuzzleError(f"{name}: {error}")
                yield _Task(screen.Place(name), cause)


def _given(job: Job) -> int:
    """How many of the pictures are no options."""
    if not job.has_reference:
        return 0
    return job.references or (len(job.files) if has_no_pictured_options(job.question or "", job.choices) else 1)


def _in_file(source: str, job: Job) -> Iterator[_Task]:
    typed = job.question or ""
    for found in find_puzzles(source, use_ocr=job.use_ocr, pages=job.pages, has_question=bool(typed), question=typed):
        printed = None if job.question else found.question
        place = screen.Place(source_name(source, "picture"), found.page, found.number, printed)
        yield _Task(place, found.sample(job.question, job.choices))


def _write_overlays(solved: Run, folder: Path) -> None:
    from foldwise.report.overlay import write_overlays

    write_overlays(solved.case, folder)
    typer.echo(f"Wrote {folder}", err=True)


def _write_report(stories: list["Story"], path: Path) -> None:
    from foldwise.report.pages import page, write

    write(path, page(stories))
    typer.echo(f"Wrote {path}", err=True)
