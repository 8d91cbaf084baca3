"""What a straightened pattern looks like, in terms that survive a change of pen or a small shift.

A pattern is seen through three lenses: its exact colours, its broad tones, and the directions of its lines. Each gives
`values`, what is at each place, and `reach`, the most of it nearby. Two patterns differ where the values of one exceed
the reach of the other.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np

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
_OPPONENT = np.array([(0.3, 0.45, 0.25), (-0.7, 0.7, 0), (-0.35, -0.35, 0.7)], np.float32)
"""Ink in red, green and blue to darkness, red against green, and yellow against blue."""
_NEUTRAL = np.array([0, 0.5, 0.5], np.float32)[:, None, None]
_OTHER_SIGN = [3, 4, 5, 0, 1, 2]
_NOISE = np.repeat(FULL * np.array([0.08, 0.1, 0.14]), CHANNELS * np.array([SIZE, HALF, HALF]) ** 2).astype(np.uint8)
"""For each lens, differences below this are scanning and drawing noise."""


def _matrix(weights: Any) -> np.ndarray:
    """A filter along one axis, as a matrix."""
    return cv2.filter2D(np.eye(SIZE, dtype=np.float32), -1, np.array(weights, np.float32).reshape(-1, 1))


_HALVE = np.eye(HALF, dtype=np.float32).repeat(2, axis=1) / 2
_SMOOTH = _matrix(cv2.getGaussianKernel(5, 0.8))
_TONE, _LINE = (_HALVE @ _matrix(cv2.getGaussianKernel(7, sigma)) for sigma in (1.2, 1.0))
_NEAR = _matrix(np.ones(9)) + 1e-4
_SLOPE, _ACROSS = _matrix([-0.5, 0, 0.5]), _matrix([0.25, 0.5, 0.25])


@dataclass(frozen=True)
class Channels:
    """Bytes, flat along the last axis: the fine lens as (CHANNELS, SIZE, SIZE), then tones and lines at HALF."""

    values: np.ndarray
    reach: np.ndarray


@dataclass(frozen=True)
class Sight:
    """A straightened pattern, and how to take it."""

    image: np.ndarray
    light: np.ndarray
    """The colour that counts as white."""
    known: np.ndarray
    """Where the pattern shows."""
    bold: bool
    """Whether the pen is wide."""
    plain: bool = False
    overlooked: np.ndarray | None = None
    """Lines that do not count: (CHANNELS, HALF * HALF)."""


@dataclass(frozen=True, eq=False)
class Look:
    planes: np.ndarray
    """Darkness and two hues, slightly blurred: (3, SIZE, SIZE)."""
    known: np.ndarray
    lenses: Channels

    @cached_property
    def smooth(self) -> np.ndarray:
        return cv2.merge(list(self.planes))


def look_at(sights: list[Sight]) -> list[Look]:
    """The patterns are so small that they are best worked on together."""
    count, known = len(sights), np.array([sight.known for sight in sights])
    images = np.array([cv2.split(sight.image) for sight in sights]).reshape(count, 3, -1)
    images /= np.array([sight.light for sight in sights], np.float32)[..., None]
    colour = _spread((_OPPONENT @ (1 - np.minimum(images, 1))).reshape(count, 3, SIZE, SIZE), known[:, None])
    # The eye tells pale grey from white more readily than dark grey from black.
    colour[:, 0] *= 1.8 / (colour[:, 0] + 0.8)
    smooth = _filtered(colour, _SMOOTH)
    fine = _both_signs(smooth)
    # Hatching and stipple blur into a tone. Erosion, which is dilation of the other sign, wipes single strokes off.
    tones = _both_signs(_filtered(colour, _TONE))
    near_tones = _dilated(tones, _SQUARE)
    bold = np.array([sight.bold for sight in sights])[:, None, None, None]
    broad = FULL - (np.where(bold, _dilated(tones, _ROUND), near_tones) if bold.any() else near_tones)[:, _OTHER_SIGN]
    lines, near_lines = _lines(smooth, known, sights)
    # Unknown places claim nothing and allow anything.
    whole, half = (np.uint8(255) * mask[:, None] for mask in (known, _filtered(known.astype(np.float32), _HALVE) > 0.6))
    values = _joined(fine & whole, broad & half, lines & half)
    reach = _joined(_dilated(fine, _SQUARE) | ~whole, near_tones | ~half, near_lines | ~half)
    values = np.maximum(values, _NOISE) - _NOISE
    return [Look(smooth[k], known[k], Channels(values[k], reach[k])) for k in range(count)]


def _spread(planes: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Paint what is not known over with the colours next to it, so that it does not blur into the rest."""
    if known.all():
        return planes
    weight = known.astype(np.float32)
    planes *= weight
    return planes + _filtered(planes, _NEAR) * ((1 - weight) / (_filtered(weight, _NEAR) + 1e-9))


