"""Telling a stepped-solid puzzle from its pictures."""

from string import ascii_uppercase

from foldwise.agents.steps.figures import fit_of
from foldwise.schema.case import Case
from foldwise.schema.scene import Figure, Scene
from foldwise.tools.steps.page import arrange, drawings
from foldwise.tools.vision import store

__all__ = ["StepsReader", "read_steps"]

RESEMBLES = 0.15
"""A reference is taken up if its redrawing leaves no more than this share unexplained. `perceive` then judges it."""


def read_steps(case: Case) -> Scene | None:
    """The figures of a puzzle about a stepped solid, or None for any other pictures."""
    pictures = case.pictures
    if pictures.image:
        return _read_page(pictures.image, case.goal.listed)
    if not pictures.reference or not pictures.options or not _is_stepped(reference := _whole(pictures.reference)):
        return None
    options = {label: _whole(digest) for label, digest in pictures.options.items()}
    return Scene(task="steps", reference=reference, options=options)


class StepsReader:
    """A reader for this family alone, which spares the search for a net."""

    def read(self, case: Case) -> Scene | str:
        return read_steps(case) or "The pictures do not show a stepped solid with options."


def _whole(digest: str) -> Figure:
    height, width = store.get(digest).pixels.shape[:2]
    return Figure(picture=digest, box=(0, 0, width, height))


def _is_stepped(figure: Figure) -> bool:
    """A box is not, nor is a cube with one corner cut out: a patterned cube in a net puzzle can look like either."""
    fit = fit_of(figure)
    if fit is None or fit.match.unexplained > RESEMBLES:
        return False
    levels = fit.shape.corners
    if len(levels) >= 3:
        return True
    ((x, _), (_, y)) = levels[0][-1], levels[0][0]
    notched_box = levels[0] == [(x, y)] and levels[-1][-1][0] == x and levels[-1][0][1] == y
    return fit.exact and len(levels) == 2 and not notched_box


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
