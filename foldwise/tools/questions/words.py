"""A sentence as words, each of a kind that `prompts/languages/words/en.toml` explains."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from foldwise.prompts.wording import Language

_LETTER = r"(?:(?![\u3040-\u9fff\uac00-\ud7af])[^\W\d_]|[\u0900-\u0963])"
_SPACED_UNIT = re.compile(rf"{_LETTER}+(?:'(?={_LETTER}))?|\d+|\S")
_UNSPACED_UNIT = re.compile(r"[a-z]+|[а-я]+|\d+|\S")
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
    """The longest entry of the vocabulary is taken at each place, unless it is a filler that strands what follows."""
    units = list((_SPACED_UNIT if language.spaced else _UNSPACED_UNIT).finditer(text))
    words, at = [], 0
    while at < len(units):
        entries = _entries(units, at, language)
        taken, kind = entries[0] if entries else (1, "")
        if len(entries) > 1 and kind in ("glue", "talk", "chat") and not language.spaced:
            taken, kind = next((each for each in entries if _goes_on(units, at + each[0], language)), entries[0])
        start, end = units[at].start(), units[at + taken - 1].end()
        if not kind or re.fullmatch(r"\([a-h]\)", text[max(start - 1, 0) : end + 1]):
            kind = _unlisted(text[start:end])
        words.append(Word(text[start:end], kind, start, end))
        at += taken
    return tuple(words)


def _entries(units: list[re.Match[str]], at: int, language: Language) -> list[tuple[int, str]]:
    """The length and kind of each that starts here, longest first."""
    phrase, found = "", []
    for length, unit in enumerate(units[at : at + _LONGEST[language.spaced]], 1):
        if unit[0] == "-" and phrase:
            continue
        is_apart = phrase and (language.spaced or (phrase[-1] + unit[0]).isascii())
        phrase += f" {unit[0]}" if is_apart else unit[0]
        if kind := language.vocabulary.get(phrase) or language.vocabulary.get(phrase.removesuffix("'")):
            found.append((length, kind))
    return found[::-1]


def _goes_on(units: list[re.Match[str]], at: int, language: Language) -> bool:
    return at == len(units) or _unlisted(units[at][0]) != "unknown" or bool(_entries(units, at, language))


def _unlisted(unit: str) -> str:
    if unit.isdigit():
        return "number"
    if re.fullmatch("[a-z]'?", unit):
        return "label"
    category = unicodedata.category(unit[0])[0]
    if category == "P" or unit in _LAYOUT:
        return "stop"
    return "mark" if category == "S" else "unknown"
