"""Near matches on faces drawn by hand: another pattern in an exact puzzle, and a slip in a rough one."""

import numpy as np
import pytest

from foldwise.agents.geometry.costs import match_face, neatest_view
from foldwise.evals.generators import Settings, make_item
from foldwise.graph import graph
from foldwise.schema.candidate import ACCEPT, REJECT
from tests.tools.vision.matching.drawn import DISC, ELL, TRIANGLE, face, references

LEANING = np.array([15 + 110j, 105 + 95j, 40 + 10j])


def tilted_square(degrees, corners):
    """In the middle of an even triangle, whose height is 0.87 of its side."""
    square = 0.22 * np.exp(1j * np.radians(45 + degrees + 90 * np.arange(4)))
    return face(0.5 + square.real + 1j * (1 / 3 + square.imag / 0.87), corners=corners, ink="red")


def cost(seen, drawn, usual=0.0, neatest=0.0):
    [distances] = references(drawn).compare([seen], loosely=False)
    return match_face(distances, distances.distance.min(), usual, neatest, pasted=False).costs[0, 0, 0]


def test_a_triangle_seen_at_a_slant_matches_its_net():
    assert cost(tilted_square(0, LEANING), tilted_square(0, TRIANGLE)) < 0.1


@pytest.mark.parametrize("usual", [0.0, 0.03])
def test_a_turn_that_no_symmetry_gives_is_a_mismatch_if_any_view_is_exact(usual):
    assert cost(tilted_square(15, LEANING), tilted_square(0, TRIANGLE), usual) >= REJECT


def test_the_same_turn_passes_where_every_view_is_rough():
    assert cost(tilted_square(15, LEANING), tilted_square(0, TRIANGLE), usual=0.03, neatest=0.03) <= ACCEPT


def test_only_a_view_with_two_patterns_shows_how_neat_the_drawing_is():
    plain, ell, disc = face(), face(ELL), face(DISC)
    assert neatest_view([{plain: 0, ell: 0}]) == np.inf
    assert neatest_view([{plain: 0, ell: 0}, {ell: 0.02, disc: 0.01}, {ell: 0, disc: 0.3}]) == 0.02


@pytest.mark.parametrize("index", [106, 594])
def test_symbols_turned_on_uneven_faces_do_not_pass_for_pasted_ones(index):
    item = make_item(Settings(difficulties=["hard"], faults=["turned", "mirrored"]), 0, "test", index)
    result = graph.invoke(item.sample)
    assert (result["answer"], result["status"]) == (item.answer, "solved")


def hollow(corners, radius):
    """A regular outline, as one polygon that runs round it and back inside."""
    rim = np.exp(2j * np.pi * np.arange(corners + 1) / corners)
    inner = radius - 0.045 / np.cos(np.pi / corners)
    return face(0.5 + 0.5j + np.concatenate([radius * rim, inner * rim[::-1]]))


def test_a_hollow_diamond_is_no_ring_even_if_the_net_has_no_better_match():
    ring, diamond = hollow(48, 0.27), hollow(4, 0.33)
    assert cost(diamond, ring) > ACCEPT and cost(ring, ring) < 0.1
