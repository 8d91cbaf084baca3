"""Answers from a plan with the height of each pile."""

from collections.abc import Collection
from math import prod
from statistics import median_low

import numpy as np

from foldwise.agents.stacks.amounts import filling
from foldwise.agents.stacks.captions import captions, front_turns
from foldwise.agents.stacks.drawn import block_for
from foldwise.agents.stacks.layout import squares_of
from foldwise.agents.stacks.plan_questions import Asked
from foldwise.agents.stacks.solids import drawn_in
from foldwise.agents.stacks.verdicts import UnansweredError, Verdict, Work, finding, settle, shown
from foldwise.schema.case import Case
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Figure, Scene
from foldwise.schema.value import Value
from foldwise.tools.geometry.polycubes import UPRIGHT, Glimpse, overlays
from foldwise.tools.geometry.projections import Square, built, view_of
from foldwise.tools.geometry.stacks import Stack, at_origin, size_of, turned
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.squares import Squares
from foldwise.tools.vision.matching.inscriptions import Inscription, read_face, read_together

_TALLEST = 20
_MOST_UNREAD = 2
"""Squares with no number. OCR may yet find one in a few, but more are a pattern."""
_POOR, _TALLER, _WIDE = 0.5, 1.15, 0.8
"""A reading's cost; times the usual digit's height; and of its own height."""
_DIGITS = [str(number) for number in range(10)]


def flat_option(figure: Figure) -> Squares | None:
    """Only if all of it is accounted for."""
    flat = squares_of(figure)
    return flat if flat and flat.misfit < 1 and flat.ruled and not flat.marked else None


def _numbers_in(figure: Figure, flat: Squares) -> dict[Square, Inscription]:
    """Nothing if too many are no numbers. A square with none is bare floor."""
    pixels, faces = store.get(figure.picture).pixels, dict[Square, Inscription]()
    for cell in sorted(flat.marked):
        faces[cell] = read_face(pixels, np.array(flat.places[cell])[[0, 1, 0, 3, 2, 3, 2, 1]].reshape(4, 2) @ (1, 1j))
        if sum(not any(guess.name.isdecimal() for guess in face.guesses) for face in faces.values()) > _MOST_UNREAD:
            return {}
    return faces


def _heights(faces: dict[Square, Inscription]) -> list[dict[Square, int]]:
    """Every way to read them, the best first."""
    naming = read_together(list(faces.values()), offered=_DIGITS, distinct=False)
    numbers = [
        [int(guess.name) for guess in reading]
        for reading in naming.readings
        if all(guess.name.isdecimal() and int(guess.name) <= _TALLEST and not guess.turn for guess in reading)
    ]
    return [dict(zip(faces, each, strict=True)) for each in numbers if any(each)]


def _is_one_spoiled(faces: Collection[Inscription]) -> bool:
    """Under a pointer or a pencil, a digit reads poorly, and is taller than the others or too wide."""
    printed = [(face, len(face.depth), face.depth.shape[1]) for face in faces if face.depth is not None]
    usual = median_low(height for _, height, _ in printed)
    return any(
        height > _TALLER * usual or width > _WIDE * height * _digits_in(face)
        for face, height, width in printed
        if face.best.cost > _POOR
    )


def _digits_in(face: Inscription) -> int:
    return next((len(guess.name) for guess in face.guesses if guess.name.isdecimal()), 1)


