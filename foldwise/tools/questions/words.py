"""A sentence as words, each of a kind that `prompts/languages/words/en.toml` explains."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from foldwise.prompts.wording import Language, languages

_LETTER = r"(?:(?![\u3040-\u9fff\uac00-\ud7af])[^\W\d_]|[\u0900-\u0963])"
_SPACED_UNIT = re.compile(rf"{_LETTER}+(?:'(?={_LETTER}))?|\d+|\S")
_UNSPACED_UNIT = re.compile(r"[a-z]+|\d+|\S")
_LONGEST = {True: 4, False: 8}
"""The most words, or characters where a language is not spaced, in one entry of a vocabulary."""
_LAYOUT = "|<>=~→"


class Word(NamedTuple):
    text: str
    kind: str
    """Beside the vocabulary's kinds: "label" for a lone letter, "stop" for punctuation, and "unknown"."""
    start: int
    end: int


@lru_cache(1024)
def words_of(text: str, language: Language) -> tuple[Word, ...]:
    """The longest entry of the vocabulary is taken at each place."""
    units = list((_SPACED_UNIT if language.spaced else _UNSPACED_UNIT).finditer(text))
    joint, words, at = " " if language.spaced else "", [], 0
    while at < len(units):
        start, phrase, kind, taken = units[at].start(), "", None, 1
        for length, unit in enumerate(units[at : at + _LONGEST[language.spaced]], 1):
            if unit[0] == "-" and phrase:
                continue
            phrase += joint + unit[0] if phrase else unit[0]
            if found := language.vocabulary.get(phrase) or language.vocabulary.get(phrase.removesuffix("'")):
                kind, taken = found, length
        end = units[at + taken - 1].end()
        if kind is None or re.fullmatch(r"\([a-h]\)", text[max(start - 1, 0) : end + 1]):
            kind = _borrowed(text[start:end], language) or _unlisted(text[start:end])
        words.append(Word(text[start:end], kind, start, end))
        at += taken
    return tuple(words)


def _borrowed(unit: str, language: Language) -> str | None:
    """English words for figures and folding turn up in other scripts, where they cannot be taken for another word."""
    if language.script == "a-z" or not re.fullmatch("[a-z]{3,20}", unit):
        return None
    kind = languages()["en"].vocabulary.get(unit)
    return kind if kind in ("figure", "option", "fit") else None


def _unlisted(unit: str) -> str:
    if unit.isdigit():
        return "number"
    if re.fullmatch("[a-z]'?", unit):
        return "label"
    category = unicodedata.category(unit[0])[0]
    if category == "P" or unit in _LAYOUT:
        return "stop"
    return "mark" if category == "S" else "unknown"
