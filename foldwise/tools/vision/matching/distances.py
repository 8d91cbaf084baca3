"""Comparing one face of a view with the faces of a net, in every turn and mirrored."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from foldwise.tools.vision.matching.descriptors import CHANNELS, FULL, HALF, SIZE, Channels, Look
from foldwise.tools.vision.matching.rectified import RectifiedFace, looks_of
from foldwise.tools.vision.matching.symbols import Symbol
from foldwise.tools.vision.matching.symmetries import turn_indices, turn_maps, turned

GRID = 5
"""Differences are kept for GRID x GRID blocks of the view's face."""
_WEIGHTS = np.array([0.8, 1.0, 1.0], np.float32)
"""Of the lenses: fine, tones, lines."""
_STEP = HALF // GRID
_BLOCK_MEANS = np.tile(np.eye(GRID, dtype=np.float32).repeat(_STEP, axis=0), (_STEP, 1)) / (FULL * _STEP**2)
"""Takes one row of blocks to their means."""
_CLOSE = 0.015
"""A face that matches this well is not tried as a loose symbol, or as a pasted one."""
_RECOLOURED = 0.12
"""Distance charged for marks of another hue. Thin strokes show too little of it in the lenses."""
_SHIFTED, _RESIZED, _SHEARED, _DIMMED = 1.0, 0.25, 0.25, 0.25
"""Distance charged for a symbol's shift, squared log size and squared skew, and for implausible shading."""


@dataclass(frozen=True)
class Distances:
    """Indexed [net face, mirrored, turn]: the view's corner k lies on the net face's corner turn + k (or turn - k)."""

    distance: np.ndarray
    tones: np.ndarray
    """Where the colours differ, with two more axes for the blocks."""
    lines: np.ndarray
    """Where the lines differ."""
    as_symbol: np.ndarray
    """Whether the pattern was compared as a loose symbol."""
    pasted: np.ndarray
    """[net face, turn]: the distance if the symbol was pasted on with no slant. Infinite where that was not tried."""
    slanted: float
    """The least distance if the symbol slants with its face, wherever it stands and however large."""


