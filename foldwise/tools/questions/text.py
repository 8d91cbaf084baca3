"""Text as it is pasted, to plain sentences that each know their language."""

import html
import re
import unicodedata
from dataclasses import dataclass

from foldwise.prompts.wording import Language, languages

_CIRCLED = {ord(first) + k: f" #{k + 1} " for first in "①⑴❶➀➊" for k in range(9)}
_PUNCTUATION = str.maketrans("’‘`´“”–—、【】", "''''\"\"--,()") | {ord("。"): ". "}
_MARKUP = re.compile(r"</?[A-Za-z|][^<>]{0,200}>|!\[[^\]]{0,80}\]\([^)]{0,300}\)|\[(?i:image|img|figure) ?\d{0,2}\]")
_DECORATION = re.compile(r"\\[A-Za-z]{1,20}|[\\${}*#](?![1-9] )|(?<!_)_{1,2}(?!_)")
_BLANK = re.compile(r"\( {0,20}\)|_{3,}|\( {0,5}(?=\n|$)")
_BREAK = re.compile(r"(?<=[?!;])|(?<=\.)(?=\s|[A-Z][a-z]|[^\x00-\x7f])|\n\s*\n|\n(?=[A-Z][a-z])")
_ABBREVIATION = re.compile(r"\b(figs?|e\.g|i\.e|etc|abb)\.", re.IGNORECASE)
_GAP_IN_CHINESE = re.compile(r"(?<=[\u4e00-\u9fff]) (?=[\u4e00-\u9fff0-9])|(?<=[0-9]) (?=[\u4e00-\u9fff])")
_KANA = re.compile(r"[\u3041-\u30ff]")


@dataclass(frozen=True)
class Sentence:
    text: str
    language: Language

    def has(self, key: str) -> re.Match[str] | None:
        return self.language[key].search(self.text)

    def without(self, key: str) -> "Sentence":
        return Sentence(" ".join(self.language[key].sub(" ", self.text).split()), self.language)

    def numbers(self, key: str) -> list[int]:
        """The first number inside each match."""
        values = self.language.numbers | {str(digit): digit for digit in range(1, 10)}
        words = (re.findall(r"[a-z]+|.", match[0]) for match in self.language[key].finditer(self.text))
        return [next(values[word] for word in phrase if word in values) for phrase in words]


def tidy(text: str) -> str:
    """Without markup, accents or typographic variants. Case and line breaks stay."""
    text = _MARKUP.sub(" ", html.unescape(re.sub(r"&#\d{8,}", " ", text)))
    text = unicodedata.normalize("NFKD", text.translate(_CIRCLED).translate(_PUNCTUATION))
    text = "".join(letter for letter in text if unicodedata.category(letter) not in ("Mn", "Cf", "Cs"))
    for language in languages().values():
        text = text.translate(language.variants)
    text = re.sub(r"(?<=[a-z])-\n(?=[a-z])", "", "\n".join(text.splitlines()))
    return _BLANK.sub("()", _DECORATION.sub("", text))


def plain(text: str) -> str:
    """Tidy text as the tables expect it."""
    text = " ".join(text.casefold().split()).replace("can't", "cannot").replace("won't", "will not")
    return _GAP_IN_CHINESE.sub("", re.sub(r"n't\b", " not", text))


def sentences(text: str) -> list[Sentence]:
    """The sentences of tidy text. There are none in a language that has no table."""
    usual = _language(plain(text))
    if usual is None and len(text.split()) == 1:
        usual = languages()["en"] if text.isascii() else None
    if usual is None or len(_KANA.findall(text)) > 3:
        return []
    parts = filter(None, map(plain, _BREAK.split(_ABBREVIATION.sub(r"\1", text))))
    return [Sentence(part, _language(part, usual) or usual) for part in parts]


def _language(text: str, usual: Language | None = None) -> Language | None:
    scores = {language: len(language["markers"].findall(text)) for language in languages().values()}
    # One word that another language shares does not take a sentence out of the language of its text.
    leads = {language: score + 1.5 * (language is usual and score > 0) for language, score in scores.items()}
    best = max(leads, key=leads.__getitem__)
    return best if scores[best] else None
