"""Taking off the ring that someone drew round a figure, where it touches the figure's corners."""

import cv2
import numpy as np

from foldwise.tools.vision.page import masks
from foldwise.tools.vision.page.parameters import RINGS


def without_ring(filled: np.ndarray, ink: np.ndarray, hull: np.ndarray) -> np.ndarray | None:
    """The silhouette less the slivers of paper between ring and figure, or None if it is not ringed."""
    area = cv2.contourArea(hull)
    if len(hull) <= RINGS.corners or area < RINGS.round * np.pi * cv2.minEnclosingCircle(hull)[1] ** 2:
        return None
    is_notched = cv2.countNonZero(filled) < RINGS.full * area
    if is_notched or cv2.contourArea(cv2.approxPolyN(hull, RINGS.corners)) < RINGS.bulge * area:
        return None
    if not 2 <= len(holes := masks.outlines(filled & ~ink, points=cv2.CHAIN_APPROX_NONE)) <= RINGS.most_holes:
        return None
    depth = cv2.distanceTransform(np.pad(filled, 1), cv2.DIST_L2, 3)[1:-1, 1:-1]
    pen = max(RINGS.pen[0], RINGS.pen[1] * area**0.5)
    slivers = [hole for hole in holes if (depth[hole[:, 0, 1], hole[:, 0, 0]] < pen).mean() > RINGS.along]
    # The faces of a prism with many corners lie along its outline too, but are deep.
    slivers = [hole for hole in slivers if depth[hole[:, 0, 1], hole[:, 0, 0]].max() < RINGS.deepest * area**0.5]
    if len(slivers) < 2:
        return None
    # Wherever a sliver is too thin to hold paper, ring and outline are one stroke.
    body = filled & ~masks.inside(slivers, filled)
    body = cv2.morphologyEx(body, cv2.MORPH_OPEN, masks.square(round(pen / 2)))
    return body if RINGS.body[0] < cv2.countNonZero(body) / area < RINGS.body[1] else None
