"""What a straightened pattern looks like, in terms that survive a change of pen or a small shift.

A pattern is seen through three lenses: its exact colours, its broad tones, and the directions of its lines. Each gives
`values`, what is at each place, and `reach`, the most of it nearby. Two patterns differ where the values of one exceed
the reach of the other.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from foldwise.tools.vision.tracing import structure

SIZE, HALF = 40, 20
"""Pixels across a straightened pattern, and across its tones and lines."""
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
_LEVELS = FULL * np.array([(1, 0, 0, 0), (0, 1, 0, 0.5), (0, 0, 1, 0.5)], np.float32)
_NOISE = np.repeat(FULL * np.array([0.08, 0.1, 0.14]), CHANNELS * np.array([SIZE, HALF, HALF]) ** 2).astype(np.uint8)
"""For each lens, differences below this are scanning and drawing noise."""


@dataclass(frozen=True)
class Lenses:
    """Bytes, flat along the last axis: the fine lens as (SIZE, SIZE, CHANNELS), then tones and lines at HALF."""

    values: np.ndarray
    reach: np.ndarray


class Look:
    def __init__(
        self, image: np.ndarray, known: np.ndarray, bold: bool, hugging: np.ndarray | None = None, plain: bool = False
    ) -> None:
        """`known` is where the pattern shows, `bold` that the pen is wide, `hugging` the lines to overlook."""
        self.known, self._bold, self._hugging = known, bold, hugging
        # The ripples that JPEG leaves on a plain face are no lines.
        self._faintest = 0.07 if plain else 0.03
        self.colour = cv2.transform(image, _OPPONENT)
        # The eye tells pale grey from white more readily than dark grey from black.
        self.colour[..., 0] *= 1.8 / (self.colour[..., 0] + 0.8)

    @cached_property
    def smooth(self) -> np.ndarray:
        return cv2.GaussianBlur(self.colour, (5, 5), 0.8)

    @cached_property
    def lenses(self) -> Lenses:
        fine, tones, (lines, near_lines) = _both_signs(self.smooth), self._tones(), self._lines()
        values = fine, cv2.erode(tones, _ROUND if self._bold else _SQUARE), lines
        reach = cv2.dilate(fine, _SQUARE), cv2.dilate(tones, _SQUARE), near_lines
        # Unknown places claim nothing and allow anything.
        known = self.known.view(np.uint8) * np.uint8(255)
        half = cv2.compare(_halve(known), 160, cv2.CMP_GT)
        shown = np.concatenate([known, half, half], axis=None).repeat(CHANNELS)
        claimed = np.maximum(np.concatenate(values, axis=None), _NOISE) - _NOISE
        return Lenses(claimed & shown, np.concatenate(reach, axis=None) | ~shown)

    def _tones(self) -> np.ndarray:
        """Hatching and stipple blur into a tone. Erosion then wipes single strokes off."""
        return _both_signs(_halve(cv2.GaussianBlur(self.colour, (7, 7), 1.2)))

    def _lines(self) -> tuple[np.ndarray, np.ndarray]:
        xx, xy, yy = structure(self.smooth)
        weight = self.known / (cv2.sqrt(xx + yy) + 1e-6)
        doubled = _halve(cv2.GaussianBlur(cv2.merge([(xx - yy) * weight, 2 * xy * weight]), (7, 7), 1.0))
        doubled = doubled.reshape(-1, 2).T
        length = np.hypot(*doubled) + 1e-6
        tuned = _TUNING @ (doubled / length)
        # A hairline and a bold stroke both count in full.
        length /= max(0.45 * float(length.max()), self._faintest)
        values = _unit((length - 0.2) / 0.8) * np.maximum(2 * tuned - 1, 0)
        reach = np.minimum(2.2 * length, 1) * _unit(1.1 * tuned + 0.3)
        if self._hugging is not None:
            values *= ~self._hugging
        as_bytes = [cv2.convertScaleAbs(part, alpha=FULL).T.reshape(HALF, HALF, CHANNELS) for part in (values, reach)]
        return as_bytes[0], cv2.dilate(as_bytes[1], _ROUND)


def _unit(values: np.ndarray) -> np.ndarray:
    return np.minimum(np.maximum(values, 0), 1)


def _halve(image: np.ndarray) -> np.ndarray:
    return cv2.resize(image, (HALF, HALF), interpolation=cv2.INTER_AREA)


def _both_signs(colour: np.ndarray) -> np.ndarray:
    """Each channel and its opposite, as bytes, so that too little shows as well as too much."""
    levels = cv2.min(cv2.add(cv2.transform(colour, _LEVELS), (0, 0, 0, 0), dtype=cv2.CV_8U), (FULL,) * 4)
    return cv2.merge([levels, FULL - levels])
