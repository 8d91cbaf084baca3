"""Figures on a grid of squares that are no plain net: ones that do not fold, and cube nets with flaps or tabs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from foldwise.schema.reason import Reason
from foldwise.schema.scene import Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.catalogue import make_solid
from foldwise.tools.geometry.folding import net_graph, roll, squares
from foldwise.tools.geometry.mesh import Side
from foldwise.tools.vision.fitting.flaws import flaw_of
from foldwise.tools.vision.fitting.nets import missing_folds
from foldwise.tools.vision.fitting.parameters import DETECTIONS, GRIDS, NETS
from foldwise.tools.vision.fitting.tracing import Tracing

_CELL = 20
"""Pixels across a cell when its paper is measured."""
Cells = list[tuple[int, int]]
Ruling = tuple[float, float]
"""The spacing and the offset of parallel lines."""


@dataclass(frozen=True)
class Grid:
    """Maps grid points (x + iy, y up, one unit a cell) into the tracing."""

    origin: complex
    right: complex
    up: complex

    def place(self, points: np.ndarray) -> np.ndarray:
        return self.origin + points.real * self.right + points.imag * self.up

    def paper(self, outline: np.ndarray) -> dict[tuple[int, int], np.ndarray]:
        """For each cell that the sheet reaches, where it has paper, indexed [y, x]."""
        axes = np.array([[self.right.real, self.up.real], [self.right.imag, self.up.imag]])
        points = np.linalg.solve(axes, polygons.to_pairs(outline - self.origin).T).T
        low, high = np.floor(points.min(axis=0)).astype(int), np.ceil(points.max(axis=0)).astype(int)
        columns, rows = high - low
        mask = np.zeros((rows * _CELL, columns * _CELL), np.uint8)
        cv2.fillPoly(mask, [np.round(((points - low) * _CELL - 0.5) * 16).astype(np.int32)], 1, shift=4)
        cells, (left, bottom) = mask.reshape(rows, _CELL, columns, _CELL), low.tolist()
        reached = np.argwhere(cells.max(axis=1).max(axis=2)).tolist()
        return {(left + x, bottom + y): cells[y, :, x] for y, x in reached}


def _roll_cube(cells: Cells, apart: list[tuple[int, int]]) -> dict[int, Side]:
    net = net_graph(squares(cells))
    net.remove_edges_from(apart)
    return roll(net, make_solid("cube"))


def _reading(tracing: Tracing, grid: Grid, cells: Cells, landed: dict[int, Side], misfit: float) -> Reading:
    outlines = squares(cells)
    faces = polygons.in_reading_order([(f, grid.place(np.roll(outlines[k], turn))) for k, (f, turn) in landed.items()])
    flaw = flaw_of(faces, "cube")
    return tracing.reading(faces, misfit, solid="cube", mesh=make_solid("cube").mesh, flaw=flaw)


def read_squares(tracing: Tracing) -> Iterator[Reading]:
    """The figure as four to nine whole squares, with the reason if they fold into no cube."""
    right = tracing.upright
    points = (tracing.outline / right).conj()
    left, bottom, width, height = extent(points, 0.02)
    area = polygons.area(tracing.outline)
    for columns, rows in product(range(1, 8), repeat=2):
        across, up = width / columns, height / rows
        if max(across, up) >= GRIDS.oblong * min(across, up) or not 3.5 < area / (across * up) < 9.5:
            continue
        grid = Grid(complex(left, -bottom) * right, across * right, -1j * up * right)
        shares = {cell: np.count_nonzero(mask) / mask.size for cell, mask in grid.paper(tracing.outline).items()}
        cells = [cell for cell, share in shares.items() if share > 0.5]
        ragged = max(min(share, 1 - share) for share in shares.values())
        if ragged > GRIDS.ragged or len(cells) < 4 or len(landed := _roll_cube(cells, [])) < len(cells):
            continue
        folds = lines_between(cells)
        fold_weight = NETS.decisive_folds if len(cells) == columns * rows else GRIDS.square_folds
        misfit = float(ragged / GRIDS.ragged + fold_weight * missing_folds(tracing, *grid.place(np.array(folds)).T))
        reading = _reading(tracing, grid, cells, landed, misfit)
        if len(cells) < 6 and _runs_on(tracing, grid, cells):
            reading.flaw = Reason("partly_read")
        yield reading


def extent(points: np.ndarray, stray: float) -> tuple[float, float, float, float]:
    """Left, bottom, width and height, without that share of the points at each side."""
    (left, bottom), (right, top) = np.quantile([points.real, points.imag], (stray, 1 - stray), axis=1).tolist()
    return left, bottom, right - left, top - bottom


def lines_between(cells: Cells) -> list[tuple[complex, complex]]:
    upright = [(complex(x + 1, y), complex(x + 1, y + 1)) for x, y in cells if (x + 1, y) in cells]
    return upright + [(complex(x, y + 1), complex(x + 1, y + 1)) for x, y in cells if (x, y + 1) in cells]


def _runs_on(tracing: Tracing, grid: Grid, cells: Cells) -> bool:
    """Whether a line of the grid is drawn on past the squares, toward others that were cut off or left open."""
    corners = {complex(point) for square in squares(cells) for point in square}
    loose = [(point, point + step) for point in corners for step in (1, 1j, -1, -1j) if point + step not in corners]
    starts, ends = grid.place(np.array(loose)).T
    heading = (ends - starts) / abs(ends - starts)
    starts = starts + heading * (tracing.pen / 2 + 1 + 1j * np.arange(-2, 3)[:, None])
    return bool(tracing.inked(starts, starts + GRIDS.stub * heading).max() > GRIDS.stub_inked)


def best_rulings(votes: np.ndarray, spacings: np.ndarray, apart: tuple[int, int]) -> Iterator[Ruling]:
    """The two peaks of `votes[spacing, phase]` that are more than so many steps apart in either."""
    phases = votes.shape[1]
    for _ in range(2):
        k, phase = divmod(int(votes.argmax()), phases)
        yield spacings[k], spacings[k] * phase / phases
        votes[max(k - apart[0], 0) : k + apart[0] + 1, np.arange(phase - apart[1], phase + apart[1] + 1) % phases] = -1


def _grids(tracing: Tracing, rulings: Callable[[Tracing, complex, float], Iterator[Ruling]]) -> Iterator[Grid]:
    """The likeliest grids of a cube's net, by the `rulings` along an axis for about this side of a square."""
    right, side = tracing.upright, np.sqrt(abs(polygons.area(tracing.outline)) / 6)
    for (across, left), (up, bottom) in product(rulings(tracing, right, side), rulings(tracing, -1j * right, side)):
        yield Grid(tracing.outline.mean() + complex(left, -bottom) * right, across * right, -1j * up * right)


