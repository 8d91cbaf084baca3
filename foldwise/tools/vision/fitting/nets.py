"""Reading a figure as a net, by fitting whole nets to its outline and checking for their folds."""

from collections.abc import Sequence

import numpy as np

from foldwise.schema.scene import Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.catalogue import KINDS, make_solid
from foldwise.tools.vision.fitting.net_shapes import Guess, NetShape, flat_faces, guess_nets
from foldwise.tools.vision.fitting.tracing import Tracing

READABLE = 1.3
"""A reading with a greater misfit is dropped."""
RIVAL = 0.3
"""Readings this close to the best are kept for the match to choose from."""
CLEAR = 0.45
"""A misfit up to which no other kind of solid is worth trying."""
_EXACT = 0.15
_WIDEST_GAP, _WIDEST_CONVEX_GAP = 0.22, 0.09
"""Outlines that differ more are not fitted at all. All convex outlines are much alike."""
_OUTLINE_TOLERANCE = 4.5
"""A gap between outlines that amounts to a misfit of 1: about a tenth of a cube's edge."""
_RIGID = 0.35
"""The weight of the gap to a net of equal faces, beside that of the gap once each corner has moved by itself."""
_FREEDOM = 0.15
"""Misfit charged for each free length, so that a roughly drawn cube stays a cube."""
_TIERS = (
    ("cube",),
    ("tetrahedron", "octahedron"),
    ("cuboid", "square_pyramid", "triangular_prism", "triangular_pyramid"),
    ("pentagonal_pyramid", "hexagonal_pyramid", "right_triangular_prism", "pentagonal_prism", "hexagonal_prism"),
)
"""Kinds by how common they are."""
_SURE_LINE = 0.8
_SLIDES = np.mgrid[-7:8, -7:8].reshape(2, -1).T
CONVEX_KINDS = ("tetrahedron", "triangular_pyramid")
"""The only kinds that have a net with no notch."""


def read_net(tracing: Tracing, kinds: Sequence[str] = tuple(KINDS)) -> list[Reading]:
    """The nets of these kinds that come near the figure."""
    readings: list[Reading] = []
    for tier in _TIERS:
        guesses = [
            guess for kind in tier if kind in kinds for guess in guess_nets(tracing.outline, kind, 4, _WIDEST_GAP)
        ]
        guesses.sort(key=lambda guess: guess.gap)
        for guess in guesses[:6]:
            bar = min(READABLE, misfit_of(readings) + RIVAL)
            if guess.gap < guesses[0].gap + 0.05 and (reading := _fit(tracing, guess, bar)):
                readings.append(reading)
                # No two nets of a cube share an outline.
                if reading.misfit < _EXACT and guess.net.kind == "cube":
                    return readings
        if misfit_of(readings) < CLEAR:
            break
    return readings


def misfit_of(readings: list[Reading]) -> float:
    """That of the best reading, or a little more than any that is kept."""
    return min((reading.misfit for reading in readings), default=READABLE + 0.2)


def missing_folds(tracing: Tracing, starts: np.ndarray, ends: np.ndarray) -> float:
    """Misfit for folds that are not drawn. Dashes count as drawn."""
    shifts = 1j * (ends - starts) / abs(ends - starts) * np.array([-2.0, 0, 2.0])[:, None]
    return float(tracing.missing(starts + shifts, ends + shifts, 0.5).min(axis=0).mean())


def _basis(model: np.ndarray) -> np.ndarray:
    """Every affine image of the model is a sum of these columns."""
    return np.array([model, model.conj(), np.ones_like(model)]).T


