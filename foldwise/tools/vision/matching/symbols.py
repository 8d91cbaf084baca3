"""A pattern that stands clear of its face's edges. Draughtsmen shift, shrink and shear these freely."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from foldwise.tools.geometry import polygons
from foldwise.tools.vision.faces import frame, mapping
from foldwise.tools.vision.matching.descriptors import SIZE
from foldwise.tools.vision.matching.parameters import CHARGES, INK
from foldwise.tools.vision.matching.symmetries import turned

_MIDDLE = (SIZE - 1) / 2 * (1 + 1j)


@dataclass(frozen=True)
class Symbol:
    place: complex
    """From the face's centre, in face widths."""
    size: float
    skew: complex
    planes: np.ndarray
    """With those three taken out."""


class Liberties:
    """What it costs to believe that a draughtsman made one of a net's symbols into the one seen: (symbol, symmetry)."""

    def __init__(self, drawn: list[Symbol], sides: int) -> None:
        self._places = turned(np.array([symbol.place for symbol in drawn]), sides)
        self._sizes = np.array([[symbol.size] for symbol in drawn])
        self._skews = turned(np.array([symbol.skew for symbol in drawn]), sides, power=2)

    def moved(self, seen: Symbol) -> np.ndarray:
        """To its place, and to its size."""
        shift = np.maximum(abs(self._places - seen.place) - CHARGES.free_shift, 0)
        return shift + CHARGES.liberty * np.log(seen.size / self._sizes) ** 2

    def sheared(self, seen: Symbol) -> np.ndarray:
        return CHARGES.liberty * abs(self._skews - seen.skew) ** 2


@dataclass(frozen=True)
class Stencil:
    """Where a rectified face has its symbol."""

    sides: int
    hull: np.ndarray
    known: np.ndarray
    surround: np.ndarray
    """The colour around the symbol."""

    def cut(self, warp: Callable[[np.ndarray], np.ndarray], drawn: np.ndarray | None = None) -> Symbol:
        """`warp` shows the face with given corners. With `drawn`, its corners on the page, the face's slant is kept."""
        size = len(self.known)
        corners, hull = frame(self.sides, size), self.hull
        if drawn is not None:
            hull = polygons.to_complex(cv2.perspectiveTransform(polygons.to_pairs(hull)[None], mapping(corners, drawn)))
            corners = drawn
        centre, skew = (complex(value[0]) for value in polygons.whitening(hull))
        taken = skew * min(1, INK.most_skew / (abs(skew) + 1e-9))

        def rounded(points: np.ndarray) -> np.ndarray:
            return (points - centre) - taken * (points - centre).conj()

        radii = abs(polygons.resample(rounded(hull), 32))
        target = _MIDDLE + rounded(corners) * (INK.radius * SIZE) / (0.6 * radii.max() + 0.4 * radii.mean())
        known = self.known.view(np.uint8) * np.uint8(255)
        outside = cv2.warpPerspective(known, mapping(frame(self.sides, size), target), (SIZE, SIZE)) < 230
        planes = np.where(outside, self.surround[:, None, None], warp(target)[: len(self.surround)])
        return Symbol((centre - corners.mean()) / size, float(np.sqrt(abs(polygons.area(hull)))), skew, planes)
