"""Cutting a face out of a picture."""

import cv2
import numpy as np
import pytest

from foldwise.tools.geometry import polygons
from foldwise.tools.vision.faces import face_picture, frame, mapping, straighten
from tests.tools.vision.matching.drawn import ELL, SLANTED, SQUARE, TRIANGLE, box, figure


@pytest.mark.parametrize("sides", [3, 4, 5, 6])
def test_a_frame_is_regular_and_stands_on_its_first_side(sides):
    corners = frame(sides, 40)
    assert np.ptp(abs(np.roll(corners, 1) - corners)) < 1e-9
    assert corners[:2].imag == pytest.approx(corners.imag.max()) and corners[0].real < corners[1].real
    assert max(np.ptp(corners.real), np.ptp(corners.imag)) == pytest.approx(40)


@pytest.mark.parametrize("source", [TRIANGLE, SLANTED + np.array([0, 0, 9j, 0]), frame(6, 90).conj()])
def test_a_mapping_takes_corners_to_corners(source):
    target = frame(len(source), 40)
    moved = cv2.perspectiveTransform(polygons.to_pairs(source)[None], mapping(source, target))
    assert polygons.to_complex(moved) == pytest.approx(target, abs=0.01)


def test_a_slanted_face_straightens_to_the_same_picture():
    flat, slanted = (straighten(*figure(ELL, corners=at), 0, frame(4, 40), 40) for at in (SQUARE, SLANTED))
    assert abs(flat - slanted)[3:-3, 3:-3].mean() < 0.02
    assert flat[20, 15].max() < 0.1 and flat[15, 25].min() > 0.9


def test_tinted_paper_comes_out_white():
    tan = (230, 210, 170)
    assert straighten(*figure(ground=tan, paper=tan), 0, frame(4, 40), 40)[5:-5, 5:-5].min() > 0.97


def test_a_face_picture_stands_as_the_figure_shows_it():
    """The first side is on the right here, and the ink lies along it."""
    picture = face_picture(*figure(box(0, 0, 1, 0.3), corners=np.roll(SQUARE, -1)), 0, size=40)
    assert picture[20, 34].max() < 30 and picture[34, 20].min() > 225
