"""Comparing the faces of views with the faces of a net, in every turn and mirrored."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from propcache import cached_property

from foldwise.tools.vision.matching.descriptors import FULL, GRID, Descriptor
from foldwise.tools.vision.matching.parameters import CHARGES, FEATURES, LIGHT
from foldwise.tools.vision.matching.rectified import Part, RectifiedFace, descriptors_of
from foldwise.tools.vision.matching.symbols import Liberties, Symbol
from foldwise.tools.vision.matching.symmetries import symmetry_maps, turned_bounds

Measured = tuple[np.ndarray, np.ndarray]
"""Differences (channel, net face, symmetry, GRID, GRID), and their sum (net face, symmetry)."""


@dataclass(frozen=True)
class Distances:
    """Indexed [net face, mirrored, turn]: the view's corner k lies on the net face's corner turn + k (or turn - k)."""

    face: RectifiedFace
    references: "ReferenceFaces"
    distance: np.ndarray
    tones: np.ndarray
    """Where the colours differ, with two more axes for the blocks."""
    lines: np.ndarray
    """Where the lines differ."""
    pasted: np.ndarray
    """[net face, turn]: the distance if the symbol was pasted on with no slant. Infinite where that was not tried."""
    slanted: float
    """The least distance if the symbol slants with its face, wherever it stands and however large."""

    @cached_property
    def least(self) -> float:
        return float(self.distance.min())


class ReferenceFaces:
    """A net's faces with one number of sides, each in all its symmetries."""

    def __init__(self, faces: dict[int, RectifiedFace], shaded: bool) -> None:
        self.faces, self.rows = list(faces.values()), {face: row for row, face in enumerate(faces)}
        self.shaded, self._sides = shaded, self.faces[0].sides
        self._hued = any(face.hued for face in self.faces)
        self._measured: dict[tuple[RectifiedFace, Part], Measured] = {}
        self._turned: dict[tuple[Part, bool], list[np.ndarray]] = {}

    @cached_property
    def _symbols(self) -> dict[int, Symbol]:
        return {row: face.symbol for row, face in enumerate(self.faces) if face.symbol}

    @cached_property
    def _liberties(self) -> Liberties:
        return Liberties(list(self._symbols.values()), self._sides)

    def _in_every_turn(self, part: Part, hued: bool) -> list[np.ndarray]:
        """Each channel's bounds, of each face in each symmetry."""
        if (part, hued) not in self._turned:
            faces = self.faces if part == "whole" else [self.faces[row] for row in self._symbols]
            descriptors = descriptors_of(faces, self.shaded, part)
            self._turned[part, hued] = list(turned_bounds(descriptors, self._sides, part == "symbol", hued))
        return self._turned[part, hued]

    def turned_image(self, row: int, symmetry: int, of_symbol: bool, hued: bool) -> np.ndarray:
        """One face's smooth colours, and last its known places, turned onto the view."""
        image = smooth_image(self.faces[row].descriptor(self.shaded, "symbol" if of_symbol else "whole"), hued)
        to_net = symmetry_maps(self._sides, len(image), of_symbol)[symmetry]
        return cv2.warpAffine(image, to_net, image.shape[:2], flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)

    def among(self, tied: np.ndarray, of_symbol: bool) -> np.ndarray:
        """The bounds of the colours of each tied face in each tied symmetry."""
        tied = tied.reshape(len(tied), -1)
        if not of_symbol:
            return self._in_every_turn("whole", self._hued)[0].compress(tied.ravel(), axis=1)
        rows = np.flatnonzero(tied.any(axis=1))
        descriptors = descriptors_of([self.faces[row] for row in rows], self.shaded, "symbol")
        colours = next(turned_bounds(descriptors, self._sides, True, self._hued))
        return colours.compress(tied[rows].ravel(), axis=1)

    def as_drawn(self, faces: list[RectifiedFace]) -> list[np.ndarray]:
        """The distances (net face, symmetry) of each whole face, with no allowance for the draughtsman."""
        return [distance for _, distance in self._measure(faces, "whole").values()]

    def compare(
        self, faces: list[RectifiedFace], loosely: bool, flat: bool = False, own: bool = False
    ) -> list[Distances]:
        """`loosely` also tries each face's symbol alone, and weighs its hue.

        A `flat` face lies on a net too. Its symbol may be a copy placed by hand, whose mirror image or twin on another
        face happens to lie just so, and is therefore always tried alone. One that is among the references' `own` always
        matches itself, so every allowance is tried.
        """
        loosely |= flat
        found = self._measure(faces, "whole")
        slanted = {face: float(distance.min()) for face, (_, distance) in found.items()}
        far = [face for face in faces if loosely and (flat or own or slanted[face] > CHARGES.close)]
        far = [face for face in far if face.symbol and self._symbols]
        for face, alone in self._measure(far, "symbol").items():
            found[face], least = self._with_symbol(face, found[face], alone)
            slanted[face] = min(slanted[face], least)
        far = [face for face in far if not flat and (own or found[face][1].min() > CHARGES.close)]
        unslanted = self._measure(far, "pasted")
        return [self._charged(face, *found[face], unslanted.get(face), slanted[face], loosely) for face in faces]

    def _with_symbol(self, face: RectifiedFace, whole: Measured, alone: Measured) -> tuple[Measured, float]:
        """Whichever is closer, and the least distance of the symbol if it may stand anywhere at any size."""
        assert face.symbol
        (blocks, distance), (loose_blocks, loose) = (each.copy() for each in whole), alone
        rows, shear = list(self._symbols), self._liberties.sheared(face.symbol)
        liberties = self._liberties.moved(face.symbol) + shear
        as_symbol = np.zeros(distance.shape, bool)
        as_symbol[rows] = better = loose + liberties < distance[rows]
        distance[as_symbol] = (loose + liberties)[better]
        blocks[:, as_symbol] = loose_blocks[:, better] + liberties[better, None, None] / 3
        return (blocks, distance), float((loose + shear).min())

    def _charged(
        self,
        face: RectifiedFace,
        blocks: np.ndarray,
        distance: np.ndarray,
        unslanted: Measured | None,
        slanted: float,
        loosely: bool,
    ) -> Distances:
        """With what a change of hue or of light costs."""
        pasted = np.full((len(self.faces), self._sides), np.inf)
        if unslanted and face.pasted:
            pasted[list(self._symbols)] = (unslanted[1] + self._liberties.sheared(face.pasted) / 2)[:, : self._sides]
        charges = [0.0] * len(self.faces)
        for row, other in enumerate(self.faces):
            if loosely and face.hue is not None and other.hue is not None:
                charges[row] += CHARGES.recoloured * max(abs(other.hue - face.hue) - CHARGES.free_hue, 0)
            if self.shaded:
                dimming = face.brightness / other.brightness
                charges[row] += CHARGES.liberty * max(LIGHT.dimming[0] - dimming, dimming - LIGHT.dimming[1], 0)
        if any(charges):
            extra = np.array(charges)[:, None]
            distance, pasted = distance + extra, pasted + extra
        shape = len(self.faces), 2, self._sides
        fine, tones, lines = blocks.reshape(3, *shape, GRID, GRID)
        return Distances(face, self, distance.reshape(shape), fine + tones, lines, pasted, slanted)

    def _measure(self, faces: list[RectifiedFace], part: Part) -> dict[RectifiedFace, Measured]:
        """All at once, since most of the time goes on calls and not on pixels."""
        if new := [face for face in faces if (face, part) not in self._measured]:
            # The net's own symbols are described in the same batch.
            own = [self.faces[row] for row in self._symbols] if part == "symbol" else []
            descriptors = descriptors_of(new + own, self.shaded, part)[: len(new)]
            hued = self._hued or any(face.hued for face in new)
            references = self._in_every_turn("whole" if part == "whole" else "symbol", hued)
            seen = turned_bounds(descriptors, self._sides, False, hued, maps=1)
            blocks = np.stack(list(map(_differences, seen, references)), axis=1)
            known = [max(np.count_nonzero(one.known) / one.known.size, CHARGES.least_known) for one in descriptors]
            scale = np.outer(np.power(known, -0.5), CHARGES.usual_known**0.5 * np.array(FEATURES.weights))
            blocks = blocks.reshape(len(new), 3, -1, 2 * self._sides, GRID**2)
            blocks *= scale.astype(np.float32)[..., None, None, None]
            sums = np.sqrt(np.einsum("nlftb,nlftb->nlft", blocks, blocks)).sum(axis=1, dtype=float) / GRID
            measured = zip(blocks.reshape(*blocks.shape[:-1], GRID, GRID), sums, strict=True)
            self._measured |= {(face, part): each for face, each in zip(new, measured, strict=True)}
        return {face: self._measured[face, part] for face in faces}


