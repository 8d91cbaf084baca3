"""One placement for each option, and the reason that it gives. Every stage and the report take theirs from here."""

from functools import lru_cache
from operator import contains

from foldwise.agents.geometry.claims import Evidence, against, lookalikes, namings
from foldwise.agents.geometry.parameters import MISMATCH
from foldwise.agents.geometry.poses import Pose, Poses, closest_pose, rank_of
from foldwise.agents.geometry.twin_claims import between_nets
from foldwise.schema.candidate import REJECT, Finding, Standing
from foldwise.schema.reason import Reason
from foldwise.schema.scene import POLYHEDRON


def finding_on(option: str, poses: Poses, status: Standing, cost: float | None = None) -> Finding:
    reason = evidence_for(poses, status).reason
    finding = Finding(option=option, status=status, evidence=reason, faces=faces_named(reason), cost=cost)
    if status == "refuted":
        finding.placements = {}
    return finding


def finding_on_sheet(option: str, flaw: str, cost: float | None = None) -> Finding:
    """For a figure that does not fold."""
    return Finding(option=option, status="refuted", evidence=flaw, faces=faces_named(flaw), cost=cost)


def faces_named(reason: str | None) -> list[int]:
    """The numbers that a reason gives. Someone else's sentence gives none."""
    facts = reason.params if isinstance(reason, Reason) else {}
    return facts.get("faces") or [facts[name] for name in "ab" if name in facts]


def evidence_for(poses: Poses, status: Standing) -> Evidence:
    """It depends on nothing else, so it is the same whichever stage decided."""
    if next(iter(poses.values())).pairing.other:
        return between_nets(poses, status)
    if status == "refuted":
        return _refutation(tuple(poses.values()))
    pose = closest_pose(poses)
    slots = range(len(pose.costs))
    if status == "confirmed":
        code = "faces_agree" if all(_is_seen_to_agree(pose, slot) for slot in slots) else "faces_alike"
        reason = Reason(code, faces=list(map(pose.number_under, slots)))
        return Evidence(reason, pose, pose.faces)
    slot = max(slots, key=pose.costs.__getitem__)
    reason = Reason("unclear_face", place=pose.pairing.names[slot], a=pose.number_under(slot))
    shown = list(namings(pose, lookalikes(pose.pairing))[0])
    shown[slot] = None
    return Evidence(reason, pose, shown, [slot])


def _is_seen_to_agree(pose: Pose, slot: int) -> bool:
    """A loose match, or one that is as good in every turn, does not show that a pattern is the right way round."""
    match, (row, mirrored, _) = pose.pairing.matches[slot], pose.index(slot)
    turn_shows = match.costs[row, mirrored].max() >= REJECT and not match.seen.illegible
    return pose.costs[slot] < MISMATCH.exact_cost and (match.seen.marks.plain or bool(turn_shows))


@lru_cache(maxsize=8)  # A filter asks, and then the confirmation does.
def _refutation(poses: tuple[Pose, ...]) -> Evidence:
    """A student would first bring the right faces into sight, and only then compare their patterns."""
    pairings = {pose.pairing for pose in poses}
    alike = {pairing: lookalikes(pairing) for pairing in pairings}

    def faults(pose: Pose) -> tuple[bool, int, int, bool]:
        faces = alike[pose.pairing]
        wrong = len(faces) - sum(map(contains, faces, pose.faces))
        if pose.pairing.net.solid == POLYHEDRON:  # There the shape comes before the faces.
            return pose.pairing.doubt >= REJECT, pose.stretch >= REJECT, wrong, False
        return pose.pairing.doubt >= REJECT, faces.count([]), wrong, pose.stretch >= REJECT

    counted = list(map(faults, poses))
    fewest = min(counted)
    pose = min((pose for pose, own in zip(poses, counted, strict=True) if own == fewest), key=rank_of)
    return against(pose, alike[pose.pairing])
