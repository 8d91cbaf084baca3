"""A figure that the picture's edge may cut through. Whole squares or cubes could lie beyond it."""

import cv2
import numpy as np

from foldwise.schema.page import Box
from foldwise.tools.vision.page import masks
from foldwise.tools.vision.page.parameters import EDGES


def runs_off(pixels: np.ndarray, box: Box) -> bool:
    """Whether the drawing in this box lies on the edge of a picture that has room to spare. A tight crop has none."""
    return _lies_on_edge(pixels, box, is_row=False)


def row_runs_off(pixels: np.ndarray, box: Box) -> bool:
    """Whether any drawing that is level with the box does, even if only a sliver of it shows."""
    return _lies_on_edge(pixels, (0, box[1], pixels.shape[1], box[3]), is_row=True)


def follows_a_sliver(pixels: np.ndarray, box: Box) -> bool:
    """Whether one to the left of the box does."""
    return box[0] > 0 and _lies_on_edge(pixels, (0, box[1], box[0], box[3]), is_row=True)


def _lies_on_edge(pixels: np.ndarray, box: Box, is_row: bool) -> bool:
    (height, width), (left, top, right, bottom) = pixels.shape[:2], np.maximum(box, 0)
    if min(left, top, width - right, height - bottom) > 0:
        return False
    grey = masks.grey_of(pixels)
    paper = np.median(masks.rim_of(grey))
    ink = ~masks.near_to(grey, [int(paper)], EDGES.faintest)
    starts, ends = _corners(pieces := masks.outer_outlines(ink))
    # A frame, an app's bar or the dark edge of a scan runs to the edges however much room there is.
    is_outside = ((starts < (left, top)) | (ends > (right, bottom))).any(axis=1, keepdims=True)
    spans = is_outside & (ends - starts > EDGES.spanning * np.array((width, height)))
    margins = np.hstack([starts, (width, height) - ends])[~spans.any(axis=1)]
    if np.sort(margins.min(axis=0, initial=EDGES.room))[-2] < EDGES.room:
        return False
    for k in np.flatnonzero(spans[:, 1] & is_row):
        cv2.floodFill(ink, None, pieces[k][0, 0].tolist(), 0, flags=8)
    starts, ends = (
        each + np.array((left, top)) for each in _corners(masks.outer_outlines(ink[top:bottom, left:right]))
    )
    touches = ((starts == 0) | (ends == (width, height))).any(axis=1)
    return bool(((ends - starts)[touches].min(axis=1) > (EDGES.sliver if is_row else EDGES.smallest)).any())


def _corners(outlines: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The first and the last of each one's box."""
    found = np.array([cv2.boundingRect(each) for each in outlines], int).reshape(-1, 4)
    return found[:, :2], found[:, :2] + found[:, 2:]
