"""The face that a question is about, as the view shows it and as the net says that it should look."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from foldwise.agents.geometry.matches import poses_of
from foldwise.agents.geometry.poses import Pairing, Pose
from foldwise.agents.geometry.slots import middles, shared_sides
from foldwise.schema.candidate import REJECT
from foldwise.schema.case import Case
from foldwise.schema.checklist import Question
from foldwise.schema.errors import ConfigurationError, PuzzleError
from foldwise.tools.vision.faces import face_at, frame

SIZES = range(8, 2049)


class Crops(NamedTuple):
    """Two RGB pictures of one size. They look alike where the face is right."""

    view: Image.Image
    net: Image.Image


class Spot(NamedTuple):
    """A question's two faces under one placement, as slots of that placement's reading of the view."""

    pose: Pose
    face: int
    neighbour: int


def crops(case: Case, question: Question, size: int = 128) -> Crops:
    """The question's face, straightened, with the edge that it shares with the neighbour along the bottom.

    Where blank or repeated faces leave several ways to fold the net under the view, `net` is the one that suits this
    face best, so a difference rules them all out. Raises `PuzzleError` if the figures or the faces were not found.
    """
    if not isinstance(size, int) or size not in SIZES:
        raise ConfigurationError(f"size is a whole number of pixels from {SIZES[0]} to {SIZES[-1]}, not {size!r}")
    pose, slot, neighbour = min(spots(case, question), key=lambda at: (at.pose.costs[at.face], at.pose.cost))
    assert case.scene and (view := case.scene.view(question.option)) and (net := case.scene.net(question.option))
    pairing, placement = pose.pairing, pose.placement
    patch = pairing.view.patches[slot]
    sides = len(patch.corners)
    seen = np.roll(frame(sides, size), shared_sides(pairing.view, slot)[neighbour])
    folded = np.empty_like(seen)
    folded[(placement.turns[patch.face] + (-1 if placement.mirrored else 1) * np.arange(sides)) % sides] = seen
    return Crops(
        Image.fromarray(face_at(view, pairing.view, patch.face, seen, size)),
        Image.fromarray(face_at(net, pairing.net, pose.face_under(slot), folded, size)),
    )


def named_slots(case: Case, question: Question) -> tuple[Pairing, int, int]:
    """The reading that the clues describe, and the slots in it of the question's face and neighbour."""
    if not (poses := poses_of(case).get(question.option)):
        raise PuzzleError(f"there is no option {question.option!r:.40} that geometry read as a view and a net")
    first = next(iter(poses.values())).pairing
    slots = {str(number): first.numbers.index(number) for number in first.numbers}
    slots |= {name: slot for slot, name in enumerate(first.names)}
    for name in (question.face, question.neighbour):
        if name not in slots:
            raise PuzzleError(f"option {question.option} shows the faces {', '.join(first.names)}, not {name!r:.40}")
    return first, slots[question.face], slots[question.neighbour]


def spots(case: Case, question: Question) -> list[Spot]:
    """The placements that bring the right faces into sight, however those are turned; or else the nearest."""
    first, *pair = named_slots(case, question)
    found = {}
    for key, pose in poses_of(case)[question.option].items():
        view = pose.pairing.view
        face, neighbour = abs(middles(first.view)[pair, None] - middles(view)).argmin(axis=1).tolist()
        if neighbour in shared_sides(view, face):
            found[key] = Spot(pose, face, neighbour)
    if not found:
        raise PuzzleError(f"in option {question.option}, {question.face} and {question.neighbour} share no edge")
    standing = [spot for spot in found.values() if _misfit(spot.pose) < REJECT]
    least = min(sum(spot.pose.identity_costs) for spot in found.values())
    return standing or [spot for spot in found.values() if sum(spot.pose.identity_costs) == least]


def _misfit(pose: Pose) -> float:
    """What the filters hold against a placement. A later round's strikes would give away how the faces are turned."""
    return max(pose.pairing.doubt, pose.stretch, pose.worst_identity)
