"""A figure that is like no net, read by the panes between its lines, so that its flaw can be shown."""

from collections.abc import Iterator
from itertools import combinations, product

import cv2
import networkx as nx
import numpy as np

from foldwise.schema.scene import Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.catalogue import KINDS, make_solid
from foldwise.tools.geometry.folding import roll
from foldwise.tools.geometry.mesh import across
from foldwise.tools.vision.fitting.flaws import Pieces, flaw_of
from foldwise.tools.vision.fitting.parameters import PANES
from foldwise.tools.vision.fitting.tracing import Tracing


def read_panes(tracing: Tracing, kind: str, misfit: float) -> Reading | None:
    """None unless the whole figure is polygons joined side to side, and a flaw shows when the solid rolls over them."""
    panes = _panes(tracing)
    if not panes or abs(sum(map(polygons.area, panes)) / polygons.area(tracing.outline) - 1) > PANES.uncovered:
        return None
    fits = [(*_proportions(pieces, kind), pieces) for pieces in _rolled(panes, kind)]
    if not fits:
        return None
    _, shape, pieces = min(fits, key=lambda fit: fit[0])
    pieces = polygons.in_reading_order(pieces)
    flaw, mesh = flaw_of(pieces, kind), make_solid(kind, shape).mesh
    return tracing.reading(pieces, misfit, solid=kind, shape=shape, mesh=mesh, flaw=flaw) if flaw else None


def _panes(tracing: Tracing) -> list[np.ndarray]:
    """Anticlockwise polygons that reach the middles of the lines. Nothing if some pane is no convex polygon."""
    grey = (255 * cv2.cvtColor(tracing.image, cv2.COLOR_RGB2GRAY).clip(0, 1)).astype(np.uint8)
    outline = np.round(polygons.to_pairs(tracing.outline)).astype(np.int32)
    inside = cv2.fillPoly(np.zeros_like(grey), [outline], 1)
    bare = inside & (grey > PANES.bare * np.median(grey[inside > 0]))
    # Thickening the lines joins up their dashes.
    bare = cv2.erode(bare, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * PANES.dash_gap + 1,) * 2))
    panes = []
    for contour in cv2.findContours(bare, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if (area := cv2.contourArea(contour)) < PANES.speck:
            continue
        corners = cv2.approxPolyDP(cv2.convexHull(contour), PANES.crooked, True)
        if len(corners) < 3 or area < PANES.filled * cv2.contourArea(corners):
            return []
        pane = polygons.anticlockwise(polygons.to_complex(corners))
        panes.append(_grown(pane, tracing.pen / 2 + PANES.dash_gap + 0.5))
    return panes


def _grown(polygon: np.ndarray, margin: float) -> np.ndarray:
    after = polygons.inward_normals(polygon)
    before = polygons.preceding(after)
    return polygon - margin * (before + after) / (1 + (before * after.conj()).real)


def _rolled(panes: list[np.ndarray], kind: str) -> Iterator[Pieces]:
    """Each way to roll the solid over the panes that lands every one on a face with as many sides."""
    net, solid = nx.empty_graph(len(panes)), make_solid(kind)
    for (a, first), (b, second) in combinations(enumerate(panes), 2):
        ends, others = polygons.following(first), polygons.following(second)
        gaps = abs(first[:, None] - others) + abs(ends[:, None] - second)
        for side, other in np.argwhere(gaps < PANES.joined * abs(ends - first)[:, None]).tolist():
            net.add_edge(a, b, sides={a: side, b: other})
    for start in across(solid.faces) if len(panes) > 2 and nx.is_connected(net) else ():
        landed = roll(net, solid, start)
        if all(len(solid.faces[face]) == len(panes[k]) for k, (face, _) in landed.items()):
            yield [(face, np.roll(panes[k], turn)) for k, (face, turn) in landed.items()]


def _proportions(pieces: Pieces, kind: str) -> tuple[float, list[float]]:
    """How far the pieces' sides are from the solid's edges at best, and the shape that does it."""
    family = KINDS[kind]
    shapes = np.array(list(product(*(np.geomspace(*limits, PANES.shapes) for limits in family.limits))))
    starts = np.concatenate([family.faces[face] for face, _ in pieces])
    ends = np.concatenate([np.roll(family.faces[face], -1) for face, _ in pieces])
    vertices = family.vertices(shapes)
    drawn = np.concatenate([abs(polygons.following(corners) - corners) for _, corners in pieces])
    errors = np.log(np.linalg.norm(vertices[:, starts] - vertices[:, ends], axis=-1) / drawn).std(axis=1)
    return float(errors.min()), shapes[errors.argmin()].round(3).tolist()
