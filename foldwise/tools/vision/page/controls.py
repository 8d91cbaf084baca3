"""The bars and buttons of an app or a web page, which are as large as figures and are none."""

import cv2
import numpy as np

from foldwise.tools.vision.page.parameters import CONTROLS


def is_button(contour: np.ndarray) -> bool:
    """A wide, upright box whose corners are all rounded alike. A row of squares has sharp ones."""
    left, top, width, height = cv2.boundingRect(contour)
    area = cv2.contourArea(contour)
    if width < CONTROLS.wide * height or area < CONTROLS.full * (width - 1) * (height - 1):
        return False
    if area < CONTROLS.convex * cv2.contourArea(cv2.convexHull(contour)):
        return False
    corners = ((x, y) for x in (left, left + width - 1) for y in (top, top + height - 1))
    gaps = [-cv2.pointPolygonTest(contour, corner, True) for corner in corners]
    if min(gaps) < max(CONTROLS.rounded[0], CONTROLS.rounded[1] * height, CONTROLS.even * max(gaps)):
        return False
    # The corners of a squat prism or cylinder are cut off further along than down.
    x, y = contour.reshape(-1, 2).T
    along, down = width - np.ptp(x[y <= top + 1]), height - np.ptp(y[x <= left + 1])
    return bool(abs(along - down) <= CONTROLS.alike[0] + CONTROLS.alike[1] * min(along, down))


def is_bar(contour: np.ndarray, shape: tuple[int, ...]) -> bool:
    """A low box that runs from one side of a picture of this shape to the other."""
    _, _, width, height = cv2.boundingRect(contour)
    is_low = height < min(CONTROLS.bar[0] * shape[0], CONTROLS.bar[1] * width)
    return width >= shape[1] - 2 and is_low and cv2.contourArea(contour) > CONTROLS.full * (width - 1) * (height - 1)
