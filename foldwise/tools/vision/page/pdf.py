"""The pages of a PDF, as a reader sees them: pixels, and the lines of the text layer that are printed."""

import ctypes
import re
import threading
from collections.abc import Collection, Iterator
from contextlib import closing
from functools import partial
from typing import IO, Any

import numpy as np

from foldwise.schema.errors import PuzzleError
from foldwise.schema.page import UNREAD, Box, Line
from foldwise.schema.reason import Reason
from foldwise.tools.geometry.boxes import around, gap
from foldwise.tools.loading import MAX_SIDE
from foldwise.tools.vision.page.layer import Glyph, lines_of
from foldwise.tools.vision.page.parameters import LAYER

MAX_PAGES = 500
MAX_PAGE_CHARACTERS = 20_000
"""A page with more is prose, and its text is not read."""
_LONGEST_NOTE = 10_000
_pdfium_lock = threading.RLock()
"""PDFium may be entered by one thread at a time."""


def read_pages(
    file: IO[bytes], name: str, wanted: Collection[int] | None
) -> Iterator[tuple[int, np.ndarray, list[Line]]]:
    """Each page's number from 1, its RGB pixels and its lines."""
    import pypdfium2 as pdfium

    try:
        with _pdfium_lock:
            document = pdfium.PdfDocument(file)
            document.init_forms()
            if document.formenv:  # The tint of a field that can be filled is no part of the print.
                pdfium.raw.FPDF_RemoveFormFieldHighlight(document.formenv)
            count = len(document)
        try:
            for number in _chosen(count, wanted, name):
                with _pdfium_lock:
                    pixels, lines = _read_page(document, number - 1)
                yield number, pixels, lines
        finally:
            with _pdfium_lock:
                document.close()
    except pdfium.PdfiumError as error:
        code = "pdf_locked" if "password" in str(error).lower() else "pdf_damaged"
        raise PuzzleError(Reason(code, name=name)) from None


def _chosen(count: int, wanted: Collection[int] | None, name: str) -> Collection[int]:
    numbers = range(1, count + 1) if wanted is None else wanted
    if len(numbers) > MAX_PAGES:
        raise PuzzleError(Reason("too_many_pages", name=name, count=len(numbers), limit=MAX_PAGES))
    if numbers and max(numbers) > count:
        raise PuzzleError(f"{name}: there is no page {max(numbers)}; the last is {count}")
    return numbers


def _read_page(document: Any, index: int) -> tuple[np.ndarray, list[Line]]:
    from pypdfium2 import raw

    with closing(document[index]) as page:
        pixels = _rendered(page)
        if not raw.FPDFPage_GetAnnotCount(page):
            return pixels, _lines(page, pixels)
        typed = list(_undrawn_text_boxes(page, pixels.shape[1], pixels.shape[0]))
        # Fields and annotations join the text layer once they are part of the page, and that is loaded again.
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    with closing(document[index]) as page:
        return pixels, _lines(page, pixels) + typed


def _undrawn_text_boxes(page: Any, width: int, height: int) -> Iterator[Line]:
    """A text box that names no font is set by most viewers, but not by PDFium."""
    from pypdfium2 import raw

    def string(read: Any, *arguments: Any) -> str:
        text = (raw.FPDF_WCHAR * _LONGEST_NOTE)()
        read(*arguments, text, ctypes.sizeof(text))
        return bytes(text).decode("utf-16-le", "replace").rstrip("\0")

    unseen = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note, rect = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
        is_box = raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_FREETEXT and not raw.FPDFAnnot_GetFlags(note) & unseen
        words, style = (string(raw.FPDFAnnot_GetStringValue, note, key) for key in (b"Contents", b"DA"))
        drawing = string(raw.FPDFAnnot_GetAP, note, raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL)
        raw.FPDFAnnot_GetRect(note, rect)
        raw.FPDFPage_CloseAnnot(note)
        box = _on_picture(page, width, height, rect.left, rect.bottom, rect.right, rect.top)
        is_undrawn = is_box and words.strip() and not re.search(r"\b(Tf|Do)\b", f"{style} {drawing}")
        if is_undrawn and not gap(box, (0, 0, width, height)) and box[3] - box[1] >= LAYER.smallest:
            yield Line(" ".join(words.split()), box)


def _on_picture(page: Any, width: int, height: int, left: float, bottom: float, right: float, top: float) -> Box:
    from pypdfium2 import raw

    corners = []
    for x, y in ((left, top), (right, bottom)):
        column, row = ctypes.c_int(), ctypes.c_int()
        raw.FPDF_PageToDevice(page, 0, 0, width, height, 0, x, y, column, row)
        corners.append((column.value, row.value, column.value, row.value))
    return around(corners)


