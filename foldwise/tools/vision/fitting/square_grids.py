"""Lays grids of unit squares over a drawing's lines, and finds the one that explains them best."""

from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from foldwise.tools.vision.fitting.square_parameters import SQUARES
from foldwise.tools.vision.page import masks


@dataclass(frozen=True)
class Grid:
    xs: np.ndarray
    ys: np.ndarray
    inside: np.ndarray
    """Indexed [row from the top, column]."""
    ruled: bool
    misfit: float

    @property
    def unit(self) -> float:
        return float(np.ptp(self.xs) + np.ptp(self.ys)) / sum(self.inside.shape)

    def middle(self, row: int, column: int) -> tuple[slice, slice]:
        rim = max(SQUARES.reach[0] + 1, round(SQUARES.corner * self.unit))
        top, left = self.ys[row] + rim, self.xs[column] + rim
        bottom, right = self.ys[row + 1] - rim, self.xs[column + 1] - rim
        return np.s_[top : max(top, bottom) + 1, left : max(left, right) + 1]

    def has_stub(self, edges: np.ndarray) -> bool:
        """Whether a line runs on from a corner where no cell is. It may be what is left of one."""
        reach = _reach(self.unit)
        near, far = (max(reach + 2 + k, round(share * self.unit)) for k, share in enumerate(SQUARES.stub))
        cells = np.pad(self.inside, 1)
        for ink, around, ys, xs in ((edges, cells, self.ys, self.xs), (edges.T, cells.T, self.xs, self.ys)):
            # Along each line, the places that have a cell on either side.
            for y, is_side in zip(ys, around[1:] | around[:-1], strict=True):
                line = np.pad(ink[max(0, y - reach) : y + reach + 1].any(axis=0), far)
                ends = np.flatnonzero(is_side[1:] != is_side[:-1])
                past = line[far + xs[ends, None] + np.where(is_side[ends], 1, -1)[:, None] * np.arange(near, far + 1)]
                # A ground line runs on at both ends, and so does a careless pen.
                if past.all(axis=1).any() and not (past[0, 0] and past[-1, 0]):
                    return True
        return False


def _reach(unit: float) -> int:
    """Pixels on each side of a line that belong to it."""
    return max(SQUARES.reach[0], round(SQUARES.reach[1] * unit))


def best_grid(edges: np.ndarray) -> tuple[Grid | None, np.ndarray]:
    """And the lines that it was laid over. Wider gaps are bridged only if need be, since that takes in print."""
    tried, laid = [], dict[bytes, Grid | None]()

    def closest(lines: np.ndarray) -> Grid | None:
        if (key := lines.tobytes()) not in laid:  # Most bridges join nothing more.
            laid[key] = _closest(lines)
        return laid[key]

    for bridge in SQUARES.bridges:
        count, labels, stats, _ = cv2.connectedComponentsWithStats(masks.grow(edges, bridge), ltype=cv2.CV_16U)
        if count < 2:
            return None, edges
        sizes = stats[1:, 2:4] - 2 * bridge
        main = int(sizes.prod(axis=1).argmax())
        grid = closest(lines := edges * (labels == main + 1))
        least = SQUARES.piece * (grid.unit if grid and grid.ruled else sizes[main].min() / 2)
        parts = 1 + np.flatnonzero(sizes.min(axis=1) >= least)
        if len(parts) > 1:
            grid = closest(lines := edges * np.isin(labels, parts))
        # Sides that a break has cut off are as long as a cell, and print is not.
        cut_off = grid is not None and (sizes.max(axis=1) >= SQUARES.piece * grid.unit).sum() > max(len(parts), 1)
        tried.append((grid.misfit + SQUARES.loose * cut_off if grid else np.inf, grid, lines))
        if grid and grid.ruled and tried[-1][0] < SQUARES.loose:
            break
    return min(tried, key=lambda each: each[0])[1:]


