"""What a straightened pattern looks like, in terms that survive a change of pen or a small shift.

A pattern is seen through three lenses: its exact colours, its broad tones, and the directions of its lines. Each gives
`values`, what is at each place, and `reach`, the most of it nearby. Two patterns differ where the values of one exceed
the reach of the other.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

SIZE = 40
"""Pixels across a straightened pattern. Tones and lines are kept at half of it."""
CHANNELS = 6
"""Of every lens. For lines they are directions 30 degrees apart, which squares and triangles turn into each other."""
FULL = 200
"""The byte that stands for 1."""
ANGLES = np.pi * np.arange(CHANNELS) / CHANNELS
_TUNING = np.stack([np.cos(2 * ANGLES), np.sin(2 * ANGLES)], axis=1).astype(np.float32)
_ROUND = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
_SQUARE = np.ones((3, 3), np.uint8)
_OPPONENT = np.array([(-0.3, -0.45, -0.25, 1), (0.7, -0.7, 0, 0), (0.35, 0.35, -0.7, 0)], np.float32)
"""RGB to darkness, red against green, and yellow against blue."""
_NOISE = {"fine": 0.08, "tones": 0.1, "lines": 0.14}
"""Differences below this, out of 1, are scanning and drawing noise."""


@dataclass(frozen=True)
class Lens:
    """Bytes of shape (CHANNELS, side, side)."""

    values: np.ndarray
    reach: np.ndarray


class Look:
    def __init__(self, image: np.ndarray, known: np.ndarray, bold: bool, hugging: np.ndarray | None = None) -> None:
        """`known` is where the pattern shows, `bold` that the pen is wide, `hugging` the lines to overlook."""
        self.known, self._bold, self._hugging = known, bold, hugging
        self.colour = cv2.transform(image, _OPPONENT)
        # The eye tells pale grey from white more readily than dark grey from black.
        self.colour[..., 0] *= 1.8 / (self.colour[..., 0] + 0.8)

    @cached_property
    def smooth(self) -> np.ndarray:
        return cv2.GaussianBlur(self.colour, (0, 0), 0.8)

    @cached_property
    def lenses(self) -> dict[str, Lens]:
        fine = _both_signs(self.smooth)
        known = _halve(self.known.astype(np.float32)) > 0.6
        return {
            "fine": _lens("fine", fine, cv2.dilate(fine, _SQUARE), self.known),
            "tones": _lens("tones", *self._tones(), known),
            "lines": _lens("lines", *self._lines(), known),
        }

    def _tones(self) -> tuple[np.ndarray, np.ndarray]:
        """Hatching and stipple blur into a tone, and single strokes are wiped off."""
        signed = _both_signs(_halve(cv2.GaussianBlur(self.colour, (0, 0), 1.2)))
        return cv2.erode(signed, _ROUND if self._bold else _SQUARE), cv2.dilate(signed, _SQUARE)

    def _lines(self) -> tuple[np.ndarray, np.ndarray]:
        dx, dy = (cv2.Sobel(self.smooth, cv2.CV_32F, x, 1 - x, scale=1 / 8) for x in (1, 0))
        total = np.ones((1, 3), np.float32)
        xx, xy, yy = (cv2.transform(product, total) for product in (dx * dx, dx * dy, dy * dy))
        weight = self.known / (np.sqrt(xx + yy) + 1e-6)
        doubled = _halve(cv2.GaussianBlur(cv2.merge([(xx - yy) * weight, 2 * xy * weight]), (0, 0), 1.0))
        length = np.hypot(doubled[..., :1], doubled[..., 1:]) + 1e-6
        # A hairline and a bold stroke both count in full.
        full = max(0.45 * float(length.max()), 0.03)
        tuned = (doubled / length) @ _TUNING.T
        values = np.clip((length / full - 0.2) / 0.8, 0, 1) * np.maximum(2 * tuned - 1, 0)
        reach = np.minimum(2.2 * length / full, 1) * np.clip(1.1 * tuned + 0.3, 0, 1)
        return values if self._hugging is None else values * ~self._hugging, cv2.dilate(reach, _ROUND)


def _halve(image: np.ndarray) -> np.ndarray:
    return cv2.resize(image, (SIZE // 2, SIZE // 2), interpolation=cv2.INTER_AREA)


def _both_signs(colour: np.ndarray) -> np.ndarray:
    """Each channel and its opposite, from 0 to 1, so that too little shows as well as too much."""
    shifted = colour + np.array([0, 0.5, 0.5], np.float32)
    return np.concatenate([shifted, 1 - shifted], axis=-1)


def _lens(name: str, values: np.ndarray, reach: np.ndarray, known: np.ndarray) -> Lens:
    """Unknown places claim nothing and allow anything."""
    values = cv2.convertScaleAbs(np.maximum(values - _NOISE[name], 0), alpha=FULL).transpose(2, 0, 1) * known
    reach = cv2.convertScaleAbs(np.maximum(reach, 0), alpha=FULL).transpose(2, 0, 1) | (~known * np.uint8(255))
    return Lens(np.ascontiguousarray(values), np.ascontiguousarray(reach))
