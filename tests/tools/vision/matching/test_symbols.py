"""Cutting a symbol out of its face."""

import pytest

from tests.tools.vision.matching.drawn import DISC, ELL, SLANTED, face, scaled


def test_place_and_size_are_measured_and_taken_out():
    first, moved = face(ELL).symbol, face(scaled(ELL, 0.6, 0.7 + 0.5j)).symbol
    assert moved.place - first.place == pytest.approx(0.2, abs=0.03)
    assert moved.size / first.size == pytest.approx(0.6, abs=0.06)
    assert abs(moved.planes - first.planes).mean() < 0.07


def test_a_squashed_symbol_is_made_round():
    disc, oval = face(DISC).symbol, face(DISC.real + 0.6j * DISC.imag + 0.2j).symbol
    assert abs(disc.skew) < 0.03 and abs(oval.skew) > 0.15
    assert abs(oval.planes - disc.planes).mean() < 0.07


def test_as_pasted_a_symbol_keeps_the_slant_of_the_page():
    slanted = face(DISC, corners=SLANTED)
    assert abs(slanted.symbol.skew) < 0.05 and abs(slanted.pasted.skew) > 0.15
