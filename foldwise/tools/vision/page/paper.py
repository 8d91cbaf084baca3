"""Telling ink from paper, on tinted, unevenly lit or dark pages."""

from typing import Any

import cv2
import numpy as np

from foldwise.tools.geometry import polygons
from foldwise.tools.vision.page import masks

Colour = tuple[int, int, int]

DARK_PAPER = 90
"""Paper darker than this (of 255) is dark mode, and is read as its negative."""
_THUMBNAIL = 40
_BORDER = np.pad(np.zeros((_THUMBNAIL - 6,) * 2, bool), 3, constant_values=True)
_SAME_PAPER = 10
"""Levels by which a thumbnail pixel may differ from the fitted paper and still be paper."""


def estimate_paper(pixels: np.ndarray) -> np.ndarray:
    """The colour of the bare paper: a small RGB picture to stretch over the page, or one pixel if it is even."""
    small = cv2.resize(pixels, (_THUMBNAIL, _THUMBNAIL), interpolation=cv2.INTER_NEAREST_EXACT).astype(np.float32)
    edge = small.reshape(-1, 3).compress(_BORDER.ravel(), axis=0)
    # A tightly cropped figure covers much of the border, and is nearly always darker than its paper.
    order = (edge @ np.ones(3, np.float32)).argsort()
    bright = edge[order[int(0.8 * len(order))]]
    colour = bright if bright.max() >= DARK_PAPER else edge[order[len(order) // 2]]
    if np.count_nonzero(cv2.inRange(edge[None], colour - 2, colour + 2)) > 0.3 * len(edge):
        return colour.astype(np.uint8).reshape(1, 1, 3)
    y, x = np.mgrid[-1 : 1 : _THUMBNAIL * 1j, -1 : 1 : _THUMBNAIL * 1j]
    basis = np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], axis=-1)
    fitted, reach = np.broadcast_to(colour, small.shape), _BORDER
    for tolerance in (2.5, 1.5, 1, 1, 1):
        bare = reach & (abs(small - fitted).max(axis=2) < tolerance * _SAME_PAPER)
        rows = basis[bare]
        weights = np.linalg.solve(rows.T @ rows + 0.05 * np.eye(6), rows.T @ (small[bare] - colour))
        fitted, reach = colour + basis @ weights, _BORDER | (tolerance == 1)
    # Lamps and hands cast light and shade that no quadratic follows, so the fit then creeps along the bare paper.
    for _ in range(6):
        gaps = small - fitted
        bare = (abs(gaps).max(axis=2, keepdims=True) < 0.8 * _SAME_PAPER).astype(np.float32)
        near = cv2.GaussianBlur(np.concatenate([gaps * bare, bare], axis=2), (0, 0), 2.5)
        fitted = fitted + near[..., :3] / (near[..., 3:] + 0.02)
    return fitted.clip(0, 255).astype(np.uint8)


