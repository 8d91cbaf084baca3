"""Options, and what the stages find out about them."""

from typing import Literal

from pydantic import Field

from foldwise.schema.reason import Reasoned, Text

Standing = Literal["open", "refuted", "confirmed"]

REJECT = 1.0
"""A geometric cost from here up is a mismatch."""
ACCEPT = 0.7
"""A geometric cost up to here is a match. Between the two, nothing is decided."""


class Finding(Reasoned):
    """A role's word on one option. "Refuted" means that it does not fit the net, whatever the question's polarity."""

    option: str
    status: Standing
    evidence: Text = ""
    faces: list[int] = Field(default_factory=list)
    """The faces concerned, by their number on the net."""
    placements: dict[str, float] | None = None
    """Geometry only: the placements still standing, each with its worst cost so far."""
    cost: float | None = None
    """Geometry's confirmation only: the cost of the closest placement under every check."""


class Candidate(Reasoned):
    """An option's standing so far."""

    status: Standing = "open"
    stage: str | None = None
    """The node that decided."""
    engine: str | None = None
    """Who decided: "geometry", "model" or "plugin"."""
    evidence: Text = ""
    faces: list[int] = Field(default_factory=list)
    placements: dict[str, float] | None = None
    """None until geometry has looked."""
    cost: float | None = None

    @property
    def proved(self) -> bool:
        """Whether geometry backs the standing, whoever gave it."""
        if self.cost is None:
            return False
        return self.cost >= REJECT if self.status == "refuted" else self.status == "confirmed" and self.cost <= ACCEPT


def copies(candidates: dict[str, Candidate]) -> dict[str, Candidate]:
    return {label: candidate.model_copy() for label, candidate in candidates.items()}
