"""Which drawing on a page is the reference, and in what order the options stand."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from foldwise.tools.steps.strokes import FAINTEST, MIN_CONTRAST, MIN_PIXELS, dark_on_light

Box = tuple[int, int, int, int]
"""Left, top, right, bottom."""

MOST_PIECES = 60
"""Only the largest are looked at, which bounds the work on a page of text."""
SMALLEST = 0.33
"""Of the second largest drawing. A flat view is half as tall as an isometric one, and a letter far less."""
UNEVEN = 1.6
"""A step between neighbours that is this many times another may hide a drawing that was missed."""


@dataclass(frozen=True)
class Layout:
    reference: Box
    options: list[Box]
    """In reading order."""
    doubt: str | None = None


@dataclass(frozen=True, eq=False)
class _Piece:
    outline: np.ndarray
    box: Box
    holes: int

    @property
    def span(self) -> int:
        return max(_size(self.box))

    def frames(self, other: "_Piece") -> bool:
        if other is self or not min(_size(self.box)) / 8 < other.span < self.span:
            return False
        return cv2.pointPolygonTest(self.outline, other.outline[0, 0].tolist(), False) > 0


def drawings(pixels: np.ndarray) -> list[Box]:
    """Boxes around the line drawings of a page, with a little paper.

    Each is one connected piece of ink. `layout.find_figures` will not do: it opens a top view as a table of frames.
    """
    grey, _, contrast = dark_on_light(pixels)
    if contrast < MIN_CONTRAST:
        return []
    # Darkness against the paper nearby, so that a shadow or a tinted card is not ink.
    reach = max(15, max(grey.shape) // 80) | 1
    ink = (cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((reach, reach))) > int(FAINTEST * contrast)).view(
        np.uint8
    )
    contours, links = cv2.findContours(cv2.dilate(ink, np.ones((2, 2))), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    parents = [] if links is None else links[0, :, 3].tolist()
    holes = Counter(parents)
    pieces = [
        _Piece(contour, (x, y, x + width, y + height), holes[k])
        for k, contour in enumerate(contours)
        if parents[k] < 0
        for x, y, width, height in [cv2.boundingRect(contour)]
        if MIN_PIXELS <= max(width, height) < 3 * min(width, height) and cv2.contourArea(contour) > 0.2 * width * height
    ]
    pieces = sorted(pieces, key=lambda piece: -piece.span)[:MOST_PIECES]
    pieces = [piece for piece in pieces if not any(piece.frames(other) for other in pieces)]
    if len(pieces) < 2:
        return []
    # No letter has three holes, so a piece with fewer must be nearly as large as the rest.
    return [
        _padded(piece.box, pixels)
        for piece in pieces
        if piece.span >= pieces[1].span * (SMALLEST if piece.holes > 2 else 2 * SMALLEST)
    ]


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
    pad, (height, width) = 3, pixels.shape[:2]
    return max(box[0] - pad, 0), max(box[1] - pad, 0), min(box[2] + pad, width), min(box[3] + pad, height)
