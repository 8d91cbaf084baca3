"""What a method said about a puzzle, and a line of `predictions.jsonl`."""

from typing import Any, Literal

from pydantic import BaseModel

from foldwise.schema.result import Failure, Status, Usage, Verdict

Outcome = Literal["right", "wrong", "unanswered", "failed", "unscored", "invalid"]
"""`failed`: the method broke and gave no answer. `unscored`: the row has no key. `invalid`: it is no puzzle."""

SCORED = ("right", "wrong", "unanswered", "failed")
ENDPOINT_FAILURES = ("timeout", "unavailable", "rejected", "too_many_images", "call_limit")
"""Failures that say nothing of the model's ability, unlike a cut-off or malformed reply."""


class Attempt(BaseModel):
    answer: str | None = None
    status: Status = "unanswered"
    confidence: float | None = None
    rationale: str = ""
    """For a prompted model, its reply."""
    verdicts: dict[str, Verdict] = {}
    wants_fit: bool | None = None
    """Whether the question was read as asking for options that fit. None for a method without stages."""
    proved: list[str] = []
    """The options that geometry decided, even if what remains is not what was asked for."""
    usage: Usage = Usage()
    failures: list[Failure] = []


class Circular(BaseModel):
    right: bool
    answers: list[str | None]
    """One for each rotation tried, in the data set's own labels. It stops at the first miss."""


class Prediction(BaseModel):
    id: str
    number: int
    """The row's position in the data set, from 1."""
    place: str
    outcome: Outcome
    key: str | None = None
    answer: str | None = None
    status: Status = "unanswered"
    confidence: float | None = None
    circular: Circular | None = None
    key_removed_by: str | None = None
    dispute: str | None = None
    error: str | None = None
    """Why the row is invalid, or what broke. A resumed run tries such a row again."""
    rationale: str = ""
    verdicts: dict[str, Verdict] = {}
    seconds: float = 0.0
    usage: Usage = Usage()
    failures: list[Failure] = []
    metadata: dict[str, Any] = {}
    digest: str = ""
    """Of the puzzle and its key, so that a run is never resumed on other data."""
