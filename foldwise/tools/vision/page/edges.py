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
    x, y, wide, high = cv2.boundingRect(ink)
    if sorted((x, y, width - x - wide, height - y - high))[-2] < EDGES.room:
        return False
    pieces = np.reshape([cv2.boundingRect(each) for each in masks.outer_outlines(ink[top:bottom, left:right])], (-1, 4))
    starts, sizes = pieces[:, :2] + (left, top), pieces[:, 2:]
    touches = ((starts == 0) | (starts + sizes == (width, height))).any(axis=1)
    return bool((sizes[touches].min(axis=1) > least).any())


def row_runs_off(pixels: np.ndarray, box: Box) -> bool:
    """The same for all that is level with the box."""
    return runs_off(pixels, (0, box[1], pixels.shape[1], box[3]), EDGES.sliver)
