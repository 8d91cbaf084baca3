"""The progress bar of long commands. It goes to standard error, and becomes an occasional line in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn

LOG_SECONDS = 30


@contextmanager
def progress_bar(label: str, total: int, done: int = 0, *, show: bool = True) -> Iterator[Callable[..., None]]:
    """Gives `advance(note="")`, to be called once for each finished row."""
    console = Console(stderr=True)
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.fields[note]}", markup=False),
    )
    logged = time.monotonic()
    with Progress(*columns, console=console, disable=not (show and console.is_terminal), refresh_per_second=4) as bar:
        task = bar.add_task(label, total=total, completed=done, note="")

        def advance(note: str = "") -> None:
            nonlocal done, logged
            done += 1
            bar.update(task, completed=done, note=note)
            if show and not console.is_terminal and time.monotonic() - logged > LOG_SECONDS:
                console.print(f"{label}: {done}/{total} {note}".rstrip(), markup=False, highlight=False)
                logged = time.monotonic()

        yield advance
