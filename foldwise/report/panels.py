"""Pictures for the page, and the faces marked on them."""

from collections.abc import Collection, Sequence

import numpy as np
from PIL import Image

from foldwise.report.parts import Box, Face, Panel
from foldwise.schema.scene import Figure, Point, Reading
from foldwise.tools.files import data_url, picture_file
from foldwise.tools.geometry import polygons
from foldwise.tools.vision import store

_LOSSLESS_PIXELS = 1_000_000
"""Small pictures have thin coloured lines, which lossy coding would smear."""
_OUTWARD, _OUTWARD_IN_TRIANGLE = 0.68, 0.52
"""How far a face's number lies from its middle toward a corner. A sharp corner has less room."""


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


def around(figure: Figure, margin: float = 0.05) -> Box:
    left, top, right, bottom = figure.box
    spare = round(margin * max(right - left, bottom - top), 1)
    return left - spare, top - spare, right - left + 2 * spare, bottom - top + 2 * spare


def figure_panel(figure: Figure, caption: str, faces: Sequence[Face] = ()) -> Panel:
    return Panel(figure.picture, around(figure), caption, list(faces))


def net_numbers(net: Reading) -> list[int]:
    """For each patch. Squares that fold onto one face keep their own numbers, as the evidence gives them."""
    if net.flaw and not net.sheet:
        return list(range(1, len(net.patches) + 1))
    return [net.numbers[patch.face] for patch in net.patches]


def net_faces(net: Reading, marked: Collection[int] = ()) -> list[Face]:
    """`marked` holds faces by their number."""
    if not net.patches:
        return []
    radius = _radius(net, 0.14 if any(len(patch.corners) == 3 for patch in net.patches) else 0.17)
    return [
        Face(points(outline), str(number), point(badge_place(outline, net)), radius, number in marked)
        for outline, number in zip(_outlines(net), net_numbers(net), strict=True)
    ]


def view_faces(view: Reading, names: Sequence[str], marked: Collection[int]) -> list[Face]:
    """`marked` holds positions among the patches."""
    return [
        Face(
            points(outline), name, point(near_corner(outline, outer_corner(view, k))), _radius(view, 0.13), k in marked
        )
        for k, (outline, name) in enumerate(zip(_outlines(view), names, strict=True))
    ]


def outer_corner(view: Reading, slot: int) -> int:
    """The corner of a face that lies furthest from the other faces, where its number cannot be taken for theirs."""
    outlines = _outlines(view)
    others = np.array([outline.mean() for k, outline in enumerate(outlines) if k != slot or len(outlines) == 1])
    return int(abs(outlines[slot][:, None] - others).min(axis=1).argmax())


def near_corner(outline: np.ndarray, corner: int) -> complex:
    outward = _OUTWARD_IN_TRIANGLE if len(outline) == 3 else _OUTWARD
    return complex(outline.mean() + outward * (outline[corner] - outline.mean()))


def badge_place(outline: np.ndarray, net: Reading) -> complex:
    """Toward the upper left corner, clear of the pattern. On a flap, wherever there is paper."""
    places = np.array([near_corner(outline, k) for k in np.argsort(1.1 * outline.real + outline.imag)])
    if not net.sheet:
        return complex(places[0])
    sheet, middle = polygons.to_complex(net.sheet), outline.mean()
    places = np.concatenate([places, middle + _OUTWARD * ((outline + polygons.following(outline)) / 2 - middle)])
    windings = np.angle((polygons.following(sheet) - places[:, None]) / (sheet - places[:, None] + 1e-9)).sum(axis=1)
    depths = polygons.nearest_sides(places, sheet)[2] * (abs(windings) > np.pi)
    return complex(places[(depths >= min(depths.max(), 0.1 * abs(outline[1] - outline[0]))).argmax()])


def _outlines(reading: Reading) -> list[np.ndarray]:
    return [polygons.to_complex(patch.corners) for patch in reading.patches]


def _radius(reading: Reading, share: float) -> float:
    return round(share * float(np.mean([abs(polygons.area(outline)) for outline in _outlines(reading)])) ** 0.5, 1)


def point(place: complex, digits: int = 1) -> Point:
    return round(float(place.real), digits), round(float(place.imag), digits)


def points(places: np.ndarray, digits: int = 1) -> list[Point]:
    return [point(place, digits) for place in places]
