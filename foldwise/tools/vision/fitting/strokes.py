"""The ink of one line drawing, at a standard size, whatever its paper, pen, margin, frame or label."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike
from propcache import cached_property

from foldwise.schema.page import Box, Page
from foldwise.tools.geometry.boxes import around
from foldwise.tools.vision.page import masks
from foldwise.tools.vision.page.figures import LINE_ART

EXTENT = 280
"""A drawing is resampled to this many pixels on its long side: at least 7 to a cell."""
BORDER = 12
"""Paper left around it, in those pixels."""
ISOMETRIC, FLAT = (0, 60, -60), (0, 90)
"""The directions of the normals of a drawing's lines, in degrees."""


@dataclass(frozen=True)
class StrokeParameters:
    smallest: int = 30  # pixels of the picture; less has under 1.5 to a cell in any view
    speck: int = 6  # pixels of the picture; marks no larger are dirt
    specks: int = 25  # across a drawing; the same, on a large one
    typical: float = 0.8  # quantile of the ink's strength that stands for a full line
    faintest: float = 0.38  # of that; a hairline that straddles two pixels is half as dark
    straight: float = 0.35  # degrees from an axis, within which a drawing is not straightened
    most_tilt: int = 12  # degrees that are taken out
    off_axis: int = 14  # degrees; a line further from every axis was added to the drawing
    scribble: int = 12  # pixels of such line that make it marked
    coherent: float = 0.93  # share of the gradient in one direction; less is where lines meet


STROKES = StrokeParameters()


@dataclass(frozen=True, eq=False)
class Strokes:
    ink: np.ndarray
    """uint8, 1 on a line and 0 on paper."""
    zoom: float
    """Its pixels per pixel of the picture."""

    @cached_property
    def points(self) -> np.ndarray:
        """Shape (n, 2): the (x, y) of every ink pixel."""
        return cv2.findNonZero(self.ink).reshape(-1, 2)

    @cached_property
    def pen(self) -> float:
        # Depth across a line is a triangle, whose mean is a quarter of its base.
        return max(1.0, 4 * (cv2.mean(self._depth, self.ink)[0] - 0.5))

    @cached_property
    def box(self) -> np.ndarray:
        """[[left, top], [right, bottom]] of the lines' centres."""
        x, y, width, height = cv2.boundingRect(self.ink)
        inset = (self.pen - 1) / 2
        return np.array([[x + inset, y + inset], [x + width - 1 - inset, y + height - 1 - inset]])

    @cached_property
    def ridge(self) -> np.ndarray:
        """Which of `points` lie along the middle of a line."""
        x, y = self.points.T
        return self._depth[y, x] >= cv2.dilate(self._depth, np.ones((3, 3), np.uint8))[y, x] - 0.5

    def gap(self, points: np.ndarray) -> np.ndarray:
        """How far each (x, y) is from the centre of a line. Measuring from the centre lets a thick pen tell as much."""
        height, width = self.ink.shape
        x, y = (np.rint(points[..., axis]).astype(int).clip(0, size - 1) for axis, size in enumerate((width, height)))
        at = y * width + x
        return np.maximum(self._outside.take(at) - self._depth.take(at) + self.ink.take(at) + (self.pen - 1) / 2, 0)

    @cached_property
    def upright(self) -> "Strokes":
        """With the tilt and shear of a scan or a photograph taken out, going by the directions of its own lines."""
        true, seen = (np.array([np.cos(angles), np.sin(angles)]) for angles in np.radians(self._normals))
        if true.shape[1] == len(ISOMETRIC):
            # The first normal is the sum of the other two, which fixes their lengths.
            true, seen = true[:, 1:], seen[:, 1:] * np.linalg.solve(seen[:, 1:], seen[:, 0])
        linear = (seen @ np.linalg.inv(true)).T
        linear /= np.sqrt(np.linalg.det(linear))
        padded = np.pad(self.ink * 255, 3 * BORDER)
        middle = np.array(padded.shape[::-1]) / 2
        turned = cv2.warpAffine(padded, np.column_stack([linear, middle - linear @ middle]), padded.shape[::-1])
        return Strokes((turned > 100).view(np.uint8), self.zoom)

    @cached_property
    def crooked(self) -> bool:
        true, seen = self._normals
        return bool(abs(true - seen).max() > STROKES.straight)

    @cached_property
    def marked(self) -> bool:
        """Whether a tick, a letter or a frame touches the drawing: some line follows none of its axes."""
        off = abs(self._deviations(self._normals[1])).min(axis=0)
        return int(np.count_nonzero(off > STROKES.off_axis)) > STROKES.scribble

    @cached_property
    def _normals(self) -> np.ndarray:
        """Shape (2, axes): the directions that the normals of its lines should have, and those that they have."""
        axes = np.array(
            max(ISOMETRIC, FLAT, key=lambda each: np.count_nonzero(abs(self._deviations(each)) < STROKES.off_axis))
        )
        seen = axes.astype(float)
        for _ in range(2):
            off = self._deviations(seen)
            near = abs(off) < STROKES.off_axis
            seen += (off * near).sum(axis=1) / np.maximum(near.sum(axis=1), 1)
        return np.array([axes, axes + np.clip(seen - axes, -STROKES.most_tilt, STROKES.most_tilt)])

    def _deviations(self, axes: ArrayLike) -> np.ndarray:
        return (self._directions - np.reshape(axes, (-1, 1)) + 90) % 180 - 90

    @cached_property
    def _directions(self) -> np.ndarray:
        """Of the normal at each point along a line, in degrees. Points where lines meet are left out."""
        soft = cv2.GaussianBlur(self.ink.astype(np.float32), (0, 0), max(1.3, self.pen / 3))
        dx, dy = cv2.Scharr(soft, -1, 1, 0), cv2.Scharr(soft, -1, 0, 1)
        x, y = self.points[self.ridge].T
        window = (2 * int(self.pen) + 5,) * 2
        xx, xy, yy = (cv2.blur(product, window)[y, x] for product in (dx * dx, dx * dy, dy * dy))
        doubled = xx - yy + 2j * xy
        return np.angle(doubled[abs(doubled) > STROKES.coherent * (xx + yy)], deg=True) / 2

    @cached_property
    def _depth(self) -> np.ndarray:
        return cv2.distanceTransform(self.ink, cv2.DIST_L2, 3)

    @cached_property
    def _outside(self) -> np.ndarray:
        return cv2.distanceTransform(1 - self.ink, cv2.DIST_L2, 3)


