"""Glue tabs and slits, for a net that is cut out. Lengths are points on the page."""

from itertools import islice

import numpy as np

from foldwise.schema.scene import Reading
from foldwise.tools.geometry.catalogue import solid_of
from foldwise.tools.geometry.irregular_faces import depths, inset, overlap
from foldwise.tools.geometry.mesh import across
from foldwise.tools.geometry.nets import Hinges
from foldwise.tools.geometry.polygons import following
from foldwise.tools.render.marks import area

Cut = tuple[int, complex, complex]
"""A face, and the ends of one of its sides."""


def seams_of(reading: Reading, faces: dict[int, np.ndarray], hinges: Hinges) -> list[list[Cut]]:
    """Each two cuts that join."""
    return [
        [(face, faces[face][side], following(faces[face])[side]) for face, side in ((f, k), (g, j))]
        for (f, k), (g, j) in across(solid_of(reading).faces).items()
        if f < g and (f, g) not in hinges
    ]


def tabs_for(seams: list[list[Cut]], faces: dict[int, np.ndarray], crowded: bool) -> list[np.ndarray]:
    """A glue tab for each seam. On a `crowded` net it goes on the side that has room, if either has."""

    def tab(face: int, start: complex, end: complex) -> np.ndarray:
        along = (end - start) / abs(end - start) * min(16, abs(end - start) / 5)
        out = along * -1j * np.sign(area(faces[face]))
        return np.array([start, start + 1.5 * along + out, end - 1.5 * along + out, end])

    tabs: list[np.ndarray] = []
    for seam in seams:
        both = (tab(*cut) for cut in seam)
        free = (t for t in both if not crowded or not any(overlap(inset(t, 0.5), p) for p in (*faces.values(), *tabs)))
        tabs += islice(free, 1)
    return tabs


def is_slit(cut: Cut, faces: dict[int, np.ndarray]) -> bool:
    """Whether another face touches it, so that it would pass for a fold."""
    face, start, end = cut
    along = start + np.linspace(0.1, 0.9, 5) * (end - start)
    return any(depths(along, corners).max() > -0.5 for other, corners in faces.items() if other != face)
