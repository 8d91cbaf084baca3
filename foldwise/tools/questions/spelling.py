"""Mends slips of typing and of text recognition. What could be a negation or a condition is never made harmless."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from string import ascii_lowercase

from foldwise.prompts.wording import Language

_HARMLESS = ("glue", "chat", "which", "figure", "option", "fit")
_FILLERS = ("glue", "chat", "talk")
_GUARDED = ("not", "matters", "mark", "relation")
_NEGATING = re.compile(r"не|a|i[lmnr]|un|non|d[ei]s|miss?|out|off|s|sin|tak|no")
"""Words that, written together with the next, may be a prefix that reverses it."""
_LOOKALIKES = [
    *(("0", "o"), ("1", "l"), ("1", "i"), ("5", "s"), ("i", "l"), ("l", "i")),
    *(("c", "e"), ("rn", "m"), ("vv", "w"), ("li", "h"), ("cl", "d"), ("rm", "nn"), ("l", "t")),
]
_WORD = re.compile(r"""(?<![\w'])(?!(?<=")\w{1,80}")[a-zа-я015]{3,80}(?![\w'])""")
"""One that stands alone in quotes is printed on a face, and may be any word."""
_CYRILLIC = "абвгдежзиклмнопрстуфхцчшщъыьэюя"
_VOWELS = "aeiouаеиоуыяю"
_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm", "csz", "ck", "bv", "iy")
"""Neighbours on a keyboard, and letters that sound alike."""
_SHORTEST = 4
"""Of a mistyped word. Shorter ones are one slip from too many others."""
_SHORTEST_MISSPELT = 6
"""Of a word with a wrong or spare letter."""
_LONGEST = 16


def mended(text: str, language: Language) -> str:
    if not language.spaced or language.letters not in ("a-z", "а-я"):
        return text
    return _WORD.sub(lambda match: _mend(match[0], language), text)


@lru_cache(4096)
def _mend(word: str, language: Language) -> str:
    known = language.vocabulary
    if word in known or word.isdigit():
        return word
    if len(word) > _LONGEST:
        return _parted(word, language) or word
    misread = sorted({form for form in _misreadings(word) if form in known})
    slips = sorted({form for form in _finger_slips(word) if form in known})
    meant = misread or slips or sorted({form for form in _mistypings(word) if form in known})
    kinds = {known[form] for form in meant}
    if kinds == {"not"}:
        is_close_call = any(known.get(form) == "fit" for form in _edits(word))
        return next((form for form in meant if language["often_mistyped"].fullmatch(form) and not is_close_call), word)
    if len(meant) == 1 and meant == slips and "not" not in kinds and not nearly_negates(word, language):
        return meant[0]
    if kinds and (not kinds <= {*_HARMLESS, "talk"} or any(known.get(form) in _GUARDED for form in _edits(word))):
        return word
    if not misread and not slips:
        # Many real words are one consonant from a filler.
        meant = [form for form in meant if known[form] not in _FILLERS or _consonants(form) == _consonants(word)]
    if meant:
        return min(meant, key=lambda form: (known[form] == "talk", len(form)))
    parted = _parted(word, language) or word
    hides_negation = "not" not in map(known.get, parted.split()) and nearly_negates(word, language)
    return word if hides_negation else parted


def nearly_negates(word: str, language: Language) -> bool:
    """As "ampossible" does, though it spells two harmless words."""
    return len(word) <= _LONGEST and any(language.vocabulary.get(form) == "not" for form in _edits(word))


def _misreadings(word: str) -> Iterator[str]:
    for seen, printed in _LOOKALIKES:
        yield word.replace(seen, printed)
        for match in re.finditer(seen, word):
            yield word[: match.start()] + printed + word[match.end() :]


def _finger_slips(word: str) -> Iterator[str]:
    """Two letters that have changed places, or one that is doubled or held down. These seldom spell a real word."""
    yield from (re.sub(r"(.)\1\1+", kept, word) for kept in (r"\1", r"\1\1"))
    for k in range(1, len(word)):
        head, letter, tail = word[:k], word[k], word[k + 1 :]
        yield head + tail[:1] + letter + tail[1:]
        if letter == head[-1] and len(word) >= _SHORTEST:
            yield head + tail


def _mistypings(word: str) -> Iterator[str]:
    """The first letter is trusted, since a prefix can reverse a word."""
    for k in range(1, len(word) if len(word) >= _SHORTEST else 0):
        head, letter, tail = word[:k], word[k], word[k + 1 :]
        yield from (head + dropped + letter + tail for dropped in _alphabet(word))
        near = [row[max(row.index(letter) - 1, 0) : row.index(letter) + 2] for row in _KEY_ROWS if letter in row]
        yield from (head + other + tail for other in "".join(near))
        if len(word) >= _SHORTEST_MISSPELT:
            yield from (head + vowel + tail for vowel in _VOWELS if letter in _VOWELS)
            if tail and len(word) > _SHORTEST_MISSPELT:
                yield head + tail
        if not tail:
            yield from (word + dropped for dropped in _alphabet(word))


def _consonants(word: str) -> list[str]:
    return [letter for letter, _ in groupby(word) if letter not in _VOWELS]


def _alphabet(word: str) -> str:
    return ascii_lowercase if word.isascii() else _CYRILLIC


def _edits(word: str) -> Iterator[str]:
    """Every word that differs by one letter, or by two that have changed places."""
    for k in range(len(word) + 1):
        yield word[:k] + word[k + 1 :]
        yield word[:k] + word[k + 1 : k + 2] + word[k : k + 1] + word[k + 2 :]
        for letter in _alphabet(word):
            yield word[:k] + letter + word[k:]
            yield word[:k] + letter + word[k + 1 :]


def _parted(run: str, language: Language) -> str | None:
    """Words that have lost their spaces, as the fewest that spell them."""
    known = language.vocabulary
    best: dict[int, list[str]] = {0: []}
    for end in range(1, len(run) + 1):
        starts = (start for start in range(max(end - _LONGEST, 0), end) if start in best and run[start:end] in known)
        if ways := [[*best[start], run[start:end]] for start in starts]:
            best[end] = min(ways, key=len)
    parts = best.get(len(run))
    if not parts or any(len(part) == 1 and part != "a" for part in parts) or len(parts[-1]) == 1:
        return None
    kinds = [known[part] for part in parts]
    prefixed = [kind for part, kind in zip(parts, kinds[1:], strict=False) if _NEGATING.fullmatch(part)]
    if any(kind == "not" and not language["often_mistyped"].fullmatch(p) for p, kind in zip(parts, kinds, strict=True)):
        return None
    if "fit" in prefixed or _NEGATING.fullmatch(parts[0]) or not {"figure", "fit", "which", "not"} & set(kinds):
        return None
    return " ".join(parts)
