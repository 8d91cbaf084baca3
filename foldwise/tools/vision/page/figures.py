"""Finding the figures on a page, among frames, rules, labels and text."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from foldwise.tools.geometry import polygons
from foldwise.tools.vision.page import masks
from foldwise.tools.vision.page.paper import edge_strength, estimate_paper, ink_mask, ink_strength, paper_around

WORKING_SIDE = 1500
"""Larger pages are searched at a reduced size."""
SMALLEST_FIGURE = 22
"""Pixels across. Nothing smaller holds patterns that could be compared."""
MOST_FIGURES = 80
"""Only the largest blots of a page are looked at, which bounds the work on photographs and noise."""


@dataclass(frozen=True)
class Search:
    """How to separate figures from paper."""

    faintest: int = 18
    """The weakest ink, of 255."""
    lighter: bool = False
    """What is lighter than the paper is ink too. Usually it is only a white card."""
    bridge: int = 0
    """Gaps up to twice this many pixels are closed first, for dashed or broken outlines."""
    cropped: bool = False
    """The picture's edge closes outlines that run off it."""
    edges: bool = False
    """Ink is wherever the colour changes sharply, for paper that is shaded or in several colours."""


@dataclass(frozen=True, eq=False)
class Blob:
    """A filled silhouette, in the pixels of the whole picture."""

    outline: np.ndarray
    paper: tuple[int, int, int]
    light: complex = 0j
    """As in `Figure`."""

    @cached_property
    def area(self) -> float:
        return polygons.area(self.outline)

    @cached_property
    def box(self) -> tuple[int, int, int, int]:
        """Left, top, right, bottom."""
        x, y = self.outline.real, self.outline.imag
        return int(x.min()), int(y.min()), int(x.max()) + 1, int(y.max()) + 1

    @cached_property
    def solidity(self) -> float:
        """The share of its convex hull that it fills."""
        return self.area / polygons.area(polygons.hull(self.outline))

    @property
    def convex(self) -> bool:
        return self.solidity > 0.93


@dataclass(frozen=True)
class _Panel:
    pixels: np.ndarray
    paper: np.ndarray
    strength: np.ndarray
    """Of the ink at each pixel."""


def find_figures(pixels: np.ndarray, search: Search | None = None) -> list[Blob]:
    """Silhouettes in reading order. Large letters are among them; lines, frames and specks are not."""
    pixels, shrink = _reduced(pixels)
    if min(pixels.shape[:2]) < SMALLEST_FIGURE:
        return []
    blobs = []
    for blob in _search_panel(pixels, None, search or Search(), depth=0):
        paper, light = paper_around(pixels, blob.outline, blob.paper)
        blobs.append(Blob((blob.outline + 0.5 + 0.5j) * shrink - 0.5 - 0.5j, paper, light / shrink))
    return reading_order(blobs)


