"""The lines in a picture, on any paper, and the connected pieces that they form."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

Box = tuple[int, int, int, int]
"""Left, top, right, bottom."""

MIN_CONTRAST = 30
"""Grey levels between ink and paper, below which a picture is blank."""
FAINTEST = 0.27
"""Of the strongest ink. Watermarks and JPEG ringing are fainter."""
MIN_PIXELS = 30
"""A smaller drawing has under 1.5 pixels to a cell in any view."""
MOST_PIECES = 60
"""Only the largest are looked at, which bounds the work on a page of text."""
SMALLEST_DENT = 0.018
"""Of a drawing's size. A step of four cells dents its outline by 0.05."""
FEWEST_FACES = 4
FULLNESS = 0.6
"""Steps fill more of their convex hull than this, and most nets less."""
STEEP, SLOPING = 78, (13, 55)
"""Degrees from level, of the vertical edges and of the others, in a picture that may be tilted or stretched."""


@dataclass(frozen=True, eq=False)
class Piece:
    outline: np.ndarray
    box: Box
    holes: list[np.ndarray]

    @property
    def size(self) -> tuple[int, int]:
        return self.box[2] - self.box[0], self.box[3] - self.box[1]

    @property
    def span(self) -> int:
        return max(self.size)

    @cached_property
    def looks_stepped(self) -> bool:
        """A quick way to turn other figures away: a dented outline along three axes, with a wall at each side.

        Every solid that a net folds into is convex, so no pattern on one can pass for steps.
        """
        if len(self.holes) < FEWEST_FACES:
            return False
        corners = cv2.approxPolyDP(self.outline, max(1.2, SMALLEST_DENT * self.span), closed=True)
        if len(corners) < 7 or cv2.isContourConvex(corners):
            return False
        if cv2.contourArea(corners) < FULLNESS * cv2.contourArea(cv2.convexHull(corners)):
            return False
        points = corners[:, 0] @ (1, 1j)
        edges = points - np.roll(points, 1)
        degrees = np.degrees(np.arctan2(abs(edges.imag), abs(edges.real)))
        along = (degrees > STEEP) | ((SLOPING[0] < degrees) & (degrees < SLOPING[1]))
        if abs(edges) @ along < 0.7 * abs(edges).sum():
            return False
        x, y = self.outline[:, 0].T
        near = 0.012 * self.span + 0.5
        return all(np.ptp(y[side]) > 0.06 * self.span for side in (x <= x.min() + near, x >= x.max() - near))


def darkness(pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """How far each pixel stands out from the paper near it, and which do so enough to be ink. None if it is blank.

    Going by the paper nearby keeps a shadow, a tinted card or a dark border from being ink.
    """
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) if pixels.ndim == 3 else pixels
    darkest, lightest = cv2.minMaxLoc(grey)[:2]
    paper = _median(grey)
    if lightest - paper > paper - darkest:
        paper = _paper_beside_lines(grey, lightest - darkest)
    light_lines = lightest - paper > paper - darkest
    contrast = max(lightest - paper, paper - darkest)
    if contrast < MIN_CONTRAST:
        return None
    reach = min(max(15, min(grey.shape) // 30), 61) | 1
    depth = cv2.morphologyEx(grey, cv2.MORPH_TOPHAT if light_lines else cv2.MORPH_BLACKHAT, _square(reach))
    return depth, (depth > int(FAINTEST * contrast)).view(np.uint8)


def find_pieces(pixels: np.ndarray) -> list[Piece]:
    """The connected pieces of ink that are large enough to be drawings, largest first."""
    if (found := darkness(pixels)) is None:
        return []
    contours, links = cv2.findContours(cv2.dilate(found[1], _square(2)), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    parents = np.empty(0) if links is None else links[0, :, 3]
    boxes = ((k, cv2.boundingRect(contours[k])) for k in np.flatnonzero(parents < 0).tolist())
    large = [(k, box) for k, box in boxes if MIN_PIXELS <= max(box[2:]) < 3 * min(box[2:])]
    return [
        Piece(
            contours[k],
            (x, y, x + width, y + height),
            [contours[hole] for hole in np.flatnonzero(parents == k).tolist()],
        )
        for k, (x, y, width, height) in sorted(large, key=lambda entry: -max(entry[1][2:]))[:MOST_PIECES]
    ]


def _median(grey: np.ndarray) -> int:
    step = max(1, min(grey.shape) // 30)
    sample = grey[::step, ::step].ravel()
    return int(np.partition(sample, len(sample) // 2)[len(sample) // 2])


def _paper_beside_lines(grey: np.ndarray, contrast: float) -> int:
    """A dark picture may hold light lines, or white cards with dark ones."""
    edges = (cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, _square(3)) >= int(contrast / 3)).view(np.uint8)
    beside = grey[cv2.dilate(edges, _square(min(max(9, min(grey.shape) // 25), 41))).view(bool)]
    return int(np.median(beside)) if beside.size else _median(grey)


def _square(side: int) -> np.ndarray:
    return np.ones((side, side), np.uint8)
