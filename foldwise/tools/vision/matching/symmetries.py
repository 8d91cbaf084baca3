"""The symmetries of a rectified face: all the turns first, then all of them mirrored."""

from collections.abc import Iterator
from functools import cache

import cv2
import numpy as np

from foldwise.tools.vision.faces import frame, mapping
from foldwise.tools.vision.matching.descriptors import ANGLES, GRID, PLANES, Descriptor, bounds_of


@cache
def symmetry_maps(sides: int, size: int, centred: bool) -> np.ndarray:
    """Affine maps (2 * sides, 2, 3) from a view's face to the net's. A symbol turns about the picture's centre."""
    corners = frame(sides, size)
    if centred:
        corners = corners - corners.mean() + (size - 1) / 2 * (1 + 1j)
    images = [corners[(turn + step * np.arange(3)) % sides] for step in (1, -1) for turn in range(sides)]
    return np.array([mapping(corners[:3], image)[:2] for image in images])


@cache
def _landings(sides: int, size: int, centred: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """What each map lands on the places that are compared, at full size and at half, and on each direction."""
    small = size // 2
    y, x = np.mgrid[:small, :small].reshape(2, GRID, -1, GRID, small // GRID).swapaxes(2, 3).reshape(2, -1)
    ones = np.ones_like(x)
    # The fine channel is smooth enough to be compared at every fourth place, in a slanting lattice.
    sparse, dense = np.stack([2 * x + y % 2, 2 * y + (x + y // 2) % 2, ones]), np.stack([x, y, ones])
    full, half = symmetry_maps(sides, size, centred), symmetry_maps(sides, small, centred)
    some = np.array([1, size]) @ np.round(full @ sparse).clip(0, size - 1).astype(int)
    every = np.array([1, small]) @ np.round(half @ dense).clip(0, small - 1).astype(int)
    across = half[..., :2] @ np.stack([np.cos(ANGLES), np.sin(ANGLES)])
    return some, every, np.round(np.arctan2(across[:, 1], across[:, 0]) * PLANES / np.pi).astype(int) % PLANES


def turned_bounds(
    descriptors: list[Descriptor], sides: int, centred: bool, hued: bool, maps: int | None = None
) -> Iterator[np.ndarray]:
    """Each channel's unsigned bounds under the first `maps`: (feature and claim or limit, face and map, place).

    Places run block by block.
    """
    count = len(descriptors)
    some, every, directions = (each[:maps] for each in _landings(sides, len(descriptors[0].known), centred))
    yield _moved(bounds_of(descriptors, 0, hued), some)
    yield _moved(bounds_of(descriptors, 1, hued), every)
    moved = _moved(bounds_of(descriptors, 2, hued), every)
    if len(directions) > 1:
        rows = np.arange(2 * count * len(directions)).reshape(2 * count, -1)
        moved = moved.reshape(-1, every.shape[1]).take(directions.T[:, None] * rows.size + rows, axis=0)
    yield moved.reshape(2 * PLANES, -1, every.shape[1])


def _moved(channel: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Transposed, all that lies at one place is one row. Moving rows is many times quicker than moving bytes."""
    planes = (channel.view(np.uint8) ^ 128).transpose(1, 2, 0, 3, 4).reshape(-1, channel.shape[-1] ** 2)
    moved = cv2.transpose(cv2.transpose(planes).take(places.ravel(), axis=0))
    return moved.reshape(2 * channel.shape[1], -1, places.shape[1])


def turned(vectors: np.ndarray, sides: int, power: int = 1) -> np.ndarray:
    """Complex (faces,) on the net as (faces, 2 * sides) on the view. A doubled angle has power 2."""
    linear = symmetry_maps(sides, 8, True)[:, 0, :2]
    spin = (linear[:, 0] + 1j * linear[:, 1]) ** power
    return np.concatenate([vectors[:, None] * spin[:sides], vectors[:, None].conj() * spin[sides:]], axis=1)
