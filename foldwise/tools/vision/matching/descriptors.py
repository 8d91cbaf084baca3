"""The descriptor of a rectified pattern, which survives a change of pen or a small shift.

A descriptor has three feature channels: exact colours, broad tones, and the directions of lines. For each feature it
holds a claim, which is how much of it is at a place, and a limit, which is `~` the most of it nearby. Two patterns
differ where the claim of one exceeds `~` the limit of the other.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

import cv2
import numpy as np

from foldwise.tools.vision.matching.parameters import FEATURES

SIZE = 40
"""Pixels across a rectified square, or a symbol by itself. Tones and lines have half of any pattern's size."""
TRIANGLE_SIZE = 60
"""A triangle leaves its symbol little more than half of its width, so it needs more pixels for as close a look."""
GRID = 5
"""Differences are kept for GRID x GRID blocks of the view's face."""
PLANES = 6
"""The features of every channel: each colour and its opposite, darkness first, or lines in directions 30 degrees apart.

Squares and triangles map those directions to each other.
"""
_LINES = 2
"""The last channel."""
FULL = 200
"""The range of a feature, which is a signed byte centred on 0."""
_UNKNOWN = -128
"""Claims nothing and allows anything."""
ANGLES = np.pi * np.arange(PLANES) / PLANES
_TUNING = np.stack([np.cos(2 * ANGLES), np.sin(2 * ANGLES)], axis=1).astype(np.float32)
_ROUND = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
_OPPONENT = np.array([(0.3, 0.45, 0.25), (-0.7, 0.7, 0), (-0.35, -0.35, 0.7)], np.float32)
"""Ink in red, green and blue to darkness, red against green, and yellow against blue."""
_NEUTRAL = np.array([0, 0.5, 0.5], np.float32)[:, None, None]
_NOISE = [round(FULL * each) for each in FEATURES.noise]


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


@dataclass(frozen=True, eq=False)
class Pattern:
    """A rectified pattern, and how to take it."""

    planes: np.ndarray
    """Red, green and blue, or one of grey."""
    light: np.ndarray | None
    """The colour that counts as white, if another does."""
    known: np.ndarray
    """Where the pattern shows."""
    plain: bool = False
    overlooked: np.ndarray | None = None
    """Lines that do not count: (PLANES, places at half the size)."""
    colour: np.ndarray | None = None
    """Its one colour, if it has no other wherever it shows."""


@dataclass(frozen=True, eq=False)
class Descriptor:
    planes: np.ndarray
    """Darkness and, unless it is grey, two hues, slightly blurred."""
    known: np.ndarray
    channels: list[np.ndarray]
    """Colours, then tones and lines at half the size: (feature, claim or limit, y, x). Grey ones may lack the hues."""


