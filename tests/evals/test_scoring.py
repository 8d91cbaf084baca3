import pytest

from foldwise.evals.datasets.keys import read_key
from foldwise.evals.datasets.row import Row
from foldwise.evals.generators import custom_item
from foldwise.evals.methods.baselines import Posed
from foldwise.evals.scoring import GEOMETRY, Scorer


@pytest.mark.parametrize(("key", "outcome", "stage"), [("No", "right", None), ("Yes", "wrong", "filter_textures")])
def test_a_yes_or_no_on_one_option_is_scored_and_never_rotated(key, outcome, stage):
    sample, question = custom_item([None, "foreign", "foreign"]).sample, "Can cube B be folded?"
    labels = tuple(sample["options"])
    answer = read_key(key, labels, {}, question)
    row = Row("row 1", "p", question, None, sample["reference"], sample["options"], {}, labels, answer, {})
    said = Scorer(GEOMETRY, circular=True)((0, row))
    assert (said.answer, said.outcome, said.key_removed_by, said.circular) == ("no", outcome, stage, None)
    assert Posed(row).labels == ["yes", "no"]
