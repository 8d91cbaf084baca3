"""A lone net of an open box, where no count of options would show a misreading."""

import pytest
from PIL import Image, ImageDraw

from foldwise.graph import graph
from tests.agents.faces.outlines.drawings import ask, picture

OPEN = "Can this figure be folded into an open box?"
PLUS, ARCH = [(1, 0), (0, 1), (1, 1), (2, 1), (1, 2)], [(0, 0), (2, 0), (0, 1), (1, 1), (2, 1)]
TEE = [(0, 0), (1, 0), (2, 0), (3, 0), (1, 1)]


def page(cells, height=80, pale=(), is_ruled=True):
    drawn = Image.new("RGB", (720, 560), "white")
    pen = ImageDraw.Draw(drawn)
    for at in range(0, 720, 40) if is_ruled else ():
        pen.line([(at, 0), (at, 560)], "lightblue")
        pen.line([(0, at), (720, at)], "lightblue")
    for own, colour, width in ((pale, "silver", 1), (cells, "black", 3)):
        for x, y in own:
            corners = [(200 + 80 * (x + u), 160 + height * (y + v)) for u, v in ((0, 0), (1, 0), (1, 1), (0, 1))]
            pen.line(corners * 2, colour, width)
    return drawn


@pytest.mark.parametrize(("cells", "answer"), [(PLUS, "yes"), (ARCH, "no")])
def test_it_is_read_on_squared_paper(cells, answer):
    assert ask(page(cells), OPEN) == (answer, "solved")


@pytest.mark.parametrize("is_ruled", [True, False])
def test_oblong_cells_are_not_proved_to_fold(is_ruled):
    assert ask(page(TEE, is_ruled=is_ruled), OPEN) == ("yes", "solved")
    assert ask(page(TEE, 62, is_ruled=is_ruled), OPEN)[1] == "uncertain"


def test_nor_are_six_of_them_proved_to_make_a_cube():
    assert ask(page([*PLUS, (3, 1)], 58, is_ruled=False), "Is this a net of a cube?") != ("yes", "solved")


def test_a_pale_sixth_square_is_not_left_out():
    assert ask(page(PLUS, pale=[(3, 1)], is_ruled=False), OPEN) != ("yes", "solved")


@pytest.mark.parametrize("is_ruled", [True, False])
@pytest.mark.parametrize("shown", [10, 40])
def test_a_sixth_square_that_is_cut_off_is_not_left_out(is_ruled, shown):
    assert ask(page([*PLUS, (3, 1)], is_ruled=is_ruled).crop((0, 0, 440 + shown, 560)), OPEN) != ("yes", "solved")


def test_a_picture_with_no_net_does_not_blame_the_question():
    result = graph.invoke({"image": picture(texts={"Hi": (3, 3)}), "question": OPEN})
    assert result["status"] == "unanswered" and result["rationale"].startswith("No puzzle was found")


@pytest.mark.parametrize("cells", [PLUS[:4], [*PLUS, (3, 1)]])
def test_a_lone_figure_of_four_or_six_squares_is_guessed_to_be_none(cells):
    assert ask(page(cells, is_ruled=False), OPEN) == ("no", "uncertain")
