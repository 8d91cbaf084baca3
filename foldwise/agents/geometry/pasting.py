"""Puzzles whose symbols were set upright on the views, so that which way they point says next to nothing."""

from dataclasses import replace

import numpy as np

from foldwise.tools.vision.likeness import Likeness

_CLEARLY, _RATHER = 0.6, 0.85
"""The share of the best slanted match within which a pasted one counts: by itself, and as one of many."""
_HINT = 0.012
"""The most that a turn still costs: enough to choose between options that are otherwise the same."""
_DIRECTED = 0.03
"""A symbol whose turns differ by this distance points somewhere."""


def is_pasted(likeness: Likeness) -> bool:
    return bool(likeness.pasted.min() < _CLEARLY * likeness.distance.min() - 0.003)


def turns_mean_nothing(faces: list[Likeness]) -> bool:
    """Whether many symbols were pasted, some of them pointed. Those on front faces then were too, unseen."""
    upright = [face.pasted for face in faces if face.pasted.min() < _RATHER * face.slanted]
    pointed = any(np.ptp(turns[turns.min(axis=1).argmin()]) > _DIRECTED for turns in upright)
    return pointed and len(upright) >= max(2, 0.25 * len(faces))


def as_pasted(likeness: Likeness, any_turn: bool) -> Likeness:
    """Each net face is as close as its pasted symbol is. Its turns are still told apart on the slanted face."""
    least = likeness.distance.min(axis=(1, 2), keepdims=True)
    turning = likeness.distance - least
    if any_turn:
        turning = _HINT * np.tanh(turning / (8 * _HINT))
    return replace(likeness, distance=np.minimum(least, likeness.pasted.min(axis=1)[:, None, None]) + turning)
