"""The bars, buttons and boxes of text of an app or a web page, which are as large as figures and are none."""

import math
from statistics import median_low

import cv2
import numpy as np

from foldwise.schema.page import Blob, Box
from foldwise.tools.geometry.boxes import around, gap, longer_side
from foldwise.tools.vision.page import masks
from foldwise.tools.vision.page.parameters import CONTROLS, NOTICES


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
    """A low box that runs from one side of a picture of this shape to the other, or askew along most of its top."""
    _, top, width, height = cv2.boundingRect(contour)
    if height >= min(CONTROLS.bar[0] * shape[0], CONTROLS.bar[1] * width):
        return False
    fill = cv2.contourArea(contour) / max(1, (width - 1) * (height - 1))
    is_askew = top <= CONTROLS.heading[0] * shape[0] and width > CONTROLS.stripe * shape[1]
    return (width >= shape[1] - 2 and fill > CONTROLS.full) or (is_askew and fill > CONTROLS.heading[1])


def is_notice(pixels: np.ndarray, contour: np.ndarray) -> bool:
    """A box with nothing in it but print: a title, an advertisement, a field to type in, or a long row of a list."""
    if (marks := _marks_in_box(pixels, contour)) is None:
        return False
    if not marks.any() or marks[[0, -1]].any(axis=1).all() or marks.all(axis=1).any():
        return False  # Lines run right across a sheet of squares.
    height, width = marks.shape
    if width > NOTICES.row * height:
        return True
    pieces = [piece for piece in _runs(marks) if not _is_lettered_button(piece)]
    words = list(filter(_is_word, pieces))
    # A face may bear a word or two.
    if len(words) < (1 if width > CONTROLS.wide * height else NOTICES.fewest_words):
        return False
    is_drawn_on = max(min(piece.shape) for piece in pieces) > NOTICES.icon * max(map(len, words))
    return not is_drawn_on and sum(map(cv2.countNonZero, words)) > NOTICES.worded * sum(map(cv2.countNonZero, pieces))


