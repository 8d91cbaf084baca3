"""The `Page` of a picture, read once."""

from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np

from foldwise.schema.page import Blob, Box, Ink, Lettering, Line, Page, Search
from foldwise.schema.scene import Figure
from foldwise.tools.vision.page import masks
from foldwise.tools.vision.page.figures import find_figures, reduced
from foldwise.tools.vision.page.ink import find_ink
from foldwise.tools.vision.page.lettering import read_lettering
from foldwise.tools.vision.page.parameters import INK
from foldwise.tools.vision.store import Picture

_INKS_KEPT = 3
"""Each is as large as the picture, and the fallback searches need theirs only once."""


def page_of(picture: Picture, lines: Iterable[Line] = ()) -> Page:
    """What the pixels show is kept with the picture. Text is not: it belongs to the sample that brought it."""
    if Page not in picture.memo:
        picture.memo[Page] = new_page(picture.compact, picture.digest)
    return replace(picture.memo[Page], lines=printed) if (printed := tuple(lines)) else picture.memo[Page]


def new_page(pixels: np.ndarray, digest: str = "") -> Page:
    """For pixels that are not in the store, such as a PDF's page. They are RGB, or one plane of grey."""
    own = _Reader(pixels)
    return Page(digest, (0, 0, pixels.shape[1], pixels.shape[0]), own.ink, own.figures, own.leftovers, own.lettering)


class _Reader:
    """Works out each part of a page once."""

    def __init__(self, pixels: np.ndarray) -> None:
        self._pixels = pixels
        self._searched: dict[str, tuple[np.ndarray, int]] = {}
        self._inks: dict[tuple[str, int, bool], Ink] = {}
        """The latest used comes last."""
        self._figures: dict[Search, list[Blob]] = {}
        self._blots: dict[int, np.ndarray] = {}
        self._letterings: dict[frozenset[Box], Lettering] = {}

    def _reduced(self, search: Search) -> tuple[np.ndarray, int]:
        if search.against not in self._searched:
            self._searched[search.against] = reduced(self._pixels, search)
        return self._searched[search.against]

    def ink(self, search: Search) -> Ink:
        key = search.against, search.faintest, search.lighter
        self._inks[key] = found = self._inks.pop(key, None) or find_ink(self._reduced(search)[0], search)
        for old in list(self._inks)[:-_INKS_KEPT]:
            self._inks.pop(old, None)
        return found

    def figures(self, search: Search) -> list[Blob]:
        if search not in self._figures:
            small, shrink = self._reduced(search)
            self._figures[search] = find_figures(small, search, self.ink(search), shrink)
        return self._figures[search]

    def _blots_from(self, faintest: int) -> np.ndarray:
        if faintest not in self._blots:
            outlines = masks.outer_outlines(masks.grow(masks.above(self.ink(Search()).strength, faintest), 1))
            self._blots[faintest] = np.array([cv2.boundingRect(outline) for outline in outlines]).reshape(-1, 1, 4)
        return self._blots[faintest]

    def leftovers(self, boxes: list[Box]) -> np.ndarray:
        strength, known = self.ink(Search()).strength, np.array(boxes)
        shrink = round(max(self._pixels.shape[:2]) / max(strength.shape))
        faintest = min(int(strength[y : y2 + 1, x : x2 + 1].max()) for x, y, x2, y2 in known // shrink)
        found = self._blots_from(min(INK.clear, faintest // 2)) * shrink
        start, size = found[..., :2], found[..., 2:]
        shared = np.minimum(start + size, known[:, 2:]) - np.maximum(start, known[:, :2])
        apart = (shared.clip(0).prod(axis=2) < INK.apart * size.prod(axis=2)).all(axis=1)
        return np.concatenate([start, start + size], axis=2)[apart, 0]

    def lettering(self, options: list[Figure], others: list[Figure]) -> Lettering:
        if (boxes := frozenset(figure.box for figure in options)) not in self._letterings:
            self._letterings[boxes] = read_lettering(self._pixels, options, others) if len(options) > 1 else Lettering()
        return self._letterings[boxes]
