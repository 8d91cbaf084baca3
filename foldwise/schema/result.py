"""What a solve returns."""

from typing import Literal

from pydantic import BaseModel

from foldwise.schema.reason import Reasoned, Text

Status = Literal["solved", "uncertain", "unanswered"]
FailureKind = Literal[
    "timeout", "unavailable", "rejected", "too_many_images", "truncated", "blocked", "malformed", "call_limit"
]


class Verdict(Reasoned):
    fits: bool | None = None
    """None when nothing decided it."""
    stage: str | None = None
    engine: str | None = None
    evidence: Text = ""
    faces: list[int] = []


class Usage(BaseModel):
    """What the models cost. Failed attempts count too; replies from the cache cost nothing."""

    calls: int = 0
    cached: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class Failure(BaseModel):
    """A model call that gave no usable reply."""

    stage: str
    kind: FailureKind
    message: str


class Fallback(BaseModel):
    """A place where a run did something other than what was asked of it."""

    kind: str
    detail: str
    stage: str | None = None
    round: int | None = None


class Decision(Reasoned):
    answer: str | None = None
    status: Status = "unanswered"
    confidence: float = 0.0
    rationale: Text = ""


class Result(Decision):
    """`graph.invoke` returns this as a plain dict."""

    verdicts: dict[str, Verdict] = {}
    engine: str = "geometry"
    """Who decided: "geometry", "model" or "plugin"."""
    rounds: int = 0
    notes: list[Text] = []
    usage: Usage = Usage()
    failures: list[Failure] = []
