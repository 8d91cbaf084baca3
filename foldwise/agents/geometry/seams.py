"""A box that is built of coloured cubes has one colour on both sides of every edge, seen or not."""

import cv2
import numpy as np

from foldwise.agents.geometry.parameters import SEAMS
from foldwise.schema.scene import Figure, Reading
from foldwise.tools.geometry.catalogue import solid_of
from foldwise.tools.geometry.mesh import Side, across
from foldwise.tools.vision.faces import frame, straighten

_SIZE = 48


def is_built_of_cubes(figure: Figure, view: Reading) -> bool:
    """Whether colours change along its visible edges, and never across them."""
    if len(view.patches) != 3 or any(len(patch.corners) != 4 for patch in view.patches):
        return False
    seams = _seams(figure, view)
    changes = any(np.ptp(own, axis=0).max() > SEAMS.colour for own, _ in seams.values())
    return changes and not any(_differ(*colours) for colours in seams.values())


def broken_seam(figure: Figure, net: Reading) -> list[int] | None:
    """The numbers of two faces that would differ in colour along their shared edge."""
    broken = (faces for faces, colours in _seams(figure, net).items() if _differ(*colours))
    return min((sorted(net.numbers[face] for face in faces) for faces in broken), default=None)


def _seams(figure: Figure, reading: Reading) -> dict[tuple[int, int], tuple[np.ndarray, np.ndarray]]:
    """For each two faces that meet, the colours along either side of their edge, in the same direction."""
    corners, colours = frame(4, _SIZE), dict[Side, np.ndarray]()
    for face in reading.numbers:
        image = (255 * straighten(figure, reading, face, corners, _SIZE)).clip(0, 255).astype(np.uint8)
        unruled = cv2.morphologyEx(image, cv2.MORPH_CLOSE, np.ones((round(SEAMS.ruling * _SIZE),) * 2, np.uint8))
        for side, (start, end) in enumerate(zip(corners, np.roll(corners, -1), strict=True)):
            points = start + (end - start) * (np.linspace(0.1, 0.9, 16) - 1j * SEAMS.inset)
            colours[face, side] = unruled[points.imag.round().astype(int), points.real.round().astype(int)].astype(int)
    glued = across(solid_of(reading).faces).items()
    return {(a[0], b[0]): (colours[a], colours[b][::-1]) for a, b in glued if a < b and {a, b} <= colours.keys()}


def _differ(first: np.ndarray, second: np.ndarray) -> bool:
    return bool((abs(first - second).max(axis=1) > SEAMS.colour).mean() > SEAMS.length)
