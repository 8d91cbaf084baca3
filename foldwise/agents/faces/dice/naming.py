"""The names on the faces of some views, read together and in the light of the question."""

from collections import Counter
from dataclasses import dataclass, replace
from statistics import median_low

from foldwise.agents.faces.dice.asking import Asked
from foldwise.agents.faces.dice.parameters import NAMES
from foldwise.agents.faces.dice.prints import Face, inscriptions, is_question_mark
from foldwise.schema.scene import Figure
from foldwise.tools.vision.matching.inscriptions import Guess, Inscription, read_together
from foldwise.tools.vision.matching.inscriptions.parameters import ODDS
from foldwise.tools.vision.matching.inscriptions.reading import ranked

MARK = "?"
USUAL_LABELS = ("123456", "abcdef")
_KINDRED = {"letter": "number", "blank": "colour"}
"""Sorts of name that one die may mix."""
_ONE_SHAPE = "ckopsuvwxyz"
"""On a slanted face, these look the same in either case."""
Views = list[dict[int, str]]
"""For each view, the name on each face. One that has none is left out."""


@dataclass(frozen=True)
class Named:
    readings: list[Views]
    """The best, and then each other that may be the true one."""
    guesses: tuple[Guess, ...]
    """Behind the best reading, face by face."""
    is_clear: bool
    """Whether every face has a name that tells it from the others."""
    needs_ocr: bool

    @property
    def sorts(self) -> set[str]:
        return {guess.sort for guess in self.guesses if guess.name != MARK}

    @property
    def is_lower(self) -> bool:
        letters = [guess.name for guess in self.guesses if guess.sort == "letter"]
        return 2 * sum(map(str.islower, letters)) > len(letters)


def read_names(figures: list[Figure], asked: Asked) -> Named:
    places = [(k, patch) for k, figure in enumerate(figures) for patch in figure.readings[0].patches]
    drawn = [Face(figures[k], patch) for k, patch in places]
    faces = _one_name_a_colour(inscriptions(drawn), drawn)
    marked = [k for k, face in enumerate(faces) if asked.relation == "marked" and is_question_mark(face)]
    others = _weighed([face for k, face in enumerate(faces) if k not in marked], asked)
    said = [*asked.labels, *asked.legend, *asked.faces, *asked.posed.values()]
    said += [name for text in asked.choices.values() for name in asked.spell(text) or ()]
    # The question's names need not be in sight, so none is `named`.
    naming = read_together(others, offered={*said, *map(str.upper, said)}, distinct=False)
    readings: list[Views] = []
    # On a net, names that run on without a gap are likelier. Views hide some faces, so that is no rival's merit here.
    costs = [sum(guess.cost for guess in reading) for reading in naming.readings]
    whole = [list(each) for each, cost in zip(naming.readings, costs, strict=True) if cost < costs[0] + ODDS.rival]
    for guesses in whole:
        for k in marked:
            guesses.insert(k, Guess(MARK, "symbol"))
        has_colours = 2 * sum(guess.sort == "colour" and guess.name != "grey" for guess in guesses) > len(guesses)
        views: Views = [{} for _ in figures]
        for (k, patch), guess in zip(places, guesses, strict=True):
            if name := "white" if guess.sort == "blank" and has_colours else guess.name:
                views[k][patch.face] = asked.name(name)
        readings += [views] * (views not in readings)
    is_clear = sum(map(len, readings[0])) == len(places) and _tell_apart(whole[0], faces)
    # A lone minus sign that nothing in the question bears out may be a stroke of a pen.
    is_clear &= sum(guess.name[:1] == "-" for guess in whole[0]) != 1 or any(name[:1] == "-" for name in said)
    return Named(readings, tuple(whole[0]), is_clear, naming.needs_ocr)


def unmarked(views: Views) -> Views:
    """Without the face that bears the question mark."""
    return [{face: name for face, name in view.items() if name != MARK} for view in views]


def bears_names(view: Figure) -> bool:
    """A quick look at one view, which spares reading patterns as if they were print."""
    faces = (Face(view, patch) for patch in view.readings[0].patches)
    return all(any(read().best.sort not in ("symbol", "picture") for read in face.ways) for face in faces)


def _one_name_a_colour(faces: list[Inscription], drawn: list[Face]) -> list[Inscription]:
    """A bluish face is not purple as well where a plainly different one is."""
    hues = {face.best.name: each.hue for face, each in zip(faces, drawn, strict=True) if face.best.sort == "colour"}

    def is_taken(guess: Guess, own: Face) -> bool:
        return guess.sort == "colour" and guess.name in hues and abs(hues[guess.name] - own.hue).max() > NAMES.hue

    return [
        replace(face, guesses=(face.best, *(guess for guess in face.guesses[1:] if not is_taken(guess, own))))
        for face, own in zip(faces, drawn, strict=True)
    ]


def _weighed(faces: list[Inscription], asked: Asked) -> list[Inscription]:
    labels, charge = set(asked.labels), NAMES.unlisted
    for usual in () if labels else USUAL_LABELS:
        if 3 * sum(face.best.name.casefold() in set(usual) for face in faces) > 2 * len(faces):
            labels, charge = set(usual), NAMES.stray

    def weighed(guess: Guess) -> Guess:
        return guess._replace(cost=guess.cost + charge * (asked.name(guess.name or "white") not in labels))

    return [replace(face, guesses=ranked(list(map(weighed, face.guesses)))) for face in faces] if labels else faces


def _tell_apart(guesses: list[Guess], faces: list[Inscription]) -> bool:
    """A filled circle and a hollow one have one name, and so have a red star and a blue."""
    read = [(guess, face) for guess, face in zip(guesses, faces, strict=True) if guess.name != MARK]
    looks = {(guess.name, face.is_hollow, face.ink) for guess, face in read if guess.sort == "symbol"}
    # Smudged pips pass for a symbol or a character.
    sorts = {_KINDRED.get(guess.sort, guess.sort) for guess, _ in read}
    is_legible = len(sorts) == 1 and all(guess.cost < NAMES.poor for guess, _ in read)
    # Names are compared in lower case, which would make one face of a and A.
    letters = {guess.name for guess, _ in read if guess.sort == "letter" and guess.name.lower() not in _ONE_SHAPE}
    has_twins = len(letters) > len(set(map(str.lower, letters)))
    is_distinct = not has_twins and len(looks) == len({look[0] for look in looks})
    return is_legible and is_distinct and not _is_blotted([face for _, face in read]) and not _is_struck(read)


def _is_blotted(faces: list[Inscription]) -> bool:
    """Whether one face has another ink than all the rest, which runs off it. What is left of a 5 may read as 3."""
    inks = Counter(face.ink for face in faces)
    return len(inks) == 2 and any(face.is_cut and inks[face.ink] == 1 for face in faces)


def _is_struck(read: list[tuple[Guess, Inscription]]) -> bool:
    """Whether one character reads poorly and is larger than the rest. With a stroke joined on, a 6 may read as 4."""
    sizes = [(guess, max(face.depth.shape)) for guess, face in read if face.depth is not None]
    printed = [
        (guess.cost, size) for guess, size in sizes if guess.sort in ("number", "letter") and len(guess.name) == 1
    ]
    usual, (poor, larger) = median_low([size for _, size in printed] or [0]), NAMES.struck
    return any(cost > poor and size > larger * usual for cost, size in printed)
