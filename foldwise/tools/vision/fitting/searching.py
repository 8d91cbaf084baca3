"""Looking for figures in several ways, and keeping the best detection of each."""

from collections.abc import Callable, Iterator
from string import ascii_uppercase

import cv2
import numpy as np

from foldwise.schema.page import Blob, Page, Search
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.detections import READABLE, Detection
from foldwise.tools.vision.fitting.part_parameters import PARTS
from foldwise.tools.vision.page.figures import covers, reading_order

SHADED = Search("edges", cropped=True)
SEARCHES = (
    Search(),
    Search(cropped=True),
    Search(divided=True),
    SHADED,
    Search(faintest=70),
    Search(bridge=2, cropped=True),
    Search(faintest=6, lighter=True),
    Search(faintest=125, bridge=1),
    Search(bridge=5),
)
"""Tried in turn until the figures read: plain, cut off, divided, shaded, watermarked, broken, pale, bold, dashed."""
MENDING = SEARCHES[6], SEARCHES[8]
"""The pale and the dashed, which find whole a figure that the first search finds in pieces."""
BOLD = SEARCHES[4], SEARCHES[7]
"""The watermarked and the bold, which see through a texture."""


def detections_of(
    page: Page,
    most: int,
    is_wanted: Callable[[Search], bool] = lambda search: True,
    detect: Callable[[store.Picture, Blob, int], Detection] = Detection,
) -> Iterator[tuple[list[Detection], list[Detection]]]:
    """After each search that adds a detection: all so far, and those that this search found."""
    picture = store.get(page.picture)
    pool: list[Detection] = []
    for k, search in enumerate(SEARCHES):
        if not is_wanted(search):
            continue
        blobs = sorted(page.figures(search), key=lambda blob: -blob.area)[:most]
        found = [
            next((known for known in pool if _same(blob, known.blob)), None) or detect(picture, blob, k)
            for blob in blobs
            if blob.area > PARTS.text * blobs[0].area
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
        return False, misfit(detection) ** 2 + misfit(detection) - PARTS.wholeness * np.log(detection.blob.area)

    kept: list[Detection] = []
    for _, detection in sorted(enumerate(pool), key=rank):
        if not any(_overlap(detection.blob, other.blob) for other in kept):
            kept.append(detection)
    return kept


def only_figure(
    page: Page, misfit: Callable[[Detection], float], settled: Callable[[Detection], bool] | None = None
) -> Detection | None:
    """The one figure in a picture. Searching stops when it reads well, or when `settled` says so."""
    best = None
    for pool, _ in detections_of(page, most=2):
        figures = best_of(pool, misfit)
        best = max(figures, key=lambda s: s.blob.area * (1 if misfit(s) < READABLE else PARTS.unread))
        best.crowded = sum(s.search == best.search and s.blob.area > PARTS.peer * best.blob.area for s in figures) > 1
        if settled(best) if settled else misfit(best) < PARTS.good:
            break
    return best


def labelled(detections: list[Detection]) -> dict[str, Detection]:
    by_blob = {detection.blob: detection for detection in detections}
    return dict(zip(ascii_uppercase, (by_blob[blob] for blob in reading_order(list(by_blob))), strict=False))


def _same(first: Blob, second: Blob) -> bool:
    """The same silhouette, but for the pixel or so that another threshold moves it."""
    if max(abs(a - b) for a, b in zip(first.box, second.box, strict=True)) > PARTS.same_box:
        return False
    points = first.points[:: max(1, len(first.outline) // 60)].tolist()
    slack = max(PARTS.same_outline[0], PARTS.same_outline[1] * np.sqrt(first.area))
    return abs(len(first.outline) / len(second.outline) - 1) < PARTS.same_length and all(
        abs(cv2.pointPolygonTest(second.points, point, True)) <= slack for point in points
    )


def _overlap(first: Blob, second: Blob) -> bool:
    small, large = sorted((first, second), key=lambda blob: blob.area)
    points, (scale, share) = small.outline[:: max(1, len(small.outline) // 12)], PARTS.overlap
    inner = (scale * points + (1 - scale) * points.mean()).tolist()
    return sum(covers(large, point) for point in inner) > share * len(inner)
