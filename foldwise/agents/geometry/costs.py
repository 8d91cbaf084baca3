"""From distances between faces to costs, on the scale of `ACCEPT` and `REJECT`.

Publishers differ far more than right and wrong answers do, so nothing is judged by distance alone. A face is wrong when
it is much further from the net face under it than from the one it matches best, or when even that best match is much
worse than is usual in this puzzle.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foldwise.schema.candidate import ACCEPT, REJECT
from foldwise.tools.vision.matching.details import residuals
from foldwise.tools.vision.matching.distances import Distances, ReferenceFaces
from foldwise.tools.vision.matching.rectified import RectifiedFace

EXACT = 0.005
"""A distance that only a program's drawing comes within."""
_FLOOR, _OF_BEST, _OF_USUAL = 0.03, 0.6, 0.4
"""The gap to the best match that makes a mismatch: a floor, and shares of that match and of the usual one."""
_FOREIGN_FLOOR, _FOREIGN_OF_USUAL = 0.07, 4.0
"""The distance that makes a face foreign."""
_NOISIEST = 0.08
"""The usual match is taken as no worse than this, or a puzzle in which nothing matches would pass."""
_SLIVER = 9
"""Pixels between the outlines. In less, one pattern smears into another."""
_BLURRED = 12
"""Pixels. A face this narrow is allowed twice the distance."""
_DETAIL_FLOOR, _DETAIL_OF_BEST, _DETAIL_ROUGHNESS = 0.012, 0.9, 4.0
"""As for distances, in root mean square colour. The last term switches details off for inexact drawings."""
_SAME, _DISTINCT_SYMBOLS, _DISTINCT_FACES = 0.002, 0.008, 0.025
"""Two patterns of the net that are closer than this are copies, and what differs between them is the drawing."""
_ROUGH = 0.04
"""With a usual match worse than this, details are not looked at."""


@dataclass(frozen=True, eq=False)
class Match:
    """One face of a view against the faces of one net. Arrays are indexed as in `Distances`, by `rows[face]`."""

    look: RectifiedFace
    rows: dict[int, int]
    costs: np.ndarray
    tones: np.ndarray
    lines: np.ndarray

    @cached_property
    def closest(self) -> tuple[int, ...]:
        return tuple(map(int, np.unravel_index(self.costs.argmin(), self.costs.shape)))

    @cached_property
    def identity(self) -> dict[int, float]:
        """The cost of being each face of the net, however turned."""
        return dict(zip(self.rows, self.costs.min(axis=(1, 2)).tolist(), strict=True))

    @cached_property
    def like_turns(self) -> np.ndarray:
        """The mirrorings and turns in which it looks as much like its net face as it can."""
        costs = self.costs[self.closest[0]]
        return costs <= max(ACCEPT, costs.min())

    @cached_property
    def face(self) -> int:
        """The face of the net that it is most like."""
        return list(self.rows)[self.closest[0]]


def usual_distance(best: dict[RectifiedFace, float]) -> float:
    """How far off a true match is in this puzzle. Plain faces always match well, and say nothing about that."""
    distances = sorted(distance for look, distance in best.items() if not look.marks.plain) or [0.0]
    # Where many faces are foreign, the better matches still show how exact the drawing is.
    return min(distances[int(0.6 * len(distances))], 0.03 + 8 * distances[len(distances) // 4], _NOISIEST)


def match_face(
    look: RectifiedFace,
    faces: list[int],
    gallery: ReferenceFaces,
    likeness: Distances,
    best: float,
    usual: float,
    pasted: bool,
) -> Match:
    """`best` is the face's least distance to any net of the puzzle."""
    floor = _FLOOR * (1 + (_SLIVER / look.room) ** 4)
    worse_than_best = (likeness.distance - best) / (floor + _OF_BEST * best + _OF_USUAL * usual)
    foreign = (_FOREIGN_FLOOR + _FOREIGN_OF_USUAL * usual) * (1 + (_BLURRED / look.narrowest) ** 2)
    costs = np.maximum(worse_than_best, likeness.distance / foreign)
    tones, lines = likeness.tones, likeness.lines
    if usual < _ROUGH and look.narrowest > 1.3 * _BLURRED and not (pasted or look.marks.plain):
        costs, blocks = _with_details(look, gallery, likeness, costs)
        tones, lines = tones + blocks, lines + blocks
    return Match(look, {face: row for row, face in enumerate(faces)}, costs, tones, lines)


def _with_details(
    look: RectifiedFace, gallery: ReferenceFaces, likeness: Distances, costs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Raise the costs of ties that a closer look breaks, and say in which blocks."""
    tied, where = costs < REJECT, np.zeros_like(likeness.tones)
    if np.count_nonzero(tied) < 2:
        return costs, where
    # In one ink and on a square, whatever sets two patterns apart shows without a closer look.
    if look.sides == 4 and look.marks.one_ink and gallery.apart(tied, int(costs[tied].argmin()), False).max() < _SAME:
        return costs, where
    emblem = look.stands_clear or (look.symbol is not None and not look.marks.one_ink)
    of_symbol = emblem and gallery.faces[costs.min(axis=(1, 2)).argmin()].symbol is not None
    if of_symbol:
        tied &= np.array([face.symbol is not None for face in gallery.faces])[:, None, None]
    least, costs = _DISTINCT_SYMBOLS if of_symbol and not look.marks.one_ink else _DISTINCT_FACES, costs.copy()
    if gallery.apart(tied, int(costs[tied].argmin()), of_symbol).max() > least / 2:
        blocks, contrast = residuals(look, gallery, np.argwhere(tied.reshape(len(tied), -1)), of_symbol)
        squares = blocks.mean(axis=(1, 2))
        best = np.sqrt(squares.min())
        allowed = _DETAIL_FLOOR + _DETAIL_OF_BEST * best + _DETAIL_ROUGHNESS * best**2 / (contrast + 1e-3)
        distinct = gallery.apart(tied, int(squares.argmin()), of_symbol) / least
        costs[tied] = np.maximum(costs[tied], np.minimum(np.sqrt(squares - squares.min()) / allowed, distinct))
        where[tied] = np.sqrt(blocks)
    return costs, where
