"""Telling a stepped-solid puzzle from its pictures."""

from string import ascii_uppercase

from foldwise.agents.pages import page_in
from foldwise.agents.steps.figures import fit_of
from foldwise.agents.steps.layout import LAYOUT, arrange, has_steps, line_drawings, looks_stepped, skips_a_drawing
from foldwise.agents.steps.parsing import parse_view
from foldwise.schema.case import Case
from foldwise.schema.page import Box, Page
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Figure, Scene
from foldwise.tools.geometry.boxes import widened
from foldwise.tools.vision.page.figures import LINE_ART


def shows_steps(case: Case) -> bool:
    """Whether the page, or the reference, has a figure with the outline of a stepped solid."""
    digest = case.pictures.image or case.pictures.reference
    return digest is not None and has_steps(page_in(case, digest))


def asks_steps(case: Case) -> bool:
    """Whether the question plainly asks for a view of one."""
    return bool(case.question.strip()) and not parse_view(case.question).doubt


def read_steps(case: Case) -> Scene | None:
    """The figures of a puzzle about a stepped solid, or None for any other pictures."""
    pictures = case.pictures
    if not shows_steps(case):
        return None
    if pictures.image:
        return _read_page(page_in(case, pictures.image), case.goal.listed)
    if not pictures.reference or not _is_stepped(reference := page_in(case, pictures.reference).whole):
        return None
    options = {label: page_in(case, digest).whole for label, digest in pictures.options.items()}
    return Scene(task="steps", reference=reference, options=options)


class StepsReader:
    """A reader for this family alone, which spares the search for a net."""

    def read(self, case: Case) -> Scene | str:
        return read_steps(case) or Reason("no_stepped_puzzle")


def _is_stepped(figure: Figure) -> bool:
    fit = fit_of(figure)
    if fit is None or fit.match.unexplained > LAYOUT.resembles:
        return False
    return len(fit.shape.heights) >= (2 if fit.exact else 3)


def _read_page(page: Page, listed: int | None) -> Scene | None:
    found, ink = {drawing.box: drawing for drawing in line_drawings(page)}, page.ink(LINE_ART).mask
    if not 2 <= len(found) <= len(ascii_uppercase):
        return None

    def figure(box: Box) -> Figure:
        padded = widened(box, LAYOUT.margin).clip(0, ink.shape[::-1] * 2)
        return Figure(picture=page.picture, box=padded.tolist())

    layout = arrange(list(found), lambda box: looks_stepped(found[box]) and _is_stepped(figure(box)))
    if layout is None:
        return None
    doubt = layout.doubt
    if listed is None and skips_a_drawing(layout, ink):
        doubt = Reason("ink_beside_options")
    if listed not in (None, len(layout.options)):
        doubt = Reason("miscounted", listed=listed, count=len(layout.options))
    return Scene(
        task="steps",
        reference=figure(layout.reference),
        options={ascii_uppercase[k]: figure(box) for k, box in enumerate(layout.options)},
        doubt=doubt,
    )
