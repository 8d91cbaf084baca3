"""What the three kinds share: the picture, the check of a stated solid, and an answer under every reading."""

from collections.abc import Callable, Sequence

import numpy as np

from foldwise.agents.pages import page_in
from foldwise.schema.case import Case
from foldwise.schema.page import Page
from foldwise.schema.reason import Reason, Reasoned, Text
from foldwise.schema.scene import CURVED, Point, Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.catalogue import solid_of
from foldwise.tools.geometry.naming import names_of, usual_name
from foldwise.tools.vision.fitting.sole import has_options
from foldwise.tools.vision.matching.inscriptions import Guess

NOTHING = "none"
"""The answer where no label qualifies."""


class Work(Reasoned):
    """What `derive` leaves for `compare` and the report."""

    doubts: list[Text] = []
    vertices: list[int] = []
    """Of the mesh: the corner, or the two ends of the edge, that was asked about."""
    names: dict[int, str] | None = None
    """For the faces, where their numbers would clash with the printed labels."""
    net: Reading | None = None
    """The squares that fold, once one is added or removed."""
    squares: list[list[Point]] = []
    """The outline of each square that may be added or removed."""


def sole_page(case: Case) -> Page | None:
    """None if the puzzle has pictures to choose from."""
    digest = case.pictures.image or case.pictures.reference
    if not digest or case.pictures.options:
        return None
    page = page_in(case, digest)
    return None if has_options(page) else page


def shapes_of(net: Reading) -> list[np.ndarray]:
    """Each face as it is drawn, or as the mesh has it if it is drawn in pieces."""
    solid = solid_of(net)
    if net.sheet or len(net.patches) != len(solid.faces):
        return solid.flat_faces
    return [polygons.to_complex(patch.corners) for patch in sorted(net.patches, key=lambda patch: patch.face)]


def loosest_names(net: Reading) -> list[str]:
    """Every name that a solid whose faces meet in this way could have."""
    if net.solid in CURVED:
        return [net.solid]
    faces, shapes = solid_of(net).faces, shapes_of(net)
    return [*names_of(faces, shapes, np.inf), *names_of(faces, shapes, 0)]


def against_stated(net: Reading, stated: Sequence[str]) -> Reason | None:
    names = loosest_names(net) if stated else []
    other = next((name for name in stated if name not in names), None)
    return Reason("outline_other_solid", stated=other, solid=usual_name(names)) if other else None


def as_written(names: Sequence[str], text: str) -> list[str]:
    """Labels that were taken in lower case, as the text has them."""
    return [name.upper() if name.upper() in text else name for name in names]


def spelt(guesses: Sequence[Guess]) -> list[str | None]:
    """Labels, with None for print that is none. Where most are capitals, so are c, s and the others of one shape."""
    names = [guess.name if guess.sort in ("letter", "number", "word") else None for guess in guesses]
    is_upper = 2 * sum(name.isupper() for name in names if name) > sum(name.isalpha() for name in names if name)
    return [name.upper() if name and is_upper else name for name in names]


def under_every(
    readings: Sequence[Sequence[Guess]], answer: Callable[[list[str | None]], list[str] | None]
) -> tuple[list[list[str]], bool]:
    """The answers that the ways of reading the labels give, and whether they all give just that one."""
    answers = [answer(spelt(reading)) for reading in readings]
    distinct: dict[tuple[str, ...], list[str]] = {}
    for each in answers:
        if each is not None:
            distinct.setdefault(tuple(sorted(name.casefold() for name in each)), each or [NOTHING])
    return list(distinct.values()), None not in answers and len(distinct) == 1
