"""Describing the marks on one face."""

import numpy as np

from tests.tools.vision.matching.drawn import DISC, box, face, scaled

DOTS = [scaled(DISC, 0.3, x + 0.5j) for x in (0.25, 0.5, 0.75)]


def test_marks_are_counted_and_named():
    patterns = [], [DISC], [box(0.2, 0.48, 0.8, 0.52)], DOTS
    described = [face(*shapes).marks.description for shapes in patterns]
    assert described == ["plain", "one shape", "thin lines", "3 thin marks"]


def test_equal_marks_repeat_and_unequal_ones_are_scattered():
    even, uneven = face(*DOTS).marks, face(*DOTS, box(0.1, 0.7, 0.9, 0.9), box(0.1, 0.1, 0.9, 0.3)).marks
    assert (even.repeats, even.scattered, uneven.repeats, uneven.scattered) == (True, False, False, True)


def test_how_a_mark_lies_against_each_side():
    assert face(box(0.4, 0, 0.6, 0.3)).marks.against == ["touches", "centred", "away", "centred"]


def test_hue_does_not_depend_on_the_pen():
    thin, bold, blue, black = (
        face(box(0.2, 0.5, 0.8, 0.5 + pen), ink=ink).marks.hue
        for pen, ink in [(0.02, "red"), (0.2, "red"), (0.2, "blue"), (0.2, "black")]
    )
    assert abs(thin - bold) < 0.15 and abs(bold - blue) > 0.8 and np.isclose(black, 0, atol=0.01)
