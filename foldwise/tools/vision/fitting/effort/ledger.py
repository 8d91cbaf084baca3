"""The work that all families have done on one puzzle."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from statistics import fmean

from foldwise.schema.page import Search
from foldwise.tools.vision.fitting.detections import Detection
from foldwise.tools.vision.fitting.freeform.readings import FreeFigure
from foldwise.tools.vision.fitting.nets import misfit_of
from foldwise.tools.vision.fitting.part_parameters import EFFORT, PARTS


def fitting_work(detection: Detection) -> float:
    """Of searching it for a net: 1 if every kind of net is fitted. That is the unit of all work."""
    return EFFORT.convex if detection.convex else EFFORT.ragged if detection.is_ragged else 1


class Account:
    """What was searched, fitted and folded on one picture."""

    def __init__(self) -> None:
        self.searches: dict[Search, float] = {}
        self.found: dict[Detection, None] = {}
        self.folded: list[FreeFigure] = []

    @property
    def next_search(self) -> float:
        """It is expected to be like those before."""
        return fmean(self.searches.values() or [0])

    @property
    def in_vain(self) -> float:
        """All of it, but for what gave a net."""
        unread = (each for each in self.found if each.is_searched and misfit_of(each.nets) >= PARTS.good)
        cells = 0 if any(each.has_closed for each in self.folded) else sum(each.work for each in self.folded)
        # Folding has a limit of its own, and must leave room for the search that mends a figure.
        folding = EFFORT.cell * min(cells, EFFORT.folding.alone)
        return sum(self.searches.values()) + sum(map(fitting_work, unread)) + folding


class Ledger:
    """Figures with whatever was worked out about them, and the account of each picture."""

    def __init__(self) -> None:
        self.detect, self.free = cache(Detection), cache(FreeFigure)
        self.accounts = defaultdict[str, Account](Account)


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
