"""How a role's findings change the options' standing."""

import math

from foldwise.schema.candidate import Finding
from foldwise.schema.case import Case
from foldwise.schema.reason import Reason

_WORST = 1e6
"""Stands in for an infinite cost, which JSON cannot hold."""


def record(case: Case, findings: list[Finding] | None, stage: str, engine: str, *, proves: bool = False) -> bool:
    """Apply findings to `case.candidates`, and say whether an option or a placement was struck.

    A refutation is final. Costs count only where the stage `proves` and geometry gave them.
    """
    struck = False
    for finding in findings or ():
        candidate = case.candidates.get(finding.option)
        if candidate is None:
            case.notes.append(Reason("unknown_option", stage=stage, label=finding.option))
            continue
        if proves and engine == "geometry" and finding.cost is not None:
            candidate.cost = _finite(finding.cost)
        if candidate.status == "refuted":
            if finding.status == "refuted" and not candidate.evidence:
                candidate.evidence, candidate.faces = finding.evidence, finding.faces
            continue
        if finding.placements is not None:
            struck |= len(finding.placements) < len(candidate.placements or ())
            candidate.placements = {key: _finite(cost) for key, cost in finding.placements.items()}
        if finding.status != "open":
            candidate.status, candidate.stage, candidate.engine = finding.status, stage, engine
            struck |= finding.status == "refuted"
        if finding.status != "open" or (candidate.status == "open" and finding.evidence):
            candidate.evidence, candidate.faces = finding.evidence, finding.faces
    return struck


def _finite(cost: float) -> float:
    return float(cost) if math.isfinite(cost) else _WORST
