"""Which view each flat figure is, and where a plan's front is, as far as the print beside them says."""

import re
from collections.abc import Sequence
from itertools import permutations, product

import numpy as np

from foldwise.agents.pages import page_in
from foldwise.agents.stacks.layout import whole_line
from foldwise.agents.stacks.plan_questions import sides_in
from foldwise.schema.case import Case
from foldwise.schema.page import Box
from foldwise.schema.scene import Figure
from foldwise.tools.geometry.boxes import around, gap, middle
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.squares import Squares
from foldwise.tools.vision.page import ocr

Sides = tuple[str, ...]

_REACH = 1.3
"""Cells from a figure, within which print is its caption."""
_TALLEST, _SPECK = 1.6, 0.25
"""Of a cell: the height of a caption of two lines, and of what is no letter."""
_WIDEST, LONGEST = 5, 32
"""Of a caption: times its figure's width, and characters."""
_STANDARD = ("front", "left", "top")
_QUARTERS = {1j: 0, -1: 1, -1j: 2, 1: 3}
"""By where the front is, the quarter turns anticlockwise that bring it to the bottom."""
_FROM_FRONT = {"front": 0, "left": 3, "back": 2, "right": 1}


def box_of(flat: Squares) -> Box:
    return around(flat.places.values())


def captions(case: Case, figure: Figure, flat: Squares, others: Sequence[Box]) -> dict[complex, list[str] | None]:
    """The views that are named below (1j), above, left and right of it. None for print that may name one."""
    page, own = page_in(case, figure.picture), box_of(flat)
    marks = [tuple(box) for box in page.leftovers([own, *others]).tolist()]
    marks = [box for box in marks if _SPECK * flat.unit < box[3] - box[1] or _SPECK * flat.unit < box[2] - box[0]]
    marks = [box for box in marks if max(box[2] - box[0], box[3] - box[1]) < 2 * max(np.subtract(own[2:], own[:2]))]
    found: dict[complex, list[str] | None] = {}
    for way in _QUARTERS:
        near = [box for box in marks if _lies(box, own, way, _REACH * flat.unit) and _is_nearest(box, own, others)]
        if near:
            line = whole_line(around(near), [box for box in marks if _is_nearest(box, own, others)])
            texts = [each.text for each in page.lines if not gap(each.box, line)]
            if not texts and line[3] - line[1] < _TALLEST * flat.unit and ocr.is_on():
                texts = [ocr.read_line(store.get(figure.picture).pixels, line) or ""]
            text = " ".join(texts)
            if sides := sides_in(text) if len(text) < LONGEST else []:
                found[way] = sides
            elif not _is_other_print(text, line, own, way) and not is_quoted(text, case.question):
                found[way] = None
    return found


def is_quoted(text: str, question: str) -> bool:
    """The short last line of a printed question."""
    line, whole = (re.sub(r"\W", "", each.casefold()) for each in (text, question))
    return bool(line) and whole.endswith(line)


def _is_other_print(text: str, line: Box, own: Box, way: complex) -> bool:
    """A line of the question, a choice or a figure's number: off centre, long, or with a digit and no word."""
    width = own[2] - own[0]
    is_aside = abs((middle(line) - middle(own)).real) > width / 2 or line[2] - line[0] > _WIDEST * width
    is_number = re.search(r"\d", text) and not re.search(
        r"[a-z]{3}|[^\x00-\xff]{2}", re.sub(r"(?i)fig[a-z]*", "", text)
    )
    return bool(way.imag and is_aside) or len(text) >= LONGEST or bool(is_number)


def _lies(box: Box, own: Box, way: complex, reach: float) -> bool:
    apart, offset = gap(box, own), (middle(box) - middle(own)) / way
    along, across = (apart.imag, apart.real) if way.imag else (apart.real, apart.imag)
    return offset.real > 0 and 0 < along < reach and not across


def _is_nearest(box: Box, own: Box, others: Sequence[Box]) -> bool:
    """Between two rows, print belongs to the figure above it unless it is much nearer the one below."""

    def distance(figure: Box) -> float:
        return abs(gap(box, figure)) * (2 if figure[1] >= box[3] else 1)

    return all(distance(own) <= distance(other) for other in others)


def front_turns(beside: dict[complex, list[str] | None]) -> int | None:
    """The quarter turns that bring a plan's front to the bottom, or None if the print around it leaves that open.

    What stands under a plan is its title, or points at its front.
    """
    turns = {
        (_QUARTERS[way] + _FROM_FRONT[sides[0]]) % 4
        for way, sides in beside.items()
        if sides and len(sides) == 1 and sides[0] in _FROM_FRONT
    }
    if len(turns) == 1:
        return turns.pop()
    return None if turns or any(sides is None and way != 1j for way, sides in beside.items()) else 0


def arrangements(
    boxes: list[Box], printed: list[dict[complex, list[str] | None]], named: Sides, *, in_order: bool
) -> tuple[list[Sides], int]:
    """Which view each figure may be, likeliest first, and how many of those the puzzle leaves open.

    Captions decide, then the question's order, then a drawing office's layout. Under print that was not read, all do.
    """
    read = [next((sides[0] for sides in each.values() if sides and len(sides) == 1), None) for each in printed]
    is_unread = any(side is None and {1j, -1j} & set(each) for side, each in zip(read, printed, strict=True))
    count, laid_out = len(boxes), _laid_out(boxes)
    if all(read):
        ways = _either_side([tuple(map(str, read))])
        return ways, len(ways)
    if len(named) == count:
        pool = list(permutations(named))
        first = [named] if in_order else []
        if laid_out and count > 2:  # Reading order means little round a corner.
            first = [
                way for way in pool if all(way[k] == laid_out[k] for k in range(3) if laid_out[k] in ("front", "top"))
            ]
    else:
        first = [laid_out] if laid_out else [_STANDARD] * (count == len(_STANDARD))
        pool = list(permutations(("front", "side", "top"), count))
    stated = _either_side([way for way in first if _agrees(way, read)])
    ways = list(dict.fromkeys([*stated, *_either_side(sorted(pool, key=lambda way: not _agrees(way, read)))]))
    is_stated = stated and not is_unread and (len(named) == count or laid_out)
    return ways, len(stated) if is_stated else len(ways)


def _agrees(way: Sides, read: list[str | None]) -> bool:
    return all(b is None or _is_like(a, b) for a, b in zip(way, read, strict=True))


def _is_like(first: str, second: str) -> bool:
    return first == second or ("side" in (first, second) and {first, second} <= {"side", "left", "right"})


def _either_side(ways: list[Sides]) -> list[Sides]:
    return [each for way in ways for each in product(*(("left", "right") if s == "side" else (s,) for s in way))]


def _laid_out(boxes: list[Box]) -> Sides | None:
    """Round a corner: the plan lies under the front view in first-angle projection, and over it in third-angle."""
    for corner, beside, plan in permutations(range(3)) if len(boxes) == 3 else ():
        across, down = gap(boxes[corner], boxes[beside]), gap(boxes[corner], boxes[plan])
        if across.real and not across.imag and down.imag and not down.real:
            is_under, is_right = boxes[plan][1] > boxes[corner][1], boxes[beside][0] > boxes[corner][0]
            sides = {corner: "front", plan: "top", beside: "left" if is_under == is_right else "right"}
            return tuple(sides[k] for k in range(3))
    return None
