"""Reading a figure as a net, by fitting whole nets to its outline and checking for their folds."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

import numpy as np

from foldwise.schema.scene import Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.catalogue import KINDS, make_solid
from foldwise.tools.vision.fitting.net_shapes import Guess, NetSearch, NetShape, flat_faces
from foldwise.tools.vision.fitting.parameters import DETECTIONS, NETS, TRACING
from foldwise.tools.vision.fitting.tracing import Tracing

_TIERS = (
    ("cube",),
    ("tetrahedron", "octahedron"),
    ("cuboid", "square_pyramid", "triangular_prism", "triangular_pyramid"),
    ("pentagonal_pyramid", "hexagonal_pyramid", "right_triangular_prism", "pentagonal_prism", "hexagonal_prism"),
)
"""Kinds by how common they are."""
_SLIDES = np.mgrid[-7:8, -7:8].reshape(2, -1).T
CONVEX_KINDS = ("tetrahedron", "triangular_pyramid")
"""The only kinds that have a net with no notch."""


def read_net(tracing: Tracing, kinds: Sequence[str] = tuple(KINDS)) -> list[Reading]:
    """The nets of these kinds that come near the figure."""
    readings: list[Reading] = []
    search, widest = NetSearch(tracing.outline), NETS.widest_convex_gap if tracing.blob.convex else NETS.widest_gap
    for tier in _TIERS:
        guesses = [guess for kind in tier if kind in kinds for guess in search.guesses(kind, widest)]
        guesses.sort(key=lambda guess: guess.gap)
        for guess in guesses[: NETS.fits]:
            bar = min(DETECTIONS.readable, misfit_of(readings) + DETECTIONS.rival)
            if guess.gap < guesses[0].gap + NETS.gap_lead and (reading := _fit(tracing, guess, bar)):
                readings.append(reading)
                if reading.misfit < DETECTIONS.evident_net:
                    widest = min(widest, guess.gap + NETS.gap_lead)
                # No two nets of a cube share an outline.
                if reading.misfit < NETS.exact and guess.net.kind == "cube":
                    return readings
        if misfit_of(readings) < DETECTIONS.clear:
            break
    return readings


def misfit_of(readings: list[Reading]) -> float:
    return min((reading.misfit for reading in readings), default=DETECTIONS.unread)


def missing_folds(tracing: Tracing, starts: np.ndarray, ends: np.ndarray) -> float:
    """Misfit for folds that are not drawn. Dashes and dots count as drawn."""
    shifts = 1j * (ends - starts) / abs(ends - starts) * np.array([-2.0, 0, 2.0])[:, None]
    missing = tracing.missing(starts + shifts, ends + shifts, NETS.full_fold).min(axis=0)
    # Folds are all in one pen, so the first that is bare ends the look for dots.
    dotted = takewhile(lambda k: _is_dotted(tracing, starts[k], ends[k]), np.flatnonzero(missing))
    missing[list(dotted)] = 0
    return float(missing.mean())


def _is_dotted(tracing: Tracing, start: complex, end: complex) -> bool:
    """Round dots run in no direction, so they give a line little support."""
    return tracing.dashes(start, end) >= NETS.dotted


def _basis(model: np.ndarray) -> np.ndarray:
    """Every affine image of the model is a sum of these columns."""
    return np.array([model, model.conj(), np.ones_like(model)]).T


@lru_cache(maxsize=256)
def _models(net: NetShape, shape: tuple[float, ...]) -> np.ndarray:
    """Its outline in these proportions, and with each of them nudged."""
    return net.outline(flat_faces(net.kind, shape * (1 + 1e-3 * np.eye(len(shape) + 1, len(shape), -1))))


def _fit_model(outline: np.ndarray, guess: Guess) -> tuple[np.ndarray, np.ndarray, float] | None:
    """Adjust the affine map and the solid's proportions. Returns corners, proportions and squash (0 for none).

    None as soon as the outline stays too far off for the rounds that are left.
    """
    kind, shape, corners = guess.net.kind, guess.shape, guess.corners
    low, high = np.array(KINDS[kind].limits).reshape(-1, 2).T
    models = _models(guess.net, tuple(shape))
    basis = _basis(models[0])
    weights = np.linalg.solve(basis.conj().T @ basis, basis.conj().T @ corners)
    stiffness = np.diag([1e-3] * 6 + [NETS.shape_stiffness] * len(shape))
    for slack, furthest in NETS.rounds[: 2 + 2 * bool(len(shape))]:
        rows, gaps, distances = polygons.side_equations(basis @ weights, outline, slack)
        if np.count_nonzero(distances > furthest) > NETS.astray * len(outline):
            return None
        slopes = (models[1:] - models[0]).T / 1e-3
        moves = np.concatenate([basis, 1j * basis, weights[0] * slopes + weights[1] * slopes.conj()], axis=1)
        design = (rows @ moves).real
        step = polygons.solve(design.T @ design + stiffness, design.T @ gaps)
        weights = weights + step[:3] + 1j * step[3:6]
        if len(shape):
            shape = np.clip(shape * np.exp(step[6:].clip(-NETS.longest_step, NETS.longest_step)), low, high)
            models = _models(guess.net, tuple(shape))
            basis = _basis(models[0])
        elif distances.max() < NETS.close:
            break
    return basis @ weights, shape, float(abs(weights[1]) / (abs(weights[0]) + 1e-9))


def _slide_folds(tracing: Tracing, corners: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Where a fold ends on a straight stretch of outline, the outline cannot place it. Its own line can."""
    sides = 1j * polygons.inward_normals(corners)
    straight = polygons.bends(corners) < TRACING.straight
    corners = corners.copy()
    loose = folds[straight[folds].any(axis=1)]
    for ends in loose[tracing.support(*corners[loose].T) < NETS.sure_fold] if len(loose) else ():
        # Measured again, since an earlier fold may have moved a corner of this one.
        if tracing.support(*corners[ends]) < NETS.full_fold and _is_dotted(tracing, *corners[ends]):
            continue
        steps = _SLIDES[(straight[ends] | (_SLIDES == 0)).all(axis=1)]
        moved = corners[ends] + steps * sides[ends]
        support = tracing.support(moved[:, 0], moved[:, 1])
        corners[ends] = moved[(support - NETS.fold_pull * (steps**2).sum(axis=1)).argmax()]
    return corners


