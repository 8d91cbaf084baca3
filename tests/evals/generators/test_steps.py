from collections import Counter
from random import Random

import pytest

from foldwise.evals.generators import Settings, make_item
from foldwise.evals.generators.step_shapes import fingerprint
from foldwise.evals.generators.steps import KINDS, QUESTIONS, make_plan
from foldwise.graph.runs import solve
from foldwise.schema.errors import ConfigurationError
from foldwise.schema.steps import Shape
from foldwise.tools.geometry.voxel_views import distance
from foldwise.tools.geometry.voxels import height_map


def plans(count, split="all", **settings):
    return [make_plan(Settings("steps", **settings), Random(k), split) for k in range(count)]


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize("difficulty", ["easy", "hard"])
def test_items_are_solved_from_their_pictures(question, difficulty):
    item = make_item(Settings("steps", questions=(question,), difficulties=(difficulty,), options=5))
    run = solve(item.sample)
    assert (run.result["answer"], run.result["status"]) == (item.answer, "solved")
    assert run.case.steps.shape == Shape.model_validate(item.metadata) and len(run.result["verdicts"]) == 5
    assert (item.metadata["task"], item.metadata["difficulty"]) == (KINDS[question].task, difficulty)


def test_a_page_in_exam_style_is_solved():
    item = make_item(Settings("steps", layout="page", style="exam"))
    assert solve(item.sample).result["answer"] == item.answer


def test_only_the_key_fits():
    for plan in plans(40, questions=QUESTIONS, difficulties=("hard",)):
        right = [draw(height_map(plan.shapes[plan.key])) for draw in KINDS[plan.question].right]
        fitting = [k for k, lines in enumerate(plan.drawings) if any(distance(lines, own) < 1 for own in right)]
        assert fitting == [plan.key]


def test_hard_options_are_close_and_the_most_central_is_the_key_by_chance():
    def apart(plan):
        maps = list(map(height_map, plan.shapes))
        return [sum((own != other).sum() for other in maps) for own in maps]

    hard, easy = (plans(n, questions=("top_view",), difficulties=(name,)) for name, n in (("hard", 240), ("easy", 40)))
    assert sum(sum(apart(plan)) for plan in hard[:40]) < 0.5 * sum(sum(apart(plan)) for plan in easy)
    central = sum(apart(plan).index(min(apart(plan))) == plan.key for plan in hard)
    assert 0.17 < central / len(hard) < 0.33
    assert len(Counter(tuple(map(len, plan.shapes[0].corners)) for plan in hard)) == 24


def test_items_are_repeatable_and_splits_share_no_solid():
    assert make_item(Settings("steps"), 3, index=5) == make_item(Settings("steps"), 3, index=5)
    train, test = (
        {fingerprint(shape) for plan in plans(15, split) for shape in plan.shapes} for split in ("train", "test")
    )
    assert not train & test


def test_medium_alone_is_refused():
    with pytest.raises(ConfigurationError, match="easy and hard"):
        make_item(Settings("steps", difficulties=("medium",)))