def _fit_model(outline: np.ndarray, guess: Guess) -> tuple[np.ndarray, np.ndarray, float]:
    """Adjust the affine map and the solid's proportions. Returns corners, proportions and squash (0 for none)."""
    kind, shape, corners = guess.net.kind, guess.shape, guess.corners
    nudges = 1 + 1e-3 * np.eye(len(shape) + 1, len(shape), -1)
    low, high = np.array(KINDS[kind].limits).reshape(-1, 2).T
    models = guess.net.outline(flat_faces(kind, shape * nudges))
    basis = _basis(models[0])
    weights = np.linalg.solve(basis.conj().T @ basis, basis.conj().T @ corners)
    stiffness = np.diag([1e-3] * 6 + [30.0] * len(shape))
    for slack in (8, 4, 3, 2)[: 2 + 2 * bool(len(shape))]:
        corners = basis @ weights
        slopes = (models[1:] - models[0]).T / 1e-3
        moves = np.concatenate([basis, 1j * basis, weights[0] * slopes + weights[1] * slopes.conj()], axis=1)
        rows, gaps = polygons.side_equations(corners, outline, slack)
        design = (rows @ moves).real
        step = polygons.solve(design.T @ design + stiffness, design.T @ gaps)
        weights = weights + step[:3] + 1j * step[3:6]
        if len(shape):
            shape = np.clip(shape * np.exp(step[6:].clip(-0.4, 0.4)), low, high)
            models = guess.net.outline(flat_faces(kind, shape * nudges))
            basis = _basis(models[0])
    return basis @ weights, shape, float(abs(weights[1]) / (abs(weights[0]) + 1e-9))


def _slide_folds(tracing: Tracing, corners: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Where a fold ends on a straight stretch of outline, the outline cannot place it. Its own line can."""
    sides = polygons.following(corners) - corners
    sides /= abs(sides) + 1e-9
    straight = (sides / polygons.preceding(sides)).real > 0.96
    corners = corners.copy()
    loose = folds[straight[folds].any(axis=1)]
    for ends in loose[tracing.support(*corners[loose].T) < _SURE_LINE] if len(loose) else ():
        steps = _SLIDES[(straight[ends] | (_SLIDES == 0)).all(axis=1)]
        moved = corners[ends] + steps * sides[ends]
        support = tracing.support(moved[:, 0], moved[:, 1])
        corners[ends] = moved[(support - 0.003 * (steps**2).sum(axis=1)).argmax()]
    return corners


def _fit(tracing: Tracing, guess: Guess, bar: float) -> Reading | None:
    """None as soon as the misfit is sure to pass the bar."""
    # A plain triangle or parallelogram is a net only by its folds.
    convex = tracing.blob.convex
    if convex and guess.gap > _WIDEST_CONVEX_GAP:
        return None
    model, shape, squash = _fit_model(tracing.outline, guess)
    misfit = _FREEDOM * len(shape) + 0.3 * squash + 5 * max(0, squash - 0.35)
    gap = polygons.outline_gap(model, tracing.outline) / _OUTLINE_TOLERANCE if misfit < bar else np.inf
    if misfit + (gap if len(shape) else _RIGID * gap) > bar:
        return None
    # A net drawn by a program has its folds just where its outline says.
    if gap < _EXACT and not convex and tracing.outlined and tracing.inked(*model[guess.net.folds].T).min() > 0.9:
        return _reading(tracing, guess.net, shape, model, misfit + gap)
    snapped = polygons.snap(model, tracing.outline, (2, 2) if gap < 0.5 else (6, 4, 2, 2), stiffness=0.3)
    corners = _slide_folds(tracing, snapped, guess.net.folds)
    if not len(shape):
        # Equal faces are often drawn unequal. Where lengths are free, getting them wrong is what makes a false net.
        gap = _RIGID * gap + (1 - _RIGID) * polygons.outline_gap(corners, tracing.outline) / _OUTLINE_TOLERANCE
    # Any mottled patch seems to have faint folds, so with no pen to draw them they must be plain to see.
    fold_weight = 0.7 if not convex else 2.5 if tracing.outlined else 4
    misfit += gap + fold_weight * missing_folds(tracing, *corners[guess.net.folds].T)
    return _reading(tracing, guess.net, shape, corners, misfit)


def _reading(tracing: Tracing, net: NetShape, shape: np.ndarray, corners: np.ndarray, misfit: float) -> Reading:
    faces = polygons.in_reading_order([(f, corners[face]) for f, face in enumerate(net.faces)])
    lengths = shape.round(3).tolist()
    return tracing.reading(faces, misfit, solid=net.kind, shape=lengths, mesh=make_solid(net.kind, lengths).mesh)
