import cv2

from foldwise.schema.page import Line
from foldwise.tools.vision.page.reading import new_page
from foldwise.tools.vision.page.splitting import drawings, split_page
from tests.tools.vision.page.sketches import corners, cross, sheet


def test_numbers_part_the_drawings_and_a_button_is_none():
    pixels = cv2.circle(sheet(520, 300), (470, 150), 35, 0, 2)
    for k in range(6):
        cross(pixels, 40 + k % 3 * 120, 40 + k // 3 * 150)
    headings = [Line(f"Question {k + 1}", (5, 5 + 150 * k, 100, 25 + 150 * k)) for k in range(2)]
    regions = split_page(drawings(new_page(pixels)), headings)
    assert [corners(region.figures) for region in regions] == [[(x, y) for x in (40, 160, 280)] for y in (40, 190)]
    assert [region.heading for region in regions] == headings
