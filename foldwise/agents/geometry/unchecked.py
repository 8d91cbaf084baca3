"""Answers that one misjudged option would change. Elsewhere it takes two, since the question says how many fit."""

from foldwise.agents.geometry.excuses import is_excused, sighted_faces
from foldwise.agents.geometry.filters import net_reading, unlike_view
from foldwise.agents.geometry.matches import fits_as_printed
from foldwise.agents.geometry.parameters import MISMATCH
from foldwise.agents.geometry.poses import Poses, closest_pose
from foldwise.schema.candidate import Finding
from foldwise.schema.case import Case
from foldwise.schema.scene import CURVED, POLYHEDRON


def without_unchecked(case: Case, findings: list[Finding], poses: dict[str, Poses]) -> list[Finding]:
    """A finding that such an answer cannot rest on keeps its standing, and loses the cost that backs it."""
    goal, scene = case.goal, case.scene
    sizes = {len(figures) for figures in goal.figure_choices.values()}
    any_number = goal.count is None or len(sizes) > 1 or goal.about is not None or len(findings) == 1
    is_counted = not (any_number or goal.none_label)
    findings = _without_dusted(case, findings, is_counted)
    if scene is None or is_counted:
        return findings
    # With "none of them" on offer, the count still checks the options that are not sought, unless all are such.
    sought = "refuted" if goal.polarity == "cannot" else "confirmed"
    is_none = bool(goal.none_label) and not any(finding.status == sought for finding in findings)
    sighted = sighted_faces(poses)

    def is_unsure(finding: Finding) -> bool:
        if not (any_number or is_none or finding.status == sought):
            return False
        if not (own := poses[finding.option]):
            if scene.compares_nets:  # With no catalogue, a pattern's line may have been taken for a fold.
                return any(net.solid == POLYHEDRON for net in scene.options[finding.option].readings)
            net = net_reading(case, finding.option)
            if net and net.solid in CURVED and finding.status == "confirmed":
                # A pyramid has nearly the outline of a cone, and a prism that of a cylinder.
                return net.misfit > MISMATCH.to_scale or scene.view(finding.option) is not None
            # A blank net folds into its mirror image too, and a rough drawing of the solid can pass for another's.
            view = unlike_view(case, finding.option)
            return view is not None and view.misfit < MISMATCH.surely_other
        pairing = next(iter(own.values())).pairing
        # Other solids show smaller and more slanted faces, on which a rough drawing is misjudged far more often.
        if not pairing.exact and (is_none or pairing.net.solid != "cube"):
            return finding.status != "open"
        if finding.status != "refuted":
            return False
        is_marked = any(
            figure and figure.scribbles for figure in (scene.net(finding.option), scene.view(finding.option))
        )
        may_fit = closest_pose(own).is_slightly_off or any(is_excused(pose, sighted) for pose in own.values())
        return is_marked or may_fit

    return [each.model_copy(update={"cost": None}) if is_unsure(each) else each for each in findings]


def _without_dusted(case: Case, findings: list[Finding], is_counted: bool) -> list[Finding]:
    """A speck that was painted out may be print. That must refute nothing, and confirm only what a count checks."""
    fits = fits_as_printed(case)
    doubted = {("refuted", True)} | (set() if is_counted else {("confirmed", False)})
    return [
        each.model_copy(update={"cost": None}) if (each.status, fits.get(each.option)) in doubted else each
        for each in findings
    ]
