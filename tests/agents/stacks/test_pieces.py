import numpy as np
import pytest

from foldwise.agents.stacks.piece_questions import ask as read
from foldwise.evals.generators.families import make_item
from foldwise.evals.generators.settings import Settings
from foldwise.evals.generators.stack_shapes import png
from foldwise.graph import graph
from foldwise.tools.geometry.polycubes import block
from foldwise.tools.render.pages import write
from tests.agents.stacks.flat import ask, drawn, outcome, row, solid
from tests.tools.vision.page.rows import labels_between

SNAKE = solid("010 110 210 200 011")
TURNED = solid("000 010 011 012 112")
MIRRORED = solid("010 110 210 000 211")
OTHER = solid("010 110 210 100 011")
CORNER, ELL, TEE = solid("010 110 000 011"), solid("000 100 200 001"), solid("000 100 200 101")
RED = (230, 70, 60)


@pytest.mark.parametrize(
    ("question", "wants", "polarity"),
    [
        ("Which of the following is the same solid as the one on the left, rotated?", "same", "can"),
        ("Which shape can be made by turning the model?", "same", "can"),
        ("Tom stuck 5 cubes together. Which picture shows his solid from another angle?", "same", "can"),
        ("Which figure is NOT a rotation of the given figure?", "same", "cannot"),
        ("which one is the same shape just rotated", "same", "can"),
        ("Which is the same piece as the model, only turned?", "same", "can"),
        ("Which solid is a rotation of the model (no mirror images)?", "same", "can"),
        ("哪一项和题干的立体图形是同一个？", "same", "can"),
        ("Which of these solids is different from the others?", "odd", "cannot"),
        ("Which piece is needed to complete the $3 \\times 3 \\times 3$ cube?", "complete", "can"),
        ("Which of the blocks can be combined with the given solid to form a cuboid?", "complete", "can"),
        ("Which piece cannot make a cube with the given solid?", "complete", "cannot"),
        ("Which is the missing piece of the cube?", "complete", "can"),
        ("A block is built from three pieces of different colours. What does the grey piece look like?", "part", "can"),
        ("Which two of these pieces can be put together to make a cube?", "join", "can"),
        ("Which pair of blocks cannot make the solid shown?", "join", "cannot"),
        ("Which building has the largest number of cubes?", "most", "can"),
        ("Which shape is made of the fewest cubes?", "fewest", "can"),
        ("下列哪个立体图形可以由左图旋转得到？", "same", "can"),
        ("下面哪一项不能由所给的几何体转动得到？", "same", "cannot"),
        ("下列哪个图形能和左图拼成一个大正方体？", "complete", "can"),
        ("左图是由相同的正方体堆叠而成的多面体，该多面体可以由①、②和下列哪一项组合而成？", "part", "can"),
        ("下面哪两块积木能拼成一个长方体？", "join", "can"),
        ("下面哪个图形用的小正方体最少？", "fewest", "can"),
    ],
)
def test_questions_are_understood(question, wants, polarity):
    asked = read(question, {})
    assert (asked.wants, asked.goal.polarity, asked.goal.doubt) == (wants, polarity, None)


@pytest.mark.parametrize(
    "question",
    [
        "Which is the same solid after a turn of 90 degrees clockwise?",
        "Which is the mirror image of the solid, rotated?",
        "Which solid has the same volume as the given one?",
        "Which solid has the same number of cubes?",
        "Which solid has the same front view?",
        "Which has the same view as the given solid?",
        "Which can be obtained by turning it and moving one cube?",
        "Which can be obtained by adding one cube and turning it?",
        "Which is the same solid without rotating it?",
        "Which is the same solid, not rotated?",
        "Which piece completes the cube if it cannot be turned?",
        "Which piece, used twice, completes the cube?",
        "Which two pieces complete the cube without turning?",
        "Which has the most hidden cubes?",
        "Which has the most cubes showing?",
        "Which solid contains the given piece, turned?",
        "Which solid looks the same when it is turned?",
        "Which piece is not needed to make the cube?",
        "从上面看，哪个图形与左图相同？",
        "Which has the second largest number of cubes?",
        "Which needs the fewest cubes to make a cube?",
        "Which is not the white piece?",
        "A reflection is not the same. Which is the same solid, turned?",
        "Which is the white piece seen from above?",
        "哪个图形与左图的体积相同？",
        "哪个图形是左图顺时针旋转90度得到的？",
        "哪个图形不旋转就能和左图拼成一个正方体？",
    ],
)
def test_near_neighbours_leave_a_doubt(question):
    asked = read(question, {})
    assert not asked.wants or asked.goal.doubt


def test_a_mirror_image_is_not_the_same_solid():
    options = [drawn(each) for each in (MIRRORED, OTHER, TURNED)]
    result = ask("Which is the same solid, turned?", drawn(SNAKE), options, page=True)
    assert outcome(result) == ("C", "solved") and "mirror" in result["verdicts"]["A"]["evidence"]
    assert ask("It has 4 cubes. Which is the same solid, turned?", drawn(SNAKE), options)["status"] == "uncertain"
    assert ask("Which cannot be the solid, turned?", drawn(SNAKE), options)["status"] == "uncertain"


