"""Charts, maps and boards, whose cells and numbers pass for figures and labels."""

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

from foldwise.graph import graph
from foldwise.schema.page import Search
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting import detections
from foldwise.tools.vision.fitting.effort.signs import likely_solids
from foldwise.tools.vision.page.glance import has_labels
from foldwise.tools.vision.page.reading import page_of
from tests.tools.vision.fitting.test_chance import labelled_triangles


@pytest.mark.parametrize(("labels", "expected"), [("1234", True), ("3142", False), ("CADB", True)])
def test_numbers_are_a_sign_of_a_puzzle_only_in_order(labels, expected):
    assert has_labels(page_of(store.add(labelled_triangles(labels)))) == expected


def test_numbers_may_run_down_the_columns():
    page = Image.new("RGB", (400, 520), "white")
    page.paste(labelled_triangles("13"))
    page.paste(labelled_triangles("24"), (0, 260))
    assert has_labels(page_of(store.add(page)))


@pytest.mark.parametrize(("corners", "expected"), [((6, 6), 2), ((4, 4), 2), ((6, 4), 0)])
def test_a_solid_and_a_box_are_no_row_of_options(corners, expected):
    page = Image.new("RGB", (600, 400), "white")
    draw = ImageDraw.Draw(page)
    draw.polygon([(40, 40), (100, 40), (100, 200), (240, 200), (240, 260), (40, 260)], None, "black", 2)
    for x, count in zip((340, 480), corners, strict=True):
        draw.regular_polygon((x, 150, 45), count, outline="black", width=2)
    assert len(likely_solids(page_of(store.add(page)), detections.Detection)) == expected


def test_a_framed_map_is_one_figure():
    heights = cv2.resize(np.random.default_rng(0).random((9, 12)), (720, 540), interpolation=cv2.INTER_CUBIC)
    pixels = np.full((640, 820, 3), 255, np.uint8)
    pixels[50:590, 50:770] = cv2.applyColorMap((heights.clip(0, 1) * 4).astype(np.uint8) * 60, cv2.COLORMAP_TURBO)
    cv2.rectangle(pixels, (50, 50), (770, 590), (0, 0, 0), 1)
    (figure,) = page_of(store.add(Image.fromarray(pixels))).figures(Search())
    assert figure.area > 0.95 * heights.size


def test_no_net_is_fitted_to_the_bare_blocks_of_a_street_map(calls):
    town, fitted = Image.new("RGB", (900, 700), "white"), calls(detections, "read_net")
    for x, y in (40 + 150 * np.array(list(np.ndindex(5, 4)))).tolist():
        ImageDraw.Draw(town).polygon([(x, y), (x + 110, y + 8), (x + 135, y + 118), (x + 25, y + 110)], "gainsboro")
    assert graph.invoke({"image": town})["status"] == "unanswered" and not fitted