def _rendered(page: Any) -> np.ndarray:
    with closing(page.render(scale=(MAX_SIDE - 1) / max(*page.get_size(), 1), rev_byteorder=True)) as bitmap:
        return np.array(bitmap.to_numpy()[..., :3])


def _lines(page: Any, pixels: np.ndarray) -> list[Line]:
    """A glyph's ink is what changes when the page is drawn without it, whatever hides it or lies beneath."""
    from pypdfium2 import raw

    letters, owners = _letters(page, pixels.shape[1], pixels.shape[0])
    batches = _apart(owners, pixels.shape[:2])
    for batch in batches:
        for address in batch:
            raw.FPDFPageObj_SetIsActive(ctypes.cast(address, raw.FPDF_PAGEOBJECT), False)
        without = _rendered(page)
        for address in batch:
            raw.FPDFPageObj_SetIsActive(ctypes.cast(address, raw.FPDF_PAGEOBJECT), True)
            for letter in owners[address]:
                letter.ink = _change(pixels, without, letter.tight)
    for batch in batches:
        _try_stand_ins(page, {key: owners[key] for key in batch if any(letter.lacking for letter in owners[key])})
    return lines_of(letters)


def _try_stand_ins(page: Any, owners: dict[int, list[Glyph]]) -> None:
    """Where a font that this machine lacks leaves a blank, Latin letters in its place tell whether it would show."""
    from pypdfium2 import raw

    if not owners:
        return
    before = _rendered(page)
    for address, letters in owners.items():
        filler = (raw.FPDF_WCHAR * (3 * len(letters) + 1))(*b"HHH" * len(letters))
        raw.FPDFText_SetText(ctypes.cast(address, raw.FPDF_PAGEOBJECT), filler)
    after = _rendered(page)
    for letter in (letter for letters in owners.values() for letter in letters if letter.lacking):
        letter.ink = _change(before, after, letter.box)


def _change(first: np.ndarray, second: np.ndarray, box: Box) -> np.ndarray:
    window = _window(box)
    return abs(first[window].astype(np.int16) - second[window]).max(axis=2).astype(np.uint8)


def _window(box: Box) -> tuple[slice, slice]:
    return np.s_[max(box[1], 0) : max(box[3] + 1, 0), max(box[0], 0) : max(box[2] + 1, 0)]


def _apart(owners: dict[int, list[Glyph]], shape: tuple[int, ...]) -> list[list[int]]:
    """The text objects in batches that do not overlap, so that old words are told from new ones typed over them."""
    taken = np.zeros(shape, np.uint8)
    batches: list[list[int]] = [[] for _ in range(LAYER.most_overlaps)]
    for address, letters in owners.items():
        left, top, right, bottom = around(letter.tight for letter in letters)
        area = taken[_window((left + 1, top, max(left + 1, right - 1), bottom))]
        used = np.bitwise_or.reduce(area, axis=None)
        if (free := next((k for k in range(len(batches)) if not used >> k & 1), None)) is not None:
            area |= 1 << free
            batches[free].append(address)
    return [batch for batch in batches if batch]


def _letters(page: Any, width: int, height: int) -> tuple[list[Glyph], dict[int, list[Glyph]]]:
    """In reading order, and by the address of the object that draws them."""
    from pypdfium2 import raw

    on_picture = partial(_on_picture, page, width, height)
    layer = page.get_textpage()
    letters: list[Glyph] = []
    owners: dict[int, list[Glyph]] = {}
    spaced, last = False, None
    for index in range(layer.count_chars() if layer.count_chars() <= MAX_PAGE_CHARACTERS else 0):
        code = raw.FPDFText_GetUnicode(layer, index)
        text, tight = chr(code) if code < 0x110000 else UNREAD, on_picture(*layer.get_charbox(index))
        address = ctypes.cast(raw.FPDFText_GetTextObject(layer, index), ctypes.c_void_p).value
        is_blank = (text.isspace() or not text.isprintable()) and tight[3] - tight[1] < LAYER.smallest / 2
        if is_blank or not address or raw.FPDFText_IsGenerated(layer, index) or raw.FPDFText_IsHyphen(layer, index):
            spaced = True
        elif last == (address, tight):  # One glyph that stands for several characters.
            letters[-1].text += text
        elif not gap(tight, (0, 0, width - 1, height - 1)):
            letters.append(Glyph(text, on_picture(*layer.get_charbox(index, loose=True)), tight, spaced))
            if not text.isascii() and tight[3] - tight[1] <= 1:
                font = raw.FPDFTextObj_GetFont(ctypes.cast(address, raw.FPDF_PAGEOBJECT))
                letters[-1].lacking = not raw.FPDFFont_GetIsEmbedded(font)
            owners.setdefault(address, []).append(letters[-1])
            spaced, last = False, (address, tight)
    return letters, owners
