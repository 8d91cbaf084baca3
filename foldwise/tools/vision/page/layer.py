"""A PDF's text layer, held against the print. It may say anything: it can be hidden, stale or wrongly encoded."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from foldwise.schema.page import UNREAD, Box, Line
from foldwise.tools.geometry.boxes import around
from foldwise.tools.vision.page import glyphs
from foldwise.tools.vision.page.parameters import LAYER

_ALIKE = ("iIl1jJ", "oO0D", "g9q", "sS5", "zZ2", "b6", "tf")
"""One font prints each of these as another font prints its fellows. Cases count as alike, too."""
_UNKNOWN = ("ff", "fi", "fl", "ffi", "ffl", "ft", "fj", "ti", "tt", "st", "ct", "Th", *"çÇşŞąęơư")
"""Ligatures, and letters that are joined to their accents."""
_PLAIN_LETTERS = "ABEHKMNRUWabdehkmnpuw"
"""No punctuation mark looks like these."""


@dataclass
class Glyph:
    text: str
    """What the layer says that it is."""
    box: Box
    """As high as its line."""
    tight: Box
    spaced: bool
    """Whether a space comes before it."""
    lacking: bool = False
    """Its font is neither embedded nor installed, so `ink` is a stand-in's."""
    ink: np.ndarray = field(default_factory=lambda: np.zeros((0, 0), np.uint8))
    """What it changes in the print, within `tight`."""

    @property
    def shows(self) -> bool:
        is_legible = self.box[3] - self.box[1] >= LAYER.smallest
        return bool(is_legible and np.count_nonzero(self.ink > LAYER.faintest) > LAYER.least_ink * self.ink.size)


def lines_of(letters: Sequence[Glyph]) -> list[Line]:
    """What shows, with `UNREAD` for each glyph that is printed as something else.

    Lines break at gaps, where a picture of a word may stand. Hidden words leave a line with no text between the pieces.
    """
    shown = [letter for letter in letters if letter.shows]
    lines: list[Line] = []
    texts, hole = iter(_checked(shown)), None
    for letter in letters:
        if not letter.shows:
            is_on_line = lines and _continues(hole or lines[-1].box, letter.box)
            hole = around([hole or letter.box, letter.box]) if is_on_line else None
            continue
        text = next(texts)
        if lines and _continues(lines[-1].box, letter.box):
            lines[-1] = Line(lines[-1].text + " " * letter.spaced + text, around([lines[-1].box, letter.box]))
        else:
            lines += [Line("", hole)] if hole and _continues(hole, letter.box) else []
            lines.append(Line(text, letter.box))
        hole = None
    return lines


def _continues(line: Box, letter: Box) -> bool:
    size = letter[3] - letter[1]
    return abs(line[1] + line[3] - letter[1] - letter[3]) < size and -size < letter[0] - line[2] < LAYER.gap * size


def _checked(letters: Sequence[Glyph]) -> list[str]:
    patches = np.reshape([_patch(letter.ink) for letter in letters], (-1, glyphs.PATCH, glyphs.PATCH))
    surprises = glyphs.surprise(patches.astype(np.float32))[:, 0]
    return [
        letter.text if letter.lacking or _agrees(letter.text, row) else UNREAD
        for letter, row in zip(letters, surprises, strict=True)
    ]


def _patch(ink: np.ndarray) -> np.ndarray:
    """Of its largest stroke: without accents, dots, and the corners of its neighbours."""
    _, owners, stats, _ = cv2.connectedComponentsWithStats((ink > LAYER.edge * ink.max()).view(np.uint8))
    return glyphs.stroke_patch(ink, owners == 1 + stats[1:, 4].argmax())


def _agrees(text: str, surprises: np.ndarray) -> bool:
    """The network knows Latin letters and digits. A visible glyph of another script is taken at its word."""

    def least(characters: str) -> float:
        return min(surprises[glyphs.CHARACTERS.index(character)] for character in characters)

    if text.isspace() or not text.isprintable():
        return False
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    if (text.isalnum() and not plain.isascii()) or plain in _UNKNOWN or text in _UNKNOWN:
        return True
    if not plain.isalnum():
        return least(_PLAIN_LETTERS) > 0 or surprises[glyphs.BRACKET :].min() < LAYER.unlike
    if not text.isascii() and not text.isalpha():  # Circled and raised numbers.
        return True
    alike = "".join(group for group in _ALIKE if plain in group)
    surprise = least(plain + plain.swapcase() + alike) if len(plain) == 1 else np.inf
    return surprise < min(LAYER.no_letter, surprises[: glyphs.BRACKET].min() + LAYER.unlike)
