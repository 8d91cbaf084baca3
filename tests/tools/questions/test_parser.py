import random
import re
import tomllib
from importlib.resources import files
from pathlib import Path

import pytest

from foldwise import PuzzleError
from foldwise.prompts.wording import CAUSES, languages
from foldwise.schema.goal import Goal
from foldwise.schema.puzzle import MAX_TEXT_CHARACTERS
from foldwise.tools.geometry.catalogue import KINDS
from foldwise.tools.questions import parse_question


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


CAN = lines("""
    Which cube can be made from this net?
    Pick the box that results when the sheet is folded.
    The figure is not drawn to scale. Which cube can be made from it?
    Which cube can be made from the net (the drawing is not exact)?
    Note: you cannot see the bottom face. Which solid does the net make?
    If the paper cannot be torn, which cube can be folded from it?
    Which cube can be made, given that the card must not be turned over?
    The net, which is not coloured on the back, is folded. Choose the resulting cube.
    Which cube can be formed? Do not explain your answer.
    Select the matching cube and do not write anything else.
    I can't work this out. Which cube does the net fold into?
    Three of these cubes cannot be folded from the net. Which one can?
    Only one of the cubes can be made from the net. Which is it?
    Opposite faces are never seen together. Which cube can be made from the net?
    Which figure folds into a cube without overlapping?
    Choose the box that is similar to the box formed from the given sheet of paper (X).
    When the pattern is folded, which of the answer figures will be obtained?
    Which of these nets, with no gaps or overlaps, makes a cube?
    Puzzle No. 4: which cube matches the net?
    Each wrong answer loses one point. Which cube can be folded?
    A cube is cut along some of its edges and laid flat. Which net could result?
    A cone and a sphere are drawn on the net. Which cube matches?
    Which square pyramid can be made from the net?
    Which letter shows the cube that the net makes?
    How would the cube look when it is unfolded?
    右边哪个盒子可以由左边的纸板折成？
    不考虑纸的厚度，下面哪一个正方体能由该展开图折成？
    一个不透明的正方体六个面上画有不同的图案，它的展开图可能是（  ）
    把如图所示的纸片折起来，得到的正方体是（　　）
    如图是一个正方体的表面展开图，则该正方体可能是
    ¿Qué cubo se puede formar con este desarrollo?
    La figura no está a escala. ¿Cuál de los cubos se obtiene al plegarla?
    Señala el cubo que corresponde al desarrollo dado.
    Quel cube peut-on obtenir en pliant ce patron ?
    Welcher Würfel lässt sich aus dem Netz falten?
    Qual cubo pode ser montado com a planificação mostrada no desenho?
""")
CANNOT = lines("""
    Which cube CANNOT be made from this net?
    Which cube can’t be folded?
    Which cube can **not** be folded?
    Which of these is <b>not</b> a net of a cube?
    Which of these isn't a net for the box?
    Which solid is impossible to fold from the sheet?
    Which one won't fold into a cube?
    Which net doesn't make the cube shown?
    Which cube could you never make from this card?
    Find the incorrect view of the folded net.
    All of these cubes can be made from the net EXCEPT:
    One of these cubes cannot be made from the net. Which one?
    One of these cubes can't be made from the net. Can you find it?
    The net can be folded into a cube. Which picture does not show it?
    Identify the figure that, when folded, will not give a cube.
    Which is NOT possible?
    Which of the following if folded will not make a cube?
    Of the cubes below, the one that cannot come from the net is ____.
    Which net gives a cube different from the one shown?
    Which cube cannot be folded from the net? Answer with one letter and do not explain.
    cannot
    Which option is not a rotation of the object?
    下列哪个正方体不可能由左图折成？
    下面的图形中，不是正方体展开图的是（ ）
    下列图形经过折叠，围不成正方体的是（ ）
    下列哪一個立方體無法由左邊的展開圖摺成？
    下面四个展开图中，错误的是
    ¿Qué cubo NO se puede formar con este desarrollo?
    Cual de estas figuras no es el desarrollo de un cubo
    ¿Qué cubo no se puede formar? Answer with the letter of the option that you choose.
    Quel cube ne peut pas être obtenu avec ce patron ?
    Lequel de ces dessins n'est pas un patron de cube ?
    Welcher Würfel kann nicht aus dem Netz gefaltet werden?
    Welche Figur ist kein Würfelnetz?
    Qual cubo não pode ser formado com a planificação?
""")
IN_DOUBT = lines("""
    Which is the odd one out?
    Three of these cubes can be made from the net. Find the other one.
    Which cube is not impossible to fold?
    Which cube is least likely to come from the net?
    Solve this puzzle.
    Which one?
    Quale cubo non si può ottenere piegando lo sviluppo?
    Какой кубик нельзя сложить из развёртки?
    展開図を組み立ててできない立方体はどれですか。
    Welke kubus kan niet van de uitslag gevouwen worden?
""")
STEPS = lines("""
    Which picture shows the same solid turned about the vertical axis?
    What does the object look like from above?
    Which is the left side view of the solid?
    Which piece completes the cube?
    Which piece can be added to the block to make a cube?
    下列哪一项是该立体图形的俯视图？
    下列哪一项能与左图拼成一个正方体？
    ¿Qué pieza completa el cubo?
""")
UNSUPPORTED = [
    ("counting", "How many of these figures are nets of a cube?"),
    ("counting", "下列图形中，是正方体展开图的有（ ）个"),
    ("counting", "¿Cuántos cubos se pueden formar?"),
    ("arithmetic", "The spots on opposite faces add up to seven. Which net makes such a die?"),
    ("arithmetic", "若相对面上的数互为相反数，则x的值为（ ）"),
    ("removing", "Which square must be removed so that the rest folds into a cube?"),
    ("removing", "Where can one more square be added to make a net of a cube?"),
    ("open_box", "Which net folds into an open-top box?"),
    ("open_box", "下列哪个图形能折成无盖的正方体盒子？"),
    ("cutting", "The cube is cut along the thick edges and flattened. Which net results?"),
    ("cutting", "A corner of the cube is cut off. Which is its net?"),
    ("path", "On which net does the ribbon make a continuous loop once folded?"),
    ("rule", "Which net gives a cube whose adjacent faces all have different colours?"),
    ("rule", "Which net folds so that the two shaded faces touch?"),
    ("rule", "Which of these nets makes a standard die?"),
    ("rule", "Gegenüberliegende Flächen haben die gleiche Farbe. Welches Netz passt?"),
    ("comparing", "Which net folds into a different cube?"),
    ("comparing", "Which two nets make the same cube?"),
    ("comparing", "Which net makes a cube that is different from the other three?"),
    ("opposite", "Which symbol is opposite the star?"),
    ("opposite", "Which face is opposite face 3?"),
    ("opposite", "In which net are the grey faces opposite each other?"),
    ("opposite", "与“中”字所在面相对的面上的字是（ ）"),
    ("opposite", "¿Qué letra queda en la cara opuesta a la X?"),
    ("opposite", "Quelle face est opposée à la face grise ?"),
    ("part", "Which corner meets P when the net is folded?"),
    ("part", "If the star is on top, what is on the bottom?"),
    ("part", "Which of the following statements about the folded cube is true?"),
    ("other_solid", "Which figure is the net of a cylinder?"),
    ("other_puzzle", "A sheet is folded and a hole is punched. How does it look unfolded?"),
    ("other_puzzle", "What is the capital of Portugal?"),
    ("naming", "What does the net fold into?\nA. Cube\nB. Square pyramid\nC. Cuboid"),
    ("text_choices", "Once the net is folded we see (A) red, blue (B) red, green (C) blue, green"),
]


