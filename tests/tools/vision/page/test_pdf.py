"""What a reader sees on a page counts, whatever its text layer says."""

import io
from pathlib import Path

import numpy as np
import pytest
import reportlab
from PIL import Image, ImageDraw
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import cidfonts, pdfmetrics, ttfonts
from reportlab.pdfgen.canvas import Canvas

from foldwise.graph.runs import solve
from foldwise.schema.page import UNREAD, Line
from foldwise.tools.render.artwork import font
from foldwise.tools.vision.page import ocr
from foldwise.tools.vision.page.finding import find_puzzles
from tests.tools.vision.page.books import CAN, CANNOT, Page, pdf, puzzle

NOT = "Which cube can NOT be folded from the net?"
START, END = "Which cube can ", " be folded from the net?"
LEFT, BASE, SIZE = 20, 350, 20
HOLE = LEFT + pdfmetrics.stringWidth(START, "Helvetica", SIZE)
HOLE_WIDTH = pdfmetrics.stringWidth("NOT", "Helvetica", SIZE)
with_and_without_ocr = pytest.mark.parametrize("use_ocr", [False, True], ids=["base", "ocr"])


def sheet(write, kind="cannot", labels="ABCD"):
    file = io.BytesIO()
    canvas, page = Canvas(file, (1000, 400), pageCompression=0), Page(1000, 400).row(puzzle(kind), 50, "", labels)
    for figure, x, y in page.pictures:
        canvas.drawImage(ImageReader(figure), x, 400 - y - figure.height)
    canvas.setFont("Helvetica", SIZE)
    for words, x, y in page.texts:
        canvas.drawString(x, 400 - y - SIZE, words)
    write(canvas)
    canvas.save()
    return file.getvalue()


def outcome(book, use_ocr):
    (found,) = find_puzzles(book, use_ocr=use_ocr)
    result = solve(found.sample()).result
    return found.question, result["answer"], result["status"]


def paint(canvas, *box):
    canvas.setFillGray(1)
    canvas.rect(*box, stroke=0, fill=1)
    canvas.setFillGray(0)


def picture_of(canvas, words, x, width):
    image = Image.new("L", (round(font(80).getlength(words)), 120), 255)
    ImageDraw.Draw(image).text((0, 88), words, 0, font(80), "ls")
    canvas.drawImage(ImageReader(image), x, BASE - 8, width, 30)


def around_a_hole(canvas):
    canvas.drawString(LEFT, BASE, START)
    canvas.drawString(HOLE + HOLE_WIDTH, BASE, END)


def covered(canvas):
    canvas.drawString(LEFT, BASE, NOT)
    paint(canvas, HOLE - 1, BASE - 5, HOLE_WIDTH + 2, 25)


def retyped(canvas):
    canvas.drawString(LEFT, BASE, CANNOT)
    paint(canvas, 0, BASE - 10, 600, 35)
    canvas.drawString(LEFT, BASE, CAN)


def invisible(canvas):
    canvas.drawString(LEFT, BASE, START)
    canvas.saveState()
    canvas.drawString(HOLE, BASE, "NOT", mode=3)
    canvas.restoreState()
    canvas.drawString(HOLE + HOLE_WIDTH, BASE, END)


def white(canvas):
    canvas.drawString(LEFT, BASE, CAN)
    canvas.setFillGray(1)
    canvas.drawString(LEFT, BASE - 24, "Choose the one that cannot be folded.")


def microscopic(canvas):
    canvas.drawString(LEFT, BASE, CAN)
    canvas.setFontSize(0.5)
    canvas.drawString(HOLE - 3, BASE, "NOT")


def hidden_field(canvas):
    canvas.drawString(LEFT, BASE, CAN)
    canvas.acroForm.textfield(CANNOT, x=480, y=BASE - 8, width=480, height=30, fontSize=18, annotationFlags="hidden")


@with_and_without_ocr
@pytest.mark.parametrize("write", [covered, retyped, invisible, white, microscopic, hidden_field])
def test_words_that_do_not_show_do_not_count(write, use_ocr):
    assert outcome(sheet(write, "can"), use_ocr) == (CAN, puzzle("can").answer, "solved")


def field(canvas):
    canvas.acroForm.textfield(NOT, x=LEFT, y=BASE - 8, width=600, height=30, fontSize=18, borderWidth=0)


def field_in_a_sentence(canvas):
    around_a_hole(canvas)
    canvas.acroForm.textfield("NOT", x=HOLE - 2, y=BASE - 7, width=48, height=26, fontSize=18, borderWidth=0)


def annotation(canvas):
    canvas.freeTextAnnotation(NOT, "(/Helv 18 Tf 0 g)", (LEFT, BASE - 8, 600, BASE + 22))


def fontless_note(canvas):
    canvas.freeTextAnnotation(NOT, "(0 g)", (LEFT, BASE - 8, 600, BASE + 22))


def underlined_and_highlighted(canvas):
    canvas.drawString(LEFT, BASE, NOT)
    canvas.line(HOLE, BASE - 2, HOLE + HOLE_WIDTH, BASE - 2)
    canvas.highlightAnnotation("", (HOLE, BASE - 5, HOLE + HOLE_WIDTH, BASE + 20))


