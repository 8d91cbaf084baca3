"""The default comparer."""

from foldwise.agents.steps.figures import redrawn, reference_of, strokes_of
from foldwise.schema.candidate import ACCEPT, REJECT, Finding
from foldwise.schema.case import Case
from foldwise.schema.reason import Reason
from foldwise.schema.steps import Target
from foldwise.tools.vision.fitting.lines import Match, Pose, closest
from foldwise.tools.vision.fitting.parameters import STEPS
from foldwise.tools.vision.fitting.strokes import Strokes

UNDECIDED = (ACCEPT + REJECT) / 2


class GeometryComparer:
    """Lays each target over each option and measures the furthest line, both ways."""

    def compare(self, case: Case, targets: list[Target]) -> list[Finding]:
        shape = case.steps.shape if case.steps else None
        fit = redrawn(reference_of(case), shape) if shape else None
        options = case.scene.options if case.scene and targets else {}
        pose, drawn = fit.pose if fit else Pose(), {label: strokes_of(figure) for label, figure in options.items()}
        findings = [_judge(label, strokes, targets, pose) for label, strokes in drawn.items()]
        standing = [finding.status for finding in findings if finding.status != "refuted"]
        if standing == ["confirmed"] and case.goal.polarity != "cannot" and case.goal.count == 1:
            return findings
        return [
            _reconsidered(finding, strokes, targets, pose) if strokes and finding.status != "confirmed" else finding
            for finding, strokes in zip(findings, drawn.values(), strict=True)
        ]


def _reconsidered(finding: Finding, strokes: Strokes, targets: list[Target], pose: Pose) -> Finding:
    """When the answer may rest on a mismatch, it must be the solid's and not the picture's."""
    if strokes.crooked and not pose.tilted:
        straightened = _judge(finding.option, strokes, targets, Pose(tilted=True))
        finding = min(finding, straightened, key=lambda each: each.cost or 0)
    if finding.status != "refuted":
        return finding
    loose = Pose(tilted=strokes.crooked, stretched=True, warped=strokes.crooked)
    index, match = closest(strokes, [target.lines for target in targets], loose)
    if match.cost < (REJECT if strokes.crooked else ACCEPT):
        cost, evidence = UNDECIDED, Reason("drawing_distorted", view=targets[index].name)
    elif strokes.marked and not pose.stretched:
        cost, evidence = REJECT - 0.1 / (finding.cost or REJECT), Reason("stray_mark")
    else:
        return finding
    return Finding(option=finding.option, status="open", evidence=evidence, cost=cost)


def _judge(label: str, strokes: Strokes | None, targets: list[Target], pose: Pose) -> Finding:
    if strokes is None:
        return Finding(option=label, status="open", evidence=Reason("drawing_missing"))
    index, match = closest(strokes, [target.lines for target in targets], pose)
    target, cost = targets[index], match.cost
    if not match.legible:
        status, cost = "open", ACCEPT + (REJECT - ACCEPT) * (1 + cost) / (2 + cost)
        evidence = Reason("drawing_illegible")
    elif cost >= REJECT:
        if match.unexplained > STEPS.unrelated and target.borderline:
            # A drawing that is like nothing is better shown beside a view that was asked for.
            target = next((each for each in targets if not each.borderline), target)
            _, match = closest(strokes, [target.lines], pose)
        status, evidence = "refuted", _difference(target, match)
    elif cost > ACCEPT:
        status, evidence = "open", Reason("lines_close", view=target.name)
    elif target.borderline:
        status, cost, evidence = "open", UNDECIDED, Reason("wrong_turn_angle", view=target.name)
    else:
        status, evidence = "confirmed", Reason("lines_match", view=target.name)
    return Finding.model_validate({"option": label, "status": status, "evidence": evidence, "cost": cost})


def _difference(target: Target, match: Match) -> Reason:
    """It holds the place that it speaks of, for the report to mark."""
    code = "lines_differ" if match.unexplained > STEPS.unrelated else "line_differs"
    return Reason(code, view=target.name, fault=match.fault, where=[round(share, 3) for share in match.where])
