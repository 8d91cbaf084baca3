"""Cubes that show only as slivers, and slivers that may be of either of two cubes."""

import numpy as np
import pytest

from foldwise.tools.geometry.stacks import from_heights
from foldwise.tools.render.stacks import PALETTES, StackStyle, axonometric, oblique
from tests.agents.stacks.test_drawn import STAIRS, ask, drawn

QUESTION = "How many cubes are there?"


@pytest.mark.parametrize(
    ("heights", "style"),
    [
        ([[2, 3, 2], [3, 2, 1]], StackStyle(axonometric(28, 26), 50, 1.4, palette=PALETTES[6])),
        ([[1, 2, 2], [3, 1, 1]], StackStyle(oblique(42.2, 0.58), 42.4)),
    ],
)
def test_a_tower_that_shows_as_a_sliver_is_counted(heights, style):
    assert ask(QUESTION, drawn(from_heights(np.array(heights)), style))[0] == str(np.sum(heights))


@pytest.mark.parametrize(
    ("heights", "palette"),
    [([[2, 0, 2], [1, 1, 3], [1, 1, 2], [2, 1, 0]], 3), ([[0, 1, 2], [3, 0, 2], [1, 1, 1]], 4)],
)
def test_a_glimpse_of_a_support_across_a_pit_proves_no_cube_in_the_pit(heights, palette):
    picture = drawn(from_heights(np.array(heights)), StackStyle(oblique(45, 0.4), palette=PALETTES[palette]))
    answer, status, _ = ask(QUESTION, picture)
    assert status == "uncertain" or answer == str(np.sum(heights))


@pytest.mark.parametrize("more", [{"wobble": 0.02}, {"ground": "grid"}, {"ground": "dots"}, {"arrow": -0.5}])
def test_other_ink_is_no_sliver(more):
    assert ask(QUESTION, drawn(STAIRS, StackStyle(palette=PALETTES[5], **more)))[:2] == ("11", "solved")
