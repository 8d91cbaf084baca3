"""Why a placement fails, in the words that teachers use."""

from collections.abc import Iterable
from itertools import combinations

import numpy as np

from foldwise.agents.geometry.poses import Pose
from foldwise.agents.geometry.slots import shared_sides
from foldwise.schema.candidate import REJECT
from foldwise.tools.geometry.catalogue import solid_of

Evidence = tuple[str, list[int]]
"""A sentence, and the numbers of the faces that it names."""


def foreign_face(pose: Pose) -> Evidence:
    slot = int(np.argmax([match.costs.min() for match in pose.pairing.matches]))
    return f"The solid's {_spoken(pose, slot)} face is like no face of the net.", []


def wrong_neighbours(closest: Pose, poses: Iterable[Pose]) -> Evidence:
    """Two faces that cannot be seen together, or else an order or proportions that cannot be."""
    pairing = closest.pairing
    own = [pose for pose in poses if pose.pairing is pairing]
    numbers, faces = pairing.net.numbers, [match.face for match in pairing.matches]
    if max(closest.identity_costs) < REJECT:
        shown = [closest.number_under(slot) for slot in range(len(faces))]
        return f"Faces {_listed(shown)} meet, but not with the proportions drawn.", shown
    for a, b in combinations(range(len(faces)), 2):
        if all(max(pose.identity_costs[a], pose.identity_costs[b]) >= REJECT for pose in own):
            first, second = sorted((numbers[faces[a]], numbers[faces[b]]))
            if first == second:
                return f"The solid shows two faces like face {first}, and no two such meet that way.", [first]
            if tuple(sorted((faces[a], faces[b]))) in solid_of(pairing.net).opposite:
                return f"Faces {first} and {second} are opposite faces, so they are never seen together.", [
                    first,
                    second,
                ]
            return f"Faces {first} and {second} do not meet as they are drawn on the solid.", [first, second]
    shown = pairing.numbers
    if len(set(shown)) == len(shown) > 2:
        return f"Faces {_listed(shown)} go round their shared corner in the wrong order.", shown
    return "No corner of the folded net has these faces in this order.", sorted(set(shown))


def wrong_turn(pose: Pose, slot: int, neighbour: int | None = None) -> Evidence:
    if neighbour is None:
        neighbour = next(iter(shared_sides(pose.pairing.view, slot)))
    row, mirrored, _ = pose.index(slot)
    face, other = pose.number_under(slot), pose.number_under(neighbour)
    if pose.pairing.matches[slot].costs[row, mirrored].min() >= REJECT:
        return f"The pattern of face {face} is a mirror image of what folding gives.", [face]
    return f"The pattern of face {face} is turned the wrong way against its shared edge with face {other}.", [
        face,
        other,
    ]


def agreement(pose: Pose) -> Evidence:
    shown = [pose.number_under(slot) for slot in range(len(pose.costs))]
    return f"Faces {_listed(shown)} meet as shown, with every pattern the right way round.", shown


def unclear(pose: Pose) -> Evidence:
    slot = int(np.argmax(pose.costs))
    face = pose.number_under(slot)
    return f"It is not clear whether the solid's {_spoken(pose, slot)} face is face {face} as folded.", [face]


def _spoken(pose: Pose, slot: int) -> str:
    return pose.pairing.names[slot].replace("_", " ")


def _listed(numbers: list[int]) -> str:
    return f"{', '.join(map(str, numbers[:-1]))} and {numbers[-1]}"
