"""The symmetries of a rectified face: all the turns first, then all of them mirrored."""

from functools import cache

import numpy as np

from foldwise.tools.vision.faces import frame, mapping
from foldwise.tools.vision.matching.descriptors import ANGLES, PLANES, channels


@cache
def symmetry_maps(sides: int, size: int, centred: bool) -> np.ndarray:
    """Affine maps (2 * sides, 2, 3) from a view's face to the net's. A symbol turns about the picture's centre."""
    corners = frame(sides, size)
    if centred:
        corners = corners - corners.mean() + (size - 1) / 2 * (1 + 1j)
    images = [corners[(turn + step * np.arange(3)) % sides] for step in (1, -1) for turn in range(sides)]
    return np.array([mapping(corners[:3], image)[:2] for image in images])


@cache
def symmetry_indices(sides: int, size: int, centred: bool, hued: bool) -> tuple[np.ndarray, ...]:
    """For each channel, the index into a descriptor's bounds that each map lands on each place that is compared.

    Each is (map, feature and claim or limit, place). Unless `hued`, darkness and its opposite are the only colours.
    """
    small, colours = size // 2, slice(PLANES if hued else 2)
    y, x = np.mgrid[:small, :small].reshape(2, -1)
    ones = np.ones_like(x)
    fine, tones, lines = (each.reshape(PLANES, 2, -1) for each in channels(np.arange(3 * PLANES * size**2)[None]))
    # The fine channel is smooth enough to be compared at every fourth place, in a slanting lattice.
    sparse, dense = np.stack([2 * x + y % 2, 2 * y + (x + y // 2) % 2, ones]), np.stack([x, y, ones])
    indices = []
    for full, half in zip(symmetry_maps(sides, size, centred), symmetry_maps(sides, small, centred), strict=True):
        some = np.array([1, size]) @ np.round(full @ sparse).clip(0, size - 1).astype(int)
        every = np.array([1, small]) @ np.round(half @ dense).clip(0, small - 1).astype(int)
        across = half[:, :2] @ np.stack([np.cos(ANGLES), np.sin(ANGLES)])
        directions = np.round(np.arctan2(across[1], across[0]) * PLANES / np.pi).astype(int) % PLANES
        indices.append((fine[colours, :, some], tones[colours, :, every], lines[directions][..., every]))
    return tuple(np.array(each, order="C").reshape(len(each), -1, len(x)) for each in zip(*indices, strict=True))


def turned(vectors: np.ndarray, sides: int, power: int = 1) -> np.ndarray:
    """Complex (faces,) on the net as (faces, 2 * sides) on the view. A doubled angle has power 2."""
    linear = symmetry_maps(sides, 8, True)[:, 0, :2]
    spin = (linear[:, 0] + 1j * linear[:, 1]) ** power
    return np.concatenate([vectors[:, None] * spin[:sides], vectors[:, None].conj() * spin[sides:]], axis=1)
