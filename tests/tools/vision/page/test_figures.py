import cv2
import numpy as np
import pytest

from foldwise.schema.page import Search
from foldwise.tools.vision.page.figures import LINE_ART, find_figures
from tests.tools.vision.page.sketches import corners, cross, sheet

BOTH = pytest.mark.parametrize("search", [Search(), LINE_ART], ids=["plain", "line art"])


@BOTH
def test_figures_come_in_reading_order_without_rules_or_words(search):
    pixels = cross(cross(cross(sheet(400, 300), 200, 20), 30, 40), 30, 180)
    cv2.line(pixels, (5, 150), (395, 150), 0, 2)
    cv2.putText(pixels, "Which one?", (200, 250), cv2.FONT_HERSHEY_SIMPLEX, 0.5, 0)
    assert corners(find_figures(pixels, search)) == [(30, 40), (200, 20), (30, 180)]


@BOTH
@pytest.mark.parametrize("cells", [1, 2])
def test_frames_and_tables_are_looked_into(search, cells):
    pixels = cross(cross(sheet(), 50, 60), 240, 60)
    for k in range(cells):
        cv2.rectangle(pixels, (10 + 190 * k, 10), (390, 190), 0, 2)
    assert corners(find_figures(pixels, search)) == [(50, 60), (240, 60)]


def test_a_view_from_above_is_no_table():
    pixels = sheet()
    for box in ((20, 20, 160, 160), (20, 20, 110, 120), (60, 60, 70, 80)):
        cv2.rectangle(pixels, box, 0, 2)
    assert corners(find_figures(pixels, LINE_ART)) == [(20, 20)]


def test_a_line_that_touches_a_figure_is_cut_off():
    (figure,) = find_figures(cv2.line(cross(sheet(), 50, 50), (150, 85), (250, 85), 0, 1))
    assert figure.box[2] < 160 and figure.area == pytest.approx(6 * 25**2, rel=0.15) and not figure.convex


@pytest.mark.parametrize("search", [Search(cropped=True), Search(bridge=5)], ids=["cropped", "dashed"])
def test_an_open_outline_needs_its_own_search(search):
    pixels = cross(sheet(), -10 if search.cropped else 50, 50)
    if search.bridge:
        pixels[:, ::14], pixels[::14] = 255, 255
    (figure,) = find_figures(pixels, search)
    assert figure.area > 3000 and all(blob.area < 3000 for blob in find_figures(pixels))


@pytest.mark.parametrize("turns", range(4))
def test_a_face_that_the_pictures_corner_cuts_off_is_closed_round_it(turns):
    outline = np.array([(120, 50), (70, 50), (70, 10), (20, 10), (20, 100)], np.int32)
    pixels = np.rot90(cv2.polylines(sheet(120, 100), [outline], False, 0, 2), turns).copy()
    (figure,) = find_figures(pixels, Search(cropped=True))
    assert figure.area == pytest.approx(50 * 90 + 50 * 50, rel=0.1)


def test_a_tip_that_touches_the_edge_is_not_taken_for_a_line_cut_off():
    outline = np.array([(70, 100), (70, 60), (119, 35), (70, 10), (20, 10), (20, 100)], np.int32)
    (figure,) = find_figures(cv2.polylines(sheet(120, 100), [outline], False, 0, 2), Search(cropped=True))
    assert figure.area == pytest.approx(50 * 90 + 50 * 25, rel=0.1)


def test_a_large_page_is_reported_in_its_own_pixels():
    assert corners(find_figures(cross(sheet(2000, 400), 1500, 100, side=60))) == [(1500, 100)]


def test_a_card_too_pale_to_be_ink_is_still_its_figure_s_paper():
    pixels = cv2.rectangle(sheet(), (30, 30), (170, 160), (243, 246, 250), cv2.FILLED)
    on_card, on_page = find_figures(cross(cross(pixels, 50, 60), 240, 60))
    assert (on_card.paper, on_page.paper) == ((243, 246, 250), (255, 255, 255))
