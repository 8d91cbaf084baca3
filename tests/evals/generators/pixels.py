"""A second opinion on keys, from the finished pictures alone. It shares no pattern logic with the generator."""

import cv2
import numpy as np

from foldwise.schema.scene import REFERENCE
from foldwise.tools.geometry.catalogue import make_solid
from foldwise.tools.geometry.placements import placements
from foldwise.tools.loading import load_pixels


def picture(item, name):
    return load_pixels(item.pictures.get(name) or item.pictures["image"], name)


def winding(corners):
    return np.sign(cv2.contourArea(np.float32(corners), oriented=True))


def _mismatch(net, source, view, target):
    """The share of a view's face that differs from the net's face projected onto it."""
    source, target = np.float32(source), np.float32(target)
    left, top, width, height = cv2.boundingRect(target)
    target = target - np.float32([left, top])
    matrix = np.vstack([cv2.getAffineTransform(source, target), [0, 0, 1]]) if len(source) == 3 else None
    matrix = cv2.findHomography(source, target)[0] if matrix is None else matrix
    first = cv2.warpPerspective(net, matrix, (width, height))
    second = view[top : top + height, left : left + width]
    inside = cv2.fillPoly(np.zeros((height, width), np.uint8), [np.int32(target.round())], 1)
    inside = cv2.erode(inside, np.ones((9, 9), np.uint8), borderValue=0) > 0
    apart = cv2.absdiff(cv2.blur(first, (3, 3)), cv2.blur(second, (3, 3))).max(axis=-1)
    return (apart[inside] > 60).mean()


def misfits(item):
    """For each option, the worst face of its best placement."""
    found = {}
    for label in item.metadata["faults"]:
        names = (label, REFERENCE) if item.metadata["question"] == "solid_to_net" else (REFERENCE, label)
        (net, view), (sheet, seen) = (item.readings[name] for name in names), (picture(item, name) for name in names)
        corners = {patch.face: patch.corners for patch in net.patches}
        best = 1.0
        for placement in placements(make_solid(net.solid, net.shape)):
            worst = 0.0
            for patch in view.patches:
                source = np.roll(corners[placement.faces[patch.face]], -placement.turns[patch.face], axis=0)
                worst = max(worst, _mismatch(sheet, source, seen, patch.corners))
                if worst >= best:
                    break
            best = min(best, worst)
        found[label] = best
    return found
