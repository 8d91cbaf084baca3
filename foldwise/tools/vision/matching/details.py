"""Telling apart patterns that are alike at a glance, such as two smiling faces, when the drawing is exact enough."""

from functools import cache

import cv2
import numpy as np

from foldwise.tools.geometry import polygons
from foldwise.tools.vision.matching.descriptors import GRID
from foldwise.tools.vision.matching.distances import ReferenceFaces, smooth_image
from foldwise.tools.vision.matching.parameters import FEATURES
from foldwise.tools.vision.matching.rectified import RectifiedFace


@cache
def _ramps_and_tints(size: int, colours: int) -> tuple[np.ndarray, list[np.ndarray]]:
    ramps = np.mgrid[-1 : 1 : size * 1j, -1 : 1 : size * 1j].astype(np.float32)[..., None].repeat(colours, axis=-1)
    return ramps, [np.tile(0.05 * channel, (size, size, 1)) for channel in np.eye(colours, dtype=np.float32)]


def residuals(
    face: RectifiedFace, references: ReferenceFaces, tied: np.ndarray, of_symbol: bool, grain: float = 0
) -> tuple[np.ndarray, float]:
    """Mean squared difference in each block (ties, GRID, GRID) from each tied (row, symmetry), and the face's contrast.

    Whatever a slight shift, stretch, blur, bolder pen or change of light explains is left out, and so is anything finer
    than `grain` pixels.
    """
    descriptor = face.descriptor(references.shaded, "symbol" if of_symbol else "whole")
    hued = face.hued or any(references.faces[row].hued for row in tied[:, 0])
    drawn = _turned(references, tied, of_symbol, hued)
    return _unexplained(smooth_image(descriptor, hued)[..., :-1].copy(), descriptor.known, drawn, grain)


def unlikeness(references: ReferenceFaces, tied: np.ndarray, first: int, of_symbol: bool) -> np.ndarray:
    """The same among the net's own faces: the root for each tie against the `first`, as a share of its contrast."""
    drawn = _turned(references, tied, of_symbol, any(references.faces[row].hued for row in tied[:, 0]))
    blocks, contrast = _unexplained(drawn[first, ..., :-1].copy(), drawn[first, ..., -1] > 0.9, drawn, 0)
    return np.sqrt(blocks.mean(axis=(1, 2))) / (contrast + 1e-3)


def _turned(references: ReferenceFaces, tied: np.ndarray, of_symbol: bool, hued: bool) -> np.ndarray:
    return np.array([references.turned_image(row, symmetry, of_symbol, hued) for row, symmetry in tied.tolist()])


def _unexplained(seen: np.ndarray, known: np.ndarray, drawn: np.ndarray, grain: float) -> tuple[np.ndarray, float]:
    known = known & (drawn[..., -1].min(axis=0) > 0.9)
    if (shown := np.count_nonzero(known)) < GRID**2:
        return np.zeros((len(drawn), GRID, GRID)), 0.0
    size, _, colours = seen.shape
    ramps, tints = _ramps_and_tints(size, colours)
    dx, dy, xx, yy = (
        cv2.Sobel(seen, cv2.CV_32F, x, y, scale=0.125 * (x + y)).reshape(seen.shape)
        for x, y in ((1, 0), (0, 1), (2, 0), (0, 2))
    )
    inside = cv2.merge([known.astype(np.float32)] * colours).reshape(seen.shape)
    pattern = cv2.subtract(seen, cv2.mean(seen, known.view(np.uint8))).reshape(seen.shape) * inside  # type: ignore[call-overload]
    shifts = [slope * across for slope in (dx, dy) for across in (1, *ramps)]
    changes = [*shifts, xx, yy, np.sqrt(dx * dx + dy * dy) / 2, 0.2 * pattern, *tints]
    basis = np.array(changes).reshape(len(changes), -1) * inside.ravel()
    gaps = ((drawn[..., :-1] - seen) * inside).reshape(len(drawn), -1)
    energy = float(np.vdot(pattern, pattern))
    normal = basis @ basis.T + FEATURES.stiffness * (energy + 1) * np.eye(len(changes))
    gaps -= polygons.solve(normal, (basis @ gaps.T).astype(float)).T.astype(np.float32) @ basis
    if grain:
        gaps = np.array([cv2.GaussianBlur(gap.reshape(seen.shape), (0, 0), grain) for gap in gaps])
    squares = (gaps * gaps).reshape(-1, colours * size)
    means = cv2.resize(squares, (GRID, GRID * len(drawn)), interpolation=cv2.INTER_AREA)
    blocks = means.reshape(-1, GRID, GRID) * colours * (size // GRID) ** 2
    return blocks * GRID**2 / shown, float(np.sqrt(energy / shown))
