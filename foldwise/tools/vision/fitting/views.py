"""Reading a figure as a view of a known solid, by fitting each way of seeing it to the outline and creases."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from foldwise.schema.scene import Point, Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.catalogue import KINDS, make_solid
from foldwise.tools.geometry.mesh import Solid
from foldwise.tools.geometry.visibility import Aspect, aspects
from foldwise.tools.vision.fitting.nets import CLEAR, READABLE
from foldwise.tools.vision.fitting.projection import project
from foldwise.tools.vision.fitting.silhouettes import OUTLINE_TOLERANCE, Silhouettes
from foldwise.tools.vision.fitting.tracing import Tracing

_CAMERA_TOLERANCE = 14.0
"""How far corners may be from where any camera would put them, for a misfit of 1. Draughtsmen are loose."""
_FULL_LINE = 0.6
"""Support from which a crease counts as drawn."""
_NO_LINE, _DASHES = 0.12, 0.2
_PLAIN = 0.25
"""With a misfit below this, a telling rim is not tried with just two faces."""
_TELLING_RIM = 6
"""Some camera fits any rim with fewer corners."""
_EXACT = 0.6
"""Pixels. A rim this close to what a camera sees was drawn by a program."""
_WIDE_GRID, _GRID, _SMALL_GRID = (
    (np.arange(-n, n + 1)[:, None] + 1j * np.arange(-n, n + 1)).ravel() / n for n in (12, 5, 3)
)


def read_view(tracing: Tracing, kind: str, shape: Sequence[float] | None = None) -> list[Reading]:
    """The ways to see the figure as this solid, best first."""
    hull = polygons.hull(tracing.outline)
    rims = Silhouettes(tracing.outline, hull)
    if exact := _exact_box(tracing, kind, shape, rims):
        return [exact]
    readings = _read(tracing, kind, shape, rims, bridged=False)
    if polygons.area(tracing.outline) < 0.985 * polygons.area(hull):
        points = polygons.resample(hull, 96)
        if np.sort(polygons.nearest_sides(tracing.outline, points)[2])[int(0.85 * len(tracing.outline))] > 2:
            readings += _read(tracing, kind, shape, Silhouettes(points, hull), bridged=True)
    return sorted(readings, key=lambda reading: reading.misfit)


def _exact_box(tracing: Tracing, kind: str, shape: Sequence[float] | None, rims: Silhouettes) -> Reading | None:
    """A box drawn by a program needs no search: its outline says where its creases are, and there they are."""
    if KINDS[kind].faces != KINDS["cube"].faces or not tracing.outlined:
        return None
    solid, aspect, found = make_solid(kind, shape), next(a for a in aspects(kind) if a.inner), []
    for rim, gap in rims.with_corners(len(aspect.rim), lambda: False):
        for turned in (rim, polygons.following(rim)):
            corners = project(solid, aspect.rim, turned)
            loose = abs(corners[list(aspect.rim)] - turned).max()
            if max(loose, gap) > _EXACT:
                return None
            corners[list(aspect.rim)] = turned
            inked = tracing.inked(*corners[np.array(aspect.creases + aspect.hidden)].T)
            if inked[:3].min() > 0.9 and inked[3:].min() < 0.25:
                found.append((corners, gap / OUTLINE_TOLERANCE + loose / _CAMERA_TOLERANCE))
    return _reading(tracing, solid, aspect, *found[0], kind, shape, []) if len(found) == 1 else None


def _read(
    tracing: Tracing, kind: str, shape: Sequence[float] | None, rims: Silhouettes, bridged: bool
) -> list[Reading]:
    solid = make_solid(kind, shape)
    readings: list[Reading] = []
    for aspect in sorted(aspects(kind), key=lambda aspect: -len(aspect.faces)):
        if readings and readings[0].misfit < _PLAIN and len(aspect.rim) >= _TELLING_RIM and len(aspect.faces) == 2:
            break
        for rim, gap in rims.with_corners(
            len(aspect.rim), lambda: min((r.misfit for r in readings), default=1) > CLEAR
        ):
            for start in _distinct_starts(aspect):
                corners, misfit = _fit(tracing, solid, aspect, np.concatenate([rim[start:], rim[:start]]))
                if misfit > READABLE:
                    continue
                misfit += gap / OUTLINE_TOLERANCE + (_undrawn(tracing, corners[list(aspect.rim)]) if bridged else 0)
                if misfit <= READABLE:
                    dashed = _dashed(tracing, aspect, corners)
                    readings.append(_reading(tracing, solid, aspect, corners, misfit, kind, shape, dashed))
        readings.sort(key=lambda reading: reading.misfit)
    return readings


def _undrawn(tracing: Tracing, rim: np.ndarray) -> float:
    """Misfit for a rim that bridges a dent in the silhouette: little if the dent is a leak through a drawn side."""
    return 0.15 + 1.5 * float(np.clip(1 - tracing.support(rim, polygons.following(rim)) / _FULL_LINE, 0, 1).max())


@cache
def _distinct_starts(aspect: Aspect) -> range:
    """Turns of the rim, up to the one at which the aspect repeats itself."""
    degrees = [sum(vertex in crease for crease in aspect.creases) for vertex in aspect.rim]
    return range(next(step for step in range(1, len(degrees) + 1) if degrees[step:] + degrees[:step] == degrees))


def _place_hidden(solid: Solid, aspect: Aspect, rim: np.ndarray) -> np.ndarray:
    """Every vertex's place. The corners that hide in straight sides, which are NaN, are filled in."""
    shown = ~np.isnan(rim)
    corners = project(solid, np.array(aspect.rim)[shown].tolist(), rim[shown])
    for k in np.flatnonzero(~shown):
        start, side = rim[k - 1], rim[(k + 1) % len(rim)] - rim[k - 1]
        along = ((corners[aspect.rim[k]] - start) / side).real if shown.sum() > 4 else 0.5
        rim[k] = start + side * np.clip(along, 0.1, 0.9)
    return corners if shown.sum() > 4 else project(solid, aspect.rim, rim)


