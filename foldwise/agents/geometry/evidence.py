"""Why a placement fails, or stands."""

from collections.abc import Iterable
from itertools import combinations

import numpy as np

from foldwise.agents.geometry.poses import Pose
from foldwise.agents.geometry.slots import shared_sides
from foldwise.schema.candidate import REJECT
from foldwise.schema.reason import Reason
from foldwise.tools.geometry.catalogue import solid_of

Evidence = tuple[Reason, list[int]]
"""A reason, and the numbers of the faces that it names."""


def foreign_face(pose: Pose) -> Evidence:
    slot = int(np.argmax([match.costs.min() for match in pose.pairing.matches]))
    return Reason("foreign_face", place=pose.pairing.names[slot]), []


def wrong_neighbours(closest: Pose, poses: Iterable[Pose]) -> Evidence:
    """Two faces that cannot be seen together, or else an order or proportions that cannot be."""
    pairing = closest.pairing
    own = [pose for pose in poses if pose.pairing is pairing]
    numbers, faces = pairing.net.numbers, [match.face for match in pairing.matches]
    if max(closest.identity_costs) < REJECT:
        shown = [closest.number_under(slot) for slot in range(len(faces))]
        return Reason("wrong_proportions", faces=shown), shown
    for a, b in combinations(range(len(faces)), 2):
        if all(max(pose.identity_costs[a], pose.identity_costs[b]) >= REJECT for pose in own):
            first, second = sorted((numbers[faces[a]], numbers[faces[b]]))
            if first == second:
                return Reason("face_twice", a=first), [first]
            opposite = tuple(sorted((faces[a], faces[b]))) in solid_of(pairing.net).opposite
            return Reason("opposite_faces" if opposite else "faces_apart", a=first, b=second), [first, second]
    shown = pairing.numbers
    if len(set(shown)) == len(shown) > 2:
        return Reason("wrong_order", faces=shown), shown
    return Reason("no_such_corner"), sorted(set(shown))


def wrong_turn(pose: Pose, slot: int, neighbour: int | None = None) -> Evidence:
    if neighbour is None:
        neighbour = next(iter(shared_sides(pose.pairing.view, slot)))
    row, mirrored, _ = pose.index(slot)
    face, other = pose.number_under(slot), pose.number_under(neighbour)
    if pose.pairing.matches[slot].costs[row, mirrored].min() >= REJECT:
        return Reason("mirrored_pattern", a=face), [face]
    return Reason("turned_pattern", a=face, b=other), [face, other]


def agreement(pose: Pose) -> Evidence:
    shown = [pose.number_under(slot) for slot in range(len(pose.costs))]
    return Reason("faces_agree", faces=shown), shown


def unclear(pose: Pose) -> Evidence:
    slot = int(np.argmax(pose.costs))
    face = pose.number_under(slot)
    return Reason("unclear_face", place=pose.pairing.names[slot], a=face), [face]
