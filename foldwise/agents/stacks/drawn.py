"""Finding the one drawn stack of a puzzle, and what follows from it for any question."""

from dataclasses import dataclass
from itertools import permutations
from math import prod

import numpy as np

from foldwise.agents.pages import page_in
from foldwise.agents.stacks.asking import Asked, Lack, asked_in
from foldwise.agents.stacks.clutter import amid_clutter
from foldwise.agents.stacks.conventions import Allowed, allowed
from foldwise.agents.stacks.fronts import Front, front_of
from foldwise.agents.stacks.layout import squares_of
from foldwise.agents.stacks.scenes import lay_out, most
from foldwise.schema.case import Case
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Figure, Scene
from foldwise.tools.geometry.boxes import around, holds, longer_side, place_on, widened
from foldwise.tools.geometry.stacks import Cell, Stack, array_of, size_of, turned
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.counting import figures_of
from foldwise.tools.vision.fitting.stacks.reading import StackReading, stack_in

_NEAR = 0.3
"""Of a stack's size. Its arrow begins no further from it."""
_ARROW = (0.08, 0.9)
"""The least and greatest size of an arrow, likewise."""
_PIECE = (0.3, 0.9)
"""Of a cube's edge. What is left of a cube is wider and higher, and a caption is lower."""
_STREAK = 0.25
"""Likewise, the widest."""
_FULL = 0.85
"""Of the picture. Around a larger figure there is nothing more to read."""
_CORNERS = np.array(list(np.ndindex(2, 2, 2)))


@dataclass(frozen=True)
class Study:
    asked: Asked
    figure: Figure
    reading: StackReading
    allowed: Allowed
    front: Front
    beside: Cell | None = None
    """The size of a complete block that is drawn beside it."""

    @property
    def turns(self) -> list[int]:
        """The quarter turns that bring each possible front forward."""
        return list(self.front.turns)

    @property
    def stacks(self) -> list[Stack]:
        """Each allowed stack with each possible front, likeliest first."""
        return [turned(whole.cubes, turn) for turn in self.turns for whole in self.allowed.wholes]

    @property
    def sides(self) -> list[str]:
        return [(self.reading.arrow_from or "front") if side == "arrow" else side for side in self.asked.sides]

    @property
    def working(self) -> list[Reason]:
        """What shows, the conventions, and the cubes that they add."""
        wholes = self.allowed.wholes
        steps = [Reason("stack_seen", count=len(wholes[0].sight.seen)), *self.allowed.conventions]
        if len(wholes) > 1:
            steps.append(Reason("stack_several", count=len(wholes)))
        elif wholes[0].unseen:
            steps.append(Reason("stack_hidden", count=len(wholes[0].unseen)))
        if self.asked.sides and self.asked.sides != ("arrow",):
            steps.append(Reason(f"stack_front_{self.front.shown}"))
        return steps


def read_scene(case: Case, asked: Asked) -> Scene | str | None:
    task, is_view = f"stack_{asked.kind if asked.kind in ('view', 'missing') else 'value'}", asked.kind == "view"
    scene = lay_out(case, task, (1, 2) if asked.kind == "missing" else (1,), is_view, _has_flat_options)
    if case.pictures.image and not (scene and _is_tidy(scene)):
        picked = amid_clutter(page_in(case, case.pictures.image), task, is_view)
        scene = picked if picked and not (scene and figures_of(scene) == figures_of(picked)) else scene
    if scene is None or scene.reference is None:
        return None
    if not scene.givens:
        tried = _framings(case, scene.reference, list(scene.options.values()), bool(asked.sides))
        exact = (figure for figure in tried if (reading := stack_in(figure)) and reading.exact)
        scene.reference = next(exact, None) or next(filter(stack_in, tried), scene.reference)
    # A lone cube could be any box.
    if all((reading := stack_in(figure)) and len(reading.seen) > 1 for figure in (scene.reference, *scene.givens)):
        scene.doubt = scene.doubt or (None if asked.sides else _broken_off(case, scene))
        return scene
    return Reason("stack_unread") if asked.names_cubes and not squares_of(scene.reference) else None


def _broken_off(case: Case, scene: Scene) -> Reason | None:
    """A blank streak may part a cube from the rest, which can then be a whole stack. No arrow is expected here."""
    if not (scene.reference and (reading := stack_in(scene.reference))):
        return None
    page, edge = page_in(case, scene.reference.picture), float(abs(reading.axes).max())
    corners = reading.project(np.unique((array_of(reading.seen)[:, None] + _CORNERS).reshape(-1, 3), axis=0))
    for box in map(tuple, page.leftovers([figure.box for figure in figures_of(scene)]).tolist()):
        is_piece = (np.subtract(box[2:], box[:2]) > np.multiply(_PIECE, edge)).all()
        near = widened(box, _STREAK * edge).tolist()
        along_an_edge = is_piece and sum(holds(near, corner) for corner in corners) > 1
        if along_an_edge and longer_side(box) < longer_side(reading.box):
            return Reason("figure_left_over", place=place_on(page.box, box))
    return None


