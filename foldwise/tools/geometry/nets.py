"""Unfolding. Flat points are complex numbers, y up, with the solid's outside facing the viewer."""

from functools import cache
from itertools import combinations

import numpy as np

from foldwise.schema.mesh import Faces
from foldwise.tools.geometry.catalogue import make_solid
from foldwise.tools.geometry.mesh import Side, Solid, across, adjacent
from foldwise.tools.geometry.placements import face_symmetries

Hinges = tuple[tuple[int, int], ...]
"""The pairs of faces that stay joined: a spanning tree of the solid's faces."""


def _is_tree(pairs: Hinges) -> bool:
    group = list(range(len(pairs) + 1))
    for f, g in pairs:
        kept, merged = group[f], group[g]
        if kept == merged:
            return False
        group = [kept if member == merged else member for member in group]
    return True


@cache
def nets_of(kind: str) -> tuple[Hinges, ...]:
    """Hinges for each net of a kind of solid, but for turns and mirror images: 11 for a cube, 54 for a cuboid."""
    solid = make_solid(kind)
    pairs = adjacent(solid.faces)
    images = [{(f, g): (min(to[f], to[g]), max(to[f], to[g])) for f, g in pairs} for to in face_symmetries(solid)]
    seen, nets = set[Hinges](), []
    for hinges in combinations(pairs, len(solid.faces) - 1):
        if hinges not in seen and _is_tree(hinges):
            nets.append(hinges)
            seen.update(tuple(sorted(image[pair] for pair in hinges)) for image in images)
    return tuple(nets)


@cache
def folds(faces: Faces, hinges: Hinges) -> tuple[tuple[Side, Side], ...]:
    """Each hinge as the parent's side and the child's, parents first, from face 0."""
    order, reached = [], [0]
    for f in reached:
        for k in range(len(faces[f])):
            g, j = across(faces)[f, k]
            if g not in reached and (min(f, g), max(f, g)) in hinges:
                order.append(((f, k), (g, j)))
                reached.append(g)
    return tuple(order)


def lay_out(faces: Faces, hinges: Hinges, flat: list[np.ndarray]) -> list[np.ndarray]:
    """Join flat faces (..., n) along the hinges. Leading axes hold several shapes of one kind."""
    laid = list(flat)
    for (f, k), (g, j) in folds(faces, hinges):
        start, end = laid[f][..., (k + 1) % len(faces[f]), None], laid[f][..., k, None]
        own_start, own_end = flat[g][..., j, None], flat[g][..., (j + 1) % len(faces[g]), None]
        laid[g] = start + (flat[g] - own_start) * ((end - start) / (own_end - own_start))
    return laid


def unfold(solid: Solid, hinges: Hinges) -> list[np.ndarray]:
    """Each face's corners in the plane, in the order of `solid.faces`."""
    return lay_out(solid.faces, hinges, solid.flat_faces)


@cache
def outline(faces: Faces, hinges: Hinges) -> tuple[Side, ...]:
    """The cut sides, anticlockwise around the net."""
    joined = {side for fold in folds(faces, hinges) for side in fold}
    side = next(side for side in across(faces) if side not in joined)
    sides: list[Side] = []
    while side not in sides:
        if side in joined:
            side = across(faces)[side]
        else:
            sides.append(side)
        side = side[0], (side[1] + 1) % len(faces[side[0]])
    return tuple(sides)
