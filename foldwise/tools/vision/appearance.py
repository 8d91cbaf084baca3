"""One face of a figure, straightened, with its outline painted out and its shading measured."""

from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from foldwise.schema.scene import Figure, Reading
from foldwise.tools.vision import polygons
from foldwise.tools.vision.faces import frame, mapping, straighten
from foldwise.tools.vision.lenses import ANGLES, SIZE, Look
from foldwise.tools.vision.marks import Marks

MIDDLE = (SIZE - 1) / 2 * (1 + 1j)
_SYMBOL_RADIUS = 0.42 * SIZE
_MOST_SKEW = 0.4
"""A symbol is stretched toward roundness by at most about 2.3 to 1."""


@dataclass(frozen=True)
class Symbol:
    """A pattern that stands clear of the edges. Draughtsmen shift, shrink and shear these freely."""

    place: complex
    """From the face's centre, in face widths."""
    size: float
    skew: complex
    image: np.ndarray
    """With those three taken out."""


@cache
def depths(sides: int, size: int) -> np.ndarray:
    """How far each pixel lies inside each side of the frame, as a share of the frame's height there: (sides, y, x)."""
    corners = frame(sides, size)
    normals = polygons.inward_normals(corners).conj()
    y, x = np.mgrid[:size, :size]
    heights = ((corners - corners[0]) * normals[0]).real.max()
    return ((((x + 1j * y) - corners[:, None, None]) * normals[:, None, None]).real / heights).astype(np.float32)


@cache
def _parallel(sides: int) -> np.ndarray:
    """Which line directions run along each side of the frame: (sides, directions)."""
    return np.cos(2 * (ANGLES - np.angle(polygons.inward_normals(frame(sides, SIZE)))[:, None])) > 0.4


class Appearance:
    def __init__(self, figure: Figure, reading: Reading, face: int) -> None:
        self._source = figure, reading, face
        corners = polygons.to_complex(next(patch for patch in reading.patches if patch.face == face).corners)
        self.sides = len(corners)
        heights = abs(((corners - corners[:, None]) * polygons.inward_normals(corners).conj()[:, None]).real).max(1)
        heights = np.maximum(heights, 1)
        self.narrowest = float(heights.min())
        """The face's least width in the picture."""
        self._pen = reading.pen / self.narrowest
        margins = np.minimum((reading.pen / 2 + 1) / heights + 0.02, 0.05 * self.sides)
        self._clearance = depths(self.sides, SIZE) - margins[:, None, None].astype(np.float32)
        self.known = self._clearance.min(axis=0) > 0
        """Where the outline does not cover the pattern."""
        self.image = _spread(straighten(figure, reading, face, frame(self.sides, SIZE), SIZE), self.known)
        self._looks: dict[tuple[bool, bool], Look] = {}

    @cached_property
    def ground(self) -> np.ndarray:
        """The colour of the face's brightest stretch, or the one around its symbol."""
        if self._surround is not None and self._surround.min() > 0.5:
            return self._surround
        colours = cv2.blur(self.image, (2, 2))[self.known]
        order = (colours.max(axis=1) + 0.3 * colours.min(axis=1)).argsort()
        return colours[order[int(0.9 * len(order)) :]].mean(axis=0)

    @cached_property
    def light(self) -> np.ndarray:
        """What to divide by to take shading off. A pale tint is shading; a strong colour is the face's own."""
        level = max(float(self.ground.max()), 0.5)
        pale = np.clip((self.ground.min() / level - 0.6) / 0.12, 0, 1)
        return (pale * self.ground + (1 - pale) * level).astype(np.float32)

    @cached_property
    def marks(self) -> Marks:
        return Marks(self.image, self.known, self.ground, depths(self.sides, SIZE))

    @cached_property
    def _surround(self) -> np.ndarray | None:
        """The one colour all around the pattern, if there is one."""
        ring = self.image[self.known & (self._clearance.min(axis=0) < 0.04)]
        colour = np.sort(ring, axis=0)[len(ring) // 2]
        return colour if (abs(ring - colour).max(axis=1) < 0.25).mean() > 0.8 else None

    @cached_property
    def symbol(self) -> Symbol | None:
        if self._surround is None:
            return None
        contrast = abs(self.image - self._surround).max(axis=-1) * (self._clearance.min(axis=0) > 0.015)
        ink = contrast > max(0.12, 0.25 * contrast.max())
        if ink.sum() < 6:
            return None
        y, x = np.nonzero(ink)
        outline = polygons.hull(((x + 1j * y)[:, None] + 0.5 * np.array([1, -1, 1j, -1j])).ravel())
        centre, skew = (complex(value[0]) for value in polygons.whitening(outline))
        taken = skew * min(1, _MOST_SKEW / (abs(skew) + 1e-9))

        def rounded(points: np.ndarray) -> np.ndarray:
            return (points - centre) - taken * (points - centre).conj()

        radii = abs(polygons.resample(rounded(outline), 32))
        zoom = _SYMBOL_RADIUS / (0.6 * radii.max() + 0.4 * radii.mean())
        corners = frame(self.sides, SIZE)
        target = MIDDLE + zoom * rounded(corners)
        inside = cv2.warpAffine(self.known.astype(np.float32), mapping(corners[:3], target[:3])[:2], (SIZE, SIZE))
        image = np.where(inside[..., None] > 0.9, straighten(*self._source, target, SIZE), self._surround)
        return Symbol((centre - corners.mean()) / SIZE, float(np.sqrt(polygons.area(outline))), skew, image)

    def look(self, shaded: bool, of_symbol: bool = False) -> Look:
        if (shaded, of_symbol) not in self._looks:
            image = self.symbol.image if of_symbol and self.symbol else self.image
            image = np.minimum(image / self.light, 1) if shaded else image
            if of_symbol:
                look = Look(image, np.ones_like(self.known), bold=True)
            else:
                # A line that hugs a side is most likely the outline, a little off.
                hugging = (self._clearance[:, ::2, ::2] < 0.05).transpose(1, 2, 0) @ _parallel(self.sides)
                look = Look(image, self.known, self._pen > 0.1, hugging)
            self._looks[shaded, of_symbol] = look
        return self._looks[shaded, of_symbol]


def _spread(image: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Paint the outline over with the colours next to it."""
    weight = known.astype(np.float32)[..., None]
    near = cv2.blur(image * weight, (9, 9)) / (cv2.blur(weight, (9, 9))[..., None] + 1e-6)
    return np.where(known[..., None], image, near.clip(0, 1))


def is_shaded(seen: list[Appearance], drawn: list[Appearance]) -> bool:
    """Whether the views dim their faces: some have a ground that no face of the net has, except in other light."""
    grounds, views = np.array([face.ground for face in drawn]), np.array([face.ground for face in seen])
    unlit = abs(views[:, None] - grounds).max(axis=-1).min(axis=-1)
    grounds, views = grounds / [face.light for face in drawn], views / [face.light for face in seen]
    lit = abs(views[:, None] - grounds).max(axis=-1).min(axis=-1)
    return bool(((unlit > 0.05) & (lit < 0.6 * unlit)).mean() > 0.2)
