import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

from foldwise.schema.page import Search
from foldwise.tools.vision.page.figures import LINE_ART, find_figures
from foldwise.tools.vision.page.reading import new_page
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


def with_print(size, text, fill=None, ink="black", tilt=0, lines=()):
    """A box with sharp corners, below a net."""
    image = Image.fromarray(sheet(700, 800))
    draw = ImageDraw.Draw(image)
    draw.rectangle((100, 480, 100 + size[0], 480 + size[1]), fill, "navy", 2)
    draw.multiline_text((118, 494), text, ink, font_size=18, spacing=10)
    for line in lines:
        draw.line(np.add(line, (100, 480) * 2).tolist(), "navy", 2)
    return cross(np.array(image.rotate(tilt, Image.BICUBIC, fillcolor="white")), 150, 200)


ADVERT = "Join today and\nget another\nthousand tests"
NOTICES = {
    "field": ((240, 50), "Type here"),
    "choice": ((480, 50), "B.  7"),
    "title": ((400, 50), "Chapter four", "teal", "white", 3),
    "advert": ((170, 190), ADVERT, "wheat"),
}


@pytest.mark.parametrize("search", [Search(), Search(bridge=1, ruled=True, inscribed=True)], ids=["plain", "ruled"])
@pytest.mark.parametrize("notice", NOTICES.values(), ids=NOTICES)
def test_a_box_of_print_is_no_figure_and_is_not_left_over(search, notice):
    page = new_page(with_print(*notice))
    (net,) = page.figures(search)
    left = page.leftovers([net.box])
    assert len(left) < 60 and not ((left[:, 2:] - left[:, :2]).min(axis=1) > 40).any()


@pytest.mark.parametrize(
    "box",
    [
        ((80, 80), "front"),
        ((200, 50), ""),
        ((240, 80), "front           right         back", None, "black", 0, [(80, 0, 80, 80), (160, 0, 160, 80)]),
        ((170, 190), ADVERT, None, "black", 0, [(0, 130, 170, 130)]),
        ((200, 90), "", None, "black", 0, [(x, 45, x + 8, 45) for x in range(20, 180, 14)]),
    ],
    ids=["face", "blank view", "named strip", "two faces", "dashed fold"],
)
def test_a_face_or_a_sheet_may_bear_words(box):
    assert corners(find_figures(with_print(*box))) == [(150, 200), (100, 480)]


def test_a_card_with_a_caption_and_a_broken_drawing_is_left_over():
    page = new_page(with_print((240, 130), "Second figure", "wheat", lines=[(60, 50, 60, 110), (60, 110, 140, 110)]))
    assert [99, 479, 342, 612] in page.leftovers([page.figures(Search())[0].box]).tolist()


def test_a_tilted_bar_a_progress_bar_and_the_desk_are_no_figures():
    image = Image.fromarray(sheet(700, 900))
    draw = ImageDraw.Draw(image)
    draw.polygon([(10, 0), (680, 0), (684, 90), (14, 125)], "teal")
    draw.rectangle((40, 160, 600, 186), "teal")
    draw.polygon([(0, 860), (0, 899), (500, 899)], "gray")
    assert corners(find_figures(cross(np.array(image), 150, 300))) == [(150, 300)]


@pytest.mark.parametrize(("count", "step", "found"), [(15, 50, 1), (9, 50, 10), (15, 110, 16)])
def test_a_palette_of_questions_is_many_keys_close_together(count, step, found):
    image = Image.fromarray(sheet(700, 900))
    for k in range(count):
        left, top = 60 + step * (k % 5), 500 + step * (k // 5)
        ImageDraw.Draw(image).rounded_rectangle((left, top, left + 40, top + 40), 4, "palegreen", "gray")
    assert len(find_figures(cross(np.array(image), 150, 200))) == found


@pytest.mark.parametrize("search", [Search(), Search(bridge=1, ruled=True, inscribed=True)], ids=["plain", "ruled"])
def test_a_box_of_print_in_a_row_of_figures_stays(search):
    page = new_page(cross(with_print((170, 50), "None of these"), 330, 450))
    assert sorted(blob.worded for blob in page.figures(search)) == [False, False, True]
