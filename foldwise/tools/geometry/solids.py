"""Convex polyhedra, and the kinds of them that puzzles use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import combinations, product

import numpy as np

from foldwise.tools.geometry.tolerances import EXACT

Faces = tuple[tuple[int, ...], ...]
"""Each face's vertex indices, anticlockwise as seen from outside."""
Side = tuple[int, int]
"""A face and the position in it of the vertex where the side starts."""


@cache
def across(faces: Faces) -> dict[Side, Side]:
    """For each side of each face, the side of the neighbour that is glued to it."""
    sides = {(face[k], face[(k + 1) % len(face)]): (f, k) for f, face in enumerate(faces) for k in range(len(face))}
    return {side: sides[end, start] for (start, end), side in sides.items()}


@cache
def adjacent(faces: Faces) -> tuple[tuple[int, int], ...]:
    """The pairs of faces that share an edge."""
    return tuple(sorted({(f, g) for (f, _), (g, _) in across(faces).items() if f < g}))


def flatten(faces: Faces, vertices: np.ndarray) -> list[np.ndarray]:
    """Each face in its own plane, first side along +x. Vertices (..., V, 3) give complex corners (..., n)."""
    widest = max(map(len, faces))
    points = vertices[..., [(face * widest)[:widest] for face in faces], :]
    points = points - points[..., :1, :]
    squares = (points * points).sum(-1)
    x = (points * points[..., 1:2, :]).sum(-1) / np.sqrt(squares[..., 1:2])
    flat = x + 1j * np.sqrt(np.maximum(squares - x * x, 0)) * (np.arange(widest) > 1)
    return [flat[..., f, : len(face)] for f, face in enumerate(faces)]


@dataclass(frozen=True, eq=False)
class Solid:
    """Any convex polyhedron, with vertices (V, 3)."""

    vertices: np.ndarray
    faces: Faces

    @cached_property
    def normals(self) -> np.ndarray:
        """Outward unit normals, (F, 3)."""
        a, b, c = (self.vertices[[face[k] for face in self.faces]] for k in range(3))
        normals = np.cross(b - a, c - a)
        return normals / np.linalg.norm(normals, axis=1, keepdims=True)

    @cached_property
    def flat_faces(self) -> list[np.ndarray]:
        return flatten(self.faces, self.vertices)

    @cached_property
    def opposite(self) -> list[tuple[int, int]]:
        """The pairs of parallel faces."""
        facing = self.normals @ self.normals.T
        return [(f, g) for f, g in combinations(range(len(self.faces)), 2) if facing[f, g] < EXACT - 1]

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


@dataclass(frozen=True)
class Kind:
    """Solids with the same faces, and proportions given by a few edge lengths beside one of length 1."""

    faces: Faces
    vertices: Callable[[np.ndarray], np.ndarray]
    """Shapes (..., k) to vertices (..., V, 3)."""
    typical: tuple[float, ...] = ()
    """A shape with no accidental symmetry."""
    limits: tuple[tuple[float, float], ...] = ()
    """The range of each length that we read."""


def _ring(n: int) -> np.ndarray:
    """A regular polygon with unit sides in the plane z = 0."""
    angles = 2 * np.pi * np.arange(n) / n
    return np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=1) / (2 * np.sin(np.pi / n))


def _stretched(vertices: np.ndarray, *axes: int) -> Callable[[np.ndarray], np.ndarray]:
    """Vertices whose `axes` are scaled by the shape."""

    def build(shape: np.ndarray) -> np.ndarray:
        scale = np.ones((*shape.shape[:-1], 1, 3))
        scale[..., 0, list(axes)] = shape
        return vertices * scale

    return build


def _prism(base: np.ndarray, axes: tuple[int, ...], typical: tuple[float, ...], limit: float = 4.0) -> Kind:
    n = len(base)
    walls = tuple((k, (k + 1) % n, n + (k + 1) % n, n + k) for k in range(n))
    faces = (tuple(reversed(range(n))), tuple(range(n, 2 * n)), *walls)
    vertices = np.concatenate([base, base + (0, 0, 1)])
    return Kind(faces, _stretched(vertices, *axes), typical, ((1 / limit, limit),) * len(axes))


def _pyramid(n: int) -> Kind:
    """Its shape is the length of a slanting edge."""
    base = _ring(n)
    radius = float(base[0, 0])
    raised = _stretched(np.concatenate([base, [(0, 0, 1)]]), 2)
    faces = (tuple(reversed(range(n))), *((k, (k + 1) % n, n) for k in range(n)))
    return Kind(faces, lambda slant: raised(np.sqrt(slant**2 - radius**2)), (1.7 * radius + 0.2,), ((1.1 * radius, 3),))


def _fixed(kind: Kind, *shape: float) -> Kind:
    return Kind(kind.faces, _stretched(kind.vertices(np.array(shape))))


def _octahedron() -> Kind:
    vertices = np.concatenate([np.eye(3), -np.eye(3)]) / np.sqrt(2)
    faces = tuple((x, y, z) if (x + y + z) % 2 else (x, z, y) for x, y, z in product((0, 3), (1, 4), (2, 5)))
    return Kind(faces, _stretched(vertices))


_CUBOID = _prism(np.array([(0.0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]), (1, 2), (1.4, 0.65))

KINDS: dict[str, Kind] = {
    "cube": _fixed(_CUBOID, 1, 1),
    "tetrahedron": _fixed(_pyramid(3), 1),
    "octahedron": _octahedron(),
    "cuboid": _CUBOID,
    "triangular_pyramid": _pyramid(3),
    "square_pyramid": _pyramid(4),
    "pentagonal_pyramid": _pyramid(5),
    "hexagonal_pyramid": _pyramid(6),
    "triangular_prism": _prism(_ring(3), (2,), (1.3,)),
    "right_triangular_prism": _prism(np.array([(0.0, 0, 0), (1, 0, 0), (0, 1, 0)]), (1, 2), (0.75, 1.4), limit=3),
    "pentagonal_prism": _prism(_ring(5), (2,), (1.3,)),
    "hexagonal_prism": _prism(_ring(6), (2,), (1.3,)),
}


def make_solid(kind: str, shape: Sequence[float] | None = None) -> Solid:
    """A solid of one of the `KINDS`, centred on the origin."""
    return _make_solid(kind, None if shape is None else tuple(shape))


@lru_cache(maxsize=64)
def _make_solid(kind: str, shape: tuple[float, ...] | None) -> Solid:
    family = KINDS[kind]
    vertices = family.vertices(np.array(family.typical if shape is None else shape, dtype=float))
    return Solid(vertices - vertices.mean(axis=0), family.faces)


def solid_name(kind: str) -> str:
    return kind.replace("_", " ")
