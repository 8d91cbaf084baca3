"""The pages of a PDF, as a reader sees them: pixels, and the lines of the text layer that are printed."""

import ctypes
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
_LONGEST_NOTE = 2000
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
    """A text box that brings no drawing of itself is set by most viewers, but not by PDFium."""
    from pypdfium2 import raw

    unseen = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note, rect, text = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF(), (raw.FPDF_WCHAR * _LONGEST_NOTE)()
        is_box = raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_FREETEXT and not raw.FPDFAnnot_GetFlags(note) & unseen
        if is_box and not raw.FPDFAnnot_HasKey(note, b"AP") and raw.FPDFAnnot_GetRect(note, rect):
            raw.FPDFAnnot_GetStringValue(note, b"Contents", text, ctypes.sizeof(text))
        raw.FPDFPage_CloseAnnot(note)
        if words := bytes(text).decode("utf-16-le", "replace").rstrip("\0").split():
            box = _on_picture(page, width, height, rect.left, rect.bottom, rect.right, rect.top)
            if not gap(box, (0, 0, width, height)) and box[3] - box[1] >= LAYER.smallest:
                yield Line(" ".join(words), box)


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
    for batch in _apart(owners, pixels.shape[:2]):
        for address in batch:
            raw.FPDFPageObj_SetIsActive(ctypes.cast(address, raw.FPDF_PAGEOBJECT), False)
        without = _rendered(page)
        for address in batch:
            raw.FPDFPageObj_SetIsActive(ctypes.cast(address, raw.FPDF_PAGEOBJECT), True)
            for letter in owners[address] if without.shape == pixels.shape else ():
                window = _window(letter.tight)
                letter.ink = abs(pixels[window].astype(np.int16) - without[window]).max(axis=2).astype(np.uint8)
    return lines_of(letters)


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
            owners.setdefault(address, []).append(letters[-1])
            spaced, last = False, (address, tight)
    return letters, owners
