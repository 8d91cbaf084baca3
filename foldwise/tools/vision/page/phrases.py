"""Spots a printed "E. None of the above" with the label reader's network, which spells too badly for any other text."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from string import ascii_letters, ascii_lowercase

import cv2
import numpy as np

from foldwise.schema.page import Box, Line, Page
from foldwise.schema.scene import Figure
from foldwise.tools.geometry.boxes import around
from foldwise.tools.vision.page import glyphs, masks
from foldwise.tools.vision.page.parameters import LABELS, OCR, TEXT
from foldwise.tools.vision.page.printed import choices_in, paragraphs

_PHRASES = (
    *(f"None of {which}" for which in ("the above", "these", "them", "the options", "the cubes", "the nets")),
    *("None", "All of the above", "All of these", "All of them", "Cannot be determined"),
    *("Ninguna de las anteriores", "Nenhuma das anteriores", "Aucune de ces réponses", "Keine der genannten"),
)


def printed_choices(page: Page, pixels: np.ndarray, options: Sequence[Figure], others: list[Figure]) -> dict[str, str]:
    """By label. A page with only labels beside and below its options costs next to nothing."""
    blots = page.leftovers([figure.box for figure in [*options, *others]])
    heights, top = blots[:, 3] - blots[:, 1], min(figure.box[1] for figure in options)
    blots = blots[(blots[:, 3] > top) & (heights >= OCR.heights[0]) & (heights <= OCR.heights[1])]
    boxes = [box for box in _runs(blots) if box[2] - box[0] < OCR.choice * (box[3] - box[1])][: OCR.most_words]
    if all(box[2] - box[0] < TEXT.phrase * (box[3] - box[1]) for box in boxes):
        return {}
    following = ascii_lowercase[min(len(options), 25)]
    lines = [Line(text, box) for box in boxes if (text := spelled(pixels, box, following))]
    labels, wordy = [line for line in lines if line.label], [line for line in lines if not line.label]
    choices = choices_in([*labels, *filter(None, map(_as_phrase, [*paragraphs(wordy), *wordy]))])
    # Such choices come last. An earlier letter is more likely misread, and would displace a figure.
    return {label: words for label, words in choices.items() if label >= following.upper()}


def _runs(blots: np.ndarray) -> list[Box]:
    """Joined where they follow each other as letters and words do."""
    if not len(blots):
        return []
    left, top, right, bottom = around(blots.tolist())
    mask = np.zeros((bottom - top, right - left), np.uint8)
    for x, y, far, low in (blots - (left, top, left, top)).tolist():
        mask[y:low, x:far] = 1
    reach = round(TEXT.space * np.median(blots[:, 3] - blots[:, 1]))
    mask = np.pad(mask, ((0, 0), (reach, reach)))
    joined = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((1, reach | 1), np.uint8))
    found = [cv2.boundingRect(outline) for outline in masks.outlines(joined)]
    return [(left + x - reach, top + y, left + x - reach + width, top + y + height) for x, y, width, height in found]


def spelled(pixels: np.ndarray, box: Box, expected: str = "") -> str:
    """Its letters, with no spaces, stops or brackets. The first is the `expected` label if it may well be."""
    left, top, right, bottom = box
    grey = cv2.cvtColor(pixels[max(top - 3, 0) : bottom + 3, max(left - 3, 0) : right + 3], cv2.COLOR_RGB2GRAY)
    scale = TEXT.spelled / (bottom - top)
    grey = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC if scale > 1 else cv2.INTER_AREA)
    ground = np.median(grey[[0, -1]])
    depth = cv2.absdiff(grey, np.full_like(grey, ground))
    _, owners, stats, _ = cv2.connectedComponentsWithStats((depth > TEXT.stroke * depth.max()).view(np.uint8))
    marks = [k for k in np.argsort(stats[:, 0], kind="stable") if k and stats[k, 3] > OCR.speck * TEXT.spelled]
    marks = marks[1:] if len(marks) > 1 and stats[marks[0], 2] < TEXT.bracket * stats[marks[0], 3] else marks
    patches = np.reshape([glyphs.stroke_patch(depth, owners == k) for k in marks], (-1, glyphs.PATCH, glyphs.PATCH))
    surprises = glyphs.surprise(patches.astype(np.float32))[:, 0]
    letters = surprises[:, : len(ascii_letters)]
    letters = letters[letters.min(axis=1) < surprises[:, glyphs.BRACKET]]
    if expected:
        letters[:1, ascii_letters.index(expected)] -= LABELS.legible
    return "".join(ascii_letters[k] for k in letters.argmin(axis=1))


def _as_phrase(line: Line) -> Line | None:
    """The phrase that it nearly spells, behind its label if it has one."""
    letters = "".join(line.text.split()).lower()
    readings = [
        (match.ratio(), -start, phrase)
        for start in range(1 + (letters[0] in "bcdefgh"))
        for phrase in _PHRASES
        if (match := SequenceMatcher(None, letters[start:], phrase.replace(" ", "").lower())).quick_ratio()
        >= TEXT.spelling
    ]
    if not readings:
        return None
    likeness, start, phrase = max(readings)
    # The meaning is in the first word: "two of the above" is nearly the same phrase.
    slips = sum(seen != meant for seen, meant in zip(letters[-start:], phrase.split()[0].lower(), strict=False))
    if likeness < (TEXT.spelling if " " in phrase else 1) or slips > 1:
        return None
    return Line(f"{letters[0].upper()}. {phrase}" if start else phrase, line.box)
