"""The text that a trained policy reads and writes.

A question is one line: `A.top left heading`, or `A.top left compare_heading B`. The remaining options are
lettered by position, so a policy never meets a puzzle's own labels.
"""

import json
import re
from collections.abc import Iterable
from functools import lru_cache
from operator import itemgetter
from string import ascii_uppercase

from foldwise.agents.geometry.clues import turned_differently
from foldwise.agents.model.thoughts import after_thoughts
from foldwise.prompts.model import prompt
from foldwise.prompts.templates import valid_questions
from foldwise.schema.case import Case
from foldwise.schema.checklist import Question
from foldwise.schema.clue import Clues, Difference, FaceClue

Message = dict[str, str]

FORMAT = 2
"""The newest prompt. A policy is always given the one that it was trained on, so no prompt may ever change."""

_QUESTION = re.compile(r"(?:[-*•]|\d{1,3}[.)])?[ \t`]*([A-Z])\.(\w+)[ \t]+(\w+)[ \t]+(\w+)(?:[ \t]+([A-Z]))?[ \t`.,;]*")


def policy_messages(case: Case, version: int = FORMAT) -> list[Message]:
    system, state = prompt(f"policy_{version}"), state_text(case) if version > 1 else _first_state_text(case)
    return [{"role": "system", "content": system}, {"role": "user", "content": state}]


def state_text(case: Case) -> str:
    """The remaining options, their clues and the earlier questions. Nothing else of the case."""
    letters, differences = _letters(case), _differences(case)
    turns = list(filter(_is_turn, differences))
    lines = [line for label in letters for line in _option_lines(case, label, turns)]
    return "\n".join(lines + [_differ_line(each, letters) for each in differences if each not in turns])


def _option_lines(case: Case, label: str, turns: list[Difference]) -> list[str]:
    """The most disputed face comes first, and those that have been asked about or cannot turn come last."""
    letters, ranked = _letters(case), []
    for face in (case.clues or Clues()).options.get(label, []):
        asked = [q for q in case.asked if (q.option, q.face) == (label, face.name) and q.other in (None, *letters)]
        disputes = (each.options for each in turns if label in each.options and each.net_faces[0] == face.net_face)
        rivals = sorted({letters[other] for options in disputes for other in options if other != label})
        words = [f"{letters[label]}.{_word(face.name)}", face.texture, *["still"] * (not face.directional)]
        words += [_quoted(face.description), *_edges(face), *["vs"] * bool(rivals), *rivals]
        words += ["asked", *(_question_tail(question, letters) for question in asked)] if asked else []
        ranked.append(((len(asked), not face.directional, -len(rivals)), " ".join(words)))
    return [line for _, line in sorted(ranked, key=itemgetter(0))]


def _first_state_text(case: Case) -> str:
    letters, clues = _letters(case), case.clues or Clues()
    lines = [_face_line(letter, face) for label, letter in letters.items() for face in clues.options.get(label, [])]
    lines += [_differ_line(difference, letters) for difference in _differences(case)]
    if asked := checklist_text(case, case.asked):
        lines += ["asked", asked]
    return "\n".join(lines)


def checklist_text(case: Case, questions: Iterable[Question]) -> str:
    """Those of the questions that are about remaining options."""
    letters = _letters(case)
    return "\n".join(
        f"{letters[q.option]}.{_word(q.face)} {_question_tail(q, letters)}"
        for q in questions
        if q.option in letters and (q.other is None or q.other in letters)
    )


def written_lines(text: str) -> list[str]:
    return [line for line in map(str.strip, after_thoughts(text).splitlines()) if line]


def read_checklist(case: Case, text: str) -> list[Question]:
    """The lines that have a question's form. Whether the clues bear them out is for the graph to say."""
    labels = {letter: label for label, letter in _letters(case).items()}
    faces = (case.clues or Clues()).options
    names = {_word(name): name for option in faces.values() for face in option for name in (face.name, *face.edges)}
    questions = []
    for line in written_lines(text):
        match = _QUESTION.fullmatch(line) if len(line) <= 200 else None
        if match and match[1] in labels and (match[5] is None or match[5] in labels):
            face, neighbour = (names.get(word, word) for word in match.group(2, 3))
            option, other = labels[match[1]], labels[match[5]] if match[5] else None
            questions.append(Question(template=match[4], option=option, face=face, neighbour=neighbour, other=other))
    return questions


def open_questions(case: Case) -> list[Question]:
    """Every valid question about the remaining options that has not been asked."""
    asked, remaining = set(case.asked), {*case.remaining, None}
    valid = valid_questions(case.clues or Clues())
    return [q for q in valid if q.option in remaining and q.other in remaining and q not in asked]


def _letters(case: Case) -> dict[str, str]:
    return dict(zip(case.remaining, ascii_uppercase, strict=False))


def _question_tail(question: Question, letters: dict[str, str]) -> str:
    other = [letters[question.other]] if question.other else []
    return " ".join([_word(question.neighbour), question.template, *other])


def _differences(case: Case) -> list[Difference]:
    return [each for each in (case.clues or Clues()).differences if set(each.options) <= _letters(case).keys()]


def _is_turn(difference: Difference) -> bool:
    """Whether it says no more than that a face is turned, as geometry's all do."""
    return len(difference.net_faces) == 2 and difference.description == turned_differently(*difference.net_faces)


def _differ_line(difference: Difference, letters: dict[str, str]) -> str:
    named = [*map(letters.__getitem__, difference.options), *(f"#{face}" for face in difference.net_faces)]
    return " ".join(["differ", *named, _quoted(difference.description)])


def _face_line(letter: str, face: FaceClue) -> str:
    words = [face.texture, "directional" if face.directional else "unchanging", f"#{face.net_face or '?'}"]
    return " ".join([f"{letter}.{_word(face.name)}", *words, _quoted(face.description), *_edges(face)])


def _edges(face: FaceClue) -> list[str]:
    return [f"{_word(name)}:{_word(relation)}" for name, relation in face.edges.items()]


@lru_cache(maxsize=256)
def _word(text: str) -> str:
    return re.sub(r"\W+", "_", text) or "_"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
