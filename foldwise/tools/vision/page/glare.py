"""Glare, or a worn patch of a copy, on the rim of a figure. It may have wiped out a whole square, cube or symbol."""

import cv2
import numpy as np

from foldwise.schema.page import Box
from foldwise.tools.geometry import boxes, polygons
from foldwise.tools.vision.page import masks
from foldwise.tools.vision.page.parameters import GLARE


def is_dazzled(pixels: np.ndarray, box: Box) -> bool:
    """Whether a line of the figure in this box dies away by degrees, or a spot of white lies against it."""
    margin = round(GLARE.margin * boxes.longer_side(box))
    left, top, right, bottom = (max(0, edge + way * margin) for edge, way in zip(box, (-1, -1, 1, 1), strict=True))
    if min((window := pixels[top:bottom, left:right]).shape[:2]) <= max(margin, 0):
        return False
    grey = masks.grey_of(window)
    if (scale := min(GLARE.working_side / max(grey.shape), 1)) < 1:
        grey = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    grey = cv2.GaussianBlur(grey, (3, 3), GLARE.blur)
    own = scale * np.subtract(box, (left, top, left, top))
    if (traced := _traced(grey, own)) is None:
        return False
    if _dies_away(*traced):
        return True
    paper = _quantile(masks.rim_of(grey), GLARE.usual)
    if (white := _white_on(paper)) >= 255 or np.mean(pixels[::8, ::8] > white) > GLARE.widest:
        return False
    # The edge of a sharp spot passes for a line, unless the spot is dimmed.
    dimmed = _traced(np.minimum(grey, paper), own)
    return any(_has_white_spot(grey, outline) for outline, _ in filter(None, (traced, dimmed)))


def _white_on(paper: int) -> int:
    return max(GLARE.white, paper + GLARE.brighter)


def _quantile(levels: np.ndarray, share: float) -> int:
    return int(np.sort(levels)[int(share * len(levels))])


def _traced(grey: np.ndarray, box: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """Round the piece of ink that best fills the box, out along its faintest lines, and their contrast on the way."""
    paper = masks.grow(grey, GLARE.paper)
    contrast = cv2.divide(paper - grey, paper, scale=255)
    inked = masks.above(contrast, max(GLARE.traced[0], GLARE.traced[1] * float(contrast.max())))
    if not (outlines := masks.outer_outlines(inked, cv2.CHAIN_APPROX_NONE)):
        return None
    found = np.array([cv2.boundingRect(outline) for outline in outlines])
    found[:, 2:] += found[:, :2]
    outline = outlines[abs(found - box).sum(axis=1).argmin()]
    return outline, masks.grow(contrast, GLARE.reach)[outline[:, 0, 1], outline[:, 0, 0]]


def _dies_away(outline: np.ndarray, contrast: np.ndarray) -> bool:
    """A printed line ends at once, and so does a change of pen."""
    levels, (full, faint) = contrast / _quantile(contrast, GLARE.pen), GLARE.ramp
    if levels.min() > faint:
        return False
    starts = np.flatnonzero((levels >= full) | (levels <= faint))
    ends = np.append(starts[1:], starts[0] + len(levels))
    rim, levels = np.tile(polygons.to_complex(outline), 2), np.tile(levels, 2)
    is_ramp = ((levels[starts] >= full) != (levels[ends] >= full)) & (abs(rim[ends] - rim[starts]) >= GLARE.shortest)
    ramps = (np.diff(levels[start : end + 1]) for start, end in zip(starts[is_ramp], ends[is_ramp], strict=True))
    return any(abs(ramp).max() < GLARE.step and abs(ramp).sum() < GLARE.wavering * abs(ramp.sum()) for ramp in ramps)


def _has_white_spot(grey: np.ndarray, outline: np.ndarray) -> bool:
    """A lamp brightens the paper too, but slowly."""
    body = masks.grow(masks.inside([outline], grey), GLARE.ring)
    x, y = masks.outlines(body, points=cv2.CHAIN_APPROX_NONE)[0][:, 0].T
    around = grey[y, x].astype(int)
    paper = _quantile(around, GLARE.usual)
    is_white = around > _white_on(paper)
    if is_white.mean() <= GLARE.spot:
        return False
    near = np.stack([np.roll(around, way * GLARE.steep) for way in (-1, 1)])
    return bool((is_white & (around - near > GLARE.brighter) & (near > paper - GLARE.brighter)).any())
