"""Puzzles that give a stack flat: as a plan with heights, or as two or three views.

Each option has a stack of its own, made like the others. The one that is given is then chosen by lot. Keys are proved
against a table of every stack on a 3 × 3 floor, which the solver does not have.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from random import Random

import numpy as np

from foldwise.evals.generators.item import PAGE, Item, belongs_to, verdicts
from foldwise.evals.generators.settings import LABELS, Settings
from foldwise.evals.generators.stack_shapes import cubes_of, in_a_row, is_plain, png, random_stack
from foldwise.evals.generators.stacks import view_of
from foldwise.schema.reason import Reason
from foldwise.schema.scene import REFERENCE
from foldwise.tools.geometry.stacks import Cell, Stack, at_origin, pieces, size_of, turned
from foldwise.tools.render.canvas import Style
from foldwise.tools.render.marks import WHITE, Colour
from foldwise.tools.render.squares import draw_squares
from foldwise.tools.render.stacks import StackStyle, draw_stack, oblique, random_style

QUESTIONS = (
    *("plan_view", "plan_count", "plan_stack"),
    *("views_count", "views_least", "views_most", "views_view", "views_stack"),
)
LEVELS: dict[str, tuple[tuple[int, int], Cell]] = {
    "easy": ((5, 7), (3, 2, 3)),
    "medium": ((7, 10), (3, 3, 3)),
    "hard": ((10, 14), (3, 3, 3)),
}
"""How many cubes, and in what room."""
TRIES = 60
"""Stacks for each option, before starting again."""
_SIDE = 3
_PALE = 220
"""The level from which a fill may pass for paper."""
_THREE = ("front", "left", "top")
_GIVEN: dict[str, list[tuple[str, ...]]] = {
    "views_count": [_THREE, ("front", "right", "top"), ("top", "front", "left")],
    "views_least": [("front", "top"), ("left", "top"), ("front", "left"), _THREE],
    "views_most": [("front", "top"), ("top", "right"), ("front", "left"), _THREE],
    "views_view": [("front", "top"), ("left", "top")],
    "views_stack": [_THREE, ("front", "top"), ("front", "left")],
}


@dataclass(frozen=True)
class Draft:
    question: str
    given: tuple[str, ...]
    side: str
    """The view that the options show, if they do."""
    solid: StackStyle
    pen: Style
    unit: int
    fill: Colour

    @property
    def wants(self) -> str:
        return self.question.partition("_")[2]

    def flat(self, stack: Stack, side: str) -> np.ndarray:
        return draw_squares(view_of(stack, side), self.pen, self.unit, self.fill).pixels


def make(settings: Settings, rng: Random, split: str) -> Item:
    question, difficulty = rng.choice(settings.questions or QUESTIONS), rng.choice(settings.difficulties)
    stacks: list[Stack] = []
    while not stacks:
        draft = _draft(question, rng)
        stacks = _candidates(draft, difficulty, settings.options, rng, split)
    item = _item(draft, stacks, rng.randrange(len(stacks)), rng)
    item.metadata |= {"question": question, "difficulty": difficulty, "solid": "stack"}
    return item


def _draft(question: str, rng: Random) -> Draft:
    given = rng.choice(_GIVEN.get(question, [()]))
    side = rng.choice(["front", "left", "right", "back"]) if not given else "front" if "left" in given else "left"
    style = random_style(np.random.default_rng(rng.getrandbits(32)))
    # A square front needs no arrow.
    axes = oblique(rng.uniform(38, 52), rng.uniform(0.45, 0.6))
    style = replace(style, axes=axes, ground="")
    pen = Style(pen=style.pen, ink=style.ink, gaps=rng.choice([0, 0, 0, 1]), seed=style.seed)
    return Draft(question, given, side, style, pen, round(0.9 * style.edge), rng.choice([WHITE, style.palette[1]]))


def _candidates(draft: Draft, difficulty: str, count: int, rng: Random, split: str) -> list[Stack]:
    """No one of which would answer the puzzle about another."""
    (least, most), room = LEVELS[difficulty]
    axes, cubes, found = np.array(draft.solid.axes, complex), rng.randint(least, most), dict[Hashable, Stack]()
    for _ in range(TRIES * count):
        size = cubes if draft.wants in ("view", "stack") else rng.randint(least, max(most, least + count))
        stack = random_stack(rng, size, room, axes)
        stack = stack if draft.wants == "stack" else at_origin(turned(stack, rng.randrange(4)))
        if min(size_of(stack)) < 2 or _may_have_well(stack, draft) or not belongs_to(split, str(sorted(stack))):
            continue
        answer = _answer(draft, stack)
        if answer is None or answer in found or (draft.wants == "stack" and not is_plain(stack, axes, counted=False)):
            continue
        if draft.question == "views_view" and any(
            _allows(draft, a, b) for c in found.values() for a, b in ((stack, c), (c, stack))
        ):
            continue
        found[answer] = stack
        if len(found) == count:
            numbers = sorted(each for each in found if isinstance(each, int))
            return [found[each] for each in numbers] or rng.sample(list(found.values()), count)
    return []


def _may_have_well(stack: Stack, draft: Draft) -> bool:
    """From above, bare floor with a pile on each side looks like a white square."""
    is_plain_to_see = (1, 1, 0) in stack and ("top" not in draft.given or min(draft.fill) < _PALE)
    return not is_plain_to_see and stack >= {(0, 1, 0), (2, 1, 0), (1, 0, 0), (1, 2, 0)}


def _answer(draft: Draft, stack: Stack) -> Hashable | None:
    """None if the puzzle about it has no single answer."""
    if draft.wants == "view":
        return view_of(stack, draft.side)
    if draft.question == "plan_stack":
        return frozenset(at_origin(turned(stack, quarters)) for quarters in range(4))
    if draft.question == "views_stack":
        return tuple(view_of(stack, side) for side in draft.given)
    if draft.question == "plan_count":
        return len(stack)
    table = _table()
    alike = _alike(stack, draft.given)
    counts, joined = table["count"][alike], table["joined"][alike]
    if draft.wants == "most":
        return int(counts.max())
    is_decided = counts.min() == (counts[joined].min() if draft.wants == "least" else counts.max())
    return int(counts.min()) if is_decided else None


def _codes(heights: np.ndarray) -> dict[str, np.ndarray]:
    """Of height maps [x, y, n], a number for what each view shows."""
    digits = (_SIDE + 1) ** np.arange(_SIDE, dtype=np.int16)
    across = digits @ heights.max(axis=0)
    top = (1 << np.arange(_SIDE**2, dtype=np.int16)) @ (heights > 0).reshape(_SIDE**2, -1)
    return {"front": digits @ heights.max(axis=1), "left": across, "right": across, "top": top}


@cache
def _table() -> dict[str, np.ndarray]:
    heights = np.indices((_SIDE + 1,) * _SIDE**2, np.int8).reshape(_SIDE, _SIDE, -1)
    codes, floor = _codes(heights), list(product(range(_SIDE), range(_SIDE), [0]))
    footprints = (frozenset(cell for k, cell in enumerate(floor) if code >> k & 1) for code in range(1 << len(floor)))
    joined = np.array([len(pieces(each)) == 1 for each in footprints])
    return codes | {"count": heights.sum(axis=(0, 1)), "joined": joined[codes["top"]]}


def _heights(stack: Stack) -> np.ndarray:
    heights = np.zeros((_SIDE, _SIDE), np.int8)
    for x, y, _ in stack:
        heights[x, y] += 1
    return heights


def _alike(stack: Stack, sides: tuple[str, ...]) -> np.ndarray:
    """Which stacks of the table have these views of it."""
    own = _codes(_heights(stack)[..., None])
    return np.logical_and.reduce([_table()[side] == own[side] for side in sides])


def _allows(draft: Draft, given: Stack, other: Stack) -> bool:
    return bool((_alike(given, draft.given) & _alike(other, (draft.side,))).any())


def _item(draft: Draft, stacks: list[Stack], key: int, rng: Random) -> Item:
    stack, labels, view = stacks[key], LABELS[: len(stacks)], Reason(f"{draft.side}_sight")
    piles = {(x, y): str(height) for (x, y), height in np.ndenumerate(_heights(stack)) if height}
    rows = [" ".join(map(str, row)) for row in _heights(stack).T[: size_of(stack)[1], : size_of(stack)[0]][::-1]]
    if draft.given:
        views = [Reason(f"{side}_sight") for side in draft.given]
        given = in_a_row([draft.flat(stack, side) for side in draft.given], round(draft.unit * rng.uniform(0.7, 1.4)))
        wording = Reason(f"ask_{draft.question}", given=Reason("views_shown", views=views), view=view)
        steps = [Reason("views_read", views=views), Reason("rule_standing")]
    else:
        given = draw_squares(piles, draft.pen, draft.unit, texts=piles).pixels
        wording = Reason(f"ask_{draft.question}", view=view)
        steps = [Reason("plan_read", rows=rows, count=len(stack))]
    drawers: dict[str, Callable[[Stack], np.ndarray]] = {
        "view": lambda each: draft.flat(each, draft.side),
        "stack": lambda each: draw_stack(each, draft.solid),
    }
    if draw := drawers.get(draft.wants):
        pictures = {REFERENCE: png(given)} | {k: png(draw(each)) for k, each in zip(labels, stacks, strict=True)}
        choices = {}
    else:
        pictures = {PAGE: png(given)}
        choices = {label: str(_answer(draft, each)) for label, each in zip(labels, stacks, strict=True)}
        counts = _table()["count"][_alike(stack, draft.given)] if draft.given else np.array([len(stack)])
        code = "cubes_between" if np.ptp(counts) else "cubes_exactly"
        steps += [Reason(code, least=int(counts.min()), most=int(counts.max()))] * bool(draft.given)
    name = "count" if choices else draft.question
    reasons: dict[str, str] = {
        k: Reason(f"key_{name}_{'right' if k == labels[key] else 'wrong'}", view=view) for k in labels
    }
    worked = [*map(str, steps), *verdicts(reasons)]
    return Item(wording, labels[key], pictures, cubes_of(stack), choices, reasons=reasons, solution=lambda _: worked)
