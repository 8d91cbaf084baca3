"""How each language words a question: the tables in `languages/`. `en.toml` explains every key."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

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


class Language:
    """One table. Its patterns are compiled when first used."""

    def __init__(self, table: dict[str, Any]) -> None:
        self._table = table
        self._patterns: dict[str, re.Pattern[str]] = {}
        self.numbers: dict[str, int] = table["numbers"]
        self.positions: dict[str, int] = table["positions"]
        self.solids: list[str] = list(table["solids"])
        self.variants: dict[int, int] = str.maketrans(*table.get("variants", ("", "")))

    def __getitem__(self, key: str) -> re.Pattern[str]:
        """One pattern for all the phrases under a dotted key. It matches nothing where the table has none."""
        if key not in self._patterns:
            *sections, name = key.split(".")
            phrases = (self._table[sections[0]] if sections else self._table).get(name)
            either = re.sub(r"<([a-z]+)>", self._term, "|".join(phrases)) if phrases else "(?!)"
            self._patterns[key] = re.compile(rf"(?<![a-z])(?:{either})(?![a-z])" if self._table["spaced"] else either)
        return self._patterns[key]

    def _term(self, match: re.Match[str]) -> str:
        if match[1] == "number":
            return f"(?:{'|'.join(self.numbers)}|(?<![0-9#])[1-9](?![0-9]))"
        return f"(?:{self._table['terms'][match[1]]})"


@cache
def languages() -> dict[str, Language]:
    """By code, with English first, so that it wins a tie."""
    tables = {
        file.name.removesuffix(".toml"): tomllib.loads(file.read_text("utf-8-sig"))
        for file in files("foldwise.prompts").joinpath("languages").iterdir()
        if file.name.endswith(".toml")
    }
    return {code: Language(tables[code]) for code in sorted(tables, key=lambda code: (code != "en", code))}
