"""Lines of printed text, and the part that each plays on a page."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from foldwise.prompts.wording import languages
from foldwise.tools.questions.choices import read_choices
from foldwise.tools.questions.text import plain, sentences, tidy

Box = tuple[int, int, int, int]
"""Left, top, right, bottom."""

_NUMBER = re.compile(
    r"(?:(?:q|question|puzzle|problem|item|exercise|no|pregunta|ejercicio|questao|exercice|aufgabe|第|例)\.? ?(\d{1,3})"
    r"(?!\d| ?(?:-|to|of|/) ?\d)[ 题.:,)]*|\(?(\d{1,3}) ?[.,):](?!\d(?!d))|(\d{1,3})(?= [^\W\d]|$))"
)
_LABEL = re.compile(r"[(\[]? ?([A-Za-z1-9]) ?[)\].:,、]{0,2}")
_CHOICE = re.compile(r"[(\[]?([A-Za-z])(?:[)\].:,、]{1,2} ?| )(.+)")


@dataclass(frozen=True)
class Line:
    text: str
    box: Box

    @property
    def height(self) -> int:
        return self.box[3] - self.box[1]

    @property
    def number(self) -> str | None:
        """The puzzle number that it starts with, as in "12." or "Question 12"."""
        match = _NUMBER.match(plain(tidy(self.text)))
        return match and match[match.lastindex or 0]

    @property
    def label(self) -> str | None:
        """The option label that is all of it, as in "(b)" or "③"."""
        text = unicodedata.normalize("NFKC", self.text).strip()
        match = _LABEL.fullmatch(re.sub(r"(?i)^(option|fig(ure)?\.?|shape|cube|net) (?=.)", "", text))
        return match and match[1].upper()

    @property
    def choice(self) -> tuple[str | None, str] | None:
        """Label and words of a choice such as "E. None of the above", whose label may be printed apart."""
        text = " ".join(unicodedata.normalize("NFKC", self.text).split())
        match = _CHOICE.fullmatch(text)
        for label, words in [(None, text), *([(match[1].upper(), match[2])] if match else [])]:
            if read_choices({"A": tidy(words)}).named.get("A") in ("none", "undecided", "all") and len(words) > 3:
                return label, words
        return None

    @property
    def heads_back_matter(self) -> bool:
        """Whether it is the heading of an answer key or the like."""
        text = plain(tidy(self.text))
        return any(language["back_matter"].match(text) for language in languages().values())

    def moved(self, right: int, down: int) -> "Line":
        left, top, far, bottom = self.box
        return Line(self.text, (left + right, top + down, far + right, bottom + down))


def is_question(text: str) -> bool:
    """Whether the words ask something about figures, unlike a title, a footer or a watermark."""
    said = sentences(tidy(text))
    asks = any(s.has("ask") or s.has("yes_no") or s.text.endswith("?") or "()" in s.text for s in said)
    return asks and mentions_figures(text)


def mentions_figures(text: str) -> bool:
    return any(sentence.has("subject") for sentence in sentences(tidy(text)))


def paragraphs(lines: Iterable[Line]) -> list[Line]:
    """Lines joined where one runs on in the next, from the top down. Labels stay apart."""
    blocks: list[list[Line]] = []
    for line in sorted(_joined_across(lines), key=lambda line: (line.box[1], line.box[0])):
        is_new = line.label or (line.number and not line.text[:1].islower() and len(line.text) > 12) or _is_choice(line)
        above = None if is_new else next((block for block in blocks[::-1] if _runs_on(block[-1], line)), None)
        if above:
            above.append(line)
        else:
            blocks.append([line])
    return [Line("\n".join(line.text for line in block), around(line.box for line in block)) for block in blocks]


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def middle(box: Box) -> complex:
    return complex(box[0] + box[2], box[1] + box[3]) / 2


def gap(first: Box, second: Box) -> complex:
    """How far apart two boxes are, across and down."""
    return complex(*(max(0, first[k] - second[k + 2], second[k] - first[k + 2]) for k in (0, 1)))


def _is_choice(line: Line) -> bool:
    return bool(line.choice and line.choice[0])


def _runs_on(upper: Line, lower: Line) -> bool:
    apart, size = gap(upper.box, lower.box), max(upper.height, lower.height)
    is_alike = min(upper.height, lower.height) > 0.55 * size
    return not upper.label and is_alike and not apart.real and apart.imag < 0.9 * size


def _joined_across(lines: Iterable[Line]) -> list[Line]:
    """A change of font, or a hanging number, breaks a line into pieces."""
    joined: list[Line] = []
    for line in sorted(lines, key=lambda line: line.box[0]):
        for k, start in enumerate(joined):
            size = max(start.height, line.height)
            is_level = abs((middle(start.box) - middle(line.box)).imag) < 0.45 * size
            hangs = start.number and len(start.text) < 13 and len(line.text) > 8
            if is_level and not line.label and gap(start.box, line.box).real < (4 if hangs else 1.2) * size:
                joined[k] = Line(f"{start.text} {line.text}", around([start.box, line.box]))
                break
        else:
            joined.append(line)
    return joined
