import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foldwise.evals.generators.printing import NEGATIVE, QUESTIONS
from foldwise.evals.generators.steps import KINDS as STEP_KINDS
from foldwise.report.words import chinese
from foldwise.schema.reason import Reason, code_of
from foldwise.tools.geometry.catalogue import KINDS
from foldwise.tools.questions import parse_question
from tests.tools.questions.examples import WORDINGS


@pytest.mark.parametrize(
    ("question", "code", "quote"),
    [
        ("Which cube can be folded from the net Widdershins?", "unknown_words", "“Widdershins”"),
        ("¿Qué cubo difícilmente sale de la red?", "unknown_words", "“difícilmente”"),
        ("Which cube 休想 be made?", "unknown_words", "休"),
        ("Which cube can be made with a blue star showing?", "unchecked_words", "“blue star”"),
        ("Which cube can be made? The arrow must be visible.", "unchecked_words", "“arrow must”"),
    ],
)
def test_words_that_are_left_over_are_quoted_as_written(question, code, quote):
    doubt = parse_question(question).doubt
    assert code_of(doubt) == code and quote in doubt


@settings(deadline=None)  # The first question in a language reads its tables.
@given(st.sampled_from([q for q in WORDINGS["can"] if re.fullmatch(r"[^.!:]{1,69}\?", q)]), st.data())
def test_a_strange_word_anywhere_in_a_request_is_doubted(question, data):
    words = question.split()
    words.insert(data.draw(st.integers(0, len(words) - 1)), "zorqish")
    goal = parse_question(" ".join(words))
    assert goal.unsupported or "zorqish" in goal.doubt


def test_an_unknown_word_may_be_a_negation_so_the_figures_decide():
    assert parse_question("Which cubes kun-nist be made from the net?").polarity == "odd"


@pytest.mark.parametrize("say", [str, chinese])
@pytest.mark.parametrize("asked", QUESTIONS)
def test_the_generator_writes_no_word_that_is_left_over(asked, say):
    for solid in [*KINDS, "solid"] if asked in ("is_a_net", "not_a_net") else ["cube", "solid"]:
        question = Reason(f"ask_{asked}", solid=solid)
        for inside in (False, True):
            wording = Reason("all", parts=[question, *[Reason("folds_upward")] * inside])
            goal = parse_question(say(wording))
            expected = ("cannot" if asked in NEGATIVE else "can", inside, None, None)
            assert (goal.polarity, goal.inside, goal.doubt, goal.unsupported) == expected, wording


@pytest.mark.parametrize("kind", STEP_KINDS)
def test_the_generator_of_stepped_solids_writes_none_either(kind):
    goal = parse_question(STEP_KINDS[kind].wording)
    assert goal.stepped and goal.doubt is None


@pytest.mark.parametrize("marks", ["A.\nC.\nD.\nB.", "(A) (B) (C) (D)"])
def test_option_marks_after_a_plural_preamble_leave_one_answer(marks):
    goal = parse_question(f"Here are paper boxes. Of these, the one that the net cannot make is ( )\n{marks}")
    assert (goal.polarity, goal.count, goal.listed, goal.figure_choices, goal.doubt) == ("cannot", 1, 4, {}, None)
