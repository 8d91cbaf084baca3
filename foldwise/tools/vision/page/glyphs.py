"""Single printed characters, light or dark and whichever way up. It reads labels, and is no text recogniser.

The small network in `glyphs.npz` was trained by `python -m foldwise.training.glyphs`, on characters that it draws.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from string import ascii_letters, digits

import cv2
import numpy as np

from foldwise.tools.vision.page import masks
from foldwise.tools.vision.page.parameters import LABELS

CHARACTERS = ascii_letters + digits + "БГДбвгд"
BRACKET, OTHER = len(CHARACTERS), len(CHARACTERS) + 1
"""The network's last two outputs."""
ORIENTATIONS = 8
PATCH = 20
"""Pixels across a mark as the network sees it."""


@dataclass(frozen=True)
class Marks:
    """Connected strokes of about a character's size."""

    boxes: np.ndarray
    """(marks, 4): left, top, right, bottom."""
    patches: np.ndarray
    """(marks, PATCH, PATCH), from 0 for paper to 1."""
    light: np.ndarray
    """Which are lighter than their ground."""


def oriented(pixels: np.ndarray, orientation: int, axes: tuple[int, int] = (0, 1)) -> np.ndarray:
    """Turned by that many quarters anticlockwise, and from 4 on also mirrored."""
    turned = np.rot90(pixels, orientation, axes)
    return np.flip(turned, axes[1]) if orientation >= 4 else turned


def stroke_depths(grey: np.ndarray, free: np.ndarray, stroke: int) -> Iterator[np.ndarray]:
    """How much darker than their ground, and then how much lighter, strokes under `stroke` pixels are in `free`."""
    for operation in (cv2.MORPH_BLACKHAT, cv2.MORPH_TOPHAT):
        yield cv2.morphologyEx(grey, operation, masks.square(stroke // 2)) & free


def find_marks(
    depths: Iterable[np.ndarray],
    largest: float,
    faintest: int = LABELS.faintest,
    edge: float = LABELS.edge,
    most: float = np.inf,
) -> Marks:
    """None at all where there are more than `most`, which is grain."""
    boxes, patches, light = list[tuple[int, int, int, int]](), [], []
    for is_light, depth in enumerate(depths):
        bar = cv2.convertScaleAbs(masks.grow(depth, 2), alpha=edge)
        ink = cv2.compare(depth, bar, cv2.CMP_GT) & masks.above(depth, faintest)
        for outline in reversed(masks.outlines(ink, cv2.RETR_LIST)):
            x, y, width, height = cv2.boundingRect(outline)
            if not LABELS.smallest <= max(width, height) <= largest or cv2.contourArea(outline, oriented=True) > 0:
                continue
            if len(boxes) >= most:
                return find_marks([], largest)
            left, top = max(x - 1, 0), max(y - 1, 0)
            window = np.s_[top : y + height + 1, left : x + width + 1]
            own = cv2.floodFill(ink[window].copy(), None, (outline[0, 0] - (left, top)).tolist(), 1, flags=8)[1] == 1
            boxes.append((x, y, x + width, y + height))
            patches.append(_patch(depth[window] * masks.grow(own.view(np.uint8), 1)))
            light.append(is_light)
    return Marks(np.reshape(boxes, (-1, 4)), np.reshape(patches, (-1, PATCH, PATCH)), np.array(light, bool))


def _patch(depth: np.ndarray) -> np.ndarray:
    """Centred in a square, with its proportions kept."""
    (height, width), side = depth.shape, max(depth.shape)
    top, left = (side - height) // 2, (side - width) // 2
    square = cv2.copyMakeBorder(depth, top, side - height - top, left, side - width - left, cv2.BORDER_CONSTANT)
    patch = cv2.resize(square, (PATCH, PATCH), interpolation=cv2.INTER_AREA if side > PATCH else cv2.INTER_LINEAR)
    return patch / np.float32(max(patch.max(), 1))


def stroke_patch(depth: np.ndarray, stroke: np.ndarray) -> np.ndarray:
    """The network's view of the ink under a mask."""
    x, y, width, height = cv2.boundingRect(stroke.view(np.uint8))
    own = cv2.dilate(stroke.view(np.uint8), np.ones((3, 3), np.uint8))
    return _patch(np.pad(depth * own, 1)[y : y + height + 2, x : x + width + 2])


def every_way(patches: np.ndarray) -> np.ndarray:
    """The network's input: (marks, ORIENTATIONS, PATCH * PATCH)."""
    ways = np.stack([oriented(patches, orientation, (1, 2)) for orientation in range(ORIENTATIONS)], axis=1)
    return ways.reshape(len(patches), ORIENTATIONS, PATCH * PATCH)


def surprise(patches: np.ndarray) -> np.ndarray:
    """How much less likely than its best reading each mark is as each output, once `oriented` each way.

    In nats, as (marks, ORIENTATIONS, outputs). A shape with several readings, such as b and d, has 0 for each.
    """
    values, layers = every_way(patches).reshape(-1, PATCH * PATCH), _layers()
    for k, layer in enumerate(layers):
        values = (np.maximum(values, 0) if k else values) @ layer[:-1] + layer[-1]
    scores = values.reshape(len(patches), ORIENTATIONS, OTHER + 1)
    return scores.max(axis=(1, 2), keepdims=True) - scores


@cache
def _layers() -> list[np.ndarray]:
    """Each layer's weights, with its biases as the last row."""
    with files(__package__).joinpath("glyphs.npz").open("rb") as file, np.load(file) as layers:
        return [layers[name].astype(np.float32) for name in layers.files]
