"""The pictures and models that explain a puzzle about a plan, about given views, or about pieces."""

import numpy as np

from foldwise.agents.stacks.layout import squares_of
from foldwise.agents.stacks.verdicts import Shown, Work
from foldwise.report.cubes import LOOKS, Role, as_drawn, cubes
from foldwise.report.panels import add_spots, show_options
from foldwise.report.parts import Spot, Story, Viewer
from foldwise.report.pointers import VIEW_TERMS, Pointer, cube
from foldwise.report.stacks import cube_spots
from foldwise.schema.case import Case
from foldwise.schema.reason import Reason, code_of
from foldwise.schema.scene import Figure, Scene
from foldwise.tools.geometry.boxes import middle
from foldwise.tools.geometry.projections import SIDES
from foldwise.tools.geometry.stacks import Cell
from foldwise.tools.vision.fitting.stacks.reading import stack_in

_APART = 2.5
"""Cube edges by which a piece is lifted out."""


def illustrate(story: Story, case: Case, scene: Scene) -> None:
    work = Work.model_validate(case.work)
    show_options(story, scene)
    if not case.value and story.answer is not None:
        story.working = list(work.working)
    if work.stack:
        (_pieces if scene.task == "cube_pieces" else _flat)(story, scene, work, work.stack)


def _roles(stack: Shown) -> dict[Cell, Role]:
    roles: dict[Cell, Role] = dict.fromkeys(stack.cubes, "seen")
    roles |= dict.fromkeys(stack.possible, "possible")
    roles |= dict.fromkeys(stack.piece, "added")
    return roles


def _square_spots(figure: Figure, cells: list[Cell], side: str) -> list[Spot]:
    """Each square of a view, under the key of every cube behind it."""
    flat, (across, sign, up) = squares_of(figure), SIDES[side]
    first, spots = min(sign * cell[across] for cell in cells), []
    low = min((flat.marked or flat.cells), key=lambda square: square[0])[0] if flat else 0
    base = min(row for _, row in flat.marked or flat.cells) if flat else 0
    for cell in cells if flat else ():
        if place := flat and flat.places.get((sign * cell[across] - first + low, cell[up] + base)):
            left, top, right, bottom = place
            spots.append(Spot(cube(*cell), [(left, top), (right, top), (right, bottom), (left, bottom)]))
    return spots


def _flat(story: Story, scene: Scene, work: Work, stack: Shown) -> None:
    cells = [*stack.cubes, *stack.possible]
    for figure, side in zip([scene.reference, *scene.givens], work.sides, strict=False):
        if figure:
            add_spots(story.panels, figure.picture, middle(figure.box), _square_spots(figure, cells, side))
    side, front = work.asked or next(iter(work.sides), "front"), LOOKS["front"][2]
    model = cubes(_roles(stack), end=LOOKS[side], front=front)
    caption = "The stack of the plan" if scene.task == "plan_heights" else "A stack with these views"
    story.viewer = Viewer(model, caption, "Turn", position=0.0)
    keys = [cube(*cell) for cell in cells]
    for step in story.working:
        if code_of(step) in ("view_has_columns", "view_is_plan") and isinstance(step, Reason):
            named = step.params["view"].code.removesuffix("_sight")
            story.pointers[step] = Pointer(keys, VIEW_TERMS.get(named, ""), LOOKS[named])
        elif code_of(step) in ("plan_read", "views_read", "cubes_exactly"):
            story.pointers[step] = Pointer(keys)
        elif code_of(step) == "cubes_between":
            story.pointers[step] = Pointer([cube(*cell) for cell in stack.possible])
    for card in story.cards:
        if (own := work.options.get(card.label)) and own != stack:
            model = cubes(_roles(own), end=LOOKS[side], front=front, of=card.label)
            card.viewer = Viewer(model, "A stack with these views", "Turn", position=0.0)
        elif work.asked and card.label in scene.options:
            card.pointer = Pointer(keys, VIEW_TERMS.get(side, ""), LOOKS[side])


def _pieces(story: Story, scene: Scene, work: Work, stack: Shown) -> None:
    figure = [scene.reference, *scene.givens][work.given] if scene.reference else scene.options.get(work.model or "")
    reading = figure and stack_in(figure)
    start = as_drawn(reading.axes) if reading else LOOKS["oblique"]
    keys = [cube(*cell) for cell in stack.cubes]
    if figure and reading:
        spots = [spot for spot in cube_spots(reading) if spot.key in keys]
        panels = [panel for part in story.parts for panel in part.panels]
        add_spots(panels, figure.picture, middle(figure.box), spots)
    if stack.piece:
        away = np.mean(stack.piece, axis=0) - np.mean(stack.cubes, axis=0) + (0, 0, 0.1)
        model = cubes(_roles(stack), start, piece=stack.piece, slide=_APART * away / np.linalg.norm(away))
        story.viewer = Viewer(model, "The solid, and the piece", "Take apart")
    else:
        story.viewer = Viewer(cubes(_roles(stack), start), "The solid", None)
    for step in story.working:
        if code_of(step) in ("solid_has", "piece_has", "no_needs_hidden", "solid_model"):
            story.pointers[step] = Pointer([cube(*c) for c in stack.piece] if code_of(step) == "piece_has" else keys)
    for card in story.cards:
        own, drawn = work.options.get(card.label), card.label in scene.options and stack_in(scene.options[card.label])
        if own and drawn and not own.piece:
            look = np.array(as_drawn(drawn.axes))
            if own.turn:
                model = cubes(own.cubes, (look @ np.transpose(own.turn)).tolist(), start, of=card.label)
                card.viewer = Viewer(model, "The option, turning onto the solid", "Turn", position=0.0)
            else:
                card.viewer = Viewer(cubes(own.cubes, look.tolist(), of=card.label), "The solid", None)