def leftovers(pixels: np.ndarray, boxes: list[tuple[int, int, int, int]]) -> np.ndarray:
    """The box (n, 4) of each stretch of clear ink that neither touches nor surrounds these boxes."""
    pixels, shrink = _reduced(pixels)
    strength, known = ink_strength(pixels, estimate_paper(pixels), False), np.array(boxes)
    faintest = min(
        int(strength[top : bottom + 1, left : right + 1].max()) for left, top, right, bottom in known // shrink
    )
    ink = masks.grow(masks.above(strength, min(80, faintest // 2)), 1)
    contours = cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    found = np.array([cv2.boundingRect(c) for c in contours if cv2.contourArea(c, oriented=True) < 0]).reshape(-1, 4)
    start, size = found[:, None, :2] * shrink, found[:, None, 2:] * shrink
    shared = np.minimum(start + size, known[:, 2:]) - np.maximum(start, known[:, :2])
    apart = (shared.clip(0).prod(axis=2) < 0.1 * size.prod(axis=2)).all(axis=1)
    return np.concatenate([start, start + size], axis=2)[apart, 0]


def _reduced(pixels: np.ndarray) -> tuple[np.ndarray, int]:
    shrink = min(int(np.ceil(max(pixels.shape[:2]) / WORKING_SIDE)), min(pixels.shape[:2]))
    if shrink > 1:
        pixels = cv2.resize(pixels, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    return pixels, shrink


def reading_order(blobs: list[Blob]) -> list[Blob]:
    """Row by row, left to right. A row is a run of figures whose middles lie within one another's height."""
    rows: list[list[Blob]] = []
    for blob in sorted(blobs, key=lambda blob: blob.box[1] + blob.box[3]):
        _, top, _, bottom = blob.box
        last = rows[-1][-1].box if rows else None
        if last and min(bottom, last[3]) - max(top, last[1]) > 0.4 * min(bottom - top, last[3] - last[1]):
            rows[-1].append(blob)
        else:
            rows.append([blob])
    return [blob for row in rows for blob in sorted(row, key=lambda blob: blob.box[0])]


def _search_panel(pixels: np.ndarray, within: np.ndarray | None, search: Search, depth: int) -> list[Blob]:
    """Figures on one stretch of paper: the page, or a card of another colour on it."""
    paper = estimate_paper(pixels)
    strength = edge_strength(pixels) if search.edges else ink_strength(pixels, paper, search.lighter)
    ink = ink_mask(strength, search.faintest)
    if within is not None:
        ink &= within
    if search.bridge:
        ink = masks.grow(ink, search.bridge)
    if search.cropped and depth == 0:
        closed = masks.close_at_edges(ink) | masks.join_loose_ends(ink)
        if not closed and search == Search(cropped=True):
            return []
    return _search_ink(_Panel(pixels, paper, strength), ink, search, depth)


def _search_ink(panel: _Panel, ink: np.ndarray, search: Search, depth: int) -> list[Blob]:
    contours = cv2.findContours(ink, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    boxed = [(contour, box) for contour in contours if min((box := cv2.boundingRect(contour))[2:]) >= SMALLEST_FIGURE]
    boxed.sort(key=lambda item: -item[1][2] * item[1][3])
    blobs: list[Blob] = []
    for contour, (x, y, width, height) in boxed[:MOST_FIGURES]:
        centre = x + width / 2, y + height / 2
        if any(_holds(blob, centre, width * height) for blob in blobs):
            continue
        window = np.s_[y : y + height, x : x + width]
        paper = panel.paper
        row, column = int(centre[1] * paper.shape[0] / ink.shape[0]), int(centre[0] * paper.shape[1] / ink.shape[1])
        part = _Panel(panel.pixels[window], paper[row : row + 1, column : column + 1], panel.strength[window])
        filled = np.zeros((height, width), np.uint8)
        cv2.drawContours(filled, [contour], 0, 255, cv2.FILLED, offset=(-x, -y))
        hull, inner = cv2.convexHull(contour), []
        if cv2.contourArea(contour) < 0.95 * cv2.contourArea(hull):
            filled = masks.mended(filled)
        if depth < 4 and cv2.countNonZero(filled) > 0.8 * cv2.contourArea(hull) and _is_frame(hull):
            cv2.drawContours(card := filled.copy(), [hull], 0, 255, cv2.FILLED, offset=(-x, -y))
            inner = _search_frame(part, ink[window] & card, card, search, depth + 1)
        if not (inner or search.bridge or search.edges):
            filled = masks.without_shadow(filled, part.strength)
        for blob in inner or _silhouettes(filled, part.paper, search.bridge + search.edges):
            blobs.append(Blob(blob.outline + complex(x, y), blob.paper))
    return blobs


def _holds(blob: Blob, centre: tuple[float, float], size: int) -> bool:
    """Whether a smaller blot is a pattern on this figure, seen through a gap in its outline."""
    left, top, right, bottom = blob.box
    if not (left < centre[0] < right and top < centre[1] < bottom and size < blob.area):
        return False
    return cv2.pointPolygonTest(polygons.to_pairs(blob.outline), centre, False) > 0


def _is_frame(hull: np.ndarray) -> bool:
    return _is_rectangle(hull) or cv2.contourArea(hull) > 0.94 * np.pi * cv2.minEnclosingCircle(hull)[1] ** 2


def _is_rectangle(contour: np.ndarray) -> bool:
    """Rounded corners, a tilt and the keystone of a photograph are allowed. A diamond is an octahedron."""
    covered, (_, (width, height), angle) = cv2.contourArea(contour), cv2.minAreaRect(contour)
    if covered < 0.87 * width * height or len(contour) < 4 or abs(angle % 90 - 45) < 20:
        return False
    corners = cv2.approxPolyN(contour, 4).reshape(-1, 2) if len(contour) > 4 else contour.reshape(-1, 2)
    gaps = [-cv2.pointPolygonTest(contour, corner, True) for corner in corners.astype(float).tolist()]
    # A box seen nearly head-on also fills its rectangle, but lacks just two opposite corners.
    even = max(gaps) < max(2.5, 0.03 * min(width, height)) or min(gaps) > 0.45 * max(gaps)
    return even and covered > 0.95 * cv2.contourArea(corners)


def _search_frame(panel: _Panel, ink: np.ndarray, filled: np.ndarray, search: Search, depth: int) -> list[Blob]:
    """The figures inside a ruled box, a table of boxes or a filled card."""
    cells = np.zeros_like(ink)
    for hole in cv2.findContours(filled & ~ink, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        # The hull mends a cell that a figure touches.
        if cv2.contourArea(hole) > 0.01 * ink.size and _is_rectangle(cell := cv2.convexHull(hole)):
            cv2.drawContours(cells, [cell], 0, 255, cv2.FILLED)
    if cv2.countNonZero(cells) > 0.6 * cv2.countNonZero(filled):
        return _search_ink(panel, ink & masks.shrink(cells, 1), search, depth)
    within = masks.shrink(filled, 2 + round(0.01 * min(ink.shape)))
    return _search_panel(panel.pixels, within, search, depth)


def _silhouettes(filled: np.ndarray, paper: np.ndarray, grown_by: int) -> list[Blob]:
    """Cut off the lines and labels that touch the figure."""
    size = np.sqrt(filled.size)
    if grown_by:
        filled = masks.shrink(filled, grown_by)
    radius = max(2, round(0.018 * size))
    body = filled & masks.grow(masks.shrink(filled, radius), 2 * radius - 1)
    red, green, blue = map(int, paper.ravel())
    return [
        Blob(polygons.anticlockwise(polygons.to_complex(contour)), (red, green, blue))
        for contour in cv2.findContours(body, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
        if cv2.contourArea(contour) > 0.7 * SMALLEST_FIGURE**2 and min(cv2.boundingRect(contour)[2:]) >= SMALLEST_FIGURE
    ]
