"""How well a drawing on paper agrees with exact lines."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from foldwise.schema.candidate import ACCEPT, REJECT
from foldwise.schema.reason import Reason
from foldwise.tools.geometry.boxes import place_name
from foldwise.tools.geometry.voxel_views import points_along
from foldwise.tools.render.lines import trace
from foldwise.tools.vision.fitting.parameters import STEPS
from foldwise.tools.vision.fitting.strokes import Strokes


@dataclass(frozen=True)
class Pose:
    """What a reference picture needed before it could be read. Its options are allowed the same."""

    tilted: bool = False
    stretched: bool = False
    warped: bool = False
    """In perspective. That much freedom can hide a small difference, so such a match proves nothing."""


POSES = (Pose(), Pose(stretched=True), Pose(tilted=True))


@dataclass(frozen=True)
class Match:
    missing: float
    """The furthest that a line lies from any ink, on the scale of `Finding.cost`."""
    extra: float
    """The furthest that ink lies from any line."""
    unexplained: float
    """The share of the ink or of the lines, whichever is larger, that has no partner."""
    where: tuple[float, float]
    """The worst place, as shares of the drawing's width and height."""
    legible: bool
    """Whether the picture is fine enough for agreement to prove anything."""

    @property
    def worst(self) -> float:
        return max(self.missing, self.extra)

    @property
    def cost(self) -> float:
        """Mismatches rank by how much differs, since one blot can be far off."""
        return round(self.worst if self.worst < REJECT else REJECT + 10 * self.unexplained, 4)

    @property
    def fault(self) -> Reason:
        """The worst difference, as a phrase that has the drawing for its subject."""
        code = "missing_line" if self.missing >= self.extra else "extra_line"
        return Reason(code, place=place_name(*self.where))


def closest(strokes: Strokes, drawings: Sequence[ArrayLike], pose: Pose) -> tuple[int, Match]:
    """The index of the first drawing that matches, or else of the one that differs least."""
    matches = []
    for lines in drawings:
        matches.append(match(strokes, lines, pose))
        if matches[-1].cost <= ACCEPT:
            break
    return min(enumerate(matches), key=lambda pair: pair[1].cost)


def match(strokes: Strokes, lines: ArrayLike, pose: Pose = POSES[0]) -> Match:
    """Lay the lines over the ink, box on box, and measure both ways. A near miss is nudged and measured again."""
    strokes = strokes.upright if pose.tilted else strokes
    ends = np.asarray(lines, float).reshape(-1, 2)
    low, high = ends.min(axis=0), ends.max(axis=0)
    size, span = np.maximum(strokes.box[1] - strokes.box[0], 1), np.maximum(high - low, 1)
    cell = float(size.sum() / span.sum())
    scale = np.clip(size / span, cell / STEPS.most_stretch, cell * STEPS.most_stretch) if pose.stretched else cell
    ends = (ends - (low + high) / 2) * scale + strokes.box.mean(axis=0)
    best = _measure(strokes, ends, cell)
    for _ in range(4 if pose.warped else 2):
        if best.worst <= ACCEPT or best.worst > (STEPS.warped_near_miss if pose.warped else STEPS.near_miss) * REJECT:
            break
        ends = _nudged(strokes, ends, cell, pose)
        best = min(best, _measure(strokes, ends, cell), key=lambda match: match.worst)
    return best


def _measure(strokes: Strokes, ends: np.ndarray, cell: float) -> Match:
    pixel = strokes.zoom / cell
    mismatch = cell * float(np.clip(STEPS.jitter + pixel, STEPS.tightest, STEPS.loosest)) / ACCEPT
    samples, _ = points_along(ends, cell / 2)
    missing = strokes.gap(samples) / mismatch
    # Where many lines are missing, the ink that is left over changes nothing, and it is the slower half.
    hopeless = np.mean(missing > REJECT) > STEPS.unrelated
    extra = np.zeros(STEPS.speck) if hopeless else _strays(strokes, ends) / mismatch
    stray = (extra == np.sort(extra)[-STEPS.speck]).argmax()  # Partitioning is slow among so many ties.
    worst = samples[missing.argmax()] if missing.max() >= extra[stray] else strokes.points[stray]
    across, down = (worst - strokes.box[0]) / np.maximum(strokes.box[1] - strokes.box[0], 1)
    return Match(
        missing=float(missing.max()),
        extra=max(0.0, float(extra[stray])),
        unexplained=float(max(np.mean(missing > REJECT), np.mean(extra > REJECT))),
        where=(float(across), float(down)),
        legible=pixel <= 1 / STEPS.smallest_cell and strokes.pen <= STEPS.broadest_pen * cell,
    )


def _strays(strokes: Strokes, ends: np.ndarray) -> np.ndarray:
    """How far each ink pixel lies outside the lines, were they drawn with its pen."""
    canvas = np.ones_like(strokes.ink)
    trace(canvas, ends)
    x, y = strokes.points.T
    return cv2.distanceTransform(canvas, cv2.DIST_L2, 3)[y, x] - strokes.pen / 2


def _nudged(strokes: Strokes, ends: np.ndarray, cell: float, pose: Pose) -> np.ndarray:
    """Move, scale and, where the pose allows, stretch or turn the lines onto the middle of the nearest ink."""
    samples, normals = points_along(ends, cell)
    offsets = np.linspace(-STEPS.nudge_reach, STEPS.nudge_reach, 15) * cell
    gaps = strokes.gap(samples[:, None] + offsets[:, None] * normals[:, None])
    weights = np.maximum(STEPS.tightest * cell - gaps, 0)
    found = weights.any(axis=1)
    shifts = weights[found] @ offsets / weights[found].sum(axis=1)

    def motions(points: np.ndarray) -> np.ndarray:
        x, y = (points - ends.mean(axis=0)).T
        fields = [(x**0, 0 * y), (0 * x, y**0), (x, y)] + [(x, -y)] * pose.stretched + [(-y, x)] * pose.tilted
        fields += [(y, x), (x * x / cell, x * y / cell), (x * y / cell, y * y / cell)] * pose.warped
        return np.array(fields).T

    effects = np.einsum("nam,na->nm", motions(samples[found]), normals[found])
    return ends + motions(ends) @ np.linalg.lstsq(effects, shifts)[0]
