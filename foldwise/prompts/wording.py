"""How each language words a question: the tables in `languages/`. The English ones explain every key."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any

from propcache import cached_property

CAUSES = (
    "counting",
    "arithmetic",
    "removing",
    "open_box",
    "cutting",
    "path",
    "rule",
    "comparing",
    "opposite",
    "part",
    "other_solid",
    "other_puzzle",
    "naming",
    "text_choices",
)
"""Why a question is unsupported: each is the reason `asks_<cause>`. The first that applies is given."""
_MILD_KINDS = ("talk", "chat", "glue", "then", "must", "which", "option", "figure", "fit")
_ACCENT = re.compile("[\u0300-\u036f\u093c]")


def unaccented(text: str) -> str:
    """Marks that make another letter, as in kana and Hindi vowels, stay."""
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text))).replace("đ", "d")


class Language:
    """An entry of `index.toml`. Its tables are read, and its patterns compiled, when first used."""

    def __init__(self, code: str, entry: dict[str, Any]) -> None:
        self.code: str = entry.get("tables", code)
        self.letters: str = entry.get("letters", "a-z")
        self.script: str = entry.get("script", self.letters)
        self.spaced: bool = entry.get("spaced", True)
        self.verb_last: bool = entry.get("verb_last", False)
        self.markers = frozenset(entry.get("markers", "").split())
        self.weight: float = entry.get("weight", 0.5)
        self._keeps_accents: bool = entry.get("accents", False)
        self._patterns: dict[str, re.Pattern[str]] = {}

    def __getitem__(self, key: str) -> re.Pattern[str]:
        """One pattern for all the phrases under a dotted key. It matches nothing where the table has none."""
        if key not in self._patterns:
            self._patterns[key] = re.compile(self._source(key))
        return self._patterns[key]

    def _source(self, key: str) -> str:
        *sections, name = key.split(".")
        phrases = (self._table.get(sections[0], {}) if sections else self._table).get(name)
        phrases = ["<number>"] if key == "numeral" else phrases
        either = re.sub(r"<([a-z]+)>", self._term, "|".join(phrases)) if phrases else "(?!)"
        return rf"(?<![{self.letters}])(?:{either})(?![{self.letters}])" if self.spaced else either

    def spell(self, text: str) -> str:
        """Lower-case text in the letters that the tables use."""
        return (text if self._keeps_accents else unaccented(text)).translate(self._variants)

    @property
    def numbers(self) -> dict[str, int]:
        return dict(self._table["numbers"])

    @property
    def positions(self) -> dict[str, int]:
        return dict(self._table.get("positions", {}))

    @property
    def solids(self) -> list[str]:
        return list(self._table["solids"])

    @cached_property
    def vocabulary(self) -> dict[str, str]:
        """The kind of each word. A form that is written out outranks one that comes from an ending."""
        lists = {kind: self.spell(text).split() for kind, text in _read("words", f"{self.code}.toml").items()}
        endings = ["", *lists.pop("endings", [])]
        inflected: dict[str, str] = {}
        written = dict.fromkeys(self.numbers, "number")
        for kind, entries in lists.items():
            for entry in entries:
                if entry.endswith("~"):
                    inflected |= {form + ending: kind for form in _forms(entry[:-1]) for ending in endings}
                else:
                    written |= dict.fromkeys(_forms(entry), kind)
        return inflected | written

    @cached_property
    def _table(self) -> dict[str, Any]:
        return _read(f"{self.code}.toml", accents=self._keeps_accents)

    @cached_property
    def _variants(self) -> dict[int, int]:
        return str.maketrans(*self._table.get("variants", ("", "")))

    def _term(self, match: re.Match[str]) -> str:
        if match[1] == "number":
            return f"(?:{'|'.join(self.numbers)}|(?<![0-9#])[1-9](?![0-9]))"
        return f"(?:{self._table['terms'][match[1]]})"


class Mixture(Language):
    """Two languages in one sentence. The phrases of both apply, and a word that they share has its graver kind."""

    def __init__(self, host: Language, guest: Language) -> None:
        entry = {"letters": host.letters, "spaced": host.spaced and guest.spaced, "verb_last": host.verb_last}
        super().__init__(f"{host.code}+{guest.code}", entry | {"accents": host._keeps_accents})
        self._host, self._guest = host, guest

    def _source(self, key: str) -> str:
        return f"{self._host._source(key)}|{self._guest._source(key)}"

    @cached_property
    def vocabulary(self) -> dict[str, str]:
        host, guest = self._host.vocabulary, self._guest.vocabulary
        shared = {word: max(host[word], guest[word], key=_gravity) for word in host.keys() & guest.keys()}
        return host | guest | shared

    @cached_property
    def _table(self) -> dict[str, Any]:
        host, guest = self._host._table, self._guest._table
        return (
            guest | host | {key: host.get(key, {}) | guest.get(key, {}) for key in ("numbers", "positions", "solids")}
        )


def _gravity(kind: str) -> int:
    return _MILD_KINDS.index(kind) if kind in _MILD_KINDS else len(_MILD_KINDS) + (kind == "not")


@cache
def mixture(host: Language, guest: Language) -> Language:
    return Mixture(host, guest)


def _forms(entry: str) -> list[str]:
    """From "cut(|s)_out" come "cut out" and "cuts out"."""
    pieces = re.split(r"[()]", entry.replace("_", " "))
    return ["".join(choice) for choice in product(*(piece.split("|") for piece in pieces))]


def _read(*path: str, accents: bool = True) -> dict[str, Any]:
    text = files("foldwise.prompts").joinpath("languages", *path).read_text("utf-8-sig")
    return tomllib.loads(text if accents else unaccented(text))


@cache
def languages() -> dict[str, Language]:
    """By code, in the order that settles a tie."""
    return {code: Language(code, entry) for code, entry in _read("index.toml").items()}