def find_strokes(page: Page, box: Box | None = None) -> Strokes | None:
    """The largest drawing on a page, or in a box on it. None if there is none."""
    ink = page.ink(LINE_ART)
    if (drawing := main_drawing(page, box)) is None:
        return None
    (x, y, right, bottom), mask = drawing
    if min(right - x, bottom - y) < STROKES.smallest / 4 or max(right - x, bottom - y) < STROKES.smallest:
        return None
    # Everything else becomes paper, so that a label beside the drawing cannot widen it.
    zoom = EXTENT / max(right - x, bottom - y)
    depth = 255 - _resampled(255 - (ink.strength[y:bottom, x:right] & mask), zoom)
    counts = cv2.calcHist([depth], [0], None, [256], [0, 256]).ravel()
    marked = (counts * (np.arange(256) >= depth.max() / 4)).cumsum()
    lines = depth > int(STROKES.faintest * marked.searchsorted(int(STROKES.typical * marked[-1]), side="right"))
    return Strokes(lines.view(np.uint8), zoom) if np.count_nonzero(lines) > EXTENT else None


def main_drawing(page: Page, box: Box | None = None) -> tuple[Box, np.ndarray] | None:
    """The box and mask of the largest figure's lines, with any sizeable marks among them."""
    left, top, right, bottom = np.maximum(box or page.box, 0).tolist()
    if not (ink := page.ink(LINE_ART).mask[top:bottom, left:right]).any():
        return None
    ink, near = masks.grow(ink, 1), (left - 1, top - 1, right + 1, bottom + 1)
    figures = [blob.points - (left, top) for blob in page.figures(LINE_ART) if around([near, blob.box]) == near]
    # A drawing too broken to be a figure must still not pass for a blank.
    outline = max([points.astype(np.int32) for points in figures] or masks.outlines(ink), key=cv2.contourArea)
    ink &= masks.inside([cv2.convexHull(outline)], ink)
    x, y, width, height = cv2.boundingRect(ink)
    speck = max(STROKES.speck, max(width, height) / STROKES.specks)
    for piece in masks.outlines(ink, cv2.RETR_LIST):
        if cv2.contourArea(piece, oriented=True) <= 0 and max(cv2.boundingRect(piece)[2:]) <= speck:
            cv2.drawContours(ink, [piece], 0, 0, cv2.FILLED)
    return (left + x, top + y, left + x + width, top + y + height), ink[y : y + height, x : x + width]


def _resampled(grey: np.ndarray, zoom: float) -> np.ndarray:
    # OpenCV averages areas quickly only for whole factors.
    whole = max(1, int(1 / zoom))
    if whole > 1:
        grey = cv2.resize(_padded(grey, whole), None, fx=1 / whole, fy=1 / whole, interpolation=cv2.INTER_AREA)
    if zoom * whole < 0.8:
        grey = cv2.GaussianBlur(_padded(grey, 1), (3, 3), 0.6)
    grey = _padded(cv2.resize(grey, None, fx=zoom * whole, fy=zoom * whole), BORDER)
    # Enlarging also enlarges the stairs along a line that was drawn without antialiasing.
    return cv2.GaussianBlur(grey, (0, 0), min(0.5 * zoom, 1.2)) if zoom > 1 else grey


def _padded(grey: np.ndarray, border: int) -> np.ndarray:
    return cv2.copyMakeBorder(grey, border, border, border, border, cv2.BORDER_CONSTANT, value=(255,))
