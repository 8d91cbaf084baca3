"""A square beside a net that was not read with it, because it is dotted or pale or went with the paper's ruling."""

from dataclasses import dataclass

import cv2
import numpy as np

from foldwise.schema.page import Colour
from foldwise.schema.scene import Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.vision.fitting.detections import Detection
from foldwise.tools.vision.page import masks
from foldwise.tools.vision.page.parameters import PAPER


@dataclass(frozen=True)
class FaintParameters:
    pen: float = 0.08  # of a square's side; half the width of the boldest line
    tint: tuple[float, float] = (6, 0.3)  # mean levels, plus this share of the ruling's, from which a square is marked
    stroke: tuple[float, float] = (12, 0.15)  # the same for its sides, in levels times pixels of width
    dashed: float = 0.9  # a side is as strong as this quantile of its length, since dots cover little of it
    beside: float = 0.65  # the quantile across a side that is still beside its line
    one_pen: float = 0.5  # of a square's strongest side, that the others have
    bare: float = 0.15  # quantile of ink that is the ground between the lines of a fine ruling
    fill: int = 30  # levels from the paper, beyond which a face is filled
    alike: float = 0.2  # share by which the depths of two such fills may differ


FAINT = FaintParameters()
_ALONG, _ACROSS, _WITHIN = np.linspace(0.15, 0.85, 64), np.linspace(-0.24, 0.24, 49), np.linspace(-0.35, 0.35, 40)


def has_another_square(sheet: Detection, net: Reading) -> bool:
    """Its free sides, or its middle, are unlike those of the other places beside the net."""
    faces = np.array([polygons.to_complex(patch.corners) for patch in net.patches])
    sides, middles = polygons.following(faces) - faces, faces.mean(axis=1)

    def is_free(points: np.ndarray) -> np.ndarray:
        return np.asarray(abs(points[..., None] - middles).min(axis=-1) > 0.75 * abs(sides).mean())

    beside = (faces[:, None] + 2 * (faces + sides / 2 - middles[:, None])[..., None]).reshape(-1, 4)
    inner, (height, width) = (3 * beside + beside.mean(axis=1, keepdims=True)) / 4, sheet.picture.pixels.shape[:2]
    is_shown = ((inner.real > 0) & (inner.real < width) & (inner.imag > 0) & (inner.imag < height)).all(axis=1)
    if not len(beside := beside[is_free(beside.mean(axis=1)) & is_shown]):
        return False
    runs, pixels = polygons.following(beside) - beside, sheet.picture.pixels
    free = is_free(beside + runs / 2)

    def on_all_free_sides(holds: np.ndarray) -> np.ndarray:
        return np.asarray((holds | ~free).all(axis=1) & free.any(axis=1))

    tints = _mean_colours(pixels, beside)
    if net.flaw and _is_filled_alike(tints, _mean_colours(pixels, faces), sheet.blob.paper):
        return True
    if net.flaw and len(faces) >= 6:
        return False  # One more would not make it a net.
    inks = _at(pixels, beside, runs, _ALONG[:, None] + 1j * _ACROSS)
    if np.median(tints.max(axis=1)) >= PAPER.dark:  # Not the blob's paper, which may be its own bold outline.
        tints, inks = 255 - tints, 255 - inks
    lines = _strongest_lines(inks) * abs(sides).mean()
    strengths = lines.max(axis=-1)
    is_one_pen = strengths > FAINT.one_pen * (strengths * free).max(axis=1, keepdims=True)
    # Lined paper is ruled one way only.
    is_level = ((runs / runs[0, 0]) ** 2).real > 0
    level, upright = (_stand_out(lines, lines[free & way], FAINT.stroke) for way in (is_level, ~is_level))
    if on_all_free_sides(np.where(is_level, level, upright) & is_one_pen).any():
        return True
    if sheet.blob.unruled and _stand_out(tints, tints, FAINT.tint).any():
        return True
    # A shadow has no such edges, and the corner of a card has only two and is no other colour than the rest of it.
    flanks = (inks[:, :, ::3, way * _ACROSS > FAINT.pen] for way in (-1, 1))
    first, second = (np.quantile(flank, FAINT.bare, axis=(2, 3)) for flank in flanks)
    steps = abs(first - second).max(axis=-1)
    is_unlike = abs(tints - np.median(tints, axis=0)).max(axis=-1) > FAINT.tint[0]
    return bool(((is_unlike | (free.sum(axis=1) > 2)) & on_all_free_sides(steps > FAINT.tint[0])).any())


def _at(pixels: np.ndarray, starts: np.ndarray, runs: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Colours at a grid of places along and across each run."""
    points = starts[..., None, None] + runs[..., None, None] * places
    return masks.interpolated(pixels, points.reshape(len(points), -1)).astype(np.float32).reshape(*points.shape, 3)


def _mean_colours(pixels: np.ndarray, squares: np.ndarray) -> np.ndarray:
    middles = squares.mean(axis=1)
    return _at(pixels, middles, squares[:, 1] - squares[:, 0], _WITHIN[:, None] + 1j * _WITHIN).mean(axis=(1, 2))


def _is_filled_alike(beside: np.ndarray, faces: np.ndarray, paper: Colour) -> bool:
    """Tiles with pale gaps between them may come apart."""
    fill = np.median(faces, axis=0)
    return bool((abs(beside - fill).max(axis=1) < FAINT.alike * (abs(fill - paper).max() - FAINT.fill)).any())


def _strongest_lines(inks: np.ndarray) -> np.ndarray:
    """For each side, from samples along and across it: levels times width, wherever the line lies. An edge is none."""
    step = _ACROSS[1] - _ACROSS[0]
    width = 2 * round(FAINT.pen / step) + 1
    ridges = cv2.morphologyEx(inks.reshape(-1, *inks.shape[3:]), cv2.MORPH_TOPHAT, np.ones((1, width), np.uint8))
    amounts = cv2.boxFilter(ridges, -1, (width // 2, 1), normalize=False).reshape(inks.shape)
    # Unlike a caption or the question, a line runs through both halves of the side, and has bare ground beside it.
    halves = np.stack([np.quantile(half, FAINT.dashed, axis=2) for half in np.split(amounts, 2, axis=2)])
    line, beside = halves.min(axis=0).max(axis=2), np.quantile(halves.max(axis=0), FAINT.beside, axis=2)
    return step * (line - beside).clip(0)


def _stand_out(inks: np.ndarray, every: np.ndarray, margin: tuple[float, float]) -> np.ndarray:
    """In strength or colour. Less ink than the usual is only the end of the ruling."""
    usual, (levels, share) = np.median(every if len(every) else inks[0], axis=0), margin
    is_unlike = abs(inks - usual).max(axis=-1) > levels + share * usual.max()
    return np.asarray(is_unlike & (inks.max(axis=-1) > (1 - share) * usual.max()))
