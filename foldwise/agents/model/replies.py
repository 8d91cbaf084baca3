"""What models are asked to reply. Every field is required and there are no maps, as strict schemas demand.

Observations come before results, so that a model writes them first.
"""

from typing import Literal

from pydantic import BaseModel

from foldwise.schema.clue import TextureType
from foldwise.tools.geometry.catalogue import KINDS

SolidName = Literal[(*KINDS, "other")]  # type: ignore[valid-type]
Outcome = Literal["match", "mismatch", "unsure"]


class OptionList(BaseModel):
    labels: list[str]


class NetQuery(BaseModel):
    solid: SolidName  # type: ignore[valid-type]
    face_count: int
    layout: str


class NetFace(BaseModel):
    number: int
    pattern: str


class FoldedNet(BaseModel):
    figure: str
    solid: str
    faces: list[NetFace]
    adjacent: list[list[int]]
    opposite: list[list[int]]
    corners: list[list[int]]


class FoldedNets(BaseModel):
    nets: list[FoldedNet]


class OptionCheck(BaseModel):
    option: str
    evidence: str
    net_faces: list[int]
    result: Outcome


class TextureChecks(BaseModel):
    checks: list[OptionCheck]


class TopologyChecks(TextureChecks):
    pass


class PatternChecks(TextureChecks):
    pass


class SeenEdge(BaseModel):
    neighbour: str
    relation: str


class SeenFace(BaseModel):
    name: str
    net_face: int | None
    description: str
    directional: bool
    texture: TextureType
    edges: list[SeenEdge]


class SeenOption(BaseModel):
    option: str
    faces: list[SeenFace]


class SeenDifference(BaseModel):
    options: list[str]
    net_faces: list[int]
    description: str


class SeenClues(BaseModel):
    options: list[SeenOption]
    differences: list[SeenDifference]


class WrittenQuestion(BaseModel):
    template: str
    option: str
    face: str
    neighbour: str
    other: str | None


class Checklist(BaseModel):
    questions: list[WrittenQuestion]


class Answer(BaseModel):
    question: int
    evidence: str
    net_faces: list[int]
    result: Outcome


class Answers(BaseModel):
    answers: list[Answer]


class Conclusion(BaseModel):
    rationale: str
    answer: str | None
