"""Finding the figures on a page, among frames, rules, labels and text."""

import math
from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np

from foldwise.schema.page import Blob, Box, Colour, Ink, Search
from foldwise.tools.geometry import boxes, polygons
from foldwise.tools.vision.page import masks
from foldwise.tools.vision.page.badges import without_badge
from foldwise.tools.vision.page.controls import (
    is_bar,
    is_button,
    is_notice,
    is_paragraph,
    is_sliver,
    without_notices,
    without_palette,
)
from foldwise.tools.vision.page.ink import find_ink
from foldwise.tools.vision.page.paper import is_grain, paper_around
from foldwise.tools.vision.page.parameters import CONTROLS, FIGURES, FRAMES, RULING
from foldwise.tools.vision.page.rings import without_ring
from foldwise.tools.vision.page.ruling import without_ruling

LINE_ART = Search("nearby", bridge=1, ruled=True)
"""For drawings that are all lines, such as a solid's edges or its view from above."""


def find_figures(
    pixels: np.ndarray, search: Search | None = None, ink: Ink | None = None, shrink: int = 1
) -> list[Blob]:
    """Silhouettes in reading order. The pixels may have been `reduced` already, by `shrink`, and their `ink` found.

    They are RGB, or one plane of grey.
    """
    search = search or Search()
    if ink is None:
        pixels, shrink = reduced(pixels, search)
    if min(pixels.shape[:2]) < FIGURES.smallest:
        return []
    blobs = []
    found = _on_sheet(pixels, ink or find_ink(pixels, search), search, depth=0)
    for blob in without_notices(without_palette(found, pixels.shape)):
        if search.against != "nearby" and is_sliver(blob):
            continue
        paper, light = (blob.paper, 0j) if search.against == "nearby" else paper_around(pixels, blob)
        outline = blob.outline if shrink == 1 else (blob.outline + 0.5 + 0.5j) * shrink - 0.5 - 0.5j
        is_as_found = shrink == 1 and paper == blob.paper and not light
        blobs.append(blob if is_as_found else replace(blob, outline=outline, paper=paper, light=light / shrink))
    return reading_order(blobs)


def reduced(pixels: np.ndarray, search: Search) -> tuple[np.ndarray, int]:
    """The pixels that are searched, and by what they were divided. Lines with no fill would fade."""
    shrink = min(math.ceil(max(pixels.shape[:2]) / FIGURES.working_side), min(pixels.shape[:2]))
    if shrink == 1 or search.against == "nearby":
        return pixels, 1
    return cv2.resize(pixels, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA), shrink


def reading_order(blobs: list[Blob]) -> list[Blob]:
    return sum(boxes.rows(blobs, lambda blob: blob.box), []) if len(blobs) > 1 else blobs


def covers(blob: Blob, point: complex) -> bool:
    return boxes.holds(blob.box, point) and cv2.pointPolygonTest(blob.points, (point.real, point.imag), False) > 0


def erase(pixels: np.ndarray, figures: Iterable[Blob], margin: int, colour: Colour = (0, 0, 0)) -> np.ndarray:
    """Paint over the figures, in place."""
    for figure in figures:
        outline = [figure.points.round().astype(np.int32)]
        cv2.fillPoly(pixels, outline, colour)
        cv2.polylines(pixels, outline, True, colour, 2 * margin + 1)
    return pixels


def _on_sheet(pixels: np.ndarray, ink: Ink, search: Search, depth: int) -> list[Blob]:
    """Figures on one stretch of paper: the page, or a card of another colour on it."""
    mask = masks.grow(ink.mask, search.bridge) if search.bridge else ink.mask.copy()
    if search.cropped and depth == 0:
        closed = masks.close_at_edges(mask) | masks.join_loose_ends(mask)
        if not closed and search == Search(cropped=True):
            return []
    if search.divided and depth == 0:
        if (undivided := masks.without_dividers(mask)) is None:
            return []
        mask = undivided
    return _in_ink(pixels, Ink(ink.strength, mask, ink.paper), search, depth)


