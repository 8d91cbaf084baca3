"""Ctrl+C in a command that can be resumed."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer


@contextmanager
def resumable() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        typer.echo("Interrupted. Finished rows are kept, and the same command resumes.", err=True)
        raise typer.Exit(130) from None
