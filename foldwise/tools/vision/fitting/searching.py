"""Looking for figures in several ways, and keeping the best detection of each."""

from collections.abc import Callable, Iterator

import cv2
import numpy as np

from foldwise.tools.geometry import polygons
from foldwise.tools.vision.fitting.detections import READABLE, Detection
from foldwise.tools.vision.page.figures import Blob, Search, find_figures
from foldwise.tools.vision.store import Picture

SEARCHES = (
    Search(),
    Search(cropped=True),
    Search(edges=True, cropped=True),
    Search(faintest=70),
    Search(bridge=2, cropped=True),
    Search(faintest=6, lighter=True),
    Search(faintest=125, bridge=1),
    Search(bridge=5),
)
"""Tried in turn until the figures read well: plain, cut off, shaded, watermarked, broken, pale, bold, dashed."""
GOOD = 0.55
"""A misfit at which no other search is tried."""
_SMALLEST = 0.02
"""Of the largest figure's area. Text is smaller."""
_WHOLENESS = 1.2
"""Misfit forgiven for each unit of log area: part of a figure may read well too, and the whole should win."""


def detections_of(picture: Picture, most: int) -> Iterator[tuple[list[Detection], list[Detection]]]:
    """After each search that adds a detection: all so far, and those that this search found."""
    pool: list[Detection] = []
    for k, search in enumerate(SEARCHES):
        blobs = sorted(find_figures(picture.pixels, search), key=lambda blob: -blob.area)[:most]
        found = [
            next((known for known in pool if _same(blob, known.blob)), None) or Detection(picture, blob, k)
            for blob in blobs
            if blob.area > _SMALLEST * blobs[0].area
        ]
        if fresh := [detection for detection in found if detection not in pool]:
            pool = pool + fresh
            yield pool, found


def best_of(pool: list[Detection], misfit: Callable[[Detection], float]) -> list[Detection]:
    """Detections that do not overlap, the most convincing first. Earlier searches win ties."""

    if len(pool) == 1:
        return pool

    def rank(item: tuple[int, Detection]) -> tuple[bool, float]:
        order, detection = item
        if misfit(detection) >= READABLE:
            return True, order
        return False, misfit(detection) ** 2 + misfit(detection) - _WHOLENESS * np.log(detection.blob.area)

    kept: list[Detection] = []
    for _, detection in sorted(enumerate(pool), key=rank):
        if not any(_overlap(detection.blob, other.blob) for other in kept):
            kept.append(detection)
    return kept


def only_figure(
    picture: Picture, misfit: Callable[[Detection], float], settled: Callable[[Detection], bool] | None = None
) -> Detection | None:
    """The one figure in a picture. Searching stops when it reads well, or when `settled` says so."""
    best = None
    for pool, _ in detections_of(picture, most=2):
        figures = best_of(pool, misfit)
        best = max(figures, key=lambda s: s.blob.area * (1 if misfit(s) < READABLE else 0.2))
        best.crowded = sum(s.search == best.search and s.blob.area > 0.3 * best.blob.area for s in figures) > 1
        if settled(best) if settled else misfit(best) < GOOD:
            break
    return best


def _same(first: Blob, second: Blob) -> bool:
    """The same silhouette, but for the pixel or so that another threshold moves it."""
    if max(abs(a - b) for a, b in zip(first.box, second.box, strict=True)) > 2:
        return False
    outline = polygons.to_pairs(second.outline)
    points = polygons.to_pairs(first.outline[:: max(1, len(first.outline) // 60)]).tolist()
    slack = max(1.5, 0.012 * np.sqrt(first.area))
    return abs(len(first.outline) / len(second.outline) - 1) < 0.03 and all(
        abs(cv2.pointPolygonTest(outline, point, True)) <= slack for point in points
    )


def _overlap(first: Blob, second: Blob) -> bool:
    small, large = sorted((first, second), key=lambda blob: blob.area)
    if max(small.box[0] - large.box[2], large.box[0] - small.box[2], small.box[1] - large.box[3]) > 0:
        return False
    points = small.outline[:: max(1, len(small.outline) // 12)]
    inner = polygons.to_pairs(0.8 * points + 0.2 * points.mean()).tolist()
    outline = polygons.to_pairs(large.outline)
    return sum(cv2.pointPolygonTest(outline, point, False) > 0 for point in inner) > 0.3 * len(inner)
