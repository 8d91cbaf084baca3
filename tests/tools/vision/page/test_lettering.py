"""Labels are read from the pixels beside figures whose places are known."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from foldwise.schema.scene import Figure
from foldwise.tools.vision.page.lettering import read_lettering


def labels_read(printed, side, em, ink="black", watermark=None):
    page = Image.new("RGB", (6 * side, round(1.6 * side)), "white")
    draw, figures = ImageDraw.Draw(page), []
    for y in range(0, page.height, side // 5) if watermark else ():
        draw.text((y % 37, y), "e   a   c   e   b   " * 12, watermark, ImageFont.load_default(side // 8))
    for k, label in enumerate(printed):
        left, top = round(side * (0.3 + 1.4 * k)), side // 5
        draw.rectangle(box := (left, top, left + side, top + side), "white", "black", 2)
        draw.text((left + side / 2, top + 1.2 * side), label, ink, ImageFont.load_default(em), anchor="mm")
        figures.append(Figure(picture="", box=box))
    lettering = read_lettering(np.asarray(page), figures, [])
    assert lettering.orientation == 0
    return "".join(label.text for label in sorted(lettering.labels, key=lambda label: label.box))


@pytest.mark.parametrize("watermark", ["#c8c8c8", "#b0c4f0"])
def test_the_letters_of_a_watermark_are_no_labels(watermark):
    assert labels_read("BDAC", 150, 18, watermark=watermark) == "BDAC"


def test_pale_labels_are_read():
    assert labels_read("CADB", 150, 18, ink="#b8b8b8") == "CADB"


def test_small_labels_are_read_beside_large_figures():
    assert labels_read("BDAC", 520, 13) == "BDAC"


@pytest.mark.parametrize("printed", ["ABCDE", "ABCDEF", "ABCDF"])
def test_an_e_whose_foot_hangs_by_a_hairline_is_no_f(printed):
    page = Image.new("RGB", (140 * len(printed), 160), "white")
    draw, figures = ImageDraw.Draw(page), []
    for k, label in enumerate(printed):
        draw.rectangle(box := (140 * k + 20, 10, 140 * k + 120, 110), "white", "black", 2)
        left, font = 140 * k + 62, ImageFont.load_default(26)
        if label == "E":
            draw.line((left + 2, 139, left + 14, 139), (165,) * 3, 2)
            draw.line((left + 7, 139, left + 14, 139), "black", 2)
        draw.text((left, 141), label.replace("E", "F"), "black", font, anchor="ls")
        figures.append(Figure(picture="", box=box))
    labels = read_lettering(np.asarray(page), figures, []).labels
    assert "".join(label.text for label in sorted(labels, key=lambda label: label.box)) == printed


def test_a_label_that_is_printed_twice_is_read_twice():
    assert labels_read("ABBD", 350, 30) == "ABBD"


def test_two_labels_that_are_printed_and_not_read_leave_none_to_go_by():
    page = Image.new("RGB", (840, 160), "white")
    draw, figures, font = ImageDraw.Draw(page), [], ImageFont.load_default(22)
    for k, label in enumerate("ABCDFE"):
        draw.rectangle(box := (140 * k + 20, 10, 140 * k + 120, 110), "white", "black", 2)
        draw.text((140 * k + 62, 141), label, "black", font, anchor="ls")
        if label in "FE":
            draw.line((140 * k + 56, 126, 140 * k + 80, 141), "black", 3)
        figures.append(Figure(picture="", box=box))
    lettering = read_lettering(np.asarray(page), figures, [])
    assert lettering.is_printed and not lettering.labels
