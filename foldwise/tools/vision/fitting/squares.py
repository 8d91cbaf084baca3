"""Reads a flat figure of unit squares, such as a stack's view or plan: its cells, their colours and their print."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import product

import cv2
import numpy as np

from foldwise.schema.page import Box, Colour
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.boxes import widened
from foldwise.tools.geometry.projections import Square, at_origin
from foldwise.tools.geometry.stacks import pieces
from foldwise.tools.vision.fitting.square_grids import Grid, best_grid
from foldwise.tools.vision.fitting.square_parameters import SQUARES
from foldwise.tools.vision.page import masks
from foldwise.tools.vision.page.paper import estimate_paper


@dataclass(frozen=True)
class Squares:
    cells: frozenset[Square]
    """From column and row 0. On a ruled rectangle that is partly shaded, only the shaded ones."""
    misfit: float
    """0 is perfect, and from 1 it is in doubt."""
    unit: float
    """Pixels across a cell."""
    places: dict[Square, Box] = field(default_factory=dict)
    """Where each cell is in the picture, from the middle of one line to the next."""
    colours: dict[Square, Colour] = field(default_factory=dict)
    marked: frozenset[Square] = frozenset()
    """Those with something printed in them."""
    tinted: bool = False
    """Whether every cell differs from the paper, so that a hole would show."""
    ruled: bool = True
    """Whether every cell has its four sides. Otherwise the unit is only the largest that fits."""
    staggered: bool = False
    """Equal squares that lie like bricks, off any grid. Then there are no `cells`: it is no view of a stack."""

    def shows(self, cells: Iterable[Square]) -> bool:
        """Whether those cells, wherever they lie, are drawn like this. A white hole looks like a white cell."""
        wanted = at_origin(cells)
        return wanted == self.cells or (not self.tinted and _with_holes(wanted) == self.cells)

    @property
    def holed(self) -> list[frozenset[Square]]:
        """Its cells without one that may be a hole, which leaves the others in as many pieces."""
        rests = [] if self.tinted else [self.cells - {cell} for cell in sorted(self.cells)]
        return [rest for rest in rests if self.shows(rest) and _parts(rest) == _parts(self.cells)]


def _parts(cells: frozenset[Square]) -> int:
    return len(pieces(frozenset((x, y, 0) for x, y in cells)))


def _with_holes(cells: frozenset[Square]) -> frozenset[Square]:
    grid = np.zeros((max((max(cell) for cell in cells), default=0) + 3,) * 2, np.uint8)
    for x, y in cells:
        grid[x + 1, y + 1] = 1
    cv2.floodFill(grid, None, (0, 0), 2)
    return frozenset((x - 1, y - 1) for x, y in np.argwhere(grid < 2).tolist())


def read_squares(pixels: np.ndarray, box: Box | None = None) -> Squares | None:
    """The figure in this box of an RGB picture, or None if it is not made of squares. Print beside it is left out."""
    left, top, right, bottom = np.maximum(box or (0, 0, *pixels.shape[1::-1]), 0).tolist()
    window = pixels[top:bottom, left:right]
    if min(window.shape[:2]) < SQUARES.smallest:
        return None
    paper, ruling = _paper(pixels, (left, top, right, bottom)), _ruling(pixels, (left, top, right, bottom))
    scale = min(1.0, max(SQUARES.working_side / max(window.shape[:2]), 1 / min(window.shape[:2])))
    if scale < 1:
        window = cv2.resize(window, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    pad = SQUARES.border
    window = cv2.copyMakeBorder(window, pad, pad, pad, pad, cv2.BORDER_CONSTANT, value=paper)
    edges = _edges(window, ruling)
    if not any(_is_upright(masks.grow(edges, bridge)) for bridge in SQUARES.bridges):
        return None
    grid, lines = best_grid(edges)
    if (turn := _straightening(lines)) is not None:
        window = cv2.warpAffine(window, turn, window.shape[1::-1], borderValue=paper)
        edges = _edges(window, ruling)
        grid, lines = best_grid(edges)
    if grid and (not grid.ruled or grid.inside.size == 1):
        # Lines on a dark fill are faint beside its outline.
        finer = best_grid(faint := _edges(window, ruling, SQUARES.faint_contrast))[0]
        if finer and finer.ruled and finer.misfit < SQUARES.loose:
            grid, edges = finer, faint
    unit = _bricks(lines) if grid is None or not grid.ruled or grid.misfit >= 1 else None
    if unit and (grid is None or grid.misfit >= 1 or grid.unit < unit / SQUARES.oblong):
        return Squares(frozenset(), 0.0, unit / scale, staggered=True)
    if grid is None or grid.misfit >= SQUARES.hopeless:
        return None
    found = _described(grid, window, edges, paper)
    back = np.eye(2, 3) if turn is None else cv2.invertAffineTransform(turn)

    def placed(place: Box) -> Box:
        centre = np.reshape(place, (2, 2)).mean(axis=0)
        corners = (np.reshape(place, (2, 2)) - centre + back @ (*centre, 1) - pad - 0.5) / scale + (left, top)
        return tuple(corners.round().astype(int).ravel().tolist())

    found = replace(found, unit=found.unit / scale, places={cell: placed(at) for cell, at in found.places.items()})
    return _with_pale_cells(found, pixels, paper)


def _with_pale_cells(found: Squares, pixels: np.ndarray, paper: Colour) -> Squares:
    """A pale cell with no outline is lost beside bold ones. It may be a patch of the page, so it raises a doubt."""

    def levels(box: np.ndarray) -> np.ndarray:
        left, top, right, bottom = box.round().astype(int).clip(0)
        return pixels[top:bottom:2, left:right:2].reshape(-1, 3)

    def is_tinted(colour: np.ndarray) -> bool:
        return bool(abs(colour - paper).max() > SQUARES.pale)

    places, colours = dict(found.places), dict(found.colours)
    for ((x, y), place), (across, up) in product(found.places.items(), ((1, 0), (-1, 0), (0, 1), (0, -1))):
        if (cell := (x + across, y + up)) in places:
            continue
        step = found.unit * np.array([across, -up] * 2)
        middle = widened(place, -SQUARES.corner * found.unit) + step
        if not len(within := levels(middle)) or not is_tinted(within.mean(axis=0)):
            continue
        colour, beyond = np.median(within, axis=0), levels(middle + step)
        is_even = (abs(within - colour).max(axis=1) < SQUARES.pale).mean() > SQUARES.drawn
        if is_even and is_tinted(colour) and len(beyond) and not is_tinted(np.median(beyond, axis=0)):
            places[cell] = tuple((place + step).round().astype(int).tolist())
            colours[cell] = tuple(colour.astype(int).tolist())
    if len(places) == len(found.places):
        return found
    left, bottom = (min(cell[axis] for cell in places) for axis in (0, 1))
    moved = {(x, y): (x - left, y - bottom) for x, y in places}
    return replace(
        found,
        cells=frozenset(moved.values()),
        misfit=max(1, found.misfit),
        places={moved[cell]: place for cell, place in places.items()},
        colours={moved[cell]: colour for cell, colour in colours.items()},
        marked=frozenset(map(moved.__getitem__, found.marked)),
    )


def _paper(pixels: np.ndarray, box: Box) -> Colour:
    """Just around the box. A picture that is cropped to a shaded figure shows its paper only in the gaps."""
    left, top, right, bottom = np.maximum(widened(box, 3), 0)
    around = pixels[top:bottom, left:right]
    red, green, blue = np.median(estimate_paper(around).reshape(-1, 3), axis=0).astype(int).tolist()
    rim = masks.rim_of(around)
    is_inked = around.shape == pixels.shape and (abs(rim.astype(int) - rim[0]).max(axis=1) > SQUARES.tint).any()
    return (255, 255, 255) if is_inked and max(red, green, blue) < 255 - 4 * SQUARES.tint else (red, green, blue)


def _ruling(pixels: np.ndarray, box: Box) -> float:
    """The levels by which squared paper's lines stand out. They cross all four sides of the box, and print does not."""
    left, top, right, bottom = widened(box, 3).tolist()
    if min(left, top) < 0 or right >= pixels.shape[1] or bottom >= pixels.shape[0]:
        return 0
    sides = *pixels[[top, bottom], left:right], *pixels[top:bottom, [left, right]].swapaxes(0, 1)
    return float(min(abs(np.diff(side.astype(int), axis=0)).max() for side in sides))


