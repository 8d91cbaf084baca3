"""Puzzles whose symbols were set upright on the views, so that which way they point says next to nothing."""

from dataclasses import replace

import numpy as np

from foldwise.tools.vision.faces import mapping
from foldwise.tools.vision.matching.distances import Distances, ReferenceFaces
from foldwise.tools.vision.matching.rectified import RectifiedFace

_CLEARLY, _RATHER = 0.6, 0.85
"""The share of the best slanted match within which a pasted one counts: by itself, and as one of many."""
_NOISE = 0.004
_HINT = 0.012
"""The most that a turn still costs: enough to choose between options that are otherwise the same."""
_MATCHED = 0.1
_UPRIGHT = np.radians(72)
"""The most that an upright symbol leans, on the top face of an isometric view."""
_DIRECTED = 0.03
"""A symbol whose turns differ by this distance points somewhere."""


def is_pasted(likeness: Distances) -> bool:
    return bool(likeness.pasted.min() < _CLEARLY * likeness.slanted - _NOISE)


def turns_mean_nothing(faces: list[Distances]) -> bool:
    """Whether many symbols were pasted, some of them pointed. Those on front faces then were too, unseen."""
    upright = [face.pasted for face in faces if face.pasted.min() < _RATHER * face.slanted - _NOISE]
    pointed = any(np.ptp(turns[turns.min(axis=1).argmin()]) > _DIRECTED for turns in upright)
    return pointed and len(upright) >= max(2, 0.25 * len(faces))


def all_stand_upright(faces: list[tuple[RectifiedFace, ReferenceFaces, Distances]]) -> bool:
    """Whether the views show every pointed symbol the way up that the net does, as dice often show their digits."""
    leans = []
    for look, gallery, likeness in faces:
        if not look.bears_symbol or look.sides != 4:
            continue
        distance = likeness.distance[:, 0]
        row, turn = np.unravel_index(distance.argmin(), distance.shape)
        best, second = np.sort(distance[row])[:2]
        if best < _MATCHED and second - best > _DIRECTED:
            drawn = np.roll(gallery.faces[row].corners, -turn)
            right, down = mapping(drawn[:3], look.corners[:3])[:2, 1]
            leans.append(abs(np.arctan2(right, down)))
            if leans[-1] > _UPRIGHT:
                return False
    return len(leans) >= 6


def as_pasted(likeness: Distances, any_turn: bool) -> Distances:
    """Each net face is as close as its pasted symbol is. Its turns are still told apart on the slanted face."""
    least = likeness.distance.min(axis=(1, 2), keepdims=True)
    turning = likeness.distance - least
    if any_turn:
        turning = _HINT * np.tanh(turning / (8 * _HINT))
    return replace(likeness, distance=np.minimum(least, likeness.pasted.min(axis=1)[:, None, None]) + turning)
