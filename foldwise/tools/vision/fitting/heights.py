"""From an isometric drawing to the solid, checked by drawing it again.

A slice of the solid at one x is a staircase from the top of the back wall to the floor, and it turns exactly where
a line along x crosses it. So each slice is the cheapest path through a grid, which survives a gap or a blot.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from foldwise.schema.candidate import ACCEPT, REJECT
from foldwise.schema.reason import Reason
from foldwise.schema.steps import SIDE, Shape
from foldwise.tools.geometry.voxel_views import ACROSS, AXES, isometric
from foldwise.tools.geometry.voxels import height_map, shape_of
from foldwise.tools.vision.fitting.lines import POSES, Match, Pose, match
from foldwise.tools.vision.fitting.parameters import STEPS
from foldwise.tools.vision.fitting.strokes import Strokes

PROBES, INNER_PROBES = (0.05, 0.5, 0.95), (0.2, 0.5, 0.8)
"""Where an edge must be inked, as a crossing line is not. The inner ones avoid a broad pen's ragged joints."""
SLIPS = np.linspace(-STEPS.slip, STEPS.slip, 5)
ZOOMS = np.linspace(1 - STEPS.zoom, 1 + STEPS.zoom, 7)
NORMALS = np.array([[0.5, ACROSS], [-0.5, ACROSS], [1.0, 0.0]])
"""Of the lines along x, y and z."""

Frame = tuple[np.ndarray, np.ndarray]
"""Where the hidden corner (0, 0, 0) falls, and the pixels to a cell along the picture's two axes."""


@dataclass(frozen=True)
class Fit:
    """A shape, and how its redrawing agrees with the picture."""

    shape: Shape
    pose: Pose
    match: Match

    @property
    def exact(self) -> bool:
        return self.match.cost <= ACCEPT and self.match.legible

    @property
    def doubt(self) -> Reason | None:
        if self.exact:
            return None
        if self.match.cost >= REJECT:
            return Reason("reference_inexact", fault=self.match.fault)
        return Reason("reference_rough")


def read_shape(strokes: Strokes) -> Fit | None:
    """The stepped solid that explains the drawing best, which may be badly. None if no solid suggests itself."""
    return _best(_readings(strokes))


def check_shape(strokes: Strokes, shape: Shape) -> Fit:
    """Redraw a shape, whoever read it."""
    lines = isometric(height_map(shape))
    fit = _best(Fit(shape, pose, match(strokes, lines, pose)) for pose in POSES)
    assert fit is not None
    return fit


def _readings(strokes: Strokes) -> Iterator[Fit]:
    for pose in POSES:
        if pose.tilted and not strokes.crooked:
            continue
        posed = strokes.upright if pose.tilted else strokes
        for origin, scale in _frames(posed, pose):
            if (heights := _heights(posed, origin, scale)).any():
                yield Fit(shape_of(heights), pose, match(strokes, isometric(heights), pose))


def _best(fits: Iterator[Fit]) -> Fit | None:
    best = None
    for fit in fits:
        if fit.match.cost <= ACCEPT:
            return fit
        best = fit if best is None or fit.match.cost < best.match.cost else best
    return best


@cache
def _probes(shares: tuple[float, ...]) -> np.ndarray:
    """Where each edge along x is looked for: (2, shares, SLIPS, x, y).

    Edges that lie behind one another share a place in the drawing, so each is sought once, in the plane z = 0.
    """
    x, y = np.ogrid[-SIDE:SIDE, -SIDE : SIDE + 1]
    along, aside = np.reshape(shares, (-1, 1, 1, 1)), np.reshape(SLIPS, (-1, 1, 1))
    return np.array([(x + along) * AXES[0, k] + y * AXES[1, k] + aside * NORMALS[0, k] for k in range(2)])


def _heights(strokes: Strokes, origin: np.ndarray, scale: np.ndarray) -> np.ndarray:
    probes = _probes(PROBES if strokes.pen < ACROSS * scale.mean() else INNER_PROBES)
    placed = np.moveaxis(probes * scale.reshape(2, 1, 1, 1, 1) + origin.reshape(2, 1, 1, 1, 1), 0, -1)
    slips = STEPS.slip_price * abs(np.reshape(SLIPS, (-1, 1, 1)))
    gaps = (strokes.gap(placed).max(axis=0) / scale.mean() + slips).min(axis=0)
    inked = np.clip((STEPS.off_line - gaps) / (STEPS.off_line - STEPS.on_line), 0, 1)
    x, y, z = np.ogrid[:SIDE, : SIDE + 1, : SIDE + 1]
    heights = _staircases(inked[x - z + SIDE, y - z + SIDE])
    # A median leaves falling heights as they are, and mends a slice that was misread alone.
    padded = np.pad(heights, ((1, 1), (0, 0)), "edge")
    return -np.sort(-np.sort([padded[:-2], heights, padded[2:]], axis=0)[1], axis=0)


