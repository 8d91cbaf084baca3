"""Telling apart patterns that are alike at a glance, such as two smiling faces, when the drawing is exact enough."""

import cv2
import numpy as np

from foldwise.tools.vision.appearance import Appearance
from foldwise.tools.vision.lenses import SIZE
from foldwise.tools.vision.likeness import GRID, Gallery

_Y, _X = np.mgrid[-1 : 1 : SIZE * 1j, -1 : 1 : SIZE * 1j].astype(np.float32)[..., None]
_STIFFNESS = 0.004
"""Keeps the allowed changes small: a pixel or two of shift, and a third of the contrast."""


def residuals(face: Appearance, gallery: Gallery, tied: np.ndarray, of_symbol: bool) -> tuple[np.ndarray, float]:
    """Mean squared difference in each block (ties, GRID, GRID) from each tied (row, turning), and the face's contrast.

    Whatever a slight shift, stretch, blur, bolder pen or change of light explains is left out.
    """
    look = face.look(gallery.shaded, of_symbol)
    drawn = np.stack([gallery.turned_image(row, turning, of_symbol) for row, turning in tied.tolist()])
    known = look.known & (drawn[..., 3].min(axis=0) > 0.9)
    if known.sum() < GRID**2:
        return np.zeros((len(tied), GRID, GRID)), 0.0
    seen = look.smooth
    dx, dy, xx, yy = (
        cv2.Sobel(seen, cv2.CV_32F, x, y, scale=0.125 * (x + y)) for x, y in ((1, 0), (0, 1), (2, 0), (0, 2))
    )
    pattern = seen - seen[known].mean(axis=0)
    changes = [dx, dx * _X, dx * _Y, dy, dy * _X, dy * _Y, xx, yy, np.hypot(dx, dy) / 2, 0.2 * pattern]
    changes += [np.broadcast_to(0.05 * channel, seen.shape) for channel in np.eye(3, dtype=np.float32)]
    basis = (np.stack(changes) * known[..., None]).reshape(len(changes), -1)
    gaps = ((drawn[..., :3] - seen) * known[..., None]).reshape(len(tied), -1)
    normal = basis @ basis.T + _STIFFNESS * float((pattern[known] ** 2).sum() + 1) * np.eye(len(changes))
    gaps -= np.linalg.solve(normal, basis @ gaps.T).T.astype(np.float32) @ basis
    step = SIZE // GRID
    blocks = np.einsum("taybx,taybx->tab", *[gaps.reshape(-1, GRID, step, GRID, 3 * step)] * 2)
    return blocks * GRID**2 / known.sum(), float(np.sqrt((pattern[known] ** 2).sum() / known.sum()))
