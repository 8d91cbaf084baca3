"""The marks on a rectified face, described without comparing it with anything."""

from statistics import median

import cv2
import numpy as np
from propcache import cached_property

from foldwise.tools.vision.matching.parameters import INK
from foldwise.tools.vision.page import masks

_HUES = np.exp(2j * np.pi * np.arange(3) / 3)


def contrast_with(planes: np.ndarray, colour: np.ndarray) -> np.ndarray:
    """How far each pixel is from the colour, in the channel where it is furthest."""
    return abs(planes[0] - colour[0]) if len(planes) == 1 else np.maximum.reduce(abs(planes - colour[:, None, None]))


class Marks:
    def __init__(self, planes: np.ndarray, known: np.ndarray, ground: np.ndarray, depths: np.ndarray) -> None:
        """`depths` (sides, y, x) says how far inside each side a pixel is."""
        self._contrast = contrast_with(planes, ground)
        self._ink = (self._contrast > INK.contrast) & known
        self._depths, self._known = depths, known
        self._colours, self._ground = planes.reshape(len(planes), -1), ground
        self.plain = bool(np.count_nonzero(self._ink) < INK.speck)

    @cached_property
    def even(self) -> bool:
        """Whether it has the ground's colour all over."""
        return self.plain and not np.count_nonzero((self._contrast > INK.even) & self._known)

    def cover(self, part: np.ndarray) -> float:
        """The share of a part of the face that is inked."""
        return int(np.count_nonzero(self._ink & part)) / max(int(np.count_nonzero(self._known & part)), 1)

    @cached_property
    def hue(self) -> complex:
        """Which way the marks' colour leaves the ground's, whatever the pen's width: 0 for grey, up to 1 in size."""
        if len(self._colours) == 1:
            return 0j
        inked = self._colours.compress(self._ink.ravel(), axis=1)
        change = inked.sum(axis=1) / max(inked.shape[1], 1) / self._ground - 1
        return complex(change @ _HUES) / (float(np.linalg.norm(change)) + 0.15)

    @cached_property
    def one_ink(self) -> bool:
        """Whether every colour is a mix of the ground and one other."""
        if len(self._colours) == 1:
            return True
        changes = self._colours.take(self._known.ravel().nonzero()[0][::2], axis=1) - self._ground[:, None]
        spread = np.einsum("ap,bp->ab", changes, changes).tolist()
        return sum(each**2 for row in spread for each in row) > INK.one_ink * sum(spread[k][k] for k in range(3)) ** 2

    @cached_property
    def _areas(self) -> list[int]:
        areas = np.bincount(masks.blots(self._ink)[1].ravel())[1:]
        return sorted(area for area in areas.tolist() if area >= INK.speck)

    @property
    def count(self) -> int:
        return len(self._areas)

    @property
    def repeats(self) -> bool:
        return self.count >= 3 and median(self._areas) > 0.5 * self._areas[-1]

    @property
    def scattered(self) -> bool:
        return self.count >= 5 and not self.repeats

    @cached_property
    def thin(self) -> bool:
        bold = cv2.morphologyEx(self._ink.view(np.uint8), cv2.MORPH_OPEN, masks.square(2))
        return self.count > 0 and bool(np.count_nonzero(bold) < INK.thin * np.count_nonzero(self._ink))

    @property
    def description(self) -> str:
        if not self.count:
            return "plain"
        if self.count == 1:
            return "thin lines" if self.thin else "one shape"
        return f"{self.count} {'thin ' if self.thin else ''}marks"

    @cached_property
    def against(self) -> list[str]:
        """How the marks lie against each side: "plain", "touches", "toward", "away" or "centred"."""
        if not self.count:
            return ["plain"] * len(self._depths)
        depths = self._depths.reshape(len(self._depths), -1)
        inked, whole = (depths.compress(mask.ravel(), axis=1) for mask in (self._ink, self._known))
        touches = inked.min(axis=1) < whole.min(axis=1) + INK.near
        leans = inked.sum(axis=1) / inked.shape[1] - whole.sum(axis=1) / whole.shape[1]
        return [
            "touches" if touch else "centred" if abs(lean) < INK.near else "toward" if lean < 0 else "away"
            for touch, lean in zip(touches.tolist(), leans.tolist(), strict=True)
        ]