def _frames(strokes: Strokes, pose: Pose) -> Iterator[Frame]:
    """Across its lines along x, y and z, the drawing of a solid that reaches X, Y and Z is Y + Z, X + Z and X + Y wide.

    The usual solid reaches SIDE every way. Failing that, its longest reach is taken to be SIDE.
    """
    if pose.stretched:
        yield _stretched_frame(strokes)
        return
    across = NORMALS @ strokes.points.T
    inset = (strokes.pen - 1) / 2
    low, high = across.min(axis=1) + inset, across.max(axis=1) - inset
    widths = np.maximum(high - low, 1) / ACROSS
    measured = np.rint(SIDE * (widths.sum() / 2 - widths) / (widths.sum() / 2 - widths.min()))
    for x, y, z in dict.fromkeys([(SIDE, SIDE, SIDE), tuple(measured)]):
        cell = widths.sum() / (2 * max(x + y + z, 1))
        middles = (low + high) / 2 - cell * ACROSS * np.array([y - z, x - z, y - x]) / 2
        # The three normals are a tight frame, so this is the least-squares solution.
        origin = middles @ NORMALS / 1.5
        # The outline is only two lines each way. All the lines along x together place the lattice more exactly.
        offsets = (across[0, strokes.ridge] - origin @ NORMALS[0]) / (cell * ACROSS)
        phases = (2 * np.pi / ZOOMS[:, None]).astype(np.float32) * offsets.astype(np.float32)
        combs = np.cos(phases).sum(axis=1, dtype=float) + 1j * np.sin(phases).sum(axis=1, dtype=float)
        best = abs(combs).argmax()
        cell *= ZOOMS[best]
        yield origin + NORMALS[0] * cell * ACROSS * np.angle(combs[best]) / (2 * np.pi), np.array([cell, cell])


def _stretched_frame(strokes: Strokes) -> Frame:
    """For a picture resized out of proportion, taking the solid to reach SIDE along every axis."""
    (left, top), (right, _) = strokes.box
    x, y = strokes.points.T
    feet = [y[side].max() for side in (x <= x.min() + strokes.pen / 2, x >= x.max() - strokes.pen / 2)]
    down = max(np.mean(feet) - (strokes.pen - 1) / 2 - top, 1) / (1.5 * SIDE)
    across = max(right - left, 1) / (2 * SIDE * ACROSS)
    return np.array([(left + right) / 2, top + SIDE * down]), np.array([across, down])


def _staircases(inked: np.ndarray) -> np.ndarray:
    """The height map whose slices turn where `inked[x, y, z]`, from 0 to 1, says that there is a line."""
    count = SIDE + 1
    # A path makes 2 * SIDE moves, each out along y or down. After `moves` of them it is at z = SIDE - moves + y.
    moves, y = np.ogrid[: 2 * SIDE + 1, :count]
    z = SIDE - moves + y
    lit = inked[:, y, np.clip(z, 0, SIDE)].transpose(1, 2, 0)
    off_grid = np.where((z < 0) | (z > SIDE), np.inf, 0)[..., None]
    straight, turn = lit + off_grid, 1 - lit + off_grid
    # The cost of arriving at each y by a move down or out, for every slice at once. Paths start down the back wall.
    down, out = np.full((2, 2 * SIDE + 1, count, SIDE), np.inf)
    down[0, 0] = 0
    for k in range(2 * SIDE):
        down[k + 1] = np.minimum(down[k] + straight[k], out[k] + turn[k])
        out[k + 1, 1:] = np.minimum(out[k] + straight[k], down[k] + turn[k])[:-1]
    came_out = np.stack([out + turn < down + straight, out + straight < down + turn])
    heights = np.zeros((SIDE, count), int)
    slices, at = np.arange(SIDE), np.full(SIDE, SIDE)
    going_out = np.ones(SIDE, int)  # Paths end out along the floor.
    for k in range(2 * SIDE, 0, -1):
        going_out = came_out[going_out, k, at, slices].astype(int)
        at -= going_out
        heights[slices, np.where(going_out, at, SIDE)] = SIDE - (k - 1) + at
    return heights[:, :SIDE]
