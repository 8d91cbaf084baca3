"""Whether a drawing keeps a solid's proportions."""

import math

import numpy as np

from foldwise.tools.geometry.mesh import Solid
from foldwise.tools.geometry.tolerances import TOLERANCES

_STEADY = 1e-9 * np.eye(3)
"""Vertices in one plane leave the camera's depth open, and it is then 0."""


def distortion(solid: Solid, shown: list[int], points: np.ndarray, faces: list[int]) -> float:
    """Log of the stretch needed to see vertices `shown` at complex `points`, by a camera or drawn obliquely.

    An oblique drawing has one of the visible `faces` in its true shape.
    """
    return distortions(solid, [shown], points, [faces])[0]


def distortions(solid: Solid, shown: list[list[int]], points: np.ndarray, faces: list[list[int]]) -> list[float]:
    """The same for several ways to name the vertices and the faces."""
    vertices = solid.vertices[shown]
    vertices -= vertices.sum(axis=1, keepdims=True) / len(points)
    across = vertices.swapaxes(1, 2)
    cameras = np.linalg.solve(across @ vertices + _STEADY, across @ (points - points.sum() / len(points))[:, None])
    depths = (solid.normals[np.array(faces, int)] @ cameras)[..., 0]
    return list(map(_least_stretch, cameras[..., 0].tolist(), depths.tolist()))


def _least_stretch(camera: list[complex], depths: list[complex]) -> float:
    square, power = sum(each**2 for each in camera), sum(abs(each) ** 2 for each in camera)
    stretches = [_stretch(square, power)]
    for depth in depths:
        on_face = max(power - abs(depth) ** 2, 0)
        ratio = abs(depth) / (math.sqrt(on_face / 2) + 1e-9) + 1e-9
        usual = min(max(ratio, TOLERANCES.shallowest), TOLERANCES.deepest)
        stretches.append(_stretch(square - depth**2, on_face) + abs(math.log(ratio / usual)))
    return min(stretches)


def scatter(solid: Solid, shown: list[int], points: np.ndarray) -> float:
    """How far the `points` are from the best camera's, affine or in perspective, as a share of their spread."""
    places, points = np.insert(solid.vertices[shown], 3, 1, axis=1), points - points.mean()
    camera = np.linalg.lstsq(places, points, rcond=None)[0]
    toward = np.cross(camera[:3].imag, camera[:3].real)
    depths = places[:, :3] @ toward / (np.linalg.norm(toward) * np.linalg.norm(solid.vertices, axis=1).max() + 1e-12)
    flattened = points[:, None] * (1 - depths[:, None] * np.linspace(-1, 1, 9) * TOLERANCES.nearest)
    errors = flattened - places @ np.linalg.lstsq(places, flattened, rcond=None)[0]
    return float(np.linalg.norm(errors, axis=0).min() / np.linalg.norm(points))


def _stretch(square: complex, power: float) -> float:
    """Log of the ratio between the singular values of a map to the plane: a complex row c, by c·c and c·conj(c)."""
    return math.atanh(min(abs(square) / (power + 1e-12), 0.999))
