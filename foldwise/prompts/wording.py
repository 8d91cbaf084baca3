"""How each language words a question: the tables in `languages/`. `en.toml` explains every key."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

CAUSES = {
    "counting": "It asks for a count.",
    "arithmetic": "It needs arithmetic.",
    "removing": "It asks how to change the net, by adding, moving or removing a part.",
    "open_box": "It is about an open box, and only closed solids are folded.",
    "cutting": "It depends on where the solid is cut.",
    "path": "It asks whether a line joins up across faces.",
    "rule": "It sets a rule in words, about colours or patterns, that the options must obey.",
    "comparing": "It compares the options with each other, not with one net or solid.",
    "opposite": "It asks what is on an opposite face, and the writing on faces is not read.",
    "part": "It asks for a face, edge, corner or symbol, not for one of the figures.",
    "other_solid": "It is about a solid that is curved or not among those that are folded.",
    "other_puzzle": "It is another kind of puzzle than folding a net or viewing a stepped solid.",
    "naming": "Its choices are names of solids; give the net alone, with no question, to learn its solid.",
    "text_choices": "Its choices are text, not figures.",
}
"""Why a question is unsupported. The first that applies is given."""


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
