"""Comparing one face of a view with the faces of a net, in every turn and mirrored."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from foldwise.tools.vision.appearance import DIRECTIONS, Appearance, Lens
from foldwise.tools.vision.faces import frame, mapping

GRID = 5
"""Differences are kept for GRID x GRID blocks of the view's face."""
_WEIGHTS = {"fine": 1.0, "tones": 1.0, "lines": 1.0}
_SHADING = 0.25
"""Distance charged for each unit by which shading would have to dim a face."""


@dataclass(frozen=True)
class Likeness:
    """Indexed [net face, mirrored, turn]: the view's corner k lies on the net face's corner turn + k (or turn - k)."""

    distance: np.ndarray
    tones: np.ndarray
    """Where the colours differ, with two more axes for the blocks."""
    lines: np.ndarray
    """Where the lines differ."""


@cache
def _turnings(sides: int, size: int, directed: bool) -> np.ndarray:
    """For each mirroring and turn, the flat index into a lens (6, size, size) that lands on each of its places."""
    corners, (y, x) = frame(sides, size), np.mgrid[:size, :size]
    indices = []
    for step in (1, -1):
        for turn in range(sides):
            to_net = mapping(corners[:3], corners[(turn + step * np.arange(3)) % sides])
            u, v = np.round(to_net[:2] @ np.stack([x.ravel(), y.ravel(), np.ones(size * size)])).clip(0, size - 1)
            channels = np.arange(DIRECTIONS)
            if directed:
                angles = np.pi * channels / DIRECTIONS
                across = to_net[:2, :2] @ np.stack([np.cos(angles), np.sin(angles)])
                channels = np.round(np.arctan2(across[1], across[0]) * DIRECTIONS / np.pi).astype(int) % DIRECTIONS
            indices.append(channels[:, None] * size * size + (v * size + u).astype(int))
    return np.array(indices).reshape(2 * sides, -1)


class Gallery:
    """A net's faces with one number of sides, each in all its turns."""

    def __init__(self, faces: list[Appearance], shaded: bool) -> None:
        self._shaded, self._sides = shaded, faces[0].sides
        self._light = np.array([face.light.max() for face in faces])
        self._lenses = {}
        for name, lens in faces[0].lenses(shaded).items():
            order = _turnings(self._sides, lens.values.shape[-1], name == "lines")
            values = np.stack([face.lenses(shaded)[name].values.ravel() for face in faces])
            reach = np.stack([face.lenses(shaded)[name].reach.ravel() for face in faces])
            self._lenses[name] = Lens(
                *(part.take(order, axis=1).reshape(-1, order.shape[1]) for part in (values, reach))
            )

    def compare(self, face: Appearance) -> Likeness:
        shape = len(self._light), 2, self._sides
        blocks = {
            name: _WEIGHTS[name] * _differences(lens, self._lenses[name]).reshape(*shape, GRID, GRID)
            for name, lens in face.lenses(self._shaded).items()
        }
        distance = sum(np.sqrt((part**2).sum(axis=(-2, -1))) for part in blocks.values()) / GRID
        if self._shaded:
            dimming = face.light.max() / self._light
            distance = (
                distance + _SHADING * (np.maximum(0.62 - dimming, 0) + np.maximum(dimming - 1.08, 0))[:, None, None]
            )
        self.parts = {n: np.sqrt((p**2).sum(axis=(-2, -1))) / GRID for n, p in blocks.items()}
        return Likeness(np.asarray(distance), blocks["fine"] + blocks["tones"], blocks["lines"])


def _differences(seen: Lens, gallery: Lens) -> np.ndarray:
    """Mean excess in each block for each of the gallery's rows, from 0 to 1."""
    channels, size, _ = seen.values.shape
    values, reach = seen.values.reshape(1, -1), seen.reach.reshape(1, -1)
    excess = np.maximum(
        np.maximum(gallery.values, reach) - reach, np.maximum(gallery.reach, values) - gallery.reach
    ).reshape(-1, channels, size * size)
    worst = excess.max(axis=1).reshape(-1, size).astype(np.float32)
    return cv2.resize(worst, (GRID, GRID * len(excess)), interpolation=cv2.INTER_AREA) / 200


def is_shaded(seen: list[Appearance], drawn: list[Appearance]) -> bool:
    """Whether the views dim their faces: some have a ground that no face of the net has, except in other light."""
    grounds, views = np.array([face.ground for face in drawn]), np.array([face.ground for face in seen])
    unlit = abs(views[:, None] - grounds).max(axis=-1).min(axis=-1)
    grounds, views = grounds / [face.light for face in drawn], views / [face.light for face in seen]
    lit = abs(views[:, None] - grounds).max(axis=-1).min(axis=-1)
    return bool(((unlit > 0.05) & (lit < 0.6 * unlit)).mean() > 0.2)
