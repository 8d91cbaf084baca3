"""Reading a figure as a view of a convex solid, by fitting each way of seeing it to the outline and creases."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress

import numpy as np

from foldwise.schema.scene import Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.catalogue import solid_of, typical_of
from foldwise.tools.geometry.mesh import Solid
from foldwise.tools.geometry.visibility import Aspect, Edges, aspects
from foldwise.tools.vision.fitting.nets import CLEAR, READABLE, misfit_of
from foldwise.tools.vision.fitting.projection import project
from foldwise.tools.vision.fitting.silhouettes import OUTLINE_TOLERANCE, Silhouettes
from foldwise.tools.vision.fitting.tracing import Tracing

_CAMERA_TOLERANCE = 14.0
"""How far corners may be from where any camera would put them, for a misfit of 1. Draughtsmen are loose."""
_FULL_LINE = 0.6
"""Support from which a crease counts as drawn."""
_NO_LINE, _DASHES = 0.12, 0.2
_PLAIN = 0.25
"""With a misfit below this, a telling silhouette is not tried with just two faces."""
_TELLING_SILHOUETTE = 6
"""Some camera fits any silhouette with fewer corners."""
_EXACT = 0.6
"""Pixels. A silhouette this close to what a camera sees was drawn by a program."""
_WIDE_GRID, _GRID, _SMALL_GRID = (
    (np.arange(-n, n + 1)[:, None] + 1j * np.arange(-n, n + 1)).ravel() / n for n in (12, 5, 3)
)


def read_view(tracing: Tracing, net: Reading) -> list[Reading]:
    """The ways to see the figure as the solid that this net folds into."""
    hull = polygons.hull(tracing.outline)
    silhouettes, solid = Silhouettes(tracing.outline, hull), solid_of(net)
    views = [_View(tracing, net, solid, aspect) for aspect in aspects(typical_of(net))]
    is_box = len(solid.faces) == 2 * len(solid.opposite) == 6
    if is_box and tracing.outlined and len(exact := views[0].exact(silhouettes)) == 1:
        return exact
    readings = _search(views, silhouettes, bridged=False)
    if polygons.area(tracing.outline) < 0.985 * polygons.area(hull):
        points = polygons.resample(hull, 96)
        if np.sort(polygons.nearest_sides(tracing.outline, points)[2])[int(0.85 * len(tracing.outline))] > 2:
            readings += _search(views, Silhouettes(points, hull), bridged=True)
    return readings


def _search(views: list["_View"], silhouettes: Silhouettes, bridged: bool) -> list[Reading]:
    readings: list[Reading] = []
    for view in views:
        if misfit_of(readings) < _PLAIN and view.telling and len(view.aspect.faces) == 2:
            break
        for silhouette, gap in silhouettes.with_corners(
            len(view.aspect.silhouette), lambda: misfit_of(readings) > CLEAR
        ):
            for start in range(view.aspect.period):
                corners, misfit = view.fit(np.concatenate([silhouette[start:], silhouette[:start]]))
                misfit += gap / OUTLINE_TOLERANCE
                if bridged and misfit <= READABLE:
                    misfit += view.undrawn(corners)
                if misfit <= READABLE:
                    readings.append(view.reading(corners, misfit, view.dashed(corners)))
    return readings


@dataclass(frozen=True)
class _View:
    """One aspect of a net's solid, to be laid onto a tracing. `corners` has a place for each vertex of the solid."""

    tracing: Tracing
    net: Reading
    solid: Solid
    aspect: Aspect

    @property
    def telling(self) -> bool:
        return len(self.aspect.silhouette) >= _TELLING_SILHOUETTE

    def reading(self, corners: np.ndarray, misfit: float, dashed: Iterable[np.ndarray] = ()) -> Reading:
        faces = [(f, corners[list(self.solid.faces[f])]) for f in self.aspect.faces]
        edges = [self.tracing.to_picture(edge) for edge in dashed]
        solid = {"solid": self.net.solid, "shape": self.net.shape, "mesh": self.solid.mesh}
        return self.tracing.reading(faces, misfit, hidden_edges=edges, **solid)

    def exact(self, silhouettes: Silhouettes) -> list[Reading]:
        """A box drawn by a program needs no search: its outline says where its creases are, and there they are."""
        aspect, found = self.aspect, []
        for silhouette, gap in silhouettes.with_corners(len(aspect.silhouette), lambda: False):
            for turned in (silhouette, polygons.following(silhouette)):
                corners, loose = self._place(turned)
                if max(loose, gap) > _EXACT:
                    return []
                inked = self.tracing.inked(*corners[np.array(aspect.creases + aspect.hidden)].T)
                if inked[:3].min() > 0.9 and inked[3:].min() < 0.25:
                    found.append(self.reading(corners, gap / OUTLINE_TOLERANCE + loose / _CAMERA_TOLERANCE))
        return found

    def _place(self, silhouette: np.ndarray) -> tuple[np.ndarray, float]:
        """The corners, and how far the silhouette is from a camera's. Its NaNs are filled in along their sides."""
        outer, shown = self.aspect.silhouette, ~np.isnan(silhouette)
        corners = project(self.solid, list(compress(outer, shown)), silhouette[shown])
        for k in np.flatnonzero(~shown):
            start, side = silhouette[k - 1], silhouette[(k + 1) % len(outer)] - silhouette[k - 1]
            along = ((corners[outer[k]] - start) / side).real if shown.sum() > 4 else 0.5
            silhouette[k] = start + side * np.clip(along, 0.1, 0.9)
        if not shown.all() and shown.sum() <= 4:
            corners = project(self.solid, outer, silhouette)
        loose = abs(corners[outer] - silhouette).max()
        corners[outer] = silhouette
        return corners, loose

    def fit(self, silhouette: np.ndarray) -> tuple[np.ndarray, float]:
        """The corners, and the misfit of the creases and the camera."""
        tracing, solid, aspect = self.tracing, self.solid, self.aspect
        hidden = np.count_nonzero(np.isnan(silhouette))
        corners, loose = self._place(silhouette)
        if loose > (0.6 if hidden > 1 else 2) * _CAMERA_TOLERANCE:
            return corners, np.inf
        sides = polygons.following(silhouette) - silhouette
        for k in np.flatnonzero(abs(np.angle(sides / polygons.preceding(sides))) < 0.3):
            track = silhouette[k] + np.outer([-sides[k - 1], sides[k]], np.linspace(0, 0.9, 25)).ravel()
            self._move(corners, aspect.creases, aspect.silhouette[k], track, pull=1e-5)
        # An exact silhouette was drawn by a program, which also put the inner corners where they belong.
        pull = 1.2e-3 + 6e-3 / (1 + (loose / 0.5) ** 2) if self.telling else 4e-4
        near = 4.4 * _SMALL_GRID if self.telling and loose < _EXACT else 11 * _GRID
        for vertex in aspect.inner:
            # A flat silhouette says nothing about where the apex above it is.
            if aspect.flat:
                self._move(corners, aspect.creases, vertex, silhouette.mean() + 42 * _WIDE_GRID, pull=0)
            if self._move(corners, aspect.creases, vertex, corners[vertex] + near, pull) < _NO_LINE:
                return corners, np.inf
            self._move(corners, aspect.creases, vertex, corners[vertex] + 2 * _SMALL_GRID, pull=1e-3)
        if min(_width(corners[list(solid.faces[f])]) for f in aspect.faces) < tracing.pen + (3 if aspect.inner else 7):
            return corners, np.inf
        shown = aspect.silhouette + aspect.inner
        projected = project(solid, shown, corners[shown])
        stray = abs(projected[shown] - corners[shown]).max() / _CAMERA_TOLERANCE
        projected[shown] = corners[shown]
        missing = tracing.missing(*projected[np.array(aspect.creases)].T, _FULL_LINE)
        return projected, float(missing.mean() + 0.6 * missing.max() + stray + 0.1 / len(aspect.creases))

    def _move(self, corners: np.ndarray, edges: Edges, vertex: int, places: np.ndarray, pull: float) -> float:
        """Put a vertex where its edges are best drawn, preferring to stay near. Returns their best support."""
        ends = [a if b == vertex else b for a, b in edges if vertex in (a, b)]
        if not ends:
            return 0.0
        support = self.tracing.support(corners[ends, None], places).sum(axis=0) / len(ends)
        corners[vertex] = places[(support - pull * abs(places - corners[vertex]) ** 2).argmax()]
        return float(support.max())

    def undrawn(self, corners: np.ndarray) -> float:
        """Misfit for a silhouette that bridges a dent: little if the dent is a leak through a drawn side."""
        outer = corners[self.aspect.silhouette]
        return 0.15 + 1.5 * float(self.tracing.missing(outer, polygons.following(outer), _FULL_LINE).max())

    def dashed(self, corners: np.ndarray) -> list[np.ndarray]:
        """The hidden edges, if they are all drawn and broken. A line of a pattern that lies over one is whole."""
        tracing, hidden = self.tracing, self.aspect.hidden
        behind = {vertex for edge in hidden for vertex in edge} - set(self.aspect.silhouette)
        if not hidden or tracing.support(*corners[np.array(hidden)].T).min() < (0.06 if behind else _DASHES):
            return []
        corners = corners.copy()
        for vertex in behind:
            self._move(corners, hidden, vertex, corners[vertex] + 6 * _GRID, pull=2e-3)
        ends = corners[np.array(hidden)]
        if tracing.support(*ends.T).min() < _DASHES or np.median([tracing.dashes(*edge) for edge in ends]) < 4:
            return []
        return list(ends)


def _width(face: np.ndarray) -> float:
    return float((2 if len(face) == 3 else 1) * polygons.area(face) / abs(polygons.following(face) - face).max())
