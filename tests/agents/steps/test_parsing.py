import pytest

from foldwise.agents.steps.parsing import parse_view


@pytest.mark.parametrize(
    ("question", "views", "turn"),
    [
        ("Which one is the same object seen from another angle?", ["rotation"], None),
        ("The object on the left is rotated. Pick the right answer from left to right.", ["rotation"], None),
        ("Turn the solid above 90° clockwise, as seen from above.", ["rotation"], "clockwise"),
        ("Rotate it counter-clockwise.", ["rotation"], "anticlockwise"),
        ("Rotate it 270 degrees clockwise.", ["rotation"], "anticlockwise"),
        ("Which shows it rotated by 180°?", ["rotation"], "half"),
        ("哪个选项是该物体逆时针旋转后的样子？", ["rotation"], "anticlockwise"),
        ("Which is the right TOP-DOWN view?", ["top"], None),
        ("What would a bird’s-eye view show?", ["top"], None),
        ("下列哪个是俯视图？", ["top"], None),
        ("Welche Option zeigt die Draufsicht?", ["top"], None),
        ("Which option shows the object viewed from directly left?", ["left"], None),
        ("¿Cuál es la vista lateral izquierda?", ["left"], None),
        ("Which is the right-hand side view?", ["right"], None),
        ("Which is a side view?", ["left", "right"], None),
        ("Which option is a projection of the object?", ["top", "left", "right"], None),
        ("Which piece, when rotated, completes the cube?", ["completion"], None),
        ("Which piece combines with it to form a solid cube?", ["completion"], None),
        ("哪一个能与它拼成一个正方体？", ["completion"], None),
    ],
)
def test_the_view_is_read_from_the_wording(question, views, turn):
    request = parse_view(question)
    assert (request.views, request.turn, request.doubt) == (views, turn, None)


@pytest.mark.parametrize(
    "question",
    [
        "Which option is correct?",
        "Which is the front view?",
        "Which is the top view after a rotation?",
        "Which is the top view after turning it clockwise?",
        "Which shows it rotated by 45 degrees?",
        "Which shows it rotated about a horizontal axis?",
        "Which is a rotation of its mirror image?",
    ],
)
def test_wording_that_may_mean_something_else_is_doubted(question):
    request = parse_view(question)
    assert request.views and request.doubt


@pytest.mark.parametrize("question", ["How many faces has it?", "Which is the bottom view?", "Which is its net?"])
def test_other_tasks_get_no_view(question):
    assert parse_view(question).views == []
