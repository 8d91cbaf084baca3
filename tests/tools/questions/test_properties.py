"""Questions are built from parts whose meaning is known, so a wrong reading fails."""

import random

from foldwise.schema.goal import Goal
from foldwise.tools.questions import parse_question
from tests.tools.questions.examples import CAN, CANNOT, STEPS, UNSUPPORTED, WORDINGS

SOLIDS = {"cube": "cube", "cuboid": "cuboid", "tetrahedron": "tetrahedron", "octahedron": "octahedron"}
OPENINGS = {
    1: ["Which {solid}", "Which of these {solid}s", "Select the {solid} that", "Find the {solid} which"],
    2: ["Which two {solid}s", "Select two {solid}s that", "Choose the 2 {solid}s that"],
    None: ["Which {solid}s", "Tick all the {solid}s that", "Select every {solid} that"],
}
MODALS = {
    "can": ["can be", "could be", "might be", "will be"],
    "cannot": ["cannot be", "can't be", "can NOT be", "could never be", "won't be", "couldn’t be"],
}
VERBS = ["made", "folded", "formed", "built", "obtained"]
SOURCES = ["from the net", "from this net", "by folding the sheet", "from the pattern on the left"]
PREAMBLES = ["", "Look at the net.", "The figure is not drawn to scale.", "You cannot see the hidden faces."]
SIDES = {
    False: ["", "The pattern is on the outside.", "The pattern is not on the inside.", "Do not fold it toward you."],
    True: ["The pattern ends up on the inside.", "The net is folded upward.", "Fold the net toward you."],
}
CLOSINGS = ["", "Answer with one letter.", "Do not explain your answer.", "Explain why the others are wrong."]
REFUSALS = {
    "asks_arithmetic": "The spots on opposite faces add up to seven.",
    "asks_open_box": "The box has no lid.",
    "asks_cutting": "It is cut along the thick edges.",
}
STYLES = [str, str.lower, str.upper, "**{}**".format, "<p>{}</p>".format, lambda text: text.replace(" ", "  ")]

REQUESTS = {
    "下列哪个正方体{}由左图折成？": ("能", "不能"),
    "¿Qué cubo {} formar con este desarrollo?": ("se puede", "no se puede"),
    "Quel cube {} être obtenu avec ce patron ?": ("peut", "ne peut pas"),
    "Welcher Würfel {} aus dem Netz gefaltet werden?": ("kann", "kann nicht"),
    "Qual cubo {} ser formado com a planificação?": ("pode", "não pode"),
}


def pick(rng, parts):
    """A meaning, and one way to say it."""
    meaning = rng.choice(list(parts))
    return meaning, rng.choice(parts[meaning])


def built_question(rng):
    count, opening = pick(rng, OPENINGS)
    polarity, modal = pick(rng, MODALS)
    inside, side = pick(rng, SIDES)
    name = rng.choice(list(SOLIDS))
    mark = "?" if opening.startswith("Which") else "."
    request = f"{opening.format(solid=name)} {modal} {rng.choice(VERBS)} {rng.choice(SOURCES)}{mark}"
    sentences = [rng.choice(PREAMBLES), side, request, rng.choice(CLOSINGS)]
    meant = Goal(polarity=polarity, count=count, inside=inside, solid=SOLIDS[name])
    return rng.choice(STYLES)(" ".join(filter(None, sentences))), meant


def test_a_question_is_read_as_it_was_built():
    rng = random.Random(0)
    for _ in range(400):
        question, meant = built_question(rng)
        assert parse_question(question) == meant, question


def test_a_premise_that_changes_the_task_is_refused():
    rng = random.Random(1)
    for _ in range(60):
        cause, premise = rng.choice(list(REFUSALS.items()))
        question = f"{premise} {built_question(rng)[0]}"
        assert parse_question(question).unsupported.params["why"].code == cause, question


def test_choices_are_read_as_they_were_built():
    rng = random.Random(2)
    for _ in range(100):
        places = dict(zip("ABC", rng.sample([[0, 1], [0, 2], [1, 3], [2, 3], [0, 3]], 3), strict=True))
        form = rng.choice(["{} and {}", "{} and {} only", "Figures {} and {}"])
        choices = {label: form.format(*(place + 1 for place in pair)) for label, pair in places.items()}
        question, meant = built_question(rng)
        goal = parse_question(question, choices | {"D": "None of the above"})
        assert (goal.figure_choices, goal.none_label, goal.count) == (places, "D", 2), choices
        assert goal.polarity == meant.polarity, question


def test_the_request_keeps_its_polarity_beside_english_instructions():
    for request, modals in REQUESTS.items():
        for polarity, modal in zip(MODALS, modals, strict=True):
            for closing in CLOSINGS:
                question = f"{request.format(modal)} {closing}"
                assert parse_question(question) == Goal(polarity=polarity, solid="cube"), question


def test_any_text_gives_a_valid_goal():
    rng = random.Random(0)
    pieces = " ".join(CAN + CANNOT + STEPS + [question for _, question in UNSUPPORTED]).split()
    pieces += " ".join(question for section in WORDINGS.values() for question in section).split()
    pieces += "()<>{}$\\&#;:,.?\n\0①②ßİ\ud800\u202e"
    pieces += ["A.", "(B)", "c)", "D:", "&#", "1", "22", "٣", "none", "yes", "no"]

    def text(most):
        return rng.choice([" ", ""]).join(rng.choices(pieces, k=rng.randrange(most)))

    for _ in range(500):
        choices = {rng.choice(["A", "B", "c", "1", "(", "ß"]): text(3) for _ in range(rng.randrange(4))}
        goal = parse_question(text(30), choices)
        assert Goal.model_validate(goal.model_dump()) == goal
        assert goal.count is None or goal.count >= 1
        assert all(place >= 0 for places in goal.figure_choices.values() for place in places)
