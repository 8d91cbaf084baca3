"""Why flat pieces fold into no solid, in terms of the numbers that they are shown with."""

import numpy as np

from foldwise.schema.reason import Reason
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.catalogue import make_solid

Pieces = list[tuple[int, np.ndarray]]
"""In reading order, which numbers them from 1: the face that each lands on, and its corners."""

_SAME_POINT = 0.25
"""Corners are one point when they are within this share of the shortest side."""


def flaw_of(pieces: Pieces, kind: str) -> Reason | None:
    solid, faces, is_cube = make_solid(kind), [face for face, _ in pieces], kind == "cube"
    if len(pieces) != len(solid.faces):
        code = "wrong_square_count" if is_cube else "wrong_face_count"
        return Reason(code, count=len(pieces), solid=kind, needed=len(solid.faces))
    corner, numbers = _busiest_corner([corners for _, corners in pieces])
    if len(numbers) > max(map(len, solid.corners)):
        return Reason("four_squares_meet" if is_cube else "faces_meet", faces=numbers, solid=kind, corner=corner)
    for k, face in enumerate(faces):
        if face in faces[:k]:
            return Reason("squares_overlap" if is_cube else "faces_overlap", a=faces.index(face) + 1, b=k + 1)
    return None


def _busiest_corner(outlines: list[np.ndarray]) -> tuple[int, list[int]]:
    """The point that the most pieces share, as a corner of the first of them, and their numbers."""
    corners = np.concatenate(outlines)
    owners = np.repeat(np.arange(1, len(outlines) + 1), list(map(len, outlines)))
    shortest = min(abs(polygons.following(outline) - outline).min() for outline in outlines)
    together = abs(corners[:, None] - corners) < _SAME_POINT * shortest
    busiest = np.flatnonzero(together[together.sum(axis=1).argmax()])
    return int(busiest[0] - np.searchsorted(owners, owners[busiest[0]])), owners[busiest].tolist()
