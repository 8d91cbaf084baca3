"""What a sentence is about. Panels and models carry the same keys, so choosing the sentence lights them all."""

from dataclasses import dataclass
from typing import Any, Literal

from foldwise.schema.reason import Reason

Term = Literal[
    "",
    "Opposite faces",
    "Adjacent faces",
    "Shared edge",
    "Shared corner",
    "Clockwise order",
    "Front view",
    "Left view",
    "Right view",
    "Top view",
]
"""What teachers call the method."""
VIEW_TERMS: dict[str, Term] = {"front": "Front view", "left": "Left view", "right": "Right view", "top": "Top view"}
Rows = list[list[float]]
"""A way to look at a model: the directions in it that point right, up and toward the viewer."""


@dataclass
class Pointer:
    keys: list[str]
    term: Term = ""
    look: Rows | None = None
    """Without it, a model turns to wherever the keys show best."""


def facts_of(sentence: str) -> dict[str, Any]:
    """Empty for someone else's words."""
    return sentence.params if isinstance(sentence, Reason) else {}


def face(name: object, of: str = "") -> str:
    """`of` tells apart the figures that each have names of their own."""
    return _key("face", of, [name])


def edge(first: object, second: object, of: str = "") -> str:
    """By the faces on its two sides."""
    return _key("edge", of, [first, second])


def corner(*faces: object, of: str = "") -> str:
    """By all the faces that meet there."""
    return _key("corner", of, list(faces))


def cube(x: int, y: int, z: int, of: str = "") -> str:
    return f"cube:{of}:{x},{y},{z}"


def place(of: str) -> str:
    """The one ringed place on a figure."""
    return _key("place", of, [])


def _key(kind: str, of: str, names: list[object]) -> str:
    return f"{kind}:{of}:{'|'.join(sorted(map(str, names)))}"
