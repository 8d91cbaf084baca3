from itertools import product

import pytest

from foldwise.agents.decision import decide
from foldwise.schema.candidate import Candidate
from foldwise.schema.case import Case
from foldwise.schema.goal import Goal
from foldwise.schema.scene import Scene

STANDINGS = {
    "+": ("confirmed", 0.2),
    "-": ("refuted", 2.0),
    "~": ("refuted", 1.1),
    "?": ("open", 0.8),
    "y": ("confirmed", None),
    "n": ("refuted", None),
    ".": ("open", None),
}
FIGURES = {"P": [0, 1], "Q": [0, 2], "R": [1, 2]}


def decision(marks, doubt=None, **goal):
    candidates = {
        k: Candidate(status=STANDINGS[m][0], cost=STANDINGS[m][1]) for k, m in zip("ABCD", marks, strict=False)
    }
    scene = Scene(task="net_to_solid", doubt=doubt)
    return decide(Case(scene=scene, candidates=candidates, goal=Goal(**{"polarity": "can"} | goal)))


@pytest.mark.parametrize(
    ("marks", "goal", "answer", "status"),
    [
        ("-+--", {}, "B", "solved"),
        ("--~-", {}, "C", "uncertain"),
        ("-++-", {}, "B", "uncertain"),
        ("?+--", {}, "B", "uncertain"),
        ("nn.n", {}, "C", "uncertain"),
        ("-+--", {"doubt": "A figure may be missing."}, "B", "uncertain"),
        ("++-+", {"polarity": "cannot"}, "C", "solved"),
        ("+~-+", {"polarity": "cannot"}, "C", "uncertain"),
        ("+?++", {"polarity": "cannot"}, "B", "uncertain"),
        ("--+-", {"polarity": "odd"}, "C", "solved"),
        ("+-++", {"polarity": "odd"}, "B", "uncertain"),
        ("+-++", {"polarity": "odd", "asks_odd": True}, "B", "solved"),
        ("-~?+", {"polarity": "odd"}, "D", "uncertain"),
        ("-??+", {"polarity": "odd"}, "D", "uncertain"),
        ("-~~~", {"polarity": "odd"}, "B", "uncertain"),
        ("+-+-", {"polarity": "odd"}, "A", "uncertain"),
        ("+--+", {"count": 2}, "A,D", "solved"),
        ("+-~-", {"count": 2}, "A,C", "uncertain"),
        ("++-+", {"count": None}, "A,B,D", "solved"),
        ("----", {"none_label": "E"}, "E", "solved"),
        ("nnnn", {"none_label": "E"}, "E", "uncertain"),
        ("-?--", {"none_label": "E"}, "B", "uncertain"),
        ("+-+", {"figure_choices": FIGURES, "count": 2}, "Q", "solved"),
        ("?-+", {"figure_choices": FIGURES, "count": 2}, "Q", "uncertain"),
        ("+--", {"figure_choices": FIGURES, "none_label": "S"}, "S", "solved"),
        ("+++", {"figure_choices": FIGURES, "none_label": "S"}, "P", "uncertain"),
        ("+", {"yes_no": True}, "yes", "solved"),
        ("-", {"yes_no": True}, "no", "solved"),
        ("?", {"yes_no": True}, "yes", "uncertain"),
        ("-", {"yes_no": True, "figure_choices": {"P": [0]}, "none_label": "Q"}, "Q", "solved"),
        ("....", {}, None, "unanswered"),
        ("yyyy", {}, None, "unanswered"),
    ],
)
def test_the_rule(marks, goal, answer, status):
    result = decision(marks, **goal)
    assert (result.answer, result.status) == (answer, status)
    assert result.rationale.endswith(".")


@pytest.mark.parametrize(("polarity", "wanted"), [("can", "+"), ("cannot", "-")])
def test_solved_means_all_proved_and_exactly_one(polarity, wanted):
    for marks in map("".join, product("+-?yn.", repeat=3)):
        expected = set(marks) <= set("+-") and marks.count(wanted) == 1
        assert (decision(marks, polarity=polarity).status == "solved") == expected, marks


def test_confidence_follows_the_margin():
    confidences = [decision(marks).confidence for marks in ("++--", "?~--", "?---", "+---")]
    assert confidences == sorted(set(confidences)) and 0.25 < confidences[0] <= 0.5


def test_with_no_question_the_answer_under_each_reading_is_given():
    result = decision("+-++", polarity="odd")
    assert "that fits is wanted, A, C and D remain" in result.rationale
    assert "that does not fit is wanted, it is B." in result.rationale and result.confidence < 0.7
    assert "does not fit is wanted, none was found" in decision("++++", polarity="odd").rationale


def test_with_no_question_a_guess_is_confident_only_if_one_option_is_left():
    assert decision("~-+-", "Doubt.", polarity="odd").confidence < 0.7 < decision("~-+-", polarity="odd").confidence
    assert all(decision(marks, polarity="odd").confidence < 0.7 for marks in ("~---", "+??-", "+++-"))


def test_with_no_question_none_of_them_is_not_guessed_while_an_option_fits():
    for marks in ("+++", "++-", "+??"):
        assert decision(marks, polarity="odd", none_label="E").answer == "A"


def test_a_choice_that_names_a_refuted_figure_is_guessed_last():
    assert decision("+?~", figure_choices={"P": [0, 2], "Q": [1]}).answer == "Q"


@pytest.mark.parametrize("asks_odd", [False, True])
def test_an_option_is_called_the_only_one_or_guessed_against_a_fit_only_when_it_stands_alone(asks_odd):
    for marks in map("".join, product("+-~?", repeat=4)):
        result = decision(marks, polarity="odd", asks_odd=asks_odd)
        fit, out = marks.count("+"), marks.count("-") + marks.count("~")
        alone = {"fits": (fit, out) == (1, 3), "does not fit": (fit, out) == (3, 1)}
        for verb, is_true in alone.items():
            claim = f"only option that {verb}" if asks_odd else f"that {verb} is wanted, it is"
            assert (claim in result.rationale) == is_true, marks
        if fit and marks["ABCD".index(result.answer)] in "-~":
            assert out == 1 and fit > 1 and (asks_odd or result.status == "uncertain"), marks
