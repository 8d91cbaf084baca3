"""Questions against their pictures."""

import pytest

from foldwise.evals.generators import custom_item
from foldwise.graph import Context, graph


@pytest.fixture(scope="module")
def sample():
    shapes = [f"shape:{name}" for name in ("hook", "flag", "ell", "wedge")] + ["icon:snail", "icon:duck"]
    return custom_item(["foreign", None, "opposite", "swapped"], shapes).sample


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Can cube B be folded?", "yes"),
        ("Can cube A be folded?", "no"),
        ("Is cube C impossible to fold?", "yes"),
        ("选项D能折成吗？", "no"),
    ],
)
def test_a_question_on_one_option_gets_yes_or_no(sample, question, answer):
    result = graph.invoke(sample | {"question": question})
    assert (result["answer"], result["status"]) == (answer, "solved")
    assert "The question asks about option" in result["rationale"]


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("Can cube F be folded?", "none has that label"),
        ("Can the net be folded?", "does not say of which"),
        ("Which is the top view of the solid?", "compared by folding"),
        ("Which of the three cubes can be folded?", "lists 3 options"),
        ("Which cube can be folded with the duck on top?", "“duck”"),
    ],
)
def test_a_question_that_does_not_suit_the_pictures_is_not_solved(sample, question, words):
    result = graph.invoke(sample | {"question": question})
    assert result["status"] == "uncertain" and words in result["rationale"]


def test_a_stated_polarity_settles_that_doubt_and_no_other(sample):
    def status(question):
        return graph.invoke(sample | {"question": question}, context=Context(polarity="can"))["status"]

    assert status("Which cube is not what cannot be folded?") == "solved"
    assert status("Which cube can be folded with the duck on top?") == "uncertain"
