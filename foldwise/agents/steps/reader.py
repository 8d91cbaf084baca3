"""Telling a stepped-solid puzzle from its pictures."""

from string import ascii_uppercase

from foldwise.agents.steps.figures import fit_of
from foldwise.agents.steps.layout import arrange, drawings, skips_a_drawing
from foldwise.agents.steps.parsing import parse_view
from foldwise.schema.case import Case
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Figure, Scene
from foldwise.tools.vision import store
from foldwise.tools.vision.page.pieces import Box, darkness, find_pieces

__all__ = ["StepsReader", "read_steps", "why_not_steps"]

RESEMBLES = 0.15
"""A reference is taken up if its redrawing leaves no more than this share unexplained. `perceive` then judges it."""
MARGIN = 3
"""Pixels of paper kept around a drawing on a page."""
_NO_PUZZLE = Reason("no_stepped_puzzle")


def read_steps(case: Case) -> Scene | None:
    """The figures of a puzzle about a stepped solid, or None for any other pictures."""
    pictures = case.pictures
    if pictures.image:
        return _read_page(pictures.image, case.goal.listed)
    if not pictures.reference or not pictures.options:
        return None
    pieces, reference = find_pieces(store.get(pictures.reference).pixels), _whole(pictures.reference)
    if not any(piece.span > pieces[0].span / 5 and piece.looks_stepped for piece in pieces) or not _is_stepped(
        reference
    ):
        return None
    options = {label: _whole(digest) for label, digest in pictures.options.items()}
    return Scene(task="steps", reference=reference, options=options)


def why_not_steps(case: Case) -> Reason | None:
    """For pictures that no reader took: the cause, if the question is one about a stepped solid."""
    request = parse_view(case.question)
    if not case.question.strip() or request.doubt:
        return None
    return Reason("not_stepped") if case.pictures.reference else _NO_PUZZLE


class StepsReader:
    """A reader for this family alone, which spares the search for a net."""

    def read(self, case: Case) -> Scene | str:
        return read_steps(case) or _NO_PUZZLE


def _whole(digest: str) -> Figure:
    height, width = store.get(digest).pixels.shape[:2]
    return Figure(picture=digest, box=(0, 0, width, height))


def _is_stepped(figure: Figure) -> bool:
    fit = fit_of(figure)
    return fit is not None and fit.match.unexplained <= RESEMBLES and len(fit.shape.heights) >= (2 if fit.exact else 3)


def _read_page(digest: str, listed: int | None) -> Scene | None:
    pixels = store.get(digest).pixels
    pieces = find_pieces(pixels)
    if not any(piece.looks_stepped for piece in pieces):
        return None
    found = {piece.box: piece for piece in drawings(pieces)}
    if not 2 <= len(found) <= len(ascii_uppercase):
        return None

    def figure(box: Box) -> Figure:
        (left, top, right, bottom), (height, width) = box, pixels.shape[:2]
        padded = max(left - MARGIN, 0), max(top - MARGIN, 0), min(right + MARGIN, width), min(bottom + MARGIN, height)
        return Figure(picture=digest, box=padded)

    layout = arrange(list(found), lambda box: found[box].looks_stepped and _is_stepped(figure(box)))
    if layout is None:
        return None
    doubt = layout.doubt
    if listed is None and (marks := darkness(pixels)) and skips_a_drawing(layout, marks[1]):
        doubt = Reason("ink_beside_options")
    if listed not in (None, len(layout.options)):
        doubt = Reason("miscounted", listed=listed, count=len(layout.options))
    return Scene(
        task="steps",
        reference=figure(layout.reference),
        options={ascii_uppercase[k]: figure(box) for k, box in enumerate(layout.options)},
        doubt=doubt,
    )
