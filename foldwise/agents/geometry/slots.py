"""Names for the faces of a view, and the edges between them."""

import numpy as np

from foldwise.schema.scene import Reading
from foldwise.tools.geometry.catalogue import solid_of
from foldwise.tools.geometry.mesh import across

_PLACES = {"top": -1j, "left": -1, "right": 1, "bottom": 1j}
_BETWEEN = {"upper_left": -1 - 1j, "upper_right": 1 - 1j, "lower_left": -1 + 1j, "lower_right": 1 + 1j}


def middles(view: Reading) -> np.ndarray:
    return np.array([sum(complex(*corner) for corner in patch.corners) / len(patch.corners) for patch in view.patches])


def slot_names(view: Reading) -> list[str]:
    """A different word for each patch, by where it lies in the figure."""
    offsets = middles(view)
    offsets -= offsets.mean()
    offsets /= abs(offsets).max() + 1e-9
    places = _PLACES if len(offsets) < 4 else _PLACES | {k: z / abs(z) for k, z in _BETWEEN.items()} | {"middle": 0}
    names: dict[int, str] = {}
    for _, slot, name in sorted(
        (abs(z - at), slot, name) for slot, z in enumerate(offsets.tolist()) for name, at in places.items()
    ):
        if slot not in names and name not in names.values():
            names[slot] = name
    # Below a top face, and beside another, is the front.
    front = len(offsets) == 3 and "top" in names.values()
    return ["front" if front and names[slot] == "bottom" else names[slot] for slot in range(len(offsets))]


def shared_sides(view: Reading, slot: int) -> dict[int, int]:
    """For each visible neighbour's slot, which side of this patch it is glued to."""
    faces, shown = solid_of(view).faces, [patch.face for patch in view.patches]
    glued = {across(faces)[shown[slot], side][0]: side for side in range(len(faces[shown[slot]]))}
    return {shown.index(face): side for face, side in glued.items() if face in shown}
