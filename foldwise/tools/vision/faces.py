"""Cutting one face out of a picture and straightening it into a regular polygon."""

import math
from functools import cache, lru_cache

import cv2
import numpy as np

from foldwise.schema.scene import Figure, Patch, Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.vision import store
from foldwise.tools.vision.page.masks import rgb_of
from foldwise.tools.vision.page.paper import on_white


@cache
def frame(sides: int, size: int) -> np.ndarray:
    """The regular polygon that fills a square picture, first side along the bottom, anticlockwise on the screen."""
    corners = np.exp(1j * (np.pi / 2 + np.pi / sides - 2 * np.pi * np.arange(sides) / sides))
    middle = 1j * (corners.imag.max() + corners.imag.min()) / 2
    return (corners - middle) * size / max(np.ptp(corners.real), np.ptp(corners.imag)) + (size - 1) / 2 * (1 + 1j)


def mapping(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The 3 x 3 projective map between two polygons."""
    return _between(polygons.to_pairs(source), polygons.to_pairs(target))


def _between(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    if len(source) == 3:
        return np.concatenate([cv2.getAffineTransform(source, target), [(0, 0, 1)]])
    if len(source) == 4:
        return cv2.getPerspectiveTransform(source, target)
    found = cv2.findHomography(source, target)[0]
    return np.eye(3) if found is None else found


def straighten(figure: Figure, reading: Reading, face: int, target: np.ndarray, size: int) -> np.ndarray:
    """A face as float RGB on white, with its corners at `target` in a picture of `size` squared."""
    return rgb_of(_straighten(figure, reading, face, target, size))


def straight_planes(figure: Figure, reading: Reading, face: int, target: np.ndarray, size: int) -> np.ndarray:
    """The same as three planes, or as one if the picture is grey. NumPy is slow along a last axis of three."""
    image = _straighten(figure, reading, face, target, size)
    return image.transpose(2, 0, 1).copy() if image.ndim == 3 else image[None]


def _straighten(figure: Figure, reading: Reading, face: int, target: np.ndarray, size: int) -> np.ndarray:
    pieces = [patch for patch in reading.patches if patch.face == face]
    image = _warp(figure, pieces[0], target, size)
    for piece in pieces[1:]:
        to_target = mapping(polygons.to_complex(piece.corners), target)
        sheet = cv2.perspectiveTransform(np.array([reading.sheet], np.float32), to_target)
        paper = cv2.fillPoly(np.zeros((size, size), np.uint8), [np.round(sheet[0]).astype(np.int32)], 1) > 0
        # Each piece brings its own paper, and keeps the cut line that the others drew on it.
        warped = _warp(figure, piece, target, size)
        image[paper] = np.minimum(warped, image)[paper]
    return image


def face_picture(figure: Figure, reading: Reading, face: int, size: int = 128) -> np.ndarray:
    """One face as RGB bytes, straightened, and turned as nearly as it can be to the way that the figure shows it."""
    corners = polygons.to_complex(next(patch for patch in reading.patches if patch.face == face).corners)
    turns = [np.roll(frame(len(corners), size), turn) for turn in range(len(corners))]
    target = max(turns, key=lambda turned: np.vdot(turned - turned.mean(), corners - corners.mean()).real)
    return face_at(figure, reading, face, target, size)


def face_at(figure: Figure, reading: Reading, face: int, target: np.ndarray, size: int) -> np.ndarray:
    """One face as RGB bytes, with its corners at `target` and white around it."""
    inside = cv2.fillConvexPoly(np.zeros((size, size), np.uint8), np.round(polygons.to_pairs(target)).astype(int), 1)
    return np.where(inside[..., None], straighten(figure, reading, face, target, size) * 255, 255).astype(np.uint8)


def _printed(figure: Figure) -> np.ndarray:
    """Its picture, with its scribbles painted out."""
    picture = store.get(figure.picture)
    pixels = picture.compact_on(figure.paper)
    if not figure.scribbles:
        return pixels
    if (key := (repr(figure.scribbles), pixels.ndim)) not in picture.memo:
        covered = np.zeros(picture.pixels.shape[:2], np.uint8)
        for scribble in figure.scribbles:
            points = np.round(scribble.points).astype(np.int32)
            cv2.polylines(covered, [points], False, 1, math.ceil(scribble.width) + 2)
        picture.memo[key] = cv2.inpaint(pixels, covered, 2, cv2.INPAINT_NS)
    return picture.memo[key]


@lru_cache(maxsize=32)
def _finer(target: tuple[complex, ...], fine: int) -> np.ndarray:
    return polygons.to_pairs(fine * (np.array(target) + 0.5 + 0.5j) - 0.5 - 0.5j)


def _warp(figure: Figure, patch: Patch, target: np.ndarray, size: int) -> np.ndarray:
    # Sampling twice or more as finely and averaging keeps thin lines on large faces.
    longest = max(map(math.dist, patch.corners, [*patch.corners[1:], patch.corners[0]]))
    fine = min(max(math.ceil(longest / (1.5 * size)), 1), 8)
    warped = cv2.warpPerspective(
        _printed(figure),
        _between(_finer(tuple(target.tolist()), fine), np.array(patch.corners, np.float32)),
        (size * fine, size * fine),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderValue=figure.paper,
    )
    image = warped if fine == 1 else cv2.resize(warped, (size, size), interpolation=cv2.INTER_AREA)
    if not any(figure.light):
        return on_white(image, figure.paper)
    left, top, right, bottom = figure.box
    offset = polygons.to_complex(patch.corners).mean() - complex(left + right, top + bottom) / 2
    gain = 1 + figure.light[0] * offset.real + figure.light[1] * offset.imag
    red, green, blue = (min(255, round(gain * level)) for level in figure.paper)
    return on_white(image, (red, green, blue))
