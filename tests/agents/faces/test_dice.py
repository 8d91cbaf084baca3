"""Dice, from the picture to the answer."""

import io
from collections import Counter
from random import Random

import numpy as np
import pytest
from PIL import Image, ImageDraw

from foldwise.agents.faces.dice.asking import asked_in
from foldwise.agents.faces.dice.comparing import Comparison, _fits_by_a_sliver
from foldwise.agents.faces.dice.likeness import by_names
from foldwise.agents.faces.dice.seeing import givens_of
from foldwise.agents.families.dice import Dice
from foldwise.evals.generators import Settings, make_item
from foldwise.evals.generators.dice import QUESTIONS
from foldwise.evals.generators.dice_drawing import draughtsman
from foldwise.evals.generators.dice_plans import PLANNERS
from foldwise.evals.generators.habits import Manner
from foldwise.graph import graph, runs
from foldwise.report.story import tell
from foldwise.report.words import chinese
from foldwise.schema.case import Case, Pictures
from foldwise.tools.render.artwork import font
from foldwise.tools.render.canvas import Style
from foldwise.tools.render.figures import encode
from foldwise.tools.vision import store
from tests.agents.faces.drawn_dice import die, page
from tests.tools.vision.matching.drawn import ELL, SQUARE, face


def solve(picture, question, **choices):
    result = graph.invoke({"image": picture, "question": question, "choices": choices})
    return result["answer"], result["status"], result["rationale"]


@pytest.mark.parametrize("layout", ["page", "separate"])
@pytest.mark.parametrize("question", QUESTIONS)
def test_a_generated_puzzle_is_solved_and_its_chinese_is_understood(question, layout):
    item = make_item(Settings(family="faces", questions=question, layout=layout), index=len(layout))
    result = graph.invoke(item.sample)
    assert (result["answer"], result["status"]) == (item.answer, "solved")
    english, translated = asked_in(item.question, {}), asked_in(chinese(item.wording), {})
    assert vars(translated) | {"names_cube": False} == vars(english) | {"names_cube": False}
    assert item.solution(item) and set(item.reasons) == set("ABCD")


@pytest.mark.parametrize("count", [2, 6])
@pytest.mark.parametrize("question", QUESTIONS)
def test_any_number_of_options_can_be_made(question, count):
    item = make_item(Settings(family="faces", questions=question, options=count, difficulties="hard"), split="val")
    assert len(item.choices or set(item.pictures) - {"reference"}) == count


def test_the_key_is_not_the_choice_that_makes_a_standard_die():
    rng, hits = Random(0), Counter()
    while hits.total() < 150:
        if (plan := PLANNERS["die_opposite"]("die_opposite", "easy", 4, rng)) and plan.names[0] == "1":
            usual = str(7 - int(plan.wording.params["parts"][1].params["a"]))
            hits.update([plan.texts[plan.key] == usual] * (usual in plan.texts))
    assert 0.15 < hits[True] / hits.total() < 0.35


@pytest.mark.parametrize(
    "manner",
    [{"rounded": 0.07, "fill": "#fc8"}, {"pen": 4, "wobble": 0.04, "tall": 0.85}, {"side": 50, "pen": 1}],
    ids=["rounded", "by hand", "small"],
)
@pytest.mark.parametrize("views", [["153", "124"], [(1, 5, 3), (1, 2, 4)]], ids=["digits", "pips"])
def test_other_draughtsmen(views, manner):
    picture = page(views, captions=["(i)", "(ii)"], **manner)
    assert solve(picture, "Two positions of a dice are shown. What is opposite 3?")[:2] == ("4", "solved")


def test_views_that_leave_it_open_prove_only_that():
    picture = page(["123", "456"])
    _, status, rationale = solve(picture, "What is opposite 1?")
    assert status == "uncertain" and "does not decide" in rationale
    assert solve(picture, "What is opposite 1?", A="4", B="6", C="Cannot be determined")[:2] == ("C", "solved")


def test_a_book_that_ignores_the_hand_is_answered_by_adjacency():
    answer, status, rationale = solve(page(["123", "124"]), "The faces are marked 1 to 6. What is opposite 3?")
    assert (answer, status) == ("4", "solved") and "disagree on the order" in rationale
    assert solve(page(["123", "124"]), "When 1 is on top and 3 is in front, what is on the right?")[1] != "solved"


def test_views_of_no_die_get_no_answer():
    answer, _, rationale = solve(page(["123", "145", "162"]), "What is opposite 3?")
    assert answer is None and "No die agrees" in rationale


