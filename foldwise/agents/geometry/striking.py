"""Striking out placements. A candidate falls with its last one."""

from collections.abc import Callable

from foldwise.agents.geometry.evidence import finding_on
from foldwise.agents.geometry.poses import Pose, Poses
from foldwise.schema.candidate import REJECT, Finding
from foldwise.schema.case import Case


def strike(case: Case, option: str, poses: Poses, cost: Callable[[Pose], float]) -> Finding:
    """Put one check to an option's standing placements."""
    standing = case.candidates[option].placements or dict.fromkeys(poses, 0.0)
    costs = {key: max(so_far, cost(poses[key])) for key, so_far in standing.items()}
    if left := {key: round(value, 3) for key, value in costs.items() if value < REJECT}:
        return Finding(option=option, status="open", placements=left)
    return finding_on(option, poses, "refuted")
