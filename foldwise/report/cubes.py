"""A stack of unit cubes, for the viewer. The named ways to look take x to the right, y away and z up."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from foldwise.report.parts import Model
from foldwise.report.pointers import Rows, cube
from foldwise.tools.geometry.stack_sight import line_of_sight
from foldwise.tools.geometry.stacks import Cell

Role = Literal["seen", "hidden", "possible", "added"]
LEGEND: dict[Role, str] = {
    "seen": "In sight",
    "hidden": "Hidden",
    "possible": "May be there",
    "added": "Added",
}


def looking(toward: Sequence[float], up: Sequence[float] = (0, 0, 1)) -> Rows:
    """`toward` points from the stack to the viewer."""
    right = np.cross(up, toward)
    rows = np.array([right, np.cross(toward, right), toward])
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).round(5).tolist()


def as_drawn(axes: np.ndarray) -> Rows:
    """The way that a drawing with these axes looks at its stack."""
    return looking(line_of_sight(axes).tolist())


def after_turns(look: ArrayLike, quarters: int) -> np.ndarray:
    """The way to look at a model that shows it turned so far anticlockwise, as seen from above."""
    return np.array(look) @ np.linalg.matrix_power([[0, -1, 0], [1, 0, 0], [0, 0, 1]], quarters)


LOOKS = {
    "front": looking((0, -1, 0)),
    "back": looking((0, 1, 0)),
    "left": looking((-1, 0, 0)),
    "right": looking((1, 0, 0)),
    "top": looking((0, 0, 1), (0, 1, 0)),
    "bottom": looking((0, 0, -1), (0, -1, 0)),
    "oblique": looking((0.45, -1, 0.42)),
}


def cubes(
    cells: Mapping[Cell, Role] | Iterable[Cell],
    start: Rows = LOOKS["oblique"],
    end: Rows | None = None,
    *,
    piece: Collection[Cell] = (),
    slide: Sequence[float] = (0, 0, 0),
    front: Sequence[float] | None = None,
    of: str = "",
) -> Model:
    """The slider turns it from `start` to `end`, and moves the cells of `piece` by `slide`.

    `front` points from the stack to its front, where an arrow is drawn.
    """
    roles = cells if isinstance(cells, Mapping) else dict.fromkeys(cells, "seen")
    placed = {(int(x), int(y), int(z)): role for (x, y, z), role in roles.items()}
    used = [role for role in LEGEND if role in placed.values()]
    return {
        "kind": "cubes",
        "cells": [
            {"at": cell, "role": role, "key": cube(*cell, of), "moves": cell in piece}
            for cell, role in sorted(placed.items())
        ],
        "legend": [(role, LEGEND[role]) for role in used if role != "seen" or "hidden" in used],
        "slide": list(map(float, slide)),
        "front": None if front is None else list(map(float, front)),
        "start": np.round(start, 5).tolist(),
        "end": np.round(start if end is None else end, 5).tolist(),
    }
