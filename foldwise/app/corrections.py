"""Corners that the user has moved, applied to what the reader found."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import BaseModel, FiniteFloat

from foldwise.agents.pages import labelled
from foldwise.agents.roles import Reader
from foldwise.schema.case import Case
from foldwise.schema.errors import PuzzleError
from foldwise.schema.reason import Reason
from foldwise.schema.scene import CURVED, POLYHEDRON, REFERENCE, Figure, Point, Reading, Scene
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.points import point, rounded
from foldwise.tools.vision import store

_SAME_CORNER = 1.5
"""Pixels. The faces around a corner each carry their own copy of it."""
_LIKE_CORNER = 4.0
"""Pixels. Two readings of one figure place a corner as far apart as this."""
_VOUCHED = 0.3
"""The misfit of a reading whose corners a person has checked, at most."""


class Move(BaseModel):
    figure: str
    """`REFERENCE` or an option's label."""
    start: tuple[FiniteFloat, FiniteFloat]
    """Where the corner was read."""
    end: tuple[FiniteFloat, FiniteFloat]


@dataclass(frozen=True)
class Wireframe:
    """A reading as corners to take hold of, and faces as indices into them."""

    corners: list[Point]
    faces: list[list[int]]


class CorrectingReader:
    def __init__(self, reader: Reader, moves: Sequence[Move]) -> None:
        self._reader, self._moves = reader, moves
        self.uncorrected: Scene | None = None

    def read(self, case: Case) -> Scene | str:
        found = self._reader.read(case)
        if isinstance(found, str):
            return found
        # Moves name the figures as the user sees them.
        self.uncorrected = labelled(Scene.model_validate(found), case)
        scene = self.uncorrected.model_copy(deep=True)
        for label in dict.fromkeys(move.figure for move in self._moves):
            reading = editable(self.uncorrected, label)
            if reading is None:
                raise PuzzleError(_READ_ANEW)
            figure = figures_of(scene)[label]
            moves = [move for move in self._moves if move.figure == label]
            # A view is read anew for each net's solid, and the other nets need their readings.
            is_shared = reading.solid == POLYHEDRON and not scene.is_net(label)
            others = [_following(each, moves) for each in figure.readings if is_shared and each.mesh != reading.mesh]
            figure.readings = [_moved(figure, reading, moves), *others]
            corners = np.array([corner for patch in figure.readings[0].patches for corner in patch.corners])
            low, high = np.minimum(corners.min(axis=0), figure.box[:2]), np.maximum(corners.max(axis=0), figure.box[2:])
            figure.box = int(low[0]), int(low[1]), int(high[0]), int(high[1])
        if self._moves:
            case.notes.append(Reason("corners_by_hand"))
        return scene


_READ_ANEW = "The figures are read differently now. Reset the corners and solve again."


def figures_of(scene: Scene) -> dict[str, Figure]:
    return ({REFERENCE: scene.reference} if scene.reference else {}) | scene.options


def editable(scene: Scene, label: str) -> Reading | None:
    """The reading to correct. A view that was not read starts from another option's, fitted to its own box."""
    figure = figures_of(scene).get(label)
    if figure and figure.readings:
        return figure.readings[0] if _has_corners(figure) else None
    model = next(filter(_has_corners, scene.options.values()), None)
    if figure is None or model is None or figure is not scene.view(label) or label == REFERENCE or scene.compares_nets:
        return None
    reading = model.readings[0].model_copy(deep=True)
    own, other = np.reshape(figure.box, (2, 2)), np.reshape(model.box, (2, 2))
    for patch in reading.patches:
        fitted = (np.array(patch.corners) - other[0]) * (own[1] - own[0]) / (other[1] - other[0]) + own[0]
        patch.corners = rounded(polygons.to_complex(fitted))
    return reading


def _has_corners(figure: Figure) -> bool:
    return any(best.patches and best.solid not in CURVED for best in figure.readings[:1])


def wireframe(reading: Reading) -> Wireframe:
    found: list[complex] = []

    def index(corner: complex) -> int:
        if not any(abs(corner - known) <= _SAME_CORNER for known in found):
            found.append(corner)
        return min(range(len(found)), key=lambda k: abs(corner - found[k]))

    faces = [[index(corner) for corner in polygons.to_complex(patch.corners)] for patch in reading.patches]
    return Wireframe([point(corner) for corner in found], faces)


def _moved(figure: Figure, reading: Reading, moves: list[Move]) -> Reading:
    frame, (height, width) = wireframe(reading), store.get(figure.picture).pixels.shape[:2]
    read = polygons.to_complex(frame.corners)
    corners = read.copy()
    for move in moves:
        gaps = abs(read - complex(*move.start))
        if gaps.min() > _SAME_CORNER:
            raise PuzzleError(_READ_ANEW)
        # A cropped figure may have a corner a little way off its picture.
        if not (-0.25 < move.end[0] / width < 1.25 and -0.25 < move.end[1] / height < 1.25):
            raise PuzzleError("A corner was moved off the picture. Move it back and solve again.")
        corners[gaps.argmin()] = complex(*move.end)
    corrected = reading.model_copy(deep=True, update={"misfit": min(reading.misfit, _VOUCHED)})
    for patch, face in zip(corrected.patches, frame.faces, strict=True):
        before, after = _turning(read[face]), _turning(corners[face])
        # A face may be concave from the start, or so narrow that it hardly turns.
        if (after * np.sign(before) < np.minimum(abs(before), 4)).any():
            raise PuzzleError("A corner was moved so far that a face caves in. Move it back and solve again.")
        patch.corners = rounded(corners[face], 2)
        patch.behind = [_shifted(cover, moves, _SAME_CORNER) for cover in patch.behind]
    return corrected


def _turning(outline: np.ndarray) -> np.ndarray:
    """At each corner: positive where it is convex."""
    sides = polygons.following(outline) - outline
    return (sides * polygons.following(sides).conj()).imag


def _following(reading: Reading, moves: list[Move]) -> Reading:
    """Another reading of the same figure, moved where it has the same corners."""
    for patch in reading.patches:
        patch.corners, *patch.behind = (_shifted(each, moves, _LIKE_CORNER) for each in (patch.corners, *patch.behind))
    return reading


def _shifted(outline: list[Point], moves: list[Move], reach: float) -> list[Point]:
    return [next((move.end for move in moves if math.dist(move.start, at) <= reach), at) for at in outline]