def test_the_odd_one_out_needs_no_given_solid():
    options = [drawn(each) for each in (SNAKE, MIRRORED, TURNED)]
    assert outcome(ask("Which solid is different from the others?", None, options, page=True)) == ("B", "solved")


def test_a_coloured_cube_turns_with_its_solid():
    options = [drawn(ELL, {cell: RED}) for cell in ((2, 0, 0), (0, 0, 1), (1, 0, 0))]
    given = drawn(solid("000 001 002 100"), {(1, 0, 0): RED})
    assert outcome(ask("Which is the same solid, turned?", given, options)) == ("B", "solved")


def test_the_given_solid_may_be_named_by_its_label():
    figures = []
    for label, stack in zip("PQRS", (TURNED, MIRRORED, SNAKE, SNAKE), strict=True):
        figures.append(np.pad(drawn(stack), ((0, 34), (0, 0), (0, 0)), constant_values=255))
        write(figures[-1], label, 22, figures[-1].shape[1] // 2 - 6, len(figures[-1]) - 26)
    choices = {"A": "only P", "B": "P and R", "C": "Q and R", "D": "none of them"}
    sample = {"image": png(row(*figures)), "question": "Which can be made by rotating S?", "choices": choices}
    assert outcome(graph.invoke(sample)) == ("B", "solved")


def test_a_piece_completes_a_cube():
    gap = solid("202 102 212 201")
    given, options = drawn(block((3, 3, 3)) - gap), [drawn(each) for each in (ELL, CORNER, TEE)]
    assert outcome(ask("Which piece completes the cube?", given, options)) == ("B", "solved")
    assert ask("Which piece completes the 4 × 4 × 4 cube?", given, options)["status"] != "solved"


def test_two_of_the_options_make_a_block():
    options = [drawn(each) for each in (CORNER, ELL, TEE, solid("010 110 100 111"))]
    result = ask("Which two of these pieces can be joined to make a cube?", None, options, page=True)
    assert outcome(result) == ("A,D", "solved")


def test_the_last_piece_is_what_the_others_leave():
    given = row(drawn(solid("000 100 200 300 001 101 201 301 002 102")), drawn(ELL), drawn(solid("000 100")))
    options = [drawn(each) for each in (CORNER, TEE, solid("000 100 200 300"), solid("000 100 200"))]
    result = ask(
        "The large solid is made of the two pieces and one more piece. Which is the third piece?", given, options
    )
    assert outcome(result) == ("C", "solved")


def test_pieces_are_to_make_a_block_only_if_the_question_says_so():
    options = [drawn(each) for each in (CORNER, ELL, TEE, solid("010 110 100 111"))]
    assert ask("Which two of these pieces can be joined to make it?", None, options)["status"] != "solved"


def test_a_rectangular_solid_is_a_block():
    options = [drawn(each) for each in (CORNER, ELL, TEE, solid("010 110 100 111"))]
    result = ask("Which two of these pieces can be joined to form a rectangular solid?", None, options)
    assert outcome(result) == ("A,D", "solved")


def test_two_labels_under_one_option_show_that_the_page_is_parted_wrongly():
    question = "Which pair of pieces can be joined to make the block on the left?"
    item = make_item(Settings("blocks", questions=("two_pieces",), style="stress"), 77, index=154)
    assert graph.invoke(item.sample | {"question": question})["answer"] == item.answer


@pytest.mark.parametrize(
    ("share", "expected"), [(0.45, ("B", "solved")), (0.25, ("B", "uncertain")), (0.1, ("C", "solved"))]
)
def test_a_label_between_two_solids_is_the_second_ones_unless_it_hugs_the_first(share, expected):
    page = labels_between([drawn(each) for each in (SNAKE, TURNED, MIRRORED, SNAKE, TURNED)], share)
    assert outcome(graph.invoke({"image": page, "question": "Which cannot be the solid, turned?"})) == expected


def test_a_solid_that_a_shadow_cuts_in_two_is_not_counted_by_its_part():
    item = make_item(Settings("blocks", questions=("most_cubes",), style="stress"), 78, index=593)
    result = graph.invoke(item.sample)
    assert result["answer"] == item.answer or result["status"] == "uncertain"


def test_a_piece_that_touches_its_frame_is_missed_in_doubt():
    item = make_item(Settings("blocks", questions=("two_pieces",), style="stress"), 79, index=1258)
    result = graph.invoke(item.sample)
    assert result["answer"] == item.answer or result["status"] == "uncertain"


@pytest.mark.parametrize(
    "question",
    [
        "Which solids use the same piece as the model?",
        "Which solid is the same as the first one below, turned?",
        "Which has no mirror images, turned?",
    ],
)
def test_like_words_that_ask_something_else_are_a_doubt(question):
    assert read(question, {}).goal.doubt
