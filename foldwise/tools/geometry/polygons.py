"""Polygons in pictures. A point is x + iy with y down, and outlines run anticlockwise on the screen."""

from functools import lru_cache

import cv2
import numpy as np

from foldwise.tools.geometry.tolerances import TOLERANCES

_SUPPLE = 0.1
"""The stiffness of a corner that may go wherever the points lead."""


def to_complex(points: object) -> np.ndarray:
    return np.array(points, float, order="C").ravel().view(complex)


def to_pairs(points: np.ndarray) -> np.ndarray:
    """Complex (...) to float32 (..., 2), as OpenCV takes points."""
    return points.astype(np.complex64, "C")[..., None].view(np.float32)


def following(polygon: np.ndarray, step: int = 1) -> np.ndarray:
    """Each corner's successor, or the one that many further on, along the last axis."""
    return polygon.take(_shifted(polygon.shape[-1], step), axis=-1)


def preceding(polygon: np.ndarray) -> np.ndarray:
    return polygon.take(_shifted(polygon.shape[-1], -1), axis=-1)


@lru_cache(maxsize=64)
def _shifted(count: int, step: int) -> np.ndarray:
    return (np.arange(count) + step) % count


def bends(polygon: np.ndarray) -> np.ndarray:
    """By how many radians the outline turns at each corner."""
    return abs(np.angle((following(polygon) - polygon) * (polygon - preceding(polygon)).conj()))


def area(polygon: np.ndarray) -> float:
    """Positive when anticlockwise on the screen."""
    return float(np.vdot(following(polygon), polygon).imag / 2)


def anticlockwise(polygon: np.ndarray) -> np.ndarray:
    return polygon if area(polygon) >= 0 else polygon[::-1]


def hull(points: np.ndarray) -> np.ndarray:
    return anticlockwise(to_complex(cv2.convexHull(to_pairs(points))))


def in_reading_order(faces: list[tuple[int, np.ndarray]]) -> list[tuple[int, np.ndarray]]:
    """Rows from the top, each from the left. A face joins a row when its centre is nearly level with the first's.

    This numbers a net's faces, in results and in stored sets, so it must not follow a change to `boxes.rows`.
    """
    centres = [sum(corners.tolist()) / len(corners) for _, corners in faces]
    rows: list[list[int]] = []
    for k in sorted(range(len(faces)), key=lambda k: centres[k].imag):
        heights = faces[k][1].imag.tolist()
        if not rows or centres[k].imag - centres[rows[-1][0]].imag > 0.4 * (max(heights) - min(heights)):
            rows.append([])
        rows[-1].append(k)
    return [faces[k] for row in rows for k in sorted(row, key=lambda k: centres[k].real)]


def resample(polygons: np.ndarray, count: int) -> np.ndarray:
    """Evenly spaced points around each of the polygons (..., n), as (..., count)."""
    if polygons.ndim == 1:
        closed = np.concatenate([polygons[-1:], polygons, polygons[:1]])
        walked = abs(closed[1:] - closed[:-1]).cumsum()
        return np.interp(walked[0] + np.arange(count) * ((walked[-1] - walked[0]) / count), walked, closed[1:])
    rows = polygons.reshape(-1, polygons.shape[-1])
    closed = np.concatenate([rows, rows[:, :1]], axis=1)
    walked = np.concatenate([np.zeros((len(rows), 1)), abs(np.diff(closed)).cumsum(axis=1)], axis=1)
    # One interpolation serves every row, when each is given its own stretch of the axis.
    starts = 2.0 * np.arange(len(rows))[:, None]
    stops = (starts + np.arange(count) / count).ravel()
    points = np.interp(stops, (starts + walked / walked[:, -1:]).ravel(), closed.ravel())
    return points.reshape(*polygons.shape[:-1], count)


