"""Masks of ink, with 255 for ink: mending broken outlines, and taking shadows off."""

from itertools import combinations

import cv2
import numpy as np

from foldwise.tools.geometry import polygons

_SMALLEST_NET = 44


def above(strength: np.ndarray, level: float) -> np.ndarray:
    return cv2.threshold(strength, level, 255, cv2.THRESH_BINARY)[1]


def shrink(mask: np.ndarray, radius: int) -> np.ndarray:
    return cv2.erode(mask, np.ones((2 * radius + 1,) * 2, np.uint8), borderType=cv2.BORDER_CONSTANT, borderValue=0)


def grow(mask: np.ndarray, radius: int) -> np.ndarray:
    return cv2.dilate(mask, np.ones((2 * radius + 1,) * 2, np.uint8))


def _fill(mask: np.ndarray, radius: int) -> np.ndarray:
    """Close gaps up to twice the radius, and fill what that encloses."""
    pad = radius + 1
    grown = grow(np.pad(mask, pad), radius)
    cv2.drawContours(grown, cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], -1, 255, cv2.FILLED)
    return shrink(grown, radius)[pad:-pad, pad:-pad]


def close_at_edges(ink: np.ndarray) -> bool:
    """Whether there was anything to close."""
    spans = [np.flatnonzero(edge.any(axis=0)) for edge in (ink[:2], ink[-2:], ink[:, :2].T, ink[:, -2:].T)]
    for edge, touching in zip((ink[0], ink[-1], ink[:, 0], ink[:, -1]), spans, strict=True):
        if len(touching):
            edge[touching[0] : touching[-1] + 1] = 255
    return any(len(touching) for touching in spans)


def join_loose_ends(ink: np.ndarray) -> bool:
    """Close a face that lacks one outer side. Returns whether there was any."""
    joined = False
    for contour in cv2.findContours(ink, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if (size := np.sqrt(cv2.contourArea(contour))) < _SMALLEST_NET:
            continue
        points = polygons.to_complex(cv2.approxPolyDP(contour, 0.06 * size, True))
        back, on = polygons.preceding(points) - points, polygons.following(points) - points
        tips = np.flatnonzero((abs(np.angle(back / (on + 1e-9))) < 0.3) & (abs(on) > 0.25 * size))
        for a, b in combinations(tips, 2):
            if abs((points[a] - points[b]) / on[a]) < 1.4 and abs(np.angle(on[a] / on[b])) < 0.3:
                cv2.polylines(ink, [polygons.to_pairs(points[[a, b]]).astype(np.int32)], False, 255, 2)
                joined = True
    return joined


def mended(filled: np.ndarray) -> np.ndarray:
    """Close small gaps in the outline. That also rounds the notches between faces, so it counts only for a leak."""
    mended = _fill(filled, max(1, round(0.025 * np.sqrt(filled.size))))
    return mended if cv2.countNonZero(mended) > 1.06 * cv2.countNonZero(filled) else filled


def without_shadow(filled: np.ndarray, strength: np.ndarray) -> np.ndarray:
    """Where a bold outline runs just inside a paler fringe, the outline is the figure's edge."""
    bold = above(strength, 0.62 * float(strength.max())) & filled
    rim = filled & ~shrink(filled, 1)
    if cv2.countNonZero(rim & ~grow(bold, 2)) < 0.2 * cv2.countNonZero(rim):
        return filled
    inner = _fill(bold, 1)
    fringe = shrink(filled & ~inner, round(0.06 * np.sqrt(cv2.countNonZero(filled))))
    whole = cv2.countNonZero(inner) > 0.7 * cv2.countNonZero(filled) and not fringe.any()
    return inner if whole else filled
