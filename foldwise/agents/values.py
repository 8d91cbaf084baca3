"""Holds a derived value against a puzzle's text choices."""

from collections.abc import Callable

from foldwise.prompts.phrasebooks import phrase
from foldwise.schema.candidate import ACCEPT, REJECT, Candidate, Finding
from foldwise.schema.case import Case
from foldwise.schema.reason import Reason, together
from foldwise.schema.value import Value, canonical, number_in
from foldwise.tools.questions.choices import Offered, is_either, offered, spelled_number, values_in

Spelling = Callable[[str], list[str] | None]
"""From a choice's text to its values, written as the family writes them. None if it is not understood."""
Answer = tuple[str, ...]

_WRONG = 2 * REJECT


def judge_choices(case: Case, spell: Spelling = values_in) -> list[Finding]:
    """Each choice becomes a candidate, but for "none of these", which the decision rule falls back on."""
    if case.value is None or not case.value.possible:
        return []
    choices, answers = offered(case.question, case.choices), _answers(case.value)
    texts = {label: text for label, text in choices.texts.items() if label != case.goal.none_label}
    meanings = {label: choices.meanings.get(label) for label in texts}
    said = {label: _values(text, meanings[label], spell, answers) for label, text in texts.items()}
    read = {label: values for label, values in said.items() if values}
    agreement = _agreement(case.value, answers, read, texts)
    has_undecided = "undecided" in meanings.values()
    is_open = len(answers) > 1 and not any(map(all, agreement.values()))
    is_all = "all" in meanings.values() and len(read) == len(texts) - 1 > 1 and all(map(all, agreement.values()))
    findings = []
    for label, text in texts.items():
        if meanings[label] == "undecided":
            findings.append(decided(label, is_open, Reason("choice_undecided" if is_open else "choice_decided")))
        elif is_all:
            fits = meanings[label] == "all"
            findings.append(decided(label, fits, Reason("choice_right" if fits else "choice_in_part", text=text)))
        elif meanings[label] == "all" and not all(map(any, agreement.values())):
            findings.append(decided(label, False, Reason("choice_wrong", text=text)))
        elif label in read:
            findings.append(_judged(label, text, agreement[label], has_undecided))
        else:
            evidence = Reason("choice_unread", text=text)
            findings.append(Finding(option=label, status="open", cost=REJECT - 0.01, evidence=evidence))
    case.candidates = {label: Candidate() for label in texts}
    if case.scene and not any(map(all, agreement.values())):
        is_unmatched = bool(texts) and not any(map(any, agreement.values()))
        doubt = _doubt_about_none(answers, read, is_open and has_undecided, spell) if is_unmatched else None
        if is_open and has_undecided and any(p.search(choices.stem.casefold()) for p in phrase("common", "tentative")):
            doubt = together(doubt, Reason("choices_tentative"))
        case.scene.doubt = together(case.scene.doubt, _doubt_about_pictures(case, choices, answers), doubt)
    return findings


def _arranged(value: Value, values: list[str] | Answer) -> Answer:
    written = tuple(map(canonical, values))
    return written if value.ordered else tuple(sorted(written))


def _answers(value: Value) -> list[Answer]:
    return list(dict.fromkeys(_arranged(value, values) for values in value.possible))


def _values(text: str, meaning: str | None, spell: Spelling, answers: list[Answer]) -> list[str] | None:
    if meaning is not None:
        return [meaning] if meaning in ("yes", "no") else None
    values = spell(text)
    # A word for a number may also be printed on a face.
    if values and all(number_in(each) is not None for answer in answers for each in answer):
        return [spelled_number(each) or each for each in values]
    return values


def _agreement(
    value: Value, answers: list[Answer], said: dict[str, list[str]], texts: dict[str, str]
) -> dict[str, list[bool]]:
    """For each choice, whether it is right under each possible answer."""
    written = {label: _arranged(value, values) for label, values in said.items()}
    # Beside "only 3 or 7", a choice that names just 3 is wrong.
    in_part = value.any_one and all(len(values) == 1 for values in written.values())
    agreement = {
        label: [values == answer or (in_part and values[0] in answer) for answer in answers]
        for label, values in written.items()
    }
    either = [k for k, values in written.items() if is_either(texts[k]) and {(v,) for v in values} == set(answers)]
    if either:  # "Either 2 or 5" is all that can be said, so "only 2" says too much.
        return {label: [label in either] * len(answers) for label in written}
    return agreement


def _judged(label: str, text: str, agrees: list[bool], has_undecided: bool) -> Finding:
    if all(agrees) or not any(agrees) or has_undecided:
        code = "choice_right" if all(agrees) else "choice_possible" if any(agrees) else "choice_wrong"
        return decided(label, all(agrees), Reason(code, text=text))
    cost = ACCEPT + (REJECT - ACCEPT) * (1 + agrees.index(True)) / (2 + len(agrees))
    return Finding(option=label, status="open", cost=cost, evidence=Reason("choice_possible", text=text))


def _doubt_about_none(
    answers: list[Answer], said: dict[str, list[str]], is_undecided: bool, spell: Spelling
) -> str | None:
    """No choice matches. That proves "none of these" only if none could be the answer in other words, or part of it."""
    written = {canonical(each) for values in said.values() for each in values}
    derived = {each for answer in answers for each in answer}
    sorts = {_sort_of(each) for each in written | derived}
    is_comparable = "word" not in sorts if spell is values_in else len(sorts) == 1 or "word" not in sorts
    is_comparable &= bool({*map(_sort_of, written)} & {*map(_sort_of, derived)})
    return None if is_comparable and not is_undecided and not written & derived else Reason("choices_unmatched")


def _sort_of(value: str) -> str:
    return "number" if number_in(value) is not None else "letter" if len(value) == 1 and value.isascii() else "word"


def _doubt_about_pictures(case: Case, choices: Offered, answers: list[Answer]) -> str | None:
    """A value cannot be held against options that are pictures, unless it is one of their labels."""
    labels = {*choices.pictured, *case.pictures.options, *(case.scene.options if case.scene else ())}
    is_label = not choices.texts and {*map(canonical, labels)} >= set(answers[0])
    return Reason("choices_pictured") if labels and not is_label else None


def decided(label: str, fits: bool, evidence: str) -> Finding:
    """An option that is proved right or wrong, with nothing in between."""
    return Finding(
        option=label, status="confirmed" if fits else "refuted", cost=0 if fits else _WRONG, evidence=evidence
    )