def test_a_missing_view_is_a_doubt():
    assert solve(page(["153", "124"]), "Three views of a die are shown. What is opposite 3?")[:2] == ("4", "uncertain")


def test_which_views_are_of_one_die():
    four = page(["123", "231", "132", "312"], captions="ABCD")
    assert solve(four, "Which die is different from the others?")[:2] == ("C", "solved")
    three = page(["123", "132", "231"], captions="ABC")
    assert solve(three, "Which two dice could be the same?")[:2] == ("A,C", "solved")
    assert solve(page(["123", "132"]), "Can these be the same die?")[:2] == ("no", "solved")


@pytest.mark.parametrize("family", ["nets", "steps"])
def test_other_pictures_are_left_to_their_families(family):
    questions = "rotation" if family == "steps" else "can"
    item = make_item(Settings(family=family, questions=questions, layout="page"))
    pictures = Pictures(image=store.add(item.pictures["image"]).digest)
    for question in ("Which option is a rotation of the cube?", "Which face is opposite 3?"):
        assert Dice().read(Case(question=question, pictures=pictures)) is None


def test_a_drop_is_not_taken_for_a_circle():
    rng = Random(1)
    hand = draughtsman(Manner(view=Style(size=100, pen=3)), rng, varied=False, lettered=False)
    corners = [("drop", "star", "hourglass"), ("bar", "star", "circle")]
    views = [hand.view([f"shape:{name}" for name in corner], rng) for corner in corners]
    options = {
        label: hand.flat(f"shape:{name}") for label, name in zip("ABC", ("bar", "star", "hourglass"), strict=True)
    }
    sample = {
        "question": "Which option is opposite the face shown on its own?",
        "reference": encode(hand.row([*views, hand.flat("shape:circle")]).pixels),
        "options": {label: encode(flat.pixels) for label, flat in options.items()},
    }
    assert graph.invoke(sample)["answer"] == "C"


def test_letters_are_answered_in_their_own_case_and_twins_are_a_doubt():
    assert solve(page(["abd", "ade"]), "Which letter is opposite b?")[:2] == ("e", "solved")
    assert solve(page(["aBD", "ADE"]), "Which letter is opposite B?")[1] == "uncertain"


def test_stated_pairs_are_used():
    question = "The opposite faces are 1 and 2, 3 and 4, 5 and 6. What is at the bottom of the die?"
    assert solve(page(["135"]), question)[:2] == ("2", "solved")


def test_the_report_on_the_same_die_has_a_step_for_each_view():
    run = runs.solve(make_item(Settings(family="faces", questions="same_die")).sample)
    story = tell(run.result, run.case)
    views = [step for step in story.working if step.code == "dice_view"]
    assert len(views) == 1 + len(run.case.scene.givens) and all(step in story.pointers for step in story.working)


@pytest.mark.parametrize(
    ("width", "shapes", "name", "cost", "is_doubted"),
    [(12, [ELL], "4", 0.1, True), (40, [ELL], "4", 0.1, False), (12, [], "4", 0.1, False)]
    + [(12, [ELL], "3", 0.1, False), (12, [ELL], "4", 2, False)],
    ids=["new and narrow", "wide", "blank", "known", "refuted"],
)
def test_a_fit_that_rests_on_a_new_pattern_on_a_sliver_is_doubted(width, shapes, name, cost, is_doubted):
    narrow = face(*shapes, corners=20 + (SQUARE.real - 20) * width / 80 + 1j * SQUARE.imag)
    found = Comparison([cost], [{0: "1", 1: "2", 2: "3"}, {0: "1", 1: "2", 2: name}])
    assert _fits_by_a_sliver(found, 1, {(1, 2): narrow}) == is_doubted


def blotted(item, figure, face):
    """Its sample, with a blot toward a corner of one face."""
    corners = np.array(figure(runs.solve(item.sample).case.scene).readings[0].patches[face].corners)
    image, middle = Image.open(io.BytesIO(item.pictures["image"])).convert("RGB"), corners.mean(axis=0)
    outward = corners[0] - middle
    ImageDraw.Draw(image).circle(tuple(middle + 0.4 * outward), 0.35 * np.hypot(*outward), "saddlebrown")
    return item.sample | {"image": image}


@pytest.mark.parametrize(("question", "index", "face"), [("turned_die", 6, 2), ("other_die", 3, 0)])
def test_a_blot_on_the_given_die_is_no_pattern_of_its_own(question, index, face):
    item = make_item(Settings(family="faces", questions=question, layout="page"), seed=33, index=index)
    result = graph.invoke(blotted(item, lambda scene: givens_of(scene)[-1], face))
    assert result["status"] == "uncertain" and "blotted" in result["rationale"]


