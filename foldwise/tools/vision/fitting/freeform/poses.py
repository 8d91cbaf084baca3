"""Where a solid must be seen from to give a drawing. The cameras are affine, or have a little perspective."""

from functools import lru_cache

import numpy as np
from propcache import cached_property

from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.mesh import Solid
from foldwise.tools.geometry.tolerances import TOLERANCES
from foldwise.tools.geometry.wireframe import ALONG, Wireframe
from foldwise.tools.vision.fitting.freeform.drawing import Drawing
from foldwise.tools.vision.fitting.freeform.parameters import SIGHTS

_TURNS = np.exp(2j * np.pi * np.arange(SIGHTS.turns) / SIGHTS.turns)
_QUICK_SAMPLES = np.array([0.273, 0.727], np.float32)


class Model(Wireframe):
    """A solid with its outlines from all round. They are whitened, so that a drawing differs from one by a turn."""

    @cached_property
    def _whitened(self) -> tuple[np.ndarray, np.ndarray]:
        steps = np.arange(SIGHTS.directions) + 0.5
        height, around = 1 - 2 * steps / SIGHTS.directions, steps * np.pi * (3 - np.sqrt(5))
        right = np.stack([-np.sin(around), np.cos(around), 0 * around], axis=1)
        toward = np.stack([right[:, 1], -right[:, 0], height / np.sqrt(1 - height**2)], axis=1)
        up = np.cross(toward / np.linalg.norm(toward, axis=1, keepdims=True), right)
        corners = (right - 1j * up) @ self.vertices.T
        hulls = np.take_along_axis(corners, (corners[:, None] * _TURNS[:, None]).real.argmax(axis=-1), axis=1)
        whiten = _Whitening(hulls)
        return whiten(corners), np.fft.rfft(_reaches(whiten(hulls)))

    def first_guesses(self, drawing: Drawing) -> np.ndarray:
        """(B, V): the corners in the poses whose outline, and then whose lines, come closest."""
        corners, spectra = self._whitened
        whiten = _Whitening(drawing.hull)
        own = np.fft.rfft(_reaches(whiten(drawing.hull)))
        energies = (abs(spectra[:, 1:]) ** 2).sum(axis=1, keepdims=True) / SIGHTS.turns
        spectra = spectra * (np.arange(len(own)) > 0)
        gaps = energies - np.fft.irfft(spectra.conj() * own)
        gaps[(gaps > np.roll(gaps, 1, axis=1)) | (gaps > np.roll(gaps, -1, axis=1))] = np.inf
        direction, turn = np.unravel_index(np.argsort(gaps, axis=None)[: SIGHTS.outlines], gaps.shape)
        guesses = whiten.undo(corners[direction] * _TURNS[turn, None].conj()).astype(np.complex64)
        spans = guesses[:, self.ends[1], None] - guesses[:, self.ends[0], None]
        points = guesses[:, self.ends[0], None] + spans * _QUICK_SAMPLES
        distances = drawing.distance(points, spans)
        np.minimum(distances, SIGHTS.in_black, out=distances, where=drawing.in_black(points))
        weights = abs(spans[..., 0]) * self.facing(guesses)
        lengths = weights.sum(axis=1)
        # A pose that shows more edges has more to get right.
        costs = ((distances.mean(axis=-1) * weights).sum(axis=1) / lengths + SIGHTS.fuller) / lengths
        return _distinct(guesses[np.argsort(costs)[: 4 * SIGHTS.refined]], SIGHTS.same_guess)[: SIGHTS.refined]

    def aimed(self, corners: np.ndarray, drawing: Drawing) -> np.ndarray:
        """(B, V): each pose, with its camera moved until the edges lie on lines."""
        places = np.insert(self.vertices, 3, 1, axis=1)
        samples = np.insert(self.samples, 3, 1, axis=2)
        middle = drawing.hull.mean()
        cameras, nearness = (corners - middle) @ np.linalg.pinv(places).T, np.zeros(len(corners))
        shown = self.shown(corners)
        for step, reach in enumerate(SIGHTS.reaches):
            shown = self.shown(corners) if step == 2 else shown
            toward = np.cross(cameras[:, :3].imag, cameras[:, :3].real)
            toward /= np.linalg.norm(toward, axis=1, keepdims=True) + 1e-9
            spans = corners[:, self.ends[1], None] - corners[:, self.ends[0], None]
            normals, points = -1j * spans / (abs(spans) + 1e-9), self.on_edges(corners)
            offsets, found = drawing.offsets(points, spans, reach)
            weights = shown * found * np.sqrt(abs(spans) / drawing.tracing.size) / np.hypot(1, 2 * offsets / reach)
            swell = ((points - middle) * normals.conj()).real * np.einsum("esx,bx->bes", self.samples, toward)
            slopes = [normals.real[..., None] * samples, normals.imag[..., None] * samples, swell[..., None]]
            rows = (np.concatenate(slopes, axis=-1) * weights[..., None]).reshape(len(corners), -1, 9)
            system = rows.swapaxes(1, 2) @ rows + np.diag([SIGHTS.damping] * 8 + [SIGHTS.flatness])
            pull = rows.swapaxes(1, 2) @ (offsets * weights).reshape(len(corners), -1, 1)
            pull[:, 8, 0] -= SIGHTS.flatness * nearness
            change = np.linalg.solve(system, pull)[..., 0]
            cameras = cameras + change[:, :4] + 1j * change[:, 4:8]
            nearness = (nearness + change[:, 8]).clip(0, TOLERANCES.nearest)
            corners = middle + cameras @ places.T / (1 - nearness[:, None] * (toward @ self.vertices.T))
        return corners

    def snapped(self, corners: np.ndarray, drawing: Drawing) -> np.ndarray:
        """(B, V): each corner moved by itself to where it was drawn."""
        ends = np.eye(corners.shape[1])[self.ends]
        shares = ends[0][:, None] * (1 - ALONG[:, None]) + ends[1][:, None] * ALONG[:, None]
        shown, spring = self.shown(corners), SIGHTS.spring * np.eye(2 * corners.shape[1])
        for reach in SIGHTS.corner_reaches:
            spans = corners[:, self.ends[1], None] - corners[:, self.ends[0], None]
            normals = -1j * spans / (abs(spans) + 1e-9)
            offsets, found = drawing.offsets(self.on_edges(corners), spans, reach)
            weights = shown * found / np.hypot(1, 2 * offsets / reach)
            rows = ((normals * weights)[..., None] * shares).view(float).reshape(len(corners), -1, len(spring))
            pull = rows.swapaxes(1, 2) @ (offsets * weights).reshape(len(corners), -1, 1)
            corners = corners + np.linalg.solve(rows.swapaxes(1, 2) @ rows + spring, pull)[..., 0].view(complex)
        return corners


