import numpy as np
import pytest

import foldwise
from foldwise.evals.generators import Settings, make_item
from foldwise.graph import Context
from foldwise.graph.runs import until_checklist
from foldwise.prompts.templates import valid_questions
from foldwise.schema.case import Case
from foldwise.schema.checklist import Question

LETTERED = {"textures": ("asymmetric",), "faults": ("turned",), "solids": ("cube",), "questions": ("can",)}


def started(**settings):
    item = make_item(Settings(**LETTERED | settings), seed=2)
    return item, until_checklist(item.sample, Context(verifier="geometry"))


def gap(case, question):
    view, net = (np.asarray(crop.resize((16, 16)), float)[2:-2, 2:-2] for crop in foldwise.crops(case, question))
    return np.sort(abs(view / view.max() - net / net.max()).max(axis=2).ravel())[-8:].mean()


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"questions": ("solid_to_net",)},
        {"solids": ("tetrahedron",)},
        {"style": "stress", "habits": ("folds_upward",)},
    ],
    ids=["cube", "solid to net", "triangles", "inside"],
)
def test_the_crops_agree_where_the_option_fits_and_not_where_it_is_turned(settings):
    item, run = started(**settings)
    case, gaps = run.case, {}
    for question in valid_questions(case.clues):
        if question.template == "heading":
            gaps[question.option] = max(gaps.get(question.option, 0), gap(case, question))
    fitting = gaps.pop(item.answer)
    assert gaps and 1.5 * fitting < min(gaps.values())


def test_the_shared_edge_is_at_the_bottom_and_bad_questions_are_refused():
    _, run = started()
    case = run.case
    option = case.remaining[0]
    left, right = sorted(next(face for face in case.clues.options[option] if face.name == "top").edges)
    asked = [Question(template="heading", option=option, face="top", neighbour=name) for name in (left, right)]
    first, second = (foldwise.crops(case, question, size=64) for question in asked)
    assert {(crop.size, crop.mode) for crop in first} == {((64, 64), "RGB")}
    # Going anticlockwise round the top face, the front's edge comes just before the right one's.
    assert abs(np.asarray(first.view.rotate(-90), int) - np.asarray(second.view)).mean() < 1
    for change in ({"face": "back"}, {"neighbour": "top"}, {"option": "Z"}):
        with pytest.raises(foldwise.PuzzleError):
            foldwise.crops(case, asked[0].model_copy(update=change))
    with pytest.raises(foldwise.PuzzleError):
        foldwise.crops(Case(), asked[0])
    with pytest.raises(foldwise.ConfigurationError):
        foldwise.crops(case, asked[0], size=0)
