"""What a straightened face looks like, in terms that survive a change of pen, size or shading.

A face is seen through three lenses: its exact colours, its broad tones, and the directions of its lines. Each gives
`values`, what is at each place, and `reach`, the most of it nearby. Two faces differ where the values of one exceed
the reach of the other, so a small shift or a thicker pen costs nothing.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from foldwise.schema.scene import Figure, Reading
from foldwise.tools.vision import polygons
from foldwise.tools.vision.faces import frame, straighten
from foldwise.tools.vision.marks import Marks

SIZE = 40
"""Pixels across a straightened face. Tones and lines are kept at half of it."""
DIRECTIONS = 6
"""Line directions, 30 degrees apart, so that squares and triangles turn them into each other."""
_ANGLES = np.pi * np.arange(DIRECTIONS) / DIRECTIONS
_TUNING = np.stack([np.cos(2 * _ANGLES), np.sin(2 * _ANGLES)], axis=1).astype(np.float32)
_ROUND = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
_SQUARE = np.ones((3, 3), np.uint8)
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
_OPPONENT = np.array([(-0.3, -0.45, -0.25, 1), (0.7, -0.7, 0, 0), (0.35, 0.35, -0.7, 0)], np.float32)
"""RGB to darkness, red against green, and yellow against blue."""
_NOISE = {"fine": 0.1, "tones": 0.14, "lines": 0.14}
"""Differences below this, out of 1, are scanning and drawing noise."""


@dataclass(frozen=True)
class Lens:
    """Bytes of shape (channels, side, side)."""

    values: np.ndarray
    reach: np.ndarray


@cache
def depths(sides: int, size: int) -> np.ndarray:
    """How far each pixel lies inside each side of the frame, as a share of the frame's height there: (sides, y, x)."""
    corners = frame(sides, size)
    normals = polygons.inward_normals(corners).conj()
    y, x = np.mgrid[:size, :size]
    heights = ((corners - corners[0]) * normals[0]).real.max()
    return ((((x + 1j * y) - corners[:, None, None]) * normals[:, None, None]).real / heights).astype(np.float32)


