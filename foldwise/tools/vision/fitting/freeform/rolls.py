"""Reading a figure as the net of a cylinder or a cone: circles, on a rectangle or a sector."""

from dataclasses import dataclass

import numpy as np

from foldwise.schema.reason import Reason
from foldwise.schema.scene import Reading
from foldwise.tools.geometry import curved, polygons
from foldwise.tools.geometry.shapes import shape_name
from foldwise.tools.vision.fitting.freeform.cells import Cell, Cells
from foldwise.tools.vision.fitting.freeform.parameters import ROLLS


@dataclass(frozen=True)
class _Circle:
    centre: complex
    radius: float


def read_roll(cells: Cells) -> Reading | None:
    """None unless it is one such wall with circles beside it. It has a flaw if they do not close the wall's ends."""
    # Where a circle touches its wall, the ink may enclose a sliver of paper.
    circles, walls = list[_Circle](), list[Cell]()
    for cell in (cell for cell in cells.outer if cell.area > ROLLS.sliver * cells.outer[0].area):
        if circle := _as_circle(cell):
            circles.append(circle)
        elif walls:
            return None
        else:
            walls.append(cell)
    if not circles or not walls:
        return None
    shape = walls[0].polygon
    if shape is not None and shape_name(shape) in ("rectangle", "square"):
        kind, (rolled, flaw, slack) = "cylinder", _as_cylinder(shape, circles)
    elif found := _as_cone(walls[0], circles):
        kind, (rolled, flaw, slack) = "cone", found
    else:
        return None
    if rolled is None:
        return cells.tracing.reading([], ROLLS.misfit, solid=kind, flaw=flaw)
    # Books seldom draw a rim to scale, so one that is too long or too short is a doubt and no flaw.
    misfit = ROLLS.misfit + min(slack / ROLLS.slack, 1) * ROLLS.out_of_scale
    return cells.tracing.reading(list(enumerate(rolled[1])), misfit, solid=kind, mesh=rolled[0].mesh)


_Fit = tuple[curved.Rolled | None, Reason | None, float]
"""The solid or the flaw, and the log of the ratio between a rim and the side that it meets."""


def _as_cylinder(wall: np.ndarray, circles: list[_Circle]) -> _Fit:
    if len(circles) != 2:
        return None, Reason("wrong_circle_count", count=len(circles), solid="cylinder", needed=2), 0
    first, second = polygons.nearest_sides(np.array([circle.centre for circle in circles]), wall)[0].tolist()
    if (first - second) % 4 != 2:
        return None, Reason("end_left_open"), 0
    if abs(np.log(circles[0].radius / circles[1].radius)) > ROLLS.unequal:
        return None, Reason("unequal_circles"), 0
    wall = np.roll(wall, -first)
    slack = abs(np.log(np.pi * (circles[0].radius + circles[1].radius) / abs(wall[1] - wall[0])))
    return curved.cylinder(wall, (circles[0].centre, circles[1].centre)), None, slack


def _as_cone(wall: Cell, circles: list[_Circle]) -> _Fit | None:
    outline = wall.outline
    # The apex is the point of the outline from which the most of it is furthest.
    reaches = abs(outline[::3, None] - outline)
    on_arcs = reaches > (1 - 2 * ROLLS.off_circle) * reaches.max(axis=1, keepdims=True)
    on_arc = on_arcs[on_arcs.sum(axis=1).argmax()]
    if on_arc.mean() < ROLLS.least_arc:
        return None
    arc = _through(outline[on_arc])
    angle = 2 * wall.area / arc.radius**2
    scatter = np.median(abs(abs(outline[on_arc] - arc.centre) - arc.radius))
    if max(scatter, abs(outline - arc.centre).min() / 5) > ROLLS.off_circle * arc.radius or angle >= 2 * np.pi:
        return None
    if len(circles) != 1:
        return None, Reason("wrong_circle_count", count=len(circles), solid="cone", needed=1), 0
    base, middle = circles[0], (outline[on_arc] - arc.centre).mean()
    if abs(base.centre - arc.centre) < arc.radius + base.radius / 2:
        return None, Reason("circle_off_arc"), 0
    start = arc.centre + arc.radius * middle / abs(middle) * np.exp(0.5j * angle)
    slack = abs(np.log(2 * np.pi * base.radius / (angle * arc.radius)))
    return curved.cone(arc.centre, start, angle, base.centre), None, slack


def _as_circle(cell: Cell) -> _Circle | None:
    circle = _through(cell.outline)
    gaps = abs(abs(cell.outline - circle.centre) - circle.radius)
    is_round = np.quantile(gaps, 0.8) < ROLLS.off_circle * circle.radius + ROLLS.ragged
    return circle if is_round and not _is_many_sided(cell, circle) else None


def _is_many_sided(cell: Cell, circle: _Circle) -> bool:
    """A hexagon or an octagon is nearer its polygon than any circle."""
    if cell.polygon is None:
        return False
    to_sides = polygons.nearest_sides(cell.outline, cell.polygon)[2].mean()
    return bool(to_sides < ROLLS.sided * abs(abs(cell.outline - circle.centre) - circle.radius).mean())


def _through(points: np.ndarray) -> _Circle:
    """By least squares."""
    rows = np.stack([2 * points.real, 2 * points.imag, np.ones(len(points))], axis=1)
    x, y, rest = np.linalg.lstsq(rows, abs(points) ** 2, rcond=None)[0]
    return _Circle(complex(x, y), float(np.sqrt(max(rest + x * x + y * y, 1))))
