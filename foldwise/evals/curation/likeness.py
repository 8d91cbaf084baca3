"""Whether two pictures are one, saved at another size or in another format.

Puzzles of one publisher differ in little more than a turned symbol, so a hash of the whole picture would merge them.
A thumbnail only proposes pairs. Each is then laid exactly over the other, and judged by its worst spot.
"""

from contextlib import suppress

import cv2
import numpy as np

from foldwise.schema.page import Box
from foldwise.tools.vision.page import masks

THUMBNAIL = 20
INK = 0.25
"""A row or column belongs to the drawing if it departs from the paper by this share of the strongest one."""
MARGIN = 0.02
OUT_OF_SHAPE = 1.1
COMPARED, ALIGNED = 900, (80, 280)
"""The longest side at which pictures are compared, and those at which one is moved onto the other."""
BLUR, SOFTER, SLIP = 1.2, 0.7, 0.6
"""In pixels of the smaller picture: the blur that hides compression, and how resampling may soften and move an edge."""
RESAMPLINGS = (cv2.INTER_AREA, cv2.INTER_LINEAR, cv2.INTER_NEAREST, cv2.INTER_NEAREST_EXACT)
SAME, NEAR = 0.1, 0.2
"""The greatest `gap` between copies, and between what may be copies. benchmarks/duplicates.py measures both sides."""


def drawing(pixels: np.ndarray, box: Box | None = None) -> np.ndarray:
    """What is in the box, or else all the ink, with a margin in proportion."""
    paper = _paper(pixels)
    left, top, right, bottom = box or _around_ink(pixels)
    inside = pixels[max(top, 0) : bottom, max(left, 0) : right]
    margin = round(MARGIN * max(inside.shape)) + 1
    padded = cv2.copyMakeBorder(pixels, margin, margin, margin, margin, cv2.BORDER_CONSTANT, value=paper.tolist())
    return padded[max(top, 0) : bottom + 2 * margin, max(left, 0) : right + 2 * margin]


def _paper(pixels: np.ndarray) -> np.ndarray:
    return np.median(masks.rim_of(pixels), axis=0)


def _around_ink(pixels: np.ndarray) -> Box:
    small = _within(pixels, ALIGNED[-1])
    ink = np.abs(small - _paper(pixels))
    rows, columns = (np.flatnonzero(ink.max(axis=axes) >= INK * ink.max()) for axes in ((1, 2), (0, 2)))
    down, across = (pixels.shape[axis] / small.shape[axis] for axis in (0, 1))
    return int(columns[0] * across), int(rows[0] * down), int((columns[-1] + 1) * across), int((rows[-1] + 1) * down)


def _within(pixels: np.ndarray, side: int) -> np.ndarray:
    scale = min(1, side / max(pixels.shape[:2]))
    return _resized(pixels, *(max(1, round(scale * length)) for length in pixels.shape[:2]))


def _resized(pixels: np.ndarray, height: int, width: int) -> np.ndarray:
    return cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA)


def _blurred(pixels: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(pixels, (0, 0), sigma)


def thumbnail(pixels: np.ndarray) -> np.ndarray:
    """A unit vector, whose product with another's is their correlation."""
    small = _blurred(_resized(pixels, THUMBNAIL, THUMBNAIL).astype(np.float32), 0.6).ravel()
    small -= small.mean()
    return small / (np.linalg.norm(small) + 1e-6)


def whole_gap(first: np.ndarray, second: np.ndarray) -> float:
    """The `gap` between two pictures, with or without their margins."""
    found = gap(drawing(first), drawing(second))
    small, large = sorted((first, second), key=lambda pixels: pixels.size)
    if found <= SAME or not _same_shape(small, large):
        return found
    # Resampling that skips pixels moves and drops thin lines, which only the same resampling repeats.
    tries = (cv2.resize(large, small.shape[1::-1], interpolation=how) for how in RESAMPLINGS)
    reduced = min(tries, key=lambda pixels: cv2.norm(pixels, small, cv2.NORM_L1))
    lefts, tops, rights, bottoms = zip(_around_ink(small), _around_ink(reduced), strict=True)
    box = min(lefts), min(tops), max(rights), max(bottoms)
    return min(found, gap(drawing(small, box), drawing(reduced, box)))


def _same_shape(first: np.ndarray, second: np.ndarray) -> bool:
    return 1 / OUT_OF_SHAPE < first.shape[0] * second.shape[1] / (first.shape[1] * second.shape[0]) < OUT_OF_SHAPE


def gap(first: np.ndarray, second: np.ndarray) -> float:
    """From 0 to 1: the greatest difference anywhere, once the larger is reduced and laid over the smaller."""
    small, large = sorted((first, second), key=lambda pixels: pixels.size)
    if not _same_shape(small, large):
        return 1.0
    fixed = _within(small, COMPARED)
    moved = _resized(large, *fixed.shape[:2])
    warp, flags = _alignment(fixed, moved), cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    moved = cv2.warpAffine(moved, warp, fixed.shape[1::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE)
    (a, *a_colours), (b, *b_colours) = (
        cv2.split(cv2.cvtColor(each, cv2.COLOR_RGB2YCrCb).astype(np.float32) / 255) for each in (fixed, moved)
    )
    # JPEG and WebP keep colour at half the resolution.
    colour = max(np.abs(_blurred(x - y, 2 * BLUR)).max() for x, y in zip(a_colours, b_colours, strict=True))
    a, b = _blurred(a, BLUR), _blurred(b, BLUR)
    allowed = SLIP * np.minimum(np.hypot(*np.gradient(a)), np.hypot(*np.gradient(b)))
    # Either may have been through more resampling.
    tone = min((np.abs(x - y) - allowed).max() for x, y in ((a, b), (_blurred(a, SOFTER), b), (a, _blurred(b, SOFTER))))
    return float(max(tone, colour))


def _alignment(fixed: np.ndarray, moved: np.ndarray) -> np.ndarray:
    """The affine map from the pixels of one to those of the other, found from coarse to fine."""
    warp, stop = np.eye(3), (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 15, 1e-4)
    for side in ALIGNED:
        a, b = (cv2.cvtColor(_within(each, side), cv2.COLOR_RGB2GRAY) for each in (fixed, moved))
        x, y = a.shape[1] / fixed.shape[1], a.shape[0] / fixed.shape[0]
        reduce = np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])
        start = (reduce @ warp @ np.linalg.inv(reduce))[:2].astype(np.float32)
        with suppress(cv2.error):  # Pictures that are not alike do not converge.
            found = cv2.findTransformECC(a, b, start, cv2.MOTION_AFFINE, stop)[1]
            warp = np.linalg.inv(reduce) @ np.vstack([found, (0, 0, 1)]) @ reduce
    return warp[:2]
