"""Groups of cells that are likely to be one patterned face. A fold is drawn with the pen, from outline to outline."""

from collections.abc import Callable
from itertools import combinations

import cv2
import networkx as nx
import numpy as np

from foldwise.tools.geometry import polygons
from foldwise.tools.vision.fitting.freeform.cells import Cell, Cells
from foldwise.tools.vision.fitting.freeform.parameters import CELLS, SHEETS
from foldwise.tools.vision.page import masks

_SWINGS = np.exp(1j * np.radians([0, -1.5, 1.5, -3.5, 3.5]))[:, None]
"""A short border gives its line's direction only roughly."""


def groupings(cells: Cells) -> list[list[list[Cell]]]:
    """The cells grouped across borders with no pen line; across those that stop short of the outline; across both."""
    reach = round(cells.pen / 2) + 2
    edges = np.zeros_like(cells.outside)
    for cell in cells.outer:
        cv2.polylines(edges, [polygons.to_pairs(cell.outline).round().astype(np.int32)], True, 255)
    lined, rim, penned = (
        masks.grow(edges, 2),
        masks.grow(cells.outside, reach + 2),
        masks.grow(cells.linework.ridges, reach),
    )
    unpenned, short = set(), set()
    for pair in combinations(cells.outer, 2):
        if pair[0].border(pair[1].mask) >= cells.pen + CELLS.overlap:
            border = pair[0].along(pair[1].mask)
            if masks.sampled(penned, border).mean() < SHEETS.penned and min(cell.tone for cell in pair) > cells.black:
                unpenned.add(pair)
            if not _runs_through(
                border, lambda points: masks.sampled(lined, points), lambda points: masks.sampled(rim, points)
            ):
                short.add(pair)

    def grouped(borders: set[tuple[Cell, Cell]]) -> list[list[Cell]]:
        groups = nx.connected_components(nx.Graph(pair for pair in combinations(cells.outer, 2) if pair in borders))
        return [[cell for cell in cells.outer if cell in group] for group in groups]

    return [grouped(borders) for borders in (unpenned, short, unpenned | short)]


Test = Callable[[np.ndarray], np.ndarray]


def _runs_through(border: np.ndarray, on_line: Test, on_rim: Test) -> bool:
    middle = border.mean()
    heading = np.exp(0.5j * np.angle(((border - middle) ** 2).sum()))
    if ((border - middle) / heading).imag.std() > CELLS.crooked:
        return False
    steps = np.arange(0, 1.5 * CELLS.net_size, 2) * heading * _SWINGS
    return all(
        (on_rim(points) & (np.cumsum(~on_line(points), axis=1) < 2)).any()
        for points in (middle + steps, middle - steps)
    )
