import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

from foldwise.schema.page import Search
from foldwise.tools.vision.page.figures import LINE_ART, find_figures
from tests.tools.vision.page.sketches import corners, cross, sheet

BOTH = pytest.mark.parametrize("search", [Search(), LINE_ART], ids=["plain", "line art"])


def with_box(box, radius, fill=None):
    image = Image.fromarray(sheet(400, 700))
    ImageDraw.Draw(image).rounded_rectangle(box, radius, fill, "navy", 2)
    return cross(np.array(image), 150, 300)


@BOTH
@pytest.mark.parametrize("fill", [None, "navy"])
@pytest.mark.parametrize("radius", [8, 25])
def test_a_button_is_no_figure(search, radius, fill):
    assert corners(find_figures(with_box((100, 500, 250, 550), radius, fill), search)) == [(150, 300)]


@BOTH
@pytest.mark.parametrize(("box", "radius"), [((100, 500, 250, 550), 0), ((100, 500, 170, 570), 8)], ids=["row", "face"])
def test_a_row_of_squares_or_a_rounded_face_is_one(search, box, radius):
    assert corners(find_figures(with_box(box, radius), search)) == [(150, 300), (100, 500)]


@BOTH
def test_a_squat_prism_is_one(search):
    outline = np.array([(100, 515), (150, 500), (250, 500), (300, 515), (300, 595), (250, 610), (150, 610), (100, 595)])
    assert corners(find_figures(cv2.polylines(sheet(400, 700), [outline], True, 0, 2), search)) == [(100, 500)]


@pytest.mark.parametrize("search", [Search(), Search(bridge=1, ruled=True)], ids=["plain", "ruled"])
def test_a_block_with_notched_corners_is_one(search):
    pixels = cv2.rectangle(sheet(400, 700), (100, 518), (300, 582), (150, 150, 150), cv2.FILLED)
    pixels = cv2.rectangle(pixels, (118, 500), (282, 600), (150, 150, 150), cv2.FILLED)
    assert corners(find_figures(pixels, search)) == [(100, 500)]


def test_a_tinted_card_gives_up_its_figure():
    pixels = with_box((20, 280, 380, 400), 10, (225, 225, 225))
    assert corners(find_figures(pixels, Search(bridge=1, ruled=True))) == [(150, 300)]


@BOTH
def test_a_wide_card_gives_up_its_figure(search):
    assert corners(find_figures(with_box((20, 280, 380, 400), 10), search)) == [(150, 300)]


@pytest.mark.parametrize(("top", "colour"), [(0, (40, 60, 160)), (270, (200, 220, 255))], ids=["app bar", "band"])
def test_a_bar_across_the_screen_is_no_figure_but_may_hold_one(top, colour):
    pixels = sheet(800, 900)
    pixels[top : top + 130] = colour
    assert corners(find_figures(cross(pixels, 150, 300))) == [(150, 300)]


def test_a_sites_bar_under_the_browsers_is_no_figure():
    pixels = sheet(800, 900)
    pixels[:45], pixels[45:95] = (222, 225, 230), (40, 100, 230)
    assert corners(find_figures(cross(pixels, 150, 300))) == [(150, 300)]