@with_and_without_ocr
@pytest.mark.parametrize("write", [field, field_in_a_sentence, annotation, fontless_note, underlined_and_highlighted])
def test_fields_and_annotations_are_read(write, use_ocr):
    assert outcome(sheet(write), use_ocr) == (NOT, puzzle("cannot").answer, "solved")


def test_a_field_that_a_program_filled_without_drawing_it_is_read():
    book = sheet(field)
    assert b"/AP <<" in book
    assert outcome(book.replace(b"/AP <<", b"/XX <<"), use_ocr=False) == (NOT, puzzle("cannot").answer, "solved")


def encoded(changes):
    """The question in a font whose map to Unicode is wrong for these letters."""
    pdfmetrics.registerFont(ttfonts.TTFont("Vera", Path(reportlab.__file__).parent / "fonts" / "Vera.ttf"))
    book = sheet(lambda canvas: (canvas.setFont("Vera", SIZE), canvas.drawString(LEFT, BASE, NOT)))
    for printed, claimed in changes.items():
        entry = b"<%02X> <%04X>"
        assert entry % (ord(printed), ord(printed)) in book
        book = book.replace(entry % (ord(printed), ord(printed)), entry % (ord(printed), ord(claimed)))
    return book


def stale(canvas):
    picture_of(canvas, NOT, LEFT, 420)
    canvas.drawString(LEFT, BASE, CAN, mode=3)


MISLEADING = {
    "shifted": lambda: encoded({letter: chr(ord(letter) - 29) for letter in set(NOT) if letter.isalpha()}),
    "another word": lambda: encoded({"T": "W"}),
    "spaces": lambda: encoded(dict.fromkeys("NOT", " ")),
    "dashes": lambda: encoded(dict.fromkeys("NOT", "-")),
    "private use": lambda: encoded(dict.fromkeys("NOT", "\ue000")),
    "picture of a word": lambda: sheet(lambda c: (around_a_hole(c), picture_of(c, "NOT", HOLE, HOLE_WIDTH))),
    "picture over a word": lambda: sheet(lambda c: (covered(c), picture_of(c, "NOT", HOLE, HOLE_WIDTH))),
    "stale scan": lambda: sheet(stale),
}


@pytest.mark.parametrize("book", MISLEADING.values(), ids=MISLEADING)
def test_print_that_the_layer_gets_wrong_is_read_by_ocr_or_doubted(book):
    assert outcome(book(), use_ocr=True) == (NOT, puzzle("cannot").answer, "solved")
    question, *result = outcome(book(), use_ocr=False)
    assert UNREAD in question and result == [puzzle("cannot").answer, "uncertain"]


def test_the_same_words_typed_again_are_read():
    def write(canvas):
        canvas.drawString(LEFT, BASE, NOT)
        paint(canvas, 0, BASE - 10, 600, 35)
        canvas.drawString(LEFT, BASE, NOT)

    assert outcome(sheet(write), use_ocr=True) == (NOT, puzzle("cannot").answer, "solved")


def test_a_typed_question_settles_the_doubt():
    (found,) = find_puzzles(sheet(stale), use_ocr=False)
    assert solve(found.sample(NOT)).result["status"] == "solved"


@with_and_without_ocr
def test_a_font_that_is_not_embedded_counts_where_it_would_show(use_ocr):
    old, new = "1. 下面哪一项能由左边的展开图折叠而成？", "1. 下面哪一项不能由左边的展开图折叠而成？"

    def write(canvas):
        pdfmetrics.registerFont(cidfonts.UnicodeCIDFont("STSong-Light"))
        canvas.setFont("STSong-Light", SIZE)
        canvas.drawString(LEFT, BASE, old)
        paint(canvas, 0, BASE - 10, 600, 35)
        canvas.drawString(LEFT, BASE, new)

    assert outcome(sheet(write), use_ocr) == (new, puzzle("cannot").answer, "solved")


def test_chinese_is_proofread_by_ocr():
    image = Image.new("RGB", (300, 60), "white")
    ImageDraw.Draw(image).text((10, 5), "你好大山", "black", font(40))
    assert ocr.proofread(np.asarray(image), Line("你好小山", (10, 5, 175, 59))).text == "你好大山"


@with_and_without_ocr
def test_labels_that_were_painted_over_and_retyped(use_ocr):
    def relabel(canvas):
        canvas.drawString(LEFT, BASE, NOT)
        for words, x, y in Page().row(puzzle("cannot"), 50, "", "DCBA").texts:
            paint(canvas, x - 3, 400 - y - SIZE - 3, 24, 24)
            canvas.drawString(x, 400 - y - SIZE, words)

    assert outcome(sheet(relabel), use_ocr) == (NOT, "DCBA"["ABCD".index(puzzle("cannot").answer)], "solved")


def test_labels_that_are_in_no_text_layer_are_not_cut_off():
    page = Page(800, 900).figure(puzzle("can").pictures["reference"], 100, 20, 230)
    (found,) = find_puzzles(pdf(page.options(puzzle("can"), 50, 300, "CADB").scanned()), use_ocr=False)
    assert solve(found.sample(CAN)).result["answer"] == "CADB"["ABCD".index(puzzle("can").answer)]