def _fit(tracing: Tracing, guess: Guess, bar: float) -> Reading | None:
    """None as soon as the misfit is sure to pass the bar."""
    if not (fitted := _fit_model(tracing.outline, guess)):
        return None
    (model, shape, squash), convex = fitted, tracing.blob.convex
    misfit = NETS.freedom * len(shape) + NETS.squash * squash
    misfit += NETS.excess_squash * max(0, squash - NETS.most_squash)
    gap = polygons.outline_gap(model, tracing.outline) / NETS.outline_tolerance if misfit < bar else np.inf
    if misfit + (gap if len(shape) else NETS.rigid * gap) > bar:
        return None
    # A net drawn by a program has its folds just where its outline says.
    exact = gap < NETS.exact and not convex and tracing.outlined
    if exact and tracing.inked(*model[guess.net.folds].T).min() > TRACING.whole_line:
        return _reading(tracing, guess.net, shape, model, misfit + gap)
    snapped = polygons.snap(model, tracing.outline, (2, 2) if gap < NETS.rough else (6, 4, 2, 2), NETS.corner_stiffness)
    corners = _slide_folds(tracing, snapped, guess.net.folds)
    if not len(shape):
        # Equal faces are often drawn unequal. Where lengths are free, getting them wrong is what makes a false net.
        free_gap = polygons.outline_gap(corners, tracing.outline) / NETS.outline_tolerance
        gap = NETS.rigid * gap + (1 - NETS.rigid) * free_gap
    fold_weight = NETS.notched_folds if not convex else NETS.convex_folds if tracing.outlined else NETS.decisive_folds
    misfit += gap + fold_weight * missing_folds(tracing, *corners[guess.net.folds].T)
    return _reading(tracing, guess.net, shape, corners, misfit)


def _reading(tracing: Tracing, net: NetShape, shape: np.ndarray, corners: np.ndarray, misfit: float) -> Reading:
    faces = polygons.in_reading_order([(f, corners[face]) for f, face in enumerate(net.faces)])
    lengths = shape.round(3).tolist()
    return tracing.reading(faces, misfit, solid=net.kind, shape=lengths, mesh=make_solid(net.kind, lengths).mesh)
