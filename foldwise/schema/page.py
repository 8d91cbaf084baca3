"""A picture as every family's reader gets it: figures, labels, text lines, and the ink that is none of these."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from propcache import cached_property

from foldwise.schema.scene import Figure

if TYPE_CHECKING:
    import numpy as np

Box = tuple[int, int, int, int]
"""Left, top, right, bottom."""
Colour = tuple[int, int, int]

UNREAD = "\N{REPLACEMENT CHARACTER}"
"""Stands in a text for print that could not be read."""

_CONVEX = 0.93
"""Of its hull. A solid's view fills more, and a net less."""
_LABEL = re.compile(r"(?i:(?:option|fig(?:ure)?\.?|shape|cube|net) )?[(\[]? ?([A-Za-z1-9]) ?[)\].:,、]{0,2}")


@dataclass(frozen=True)
class Line:
    """Printed text, from OCR or from a PDF's text layer."""

    text: str
    box: Box

    @property
    def height(self) -> int:
        return self.box[3] - self.box[1]

    @property
    def label(self) -> str | None:
        """The option label that is all of it, as in "(b)" or "③"."""
        match = _LABEL.fullmatch(unicodedata.normalize("NFKC", self.text).strip())
        return match and match[1].upper()

    def moved(self, right: int, down: int, scale: float = 1) -> "Line":
        left, top, far, bottom = (round(scale * edge) for edge in self.box)
        return Line(self.text, (left + right, top + down, far + right, bottom + down))


@dataclass(frozen=True)
class Lettering:
    """The labels beside some figures, as the print shows them."""

    labels: tuple[Line, ...] = ()
    orientation: int = 0
    """The quarter turns anticlockwise that set the page right. From 4 on it must then be mirrored."""
    is_printed: bool = False
    """Whether something stands where each option's label would, although not all could be read."""


@dataclass(frozen=True)
class Search:
    """How to tell ink from paper, and figures from other ink."""

    against: Literal["paper", "nearby", "edges"] = "paper"
    """Ink differs from the paper of the whole sheet, stands out from what is near it, or is a sharp change of colour.
    Only the first sees fills. The others need no paper, so shade and cards of any colour are not ink."""
    faintest: int = 18
    """The weakest ink, of 255. Against what is nearby, the picture's own contrast may raise it."""
    lighter: bool = False
    """What is lighter than the paper is ink too. Usually it is only a white card."""
    bridge: int = 0
    """Gaps up to twice this many pixels are closed first, for dashed or broken outlines."""
    cropped: bool = False
    """The picture's edge closes outlines that run off it."""
    ruled: bool = False
    """A figure may be ruled like a table, so whatever touches it is part of it, even a frame."""
    inscribed: bool = False
    """Characters in a ruled figure's cells belong to it, and do not make it a frame."""
    divided: bool = False
    """Lines of any shape part the page into rooms. They are taken away, so that they hide no figure."""


@dataclass(frozen=True, eq=False)
class Ink:
    strength: "np.ndarray"
    """At each pixel, from 0 to 255."""
    mask: "np.ndarray"
    """255 where that is enough to count."""
    paper: "np.ndarray"
    """A small RGB picture to stretch over the page."""


@dataclass(frozen=True, eq=False)
class Blob:
    """A figure's filled silhouette, in the pixels of the whole picture."""

    outline: "np.ndarray"
    """Points x + iy, anticlockwise on the screen."""
    paper: Colour
    light: complex = 0j
    """As in `Figure`."""
    covered: bool = False
    """Whether its label's badge hides part of it."""
    unruled: bool = False
    """Whether it stands on squared paper, whose ruling was taken away."""
    worded: bool = False
    """Whether it is a box with only print in it, which is kept because it stands among figures."""

    @cached_property
    def points(self) -> "np.ndarray":
        """The outline as OpenCV takes it."""
        return self.outline.astype("complex64").view("float32").reshape(-1, 2)

    @cached_property
    def box(self) -> Box:
        import cv2

        left, top, width, height = cv2.boundingRect(self.points)
        return left, top, left + width, top + height

    @property
    def size(self) -> tuple[int, int]:
        return self.box[2] - self.box[0], self.box[3] - self.box[1]

    @cached_property
    def area(self) -> float:
        import cv2

        return cv2.contourArea(self.points)

    @cached_property
    def solidity(self) -> float:
        """The share of its convex hull that it fills."""
        import cv2

        return self.area / cv2.contourArea(cv2.convexHull(self.points))

    @property
    def convex(self) -> bool:
        return self.solidity > _CONVEX


@dataclass(frozen=True, eq=False)
class Page:
    """Made by `tools.vision.page.reading.page_of`. Each part is worked out when it is first asked for, and kept."""

    picture: str
    """Digest in the picture store."""
    box: Box
    ink: Callable[[Search], Ink]
    figures: Callable[[Search], list[Blob]]
    """In reading order. Large letters are among them; lines, frames and specks are not."""
    work: Callable[[Search], float]
    """Of finding those. It is counted, and 1 takes as long as fitting every kind of net to a figure."""
    leftovers: Callable[[list[Box]], "np.ndarray"]
    """The boxes (n, 4) of the clear ink that is no part of the figures in these boxes."""
    lettering: Callable[[list[Figure], list[Figure]], Lettering]
    """Of these options, among these other figures."""
    lines: tuple[Line, ...] = ()

    @property
    def whole(self) -> Figure:
        return Figure(picture=self.picture, box=self.box)
