"""Reading a figure as a view of a convex solid, by fitting each way of seeing it to the outline and creases."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from statistics import median

import numpy as np

from foldwise.schema.scene import Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.cameras import distortion
from foldwise.tools.geometry.catalogue import solid_of, typical_of
from foldwise.tools.geometry.mesh import Solid
from foldwise.tools.geometry.visibility import Aspect, Edges, aspects
from foldwise.tools.vision.fitting.parameters import DETECTIONS, TRACING, VIEWS
from foldwise.tools.vision.fitting.silhouettes import Silhouettes, rounded_hexagons
from foldwise.tools.vision.fitting.tracing import Tracing

_WIDE_GRID, _GRID, _SMALL_GRID = (
    (np.arange(-n, n + 1)[:, None] + 1j * np.arange(-n, n + 1)).ravel() / n for n in (12, 5, 3)
)
_FLATNESS = VIEWS.flatness * np.eye(3)


def read_view(tracing: Tracing, net: Reading) -> list[Reading]:
    """The ways to see the figure as the solid that this net folds into, leaving out those far behind the best."""
    hull = polygons.hull(tracing.outline)
    silhouettes, solid = Silhouettes(tracing.outline, hull), solid_of(net)
    views = [_View(tracing, net, solid, aspect) for aspect in aspects(typical_of(net))]
    # One that was folded from a rough drawing may taper, and then shows four faces at once.
    is_box = len(solid.faces) == 2 * len(solid.opposite) == 2 * len(views[0].aspect.faces) == 6
    if is_box and tracing.outlined and (exact := views[0].exact(silhouettes)):
        return exact
    readings = _search(views, silhouettes, bridged=False)
    if polygons.area(tracing.outline) < VIEWS.undented * polygons.area(hull):
        points = polygons.resample(hull, 96)
        if np.mean(polygons.nearest_sides(tracing.outline, points)[2] > VIEWS.dent) >= VIEWS.dented:
            readings += _search(views, Silhouettes(points, hull), bridged=True)
    return readings


def read_rounded(tracing: Tracing, net: Reading) -> list[Reading]:
    """The ways to see it as a box with rounded corners: its straight sides are drawn out until they meet."""
    hull = polygons.hull(tracing.outline)
    view, readings = _View(tracing, net, solid_of(net), aspects(typical_of(net))[0]), []
    for hexagon in rounded_hexagons(tracing, hull):
        if len(hexagon) == 6 and polygons.area(hull) > VIEWS.rounded_fill * polygons.area(hexagon) > 0:
            for corners, misfit in (view.fit(np.roll(hexagon, start)) for start in range(2)):
                readings += [view.reading(corners, misfit + VIEWS.rounded, [])] if np.isfinite(misfit) else []
    return readings


def _search(views: list["_View"], silhouettes: Silhouettes, bridged: bool) -> list[Reading]:
    fits: list[tuple[_View, np.ndarray, float]] = []

    def best() -> float:
        return min((round(misfit, 3) for *_, misfit in fits), default=DETECTIONS.unread)

    for view in views:
        if best() < VIEWS.plain and view.telling and len(view.aspect.faces) == 2:
            break
        count = len(view.aspect.silhouette)
        for silhouette, gap in silhouettes.with_corners(count, lambda: best() > DETECTIONS.clear):
            for start in range(view.aspect.period):
                corners, misfit = view.fit(polygons.following(silhouette, start))
                misfit += gap
                if bridged and misfit <= DETECTIONS.readable:
                    # A dent costs little if it is a leak through a drawn side.
                    outer = corners[view.aspect.silhouette]
                    missing = view.tracing.missing(outer, polygons.following(outer), VIEWS.full_crease)
                    misfit += VIEWS.bridge + VIEWS.undrawn_bridge * float(missing.max())
                if misfit <= DETECTIONS.readable:
                    fits.append((view, corners, misfit))
    bar = best() + DETECTIONS.rival
    rivals = [(view, view.right_way_up(corners), misfit) for view, corners, misfit in fits if round(misfit, 3) <= bar]
    return [view.reading(corners, misfit, view.dashed(corners)) for view, corners, misfit in rivals]


@dataclass(frozen=True)
class _View:
    """One aspect of a net's solid, to be laid onto a tracing. `corners` has a place for each vertex of the solid."""

    tracing: Tracing
    net: Reading
    solid: Solid
    aspect: Aspect

    @property
    def telling(self) -> bool:
        return len(self.aspect.silhouette) >= VIEWS.telling_corners

    def reading(self, corners: np.ndarray, misfit: float, dashed: list[np.ndarray]) -> Reading:
        faces = [(f, corners[list(self.solid.faces[f])]) for f in self.aspect.faces]
        edges = [self.tracing.to_picture(edge) for edge in dashed]
        solid = {"solid": self.net.solid, "shape": self.net.shape, "mesh": self.solid.mesh}
        return self.tracing.reading(faces, misfit, hidden_edges=edges, **solid)

    def exact(self, silhouettes: Silhouettes) -> list[Reading]:
        """A box drawn by a program needs no search: its outline says where its creases are, and there they are."""
        outer, (near,) = self.aspect.silhouette, self.aspect.inner
        for silhouette, gap in silhouettes.with_corners(len(outer), lambda: False):
            if gap * VIEWS.outline_tolerance > VIEWS.exact:
                break
            corners, loose = self._place(silhouette)
            if loose > VIEWS.exact:
                break
            inked = self.tracing.inked(*corners[np.array(self.aspect.creases + self.aspect.hidden)].T).tolist()
            front, back = min(inked[:3]), min(inked[3:])
            if back > front:
                # The same outline shows the box the other way round, with its hidden corner in front.
                (far,) = set(range(len(corners))) - {*outer, near}
                corners[[*outer, near, far]] = corners[[*outer[1:], outer[0], far, near]]
            if max(front, back) > TRACING.whole_line and min(front, back) < VIEWS.bare_line:
                return [self.reading(corners, gap + loose / VIEWS.camera_tolerance, [])]
        return []

    def _place(self, silhouette: np.ndarray) -> tuple[np.ndarray, float]:
        """The corners, and how far the silhouette is from a camera's. Its NaNs are filled in along their sides."""
        outer = self.aspect.silhouette
        corners = self._fill_in(silhouette) if np.isnan(silhouette).any() else project(self.solid, outer, silhouette)
        loose = abs(corners[outer] - silhouette).max()
        corners[outer] = silhouette
        return corners, loose

    def _fill_in(self, silhouette: np.ndarray) -> np.ndarray:
        outer, shown = self.aspect.silhouette, ~np.isnan(silhouette)
        corners = project(self.solid, list(compress(outer, shown)), silhouette[shown])
        for k in np.flatnonzero(~shown):
            start, side = silhouette[k - 1], silhouette[(k + 1) % len(outer)] - silhouette[k - 1]
            along = ((corners[outer[k]] - start) / side).real if shown.sum() > 4 else 0.5
            silhouette[k] = start + side * np.clip(along, 0.1, 0.9)
        return corners if shown.sum() > 4 else project(self.solid, outer, silhouette)

    def fit(self, silhouette: np.ndarray) -> tuple[np.ndarray, float]:
        """The corners, and the misfit of the creases and the camera."""
        tracing, solid, aspect = self.tracing, self.solid, self.aspect
        hidden = np.count_nonzero(np.isnan(silhouette))
        corners, loose = self._place(silhouette)
        if loose > (VIEWS.loosest_hidden if hidden > 1 else VIEWS.loosest):
            return corners, np.inf
        sides = polygons.following(silhouette) - silhouette
        for k in np.flatnonzero(polygons.bends(silhouette) < TRACING.straight):
            track = silhouette[k] + np.outer([-sides[k - 1], sides[k]], np.linspace(0, 0.9, 25)).ravel()
            self._move(corners, aspect.creases, aspect.silhouette[k], track, pull=1e-5)
        pull = VIEWS.pull + VIEWS.exact_pull / (1 + (loose / VIEWS.exact) ** 2) if self.telling else VIEWS.loose_pull
        near = VIEWS.exact_reach * _SMALL_GRID if self.telling and loose < VIEWS.exact else VIEWS.reach * _GRID
        if not (self.telling or aspect.flat):
            near = VIEWS.loose_reach * _WIDE_GRID
        if aspect.flat and aspect.inner:
            # The camera cannot say where what rises above a flat silhouette is, so it is sought as a whole.
            tried = corners[:, None].repeat(len(_WIDE_GRID), axis=1)
            tried[aspect.inner] += silhouette.mean() - corners[aspect.inner].mean() + VIEWS.apex_reach * _WIDE_GRID
            corners = tried[:, tracing.support(*tried[np.array(aspect.creases).T]).sum(axis=0).argmax()]
        for vertex in aspect.inner:
            if self._move(corners, aspect.creases, vertex, corners[vertex] + near, pull) < VIEWS.no_crease:
                return corners, np.inf
            self._move(corners, aspect.creases, vertex, corners[vertex] + 2 * _SMALL_GRID, VIEWS.pull)
        narrowest = tracing.pen + (VIEWS.narrowest if aspect.inner else VIEWS.narrowest_plain)
        if min(_width(corners[list(solid.faces[f])]) for f in aspect.faces) < narrowest:
            return corners, np.inf
        shown = aspect.silhouette + aspect.inner
        projected = project(solid, shown, corners[shown])
        stray = abs(projected[shown] - corners[shown]).max() / VIEWS.camera_tolerance
        projected[shown] = corners[shown]
        starts, ends = projected[np.array(aspect.creases)].T
        missing = tracing.missing(starts, ends, VIEWS.full_crease)
        creases = missing.mean() + VIEWS.worst_crease * missing.max() + VIEWS.few_creases / len(aspect.creases)
        return projected, float(creases + stray)

    def right_way_up(self, corners: np.ndarray) -> np.ndarray:
        """Two sides of a pyramid fit with its apex at either end of their crease. Proportions decide, or gravity."""
        solid, outer = self.solid, self.aspect.silhouette
        if len(outer) != 4 or len(self.aspect.faces) != 2:
            return corners
        foot, apex = sorted(self.aspect.creases[0], key=lambda vertex: len(solid.corners[vertex]))
        if len(solid.corners[foot]) == len(solid.corners[apex]):
            return corners

        def oddness(way: np.ndarray) -> float:
            falling = np.sin(np.angle(way[apex] - way[foot]))
            return distortion(solid, outer, way[outer], list(self.aspect.faces)) + VIEWS.upright * falling

        return min(corners, project(solid, outer, np.roll(corners[outer], 2)), key=oddness)

    def _move(self, corners: np.ndarray, edges: Edges, vertex: int, places: np.ndarray, pull: float) -> float:
        """Put a vertex where its edges are best drawn, preferring to stay near. Returns their best support."""
        ends = [a if b == vertex else b for a, b in edges if vertex in (a, b)]
        if not ends:
            return 0.0
        support = self.tracing.support(corners[ends, None], places).sum(axis=0) / len(ends)
        corners[vertex] = places[(support - pull * abs(places - corners[vertex]) ** 2).argmax()]
        return float(support.max())

    def dashed(self, corners: np.ndarray) -> list[np.ndarray]:
        """The hidden edges, if they are all drawn and broken. A line of a pattern that lies over one is whole."""
        tracing, hidden = self.tracing, self.aspect.hidden
        if not hidden:
            return []
        corners = corners.copy()
        for vertex in {vertex for edge in hidden for vertex in edge} - set(self.aspect.silhouette):
            self._move(corners, hidden, vertex, corners[vertex] + VIEWS.hidden_reach * _GRID, VIEWS.pull)
        ends = corners[np.array(hidden)]
        drawn = tracing.support(*ends.T).min() >= VIEWS.dashed_edge
        broken = drawn and median(tracing.dashes(*edge) for edge in ends.tolist()) >= VIEWS.fewest_dashes
        return list(ends) if broken else []