def _lines(smooth: np.ndarray, known: np.ndarray, sights: list[Sight]) -> tuple[np.ndarray, np.ndarray]:
    dx, dy = _filtered(smooth, _SLOPE, _ACROSS), _filtered(smooth, _ACROSS, _SLOPE)
    xx, xy, yy = (np.einsum("ncyx,ncyx->nyx", *pair) for pair in ((dx, dx), (dx, dy), (dy, dy)))
    weight = known / (np.sqrt(xx + yy) + 1e-6)
    doubled = _filtered(np.stack([(xx - yy) * weight, 2 * xy * weight], axis=1), _LINE).reshape(len(sights), 2, -1)
    length = np.sqrt((doubled * doubled).sum(axis=1, keepdims=True)) + 1e-6
    tuned = _TUNING @ (doubled / length)
    # A hairline and a bold stroke both count in full, but the ripples that JPEG leaves on a plain face do not.
    faintest = np.array([0.07 if sight.plain else 0.03 for sight in sights], np.float32)
    length /= np.maximum(0.45 * length.max(axis=(1, 2)), faintest)[:, None, None]
    values = ((length - 0.2) / 0.8).clip(0, 1) * (2 * tuned - 1).clip(0, 1)
    reach = np.minimum(2.2 * length, 1) * (1.1 * tuned + 0.3).clip(0, 1)
    for directions, sight in zip(values, sights, strict=True):
        if sight.overlooked is not None:
            directions *= ~sight.overlooked
    shape = len(sights), CHANNELS, HALF, HALF
    return _as_bytes(values).reshape(shape), _dilated(_as_bytes(reach).reshape(shape), _ROUND)


def _filtered(planes: np.ndarray, along_x: np.ndarray, along_y: np.ndarray | None = None) -> np.ndarray:
    return (along_x if along_y is None else along_y) @ (planes @ along_x.T)


def _dilated(planes: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    """Each of the planes (n, CHANNELS, y, x) by itself."""
    size = planes.shape[-1]
    row = np.zeros((size, planes.size // size**2, size + len(kernel) // 2), np.uint8)
    row[..., :size] = planes.reshape(-1, size, size).swapaxes(0, 1)
    return cv2.dilate(row.reshape(size, -1), kernel).reshape(row.shape)[..., :size].swapaxes(0, 1).reshape(planes.shape)


def _as_bytes(values: np.ndarray) -> np.ndarray:
    return cv2.convertScaleAbs(values.reshape(len(values), -1), alpha=FULL).reshape(values.shape)


def _both_signs(colour: np.ndarray) -> np.ndarray:
    """Each channel and its opposite, as bytes, so that too little shows as well as too much."""
    levels = _as_bytes(np.minimum(np.maximum(colour + _NEUTRAL, 0), 1))
    return np.concatenate([levels, FULL - levels], axis=1)


def _joined(*lenses: np.ndarray) -> np.ndarray:
    return np.concatenate([lens.reshape(len(lens), -1) for lens in lenses], axis=1)
