"""Mismatches that a pencil, glare or a narrow face could have caused in an option that fits."""

from foldwise.agents.geometry.costs import Match
from foldwise.agents.geometry.parameters import MISMATCH
from foldwise.agents.geometry.poses import Pose, Poses, closest_pose
from foldwise.schema.candidate import ACCEPT
from foldwise.tools.vision.matching.overprints import is_overprinted
from foldwise.tools.vision.matching.rectified import RectifiedFace


def sighted_faces(poses: dict[str, Poses]) -> set[RectifiedFace]:
    """The faces of nets that some view shows just as they are drawn, so that nothing can have spoiled them."""
    matches = (match for own in poses.values() if own for match in closest_pose(own).pairing.matches)
    return {
        match.drawn[match.rows[face]]
        for match in matches
        for face, cost in match.identity.items()
        if cost <= min(ACCEPT, match.identity[match.face] + MISMATCH.exact_cost)
    }


def is_excused(pose: Pose, sighted: set[RectifiedFace]) -> bool:
    """Whether it fits but for faces that all have the same excuse."""
    if max(pose.pairing.doubt, pose.stretch) > ACCEPT:
        return False
    faults = [(match, cost) for match, cost in zip(pose.pairing.matches, pose.costs, strict=True) if cost > ACCEPT]
    return (
        all(_may_be_marked(match, cost) for match, cost in faults)
        or all(_is_too_narrow(match) for match, _ in faults)
        or all(_only_just_misses(match, cost) for match, cost in faults)
        or all(match.costs.min() > ACCEPT for match in pose.pairing.matches)  # Glare or shade lies over all of it.
        or all(_may_be_spoiled(pose, slot, sighted) for slot, cost in enumerate(pose.costs) if cost > ACCEPT)
    )


def _may_be_spoiled(pose: Pose, slot: int, sighted: set[RectifiedFace]) -> bool:
    """One of the two faces has no like, and is the other with more ink or less: a stroke, a pointer or glare."""
    match, (row, mirrored, turn) = pose.pairing.matches[slot], pose.index(slot)
    least = match.costs.min()
    is_another = least < MISMATCH.exact_cost and not match.seen.marks.plain
    has_no_like = least > ACCEPT or not (is_another or match.drawn[row] in sighted)
    return has_no_like and is_overprinted(match.seen, match.drawn[row], mirrored * match.seen.sides + turn)


def _may_be_marked(match: Match, cost: float) -> bool:
    """A face that was drawn on is like none of the net's, yet still most like its own."""
    return bool(cost <= MISMATCH.marked * match.costs.min())


def _only_just_misses(match: Match, cost: float) -> bool:
    """A face that matches nothing, and nearly matches its own, may be hatched finely or crossed by a pencil."""
    return bool(match.costs.min() > ACCEPT) and cost < MISMATCH.surely_foreign


def _is_too_narrow(match: Match) -> bool:
    """A narrow face shows too little of a pattern to be held against it alone: hatching there passes for lines.

    Fine hatching needs more room, unless it matches exactly: a slant can hide one way of cross-hatching.
    """
    face = match.seen
    is_hatched = face.marks.thin and (face.marks.repeats or face.marks.cover(face.known) > MISMATCH.hatched)
    is_fine = is_hatched and match.costs.min() > MISMATCH.exact_cost
    return face.room < (MISMATCH.narrow_hatched if is_fine else MISMATCH.narrow) and not face.marks.plain
