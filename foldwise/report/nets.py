"""The pictures and models that explain a folding puzzle."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foldwise.agents.geometry import evidence
from foldwise.agents.geometry.matches import poses_of
from foldwise.agents.geometry.poses import Pose, Poses
from foldwise.agents.geometry.slots import shared_sides
from foldwise.agents.geometry.verifier import closest_pose, pose_cost
from foldwise.report.panels import figure_panel, net_faces, net_numbers, view_faces
from foldwise.report.parts import Card, Story, Viewer
from foldwise.report.sheets import hinged
from foldwise.schema.candidate import ACCEPT, REJECT
from foldwise.schema.case import Case
from foldwise.schema.scene import REFERENCE, Figure, Scene

_PARTLY_FOLDED = 0.36


def illustrate(story: Story, case: Case, scene: Scene) -> None:
    shared = scene.net(REFERENCE)
    if shared and shared.readings and (sheet := hinged(shared, shared.readings[0], case.goal.inside)):
        story.viewer = Viewer(sheet.model(), "The net, folding", position=_PARTLY_FOLDED)
    if REFERENCE in case.topology and (case.exact_topology or case.prior is None):
        story.opposite = case.topology[REFERENCE].opposite

    poses = poses_of(case)
    for card in story.cards:
        net, view = scene.net(card.label), scene.view(card.label)
        if net and view and poses.get(card.label):
            pose = _closest(poses[card.label], card)
            fault = _fault(card, pose, poses[card.label])
            _place(card, net, view, pose, fault, case.goal.inside, scene.task == "solid_to_net")
        elif net and net is not shared:
            _fold(card, net, case.goal.inside)
        elif view:
            card.panels = [figure_panel(view, "As drawn")]


@dataclass
class _Fault:
    """What to say and mark. Faces go by their slot in the view."""

    sentence: str
    on_solid: Sequence[int] = ()
    on_view: Sequence[int] = ()
    edge: Sequence[int] = ()
    """The two faces beside it."""


def _closest(poses: Poses, card: Card) -> Pose:
    """A student would first bring the right faces into sight, and only then compare their patterns."""
    right_faces = {key: pose for key, pose in poses.items() if _has_right_faces(pose) and pose.pairing.doubt < REJECT}
    return closest_pose(right_faces if right_faces and card.fits is False else poses)


def _has_right_faces(pose: Pose) -> bool:
    return max(pose.stretch, *pose.identity_costs) < REJECT


def _fault(card: Card, pose: Pose, poses: Poses) -> _Fault:
    """Worded for the placement that is shown, which need not be the one that the deciding stage spoke of."""
    slots, worst = range(len(pose.costs)), int(np.argmax(pose.costs))
    if card.fits or card.engine not in (None, "geometry") or pose_cost(pose) <= ACCEPT:
        return _Fault(card.sentence)
    if card.fits is None:
        return _Fault(card.sentence, [worst], [worst])
    shown = [_looks_like(pose, slot) for slot in slots]
    if None in shown:
        foreign = [max(slots, key=lambda slot: pose.pairing.matches[slot].costs.min())]
        return _Fault(evidence.foreign_face(pose)[0], foreign, foreign)
    if _has_right_faces(pose):
        sentence, faces = evidence.wrong_turn(pose, worst)
        wrong = [slot for slot in slots if slot == worst or pose.costs[slot] >= REJECT]
        return _Fault(sentence, wrong, wrong, [shown.index(face) for face in faces] if len(faces) == 2 else [])
    sentence, faces = evidence.wrong_neighbours(pose, poses.values())
    misplaced = [slot for slot in slots if shown[slot] != pose.number_under(slot)] or slots
    named = [slot for slot in slots if shown[slot] in faces]
    return _Fault(sentence, misplaced, named if 0 < len(named) < len(slots) else misplaced)


def _place(card: Card, net: Figure, view: Figure, pose: Pose, fault: _Fault, inside: bool, own_net: bool) -> None:
    shown = [_looks_like(pose, slot) for slot in range(len(pose.costs))]
    faces = view_faces(pose.pairing.view, [str(number or "?") for number in shown], fault.on_view)
    card.sentence, card.panels = (
        fault.sentence,
        [figure_panel(view, "The given solid" if own_net else "As drawn", faces)],
    )
    if fault.edge and (side := shared_sides(pose.pairing.view, fault.edge[0]).get(fault.edge[1])) is not None:
        corners = faces[fault.edge[0]].corners
        card.panels[0].edges.append((corners[side], corners[(side + 1) % len(corners)]))
    if own_net:
        on_net = [shown[slot] or pose.number_under(slot) for slot in fault.on_view]
        card.panels.insert(0, figure_panel(net, "This net", net_faces(pose.pairing.net, on_net)))
    if sheet := hinged(net, pose.pairing.net, inside):
        marked, edge = ([pose.number_under(slot) for slot in slots] for slots in (fault.on_solid, fault.edge))
        caption = "Folded, held the same way" if card.fits else "Folded, as close as it gets"
        card.viewer = Viewer(sheet.model(pose, marked, edge), caption)


def _looks_like(pose: Pose, slot: int) -> int | None:
    """The number of the net's face that this face of the view shows. Of two alike, the one placed under it."""
    if pose.identity_costs[slot] < REJECT:
        return pose.number_under(slot)
    match = pose.pairing.matches[slot]
    return pose.pairing.net.numbers[match.face] if match.costs.min() < REJECT else None


def _fold(card: Card, net: Figure, inside: bool) -> None:
    """An option with no view to match: does it close up?"""
    if not net.readings:
        card.panels = [figure_panel(net, "As drawn")]
        return
    reading = net.readings[0]
    faces = [patch.face for patch in reading.patches]
    doubled = [n for n, face in zip(net_numbers(reading), faces, strict=True) if faces.count(face) > 1]
    marked = doubled if reading.flaw and not reading.sheet else []
    card.panels = [figure_panel(net, "As drawn", net_faces(reading, marked))]
    if sheet := hinged(net, reading, inside):
        card.viewer = Viewer(sheet.model(marked=marked), "Folded")
