"""The pictures and models that explain a puzzle about a stepped solid."""

import numpy as np

from foldwise.report.cubes import after_turns
from foldwise.report.panels import figure_panel, show_options
from foldwise.report.parts import Model, Panel, Spot, Story, Viewer
from foldwise.report.pointers import VIEW_TERMS, Pointer, facts_of, place
from foldwise.schema.case import Case
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Figure, Point, Scene
from foldwise.schema.steps import Target
from foldwise.tools.geometry.points import rounded
from foldwise.tools.geometry.voxel_views import isometric
from foldwise.tools.geometry.voxels import complement, height_map
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.strokes import main_drawing
from foldwise.tools.vision.page.reading import page_of

_MAIN = np.array([[-1, 1, 0], [-1, -1, 2], [1, 1, 1]]) / np.sqrt([[2], [6], [3]])
"""Rows: what points right, up and toward the viewer."""
_FLAT = {
    "top": np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 1]]),
    "left": np.array([[0, 1, 0], [0, 0, 1], [1, 0, 0]]),
    "right": np.array([[-1, 0, 0], [0, 0, 1], [0, 1, 0]]),
}
_RING = 0.13
"""The mark's radius, as a share of the drawing's size."""


def illustrate(story: Story, case: Case, scene: Scene) -> None:
    close = trimmed(scene)
    cards = {card.label: card for card in show_options(story, close)}
    if case.steps is None or case.steps.shape is None:
        return
    heights, targets = height_map(case.steps.shape), case.steps.targets
    shown = usual = next((target for target in targets if not target.borderline), None)
    for label, card in cards.items():
        facts = facts_of(card.sentence)
        if target := next((each for each in targets if each.name == facts.get("view")), usual):
            where = _inward(facts["where"]) if "where" in facts else None
            slider = None if target.view == "completion" else "Turn"
            caption = Reason("compare_with", view=target.name)
            card.viewer = Viewer(_model(heights, target) | {"ring": where, "key": place(label)}, caption, slider)
            card.panels = [_ringed(close.options[label], where, place(label))]
            if "view" in facts:
                keys = [place(label)] if where else []
                card.pointer = Pointer(keys, VIEW_TERMS.get(target.view, ""), card.viewer.model["end"])
            shown = target if card.fits else shown

    model = _model(heights, shown)
    if shown is None:
        story.viewer = Viewer(model, "The solid", None)
    elif shown.view == "completion":
        model["heights"] = heights.tolist()
        story.viewer = Viewer(model, "The solid, and the rest of the cube", "Take apart")
    else:
        story.viewer = Viewer(model, Reason("slide_to", view=shown.name), "Turn", position=0.0)


def trimmed(scene: Scene) -> Scene:
    """With each figure boxed closely, since one may be a whole picture with wide margins."""
    options = {label: _trimmed(figure) for label, figure in scene.options.items()}
    return scene.model_copy(update={"reference": scene.reference and _trimmed(scene.reference), "options": options})


def _trimmed(figure: Figure) -> Figure:
    drawing = main_drawing(page_of(store.get(figure.picture)), figure.box)
    return figure.model_copy(update={"box": drawing[0]}) if drawing else figure


def _inward(where: Point) -> Point:
    """Far enough from the border for the ring to be seen whole, and still to hold the place."""
    x, y = np.clip(where, 0.65 * _RING, 1 - 0.65 * _RING).tolist()
    return x, y


def _ringed(figure: Figure, where: Point | None, key: str) -> Panel:
    panel, (left, top, right, bottom) = figure_panel(figure, "As drawn"), figure.box
    if where:
        centre = round(left + where[0] * (right - left), 1), round(top + where[1] * (bottom - top), 1)
        radius = round(_RING * max(right - left, bottom - top), 1)
        panel.rings.append((centre, radius))
        panel.spots.append(Spot(key, rounded(complex(*centre) + radius * 1j ** np.linspace(0, 4, 24, endpoint=False))))
    return panel


def _model(heights: np.ndarray, target: Target | None) -> Model:
    end, is_rest = _MAIN, target is not None and target.view == "completion"
    if target and target.view == "rotation":
        quarters = next((k for k in range(4) if _same_lines(isometric(heights, k), target)), 0)
        end = after_turns(_MAIN, quarters)
    elif target:
        end = _FLAT.get(target.view, _MAIN)
    return {
        "kind": "steps",
        "heights": None if is_rest else heights.tolist(),
        "rest": complement(heights).tolist() if is_rest else None,
        "start": _MAIN.round(5).tolist(),
        "end": end.round(5).tolist(),
    }


def _same_lines(lines: np.ndarray, target: Target) -> bool:
    return len(lines) == len(target.lines) and np.allclose(lines, target.lines, atol=0.01)
