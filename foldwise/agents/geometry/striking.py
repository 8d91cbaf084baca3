"""Striking out placements. A candidate falls with its last one."""

from collections.abc import Callable

from foldwise.agents.geometry.evidence import Evidence
from foldwise.agents.geometry.poses import Pose, Poses
from foldwise.schema.candidate import REJECT, Finding
from foldwise.schema.case import Case


def strike(
    case: Case, option: str, poses: Poses, cost: Callable[[Pose], float], explain: Callable[[Pose], Evidence]
) -> Finding:
    """Put one check to an option's standing placements. `explain` gets the closest, if none is left."""
    standing = case.candidates[option].placements or dict.fromkeys(poses, 0.0)
    costs = {key: max(so_far, cost(poses[key])) for key, so_far in standing.items()}
    if left := {key: round(value, 3) for key, value in costs.items() if value < REJECT}:
        return Finding(option=option, status="open", placements=left)
    evidence, faces = explain(poses[min(costs, key=costs.__getitem__)])
    return Finding(option=option, status="refuted", evidence=evidence, faces=faces, placements={})
