"""Lines of printed text, and the part that each plays on a page."""

import re
import unicodedata
from collections.abc import Iterable
from string import ascii_uppercase

from foldwise.prompts.phrasebooks import phrase
from foldwise.prompts.wording import languages
from foldwise.schema.page import UNREAD, Line
from foldwise.schema.puzzle import MAX_TEXT_CHARACTERS
from foldwise.tools.geometry.boxes import around, gap, middle
from foldwise.tools.questions import parse_question
from foldwise.tools.questions.choices import read_choices
from foldwise.tools.questions.text import plain, sentences, tidy
from foldwise.tools.vision.page.listed import listed_choices, listed_in, with_values_joined
from foldwise.tools.vision.page.parameters import LAYER, TEXT

_NUMBER = re.compile(
    r"(?:(?:q|question|puzzle|problem|item|exercise|no|pregunta|ejercicio|questao|exercice|aufgabe|第|例)\.? ?(\d{1,3})"
    r"(?!\d| ?(?:-|to|of|/) ?\d)[ 题.:,)]*|\(?(\d{1,3}) ?[.,):](?!\d(?!d))|(\d{1,3})(?= [^\W\d]|$))"
)
_HAN_BREAK = re.compile(r"(?<=[\u2e80-\u9fff\uff00-\uffef])\s+(?=[\u2e80-\u9fff\uff00-\uffef])")
"""Chinese has no spaces, wherever a line was broken."""
_CHOICE = re.compile(r"[(\[]?([A-Za-z])(?:[)\].:,、]{1,2} ?| )(.+)")


def number_of(line: Line | None) -> str | None:
    """The puzzle number that it starts with, as in "12." or "Question 12"."""
    match = _NUMBER.match(plain(tidy(line.text))) if line and not listed_in(line) else None
    return match and match[match.lastindex or 0]


def choice_of(line: Line) -> tuple[str | None, str] | None:
    """Label and words of a choice such as "E. None of the above", whose label may be printed apart."""
    text = " ".join(unicodedata.normalize("NFKC", line.text).split())
    match = _CHOICE.fullmatch(text)
    for label, words in [(None, text), *([(match[1].upper(), match[2])] if match else [])]:
        if read_choices({"A": tidy(words)}).named.get("A") in ("none", "undecided", "all") and len(words) > 3:
            return label, words
    return None


def choices_in(lines: list[Line]) -> dict[str, str]:
    """Choices in words, under the label printed with them or beside them."""
    choices, labels = {}, [line for line in lines if line.label]
    for line in lines:
        if (choice := choice_of(line)) is None:
            continue
        label, words = choice
        if label is None and labels:
            nearest = min(labels, key=lambda mark: abs(gap(mark.box, line.box)))
            is_near = abs(gap(nearest.box, line.box)) < TEXT.hanging * max(line.height, nearest.height)
            label = nearest.label if is_near else None
        if label and label.isdigit():
            label = ascii_uppercase[int(label) - 1]
        if label:
            choices[label] = " ".join(words.split())
    return choices | listed_choices(lines)


def is_choice(line: Line) -> bool:
    return bool(choice_of(line) or listed_in(line))


def is_back_matter(lines: list[Line]) -> bool:
    """Whether a page is an answer key or the like. Judged by its title, which a running head may precede."""
    titles = [plain(tidy(line.text)) for line in sorted(lines, key=lambda line: line.box[1])[:3]]
    return any(language["back_matter"].match(title) for title in titles for language in languages().values())


def is_question(text: str) -> bool:
    """Whether the words ask something about figures, unlike a title, a footer or a watermark."""
    said = sentences(tidy(text))
    asks = any(s.has("ask") or s.has("yes_no") or s.text.endswith("?") or "()" in s.text for s in said)
    return asks and mentions_figures(text)


def mentions_figures(text: str) -> bool:
    said, others = sentences(tidy(text)), phrase("common", "subject")
    return any(each.has("subject") or any(other.search(each.text) for other in others) for each in said)


def question_of(lines: Iterable[Line]) -> str:
    """The paragraphs that ask, that say something about the figures which changes the goal, or that may do either."""
    lines = list(lines)
    listed = [line for line in lines if listed_in(line)] if listed_choices(lines) else []
    prose = [line.text for line in lines if not line.label and not choice_of(line) and line not in listed]
    texts = [" ".join(_HAN_BREAK.sub("", text).split()) for text in prose if _tells(text)]
    legible = dict.fromkeys(UNREAD if 3 * text.count(UNREAD) > len(text) else text for text in texts)
    return "\n\n".join(legible)[:MAX_TEXT_CHARACTERS]


def _tells(text: str) -> bool:
    if UNREAD in text and len(text) > LAYER.sentence:
        return True
    return len(text) < MAX_TEXT_CHARACTERS and (is_question(text) or _is_premise(text))


def _is_premise(text: str) -> bool:
    goal = parse_question(text)
    is_sentence = text.rstrip().endswith((".", "。", ":", "："))
    return len(text.encode()) > TEXT.premise and (
        goal.inside or goal.polarity == "cannot" or (is_sentence and mentions_figures(text))
    )


def paragraphs(lines: Iterable[Line]) -> list[Line]:
    """Lines joined where one runs on in the next, from the top down. Labels stay apart."""
    blocks: list[list[Line]] = []
    for line in sorted(_joined_across(with_values_joined(lines)), key=lambda line: (line.box[1], line.box[0])):
        opens = number_of(line) and not line.text[:1].islower() and len(line.text) > TEXT.number
        is_new = line.label or opens or listed_in(line) or ((choice := choice_of(line)) and choice[0])
        above = None if is_new else next((block for block in blocks[::-1] if _runs_on(block[-1], line)), None)
        if above:
            above.append(line)
        else:
            blocks.append([line])
    return [Line("\n".join(line.text for line in block), around(line.box for line in block)) for block in blocks]


def _runs_on(upper: Line, lower: Line) -> bool:
    apart, size = gap(upper.box, lower.box), max(upper.height, lower.height)
    is_alike = min(upper.height, lower.height) > TEXT.alike * size
    is_value = any(re.search(r"\d$|^.$", words) for words in listed_in(upper).values())
    return not upper.label and not is_value and is_alike and not apart.real and apart.imag < TEXT.leading * size


def _joined_across(lines: Iterable[Line]) -> list[Line]:
    """A change of font, or a hanging number, breaks a line into pieces."""
    joined: list[Line] = []
    for line in sorted(lines, key=lambda line: line.box[0]):
        for k, start in enumerate(joined):
            size = max(start.height, line.height)
            is_level = abs((middle(start.box) - middle(line.box)).imag) < TEXT.level * size
            hangs = len(start.text) <= TEXT.number and len(line.text) > TEXT.words and is_level and number_of(start)
            reach = (TEXT.hanging if hangs else TEXT.space) * size
            if is_level and not line.label and gap(start.box, line.box).real < reach:
                joined[k] = Line(f"{start.text} {line.text}".strip(), around([start.box, line.box]))
                break
        else:
            joined.append(line)
    return joined
