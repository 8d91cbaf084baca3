"""The pictures and models that explain a folding puzzle."""

from dataclasses import replace

from foldwise.agents.geometry.claims import Evidence
from foldwise.agents.geometry.evidence import evidence_for, faces_named
from foldwise.agents.geometry.matches import poses_of
from foldwise.agents.geometry.slots import shared_sides
from foldwise.agents.geometry.topology import topology_of
from foldwise.report import pointers
from foldwise.report.marks import view_faces
from foldwise.report.net_pointers import pointer_for
from foldwise.report.panels import around, figure_panel, named_panel
from foldwise.report.parts import Card, Panel, Spot, Story, Viewer
from foldwise.report.sheets import PARTLY_FOLDED, hinged
from foldwise.report.twins import side_by_side
from foldwise.schema.case import Case
from foldwise.schema.reason import Reason, code_of
from foldwise.schema.scene import CURVED, POLYHEDRON, REFERENCE, Figure, Scene
from foldwise.tools.geometry.catalogue import solid_of

_BEYOND = 0.4
"""The margin round a figure that was only partly read, as a share of its size."""


def as_answered(case: Case, scene: Scene) -> Scene:
    """A net may fold in several ways. The way under which an option fits comes first."""
    figures = {REFERENCE: scene.reference, **scene.options}
    for label, candidate in case.candidates.items():
        net = scene.net(label)
        if net and net.readings[1:] and candidate.status == "confirmed" and (poses := poses_of(case).get(label)):
            used = evidence_for(poses, "confirmed").pose.pairing.net
            if used.solid == POLYHEDRON and used != net.readings[0]:
                first = net.model_copy(update={"readings": [used]})
                figures = {key: first if figure is net else figure for key, figure in figures.items()}
    return scene.model_copy(update={"reference": figures.pop(REFERENCE), "options": figures})


def illustrate(story: Story, case: Case, scene: Scene) -> None:
    shared = as_answered(case, scene).net(REFERENCE)
    if sheet := hinged(shared, shared.readings[0], case.goal.inside) if shared and shared.readings else None:
        story.viewer = Viewer(sheet.model(), "The net, folding", position=PARTLY_FOLDED)
    if REFERENCE in case.topology and (case.exact_topology or case.prior is None):
        story.opposite = case.topology[REFERENCE].opposite
        if shared and shared is not scene.reference:
            story.opposite = topology_of(shared.readings[0]).opposite
    if scene.compares_nets:
        side_by_side(story, case, scene, _fold)
        return

    poses = poses_of(case)
    for card in story.cards:
        net, view = scene.net(card.label), scene.view(card.label)
        placed = {key: pose for key, pose in poses.get(card.label, {}).items() if pose.pairing.view.patches}
        if net and view and placed:
            _place(card, net, view, evidence_for(placed, card.standing), scene.task == "solid_to_net")
        elif net and net is not scene.reference:
            _fold(card, net, case.goal.inside)
        elif view:
            card.panels = [figure_panel(view, "As drawn")]
            card.pointer = pointer_for(card.sentence)
            if sheet and view.readings and (card.fits is False or view.readings[0].solid in CURVED):
                # It has another shape or no corners, so there is no way to hold the solid like it.
                card.viewer = Viewer(sheet.model(marked=faces_named(card.sentence)), "Folded")


