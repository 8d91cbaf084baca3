"""Reading a sheet that is ruled into unit squares as the net of a box, whose faces may come in pieces."""

from collections.abc import Iterator

import numpy as np

from foldwise.schema.scene import Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.catalogue import make_solid
from foldwise.tools.geometry.ruled import boxes_of, wrappings
from foldwise.tools.vision.fitting.lattice import Grid, extent, lines_between
from foldwise.tools.vision.fitting.nets import missing_folds
from foldwise.tools.vision.fitting.parameters import GRIDS
from foldwise.tools.vision.fitting.tracing import Tracing

_COLUMNS = np.arange(2, 21)[:, None]


def read_ruled(tracing: Tracing) -> Iterator[Reading]:
    """Nothing unless the outline keeps to a grid, its lines are drawn, and its squares wrap a box that is no cube."""
    for grid, astray in _grids(tracing):
        cells = [cell for cell, mask in grid.paper(tracing.outline).items() if 2 * np.count_nonzero(mask) > mask.size]
        if not (sizes := boxes_of(len(cells))) or not (lines := lines_between(cells)):
            continue
        if (missing := missing_folds(tracing, *grid.place(np.array(lines)).T)) > GRIDS.unruled:
            continue
        misfit = GRIDS.ruled_astray * astray + GRIDS.square_folds * missing
        for size in sizes:
            shape = [round(edge / size[0], 3) for edge in size[1:]]
            for pieces in wrappings(cells, size):
                faces = polygons.in_reading_order([(face, grid.place(corners)) for face, corners in pieces])
                sheet = tracing.to_picture(tracing.outline) if len(faces) > 6 else []
                mesh = make_solid("cuboid", shape).mesh
                yield tracing.reading(faces, misfit, solid="cuboid", shape=shape, mesh=mesh, sheet=sheet, ruling=size)


def _grids(tracing: Tracing) -> Iterator[tuple[Grid, float]]:
    """Grids of squares that the outline keeps to, each with the outline's mean distance from it, in squares."""
    right = tracing.upright
    points = (tracing.outline / right).conj()
    left, bottom, width, height = extent(points, 0.015)
    across = width / _COLUMNS
    up = height / np.maximum(np.rint(height / across), 1)
    x, y = (points.real - left) / across, (points.imag - bottom) / up
    astray = np.minimum(abs(x - np.rint(x)), abs(y - np.rint(y))).mean(axis=1)
    area = abs(polygons.area(tracing.outline))
    for wide, tall, off in zip(across.ravel().tolist(), up.ravel().tolist(), astray.tolist(), strict=True):
        is_square = max(wide, tall) < GRIDS.ruled_oblong * min(wide, tall)
        if off < GRIDS.off_ruling and is_square and boxes_of(2 * round(area / (2 * wide * tall))):
            yield Grid(complex(left, -bottom) * right, wide * right, -1j * tall * right), off
