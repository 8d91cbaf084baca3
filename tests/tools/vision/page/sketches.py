"""Plain shapes on plain paper."""

import cv2
import numpy as np

CROSS = np.array([(1, 0), (2, 0), (2, 1), (4, 1), (4, 2), (2, 2), (2, 3), (1, 3), (1, 2), (0, 2), (0, 1), (1, 1)])


def sheet(width=400, height=200, paper=(255, 255, 255)):
    return np.full((height, width, 3), paper, np.uint8)


def cross(pixels, x, y, side=25, ink=(0, 0, 0)):
    """The outline of a cube's net, four sides wide and three high."""
    return cv2.polylines(pixels, [(CROSS * side + (x, y)).astype(np.int32)], True, ink, 2)


def corners(figures):
    """Each one's top left, to the nearest ten pixels."""
    return [(round(figure.box[0], -1), round(figure.box[1], -1)) for figure in figures]
