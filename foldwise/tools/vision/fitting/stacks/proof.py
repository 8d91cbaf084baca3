"""Holding a fitted stack against all of the ink: every edge must be drawn, and every other stroke be harmless."""

from dataclasses import dataclass

import cv2
import numpy as np

from foldwise.tools.geometry.polygons import to_pairs
from foldwise.tools.geometry.stack_sight import FACES
from foldwise.tools.vision.fitting.stacks.arrows import Arrow, find_arrow, under
from foldwise.tools.vision.fitting.stacks.growth import Fit
from foldwise.tools.vision.fitting.stacks.linework import look_up
from foldwise.tools.vision.fitting.stacks.overlay import Overlay
from foldwise.tools.vision.fitting.stacks.parameters import FIT, PROOF


@dataclass(frozen=True)
class Proof:
    misfit: float
    faulty: float
    """The share of all lines that are missing or stray."""
    arrows: tuple[Arrow, ...]
    ruled: bool
    """Whether it stands on a grid."""
    marks: int
    """Letters and other signs that lie on its faces."""


def prove(fit: Fit, up: np.ndarray) -> Proof:
    """`up` turns the viewer's frame into one whose z is up."""
    ink, lines = fit.ink, fit.ink.lines
    overlay, chosen = fit.overlay()
    body, drawn = redrawn(overlay)
    away = cv2.distanceTransform(~drawn, cv2.DIST_L2, 3)
    is_face = (look_up(lines.inked, lines.points) & look_up(body, lines.points)) > 0
    is_loose = (look_up(away, lines.points) > 1.15 * ink.slack + 0.5) & ~is_face
    points, normals = lines.points[is_loose], lines.normals[is_loose]
    floor_lines = _floor_lines(fit, up, points, normals)
    on_floor = ~np.isnan(floor_lines) & (look_up(body, points) == 0)
    if ruled := _is_grid(floor_lines[on_floor], ink.edge):
        points, normals = points[~on_floor], normals[~on_floor]
    missing = overlay.missing(chosen, chosen)
    arrows: list[Arrow] = []
    while len(arrows) < PROOF.most_arrows and (arrow := find_arrow(points, normals, body, away, fit)):
        # A stroke of the word beside an arrow may have serifs.
        if arrows and abs(arrow.tip - arrow.tail) < 0.6 * abs(arrows[0].tip - arrows[0].tail):
            break
        arrows.append(arrow)
        rest = ~under(arrow, points, fit)
        points, normals = points[rest], normals[rest]
        missing[under(arrow, overlay.spots, fit)] = 0
    strays, marks = _strokes(points, body, away, fit)
    misfit = max(missing.sum(axis=1).max() / PROOF.missing, max(strays, default=0) / PROOF.stray)
    explained = FIT.spacing * (overlay.front(chosen) & 1).sum()
    faulty = (missing.sum() + sum(strays)) / max(explained, 1)
    return Proof(float(misfit), float(faulty), tuple(arrows), ruled, marks)


def redrawn(overlay: Overlay) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the stack, and of its edges with the hidden ones removed."""
    body, drawn = np.zeros((2, *overlay.ink.lines.edges.shape), np.uint8)
    for corners in overlay.corners[np.argsort(overlay.rank, kind="stable")]:
        fixed = np.rint(16 * to_pairs(corners)).astype(np.int32)
        cv2.fillConvexPoly(body, fixed[:6], 255, shift=4)
        cv2.fillConvexPoly(drawn, fixed[:6], 0, shift=4)
        cv2.polylines(drawn, list(fixed[FACES]), True, 255, shift=4)
    return body, drawn


def _is_grid(lines: np.ndarray, edge: float) -> bool:
    """An arrow may run along one line, and print has short strokes along many. Each line has points on both sides."""
    lengths = np.unique(lines, return_counts=True)[1] / (2 * edge)
    return bool(lengths.sum() > PROOF.ruled and np.count_nonzero(lengths > PROOF.ruling[0]) >= PROOF.ruling[1])


def _floor_lines(fit: Fit, up: np.ndarray, points: np.ndarray, normals: np.ndarray) -> np.ndarray:
    """For each point, a number for the line that it lies along, of the lattice that the stack stands on. Else NaN."""
    corners = (np.array(sorted(fit.cubes)) + 0.5) @ up.T - 0.5
    right, back, _ = up @ fit.camera.axes
    offsets = points - fit.camera(corners[corners[:, 2].argmin()] @ up)
    found = np.full(len(points), np.nan)
    for k, (way, other) in enumerate(((right, back), (back, right))):
        width = (other * way.conjugate()).imag / abs(way)
        place = (offsets * way.conjugate()).imag / abs(way) / width
        along = abs((normals * way.conjugate()).real) < 0.4 * abs(way)
        on = along & (abs((place - np.rint(place)) * width) < 1.3 * fit.ink.slack)
        found[on] = 2 * np.rint(place[on]) + k
    return found


def _strokes(points: np.ndarray, body: np.ndarray, away: np.ndarray, fit: Fit) -> tuple[list[float], int]:
    """The lengths of the strokes that may be edges, and how many others lie on faces."""
    if not len(points):
        return [], 0
    mask, edge = np.zeros_like(body), fit.ink.edge
    rows, columns = np.rint([points.imag, points.real]).astype(int).clip(0, np.c_[list(mask.shape)] - 1)
    mask[rows, columns] = 1
    reach = 2 * round(fit.ink.lines.pen / 2 + 1) + 1
    labels = cv2.connectedComponents(cv2.dilate(mask, np.ones((reach, reach), np.uint8)))[1][rows, columns]
    distances, inside = away[rows, columns], body[rows, columns] > 0
    strays, marks = [], 0
    for label in np.flatnonzero(np.bincount(labels) > 0.1 * edge):
        own = labels == label
        length = _span(points[own]) + 2 * fit.ink.slack
        joints = points[own & (distances < 1.15 * fit.ink.slack + 3)]
        if (len(joints) and _span(joints) > 0.5 * _span(points[own])) or (len(joints) and length > 1.2 * edge):
            # A stroke that hugs an edge is that edge, drawn a little astray.
            if distances[own].max() > 1.8 * fit.ink.slack:
                strays.append(length / edge)
        elif _is_figure(points[own], fit):
            strays.append(min(length / edge, 2 * PROOF.stray))
        elif inside[own].all() and length > 0.25 * edge:
            marks += 1
    return strays, marks


def _is_figure(points: np.ndarray, fit: Fit) -> bool:
    """Whether ink that stands apart is as large as a cube, and no frame round the stack."""
    pairs, middle = to_pairs(points), to_pairs(fit.camera(np.array(sorted(fit.cubes)) + 0.5))
    frames = (pairs.min(axis=0) < middle.min(axis=0)).all() and (pairs.max(axis=0) > middle.max(axis=0)).all()
    return bool(np.ptp(pairs, axis=0).min() > 0.9 * fit.ink.edge and len(points) > 6 * fit.ink.edge and not frames)


def _span(points: np.ndarray) -> float:
    return float(np.hypot(np.ptp(points.real), np.ptp(points.imag)))
