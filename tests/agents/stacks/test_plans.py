import numpy as np
import pytest
from PIL import Image, ImageDraw

from foldwise.agents.stacks.plan_questions import ask as read
from foldwise.tools.geometry.projections import built
from foldwise.tools.geometry.stacks import turned
from foldwise.tools.render.figures import Drawing
from foldwise.tools.render.pages import framed, write
from foldwise.tools.render.squares import draw_squares
from foldwise.tools.render.stacks import StackStyle
from foldwise.tools.vision.page import ocr
from tests.agents.stacks.flat import ask, drawn, outcome, row, solid, view

HEIGHTS = {(0, 1): 3, (1, 1): 2, (2, 1): 1, (0, 0): 2, (1, 0): 1}
STACK = built(HEIGHTS)
PLAN = draw_squares(HEIGHTS, unit=40, texts={cell: str(height) for cell, height in HEIGHTS.items()}).pixels
SIDES = [view(STACK, side) for side in ("front", "back", "left", "right")]
NUMBERS = "The number in each square shows how many cubes stand there. "
needs_ocr = pytest.mark.skipif(not ocr.is_installed(), reason="captions need the app extra")


@pytest.mark.parametrize(
    ("question", "options", "wants", "side", "given"),
    [
        (
            "The front, left and top views of a solid made of small cubes are shown. How many cubes does it have?",
            None,
            "count",
            None,
            "front left top",
        ),
        (
            "A solid has the plan and front elevation shown. Find the greatest possible number of cubes.",
            None,
            "most",
            None,
            "top front",
        ),
        (
            "A pile of blocks looks like this from the front and from above. At least how many blocks are needed?",
            None,
            "least",
            None,
            "front top",
        ),
        (
            "Its main view and left view are as shown, so it needs at most $\\qquad$ small cubes.",
            None,
            "most",
            None,
            "front left",
        ),
        (
            "Given the front view and the top view, the number of small cubes cannot be ( )\nA. 5\nB. 6\nC. 7\nD. 8",
            None,
            "possible",
            None,
            "front top",
        ),
        (
            "The front and top views are shown. What are the minimum and maximum numbers of cubes?",
            None,
            "both",
            None,
            "front top",
        ),
        ("here r the front and side views, whats the fewest cubes u need", None, "least", None, "front side"),
        (
            "The front view and top view of a stack are shown. Which could be its left view?",
            "flat",
            "view",
            "left",
            "front top",
        ),
        (
            "The top view and left view of a solid are given. Its front view cannot be ( )",
            "flat",
            "view",
            "front",
            "top left",
        ),
        ("Which building has these three views?", "stacks", "stack", None, ""),
        ("Which solid looks like this from above?", "stacks", "stack", None, "top"),
        (
            "一个几何体由若干个相同的小正方体搭成，其三视图如图所示，则搭成这个几何体的小正方体的个数是（ ）",
            None,
            "count",
            None,
            "",
        ),
        (
            "用小立方块搭一个几何体，使它从正面和上面看到的形状图如图所示，最少需要多少个小立方块？",
            None,
            "least",
            None,
            "front top",
        ),
        (
            "如图是由一些相同的小正方体组成的几何体的主视图和左视图，则小正方体最多有____个。",
            None,
            "most",
            None,
            "front left",
        ),
        (
            "由几个小正方体搭成的几何体的主视图和俯视图如图，它的左视图不可能是（ ）",
            "flat",
            "view",
            "left",
            "front top",
        ),
    ],
)
def test_questions_on_views_are_understood(question, options, wants, side, given):
    asked = read(question, {}, has_heights=False, options=options)
    assert (asked.wants, asked.side, " ".join(asked.given), asked.goal.doubt) == (wants, side, given, None)


@pytest.mark.parametrize(
    ("question", "side"),
    [
        (
            "This is a top view; the digits give the number of cubes in each column. Which is the front view?",
            "front",
        ),
        ("The map shows how many blocks are in each place. What does Mia see from the right?", "right"),
        ("Here is a plan with heights. Which drawing is the rear elevation?", "back"),
        (
            "如图是一个几何体的俯视图，小正方形中的数字表示该位置小立方块的个数，则它的主视图是（ ）",
            "front",
        ),
        ("一个几何体从上面看到的形状如图，方格中的数表示在这个位置上所用的小正方体的个数。从左面看到的是（ ）", "left"),
    ],
)
def test_questions_on_plans_are_understood(question, side):
    asked = read(question, {}, has_heights=True, options="flat")
    assert (asked.wants, asked.side, asked.goal.doubt) == ("view", side, None)


