"""Squares on one ruling: outlined, shaded or dashed, with or without squared paper behind them."""

from dataclasses import dataclass
from itertools import compress, product

import cv2
import numpy as np

from foldwise.schema.page import Box, Page, Search
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.polyominoes import Cell, neighbours
from foldwise.tools.vision.fitting.outline_parameters import SQUARED
from foldwise.tools.vision.page import masks

_PHASES = 24
_ALONG = np.linspace(0.14, 0.86, 36)[:, None]
_ACROSS = np.linspace(-SQUARED.on_line, SQUARED.on_line, 25)
_WORKING_SIDE = 700
"""Pixels. Larger pictures are reduced to it."""


@dataclass(frozen=True)
class Squared:
    corners: dict[Cell, np.ndarray]
    """Of each cell of the ruling and of one more all round, in the picture, anticlockwise from the lower left."""
    drawn: set[Cell]
    """Those with a line of any kind on every side."""
    outlined: set[Cell]
    """Those that bold, whole lines shut in."""
    shaded: set[Cell]
    printed: set[Cell]
    """Those with some print on their ground."""
    box: Box


def read_squared(page: Page, within: Box | None = None) -> Squared | None:
    """The largest drawing there, if its lines lie on a ruling of squares."""
    ink, (left, top, right, bottom) = page.ink(Search()), within or page.box
    shrink = round(page.box[2] / ink.mask.shape[1])
    window = np.s_[top // shrink : bottom // shrink, left // shrink : right // shrink]
    strength, mask = np.ascontiguousarray(ink.strength[window]), np.ascontiguousarray(ink.mask[window])
    if not mask.any():
        return None
    if (zoom := _WORKING_SIDE / max(mask.shape)) < 1:
        strength = cv2.resize(strength, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        mask = masks.above(cv2.resize(mask, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA), 60)
    if not mask.any() or mask.all():
        return None
    main, lines, turn = _linework(_unframed(mask), strength)
    points, slopes = _slopes(strength, lines)
    across, down = (_profile(points, slopes, turn * way) for way in (1, 1j))
    if not (rulings := _rulings(across, down)):
        return None
    xs, ys = rulings[0], rulings[1][::-1]
    corners = {
        (x, y): turn * (xs[[x, x + 1, x + 1, x]] + 1j * ys[[y, y, y + 1, y + 1]])
        for x, y in product(range(len(xs) - 1), range(len(ys) - 1))
    }
    outlines = np.array(list(corners.values()))
    inked, weight = (dict(zip(product(corners, range(4)), each, strict=True)) for each in _sides(strength, outlines))
    dashed, whole = SQUARED.drawn
    bold = SQUARED.bold * max((weight[side] for side in inked if inked[side] > whole), default=0)
    open_air = _reached(corners, {side for side in inked if inked[side] > whole and weight[side] >= bold})
    tones = _tones(grounds := _inner(strength, outlines))
    shaded = set(compress(corners, tones > tones.min() + SQUARED.shaded))
    drawn = {cell for cell in corners if all(inked[cell, k] > dashed for k in range(4))} | shaded
    printed = set(compress(corners, np.ptp(grounds, axis=(1, 2)) > 2 * SQUARED.faintest))
    if any(_inner(main, corners[cell][None]).mean() > SQUARED.stray for cell in printed - drawn):
        return None
    scale = shrink / min(zoom, 1)
    x, y, width, height = (round(scale * edge) for edge in cv2.boundingRect(lines))
    corners = {cell: (each + 0.5 + 0.5j) * scale - 0.5 - 0.5j + complex(left, top) for cell, each in corners.items()}
    box = left + x, top + y, left + x + width, top + y + height
    return Squared(corners, drawn, set(corners) - open_air, shaded, printed, box)


def _linework(mask: np.ndarray, strength: np.ndarray) -> tuple[np.ndarray, np.ndarray, complex]:
    """The largest piece of ink; that with the dashes that lead from it, less any lettering; and how it leans."""
    # A fill would join the lettering on it to the lines.
    broadest = masks.square(round(SQUARED.dash * max(cv2.boundingRect(mask)[2:])) + 2)
    strokes = masks.above(cv2.morphologyEx(strength, cv2.MORPH_TOPHAT, broadest), SQUARED.faintest)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask & (strokes | masks.grow(255 - mask, 2)))
    sizes = stats[:, 2:4] * (np.arange(len(stats)) > 0)[:, None]
    main = int(sizes.prod(axis=1).argmax())
    side = max(sizes[main].max(), max(cv2.boundingRect(mask)[2:]) / 2)
    is_line = (sizes.min(axis=1) <= SQUARED.dash * side + 2) | (sizes.max(axis=1) > SQUARED.character * side)
    is_line[0], is_line[main] = False, True
    groups = cv2.connectedComponents(masks.grow(mask, round(SQUARED.gap * side / 2) + 1))[1]
    own = labels == main
    lines = np.uint8(255) * (is_line[labels] & (groups == groups[own][0]))
    outline = polygons.to_complex(cv2.approxPolyDP(masks.outlines(own.view(np.uint8))[0], side / 60 + 1, True))
    chords = polygons.following(outline) - outline
    votes = chords**4 / (abs(chords) ** 2 + 1e-9)
    agreeing = votes[(votes * votes.sum().conjugate()).real > 0.9 * abs(votes) * abs(votes.sum())]
    return np.uint8(255) * own, lines, complex(np.exp(0.25j * np.angle(agreeing.sum())))


def _unframed(mask: np.ndarray) -> np.ndarray:
    """A frame is one whole, thin line round everything else."""
    outer = max(masks.outlines(mask), key=cv2.contourArea)
    hull = masks.inside([cv2.convexHull(outer)], mask)
    rest = cv2.floodFill(mask.copy(), None, outer[0, 0].tolist(), 0, flags=8)[1]
    within = masks.shrink(hull, round(SQUARED.dash * max(mask.shape)) + 2)
    side = max((max(cv2.boundingRect(each)[2:]) for each in masks.outlines(rest & hull)), default=0)
    is_frame = not (cv2.subtract(mask, rest) & within).any() and side > SQUARED.character * max(
        cv2.boundingRect(outer)[2:]
    )
    return rest if is_frame else mask


def _slopes(strength: np.ndarray, lines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The points of the lines at which the ink changes, and how it does."""
    across, down = cv2.spatialGradient(cv2.GaussianBlur(strength, (0, 0), 0.8))
    at = np.flatnonzero((masks.grow(lines, 1) > 0) & (abs(across) + abs(down) >= 2 * SQUARED.faintest))
    y, x = np.divmod(at, lines.shape[1])
    return x + 1j * y, across.take(at).astype(np.float32) + 1j * down.take(at).astype(np.float32)


def _profile(points: np.ndarray, slopes: np.ndarray, way: complex) -> tuple[np.ndarray, np.ndarray]:
    """Places along an axis, a pixel apart, and at each the length of the edges that run across it."""
    slopes = slopes / way / 4
    is_across = (abs(slopes.real) > 3 * abs(slopes.imag)) & (abs(slopes.real) > SQUARED.faintest / 2)
    places = (points[is_across] / way).real.round().astype(int)
    first = places.min(initial=0 if not len(places) else places[0])
    lengths = np.bincount(places - first, minlength=1).astype(float)
    # Hatching, stipple and stray strokes add a little everywhere.
    return np.arange(len(lengths)) + first, np.maximum(lengths - np.quantile(lengths, 0.55), 0)


def _rulings(*profiles: tuple[np.ndarray, np.ndarray]) -> list[np.ndarray]:
    """For each axis, where the lines are. The widest spacing that explains the ink is taken."""
    extent = max(len(places) for places, _ in profiles)
    if extent < 2 * SQUARED.smallest or not all(lengths.any() for _, lengths in profiles):
        return []
    spacings = np.geomspace(max(extent / SQUARED.most_lines, SQUARED.smallest), extent / 1.8, 110)
    votes = []
    for places, lengths in profiles:
        steps, weights = places[lengths > 0] / spacings[:, None], lengths[lengths > 0] / lengths.sum()
        phases = ((steps - np.floor(steps)) * _PHASES).astype(int) + _PHASES * np.arange(len(spacings))[:, None]
        shares = np.bincount(phases.ravel(), np.tile(weights, len(spacings)), _PHASES * len(spacings))
        apart = abs((np.arange(_PHASES)[:, None] - np.arange(_PHASES)) / _PHASES % 1 - 0.5)
        votes.append(shares.reshape(-1, _PHASES) @ np.clip(2 - (0.5 - apart) / SQUARED.on_line, 0, 1))
    oblong = abs(np.log(spacings[:, None] / spacings))
    both = np.minimum.outer(*(each.max(axis=1) for each in votes)) * (oblong < np.log(SQUARED.oblong))
    if both.max() < SQUARED.ruled:
        return []
    widest = np.argwhere(both > both.max() - SQUARED.finer).sum(axis=1).max()
    indices = np.arange(len(spacings))
    near = np.add.outer(indices, indices) > widest - 2 * np.log(1.4) / np.log(spacings[1] / spacings[0])
    total = np.add.outer(*(each.max(axis=1) for each in votes)) - oblong / 10
    chosen = np.unravel_index((total * near * (both > 0)).argmax(), both.shape)
    return [
        _lines(*profile, spacings[k], (int(each[k].argmax()) + 0.5) / _PHASES)
        for profile, each, k in zip(profiles, votes, chosen, strict=True)
    ]


def _lines(places: np.ndarray, lengths: np.ndarray, spacing: float, phase: float) -> np.ndarray:
    """Each line where its own ink is, with room for one more cell at either end."""
    steps = places / spacing - phase
    nearest, weights = steps.round().astype(int), lengths * (abs(steps - steps.round()) < 2 * SQUARED.on_line)
    found = [k for k in np.unique(nearest) if weights[nearest == k].sum() > SQUARED.drawn[0] * spacing] or [nearest[0]]
    shifts = [(weights * (steps - k))[nearest == k].sum() / (weights[nearest == k].sum() + 1e-9) for k in found]
    every = np.arange(found[0] - 1, found[-1] + 2)
    return (every + np.interp(every, found, shifts) + phase) * spacing


def _sample(strength: np.ndarray, points: np.ndarray) -> np.ndarray:
    grid = polygons.to_pairs(points.reshape(len(points), -1))
    return cv2.remap(strength, grid, None, cv2.INTER_LINEAR).reshape(points.shape).astype(float)  # type: ignore[call-overload]


def _sides(strength: np.ndarray, outlines: np.ndarray) -> tuple[list[float], list[float]]:
    """For each side of each cell in turn: the share of it that is drawn, and how much ink its line has."""
    starts, ends = outlines.reshape(-1, 1, 1), np.roll(outlines, -1, axis=1).reshape(-1, 1, 1)
    levels = _sample(strength, starts + (ends - starts) * (_ALONG + 1j * _ACROSS))
    rise = levels - levels.min(axis=2, keepdims=True)
    # Only where the ink stands in line, which leaves out the strokes of a large letter.
    crest = abs(np.arange(len(_ACROSS)) - rise.mean(axis=1).argmax(axis=1)[:, None]) <= 3
    heights = (rise * crest[:, None]).max(axis=2)
    bar = np.maximum(SQUARED.faintest, heights.max(axis=1, keepdims=True) / 2)
    return (heights > bar).mean(axis=1).tolist(), np.median(heights, axis=1).tolist()


def _reached(corners: dict[Cell, np.ndarray], walls: set[tuple[Cell, int]]) -> set[Cell]:
    """The cells to which a way leads from outside."""
    reached = [(0, 0)]
    for cell in reached:
        for k, other in enumerate(neighbours(cell)):
            if other in corners and other not in reached and (cell, (k + 1) % 4) not in walls:
                reached.append(other)
    return set(reached)


def _inner(strength: np.ndarray, outlines: np.ndarray) -> np.ndarray:
    """A square of samples from each cell."""
    steps = np.linspace(SQUARED.inset, 1 - SQUARED.inset, 36)
    first, second, _, last = outlines.T[..., None, None]
    return _sample(strength, first + (second - first) * steps + (last - first) * steps[:, None])


def _tones(grounds: np.ndarray) -> np.ndarray:
    """Of each, in the palest but one of nine patches, so that hatching counts and a letter does not."""
    patches = grounds.reshape(-1, 3, 12, 3, 12).mean(axis=(2, 4)).reshape(-1, 9)
    return np.maximum(np.quantile(grounds, 0.3, axis=(1, 2)), np.sort(patches)[:, 1])
