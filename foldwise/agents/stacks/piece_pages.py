"""Telling a puzzle whose options are solids of cubes from its pictures."""

from functools import partial

from foldwise.agents.pages import page_in
from foldwise.agents.stacks.layout import drawings_on, squares_of
from foldwise.agents.stacks.piece_questions import Asked, ask
from foldwise.agents.stacks.scenes import lay_out, most
from foldwise.schema.case import Case
from foldwise.schema.page import Box, Line
from foldwise.schema.scene import Figure, Scene
from foldwise.tools.geometry.boxes import around
from foldwise.tools.vision.fitting.stacks.reading import stack_in
from foldwise.tools.vision.page.labels import labels_beside, lettered

_GIVENS = {
    "same": (1,),
    "odd": (0,),
    "most": (0,),
    "fewest": (0,),
    "complete": (1, 2, 3),
    "part": (1, 2, 3, 4),
    "join": (1,),
}


def piece_scene(case: Case, task: str) -> Scene | None:
    asked = ask(case.question, case.choices)
    if not asked.wants:
        return None
    givens = _GIVENS[asked.wants] + (0,) * (asked.wants == "join" and asked.names_block)
    suits = partial(_shows_solids, case, asked)
    if scene := _by_label(case, task, asked.given):
        return scene if suits(scene) else None
    return lay_out(case, task, givens, True, suits)


def _shows_solids(case: Case, asked: Asked, scene: Scene) -> bool:
    if len(scene.options) < 2 or (scene.reference and not _is_solid(scene.reference)):
        return False
    if (flat := squares_of(next(iter(scene.options.values())))) and flat.misfit < 1:
        return False
    options = [parts_of(case, each)[0] if asked.wants == "join" else each for each in scene.options.values()]
    return any(map(_is_solid, options[:2])) and most(options, stack_in)


def _is_solid(figure: Figure) -> bool:
    """One cube is a die, or is folded from a net. Its pattern may pass roughly for the seams of two."""
    reading = stack_in(figure)
    return reading is not None and len(reading.seen) > (1 if reading.exact else 2)


def asked_of(case: Case, scene: Scene) -> Asked:
    asked = ask(case.question, case.choices)
    if asked.wants == "join" and all(len(parts_of(case, each)) == 1 for each in scene.options.values()):
        return ask(case.question, case.choices, in_pairs=True)
    return asked


def parts_of(case: Case, option: Figure) -> list[Figure]:
    """The separate drawings of one option."""
    return drawings_on(page_in(case, option.picture), option.box) or [option]


def _by_label(case: Case, task: str, label: str | None) -> Scene | None:
    """Where every drawing has a label, and the question names the given one."""
    if not label or not case.pictures.image:
        return None
    page = page_in(case, case.pictures.image)
    found = drawings_on(page)
    marks = labels_beside([each.box for each in found], page.lettering(found, []).labels)
    named: dict[str, tuple[Figure, Line]] = {m.text.upper(): (f, m) for f, m in zip(found, marks, strict=True) if m}
    if len(named) < len(found) or label not in named:
        return None
    figure, mark = named.pop(label)
    # With its label inside its box, that label is not taken for an option's.
    box: Box = around([figure.box, mark.box])
    options = lettered(each for each, _ in named.values())
    return Scene(task=task, reference=figure.model_copy(update={"box": box}), options=options)
