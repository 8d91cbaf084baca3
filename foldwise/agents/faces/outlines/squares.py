"""Where a square can be added or removed, so that what results folds into a cube or an open box."""

import re
from collections.abc import Sequence

import numpy as np

from foldwise.agents.faces.outlines.common import NOTHING, Work, as_written, sole_page, spelt, under_every
from foldwise.agents.faces.outlines.questions import SquareAsk
from foldwise.agents.pages import page_in
from foldwise.agents.values import Spelling
from foldwise.schema.case import Case
from foldwise.schema.page import Page
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Figure, Patch, Reading, Scene
from foldwise.schema.value import Value, joined
from foldwise.tools.geometry import boxes, polygons
from foldwise.tools.geometry.catalogue import make_solid
from foldwise.tools.geometry.points import rounded
from foldwise.tools.geometry.polyominoes import Cell, fault_of, in_reading_order, is_joined, landings, places_around
from foldwise.tools.questions.choices import offered, values_in
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.outline_parameters import SOLE, SQUARED
from foldwise.tools.vision.fitting.sole import left_over
from foldwise.tools.vision.fitting.squared import Squared, read_squared
from foldwise.tools.vision.matching.captions import as_label
from foldwise.tools.vision.matching.inscriptions import Guess, Inscription, read_face, read_together
from foldwise.tools.vision.matching.inscriptions.parameters import PRINT

_Marks = dict[Cell, Inscription]
_MOST_PLACES = 17
"""Five in a row, and every place around them."""


def read(case: Case, ask: SquareAsk) -> Scene | Reason | None:
    if (page := sole_page(case)) is None:
        return None
    grid, marks = _sheet(page)
    if grid is None:
        return Reason("outline_no_squares")
    if not _givens(grid, marks, ask):
        return Reason("outline_other_squares", count=_given_count(ask))
    points = np.concatenate([grid.corners[cell] for cell in marks] or [np.array([boxes.middle(grid.box)])])
    labelled = int(points.real.min()), int(points.imag.min()), int(points.real.max()), int(points.imag.max())
    box, least = boxes.around([grid.box, labelled]), SOLE.lost_ink * boxes.longer_side(grid.box)
    others = [each for each in page.leftovers([box]) if min(each[2:] - each[:2]) > least and (each[:2] > box[:2]).any()]
    doubt = left_over(page, tuple(others[0].tolist())) if others else None
    return Scene(task="squares", reference=Figure(picture=page.picture, box=box), doubt=doubt)


def answer(case: Case, scene: Scene, ask: SquareAsk) -> tuple[Value | Reason, Work]:
    assert scene.reference
    grid, marks = _sheet(page_in(case, scene.reference.picture))
    if grid is None or not (givens := _givens(grid, marks, ask)):
        return Reason("outline_no_squares"), Work()
    given = in_reading_order(givens[0])
    labelled = [cell for cell in in_reading_order(marks) if (cell not in given) == ask.adds]
    wider = [in_reading_order(grid.drawn - set(given)), places_around(given)] if ask.adds else [given]
    scopes = [scope for scope in (labelled, *wider) if scope]
    results = {cell: sorted({*given} ^ {cell}) for scope in scopes for cell in scope}
    faults = {cell: (fault_of(cells) or ("fits",))[0] for cell, cells in results.items()}
    wanted = [[cell for cell in scope if (faults[cell] != "fits") == ask.is_barred] for scope in scopes]
    chosen = [] if ask.counts else _chosen(case)
    readings = _readings(case, [marks[cell] for cell in labelled], [*ask.listed, *chosen])
    names = dict(zip(labelled, spelt(readings[0]), strict=True))
    known = {name.casefold() for name in names.values() if name}

    def values(labels: list[str | None]) -> list[str] | None:
        found = [label for cell, label in zip(labelled, labels, strict=True) if cell in wanted[0]]
        is_clear = all(label and labels.count(label) == 1 for label in found)
        return list(filter(None, found)) if is_clear else None

    # A few words on a bar pass for labelled squares. A puzzle would offer one that works, or choices.
    is_idle = not (ask.counts or chosen or wanted[0]) and len(labelled) < len(scopes[-1])
    doubts = [*[Reason("outline_which_given")] * (len(givens) > 1 or is_idle), *_against_stated(ask, len(scopes[0]))]
    if ask.counts:
        # A caption beside the figure may stand where a place would.
        is_cut = any(marks[cell].is_cut for cell in set(labelled) - grid.drawn)
        is_sure = all(names.values()) and len({name.isdigit() for name in known}) < 2 and not is_cut
        possible = [[str(len(wanted[0]))]]
        if len(set(map(len, wanted))) > 1 and not _is_narrowed(ask, scopes[0]):
            doubts.append(Reason("outline_which_places"))
    elif labelled:
        possible, is_sure = under_every(readings, values)
        is_sure &= known >= set(chosen) and bool(chosen or ask.adds or wanted[0] == wanted[-1])
    else:
        return Reason("outline_no_labels"), Work()
    if not possible:
        return Reason("outline_labels_unsure"), Work()
    if not is_sure or (ask.listed and set(ask.listed) != known):
        doubts.append(Reason("outline_labels_unsure"))
    fitting = [cell for cell in scopes[0] if faults[cell] == "fits"]
    net = as_net(grid, results[fitting[0]] if fitting else given)
    working = _working(ask, {cell: faults[cell] for cell in scopes[0]}, names)
    value = Value(possible=possible, any_one=possible != [[NOTHING]], working=working)
    return value, Work(doubts=[*doubts], net=net, squares=[rounded(grid.corners[cell], 2) for cell in fitting])


