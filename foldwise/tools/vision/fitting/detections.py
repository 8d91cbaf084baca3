"""A silhouette on a picture, and what it can be read as."""

from collections.abc import Iterator

import cv2
import numpy as np
from propcache import cached_property

from foldwise.schema.mesh import Mesh
from foldwise.schema.scene import Figure, Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.catalogue import KINDS, solid_of, typical_of
from foldwise.tools.vision.fitting.lattice import read_flaps, read_squares, read_tabbed
from foldwise.tools.vision.fitting.nets import CONVEX_KINDS, misfit_of, read_net
from foldwise.tools.vision.fitting.parameters import DETECTIONS
from foldwise.tools.vision.fitting.ruled import read_ruled
from foldwise.tools.vision.fitting.tracing import Tracing
from foldwise.tools.vision.fitting.views import read_view
from foldwise.tools.vision.page.figures import Blob
from foldwise.tools.vision.page.paper import is_backdrop, stands_on_paper
from foldwise.tools.vision.store import Picture

READABLE = DETECTIONS.readable


class Detection:
    def __init__(self, picture: Picture, blob: Blob, search: int = 0) -> None:
        """`search` counts the searches that came before the one that found it."""
        self.picture, self.blob, self.search = picture, blob, search
        self.crowded = False
        """Whether it was taken for its picture's only figure, although another is about as large."""
        self._views: dict[Mesh, list[Reading]] = {}

    @cached_property
    def tracing(self) -> Tracing:
        return Tracing(self.picture.compact_on(self.blob.paper), self.blob)

    @property
    def convex(self) -> bool:
        return self.blob.convex

    @property
    def is_box(self) -> bool:
        """Whether it is an upright rectangle: a frame, a card or a block of squares."""
        left, top, right, bottom = self.blob.box
        full = (right - left - 1) * (bottom - top - 1)
        may_be, is_surely = (self.blob.area > share * full for share in DETECTIONS.box_fill)
        return is_surely or (may_be and self.corner_count == 4)

    @cached_property
    def is_on_paper(self) -> bool:
        return stands_on_paper(self.picture.pixels, self.blob)

    @cached_property
    def _rectangle_fill(self) -> float:
        width, height = cv2.minAreaRect(self.blob.points)[1]
        return self.blob.area / (width * height + 1e-9)

    @property
    def is_block(self) -> bool:
        """Whether it is a rectangle at any angle, as a table, a chart or a photograph is."""
        return self._rectangle_fill > DETECTIONS.block_fill

    @cached_property
    def lopsidedness(self) -> float:
        """How far a half turn moves its outline, as a share of its size. That leaves a box's as it is."""
        first, opposite = (self.tracing.outline - self.tracing.outline.mean()).reshape(2, -1)
        return float(np.linalg.norm(first + opposite) / np.linalg.norm(first - opposite))

    @property
    def _outlines_a_box(self) -> bool:
        """Whether it is a hexagon that a half turn leaves as it is. No net that is so plump has such an outline."""
        if not self.convex or self.corner_count != 6 or self.lopsidedness > DETECTIONS.lopsided:
            return False
        if len(hull := cv2.convexHull(polygons.to_pairs(self.tracing.outline))) < 6:
            return False
        spare = cv2.contourArea(cv2.approxPolyN(hull, 4)) / cv2.contourArea(hull) - 1
        return spare > max(DETECTIONS.six_sided[0], DETECTIONS.six_sided[1] * self.lopsidedness)

    @cached_property
    def is_evident(self) -> bool:
        """Whether it is a net by its own evidence. Some sheet of squares comes near almost any patch of a picture."""
        if not self.nets:
            return False
        is_notched = not self.convex and self.nets[0].solid != "tetrahedron"  # Its nets have no notch, only bumps.
        is_telling = is_notched and not self.nets[0].flaw and self.is_polygon and not self.is_flat
        bar = DETECTIONS.evident_net if is_telling else DETECTIONS.evident
        return self.nets[0].misfit < bar and self.is_on_paper

    @cached_property
    def nets(self) -> list[Reading]:
        """Its readings as a net, best first. The first may have a flaw."""
        if self.is_ragged or self._outlines_a_box:
            return []
        is_tile = self.is_box or (self.is_block and self.convex and self.corner_count >= DETECTIONS.rounded)
        found = [] if is_tile else read_net(self.tracing, CONVEX_KINDS if self.convex else ("cube",))
        may_be_box = misfit_of(found) > DETECTIONS.maybe_box and not self.convex
        may_be_squares = misfit_of(found) > DETECTIONS.clear and (
            not self.convex or self._rectangle_fill > DETECTIONS.squares_fill
        )
        squares = _unusual(read_squares(self.tracing)) if may_be_squares else []
        found += squares
        if may_be_box and misfit_of(squares) > DETECTIONS.clear:
            found = list(read_ruled(self.tracing)) or found
        if misfit_of(found) > DETECTIONS.clear and not self.convex:
            found += read_net(self.tracing, [kind for kind in KINDS if kind != "cube"])
        if misfit_of(found) > DETECTIONS.clear and not self.convex:
            found += _unusual(read_flaps(self.tracing))
        if misfit_of(found) > DETECTIONS.doubtful and not self.convex:
            found += _unusual(read_tabbed(self.tracing))
        kept = _rivals(found)
        if not kept or kept[0].flaw:
            return kept[:1]
        # The same views must be placed on them all.
        return [reading for reading in kept if not reading.flaw and solid_of(reading).faces == solid_of(kept[0]).faces]

    @property
    def is_searched(self) -> bool:
        """Whether its `nets` have been worked out."""
        return "nets" in vars(self)

    def views(self, net: Reading) -> list[Reading]:
        """Its readings as the solid that this net folds into, best first."""
        if self.blob.solidity < DETECTIONS.view_solidity:
            return []
        if (mesh := typical_of(net).mesh) not in self._views:
            found = [] if not self.convex and self.is_ragged else read_view(self.tracing, net)
            self._views[mesh] = _rivals(found)
        return self._views[mesh]

    def view_misfit(self, nets: list[Reading]) -> float:
        return min(misfit_of(self.views(net)) for net in nets)

    @cached_property
    def _corners(self) -> np.ndarray:
        outline = polygons.to_pairs(self.tracing.outline)
        return polygons.to_complex(cv2.approxPolyDP(outline, DETECTIONS.corner_depth, True))

    @property
    def corner_count(self) -> int:
        return len(self._corners)

    @property
    def upright_share(self) -> float:
        """How much of its outline runs across or down."""
        upright, whole = polygons.upright_lengths(self._corners, DETECTIONS.upright)
        return upright / whole if whole else 0

    @cached_property
    def is_polygon(self) -> bool:
        """Whether the outline is a few straight sides, as that of a neatly drawn sheet is."""
        corners = self._corners
        short = abs(polygons.following(corners) - corners) < DETECTIONS.curve_side
        curved = short & (polygons.bends(corners) < DETECTIONS.curve_bend)
        return 3 <= len(corners) <= DETECTIONS.most_corners and curved.sum() <= 2

    @cached_property
    def is_ragged(self) -> bool:
        """Whether its outline is too lumpy for any net or solid, so that no model need be fitted to it."""
        outline = self.tracing.outline
        before, after = polygons.following(outline, -3), polygons.following(outline, 3)
        bulges = abs(((outline - before) * (after - before).conj()).imag) / (abs(after - before) + 1e-9)
        straight = np.count_nonzero(bulges < DETECTIONS.bulge) / len(outline)
        if straight < DETECTIONS.least_straight or self.corner_count > DETECTIONS.ragged_corners:
            return True
        return bool(straight < DETECTIONS.usual_straight) and not self.is_on_paper

    @property
    def is_flat(self) -> bool:
        """Whether it is one patch of colour, as an arrow or a badge is, with no line on it."""
        return self.is_bare and self._colour[0] < DETECTIONS.flat_lightness

    @property
    def is_bare(self) -> bool:
        """The same, but it may be as light as paper."""
        return self._colour[1] < DETECTIONS.flat_spread

    @cached_property
    def _colour(self) -> tuple[float, float]:
        """How light it is within its outline, and how much that varies."""
        image = self.tracing.image
        corners = np.round(polygons.to_pairs(self.tracing.outline)).astype(np.int32)
        inside = cv2.erode(cv2.fillPoly(np.zeros(image.shape[:2], np.uint8), [corners], 1), np.ones((13, 13), np.uint8))
        colour, spread = cv2.meanStdDev(image, mask=inside)
        return float(colour.min()), float(spread.max())

    def figure(self, readings: list[Reading]) -> Figure:
        blob = self.blob
        if is_backdrop(self.picture.pixels, blob.outline, blob.paper):
            return Figure(picture=self.picture.digest, box=blob.box, readings=readings)
        light = round(blob.light.real, 6), round(blob.light.imag, 6)
        return Figure(picture=self.picture.digest, box=blob.box, paper=blob.paper, light=light, readings=readings)


def _unusual(readings: Iterator[Reading]) -> list[Reading]:
    """The best of them, at a price."""
    best = min(readings, key=lambda reading: reading.misfit, default=None)
    return [best.model_copy(update={"misfit": round(best.misfit + DETECTIONS.unusual, 3)})] if best else []


def _rivals(readings: list[Reading]) -> list[Reading]:
    bar = min(misfit_of(readings) + DETECTIONS.rival, DETECTIONS.readable)
    kept: list[Reading] = []
    for reading in sorted(readings, key=lambda reading: reading.misfit):
        if reading.misfit <= bar and not any(_same_faces(reading, other) for other in kept):
            kept.append(reading)
    return kept[: DETECTIONS.most_readings]


def _same_faces(first: Reading, second: Reading) -> bool:
    if len(first.patches) != len(second.patches):
        return False
    a, b = (np.array([polygons.to_complex(p.corners).mean() for p in r.patches]) for r in (first, second))
    side = np.sqrt(abs(polygons.area(polygons.to_complex(first.patches[0].corners))))
    return bool(abs(a[:, None] - b).min(axis=1).max() < DETECTIONS.same_face * side)
