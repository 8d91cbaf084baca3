"""The default comparer."""

from foldwise.agents.steps.figures import redrawn, reference_of, strokes_of
from foldwise.schema.candidate import ACCEPT, REJECT, Finding
from foldwise.schema.case import Case
from foldwise.schema.scene import Figure
from foldwise.schema.steps import Target
from foldwise.tools.steps.matching import UNRELATED, Pose, closest

__all__ = ["GeometryComparer"]

UNDECIDED = (ACCEPT + REJECT) / 2


class GeometryComparer:
    """Lays each target over each option and measures the furthest line, both ways."""

    def compare(self, case: Case, targets: list[Target]) -> list[Finding]:
        shape = case.steps.shape if case.steps else None
        fit = redrawn(reference_of(case), shape) if shape else None
        options = case.scene.options if case.scene and targets else {}
        return [_judge(label, figure, targets, fit.pose if fit else Pose()) for label, figure in options.items()]


def _judge(label: str, figure: Figure, targets: list[Target], pose: Pose) -> Finding:
    strokes = strokes_of(figure)
    if strokes is None:
        return Finding(option=label, status="open", evidence="No drawing was found in its picture.")
    index, match = closest(strokes, [target.lines for target in targets], pose)
    target, cost = targets[index], match.cost
    if not match.legible:
        status, cost = "open", ACCEPT + (REJECT - ACCEPT) * (1 + cost) / (2 + cost)
        evidence = "Its drawing is too small or too thickly drawn to be sure of."
    elif cost >= REJECT:
        status, evidence = "refuted", f"Against {target.name}, it {match.fault}."
        if match.unexplained > UNRELATED:
            evidence = f"It differs in many lines from {'every target view' if len(targets) > 1 else target.name}."
    elif cost > ACCEPT:
        status, evidence = "open", f"It is close to {target.name}, but not exactly that."
    elif target.borderline:
        status, cost, evidence = "open", UNDECIDED, f"It shows {target.name}, where a quarter turn is expected."
    else:
        status, evidence = "confirmed", f"It matches {target.name} line for line."
    return Finding.model_validate({"option": label, "status": status, "evidence": evidence, "cost": cost})
