"""Masks of ink, with 255 for ink: mending broken outlines, and taking shadows off."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations, product

import cv2
import numpy as np

from foldwise.tools.geometry import polygons
from foldwise.tools.vision.page.parameters import FIGURES, FRAMES
from foldwise.tools.vision.page.tally import count_traced

_LONGEST_ROW = 2**15 - 1
"""That `cv2.remap` takes."""


@lru_cache(maxsize=64)
def square(radius: int) -> np.ndarray:
    return np.ones((2 * radius + 1,) * 2, np.uint8)


def outlines(
    mask: np.ndarray, mode: int = cv2.RETR_EXTERNAL, points: int = cv2.CHAIN_APPROX_SIMPLE
) -> Sequence[np.ndarray]:
    found = cv2.findContours(mask, mode, points)[0]
    count_traced(mask.size, len(found))
    return found


def outer_outlines(mask: np.ndarray, points: int = cv2.CHAIN_APPROX_SIMPLE) -> list[np.ndarray]:
    """One for each piece of ink, even within another, and none for holes."""
    return [each for each in outlines(mask, cv2.RETR_LIST, points) if cv2.contourArea(each, oriented=True) < 0]


def inside(contours: Iterable[np.ndarray], like: np.ndarray) -> np.ndarray:
    filled = np.zeros(like.shape, like.dtype)
    for contour in contours:
        cv2.drawContours(filled, [contour], 0, 255, cv2.FILLED)
    return filled


def sampled(mask: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Whether it is set at each complex point. Those beyond it take its edge."""
    x, y = (np.round(axis).astype(int) for axis in (points.real, points.imag))
    return mask[y.clip(0, mask.shape[0] - 1), x.clip(0, mask.shape[1] - 1)] > 0


def interpolated(image: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Bilinear samples at complex points of any shape. Those beyond the image take its edge."""
    # For two rows or more OpenCV wakes its threads, which takes longer than sampling a few thousand points.
    rows = 1 if points.size < _LONGEST_ROW else len(points)
    grid = np.ascontiguousarray(points, np.complex64).view(np.float32).reshape(rows, -1, 2)
    values = cv2.remap(image, grid, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
    return values.reshape(points.shape + image.shape[2:])


def blots(mask: np.ndarray, connectivity: int = 8) -> tuple[int, np.ndarray]:
    """How many connected parts a small mask has, and each pixel's, from 1. With 16 bits OpenCV wakes no threads."""
    count, owners = cv2.connectedComponents(mask.view(np.uint8), connectivity=connectivity, ltype=cv2.CV_16U)
    return count - 1, owners


def grey_of(pixels: np.ndarray) -> np.ndarray:
    """They are RGB, or one plane of grey already."""
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) if pixels.ndim == 3 else pixels


def rgb_of(pixels: np.ndarray) -> np.ndarray:
    return pixels if pixels.ndim == 3 else cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB)


def rim_of(pixels: np.ndarray) -> np.ndarray:
    """Those along its four edges."""
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def above(strength: np.ndarray, level: float) -> np.ndarray:
    return cv2.threshold(strength, level, 255, cv2.THRESH_BINARY)[1]


def near_to(pixels: np.ndarray, colour: Sequence[int], levels: int) -> np.ndarray:
    """Where no channel is further from the colour than that. Pixels in one plane go by its red."""
    own = colour if pixels.ndim == 3 else colour[:1]
    return cv2.inRange(pixels, *(tuple(each + by for each in own) for by in (-levels, levels)))  # type: ignore[call-overload]


def shrink(mask: np.ndarray, radius: int) -> np.ndarray:
    return cv2.erode(mask, square(radius), borderType=cv2.BORDER_CONSTANT, borderValue=0)


def grow(mask: np.ndarray, radius: int) -> np.ndarray:
    return cv2.dilate(mask, square(radius))


def _fill(mask: np.ndarray, radius: int) -> np.ndarray:
    """Close gaps up to twice the radius, and fill what that encloses."""
    pad = radius + 1
    grown = grow(cv2.copyMakeBorder(mask, pad, pad, pad, pad, cv2.BORDER_CONSTANT), radius)
    return shrink(inside(outlines(grown), grown), radius)[pad:-pad, pad:-pad]


