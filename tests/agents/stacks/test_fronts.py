"""The word beside a lone arrow decides which side is the front."""

import cv2
import numpy as np
import pytest
from PIL import Image

from foldwise.evals.generators.stacks import view_of
from foldwise.tools.geometry.polygons import to_pairs
from foldwise.tools.geometry.stacks import from_heights
from foldwise.tools.render.stacks import ISOMETRIC, StackStyle, oblique
from foldwise.tools.vision.page import ocr
from tests.agents.stacks.test_drawn import PAIR, ask, drawn

CORNER = from_heights(np.array([[1, 2], [0, 1], [0, 1]]))
OPTIONS = [view_of(CORNER, "front"), view_of(CORNER, "right"), PAIR]
"""From the arrow, from the other side in view, and from nowhere."""


def answer(caption, question="Which is the front view?", axes=ISOMETRIC):
    return ask(question, drawn(CORNER, StackStyle(axes, edge=50, arrow=0.4, caption=caption)), OPTIONS)[:2]


@pytest.mark.parametrize("reads_text", [False, True])
@pytest.mark.parametrize(
    ("caption", "key"), [("", "A"), ("front", "A"), ("side", "B"), ("Side view", "B"), ("left", "B")]
)
def test_an_arrow_points_at_the_side_that_it_names(caption, key, reads_text):
    with ocr.turned(on=reads_text):
        assert answer(caption) == (key, "solved")


@pytest.mark.parametrize("caption", ["right", "back", "top", "flanc"])
def test_a_word_that_puts_no_front_in_view_leaves_it_in_doubt(caption):
    assert answer(caption)[1] == "uncertain"


def test_an_unknown_word_does_not_unsettle_a_front_that_is_drawn_head_on():
    assert answer("avant", axes=oblique()) == ("A", "solved")


def test_the_view_along_an_arrow_is_the_same_whatever_its_word():
    assert answer("side", "Which is the view in the direction of the arrow?") == ("A", "solved")


def test_a_long_arrow_along_a_line_of_the_floor_is_no_floor_grid():
    pixels = np.pad(drawn(CORNER, StackStyle(ISOMETRIC, edge=50)), ((0, 60), (150, 0), (0, 0)), constant_values=255)
    rows, columns = np.nonzero(pixels[..., 0] < 128)
    right, back, _ = 50 * np.array(ISOMETRIC)
    corner = complex(columns[rows == rows.max()].mean(), rows.max()) - right
    tail, tip = (to_pairs(np.array(corner - far * back)).round().astype(int).tolist() for far in (3.4, 0.4))
    cv2.arrowedLine(pixels, tail, tip, (0, 0, 0), 2, cv2.LINE_AA, tipLength=0.1)
    assert ask("Which is the front view?", Image.fromarray(pixels), OPTIONS)[:2] == ("A", "solved")
    assert ask("Which is the front view?", Image.fromarray(pixels), OPTIONS[1:])[1] == "uncertain"
