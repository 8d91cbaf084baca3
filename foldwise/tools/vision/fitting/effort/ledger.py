"""The work that all families have done on one puzzle."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from foldwise.tools.vision.fitting.detections import Detection
from foldwise.tools.vision.fitting.freeform.readings import FreeFigure


class Ledger:
    """Figures with whatever was worked out about them, and for each picture those that were folded."""

    def __init__(self) -> None:
        self.detect, self.free = cache(Detection), cache(FreeFigure)
        self.folded = defaultdict[str, list[FreeFigure]](list)


_shared = ContextVar[Ledger | None]("ledger", default=None)


def current_ledger() -> Ledger:
    return _shared.get() or Ledger()


@contextmanager
def shared_effort() -> Iterator[None]:
    """Within it, no reader repeats another's work, and what one has wasted counts against the next.

    It is not kept with the picture, or an earlier question could change an answer.
    """
    token = _shared.set(Ledger())
    try:
        yield
    finally:
        _shared.reset(token)
