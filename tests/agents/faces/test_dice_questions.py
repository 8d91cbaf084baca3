"""Wordings of questions about dice, held against views that are given by name."""

import pytest

from foldwise.agents.faces.dice.asking import asked_in
from foldwise.agents.faces.dice.deducing import deduce
from foldwise.tools.geometry.dice import OPPOSITE, SIDES

NUMBERS = ["1 2 3", "1 5 4"]
"""Top, right, front. Opposite each other are 1 and 6, 2 and 5, and 3 and 4."""
COLOURS = ["red green blue", "red white black"]
LETTERS = ["a b c", "a e d"]


def answers(question, views, choices=None, mirrored=False):
    asked = asked_in(question, choices or {})
    assert asked and not asked.goal.doubt, asked and asked.goal.doubt
    seen = [dict(zip((SIDES["top"], SIDES["right"], SIDES["front"]), view.split(), strict=True)) for view in views]
    return [" ".join(answer) for answer in deduce(seen, [SIDES] * len(seen), asked, mirrored=mirrored).answers]


@pytest.mark.parametrize(
    ("question", "views", "answer"),
    [
        ("whats opposite 3", NUMBERS, "4"),
        ("Which number is on the face opposite to 6?", NUMBERS, "1"),
        ("How many dots will be on the face opposite to the face with 2 dots?", NUMBERS, "5"),
        ("One die was photographed twice. Which number is opposite 2?", NUMBERS, "5"),
        ("A dice is thrown twice and its two positions are shown below. Find the number opposite 2.", NUMBERS, "5"),
        ("A dice has one to six dots. How many dots lie opposite the face having four dots?", NUMBERS, "3"),
        ("Two positions of a dice are given. When 4 is at the bottom, what number will be on the top?", NUMBERS, "3"),
        ("If the face with 5 is on top, then which number will be at the bottom?", NUMBERS, "2"),
        ("When 2 is on top and 3 is in front, which number is on the right?", NUMBERS, "6"),
        ("Which number is at the bottom in figure (ii)?", NUMBERS, "6"),
        ("What is on the back face of the first die?", NUMBERS, "4"),
        ("Find the sum of the numbers on the bottom faces of the two identical dice.", NUMBERS, "12"),
        ("What is the product of the numbers opposite 2 and 3?", NUMBERS, "20"),
        ("The faces opposite $2$ and $1$ are $\\qquad$. <image1>", NUMBERS, "5 6"),
        ("Which numbers are adjacent to 1?", NUMBERS, "2 3 4 5"),
        ("Which number cannot be adjacent to 3?", NUMBERS, "4"),
        ("Which number will come in place of the question mark (?)?", [*NUMBERS, "2 ? 3"], "6"),
        ("Which number should replace the '?' on the third die?", [*NUMBERS, "2 ? 3"], "6"),
        ("Opposite faces of a die add up to 7. What is the sum of the three hidden faces?", ["1 2 3"], "15"),
        ("A standard die is shown. Which number is at the bottom?", ["2 1 3"], "5"),
        ("On a die 1 is opposite 2 and 3 is opposite 4. What is opposite 5?", ["1 3 5"], "6"),
        ("A cube is marked with six consecutive integers. The sums of the numbers on opposite faces are equal. "
         "What is the sum of the six numbers?", ["4 5 7"], "39"),
        ("Six faces of a dice are marked A, B, C, D, E and F. Which letter is opposite A?", LETTERS, "f"),
        ("Which alphabet is opposite to the face showing 'C'?", LETTERS, "d"),
        ("It is painted red, green, blue, white, black and yellow. What is opposite red?", COLOURS, "yellow"),
        ("一个正方体的六个面上分别写有1~6，从两个不同的方向观察如图所示，则3的对面是（ ）", NUMBERS, "4"),
        ("如图是同一个骰子的两种摆法，与数字2相对的面上的数字是____。", NUMBERS, "5"),
        ("正方体六个面分别涂有红、绿、蓝、白、黑、黄六种颜色，红色的对面是什么颜色？", COLOURS, "yellow"),
        ("图（2）中正方体底面的数字是几？", NUMBERS, "6"),
        ("根据图中三种状态，推断“？”处的数字是（ ）", [*NUMBERS, "2 ? 3"], "6"),
        ("若记2的对面的数字为m，3的对面的数字为n，那么m+n的值为", NUMBERS, "9"),
    ],
)  # fmt: skip
def test_a_question_is_understood_in_full(question, views, answer):
    assert answers(question, views) == [answer]


