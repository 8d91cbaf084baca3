"""The ways to lay a solid onto itself. Each one places a view's faces on the folded net."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from foldwise.schema.mesh import Faces
from foldwise.tools.geometry.mesh import Solid, across
from foldwise.tools.geometry.tolerances import EXACT


@dataclass(frozen=True)
class Placement:
    """Face `f` lands on `faces[f]`, and its corner `k` on corner `turns[f] + k` (`turns[f] - k` if mirrored)."""

    vertices: tuple[int, ...]
    faces: tuple[int, ...]
    turns: tuple[int, ...]
    mirrored: bool


def _spread(faces: Faces, onto: Faces, target: int, turn: int, mirrored: bool) -> Placement | None:
    """Extend a placement of face 0 across shared edges, if the solids allow it."""
    landed, queue, vertices = {0: (target, turn)}, [0], dict[int, int]()
    step = -1 if mirrored else 1
    for f in queue:
        g, turn = landed[f]
        n = len(faces[f])
        if len(onto[g]) != n:
            return None
        for k in range(n):
            corner = (turn + step * k) % n
            if vertices.setdefault(faces[f][k], onto[g][corner]) != onto[g][corner]:
                return None
            neighbour, side = across(faces)[f, k]
            if neighbour not in landed:
                image, image_side = across(onto)[g, (corner - mirrored) % n]
                landed[neighbour] = image, (image_side + mirrored - step * side) % len(onto[image])
                queue.append(neighbour)
    images, turns = zip(*(landed[f] for f in range(len(faces))), strict=True)
    return Placement(tuple(vertices[v] for v in range(len(vertices))), images, turns, mirrored)


@lru_cache(maxsize=256)
def loose_placements(faces: Faces, mirrored: bool = False) -> tuple[Placement, ...]:
    """Placements that keep how the faces meet, whatever their proportions. The identity comes first."""
    found = (_spread(faces, faces, g, turn, mirrored) for g, face in enumerate(faces) for turn in range(len(face)))
    return tuple(placement for placement in found if placement)


@lru_cache(maxsize=256)
def correspondence(faces: Faces, onto: Faces) -> Placement | None:
    """One way to lay a solid on another whose faces meet in the same way, if they do."""
    if sorted(map(len, faces)) != sorted(map(len, onto)):
        return None
    found = (_spread(faces, onto, g, turn, False) for g, face in enumerate(onto) for turn in range(len(face)))
    return next(filter(None, found), None)


@lru_cache(maxsize=64)
def placements(solid: Solid, mirrored: bool = False) -> list[Placement]:
    """Placements that also keep every length: 24 for a cube, 4 for a cuboid."""
    distances = np.linalg.norm(solid.vertices[:, None] - solid.vertices, axis=-1)
    return [
        placement
        for placement in loose_placements(solid.faces, mirrored)
        if np.allclose(distances[np.ix_(placement.vertices, placement.vertices)], distances, atol=EXACT)
    ]


def face_symmetries(solid: Solid) -> list[tuple[int, ...]]:
    """Where the faces go under each rotation and reflection."""
    return [placement.faces for mirrored in (False, True) for placement in placements(solid, mirrored)]
