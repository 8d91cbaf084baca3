"""Every reason that a report shows is true of the solid that the generator drew."""

from functools import cache
from itertools import product

import pytest

from foldwise.agents.geometry import claims
from foldwise.evals.generators import Settings, custom_item
from foldwise.graph import graph
from foldwise.schema.reason import Reason
from foldwise.tools.geometry.catalogue import KINDS
from tests.agents.geometry.truth import explained, is_true, truth_of

ASKED = [*product(KINDS, ("can", "solid_to_net", "is_a_net")), *product(["cube"], ("cannot", "not_a_net") * 2)]
PUZZLES = [(kind, question, seed) for seed, (kind, question) in enumerate(ASKED)]


def reasons_of(kind, question, seed, **settings):
    """For each option, its reason and what is so."""
    plan, item, result, story = explained(Settings(solids=kind, questions=question, **settings), seed)
    assert result["status"] != "solved" or result["answer"] == item.answer
    assert [card.sentence for card in story.cards] == [each["evidence"] for each in result["verdicts"].values()]
    found = [(card.sentence, truth_of(plan, item, story, k)) for k, card in enumerate(story.cards)]
    if story.opposite:
        assert found[0][1].has_opposites(story.opposite)
    return found


known = cache(reasons_of)


@pytest.mark.parametrize(("kind", "question", "seed"), PUZZLES)
def test_every_reason_is_true(kind, question, seed):
    assert [reason for reason, truth in known(kind, question, seed) if not is_true(truth, reason)] == []


def test_the_puzzles_draw_out_the_usual_reasons():
    codes = {reason.code for puzzle in PUZZLES for reason, _ in known(*puzzle)}
    assert codes >= {"faces_agree", "foreign_face", "opposite_faces", "faces_apart", "wrong_order", "turned_pattern"}
    assert codes >= {"mirrored_pattern", "folds_into", "squares_overlap", "faces_overlap", "faces_meet"}


def test_a_reason_about_another_face_is_caught():
    numbered = [each for puzzle in PUZZLES for each in known(*puzzle) if "a" in each[0].params and each[1].is_decided]
    assert len(numbered) > 30
    for reason, truth in numbered:
        other = next(number for number in range(1, 4) if number not in (reason.params["a"], reason.params.get("b")))
        assert not is_true(truth, Reason(reason.code, reason.params, a=other)), reason


def test_a_solver_that_speaks_of_a_corner_that_opposite_faces_share_is_caught(monkeypatch):
    def any_order(pose, alike, shown):
        numbers = [pose.pairing.net.numbers[face] for face in shown]
        yield claims.Evidence(Reason("wrong_order", faces=numbers), pose, shown, range(3))

    monkeypatch.setattr(claims, "_opposite_faces", any_order)
    found = reasons_of("cube", "can", 0, faults="opposite", difficulties="medium")
    assert [is_true(truth, reason) for reason, truth in found if reason.code == "wrong_order"] == [False] * 3


def test_faces_that_look_alike_are_called_opposite_only_if_two_of_them_must_be():
    blank = custom_item([None], ["blank"] * 6).pictures["A"]
    sample = custom_item([None, "opposite"], ["shape:hook", "shape:flag", *["blank"] * 4]).sample
    verdicts = graph.invoke(sample | {"options": sample["options"] | {"C": blank}})["verdicts"]
    assert "are opposite faces, so" in verdicts["B"]["evidence"]
    assert "two of them are opposite" in verdicts["C"]["evidence"]
