"""The pages of a PDF, as pixels and as the lines of their text layer."""

import ctypes
import threading
from collections.abc import Collection, Iterator
from typing import IO, Any

import numpy as np

from foldwise.schema.errors import PuzzleError, needs_extra
from foldwise.schema.page import Box, Line
from foldwise.schema.reason import Reason
from foldwise.tools.geometry.boxes import around, gap
from foldwise.tools.loading import MAX_SIDE

MAX_PAGES = 500
MAX_PAGE_CHARACTERS = 20_000
"""A page with more is prose, and its text is not read."""
_pdfium_lock = threading.RLock()
"""PDFium may be entered by one thread at a time."""


def read_pages(
    file: IO[bytes], name: str, wanted: Collection[int] | None
) -> Iterator[tuple[int, np.ndarray, list[Line]]]:
    """Each page's number from 1, its RGB pixels and its lines."""
    with needs_extra("app"):
        import pypdfium2 as pdfium
    try:
        with _pdfium_lock:
            document = pdfium.PdfDocument(file)
            count = len(document)
        try:
            for number in _chosen(count, wanted, name):
                with _pdfium_lock:
                    pixels, lines = _read_page(document[number - 1])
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


def _read_page(page: Any) -> tuple[np.ndarray, list[Line]]:
    try:
        bitmap = page.render(scale=(MAX_SIDE - 1) / max(*page.get_size(), 1), rev_byteorder=True)
        pixels = np.array(bitmap.to_numpy()[..., :3])
        bitmap.close()
        return pixels, _lines(page, pixels.shape[1], pixels.shape[0])
    finally:
        page.close()


def _lines(page: Any, width: int, height: int) -> list[Line]:
    from pypdfium2 import raw

    def on_picture(x: float, y: float) -> Box:
        column, row = ctypes.c_int(), ctypes.c_int()
        raw.FPDF_PageToDevice(page, 0, 0, width, height, 0, x, y, column, row)
        return column.value, row.value, column.value, row.value

    layer = page.get_textpage()
    if layer.count_chars() > MAX_PAGE_CHARACTERS:
        return []
    lines: list[Line] = []
    space = ""
    for index in range(layer.count_chars()):
        code = raw.FPDFText_GetUnicode(layer, index)
        letter = chr(code) if code < 0x110000 else " "
        if letter.isspace() or not letter.isprintable():
            space = " "
            continue
        left, bottom, right, top = layer.get_charbox(index, loose=True)
        box = around([on_picture(left, top), on_picture(right, bottom)])
        if gap(box, (0, 0, width, height)):
            continue
        if lines and _continues(lines[-1].box, box):
            lines[-1] = Line(lines[-1].text + space + letter, around([lines[-1].box, box]))
        else:
            lines.append(Line(letter, box))
        space = ""
    return lines


def _continues(line: Box, letter: Box) -> bool:
    size = letter[3] - letter[1]
    return abs(line[1] + line[3] - letter[1] - letter[3]) < size and -size < letter[0] - line[2] < size
