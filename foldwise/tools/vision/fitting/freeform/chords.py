"""Straight lines across a net: those that are dashed or worn, and those that run right through."""

from itertools import takewhile

import cv2
import numpy as np

from foldwise.tools.geometry import polygons
from foldwise.tools.vision.fitting.freeform.parameters import CHORDS
from foldwise.tools.vision.page import masks


def broken_lines(ridges: np.ndarray, inside: np.ndarray, pen: float) -> np.ndarray:
    """A mask of the straight lines that run, with short gaps, from one whole line to another."""
    within = masks.shrink(inside, round(pen) + 2)
    strokes = [(each, sorted(cv2.minAreaRect(each)[1])) for each in masks.outlines(ridges & within, cv2.RETR_LIST)]
    thin = [each for each, (breadth, length) in strokes if breadth < pen + CHORDS.fringe and length < CHORDS.longest]
    if not 2 <= len(thin) <= CHORDS.most_dashes:
        return np.zeros_like(ridges)
    return _chords(masks.inside(thin, ridges) & ridges, ridges, within, pen, whole=False)


def through_lines(lines: np.ndarray, inside: np.ndarray, pen: float) -> np.ndarray:
    """A mask of the straight lines that run unbroken from outline to outline, as a fold does and few patterns do."""
    within = masks.shrink(inside, round(pen) + 2)
    return _chords(lines & within, lines, within, pen, whole=True)


def _chords(strokes: np.ndarray, lines: np.ndarray, within: np.ndarray, pen: float, whole: bool) -> np.ndarray:
    drawn, gap = np.zeros_like(lines), pen if whole else CHORDS.gap + 2 * pen
    found = cv2.HoughLinesP(strokes, 1, np.pi / 90, CHORDS.votes, minLineLength=CHORDS.shortest, maxLineGap=gap)
    segments = polygons.to_complex(() if found is None else found).reshape(-1, 2)
    if not len(segments):
        return drawn
    points, inked, beyond = polygons.to_complex(cv2.findNonZero(strokes)), masks.grow(lines, 1), within == 0
    rows = points.imag.copy()
    for start, end in sorted(segments.tolist(), key=lambda ends: -abs(ends[1] - ends[0]))[: CHORDS.most]:
        if _is_drawn(drawn, start, end):
            continue
        middle, heading = _fitted(points, rows, start, end, pen / 2 + 3)
        reached = (_end(middle, way * heading, inked, beyond, gap, whole) for way in (1, -1))
        ends = np.array(list(takewhile(lambda point: point is not None, reached)))
        if len(ends) < 2 or not _stands_clear(ends, lines, pen, whole):
            continue
        own = masks.sampled(strokes, np.linspace(ends[0], ends[1], 100))
        if whole or (own.mean() > CHORDS.dashed and np.count_nonzero(np.diff(own, prepend=False) & own) > 1):
            line = polygons.to_pairs(ends + (pen + 4) * heading * np.array([1, -1]))
            cv2.polylines(drawn, [line.round().astype(np.int32)], False, 255, max(2, round(pen)))
    return drawn


def _is_drawn(drawn: np.ndarray, start: complex, end: complex) -> bool:
    """At most of five places along it."""
    places = (start + (end - start) * k / 4 for k in range(5))
    return sum(drawn.item(round(place.imag), round(place.real)) > 0 for place in places) > 2


def _fitted(
    points: np.ndarray, rows: np.ndarray, start: complex, end: complex, width: float
) -> tuple[complex, complex]:
    """The middle and heading of the strokes along a rough segment. The points come in the order of their `rows`."""
    middle, heading, reach = (start + end) / 2, (end - start) / abs(end - start), abs(end - start) / 2
    for stretch in (1.2, 2.5):
        rise = stretch * reach * abs(heading.imag) + width + 1
        level = points[slice(*rows.searchsorted([middle.imag - rise, middle.imag + rise]))]
        offsets = (level - middle) / heading
        near = level[(abs(offsets.imag) < width) & (abs(offsets.real) < stretch * reach)]
        if len(near) > 2:
            middle = complex(near.mean())
            heading = complex(np.exp(0.5j * np.angle(((near - middle) ** 2).sum())))
    return middle, heading


def _end(
    start: complex, heading: complex, inked: np.ndarray, beyond: np.ndarray, gap: float, whole: bool
) -> complex | None:
    """Where the line reaches the outline. Unless it must be `whole`, it may end on a line that runs across it."""
    steps = start + heading * np.arange(sum(inked.shape))
    steps = steps[: masks.sampled(beyond, steps).argmax() + 1]
    inks = np.concatenate([[0], np.flatnonzero(masks.sampled(inked, steps)), [len(steps) - 1]])
    if not (breaks := np.flatnonzero(np.diff(inks) > gap)).size:
        return complex(steps[-1])
    last = steps[max(inks[breaks[0]] - 2, 0)]
    across = last + 1j * heading * np.array([[1], [-1]]) * np.arange(4, CHORDS.junction)
    return complex(last) if not whole and masks.sampled(inked, across).mean(axis=1).max() > 0.5 else None


def _stands_clear(ends: np.ndarray, lines: np.ndarray, pen: float, whole: bool) -> bool:
    """Whether it is well inked, with bare ground beside it: hatching and lettering are not."""
    along = np.linspace(ends[0], ends[1], 40)[4:-4]
    aside = 1j * (ends[1] - ends[0]) / (abs(ends[1] - ends[0]) + 1e-9) * (pen + 3)
    on_line, *beside = (masks.sampled(lines, along + side * aside).mean() for side in (0, 1, -1))
    return bool(on_line > CHORDS.inked[whole] and min(beside) < CHORDS.beside[whole] * on_line)
