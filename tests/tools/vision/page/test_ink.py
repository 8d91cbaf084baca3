import cv2
import numpy as np
import pytest

from foldwise.schema.page import Search
from foldwise.tools.vision.page.ink import find_ink
from foldwise.tools.vision.page.paper import estimate_paper, on_white
from tests.tools.vision.page.sketches import cross, sheet


@pytest.mark.parametrize("against", ["paper", "nearby", "edges"])
@pytest.mark.parametrize(("paper", "pen"), [(255, 0), ((240, 220, 160), 60), (25, 230), (255, 190)])
def test_lines_are_ink_and_paper_is_not(against, paper, pen):
    mask = find_ink(cross(sheet(paper=paper), 50, 50, ink=(pen,) * 3), Search(against)).mask > 0
    drawn = cross(sheet(), 50, 50)[..., 0] == 0
    near = [cv2.dilate(each.view(np.uint8), np.ones((3, 3), np.uint8)) > 0 for each in (mask, drawn)]
    assert near[0][drawn].all() and not mask[~near[1]].any()


@pytest.mark.parametrize(("against", "is_ink"), [("paper", True), ("nearby", False), ("edges", False)])
def test_a_pale_fill_is_ink_only_against_the_paper(against, is_ink):
    pixels = cv2.rectangle(sheet(), (50, 50), (150, 150), (225, 225, 225), cv2.FILLED)
    assert bool(find_ink(pixels, Search(against)).mask[100, 100]) == is_ink


def test_uneven_light_is_paper():
    pixels = (sheet() * np.linspace(0.7, 1, 400)[:, None]).astype(np.uint8)
    assert not find_ink(pixels, Search()).mask.any()
    assert np.ptp(estimate_paper(pixels)) > 60


def test_dark_lines_on_a_card_on_a_dark_screen():
    pixels = cross(cv2.rectangle(sheet(600, 300, 20), (30, 30), (200, 150), (255, 255, 255), cv2.FILLED), 60, 50)
    assert np.array_equal(find_ink(pixels, Search("nearby")).mask > 0, pixels[..., 0] == 0)


def test_dark_mode_is_turned_onto_white():
    light = on_white(cross(sheet(paper=20), 50, 50, ink=(255, 255, 255)), (20, 20, 20))
    assert light[0, 0].min() == pytest.approx(1) and light[50, 80].max() == 0


@pytest.mark.parametrize("against", ["paper", "nearby", "edges"])
@pytest.mark.parametrize("light", [(1, 1), (0.9, 0.9), (0.7, 1), (0.2, 0.2)])
def test_one_plane_of_grey_has_the_ink_of_three(against, light):
    pixels = (cross(sheet(), 50, 50, ink=(90, 90, 90)) * np.linspace(*light, 400)[:, None]).astype(np.uint8)
    one, three = (find_ink(each, Search(against, faintest=9)) for each in (pixels[..., 0].copy(), pixels))
    assert one.mask.any() and np.array_equal(one.mask, three.mask) and np.array_equal(one.paper, three.paper)
