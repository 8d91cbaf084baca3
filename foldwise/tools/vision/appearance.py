"""One face of a figure, straightened, with its outline painted out and its shading measured."""

from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from foldwise.schema.scene import Figure, Reading
from foldwise.tools.vision import polygons
from foldwise.tools.vision.faces import frame, mapping, straighten
from foldwise.tools.vision.lenses import ANGLES, SIZE, Look
from foldwise.tools.vision.marks import Marks, contrast_with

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
    """Which line directions run along each side of the frame: (directions, sides)."""
    return (np.cos(2 * (ANGLES[:, None] - np.angle(polygons.inward_normals(frame(sides, SIZE))))) > 0.4).astype(
        np.float32
    )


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
        self._inset = self._clearance.min(axis=0)
        self.known = self._inset > 0
        """Where the outline does not cover the pattern."""
        self.image = _spread(straighten(figure, reading, face, frame(self.sides, SIZE), SIZE), self.known)
        self._looks: dict[tuple[bool, bool], Look] = {}

    @cached_property
    def ground(self) -> np.ndarray:
        """The colour of the face's brightest stretch, or the one around its symbol."""
        if self._surround is not None and self._surround.min() > 0.5:
            return self._surround
        colours = cv2.blur(self.image, (2, 2)).reshape(-1, 3).T.compress(self.known.ravel(), axis=1)
        order = (colours.max(axis=0) + 0.3 * colours.min(axis=0)).argsort()
        return colours[:, order[int(0.9 * len(order)) :]].mean(axis=1)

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
        ring = self.image[self.known & (self._inset < 0.04)].T.copy()
        colour = np.sort(ring)[:, ring.shape[1] // 2]
        return colour if (abs(ring - colour[:, None]).max(axis=0) < 0.25).sum() > 0.8 * ring.shape[1] else None

    @cached_property
    def symbol(self) -> Symbol | None:
        if self._surround is None:
            return None
        contrast = contrast_with(self.image, self._surround) * (self._inset > 0.015)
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
            image = np.minimum(cv2.transform(image, np.diag(1 / self.light)), 1) if shaded else image
            if of_symbol:
                look = Look(image, np.ones_like(self.known), bold=True)
            else:
                # A line that hugs a side is most likely the outline, a little off.
                hugging = _parallel(self.sides) @ (self._clearance[:, ::2, ::2] < 0.05).reshape(self.sides, -1) > 0
                look = Look(image, self.known, self._pen > 0.1, hugging)
            self._looks[shaded, of_symbol] = look
        return self._looks[shaded, of_symbol]


def _spread(image: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Paint the outline over with the colours next to it."""
    weight = cv2.cvtColor(known.astype(np.float32), cv2.COLOR_GRAY2RGB)
    near = cv2.blur(image * weight, (9, 9)) / (cv2.blur(weight, (9, 9)) + 1e-6)
    return cv2.copyTo(image, known.view(np.uint8), np.minimum(abs(near), 1))


def is_shaded(seen: list[Appearance], drawn: list[Appearance]) -> bool:
    """Whether the views dim their faces: some have a ground that no face of the net has, except in other light."""
    grounds, views = np.array([face.ground for face in drawn]), np.array([face.ground for face in seen])
    unlit = abs(views[:, None] - grounds).max(axis=-1).min(axis=-1)
    grounds, views = grounds / [face.light for face in drawn], views / [face.light for face in seen]
    lit = abs(views[:, None] - grounds).max(axis=-1).min(axis=-1)
    return bool(((unlit > 0.05) & (lit < 0.6 * unlit)).mean() > 0.2)
