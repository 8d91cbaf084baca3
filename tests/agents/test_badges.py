"""Options whose letters stand on discs or tiles, which are as large as small figures."""

import pytest
from PIL import Image, ImageDraw

from foldwise.graph import graph
from foldwise.tools.render.artwork import font
from tests.agents.stacks.flat import drawn
from tests.agents.stacks.test_pieces import MIRRORED, OTHER, SNAKE, TURNED

SHEETS = ("01 11 21 10 20 12", "02 01 11 21 20 30", "00 10 20 01 21 31", "00 10 20 01 11 21")
"""The second is a net."""


def badge(pen, shape, x, y, side, letter):
    getattr(pen, shape)((x, y, x + side, y + side), "indigo")
    pen.text((x + side / 2, y + side / 2), letter, "white", font(round(0.6 * side)), anchor="mm")


@pytest.mark.parametrize("side", [24, 32])
def test_a_disc_with_a_letter_is_no_solid_beside_the_nets(side):
    pen = ImageDraw.Draw(page := Image.new("RGB", (440, 300), "white"))
    for k, (letter, cells) in enumerate(zip("ABCD", SHEETS, strict=True)):
        left, top = 70 + 200 * (k % 2), 30 + 140 * (k // 2)
        badge(pen, "ellipse", left - side - 14, top, side, letter)
        for x, y in (map(int, cell) for cell in cells.split()):
            pen.rectangle((left + 27 * x, top + 27 * y, left + 27 * x + 27, top + 27 * y + 27), None, "black", 2)
    result = graph.invoke({"image": page, "question": "Which figure is a net of a cube?"})
    assert (result["answer"], result["status"]) == ("B", "solved")


def test_a_tile_with_a_letter_is_no_option_among_solids():
    pen = ImageDraw.Draw(page := Image.new("RGB", (720, 480), "white"))
    page.paste(Image.fromarray(drawn(SNAKE)), (280, 20))
    for k, (letter, stack) in enumerate(zip("ABC", (MIRRORED, TURNED, OTHER), strict=True)):
        figure = Image.fromarray(drawn(stack))
        page.paste(figure, (130 + 230 * k - figure.width // 2, 390 - figure.height))
        badge(pen, "rectangle", 108 + 230 * k, 404, 44, letter)
    result = graph.invoke({"image": page, "question": "Which option is the same solid, rotated?"})
    assert (result["answer"], result["status"]) == ("B", "solved")
