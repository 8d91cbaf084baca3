"""A stray stroke can refute an option that fits. Where no count would show that, the refutation is no proof."""

from operator import le

from foldwise.agents.geometry.parameters import MISMATCH
from foldwise.agents.geometry.poses import Pose, Poses
from foldwise.schema.candidate import ACCEPT, Finding
from foldwise.schema.case import Case


def without_stray_strokes(case: Case, findings: list[Finding], poses: dict[str, Poses]) -> list[Finding]:
    """Such findings keep their standing and lose their cost, which is what backs them."""
    goal, scene = case.goal, case.scene
    refuted = [finding.option for finding in findings if finding.status == "refuted" and poses[finding.option]]
    # "None of them" stands for all refuted, or under "cannot" for none.
    all_or_one = len(findings) if goal.polarity != "cannot" else 1
    decides_none = goal.none_label is not None and len(refuted) == all_or_one
    decides_no = goal.about is not None or len(findings) == 1
    if scene is None or not (decides_none or decides_no or goal.count is None or goal.figure_choices):
        return findings
    means_none = decides_none and goal.polarity != "cannot"

    def is_unsure(option: str) -> bool:
        if any(figure and figure.scribbles for figure in (scene.reference, scene.options[option])):
            return True
        rough = not next(iter(poses[option].values())).pairing.exact
        return (means_none and rough) or any(map(_fits_but_for_marks, poses[option].values()))

    unsure = set(filter(is_unsure, refuted))
    return [each.model_copy(update={"cost": None}) if each.option in unsure else each for each in findings]


def _fits_but_for_marks(pose: Pose) -> bool:
    """A face that was drawn on is like none of the net's, yet still most like its own."""
    nearest = (max(ACCEPT, MISMATCH.marked * match.costs.min()) for match in pose.pairing.matches)
    return max(pose.pairing.doubt, pose.stretch) <= ACCEPT and all(map(le, pose.costs, nearest))
