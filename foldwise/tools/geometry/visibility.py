"""The sets of faces of a convex solid that can be seen together."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from foldwise.tools.geometry.mesh import Solid, across
from foldwise.tools.geometry.placements import Placement, loose_placements
from foldwise.tools.geometry.tolerances import EXACT, TOLERANCES

Edges = list[tuple[int, int]]


@dataclass(frozen=True)
class Aspect:
    """Faces seen together. Corners and edges are in vertex indices."""

    faces: tuple[int, ...]
    silhouette: list[int]
    """Anticlockwise."""
    inner: list[int]
    creases: Edges
    """Edges between two visible faces."""
    hidden: Edges
    """Edges between two faces at the back."""
    period: int
    """After so many corners of the silhouette, a symmetry repeats the aspect."""
    flat: bool
    """Whether the silhouette lies in one plane."""


def _aspect(solid: Solid, visible: tuple[int, ...], symmetries: list[Placement]) -> Aspect:
    onward, creases, hidden = dict[int, int](), Edges(), Edges()
    for (f, k), (g, j) in across(solid.faces).items():
        edge = solid.faces[f][k], solid.faces[g][j]
        if f in visible and g not in visible:
            onward[edge[0]] = edge[1]
        elif f < g and (f in visible) == (g in visible):
            (creases if f in visible else hidden).append(edge)
    silhouette = [min(onward)]
    while len(silhouette) < len(onward):
        silhouette.append(onward[silhouette[-1]])
    inner = sorted({vertex for f in visible for vertex in solid.faces[f]} - set(silhouette))
    repeats = sum(all(to.faces[f] in visible for f in visible) for to in symmetries)
    # Two triangles look the same from either end of their crease.
    period = 2 if len(silhouette) == 2 * len(visible) == 4 else len(silhouette) // repeats
    flat = np.linalg.matrix_rank(solid.vertices[silhouette] - solid.vertices[silhouette[0]], EXACT) < 3
    return Aspect(visible, silhouette, inner, creases, hidden, period, bool(flat))


@lru_cache(maxsize=64)
def aspects(solid: Solid) -> list[Aspect]:
    """Those of two or more faces, fullest first. One stands for all that a stretch of the solid makes alike."""
    basis = np.insert(solid.vertices, 3, 1, axis=1)
    stretched = basis @ np.linalg.pinv(basis)
    symmetries = [
        to
        for to in loose_placements(solid.faces)
        if np.allclose(stretched @ (moved := basis[list(to.vertices)]), moved, atol=EXACT)
    ]
    directions = np.random.default_rng(0).normal(size=(600, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    seen = np.concatenate([directions @ solid.normals.T > bar for bar in (0, TOLERANCES.edge_on)])
    shown = [np.flatnonzero(row).tolist() for row in np.unique(seen, axis=0) if row.sum() > 1]
    distinct = dict.fromkeys(min(tuple(sorted(to.faces[f] for f in faces)) for to in symmetries) for faces in shown)
    return [_aspect(solid, visible, symmetries) for visible in sorted(distinct, key=len, reverse=True)]
