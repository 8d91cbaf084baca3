"""The outlines, numbers, edges and corners that are marked on a figure's faces."""

from collections.abc import Collection, Mapping, Sequence

import cv2
import numpy as np

from foldwise.report import pointers
from foldwise.report.parts import Face, Spot
from foldwise.schema.scene import CURVED, Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.catalogue import solid_of
from foldwise.tools.geometry.irregular_faces import depths, overlap, room_near
from foldwise.tools.geometry.mesh import Solid, across
from foldwise.tools.geometry.points import point, rounded
from foldwise.tools.render.occlusion import is_convex

_OUTWARD, _OUTWARD_IN_TRIANGLE = 0.68, 0.52
"""How far a face's number lies from its middle toward a corner. A sharp corner has less room."""
_GRID = 160
"""Points across a face, to find what is hidden of it."""
_ON_VIEW = 0.13
"""The radius of a number, as a share of a typical face's width."""


def seam_spots(reading: Reading, names: Mapping[int, object], of: str = "") -> list[Spot]:
    """Every edge and corner of the faces that are drawn."""
    return [
        Spot(key, [point(complex(*patch.corners[k])) for k in ends])
        for patch in reading.patches
        for key, ends in seams_of(solid_of(reading), patch.face, names, of)
    ]


def names_of(net: Reading, names: Mapping[int, str] | None) -> list[str]:
    """For each patch: its face's name, or else its number."""
    return [names.get(patch.face, "") for patch in net.patches] if names else list(map(str, net_numbers(net)))


def seams_of(solid: Solid, face: int, names: Mapping[int, object], of: str) -> list[tuple[str, list[int]]]:
    """The keys of a face's edges and corners, each with its places among the face's vertices."""
    found, count = [], len(solid.faces[face])
    for k, vertex in enumerate(solid.faces[face]):
        beside = across(solid.faces)[face, k][0]
        found.append((pointers.edge(names.get(face, ""), names.get(beside, ""), of), [k, (k + 1) % count]))
        found.append((pointers.corner(*(names.get(each, "") for each in solid.corners[vertex]), of=of), [k]))
    return found


def net_numbers(net: Reading) -> list[int]:
    """For each patch. Squares that fold onto one face keep their own numbers, as the evidence gives them."""
    if net.flaw and not net.sheet:
        return list(range(1, len(net.patches) + 1))
    return [net.numbers[patch.face] for patch in net.patches]


def net_faces(net: Reading) -> list[Face]:
    if not net.patches or net.solid in CURVED:
        return []
    return [
        Face(rounded(outline), str(number), point(badge), _net_radius(net), paper=net.sheet)
        for outline, badge, number in zip(_outlines(net), net_badges(net), net_numbers(net), strict=True)
    ]


def view_faces(view: Reading, names: Sequence[str], marked: Collection[int]) -> list[Face]:
    """`marked` holds positions among the patches."""
    return [
        Face(rounded(_in_sight(view, k)), name, point(badge), _radius(view, _ON_VIEW), k in marked)
        for k, (badge, name) in enumerate(zip(view_badges(view), names, strict=True))
    ]


def _in_sight(view: Reading, slot: int) -> np.ndarray:
    """The outline of a face, or of the largest part of it that nearer faces leave."""
    outlines, solid = _outlines(view), solid_of(view)
    own = outlines[slot]
    if is_convex(solid) or not any(overlap(own, other) for other in outlines if other is not own):
        return own
    corners = [solid.vertices[list(solid.faces[patch.face])] for patch in view.patches]
    camera = np.linalg.lstsq(np.insert(np.concatenate(corners), 3, 1, axis=1), np.concatenate(outlines))[0][:3]
    toward = np.cross(camera.imag, camera.real) * np.sign(polygons.area(own))
    origin, step = complex(own.real.min(), own.imag.min()), max(np.ptp(own.real), np.ptp(own.imag)) / (_GRID - 1)
    layers = np.full((len(outlines), _GRID, _GRID), -np.inf)
    for layer, outline, face in zip(layers, outlines, corners, strict=True):
        pairs = polygons.to_pairs((outline - origin) / step)
        y, x = cv2.fillPoly(np.zeros(layer.shape, np.uint8), [pairs.round().astype(np.int32)], 1).nonzero()
        layer[y, x] = np.c_[x, y, np.ones(len(x))] @ np.linalg.lstsq(np.insert(pairs, 2, 1, axis=1), face @ toward)[0]
    left = np.isfinite(layers[slot]) & (layers.argmax(axis=0) == slot)
    if not (parts := cv2.findContours(left.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]):
        return own
    return origin + step * polygons.to_complex(cv2.approxPolyDP(max(parts, key=cv2.contourArea), 2, True))


def view_badges(view: Reading) -> list[complex]:
    """Where each face's number cannot be taken for another's: in its outermost corner that is not hidden."""
    outlines, places = _outlines(view), []
    # Among many faces, several would choose the same corner.
    room = _radius(view, _ON_VIEW) * (2 if len(outlines) > 4 else 1)
    for slot, outline in enumerate(outlines):
        others = outlines[:slot] + outlines[slot + 1 :]
        middles = np.array([other.mean() for other in others or outlines])
        corner = int(abs(outline[:, None] - middles).min(axis=1).argmax())
        places.append(room_near(_near_corner(outline, corner), room, outline, others))
    return places


def net_badges(net: Reading) -> list[complex]:
    radius = _net_radius(net)
    return [room_near(_upper_left(outline, net), radius, outline) for outline in _outlines(net)]


def _net_radius(net: Reading) -> float:
    return _radius(net, 0.14 if any(len(patch.corners) == 3 for patch in net.patches) else 0.17)


def _near_corner(outline: np.ndarray, corner: int) -> complex:
    outward = _OUTWARD_IN_TRIANGLE if len(outline) == 3 else _OUTWARD
    return complex(outline.mean() + outward * (outline[corner] - outline.mean()))


def _upper_left(outline: np.ndarray, net: Reading) -> complex:
    """Toward that corner, clear of the pattern. On a flap, wherever there is paper."""
    places = np.array([_near_corner(outline, k) for k in np.argsort(1.1 * outline.real + outline.imag)])
    if not net.sheet:
        return complex(places[0])
    sheet, middle = polygons.to_complex(net.sheet), outline.mean()
    places = np.concatenate([places, middle + _OUTWARD * ((outline + polygons.following(outline)) / 2 - middle)])
    room = np.maximum(depths(places, sheet), 0)
    return complex(places[(room >= min(room.max(), 0.1 * abs(outline[1] - outline[0]))).argmax()])


def _outlines(reading: Reading) -> list[np.ndarray]:
    return [polygons.to_complex(patch.corners) for patch in reading.patches]


def _radius(reading: Reading, share: float) -> float:
    return round(share * float(np.mean([abs(polygons.area(outline)) for outline in _outlines(reading)])) ** 0.5, 1)