def paper_around(pixels: np.ndarray, outline: np.ndarray, expected: Colour) -> tuple[Colour, complex]:
    """The colour just outside a figure, and the share by which it brightens with each pixel right and down."""
    rim = outline[:: max(1, len(outline) // 64)]
    chords = polygons.following(rim) - polygons.preceding(rim)
    ring = rim + 1j * chords / (abs(chords) + 1e-9) * (3 + 0.2 * abs(chords).mean())
    x, y = ring.real.round().astype(int), ring.imag.round().astype(int)
    shown = (x >= 0) & (y >= 0) & (x < pixels.shape[1]) & (y < pixels.shape[0])
    colours, ring = pixels[y[shown], x[shown]].astype(float), ring[shown]
    # A tight frame or crop can take up most of the ring.
    if len(ring) < 32 or np.count_nonzero(abs(colours - expected).max(axis=1) <= 1) > 0.3 * len(ring):
        return expected, 0j
    levels = colours.sum(axis=1)
    # Shadows and labels darken part of the ring.
    usual = np.sort(levels)[int(0.65 * len(levels))]
    bare = abs(levels - usual) <= 0.1 * usual + 10
    middle = complex(outline.real.min() + outline.real.max(), outline.imag.min() + outline.imag.max()) / 2
    basis = np.stack([np.ones(len(ring)), (ring - middle).real, (ring - middle).imag], axis=1)[bare]
    plane = polygons.solve(basis.T @ basis + np.diag([1e-6, 100, 100]), basis.T @ colours[bare])
    if bare.mean() < 0.8 or (basis @ plane - colours[bare]).std() > _SAME_PAPER / 3:
        plane = np.array([np.median(colours[bare], axis=0), (0, 0, 0), (0, 0, 0)])
    red, green, blue = plane[0].round().clip(0, 255).astype(int).tolist()
    if max(red, green, blue) < DARK_PAPER <= max(expected) and bare.mean() < 0.95:
        return expected, 0j
    return (red, green, blue), complex(*plane[1:].sum(axis=1)) / max(plane[0].sum(), 3 * DARK_PAPER)


def is_backdrop(pixels: np.ndarray, outline: np.ndarray, paper: Colour) -> bool:
    """Whether a figure covers its coloured paper, so that the paper's colour is not in the figure's own."""
    if max(paper) < DARK_PAPER or max(paper) - min(paper) < 25:
        return False
    rim = polygons.resample(outline, 64)
    inner = rim - 1.2j * (polygons.following(rim) - polygons.preceding(rim)) / 2
    rows, columns = (
        part.astype(int).clip(0, size - 1) for part, size in zip((inner.imag, inner.real), pixels.shape, strict=False)
    )
    gaps = pixels[rows, columns].astype(int) - paper
    return bool((gaps.max(axis=1) > 20).mean() > 0.15 and (abs(gaps).max(axis=1) < 12).mean() < 0.1)


def edge_strength(pixels: np.ndarray) -> np.ndarray:
    """How sharply the colour changes at each pixel. This needs no paper, and smooth shade has none of it."""
    return _strongest(cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))


def ink_strength(pixels: np.ndarray, paper: np.ndarray, either_way: bool) -> np.ndarray:
    """How much darker than the paper each pixel is in any colour, from 0 to 255. `either_way` counts lighter too."""
    if paper.min() == 255:
        return _strongest(~pixels)
    sheet: Any = (*paper.ravel().tolist(), 0) if paper.size == 3 else cv2.resize(paper, pixels.shape[1::-1])
    difference = cv2.absdiff if either_way or paper.max() < DARK_PAPER else cv2.subtract
    return _strongest(difference(sheet, pixels))


def _strongest(channels: np.ndarray) -> np.ndarray:
    red, green, blue = cv2.split(channels)
    return cv2.max(cv2.max(red, green), blue)


def ink_mask(strength: np.ndarray, faintest: int) -> np.ndarray:
    """Ink as 255. Next to strong ink the bar is higher, which drops blur and JPEG ringing but not a pale fill."""
    bar = cv2.dilate(strength, np.ones((7, 7), np.uint8)) // 4
    broad = cv2.morphologyEx(masks.above(strength, faintest), cv2.MORPH_OPEN, np.ones((7, 7), np.uint8))
    return cv2.bitwise_or(broad, cv2.compare(strength, cv2.max(bar, np.full_like(bar, faintest)), cv2.CMP_GT))


def on_white(pixels: np.ndarray, paper: Colour) -> np.ndarray:
    """Float RGB from 0 to 1, as if drawn on white paper."""
    if min(paper) == 255:
        return pixels * np.float32(1 / 255)
    colour = np.array(paper, np.float32)
    if max(paper) < DARK_PAPER:
        colour, pixels = 255 - colour, 255 - pixels
    # White stays white on strongly coloured paper, where dividing would blow a channel up.
    gain = 1 / np.maximum(colour, 0.6 * colour.max())
    return np.minimum(cv2.transform(pixels.astype(np.float32), np.diag(gain)), 1.0)
