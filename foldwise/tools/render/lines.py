"""Lines to pixels."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from foldwise.schema.steps import SIDE

SUBPIXEL_BITS = 4
OVERSAMPLED_PEN = 6
"""A thinner pen is drawn larger and reduced, since OpenCV's widths are whole pixels."""


def picture(lines: ArrayLike, size: int = 448, pen: float = 3.0, margin: float = 0.06) -> np.ndarray:
    """Black on white and centred, as a (size, size) uint8 array. A whole cube leaves `margin` above and below."""
    ends = np.asarray(lines, float).reshape(-1, 2)
    zoom = min(4, int(np.ceil(OVERSAMPLED_PEN / pen)))
    cell = zoom * size * (1 - 2 * margin) / (2 * SIDE)
    ends = (ends - (ends.min(axis=0) + ends.max(axis=0)) / 2) * cell + (zoom * size - 1) / 2
    canvas = np.full((zoom * size, zoom * size), 255, np.uint8)
    trace(canvas, ends, max(1, round(pen * zoom) - 1))
    return cv2.resize(canvas, (size, size), interpolation=cv2.INTER_AREA)


def trace(canvas: np.ndarray, ends: np.ndarray, thickness: int = 1) -> None:
    """Draw black lines between successive pairs of (x, y) pixel positions."""
    fixed = np.round(ends * 2**SUBPIXEL_BITS).astype(np.int32).reshape(-1, 2, 2)
    cv2.polylines(canvas, list(fixed), False, (0,), thickness, cv2.LINE_8, SUBPIXEL_BITS)
