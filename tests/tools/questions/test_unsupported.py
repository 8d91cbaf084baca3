import pytest

from foldwise.tools.questions import parse_question
from tests.tools.questions.examples import UNSUPPORTED


@pytest.mark.parametrize(("cause", "question"), UNSUPPORTED)
def test_unsupported_questions_name_their_cause(cause, question):
    assert parse_question(question, None).unsupported.params["why"].code == f"asks_{cause}"


@pytest.mark.parametrize(
    "question",
    [
        "Which faces are opposite each other?",
        "List the pairs of opposite faces.",
        "What solid does this net make, and which faces are opposite?",
        "What solid does this net fold into?",
        "哪些面是相对的？",
        "¿Qué caras son opuestas?",
    ],
)
def test_a_lone_net_answers_these_unless_there_are_choices(question):
    assert parse_question(question, None).unsupported is None
    assert parse_question(question, {"A": "star and moon", "B": "sun and moon"}).unsupported