def from_plan(case: Case, scene: Scene, asked: Asked, work: Work) -> None:
    flat = scene.reference and squares_of(scene.reference)
    faces = _numbers_in(scene.reference, flat) if scene.reference and flat else {}
    readings = _heights(faces) if faces else []
    if not readings or not flat or not scene.reference:
        raise UnansweredError(Reason("heights_unread"))
    if asked.cubes is not None:
        if not (counted := [each for each in readings if sum(each.values()) == asked.cubes]):
            work.doubts.append(Reason("cubes_miscounted", count=asked.cubes))
        readings = counted or readings
    # A blank square is bare floor on a ruled board. In a plan's own outline it has a pile that was not read.
    size = [max(axis) + 1 for axis in zip(*flat.cells, strict=True)]
    has_blanks = flat.marked != flat.cells and len(flat.cells) < size[0] * size[1]
    is_lone = len(flat.cells) == 1  # Any ring passes for one square.
    if flat.misfit >= 1 or not flat.ruled or has_blanks or is_lone or _is_one_spoiled(faces.values()):
        work.doubts.append(Reason("heights_unread"))
    if asked.grid and sorted(asked.grid) != sorted(size):
        work.doubts.append(Reason("conditions_clash"))
    quarters: int | None = 0
    if scene.options:
        others = [each.box for each in scene.options.values() if each.picture == scene.reference.picture]
        quarters = front_turns(captions(case, scene.reference, flat, others))
        if quarters is None:
            work.doubts.append(Reason("plan_front_unclear"))
    stacks = [at_origin(turned(built(each), quarters or 0)) for each in readings]
    work.stack, work.sides = shown(stacks[0]), ["top"] * (not quarters)
    work.working.append(Reason("plan_read", rows=_rows(stacks[0]), count=len(stacks[0])))
    if asked.wants == "view":
        _views(scene, stacks, str(asked.side), work)
    elif asked.wants == "stack":
        settle({label: _built(each, stacks, work) for label, each in scene.options.items()}, case.goal, work, "turning")
        work.doubts += [Reason("heights_unread")] * (len(stacks) > 1)
    elif asked.wants == "missing":
        case.value = lacking([(stack, len(stack)) for stack in stacks], asked, work)
        work.doubts += [Reason("heights_unread")] * (len(case.value.possible) > 1)
    else:
        counts = list(dict.fromkeys(len(stack) for stack in stacks))
        case.value = Value(possible=[[str(count)] * (1 + (asked.wants == "both")) for count in counts])
        work.doubts += [Reason("heights_unread")] * (len(counts) > 1)


def lacking(stacks: list[tuple[Stack, int]], asked: Asked, work: Work) -> Value:
    """What each lacks of the block, given the room that it takes and its number of cubes."""
    sizes = [(block_for(asked.block, room), count) for room, count in stacks]
    fitting = [(size, count) for size, count in sizes if size]
    if len(fitting) < len(sizes):
        raise UnansweredError(Reason("stack_outgrows"))
    work.working += filling(*fitting[0], is_given=isinstance(asked.block, tuple))
    missing = dict.fromkeys(prod(size) - count for size, count in fitting)
    work.doubts += [Reason("stack_is_complete")] * (0 in missing)
    return Value(possible=[[str(count)] for count in missing])


def _rows(stack: Stack) -> list[str]:
    """From the back."""
    width, depth, _ = size_of(stack)
    return [" ".join(str(sum(c[:2] == (x, y) for c in stack)) for x in range(width)) for y in reversed(range(depth))]


def columns_of(view: frozenset[Square]) -> list[int]:
    return [sum(x == column for x, _ in view) for column in range(max(view)[0] + 1)]


def _views(scene: Scene, stacks: list[Stack], side: str, work: Work) -> None:
    sides = ["left", "right"] if side == "side" else [side]
    work.asked = sides[0]
    for each in sides:
        code = "view_is_plan" if each == "top" else "view_has_columns"
        work.working.append(Reason(code, view=Reason(f"{each}_sight"), columns=columns_of(view_of(stacks[0], each))))
    for label, figure in scene.options.items():
        flat = flat_option(figure)
        fits = [any(flat.shows(view_of(stack, each)) for each in sides) for stack in stacks] if flat else []
        code = "option_not_squares" if not fits else "has_those_squares" if fits[0] else "has_other_squares"
        work.findings.append(finding(label, fits, Reason(code)))


def _built(figure: Figure, stacks: list[Stack], work: Work) -> Verdict | None:
    """Plainly, if it faces the way that the plan does."""
    if (drawn := drawn_in(figure, work, glued=False)) is None:
        return None
    plan = Glimpse(stacks[0])
    work.doubts += [Reason("cubes_marked")] * bool(drawn.paints)
    ways = [way for each in drawn.glimpses for way in overlays(plan, each, UPRIGHT)]
    if not ways:
        return Verdict(False, False, Reason("has_other_piles"))
    facing = [min(turned(frozenset({(1, 0, 0)}), quarters)) for quarters in drawn.front.turns]
    is_plain = any(tuple(way.turn[:, 0]) in facing for way in ways)
    return Verdict(is_plain, True, Reason("has_those_piles"), shown(stacks[0]))
