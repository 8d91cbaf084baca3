"""Holding flat options against the views of a drawn stack."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

import numpy as np

from foldwise.agents.stacks.amounts import view_name
from foldwise.agents.stacks.conventions import with_more_hidden
from foldwise.agents.stacks.drawn import Study
from foldwise.agents.stacks.layout import squares_of
from foldwise.schema.candidate import ACCEPT, REJECT, Finding
from foldwise.schema.goal import Goal
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Figure
from foldwise.tools.geometry.projections import at_origin, view_of
from foldwise.tools.geometry.stacks import Stack, turned
from foldwise.tools.vision.fitting.squares import Squares

Flat = frozenset[tuple[int, int]]
"""Columns from the left, and rows from the bottom."""

_WRONG = 2 * REJECT
_OTHER_COLOUR = 45
"""Levels by which two faces that look the same way differ, if their cubes are of different colours."""


@dataclass(frozen=True)
class View:
    side: str
    squares: Flat
    stack: int
    """Which of the possible stacks has it."""
    is_turned: bool = False


def judge_views(study: Study, options: dict[str, Figure], goal: Goal) -> tuple[list[Finding], Reason | None]:
    """The findings, and a doubt. Looser readings are tried only where the strict one leaves the puzzle no answer."""
    drawn = {label: squares_of(figure) for label, figure in options.items()}
    stacks, sides, is_free = study.stacks, study.sides, len(study.sides) > 3
    views, doubt = _views(stacks, sides, ("top", "bottom") if is_free else ()), _doubt(study, drawn.values())

    def fitting(views: list[View]) -> int:
        return sum(bool(_matches(flat, views)) for flat in drawn.values())

    if goal.polarity == "cannot":
        views = _views(stacks, sides, sides) if is_free and fitting(views) < len(drawn) - 1 else views
    elif not fitting(views):
        fuller = with_more_hidden(study.allowed.wholes[0]) if study.asked.count is None else []
        hiding = _views([turned(each, turn) for turn in study.turns for each in fuller], sides, ())
        spun = _views(stacks, sides, sides if is_free else ("top", "bottom"))
        if fitting(hiding):
            views, doubt = views if goal.none_label else hiding, doubt or Reason("stack_may_hide")
        elif fitting(spun):
            is_sure = not goal.none_label and study.front.shown not in ("arrow", "caption")
            views, doubt = spun, doubt or (None if is_sure else Reason("stack_only_turned"))
    matches = {label: _matches(flat, views) for label, flat in drawn.items()}
    # A puzzle with no "none of these" has an answer, so the only option that can be right is right.
    is_enough = goal.polarity == "cannot" or (not goal.none_label and sum(map(bool, matches.values())) == 1)
    return [_finding(label, drawn[label], matches[label], views, is_enough) for label in drawn], doubt


def _views(stacks: list[Stack], sides: list[str], spun: Iterable[str]) -> list[View]:
    found = []
    for (k, stack), side in product(enumerate(stacks), sides):
        squares = view_of(stack, side)
        for turn in range(4 if side in spun else 1):
            found.append(View(side, squares, k, turn > 0))
            squares = at_origin((-y, x) for x, y in squares)
    return found


def _matches(flat: Squares | None, views: list[View]) -> list[View]:
    if flat is None or flat.staggered:
        return []
    shapes = {view.squares for view in views}
    shown = {shape for shape in shapes if flat.shows(shape) or (not flat.ruled and _is_enlarged(shape, flat.cells))}
    return sorted((view for view in views if view.squares in shown), key=lambda view: view.is_turned)


def _is_enlarged(view: Flat, cells: Flat) -> bool:
    """Without inner lines, a square of four cells is drawn like one."""
    factor = round((len(view) / len(cells)) ** 0.5)
    return len(view) == factor**2 * len(cells) and {(x // factor, y // factor) for x, y in view} == cells


def _finding(label: str, flat: Squares | None, matches: list[View], views: list[View], is_enough: bool) -> Finding:
    def undecided(share: float, evidence: Reason) -> Finding:
        return Finding(option=label, status="open", cost=ACCEPT + share * (REJECT - ACCEPT), evidence=evidence)

    if flat is None or flat.misfit >= 1:
        return undecided(0.2 if matches else 0.9, Reason("stack_option_unread"))
    if matches:
        first = matches[0]
        facts = {"view": view_name(first.side), "side": first.side, "stack": first.stack}
        if {view.stack for view in matches} == {view.stack for view in views}:
            evidence = Reason("stack_is_turned_view" if first.is_turned else "stack_is_view", facts)
        elif is_enough:
            evidence = Reason("stack_can_be_view", facts)
        else:
            return undecided(0.1 + 0.5 * first.stack / (1 + first.stack), Reason("stack_may_be_view", facts))
        return Finding(option=label, status="confirmed", cost=0, evidence=evidence)
    nearest = min(views, key=lambda view: len(view.squares ^ flat.cells))
    cost = _WRONG - 0.3 / (1 + len(nearest.squares ^ flat.cells))
    return Finding(option=label, status="refuted", cost=cost, evidence=_difference(flat, nearest, views))


def _difference(flat: Squares, nearest: View, views: list[View]) -> Reason:
    if flat.staggered:
        return Reason("stack_staggered")
    if len({view.side for view in views}) > 1:
        return Reason("stack_no_such_view")
    facts = {"view": view_name(nearest.side), "side": nearest.side}
    if len({view.squares for view in views}) > 1:
        return Reason("stack_never_view", facts)
    wanted, drawn = (np.bincount([x for x, _ in cells]).tolist() for cells in (nearest.squares, flat.cells))
    if wanted == drawn:
        return Reason("stack_squares_elsewhere", facts)
    return Reason("stack_columns_differ", facts, wanted=wanted, drawn=drawn)


def _doubt(study: Study, drawn: Iterable[Squares | None]) -> Reason | None:
    """Only shapes are compared, so colours and signs that may matter leave the answer open."""
    if "arrow" in study.asked.sides and not study.reading.arrow_from:
        return Reason("stack_no_arrow")
    faces = study.reading.colours.values()
    by_axis = [[each[axis] for each in faces if axis in each] for axis in range(3)]
    is_motley = any(np.ptp(colours, axis=0).max() > _OTHER_COLOUR for colours in by_axis if colours)
    flats = [flat for flat in drawn if flat]
    # Specks of dirt mark one option or two.
    marked = sum(bool(flat.marked) for flat in flats)
    if marked >= (1 if study.reading.marks else max(2, len(flats) - 1)) or (
        is_motley and any(flat.tinted for flat in flats)
    ):
        return Reason("stack_marked")
    return None
