"""The geometry of a mesh: how its faces meet, and where they lie."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np
from propcache import cached_property

from foldwise.schema.mesh import Faces, Mesh
from foldwise.tools.geometry.tolerances import EXACT, TOLERANCES

Side = tuple[int, int]
"""A face and the position in it of the vertex where the side starts."""


@lru_cache(maxsize=256)
def across(faces: Faces) -> dict[Side, Side]:
    """For each side of each face, the side of the neighbour that is glued to it."""
    sides = {(face[k], face[(k + 1) % len(face)]): (f, k) for f, face in enumerate(faces) for k in range(len(face))}
    return {side: sides[end, start] for (start, end), side in sides.items()}


@lru_cache(maxsize=256)
def adjacent(faces: Faces) -> tuple[tuple[int, int], ...]:
    """The pairs of faces that share an edge."""
    return tuple(sorted({(f, g) for (f, _), (g, _) in across(faces).items() if f < g}))


@lru_cache(maxsize=256)
def _padded(faces: Faces) -> np.ndarray:
    """Smaller faces go round again."""
    widest = max(map(len, faces))
    return np.array([(face * widest)[:widest] for face in faces])


def flatten(faces: Faces, vertices: np.ndarray) -> list[np.ndarray]:
    """Each convex face in its own plane, first side along +x. Vertices (..., V, 3) give complex corners (..., n)."""
    points = vertices.take(_padded(faces), axis=-2)
    points = points - points[..., :1, :]
    squares = (points * points).sum(-1)
    x = (points * points[..., 1:2, :]).sum(-1) / np.sqrt(squares[..., 1:2])
    flat = x + 1j * np.sqrt(np.maximum(squares - x * x, 0)) * (np.arange(x.shape[-1]) > 1)
    return [flat[..., f, : len(face)] for f, face in enumerate(faces)]


@dataclass(frozen=True, eq=False)
class Solid:
    """A mesh as arrays, with vertices (V, 3), and what follows from them."""

    vertices: np.ndarray
    faces: Faces

    @cached_property
    def mesh(self) -> Mesh:
        return Mesh(vertices=self.vertices.tolist(), faces=self.faces)

    @cached_property
    def normals(self) -> np.ndarray:
        """Outward unit normals, (F, 3)."""
        rings = (self.vertices[list(face)] for face in self.faces)
        normals = np.array([np.cross(ring, np.roll(ring, -1, axis=0)).sum(axis=0) for ring in rings])
        return normals / np.linalg.norm(normals, axis=1, keepdims=True)

    @cached_property
    def flat_faces(self) -> list[np.ndarray]:
        """Each face in its own plane, first side along +x, whether it is convex or not."""
        flat = flatten(self.faces, self.vertices)
        for corners, face, normal in zip(flat, self.faces, self.normals, strict=True):
            points = self.vertices[list(face)] - self.vertices[face[0]]
            corners.imag *= np.where(points @ np.cross(normal, points[1]) < -EXACT, -1, 1)
        return flat

    @cached_property
    def hollow(self) -> float:
        """How far a vertex stands out beyond a face's plane, at most: 0 if it is convex."""
        heights = self.normals @ self.vertices.T
        return float(max(row.max() - row[list(face)].mean() for row, face in zip(heights, self.faces, strict=True)))

    @cached_property
    def volume(self) -> float:
        """Negative if the faces run the wrong way round."""
        fans = [(face[0], *face[k : k + 2]) for face in self.faces for k in range(1, len(face) - 1)]
        return float(np.linalg.det(self.vertices[fans]).sum() / 6)

    @cached_property
    def mirrored(self) -> "Solid":
        """Its mirror image. Each face keeps its index and its first vertex."""
        return Solid(self.vertices * (-1, 1, 1), tuple((face[0], *face[:0:-1]) for face in self.faces))

    @cached_property
    def opposite(self) -> list[tuple[int, int]]:
        """The pairs of parallel faces that look in opposite directions."""
        facing = self.normals @ self.normals.T
        return [(f, g) for f, g in combinations(range(len(self.faces)), 2) if facing[f, g] < -TOLERANCES.parallel]

    @cached_property
    def corners(self) -> list[list[int]]:
        """For each vertex, the faces around it, clockwise as seen from outside."""
        rings = []
        for vertex in range(len(self.vertices)):
            side = next((f, face.index(vertex)) for f, face in enumerate(self.faces) if vertex in face)
            ring: list[int] = []
            while side[0] not in ring:
                ring.append(side[0])
                neighbour = across(self.faces)[side][0]
                side = neighbour, self.faces[neighbour].index(vertex)
            rings.append(ring)
        return rings
