"""Results as a person reads them in a terminal."""

import os
import shutil
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import typer

from foldwise.schema.counts import counted

_COLOURS = {"solved": "green", "uncertain": "yellow", "unanswered": "red"}
_FITS = {True: "fits", False: "does not fit", None: "undecided"}


@dataclass(frozen=True)
class Place:
    file: str
    page: int | None = None
    number: str | None = None
    """As printed."""
    question: str | None = None
    """As printed, if that is the one that was answered."""


@contextmanager
def printing(may_end: bool) -> Iterator[None]:
    """A reader that has had enough, as `head` does, ends the command only if it `may_end`. Else the rest is dropped."""
    try:
        yield
    except BrokenPipeError:
        if may_end:
            raise
        with Path(os.devnull).open("wb") as nowhere:
            for stream in (sys.stdout, sys.stderr):
                try:
                    stream.flush()
                except BrokenPipeError:
                    os.dup2(nowhere.fileno(), stream.fileno())


def show(result: dict[str, Any], place: Place, position: int | None, name_file: bool, choices: dict[str, str]) -> None:
    """One puzzle in full; or, given its `position` among several, without the table of options.

    The `choices` are those that were read from the page, so that a slip in reading them shows.
    """
    if position:
        where = [place.file] * name_file + [f"page {place.page}"] * bool(place.page)
        title = f"Puzzle {place.number or position}" + (f" ({', '.join(where)})" if where else "")
        typer.secho(title, bold=True)
    indent = "  " if position else ""
    if place.question:
        _write(place.question, f"{indent}Question: ")
    if choices:
        _write("; ".join(f"{label}. {text}" for label, text in choices.items()), f"{indent}Choices: ")
    answer = f"Answer: {_printable(result['answer'])}" if result["answer"] else "No answer"
    detail = f"{result['status']}, confidence {result['confidence']:.2f}" if result["answer"] else result["status"]
    typer.echo(f"{indent}{typer.style(answer, bold=True, fg=_COLOURS[result['status']])} ({detail})")
    if result["verdicts"] and not position:
        typer.echo()
        width = max(map(len, result["verdicts"]))
        # Our own rationale gives each option's evidence; a model's or a plug-in's need not.
        is_retold = result["answer"] and "rationale" in result["reasons"]
        for label, verdict in result["verdicts"].items():
            detail = (verdict["stage"] or "") if is_retold else verdict["evidence"]
            _write(detail, f"  {label:{width}}  {_FITS[verdict['fits']]:12}  ")
        typer.echo()
    _write(result["rationale"], indent)
    for note in result["notes"]:
        _write(note, f"{indent}Note: ")
    for failure in result["failures"]:
        _write(f"{failure['stage']}: {failure['message']}", f"{indent}Failed: ")
    usage = result["usage"]
    if usage["calls"]:
        tokens = f"{counted(usage['input_tokens'], 'token')} in and {usage['output_tokens']:,} out"
        _write(f"{counted(usage['calls'], 'call')}, {tokens}.", f"{indent}Model: ")
    if position:
        typer.echo()


def show_tally(tally: Counter[str]) -> None:
    counts = [f"{tally[status]} {status}" for status in (*_COLOURS, "unreadable") if tally[status]]
    typer.echo(f"{', '.join(counts)}.")


def _printable(text: str) -> str:
    """Words from a file or a model must not steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _write(text: str, lead: str) -> None:
    shown = _printable(text)
    width = max(min(shutil.get_terminal_size().columns, 110), len(lead) + 20)
    lines = textwrap.wrap(" ".join(shown.split()), width, initial_indent=lead, subsequent_indent=" " * len(lead))
    typer.echo("\n".join(lines) or lead.rstrip())
