"""What can be seen on the options, before any judgement."""

from typing import Literal

from pydantic import BaseModel

TextureType = Literal["asymmetric", "linear", "periodic", "symmetric", "random"]
"""The paper's five. A plain face counts as symmetric."""


class FaceClue(BaseModel):
    name: str
    """Where the face is in the view ("top", "left", ...): one word, unique within its option. Questions use it."""
    net_face: int | None = None
    """The number of the net's face that it looks most like."""
    texture: TextureType
    description: str = ""
    directional: bool = True
    """Whether turning the pattern would show."""
    edges: dict[str, str] = {}
    """For each neighbouring face's name, how the pattern lies against the edge shared with it."""


class Difference(BaseModel):
    """Two options that show the same faces in different ways."""

    options: list[str]
    net_faces: list[int] = []
    description: str


class Clues(BaseModel):
    options: dict[str, list[FaceClue]] = {}
    differences: list[Difference] = []
