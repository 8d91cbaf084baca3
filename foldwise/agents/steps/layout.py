"""Which drawing on a page is the reference, and in what order the options stand."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from foldwise.schema.reason import Reason
from foldwise.tools.vision.page.pieces import Box, Piece

SMALLEST = 0.33
"""Of the second largest drawing. A flat view is half as tall as an isometric one, and a letter far less."""
HOLLOW = 0.45
"""The faces of a line drawing cover more of it than this. The holes in a word or a QR code cover less."""
UNEVEN = 1.6
"""A step between neighbours that is this many times another may hide a drawing that was missed."""


@dataclass(frozen=True)
class Layout:
    reference: Box
    options: list[Box]
    """In reading order."""
    doubt: Reason | None = None


def drawings(pieces: list[Piece]) -> list[Piece]:
    """The line drawings among a page's pieces, without its frames, words and buttons.

    `layout.find_figures` will not do: it opens a top view as a table of frames.
    """
    hollow = [piece for piece in pieces if _is_hollow(piece)]
    found = [piece for piece in hollow if not any(_frames(piece, other) for other in pieces)]
    if len(found) < 2:
        return []
    # No letter has three holes, so a piece with fewer must be nearly as large as the rest.
    return [piece for piece in found if piece.span >= found[1].span * SMALLEST * (1 if len(piece.holes) > 2 else 2)]


def _is_hollow(piece: Piece) -> bool:
    area = cv2.contourArea(piece.outline)
    return area > 0.2 * piece.size[0] * piece.size[1] and sum(map(cv2.contourArea, piece.holes)) > HOLLOW * area


def _frames(piece: Piece, other: Piece) -> bool:
    if not min(piece.size) / 8 < other.span < piece.span:
        return False
    return cv2.pointPolygonTest(piece.outline, other.outline[0, 0].tolist(), False) > 0


def skips_a_drawing(layout: Layout, ink: np.ndarray) -> bool:
    """Whether there is a drawing's worth of ink one step before or after the options, which would shift the labels."""
    if len(layout.options) < 2:
        return False

    def inked(box: np.ndarray) -> int:
        left, top, right, bottom = np.maximum(box, 0)
        return int(np.count_nonzero(ink[top:bottom, left:right]))

    for end, neighbour in (np.array(layout.options[:2]), np.array(layout.options[:-3:-1])):
        step = ((end - neighbour)[:2] + (end - neighbour)[2:]) // 2
        beyond = end + np.tile(step, 2)
        reference = np.array(layout.reference)
        free = (beyond[2:] <= reference[:2]).any() or (beyond[:2] >= reference[2:]).any()
        # Above a column of options stands the question.
        if free and abs(step[0]) > abs(step[1]) and inked(beyond) > inked(end) / 3:
            return True
    return False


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
    return Layout(first, sum(others(first), []), Reason("reference_not_apart"))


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
    """Whether the rows are equally long, stacked and evenly spaced. With `ragged`, the last may be shorter."""
    lengths = [len(row) for row in rows]
    if len(set(lengths[:-1] if ragged else lengths)) > 1 or lengths[-1] > lengths[0]:
        return False
    left, right = rows[0][0][0], rows[0][-1][2]
    if not all(left < _middle(box, 0) < right for row in rows[1:2] for box in row):
        return False
    across = [_middle(b, 0) - _middle(a, 0) for row in rows for a, b in pairwise(row)]
    down = [_middle(b[0], 1) - _middle(a[0], 1) for a, b in pairwise(rows)]
    return all(max(steps) <= UNEVEN * min(steps) for steps in (across, down) if steps)


def _rows(boxes: list[Box]) -> list[list[Box]]:
    rows: list[list[Box]] = []
    for box in sorted(boxes, key=lambda box: _middle(box, 1)):
        # Against the latest box and not the first, since a row slopes on a tilted page.
        if rows and _middle(box, 1) < rows[-1][-1][3]:
            rows[-1].append(box)
        else:
            rows.append([box])
    return [sorted(row) for row in rows]


def _middle(box: Box, axis: int) -> float:
    return (box[axis] + box[axis + 2]) / 2
