"""Polygons that trace the outline of a view."""

from collections.abc import Callable, Iterator
from itertools import combinations

import cv2
import numpy as np

from foldwise.tools.geometry import polygons
from foldwise.tools.vision.fitting.parameters import DETECTIONS, VIEWS
from foldwise.tools.vision.fitting.tracing import Tracing

_NONE = np.zeros(0), np.inf


class Silhouettes:
    def __init__(self, points: np.ndarray, hull: np.ndarray) -> None:
        self._points, self._hull = points, polygons.to_pairs(hull).reshape(-1, 1, 2)
        self._widest = VIEWS.widest_silhouette * polygons.area(hull)
        self._fitted: dict[int, tuple[np.ndarray, float]] = {}

    def _best(self, count: int) -> tuple[np.ndarray, float]:
        if count not in self._fitted and 3 <= count <= len(self._hull):
            rough = polygons.anticlockwise(polygons.to_complex(cv2.approxPolyN(self._hull, count)))
            self._fitted[count] = _NONE
            if len(rough) == count and polygons.area(rough) < self._widest:
                self._fitted[count] = polygons.snap_with_gap(rough, self._points, (3, 2, 1, 1))
        return self._fitted.get(count, _NONE)

    def with_corners(self, count: int, searched: Callable[[], bool]) -> Iterator[tuple[np.ndarray, float]]:
        """The closest polygon and its misfit, then if `searched` says so those with NaN for hidden corners."""
        corners, gap = self._best(count)
        misfit = gap / VIEWS.outline_tolerance
        if misfit < DETECTIONS.readable and abs(polygons.following(corners) - corners).min() > VIEWS.shortest_side:
            yield corners, misfit
        for hidden in (1, 2) if searched() else ():
            fewer, fewer_gap = self._best(count - hidden)
            if fewer_gap < min(gap + VIEWS.hidden_slack, VIEWS.outline_tolerance) and (hidden == 1 or len(fewer) > 4):
                for sides in combinations(range(1, len(fewer) + 1), hidden):
                    yield np.insert(fewer, sides, np.nan), (fewer_gap + VIEWS.hidden_corner) / VIEWS.outline_tolerance


def rounded_hexagons(tracing: Tracing, hull: np.ndarray) -> Iterator[np.ndarray]:
    """Round a box with rounded corners: the tightest, and the one whose sides run as the box's three panes say."""
    if len(hull) < 6:
        return
    yield polygons.anticlockwise(polygons.to_complex(cv2.approxPolyN(polygons.to_pairs(hull)[:, None], 6)))
    grey = cv2.cvtColor(tracing.image, cv2.COLOR_RGB2GRAY)
    inside = cv2.fillPoly(np.zeros(grey.shape, np.uint8), [polygons.to_pairs(tracing.outline).round().astype(int)], 1)
    bare = inside * (grey > cv2.dilate(grey, np.ones((9, 9), np.uint8)) - VIEWS.pane_line)
    parts = map(cv2.convexHull, cv2.findContours(bare, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])
    panes = sorted(parts, key=cv2.contourArea)[-3:]
    if len(panes) < 3 or not cv2.contourArea(panes[0]):
        return
    # From the middle of a box to the middle of a face is the way that its third edge runs.
    middle, *middles = (_middle(each) for each in (polygons.to_pairs(hull), *panes))
    angles = np.sort(np.angle(np.outer([1j, -1j], np.array(middles) - middle)).ravel())
    reaches = (hull * np.exp(-1j * angles[:, None])).real.max(axis=1)
    turns = np.roll(angles, -1) - angles
    if np.sin(turns).min() > VIEWS.least_turn:
        along = (np.roll(reaches, -1) - reaches * np.cos(turns)) / np.sin(turns)
        yield polygons.anticlockwise((reaches + 1j * along) * np.exp(1j * angles))


def _middle(points: np.ndarray) -> complex:
    moments = cv2.moments(points)
    return complex(moments["m10"], moments["m01"]) / moments["m00"]
