"""Names for the faces of a view, and the edges between them."""

import cmath
from itertools import pairwise, starmap

import numpy as np

from foldwise.schema.scene import Patch, Reading
from foldwise.tools.geometry.catalogue import solid_of
from foldwise.tools.geometry.mesh import across

_PLACES = {"top": -1j, "left": -1, "right": 1, "bottom": 1j}
_BETWEEN = {"upper_left": -1 - 1j, "upper_right": 1 - 1j, "lower_left": -1 + 1j, "lower_right": 1 + 1j}
_LEVEL = np.radians(8)
"""How far from level or plumb a side may be, on a skewed scan or in a rough hand."""


def middles(view: Reading) -> np.ndarray:
    return np.array(list(map(_middle, view.patches)))


def _middle(patch: Patch) -> complex:
    return sum(starmap(complex, patch.corners)) / len(patch.corners)


def slot_names(view: Reading) -> list[str]:
    """A different word for each patch, by where it lies in the figure."""
    centres = list(map(_middle, view.patches))
    upright = [slot for slot, patch in enumerate(view.patches) if _is_upright(patch)]
    # In an oblique drawing one face keeps its shape. It is the front, and the others go by where they lie from it.
    names = {upright[0]: "front"} if len(upright) == 1 else {}
    origin = centres[upright[0]] if names else sum(centres) / len(centres)
    reach = max([abs(z - origin) for z in centres]) + 1e-9
    offsets = [(z - origin) / reach for z in centres]
    places = _PLACES if len(offsets) < 4 else _PLACES | {k: z / abs(z) for k, z in _BETWEEN.items()} | {"middle": 0}
    for _, slot, name in sorted(
        (abs(z - at), slot, name) for slot, z in enumerate(offsets) for name, at in places.items()
    ):
        if slot not in names and name not in names.values():
            names[slot] = name
    # Below a top face, and beside another, is the front.
    front = len(offsets) == 3 and "top" in names.values() and "front" not in names.values()
    return ["front" if front and names[slot] == "bottom" else names[slot] for slot in range(len(offsets))]


def _is_upright(patch: Patch) -> bool:
    """Whether it is drawn as a rectangle with level sides."""
    corners = list(starmap(complex, patch.corners))
    sides = (end - start for start, end in pairwise([*corners, corners[0]]))
    return len(corners) == 4 and all(abs(cmath.phase(side**4)) < 4 * _LEVEL for side in sides)


def shared_sides(view: Reading, slot: int) -> dict[int, int]:
    """For each visible neighbour's slot, which side of this patch it is glued to."""
    faces, shown = solid_of(view).faces, [patch.face for patch in view.patches]
    glued = {across(faces)[shown[slot], side][0]: side for side in range(len(faces[shown[slot]]))}
    return {shown.index(face): side for face, side in glued.items() if face in shown}
