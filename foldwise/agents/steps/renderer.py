"""The default renderer."""

import numpy as np

from foldwise.schema.steps import Shape, Target, View, ViewRequest
from foldwise.tools.geometry.voxel_views import isometric, left_view, right_view, top_view
from foldwise.tools.geometry.voxels import complement, height_map

__all__ = ["GeometryRenderer"]

_TURNS = {
    "anticlockwise": (1, "the solid after a quarter turn anticlockwise"),
    "clockwise": (3, "the solid after a quarter turn clockwise"),
    "half": (2, "the solid after a half turn"),
    "none": (0, "the solid as given"),
}
_FLAT = {
    "top": (top_view, "the view from above"),
    "left": (left_view, "the view from the left"),
    "right": (right_view, "the view from the right"),
}


class GeometryRenderer:
    def render(self, shape: Shape, request: ViewRequest) -> list[Target]:
        heights = height_map(shape)
        return [target for view in dict.fromkeys(request.views) for target in _targets(heights, view, request.turn)]


def _targets(heights: np.ndarray, view: View, turn: str | None) -> list[Target]:
    def target(name: str, lines: np.ndarray, borderline: bool = False) -> Target:
        return Target(view=view, name=name, lines=lines.round(3).tolist(), borderline=borderline)

    if view == "rotation":
        return [
            target(name, isometric(heights, quarters), borderline=turn is None and quarters % 2 == 0)
            for key, (quarters, name) in _TURNS.items()
            if turn in (None, key)
        ]
    if view == "completion":
        rest = complement(heights)
        return [target("the rest of the cube", isometric(rest))] if rest.any() else []
    draw, name = _FLAT[view]
    return [target(name, draw(heights))]
