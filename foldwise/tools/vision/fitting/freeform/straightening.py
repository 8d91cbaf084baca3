"""From a traced outline to the polygon that was drawn."""

import cmath
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from foldwise.tools.geometry import polygons
from foldwise.tools.vision.fitting.freeform.parameters import CELLS, SHEETS


@dataclass(frozen=True, eq=False)
class _Run:
    """Points along one side, and the line through them."""

    points: np.ndarray
    middle: complex
    heading: complex

    @classmethod
    def through(cls, points: np.ndarray) -> "_Run":
        middle = complex(points.sum() / len(points))
        offsets = points - middle
        heading = cmath.exp(0.5j * cmath.phase(offsets @ offsets))
        return cls(points, middle, heading if ((points[-1] - points[0]) / heading).real > 0 else -heading)

    @property
    def scatter(self) -> float:
        aside = ((self.points - self.middle) / self.heading).imag
        return float(aside @ aside / len(aside)) ** 0.5

    def meets(self, other: "_Run") -> complex:
        along = ((other.middle - self.middle) / other.heading).imag / ((self.heading / other.heading).imag or 1e-9)
        return self.middle + along * self.heading


def polygon_of(outline: np.ndarray, pen: float) -> np.ndarray | None:
    """None if it is not a few straight sides. Ink blunts corners, so they are put where the sides would meet."""
    crooked, blunt = CELLS.crooked + pen / 2.5, CELLS.blunt + pen
    rough = cv2.approxPolyDP(pairs := polygons.to_pairs(outline), crooked, True)
    if not 3 <= len(rough) <= 2 * CELLS.most_corners:
        return None
    # Its corners are points of the outline, and each pair of coordinates is compared as one number.
    stops = sorted((pairs.view(np.int64).ravel() == rough.view(np.int64).reshape(-1, 1)).argmax(axis=1).tolist())
    twice = np.concatenate([outline, outline])
    pieces = [twice[start : stop + 1] for start, stop in zip(stops, [*stops[1:], stops[0] + len(outline)], strict=True)]
    # The three longest stay, however short: a small mark is a triangle too.
    shortest = min(blunt, sorted(abs(piece[-1] - piece[0]) for piece in pieces)[-3])
    trim = round(pen / 2 + 1)
    runs = [
        _Run.through(piece[trim:-trim] if len(piece) > 4 * trim else piece)
        for piece in pieces
        if abs(piece[-1] - piece[0]) >= shortest
    ]
    runs = _straightened(runs, crooked)
    corners = np.array([corner for k, run in enumerate(runs) for corner in _between(runs[k - 1], run, blunt)])
    corners = corners[abs(corners - polygons.preceding(corners)) > 1]
    if not 3 <= len(corners) <= CELLS.most_corners or polygons.area(corners) < CELLS.least_area:
        return None
    return corners


def with_a_corner_less(polygon: np.ndarray) -> Iterator[np.ndarray]:
    """Its slightest bend taken for a kink, and its shortest side taken for a blunt corner."""
    if len(polygon) < 4:
        return
    if (bends := polygons.bends(polygon)).min() < SHEETS.kink:
        yield np.delete(polygon, bends.argmin())
    sides = polygons.following(polygon) - polygon
    polygon, sides = (np.roll(each, -abs(sides).argmin()) for each in (polygon, sides))
    if abs(sides[0]) < SHEETS.short_side * abs(sides).max() and abs(slant := (sides[-1] / sides[1]).imag) > 1e-6:
        tip = polygon[0] + sides[-1] * (sides[0] / sides[1]).imag / slant
        if abs(tip - polygon[0]) < CELLS.tip * abs(sides[0]):
            yield np.append(tip, polygon[2:])


def _straightened(runs: list[_Run], crooked: float) -> list[_Run]:
    """Join neighbours that are one line."""
    known: dict[tuple[_Run, _Run], tuple[float, _Run]] = {}
    while len(runs) > 3:
        joins = []
        for k, run in enumerate(runs):
            if (bend := abs(cmath.phase(run.heading / runs[k - 1].heading))) < CELLS.wobble:
                if (pair := (runs[k - 1], run)) not in known:
                    both = _Run.through(np.concatenate([each.points for each in pair]))
                    known[pair] = both.scatter / crooked / (1 + (bend < CELLS.straight)), both
                joins.append((known[pair][0], k, known[pair][1]))
        scatter, k, both = min(joins, key=lambda join: join[0], default=(np.inf, 0, runs[0]))
        if scatter > CELLS.scatter:
            break
        runs = [*runs[: k - 1], both, *runs[k + 1 :]] if k else [both, *runs[1:-1]]
    return runs


def _between(first: _Run, second: _Run, blunt: float) -> list[complex]:
    """Their corner. Sides that would meet far off had a short one between them."""
    end, start, corner = complex(first.points[-1]), complex(second.points[0]), first.meets(second)
    if min(abs(corner - end), abs(corner - start)) < CELLS.tip * blunt:
        return [corner]
    return [end, start] if abs(end - start) > blunt / 2 else [(end + start) / 2]
