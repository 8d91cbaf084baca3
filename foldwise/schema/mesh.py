"""A solid as corners and faces."""

from pydantic import BaseModel

Faces = tuple[tuple[int, ...], ...]
"""Each face's vertex indices, anticlockwise as seen from outside."""


class Mesh(BaseModel, frozen=True):
    vertices: tuple[tuple[float, float, float], ...]
    """About the origin, with edges of about unit length."""
    faces: Faces
