"""The sets of faces that can be seen together."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from foldwise.schema.mesh import Faces
from foldwise.tools.geometry.catalogue import KINDS, make_solid
from foldwise.tools.geometry.mesh import across
from foldwise.tools.geometry.placements import loose_placements

_DIRECTIONS = 600
_LEAST_SHARE = 0.004
"""An aspect seen from a smaller share of all directions is a sliver that nobody draws."""


@dataclass(frozen=True)
class Aspect:
    """Faces seen together. Everything but `faces` is in vertex indices."""

    faces: tuple[int, ...]
    rim: tuple[int, ...]
    """The silhouette, anticlockwise."""
    inner: tuple[int, ...]
    creases: tuple[tuple[int, int], ...]
    """Edges between two visible faces."""
    hidden: tuple[tuple[int, int], ...]
    """Edges between two faces at the back."""


def _aspect(faces: Faces, visible: tuple[int, ...]) -> Aspect:
    onward, creases, hidden = dict[int, int](), list[tuple[int, int]](), list[tuple[int, int]]()
    for (f, k), (g, j) in across(faces).items():
        edge = faces[f][k], faces[g][j]
        if f in visible and g not in visible:
            onward[edge[0]] = edge[1]
        elif f < g and (f in visible) == (g in visible):
            (creases if f in visible else hidden).append(edge)
    rim = [min(onward)]
    while len(rim) < len(onward):
        rim.append(onward[rim[-1]])
    inner = sorted({vertex for f in visible for vertex in faces[f]} - set(rim))
    return Aspect(visible, tuple(rim), tuple(inner), tuple(creases), tuple(hidden))


@cache
def aspects(kind: str) -> tuple[Aspect, ...]:
    """One aspect of two or more faces for each class that placements turn into each other."""
    family = KINDS[kind]
    directions = np.random.default_rng(0).normal(size=(_DIRECTIONS, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    counts: dict[tuple[int, ...], int] = {}
    normals = make_solid(kind).normals
    # The second bar stands for a camera close by, which loses the faces that are nearly edge-on.
    seen = np.concatenate([directions @ normals.T > bar for bar in (0, 0.15)])
    for row, count in zip(*np.unique(seen, axis=0, return_counts=True), strict=True):
        if row.sum() > 1:
            shown = np.flatnonzero(row)
            visible = min(tuple(sorted(to.faces[f] for f in shown)) for to in loose_placements(family.faces))
            counts[visible] = counts.get(visible, 0) + count
    return tuple(_aspect(family.faces, visible) for visible, n in counts.items() if n > _LEAST_SHARE * len(seen))
