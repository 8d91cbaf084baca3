"""The ink of one line drawing, at a standard size, whatever its paper, pen, margin, frame or label."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

EXTENT = 280
"""A drawing is resampled to this many pixels on its long side: at least 7 to a cell."""
BORDER = 12
"""Paper left around it, in those pixels."""
MIN_CONTRAST = 30
"""Grey levels between ink and paper, below which a picture is blank."""
FAINTEST = 0.27
"""Of the strongest ink. Watermarks and JPEG ringing are fainter."""
MIN_PIXELS = 30
"""A smaller drawing has under 1.5 pixels to a cell in any view."""
WIDEST_BLOT = 25
"""What is darker than its surroundings over more than this many resampled pixels is shading, not line."""
MAX_TILT = 6.0
"""Degrees."""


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
        """Turned so that the vertical lines of a skewed scan are vertical."""
        points = self.points[::2].astype(np.float32)

        def sharpness(degrees: float) -> float:
            across = points @ np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], np.float32)
            # Quarter pixels, smoothed: whole pixels would favour no tilt at all.
            profile = np.convolve(np.bincount((4 * (across - across.min())).astype(int)), np.hanning(11))
            return float(profile @ profile)

        rough = max(np.arange(-MAX_TILT, MAX_TILT + 0.1, 0.75), key=sharpness)
        tilt = float(max(rough + np.arange(-0.5, 0.55, 0.1), key=sharpness))
        padded = np.pad(self.ink * 255, 2 * BORDER)
        height, width = padded.shape
        turned = cv2.warpAffine(padded, cv2.getRotationMatrix2D((width / 2, height / 2), tilt, 1), (width, height))
        return Strokes((turned > 100).view(np.uint8), self.zoom)

    @cached_property
    def _depth(self) -> np.ndarray:
        return cv2.distanceTransform(self.ink, cv2.DIST_L2, 3)

    @cached_property
    def _gaps(self) -> np.ndarray:
        outside = cv2.distanceTransform(1 - self.ink, cv2.DIST_L2, 3)
        return np.maximum(outside - self._depth + self.ink + (self.pen - 1) / 2, 0)


def dark_on_light(pixels: np.ndarray) -> tuple[np.ndarray, int, float]:
    """An RGB or grey picture as grey, negated if its lines are light; its paper's level; and its ink's contrast."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) if pixels.ndim == 3 else pixels
    step = max(1, min(grey.shape) // 50)
    paper = int(np.median(grey[::step, ::step]))
    darkest, lightest = cv2.minMaxLoc(grey)[:2]
    if lightest - paper > paper - darkest:
        return 255 - grey, 255 - paper, lightest - paper
    return grey, paper, paper - darkest


def find_strokes(pixels: np.ndarray) -> Strokes | None:
    """The largest drawing in a picture. None if there is none."""
    grey, paper, contrast = dark_on_light(pixels)
    if contrast < MIN_CONTRAST:
        return None
    drawing = _main_drawing((grey < paper - FAINTEST * contrast).view(np.uint8))
    x, y, width, height = cv2.boundingRect(drawing)
    if min(width, height) < MIN_PIXELS / 4 or max(width, height) < MIN_PIXELS:
        return None
    window = np.s_[y : y + height, x : x + width]
    # Everything else becomes paper, so that a label beside the drawing cannot widen it.
    alone = cv2.copyTo(grey[window], drawing[window], np.full((height, width), paper, np.uint8))
    zoom = EXTENT / max(width, height)
    ink = _lines(_resampled(alone, zoom, paper))
    return Strokes(ink, zoom) if cv2.countNonZero(ink) > EXTENT else None


def _main_drawing(marks: np.ndarray) -> np.ndarray:
    """A mask of the largest connected drawing that is not a frame, and of any sizeable marks within its outline."""
    grown = cv2.dilate(marks, np.ones((3, 3), np.uint8))
    outlines = list(cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])
    outline = max(outlines, key=lambda points: np.prod(cv2.boundingRect(points)[2:]))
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


def _resampled(grey: np.ndarray, zoom: float, paper: int) -> np.ndarray:
    # OpenCV averages areas quickly only for whole factors.
    whole = max(1, int(1 / zoom))
    if whole > 1:
        grey = cv2.resize(_padded(grey, whole, paper), None, fx=1 / whole, fy=1 / whole, interpolation=cv2.INTER_AREA)
    if zoom * whole < 0.8:
        grey = cv2.GaussianBlur(_padded(grey, 1, paper), (3, 3), 0.6)
    grey = _padded(cv2.resize(grey, None, fx=zoom * whole, fy=zoom * whole), BORDER, paper)
    # Enlarging also enlarges the stairs along a line that was drawn without antialiasing.
    return cv2.GaussianBlur(grey, (0, 0), min(0.5 * zoom, 1.2)) if zoom > 1 else grey


def _padded(grey: np.ndarray, border: int, paper: int) -> np.ndarray:
    return cv2.copyMakeBorder(grey, border, border, border, border, cv2.BORDER_CONSTANT, value=(paper,))


def _lines(grey: np.ndarray) -> np.ndarray:
    ground = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((WIDEST_BLOT, WIDEST_BLOT), np.uint8))
    darkness = cv2.divide(ground - grey, ground, scale=255)
    marked = darkness[darkness >= darkness.max() / 4]
    # A hairline that straddles two pixels is half as dark as one that does not.
    return (darkness > 0.38 * np.partition(marked, len(marked) * 4 // 5)[len(marked) * 4 // 5]).view(np.uint8)
