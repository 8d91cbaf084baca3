"""A stepped solid as a height map: a (SIDE, SIDE) int array, indexed [x, y], that never rises along an axis."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from foldwise.schema.steps import SIDE, Shape

Corner = tuple[int, int]
CornerType = Literal["convex", "concave", "edge", "interior"]
"""Where a corner lies on the level below."""

MIN_EDGE = 4
"""PureSpace's shortest edge, and so its thinnest level."""
GROUND: tuple[Corner, ...] = ((SIDE, SIDE),)
"""What the bottom level stands on."""


def height_map(shape: Shape) -> np.ndarray:
    heights = np.zeros((SIDE, SIDE), int)
    top = 0
    for height, corners in zip(shape.heights, shape.corners, strict=True):
        top += height
        for x, y in corners:
            heights[:x, :y] = top
    return heights


def shape_of(heights: np.ndarray) -> Shape:
    """The inverse of `height_map`, for a map that is not empty."""
    tops = np.unique(heights[heights > 0])
    corners = []
    for top in tops:
        reach = [*(heights >= top).sum(axis=1).tolist(), 0]
        corners.append([(x + 1, reach[x]) for x in range(SIDE) if reach[x] > reach[x + 1]])
    return Shape(heights=np.diff(tops, prepend=0).tolist(), corners=corners)


def complement(heights: np.ndarray) -> np.ndarray:
    """The rest of the cube, stood up by (x, y, z) -> (SIDE - y, SIDE - x, SIDE - z)."""
    return SIDE - heights[::-1, ::-1].T


def corner_type(corner: Corner, below: Sequence[Corner]) -> CornerType | None:
    """None for a point that is off the level below."""
    x, y = corner
    if corner in below:
        return "convex"
    if any(x < a and y < b for a, b in below):
        return "interior"
    touching = sum(x <= a and y <= b for a, b in below)
    if not touching:
        return None
    return "edge" if touching == 1 else "concave"


def corner_types(shape: Shape) -> list[list[CornerType | None]]:
    floors = [GROUND, *shape.corners[:-1]]
    return [[corner_type(c, below) for c in level] for level, below in zip(shape.corners, floors, strict=True)]