def describe(patterns: list[Pattern]) -> list[Descriptor]:
    """The patterns, all of one size, are so small that they are best worked on together: (pattern, plane, y, x)."""
    described: dict[Pattern, Descriptor] = {}
    for is_even, fill in (False, _fill_patterned), (True, _fill_even):
        if not (alike := [pattern for pattern in patterns if (pattern.colour is not None) == is_even]):
            continue
        known = np.array([pattern.known for pattern in alike])[:, None]
        size, colours = known.shape[-1], 2 * max(len(pattern.planes) for pattern in alike)
        shapes = (colours, size), (colours, size // 2), (PLANES, size // 2)
        fine, broad, lines = (np.empty((len(alike), planes, 2, side, side), np.int8) for planes, side in shapes)
        smooth = fill(alike, known, fine, broad, lines)
        if not known.all():
            halved = _filtered(known.astype(np.float32), _Filters(size).halve) > 0.6
            # The greatest byte where it is shown, and the least elsewhere.
            full, half = ((-shown.view(np.int8) ^ _UNKNOWN)[:, None] for shown in (known, halved))
            for channel, ceiling in (fine, full), (broad, half), (lines, half):
                np.minimum(channel, ceiling, out=channel)
        for k, pattern in enumerate(alike):
            own = [fine[k], broad[k], lines[k]]
            described[pattern] = Descriptor(smooth[k, : len(pattern.planes)], pattern.known, own)
    return [described[pattern] for pattern in patterns]


def bounds_of(descriptors: list[Descriptor], channel: int, hued: bool) -> np.ndarray:
    """One channel of them all. Unless `hued`, darkness and its opposite are the only colours."""
    own = [each.channels[channel] for each in descriptors]
    if channel == _LINES:
        return np.array(own)
    return np.array([_with_hues(each, _NOISE[channel]) if hued else each[:2] for each in own])


def _with_hues(bounds: np.ndarray, noise: int) -> np.ndarray:
    """Grey has no hue wherever it is shown. There a limit on darkness is above the least byte."""
    if len(bounds) == PLANES:
        return bounds
    neutral = np.where(bounds[0, 1] > _UNKNOWN, np.array([-noise, ~0], np.int8)[:, None, None], _UNKNOWN)
    return np.concatenate([bounds, np.broadcast_to(neutral, (PLANES - 2, *neutral.shape))])


def _fill_patterned(
    patterns: list[Pattern], known: np.ndarray, fine: np.ndarray, broad: np.ndarray, lines: np.ndarray
) -> np.ndarray:
    """Fill the three channels, and return the smooth planes."""
    weight, filters = known.astype(np.float32), _Filters(known.shape[-1])
    colour = _colours(patterns, [pattern.planes for pattern in patterns])
    colour = _boosted(colour if known.all() else _spread(colour, weight))
    smooth = _filtered(colour, filters.smooth)
    levels, most, least = _levels(smooth)
    _both_signs(fine, _NOISE[0], (levels, levels), (most, least))
    # Hatching and stipple blur into a tone. Erosion wipes single strokes off.
    _, most, least = _levels(_filtered(colour, filters.tone))
    _both_signs(broad, _NOISE[1], (least, most), (most, least))
    directions, near = _lines(smooth, weight, patterns)
    lines[:, :, 0], lines[:, :, 1] = _centred(directions) - _NOISE[2], ~_centred(near)
    return smooth[..., 1:-1, 1:-1]


def _fill_even(
    patterns: list[Pattern], known: np.ndarray, fine: np.ndarray, broad: np.ndarray, lines: np.ndarray
) -> np.ndarray:
    """The same for faces of one colour, which no filter changes and which have no line."""
    colour = _boosted(_colours(patterns, [np.array(pattern.colour)[:, None, None] for pattern in patterns]))
    levels = _quantised(colour)
    for channel, noise in (fine, _NOISE[0]), (broad, _NOISE[1]):
        _both_signs(channel, noise, (levels, levels), (levels, levels))
    lines[:, :, 0], lines[:, :, 1] = -FULL // 2 - _NOISE[2], ~(-FULL // 2)
    return colour * np.ones(known.shape[-2:], np.float32)


def _colours(patterns: list[Pattern], planes: list[np.ndarray]) -> np.ndarray:
    """Darkness and the two hues. Where all is grey the hues are left out, which spares two thirds of the work."""
    colours = max(map(len, planes))
    ink = np.empty((len(planes), colours, *planes[0].shape[1:]), np.float32)
    for own, pattern, given in zip(ink, patterns, planes, strict=True):
        own[:] = given if pattern.light is None else given / pattern.light[:, None, None]
    np.maximum(np.subtract(1, ink, out=ink), 0, out=ink)
    return ink if colours == 1 else (_OPPONENT @ ink.reshape(len(ink), 3, -1)).reshape(ink.shape)


def _boosted(colour: np.ndarray) -> np.ndarray:
    colour[:, 0] *= (1 + FEATURES.pale_boost) / (colour[:, 0] + FEATURES.pale_boost)
    return colour


def _spread(planes: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Paint what is not known over with the colours next to it, so that it does not blur into the rest."""
    near = _Filters(known.shape[-1]).near
    planes *= known
    spread = _filtered(planes, near)
    spread *= (1 - known) / (_filtered(known, near) + 1e-9)
    return np.add(spread, planes, out=spread)


def _lines(framed: np.ndarray, known: np.ndarray, patterns: list[Pattern]) -> tuple[np.ndarray, np.ndarray]:
    """How much line there is in each direction, and the most of it nearby, from 0 to `FULL`."""
    count, half = len(patterns), known.shape[-1] // 2
    dx, dy = _slope(framed, 1, 2 * half + 2), _slope(framed, 2 * half + 2, 1)
    xx, xy, yy = (np.einsum("ncyx,ncyx->nyx", *pair) for pair in ((dx, dx), (dx, dy), (dy, dy)))
    weight = np.zeros(xx.shape, np.float32)
    weight[:, 1:-1, 1:-1] = known[:, 0]
    weight /= np.sqrt(xx + yy) + 8e-6
    doubled = np.empty((2, *xx.shape), np.float32)
    np.multiply(np.subtract(xx, yy, out=xx), weight, out=doubled[0])
    np.multiply(np.add(xy, xy, out=xy), weight, out=doubled[1])
    doubled = _filtered(doubled, _Filters(2 * half).line).reshape(2, -1)
    length = np.sqrt(doubled[0] ** 2 + doubled[1] ** 2) + 8e-6
    tuned = (_TUNING @ (doubled / length)).reshape(PLANES, count, -1)
    faintest = np.array([FEATURES.ripple if each.plain else FEATURES.faintest_line for each in patterns], np.float32)
    length = length.reshape(count, -1)
    length /= np.maximum(FEATURES.full_line * length.max(axis=1), 8 * faintest)[:, None]
    values = np.maximum(tuned - 0.5, 0) * (2 * _unit((length - FEATURES.line_floor) / (1 - FEATURES.line_floor)))
    reach = _unit(1.1 * tuned + 0.3) * np.minimum(FEATURES.line_reach * length, 1)
    directions = _as_bytes(values).swapaxes(0, 1)
    for own, pattern in zip(directions, patterns, strict=True):
        if pattern.overlooked is not None:
            own[pattern.overlooked] = 0
    row = np.zeros((half, PLANES * count, half + len(_ROUND) // 2), np.uint8)
    row[..., :half] = _as_bytes(reach).reshape(-1, half, half).swapaxes(0, 1)
    near = cv2.dilate(row.reshape(half, -1), _ROUND).reshape(half, PLANES, count, -1)[..., :half]
    return directions.reshape(count, PLANES, half, half), near.transpose(2, 1, 0, 3)


def _unit(values: np.ndarray) -> np.ndarray:
    return np.minimum(np.maximum(values, 0, out=values), 1, out=values)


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
    """Plane by plane. One large product would wake BLAS's threads, which then spin on every other core."""
    return along @ planes @ along.T.copy()


def _levels(framed: np.ndarray) -> list[np.ndarray]:
    """As bytes and without the frame: the planes, and the most and the least of each nearby."""
    levels = _quantised(framed)
    return [each[..., 1:-1, 1:-1] for each in (levels, _nearby(np.maximum, levels), _nearby(np.minimum, levels))]


def _quantised(colour: np.ndarray) -> np.ndarray:
    return _centred(_as_bytes(colour if colour.shape[1] == 1 else _unit(colour + _NEUTRAL)))


def _both_signs(
    channel: np.ndarray, noise: int, claimed: tuple[np.ndarray, np.ndarray], near: tuple[np.ndarray, np.ndarray]
) -> None:
    """Fill it with planes and with their opposites, so that too little shows as well as too much."""
    plus, minus = channel[:, 0::2], channel[:, 1::2]
    plus[:, :, 0], plus[:, :, 1] = claimed[0] - noise, ~near[0]
    minus[:, :, 0], minus[:, :, 1] = -noise - claimed[1], near[1] - 1


def _nearby(extreme: np.ufunc, framed: np.ndarray) -> np.ndarray:
    """Over each 3 x 3 places."""
    flat = framed.flatten()
    for step in (1, framed.shape[-1]):
        pairs = extreme(flat[step:], flat[:-step])
        extreme(pairs[step:], pairs[:-step], out=flat[step:-step])
    return flat.reshape(framed.shape)


def _as_bytes(values: np.ndarray) -> np.ndarray:
    return cv2.convertScaleAbs(values.reshape(len(values), -1), alpha=FULL).reshape(values.shape)


def _centred(levels: np.ndarray) -> np.ndarray:
    return levels.view(np.int8) - FULL // 2