def _fit(tracing: Tracing, solid: Solid, aspect: Aspect, rim: np.ndarray) -> tuple[np.ndarray, float]:
    """Every vertex's place, and the misfit of the creases and the camera."""
    hidden = np.count_nonzero(np.isnan(rim))
    corners = _place_hidden(solid, aspect, rim) if hidden else project(solid, aspect.rim, rim)
    loose = abs(corners[list(aspect.rim)] - rim).max()
    if loose > (0.6 if hidden > 1 else 2) * _CAMERA_TOLERANCE:
        return corners, np.inf
    corners[list(aspect.rim)] = rim
    sides = polygons.following(rim) - rim
    for k in np.flatnonzero(abs(np.angle(sides / polygons.preceding(sides))) < 0.3):
        before, after = rim[k - 1], rim[(k + 1) % len(rim)]
        shares = np.linspace(0, 0.9, 25)
        track = np.concatenate([rim[k] + shares * (before - rim[k]), rim[k] + shares * (after - rim[k])])
        _move(tracing, corners, aspect.creases, aspect.rim[k], track, pull=1e-5)
    # A flat rim says nothing about where the apex above it is.
    flat = any(set(aspect.rim) == set(face) for face in solid.faces) or (len(solid.faces) == 8 and len(rim) == 4)
    # An exact rim was drawn by a program, which also put the inner corners where they belong.
    telling = len(rim) >= _TELLING_RIM
    pull = 1.2e-3 + 6e-3 / (1 + (loose / 0.5) ** 2) if telling else 4e-4
    for vertex in aspect.inner:
        if flat:
            _move(tracing, corners, aspect.creases, vertex, rim.mean() + 42 * _WIDE_GRID, pull=0)
        near = 4.4 * _SMALL_GRID if telling and loose < _EXACT else 11 * _GRID
        if _move(tracing, corners, aspect.creases, vertex, corners[vertex] + near, pull=pull) < _NO_LINE:
            return corners, np.inf
        _move(tracing, corners, aspect.creases, vertex, corners[vertex] + 2 * _SMALL_GRID, pull=1e-3)
    shown = [*aspect.rim, *aspect.inner]
    if min(_width(corners[list(solid.faces[f])]) for f in aspect.faces) < tracing.pen + (3 if aspect.inner else 7):
        return corners, np.inf
    projected = project(solid, shown, corners[shown])
    stray = abs(projected[shown] - corners[shown]).max()
    projected[shown] = corners[shown]
    starts, ends = projected[np.array(aspect.creases)].T
    missing = (1 - tracing.support(starts, ends) / _FULL_LINE).clip(0, 1)
    # With fewer faces there is less to get wrong, so a fuller reading wins a tie.
    return projected, float(
        missing.mean() + 0.6 * missing.max() + stray / _CAMERA_TOLERANCE + 0.1 / len(aspect.creases)
    )


def _width(face: np.ndarray) -> float:
    """A crease closer than the pen's width to the outline would only be borrowing it."""
    return float((2 if len(face) == 3 else 1) * polygons.area(face) / abs(polygons.following(face) - face).max())


def _move(
    tracing: Tracing,
    corners: np.ndarray,
    edges: Sequence[tuple[int, int]],
    vertex: int,
    places: np.ndarray,
    pull: float,
) -> float:
    """Put a vertex where its edges are best drawn, preferring to stay near. Returns their best support."""
    ends = [a if b == vertex else b for a, b in edges if vertex in (a, b)]
    if not ends:
        return 0.0
    support = tracing.support(corners[ends, None], places).sum(axis=0) / len(ends)
    corners[vertex] = places[(support - pull * abs(places - corners[vertex]) ** 2).argmax()]
    return float(support.max())


def _dashed(tracing: Tracing, aspect: Aspect, corners: np.ndarray) -> list[tuple[Point, Point]]:
    """The hidden edges, if they are all drawn and broken. A line of a pattern that lies over one is whole."""
    behind = {vertex for edge in aspect.hidden for vertex in edge} - set(aspect.rim)
    if not aspect.hidden or tracing.support(*corners[np.array(aspect.hidden)].T).min() < (0.06 if behind else _DASHES):
        return []
    corners = corners.copy()
    for vertex in behind:
        _move(tracing, corners, aspect.hidden, vertex, corners[vertex] + 6 * _GRID, pull=2e-3)
    ends = corners[np.array(aspect.hidden)]
    if tracing.support(*ends.T).min() < _DASHES or np.median([tracing.dashes(*edge) for edge in ends]) < 4:
        return []
    return [(start, end) for start, end in map(tracing.to_picture, ends)]


def _reading(
    tracing: Tracing,
    solid: Solid,
    aspect: Aspect,
    corners: np.ndarray,
    misfit: float,
    kind: str,
    shape: Sequence[float] | None,
    dashed: list[tuple[Point, Point]],
) -> Reading:
    return Reading(
        solid=kind,
        shape=list(shape or ()),
        mesh=solid.mesh,
        patches=[tracing.patch(f, corners[list(solid.faces[f])]) for f in aspect.faces],
        hidden_edges=dashed,
        misfit=round(misfit, 3),
        pen=round(tracing.pen / tracing.scale, 2),
    )
