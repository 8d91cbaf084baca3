import json

import cv2
import pytest
from PIL import Image

from foldwise import PuzzleError
from foldwise.graph import graph
from foldwise.graph.runs import solve
from foldwise.schema.page import Line, Search
from foldwise.tools.vision import store
from foldwise.tools.vision.page.finding import find_puzzles
from foldwise.tools.vision.page.reading import new_page, page_of
from tests.tools.vision.page.books import CAN, Page, pdf, puzzle
from tests.tools.vision.page.sketches import cross, sheet


def test_figures_are_kept_with_the_picture_and_text_is_not():
    picture = store.add(Image.fromarray(cross(sheet(), 50, 50)))
    label, words = Line("(b)", (90, 140, 110, 160)), Line("Which one?", (0, 0, 90, 20))
    first, second = page_of(picture, [words, label]), page_of(picture)
    assert len(first.figures(Search())) == 1 and first.figures(Search()) is second.figures(Search())
    assert (first.lines, second.lines) == ((words, label), ())


def test_leftovers_are_the_ink_of_no_known_figure():
    pixels = cv2.rectangle(cv2.line(cross(sheet(), 50, 50), (250, 60), (320, 120), 0, 1), (5, 5), (395, 195), 0, 2)
    page = new_page(pixels)
    (box,) = page.leftovers([(49, 49, 152, 127)])
    assert box.tolist() == pytest.approx([250, 60, 320, 120], abs=2)


@pytest.mark.parametrize(
    ("text", "label"), [("(b)", "B"), ("③", "3"), ("Fig. c", "C"), ("Option D:", "D"), ("12", None), ("net", None)]
)
def test_what_is_a_label(text, label):
    assert Line(text, (0, 0, 9, 9)).label == label


def test_printed_labels_count_with_a_text_layer_or_without():
    item = puzzle("can")
    (found,) = find_puzzles(pdf(Page(1000, 360).row(item, 10, CAN, "DCBA")), use_ocr=False)
    run, sample = solve(found.sample()), found.sample()
    printed = "DCBA"["ABCD".index(item.answer)]
    assert run.result["answer"] == printed
    assert graph.invoke(sample | {"lines": json.loads(json.dumps(run.state["lines"]))})["answer"] == printed
    assert graph.invoke({"image": sample["image"], "question": CAN})["answer"] == printed


def test_malformed_lines_are_named():
    with pytest.raises(PuzzleError, match="'lines'"):
        graph.invoke({"image": Image.fromarray(sheet()), "lines": [{"text": "A"}]})


def test_a_figure_may_reach_beyond_the_pictures_edge():
    page = Image.new("RGB", (300, 200), "white")
    page.paste("black", (0, 20, 60, 80))
    page.paste("black", (200, 100, 240, 140))
    assert len(page_of(store.add(page)).leftovers([(-4, 18, 62, 82)])) == 1
