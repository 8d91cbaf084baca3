"""Stepped solids, and what each stage of their branch hands to the next. Lengths are in cells of the cube."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

from foldwise.schema.reason import Reasoned, Text

SIDE = 20
"""The cube that a stepped solid fills part of."""

View = Literal["rotation", "top", "left", "right", "completion"]
Turn = Literal["clockwise", "anticlockwise", "half"]
Length = Annotated[int, Field(ge=1, le=SIDE)]


class Shape(BaseModel):
    """Levels from the bottom up. A level is the union of the rectangles from the origin to its corners."""

    heights: list[Length] = Field(min_length=1)
    """Each level's own thickness."""
    corners: list[list[tuple[Length, Length]]]
    """Each level's (x, y) corners, by rising x and so falling y."""

    @model_validator(mode="after")
    def _is_stepped(self) -> Self:
        if len(self.corners) != len(self.heights) or not all(self.corners):
            raise ValueError("every level needs a height and at least one corner")
        if sum(self.heights) > SIDE:
            raise ValueError(f"the heights add up to more than {SIDE}")
        if not all(a[0] < b[0] and a[1] > b[1] for level in self.corners for a, b in pairwise(level)):
            raise ValueError("a level's corners must go by rising x and falling y")
        for lower, upper in pairwise(self.corners):
            if not all(any(x <= a and y <= b for a, b in lower) for x, y in upper):
                raise ValueError("a level must lie within the one below")
        return self


class ViewRequest(Reasoned):
    """What the question wants to see."""

    views: list[View]
    """Several when the question leaves the choice to the pictures; none when it asks for something else."""
    turn: Turn | None = None
    """Seen from above. None is a quarter turn either way."""
    doubt: Text | None = None
    """Why the question may be misread. A request in doubt is never `solved`."""


class Percept(Reasoned, extra="forbid"):
    shape: Shape | None = None
    """None when the picture is no stepped solid."""
    doubt: Text | None = None
    """Why there is no shape, or why it may be wrong."""


class Target(Reasoned):
    """A drawing that the right option should equal."""

    view: View
    name: Text
    """As a phrase: "the view from above"."""
    lines: list[tuple[float, float, float, float]] = Field(min_length=1)
    """Visible edges as (x0, y0, x1, y1), x right and y down. `tools.render.lines.picture` draws them."""
    borderline: bool = False
    """True of the solid, but not what the task means, as a half turn is to "a rotation". A match decides nothing."""


class StepsWork(BaseModel):
    """Filled in by `parse_view`, `perceive` and `render`, in that order."""

    request: ViewRequest | None = None
    percept: Percept | None = None
    targets: list[Target] = []

    @property
    def shape(self) -> Shape | None:
        return self.percept.shape if self.percept else None
