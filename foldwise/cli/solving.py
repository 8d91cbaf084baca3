"""From the files on the command line to results on the screen."""

import json
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from foldwise.cli import screen
from foldwise.graph import Context
from foldwise.graph.documents import with_labels
from foldwise.graph.runs import Run, solve
from foldwise.schema.errors import ConfigurationError, PuzzleError
from foldwise.schema.puzzle import is_url
from foldwise.tools.documents import ocr
from foldwise.tools.documents.finding import find_puzzles
from foldwise.tools.vision.loading import source_name

if TYPE_CHECKING:
    from foldwise.report.parts import Story

_SUFFIXES = {
    ".png",
    ".jpg",
    ".jpeg",
    ".jfif",
    ".webp",
    ".gif",
    ".bmp",
    ".tif",
    ".tiff",
    ".avif",
    ".heic",
    ".heif",
    ".pdf",
}
"""Of the files that are taken from a folder."""


@dataclass
class Job:
    files: list[str]
    has_reference: bool
    question: str | None
    choices: dict[str, str]
    pages: list[int] | None
    use_ocr: bool
    context: Context


@dataclass(frozen=True)
class _Task:
    """A puzzle and where it was found, or why a file of a folder could not be read."""

    place: screen.Place
    sample: dict[str, Any] | PuzzleError
    context: Context


def run(job: Job, *, as_json: bool, report: Path | None, debug: Path | None, after_each: Callable[[], None]) -> int:
    """Returns the exit code."""
    tasks = _tasks(job)
    first = list(islice(tasks, 2))
    is_list = len(first) > 1 or first[0].place.page is not None or _is_folder(job.files[0])
    results: list[dict[str, Any]] = []
    stories = []
    tally: Counter[str] = Counter()
    try:
        for position, task in enumerate(chain(first, tasks), 1):
            outcome = _attempt(task, spare_others=is_list)
            after_each()
            if isinstance(outcome, PuzzleError):
                tally["unreadable"] += 1
                results.append({"puzzle": vars(task.place), "error": str(outcome)})
                typer.echo(f"foldwise: {outcome}", err=True)
                continue
            result = outcome.result
            tally[result["status"]] += 1
            results.append({"puzzle": vars(task.place), **result} if is_list else result)
            if not as_json:
                screen.show(result, task.place, position if is_list else None, name_file=_is_folder(job.files[0]))
            if debug:
                _write_overlays(outcome, debug / str(position) if is_list else debug)
            if report:
                from foldwise.report.story import tell, title_of

                stories.append(
                    tell(result, outcome.case, title_of(task.place.file, task.place.page, task.place.number))
                )
    finally:
        # What was solved before a fault is not lost.
        if as_json and results:
            typer.echo(json.dumps(results if is_list else results[0], indent=2))
        if report and stories:
            _write_report(stories, report)
    if is_list and not as_json:
        screen.show_tally(tally)
    if not as_json and not job.question and job.use_ocr and not ocr.is_installed() and first[0].place.page is None:
        typer.echo("No question was given. Use -q, or install the 'app' extra to have a printed one read.", err=True)
    return 2 if tally["unreadable"] else 1 if tally["unanswered"] else 0


def _attempt(task: _Task, spare_others: bool) -> Run | PuzzleError:
    if isinstance(task.sample, PuzzleError):
        return task.sample
    try:
        return solve(task.sample, task.context)
    except PuzzleError as error:
        if not spare_others:
            raise
        return error


def _tasks(job: Job) -> Iterator[_Task]:
    source = job.files[0]
    if len(job.files) > 1 or not job.has_reference:
        pictures = {"reference": source, "options": job.files[1:]} if job.has_reference else {"options": job.files}
        sample = {**pictures, "question": job.question, "choices": job.choices}
        yield _Task(screen.Place(source_name(source, "picture")), sample, job.context)
    elif not _is_folder(source):
        yield from _in_file(source, job)
    else:
        for file in _files_in(Path(source)):
            try:
                yield from _in_file(str(file), job)
            except (PuzzleError, ConfigurationError) as error:
                name = source_name(file, "")
                cause = error if isinstance(error, PuzzleError) else PuzzleError(f"{name}: {error}")
                yield _Task(screen.Place(name), cause, job.context)


def _in_file(source: str, job: Job) -> Iterator[_Task]:
    for found in find_puzzles(source, use_ocr=job.use_ocr, pages=job.pages, has_question=bool(job.question)):
        job.context = with_labels(job.context, found)
        printed = None if job.question else found.question
        place = screen.Place(source_name(source, "picture"), found.page, found.number, printed)
        yield _Task(place, found.sample(job.question, job.choices), job.context)


def _is_folder(source: str) -> bool:
    return not is_url(source) and os.path.isdir(source)  # noqa: PTH112  Path.is_dir raises on a name that is too long.


def _files_in(folder: Path) -> list[Path]:
    """Pictures and PDFs at any depth, with page2 before page10. Hidden files and folders are left out."""
    if (folder / "puzzles.jsonl").is_file():
        raise PuzzleError(f"{folder}: is a puzzle set; run foldwise eval {folder / 'puzzles.jsonl'} --out DIR")
    files = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        files += [Path(parent, n) for n in names if not n.startswith(".") and Path(n).suffix.lower() in _SUFFIXES]
    if not files:
        raise PuzzleError(f"{source_name(folder, '')}: the folder holds no pictures or PDFs")
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(file).casefold()))


def _write_overlays(solved: Run, folder: Path) -> None:
    from foldwise.tools.vision.overlay import write_overlays

    with _writing(folder):
        write_overlays(solved.case, folder)


def _write_report(stories: list["Story"], path: Path) -> None:
    from foldwise.report.pages import page, write

    with _writing(path):
        write(path, page(stories))


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ConfigurationError(f"{path}: cannot be written ({error.strerror or error})") from error
    typer.echo(f"Wrote {path}", err=True)
