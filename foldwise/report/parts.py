"""What an explanation is made of. The templates lay these out, and `static/viewer.js` draws the models."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from foldwise.report.pointers import Pointer, face
from foldwise.schema.candidate import Standing
from foldwise.schema.scene import Point

Box = tuple[float, float, float, float]
"""Left, top, width, height."""
Model = dict[str, Any]
"""Plain JSON for one 3D view."""


@dataclass
class Face:
    corners: list[Point]
    name: str
    badge: Point
    """Where the name goes."""
    radius: float
    """0 where the face needs no badge, since its name is printed on it."""
    is_marked: bool = False
    key: str = ""
    paper: Sequence[Point] = ()
    """The sheet's outline, if the face is a flap."""
    leader: Point | None = None
    """Where a line from the badge ends, if the badge stands beside the figure."""

    def __post_init__(self) -> None:
        self.key = self.key or face(self.name)

    @property
    def middle(self) -> Point:
        return fmean(x for x, _ in self.corners), fmean(y for _, y in self.corners)


@dataclass
class Spot:
    """A corner, an edge or an area, by one, two or more points. It shows while a chosen sentence has its key."""

    key: str
    corners: list[Point]
    is_marked: bool = False
    """Then it always shows."""


@dataclass
class Panel:
    """Part of a picture, with marks on it. Coordinates are the picture's pixels."""

    picture: str
    box: Box
    caption: str = ""
    faces: list[Face] = field(default_factory=list)
    edges: list[tuple[Point, Point]] = field(default_factory=list)
    rings: list[tuple[Point, float]] = field(default_factory=list)
    tags: list[tuple[str, Point, float]] = field(default_factory=list)
    """Options' labels, with their place and size."""
    spots: list[Spot] = field(default_factory=list)


@dataclass
class Viewer:
    model: Model
    caption: str
    slider: str | None = "Fold"
    """What the slider does, if there is one."""
    position: float = 1.0


@dataclass
class Card:
    """One option."""

    label: str
    fits: bool | None
    sentence: str
    engine: str | None
    is_answer: bool = False
    panels: list[Panel] = field(default_factory=list)
    viewer: Viewer | None = None
    pointer: Pointer | None = None
    """What the sentence is about, on this card and on the puzzle."""
    text: str = ""
    """Of a choice that is no picture."""

    @property
    def standing(self) -> Standing:
        return "open" if self.fits is None else "confirmed" if self.fits else "refuted"


@dataclass
class Story:
    """One puzzle's explanation."""

    answer: str | None
    status: str
    confidence: float
    title: str = ""
    number: str | None = None
    """As printed."""
    question: str = ""
    choices: dict[str, str] = field(default_factory=dict)
    summary: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    panels: list[Panel] = field(default_factory=list)
    """The puzzle as given: a page, or the reference and then each option."""
    viewer: Viewer | None = None
    opposite: list[tuple[int, int]] = field(default_factory=list)
    cards: list[Card] = field(default_factory=list)
    pictures: dict[str, tuple[str, int, int]] = field(default_factory=dict)
    """By digest: a data URL, its width and its height."""
    working: list[str] = field(default_factory=list)
    """How a value follows, step by step."""
    pointers: dict[str, Pointer] = field(default_factory=dict)
    """By sentence of the working or the summary."""
    answer_text: str = ""
    """What the answer's label stands for, if that is a text choice."""
    is_assumed: bool = False
    """No question was read, so the answer is that of the likelier one."""

    @property
    def parts(self) -> list["Story | Card"]:
        """Each has panels and a viewer."""
        return [self, *self.cards]

    @property
    def checked_all(self) -> bool:
        """Whether there are options to choose from, and geometry decided each."""
        return len(self.cards) > 1 and all(card.fits is not None and card.engine == "geometry" for card in self.cards)
