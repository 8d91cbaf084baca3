"""Telling ink from paper, on tinted, unevenly lit or dark pages."""

import cv2
import numpy as np

DARK_PAPER = 90
"""Paper darker than this (of 255) is dark mode, and is read as its negative."""
_THUMBNAIL = 40
_SAME_PAPER = 10
"""Levels by which a thumbnail pixel may differ from the fitted paper and still be paper."""


def estimate_paper(pixels: np.ndarray) -> np.ndarray:
    """The colour of the bare paper: a small RGB picture to stretch over the page, or one pixel if it is even."""
    small = cv2.resize(pixels, (_THUMBNAIL, _THUMBNAIL), interpolation=cv2.INTER_NEAREST_EXACT).astype(np.float32)
    ring = np.ones((_THUMBNAIL, _THUMBNAIL), bool)
    ring[3:-3, 3:-3] = False
    edge = small[ring]
    # A tightly cropped figure covers much of the border, and is nearly always darker than its paper.
    order = edge.sum(axis=1).argsort()
    bright = edge[order[int(0.8 * len(order))]]
    colour = bright if bright.max() >= DARK_PAPER else edge[order[len(order) // 2]]
    if (abs(edge - colour).max(axis=1) <= 2).mean() > 0.3:
        return colour.astype(np.uint8).reshape(1, 1, 3)
    y, x = np.mgrid[-1 : 1 : _THUMBNAIL * 1j, -1 : 1 : _THUMBNAIL * 1j]
    basis = np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], axis=-1)
    fitted, reach = np.broadcast_to(colour, small.shape), ring
    for tolerance in (2.5, 1.5, 1, 1, 1):
        bare = reach & (abs(small - fitted).max(axis=2) < tolerance * _SAME_PAPER)
        rows = basis[bare]
        weights = np.linalg.solve(rows.T @ rows + 0.05 * np.eye(6), rows.T @ (small[bare] - colour))
        fitted, reach = colour + basis @ weights, ring | (tolerance == 1)
    return fitted.clip(0, 255).astype(np.uint8)


def ink_strength(pixels: np.ndarray, paper: np.ndarray, either_way: bool) -> np.ndarray:
    """How much darker than the paper each pixel is in any colour, from 0 to 255. `either_way` counts lighter too."""
    even = paper.size == 3
    sheet = (*paper.ravel().tolist(), 0) if even else cv2.resize(paper, pixels.shape[1::-1])
    difference = cv2.absdiff if either_way or paper.max() < DARK_PAPER else cv2.subtract
    red, green, blue = cv2.split(difference(sheet, pixels))
    return cv2.max(cv2.max(red, green), blue)


def ink_mask(strength: np.ndarray, faintest: int) -> np.ndarray:
    """Ink as 255. Next to strong ink the bar is higher, which drops blur and JPEG ringing but not a pale fill."""
    bar = cv2.convertScaleAbs(cv2.dilate(strength, np.ones((7, 7), np.uint8)), alpha=0.25)
    broad = cv2.morphologyEx(cv2.compare(strength, faintest, cv2.CMP_GT), cv2.MORPH_OPEN, np.ones((7, 7), np.uint8))
    return broad | cv2.compare(strength, np.maximum(bar, faintest), cv2.CMP_GT)


def on_white(pixels: np.ndarray, paper: tuple[int, int, int]) -> np.ndarray:
    """Float RGB from 0 to 1, as if drawn on white paper."""
    colour = np.array(paper, np.float32)
    if max(paper) < DARK_PAPER:
        colour, pixels = 255 - colour, 255 - pixels
    if min(paper) == 255:
        return pixels.astype(np.float32) * np.float32(1 / 255)
    # White stays white on strongly coloured paper, where dividing would blow a channel up.
    gain = 1 / np.maximum(colour, 0.6 * colour.max())
    return np.minimum(cv2.transform(pixels.astype(np.float32), np.diag(gain)), 1.0)