@pytest.mark.parametrize(
    ("question", "polarity"),
    [*((q, "can") for q in CAN), *((q, "cannot") for q in CANNOT), *((q, "odd") for q in IN_DOUBT)],
)
def test_polarity(question, polarity):
    goal = parse_question(question, None)
    assert (goal.polarity, goal.count, goal.unsupported, goal.inside) == (polarity, 1, None, False)
    assert not goal.yes_no or polarity == "odd"


def reading(goal):
    if goal.unsupported:
        return "refused"
    kind = "inside" if goal.inside else goal.polarity
    return kind if goal.count == 1 else f"{kind} {goal.count or 'all'}"


SECTIONS = re.split(r"^\[(.+)\]$", Path(__file__).with_name("wordings.txt").read_text("utf-8"), flags=re.M)
WORDINGS = dict(zip(SECTIONS[1::2], map(lines, SECTIONS[2::2]), strict=True))


@pytest.mark.parametrize("expected", WORDINGS)
def test_publishers_wordings(expected):
    goals = {question: parse_question(question) for question in WORDINGS[expected]}
    if expected == "yes_no":
        assert [question for question, goal in goals.items() if not goal.yes_no or reading(goal) != "can"] == []
    else:
        assert {question: reading(goal) for question, goal in goals.items() if reading(goal) != expected} == {}


