"""Puzzles about one drawn stack, through the graph."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from foldwise.agents.stacks.asking import asked_in
from foldwise.agents.stacks.conventions import allowed
from foldwise.evals.generators import Settings, make_item
from foldwise.evals.generators.stacks import QUESTIONS, view_of
from foldwise.graph import graph
from foldwise.report.words import chinese
from foldwise.tools.geometry.stacks import at_origin, from_heights, stack_of
from foldwise.tools.render.squares import draw_squares
from foldwise.tools.render.stacks import ISOMETRIC, PALETTES, StackStyle, axonometric, draw_stack, oblique
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.stacks.reading import stack_in
from foldwise.tools.vision.page import masks
from foldwise.tools.vision.page.reading import page_of

STAIRS = from_heights(np.array([[1, 2, 3], [1, 1, 2], [0, 0, 1]]))
CORNER = from_heights(np.array([[1, 2], [0, 1], [0, 1]]))
WALL = from_heights(np.array([[2], [2], [2], [1]]))
ROW, PAIR = {(0, 0), (1, 0), (2, 0), (3, 0)}, {(0, 0), (0, 1)}


def drawn(stack, style=None):
    return Image.fromarray(draw_stack(stack, style or StackStyle()))


def ask(question, picture, options=(), **more):
    if options:
        figures = {"ABCD"[k]: Image.fromarray(draw_squares(each).pixels) for k, each in enumerate(options)}
        more |= {"reference": picture, "options": figures}
    else:
        more["image"] = picture
    result = graph.invoke({"question": question, **more})
    return result["answer"], result["status"], result["rationale"]


@pytest.mark.parametrize("question", QUESTIONS)
def test_generated_puzzles_are_solved(question):
    for index, layout in enumerate(("separate", "page")):
        item = make_item(
            Settings(family="blocks", questions=(question,), layout=layout, options=4 + index), 3, index=index
        )
        result = graph.invoke(item.sample)
        assert (result["answer"], result["status"]) == (item.answer, "solved")
        assert set(item.reasons) == set("ABCDE"[: 4 + index])


def test_a_count_names_its_conventions():
    answer, status, why = ask("How many cubes are there?", drawn(STAIRS))
    assert (answer, status) == ("11", "solved")
    assert "no cube floats" in why and "unless it must hold another" in why


@pytest.mark.parametrize(
    ("remark", "status"),
    [
        ("There are no gaps, and nothing is hidden behind it.", "solved"),
        ("No blocks are hidden at the back.", "solved"),
        ("They are stacked with no gaps underneath.", "solved"),
        ("One cube is hidden behind it.", "uncertain"),
        ("Nothing is hidden behind it but one cube.", "uncertain"),
    ],
)
def test_a_question_may_restate_the_conventions(remark, status):
    assert ask(f"How many cubes are there? {remark}", drawn(STAIRS))[1] == status


@pytest.mark.parametrize(
    ("question", "status"),
    [
        ("Ida wants to make a wall with no gaps. How many cubes are still needed?", "uncertain"),
        ("How many cubes are still needed?", "uncertain"),
        ("How many cubes are still needed to make a cuboid?", "solved"),
        ("How many cubes are still needed to complete the cuboid?", "solved"),
    ],
)
def test_cubes_that_are_still_needed_are_not_those_drawn(question, status):
    assert ask(question, drawn(STAIRS))[:2] == ("16", status)


@pytest.mark.parametrize("step", [14, 20])
def test_a_stack_on_squared_paper_is_counted(step):
    stack, paper = drawn(STAIRS), Image.new("RGB", (700, 500), "white")
    for at in range(5, 700, step):
        ImageDraw.Draw(paper).line((at, 0, at, 500), "lightblue")
        ImageDraw.Draw(paper).line((0, at, 700, at), "lightblue")
    ink = ~masks.above(np.asarray(stack.convert("L")), 200)
    paper.paste(stack, (90, 60), Image.fromarray(masks.inside(masks.outlines(ink), ink)))
    assert ask("How many cubes are there?", paper)[:2] == ("11", "solved")


def test_a_stated_count_places_a_hidden_cube_or_raises_a_doubt():
    options = [ROW, {*ROW, (0, 1)}, {(0, 0), (1, 0)}]
    assert ask("What is the top view?", drawn(WALL), options)[:2] == ("A", "solved")
    assert ask("It has 8 cubes. What is the top view?", drawn(WALL), options)[:2] == ("B", "solved")
    assert ask("It has 6 cubes. What is the top view?", drawn(WALL), options)[1] == "uncertain"
    either = [{*ROW, (1, 1)}, {*ROW, (0, 1)}, ROW]
    assert ask("It has 8 cubes. What is the top view?", drawn(WALL), either)[1] == "uncertain"


def test_hidden_cubes_keep_cannot_be_determined_open():
    choices = {"A": "7", "B": "8", "C": "Cannot be determined"}
    assert ask("How many cubes are there?", drawn(WALL), choices=choices)[1] == "uncertain"


def test_an_isometric_front_counts_only_if_it_is_marked_or_does_not_matter():
    front, right = view_of(CORNER, "front"), view_of(CORNER, "right")
    question, unmarked = "Which is the front view?", drawn(CORNER, StackStyle(ISOMETRIC))
    assert ask(question, unmarked, [front, right, PAIR])[1] == "uncertain"
    assert ask(question, unmarked, [PAIR, right, ROW])[:2] == ("B", "solved")
    assert ask(question, drawn(CORNER, StackStyle(ISOMETRIC, arrow=0.4)), [right, front])[:2] == ("B", "solved")


def test_a_half_face_in_an_isometric_drawing_is_told_only_by_its_shade():
    """Between two towers, the top of a cube has the same three lines as the side of its neighbour."""
    question, shaded = "How many cubes are there?", StackStyle(ISOMETRIC, palette=PALETTES[3])
    for notch in (0, 1):
        stack = from_heights(np.array([[2, 1], [1, notch], [1, 3]]))
        assert ask(question, drawn(stack, StackStyle(ISOMETRIC)))[1] == "uncertain"
        assert ask(question, drawn(stack, shaded))[:2] == (str(8 + notch), "solved")


@pytest.mark.parametrize("heights", [[[0, 1], [1, 3]], [[2, 1, 2], [1, 1, 1], [0, 0, 1]], [[0, 2, 1], [2, 1, 0]]])
def test_isometric_towers_are_put_at_a_depth_where_they_stand(heights):
    stack = from_heights(np.array(heights))
    found = allowed(stack_in(page_of(store.add(drawn(stack, StackStyle(ISOMETRIC)))).whole))
    assert not found.doubt and stack in [at_origin(whole.cubes) for whole in found.wholes]


@pytest.mark.parametrize("heights", [[[1, 1], [1, 1], [3, 1]], [[1, 2, 2], [1, 0, 1], [1, 3, 3]]])
def test_lines_that_coincide_on_squared_paper_prove_no_other_count(heights):
    picture = drawn(from_heights(np.array(heights)), StackStyle(oblique(45, 0.5**0.5), palette=PALETTES[3]))
    answer, status, _ = ask("How many cubes are there?", picture)
    assert status == "uncertain" or answer == str(np.sum(heights))


def test_what_is_left_of_a_block_may_hide_cubes_and_a_full_block_lacks_none():
    screen = drawn(from_heights(np.array([[3, 0], [3, 0], [3, 1]])))
    assert ask("How many cubes were taken from the 3 × 3 × 2 block?", screen)[1] == "uncertain"
    full = drawn(from_heights(np.full((2, 2), 2)))
    assert ask("How many more cubes are needed to make a larger cube?", full)[1] == "uncertain"


def test_what_cannot_be_a_view():
    options = [view_of(CORNER, "left"), view_of(CORNER, "top"), ROW, view_of(CORNER, "back")]
    assert ask("Which cannot be a view of the solid?", drawn(CORNER), options)[:2] == ("C", "solved")


def test_glued_cubes_overhang():
    arch = stack_of([(0, 0, 0), (0, 0, 1), (1, 0, 1), (2, 0, 1), (2, 0, 0), (2, 1, 1)])
    answer, status, why = ask("How many cubes are there?", drawn(arch, StackStyle(axonometric(25, 25))))
    assert (answer, status) == ("6", "solved") and "glued" in why


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How many more cubes are needed to make a cuboid?", ("7", "solved")),
        ("At least how many more cubes are needed to make a cube?", ("22", "solved")),
        ("How many cubes are missing from the 4 × 3 × 2 block?", ("19", "solved")),
        ("How many cubes are missing from the 2 × 2 × 2 block?", ("7", "uncertain")),
        ("How many cubes are needed to make a cuboid?", ("5", "uncertain")),
        ("The cubes have edges of 2 cm. What is the volume?", ("40", "solved")),
        ("It is made of cubes. What is the volume?", ("5", "uncertain")),
        ("It is made of unit cubes. What is the area of the left view?", ("3", "solved")),
    ],
)
def test_amounts(question, expected):
    assert ask(question, drawn(CORNER))[:2] == expected


def test_views_are_compared_with_each_other():
    choices = {"A": "front view and left view", "B": "front view and top view", "C": "all three views"}
    stack = from_heights(np.array([[1, 2], [0, 1]]))
    assert ask("Which of its three views are the same?", drawn(stack), choices=choices)[:2] == ("A", "solved")


def test_a_complete_block_beside_it_gives_the_size():
    page = Image.new("RGB", (480, 220), "white")
    page.paste(drawn(from_heights(np.full((3, 3), 3))), (10, 10))
    page.paste(drawn(from_heights(np.array([[1, 1, 2], [1, 1, 1], [0, 1, 1]]))), (270, 40))
    assert ask("How many cubes have been taken from the block?", page)[:2] == ("18", "solved")


def test_colours_that_may_matter_are_a_doubt():
    picture = Image.fromarray(draw_stack(CORNER, StackStyle(), {(0, 1, 1): (40, 90, 200)}))
    figures = {
        label: Image.fromarray(draw_squares(cells, fill=(40, 90, 200)).pixels)
        for label, cells in (("A", view_of(CORNER, "front")), ("B", ROW))
    }
    result = graph.invoke({"question": "Which is the front view?", "reference": picture, "options": figures})
    assert (result["answer"], result["status"]) == ("A", "uncertain")


def test_the_generator_is_understood_in_chinese():
    for question in QUESTIONS:
        wording = make_item(Settings(family="blocks", questions=(question,), difficulties=("easy",))).wording
        english, translated = asked_in(str(wording), {}), asked_in(chinese(wording), {})
        assert translated == english


def test_a_support_that_hides_behind_another_makes_no_overhang():
    item = make_item(Settings("blocks", questions=("stack_count",)), 303, index=411)
    result = graph.invoke(item.sample)
    assert "glued" not in result["rationale"]
    assert result["answer"] == item.answer or result["status"] == "uncertain"


def test_a_checked_cloth_is_not_searched_for_cubes(monkeypatch):
    monkeypatch.setattr("foldwise.tools.vision.fitting.stacks.reading.Slopes", None)
    down, across = np.mgrid[:400, :600] % 70 < 24
    cloth = np.array([(190, 220, 100), (130, 120, 60), (70, 20, 30)], np.uint8)[down.astype(int) + across]
    assert ask("How many cubes are there?", Image.fromarray(cloth))[1] == "unanswered"