def close_at_edges(ink: np.ndarray) -> bool:
    """Whether there was anything to close."""
    spans = [np.flatnonzero(edge.any(axis=0)) for edge in (ink[:2], ink[-2:], ink[:, :2].T, ink[:, -2:].T)]
    sides = ink, ink[::-1], ink.T, ink.T[::-1]
    lone = [len(touching) > 0 and _is_line_end(side, touching) for side, touching in zip(sides, spans, strict=True)]
    # A line that leaves the picture alone belongs to a face whose other side leaves it round the corner.
    for level, upright in product((0, 1), (2, 3)):
        if len(spans[level]) and len(spans[upright]) and (lone[level] or lone[upright]):
            spans[level] = np.append(spans[level], (upright - 2) * (ink.shape[1] - 1))
            spans[upright] = np.append(spans[upright], level * (ink.shape[0] - 1))
    for side, touching in zip(sides, spans, strict=True):
        if len(touching):
            side[0, touching.min() : touching.max() + 1] = 255
    return any(len(touching) for touching in spans)


def without_dividers(ink: np.ndarray) -> np.ndarray | None:
    """Only the ink on or beside something solid, or None if no lines enclose a large room."""
    holes = [(hole, area) for hole in outlines(ink, cv2.RETR_LIST) if (area := cv2.contourArea(hole, True)) > 0]
    faces = [hole for hole, area in holes if area < FRAMES.room * ink.size]
    if len(faces) == len(holes):
        return None
    radius = max(2, round(FRAMES.divider * np.sqrt(ink.size)))
    return ink & grow(shrink(ink | inside(faces, ink), radius), 3 * radius)


def _is_line_end(side: np.ndarray, touching: np.ndarray) -> bool:
    """Whether the ink in the first rows is one stroke. A face's corner widens as it comes in."""
    reach, width = FIGURES.line_end, touching[-1] - touching[0] + 1
    near = side[:reach, max(touching[0] - reach, 0) : touching[-1] + reach + 1]
    return bool(width < reach and near[-1].any() and near.any(axis=0).sum() <= width + 2)


def join_loose_ends(ink: np.ndarray) -> bool:
    """Close a face that lacks one outer side. Returns whether there was any."""
    joined = False
    for contour in outlines(ink):
        if (size := np.sqrt(cv2.contourArea(contour))) < 2 * FIGURES.smallest:
            continue
        points = polygons.to_complex(cv2.approxPolyDP(contour, FIGURES.corner * size, True))
        back, on = polygons.preceding(points) - points, polygons.following(points) - points
        tips = np.flatnonzero(
            (abs(np.angle(back / (on + 1e-9))) < FIGURES.parallel) & (abs(on) > FIGURES.loose_end * size)
        )
        for a, b in combinations(tips, 2):
            if (
                abs((points[a] - points[b]) / on[a]) < FIGURES.open_side
                and abs(np.angle(on[a] / on[b])) < FIGURES.parallel
            ):
                cv2.polylines(ink, [polygons.to_pairs(points[[a, b]]).astype(np.int32)], False, 255, 2)
                joined = True
    return joined


def mended(filled: np.ndarray) -> np.ndarray:
    """Close small gaps in the outline. That also rounds the notches between faces, so it counts only for a leak."""
    mended = _fill(filled, max(1, round(FIGURES.gap * filled.size**0.5)))
    return mended if cv2.countNonZero(mended) > FIGURES.leak * cv2.countNonZero(filled) else filled


def without_shadow(filled: np.ndarray, strength: np.ndarray) -> np.ndarray:
    """Where a bold outline runs just inside a paler fringe, the outline is the figure's edge."""
    bold = above(strength, FIGURES.bold * float(strength.max())) & filled
    rim = filled ^ shrink(filled, 1)
    if np.count_nonzero(rim > grow(bold, 2)) < FIGURES.fringed * cv2.countNonZero(rim):
        return filled
    inner = _fill(bold, 1)
    fringe = shrink(filled & ~inner, round(FIGURES.shadow[0] * np.sqrt(cv2.countNonZero(filled))))
    whole = cv2.countNonZero(inner) > FIGURES.shadow[1] * cv2.countNonZero(filled) and not fringe.any()
    return inner if whole else filled