def _in_ink(pixels: np.ndarray, ink: Ink, search: Search, depth: int) -> list[Blob]:
    boxed = [(c, box) for c in masks.outlines(ink.mask) if min((box := cv2.boundingRect(c))[2:]) >= FIGURES.smallest]
    boxed.sort(key=lambda item: -item[1][2] * item[1][3])
    blobs: list[Blob] = []
    squared: list[Box] = []
    most_blots = FIGURES.most if search.ruled or search == Search() else FIGURES.most_again
    for contour, (x, y, width, height) in boxed[:most_blots]:
        centre = complex(x + width / 2, y + height / 2)
        # A smaller blot on a figure is a pattern, seen through a gap in its outline.
        if any(width * height < blob.area and covers(blob, centre) for blob in blobs):
            continue
        # A bold figure may stand clear of a pale ruling, and has been found with that.
        if any(boxes.holds(patch, centre) for patch in squared):
            continue
        window = np.s_[y : y + height, x : x + width]
        row = int(centre.imag * ink.paper.shape[0] / ink.mask.shape[0])
        column = int(centre.real * ink.paper.shape[1] / ink.mask.shape[1])
        part = Ink(ink.strength[window], ink.mask[window], ink.paper[row : row + 1, column : column + 1])
        found = _in_outline(pixels[window], part, contour - np.array((x, y), np.int32), search, depth)
        if not depth and is_bar(contour, ink.mask.shape):
            most, widest = CONTROLS.on_bar * width * height, CONTROLS.stripe * width
            found = [blob for blob in found if blob.area < most and blob.size[0] < widest]
        squared += [(x, y, x + width, y + height)] * any(blob.unruled for blob in found)
        blobs += [replace(blob, outline=blob.outline + complex(x, y)) for blob in found]
    return blobs


