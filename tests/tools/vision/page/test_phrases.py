import pytest

from foldwise.graph.runs import solve
from tests.tools.vision.page.books import CAN, Page, puzzle

NONE = {"E": "None of the above"}


@pytest.mark.parametrize(
    ("texts", "choices"),
    [
        ([("E. None of the above", 330, 320)], NONE),
        ([("(e) none of these", 330, 320)], {"E": "None of these"}),
        ([("E) None", 330, 320)], {"E": "None"}),
        ([("E", 330, 320), ("None of the above", 380, 320)], NONE),
        ([("E. None of", 990, 130), ("the above", 990, 154)], NONE),
        ([("E. All of the above", 330, 320)], {"E": "All of the above"}),
        ([("E. Ninguna de las anteriores", 330, 320)], {"E": "Ninguna de las anteriores"}),
        ([("Go on to the next page", 330, 320)], {}),
        ([("E. Two of the above", 330, 320)], {}),
        ([("Done", 330, 320)], {}),
    ],
    ids=lambda value: value[0][0] if isinstance(value, list) else "",
)
def test_only_a_choice_in_words_is_spotted(texts, choices):
    page = Page(1150, 380).row(puzzle("can"), 10)
    page.texts += texts
    assert solve({"image": page.picture(), "question": CAN}).case.choices == choices