def _is_upright(edges: np.ndarray) -> bool:
    """Whether the largest outline runs mostly across and down. That is far quicker to tell than its grid is."""
    if not (outlines := masks.outlines(edges)):
        return False
    sizes = np.array([cv2.boundingRect(outline)[2:] for outline in outlines])
    largest = int(sizes.prod(axis=1).argmax())
    depth = max(SQUARES.jagged[0], SQUARES.jagged[1] * sizes[largest].max())
    corners = polygons.to_complex(cv2.approxPolyDP(outlines[largest], depth, True))
    upright, whole = polygons.upright_lengths(corners, SQUARES.slant)
    return upright >= SQUARES.upright * whole


def _straightening(lines: np.ndarray) -> np.ndarray | None:
    """Only where nearly all the lines run two ways, which spares a drawn solid a second look."""
    grey = cv2.GaussianBlur(lines.astype(np.float32) / 255, (0, 0), 2)
    slopes = cv2.Scharr(grey, -1, 1, 0)[::2, ::2] + 1j * cv2.Scharr(grey, -1, 0, 1)[::2, ::2]
    fourth = np.square(np.square(slopes))
    degrees = float(np.degrees(np.angle(fourth.sum()))) / 4
    if not SQUARES.tilt[0] < abs(degrees) < SQUARES.tilt[1] or abs(fourth.sum()) < SQUARES.square * abs(fourth).sum():
        return None
    return cv2.getRotationMatrix2D((lines.shape[1] / 2, lines.shape[0] / 2), degrees, 1)


