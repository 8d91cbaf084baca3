"""What each feature channel sees."""

from dataclasses import replace

import numpy as np
import pytest

from foldwise.tools.vision.matching.descriptors import SIZE, bounds_of, describe
from tests.tools.vision.matching.drawn import DISC, ELL, box, face


def excess(a, b):
    """How much of one face's colours, tones and lines is out of the other's reach."""
    channels = (bounds_of([a.descriptor(False), b.descriptor(False)], k, hued=True) for k in range(3))
    return [(own[:, 0] > ~other[:, 1]).sum() for own, other in channels]


def test_a_small_shift_is_within_reach_and_a_large_one_is_not():
    assert sum(excess(face(ELL + 0.015), face(ELL))) == 0
    assert min(excess(face(ELL + 0.2), face(ELL))) > 0


def test_hue_shows_in_colours_and_tones_but_not_in_lines():
    colours, tones, lines = excess(face(DISC, ink="red"), face(DISC, ink="blue"))
    assert colours and tones and not lines


def test_the_direction_of_hatching_shows_in_lines_but_not_in_tones():
    steps = np.arange(0, 1, 0.11)
    upright, level = face(*(box(x, 0, x + 0.02, 1) for x in steps)), face(*(box(0, y, 1, y + 0.02) for y in steps))
    _, tones, lines = excess(upright, level)
    assert lines > 100 and not tones


def test_what_is_covered_claims_nothing_and_allows_anything():
    covered = face(DISC)
    covered.known = covered.known & (np.arange(SIZE) < 6)
    assert sum(excess(covered, face())) == sum(excess(face(ELL + 0.1), covered)) == 0


@pytest.mark.parametrize("shaded", [False, True])
@pytest.mark.parametrize("ground", ["white", "black", (150, 150, 150), "orange", (40, 90, 220)])
def test_a_face_of_one_colour_is_described_as_the_filters_would_describe_it(ground, shaded):
    even = face(ground=ground)._pattern(shaded, "whole")
    assert even.colour is not None
    quick, slow = describe([even, replace(even, colour=None)])
    assert all(abs(a.astype(int) - b).max() <= 1 for a, b in zip(quick.channels, slow.channels, strict=True))
    assert abs(quick.planes - slow.planes).max() < 0.01


def test_a_faint_pattern_is_not_taken_for_one_colour():
    faint = face(ELL, ink=(245, 245, 245))
    assert faint.marks.plain and not faint.marks.even


@pytest.mark.parametrize("channel", [0, 1])
def test_a_grey_face_gets_the_hues_that_it_would_have_among_coloured_ones(channel):
    grey, red = (face(ELL, ink=ink)._pattern(False, "whole") for ink in ("black", "red"))
    (alone,), (among, _) = describe([grey]), describe([grey, red])
    padded, measured = bounds_of([alone, among], channel, hued=True).astype(int)
    assert len(alone.channels[channel]) == 2 and abs(padded - measured).max() <= 1
