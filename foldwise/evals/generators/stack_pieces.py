"""Puzzles on solids glued from cubes: turned, completed, split into pieces, and compared.

Each option comes with a puzzle of its own, made like the others. The one that is set is then chosen by lot.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from math import prod
from random import Random

import numpy as np

from foldwise.evals.generators.item import Item, belongs_to, verdicts
from foldwise.evals.generators.piece_candidates import (
    PAINTS,
    TRIES,
    Candidate,
    Level,
    Studio,
    any_solid,
    candidates,
    form_of,
)
from foldwise.evals.generators.settings import LABELS, Settings
from foldwise.evals.generators.stack_shapes import cubes_of, in_a_row, png
from foldwise.schema.counts import counted
from foldwise.schema.reason import Reason
from foldwise.schema.scene import REFERENCE
from foldwise.tools.geometry.stacks import Stack
from foldwise.tools.render.marks import WHITE
from foldwise.tools.render.stacks import StackStyle, axonometric, draw_stack, oblique, random_style

QUESTIONS = ("same_stack", "other_stack", "missing_piece", "coloured_piece", "two_pieces", "most_cubes")
_LIGHTS = ((WHITE, WHITE, WHITE), ((205, 205, 205), (232, 232, 232), WHITE))
_FEW = 4
"""Options. The smallest block has hardly more shapes of piece."""


LEVELS = {
    "easy": Level(6, ((3, 3, 2), 5), ((3, 2, 2), 4), (3, 5)),
    "medium": Level(7, ((3, 3, 3), 6), ((4, 2, 2), 4), (4, 4)),
    "hard": Level(9, ((3, 3, 3), 7), ((5, 2, 2), 5), (4, 5)),
}


def make(settings: Settings, rng: Random, split: str) -> Item:
    question, difficulty = rng.choice(settings.questions or QUESTIONS), rng.choice(settings.difficulties)
    level, item = LEVELS[difficulty], None
    if difficulty == "easy" and settings.options > _FEW:
        level = replace(level, coloured=LEVELS["medium"].coloured)
    while item is None:
        studio = Studio(_style(question, rng), level, rng, rng.choice(list(PAINTS)))
        item = _ITEMS.get(question, _matching)(question, studio, settings.options, split)
    item.metadata |= {"question": question, "difficulty": difficulty, "solid": "stack"}
    return item


def _style(question: str, rng: Random) -> StackStyle:
    """Never isometric: there a cube that overhangs may be at any depth."""
    style = random_style(np.random.default_rng(rng.getrandbits(32)))
    axes = rng.choice(
        [
            oblique(rng.uniform(35, 50), rng.uniform(0.48, 0.62)),
            axonometric(rng.uniform(32, 37) * rng.choice([-1, 1]), rng.uniform(18, 23)),
        ]
    )
    palette = rng.choice(_LIGHTS) if question == "coloured_piece" else style.palette
    return replace(style, axes=axes, palette=palette, ground="")


def _matching(question: str, studio: Studio, count: int, split: str) -> Item | None:
    if not (found := candidates(question, studio, count, split)):
        return None
    key = studio.rng.randrange(count)
    size, each = studio.level.coloured
    facts = {"size": " × ".join(map(str, studio.level.gap[0])), "pieces": prod(size) // each, "count": each}
    wording = Reason(f"ask_{question}", facts, colour=Reason(f"{studio.colour}_piece"))
    reasons = [Reason(f"key_{question}_{'right' if k == key else 'wrong'}") for k in range(count)]
    return _item(wording, found[key], [each.parts for each in found], key, reasons, studio)


def _all_but_one(question: str, studio: Studio, count: int, split: str) -> Item | None:
    if not (found := candidates(question, studio, 2, split)):
        return None
    given, other = found
    poses = list(islice((pose for pose in studio.poses(given.given) if pose != given.given), count - 1))
    if len(poses) < count - 1:
        return None
    key = studio.rng.randrange(count)
    poses.insert(key, other.given)
    reasons = [Reason(f"key_same_stack_{'wrong' if k == key else 'right'}") for k in range(count)]
    return _item(Reason(f"ask_{question}"), given, [(pose,) for pose in poses], key, reasons, studio)


def _extreme(question: str, studio: Studio, count: int, split: str) -> Item | None:
    rng, sign = studio.rng, studio.rng.choice([1, -1])
    counts = [studio.level.cubes + 1 - sign * rng.randint(1, 2) for _ in range(count)]
    counts[key := rng.randrange(count)] = studio.level.cubes + 1
    solids: list[tuple[Stack, ...]] = []
    for cubes in counts:
        tried = (next(studio.poses(any_solid(rng, cubes)), None) for _ in range(TRIES))
        if not (solid := next((each for each in tried if each and belongs_to(split, str(form_of(each)))), None)):
            return None
        solids.append((solid,))
    wording = Reason("ask_most_cubes" if sign > 0 else "ask_fewest_cubes")
    return _item(wording, None, solids, key, [Reason("key_has_cubes", count=cubes) for cubes in counts], studio)


_ITEMS: dict[str, Callable[[str, Studio, int, str], Item | None]] = {
    "other_stack": _all_but_one,
    "most_cubes": _extreme,
}


def _item(
    wording: Reason,
    given: Candidate | None,
    options: list[tuple[Stack, ...]],
    key: int,
    why: list[Reason],
    studio: Studio,
) -> Item:
    style = studio.style
    pictures = {REFERENCE: png(draw_stack(given.given, style, given.paints))} if given else {}
    for label, parts in zip(LABELS, options, strict=False):
        pictures[label] = png(in_a_row([draw_stack(part, style) for part in parts], 4))
    reasons: dict[str, str] = dict(zip(LABELS, why, strict=False))
    worked = [f"The given solid has {counted(len(given.given), 'cube')}."] if given else []
    worked += verdicts(reasons)
    facts = cubes_of(given.given if given else options[key][0])
    return Item(wording, LABELS[key], pictures, facts, reasons=reasons, solution=lambda _: worked)
