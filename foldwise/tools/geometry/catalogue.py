"""The kinds of solid that puzzles commonly use. The catalogue names them, and proposes them to the fitting."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from foldwise.schema.mesh import Faces
from foldwise.schema.scene import Reading
from foldwise.tools.geometry.mesh import Solid
from foldwise.tools.geometry.polygons import bends
from foldwise.tools.geometry.shapes import shape_name
from foldwise.tools.geometry.tolerances import TOLERANCES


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


def ring(n: int) -> np.ndarray:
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


def prism(base: np.ndarray, axes: tuple[int, ...], typical: tuple[float, ...], limit: float = 4.0) -> Kind:
    n = len(base)
    walls = tuple((k, (k + 1) % n, n + (k + 1) % n, n + k) for k in range(n))
    faces = (tuple(reversed(range(n))), tuple(range(n, 2 * n)), *walls)
    vertices = np.concatenate([base, base + (0, 0, 1)])
    return Kind(faces, _stretched(vertices, *axes), typical, ((1 / limit, limit),) * len(axes))


def pyramid(n: int) -> Kind:
    """Its shape is the length of a slanting edge."""
    base = ring(n)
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


_CUBOID = prism(np.array([(0.0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]), (1, 2), (1.4, 0.65))

KINDS: dict[str, Kind] = {
    "cube": _fixed(_CUBOID, 1, 1),
    "tetrahedron": _fixed(pyramid(3), 1),
    "octahedron": _octahedron(),
    "cuboid": _CUBOID,
    "triangular_pyramid": pyramid(3),
    "square_pyramid": pyramid(4),
    "pentagonal_pyramid": pyramid(5),
    "hexagonal_pyramid": pyramid(6),
    "triangular_prism": prism(ring(3), (2,), (1.3,)),
    "right_triangular_prism": prism(np.array([(0.0, 0, 0), (1, 0, 0), (0, 1, 0)]), (1, 2), (0.75, 1.4), limit=3),
    "pentagonal_prism": prism(ring(5), (2,), (1.3,)),
    "hexagonal_prism": prism(ring(6), (2,), (1.3,)),
}


def make_solid(kind: str, shape: Sequence[float] | None = None) -> Solid:
    """A solid of one of the `KINDS`, centred on the origin."""
    return _make_solid(kind, None if shape is None else tuple(shape))


@lru_cache(maxsize=64)
def _make_solid(kind: str, shape: tuple[float, ...] | None) -> Solid:
    family = KINDS[kind]
    vertices = family.vertices(np.array(family.typical if shape is None else shape, dtype=float))
    return Solid(vertices - vertices.mean(axis=0), family.faces)


def kind_of(solid: Solid) -> str | None:
    """The first kind that has faces like this solid's, as nearly as a drawing gives them."""
    own = _faces_by_name(solid)
    return next((kind for kind in KINDS if _faces_by_name(make_solid(kind)) == own), None)


@lru_cache(maxsize=64)
def _faces_by_name(solid: Solid) -> list[str]:
    """The catalogue's pentagons and hexagons are regular, and those of a house or a chamfered block are not."""
    uneven = (len(face) > 4 and np.ptp(bends(face)) > TOLERANCES.regular for face in solid.flat_faces)
    names = (shape_name(face).replace("square", "rectangle") for face in solid.flat_faces)
    return sorted("uneven" if is_uneven else name for name, is_uneven in zip(names, uneven, strict=True))


def solid_of(reading: Reading) -> Solid:
    """Its mesh. A reading without one, as from a plug-in or an older checkpoint, stands for the kind that it names."""
    mesh = reading.mesh
    return _from_mesh(mesh.vertices, mesh.faces) if mesh else make_solid(reading.solid, reading.shape or None)


@lru_cache(maxsize=64)
def _from_mesh(vertices: tuple[tuple[float, float, float], ...], faces: Faces) -> Solid:
    return Solid(np.array(vertices), faces)


def typical_of(reading: Reading) -> Solid:
    """The solid in the usual proportions of its kind, or as it is if the catalogue does not know it."""
    solid, kind = solid_of(reading), KINDS.get(reading.solid)
    return make_solid(reading.solid) if kind and kind.faces == solid.faces else solid
