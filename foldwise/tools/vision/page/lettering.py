"""Reads the characters that stand beside the options, and from them which way up the page is.

One character alone is often ambiguous: b is a mirrored d, and 6 a turned 9. So all are read together, under the
orientation and the alphabet that give each option a label of its own, on the same side of every one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, product
from string import ascii_lowercase, ascii_uppercase

import cv2
import numpy as np

from foldwise.schema.page import Lettering, Line
from foldwise.schema.scene import Figure
from foldwise.tools.geometry.boxes import rows
from foldwise.tools.vision.page import masks
from foldwise.tools.vision.page.glyphs import (
    BRACKET,
    CHARACTERS,
    ORIENTATIONS,
    Marks,
    find_marks,
    stroke_depths,
    surprise,
)
from foldwise.tools.vision.page.labels import distances_from_sides
from foldwise.tools.vision.page.parameters import LABELS


def read_lettering(
    pixels: np.ndarray, options: Sequence[Figure], others: Sequence[Figure], most_marks: float = np.inf
) -> Lettering:
    """`others` are the figures that have no label, and whose patterns are none either.

    With `most_marks` it is only a glance: no hairline is sought, nor fainter print once that many were read in vain.
    """
    boxes = np.array([figure.box for figure in options], float)
    size = float(np.median((boxes[:, 2:] - boxes[:, :2]).max(axis=1)))
    figures = [*options, *others]
    cost, lettering = _first_look(pixels, boxes, size, figures, most_marks)
    if most_marks < np.inf:
        return lettering
    lettering = _second_look(pixels, boxes, size, figures, cost, lettering)
    # One label follows from the others, but two that are printed and not read may have changed places.
    if lettering.is_printed and len({label.text for label in lettering.labels}) < len(options) - 1:
        return replace(lettering, labels=())
    return lettering


def _second_look(
    pixels: np.ndarray, boxes: np.ndarray, size: float, figures: Sequence[Figure], cost: float, lettering: Lettering
) -> Lettering:
    is_whole = _is_whole(lettering, len(boxes))
    if len(lettering.labels) < max(2, len(boxes) / 2) or (is_whole and _is_in_order(lettering)):
        return lettering
    # Letters that skip, repeat or change places may have lost a hairline: E is then F, and B is E.
    *_, marks = _marks_around(pixels, boxes, size, figures, 1, LABELS.hairline)
    other_cost, other = _read(marks, boxes, size)
    if not _is_whole(other, len(boxes)) or len(other.labels) < len(lettering.labels):
        return lettering
    if not is_whole:
        return other if other_cost < cost or _is_in_order(other) else lettering
    if _spelling(other) == _spelling(lettering) or len(other.labels) > len(lettering.labels):
        return lettering
    return other if other_cost < cost else Lettering(is_printed=True)


def _first_look(
    pixels: np.ndarray, boxes: np.ndarray, size: float, figures: Sequence[Figure], most_marks: float
) -> tuple[float, Lettering]:
    """The first reading that is whole, or else the cheapest."""
    readings = []
    shrinks = dict.fromkeys((max(1, int(size // LABELS.option_size)), 1))
    passes = (_marks_around(pixels, boxes, size, figures, by, LABELS.edge, LABELS.grain * most_marks) for by in shrinks)
    for marks in chain.from_iterable(passes):
        cost, lettering = _read(marks, boxes, size)
        if _is_whole(lettering, len(boxes)):
            return cost, lettering
        readings.append((cost, replace(lettering, is_printed=_beside_each(marks, boxes))))
        if (most_marks := most_marks - len(marks.boxes)) < 0:
            break
    return min(readings, key=lambda reading: reading[0])


def _spelling(lettering: Lettering) -> list[str]:
    """Its letters in reading order, whatever their case."""
    return [label.text.upper() for row in rows(lettering.labels, lambda label: label.box) for label in row]


def _is_in_order(lettering: Lettering) -> bool:
    letters = _spelling(lettering)
    return letters == sorted(letters)


def _beside_each(marks: Marks, boxes: np.ndarray) -> bool:
    """Whether there is print on the same side of every option, and about as near to each."""
    if not len(marks.boxes):
        return False
    nearest = distances_from_sides(boxes, marks.boxes).min(axis=2)
    return bool(((nearest.max(axis=1) < LABELS.close) & (np.ptp(nearest, axis=1) < LABELS.even)).any())


def _is_whole(lettering: Lettering, count: int) -> bool:
    """Whether there is a label for each option, with no gap in the alphabet."""
    codes = {ord(label.text) for label in lettering.labels}
    return len(codes) == len(lettering.labels) >= count and max(codes) - min(codes) < len(codes)


def _read(marks: Marks, boxes: np.ndarray, size: float) -> tuple[float, Lettering]:
    """The best labels among these marks, and their cost."""
    surprises = surprise(marks.patches)
    as_character = surprises[..., :BRACKET].min(axis=(1, 2))
    in_word = _in_words(marks, as_character == 0)
    alone = ~in_word & (as_character < LABELS.legible)
    distances, readings = distances_from_sides(boxes, marks.boxes), []
    for light, (printed, meant) in product(np.unique(marks.light[alone]), _alphabets(len(boxes) + LABELS.spare)):
        among = surprises[..., [CHARACTERS.index(character) for character in printed]]
        kept = np.flatnonzero(alone & (marks.light == light) & (among.min(axis=(1, 2)) < LABELS.legible))
        if len(kept) > 1:
            letters, doubts = among[kept].argmin(axis=2).T, among[kept].min(axis=2).T
            cost, orientation, chosen = _assign(distances[..., kept], letters, doubts)
            readings.append((cost, orientation, meant, kept, letters[orientation], chosen, doubts))
    if not readings:
        return np.inf, Lettering()
    cost, orientation, meant, kept, letters, chosen, doubts = min(readings, key=lambda reading: reading[0])
    places = marks.boxes[kept]
    # A further label with words beside it, such as "none of these", lacks no figure.
    bare = _words_beside(places, marks.boxes[in_word], LABELS.reach * size) < LABELS.word
    found = _with_their_like(chosen, bare, places, letters)
    labels = [Line(meant[letters[k]], tuple(places[k].tolist())) for k in found]
    is_telling = len(labels) > 1 and len(set(letters[chosen])) > max(1, len(boxes) / 2)
    # A stray mark that passes for a turned A may have won, although it is no label and the labels stand upright.
    is_turned = is_telling and doubts[orientation, found].sum() <= doubts[0, found].sum()
    return cost, Lettering(tuple(labels), orientation if is_turned else 0)


def _alphabets(count: int) -> list[tuple[str, str]]:
    """Each as it is printed, and as it is meant."""
    runs = ascii_uppercase[:count], ascii_lowercase[:count], "123456789", "PQRSTU", "UVWXYZ"
    return [*((run, run) for run in runs), ("AБBГД", ascii_uppercase), ("aбвгд", ascii_uppercase)]


def _assign(distances: np.ndarray, letters: np.ndarray, doubts: np.ndarray) -> tuple[float, int, np.ndarray]:
    """Give each option its nearest mark, on the best side and in the best orientation. A repeat counts as missing.

    `letters` and `doubts` are (ORIENTATIONS, marks). Returns the cost, that orientation and those marks.
    """
    missing, doubts = 2 * LABELS.reach, doubts[:, None, None]
    readable = (distances < LABELS.reach) & (doubts < LABELS.askew)
    costs = np.where(readable, distances + LABELS.per_nat * doubts, missing)
    nearest, own = costs.argmin(axis=-1), costs.min(axis=-1)
    read = letters[np.arange(ORIENTATIONS)[:, None, None], nearest]
    repeated = ((read[..., None] == read[..., None, :]) & (own[..., None] > own[..., None, :])).any(axis=-1)
    # In a row, each label also stands on the far side of the option before its own, but the first does not.
    has_first = ((read == 0) & (own < missing)).any(axis=-1)
    totals = np.where(repeated, missing, own).sum(axis=-1) + LABELS.no_first * ~has_first
    totals[1:] += LABELS.turned
    best = np.unravel_index(totals.argmin(), totals.shape)
    return float(totals[best]), int(best[0]), np.unique(nearest[best][own[best] < missing])


def _words_beside(boxes: np.ndarray, words: np.ndarray, reach: float) -> np.ndarray:
    """How many of the words' marks lie within reach of each box."""
    return (np.maximum(boxes[:, None, :2] - words[:, 2:], words[:, :2] - boxes[:, None, 2:]).max(axis=2) < reach).sum(1)


