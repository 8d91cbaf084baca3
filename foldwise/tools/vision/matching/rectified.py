"""One face of a figure, straightened, with its outline left out and its shading measured."""

from functools import cached_property, partial
from typing import Literal

import cv2
import numpy as np

from foldwise.schema.scene import Figure, Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.vision.faces import frame, straighten
from foldwise.tools.vision.matching.descriptors import SIZE, Look, Sight, look_at
from foldwise.tools.vision.matching.margins import border, depths, second_outlines, stray_lines
from foldwise.tools.vision.matching.marks import Marks, contrast_with
from foldwise.tools.vision.matching.symbols import Stencil, Symbol

Part = Literal["whole", "symbol", "pasted"]
"""The face, its symbol alone, or its symbol as it stands on the page."""
_EXACT = 0.1
"""A reading with less misfit lies right on the outline."""
_WHITE = np.ones(3, np.float32)


class RectifiedFace:
    def __init__(self, figure: Figure, reading: Reading, face: int) -> None:
        self._warp = partial(straighten, figure, reading, face, size=SIZE)
        self.corners = corners = polygons.to_complex(
            next(patch for patch in reading.patches if patch.face == face).corners
        )
        self.sides = len(corners)
        heights = abs(((corners - corners[:, None]) * polygons.inward_normals(corners).conj()[:, None]).real).max(1)
        heights = np.maximum(heights, 1)
        self.narrowest = float(heights.min())
        """The face's least width in the picture."""
        self.room = max(self.narrowest - reading.pen, 1) * (0.67 if self.sides == 3 else 1)
        """The width of the largest circle that its outline leaves free."""
        self._pen = reading.pen / self.narrowest
        image = self._warp(frame(self.sides, SIZE))
        margins = np.minimum((reading.pen / 2 + 1) / heights + 0.02, 0.05 * self.sides)
        if reading.misfit > _EXACT:
            margins = np.maximum(margins, second_outlines(image, self.sides))
        self._border = border(tuple(round(200 * margin) / 200 for margin in margins.tolist()))
        self.known = self._border.inside
        """Where the outline does not cover the pattern."""
        stray = stray_lines(reading, face, SIZE * (reading.pen + 1.5) * self.sides / heights.sum() + 1)
        if stray is not None and (self.known & ~stray).sum() > 0.3 * self.known.sum():
            self.known = self.known & ~stray
        self.image = image
        self.looks: dict[tuple[bool, Part], Look] = {}

    @cached_property
    def ground(self) -> np.ndarray:
        """The colour of the face's brightest stretch, or the one around its symbol."""
        if self._surround is not None and self._surround.min() > 0.5:
            return self._surround
        colours = cv2.blur(self.image, (2, 2)).reshape(-1, 3).T.compress(self.known.ravel(), axis=1)
        dimmer = int(0.9 * colours.shape[1])
        return colours.take((colours.max(axis=0) + 0.3 * colours.min(axis=0)).argsort()[dimmer:], axis=1).mean(axis=1)

    @cached_property
    def light(self) -> np.ndarray:
        """What to divide by to take shading off. A pale tint is shading; a strong colour is the face's own."""
        level = max(float(self.ground.max()), 0.5)
        pale = min(max((float(self.ground.min()) / level - 0.6) / 0.12, 0), 1)
        return (pale * self.ground + (1 - pale) * level).astype(np.float32)

    @cached_property
    def marks(self) -> Marks:
        return Marks(self.image, self.known, self.ground, depths(self.sides, SIZE))

    @cached_property
    def _surround(self) -> np.ndarray | None:
        """The one colour all around the pattern, if there is one."""
        ring = self.image.reshape(-1, 3).T.compress((self.known & self._border.ring).ravel(), axis=1)
        if not ring.size:
            return None
        colour = np.sort(ring)[:, ring.shape[1] // 2]
        return colour if (abs(ring - colour[:, None]).max(axis=0) < 0.25).sum() > 0.8 * ring.shape[1] else None

    @property
    def illegible(self) -> bool:
        """Whether it has a pattern and is seen so nearly edge-on that the pattern agrees with almost anything."""
        length = abs(polygons.following(self.corners) - self.corners).max()
        return bool(self.room < min(0.12 * length, 14)) and not self.marks.plain

    @property
    def hue(self) -> complex | None:
        """That of its marks, if they lie on a light ground."""
        return self.marks.hue if self.bears_symbol and self.ground is self._surround else None

    @property
    def bears_symbol(self) -> bool:
        return self._surround is not None and not self.marks.plain

    @cached_property
    def _stencil(self) -> Stencil | None:
        if self._surround is None:
            return None
        contrast = contrast_with(self.image, self._surround) * (self.known & (self._border.inset > 0.015))
        blots = cv2.connectedComponents((contrast > max(0.12, 0.25 * contrast.max())).view(np.uint8))[1]
        # Dust, and wisps of a neighbouring line, would stretch the hull.
        mass = np.bincount(blots.ravel(), (contrast * contrast).ravel()) * (np.arange(blots.max() + 1) > 0)
        ink = cv2.findNonZero((mass > 0.03 * mass.max()).view(np.uint8).take(blots))
        if ink is None or len(ink) < 6:
            return None
        rim = polygons.to_complex(cv2.convexHull(ink))[:, None] + 0.5 * np.array([1, -1, 1j, -1j])
        return Stencil(self.sides, polygons.hull(rim.ravel()), self.known, self._surround)

    @property
    def stands_clear(self) -> bool:
        """Whether it has a symbol, and not just a line or a small patch that runs into the outline."""
        if self._stencil is None:
            return False
        hull = self._stencil.hull.round()
        return bool(
            self._border.inset[hull.imag.astype(int).clip(0, SIZE - 1), hull.real.astype(int).clip(0, SIZE - 1)].min()
            > 0.02
        )

    @cached_property
    def symbol(self) -> Symbol | None:
        return self._stencil.cut(self._warp) if self._stencil else None

    @cached_property
    def pasted(self) -> Symbol | None:
        """The symbol, if it was set on the page with no regard to the face's slant."""
        return self._stencil.cut(self._warp, self.corners) if self._stencil else None

    def look(self, shaded: bool, part: Part = "whole") -> Look:
        return self.looks.get((shaded, part)) or looks_of([self], shaded, part)[0]

    def sight(self, shaded: bool, part: Part) -> Sight:
        light = self.light if shaded else _WHITE
        if symbol := None if part == "whole" else self.symbol if part == "symbol" else self.pasted:
            return Sight(symbol.image, light, np.ones_like(self.known), bold=True)
        return Sight(self.image, light, self.known, self._pen > 0.1, self.marks.plain, self._border.hugging)


def looks_of(faces: list[RectifiedFace], shaded: bool, part: Part = "whole") -> list[Look]:
    if new := [face for face in dict.fromkeys(faces) if (shaded, part) not in face.looks]:
        for face, look in zip(new, look_at([face.sight(shaded, part) for face in new]), strict=True):
            face.looks[shaded, part] = look
    return [face.looks[shaded, part] for face in faces]


def is_shaded(seen: list[RectifiedFace], drawn: list[RectifiedFace]) -> bool:
    """Whether the views dim their faces: some have a ground that no face of the net has, except in other light."""
    grounds, views = np.array([face.ground for face in drawn]), np.array([face.ground for face in seen])
    unlit = abs(views[:, None] - grounds).max(axis=-1).min(axis=-1)
    if unlit.max() <= 0.05:
        return False
    grounds, views = grounds / [face.light for face in drawn], views / [face.light for face in seen]
    lit = abs(views[:, None] - grounds).max(axis=-1).min(axis=-1)
    return bool(((unlit > 0.05) & (lit < 0.6 * unlit)).mean() > 0.2)
