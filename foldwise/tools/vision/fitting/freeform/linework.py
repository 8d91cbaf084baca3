"""The lines and the changes of colour within a figure's outline, as masks."""

import cv2
import numpy as np
from propcache import cached_property

from foldwise.tools.vision.fitting.freeform.chords import broken_lines, through_lines
from foldwise.tools.vision.fitting.freeform.parameters import CELLS
from foldwise.tools.vision.fitting.tracing import Tracing
from foldwise.tools.vision.page import masks


class Linework:
    def __init__(self, tracing: Tracing, join_dashes: bool) -> None:
        tracing.pen = max(tracing.pen, tracing.scale)  # Beside dark faces it cannot be measured.
        self.tracing, self.pen, self._grain = tracing, tracing.pen, max(1.0, tracing.scale)
        self.brightness = cv2.cvtColor(tracing.image, cv2.COLOR_RGB2GRAY)
        self.inside = self._inside()
        own = self._smooth(self.brightness)
        self._light = light = self._without_lines(own)
        ridges = (light - own) / (light + CELLS.dim_ground) > min(CELLS.ridge, CELLS.ridge_of_pen * tracing.ink)
        self.ridges = masks.shrink(masks.grow(np.uint8(255) * ridges, 1), 1)
        """The pen's lines."""
        if join_dashes:
            self.ridges |= broken_lines(self.ridges, self.inside, self.pen)

    def _smooth(self, image: np.ndarray) -> np.ndarray:
        return cv2.GaussianBlur(image, (0, 0), 0.4 * self._grain)

    def _without_lines(self, image: np.ndarray) -> np.ndarray:
        brush = (2 * round(0.6 * self.pen + 0.5 * self._grain + 1) + 1,) * 2
        return cv2.morphologyEx(image, cv2.MORPH_CLOSE, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, brush))

    def _crests(self, step: np.ndarray, least: float) -> np.ndarray:
        step = step * self._grain / 2
        is_crest = step >= CELLS.crest * cv2.dilate(step, masks.square(round(self._grain)))
        return np.uint8(255) * (is_crest & (step > least * (CELLS.dim_step + self._light)))

    @cached_property
    def bold(self) -> np.ndarray:
        """Its lines, and the edges of dark faces, where a line would not show. JPEG keeps these, and blurs colours."""
        is_dark = cv2.erode(self._light, masks.square(round(self._grain))) < CELLS.dark_face
        step = cv2.morphologyEx(self._light, cv2.MORPH_GRADIENT, masks.square(1))
        return self.ridges | self._crests(step * is_dark, CELLS.step)

    @cached_property
    def through(self) -> np.ndarray:
        """Of those, the ones that cross the whole figure."""
        return through_lines(self.bold, self.inside, self.pen)

    @cached_property
    def fine(self) -> np.ndarray | None:
        """With every change of colour. None if that adds nothing."""
        ground = self._without_lines(self._smooth(self.tracing.image))
        red, green, blue = cv2.split(cv2.morphologyEx(ground, cv2.MORPH_GRADIENT, masks.square(1)))
        steps = self._crests(np.maximum(np.maximum(red, green), blue), CELLS.step)
        added = steps & masks.shrink(self.inside, round(self.pen)) & ~masks.grow(self.bold, round(self._grain) + 1)
        return self.bold | steps if cv2.countNonZero(added) > CELLS.least_area else None

    @cached_property
    def black(self) -> float:
        """The brightness up to which a cell may hide a line."""
        return min(float(cv2.blur(self.brightness, (2, 2)).min()), CELLS.palest_black) + CELLS.black

    def _inside(self) -> np.ndarray:
        """The silhouette, less JPEG's haze around it, and with the sharp tips that were cut off it."""
        ink = np.uint8(255) * (self.brightness < 1 - CELLS.haze * min(self.tracing.ink, 1))
        drawn, haze = masks.inside([self.tracing.silhouette], ink), round(CELLS.haze_width * self.tracing.scale)
        near = masks.inside(masks.outlines(masks.shrink(drawn, haze) | (ink & masks.grow(drawn, CELLS.lost_tip))), ink)
        # Where the outline is broken or too faint, the first silhouette stands.
        faint = drawn & ~masks.grow(ink, haze + round(self._grain))
        notches = masks.shrink(masks.grow(drawn, CELLS.lost_tip), CELLS.lost_tip) & ~drawn
        thin = round(self.pen / 2 + 1)
        tips = masks.grow(masks.shrink(near, thin + 1), thin) & ~notches
        return masks.inside(masks.outlines((near & drawn) | faint | tips), ink)
