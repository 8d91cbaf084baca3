"""The pictures and models that explain a puzzle about one drawn stack."""

from itertools import product

import cv2
import numpy as np

from foldwise.agents.stacks.drawn import Study, block_for, study_of
from foldwise.agents.stacks.layout import squares_of
from foldwise.report.cubes import LOOKS, Role, after_turns, as_drawn, cubes
from foldwise.report.panels import add_spots, show_options
from foldwise.report.parts import Card, Panel, Spot, Story, Viewer
from foldwise.report.pointers import VIEW_TERMS, Pointer, cube, facts_of
from foldwise.schema.case import Case
from foldwise.schema.reason import Reason, code_of
from foldwise.schema.scene import Figure, Scene
from foldwise.tools.geometry.boxes import middle
from foldwise.tools.geometry.polygons import to_pairs
from foldwise.tools.geometry.projections import view_of
from foldwise.tools.geometry.stack_sight import corners_in_view, far_to_near
from foldwise.tools.geometry.stacks import Cell, Stack, array_of, moved, turned
from foldwise.tools.vision.fitting.stacks.reading import StackReading


def illustrate(story: Story, case: Case, scene: Scene) -> None:
    cards = show_options(story, scene)
    if (study := study_of(case)) is None:
        return
    if not case.value and story.answer is not None:
        story.working = list(study.working)
    right = next((card for card in cards if card.fits), None)
    index, side = _behind(right, study) if right else (0, next(iter(study.sides), ""))
    wholes, turn = study.allowed.wholes, study.turns[index // len(study.allowed.wholes)]
    whole = wholes[index % len(wholes)]

    roles: dict[Cell, Role] = {}
    if study.asked.kind == "missing" and (size := block_for(study.asked.block, whole.cubes, study.beside)):
        roles = dict.fromkeys(moved(product(*map(range, size)), array_of(whole.cubes).min(axis=0)), "added")  # type: ignore[arg-type]
    for other in wholes:
        if other.sight is whole.sight and not roles.keys() >= other.cubes:
            roles |= dict.fromkeys(other.cubes - roles.keys(), "possible")
    roles |= dict.fromkeys(whole.unseen, "hidden")
    roles |= dict.fromkeys(whole.sight.seen, "seen")
    add_spots(story.panels, study.figure.picture, middle(study.reading.box), cube_spots(study.reading))

    def look(side: str) -> list[list[float]]:
        """The model stays as it was drawn, so a front on its other side turns the viewer."""
        return after_turns(LOOKS[side], turn).tolist()

    start = as_drawn(study.reading.axes)
    if side:
        model = cubes(roles, start, look(side), front=look("front")[2])
        story.viewer = Viewer(model, Reason("slide_to", view=Reason(f"stack_view_{side}")), "Turn", position=0.0)
    else:
        story.viewer = Viewer(cubes(roles, start), Reason("stack_model"), None)

    def keys(*wanted: Role) -> list[str]:
        return [cube(*cell) for cell, role in sorted(roles.items()) if role in wanted]

    present = keys("seen", "hidden")
    about = {
        "stack_seen": keys("seen"),
        "stack_hidden": keys("hidden"),
        "stack_several": keys("hidden", "possible"),
        "stack_layers": present,
        "stack_missing": keys("added"),
    }
    for step in story.working:
        if pointed := about.get(code_of(step) or ""):
            story.pointers[step] = Pointer(pointed)
        elif isinstance(step, Reason) and step.code == "stack_view_size":
            named = step.params["view"].code.removeprefix("stack_view_")
            story.pointers[step] = Pointer(present, VIEW_TERMS.get(named, ""), look(named))
    for card in cards:
        if named := facts_of(card.sentence).get("side"):
            card.pointer = Pointer(present, VIEW_TERMS.get(named, ""), look(named))
            if card.fits is False:
                _ring_extra(card.panels[0], scene.options[card.label], turned(whole.cubes, turn), named)


def _behind(card: Card, study: Study) -> tuple[int, str]:
    """Which of the possible stacks this option is a view of, and from where."""
    facts = facts_of(card.sentence)
    return facts.get("stack", 0) % len(study.stacks), facts.get("side", study.sides[0])


def cube_spots(reading: StackReading) -> list[Spot]:
    """Each cube's visible part, under its key."""
    spots = []
    left, top, right, bottom = reading.box
    owners, cells = np.zeros((bottom - top + 2, right - left + 2), np.uint8), far_to_near(reading.seen, reading.axes)
    for k, outline in enumerate(reading.project(cells[:, None] + corners_in_view(reading.axes)[:6])):
        cv2.fillConvexPoly(owners, np.rint(to_pairs(outline - complex(left, top))).astype(np.int32), k + 1)
    for k, (x, y, z) in enumerate(cells.tolist()):
        parts = cv2.findContours((owners == k + 1).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        for part in (cv2.approxPolyDP(part, 1.2, True).reshape(-1, 2) for part in parts):
            if len(part) > 2:
                spots.append(Spot(cube(x, y, z), [(across + left, down + top) for across, down in part.tolist()]))
    return spots


def _ring_extra(panel: Panel, figure: Figure, stack: Stack, side: str) -> None:
    """Rings the option's squares that the view does not have."""
    if flat := squares_of(figure):
        for cell in sorted(flat.cells - view_of(stack, side)):
            left, top, right, bottom = flat.places[cell]
            panel.rings.append((((left + right) / 2, (top + bottom) / 2), round(0.35 * flat.unit, 1)))
