"""The parts of a rectified face that show something other than its pattern."""

from dataclasses import dataclass
from functools import cache, lru_cache

import cv2
import numpy as np

from foldwise.schema.scene import Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.vision.faces import frame, mapping
from foldwise.tools.vision.matching.descriptors import ANGLES
from foldwise.tools.vision.matching.parameters import MARGINS
from foldwise.tools.vision.page import masks

_INSETS = np.arange(-2, 7)
"""Pixels inside a side at which a second outline is sought, with two to spare at each end."""


@cache
def depths(sides: int, size: int) -> np.ndarray:
    """How far each pixel lies inside each side of the frame, as a share of the frame's height there: (sides, y, x)."""
    corners = frame(sides, size)
    normals = polygons.inward_normals(corners).conj()
    y, x = np.mgrid[:size, :size]
    inside = ((x + 1j * y - corners[:, None, None]) * normals[:, None, None]).real
    return (inside / _height(corners)).astype(np.float32)


def _height(corners: np.ndarray) -> float:
    return float(np.ptp(corners.imag))


@dataclass(frozen=True)
class Border:
    inset: np.ndarray
    """How far each pixel lies inside the margins."""
    inside: np.ndarray
    ring: np.ndarray
    """The pixels next to the margins."""
    hugging: np.ndarray
    """Lines close along a side, by direction. They are most likely the outline, a little off."""


@lru_cache(maxsize=512)
def border(margins: tuple[float, ...], size: int) -> Border:
    clearance = depths(len(margins), size) - np.array(margins, np.float32)[:, None, None]
    hugging = _parallel(len(margins), size) @ (clearance[:, ::2, ::2] < MARGINS.hugging).reshape(len(margins), -1) > 0
    inset = clearance.min(axis=0)
    return Border(inset, inset > 0, inset < MARGINS.ring, hugging)


@cache
def _parallel(sides: int, size: int) -> np.ndarray:
    """1 where a direction of lines runs along a side: (direction, side)."""
    return (np.cos(2 * (ANGLES[:, None] - np.angle(polygons.inward_normals(frame(sides, size))))) > 0.4).astype("f4")


@cache
def _rails(sides: int, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Points along each side at each of the insets, and the margin that would hide a line there."""
    corners = frame(sides, size)
    along = corners[:, None] + (polygons.following(corners) - corners)[:, None] * np.linspace(0.14, 0.86, 12)
    points = along + (_INSETS[:, None, None] + 0.5) * polygons.inward_normals(corners)[:, None]
    return points.reshape(len(_INSETS), -1).astype(np.complex64), (_INSETS[2:-2, None] + 2.2) / _height(corners)


def second_outlines(planes: np.ndarray, sides: int) -> np.ndarray:
    """For each side, the margin that hides a line running all along it: a tile's own rim, or an edge a little off."""
    points, margins = _rails(sides, planes.shape[-1])
    grey = planes[0] if len(planes) == 1 else cv2.cvtColor(cv2.merge(list(planes)), cv2.COLOR_RGB2GRAY)
    light = masks.interpolated(grey, points)
    outer, inner = light[:-4] - light[2:-2], light[4:] - light[2:-2]
    ridges = np.minimum(outer, inner) > MARGINS.ridge
    ridges[1:] |= ridges[:-1]
    along = ridges.reshape(len(ridges), sides, -1)
    return ((along.sum(axis=2) > MARGINS.ridge_length * along.shape[2]) * margins).max(axis=0)


def stray_lines(reading: Reading, face: int, width: float, size: int) -> np.ndarray | None:
    """Where the cuts between a face's flaps, or dashed hidden edges, run across it, `width` pixels wide."""
    pieces = [patch.corners for patch in reading.patches if patch.face == face]
    lines = [[*reading.sheet, reading.sheet[0]]] if len(pieces) > 1 else reading.hidden_edges
    if not lines:
        return None
    mask = np.zeros((size, size), np.uint8)
    for corners in map(polygons.to_complex, pieces):
        # The map is made affine, so that points far outside the face stay in front of its horizon.
        to_frame = mapping(corners[:3], frame(len(corners), size)[:3])[:2]
        drawn = [np.round(16 * cv2.transform(np.array([line]), to_frame)).astype(np.int32) for line in lines]
        cv2.polylines(mask, drawn, False, 1, max(1, round(width)), shift=4)
    return mask > 0
