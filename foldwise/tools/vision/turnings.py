"""The turns and mirrorings of a straightened face: all the turns first, then all of them mirrored."""

from functools import cache

import numpy as np

from foldwise.tools.vision.faces import frame, mapping
from foldwise.tools.vision.lenses import ANGLES, CHANNELS


@cache
def turn_maps(sides: int, size: int, centred: bool) -> np.ndarray:
    """Affine maps (2 * sides, 2, 3) from a view's face to the net's. A symbol turns about the picture's centre."""
    corners = frame(sides, size)
    if centred:
        corners = corners - corners.mean() + (size - 1) / 2 * (1 + 1j)
    images = [corners[(turn + step * np.arange(3)) % sides] for step in (1, -1) for turn in range(sides)]
    return np.array([mapping(corners[:3], image)[:2] for image in images])


@cache
def turn_indices(sides: int, size: int, centred: bool, directed: bool) -> np.ndarray:
    """For each map, the flat index into a lens that lands on each of its places. `directed` turns channels too."""
    y, x = np.mgrid[:size, :size].reshape(2, -1)
    indices = []
    for to_net in turn_maps(sides, size, centred):
        u, v = np.round(to_net @ np.stack([x, y, np.ones_like(x)])).clip(0, size - 1).astype(int)
        channels = np.arange(CHANNELS)
        if directed:
            across = to_net[:, :2] @ np.stack([np.cos(ANGLES), np.sin(ANGLES)])
            channels = np.round(np.arctan2(across[1], across[0]) * CHANNELS / np.pi).astype(int) % CHANNELS
        indices.append((channels[:, None] * size * size + v * size + u).ravel())
    return np.array(indices)


def turned(vectors: np.ndarray, sides: int, power: int = 1) -> np.ndarray:
    """Complex (faces,) on the net as (faces, 2 * sides) on the view. A doubled angle has power 2."""
    linear = turn_maps(sides, 8, True)[:, 0, :2]
    spin = (linear[:, 0] + 1j * linear[:, 1]) ** power
    return np.concatenate([vectors[:, None] * spin[:sides], vectors[:, None].conj() * spin[sides:]], axis=1)