class Appearance:
    def __init__(self, figure: Figure, reading: Reading, face: int) -> None:
        corners = polygons.to_complex(next(patch for patch in reading.patches if patch.face == face).corners)
        self.sides = len(corners)
        heights = abs(((corners - corners[:, None]) * polygons.inward_normals(corners).conj()[:, None]).real).max(1)
        self.narrowest = float(heights.min())
        """The face's least width in the picture."""
        self._pen = np.minimum(reading.pen / np.maximum(heights, 1), 0.25)
        margins = np.minimum(self._pen / 2 + 1 / np.maximum(heights, 1) + 0.025, 0.2)
        self._clearance = depths(self.sides, SIZE) - margins[:, None, None].astype(np.float32)
        self.known = self._clearance.min(axis=0) > 0
        """Where the outline does not cover the pattern."""
        self.image = _spread(straighten(figure, reading, face, frame(self.sides, SIZE), SIZE), self.known)
        self._lenses: dict[bool, dict[str, Lens]] = {}

    @cached_property
    def ground(self) -> np.ndarray:
        """The colour of the face's brightest stretch."""
        colours = cv2.blur(self.image, (2, 2))[self.known]
        order = (colours.max(axis=1) + 0.3 * colours.min(axis=1)).argsort()
        return colours[order[int(0.9 * len(order)) :]].mean(axis=0)

    @cached_property
    def light(self) -> np.ndarray:
        """What to divide by to take shading off. A pale tint is shading; a strong colour is the face's own."""
        level = max(float(self.ground.max()), 0.5)
        pale = np.clip((self.ground.min() / level - 0.6) / 0.12, 0, 1)
        return (pale * self.ground + (1 - pale) * level).astype(np.float32)

    @cached_property
    def marks(self) -> Marks:
        return Marks(self.image, self.known, self.ground, depths(self.sides, SIZE))

    def lenses(self, shaded: bool) -> dict[str, Lens]:
        if shaded not in self._lenses:
            image = np.minimum(self.image / self.light, 1) if shaded else self.image
            colour = cv2.transform(image, _OPPONENT)
            # The eye tells pale grey from white more readily than dark grey from black.
            colour[..., 0] *= 1.8 / (colour[..., 0] + 0.8)
            self._lenses[shaded] = {
                "fine": self._fine(colour),
                "tones": self._tones(colour),
                "lines": self._lines(colour),
            }
        return self._lenses[shaded]

    def _fine(self, colour: np.ndarray) -> Lens:
        values = _both_signs(cv2.GaussianBlur(colour, (0, 0), 0.8))
        return _lens(values, cv2.dilate(values, _SQUARE), self.known, "fine")

    def _tones(self, colour: np.ndarray) -> Lens:
        """Hatching and stipple blur into a tone, and single strokes are wiped off."""
        half = _halve(cv2.GaussianBlur(colour, (0, 0), 1.2))
        signed = _both_signs(half)
        wiped = cv2.erode(signed, _SQUARE if self._pen.max() < 0.1 else _ROUND)
        return _lens(wiped, cv2.dilate(signed, _SQUARE), self._known_halved, "tones")

    def _lines(self, colour: np.ndarray) -> Lens:
        smooth = cv2.GaussianBlur(colour, (0, 0), 0.7)
        dx, dy = (cv2.Sobel(smooth, cv2.CV_32F, x, 1 - x, scale=1 / 8) for x in (1, 0))
        total = np.ones((1, 3), np.float32)
        xx, xy, yy = (cv2.transform(product, total) for product in (dx * dx, dx * dy, dy * dy))
        strength = np.sqrt(xx + yy) + 1e-6
        doubled = cv2.merge([xx - yy, 2 * xy]) * (self.known / strength)[..., None]
        doubled = _halve(cv2.GaussianBlur(doubled, (0, 0), 1.0))
        length = np.hypot(doubled[..., 0], doubled[..., 1]) + 1e-6
        # A hairline and a bold stroke both count in full.
        full = max(0.45 * float(length.max()), 0.035)
        tuned = (doubled / length[..., None]) @ _TUNING.T
        weight = np.clip((length - 0.2 * full) / (0.8 * full), 0, 1)[..., None]
        values = weight * np.clip(2 * tuned - 1, 0, 1)
        reach = cv2.dilate(np.minimum(1.5 * weight, 1) * np.clip(1.1 * tuned + 0.3, 0, 1), _ROUND)
        # A line that hugs a side is most likely the outline, a little off.
        for normal, clearance in zip(polygons.inward_normals(frame(self.sides, SIZE)), self._clearance, strict=True):
            parallel = np.cos(2 * (_ANGLES - np.angle(normal))) > 0.4
            values[(clearance[::2, ::2] < 0.05)[..., None] & parallel] = 0
        return _lens(values, reach, self._known_halved, "lines")

    @cached_property
    def _known_halved(self) -> np.ndarray:
        return _halve(self.known.astype(np.float32)) > 0.6


def _spread(image: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Paint the outline over with the colours next to it."""
    weight = known.astype(np.float32)
    near = cv2.blur(image * weight[..., None], (7, 7)) / (cv2.blur(weight, (7, 7))[..., None] + 1e-6)
    return np.where(known[..., None], image, near.clip(0, 1))


def _halve(image: np.ndarray) -> np.ndarray:
    return cv2.resize(image, (SIZE // 2, SIZE // 2), interpolation=cv2.INTER_AREA)


def _both_signs(colour: np.ndarray) -> np.ndarray:
    """Each channel and its opposite, from 0 to 1, so that too little shows as well as too much."""
    shifted = colour + np.array([0, 0.5, 0.5], np.float32)
    return np.concatenate([shifted, 1 - shifted], axis=-1)


def _lens(values: np.ndarray, reach: np.ndarray, known: np.ndarray, name: str) -> Lens:
    """Unknown places claim nothing and allow anything."""
    values = cv2.convertScaleAbs(np.maximum(values - _NOISE[name], 0), alpha=200).transpose(2, 0, 1) * known
    reach = cv2.convertScaleAbs(np.maximum(reach, 0), alpha=200).transpose(2, 0, 1) | (~known * np.uint8(255))
    return Lens(np.ascontiguousarray(values), np.ascontiguousarray(reach))
