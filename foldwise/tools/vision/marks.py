"""The marks on a straightened face, described without comparing it with anything."""

import cv2
import numpy as np

_CONTRAST = 0.2
"""How far from the ground's colour a mark is, out of 1."""
_SPECK = 4
"""Pixels. Anything smaller is noise."""


class Marks:
    def __init__(self, image: np.ndarray, known: np.ndarray, ground: np.ndarray, depths: np.ndarray) -> None:
        """`depths` (sides, y, x) says how far inside each side a pixel is."""
        self._ink = (abs(image - ground).max(axis=-1) > _CONTRAST) & known
        self._depths, self._known = depths, known
        ink = self._ink.astype(np.uint8)
        areas = cv2.connectedComponentsWithStats(ink)[2][1:, cv2.CC_STAT_AREA]
        areas = areas[areas >= _SPECK]
        self.count = len(areas)
        self.repeats = self.count >= 3 and np.median(areas) > 0.5 * areas.max()
        self.scattered = self.count >= 5 and not self.repeats
        bold = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
        self.thin = self.count > 0 and bold.sum() < 0.15 * ink.sum()

    @property
    def description(self) -> str:
        if not self.count:
            return "plain"
        if self.count == 1:
            return "thin lines" if self.thin else "one shape"
        return f"{self.count} {'thin ' if self.thin else ''}marks"

    def against(self, side: int) -> str:
        """How the marks lie against one side: "plain", "touches", "toward", "away" or "centred"."""
        if not self.count:
            return "plain"
        inked, whole = self._depths[side][self._ink], self._depths[side][self._known]
        if inked.min() < whole.min() + 0.03:
            return "touches"
        lean = float(inked.mean() - whole.mean())
        return "centred" if abs(lean) < 0.03 else "toward" if lean < 0 else "away"