def _chosen(case: Case) -> list[str]:
    """The labels that the choices use."""
    choices = offered(case.question, case.choices)
    return [name for k, text in choices.texts.items() if k not in choices.meanings for name in _spell(text) or ()]


def _readings(case: Case, marks: list[Inscription], expected: list[str]) -> Sequence[Sequence[Guess]]:
    hints = as_written(expected, f"{case.question} {case.choices}")
    return read_together(list(map(as_label, marks)), offered=hints).readings if marks else [()]


def _against_stated(ask: SquareAsk, places: int) -> list[Reason]:
    given = _given_count(ask)
    counts = {given, places, given + places * ask.adds, 6 - ask.is_open}
    return [
        *(Reason("outline_other_count", stated=count) for count in ask.stated if count not in counts),
        *(Reason("outline_other_solid", stated=name, solid="cube") for name in ask.solids if name != "cube"),
    ]


def _working(ask: SquareAsk, faults: dict[Cell, str], names: dict[Cell, str | None]) -> list[str]:
    facts = {"count": [*faults.values()].count("fits"), "total": len(faults)}
    code = "outline_added" if ask.adds else "outline_removed"
    working: list[str] = [Reason(code, facts, solid="open_box" if ask.is_open else "cube")]
    for fault in ("fits", "apart", "block", "overlap"):
        if alike := [name for cell, name in names.items() if name and faults[cell] == fault]:
            working.append(Reason(f"outline_{fault}", places=joined(alike).split(",")))
    return [*working, *[Reason("outline_by_place")] * ask.counts]


def spelling(ask: SquareAsk) -> Spelling:
    return _spell


def _spell(text: str) -> list[str] | None:
    return values_in(re.sub(r"(?i)\b(positions?|places?)\b|位置|处", " ", text).strip())


def _given_count(ask: SquareAsk) -> int:
    return 6 - ask.is_open + (-1 if ask.adds else 1)


def _is_narrowed(ask: SquareAsk, places: list[Cell]) -> bool:
    return ask.is_among_marked or (len(places) in ask.stated and len(places) != _given_count(ask))


def _sheet(page: Page) -> tuple[Squared | None, _Marks]:
    """The ruling, and the print in its cells."""
    picture = store.get(page.picture)
    if Squared not in picture.memo:
        grid = read_squared(page)
        grid = None if grid and _is_table(grid) else grid
        picture.memo[Squared] = grid, _marks(picture.pixels, grid) if grid else {}
    return picture.memo[Squared]


def _is_table(grid: Squared) -> bool:
    """Too many cells for a figure, with no few that are shaded, outlined or blank. Their print is slow to read."""
    is_large = all(len(cells or grid.drawn) > _MOST_PLACES for cells in (grid.shaded, grid.outlined))
    return is_large and len(grid.drawn - grid.printed) not in (4, 5)


def _marks(pixels: np.ndarray, grid: Squared) -> _Marks:
    """Outside the drawing, only what stands beside a square counts."""
    cells = grid.printed & {*grid.drawn, *places_around(grid.shaded or grid.outlined)}
    marks, (size, darkness) = {cell: read_face(pixels, grid.corners[cell]) for cell in cells}, SQUARED.least_label
    least = size * min(abs(grid.corners[0, 0][1] - grid.corners[0, 0][0]), PRINT.largest)
    inks = {k: int(m.depth.max()) for k, m in marks.items() if m.depth is not None and max(m.depth.shape) > least}
    return {cell: marks[cell] for cell, ink in inks.items() if ink > darkness * max(inks.values())}


def _givens(grid: Squared, marks: _Marks, ask: SquareAsk) -> list[set[Cell]]:
    """The ways to tell the given squares from the others that yield as many as the question needs."""
    ways = [grid.shaded, grid.outlined, grid.drawn - set(marks) if ask.adds else grid.drawn]
    found = [cells for cells in ways if len(cells) == _given_count(ask) and is_joined(cells)]
    return [cells for k, cells in enumerate(found) if cells not in found[:k]]


def as_net(grid: Squared, cells: list[Cell]) -> Reading:
    landed = landings(cells)
    faces = [(face, np.roll(grid.corners[cell], turn)) for cell, (face, turn) in landed.items()]
    patches = [
        Patch(face=face, corners=polygons.to_pairs(each).round(2).tolist())
        for face, each in polygons.in_reading_order(faces)
    ]
    return Reading(
        solid="cube",
        mesh=make_solid("cube").mesh,
        patches=patches,
        flaw=Reason("outline_no_way") if fault_of(cells) else None,
    )