@pytest.mark.parametrize(
    ("question", "in_doubt"),
    [
        ("Which is the odd one out?", False),
        ("Three of these cubes can be made from the net. Find the other one.", False),
        ("Choose the correct option.", False),
        ("What is the answer to this puzzle?", False),
        ("Which cube is least likely to come from the net?", True),
        ("Which two?", True),
        ("Сколько кубиков можно сложить из развёртки?", True),
    ],
)
def test_wording_that_is_not_understood_is_in_doubt(question, in_doubt):
    goal = parse_question(question)
    assert (goal.polarity, goal.doubt is not None) == ("odd", in_doubt)


def test_a_caller_may_change_its_goal():
    parse_question(CAN[0], {"A": "1 and 2"}).figure_choices["A"].clear()
    assert parse_question(CAN[0], {"A": "1 and 2"}).figure_choices == {"A": [0, 1]}


@pytest.mark.parametrize("question", [None, "", "  \n", "<image>"])
def test_no_question_asks_for_the_odd_one_out(question):
    assert parse_question(question, None) == Goal()


@pytest.mark.parametrize("question", STEPS)
def test_questions_on_stepped_solids_are_plain(question):
    assert parse_question(question, None) == Goal(polarity="can")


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
    ("question", "polarity"),
    [
        ("Is this a net of a cube?", "can"),
        ("Can you fold this figure into a cube or not?", "can"),
        ("Decide whether the cube can be made from the net.", "can"),
        ("True or false: this figure cannot be folded into a cube.", "cannot"),
        ("这个图形能不能折成正方体？", "can"),
        ("该图形是否是正方体的展开图", "can"),
        ("¿Se puede formar un cubo con esta figura?", "can"),
    ],
)
def test_yes_or_no(question, polarity):
    goal = parse_question(question, None)
    assert (goal.yes_no, goal.polarity) == (True, polarity)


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


@pytest.mark.parametrize(
    ("question", "choices", "listed", "none_label"),
    [
        ("Which of the five cubes can be made?", None, 5, None),
        ("Which cube can be made? Answer A, B, C or D.", None, 4, None),
        ("Which cube (A-E) can be made?", None, 5, None),
        ("Which of (A), (B) or (C) can be made from the net?", None, 3, None),
        ("Which of the four cubes can be made? Answer A, B, C, D or E.", None, None, None),
        ("Which cube can be made? Answer A, B, C or D.", {"D": "None of these."}, 3, "D"),
        ("Which cube can be made?\nA. <image>\nB. <image>\nC. <image>\nD. None of the above", None, 3, "D"),
        ("Which cube can be made? If none of them can, answer E.", None, None, "E"),
        ("A、B、C、D四个选项中，哪个能由左图折成？", None, 4, None),
        ("哪个能由左图折成？", {"A": "", "B": "", "C": "以上都不对"}, 2, "C"),
        ("¿Qué cubo se puede formar?", {"E": "Ninguna de las anteriores"}, None, "E"),
    ],
)
def test_listed_options_and_none(question, choices, listed, none_label):
    goal = parse_question(question, choices)
    assert (goal.listed, goal.none_label, goal.polarity, goal.unsupported) == (listed, none_label, "can", None)


