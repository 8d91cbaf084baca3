"""The puzzles in a picture or a PDF, each with what is printed about it."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Any

import numpy as np
from PIL import Image

from foldwise.schema.errors import PuzzleError
from foldwise.schema.page import Blob, Box, Line, Page
from foldwise.schema.puzzle import MAX_TEXT_CHARACTERS, PictureSource
from foldwise.schema.reason import Reason
from foldwise.tools.geometry.boxes import gap, middle
from foldwise.tools.loading import MAX_SIDE, open_source, source_name
from foldwise.tools.questions import parse_question
from foldwise.tools.vision import store
from foldwise.tools.vision.page import ocr, pdf, photos
from foldwise.tools.vision.page.figures import erase
from foldwise.tools.vision.page.parameters import SPLIT, TEXT
from foldwise.tools.vision.page.printed import choice_of, is_back_matter, is_question, mentions_figures, number_of
from foldwise.tools.vision.page.reading import new_page, page_of
from foldwise.tools.vision.page.splitting import Region, drawings, may_be_banner, split_page, without_banners

__all__ = ["Found", "find_puzzles"]

_HAN_BREAK = re.compile(r"(?<=[\u2e80-\u9fff\uff00-\uffef])\s+(?=[\u2e80-\u9fff\uff00-\uffef])")
"""Chinese has no spaces, wherever a line was broken."""


@dataclass(frozen=True)
class Found:
    picture: store.Picture
    """The puzzle alone. A picture that holds just one is kept whole."""
    page: int | None = None
    """From 1, in a PDF."""
    number: str | None = None
    """As printed."""
    question: str | None = None
    """As printed."""
    choices: dict[str, str] = field(default_factory=dict)
    lines: tuple[Line, ...] = ()
    """All its text, placed on `picture`."""

    def sample(self, question: str | None = None, choices: dict[str, str] | None = None) -> dict[str, Any]:
        """The input for the graph. What is given here replaces what is printed."""
        image = Image.fromarray(self.picture.pixels)
        words = {"question": question or self.question, "choices": choices or self.choices}
        return {"image": image, "lines": self.lines, **words}


@dataclass
class _Cutting:
    """A region cut from its page, with its lines moved to match."""

    pixels: np.ndarray
    lines: list[Line]
    figures: int
    page: int | None
    heading: Line | None


def find_puzzles(
    source: PictureSource,
    name: str = "picture",
    *,
    use_ocr: bool = True,
    pages: Collection[int] | None = None,
    has_question: bool = False,
) -> Iterator[Found]:
    """At least one, in reading order. OCR is used if it is installed; `pages` chooses among a PDF's.

    If the caller `has_question` already, a picture's printed one is read only where it may help to part puzzles.
    """
    use_ocr = use_ocr and ocr.is_installed()
    if not isinstance(source, Image.Image):
        name = source_name(source, name)
        with open_source(source, name) as file:
            head = file.read(1024)
            if head.lstrip(b"\xef\xbb\xbf \t\r\n\0").startswith(b"%PDF-"):
                file.seek(0)
                yield from _in_book(pdf.read_pages(file, name, pages), name, use_ocr)
                return
    picture = store.add(source, name)
    pixels, figures = _straightened(picture.pixels, page_of(picture))
    if pixels is not picture.pixels:
        picture = store.add(Image.fromarray(pixels))
    figures, lines = _survey(pixels, figures, [], use_ocr, has_question)
    regions = split_page(figures, lines)
    cuttings = [_cut(pixels, region, regions, None) for region in regions]
    # A screenshot of one puzzle often ends with the start of the next.
    asked = [cutting for cutting in cuttings if number_of(cutting.heading) and _question(cutting.lines)]
    if sum(map(_is_puzzle, cuttings)) > 1 or (len(asked) > 1 and any(map(_is_puzzle, asked))):
        yield from _puzzles(iter(cuttings))
    else:
        whole = sorted((line for region in regions for line in region.lines), key=lambda line: line.box[1])
        yield _found(picture, _Cutting(pixels, whole, len(figures), None, None), "")


def _in_book(pages: Iterator[tuple[int, np.ndarray, list[Line]]], name: str, use_ocr: bool) -> Iterator[Found]:
    lone: list[_Cutting] = []

    def cuttings() -> Iterator[_Cutting]:
        held = None
        for number, pixels, lines in pages:
            for k, cutting in enumerate(_on_page(number, pixels, lines, use_ocr)):
                if cutting.figures and not lone:
                    lone.append(cutting)
                if held and k == 0 and _runs_over(held, cutting):
                    cutting = _stacked(held, cutting)
                elif held:
                    yield held
                held = cutting
        if held:
            yield held

    found = None
    for found in _puzzles(cuttings()):
        yield found
    if found is None and not lone:
        raise PuzzleError(Reason("pdf_without_figures", name=name))
    if found is None:
        yield _found(store.add(Image.fromarray(lone[0].pixels)), lone[0], "")


def _on_page(number: int, pixels: np.ndarray, lines: list[Line], use_ocr: bool) -> list[_Cutting]:
    if is_back_matter(lines):
        return []
    # A text layer would no longer lie on its words if the page were turned.
    pixels, figures = (pixels, drawings(new_page(pixels))) if lines else _straightened(pixels, new_page(pixels))
    figures, lines = _survey(pixels, figures, lines, use_ocr)
    regions = [] if is_back_matter(lines) else split_page(figures, lines)
    return [_cut(pixels, region, regions, number) for region in regions]


def _straightened(pixels: np.ndarray, page: Page) -> tuple[np.ndarray, list[Blob]]:
    """With its figures. A tilt matters only where rows of puzzles must be told apart."""
    sheet = photos.sheet_of(pixels)
    if sheet is not None and len(figures := drawings(new_page(sheet))) >= SPLIT.fewest:
        return sheet, figures
    figures = drawings(page)
    level = photos.levelled(pixels) if len(figures) >= SPLIT.two_puzzles else pixels
    return level, figures if level is pixels else drawings(new_page(level))


def _survey(
    pixels: np.ndarray, figures: list[Blob], lines: list[Line], use_ocr: bool, has_question: bool = False
) -> tuple[list[Blob], list[Line]]:
    """The figures that are drawings, and the lines with those that OCR adds."""
    if use_ocr and figures:
        sure = [figure for figure in figures if not may_be_banner(figure)]
        lines = lines + ocr.read_lines(pixels, sure, lines, prose=not has_question or len(figures) >= SPLIT.two_puzzles)
    return without_banners(figures, lines), lines


def _runs_over(last: _Cutting, first: _Cutting) -> bool:
    """Whether a page ends with the question or the net of a puzzle whose options open the next."""
    follows = last.page is not None and first.page == last.page + 1
    return follows and bool(last.heading) and last.figures < SPLIT.fewest and not first.heading and first.figures > 1


def _stacked(upper: _Cutting, lower: _Cutting) -> _Cutting:
    width = max(upper.pixels.shape[1], lower.pixels.shape[1])
    parts = [
        np.pad(part.pixels, ((0, 0), (0, width - part.pixels.shape[1]), (0, 0)), "edge") for part in (upper, lower)
    ]
    lines = upper.lines + [line.moved(0, len(upper.pixels)) for line in lower.lines]
    return _Cutting(np.vstack(parts), lines, upper.figures + lower.figures, upper.page, upper.heading)


def _cut(pixels: np.ndarray, region: Region, regions: list[Region], page: int | None) -> _Cutting:
    lines, others = region.lines, [other for other in regions if other is not region]
    if region.figures:
        lines = [line for line in lines if not _is_footer(line, region.figures)]
    box = _widened(pixels, Region(region.figures, lines).box, [other.box for other in others if other.figures])
    left, top = max(box[0] - SPLIT.margin, 0), max(box[1] - SPLIT.margin, 0)
    crop = pixels[top : max(box[3], top) + SPLIT.margin, left : max(box[2], left) + SPLIT.margin].copy()
    for figure in (figure for other in others for figure in other.figures):
        if abs(gap(figure.box, box)) < 2 * SPLIT.margin:
            erase(crop, [Blob(figure.outline - complex(left, top), figure.paper)], SPLIT.clearance, figure.paper)
    return _Cutting(crop, [line.moved(-left, -top) for line in lines], len(region.figures), page, region.heading)


def _is_footer(line: Line, figures: list[Blob]) -> bool:
    if line.box[1] < max(figure.box[3] for figure in figures) or choice_of(line) or _question([line]):
        return False
    return not line.label or line.box[1] > max(2 * figure.box[3] - figure.box[1] for figure in figures)


def _widened(pixels: np.ndarray, box: Box, others: list[Box]) -> Box:
    """Out to all the ink on its level, short of its neighbours: an option too faint to be found must not be cut off."""
    level = [other for other in others if not gap(other, box).imag]
    start = max([0, *((other[2] + box[0]) // 2 + SPLIT.margin for other in level if other[2] <= box[0])])
    stop = min([pixels.shape[1], *((other[0] + box[2]) // 2 - SPLIT.margin for other in level if other[0] >= box[2])])
    band = pixels[max(box[1], 0) : max(box[3], 0) : 2, start : max(start, stop), 1]
    inked = start + np.flatnonzero(np.ptp(band, axis=0) > SPLIT.faintest) if band.size else ()
    return int(min([box[0], *inked[:1]])), box[1], int(max([box[2], *inked[-1:]])), box[3]


def _is_puzzle(cutting: _Cutting) -> bool:
    return cutting.figures >= SPLIT.fewest or bool(cutting.figures and cutting.heading and _question(cutting.lines))


def _puzzles(cuttings: Iterator[_Cutting]) -> Iterator[Found]:
    instruction = ""
    for cutting in cuttings:
        if _is_puzzle(cutting):
            yield _found(store.add(Image.fromarray(cutting.pixels)), cutting, instruction)
        elif not number_of(cutting.heading):
            instruction = _question(cutting.lines) or instruction


def _question(lines: list[Line]) -> str:
    """The paragraphs that ask, or that say something about the figures which changes the goal."""
    prose = [line.text for line in lines if not line.label and not choice_of(line)]
    telling = [text for text in prose if len(text) < MAX_TEXT_CHARACTERS and (is_question(text) or _is_premise(text))]
    return "\n\n".join(" ".join(_HAN_BREAK.sub("", text).split()) for text in telling)[:MAX_TEXT_CHARACTERS]


def _is_premise(text: str) -> bool:
    goal = parse_question(text)
    is_sentence = text.rstrip().endswith((".", "。", ":", "："))
    return len(text.encode()) > TEXT.premise and (
        goal.inside or goal.polarity == "cannot" or (is_sentence and mentions_figures(text))
    )


def _found(picture: store.Picture, cutting: _Cutting, instruction: str) -> Found:
    question = _question(cutting.lines)
    if instruction and (not question or parse_question(instruction).inside):
        question = f"{instruction}\n\n{question}".strip()[:MAX_TEXT_CHARACTERS]
    # A bare number that heads the puzzle is no option's label.
    lines = [
        line for line in cutting.lines if not (line.label and cutting.heading and line.text == cutting.heading.text)
    ]
    scale = min(1.0, MAX_SIDE / max(cutting.pixels.shape[:2]))
    placed = tuple(line.moved(0, 0, scale) for line in lines)
    return Found(picture, cutting.page, number_of(cutting.heading), question or None, _choices(lines), placed)


def _choices(lines: list[Line]) -> dict[str, str]:
    """Choices in words, under the label printed with them or beside them."""
    choices, labels = {}, [line for line in lines if line.label]
    for line in lines:
        if (choice := choice_of(line)) is None:
            continue
        label, words = choice
        if label is None and labels:
            nearest = min(labels, key=lambda mark: abs(middle(mark.box) - middle(line.box)))
            is_near = abs(gap(nearest.box, line.box)) < TEXT.hanging * max(line.height, nearest.height)
            label = nearest.label if is_near else None
        if label and label.isdigit():
            label = ascii_uppercase[int(label) - 1]
        if label:
            choices[label] = " ".join(words.split())
    return choices
