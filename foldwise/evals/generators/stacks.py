"""Puzzles about one drawn stack of cubes: its views, its count, and the cubes that a block of them lacks.

Each option has a stack of its own, made like the others. The one that is drawn is then chosen by lot.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from random import Random

import numpy as np

from foldwise.evals.generators.item import PAGE, Item, belongs_to
from foldwise.evals.generators.settings import LABELS, Settings
from foldwise.evals.generators.stack_shapes import cubes_of, is_plain, png, random_stack
from foldwise.schema.reason import Reason
from foldwise.schema.scene import REFERENCE
from foldwise.tools.geometry.stacks import Cell, Stack, size_of
from foldwise.tools.render.canvas import Style
from foldwise.tools.render.marks import WHITE
from foldwise.tools.render.squares import draw_squares
from foldwise.tools.render.stacks import StackStyle, draw_stack, random_style

Flat = frozenset[tuple[int, int]]
"""Columns from the left, and rows from the bottom."""

SIGHTS: dict[str, Callable[[int, int, int], tuple[int, int]]] = {
    "front": lambda x, y, z: (x, z),
    "left": lambda x, y, z: (-y, z),
    "right": lambda x, y, z: (y, z),
    "back": lambda x, y, z: (-x, z),
    "top": lambda x, y, z: (x, y),
}
"""Where a cube lands in each view. The solver has its own account of this."""
QUESTIONS = (*(f"stack_{side}" for side in SIGHTS), "stack_count", "stack_missing")
USUAL_QUESTIONS = ("stack_front", "stack_left", "stack_top") * 2 + QUESTIONS[2:4] + QUESTIONS[5:] * 2
TRIES = 40
"""Stacks for each option, before starting again with another style."""


@dataclass(frozen=True)
class Level:
    counts: tuple[int, int]
    room: Cell
    blocks: tuple[Cell, ...]
    """Those that cubes may be missing from."""


LEVELS = {
    "easy": Level((5, 6), (3, 3, 3), ((3, 2, 2), (4, 2, 2), (3, 2, 3))),
    "medium": Level((7, 10), (4, 3, 3), ((3, 3, 3), (3, 3, 2), (4, 2, 3))),
    "hard": Level((11, 16), (4, 4, 4), ((3, 3, 3), (4, 3, 3), (4, 3, 2))),
}


def make(settings: Settings, rng: Random, split: str) -> Item:
    question, difficulty = rng.choice(settings.questions or USUAL_QUESTIONS), rng.choice(settings.difficulties)
    side = question.removeprefix("stack_")
    item = None
    while item is None:
        style = random_style(np.random.default_rng(rng.getrandbits(32)), marked=side in SIGHTS)
        build = _view_item if side in SIGHTS else _count_item
        item = build(side, LEVELS[difficulty], style, settings.options, rng, split)
    item.metadata |= {"question": question, "difficulty": difficulty, "solid": "stack"}
    return item


def view_of(stack: Stack, side: str) -> Flat:
    squares = {SIGHTS[side](*cube) for cube in stack}
    left, bottom = map(min, zip(*squares, strict=True))
    return frozenset((x - left, y - bottom) for x, y in squares)


def _view_item(side: str, level: Level, style: StackStyle, options: int, rng: Random, split: str) -> Item | None:
    count, axes = rng.randint(*level.counts), np.array(style.axes, complex)
    stacks: dict[Flat, Stack] = {}
    for _ in range(TRIES * options):
        stack = random_stack(rng, count, level.room, axes)
        view = view_of(stack, side)
        if view not in stacks and _belongs(stack, split) and is_plain(stack, axes, counted=True):
            stacks[view] = stack
        if len(stacks) == options:
            break
    else:
        return None
    views, key = rng.sample(list(stacks), options), rng.randrange(options)
    stack, name = stacks[views[key]], Reason(f"stack_view_{side}")
    pen, fill = Style(pen=style.pen, ink=style.ink), rng.choice([WHITE, style.palette[1]])
    pictures = {REFERENCE: png(draw_stack(stack, style))}
    for label, view in zip(LABELS, views, strict=False):
        pictures[label] = png(draw_squares(view, pen, round(0.75 * style.edge), fill).pixels)
    reasons: dict[str, str] = {label: Reason("stack_key_is_not", view=name) for label in LABELS[:options]}
    reasons[LABELS[key]] = Reason("stack_key_is", view=name)
    columns = [", ".join(map(str, np.bincount([x for x, _ in view]))) for view in views]
    steps = [
        _layers(stack),
        f"From the left, the squares in the columns of {name} number {columns[key]}.",
        *(
            f"The columns of {label} hold {each}, and it {reasons[label]}."
            for label, each in zip(reasons, columns, strict=True)
        ),
    ]
    wording = Reason("stack_ask_view", count=count, view=name)
    return Item(wording, LABELS[key], pictures, cubes_of(stack), reasons=reasons, solution=lambda _: steps)


def _count_item(kind: str, level: Level, style: StackStyle, options: int, rng: Random, split: str) -> Item | None:
    axes, is_missing = np.array(style.axes, complex), kind == "missing"
    room = rng.choice(level.blocks) if is_missing else level.room
    least = rng.randint(sum(room) - 2, prod(room) - options) if is_missing else rng.randint(*level.counts)
    stacks = []
    for count in range(least, least + options):
        tried = (random_stack(rng, count, room, axes) for _ in range(TRIES))
        fitting = (each for each in tried if _belongs(each, split) and (not is_missing or size_of(each) == room))
        if (found := next((each for each in fitting if is_plain(each, axes, counted=False)), None)) is None:
            return None
        stacks.append(found)
    values = {prod(room) - len(each) if is_missing else len(each): each for each in stacks}
    choices, key = dict(zip(LABELS, sorted(values), strict=False)), rng.choice(LABELS[:options])
    stack = values[choices[key]]
    reasons: dict[str, str] = dict.fromkeys(choices, Reason("stack_key_wrong"))
    steps: list[str] = [_layers(stack)]
    if is_missing:
        wording = Reason("stack_ask_cube" if len(set(room)) == 1 else "stack_ask_cuboid")
        reasons[key] = Reason("stack_key_missing", total=prod(room), present=len(stack))
        steps.append(Reason("stack_block_least", size=" × ".join(map(str, room)), count=prod(room)))
        steps.append(Reason("stack_missing", total=prod(room), present=len(stack), count=choices[key]))
    else:
        wording, reasons[key] = Reason("stack_ask_count"), Reason("stack_key_count", _layers(stack).params)
    pictures, texts = {PAGE: png(draw_stack(stack, style))}, {label: str(value) for label, value in choices.items()}
    return Item(
        wording, key, pictures, cubes_of(stack), texts, reasons=reasons, solution=lambda _: list(map(str, steps))
    )


def _belongs(stack: Stack, split: str) -> bool:
    return belongs_to(split, str(sorted(stack)))


def _layers(stack: Stack) -> Reason:
    return Reason("stack_layers", layers=np.bincount([z for _, _, z in stack]).tolist(), count=len(stack))