def _width(face: np.ndarray) -> float:
    return float((2 if len(face) == 3 else 1) * polygons.area(face) / abs(polygons.following(face) - face).max())


@lru_cache(maxsize=256)
def _affine_camera(solid: Solid, known: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The known vertices, and the maps from their images to what no affine camera explains and to every image."""
    basis = np.concatenate([solid.vertices, np.ones((len(solid.vertices), 1))], axis=1)
    rows = basis[list(known)]
    solve = np.linalg.solve(rows.T @ rows + 1e-6 * np.eye(4), rows.T)
    return rows.astype(complex), (np.eye(len(rows)) - rows @ solve).astype(complex), (basis @ solve).astype(complex)


def project(solid: Solid, known: list[int], points: np.ndarray) -> np.ndarray:
    """All vertices, under the camera that best maps the known ones to the points. Perspective costs a little."""
    vertices, spare, spread = _affine_camera(solid, tuple(known))
    centre = points.sum() / len(points)
    target = (points - centre) / TRACING.size
    # With depth weights w, target * (vertices @ (w, 1)) is affine in the vertices.
    lean = vertices * target[:, None]
    unexplained = spare @ lean
    normal = (unexplained.conj().T @ unexplained).real
    weights = polygons.solve(normal[:3, :3] + _FLATNESS, -normal[:3, 3])
    depths = np.maximum(1 + solid.vertices @ weights, 0.3)
    return centre + TRACING.size * (spread @ (target + lean[:, :3] @ weights)) / depths
