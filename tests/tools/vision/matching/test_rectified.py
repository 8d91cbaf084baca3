"""A face with its outline left out and its light measured."""

import numpy as np
import pytest

from foldwise.tools.vision.matching.rectified import is_shaded
from tests.tools.vision.matching.drawn import DISC, SLANTED, SQUARE, TRIANGLE, box, face

GREY, RED = (190, 190, 190), (220, 40, 40)


@pytest.mark.parametrize("corners", [SQUARE, SLANTED, TRIANGLE])
@pytest.mark.parametrize("pen", [1, 6])
def test_the_outline_is_no_part_of_the_pattern(corners, pen):
    plain = face(corners=corners, pen=pen)
    assert plain.planes[:, plain.known].min() > 0.95 and plain.known.mean() > 0.2


def test_grey_is_shading_and_a_strong_colour_is_the_face_itself():
    grey, red = face(DISC, ground=GREY), face(DISC, ground=RED)
    assert grey.ground / grey.light == pytest.approx(1, abs=0.01)
    assert red.ground / red.light == pytest.approx(np.array(RED) / 220, abs=0.02)


def test_views_are_shaded_only_if_the_net_lacks_their_grounds():
    white, grey = face(DISC), face(DISC, ground=GREY)
    assert is_shaded([white, grey], [white]) and not is_shaded([white, grey], [white, grey])


def test_a_symbol_needs_one_colour_around_it():
    assert face(DISC).bears_symbol and not face().bears_symbol and not face(box(0, 0, 1, 0.5)).bears_symbol


def test_only_a_patterned_sliver_is_illegible():
    sliver = SQUARE.real * 0.12 + 40 + 1j * SQUARE.imag
    assert face(DISC, corners=sliver).illegible and not face(corners=sliver).illegible and not face(DISC).illegible


def test_pale_patches_along_the_outline_are_no_symbol_with_a_hue():
    pink = (255, 200, 232)
    assert face(DISC, ink=pink).hue is not None
    assert face(box(0, 0, 0.4, 1), ink=pink).hue is None