def test_the_edge_of_a_shadow_makes_no_new_face():
    item = make_item(Settings("faces", layout="page", style="exam"), seed=31, index=53)
    image = Image.open(io.BytesIO(item.sample["image"])).convert("RGB")
    shade = Image.new("L", image.size)
    ImageDraw.Draw(shade).polygon([(247, 446), (306, 218), (581, 223), (639, 446)], 50)
    image.paste("black", mask=shade)
    result = graph.invoke(item.sample | {"image": image})
    assert result["status"] == "uncertain" and "blotted" in result["rationale"]


def test_a_die_with_no_face_read_is_not_called_standard():
    image = page(["134", ("", "", ""), "256", "162"], captions="ABCD")
    result = graph.invoke({"image": image, "question": "Which of these is a standard dice?"})
    assert (result["answer"], result["status"], result["verdicts"]["B"]["fits"]) == ("B", "uncertain", None)


def test_a_blot_is_no_seventh_symbol():
    item = make_item(Settings(family="faces", questions="die_symbol", layout="page"), seed=99, index=1)
    result = graph.invoke(blotted(item, lambda scene: givens_of(scene)[1], 0))
    assert result["status"] == "uncertain" and "blotted" in result["rationale"]


@pytest.mark.parametrize(("question", "index"), [("turned_die", 2), ("same_die", 0)])
def test_a_blot_on_the_key_does_not_prove_that_none_fits(question, index):
    item = make_item(Settings(family="faces", questions=question, layout="page"), seed=33, index=index)
    sample = blotted(item, lambda scene: scene.options[item.answer], 0)
    assert graph.invoke(sample | {"choices": {"E": "None of these"}})["status"] == "uncertain"


@pytest.mark.parametrize("end", [(256, 100), (268, 100), (268, 108)])
def test_a_stroke_beside_a_digit_makes_no_other_number(end):
    image = Image.open(io.BytesIO(page(["513", "526"])))
    assert solve(image, "Which number is opposite 3?")[:2] == ("6", "solved")
    ImageDraw.Draw(image).line([(242, 100), end], "black", 2)
    answer, status, _ = solve(image, "Which number is opposite 3?")
    assert answer == "6" or status != "solved"


def test_a_negative_number_that_a_choice_bears_out_is_no_stroke():
    image = page([("5", "-1", "3"), "526"])
    assert solve(image, "Which number is opposite 3? A. -1 B. 6 C. 2 D. 5")[:2] == ("B", "solved")


def test_a_half_covered_digit_is_not_read_for_certain():
    image = Image.open(io.BytesIO(page(["532", "514"])))
    ImageDraw.Draw(image).circle((246, 24), 10, "saddlebrown")
    assert solve(image, "What is opposite 3?")[1] == "uncertain"


@pytest.mark.parametrize(
    ("gaps", "expected"),
    [((4, 4, 4, 4), [("A", "solved")]), ((15, 40, 22, 28), [("A", "uncertain"), ("D", "uncertain")])],
    ids=["close", "uneven"],
)
def test_labels_may_follow_their_dice_where_the_given_one_comes_last(gaps, expected):
    image, left = Image.new("RGB", (1100, 220), "white"), 20
    for marks, label, gap in zip(["231", "132", "213", "321", "123"], [*"ABCD", ""], [*gaps, 0], strict=True):
        drawn = die(marks).crop((15, 14, 149, 150))
        image.paste(drawn, (left, 40))
        ImageDraw.Draw(image).text((left + drawn.width + gap, 110), label, "black", font(24), "lm")
        left += drawn.width + 76
    assert solve(image, "Which option can be a view of the same die?")[:2] in expected


def test_a_view_keeps_its_place_when_all_its_faces_are_left_out():
    likeness = by_names([{0: "a", 2: "b", 4: "c"}, {0: "d", 2: "e", 4: "f"}])
    assert likeness.without([(1, 0), (1, 2), (1, 4)]).unturned.numbered() == [{0: "1", 2: "2", 4: "3"}, {}]


@pytest.mark.parametrize(("height", "status"), [(45, "solved"), (90, "uncertain")], ids=["button", "picture"])
def test_a_low_box_beside_the_views_is_no_other_figure(height, status):
    screen = Image.new("RGB", (520, 380), "white")
    screen.paste(Image.open(io.BytesIO(page([(1, 2, 3), (1, 4, 5)]))))
    ImageDraw.Draw(screen).rectangle((360, 230, 470, 230 + height), "green")
    assert solve(screen, "Two views of a die are shown. Which number is opposite 1?")[:2] == ("6", status)
