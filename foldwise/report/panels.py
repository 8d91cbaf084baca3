"""Pictures for the page, and the faces marked on them."""

from collections.abc import Collection, Mapping, Sequence

import cv2
import numpy as np
from PIL import Image

from foldwise.report import pointers
from foldwise.report.parts import Box, Face, Panel, Spot
from foldwise.schema.page import Search
from foldwise.schema.scene import CURVED, Figure, Point, Reading
from foldwise.tools.files import data_url, picture_file
from foldwise.tools.geometry import boxes, polygons
from foldwise.tools.geometry.catalogue import solid_of
from foldwise.tools.geometry.irregular_faces import depths, overlap, room_near
from foldwise.tools.geometry.mesh import Solid, across
from foldwise.tools.render.occlusion import is_convex
from foldwise.tools.vision import store
from foldwise.tools.vision.page.reading import page_of

_LOSSLESS_PIXELS = 1_000_000
"""Small pictures have thin coloured lines, which lossy coding would smear."""
_OUTWARD, _OUTWARD_IN_TRIANGLE = 0.68, 0.52
"""How far a face's number lies from its middle toward a corner. A sharp corner has less room."""
_GRID = 160
"""Points across a face, to find what is hidden of it."""
_PAGE_MARGIN = 0.05
"""Of the longer side of what is printed. Options' labels are put there."""
_ON_VIEW = 0.13
"""The radius of a number, as a share of a typical face's width."""


def embedded(digest: str) -> tuple[str, int, int]:
    """A stored picture as a data URL, with its width and height."""
    picture = store.get(digest)
    height, width = picture.pixels.shape[:2]
    if "report.url" not in picture.memo:
        image, lossless = Image.fromarray(picture.pixels), width * height <= _LOSSLESS_PIXELS
        file = picture_file(image, "WEBP", lossless=lossless, quality=20 if lossless else 85, method=1)
        picture.memo["report.url"] = data_url(file, "webp")
    return picture.memo["report.url"], width, height


def whole(digest: str, caption: str = "") -> Panel:
    height, width = store.get(digest).pixels.shape[:2]
    return Panel(digest, (-0.5, -0.5, width, height), caption)


def without_margins(digest: str, figures: Sequence[Figure]) -> Panel:
    """All that is printed on a page. Empty paper would leave its figures too small to read on a phone."""
    picture = store.get(digest)
    size, mask = np.array(picture.pixels.shape[1::-1]), page_of(picture).ink(Search()).mask
    x, y, width, height = (round(span * size.max() / max(mask.shape)) for span in cv2.boundingRect(mask))
    if not width:
        return whole(digest)
    low, high = np.reshape(boxes.around([(x, y, x + width, y + height), *(each.box for each in figures)]), (2, 2))
    spare = round(_PAGE_MARGIN * (high - low).max())
    (left, top), (right, bottom) = np.maximum(low - spare, 0).tolist(), np.minimum(high + spare, size).tolist()
    return Panel(digest, (left - 0.5, top - 0.5, right - left, bottom - top))


def around(figure: Figure, margin: float = 0.05) -> Box:
    left, top, right, bottom = figure.box
    spare = round(margin * max(right - left, bottom - top), 1)
    return left - spare, top - spare, right - left + 2 * spare, bottom - top + 2 * spare


def figure_panel(figure: Figure, caption: str, faces: Sequence[Face] = ()) -> Panel:
    return Panel(figure.picture, around(figure), caption, list(faces))


def named_panel(
    figure: Figure,
    reading: Reading,
    names: Mapping[int, str] | None = None,
    caption: str = "",
    *,
    marked: Collection[str] = (),
    badges: bool = True,
    is_view: bool = False,
    of: str = "",
) -> Panel:
    """A net or a view whose faces, edges and corners can be pointed at. `names` are by face of its mesh."""
    called = names_of(reading, names)
    faces = view_faces(reading, called, ()) if is_view else net_faces(reading)
    for face, name in zip(faces, called, strict=False):
        face.name, face.key, face.is_marked = name, pointers.face(name, of), name in marked
        face.radius *= badges and bool(name)
    panel = figure_panel(figure, caption, faces)
    panel.spots = seam_spots(reading, names or reading.numbers, of) if faces else []
    return panel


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
        Face(points(outline), str(number), point(badge), _net_radius(net), paper=net.sheet)
        for outline, badge, number in zip(_outlines(net), net_badges(net), net_numbers(net), strict=True)
    ]


def view_faces(view: Reading, names: Sequence[str], marked: Collection[int]) -> list[Face]:
    """`marked` holds positions among the patches."""
    return [
        Face(points(_in_sight(view, k)), name, point(badge), _radius(view, _ON_VIEW), k in marked)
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


def point(place: complex, digits: int = 1) -> Point:
    return round(float(place.real), digits), round(float(place.imag), digits)


def points(places: np.ndarray, digits: int = 1) -> list[Point]:
    return [point(place, digits) for place in places]
