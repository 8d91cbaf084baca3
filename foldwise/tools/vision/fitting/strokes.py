"""The ink of one line drawing, at a standard size, whatever its paper, pen, margin, frame or label."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from foldwise.tools.vision.page.pieces import MIN_PIXELS, darkness

EXTENT = 280
"""A drawing is resampled to this many pixels on its long side: at least 7 to a cell."""
BORDER = 12
"""Paper left around it, in those pixels."""
WIDEST_BLOT = 25
"""What is darker than its surroundings over more than this many resampled pixels is shading, not line."""
STRAIGHT, MAX_TILT = 0.35, 12
"""Degrees from an axis."""
ISOMETRIC, FLAT = (0, 60, -60), (0, 90)
"""The directions of the normals of a drawing's lines, in degrees."""
OFF_AXIS, SCRIBBLE = 14, 12
"""More than this many pixels of line, this many degrees off every axis, were added to the drawing."""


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
        return max(1.0, 4 * (float(self._depth[self.points[:, 1], self.points[:, 0]].mean()) - 0.5))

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
        x, y = np.clip(np.rint(points).astype(int), 0, np.array(self.ink.shape[::-1]) - 1).reshape(-1, 2).T
        return self._gaps[y, x].reshape(points.shape[:-1])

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
        return bool(abs(true - seen).max() > STRAIGHT)

    @cached_property
    def marked(self) -> bool:
        """Whether a tick, a letter or a frame touches the drawing: some line follows none of its axes."""
        off = abs(self._deviations(self._normals[1])).min(axis=0)
        return int(np.count_nonzero(off > OFF_AXIS)) > SCRIBBLE

    @cached_property
    def _normals(self) -> np.ndarray:
        """Shape (2, axes): the directions that the normals of its lines should have, and those that they have."""
        axes = np.array(max(ISOMETRIC, FLAT, key=lambda each: np.count_nonzero(abs(self._deviations(each)) < OFF_AXIS)))
        seen = axes.astype(float)
        for _ in range(2):
            off = self._deviations(seen)
            near = abs(off) < OFF_AXIS
            seen += (off * near).sum(axis=1) / np.maximum(near.sum(axis=1), 1)
        return np.array([axes, axes + np.clip(seen - axes, -MAX_TILT, MAX_TILT)])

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
        return np.angle(doubled[abs(doubled) > 0.93 * (xx + yy)], deg=True) / 2

    @cached_property
    def _depth(self) -> np.ndarray:
        return cv2.distanceTransform(self.ink, cv2.DIST_L2, 3)

    @cached_property
    def _gaps(self) -> np.ndarray:
        outside = cv2.distanceTransform(1 - self.ink, cv2.DIST_L2, 3)
        return np.maximum(outside - self._depth + self.ink + (self.pen - 1) / 2, 0)


def find_strokes(pixels: np.ndarray) -> Strokes | None:
    """The largest drawing in a picture. None if there is none."""
    if (found := darkness(pixels)) is None or not found[1].any():
        return None
    depth, drawing = found[0], _main_drawing(found[1])
    x, y, width, height = cv2.boundingRect(drawing)
    if min(width, height) < MIN_PIXELS / 4 or max(width, height) < MIN_PIXELS:
        return None
    window = np.s_[y : y + height, x : x + width]
    # Everything else becomes paper, so that a label beside the drawing cannot widen it.
    alone = 255 - depth[window] * drawing[window]
    zoom = EXTENT / max(width, height)
    ink = _lines(_resampled(alone, zoom))
    return Strokes(ink, zoom) if cv2.countNonZero(ink) > EXTENT else None


def _main_drawing(marks: np.ndarray) -> np.ndarray:
    """A mask of the largest connected drawing that is not a frame, and of any sizeable marks within its outline."""
    grown = cv2.dilate(marks, np.ones((3, 3), np.uint8))
    outlines = list(cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])
    outline = max(outlines, key=cv2.contourArea)
    x, y, width, height = cv2.boundingRect(outline)
    window = np.s_[y : y + height, x : x + width]
    inside = np.zeros_like(marks)
    cv2.drawContours(inside, [cv2.convexHull(outline)], -1, (1,), cv2.FILLED)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(grown[window] & inside[window], ltype=cv2.CV_32S)
    spans = stats[:, 2:4].max(axis=1)
    spans[0] = 0
    main = int(spans.argmax())
    if np.count_nonzero(spans > spans[main] / 5) > 1 and _is_frame(labels == main):
        inside[window] &= marks[window] & (labels != main)
        return _main_drawing(inside)
    if len(spans) > 2:
        inside[window] &= (spans > max(6, spans[main] / 25))[labels]
    return grown & inside


def _is_frame(part: np.ndarray) -> bool:
    rows, columns = (max(2, side // 10) for side in part.shape)
    return not part[rows:-rows, columns:-columns].any()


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


def _lines(grey: np.ndarray) -> np.ndarray:
    ground = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((WIDEST_BLOT, WIDEST_BLOT), np.uint8))
    darkness = cv2.divide(ground - grey, ground, scale=255)
    marked = darkness[darkness >= darkness.max() / 4]
    # A hairline that straddles two pixels is half as dark as one that does not.
    return (darkness > 0.38 * np.partition(marked, len(marked) * 4 // 5)[len(marked) * 4 // 5]).view(np.uint8)
