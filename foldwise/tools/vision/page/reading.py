"""The `Page` of a picture, read once."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache

import cv2
import numpy as np

from foldwise.schema.page import Blob, Box, Ink, Lettering, Line, Page, Search
from foldwise.schema.scene import Figure
from foldwise.tools.vision.page import masks
from foldwise.tools.vision.page.controls import is_beside, is_heading, is_notice
from foldwise.tools.vision.page.figures import find_figures, reduced
from foldwise.tools.vision.page.ink import find_ink
from foldwise.tools.vision.page.lettering import read_lettering
from foldwise.tools.vision.page.parameters import FIGURES, INK
from foldwise.tools.vision.page.tally import Tally, tallied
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

    searched = cache(lambda against: reduced(pixels, Search(against)))
    masked = lru_cache(_INKS_KEPT)(lambda search: find_ink(searched(search.against)[0], search))

    def ink(search: Search) -> Ink:
        return masked(Search(search.against, search.faintest, search.lighter))

    @cache
    def found_by(search: Search) -> tuple[list[Blob], Tally]:
        (small, shrink), own = searched(search.against), ink(search)
        with tallied() as tally:
            tally.pixels += own.mask.size  # For its ink, whichever search found that first.
            return find_figures(small, search, own, shrink), tally

    def figures(search: Search) -> list[Blob]:
        return found_by(search)[0]

    def work(search: Search) -> float:
        tally = found_by(search)[1]
        return float(np.dot(FIGURES.work, (tally.masks, tally.pixels, tally.outlines)))

    @cache
    def blots(faintest: int) -> tuple[np.ndarray, np.ndarray]:
        """Their boxes, and which of them are notices."""
        small, _ = searched(Search().against)
        clear = masks.grow(masks.above(ink(Search()).strength, faintest), 1)
        kept, notices = [], []
        for outline in masks.outer_outlines(clear):
            is_large = min((box := cv2.boundingRect(outline))[2:]) >= FIGURES.smallest
            if not (is_large and is_heading(outline, small.shape)):
                kept.append(box)
                notices.append(is_large and is_notice(small, outline))
        return np.array(kept, int).reshape(-1, 1, 4), np.array(notices, bool)

    def leftovers(boxes: list[Box]) -> np.ndarray:
        strength, known = ink(Search()).strength, np.maximum(boxes, 0)
        shrink = round(max(pixels.shape[:2]) / max(strength.shape))
        faintest = min(int(strength[y : y2 + 1, x : x2 + 1].max()) for x, y, x2, y2 in known // shrink)
        found, notices = blots(min(INK.clear, faintest // 2))
        start, size = found[..., :2] * shrink, found[..., 2:] * shrink
        shared = np.minimum(start + size, known[:, 2:]) - np.maximum(start, known[:, :2])
        apart = (shared.clip(0).prod(axis=2) < INK.apart * size.prod(axis=2)).all(axis=1)
        marks = np.concatenate([start, start + size], axis=2)[:, 0]
        for k in np.flatnonzero(notices & apart):
            apart[k] = any(is_beside(marks[k], box) for box in boxes)
        return marks[apart]

    read: dict[frozenset[Box], Lettering] = {}

    def lettering(options: list[Figure], others: list[Figure]) -> Lettering:
        if (boxes := frozenset(figure.box for figure in options)) not in read:
            read[boxes] = read_lettering(pixels, options, others) if len(options) > 1 else Lettering()
        return read[boxes]

    return Page(digest, (0, 0, pixels.shape[1], pixels.shape[0]), ink, figures, work, leftovers, lettering)
