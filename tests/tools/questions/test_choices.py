import pytest

from foldwise.tools.questions import parse_question


@pytest.mark.parametrize(
    ("question", "choices", "listed", "none_label"),
    [
        ("Which of the five cubes can be made?", None, 5, None),
        ("Which cube can be made? Answer A, B, C or D.", None, 4, None),
        ("Which cube (A-E) can be made?", None, 5, None),
        ("Which of (A), (B) or (C) can be made from the net?", None, 3, None),
        ("Which of the four cubes can be made? Answer A, B, C, D or E.", None, None, None),
        ("Which cube can be made? Answer A, B, C or D.", {"D": "None of these."}, 3, "D"),
        ("Which cube can be made?\nA. <image>\nB. <image>\nC. <image>\nD. None of the above", None, 3, "D"),
        ("Which cube can be made? If none of them can, answer E.", None, None, "E"),
        ("A、B、C、D四个选项中，哪个能由左图折成？", None, 4, None),
        ("哪个能由左图折成？", {"A": "", "B": "", "C": "以上都不对"}, 2, "C"),
        ("¿Qué cubo se puede formar?", {"E": "Ninguna de las anteriores"}, None, "E"),
    ],
)
def test_listed_options_and_none(question, choices, listed, none_label):
    goal = parse_question(question, choices)
    assert (goal.listed, goal.none_label, goal.polarity, goal.unsupported) == (listed, none_label, "can", None)


@pytest.mark.parametrize(
    ("texts", "places", "count"),
    [
        (["②", "①", "③"], [[1], [0], [2]], 1),
        (["①③", "②④"], [[0, 2], [1, 3]], 2),
        (["1 and 2 only", "1, 3 and 4", "3 only"], [[0, 1], [0, 2, 3], [2]], None),
        (["Shape 1", "Fig. 2", "图3"], [[0], [1], [2]], 1),
        (["I only", "II only", "Both I and II"], [[0], [1], [0, 1]], None),
        (["甲", "乙", "甲和乙"], [[0], [1], [0, 1]], None),
        (["Cube 1", "Cube 2", "All of the above"], [[0], [1], [0, 1]], None),
        (["<image 1>", "<image 2>", "Both A and B"], [[0], [1], [0, 1]], None),
    ],
)
def test_choices_that_point_at_figures(texts, places, count):
    choices = dict(zip("ABC", texts, strict=False))
    inline = " ".join(f"({label}) {text}" for label, text in choices.items())
    for goal in (parse_question("Which can be folded?", choices), parse_question(f"Which can be folded? {inline}")):
        assert (goal.figure_choices, goal.count, goal.unsupported) == (
            dict(zip("ABC", places, strict=False)),
            count,
            None,
        )


@pytest.mark.parametrize("texts", [["2", "4", "5"], ["1.5", "2.5"], ["1 or 2", "3 or 4"], ["4, 6, 11", "5, 8, 8"]])
def test_values_do_not_point_at_figures(texts):
    assert parse_question("Which is right for this net?", dict(zip("ABC", texts, strict=False))).unsupported


def test_yes_and_no_as_choices():
    goal = parse_question("This is a net of a cube.", {"A": "False", "B": "True"})
    assert (goal.yes_no, goal.figure_choices, goal.none_label) == (True, {"B": [0]}, "A")
