"""Models of solids whose faces have names of their own. Faces are indices into the mesh, unless they are named."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import networkx as nx
import numpy as np

from foldwise.report.badges import carried
from foldwise.report.parts import Model
from foldwise.report.sheets import TILT, Sheet, hinged, laid_flat
from foldwise.schema.scene import POLYHEDRON, Figure, Patch, Point, Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.irregular_faces import is_concave, roomiest
from foldwise.tools.geometry.mesh import Solid, across
from foldwise.tools.geometry.points import point

_PIXELS = 100
"""Along a unit edge of a net that was never drawn."""


@dataclass(frozen=True)
class Print:
    """What one face carries: part of a picture, or else text or pips, on a colour."""

    name: str
    text: str = ""
    pips: int = 0
    colour: str = "white"
    picture: str = ""
    corners: Sequence[Point] = ()
    """Where the picture has each vertex of the face, in the mesh's order."""


def folding(
    figure: Figure,
    net: Reading,
    names: Mapping[int, str] | None = None,
    *,
    marked: Collection[str] = (),
    badges: bool = True,
    inside: bool = False,
    front: int | None = None,
    top: int | None = None,
    of: str = "",
) -> Model | None:
    """The net as drawn, which may leave faces open. `badges` writes the names on it. None if it falls apart."""
    if (sheet := hinged(figure, net, inside)) is None:
        return None
    return _held(sheet, sheet.model(marked=marked, names=names, badges=badges, of=of), front, top)


def standing(
    solid: Solid,
    prints: Mapping[int, Print],
    *,
    badges: bool = False,
    front: int | None = None,
    top: int | None = None,
) -> Model:
    """A solid of which no net was drawn. A face with no print is left open. A slider would unfold it."""
    faces = sorted(prints)
    folds = nx.DiGraph()
    folds.add_nodes_from(range(len(faces)))
    for (own, side), (other, theirs) in across(solid.faces).items():
        if own in prints and other in prints:
            folds.add_edge(faces.index(own), faces.index(other), sides=(side, theirs))
    hinges, flat = laid_flat(solid, faces, folds, folds, faces.index(front) if front in faces else 0)
    patches = [Patch(face=faces[k], corners=list(map(point, _PIXELS * flat[k].conj()))) for k in sorted(flat)]
    sheet = Sheet(None, Reading(solid=POLYHEDRON, mesh=solid.mesh, patches=patches), False, solid, hinges, flat)
    model = sheet.model(names={face: each.name for face, each in prints.items()}, badges=badges)
    model = _held(sheet, model, front, top)
    on_screen = sheet.folded @ np.transpose(model["end"])
    for piece, index in zip(model["pieces"], hinges, strict=True):
        _put_on(piece, prints[faces[index]], on_screen[list(solid.faces[faces[index]])])
    return model


def _put_on(piece: dict[str, Any], each: Print, held: np.ndarray) -> None:
    """Text stands on the side that runs most nearly to the right, with the face's corners `held` as they will be."""
    outline = polygons.to_complex(piece["pixels"][: len(held)])
    if each.picture:
        drawn = polygons.to_complex(each.corners)
        piece["pixels"] = [point(carried(complex(*pixel), outline, drawn)) for pixel in piece["pixels"]]
    low, high = np.min(piece["pixels"], axis=0) - 2, np.max(piece["pixels"], axis=0) + 2
    base = int((np.roll(held, -1, axis=0) - held)[:, 0].argmax())
    middle, size = roomiest(outline)
    piece["print"] = {
        "picture": each.picture,
        "box": np.round([*low, *(high - low)], 1).tolist(),
        "text": each.text,
        "pips": each.pips,
        "colour": each.colour,
        "middle": point(middle if is_concave(outline) else outline.mean()),
        "size": round(size, 1),
        "angle": round(float(np.angle((polygons.following(outline) - outline)[base])), 3),
    }
    if not each.picture and (each.text or each.pips):
        piece["room"] = 0


def _held(sheet: Sheet, model: Model, front: int | None, top: int | None) -> Model:
    """With these faces at the front and on top, tilted to show the right as well."""
    if front is None and top is None:
        return model
    normals, beside = sheet.normals, across(sheet.solid.faces)
    front = beside[top or 0, 0][0] if front is None else front
    if top is None or abs(normals[front] @ normals[top]) > 0.99:
        top = beside[front, 0][0]
    right = np.cross(normals[top], normals[front])
    rows = np.array([right, np.cross(normals[front], right), normals[front]])
    return model | {"end": (TILT @ (rows / np.linalg.norm(rows, axis=1, keepdims=True))).round(4).tolist()}
