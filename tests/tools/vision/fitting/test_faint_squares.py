"""A dotted, dashed or pale square beside a net leaves no proof, and print beside it does."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from tests.tools.vision.fitting.test_grounds import CROSS, SIDE, ask, drawn_on, squared_paper


def with_faint_square(cells, ruling, mark):
    """In a bold pen, but for its last square."""
    paper = squared_paper(8, 7, ruling)
    left, top = (SIDE * np.add(cells[-1], 2)).tolist()
    draw = ImageDraw.Draw(paper)
    if mark == "pale":
        draw.rectangle((left + 1, top + 1, left + SIDE - 1, top + SIDE - 1), (243, 243, 243))
    for start in range(0, SIDE, 8) if mark != "pale" else ():
        for edge in (0, SIDE):
            end = start + {"dotted": 1, "dashed": 4}[mark]
            draw.line((left + start, top + edge, left + end, top + edge), "dimgray")
            draw.line((left + edge, top + start, left + edge, top + end), "dimgray")
    return drawn_on(paper, cells[:-1], (2, 2), "skyblue")


@pytest.mark.parametrize("mark", ["dotted", "dashed", "pale"])
@pytest.mark.parametrize("ruling", ["white", "gainsboro", "lightblue"])
@pytest.mark.parametrize(("cells", "wrong"), [(CROSS, "no"), ([*CROSS, (4, 1)], "yes")])
def test_nothing_is_proved_by_leaving_out_a_faint_square(cells, wrong, ruling, mark):
    assert ask(with_faint_square(cells, ruling, mark)) != (wrong, "solved")


@pytest.mark.parametrize("ruling", ["white", "gainsboro", "lightblue"])
def test_five_squares_with_nothing_beside_them_are_no_net(ruling):
    assert ask(drawn_on(squared_paper(8, 7, ruling), CROSS[:-1], (2, 2), "skyblue")) == ("no", "solved")


@pytest.mark.parametrize("size", [13, 17])
@pytest.mark.parametrize("gap", [10, 22, 36])
def test_print_beside_a_net_is_no_faint_square(size, gap):
    page = drawn_on(Image.new("RGB", (10 * SIDE, 7 * SIDE), "white"), CROSS, (3, 2))
    words = "Cut out the shape and fold it along the lines.\nSay how you can tell without doing so."
    for top, anchor in ((2 * SIDE - gap, "ld"), (5 * SIDE + gap, "la")):
        ImageDraw.Draw(page).text((SIDE, top), words, "black", anchor=anchor, font_size=size)
    assert ask(page) == ("yes", "solved")