def _in_outline(pixels: np.ndarray, ink: Ink, contour: np.ndarray, search: Search, depth: int) -> list[Blob]:
    """The figure that this is the outline of, or the figures that it frames."""
    filled, hull = masks.inside([contour], ink.mask), cv2.convexHull(contour)
    (red, green, blue), is_control, worded = ink.paper.ravel().tolist(), is_button(contour), False
    if depth < FRAMES.deepest and (inner := _on_squared_paper(pixels, ink, hull, search, depth + 1)):
        return inner
    if search.ruled:
        if cv2.contourArea(contour) < FIGURES.enclosed * filled.size:
            return []
        apart = cv2.floodFill(ink.mask & filled, None, contour[0, 0].tolist(), 0, flags=8)[1]
        inner = _in_ink(pixels, replace(ink, mask=apart), search, depth + 1) if depth < FRAMES.deepest else []
        worded = not inner and not is_control and is_notice(pixels, contour)
        if (is_control or worded) and not inner and depth < FRAMES.deepest:
            inner = _in_frame(pixels, ink, filled, search, depth + 1)  # It may be a tinted card.
        inner = [blob for blob in inner if not (search.inscribed and is_glyph(pixels, blob))]
        if len(inner) > 1 or (inner and (worded or _is_frame(hull))) or is_control:
            return inner
        return [Blob(polygons.anticlockwise(polygons.to_complex(contour)), (red, green, blue), worded=worded)]
    if search.bridge and is_paragraph(masks.above(ink.strength, int(ink.strength.max()) // 3), filled):
        return []
    if cv2.contourArea(contour) < FIGURES.dented * cv2.contourArea(hull):
        filled = masks.mended(filled)
    is_frame = is_control or (cv2.countNonZero(filled) > FRAMES.full * cv2.contourArea(hull) and _is_frame(hull))
    if (body := without_ring(filled, ink.mask, hull)) is not None:
        filled = body
    elif is_frame and depth < FRAMES.deepest:
        card = filled | masks.inside([hull], filled)
        if (inner := _in_frame(pixels, ink, card, search, depth + 1)) or is_control:
            return inner
        worded = is_notice(pixels, contour)
    grown_by = search.bridge + (search.against == "edges")
    filled = masks.shrink(filled, grown_by) if grown_by else masks.without_shadow(filled, ink.strength)
    return [
        Blob(polygons.to_complex(outline), (red, green, blue), covered=covered, worded=worded)
        for outline, covered in (without_badge(pixels, silhouette) for silhouette in _silhouettes(filled))
    ]


def is_glyph(pixels: np.ndarray, blob: Blob) -> bool:
    """Whether it is a character or a word: strokes that enclose little, in an outline with few straight sides."""
    left, top, right, bottom = blob.box
    grey = masks.grey_of(pixels[top:bottom, left:right])
    within = masks.inside([(blob.points - (left, top)).round().astype(np.int32)], grey)
    edges = masks.above(cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, masks.square(1)), FIGURES.edge)
    radius = max(1, round(FIGURES.stroke * min(blob.size)))
    faces = cv2.morphologyEx(within & ~edges, cv2.MORPH_OPEN, masks.square(radius))
    if cv2.countNonZero(faces) < FIGURES.faced * blob.area:
        return max(blob.size) < FIGURES.largest_glyph or len(masks.outlines(masks.shrink(within & ~edges, 1))) < 3
    sides = np.diff(blob.outline, append=blob.outline[0])
    is_curved = abs(sides)[abs(sides) > FIGURES.straight * max(blob.size)].sum() < abs(sides).sum() / 2
    return len(masks.outlines(faces)) < 3 and is_curved and blob.area < FRAMES.square * grey.size


def _is_frame(hull: np.ndarray) -> bool:
    return _is_rectangle(hull) or is_round(hull)


def is_round(contour: np.ndarray) -> bool:
    return cv2.contourArea(contour) > FRAMES.round * np.pi * cv2.minEnclosingCircle(contour)[1] ** 2


def _is_rectangle(contour: np.ndarray) -> bool:
    """Rounded corners, a tilt and the keystone of a photograph are allowed. A diamond is an octahedron."""
    covered, (_, (width, height), angle) = cv2.contourArea(contour), cv2.minAreaRect(contour)
    if covered < FRAMES.square * width * height or len(contour) < 4 or abs(angle % 90 - 45) < FRAMES.diamond:
        return False
    corners = cv2.approxPolyN(contour, 4).reshape(-1, 2) if len(contour) > 4 else contour.reshape(-1, 2)
    gaps = [-cv2.pointPolygonTest(contour, corner, True) for corner in corners.astype(float).tolist()]
    # A box seen nearly head-on also fills its rectangle, but lacks just two opposite corners.
    is_sharp = max(gaps) < max(FRAMES.sharp, FRAMES.sharp_share * min(width, height))
    return (is_sharp or min(gaps) > FRAMES.even * max(gaps)) and covered > FIGURES.dented * cv2.contourArea(corners)


def _in_frame(pixels: np.ndarray, ink: Ink, card: np.ndarray, search: Search, depth: int) -> list[Blob]:
    """The figures inside a ruled box, a table of boxes or a filled card."""
    if is_grain(pixels):
        return []
    holes = [hole for hole in masks.outlines(card & ~ink.mask) if cv2.contourArea(hole) > FRAMES.cell * card.size]
    # The hull mends a cell that a figure touches.
    cells = masks.inside(filter(_is_rectangle, map(cv2.convexHull, holes)), card)
    if cv2.countNonZero(cells) > FRAMES.table * cv2.countNonZero(card):
        return _in_ink(pixels, replace(ink, mask=ink.mask & card & masks.shrink(cells, 1)), search, depth)
    own, within = find_ink(pixels, search), masks.shrink(card, 2 + round(FRAMES.rim * min(card.shape)))
    mask = own.mask & within
    return [] if _is_photograph(mask, within) else _on_sheet(pixels, replace(own, mask=mask), search, depth)


def _is_photograph(ink: np.ndarray, card: np.ndarray) -> bool:
    """Figures leave some paper, and keep clear of their frame. A photograph or a map runs right up to it."""
    inked, whole = cv2.countNonZero(ink), cv2.countNonZero(card)
    if inked <= FRAMES.bleeding * whole or min(card.shape) < FRAMES.least_photograph:
        return inked > FRAMES.paperless * whole
    margin = card & ~masks.shrink(card, 1)
    bleeds = cv2.countNonZero(ink & margin) > FRAMES.bleeding * cv2.countNonZero(margin)
    return bleeds or inked > FRAMES.paperless * whole


def _on_squared_paper(pixels: np.ndarray, ink: Ink, hull: np.ndarray, search: Search, depth: int) -> list[Blob]:
    if search.against != "paper" or cv2.contourArea(hull) < RULING.level * ink.mask.size:
        return []
    drawn = without_ruling(ink, search.faintest)
    if drawn is None or cv2.countNonZero(drawn) > RULING.cleared * drawn.size:
        return []
    found = _in_ink(pixels, replace(ink, mask=drawn), search, depth)
    return [replace(blob, unruled=True) for blob in found if blob.area < RULING.cleared * drawn.size]


def _silhouettes(filled: np.ndarray) -> list[np.ndarray]:
    """Cut off the lines and labels that touch the figure. OpenCV traces what is left anticlockwise."""
    radius = max(2, round(FIGURES.neck * math.sqrt(filled.size)))
    body = filled & masks.grow(masks.shrink(filled, radius), 2 * radius - 1)
    return [
        contour
        for contour in cv2.findContours(body, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
        if cv2.contourArea(contour) > FIGURES.least_area and min(cv2.boundingRect(contour)[2:]) >= FIGURES.smallest
    ]