@pytest.mark.parametrize(
    ("texts", "places", "count"),
    [
        (["②", "①", "③"], [[1], [0], [2]], 1),
        (["①③", "②④"], [[0, 2], [1, 3]], 2),
        (["1 and 2 only", "1, 3 and 4", "3 only"], [[0, 1], [0, 2, 3], [2]], None),
        (["Shape 1", "Fig. 2", "图3"], [[0], [1], [2]], 1),
        (["I only", "II only", "Both I and II"], [[0], [1], [0, 1]], None),
        (["甲", "乙", "甲和乙"], [[0], [1], [0, 1]], None),
        (["Cube 1", "Cube 2", "All of the above"], [[0], [1], [0, 1]], None),
        (["<image 1>", "<image 2>", "Both A and B"], [[0], [1], [0, 1]], None),
    ],
)
def test_choices_that_point_at_figures(texts, places, count):
    choices = dict(zip("ABC", texts, strict=False))
    inline = " ".join(f"({label}) {text}" for label, text in choices.items())
    for goal in (parse_question("Which can be folded?", choices), parse_question(f"Which can be folded? {inline}")):
        assert (goal.figure_choices, goal.count, goal.unsupported) == (
            dict(zip("ABC", places, strict=False)),
            count,
            None,
        )


@pytest.mark.parametrize("texts", [["2", "4", "5"], ["1.5", "2.5"], ["1 or 2", "3 or 4"], ["4, 6, 11", "5, 8, 8"]])
def test_values_do_not_point_at_figures(texts):
    assert parse_question("Which is right for this net?", dict(zip("ABC", texts, strict=False))).unsupported


def test_yes_and_no_as_choices():
    goal = parse_question("This is a net of a cube.", {"A": "False", "B": "True"})
    assert (goal.yes_no, goal.figure_choices, goal.none_label) == (True, {"B": [0]}, "A")


def test_text_past_the_limit_is_refused():
    with pytest.raises(PuzzleError, match="limit is 10,000"):
        parse_question("a" * (MAX_TEXT_CHARACTERS + 1), None)
    with pytest.raises(PuzzleError, match="choice B"):
        parse_question("Which?", {"B": "a" * (MAX_TEXT_CHARACTERS + 1)})


@pytest.mark.parametrize("code", languages())
def test_tables_use_known_keys_and_bounded_repeats(code):
    def phrases(code):
        table = tomllib.loads(files("foldwise.prompts").joinpath("languages", f"{code}.toml").read_text("utf-8"))
        nested = {f"{key}.{k}": v for key, part in table.items() if isinstance(part, dict) for k, v in part.items()}
        return {key: value for key, value in (table | nested).items() if isinstance(value, list) and key != "variants"}

    assert phrases(code).keys() <= phrases("en").keys()
    assert set(languages()[code].solids) <= {*KINDS, "other"}
    for key in phrases(code):
        assert key.partition(".")[0] not in ("anywhere", "request") or key.partition(".")[2] in CAUSES
        assert not re.search(r"[*+]|,}", re.sub(r"\[-\+", "[", languages()[code][key].pattern)), key


def test_fuzzed_text_gives_a_consistent_goal():
    rng = random.Random(0)
    pieces = " ".join(CAN + CANNOT + STEPS + [question for _, question in UNSUPPORTED]).split()
    pieces += " ".join(question for section in WORDINGS.values() for question in section).split()
    pieces += [
        *"()<>{}$\\&#;:,.?\n\0①②ßİ\ud800\u202e",
        "A.",
        "(B)",
        "c)",
        "D:",
        "&#",
        "1",
        "22",
        "٣",
        "none",
        "yes",
        "no",
    ]

    def text(most):
        return rng.choice([" ", ""]).join(rng.choices(pieces, k=rng.randrange(most)))

    for _ in range(2000):
        choices = {rng.choice(["A", "B", "c", "1", "(", "ß"]): text(3) for _ in range(rng.randrange(4))}
        goal = parse_question(text(30), choices)
        assert Goal.model_validate(goal.model_dump()) == goal
        assert goal.count is None or goal.count >= 1
        assert all(place >= 0 for places in goal.figure_choices.values() for place in places)
