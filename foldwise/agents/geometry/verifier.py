"""The fine roles: answering a checklist, and asking the survivors everything else."""

import math

from foldwise.agents.geometry.answers import answers
from foldwise.agents.geometry.evidence import finding_on, finding_on_sheet
from foldwise.agents.geometry.filters import is_sure, net_reading, unlike_view
from foldwise.agents.geometry.matches import poses_of, views_of
from foldwise.agents.geometry.parameters import MISMATCH
from foldwise.agents.geometry.poses import Pose, Poses, closest_pose
from foldwise.agents.geometry.strangers import without_strangers
from foldwise.agents.geometry.surplus import without_surplus
from foldwise.agents.geometry.twins import without_lost_models
from foldwise.agents.geometry.unchecked import without_unchecked
from foldwise.schema.candidate import ACCEPT, REJECT, Finding
from foldwise.schema.case import Case
from foldwise.schema.checklist import Question
from foldwise.schema.reason import Reason, code_of
from foldwise.schema.scene import CURVED, POLYHEDRON, Reading
from foldwise.tools.vision import store
from foldwise.tools.vision.page.edges import row_runs_off


class GeometryVerifier:
    """Looks only at the zone and the aspect that each template names, on faces whose texture it applies to."""

    def verify(self, case: Case, checklist: list[Question]) -> list[Finding]:
        return answers(case, checklist)


class GeometryConfirmer:
    def confirm(self, case: Case) -> list[Finding]:
        poses = poses_of(case)
        contested = _is_contested(case, [closest_pose(own).worst for own in poses.values() if own])
        found = (
            _confirm_view(option, poses[option], contested) if poses[option] else _confirm_net(case, option)
            for option in case.candidates
        )
        findings = without_lost_models(case, [each for each in found if each])
        for check in (without_surplus, without_unchecked, without_strangers):
            findings = check(case, findings, poses)
        return findings


def _is_contested(case: Case, costs: list[float]) -> bool:
    """Whether some option is not firmly refuted. One that the picture's edge took is not refuted at all."""
    if any(REJECT <= cost < MISMATCH.firm for cost in costs):
        return True
    matters = any(MISMATCH.loose <= cost <= ACCEPT for cost in costs)
    options = case.scene.options.values() if matters and case.scene and case.pictures.image else ()
    return any(row_runs_off(store.get(each.picture).compact, each.box) for each in options)


def _doubted(cost: float) -> float:
    """Move a cost between the two thresholds, keeping its order among others."""
    share = 0.05 + 0.75 * cost / REJECT if cost < REJECT else 0.98 - 0.18 * REJECT / cost
    return ACCEPT + (REJECT - ACCEPT) * share


def _may_hide_a_fault(pose: Pose, contested: bool) -> bool:
    """Whether a fit is too poorly seen to be proof."""
    pairing = pose.pairing
    # A sliver proves nothing unless it matches exactly, and one face alone places nothing.
    matched = zip(pairing.matches, pose.costs, strict=True)
    if sum(not match.seen.illegible or face < MISMATCH.exact_cost for match, face in matched) < 2:
        return True
    if contested and not pairing.exact and pose.worst >= MISMATCH.loose:
        return True
    if any(_is_better_turned(pose, slot) for slot in range(len(pose.costs))):
        return True
    if pairing.net.solid == "cube" or pairing.usual < MISMATCH.smudged:
        return False
    # Most solids that are in no catalogue have some narrow face, and a plain one hides nothing.
    faces = [m.seen for m in pairing.matches if pairing.net.solid != POLYHEDRON or not m.seen.marks.plain]
    return any(face.room < MISMATCH.cramped for face in faces) or max(pose.costs) >= MISMATCH.close


def _is_better_turned(pose: Pose, slot: int) -> bool:
    """A narrow face is allowed so much that a wrong turn can pass. Then the right one shows it up."""
    match, (row, _, _) = pose.pairing.matches[slot], pose.index(slot)
    is_loose = pose.costs[slot] >= MISMATCH.loose and match.seen.room < MISMATCH.cramped
    return is_loose and bool(match.costs[row].min() < MISMATCH.better_turn * pose.costs[slot])


def _confirm_view(option: str, poses: Poses, contested: bool) -> Finding:
    pose = closest_pose(poses)
    cost, first = pose.cost, next(iter(poses.values())).pairing
    guessed = cost <= ACCEPT and _may_hide_a_fault(pose, contested)
    # To mislead, it needs a wrong option to be accepted too, which on a cube's large faces is very rare.
    slight = pose.is_slightly_off and first.net.solid != "cube"
    noisy = first.usual >= MISMATCH.noisiest
    if guessed or slight or noisy or max(first.net.misfit, first.view.misfit) >= MISMATCH.poor_reading:
        cost = _doubted(cost)
    return finding_on(option, poses, "confirmed" if cost <= ACCEPT else "open" if cost < REJECT else "refuted", cost)


def _confirm_curved(option: str, net: Reading, views: list[Reading]) -> Finding | None:
    if not views:
        return None
    cost = max(net.misfit, views[0].misfit)
    code = "curved_unclear" if cost > ACCEPT else "curved_patterned" if views[0].unmatched else "curved_alike"
    reason = Reason(code, solid=net.solid)
    if code != "curved_alike":
        return Finding(option=option, status="open", evidence=reason, cost=_doubted(cost))
    return Finding(option=option, status="confirmed", evidence=reason, cost=cost)


def _confirm_net(case: Case, option: str) -> Finding | None:
    """With no view to place, a sheet fits when it folds."""
    net = net_reading(case, option)
    if net and not net.flaw and (view := unlike_view(case, option)) and view.flaw:
        return finding_on_sheet(option, view.flaw, cost=MISMATCH.other_solid + math.log1p(view.misfit))
    if net and not net.flaw and net.solid in CURVED and case.scene and (figure := case.scene.view(option)):
        if case.scene.compares_nets:
            reason = Reason("curved_nets", solid=net.solid)
            return Finding(option=option, status="open", evidence=reason, cost=_doubted(net.misfit))
        return _confirm_curved(option, net, views_of(net, figure))
    if net is None or case.scene is None or not (net.flaw or case.scene.task == "valid_net"):
        return Finding(option=option, status="open", evidence=Reason("figure_unread"))
    if not is_sure(net) or (not net.flaw and net.misfit > ACCEPT):
        cost = _doubted(4 - net.misfit if net.flaw else net.misfit)
        reason = Reason("partly_read" if code_of(net.flaw) == "partly_read" else "figure_rough")
        return Finding(option=option, status="open", evidence=reason, cost=cost)
    if net.flaw:
        return finding_on_sheet(option, net.flaw, cost=2 * REJECT - net.misfit)
    # Faces that are nearly regular are read as regular, so "cube" may say more than is known of a cuboid.
    solid = case.goal.solid if case.goal.solid and net.solid in ("cube", "tetrahedron") else net.solid
    return Finding(option=option, status="confirmed", evidence=Reason("folds_into", solid=solid), cost=net.misfit)