@lru_cache(maxsize=16)
def model_of(solid: Solid, is_curved: bool) -> Model:
    return Model(solid, is_curved)


class _Whitening:
    """The affine map that gives each of the polygons (..., n) the moments of a disc of area 1."""

    def __init__(self, hulls: np.ndarray) -> None:
        self.centre, self.skew = polygons.whitening(hulls)
        areas = abs((polygons.following(hulls).conj() * hulls).imag.sum(axis=-1, keepdims=True)) / 2
        self.size = np.sqrt(areas * (1 - abs(self.skew) ** 2))

    def __call__(self, points: np.ndarray) -> np.ndarray:
        return (points - self.centre - self.skew * (points - self.centre).conj()) / self.size

    def undo(self, points: np.ndarray) -> np.ndarray:
        return self.centre + self.size * (points + self.skew * points.conj()) / (1 - abs(self.skew) ** 2)


def _reaches(hulls: np.ndarray) -> np.ndarray:
    """How far each hull reaches in each direction."""
    return (hulls[..., None, :] * _TURNS[:, None]).real.max(axis=-1)


def _distinct(poses: np.ndarray, apart: float) -> np.ndarray:
    close = abs(poses[:, None] - poses).max(axis=-1) < apart
    kept: list[int] = []
    for k in range(len(poses)):
        kept += [] if close[k, kept].any() else [k]
    return poses[kept]
