"""Tolerances of geometry. Solids have edges of about unit length, and polygons are in pixels."""

from dataclasses import dataclass

EXACT = 1e-6
"""Far above the rounding of a dozen chained rotations, and far below any difference that a drawing could show."""


@dataclass(frozen=True)
class Tolerances:
    scatter: float = 0.25  # pixels: points that scatter less about the sides hold no blot to be weighed down
    blot: float = 0.7  # pixels: a gap that is weighed down to this may be over one, and must be measured
    settled: float = 0.4  # pixels: after a step this small, another would change nothing
    inliers: float = 0.93  # share of an outline that counts for a gap, so that a blot does not
    edge_on: float = 0.15  # cosine: a camera close by loses the faces that are turned further away
    parallel: float = 0.9975  # cosine: faces of a solid that was folded from a drawing are parallel within 4°
    off_plane: float = 0.05  # of a solid's radius: a point this near a face's plane is in it, as a drawing folds
    overlap: float = 0.01  # share of a face: another that covers less of it only borders on it
    same_angle: float = 0.1  # radians by which a drawn corner may miss a right angle, or two sides miss being parallel
    regular: float = 0.4  # radians by which the corners of a drawn regular polygon may differ
    same_length: float = 1.08  # ratio up to which two drawn sides are equal
    rough_hand: float = 0.14  # radians, or log of a ratio: by which a hand may miss a right angle or an equal side
    meant_equal: tuple[float, float] = (0.08, 0.18)  # log of a ratio: drawn lengths are surely, and perhaps, equal
    nearest: float = 0.4  # a solid's radius over the camera's distance, at most
    smooth: float = 0.95  # cosine: facets of a curved solid bend less than this
    shallowest: float = 0.3  # share of its length at which an oblique drawing may show what runs into the page
    deepest: float = 1.05  # the same, at most


@dataclass(frozen=True)
class GluingTolerances:
    angle: float = 0.1  # radians: by which the corners at a vertex may be drawn too wide or too narrow
    most_trees: int = 100  # choices of hinges where faces touch in rings: bounds the work
    most_steps: int = 30_000  # steps round the rim, over all choices: enough for an icosahedron
    most_gluings: int = 400  # gluings of one choice: bounds the work
    most_attempts: int = 6  # gluings that are placed in space: bounds the work
    discord: float = (
        1.5  # squared cosines: a gluing whose fold angles agree so much worse than the best's is not placed
    )
    usual_fold: float = 2.1  # radians: where a hinge starts if no vertex of three faces fixes it
    rounds: int = 25  # steps of placing: a frame that has not settled by then does not close
    given: float = 0.01  # of a mean side: by which polygons that a caller gives may be off, as rounding leaves them
    rival: float = 1.5  # times the least strain: a folding within it is as good
    apart: float = 0.3  # of the shortest edge: closer vertices mean that faces lie on each other
    flattest: float = 0.004  # volume over cubed diameter: with less, the sheet is only folded double


TOLERANCES, GLUING = Tolerances(), GluingTolerances()
