"""Telling a puzzle whose given figures are flat from its pictures."""

from foldwise.agents.pages import page_in
from foldwise.agents.stacks.layout import PAGE, drawings_on, squares_of
from foldwise.agents.stacks.scenes import lay_out, most
from foldwise.schema.case import Case
from foldwise.schema.scene import Figure, Scene
from foldwise.tools.questions.requests import Request
from foldwise.tools.vision.fitting.square_parameters import SQUARES
from foldwise.tools.vision.fitting.stacks.reading import stack_in


def flat_scene(case: Case) -> Scene | None:
    """With up to three flat figures given, and no options, or flat ones, or stacks."""
    digest = case.pictures.image or case.pictures.reference
    if digest is None:
        return None
    page = page_in(case, digest)
    found = drawings_on(page) or [page.whole]
    if not any(map(squares_of, (found[0], found[-1], page.whole))):
        return None
    request = Request("plans", case.question, case.choices)
    has_heights = bool(request.take("heights"))
    request.take("cubes")
    counts = request.has("how_many")
    return lay_out(case, "", (1,) if has_heights else (1, 2, 3), False if counts else None, _is_flat)


def _is_flat(scene: Scene) -> bool:
    if scene.reference is None:
        return False
    # The thumbnails of a gallery are rectangles too, but few are neatly ruled.
    if len(found := scene.options.values()) > PAGE.usual_options and not most(found, _is_neat):
        return False
    flats = map(squares_of, (scene.reference, *scene.givens))
    return all(flat and flat.cells for flat in flats) and bool(options_in(scene) or not scene.options)


def _is_neat(figure: Figure) -> bool:
    return flat.misfit < SQUARES.loose if (flat := squares_of(figure)) else bool(stack_in(figure))


def options_in(scene: Scene) -> str | None:
    """Whether most of its options are `flat` or `stacks`."""
    figures = scene.options.values()
    return "flat" if most(figures, squares_of) else "stacks" if most(figures, stack_in) else None
