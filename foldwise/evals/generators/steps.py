"""Puzzles about stepped solids: PureSpace's 24 settings and three tasks, and side views.

The options are made first, as equals, and the key is then drawn by lot. So nothing about the options can favour it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random

import numpy as np

from foldwise.evals.generators.item import Item, belongs_to
from foldwise.evals.generators.reasoning.steps import solution
from foldwise.evals.generators.settings import LABELS, Settings
from foldwise.evals.generators.stack_shapes import png
from foldwise.evals.generators.step_shapes import SETTINGS, Setting, edited, fingerprint, mirrored, random_shape
from foldwise.schema.errors import ConfigurationError
from foldwise.schema.scene import REFERENCE
from foldwise.schema.steps import Shape
from foldwise.tools.geometry.voxel_views import distance, isometric, left_view, right_view, top_view
from foldwise.tools.geometry.voxels import complement, height_map
from foldwise.tools.render.lines import picture

Drawer = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Kind:
    task: str
    """The paper's name, which evaluation groups by."""
    wording: str
    right: tuple[Drawer, ...]
    """Each way to draw a right option."""


KINDS = {
    "rotation": Kind(
        "rotation",
        "Which option shows the same solid after a rotation?",
        (lambda heights: isometric(heights, 1), lambda heights: isometric(heights, 3)),
    ),
    "top_view": Kind("projection", "Which option is the top view of the solid?", (top_view,)),
    "completion": Kind(
        "completion", "Which option completes the solid to a cube?", (lambda heights: isometric(complement(heights)),)
    ),
    "left_view": Kind("projection", "Which option is the left view of the solid?", (left_view,)),
    "right_view": Kind("projection", "Which option is the right view of the solid?", (right_view,)),
}
QUESTIONS = tuple(KINDS)
USUAL_QUESTIONS = QUESTIONS[:3]
DIFFICULTIES = ("easy", "hard")
MIRROR_CHANCE = 0.15
"""Of an edit in a hard rotation puzzle: handedness is what that task tests."""
LEAST_DIFFERENCE = 1.5
"""In cells, between a line of one option and the nearest of another. People cannot be asked to see a shift of one."""
TRIES = 60
"""Edits of one family of solids, before starting another."""


@dataclass(frozen=True)
class Plan:
    """A puzzle before it is drawn."""

    question: str
    difficulty: str
    shapes: list[Shape]
    drawings: list[np.ndarray]
    """The lines of each option, which shows the shape of the same index."""
    key: int


def make(settings: Settings, rng: Random, split: str) -> Item:
    plan = make_plan(settings, rng, split)
    solid, kind = plan.shapes[plan.key], KINDS[plan.question]
    figures = {REFERENCE: isometric(height_map(solid)), **dict(zip(LABELS, plan.drawings, strict=False))}
    metadata = {
        "task": kind.task,
        "question": plan.question,
        "difficulty": plan.difficulty,
        "solid": "steps",
        "setting": "-".join(str(len(level)) for level in solid.corners),
        **solid.model_dump(mode="json"),
    }
    pictures = {name: png(picture(lines)) for name, lines in figures.items()}
    worked = partial(solution, plan.shapes, plan.drawings, kind.right)
    return Item(kind.wording, LABELS[plan.key], pictures, metadata, solution=worked)


def make_plan(settings: Settings, rng: Random, split: str) -> Plan:
    difficulties = [name for name in DIFFICULTIES if name in settings.difficulties]
    if not difficulties:
        raise ConfigurationError("stepped solids come in two difficulties, easy and hard")
    question, difficulty = rng.choice(settings.questions or USUAL_QUESTIONS), rng.choice(difficulties)
    setting = rng.choice(SETTINGS)
    while not (options := _options(rng, KINDS[question], setting, difficulty == "hard", settings.options, split)):
        pass
    rng.shuffle(options)
    shapes, drawings = zip(*options, strict=True)
    return Plan(question, difficulty, list(shapes), list(drawings), key=rng.randrange(len(options)))


def _options(
    rng: Random, kind: Kind, setting: Setting, hard: bool, count: int, split: str
) -> list[tuple[Shape, np.ndarray]]:
    """Solids of one setting, no two alike in this view: unrelated ones, or each an edit of an earlier one."""
    options: list[tuple[Shape, np.ndarray]] = []
    seen: list[np.ndarray] = []
    for _ in range(TRIES * count):
        if not hard or not options:
            shape = random_shape(rng, setting)
        elif kind.task == "rotation" and rng.random() < MIRROR_CHANCE:
            shape = mirrored(rng.choice(options)[0])
        elif (edit := edited(rng, rng.choice(options)[0])) is not None:
            shape = edit
        else:
            continue
        if not belongs_to(split, fingerprint(shape)):
            continue
        drawings = [draw(height_map(shape)) for draw in kind.right]
        if all(distance(new, old) >= LEAST_DIFFERENCE for new in drawings for old in seen):
            options.append((shape, rng.choice(drawings)))
            seen += drawings
            if len(options) == count:
                return options
    return []