@pytest.mark.parametrize(
    "question",
    [
        "How many cubes are in the bottom layer?",
        "How many cubes are needed to make a cube?",
        "How many cubes are in the top view?",
        "How many cubes stand on the table?",
        "What is the total of the greatest and the least number of cubes?",
        "从正面看到多少个小正方体？",
        "还需要多少个小正方体？",
        "How many red cubes are there?",
        "One cube is removed. How many cubes are there?",
        "How many cubes can be seen from the front?",
        "How many cubes cannot be seen?",
        "Not all cubes are alike. How many cubes could there be?\nA. 5\nB. 6\nC. 7",
        "How many cubes can be taken away?",
        "What is the difference between the greatest and the least number of cubes?",
        "What is the sum of the greatest and the least number of cubes?",
        "In how many ways can it be built?",
        "How many squares are in the left view?",
        "How many stacks are there?",
        "How many views are there?",
        "What is the greatest number of cubes in one stack?",
        "What is the highest tower? How many cubes?",
        "第二层有多少个小正方体？",
        "最多比最少多几个小正方体？",
        "最多可以拿走几个小正方体？",
    ],
)
@pytest.mark.parametrize("has_heights", [False, True])
def test_other_questions_are_not_taken_for_a_count(question, has_heights):
    asked = read(question, {}, has_heights=has_heights, options=None)
    assert asked.wants is None or asked.goal.doubt


def test_a_plan_gives_views_and_a_count():
    assert outcome(ask(NUMBERS + "Which is the view from the right?", PLAN, SIDES, page=True)) == ("D", "solved")
    assert outcome(ask(NUMBERS + "How many cubes are there?", PLAN)) == ("9", "solved")
    assert outcome(ask("This is a number plan. How many cubes are there?", PLAN)) == ("9", "solved")


@pytest.mark.parametrize("shift", [-6, -3, 3])
def test_a_digit_under_a_mouse_pointer_proves_no_count(shift):
    plan, arrow = Image.fromarray(PLAN), np.array([(0, 0), (0, 19), (5, 14), (8, 23), (12, 22), (8, 13), (14, 13)])
    tip = np.array(PLAN.shape[1::-1]) // 2 + (shift - 5, 8)
    ImageDraw.Draw(plan).polygon((arrow + tip).ravel().tolist(), "white", "black")
    result = ask(NUMBERS + "How many cubes are there?", np.array(plan))
    assert result["status"] != "solved" or result["answer"] == "9"


def test_a_plan_or_views_give_what_a_block_lacks():
    assert outcome(ask(NUMBERS + "How many more cubes are needed to make a cube?", PLAN)) == ("18", "solved")
    stack = built({(0, 0): 1, (0, 1): 2, (1, 1): 1})
    three = row(*(view(stack, side) for side in ("front", "left", "top")))
    question = "它的主视图、左视图和俯视图如图，至少还需要多少个小正方体才能搭成一个大正方体？"
    assert outcome(ask(question, three)) == ("4", "solved")
    two = row(view(STACK, "front"), view(STACK, "top"))
    assert ask("The front and top views are shown. How many more cubes make a cuboid?", two)["status"] == "uncertain"


def test_an_enclosed_white_square_may_be_a_hole():
    floor = built({(x, y): 1 for x in range(3) for y in range(3)})
    question = "The front and top views are shown. How many cubes are there?"
    result = ask(question, row(view(floor, "front"), view(floor, "top")))
    assert outcome(result) == ("9", "uncertain") and "hole" in result["rationale"]
    grey = draw_squares({cell[:2] for cell in floor}, unit=36, fill=(190, 190, 190)).pixels
    assert outcome(ask(question, row(view(floor, "front"), grey))) == ("9", "solved")


def test_lines_of_print_that_run_together_are_no_view():
    page = np.pad(row(view(STACK, "front"), view(STACK, "top")), ((80, 0), (10, 300), (0, 0)), constant_values=255)
    for y in (8, 34):
        write(page, "Look at these two figures and count the cubes with care", 20, 90, y)
    page[8:60, 14:84:9] = page[20:50:14, 14:78] = 0
    page[8:60, 30:34] = page[8:60, 61:66] = 0
    assert outcome(ask("The front and top views are shown. At most how many cubes?", page)) == ("11", "solved")


def test_a_stated_count_is_checked():
    question = "It is built of {} cubes. " + NUMBERS + "Which is the back view?"
    assert outcome(ask(question.format(9), PLAN, SIDES)) == ("B", "solved")
    assert outcome(ask(question.format(8), PLAN, SIDES)) == ("B", "uncertain")


def test_print_beside_a_plan_moves_its_front(monkeypatch):
    pixels = np.pad(PLAN, ((0, 0), (70, 0), (0, 0)), constant_values=255)
    write(pixels, "front", 20, 14, 38)
    if ocr.is_installed():
        assert outcome(ask(NUMBERS + "Which is the front view?", pixels, SIDES)) == ("C", "solved")
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    assert ask(NUMBERS + "Which is the front view?", pixels, SIDES)["status"] == "uncertain"


