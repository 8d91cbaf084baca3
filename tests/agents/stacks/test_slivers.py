"""Cubes that show only as slivers, and slivers that may be of either of two cubes."""

import numpy as np
import pytest

from foldwise.tools.geometry.stacks import from_heights
from foldwise.tools.render.stacks import PALETTES, StackStyle, axonometric, oblique
from tests.agents.stacks.test_drawn import STAIRS, ask, drawn

QUESTION = "How many cubes are there?"


@pytest.mark.parametrize(
    ("heights", "axes", "palette"),
    [
        ([[2, 3, 2], [3, 2, 1]], axonometric(28, 26), 6),
        ([[2, 2, 2], [3, 2, 1], [1, 1, 1]], axonometric(28.3, 21.6), 7),
        ([[1, 2, 2], [3, 1, 1]], oblique(42, 0.58), 0),
        ([[2, 0, 2], [1, 1, 3], [1, 1, 2], [2, 1, 0]], oblique(45, 0.4), 3),
    ],
)
def test_the_count_follows_a_sliver(heights, axes, palette):
    picture = drawn(from_heights(np.array(heights)), StackStyle(axes, 50, 1.4, palette=PALETTES[palette]))
    assert ask(QUESTION, picture)[0] == str(np.sum(heights))


@pytest.mark.parametrize("pit", [0, 1])
def test_a_white_sliver_may_be_the_top_of_one_cube_or_the_front_of_another(pit):
    heights = np.array([[2, pit, 2], [1, 1, 3], [1, 1, 2], [2, 1, 0]])
    assert ask(QUESTION, drawn(from_heights(heights), StackStyle(oblique(45, 0.4))))[1] == "uncertain"


@pytest.mark.parametrize("more", [{"wobble": 0.02}, {"ground": "grid"}, {"ground": "dots"}, {"arrow": -0.5}])
def test_other_ink_is_no_sliver(more):
    assert ask(QUESTION, drawn(STAIRS, StackStyle(palette=PALETTES[5], **more)))[:2] == ("11", "solved")