def _closest(lines: np.ndarray) -> Grid | None:
    pen = 2 * cv2.countNonZero(lines) / max(1, cv2.countNonZero(lines & ~masks.shrink(lines, 1)))
    shortest = min(cv2.boundingRect(lines)[2:])
    run = max(SQUARES.smallest - 2, shortest // SQUARES.most, min(round(2 * pen), shortest // 3)) | 1
    across, down = (cv2.morphologyEx(lines, cv2.MORPH_OPEN, np.ones(s, np.uint8)) for s in ((1, run), (run, 1)))
    if not across.any() or not down.any():
        return None
    profiles = np.count_nonzero(down, axis=0), np.count_nonzero(across, axis=1)
    extents = _extent(profiles[0], across.max(axis=0)), _extent(profiles[1], down.max(axis=1))
    wide, tall = (end - start for start, end, _ in extents)
    rulings = [
        [at for count in range(1, SQUARES.most + 1) if (at := _ruling(profile, start, end, count)) is not None]
        for profile, (start, end, _) in zip(map(np.ndarray.tolist, profiles), extents, strict=True)
    ]
    turned, cuts = cv2.transpose(lines), (extents[0][2], extents[1][2])
    best, bar = None, np.inf
    for xs, ys in product(*rulings):
        ratio = wide / (len(xs) - 1) / (tall / (len(ys) - 1))
        if max(ratio, 1 / ratio) < SQUARES.oblong and (grid := _laid(lines, turned, xs, ys, *cuts, bar)):
            best, bar = grid, grid.misfit
    return best


def _extent(profile: np.ndarray, crossing: np.ndarray) -> tuple[int, int, list[int]]:
    """The middles of the outermost lines, and the ends (0, -1) at which the picture's edge has cut that line off."""
    at, reached, size = np.flatnonzero(profile), np.flatnonzero(crossing), len(profile)
    runs = np.split(at, np.flatnonzero(np.diff(at) > 1) + 1)
    ends = [round(float(np.average(run, weights=profile[run]))) for run in (runs[0], runs[-1])]
    cut, spacing = [], min(np.diff([run[0] for run in runs]), default=0)
    for end in (0, -1):
        at_edge = min(reached[end], size - 1 - reached[end]) <= SQUARES.border + 2
        # A speck reaches less far beyond the last line than a cell would.
        if at_edge and abs(reached[end] - at[end]) > max(SQUARES.smallest, SQUARES.drawn * spacing):
            ends[end] = int(reached[end])
            cut.append(end)
    return ends[0], ends[1], cut


def _ruling(profile: list[int], start: int, end: int, count: int) -> np.ndarray | None:
    """Even lines, each moved onto the drawn one that is near it. None if most are not there."""
    unit = (end - start) / count
    if unit < SQUARES.smallest:
        return None
    at, reach, absent = [*(round(k * unit + start) for k in range(count)), end], round(SQUARES.snap * unit), 0
    for k in range(1, count):
        near = profile[at[k] - reach : at[k] + reach + 1]
        if (peak := max(near)) > SQUARES.drawn * unit:
            inked = [place for place, ink in enumerate(near) if ink > peak / 2]
            at[k] += round(sum(inked) / len(inked)) - reach
        else:
            absent += 1
    return np.array(at) if absent <= max(2, count // 2) else None


def _coverage(lines: np.ndarray, at: np.ndarray, between: np.ndarray, reach: int, unit: float) -> np.ndarray:
    """The share in ink of each level side, indexed [line, cell along it]."""
    strips = np.stack([lines[max(0, y - reach) : y + reach + 1].max(axis=0) for y in at])
    closed = cv2.morphologyEx(strips, cv2.MORPH_CLOSE, np.ones((1, round(SQUARES.dash * unit) | 1), np.uint8))
    sums, rim = np.cumsum(closed > 0, axis=1), round(SQUARES.corner * unit)
    starts, ends = between[:-1] + rim, between[1:] - rim
    return (sums[:, ends] - sums[:, starts]) / np.maximum(ends - starts, 1)


def _laid(
    lines: np.ndarray,
    turned: np.ndarray,
    xs: np.ndarray,
    ys: np.ndarray,
    cut_x: list[int],
    cut_y: list[int],
    bar: float,
) -> Grid | None:
    """None unless its misfit is below the bar. `turned` is a transposed copy, since rows are quicker to read."""
    if (fineness := SQUARES.finer * (len(xs) - 2)) >= bar:
        return None
    unit = float(np.ptp(xs) + np.ptp(ys)) / (len(xs) + len(ys) - 2)
    reach = _reach(unit)
    level, upright = _coverage(lines, ys, xs, reach, unit), _coverage(turned, xs, ys, reach, unit)
    for own, other, cut in ((level, upright, cut_y), (upright, level, cut_x)):
        for end in cut:
            own[end] = (other[:-1, end] > SQUARES.drawn) & (other[1:, end] > SQUARES.drawn)
    # Cells are the even places of this maze, and sides the places between them.
    maze = np.zeros((2 * len(ys) + 1, 2 * len(xs) + 1), np.uint8)
    maze[1::2, 1::2] = 1
    maze[1::2, 2:-1:2], maze[2:-1:2, 1::2] = level > SQUARES.drawn, SQUARES.drawn < upright.T
    cv2.floodFill(maze, None, (0, 0), 2)
    within = maze[::2, ::2] == 0
    inside = within[1:-1, 1:-1]
    if not all(side.any() for side in (inside[0], inside[-1], inside[:, 0], inside[:, -1])):
        return None
    shares = np.concatenate([level.ravel(), upright.T.ravel()])
    bounding = np.concatenate([(within[1:] | within[:-1])[:, 1:-1], (within[:, 1:] | within[:, :-1])[1:-1]], axis=None)
    unsure = (shares > SQUARES.clear[0]) & ((shares < SQUARES.clear[1]) | ~bounding)
    if SQUARES.loose * unsure.sum() + fineness >= bar:
        return None
    rest, rim, inner, rounded = lines.copy(), reach + 2, 0, 0
    for row, column in np.argwhere(inside).tolist():
        cell = lines[ys[row] + rim : ys[row + 1] - rim + 1, xs[column] + rim : xs[column + 1] - rim + 1]
        inked = int(np.count_nonzero(cell))
        inner += inked * (inked < SQUARES.hatched * cell.size)
        rest[max(0, ys[row] - rim) : ys[row + 1] + rim + 1, max(0, xs[column] - rim) : xs[column + 1] + rim + 1] = 0
        if not (cut_x or cut_y):
            spots = [(y, x) for y in ys[row : row + 2] for x in xs[column : column + 2]]
            rounded += sum(
                not lines[max(0, y - reach) : y + reach + 1, max(0, x - reach) : x + reach + 1].any() for y, x in spots
            )
    stray = (np.count_nonzero(rest) / SQUARES.outside + inner / SQUARES.inside) / np.count_nonzero(lines)
    misfit = float(stray + SQUARES.loose * (unsure.sum() + rounded) + fineness)
    return Grid(xs, ys, inside, bool((shares[bounding] > SQUARES.drawn).all()), misfit) if misfit < bar else None
