"""Telling a stepped-solid puzzle from its pictures."""

from string import ascii_uppercase

from foldwise.agents.steps.figures import fit_of, strokes_of
from foldwise.agents.steps.parsing import parse_view
from foldwise.agents.steps.perceiver import NO_SOLID
from foldwise.schema.case import Case
from foldwise.schema.scene import Figure, Scene
from foldwise.tools.steps.page import arrange, drawings
from foldwise.tools.steps.perception import looks_stepped
from foldwise.tools.vision import store

__all__ = ["StepsReader", "read_steps", "why_not_steps"]

RESEMBLES = 0.15
"""A reference is taken up if its redrawing leaves no more than this share unexplained. `perceive` then judges it."""
_NO_PUZZLE = "The pictures do not show the isometric drawing of a stepped solid, with options."


def read_steps(case: Case) -> Scene | None:
    """The figures of a puzzle about a stepped solid, or None for any other pictures."""
    pictures = case.pictures
    if pictures.image:
        return _read_page(pictures.image, case.goal.listed)
    if not pictures.reference or not pictures.options or not _is_stepped(reference := _whole(pictures.reference)):
        return None
    options = {label: _whole(digest) for label, digest in pictures.options.items()}
    return Scene(task="steps", reference=reference, options=options)


def why_not_steps(case: Case) -> str | None:
    """For pictures that no reader took: the cause, if the question is one about a stepped solid."""
    request = parse_view(case.question)
    if not case.question.strip() or request.doubt:
        return None
    return f"{NO_SOLID}." if case.pictures.reference else _NO_PUZZLE


class StepsReader:
    """A reader for this family alone, which spares the search for a net."""

    def read(self, case: Case) -> Scene | str:
        return read_steps(case) or _NO_PUZZLE


def _whole(digest: str) -> Figure:
    height, width = store.get(digest).pixels.shape[:2]
    return Figure(picture=digest, box=(0, 0, width, height))


def _is_stepped(figure: Figure) -> bool:
    strokes = strokes_of(figure)
    fit = fit_of(figure) if strokes and looks_stepped(strokes) else None
    return fit is not None and fit.match.unexplained <= RESEMBLES and len(fit.shape.heights) >= (2 if fit.exact else 3)


def _read_page(digest: str, listed: int | None) -> Scene | None:
    boxes = drawings(store.get(digest).pixels)
    if not 2 <= len(boxes) <= len(ascii_uppercase):
        return None
    layout = arrange(boxes, lambda box: _is_stepped(Figure(picture=digest, box=box)))
    if layout is None:
        return None
    doubt = layout.doubt
    if listed not in (None, len(layout.options)):
        doubt = f"The question lists {listed} options, and {len(layout.options)} were found on the page."
    return Scene(
        task="steps",
        reference=Figure(picture=digest, box=layout.reference),
        options={ascii_uppercase[k]: Figure(picture=digest, box=box) for k, box in enumerate(layout.options)},
        doubt=doubt,
    )
