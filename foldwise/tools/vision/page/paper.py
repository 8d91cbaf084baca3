"""The colour of the paper, under a whole page and around one figure."""

import cv2
import numpy as np

from foldwise.schema.page import Blob, Colour
from foldwise.tools.geometry import boxes, polygons
from foldwise.tools.vision.page import masks
from foldwise.tools.vision.page.parameters import PAPER

_BORDER = np.pad(np.zeros((PAPER.thumbnail - 2 * PAPER.border,) * 2, bool), PAPER.border, constant_values=True)
_BORDER_PIXELS = np.count_nonzero(_BORDER)
_Y, _X = np.mgrid[-1 : 1 : PAPER.thumbnail * 1j, -1 : 1 : PAPER.thumbnail * 1j]
_QUADRATICS = np.stack([np.ones_like(_X), _X, _Y, _X * _X, _X * _Y, _Y * _Y]).reshape(6, -1)
_NEAR = cv2.GaussianBlur(np.eye(PAPER.thumbnail, dtype=np.float32), (1, 0), 0, sigmaY=PAPER.creep[2])
"""A blur along one axis. On so small a picture, products with it take a fraction of OpenCV's time."""
WHITE_PAPER = np.broadcast_to(np.uint8(255), (1, 1, 3))


def estimate_paper(pixels: np.ndarray) -> np.ndarray:
    """The colour of the bare paper: a small RGB picture to stretch over the page, or one pixel if it is even."""
    small = cv2.resize(pixels, (PAPER.thumbnail,) * 2, interpolation=cv2.INTER_NEAREST_EXACT)
    if np.count_nonzero(masks.near_to(small, (255, 255, 255), 0) & _BORDER) > PAPER.flat * _BORDER_PIXELS:
        return WHITE_PAPER
    small = masks.rgb_of(small).astype(np.float32)
    edge = small.reshape(-1, 3).compress(_BORDER.ravel(), axis=0)
    order = (edge @ np.ones(3, np.float32)).argsort()
    bright = edge[order[int(PAPER.bright * len(order))]]
    colour = bright if bright.max() >= PAPER.dark else edge[order[len(order) // 2]]
    if np.count_nonzero(cv2.inRange(edge[None], colour - 2, colour + 2)) > PAPER.flat * len(edge):
        return colour.astype(np.uint8).reshape(1, 1, 3)
    uneven = _uneven_paper(np.ascontiguousarray((small - colour).transpose(2, 0, 1)))
    return (cv2.merge(list(uneven)) + colour).clip(0, 255).astype(np.uint8)


def _uneven_paper(planes: np.ndarray) -> np.ndarray:
    """How far the paper is from its usual colour, given how far a thumbnail's red, green and blue are."""
    levels = planes.reshape(3, -1)
    fitted, reach = np.zeros_like(levels), _BORDER.ravel()
    for tolerance in PAPER.tolerances:
        rows = _QUADRATICS * (reach & (abs(levels - fitted).max(axis=0) < tolerance * PAPER.same))
        weights = polygons.solve(rows @ _QUADRATICS.T + 0.05 * np.eye(6), rows @ levels.T.astype(float))
        fitted, reach = weights.T @ _QUADRATICS, reach | (tolerance == 1)
    # Lamps and hands cast light and shade that no quadratic follows, so the fit then creeps along the bare paper.
    rounds, near_enough, _ = PAPER.creep
    fitted = fitted.reshape(planes.shape).astype(np.float32)
    for _ in range(rounds):
        gaps = planes - fitted
        bare = (abs(gaps).max(axis=0) < near_enough).astype(np.float32)
        fitted += _NEAR @ (gaps * bare) @ _NEAR.T / (_NEAR @ bare @ _NEAR.T + 0.02)
    return fitted


def is_grain(pixels: np.ndarray) -> bool:
    """Whether no part is even enough to be paper, as in static or gravel."""
    tiles, rows, levels = PAPER.grain
    sample = pixels[:: max(1, len(pixels) // rows)]
    green = sample[..., 1] if pixels.ndim == 3 else sample
    steps = cv2.absdiff(green, np.roll(green, 1, axis=1))
    return bool(cv2.resize(steps, (tiles, tiles), interpolation=cv2.INTER_AREA).min() > levels)


def is_textured(pixels: np.ndarray) -> bool:
    """Whether hardly any of it is bare, as with wood, bricks or finely squared paper."""
    side, reach, levels, share = PAPER.textured
    scale = 1 / max(1, min(round(max(pixels.shape[:2]) / side), *pixels.shape[:2]))
    grey = cv2.resize(masks.grey_of(pixels), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return bool(np.mean(cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, masks.square(reach)) < levels) < share)


def is_patterned(pixels: np.ndarray) -> bool:
    """Whether broad stripes run off all four sides, as a cloth's do. The lines of squared paper are too thin."""
    side, levels, changes = PAPER.patterned
    grey = cv2.resize(masks.grey_of(pixels), (side, side), interpolation=cv2.INTER_AREA)
    rims = cv2.medianBlur(grey, 3).astype(int)
    steps = (abs(rim[2:] - rim[:-2]) > levels for rim in (*rims[[0, -1]], *rims.T[[0, -1]]))
    return all(np.count_nonzero(each[1:] & ~each[:-1]) >= changes for each in steps)


def paper_around(pixels: np.ndarray, blob: Blob) -> tuple[Colour, complex]:
    """The colour just outside a figure, and the share by which it brightens with each pixel right and down."""
    if min(blob.paper) == 255 and _has_white_margin(pixels, blob):
        return blob.paper, 0j
    expected, (ring, colours) = blob.paper, _ring(pixels, blob.outline)
    # A tight frame or crop can take up most of the ring.
    if len(ring) < 32 or np.count_nonzero(abs(colours - expected).max(axis=1) <= 1) > PAPER.flat * len(ring):
        return expected, 0j
    levels = colours.sum(axis=1)
    usual = np.sort(levels)[int(PAPER.usual * len(levels))]
    bare = abs(levels - usual) <= 0.1 * usual + PAPER.same
    middle = boxes.middle(blob.box) - 0.5 - 0.5j
    basis = np.stack([np.ones(len(ring)), (ring - middle).real, (ring - middle).imag], axis=1)[bare]
    plane = polygons.solve(basis.T @ basis + np.diag([1e-6, 100, 100]), basis.T @ colours[bare])
    if bare.mean() < PAPER.bare or (basis @ plane - colours[bare]).std() > PAPER.same / 3:
        plane = np.array([np.median(colours[bare], axis=0), (0, 0, 0), (0, 0, 0)])
    red, green, blue = plane[0].round().clip(0, 255).astype(int).tolist()
    if max(red, green, blue) < PAPER.dark <= max(expected) and bare.mean() < PAPER.bare_dark:
        return expected, 0j
    return (red, green, blue), complex(*plane[1:].sum(axis=1)) / max(plane[0].sum(), 3 * PAPER.dark)


def _has_white_margin(pixels: np.ndarray, blob: Blob) -> bool:
    """All round its box. A tinted card or a shade would cross that line."""
    (left, top, right, bottom), clear = blob.box, round(PAPER.ring[0])
    window = pixels[max(top - clear, 0) : bottom + clear, max(left - clear, 0) : right + clear]
    sides = window[:: len(window) - 1], window[:, :: window.shape[1] - 1]
    return not any(side.tobytes().strip(b"\xff") for side in sides)


def _ring(pixels: np.ndarray, outline: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Points just outside an outline, as far as they are in the picture, and their colours."""
    rim = outline[:: max(1, len(outline) // 64)]
    chords = polygons.following(rim) - polygons.preceding(rim)
    lengths = abs(chords) + 1e-9
    ring = rim + chords * (1j * (PAPER.ring[0] + PAPER.ring[1] * float(lengths.sum()) / len(rim)) / lengths)
    # As unsigned numbers, places before the picture's edge lie far beyond it.
    x, y = np.rint(ring.view(float)).astype(int).view(np.uint).reshape(-1, 2).T
    shown = (x < pixels.shape[1]) & (y < pixels.shape[0])
    colours = pixels[y[shown], x[shown]].astype(float)
    return ring[shown], colours if pixels.ndim == 3 else colours[:, None].repeat(3, axis=1)


def stands_on_paper(pixels: np.ndarray, blob: Blob) -> bool:
    """Whether there is an even ground around it. A patch of a photograph has none."""
    _, colours = _ring(pixels, blob.outline)
    levels, least = PAPER.ground
    return bool(np.count_nonzero(abs(np.diff(colours, axis=0)).max(axis=1) < levels) >= least)


def is_backdrop(pixels: np.ndarray, outline: np.ndarray, paper: Colour) -> bool:
    """Whether a figure covers its coloured paper, so that the paper's colour is not in the figure's own."""
    if max(paper) < PAPER.dark or max(paper) - min(paper) < PAPER.tinted:
        return False
    rim = polygons.resample(outline, 64)
    inner = rim - 1.2j * (polygons.following(rim) - polygons.preceding(rim)) / 2
    rows, columns = (
        part.astype(int).clip(0, size - 1) for part, size in zip((inner.imag, inner.real), pixels.shape, strict=False)
    )
    gaps = pixels[rows, columns].astype(int) - paper
    outshines = (gaps.max(axis=1) > PAPER.brighter[0]).mean() > PAPER.brighter[1]
    return bool(outshines and (abs(gaps).max(axis=1) < PAPER.alike[0]).mean() < PAPER.alike[1])


def is_dark_backdrop(pixels: np.ndarray, outlines: list[np.ndarray], paper: Colour) -> bool:
    """Whether these shapes are light things on a dark ground, and no negative, which shows its paper between lines."""
    if max(paper) >= PAPER.dark:
        return False
    corners = [polygons.to_pairs(outline).round().astype(np.int32) for outline in outlines]
    left, top, width, height = cv2.boundingRect(np.concatenate(corners).clip(0))
    window = pixels[top : top + height, left : left + width]
    within = masks.inside([points - np.array((left, top), np.int32) for points in corners], masks.grey_of(window))
    levels, share = PAPER.negative
    bare = masks.near_to(window, paper, levels - 1)
    return cv2.countNonZero(bare & within) < share * cv2.countNonZero(within)


def on_white(pixels: np.ndarray, paper: Colour) -> np.ndarray:
    """Floats from 0 to 1, as if drawn on white paper. The pixels are RGB, or on grey paper they may be one plane."""
    if min(paper) == 255:
        return pixels.astype(np.float32) * (1 / 255)
    colour = np.array(paper, np.float32)
    if max(paper) < PAPER.dark:
        colour, pixels = 255 - colour, 255 - pixels
    gain = 1 / np.maximum(colour, PAPER.weakest_channel * colour.max())
    levels = pixels.astype(np.float32)
    return np.minimum(levels * gain[0] if pixels.ndim == 2 else cv2.transform(levels, np.diag(gain)), 1.0)
