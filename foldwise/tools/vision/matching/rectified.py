"""One face of a figure, rectified, with its outline left out and its shading measured."""

from functools import partial
from typing import Literal

import cv2
import numpy as np
from propcache import cached_property

from foldwise.schema.scene import POLYHEDRON, Figure, Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.vision.faces import frame, straight_planes
from foldwise.tools.vision.matching.descriptors import SIZE, TRIANGLE_SIZE, Descriptor, Pattern, describe
from foldwise.tools.vision.matching.frames import border_of, clearances, own_frame
from foldwise.tools.vision.matching.margins import border, depths, second_outlines, stray_lines
from foldwise.tools.vision.matching.marks import Marks, contrast_with
from foldwise.tools.vision.matching.parameters import INK, LIGHT, MARGINS
from foldwise.tools.vision.matching.symbols import Stencil, Symbol
from foldwise.tools.vision.page import masks

Part = Literal["whole", "symbol", "pasted"]
"""The face, its symbol alone, or its symbol as it stands on the page."""
_ALL_KNOWN = np.ones((SIZE, SIZE), bool)
_SURROUND_RANGE = np.array([-INK.surround_range, INK.surround_range], np.float32)


class RectifiedFace:
    def __init__(self, figure: Figure, reading: Reading, face: int) -> None:
        self._warp = partial(straight_planes, figure, reading, face, size=SIZE)
        patch = next(patch for patch in reading.patches if patch.face == face)
        self.corners = corners = polygons.to_complex(patch.corners)
        self.sides = len(corners)
        is_free = reading.solid == POLYHEDRON
        self.size = size = TRIANGLE_SIZE if self.sides == 3 or (is_free and self.sides > 4) else SIZE
        shape = own_frame(reading, face, size)
        self._is_whole = shape is None and not patch.behind
        target = frame(self.sides, size) if shape is None else shape
        heights = [max(height, 1) for height in polygons.heights(corners)]
        self.narrowest = min(heights)
        """The face's least width in the picture."""
        self.room = max(self.narrowest - reading.pen, 1) * (0.67 if self.sides == 3 else 1)
        """The width of the largest circle that its outline leaves free."""
        self.planes = straight_planes(figure, reading, face, target, size)
        if len(self.planes) > 1 and (self.planes[1:] == self.planes[0]).all():
            self.planes = self.planes[:1]
        self.hued = len(self.planes) > 1
        """If not, its planes and its colours have one grey in place of red, green and blue."""
        margins = [min((reading.pen / 2 + 1) / each + MARGINS.slack, MARGINS.widest * self.sides) for each in heights]
        if reading.misfit > MARGINS.exact_misfit and shape is None:
            margins = np.maximum(margins, second_outlines(self.planes, self.sides)).tolist()
        self._border = border(tuple(round(200 * margin) / 200 for margin in margins), size)
        if is_free and (clear := clearances(patch, target, size)).any():
            self.room = max(2 * float(clear.max()) - reading.pen, 1)
            margin = reading.pen / 2 + MARGINS.traced + MARGINS.slack * self.room
            known = clear > min(margin, MARGINS.of_room * float(clear.max()))
            framed = known & self._border.inside
            self._border = border_of(framed if self._is_whole and framed.any() else known)
        self.known = self._border.inside
        """Where the outline does not cover the pattern."""
        stray = stray_lines(reading, face, size * (reading.pen + 1.5) * self.sides / sum(heights) + 1, size)
        if stray is not None and (self.known & ~stray).sum() > MARGINS.least_left * self.known.sum():
            self.known = self.known & ~stray
        self._surround = self._find_surround()
        """The one colour all around the pattern, if there is one."""
        self.ground = self._brightest() if self._surround is None else self._surround
        """The colour of the face's brightest stretch, or the one around its symbol."""
        self.marks = Marks(self.planes, self.known, self.ground, depths(self.sides, size))
        if self.ground is self._surround and min(self.ground.tolist()) <= LIGHT.darkest and not self.marks.even:
            self.ground = self._brightest()
            self.marks = Marks(self.planes, self.known, self.ground, depths(self.sides, size))
        self.descriptors: dict[tuple[bool, Part], Descriptor] = {}

    def _ring(self) -> np.ndarray:
        return self.planes.reshape(len(self.planes), -1).compress((self.known & self._border.ring).ravel(), axis=1)

    @cached_property
    def is_half_shaded(self) -> bool:
        """Whether a stretch of its rim is dimmer than the rest, though not as dark as print."""
        if not (ring := self._ring().max(axis=0)).size:
            return False
        lit, (darkest, lightest, least) = np.quantile(ring, LIGHT.lit), LIGHT.shadow
        return bool(np.mean((darkest * lit < ring) & (ring < lightest * lit)) > least)

    def _find_surround(self) -> np.ndarray | None:
        if not (ring := self._ring()).size:
            return None
        colour = (ordered := np.sort(ring))[:, ring.shape[1] // 2]
        if self.hued:
            even = int(np.count_nonzero(contrast_with(ring[:, None], colour) < INK.surround_range))
        else:
            darker, no_lighter = ordered[0].searchsorted(colour + _SURROUND_RANGE).tolist()
            even = no_lighter - darker
        return colour if even > INK.surround_share * ring.shape[1] else None

    def _brightest(self) -> np.ndarray:
        blurred = np.array([cv2.blur(plane, (2, 2)) for plane in self.planes])
        colours = blurred.reshape(len(blurred), -1).compress(self.known.ravel(), axis=1)
        dimmer = int((1 - LIGHT.brightest) * colours.shape[1])
        lightness = colours.max(axis=0) + 0.3 * colours.min(axis=0) if self.hued else colours[0]
        return colours.take(lightness.argsort()[dimmer:], axis=1).sum(axis=1) / (colours.shape[1] - dimmer)

    @cached_property
    def light(self) -> np.ndarray:
        """What to divide by to take shading off. A pale tint is shading; a strong colour is the face's own."""
        ground, (strong, faint) = self.ground.tolist(), LIGHT.pale
        level = max(*ground, LIGHT.darkest)
        pale = min(max((min(ground) / level - strong) / (faint - strong), 0), 1)
        return np.array([pale * each + (1 - pale) * level for each in ground], np.float32)

    @cached_property
    def brightness(self) -> float:
        return max(self.light.tolist())

    @cached_property
    def illegible(self) -> bool:
        """Whether it has a pattern and is seen so nearly edge-on that the pattern agrees with almost anything."""
        length = abs(polygons.following(self.corners) - self.corners).max()
        return bool(self.room < min(MARGINS.sliver_aspect * length, MARGINS.legible_room)) and not self.marks.plain

    @cached_property
    def hue(self) -> complex | None:
        """That of its marks, if they lie on a light ground. Pale patches all along the outline may be either."""
        if not self.bears_symbol or self.ground is not self._surround:
            return None
        return self.marks.hue if self.marks.cover(self._border.ring) < 1 - INK.surround_share else None

    @property
    def bears_symbol(self) -> bool:
        return self._surround is not None and not self.marks.plain

    @cached_property
    def _stencil(self) -> Stencil | None:
        if self._surround is None or not self._is_whole:
            return None
        contrast = contrast_with(self.planes, self._surround) * (self.known & (self._border.inset > INK.clearance))
        inked = contrast > max(INK.faintest, INK.of_strongest * contrast.max())
        count, blots = masks.blots(inked)
        mass = np.bincount(blots.ravel(), (contrast * contrast).ravel()) * (np.arange(count + 1) > 0)
        ink = cv2.findNonZero((mass > INK.dust * mass.max()).view(np.uint8).take(blots))
        if ink is None or len(ink) < 6:
            return None
        corners = polygons.to_complex(cv2.convexHull(ink))[:, None] + 0.5 * np.array([1, -1, 1j, -1j])
        return Stencil(self.sides, polygons.hull(corners.ravel()), self.known, self._surround)

    @property
    def stands_clear(self) -> bool:
        """Whether it has a symbol, and not just a line or a small patch that runs into the outline."""
        if self._stencil is None:
            return False
        x, y = polygons.to_pairs(self._stencil.hull.round()).astype(int).clip(0, self.size - 1).T
        return bool(self._border.inset[y, x].min() > MARGINS.slack)

    @cached_property
    def symbol(self) -> Symbol | None:
        return self._stencil.cut(self._warp) if self._stencil else None

    @cached_property
    def pasted(self) -> Symbol | None:
        """The symbol, if it was set on the page with no regard to the face's slant."""
        return self._stencil.cut(self._warp, self.corners) if self._stencil else None

    def descriptor(self, shaded: bool, part: Part = "whole") -> Descriptor:
        return self.descriptors.get((shaded, part)) or descriptors_of([self], shaded, part)[0]

    def _pattern(self, shaded: bool, part: Part) -> Pattern:
        light = self.light if shaded else None
        if symbol := None if part == "whole" else self.symbol if part == "symbol" else self.pasted:
            return Pattern(symbol.planes, light, _ALL_KNOWN)
        colour = self.ground if self.marks.even else None
        return Pattern(self.planes, light, self.known, self.marks.plain, self._border.hugging, colour)


def descriptors_of(faces: list[RectifiedFace], shaded: bool, part: Part = "whole") -> list[Descriptor]:
    new = [face for face in dict.fromkeys(faces) if (shaded, part) not in face.descriptors]
    sizes = {face: face.size if part == "whole" else SIZE for face in new}
    for size in set(sizes.values()):
        alike = [face for face in new if sizes[face] == size]
        for face, descriptor in zip(alike, describe([face._pattern(shaded, part) for face in alike]), strict=True):
            face.descriptors[shaded, part] = descriptor
    return [face.descriptors[shaded, part] for face in faces]


def is_shaded(seen: list[RectifiedFace], drawn: list[RectifiedFace]) -> bool:
    """Whether the views dim their faces: some have a ground that no face of the net has, except in other light."""
    faces, count = drawn + seen, len(drawn)
    every = _in_colour([face.ground for face in faces])
    grounds, views = every[:count], every[count:]
    unlit = abs(views[:, None] - grounds).max(axis=-1).min(axis=-1)
    if unlit.max() <= LIGHT.same_ground:
        return False
    lights = _in_colour([face.light for face in faces])
    grounds, views = grounds / lights[:count], views / lights[count:]
    lit = abs(views[:, None] - grounds).max(axis=-1).min(axis=-1)
    return bool(((unlit > LIGHT.same_ground) & (lit < LIGHT.relit * unlit)).mean() > LIGHT.shaded_faces)


def _in_colour(colours: list[np.ndarray]) -> np.ndarray:
    return np.array([colour.tolist() * (3 // len(colour)) for colour in colours], np.float32)
