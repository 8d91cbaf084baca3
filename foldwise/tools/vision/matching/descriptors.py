"""The descriptor of a rectified pattern, which survives a change of pen or a small shift.

A descriptor has three feature channels: exact colours, broad tones, and the directions of lines. Each gives `values`,
what is at each place, and `reach`, the most of it nearby. Two patterns differ where one exceeds the other's reach.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import cv2
import numpy as np

from foldwise.tools.vision.matching.parameters import FEATURES

SIZE = 40
"""Pixels across a rectified square, or a symbol by itself. Tones and lines have half of any pattern's size."""
TRIANGLE_SIZE = 60
"""A triangle leaves its symbol little more than half of its width, so it needs more pixels for as close a look."""
PLANES = 6
"""Of every channel. For lines they are directions 30 degrees apart, which squares and triangles map to each other."""
FULL = 200
"""The byte that stands for 1."""
ANGLES = np.pi * np.arange(PLANES) / PLANES
_TUNING = np.stack([np.cos(2 * ANGLES), np.sin(2 * ANGLES)], axis=1).astype(np.float32)
_ROUND = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
_OPPONENT = np.array([(0.3, 0.45, 0.25), (-0.7, 0.7, 0), (-0.35, -0.35, 0.7)], np.float32)
"""Ink in red, green and blue to darkness, red against green, and yellow against blue."""
_NEUTRAL = np.array([0, 0.5, 0.5], np.float32)[:, None, None]


