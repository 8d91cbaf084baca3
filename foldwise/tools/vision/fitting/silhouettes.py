"""Polygons that trace the outline of a view."""

from collections.abc import Callable, Iterator
from itertools import combinations

import cv2
import numpy as np

from foldwise.tools.geometry import polygons
from foldwise.tools.vision.fitting.parameters import DETECTIONS, VIEWS


class Silhouettes:
    def __init__(self, points: np.ndarray, hull: np.ndarray) -> None:
        self._points, self._hull = points, polygons.to_pairs(hull).reshape(-1, 1, 2)
        self._fitted: dict[int, tuple[np.ndarray, float]] = {}

    def _best(self, count: int) -> tuple[np.ndarray, float]:
        if count not in self._fitted and 3 <= count <= len(self._hull):
            rough = polygons.anticlockwise(polygons.to_complex(cv2.approxPolyN(self._hull, count)))
            if len(rough) == count and np.isfinite(rough).all():
                corners = polygons.snap(rough, self._points, (3, 2, 1, 1))
                self._fitted[count] = corners, polygons.outline_gap(corners, self._points)
        return self._fitted.get(count, (np.zeros(0), np.inf))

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
