"""Views of a height map: its visible edges, with no seam between coplanar faces.

A drawing is its lines: a float array of shape (n, 4) that holds (x0, y0, x1, y1) in cells, x right and y down.
"""

from functools import cache

import numpy as np

from foldwise.schema.steps import SIDE

ACROSS = np.sqrt(3) / 2
AXES = np.array([[-ACROSS, 0.5], [ACROSS, 0.5], [0.0, -1.0]])
"""Where a step along x, y and z leads in an isometric drawing."""


def isometric(heights: np.ndarray, quarter_turns: int = 0) -> np.ndarray:
    """Seen from (1, 1, 1), after turning the solid anticlockwise as seen from above. Hidden edges are left out."""
    columns, floors, faces = _rays()
    solid = np.append(np.rot90(heights, quarter_turns).astype(np.int8), np.int8(0))[columns] > floors
    hit = solid.argmax(axis=-1)[..., None]
    seen = np.where(np.take_along_axis(solid, hit, -1), np.take_along_axis(faces, hit, -1), -1)[..., 0]
    # Square (i, j) of the plane z = 0 is cut into the triangles beside its edges along x and along y.
    by_x, by_y = np.pad(seen, ((0, 0), (0, 1), (0, 1)), constant_values=-1)
    lines = np.concatenate(
        [
            _runs(by_x != np.roll(by_y, 1, axis=1), (1, 0)),
            _runs(by_y != np.roll(by_x, 1, axis=0), (0, 1)),
            _runs(by_x != by_y, (1, 1)),
        ]
    )
    return ((lines - SIDE).reshape(-1, 2) @ AXES[:2]).reshape(-1, 4)


def top_view(heights: np.ndarray) -> np.ndarray:
    """The tall corner is top left, and x runs down."""
    return _changes(heights)


def left_view(heights: np.ndarray) -> np.ndarray:
    """Facing the walls that the main view shows on its left: from +x, so the tall side is on the left."""
    return _changes(_voxels(heights).sum(axis=0).T[::-1])


def right_view(heights: np.ndarray) -> np.ndarray:
    """From +y, so the tall side is on the right."""
    return _changes(_voxels(heights).sum(axis=1).T[::-1, ::-1])


def points_along(ends: np.ndarray, spacing: float) -> tuple[np.ndarray, np.ndarray]:
    """Points along the lines between successive pairs of `ends`, about `spacing` apart, and the normal at each."""
    first, run = ends[::2], ends[1::2] - ends[::2]
    lengths = np.maximum(np.hypot(*run.T), 1e-9)
    counts = np.maximum(1, lengths / spacing).astype(int)
    line = np.repeat(np.arange(len(counts)), counts)
    share = (np.arange(len(line)) - (np.cumsum(counts) - counts)[line] + 0.5) / counts[line]
    return first[line] + run[line] * share[:, None], (run[:, ::-1] * (1, -1) / lengths[:, None])[line]


def distance(first: np.ndarray, second: np.ndarray) -> float:
    """The furthest that an edge of either drawing lies from the other, in cells, once their boxes share a centre."""
    middles = []
    for lines in (first, second):
        ends = lines.reshape(-1, 2)
        points, _ = points_along(ends - (ends.min(axis=0) + ends.max(axis=0)) / 2, spacing=0.999)
        middles.append(points @ (1, 1j))
    apart = abs(middles[0][:, None] - middles[1])
    return float(max(apart.min(axis=0).max(), apart.min(axis=1).max()))


def _voxels(heights: np.ndarray) -> np.ndarray:
    return heights[..., None] > np.arange(SIDE)


def _changes(depths: np.ndarray) -> np.ndarray:
    """Lines between the cells of a [row, column] array that differ. Zero is empty."""
    padded = np.pad(depths, (0, 1))
    down = _runs(padded != np.roll(padded, 1, axis=1), (1, 0))
    across = _runs(padded != np.roll(padded, 1, axis=0), (0, 1))
    return np.concatenate([down, across])[:, [1, 0, 3, 2]].astype(float)


def _runs(edges: np.ndarray, step: tuple[int, int]) -> np.ndarray:
    """Join unit edges, each from its index to index + step, into whole lines. The last row and column end no run."""
    ends = np.roll(edges, step, axis=(0, 1))
    first, last = np.argwhere(edges & ~ends), np.argwhere(ends & ~edges)
    across = np.array([step[1], -step[0]])
    return np.hstack([points[np.argsort(points @ across, kind="stable")] for points in (first, last)])


@cache
def _rays() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The voxels behind each triangle of the drawing, nearest first: their column, their z, and the plane entered.

    Each array has shape (2, 2 * SIDE, 2 * SIDE, 3 * SIDE). Voxels outside the cube get the column after the last.
    """
    i, j, z = np.meshgrid(np.arange(-SIDE, SIDE), np.arange(-SIDE, SIDE), np.arange(SIDE)[::-1], indexing="ij")
    # Within one storey a ray enters by the top, and then steps once along each of x and y.
    paths = [((1, 1, 2), (1, 0, 1), (0, 0, 0)), ((1, 1, 2), (0, 1, 0), (0, 0, 1))]
    columns, floors, faces = (np.empty((2, 2 * SIDE, 2 * SIDE, SIDE, 3), kind) for kind in (np.intp, np.int8, np.int16))
    for half, path in enumerate(paths):
        for k, (dx, dy, axis) in enumerate(path):
            x, y = i + z + dx, j + z + dy
            inside = (np.minimum(x, y) >= 0) & (np.maximum(x, y) < SIDE)
            columns[half, ..., k] = np.where(inside, x * SIDE + y, SIDE * SIDE)
            floors[half, ..., k] = z
            faces[half, ..., k] = axis * SIDE + (x, y, z)[axis]
    flat = (2, 2 * SIDE, 2 * SIDE, 3 * SIDE)
    return columns.reshape(flat), floors.reshape(flat), faces.reshape(flat)
