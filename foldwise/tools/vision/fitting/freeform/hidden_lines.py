"""The folds that a cell may hold unseen: black faces and marks run together, and a faint line is lost."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np

from foldwise.tools.geometry import polygons
from foldwise.tools.vision.fitting.freeform.cells import Cell
from foldwise.tools.vision.fitting.freeform.parameters import CELLS
from foldwise.tools.vision.page import masks


def halves(cell: Cell, shapes: list[np.ndarray], between_corners: bool) -> Iterator[tuple[Cell, Cell]]:
    """The cell cut in two: where a side of one of the `shapes` runs into it, or between two of its inner corners."""
    if cell.polygon is None:
        return
    reach, cuts = cell.pen + CELLS.overlap, np.empty((0, 2), complex)
    for cut in _cuts(cell.polygon, shapes, reach, between_corners):
        if not _lies_along(cut, cuts, reach):
            cuts = np.vstack([cuts, cut])
            beyond = cut + reach * np.array([-1, 1]) * (cut[1] - cut[0]) / abs(cut[1] - cut[0])
            line = polygons.to_pairs(beyond).round().astype(np.int32)
            severed = cv2.polylines(cell.mask.copy(), [line], False, 0)[cell.window]
            count, labels = masks.blots(severed, connectivity=4)
            parts = sorted((labels == k for k in range(1, count + 1)), key=np.count_nonzero, reverse=True)
            if len(parts) > 1 and np.count_nonzero(parts[1]) > 2 * reach**2:
                lesser = np.zeros_like(cell.mask)
                lesser[cell.window] = np.uint8(255) * parts[1].view(np.uint8)
                yield replace(cell, mask=cell.mask ^ lesser), replace(cell, mask=lesser)


def _lies_along(cut: np.ndarray, others: np.ndarray, reach: float) -> bool:
    """Whether both its ends are within reach of one of the others."""
    offsets, spans = cut - others[:, :1], others[:, 1:] - others[:, :1] + 1e-6
    return bool((abs(offsets - (offsets / spans).real.clip(0, 1) * spans) < reach).all(axis=1).any())


def _cuts(polygon: np.ndarray, shapes: list[np.ndarray], reach: float, between_corners: bool) -> Iterator[np.ndarray]:
    contour, span = polygons.to_pairs(polygon), abs(polygon[:, None] - polygon).max()

    def depth(point: complex) -> float:
        return cv2.pointPolygonTest(contour, (point.real, point.imag), True)

    def is_outside(point: complex) -> bool:
        return cv2.pointPolygonTest(contour, (point.real, point.imag), False) < 0

    middle = polygon.mean()
    for shape in shapes:
        near = [k for k, start in enumerate(shape.tolist()) if depth(start) > -reach]
        if not near or not (between_corners or abs(shape.mean() - middle) > reach):
            continue
        for ends in (polygons.following(shape), polygons.preceding(shape)):
            for start, heading in zip(
                shape[near].tolist(), ((shape - ends) / abs(shape - ends))[near].tolist(), strict=True
            ):
                if depth(start + 2 * reach * heading) > reach / 2:
                    steps = (start + heading * np.arange(2 * reach, span + 3 * reach, 2)).tolist()
                    yield np.array([start, next((point for point in steps if is_outside(point)), steps[-1])])
    turning = (polygons.following(polygon) - polygon) / (polygon - polygons.preceding(polygon))
    for chord in map(np.array, combinations(polygon[turning.imag > 0], 2)) if between_corners else ():
        if all(depth(point) > reach / 2 for point in np.linspace(chord[0], chord[1], 5)[1:-1].tolist()):
            yield chord
