"""Polygons that trace the outline of a view."""

from collections.abc import Callable, Iterator
from itertools import combinations

import cv2
import numpy as np

from foldwise.tools.geometry import polygons
from foldwise.tools.vision.fitting.tracing import SIZE

OUTLINE_TOLERANCE = 4.0
"""A gap between outlines that amounts to a misfit of 1."""


class Silhouettes:
    def __init__(self, points: np.ndarray, hull: np.ndarray) -> None:
        self._points, self._hull = points, polygons.to_pairs(hull).reshape(-1, 1, 2)
        self._fitted: dict[int, tuple[np.ndarray, float]] = {}

    def _best(self, count: int) -> tuple[np.ndarray, float]:
        if count not in self._fitted:
            self._fitted[count] = np.zeros(0), np.inf
            if 3 <= count < len(self._hull):
                rough = polygons.anticlockwise(polygons.to_complex(cv2.approxPolyN(self._hull, count)))
                if len(rough) == count and np.isfinite(rough).all():
                    silhouette = polygons.snap(rough, self._points, (3, 2, 1, 1))
                    self._fitted[count] = silhouette, polygons.outline_gap(silhouette, self._points)
        return self._fitted[count]

    def with_corners(self, count: int, searched: Callable[[], bool]) -> Iterator[tuple[np.ndarray, float]]:
        """The closest polygon, then if `searched` says so those with NaN for corners hidden in straight sides."""
        silhouette, gap = self._best(count)
        if gap < 1.5 * OUTLINE_TOLERANCE and abs(polygons.following(silhouette) - silhouette).min() > 0.05 * SIZE:
            yield silhouette, gap
        for hidden in (1, 2) if searched() else ():
            fewer, fewer_gap = self._best(count - hidden)
            if fewer_gap < min(gap + 1, OUTLINE_TOLERANCE) and (hidden == 1 or len(fewer) > 4):
                for sides in combinations(range(1, len(fewer) + 1), hidden):
                    yield np.insert(fewer, sides, np.nan), fewer_gap + 0.3
