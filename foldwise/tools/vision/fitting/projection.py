"""Where a camera would put a solid's vertices, given where some of them are in a tracing."""

from functools import lru_cache

import numpy as np

from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.mesh import Solid
from foldwise.tools.vision.fitting.tracing import SIZE

_FLATNESS = 0.002 * np.eye(3)


@lru_cache(maxsize=256)
def _affine_camera(solid: Solid, known: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The known vertices, and the maps from their images to what no affine camera explains and to every image."""
    basis = np.concatenate([solid.vertices, np.ones((len(solid.vertices), 1))], axis=1)
    rows = basis[list(known)]
    solve = np.linalg.solve(rows.T @ rows + 1e-6 * np.eye(4), rows.T)
    return rows[:, :3], np.eye(len(rows)) - rows @ solve, basis @ solve


def project(solid: Solid, known: list[int], points: np.ndarray) -> np.ndarray:
    """All vertices, under the camera that best maps the known ones to the points. Perspective costs a little."""
    vertices, spare, spread = _affine_camera(solid, tuple(known))
    centre = points.sum() / len(points)
    target = (points - centre) / SIZE
    # With depth weights w, target * (1 + vertices @ w) is affine in the vertices.
    lean = vertices * target[:, None]
    pull = (spare @ lean).conj().T
    weights = -polygons.solve((pull @ pull.conj().T).real + _FLATNESS, (pull @ (spare @ target)).real.copy())
    return centre + SIZE * (spread @ (target + lean @ weights)) / np.maximum(1 + solid.vertices @ weights, 0.3)
