"""The pictures and models that explain a question about the shape of one net."""

import numpy as np

from foldwise.agents.faces.outlines.common import Work
from foldwise.report import pointers
from foldwise.report.panels import figure_panel, named_panel
from foldwise.report.parts import Spot, Story, Viewer
from foldwise.report.pointers import Pointer, facts_of
from foldwise.report.sheets import PARTLY_FOLDED, TILT
from foldwise.report.solids import Print, folding, standing
from foldwise.schema.case import Case
from foldwise.schema.reason import code_of
from foldwise.schema.scene import CURVED, Figure, Reading, Scene
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.catalogue import solid_of
from foldwise.tools.geometry.mesh import across


def illustrate(story: Story, case: Case, scene: Scene) -> None:
    work = Work.model_validate(case.work)
    if scene.task == "open_nets":
        _open_nets(story, scene)
    elif scene.reference and scene.task == "squares":
        _squares(story, scene.reference, work)
    elif scene.reference and scene.reference.readings and scene.task == "solid_in_view":
        _view(story, scene.reference, scene.reference.readings[0])
    elif scene.reference and scene.reference.readings:
        _net(story, scene.reference, scene.reference.readings[0], work)


def _show(story: Story, figure: Figure, reading: Reading, **how: object) -> None:
    """On the whole page, if the story shows that."""
    panel = named_panel(figure, reading, **how)  # type: ignore[arg-type]
    if story.panels and story.status != "solved" and story.panels[0].picture == panel.picture:
        panel.box = story.panels[0].box
    story.panels[:1] = [panel]


def _point(story: Story, pointer: Pointer) -> None:
    """The first step of the working is about the figure."""
    story.pointers |= dict.fromkeys(story.working[:1], pointer)


def _net(story: Story, figure: Figure, net: Reading, work: Work) -> None:
    names = work.names or {face: str(number) for face, number in net.numbers.items()}
    _show(story, figure, net, names=work.names)
    if model := folding(figure, net, work.names):
        story.viewer = Viewer(model, "The net, folding", position=PARTLY_FOLDED)
    if net.solid in CURVED:
        return
    faces = [names[f] for f, face in enumerate(solid_of(net).faces) if set(work.vertices) <= set(face)]
    keys = list(map(pointers.face, faces))
    if not work.vertices:
        _point(story, Pointer(keys))
        return
    is_corner = len(work.vertices) == 1
    key = pointers.corner(*faces) if is_corner else pointers.edge(faces[0], faces[-1])
    _point(story, Pointer([key, *keys], "Shared corner" if is_corner else "Shared edge"))
    for spot in story.panels[0].spots:
        spot.is_marked = spot.key == key


def _view(story: Story, figure: Figure, view: Reading) -> None:
    solid, seen = solid_of(view), list(view.numbers)
    names = {face: str(k + 1) for k, face in enumerate(dict.fromkeys([*seen, *range(len(solid.faces))]))}
    _show(story, figure, view, names=names, is_view=True)
    front = max(view.patches, key=lambda patch: polygons.to_complex(patch.corners).imag.mean())
    corners = polygons.to_complex(front.corners)
    bottom = across(solid.faces)[front.face, int((corners + polygons.following(corners)).imag.argmax())][0]
    # A pyramid has no top face, so the solid is held by its bottom and turned over.
    prints = {face: Print(name) for face, name in names.items()}
    model = standing(solid, prints, badges=True, front=front.face, top=bottom)
    model["end"] = (TILT @ np.diag([-1, -1, 1]) @ TILT.T @ model["end"]).round(4).tolist()
    story.viewer = Viewer(model, "The solid")
    _point(story, Pointer([pointers.face(names[face]) for face in seen]))


def _squares(story: Story, figure: Figure, work: Work) -> None:
    """The squares keep their own labels, so no numbers are put on them."""
    if work.net is None:
        return
    _show(story, figure, work.net, badges=False)
    story.panels[0].spots += [Spot(f"place::{k}", corners, is_marked=True) for k, corners in enumerate(work.squares)]
    middles = [polygons.to_complex(corners).mean() for corners in work.squares]
    added = [
        str(k + 1)
        for k, patch in enumerate(work.net.patches)
        if any(abs(polygons.to_complex(patch.corners).mean() - middle) < 1 for middle in middles[:1])
    ]
    if model := folding(figure, work.net, marked=added, badges=False):
        caption = "The net, folding" if work.net.flaw else "One way that folds"
        story.viewer = Viewer(model, caption, position=PARTLY_FOLDED)
    _point(story, Pointer([pointers.face(name) for name in added or range(1, len(work.net.patches) + 1)]))


def _open_nets(story: Story, scene: Scene) -> None:
    for card in story.cards:
        figure = scene.options[card.label]
        if card.fits is None or not figure.readings:
            card.panels = [figure_panel(figure, "As drawn")]
            continue
        net, facts = figure.readings[0], facts_of(card.sentence)
        marked = [str(facts[slot]) for slot in "ab"] if code_of(card.sentence) == "outline_same_face" else []
        card.panels = [named_panel(figure, net, caption="As drawn", marked=marked, of=card.label)]
        if model := folding(figure, net, marked=marked, of=card.label):
            card.viewer = Viewer(model, "Folded")
        card.pointer = Pointer([pointers.face(name, card.label) for name in marked or range(1, len(net.patches) + 1)])