@pytest.mark.parametrize(
    "question",
    [
        "Which number is not opposite 3?",
        "How many faces are adjacent to 3?",
        "What is the number of faces adjacent to 3?",
        "Which face is opposite the face next to 3?",
        "What is twice the number opposite 3?",
        "What is the cube of the number opposite 3?",
        "Which even number is adjacent to 3?",
        "Which is the largest number adjacent to 3?",
        "What is opposite 3 or 2?",
        "Which number is adjacent to 3 and 2?",
        "Is 4 opposite 3?",
        "The die is rolled to the right. What is at the bottom?",
        "The die is turned over. What is at the bottom?",
        "Two faces have the same number. What is opposite 3?",
        "The faces are marked 1, 2, 2, 3, 4, 5. What is opposite 3?",
        "The faces are marked 1 to 8. What is opposite 3?",
        "What is opposite 3, and what is at the bottom?",
        "What is the difference between the numbers opposite 2 and 3?",
        "Which option is the same cube after a quarter turn to the left?",
        "Which option is a mirror image of the same die?",
        "Which of these could be an ordinary die?",
        "Which cube can be folded from the net?",
        "3的对面的数的相反数是多少？",
        "骰子向右滚动两次后，底面的数字是几？",
        "3的对面不可能是几？",
        "与3相邻的面有几个？",
        "The numbers may repeat. What is opposite 3?",
        "Some faces have the same number. What is opposite 3?",
        "What is opposite 3? Write its cube.",
        "What is the sum of the digits of the number opposite 3?",
    ],
)
def test_a_near_neighbour_is_refused_or_doubted(question):
    asked = asked_in(question, {})
    assert asked is None or asked.goal.doubt


@pytest.mark.parametrize(
    ("question", "kind", "polarity"),
    [
        ("Which of the following is the same cube as the one above?", "same", "can"),
        ("Which cube is identical to the given cube?", "same", "can"),
        ("Choose the option that can be obtained by rotating the cube.", "same", "can"),
        ("Two views of the same die are shown. Which cannot be a view of it?", "same", "cannot"),
        ("Which could be the same die? Ignore the orientation of the symbols.", "same", "can"),
        ("The total number of dots on opposite faces is always 7. Which figure is correct?", "standard", "can"),
        ("Which die is different from the others?", "odd", "cannot"),
        ("Which two of these cubes could be the same?", "twins", "can"),
        ("Could these two drawings be of the same cube?", "whether", "can"),
        ("Which of these is not a standard dice?", "standard", "cannot"),
        ("The dots on opposite faces add up to 7. Which die is impossible?", "standard", "cannot"),
        ("下列哪个正方体可以由左边的正方体旋转得到？", "same", "can"),
        ("下面四个骰子中，哪一个与其他三个不同？", "odd", "cannot"),
    ],
)
def test_a_comparison_is_understood_in_full(question, kind, polarity):
    asked = asked_in(question, {})
    assert (asked.kind, asked.goal.polarity, asked.goal.doubt) == (kind, polarity, None)


def test_the_order_round_a_corner_decides_what_adjacency_leaves_open():
    assert answers("What is opposite 2?", NUMBERS) == ["5"]
    assert sorted(answers("What is opposite 2?", NUMBERS, mirrored=True)) == ["4", "5"]


def test_views_with_no_face_in_common_decide_nothing():
    assert sorted(answers("What is opposite 1?", ["1 2 3", "4 5 6"])) == ["4", "5", "6"]


def test_a_face_that_nothing_names_is_not_made_up():
    assert answers("Which colour is opposite red?", COLOURS) == ["?"]
    assert answers("Which colour is opposite red?", COLOURS, {"A": "blue", "B": "pink"}) == ["pink"]


def test_stated_labels_are_held_against_the_views():
    assert answers("The faces are marked 2 to 7. What is opposite 3?", NUMBERS) == []


def test_the_sides_are_opposite_in_pairs():
    assert [OPPOSITE[SIDES[side]] for side in ("top", "front", "left")] == [
        SIDES[s] for s in ("bottom", "back", "right")
    ]
