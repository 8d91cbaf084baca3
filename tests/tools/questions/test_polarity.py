import pytest

from foldwise.schema.goal import Goal
from foldwise.tools.questions import parse_question
from tests.tools.questions.examples import CAN, CANNOT, IN_DOUBT, STEPS


@pytest.mark.parametrize(
    ("question", "polarity"),
    [*((q, "can") for q in CAN), *((q, "cannot") for q in CANNOT), *((q, "odd") for q in IN_DOUBT)],
)
def test_polarity(question, polarity):
    goal = parse_question(question, None)
    assert (goal.polarity, goal.count, goal.unsupported, goal.inside) == (polarity, 1, None, False)
    assert not goal.yes_no or polarity == "odd"


@pytest.mark.parametrize(
    ("question", "in_doubt"),
    [
        ("Which is the odd one out?", False),
        ("Which cube is it?", False),
        ("Which cube is flat?", True),
        ("What grade is this?", True),
        ("What is a cube?", True),
        ("Choose the correct option.", False),
        ("What is the answer to this puzzle?", False),
        ("Which cube is least likely to come from the net?", True),
        ("Which two?", True),
        ("Сколько кубиков можно сложить из развёртки?", True),
    ],
)
def test_wording_that_is_not_understood_is_in_doubt(question, in_doubt):
    goal = parse_question(question)
    assert (goal.polarity, goal.doubt is not None) == ("odd", in_doubt)


@pytest.mark.parametrize("question", [None, "", "  \n", "<image>"])
def test_no_question_asks_for_the_odd_one_out(question):
    assert parse_question(question, None) == Goal()


@pytest.mark.parametrize("question", STEPS)
def test_questions_on_stepped_solids_are_plain(question):
    assert parse_question(question, None) == Goal(polarity="can", stepped=True)


@pytest.mark.parametrize(
    ("question", "polarity"),
    [
        ("Is this a net of a cube?", "can"),
        ("Can you fold this figure into a cube or not?", "can"),
        ("Decide whether the cube can be made from the net.", "can"),
        ("True or false: this figure cannot be folded into a cube.", "cannot"),
        ("这个图形能不能折成正方体？", "can"),
        ("该图形是否是正方体的展开图", "can"),
        ("¿Se puede formar un cubo con esta figura?", "can"),
    ],
)
def test_yes_or_no(question, polarity):
    goal = parse_question(question, None)
    assert (goal.yes_no, goal.polarity) == (True, polarity)


@pytest.mark.parametrize(
    ("question", "polarity"),
    [
        ("Three of the cubes match the net and one is the odd one out. Find it.", "cannot"),
        ("One cube cannot be made from the net. Which is the odd one out?", "cannot"),
        ("Три кубика можно сложить из развёртки, а один лишний. Найдите его.", "cannot"),
        ("Three of these cubes cannot be made from the net. Which is the odd one out?", "can"),
        ("Only one cube can be made from the net. Which is the odd one out?", "can"),
        ("Find the odd one out: which cube can be folded from this net?", "can"),
        ("Which could be the odd one out when the net is folded?", "odd"),
        ("Fold the net. Which cube is the odd one out?", "odd"),
    ],
)
def test_the_odd_one_is_of_the_kind_that_the_question_states(question, polarity):
    goal = parse_question(question)
    assert (goal.polarity, goal.asks_odd, goal.doubt) == (polarity, polarity == "odd", None)


def test_an_odd_one_with_a_negation_that_was_not_read_is_in_doubt():
    assert parse_question("Trouvez l'intrus : quel cube ne saurait venir de ce patron ?").doubt