def test_a_plan_picks_the_stack_that_faces_its_way():
    others = [turned(STACK, 1), built(HEIGHTS | {(1, 0): 2}), STACK]
    result = ask(NUMBERS + "Which building is it?", PLAN, [drawn(each, style=StackStyle()) for each in others])
    assert outcome(result) == ("C", "solved")


def test_two_views_bound_the_count():
    given, question = row(view(STACK, "front"), view(STACK, "top")), "These are the front and top views. "
    assert outcome(ask(question + "What is the least number of cubes?", given)) == ("8", "solved")
    assert outcome(ask(question + "What is the greatest number of cubes?", given)) == ("11", "solved")
    assert ask(question + "How many cubes are there?", given)["status"] == "uncertain"
    choices = {"A": "8", "B": "10", "C": "12", "D": "11"}
    assert outcome(ask(question + "The number of cubes cannot be ()", given, choices=choices)) == ("C", "solved")
    assert "No cube floats" in ask(question + "At most how many cubes?", given)["rationale"]


def test_the_least_waits_for_a_word_on_joining():
    stack = built({(0, 0): 2, (1, 0): 1, (1, 1): 1})
    given, question = row(view(stack, "front"), view(stack, "left")), "The front and left views are shown. "
    assert outcome(ask(question + "What is the least number of cubes?", given)) == ("3", "uncertain")
    assert outcome(ask(question + "The cubes are joined face to face. At least how many cubes?", given)) == (
        "4",
        "solved",
    )


def test_views_that_overhang_are_of_glued_cubes():
    stack = solid("000 001 101 111")
    given = row(*(view(stack, side) for side in ("front", "left", "top")))
    result = ask("The front, left and top views are shown. How many cubes are there?", given)
    assert outcome(result) == ("4", "solved") and "overhang" in result["rationale"]


def test_views_whose_sizes_disagree_prove_nothing():
    given = row(view(STACK, "front"), view(built({(0, 0): 1, (0, 1): 4}), "left"))
    assert ask("The front and left views are shown. At most how many cubes?", given)["status"] != "solved"


TELLING = built({(0, 0): 1, (1, 0): 2, (0, 1): 1, (2, 0): 3, (0, 2): 1})
"""Its left view could be a plan, and its plan a left view."""


@needs_ocr
def test_captions_outrank_the_order_of_the_question():
    given = row(view(TELLING, "top", "Top view"), view(TELLING, "left", "Left view"))
    assert outcome(ask("The left and top views are shown. At most how many cubes?", given)) == ("11", "solved")


def test_unread_captions_leave_the_order_open(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    given = row(view(TELLING, "top", "Top view"), view(TELLING, "left", "Left view"))
    assert ask("The left and top views are shown. At most how many cubes?", given)["status"] == "uncertain"


@pytest.mark.parametrize(("fill", "ink"), [("#ffe9a8", "black"), ("navy", "white")])
def test_captions_on_coloured_labels_are_not_overlooked(fill, ink):
    page = Image.new("RGB", (420, 220), "white")
    for left, side in (40, "top"), (240, "left"):
        page.paste(picture := Image.fromarray(view(TELLING, side)), (left, 150 - picture.height))
        ImageDraw.Draw(page).rectangle((left + 10, 166, left + 116, 196), fill)
        ImageDraw.Draw(page).text((left + 63, 181), f"{side.title()} view", ink, anchor="mm", font_size=17)
    answer, status = outcome(ask("The left and top views are shown. At most how many cubes?", np.array(page)))
    assert answer == "11" or status == "uncertain"


def test_a_drawing_offices_layout_names_the_views():
    page = np.full((330, 330, 3), 255, np.uint8)
    for side, (x, y) in {"front": (10, 10), "left": (180, 10), "top": (10, 180)}.items():
        pixels = view(TELLING, side)
        page[y : y + pixels.shape[0], x : x + pixels.shape[1]] = pixels
    assert outcome(ask("The three views of a solid are shown. How many cubes does it have?", page)) == ("8", "solved")


def test_one_view_picks_a_stack():
    options = [drawn(each, style=StackStyle()) for each in (built(HEIGHTS | {(2, 0): 1}), STACK, TELLING)]
    assert outcome(ask("Which stack has this top view?", view(STACK, "top"), options, page=True)) == ("B", "solved")


def test_a_figure_is_taken_out_of_a_frame_that_a_speck_joins_to_it():
    options = [framed(Drawing(each), 1).pixels for each in SIDES]
    options[3][-16:-3, 20:23] = 0
    assert outcome(ask(NUMBERS + "Which is the view from the right?", PLAN, options)) == ("D", "solved")
