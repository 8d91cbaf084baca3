import pytest

from foldwise import PuzzleError
from foldwise.schema.puzzle import MAX_TEXT_CHARACTERS
from foldwise.tools.questions import parse_question
from tests.tools.questions.examples import CAN, WORDINGS


def reading(goal):
    if goal.unsupported:
        return "refused"
    if goal.doubt:
        return "doubted"
    if goal.yes_no:
        return ("yes_no" if goal.about is None else f"about {goal.about}") + " not" * (goal.polarity != "can")
    kind = "inside" if goal.inside else goal.polarity
    return kind if goal.count == 1 else f"{kind} {goal.count or 'all'}"


@pytest.mark.parametrize("expected", WORDINGS)
def test_publishers_wordings(expected):
    allowed = {"doubted": {"doubted", "refused"}, "odd": {"odd", "doubted"}}.get(expected, {expected})
    readings = {question: reading(parse_question(question.replace(r"\n", "\n"))) for question in WORDINGS[expected]}
    assert {question: read for question, read in readings.items() if read not in allowed} == {}


def test_a_caller_may_change_its_goal():
    parse_question(CAN[0], {"A": "1 and 2"}).figure_choices["A"].clear()
    assert parse_question(CAN[0], {"A": "1 and 2"}).figure_choices == {"A": [0, 1]}


@pytest.mark.parametrize(
    ("question", "count"),
    [
        ("Select two cubes that the net can make.", 2),
        ("Which TWO of these fold into a cube?", 2),
        ("Which cubes can be made? Choose 3.", 3),
        ("Two of these cubes can be made from the net. Which ones?", 2),
        ("Which cube can be made? Select all that apply.", None),
        ("Which of these are nets of a cube?", None),
        ("Which cube(s) can be made?", None),
        ("Write the letters of all the cubes that can be made.", None),
        ("Which of the two cubes can be made?", 1),
        ("Which of these four can be made from the net?", 1),
        ("Which 3D shape can be made from the 2D net?", 1),
        ("Which three-dimensional figure does the net make?", 1),
        ("Which 3 D shape does the net make? Choose 1, 2, 3 or 4.", 1),
        ("Two of the faces are shaded. Which cube can be made?", 1),
        ("Which of the cubes are you able to fold? Choose one.", 1),
        ("Look at all the cubes. Check each option carefully. Which cube can be made from the net?", 1),
        ("哪两个正方体能由左图折成？", 2),
        ("（多选题）下列哪些是正方体的展开图？", None),
        ("Elige los dos cubos que se pueden formar.", 2),
        ("Quels sont les deux cubes possibles avec ce patron ?", 2),
    ],
)
def test_count(question, count):
    goal = parse_question(question, None)
    assert (goal.count, goal.polarity, goal.unsupported) == (count, "can", None)


@pytest.mark.parametrize(
    ("question", "inside"),
    [
        ("The net is folded upward. Which cube results?", True),
        ("Fold the sides of the net up towards you. Which cube results?", True),
        ("Which net cannot be folded upwards into the cube?", True),
        ("The pattern ends up on the inside. Which cube can be made?", True),
        ("将展开图向上折叠，能得到哪个正方体？", True),
        ("左边是纸盒的内表面，哪一项能由它折成？", True),
        ("Si se pliega la plantilla hacia arriba, ¿qué cubo se obtiene?", True),
        ("Das Netz wird nach oben gefaltet. Welcher Würfel entsteht?", True),
        ("The card is folded up into a box. Which box is it?", False),
        ("Fold the net away from you. Which cube results?", False),
        ("Do not fold the net toward you. Which cube results?", False),
        ("Fold the net upward, with the pattern on the outside. Which cube results?", False),
        ("Which folded cube has its arrow pointing upward?", False),
        ("Each face has a symbol drawn inside it. Which cube can be made?", False),
        ("The symbols inside the squares are red. Which cube can be made?", False),
        ("The pattern is not on the inside. Which cube can be made?", False),
        ("¿Qué cubo se forma al plegar, con el punto hacia arriba?", False),
    ],
)
def test_fold_direction(question, inside):
    assert parse_question(question, None).inside is inside


@pytest.mark.parametrize(
    ("question", "solid"),
    [
        ("Which is a net of a dice?", "cube"),
        ("Which is a net of a rectangular prism?", "cuboid"),
        ("Which is a net of a square-based pyramid?", "square_pyramid"),
        ("哪个是三棱柱的展开图？", "triangular_prism"),
        ("¿Cuál es el desarrollo de un octaedro?", "octahedron"),
        ("¿Qué cuerpo corresponde al desarrollo dado?", None),
        ("Welche Figur ist die Faltvorlage?", None),
        ("Which is a net of a pyramid?", None),
        ("Which box can be folded?", None),
        ("A cuboid is built of small cubes. Which is its net?", None),
    ],
)
def test_named_solid(question, solid):
    assert parse_question(question, None).solid == solid


def test_text_past_the_limit_is_refused():
    with pytest.raises(PuzzleError, match="limit is 10,000"):
        parse_question("a" * (MAX_TEXT_CHARACTERS + 1), None)
    with pytest.raises(PuzzleError, match="choice B"):
        parse_question("Which?", {"B": "a" * (MAX_TEXT_CHARACTERS + 1)})


def test_whether_someone_is_right_is_guessed_as_yes_or_no():
    goal = parse_question("Lena says that this shape is the net of a cube. Is she right?")
    assert goal.yes_no and goal.polarity == "can" and goal.doubt
