"""The work of a search for figures, counted by the outlines that it traces. Its time follows that closely."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass
class Tally:
    masks: int = 0
    pixels: int = 0
    outlines: int = 0


_open = ContextVar[Tally | None]("tally", default=None)


@contextmanager
def tallied() -> Iterator[Tally]:
    token = _open.set(tally := Tally())
    try:
        yield tally
    finally:
        _open.reset(token)


def count_traced(pixels: int, outlines: int) -> None:
    if tally := _open.get():
        tally.masks += 1
        tally.pixels += pixels
        tally.outlines += outlines
