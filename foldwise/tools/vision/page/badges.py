"""Cutting off the badge that holds an option's label, where it touches the figure."""

from itertools import pairwise

import cv2
import numpy as np

from foldwise.tools.geometry import polygons
from foldwise.tools.vision.page import masks
from foldwise.tools.vision.page.parameters import BADGES


def without_badge(pixels: np.ndarray, contour: np.ndarray) -> tuple[np.ndarray, bool]:
    """A dense contour with its badge cut off, if it has one, and whether that badge hides part of the figure."""
    area, points = cv2.contourArea(contour), contour.reshape(-1, 2)
    if area > BADGES.unnotched * cv2.contourArea(cv2.convexHull(contour)):
        return contour, False
    notches = _notches(points, max(BADGES.notch[0], BADGES.notch[1] * area**0.5))
    twice = np.concatenate([points, points])
    for start, stop in pairwise([*notches, notches[0] + len(points)]) if len(notches) > 1 else ():
        bump, rest = twice[start : stop + 1], twice[stop + 1 : start + len(points)]
        if len(bump) < BADGES.smallest * 2 or not 0 < cv2.contourArea(bump) < BADGES.largest * area or len(rest) < 3:
            continue
        if (disc := _disc(bump)) is None and not _is_tile(bump, rest):
            continue
        if _bears_mark(pixels, bump):
            neck = bump[-1] - bump[0]
            cut = np.linspace(bump[0], bump[-1], abs(neck).max() + 1).round().astype(points.dtype)
            figure = np.concatenate([cut, rest])
            centre, radius = disc or cv2.minEnclosingCircle(bump)
            depth = radius / (1 if disc else 2**0.5) + cv2.pointPolygonTest(figure, centre, True)
            return figure, bool(depth > BADGES.hiding * area**0.5)
    return contour, False


def _notches(points: np.ndarray, depth: float) -> list[int]:
    """The places, in order, where the outline bends inward."""
    corners = polygons.to_complex(cv2.approxPolyDP(points, depth, True))
    turns = np.angle((polygons.following(corners) - corners) / (corners - polygons.preceding(corners) + 1e-9))
    inward = corners[turns * np.sign(turns.sum()) < -BADGES.bend]
    return sorted((polygons.to_complex(points) == inward[:, None]).argmax(axis=1).tolist())


def _disc(arc: np.ndarray) -> tuple[tuple[float, float], float] | None:
    """The centre and the radius, if it is about half a circle or more."""
    longest, stray = BADGES.three_sided
    if len(arc) > longest and len(cv2.approxPolyDP(arc, stray, False)) <= 4:
        return None
    points = polygons.to_complex(arc)
    points -= (middle := complex(points.sum()) / len(points))
    pairs, squares = points.view(float).reshape(-1, 2), points.real**2 + points.imag**2
    offset = complex(*polygons.solve(2 * pairs.T @ pairs, squares @ pairs).tolist())
    radii = abs(spokes := points - offset)
    radius = float(radii.sum()) / len(radii)
    if radii @ radii / len(radii) - radius**2 >= max(BADGES.ragged[0], BADGES.ragged[1] * radius) ** 2:
        return None
    sweep, centre = abs(np.angle(spokes[1:] * spokes[:-1].conj()).sum()), middle + offset
    return ((centre.real, centre.imag), radius) if sweep > BADGES.sweep else None


def _is_tile(bump: np.ndarray, rest: np.ndarray) -> bool:
    """A face of a net is a square bump too, so a badge of that shape must be much smaller than any face."""
    sides, area = cv2.minAreaRect(bump)[1], cv2.contourArea(bump)
    is_square = max(sides) < BADGES.oblong * min(sides) and area > BADGES.full * sides[0] * sides[1]
    if not is_square or area >= BADGES.largest_tile * (figure := cv2.contourArea(rest)):
        return False
    is_narrow = min(sides) < BADGES.widest_tile * min(cv2.minAreaRect(rest)[1])
    return is_narrow and figure > BADGES.convex * cv2.contourArea(cv2.convexHull(rest))


def _bears_mark(pixels: np.ndarray, bump: np.ndarray) -> bool:
    """The round end of a cylinder's net is blank."""
    x, y, width, height = cv2.boundingRect(bump)
    grey = masks.grey_of(pixels[y : y + height, x : x + width])
    middle = masks.shrink(
        masks.inside([bump - np.array((x, y), np.int32)], grey), round(BADGES.rim * min(width, height))
    )
    return bool(middle.any() and np.ptp(grey[middle > 0]) > BADGES.mark)