def whitening(polygons: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The centre c and skew k (..., 1) for which (z - c) - k * conj(z - c) has the second moments of a disc."""
    if polygons.ndim == 1 and (moments := cv2.moments(to_pairs(polygons)))["m00"]:
        middle = complex(moments["m10"], moments["m01"]) / moments["m00"]
        slant = complex(moments["mu20"] - moments["mu02"], 2 * moments["mu11"]) / (moments["mu20"] + moments["mu02"])
        return np.array([middle]), np.array([slant / (1 + max(1 - abs(slant) ** 2, 1e-9) ** 0.5)])
    first, second = polygons, following(polygons)
    wedges = (first.conj() * second).imag
    weights = wedges / wedges.sum(-1, keepdims=True)
    centre = (weights * (first + second)).sum(-1, keepdims=True) / 3
    a, b = first - centre, second - centre
    weights = (a.conj() * b).imag
    spread = (weights * (abs(a) ** 2 + abs(b) ** 2 + (a * b.conj()).real)).sum(-1, keepdims=True)
    lean = (weights * (a * a + b * b + a * b)).sum(-1, keepdims=True) / spread
    return centre, lean / (1 + np.sqrt(np.maximum(1 - abs(lean) ** 2, 1e-9)))


def nearest_sides(points: np.ndarray, polygon: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each point, the nearest side of the polygon, how far along it (0 to 1), and the distance."""
    sides = (following(polygon) - polygon + 1e-6).astype(np.complex64)[:, None]
    # In these terms each side runs from 0 to 1.
    relative = (points - polygon[:, None]).astype(np.complex64) * (1 / sides)
    along = np.minimum(np.maximum(relative.real, 0), 1)
    distances = abs((relative - along) * sides)
    side = distances.argmin(axis=0)
    nearest = side * len(points) + np.arange(len(points))
    return side, along.take(nearest), distances.take(nearest)


def inward_normals(polygon: np.ndarray) -> np.ndarray:
    """The unit normal of each side."""
    sides = following(polygon) - polygon
    return -1j * sides / (abs(sides) + 1e-9)


def heights(polygon: np.ndarray) -> list[float]:
    """How far it reaches from each side. With so few corners, plain numbers are quicker than arrays."""
    corners = polygon.tolist()
    found = []
    for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
        across, furthest = (end - start).conjugate(), 0.0
        for corner in corners:
            if (depth := abs(((corner - start) * across).imag)) > furthest:
                furthest = depth
        found.append(furthest / (abs(across) + 1e-9))
    return found


def side_equations(polygon: np.ndarray, points: np.ndarray, slack: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Rows R and gaps g such that Re(R @ shift) = g moves the polygon's sides onto the points, and their distances.

    Points further off than `slack` count less and less, so that a blot on the outline does not drag a side.
    """
    side, along, distance = nearest_sides(points, polygon)
    pull = inward_normals(polygon).conj()[side] / np.hypot(1, distance / slack)
    rows, each = np.zeros((len(points), len(polygon)), complex), np.arange(len(points))
    rows[each, side] = (1 - along) * pull
    rows[each, side + 1 - len(polygon)] = along * pull
    return rows, ((points - polygon[side]) * pull).real, distance


def solve(matrix: np.ndarray, target: np.ndarray) -> np.ndarray:
    """A small positive definite system, without NumPy's overhead."""
    return cv2.solve(matrix, target.reshape(len(matrix), -1), flags=cv2.DECOMP_CHOLESKY)[1].reshape(target.shape)


def snap(polygon: np.ndarray, points: np.ndarray, slacks: tuple[float, ...], stiffness: float = _SUPPLE) -> np.ndarray:
    """Move each corner freely so that the sides run through the points. Corners in a straight run barely slide."""
    return _snapped(polygon, points, slacks, stiffness)[0]


def snap_with_gap(polygon: np.ndarray, points: np.ndarray, slacks: tuple[float, ...]) -> tuple[np.ndarray, float]:
    """As `snap`, with the `outline_gap` that is left. A close fit has measured that already."""
    polygon, left = _snapped(polygon, points, slacks, _SUPPLE)
    if _is_close(left) and _has_like_area(polygon, points) and (gaps := np.sort(abs(left)))[-1] < TOLERANCES.blot:
        return polygon, _without_worst(gaps)
    return polygon, outline_gap(polygon, points)


def _snapped(
    polygon: np.ndarray, points: np.ndarray, slacks: tuple[float, ...], stiffness: float
) -> tuple[np.ndarray, np.ndarray]:
    """The polygon, and the weighted gap to each point."""
    spring = stiffness * np.eye(2 * len(polygon))
    for slack in slacks:
        rows, gaps, _ = side_equations(polygon, points, slack)
        design = rows.conj().view(float)
        shift = solve(design.T @ design + spring, design.T @ gaps).view(complex)
        polygon, left = polygon + shift, gaps - design @ shift.view(float)
        if _is_close(left) or (slack == slacks[-1] and abs(shift).max() < TOLERANCES.settled):
            break
    return polygon, left


def _is_close(gaps: np.ndarray) -> bool:
    return bool(gaps @ gaps < len(gaps) * TOLERANCES.scatter**2)


def outline_gap(polygon: np.ndarray, points: np.ndarray) -> float:
    """How far a polygon and a traced outline stray from each other, leaving out the worst few points."""
    there = np.sort(nearest_sides(points, polygon)[2])
    if there[-1] < 1 and _has_like_area(polygon, points):
        return _without_worst(there)
    back = np.sort(nearest_sides(resample(polygon, 48), points[::2])[2])
    return max(_without_worst(there), _without_worst(back))


def _has_like_area(polygon: np.ndarray, points: np.ndarray) -> bool:
    """Then no corner of it shoots out beyond the points."""
    return abs(area(polygon) / area(points) - 1) < 0.01


def _without_worst(ordered: np.ndarray) -> float:
    return float(ordered[int(TOLERANCES.inliers * len(ordered))])


def filled(polygon: np.ndarray, size: int) -> np.ndarray:
    """A square mask, true inside the polygon."""
    points = np.round(16 * to_pairs(polygon).clip(-1e6, 1e6)).astype(np.int32)
    return cv2.fillPoly(np.zeros((size, size), np.uint8), [points], 1, shift=4) > 0


def overlap(polygon: np.ndarray, other: np.ndarray) -> float:
    """The share of a polygon that lies well inside another, to about a hundredth. Neither need be convex."""
    corner, size = complex(polygon.real.min(), polygon.imag.min()), 48
    scale = size / max(np.ptp(polygon.real), np.ptp(polygon.imag), 1e-9)
    own, cover = (filled((each - corner) * scale, size) for each in (polygon, other))
    inner = cv2.erode(cover.view(np.uint8), np.ones((3, 3), np.uint8)) > 0
    return float((own & inner).sum() / (own.sum() + 1e-9))


def upright_lengths(corners: np.ndarray, slant: float) -> tuple[float, float]:
    """Of the sides that run across or down, to within this sine, and of them all."""
    sides = following(corners) - corners
    is_upright = np.minimum(abs(sides.real), abs(sides.imag)) < slant * abs(sides)
    return float(abs(sides) @ is_upright), float(abs(sides).sum())
