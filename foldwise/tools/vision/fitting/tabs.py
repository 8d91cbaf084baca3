"""Cube nets whose silhouette is not their own, because glue tabs or labels hang on it. Their lines still are."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from foldwise.schema.scene import Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.folding import squares
from foldwise.tools.vision.fitting.lattice import Grid, Ruling, best_rulings, grid_reading, roll_cube, upright
from foldwise.tools.vision.fitting.nets import missing_folds
from foldwise.tools.vision.fitting.tracing import Tracing

_WHOLE, _TAB = 0.88, 0.62
"""The share of a cell that a face covers at least, and that tabs cover at most."""


def read_tabbed(tracing: Tracing) -> Iterator[Reading]:
    """The figure as six ruled squares and some trimmings."""
    centre = tracing.outline.mean()
    right, points = upright(tracing.outline - centre)
    widest = np.sqrt(abs(polygons.area(tracing.outline)) / 6)
    steps = np.arange(-np.ceil(abs(points).max()) - 3, abs(points).max() + 3)
    for columns, rows in product(*(_rulings(tracing, centre, axis, steps, widest) for axis in (right, -1j * right))):
        grid = Grid.ruled(centre, right, columns, rows)
        shares = {cell: mask.mean() for cell, mask in grid.paper(tracing.outline).items()}
        cells = [cell for cell, share in shares.items() if share > _TAB]
        if len(cells) != 6 or min(shares[cell] for cell in cells) < _WHOLE or len(landed := roll_cube(cells, [])) < 6:
            continue
        corners = grid.place(np.array(squares(cells)))
        misfit = 0.1 + 4 * missing_folds(tracing, corners.ravel(), polygons.following(corners).ravel())
        yield grid_reading(tracing, grid, cells, landed, float(misfit + abs(np.log(columns[0] / rows[0]))))


def _rulings(tracing: Tracing, centre: complex, axis: complex, steps: np.ndarray, widest: float) -> Iterator[Ruling]:
    """Those along this axis whose lines are the most drawn."""
    stops = np.linspace(steps[0], steps[-1], 9)
    points = centre + axis * (steps[:, None] + 1j * stops)
    drawn = (tracing.support(points[:, :-1], points[:, 1:]) ** 2).sum(axis=1)
    spacings = widest * np.geomspace(0.76, 1.0, 24)
    lines = spacings[:, None, None] * (np.arange(64)[:, None] / 64 + np.arange(-5, 5))
    return best_rulings(np.interp(lines, steps, drawn, left=0, right=0).sum(axis=-1), spacings, apart=(3, 5))
