"""Upright boxes on a page, and the rows that they stand in."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import numpy as np

from foldwise.schema.page import Box

Item = TypeVar("Item")
_LEVEL = 0.4
"""Of the lower one's height. Neighbours in a row share more than this."""


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def middle(box: Box) -> complex:
    return complex(box[0] + box[2], box[1] + box[3]) / 2


def corners(box: Box) -> np.ndarray:
    """Anticlockwise on the screen, from the lower left."""
    left, top, right, bottom = box
    return np.array([left, right, right, left]) + 1j * np.array([bottom, bottom, top, top])


def widened(box: Box, margin: float) -> np.ndarray:
    """On every side. It may then reach past the picture."""
    return np.add(box, margin * np.array([-1, -1, 1, 1]))


def longer_side(box: Box) -> int:
    return max(box[2] - box[0], box[3] - box[1])


def shorter_side(box: Box) -> int:
    return min(box[2] - box[0], box[3] - box[1])


def gap(first: Box, second: Box) -> complex:
    """How far apart two boxes are, across and down."""
    return complex(*(max(0, first[k] - second[k + 2], second[k] - first[k + 2]) for k in (0, 1)))


def place_name(across: float, down: float) -> str:
    """The ninth of a picture that holds the point at these shares of its width and height."""
    column, row = (min(2, max(0, int(3 * share))) for share in (across, down))
    name = f"{('upper', 'middle', 'lower')[row]}_{('left', 'centre', 'right')[column]}"
    return "centre" if row == column == 1 else name


def place_on(page: Box, box: Box) -> str:
    """The ninth of a whole picture that holds the middle of this box."""
    centre = middle(box)
    return place_name(centre.real / page[2], centre.imag / page[3])


def holds(box: Box, point: complex) -> bool:
    return box[0] < point.real < box[2] and box[1] < point.imag < box[3]


def rows(items: Iterable[Item], box_of: Callable[[Item], Sequence[float]]) -> list[list[Item]]:
    """From the top, each from the left. Each is held against its row's latest, so a row may slope."""
    found: list[list[Item]] = []
    for item in sorted(items, key=lambda item: box_of(item)[1] + box_of(item)[3]):
        _, top, _, bottom = box_of(item)
        _, above, _, below = box_of(found[-1][-1] if found else item)
        if not found or min(bottom, below) - max(top, above) <= _LEVEL * min(bottom - top, below - above):
            found.append([])
        found[-1].append(item)
    return [sorted(row, key=lambda item: box_of(item)[0]) for row in found]
