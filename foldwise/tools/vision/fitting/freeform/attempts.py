"""The attempt to close one figure, in small steps whose work is counted."""

from typing import Literal

import numpy as np

from foldwise.tools.vision.fitting.freeform.cells import Cells
from foldwise.tools.vision.fitting.freeform.parameters import SHEETS, WORK
from foldwise.tools.vision.fitting.freeform.sheets import SheetSearch


class Attempt:
    """Cuts the figure until one way closes: by its pen, by the lines that cross it, or by every colour."""

    def __init__(self, cells: Cells) -> None:
        self._searches, self._repeats = [SheetSearch(cells)], 0
        self._ways: list[Literal["through", "fine"]] = ["through", "fine"]

    @property
    def has_closed(self) -> bool:
        return bool(self._searches[-1].found)

    @property
    def promise(self) -> float:
        """The price at which it is expected to close. It is infinite once nothing is left to try."""
        promise = self._searches[-1].promise
        return SHEETS.other_cut if promise == np.inf and self._ways and not self.has_closed else promise

    @property
    def amiss(self) -> float:
        """The price that the figure is expected to come to, as it is drawn."""
        first = self._searches[0]
        return first.amiss(first.start)

    @property
    def work(self) -> float:
        return sum(search.work for search in self._searches) + WORK.cut * self._repeats

    def advance(self) -> None:
        if self.promise == np.inf:
            return
        latest = self._searches[-1]
        if latest.promise < np.inf:
            latest.advance()
            return
        cells = Cells(latest.cells.linework, self._ways.pop(0))
        if any(len(cells.outer) == len(search.start) for search in self._searches):
            self._repeats += 1
        else:
            self._searches.append(SheetSearch(cells))

    def finished(self) -> SheetSearch:
        """The search that closed, or else the first."""
        while self.promise < np.inf:
            self.advance()
        return self._searches[-1 if self.has_closed else 0]