def is_paragraph(marks: np.ndarray, silhouette: np.ndarray) -> bool:
    """Whether words cover the silhouette that bridging these marks gave. A net's faces bear only a word or two."""
    if masks.shrink(silhouette & ~marks, NOTICES.room).any():
        return False
    rows, columns = (
        slice(max(0, (size - most) // 2), (size + most) // 2)
        for size, most in zip(marks.shape, NOTICES.sample, strict=True)
    )
    marks, silhouette = marks[rows, columns] & silhouette[rows, columns], silhouette[rows, columns]
    words = [piece.size for piece in _runs(marks) if _is_word(piece)]
    return len(words) >= NOTICES.paragraph[0] and sum(words) > NOTICES.paragraph[1] * cv2.countNonZero(silhouette)


def _runs(marks: np.ndarray) -> list[np.ndarray]:
    """Marks that follow each other as closely as letters do."""
    runs = cv2.morphologyEx(marks, cv2.MORPH_CLOSE, np.ones((1, NOTICES.spacing), np.uint8))
    return [marks[y : y + down, x : x + along] for x, y, along, down in map(cv2.boundingRect, masks.outlines(runs))]


def is_beside(notice: Box, figure: Box) -> bool:
    """Near enough and short enough to be its caption, or the next option."""
    side = longer_side(figure)
    return abs(gap(notice, figure)) < NOTICES.near * side and longer_side(notice) < NOTICES.longest * side


def without_notices(blobs: list[Blob]) -> list[Blob]:
    """One in a row or a column of figures stays: it may be an option in words, or a strip of named faces."""
    figures = [blob.box for blob in blobs if not blob.worded]

    def is_among_them(notice: Box) -> bool:
        gaps = [gap(notice, figure) for figure in figures if is_beside(notice, figure)]
        is_in_column = any(not each.real for each in gaps) and sum(not gap(notice, each).real for each in figures) > 1
        return is_in_column or any(not each.imag for each in gaps)

    return [blob for blob in blobs if not blob.worded or is_among_them(blob.box)]


def is_heading(contour: np.ndarray, shape: tuple[int, ...]) -> bool:
    """Further down, a bar may be the ground of an option that was missed."""
    return cv2.boundingRect(contour)[1] < CONTROLS.headed * shape[0] and is_bar(contour, shape)


def _marks_in_box(pixels: np.ndarray, contour: np.ndarray) -> np.ndarray | None:
    """A mask of them, set level and without the box's edge. None unless it is a box, and nearly level."""
    centre, size, angle = cv2.minAreaRect(contour)
    quarters = round(angle / 90)
    (width, height), tilt = size[:: -1 if quarters % 2 else 1], angle - 90 * quarters
    rim = NOTICES.rim[0] + NOTICES.rim[1] * min(size)
    if abs(tilt) > NOTICES.tilt or min(size) < 3 * rim or cv2.contourArea(contour) < CONTROLS.full * width * height:
        return None
    inner, turn = np.array([width, height]) - 2 * rim, cv2.getRotationMatrix2D(centre, tilt, 1)
    turn[:, 2] = turn[:, 2] + inner / 2 - centre
    level = cv2.warpAffine(pixels, turn, inner.astype(int).tolist(), None, cv2.INTER_NEAREST, cv2.BORDER_REPLICATE)
    grey = masks.grey_of(level)
    strength = cv2.absdiff(grey, np.full_like(grey, np.median(grey[::3, ::3])))
    return masks.above(strength, max(NOTICES.faintest[0], NOTICES.faintest[1] * int(strength.max())))


def _is_lettered_button(marks: np.ndarray) -> bool:
    height, width = marks.shape
    return width > CONTROLS.wide * height and cv2.countNonZero(marks) > CONTROLS.full * marks.size


def _is_word(marks: np.ndarray) -> bool:
    """A drawing is all in one piece, and a rule, whole or dashed, has the same ink wherever it has any."""
    (height, width), (lowest, joined, highest) = marks.shape, NOTICES.heights
    if not lowest <= height <= highest or width < CONTROLS.wide * height:
        return False
    if height > joined and len(masks.outlines(marks)) < max(3, NOTICES.letters * width / height):
        return False
    depths = np.count_nonzero(marks, axis=0)
    has_stems = np.count_nonzero(abs(np.diff(depths)) > NOTICES.stem * height) >= NOTICES.fewest_stems
    return bool(has_stems and np.count_nonzero((depths > 0) & (depths < height - 1)) > NOTICES.uneven * width)


def without_palette(blobs: list[Blob], shape: tuple[int, ...]) -> list[Blob]:
    """A quiz numbers its questions on keys, which are squares of one size in close rows, and too many for options."""
    squares = [blob for blob in blobs if max(blob.size) < CONTROLS.like_keys * min(blob.size)]
    squares = [blob for blob in squares if blob.area > CONTROLS.key_fill * math.prod(blob.size)]
    if len(squares) < CONTROLS.keys:
        return blobs
    side = median_low(max(blob.size) for blob in squares)
    keys = {blob for blob in squares if 1 / CONTROLS.like_keys < max(blob.size) / side < CONTROLS.like_keys}
    left, top, right, bottom = around(blob.box for blob in keys)
    room = min(CONTROLS.key_room[0] * len(keys) * side**2, CONTROLS.key_room[1] * shape[0] * shape[1])
    is_palette = len(keys) >= CONTROLS.keys and (right - left) * (bottom - top) < room
    return [blob for blob in blobs if blob not in keys] if is_palette else blobs


def is_sliver(blob: Blob) -> bool:
    """As a progress bar is, or the dark edge of a scan."""
    return max(blob.size) ** 2 > CONTROLS.sliver * blob.area and blob.solidity > CONTROLS.solid_sliver
