"""The default checklist policy. It reads only the clues, as a trained policy does."""

from collections.abc import Iterator
from functools import lru_cache
from operator import itemgetter

from foldwise.agents.geometry.parameters import ZONES
from foldwise.prompts.templates import Template, templates
from foldwise.schema.case import Case
from foldwise.schema.checklist import Question
from foldwise.schema.clue import Clues, FaceClue

QUESTIONS_PER_OPTION = 2
"""The longest checklist that the paper's structural reward allows."""
_SHARE_SEEN = {"whole": 1.0, "near": 0.6, "far": 0.6, "seam": 0.5, "corner": 0.4, "rim": 0.4}
_Rated = tuple[Question, float]
_question = lru_cache(maxsize=1024)(Question)
"""Puzzle after puzzle weighs the same few hundred, and they are frozen."""


class HeuristicChecklistWriter:
    """Asks the widest question that suits each face, starting with faces whose turn shows and is disputed."""

    def write_checklist(self, case: Case) -> list[Question]:
        clues = case.clues or Clues()
        checklist: list[Question] = []
        for option in case.remaining:
            earlier, own = [question for question in case.asked if question.option == option], list[Question]()
            suited = [(face, list(_suited(option, face))) for face in clues.options.get(option, []) if face.directional]
            disputed = _disputed(option, clues)
            for _ in range(QUESTIONS_PER_OPTION):
                worths = _worths(suited, disputed, earlier + own)
                values = [(self.value(case, question, worth), question) for question, worth in worths]
                value, best = max(values, key=itemgetter(0), default=(0, None))
                # The structural reward wants one question about each option, whatever it is worth.
                if best and (value > 0 or not own):
                    own.append(best)
            checklist += own
        return checklist

    def value(self, case: Case, question: Question, worth: float) -> float:
        """What a question is ranked by. `worth` is 1 if it shows all of an ordinary face."""
        return worth


def _disputed(option: str, clues: Clues) -> set[int]:
    return {face for each in clues.differences if option in each.options for face in each.net_faces[:1]}


def _suited(option: str, face: FaceClue) -> Iterator[_Rated]:
    for name, template in templates().items():
        if face.texture in template.textures and not template.compares:
            for neighbour in face.edges:
                question = _question(template=name, option=option, face=face.name, neighbour=neighbour)
                yield question, _worth(template, face, neighbour)


def _worths(suited: list[tuple[FaceClue, list[_Rated]]], disputed: set[int], asked: list[Question]) -> Iterator[_Rated]:
    """Of those that are still worth asking."""
    for face, rated in suited:
        before = [question for question in asked if question.face == face.name and question.template in templates()]
        if any(t.zone == "whole" and t.looks_at == "all" for t in (templates()[q.template] for q in before)):
            continue
        urgency = (ZONES.disputed if face.net_face in disputed else 1.0) / (1 + 2 * len(before))
        yield from ((each, urgency * worth) for each, worth in rated if not (before and _covered(each, before)))


def _worth(template: Template, face: FaceClue, neighbour: str) -> float:
    lines = 0.9 if face.texture == "linear" else 0.7
    aspect = {"all": 1.0, "lines": lines, "tones": 0.65, "shading": 0.2}[template.looks_at]
    return _SHARE_SEEN[template.zone] * aspect * (ZONES.touching if face.edges[neighbour] == "touches" else 1.0)


def _covered(question: Question, before: list[Question]) -> bool:
    """By those on the same face. A question about the whole face gives the same answer from any edge."""
    whole = templates()[question.template].zone == "whole"
    return any(q.template == question.template and (whole or q.neighbour == question.neighbour) for q in before)
