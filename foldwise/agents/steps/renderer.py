"""The default renderer."""

import numpy as np

from foldwise.schema.reason import Reason
from foldwise.schema.steps import Shape, Target, View, ViewRequest
from foldwise.tools.geometry.voxel_views import isometric, left_view, right_view, top_view
from foldwise.tools.geometry.voxels import complement, height_map

_QUARTERS = {"anticlockwise": 1, "clockwise": 3, "half": 2, "unturned": 0}
_FLAT = {"top": top_view, "left": left_view, "right": right_view}


class GeometryRenderer:
    def render(self, shape: Shape, request: ViewRequest) -> list[Target]:
        heights = height_map(shape)
        return [target for view in dict.fromkeys(request.views) for target in _targets(heights, view, request.turn)]


def _targets(heights: np.ndarray, view: View, turn: str | None) -> list[Target]:
    def target(name: str, lines: np.ndarray, borderline: bool = False) -> Target:
        return Target(view=view, name=Reason(f"view_{name}"), lines=lines.round(3).tolist(), borderline=borderline)

    if view == "rotation":
        return [
            target(name, isometric(heights, quarters), borderline=turn is None and quarters % 2 == 0)
            for name, quarters in _QUARTERS.items()
            if turn in (None, name)
        ]
    if view == "completion":
        rest = complement(heights)
        return [target(view, isometric(rest))] if rest.any() else []
    return [target(view, _FLAT[view](heights))]