class ReferenceFaces:
    """A net's faces with one number of sides, each in all its turns."""

    def __init__(self, faces: list[RectifiedFace], shaded: bool) -> None:
        self.faces, self.shaded, self._sides = faces, shaded, faces[0].sides
        self._turned: dict[tuple[int, int, bool], tuple[np.ndarray, np.ndarray]] = {}
        self._as_drawn: dict[RectifiedFace, tuple[np.ndarray, np.ndarray]] = {}

    @cached_property
    def _whole(self) -> Channels:
        return self._turn(looks_of(self.faces, self.shaded), centred=False)

    @cached_property
    def _symbols(self) -> dict[int, Symbol]:
        return {row: face.symbol for row, face in enumerate(self.faces) if face.symbol}

    @cached_property
    def _loose(self) -> Channels:
        return self._turn(looks_of([self.faces[row] for row in self._symbols], self.shaded, "symbol"), centred=True)

    def _turn(self, looks: list[Look], centred: bool) -> Channels:
        """One row for each look in each turning."""
        order = turn_indices(self._sides, centred)
        values = np.array([look.lenses.values for look in looks]).take(order, axis=1)
        reach = np.array([look.lenses.reach for look in looks]).take(order, axis=1)
        return Channels(values.reshape(-1, order.shape[1]), reach.reshape(-1, order.shape[1]))

    def turned_image(self, row: int, turning: int, of_symbol: bool) -> tuple[np.ndarray, np.ndarray]:
        """One face's smooth colours and its known places, turned onto the view."""
        if (key := (row, turning, of_symbol)) not in self._turned:
            look, to_net = (
                self.faces[row].look(self.shaded, "symbol" if of_symbol else "whole"),
                turn_maps(self._sides, SIZE, of_symbol)[turning],
            )
            colours, known = (
                cv2.warpAffine(image, to_net, (SIZE, SIZE), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
                for image in (look.smooth, look.known.astype(np.float32))
            )
            self._turned[key] = colours, known
        return self._turned[key]

    def apart(self, tied: np.ndarray, first: int, of_symbol: bool) -> np.ndarray:
        """How far each tied face, in each tied turning, is from the `first` of them: next to 0 for the same pattern."""
        index = np.flatnonzero(tied[list(self._symbols)] if of_symbol else tied)
        gallery = self._loose if of_symbol else self._whole
        values, reach = gallery.values[index], gallery.reach[index]
        blocks = _differences(Channels(values[first], reach[first]), Channels(values, reach))[0]
        return np.sqrt((blocks**2).sum(axis=(1, 2))) / GRID

    def as_drawn(self, face: RectifiedFace) -> tuple[np.ndarray, np.ndarray]:
        """Differences and distances of the whole face, with no allowance for the draughtsman."""
        if face not in self._as_drawn:
            self._as_drawn[face] = self._measure(face.look(self.shaded), self._whole)
        return self._as_drawn[face]

    def compare(self, face: RectifiedFace, loosely: bool) -> Distances:
        """`loosely` also tries its symbol alone, and weighs its hue."""
        blocks, distance = self.as_drawn(face)
        distance = distance.copy()
        as_symbol = np.zeros(distance.shape, bool)
        slanted = float(distance.min())
        if loosely and slanted > _CLOSE and face.symbol and self._symbols:
            rows, symbols = list(self._symbols), list(self._symbols.values())
            loose_blocks, loose = self._measure(face.look(self.shaded, "symbol"), self._loose)
            liberties = self._liberties(face.symbol, symbols)
            slanted = min(slanted, float((loose + _SHEARED * self._shear(face.symbol, symbols) ** 2).min()))
            as_symbol[rows] = better = loose + liberties < distance[rows]
            distance[as_symbol] = (loose + liberties)[better]
            blocks = blocks.copy()
            blocks[:, as_symbol] = loose_blocks[:, better] + liberties[better, None, None] / 3
        pasted = np.full((len(self.faces), self._sides), np.inf)
        if loosely and distance.min() > _CLOSE and face.pasted and self._symbols:
            unslanted = self._measure(face.look(self.shaded, "pasted"), self._loose)[1][:, : self._sides]
            shear = self._shear(face.pasted, list(self._symbols.values()))[:, : self._sides]
            pasted[list(self._symbols)] = unslanted + _SHEARED * shear**2 / 2
        if loosely and (hue := face.hue) is not None:
            hues = np.array([[hue if other.hue is None else other.hue] for other in self.faces])
            recoloured = _RECOLOURED * np.maximum(abs(hues - hue) - 0.25, 0)
            distance, pasted = distance + recoloured, pasted + recoloured
        if self.shaded:
            dimming = face.light.max() / np.array([[other.light.max()] for other in self.faces])
            implausible = _DIMMED * (np.maximum(0.62 - dimming, 0) + np.maximum(dimming - 1.08, 0))
            distance, pasted = distance + implausible, pasted + implausible
        shape = len(self.faces), 2, self._sides
        fine, tones, lines = blocks.reshape(3, *shape, GRID, GRID)
        return Distances(distance.reshape(shape), fine + tones, lines, as_symbol.reshape(shape), pasted, slanted)

    def _measure(self, look: Look, gallery: Channels) -> tuple[np.ndarray, np.ndarray]:
        """Differences (lens, face, turning, GRID, GRID), and their sum (face, turning)."""
        unturned = turn_indices(self._sides, False)[0]
        blocks = _differences(Channels(look.lenses.values.take(unturned), look.lenses.reach.take(unturned)), gallery)
        # The same fault should weigh as much on a triangle, or between thick outlines, as on a wide open square.
        scale = _WEIGHTS / (max(np.count_nonzero(look.known) / SIZE**2, 0.15) / 0.75) ** 0.5
        blocks = blocks.reshape(3, -1, 2 * self._sides, GRID, GRID) * scale[:, None, None, None, None]
        return blocks, np.sqrt(np.einsum("lftyx,lftyx->lft", blocks, blocks)).sum(axis=0, dtype=float) / GRID

    def _liberties(self, seen: Symbol, drawn: list[Symbol]) -> np.ndarray:
        """What it costs to believe that each symbol, in each turning, was moved and reshaped into the one seen."""
        shift = abs(turned(np.array([symbol.place for symbol in drawn]), self._sides) - seen.place)
        growth = np.log(seen.size / np.array([[symbol.size] for symbol in drawn]))
        return _SHIFTED * np.maximum(shift - 0.07, 0) + _RESIZED * growth**2 + _SHEARED * self._shear(seen, drawn) ** 2

    def _shear(self, seen: Symbol, drawn: list[Symbol]) -> np.ndarray:
        return abs(turned(np.array([symbol.skew for symbol in drawn]), self._sides, power=2) - seen.skew)


def _differences(seen: Channels, gallery: Channels) -> np.ndarray:
    """Mean excess in each block, from 0 to 1: (lens, gallery's row, GRID, GRID)."""
    excess = np.maximum(gallery.values, seen.reach)
    excess -= seen.reach
    lacking = np.maximum(gallery.reach, seen.values)
    lacking -= gallery.reach
    worst = np.maximum(excess, lacking, out=excess).reshape(len(excess), CHANNELS, -1).max(axis=1)
    rows = worst.reshape(-1, len(_BLOCK_MEANS)).astype(np.float32) @ _BLOCK_MEANS
    return rows.reshape(-1, 3, GRID, GRID).swapaxes(0, 1)
