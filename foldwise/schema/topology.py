"""How the faces of a net meet once it is folded. Faces go by their number on the net."""

from pydantic import BaseModel


class Topology(BaseModel):
    solid: str
    faces: dict[int, str]
    """A short description of each face."""
    adjacent: list[tuple[int, int]] = []
    opposite: list[tuple[int, int]] = []
    corners: list[list[int]] = []
    """The faces around each vertex, clockwise as seen from outside."""
