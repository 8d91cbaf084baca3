"""A figure that the picture's edge may cut through. Whole squares or cubes could lie beyond it."""

import cv2
import numpy as np

from foldwise.schema.page import Box
from foldwise.tools.vision.page import masks
from foldwise.tools.vision.page.parameters import EDGES


def runs_off(pixels: np.ndarray, box: Box, least: int = EDGES.smallest) -> bool:
    """Whether the drawing in this box lies on the edge of a picture that has room to spare. A tight crop has none."""
    (height, width), (left, top, right, bottom) = pixels.shape[:2], np.maximum(box, 0)
    if min(left, top, width - right, height - bottom) > 0:
        return False
    grey = masks.grey_of(pixels)
    paper = np.median(masks.rim_of(grey))
    ink = ~masks.near_to(grey, [int(paper)], EDGES.faintest)
    starts, ends = _pieces(ink)
    # A frame or an app's bar runs to the edges however much room there is.
    is_outside = ((starts < (left, top)) | (ends > (right, bottom))).any(axis=1)
    is_drawn = ~(is_outside & (ends - starts > EDGES.spanning * np.array((width, height))).any(axis=1))
    margins = np.hstack([starts, (width, height) - ends])[is_drawn]
    if not len(margins) or np.sort(margins.min(axis=0))[-2] < EDGES.room:
        return False
    starts, ends = (each + np.array((left, top)) for each in _pieces(ink[top:bottom, left:right]))
    touches = ((starts == 0) | (ends == (width, height))).any(axis=1)
    return bool(((ends - starts)[touches].min(axis=1) > least).any())


def follows_a_sliver(pixels: np.ndarray, box: Box) -> bool:
    """Whether a drawing to the left of the box runs off the picture."""
    return box[0] > 0 and runs_off(pixels, (0, box[1], box[0], box[3]), EDGES.sliver)


def _pieces(ink: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and last corners of each one's box."""
    found = np.reshape([cv2.boundingRect(each) for each in masks.outer_outlines(ink)], (-1, 4))
    return found[:, :2], found[:, :2] + found[:, 2:]


def row_runs_off(pixels: np.ndarray, box: Box) -> bool:
    """The same for all that is level with the box."""
    return runs_off(pixels, (0, box[1], pixels.shape[1], box[3]), EDGES.sliver)