@cache
class _Filters:
    """Filters along one axis of a pattern of this size, as matrices.

    Those that are `framed` mirror one more place at each end, so that planes stay apart when taken as one long row.
    """

    def __init__(self, size: int) -> None:
        def matrix(weights: Any) -> np.ndarray:
            return cv2.filter2D(np.eye(size, dtype=np.float32), -1, np.array(weights, np.float32).reshape(-1, 1))

        def framed(rows: np.ndarray) -> np.ndarray:
            return np.pad(rows, ((1, 1), (0, 0)), "reflect")

        self.halve = np.eye(size // 2, dtype=np.float32).repeat(2, axis=1) / 2
        self.smooth = framed(matrix(cv2.getGaussianKernel(5, FEATURES.blur[0])))
        tone, line = (self.halve @ matrix(cv2.getGaussianKernel(7, sigma)) for sigma in FEATURES.blur[1:])
        self.tone, self.line = framed(tone), np.pad(line, ((0, 0), (1, 1)))
        self.near = matrix(np.ones(9)) + 1e-4
        places = PLANES * np.square([size, size // 2, size // 2])
        self.noise = np.repeat(FULL * np.array(FEATURES.noise), places).astype(np.uint8)


@dataclass(frozen=True)
class Channels:
    """Bytes, flat along the last axis: the fine channel as (PLANES, y, x), then tones and lines at half its size."""

    values: np.ndarray
    reach: np.ndarray

    def at(self, index: np.ndarray | int) -> "Channels":
        """Along the first axis."""
        return Channels(self.values.take(index, axis=0), self.reach.take(index, axis=0))


@dataclass(frozen=True)
class Pattern:
    """A rectified pattern, and how to take it."""

    planes: np.ndarray
    """Red, green and blue."""
    light: np.ndarray
    """The colour that counts as white."""
    known: np.ndarray
    """Where the pattern shows."""
    plain: bool = False
    overlooked: np.ndarray | None = None
    """Lines that do not count: (PLANES, places at half the size)."""


@dataclass(frozen=True, eq=False)
class Descriptor:
    planes: np.ndarray
    """Darkness and, unless it is grey, two hues, slightly blurred."""
    known: np.ndarray
    channels: Channels

    @cached_property
    def smooth(self) -> np.ndarray:
        """All three, and then where it is known: (y, x, 4)."""
        hues = np.zeros((3 - len(self.planes), *self.known.shape), np.float32)
        return cv2.merge([*self.planes, *hues, self.known.astype(np.float32)])


def describe(patterns: list[Pattern]) -> list[Descriptor]:
    """The patterns, all of one size, are so small that they are best worked on together: (pattern, plane, y, x)."""
    count, known = len(patterns), np.array([pattern.known for pattern in patterns])[:, None]
    filters = _Filters(known.shape[-1])
    colour = _colours(patterns)
    if is_covered := not known.all():
        colour = _spread(colour, known)
    colour[:, 0] *= (1 + FEATURES.pale_boost) / (colour[:, 0] + FEATURES.pale_boost)
    smooth = _filtered(colour, filters.smooth)
    values, reach = np.empty((2, count, len(filters.noise)), np.uint8)
    (fine, broad, lines), (near_fine, near_tones, near_lines) = _parts(values), _parts(reach)
    levels, most, least = _levels(smooth)
    _both_signs(fine, levels, levels)
    _both_signs(near_fine, most, least)
    # Hatching and stipple blur into a tone. Erosion wipes single strokes off.
    _, most, least = _levels(_filtered(colour, filters.tone))
    _both_signs(broad, least, most)
    _both_signs(near_tones, most, least)
    lines[:], near_lines[:] = _lines(smooth, known, patterns)
    if is_covered:
        # Unknown places claim nothing and allow anything.
        halved = _filtered(known.astype(np.float32), filters.halve) > 0.6
        for own, near, shown in (fine, near_fine, known), (broad, near_tones, halved), (lines, near_lines, halved):
            own &= (mask := np.uint8(255) * shown)
            near |= ~mask
    values = np.maximum(values, filters.noise) - filters.noise
    return [Descriptor(smooth[k, :, 1:-1, 1:-1], known[k, 0], Channels(values[k], reach[k])) for k in range(count)]


def _colours(patterns: list[Pattern]) -> np.ndarray:
    """Darkness and the two hues. Where all is grey the hues are left out, which spares two thirds of the work."""
    planes = np.array([pattern.planes for pattern in patterns])
    lights = np.array([pattern.light for pattern in patterns], np.float32)[..., None, None]
    if is_grey := (lights == lights[:, :1]).all() and (planes == planes[:, :1]).all():
        planes, lights = planes[:, :1], lights[:, :1]
    ink = 1 - (planes if lights.min() == 1 else np.minimum(planes / lights, 1))
    return ink if is_grey else (_OPPONENT @ ink.reshape(len(ink), 3, -1)).reshape(ink.shape)


def _spread(planes: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Paint what is not known over with the colours next to it, so that it does not blur into the rest."""
    weight, near = known.astype(np.float32), _Filters(known.shape[-1]).near
    planes *= weight
    spread = _filtered(planes, near)
    spread *= (1 - weight) / (_filtered(weight, near) + 1e-9)
    return np.add(spread, planes, out=spread)


def _lines(framed: np.ndarray, known: np.ndarray, patterns: list[Pattern]) -> tuple[np.ndarray, np.ndarray]:
    count, half = len(patterns), known.shape[-1] // 2
    dx, dy = _slope(framed, 1, 2 * half + 2), _slope(framed, 2 * half + 2, 1)
    xx, xy, yy = (np.einsum("ncyx,ncyx->nyx", *pair) for pair in ((dx, dx), (dx, dy), (dy, dy)))
    weight = np.zeros_like(xx)
    weight[:, 1:-1, 1:-1] = known[:, 0]
    weight /= 8 * np.sqrt(xx + yy) + 64e-6
    doubled = _filtered(np.stack([(xx - yy) * weight, 2 * xy * weight], axis=1), _Filters(2 * half).line)
    doubled = doubled.reshape(count, 2, -1)
    length = np.sqrt((doubled * doubled).sum(axis=1, keepdims=True)) + 1e-6
    tuned = _TUNING @ (doubled / length)
    faintest = np.array([FEATURES.ripple if each.plain else FEATURES.faintest_line for each in patterns], np.float32)
    length /= np.maximum(FEATURES.full_line * length.max(axis=(1, 2)), faintest)[:, None, None]
    values = ((length - FEATURES.line_floor) / (1 - FEATURES.line_floor)).clip(0, 1) * (2 * tuned - 1).clip(0, 1)
    reach = np.minimum(FEATURES.line_reach * length, 1) * (1.1 * tuned + 0.3).clip(0, 1)
    directions = _as_bytes(values)
    for own, pattern in zip(directions, patterns, strict=True):
        if pattern.overlooked is not None:
            own *= ~pattern.overlooked
    row = np.zeros((half, count * PLANES, half + len(_ROUND) // 2), np.uint8)
    row[..., :half] = _as_bytes(reach).reshape(-1, half, half).swapaxes(0, 1)
    near = cv2.dilate(row.reshape(half, -1), _ROUND).reshape(half, count, PLANES, -1)[..., :half]
    return directions.reshape(count, PLANES, half, half), near.transpose(1, 2, 0, 3)


def _slope(framed: np.ndarray, along: int, across: int) -> np.ndarray:
    """Eight times the slope, by Sobel's filter.

    On planes this narrow, shifting them as one long row is several times quicker than OpenCV.
    """
    flat, slope = framed.ravel(), np.zeros(framed.size, np.float32)
    step = flat[2 * along :] - flat[: -2 * along]
    pairs = step[across:] + step[:-across]
    np.add(pairs[across:], pairs[:-across], out=slope[along + across : -along - across])
    return slope.reshape(framed.shape)


def _filtered(planes: np.ndarray, along: np.ndarray) -> np.ndarray:
    return along @ (planes.reshape(-1, planes.shape[-1]) @ along.T).reshape(*planes.shape[:-1], -1)


def _levels(framed: np.ndarray) -> list[np.ndarray]:
    """As bytes and without the frame: the planes, and the most and the least of each nearby."""
    levels = _as_bytes((framed + _NEUTRAL[: framed.shape[1]]).clip(0, 1))
    return [each[..., 1:-1, 1:-1] for each in (levels, _nearby(np.maximum, levels), _nearby(np.minimum, levels))]


def _both_signs(channel: np.ndarray, plus: np.ndarray, minus: np.ndarray) -> None:
    """Fill it with planes and with their opposites, so that too little shows as well as too much."""
    channel[:] = FULL // 2
    channel[:, : plus.shape[1]] = plus
    channel[:, PLANES // 2 :][:, : plus.shape[1]] = minus
    np.subtract(FULL, channel[:, PLANES // 2 :], out=channel[:, PLANES // 2 :])


def _parts(rows: np.ndarray) -> list[np.ndarray]:
    """The three channels, as views of shape (pattern, PLANES, y, x)."""
    small = rows.shape[1] // 6
    half = round((small / PLANES) ** 0.5)
    spans = (0, 4, 2 * half), (4, 5, half), (5, 6, half)
    return [rows[:, start * small : stop * small].reshape(-1, PLANES, size, size) for start, stop, size in spans]


def _nearby(extreme: np.ufunc, framed: np.ndarray) -> np.ndarray:
    """Over each 3 x 3 places."""
    flat = framed.flatten()
    for step in (1, framed.shape[-1]):
        pairs = extreme(flat[step:], flat[:-step])
        extreme(pairs[step:], pairs[:-step], out=flat[step:-step])
    return flat.reshape(framed.shape)


def _as_bytes(values: np.ndarray) -> np.ndarray:
    return cv2.convertScaleAbs(values.reshape(len(values), -1), alpha=FULL).reshape(values.shape)