def _with_their_like(chosen: np.ndarray, bare: np.ndarray, boxes: np.ndarray, letters: np.ndarray) -> list[int]:
    """Labels are of one size. Another in line with them may belong to an option that was not found."""
    if not len(chosen):
        return []
    sizes = (boxes[:, 2:] - boxes[:, :2]).max(axis=1)
    ratios = sizes / np.median(sizes[chosen])
    overlaps = (boxes[:, None, :2] < boxes[chosen, 2:]) & (boxes[:, None, 2:] > boxes[chosen, :2])
    further = (overlaps.sum(axis=1) > 1).any(axis=1) & ~np.isin(letters, letters[chosen]) & bare
    kept = (np.isin(np.arange(len(boxes)), chosen) | further) & (np.maximum(ratios, 1 / ratios) < LABELS.size_ratio)
    return np.flatnonzero(kept).tolist()


def _marks_around(
    pixels: np.ndarray,
    boxes: np.ndarray,
    size: float,
    figures: Sequence[Figure],
    shrink: int,
    edge: float,
    most_faint: float = np.inf,
) -> Iterator[Marks]:
    """Those near the options and on no figure: first bold dark print alone, which leaves out a watermark, then all."""
    start = np.maximum(boxes[:, :2].min(axis=0) - 1.5 * LABELS.reach * size, 0).astype(int)
    right, bottom = (boxes[:, 2:].max(axis=0) + 1.5 * LABELS.reach * size).astype(int)
    grey = masks.grey_of(pixels[start[1] : bottom, start[0] : right])
    if shrink > 1:
        grey = cv2.resize(grey, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    free = np.full_like(grey, 255)
    for figure in figures:
        reading = figure.readings[0] if figure.readings else None
        faces = [patch.corners for patch in reading.patches] if reading else []
        for corners in faces or [np.array(figure.box)[[0, 1, 2, 1, 2, 3, 0, 3]].reshape(4, 2).tolist()]:
            outline = [((np.array(corners) - start) / shrink).round().astype(np.int32)]
            cv2.fillPoly(free, outline, 0)
            cv2.polylines(free, outline, True, 0, round((reading.pen if reading else 0) / shrink) + 3)
    depths = stroke_depths(grey, free, max(7, round(LABELS.stroke * size / shrink)))
    dark = next(depths)
    bold = max(LABELS.faintest, int(LABELS.bold * dark.max()))
    looks = ([dark], bold, LABELS.prose * most_faint), (chain([dark], depths), LABELS.faintest, most_faint)
    for searched, faintest, most in looks:
        marks = find_marks(searched, LABELS.largest * size / shrink, faintest, edge, most)
        yield Marks(marks.boxes * shrink + np.tile(start, 2), marks.patches, marks.light)


def _in_words(marks: Marks, is_character: np.ndarray) -> np.ndarray:
    """Which marks have another character close beside them, in either direction since the page may be turned."""
    low, high = marks.boxes[:, :2], marks.boxes[:, 2:]
    sizes = (high - low).max(axis=1)
    # A page of text has a thousand marks, so only the pairs that are near in height are compared in full.
    above, below = low[:, 1] - 2 * LABELS.letter_gap * sizes, high[:, 1] + 2 * LABELS.letter_gap * sizes
    mark, other = np.nonzero(is_character & (low[:, 1] < below[:, None]) & (high[:, 1] > above[:, None]))
    larger, smaller = np.maximum(sizes[mark], sizes[other]), np.minimum(sizes[mark], sizes[other])
    gaps = np.maximum(low[mark] - high[other], low[other] - high[mark]).max(axis=1)
    insets = np.hstack([low[mark] - low[other], high[other] - high[mark]])
    is_nested = (insets >= 0).all(axis=1) | (insets <= 0).all(axis=1)
    alike = (marks.light[mark] == marks.light[other]) & (2 * smaller > larger)
    return np.isin(np.arange(len(sizes)), mark[(gaps < LABELS.letter_gap * larger) & alike & ~is_nested])
