"""What can be said of a net that was held against another. Faces `a` and `b` go by their numbers on the option."""

from collections.abc import Iterator
from itertools import combinations, product

from foldwise.agents.geometry.claims import Evidence
from foldwise.agents.geometry.poses import Pose, Poses, closest_pose
from foldwise.agents.geometry.twins import poses_under
from foldwise.schema.candidate import ACCEPT, REJECT, Standing
from foldwise.schema.reason import Reason
from foldwise.tools.geometry.catalogue import solid_of
from foldwise.tools.geometry.mesh import adjacent


def between_nets(poses: Poses, status: Standing) -> Evidence:
    if status == "refuted":
        pose = min(poses.values(), key=_faults)
        return next(_against(pose))
    pose = closest_pose(poses)
    if status == "confirmed":
        slots, other = range(len(pose.costs)), pose.pairing.other
        theirs = list(map(pose.number_under, slots))
        reason = Reason("nets_agree", other=other, own=[slot + 1 for slot in slots], theirs=theirs)
        return Evidence(reason, pose, pose.faces)
    if pose.stretch > max(ACCEPT, *pose.costs):
        return _about(pose, "nets_unclear_shape")
    return _about(pose, "nets_unclear", _worst(pose.costs))


def _faults(pose: Pose) -> tuple[bool, bool, int, float]:
    """The shape comes first, then which faces lie where, and then how their patterns are turned."""
    strangers = sum(cost >= REJECT for cost in pose.identity_costs)
    return pose.pairing.doubt >= REJECT, pose.stretch >= REJECT, strangers, pose.cost


def _worst(costs: list[float]) -> int:
    return costs.index(max(costs))


def _about(pose: Pose, code: str, *slots: int) -> Evidence:
    facts = {name: slot + 1 for name, slot in zip("ab", slots, strict=False)}
    if code in ("nets_unclear", "nets_turned", "nets_other_face"):
        facts["theirs"] = pose.number_under(slots[0])
    return Evidence(Reason(code, facts, other=pose.pairing.other), pose, pose.faces, slots)


def _against(pose: Pose) -> Iterator[Evidence]:
    """Strongest first. The last always holds."""
    pairing = pose.pairing
    if any(each.worst <= ACCEPT for each in poses_under(pairing, mirrored=True)):
        yield _about(pose, "nets_mirrored")
    if pose.stretch >= REJECT:
        is_of_other_hand = any(each.stretch <= ACCEPT for each in poses_under(pairing, mirrored=True))
        yield _about(pose, "nets_other_hand" if is_of_other_hand else "nets_other_proportions")
    alike = [[face for face, cost in match.identity.items() if cost < REJECT] for match in pairing.matches]
    if [] in alike:
        yield _about(pose, "nets_foreign_face", alike.index([]))
    if pose.worst_identity < REJECT:
        yield _about(pose, "nets_turned", _worst(pose.costs))
    own, theirs, faces = solid_of(pairing.view), solid_of(pairing.net), list(pairing.view.numbers)
    for code, here, there in (
        ("nets_not_opposite", own.opposite, theirs.opposite),
        ("nets_not_adjacent", adjacent(own.faces), adjacent(theirs.faces)),
    ):
        for a, b in combinations(range(len(faces)), 2):
            pairs = {(min(pair), max(pair)) for pair in product(alike[a], alike[b])}
            if tuple(sorted((faces[a], faces[b]))) in here and pairs.isdisjoint(there):
                yield _about(pose, code, a, b)
    yield _about(pose, "nets_other_face", _worst(pose.identity_costs))