def _outline_rulings(tracing: Tracing, axis: complex, side: float) -> Iterator[Ruling]:
    """Those whose lines carry the most of the outline."""
    positions = ((tracing.outline - tracing.outline.mean()) / axis).real
    spacings = side * np.geomspace(0.8, 1.25, 23)
    off = (positions / spacings[:, None, None]).astype(np.float32) - np.arange(40, dtype=np.float32)[:, None] / 40
    off -= np.rint(off)
    return best_rulings(np.exp(-((off / GRIDS.ruling_width) ** 2)).sum(axis=-1), spacings, apart=(len(spacings), 6))


def read_flaps(tracing: Tracing) -> Iterator[Reading]:
    """The figure as a sheet that wraps a cube exactly once, with some faces in pieces."""
    outline = tracing.outline
    for grid in _grids(tracing, _outline_rulings):
        paper = {at: mask for at, mask in grid.paper(outline).items() if mask[2:-2, 2:-2].mean() > GRIDS.least_flap}
        cells = sorted(paper, key=lambda cell: -int(paper[cell].sum()))
        if not 6 < len(cells) < 16 or len(landed := _roll_cube(cells, _torn(cells, paper))) < len(cells):
            continue
        layers = np.zeros((6, _CELL, _CELL))
        for k, (face, turn) in landed.items():
            layers[face] += np.rot90(paper[cells[k]], -turn)
        misfit = float((layers[:, 1:-1, 1:-1] != 1).mean(axis=(1, 2)).max() / GRIDS.ragged)
        if misfit > DETECTIONS.readable:
            continue
        whole = {"sheet": tracing.to_picture(outline), "flaw": None}
        yield _reading(tracing, grid, cells, landed, misfit).model_copy(update=whole)


def _torn(cells: Cells, paper: dict[tuple[int, int], np.ndarray]) -> list[tuple[int, int]]:
    """Neighbouring cells with no paper across their border."""
    apart = []
    for k, (x, y) in enumerate(cells):
        for other, near, far in (((x + 1, y), np.s_[:, -3], np.s_[:, 2]), ((x, y + 1), np.s_[-3], np.s_[2])):
            if other in paper and (paper[x, y][near] & paper[other][far]).mean() < GRIDS.least_hinge:
                apart.append((k, cells.index(other)))
    return apart


def read_tabbed(tracing: Tracing) -> Iterator[Reading]:
    """The figure as six ruled squares with glue tabs or labels, which spoil its silhouette but not its lines."""
    for grid in _grids(tracing, _drawn_rulings):
        paper = grid.paper(tracing.outline)
        shares = {cell: np.count_nonzero(mask) / mask.size for cell, mask in paper.items()}
        cells = [cell for cell, share in shares.items() if share > GRIDS.widest_tab]
        whole = sum(share >= GRIDS.whole_face for share in shares.values())
        if not len(cells) == whole == 6 or len(landed := _roll_cube(cells, [])) < 6:
            continue
        if sum(_is_slab(mask) for cell, mask in paper.items() if cell not in cells) > 1:
            continue
        corners = grid.place(np.array(squares(cells)))
        missing = missing_folds(tracing, corners.ravel(), polygons.following(corners).ravel())
        misfit = GRIDS.tabbed + NETS.decisive_folds * missing + abs(np.log(abs(grid.right / grid.up)))
        yield _reading(tracing, grid, cells, landed, float(misfit))


def _is_slab(paper: np.ndarray) -> bool:
    """Whether a cell's paper is as wide as a face and does not taper as a tab does: the rest of a longer face."""
    rows = [(way[1:-1, 1:-1].mean(axis=1) > GRIDS.whole_face).mean() for way in (paper, paper.T)]
    return bool(max(rows) > GRIDS.slab)


def _drawn_rulings(tracing: Tracing, axis: complex, widest: float) -> Iterator[Ruling]:
    """Those whose lines are the most drawn."""
    centre = tracing.outline.mean()
    radius = abs(tracing.outline - centre).max()
    steps = np.arange(-np.ceil(radius) - 3, radius + 3)
    stops = np.linspace(steps[0], steps[-1], 9)
    points = centre + axis * (steps[:, None] + 1j * stops)
    drawn = (tracing.support(points[:, :-1], points[:, 1:]) ** 2).sum(axis=1)
    spacings = widest * np.geomspace(0.76, 1.0, 24)
    lines = spacings[:, None, None] * (np.arange(64)[:, None] / 64 + np.arange(-5, 5))
    return best_rulings(np.interp(lines, steps, drawn, left=0, right=0).sum(axis=-1), spacings, apart=(3, 5))