def _edges(window: np.ndarray, ruling: float, contrast: float = SQUARES.contrast) -> np.ndarray:
    """Both lines and the borders of fills, with the two sides of a bold line joined."""
    red, green, blue = cv2.split(cv2.morphologyEx(window, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)))
    strength = cv2.max(cv2.max(red, green), blue)
    sharpest, (margin, palest) = max(SQUARES.least_range, float(strength.max())), SQUARES.ruling
    edges = masks.above(strength, max(contrast * sharpest, margin * ruling if ruling < palest * sharpest else 0))
    return cv2.morphologyEx(edges, cv2.MORPH_CLOSE, masks.square(1 + max(window.shape[:2]) // SQUARES.pen))


def _bricks(lines: np.ndarray) -> float | None:
    """The side of the equal squares that these lines enclose, if they enclose nothing else."""
    holes = [hole for hole in masks.outlines(lines, cv2.RETR_LIST) if cv2.contourArea(hole, True) > SQUARES.smallest**2]
    if len(holes) < 2:
        return None
    boxes = np.array([cv2.boundingRect(hole) for hole in holes])
    sides, areas = boxes[:, 2:], np.array([cv2.contourArea(hole) for hole in holes])
    if sides.max() > SQUARES.oblong * sides.min() or (areas < SQUARES.filled * (sides - 1).prod(axis=1)).any():
        return None
    unit = float(sides.mean())
    steps = abs(boxes[:, None, :2] - boxes[:, :2]).min(axis=2) / unit
    return unit if ((steps > SQUARES.clear[0]) & (steps < SQUARES.clear[1])).any() else None


def _described(grid: Grid, window: np.ndarray, edges: np.ndarray, paper: Colour) -> Squares:
    colours, places, marked = {}, {}, set()
    for row, column in np.argwhere(grid.inside).tolist():
        cell, middle = (column, -row), grid.middle(row, column)
        busy = np.count_nonzero(edges[middle]) / edges[middle].size
        usual = np.mean if busy > SQUARES.hatched else np.median
        colours[cell] = tuple(usual(window[middle][::2, ::2].reshape(-1, 3), axis=0).astype(int).tolist())
        places[cell] = grid.xs[column], grid.ys[row], grid.xs[column + 1], grid.ys[row + 1]
        extent = max((max(cv2.boundingRect(blot)[2:]) for blot in masks.outlines(edges[middle])), default=0)
        if busy <= SQUARES.hatched and extent > np.clip(SQUARES.speck, *np.multiply(SQUARES.mark, grid.unit)):
            marked.add(cell)
    shaded = {cell for cell, colour in colours.items() if abs(np.subtract(colour, paper)).max() > SQUARES.tint}
    rows = grid.inside.shape[0] - 1
    # Blank cells are no part of it on a ruled rectangle, or where shaded ones shut them in.
    shut_in = {(x, y - rows) for x, y in _with_holes(frozenset((x, y + rows) for x, y in shaded))}
    kept = shaded if shaded and (grid.inside.all() or shut_in == set(colours)) else set(colours)
    left, bottom = (min(cell[axis] for cell in kept) for axis in (0, 1))
    moved = {(x - left, y - bottom): (x, y) for x, y in sorted(kept)}
    return Squares(
        cells=frozenset(moved),
        misfit=max(float(grid.has_stub(edges)), grid.misfit - SQUARES.finer * (len(grid.xs) - 2)),
        unit=grid.unit,
        places={cell: places[old] for cell, old in moved.items()},
        colours={cell: colours[old] for cell, old in moved.items()},
        marked=frozenset(cell for cell, old in moved.items() if old in marked),
        tinted=kept == shaded,
        ruled=grid.ruled,
    )
