"""Charts, maps and boards, whose cells and numbers pass for figures and labels."""

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from foldwise.agents.stacks import scenes
from foldwise.agents.stacks.layout import drawings_on
from foldwise.graph import graph
from foldwise.schema.case import Case, Pictures
from foldwise.schema.page import Search
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting import detections
from foldwise.tools.vision.fitting.effort import Effort
from foldwise.tools.vision.fitting.effort.signs import likely_solids
from foldwise.tools.vision.fitting.searching import BOLD, MENDING
from foldwise.tools.vision.fitting.stacks import growth
from foldwise.tools.vision.page import reading
from foldwise.tools.vision.page.glance import has_labels
from foldwise.tools.vision.page.parameters import FIGURES
from foldwise.tools.vision.page.reading import page_of
from tests.tools.vision.fitting.stacks.drawn import read_stack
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


def keyboard(columns, rows):
    keys = Image.new("RGB", (90 * columns + 60, 90 * rows + 60), "white")
    for x, y in (30 + 90 * np.array(list(np.ndindex(columns, rows)))).tolist():
        ImageDraw.Draw(keys).rounded_rectangle((x, y, x + 78, y + 78), 14, "steelblue")
    return keys


def test_no_tetrahedron_is_fitted_to_a_rounded_key(calls):
    picture, fitted = store.add(keyboard(1, 1).rotate(5, fillcolor="white")), calls(detections, "read_net")
    (key,) = (detections.Detection(picture, blob) for blob in page_of(picture).figures(Search()))
    assert not key.is_box and not key.nets and not fitted


def test_a_later_search_outlines_only_the_largest_of_a_throng():
    page = page_of(store.add(keyboard(10, 5)))
    assert len(page.figures(Search())) == 50 and len(page.figures(BOLD[0])) == FIGURES.most_again


@pytest.mark.parametrize(("columns", "expected"), [(3, True), (10, False)])
def test_no_broken_net_is_sought_in_a_throng(columns, expected, calls):
    page = page_of(store.add(ImageOps.expand(keyboard(columns, 5), 150, "white")))
    page.figures(Search())
    sought = calls(reading, "find_figures")
    assert not Effort(page)._mends_a_net(MENDING[0]) and bool(sought) == expected


def test_no_stack_is_grown_on_a_calendar(calls):
    month, grown = Image.new("RGB", (760, 560), "white"), calls(growth, "_extended")
    for x, y in (30 + 100 * np.array(list(np.ndindex(7, 5)))).tolist():
        ImageDraw.Draw(month).rectangle((x, y, x + 100, y + 100), None, "black", 2)
    for x in (130, 430):
        ImageDraw.Draw(month).polygon([(x, 30), (x + 24, 6), (x + 124, 6), (x + 100, 30)], None, "black", 2)
    assert read_stack(np.array(month)) is None and not grown


def test_a_home_screen_is_not_read_for_the_labels_of_its_icons(calls):
    screen, read = Image.new("RGB", (560, 560), "white"), calls(scenes, "_is_labelled")
    for x, y in (40 + 130 * np.array(list(np.ndindex(4, 4)))).tolist():
        ImageDraw.Draw(screen).rectangle((x, y, x + 80, y + 80), None, "black", 2)
    case = Case(pictures=Pictures(image=store.add(screen).digest))
    assert scenes.lay_out(case, "", givens=(0, 1, 2, 3, 4)) is None and not read


@pytest.mark.parametrize(("count", "expected"), [(10, 1), (14, 0)])
def test_the_letter_boxes_of_a_form_are_no_view_of_a_stack(count, expected):
    form = Image.new("RGB", (680, 160), "white")
    for x in range(40, 40 + 40 * count, 40):
        ImageDraw.Draw(form).rectangle((x, 60, x + 40, 100), None, "black", 1)
    assert len(drawings_on(page_of(store.add(form)))) == expected
