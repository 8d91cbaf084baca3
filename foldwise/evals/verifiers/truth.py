"""The answer to a question, from the solid and the patterns that the generator drew. No solver has a say in it."""

from typing import Literal

import numpy as np

from foldwise.evals.generators.item import Item
from foldwise.evals.generators.plans import Net
from foldwise.evals.generators.proof import SAME, Comparison, View
from foldwise.evals.generators.settings import LABELS
from foldwise.prompts.templates import Zone
from foldwise.schema.scene import REFERENCE
from foldwise.tools.geometry.mesh import across
from foldwise.tools.geometry.placements import Placement, placements

Truth = Literal["match", "mismatch"]

HALF, BAND = 0.5, 0.25
"""Of a face's height over the shared edge: where "near" ends, and the depth of "rim" and "seam"."""
CORNER = 0.4
"""Of the shared edge's length: how far "corner" reaches from its ends."""
ASTRAY = 0.3
"""Of the way from a drawn face's middle to its corners: a point further off does not stand for that face."""


class DrawnOption:
    """One option of a generated puzzle: a view against a net. Faces go by the generator's own indices."""

    def __init__(self, item: Item, label: str) -> None:
        index = LABELS.index(label)
        option, reference = item.plan.options[index], item.plan.reference
        view, net = (option, reference) if isinstance(option, View) else (reference, option)
        assert isinstance(view, View) and isinstance(net, Net)
        self.fits = item.plan.faults[index] is None
        self._comparison, self._solid = Comparison(view, net.marks), view.sight.solid
        patches = item.readings[label if view is option else REFERENCE].patches
        self._drawn = {patch.face: np.array([complex(*corner) for corner in patch.corners]) for patch in patches}

    def edge_between(self, first: complex, second: complex) -> tuple[int, int] | None:
        """The face whose middle is at the first point of the picture, and its side on the face at the second."""
        face, neighbour = self._face_at(first), self._face_at(second)
        edges = across(self._solid.faces).items()
        return next((edge for edge, (other, _) in edges if (edge[0], other) == (face, neighbour)), None)

    def _face_at(self, point: complex) -> int | None:
        face, corners = min(self._drawn.items(), key=lambda drawn: abs(drawn[1].mean() - point))
        return face if abs(corners.mean() - point) < ASTRAY * abs(corners - corners.mean()).mean() else None

    def truth(self, face: int, side: int, zone: Zone) -> Truth | None:
        """None where a careful reader could answer either way, as when the face differs only outside the zone."""
        comparison, over = self._comparison, across(self._solid.faces)[face, side]
        edges = [(face, side), over] if zone == "seam" else [(face, side)]
        possible = set(comparison.in_order(self._drawn)) & set(placements(self._solid))
        if self.fits or any(all(comparison.gap(shown, way) < SAME for shown, _ in edges) for way in possible):
            return "match"
        # The question names two faces, so its reader need not notice that a third rules a placement out.
        ways = comparison.in_order((face, over[0]))
        return "mismatch" if all(any(self._shows(*edge, zone, way) for edge in edges) for way in ways) else None

    def _shows(self, face: int, side: int, zone: Zone, way: Placement) -> bool:
        """Whether the part of the difference that lies in the zone is plainly visible."""
        if (gap := self._comparison.gap(face, way)) < 1:
            return False
        corners = np.roll(self._solid.flat_faces[face], -side)
        # The shared edge runs from 0 to 1, with the face above it.
        points, outline = (
            (each - corners[0]) / (corners[1] - corners[0])
            for each in (self._comparison.gap_points(face, way), corners)
        )
        depth = points.imag / outline.imag.max()
        within = {
            "whole": np.ones(len(points), bool),
            "near": depth < HALF,
            "far": depth > HALF,
            "rim": depth < BAND,
            "seam": depth < BAND,
            "corner": np.minimum(abs(points), abs(points - 1)) < CORNER,
        }
        return bool(gap * within[zone].mean() >= 1)
