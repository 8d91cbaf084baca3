"""English and Chinese. Results carry English sentences, so `zh.toml` is keyed by them, with their slots."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from markupsafe import Markup

LANGUAGES = ("en", "zh")
_LONGEST = 500
"""A longer text is none of ours, and is not worth matching."""
_SLOT = re.compile(r"\{(\w+)\}")
_LIST = re.compile(r"\w{1,2}(?:(?:, ?| and )\w{1,2})+")
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?=[A-Z0-9])")
_VERBATIM = ("name", "label")
"""Slots that hold the user's own text."""


def both(text: str) -> Markup:
    """The text in each language, escaped. The page's style shows one of the two."""
    translated = chinese(text)
    if translated == text:
        return Markup.escape(text)
    return Markup('<span class="en" lang="en">{}</span><span class="zh" lang="zh">{}</span>').format(text, translated)


def chinese(text: str) -> str:
    """Sentence by sentence. One that the catalogue lacks, such as a model's, stays as it is."""
    exact, _ = _catalogue()
    if text in exact:
        return exact[text]
    sentences = _SENTENCE_END.split(text)
    translated = [_translated(sentence) for sentence in sentences]
    if translated == sentences:
        return text
    return "".join(part if part.endswith(tuple("。！？")) else f"{part} " for part in translated).strip()


def _translated(text: str, is_slot: bool = False) -> str:
    exact, patterns = _catalogue()
    if text in exact:
        return exact[text]
    if is_slot and _LIST.fullmatch(text):
        return re.sub(r", ?| and ", "、", text)
    for pattern, wording in patterns if len(text) <= _LONGEST else ():
        # An entry such as "a {solid}" is a phrase of ours, not the start of anyone's sentence.
        if (is_slot or not pattern.pattern[0].islower()) and (match := pattern.fullmatch(text)):
            slots = match.groupdict()
            return wording.format(**slots | {k: _translated(v, True) for k, v in slots.items() if k not in _VERBATIM})
    return text


@cache
def _catalogue() -> tuple[dict[str, str], list[tuple[re.Pattern[str], str]]]:
    """The entries without slots, and those with them, most specific first."""
    table = tomllib.loads(files(__package__).joinpath("zh.toml").read_text("utf-8"))
    entries = {english: wording for section in table.values() for english, wording in section.items()}
    slotted = sorted(filter(_SLOT.search, entries), key=lambda english: -len(_SLOT.sub("", english)))
    exact = {english: wording for english, wording in entries.items() if not _SLOT.search(english)}
    return exact, [(_pattern(english), entries[english]) for english in slotted]


def _pattern(english: str) -> re.Pattern[str]:
    parts = _SLOT.split(english)
    return re.compile("".join(f"(?P<{part}>.+?)" if k % 2 else re.escape(part) for k, part in enumerate(parts)))