def smooth_image(descriptor: Descriptor, hued: bool) -> np.ndarray:
    """Its darkness, its hues if they are asked for, and where it is known: (y, x, 2 or 4)."""
    known = descriptor.known.astype(np.float32)
    return cv2.merge([*descriptor.planes, *[0 * known] * 2 * (hued and len(descriptor.planes) == 1), known])


def apart(turns: np.ndarray, first: int) -> np.ndarray:
    """How far each is from the `first`: next to 0 for the same pattern."""
    allowed = ~turns[:, first].take(_limits_of(len(turns)), axis=0)[:, None]
    worst = np.maximum.reduce(np.maximum(turns, allowed) - allowed).reshape(turns.shape[1], GRID**2, -1)
    sums = worst @ np.ones(worst.shape[2], np.float32)
    return np.sqrt(np.vecdot(sums, sums)) / (GRID * FULL * worst.shape[2])


@cache
def _limits_of(bounds: int) -> np.ndarray:
    """Each claim is held against the other face's limit, which is the row beside it."""
    return np.arange(bounds) ^ 1


def _differences(seen: np.ndarray, references: np.ndarray) -> np.ndarray:
    """Mean excess in each block of one channel, from 0 to 1: (seen, reference, GRID squared).

    Broadcasting would cut each operation into short rows. So the seen faces are repeated along one long row, which
    slides past the references a face at a time.
    """
    (bounds, count, places), faces = references.shape, seen.shape[1]
    allowed = ~seen.take(_limits_of(bounds), axis=0)
    if not (references.max(axis=(1, 2)) > allowed.min(axis=(1, 2))).any():
        return np.zeros((faces, count, GRID**2), np.float32)
    row = allowed.take(np.arange(count + faces - 1) % faces, axis=1).reshape(bounds, -1)
    references = references.reshape(bounds, -1)
    worst, excess = np.empty((faces, count * places), np.uint8), np.empty_like(references)
    for step, own in enumerate(worst):
        np.maximum.reduce(cv2.subtract(references, row[:, step * places : (step + count) * places], excess), out=own)
    by_place = cv2.transpose(worst.reshape(-1, places // GRID**2))
    sums, columns = np.add.reduce(by_place, dtype=np.uint16).reshape(faces, count, -1), np.arange(count)
    return sums[(np.arange(faces)[:, None] - columns) % faces, columns] * np.float32(1 / (FULL * len(by_place)))