def _has_flat_options(scene: Scene) -> bool:
    return most(scene.options.values(), squares_of, or_half=True)


def _is_tidy(scene: Scene) -> bool:
    """Whether nothing hints that some drawing belongs to no puzzle, or to another."""
    is_flat = scene.reference and scene.options and squares_of(scene.reference)
    return not (scene.doubt or is_flat) and all(map(squares_of, scene.options.values()))


def _framings(case: Case, figure: Figure, options: list[Figure], needs_front: bool) -> list[Figure]:
    """With the arrow that may stand beside it; alone; and with all of the picture, if that shows nothing else."""
    page = page_in(case, figure.picture)
    if figure.box == page.box:
        return [figure]
    found, others = [figure], np.array([each.box for each in options]).reshape(-1, 4)
    if needs_front:
        box, size = np.array(figure.box), max(np.subtract(figure.box[2:], figure.box[:2]))
        wider = figure.box
        for mark in page.leftovers([figure.box, *(each.box for each in options)]):
            apart = max(*(mark[:2] - box[2:]), *(box[:2] - mark[2:]))
            grown = np.array(around([wider, widened(mark, 3).clip(0, page.box[2:] * 2).tolist()]))
            is_clear = not ((others[:, :2] < grown[2:]) & (others[:, 2:] > grown[:2])).all(axis=1).any()
            if apart < _NEAR * size and _ARROW[0] < max(mark[2:] - mark[:2]) / size < _ARROW[1] and is_clear:
                wider = tuple(grown.tolist())
        found[:0] = [Figure(picture=figure.picture, box=wider)] * (wider != figure.box)
    fills_page = prod(np.subtract(figure.box[2:], figure.box[:2])) > _FULL * prod(page.box[2:])
    return found if options or fills_page else [*found, page.whole]


def study_of(case: Case) -> Study | None:
    """Worked out once, and kept with the picture."""
    asked, scene = asked_in(case.question, case.choices), case.scene
    if not (asked and scene and scene.reference):
        return None
    figures = [scene.reference, *scene.givens]
    memo = store.get(scene.reference.picture).memo
    key = Study, case.question, *case.choices.items(), *(figure.box for figure in figures)
    if key not in memo:
        memo[key] = _study(asked, figures, case.question)
    return memo[key]


def _study(asked: Asked, figures: list[Figure], question: str) -> Study | None:
    readings = [reading for figure in figures if (reading := stack_in(figure))]
    if len(readings) < len(figures):
        return None
    beside, k = None, 0
    if len(readings) > 1:
        sizes = [_block(reading) for reading in readings]
        if sum(size is not None for size in sizes) != 1:
            return None
        k = sizes.index(None)
        beside = sizes[1 - k]
    found = allowed(readings[k], asked.count, asked.glued)
    if asked.kind == "missing" and asked.count and found.doubt:
        # The stated number may be that of the complete block.
        plain = allowed(readings[k], None, asked.glued)
        block = block_for(asked.block, plain.wholes[0].cubes, beside)
        found = plain if block and prod(block) == asked.count else found
    # No front matters to a count, or to the view along an arrow.
    needs_front = asked.sides not in ((), ("arrow",))
    front = front_of(figures[k], readings[k], question) if needs_front else Front((0,), readings[k].front_shown)
    return Study(asked, figures[k], readings[k], found, front, beside)


def _block(reading: StackReading) -> Cell | None:
    """Its size, if it is complete."""
    cubes = allowed(reading).wholes[0].cubes
    return size_of(cubes) if reading.exact and prod(size_of(cubes)) == len(cubes) else None


def block_for(block: Lack | None, cubes: Stack, beside: Cell | None = None) -> Cell | None:
    """The block that these cubes are to fill, laid round them. None if they do not fit in the one that is named."""
    size = size_of(cubes)
    named = block if isinstance(block, tuple) else beside
    if named is None:
        return (max(size),) * 3 if block == "cube" else size
    fitting = ((x, y, z) for x, y, z in permutations(named) if all(np.less_equal(size, (x, y, z))))
    agrees = (beside is None or sorted(beside) == sorted(named)) and (block != "cube" or len(set(named)) == 1)
    return next(fitting, None) if agrees else None
