"""Which drawing on a page is the reference, and in what order the options stand."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from foldwise.tools.vision.layout import find_figures

Box = tuple[int, int, int, int]
"""Left, top, right, bottom."""

SMALLEST = 0.36
"""Of the second largest drawing. A flat view is half as tall as an isometric one, and a letter far less."""
UNEVEN = 1.6
"""A step between neighbours that is this many times another may hide a drawing that was missed."""


@dataclass(frozen=True)
class Layout:
    reference: Box
    options: list[Box]
    """In reading order."""
    doubt: str | None = None


def drawings(pixels: np.ndarray) -> list[Box]:
    """Boxes around the drawings of a page, with a little paper."""
    boxes = [blob.box for blob in find_figures(pixels)]
    boxes = [box for box in boxes if max(_size(box)) < 3 * min(_size(box))]
    if len(boxes) < 2:
        return []
    usual = sorted(max(_size(box)) for box in boxes)[-2]
    return [_padded(box, pixels) for box in boxes if max(_size(box)) >= SMALLEST * usual]


def arrange(boxes: list[Box], is_solid: Callable[[Box], bool]) -> Layout | None:
    """The reference is a solid that stands apart from a regular block of options. None if no drawing is a solid.

    Position has to decide, because a completing piece is as good a solid as its reference.
    """

    def others(box: Box) -> list[list[Box]]:
        return _rows([other for other in boxes if other != box])

    for box in _standing_apart(boxes):
        if _regular(rows := others(box), ragged=box[3] <= rows[0][0][3]) and is_solid(box):
            return Layout(box, sum(rows, []))
    first = next(filter(is_solid, sum(_rows(boxes), [])), None)
    if first is None:
        return None
    return Layout(first, sum(others(first), []), "The page does not set one solid apart from evenly spaced options.")


def _standing_apart(boxes: list[Box]) -> list[Box]:
    """The drawings that lie beyond all others on one side, likeliest reference first."""
    found = []
    for axis in (1, 0):
        line = sorted(boxes, key=lambda box: _middle(box, axis))
        first, last = line[0], line[-1]
        ends = [first] * (first[axis + 2] < _middle(line[1], axis)) + [last] * (last[axis] > _middle(line[-2], axis))
        lead, tail = (_middle(b, axis) - _middle(a, axis) for a, b in ((first, line[1]), (line[-2], last)))
        found += ends[::-1] if axis == 0 and tail > 1.2 * lead else ends
    return found


def _regular(rows: list[list[Box]], ragged: bool) -> bool:
    """Whether the rows are equally long and evenly spaced. With `ragged`, the last may be shorter."""
    lengths = [len(row) for row in rows]
    if len(set(lengths[:-1] if ragged else lengths)) > 1 or lengths[-1] > lengths[0]:
        return False
    across = [_middle(b, 0) - _middle(a, 0) for row in rows for a, b in pairwise(row)]
    down = [_middle(b[0], 1) - _middle(a[0], 1) for a, b in pairwise(rows)]
    return all(max(steps) <= UNEVEN * min(steps) for steps in (across, down) if steps)


def _rows(boxes: list[Box]) -> list[list[Box]]:
    rows: list[list[Box]] = []
    for box in sorted(boxes, key=lambda box: _middle(box, 1)):
        if rows and _middle(box, 1) < rows[-1][0][3]:
            rows[-1].append(box)
        else:
            rows.append([box])
    return [sorted(row) for row in rows]


def _size(box: Box) -> tuple[int, int]:
    return box[2] - box[0], box[3] - box[1]


def _middle(box: Box, axis: int) -> float:
    return (box[axis] + box[axis + 2]) / 2


def _padded(box: Box, pixels: np.ndarray) -> Box:
    pad, (height, width) = 3 + max(_size(box)) // 60, pixels.shape[:2]
    return max(box[0] - pad, 0), max(box[1] - pad, 0), min(box[2] + pad, width), min(box[3] + pad, height)