def _place(card: Card, net: Figure, view: Figure, evidence: Evidence, own_net: bool) -> None:
    """Marks go only with the sentence that they illustrate, and so with no model's or plug-in's."""
    pose, of = evidence.pose, card.label if own_net else ""
    if not (is_told := card.sentence == evidence.reason):
        evidence = replace(evidence, slots=(), edge=())
    names, named = _names_in_view(evidence), faces_named(card.sentence)
    faces = view_faces(pose.pairing.view, names, evidence.slots)
    # A face in doubt has no number, though the sentence may say which one the net has there.
    meant = {slot: names[slot] if names[slot] != "?" or not named else str(named[0]) for slot in evidence.slots}
    for slot, face in enumerate(faces):
        name = meant.get(slot, face.name)
        face.key = pointers.face(f"?{slot}" if name == "?" else name, of)
    card.panels = [panel := figure_panel(view, "The given solid" if own_net else "As drawn", faces)]
    card.pointer = pointer_for(card.sentence, of, [faces[slot].key for slot in evidence.slots])
    if card.pointer and is_told:
        card.pointer.keys += _mark_seams(panel, evidence, of)
    marked = [name for name in meant.values() if name != "?"] if is_told else list(map(str, named))
    if own_net:
        card.panels.insert(0, named_panel(net, pose.pairing.net, None, "This net", marked=marked, of=of))
    if sheet := hinged(net, pose.pairing.net, pose.placement.mirrored):
        caption = "Folded, held the same way" if card.fits else "Folded, as close as it gets"
        card.viewer = Viewer(sheet.model(pose, marked, list(map(pose.number_under, evidence.edge)), of=of), caption)


def _names_in_view(evidence: Evidence) -> list[str]:
    """A number is given twice only where the sentence says so."""
    names = ["?"] * len(evidence.numbers)
    for slot in sorted(range(len(names)), key=lambda slot: slot not in (*evidence.slots, *evidence.edge)):
        if (number := evidence.numbers[slot]) and (slot in evidence.slots or str(number) not in names):
            names[slot] = str(number)
    return names


def _mark_seams(panel: Panel, evidence: Evidence, of: str) -> list[str]:
    """Puts on the view the edge or the corner that the sentence speaks of, and returns its key on the net."""
    pose, edge = evidence.pose, evidence.edge
    view, net = pose.pairing.view, pose.pairing.net
    if edge:
        corners, side = view.patches[edge[0]].corners, shared_sides(view, edge[0])[edge[1]]
        ends = corners[side], corners[(side + 1) % len(corners)]
        key = pointers.edge(pose.number_under(edge[0]), pose.number_under(edge[1]), of)
        panel.edges.append(ends)
        panel.spots.append(Spot(key, list(ends)))
        return [key]
    rings = (ring for ring in solid_of(net).corners if {evidence.shown[k] for k in evidence.slots} <= set(ring))
    if evidence.reason.code != "wrong_order" or (ring := next(rings, None)) is None:
        return []
    key, patches = (
        pointers.corner(*(net.numbers[face] for face in ring), of=of),
        [view.patches[k] for k in evidence.slots],
    )
    drawn = [dict(zip(solid_of(view).faces[patch.face], patch.corners, strict=True)) for patch in patches]
    panel.spots += [Spot(key, [each[vertex]]) for vertex in set.intersection(*map(set, drawn)) for each in drawn]
    return [key]


def _fold(card: Card, net: Figure, inside: bool) -> None:
    """An option with no view to match: does it close up?"""
    if not net.readings:
        card.panels = [figure_panel(net, "As drawn")]
        return
    reading, marked, of = net.readings[0], list(map(str, faces_named(card.sentence))), card.label
    card.panels = [panel := named_panel(net, reading, None, "As drawn", marked=marked, of=of)]
    if code_of(reading.flaw) == "partly_read":
        panel.box = around(net, _BEYOND)
        return
    card.pointer = pointer_for(card.sentence, of)
    if sheet := hinged(net, reading, inside):
        card.viewer = Viewer(sheet.model(marked=marked, of=of), "Folded")
    if card.pointer and isinstance(card.sentence, Reason) and "corner" in card.sentence.params:
        first, corner, key = (
            panel.faces[int(marked[0]) - 1],
            card.sentence.params["corner"],
            pointers.corner(*marked, of=of),
        )
        panel.rings.append((first.corners[corner], 1.3 * first.radius))
        panel.spots.append(Spot(key, [first.corners[corner]]))
        card.pointer.keys.append(key)
        for piece in card.viewer.model["pieces"] if card.viewer else ():
            piece["seams"] += [(key, [corner])] * (piece["key"] == first.key)
