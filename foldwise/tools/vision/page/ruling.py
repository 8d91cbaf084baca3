"""Taking the ruling off squared paper, where it joins all that is drawn on it into one rectangle."""

import cv2
import numpy as np

from foldwise.schema.page import Ink
from foldwise.tools.vision.page import masks
from foldwise.tools.vision.page.parameters import FIGURES, RULING


def without_ruling(ink: Ink, faintest: int) -> np.ndarray | None:
    """What is bolder than the ruling or lies between its lines. None unless this is level, squared paper."""
    if (rows := _lines(ink.strength, faintest)) is None or (columns := _lines(ink.strength.T, faintest)) is None:
        return None
    steps = np.concatenate([np.diff(_middles(levels)) for levels in (rows, columns)])
    side = float(np.median(steps))
    is_even = abs(steps - side * np.maximum(np.rint(steps / side), 1)) <= max(1, RULING.uneven * side)
    if is_even.mean() < RULING.even or steps.max() > RULING.longest_step * side:
        return None
    if len(steps) < RULING.fewest_steps or ink.mask.size < RULING.cells * side**2:
        return None
    bars = [cv2.convertScaleAbs(levels, alpha=RULING.bolder) for levels in (rows, columns)]
    ruling = cv2.add(cv2.repeat(bars[0], 1, len(columns)), cv2.repeat(bars[1].T, len(rows), 1))
    drawn = ink.mask & masks.above(cv2.subtract(ink.strength, ruling), faintest)
    # A fill or a stroke that is no darker than the lines across it is joined again.
    reach = round(np.count_nonzero(rows) / len(_middles(rows)) / 2) + 1
    drawn |= cv2.morphologyEx(drawn, cv2.MORPH_CLOSE, masks.square(reach)) & masks.above(ruling, 0)
    return None if _has_loose_end(drawn, side) else drawn


def _has_loose_end(drawn: np.ndarray, side: float) -> bool:
    """A figure's own line may have gone with the ruling, as where it lies on a bold border. That opens a face."""
    for outline in masks.outlines(drawn):
        if (size := cv2.contourArea(outline) ** 0.5) < max(side, 2 * FIGURES.smallest):
            continue
        x, y, width, height = cv2.boundingRect(outline)
        filled = masks.inside([outline - np.array((x, y), np.int32)], drawn[:height, :width])
        strokes = filled & ~masks.grow(masks.shrink(filled, RULING.widest), RULING.widest + 1)
        if any(max(cv2.boundingRect(each)[2:]) > FIGURES.loose_end * size for each in masks.outlines(strokes)):
            return True
    return False


def _lines(strength: np.ndarray, faintest: int) -> np.ndarray | None:
    """How strongly each row is ruled, as a column. That shows at both its ends, where no figure covers it."""
    ends = (np.sort(end, axis=1)[:, RULING.end // 3] for end in (strength[:, : RULING.end], strength[:, -RULING.end :]))
    levels = np.minimum(*ends)[:, None]
    ground = cv2.morphologyEx(np.pad(levels, ((1, 1), (0, 0))), cv2.MORPH_OPEN, np.ones((RULING.widest + 1, 1)))[1:-1]
    levels[(ground > faintest) | (masks.grow(levels, 1) <= faintest)] = 0
    return levels if len(_middles(levels)) > 1 else None


def _middles(levels: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.diff(levels.ravel() > 0, prepend=False, append=False)).reshape(-1, 2).mean(axis=1)
