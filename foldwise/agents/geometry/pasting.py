"""Puzzles whose symbols were set upright on the views, so that which way they point says next to nothing."""

from dataclasses import replace

import numpy as np

from foldwise.agents.geometry.parameters import MISMATCH, PASTING
from foldwise.tools.vision.faces import mapping
from foldwise.tools.vision.matching.distances import Distances


def is_pasted(distances: Distances) -> bool:
    return bool(distances.pasted.min() < PASTING.clearly * distances.slanted - PASTING.noise)


def turns_mean_nothing(faces: list[Distances]) -> bool:
    """Whether many symbols were pasted, some of them pointed. Those on front faces then were too, unseen."""
    upright = [face.pasted for face in faces if face.pasted.min() < PASTING.rather * face.slanted - PASTING.noise]
    pointed = any(np.ptp(turns[turns.min(axis=1).argmin()]) > PASTING.directed for turns in upright)
    return pointed and len(upright) >= max(2, PASTING.many * len(faces))


def slants_exactly(view: list[Distances]) -> bool:
    """Whether two pointed symbols slant just as their faces do. Only one can be square on, so none is pasted."""
    drawn = (each.references.as_drawn([each.face])[0] for each in view if each.face.bears_symbol)
    rows = (distance[distance.min(axis=1).argmin()] for distance in drawn)
    return sum(row.min() < MISMATCH.exact and np.ptp(row) > PASTING.directed for row in rows) > 1


def all_stand_upright(faces: list[Distances]) -> bool:
    """Whether the views show every pointed symbol the way up that the net does, as dice often show their digits."""
    leans = []
    for distances in faces:
        if not distances.face.bears_symbol or distances.face.sides != 4:
            continue
        distance = distances.distance[:, 0]
        row, turn = divmod(int(distance.argmin()), 4)
        best, second, *_ = sorted(distance[row].tolist())
        if best < PASTING.matched and second - best > PASTING.directed:
            drawn = distances.references.faces[row].corners.take(range(turn, turn + 3), mode="wrap")
            right, down = mapping(drawn, distances.face.corners[:3])[:2, 1]
            leans.append(abs(np.arctan2(right, down)))
            if leans[-1] > np.radians(PASTING.upright):
                return False
    return len(leans) >= PASTING.least_upright


def as_pasted(distances: Distances, any_turn: bool) -> Distances:
    """Each net face is as close as its pasted symbol is. Its turns are still told apart on the slanted face."""
    least = distances.distance.min(axis=(1, 2), keepdims=True)
    by_turn = distances.distance - least
    if any_turn:
        by_turn = PASTING.hint * np.tanh(by_turn / (8 * PASTING.hint))
    return replace(distances, distance=np.minimum(least, distances.pasted.min(axis=1)[:, None, None]) + by_turn)
