"""Telling ink from paper, on tinted, unevenly lit or dark pages."""

from typing import Any

import cv2
import numpy as np

from foldwise.schema.page import Ink, Search
from foldwise.tools.vision.page import masks
from foldwise.tools.vision.page.paper import WHITE_PAPER, estimate_paper
from foldwise.tools.vision.page.parameters import INK, PAPER


def find_ink(pixels: np.ndarray, search: Search) -> Ink:
    """Next to strong ink the bar is higher, which drops blur and JPEG ringing but not a pale fill."""
    if search.against == "nearby":
        return _nearby(pixels, search)
    paper = estimate_paper(pixels)
    if search.against == "edges":
        strength = _across_channels(np.maximum, cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, masks.square(1)))
    elif paper is WHITE_PAPER or paper.min() == 255:
        strength = ~_across_channels(np.minimum, pixels)
    else:
        own = paper if pixels.ndim == 3 else paper[..., 0].copy()
        sheet: Any = (*paper.ravel().tolist(), 0) if paper.size == 3 else cv2.resize(own, pixels.shape[1::-1])
        difference = cv2.absdiff if search.lighter or paper.max() < PAPER.dark else cv2.subtract
        strength = _across_channels(np.maximum, difference(sheet, pixels))
    clear = masks.above(strength, search.faintest)
    sharp = clear & cv2.compare(strength, masks.grow(strength, INK.halo) // INK.halo_ratio, cv2.CMP_GT)
    return Ink(strength, sharp | cv2.morphologyEx(clear, cv2.MORPH_OPEN, masks.square(INK.halo)), paper)


def _nearby(pixels: np.ndarray, search: Search) -> Ink:
    grey = masks.grey_of(pixels)
    darkest, lightest = cv2.minMaxLoc(grey)[:2]
    step = max(1, min(grey.shape) // INK.samples)
    level = _median(grey[::step, ::step])
    reach = min(max(INK.least_reach, step // 2), INK.most_reach)
    if lightest - level > level - darkest:
        # A dark picture may hold light lines, or white cards with dark ones: the paper is what lies beside lines.
        edges = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, masks.square(1))
        beside = grey[masks.grow(masks.above(edges, INK.share * (lightest - darkest)), reach) > 0]
        level = _median(beside) if beside.size else level
    if search.lighter:
        strength = cv2.absdiff(grey, cv2.medianBlur(grey, 2 * (max(grey.shape) // INK.grounds + INK.least_reach) + 1))
    else:
        hat = cv2.MORPH_TOPHAT if lightest - level > level - darkest else cv2.MORPH_BLACKHAT
        strength = cv2.morphologyEx(grey, hat, masks.square(reach))
    bar = max(search.faintest, int(INK.share * max(lightest - level, level - darkest)))
    return Ink(strength, masks.above(strength, bar), np.full((1, 1, 3), level, np.uint8))


def _median(levels: np.ndarray) -> int:
    return int(np.partition(levels, levels.size // 2, axis=None)[levels.size // 2])


def _across_channels(extreme: np.ufunc, pixels: np.ndarray) -> np.ndarray:
    if pixels.ndim == 2:
        return pixels
    red, green, blue = cv2.split(pixels)
    return extreme(extreme(red, green, out=red), blue, out=red)
