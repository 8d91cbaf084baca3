"""Comparing one face of a view with the faces of a net, in every turn and mirrored."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from foldwise.tools.vision.appearance import Appearance, Symbol
from foldwise.tools.vision.lenses import CHANNELS, FULL, SIZE, Lens, Look
from foldwise.tools.vision.turnings import turn_indices, turn_maps, turned

GRID = 5
"""Differences are kept for GRID x GRID blocks of the view's face."""
_WEIGHTS = np.array([0.8, 1.0, 1.0])
"""Of the lenses: fine, tones, lines."""
_CLOSE = 0.015
"""A face that matches this well as drawn is not tried as a loose symbol."""
_SHIFTED, _RESIZED, _SHEARED, _DIMMED = 1.0, 0.25, 0.25, 0.25
"""Distance charged for a symbol's shift, squared log size and squared skew, and for implausible shading."""


@dataclass(frozen=True)
class Likeness:
    """Indexed [net face, mirrored, turn]: the view's corner k lies on the net face's corner turn + k (or turn - k)."""

    distance: np.ndarray
    tones: np.ndarray
    """Where the colours differ, with two more axes for the blocks."""
    lines: np.ndarray
    """Where the lines differ."""
    as_symbol: np.ndarray
    """Whether the pattern was compared as a loose symbol."""


class Gallery:
    """A net's faces with one number of sides, each in all its turns."""

    def __init__(self, faces: list[Appearance], shaded: bool) -> None:
        self.faces, self.shaded, self._sides = faces, shaded, faces[0].sides

    @cached_property
    def _whole(self) -> list[Lens]:
        return self._turn([face.look(self.shaded) for face in self.faces], centred=False)

    @cached_property
    def _symbols(self) -> tuple[dict[int, Symbol], list[Lens]]:
        symbols = {row: face.symbol for row, face in enumerate(self.faces) if face.symbol}
        looks = [self.faces[row].look(self.shaded, of_symbol=True) for row in symbols]
        return symbols, self._turn(looks, centred=True) if looks else []

    def _turn(self, looks: list[Look], centred: bool) -> list[Lens]:
        lenses = []
        for name, first in looks[0].lenses.items():
            order = turn_indices(self._sides, first.values.shape[-1], centred, name == "lines")
            values = np.stack([look.lenses[name].values.ravel() for look in looks]).take(order, axis=1)
            reach = np.stack([look.lenses[name].reach.ravel() for look in looks]).take(order, axis=1)
            lenses.append(Lens(values.reshape(-1, order.shape[1]), reach.reshape(-1, order.shape[1])))
        return lenses

    def turned_image(self, row: int, turning: int, of_symbol: bool) -> np.ndarray:
        """One face's smooth colours and known places, as four channels, turned onto the view."""
        look = self.faces[row].look(self.shaded, of_symbol)
        return cv2.warpAffine(
            np.dstack([look.smooth, look.known.astype(np.float32)]),
            turn_maps(self._sides, SIZE, of_symbol)[turning],
            (SIZE, SIZE),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        )

    def apart(self, tied: np.ndarray, first: int, of_symbol: bool) -> np.ndarray:
        """How far each (row, turning) is from the one at position `first`: next to 0 for the same pattern."""
        rows = np.searchsorted(list(self._symbols[0]), tied[:, 0]) if of_symbol else tied[:, 0]
        index = rows * 2 * self._sides + tied[:, 1]
        fine = (self._symbols[1] if of_symbol else self._whole)[0]
        one = Lens(*(part[index[first]].reshape(CHANNELS, SIZE, SIZE) for part in (fine.values, fine.reach)))
        blocks = _differences(one, Lens(fine.values[index], fine.reach[index])).reshape(len(tied), -1)
        return np.sqrt((blocks**2).mean(axis=1))

    def compare(self, face: Appearance) -> Likeness:
        blocks, distance = self._measure(face.look(self.shaded), self._whole)
        as_symbol = np.zeros(distance.shape, bool)
        if distance.min() > _CLOSE and face.symbol and self._symbols[0]:
            symbols, lenses = self._symbols
            rows = list(symbols)
            loose_blocks, loose = self._measure(face.look(self.shaded, of_symbol=True), lenses)
            liberties = self._liberties(face.symbol, list(symbols.values()))
            as_symbol[rows] = better = loose + liberties < distance[rows]
            distance[as_symbol] = (loose + liberties)[better]
            blocks[:, as_symbol] = loose_blocks[:, better] + liberties[better, None, None] / 3
        if self.shaded:
            dimming = face.light.max() / np.array([[other.light.max()] for other in self.faces])
            distance += _DIMMED * (np.maximum(0.62 - dimming, 0) + np.maximum(dimming - 1.08, 0))
        shape = len(self.faces), 2, self._sides
        fine, tones, lines = blocks.reshape(3, *shape, GRID, GRID)
        return Likeness(distance.reshape(shape), fine + tones, lines, as_symbol.reshape(shape))

    def _measure(self, look: Look, gallery: list[Lens]) -> tuple[np.ndarray, np.ndarray]:
        """Differences (lens, face, turning, GRID, GRID), and their sum (face, turning)."""
        blocks = np.stack([_differences(*pair) for pair in zip(look.lenses.values(), gallery, strict=True)])
        # The same fault should weigh as much on a triangle, or between thick outlines, as on a wide open square.
        scale = _WEIGHTS / np.sqrt(max(look.known.mean(), 0.15) / 0.75)
        blocks = blocks.reshape(3, -1, 2 * self._sides, GRID, GRID) * scale[:, None, None, None, None]
        return blocks, np.sqrt((blocks**2).sum(axis=(-2, -1))).sum(axis=0) / GRID

    def _liberties(self, seen: Symbol, drawn: list[Symbol]) -> np.ndarray:
        """What it costs to believe that each symbol, in each turning, was moved and reshaped into the one seen."""
        shift = abs(turned(np.array([symbol.place for symbol in drawn]), self._sides) - seen.place)
        shear = abs(turned(np.array([symbol.skew for symbol in drawn]), self._sides, power=2) - seen.skew)
        growth = np.log(seen.size / np.array([[symbol.size] for symbol in drawn]))
        return _SHIFTED * np.maximum(shift - 0.07, 0) + _RESIZED * growth**2 + _SHEARED * shear**2


def _differences(seen: Lens, gallery: Lens) -> np.ndarray:
    """Mean excess in each block for each of the gallery's rows, from 0 to 1."""
    size = seen.values.shape[-1]
    values, reach = seen.values.reshape(1, -1), seen.reach.reshape(1, -1)
    excess = np.maximum(np.maximum(gallery.values, reach) - reach, np.maximum(gallery.reach, values) - gallery.reach)
    worst = excess.reshape(-1, CHANNELS, size * size).max(axis=1).reshape(-1, size).astype(np.float32)
    return cv2.resize(worst, (GRID, GRID * len(excess)), interpolation=cv2.INTER_AREA) / FULL
