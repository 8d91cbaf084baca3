"""All families share one allowance of work on a page that has no labels. Work is counted; nothing is timed."""

from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

from benchmarks import no_puzzle
from benchmarks.no_puzzle import QUESTIONS, painted
from foldwise.agents.faces.outlines import squares
from foldwise.agents.stacks import scenes
from foldwise.agents.stacks.layout import drawings_on
from foldwise.graph import graph
from foldwise.schema.page import Search
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting import detections
from foldwise.tools.vision.fitting.effort import Effort, limits
from foldwise.tools.vision.fitting.effort.ledger import current_ledger, shared_effort
from foldwise.tools.vision.fitting.part_parameters import EFFORT
from foldwise.tools.vision.fitting.searching import SEARCHES
from foldwise.tools.vision.fitting.sole import sole_view
from foldwise.tools.vision.fitting.stacks import growth
from foldwise.tools.vision.page.reading import new_page, page_of
from tests.agents.marked_pages import LabelledPage
from tests.tools.vision.fitting.test_chance import labelled_triangles


def allow(monkeypatch, unpromising, promising):
    monkeypatch.setattr(limits, "EFFORT", replace(EFFORT, allowance=(unpromising, promising)))


def searches_made(page):
    with shared_effort():
        list(Effort(page).searches(9))
        return list(current_ledger().accounts[page.picture].searches)


def drawn(size, draw):
    draw(ImageDraw.Draw(image := Image.new("RGB", size, "white")))
    return image


def test_the_work_of_a_search_grows_with_what_it_meets_and_not_with_what_came_before():
    plain, busy = (np.asarray(painted(painter, 0)) for painter in (no_puzzle.flowchart, no_puzzle.confetti))
    used = new_page(busy)
    for search in SEARCHES[:0:-1]:
        used.figures(search)
    assert used.work(Search()) == new_page(busy).work(Search()) > new_page(plain).work(Search()) > 0


@pytest.mark.parametrize(("labels", "goes_on"), [("ABCD", True), ("    ", False)])
def test_only_labels_take_a_page_past_its_allowance(monkeypatch, labels, goes_on):
    page = page_of(store.add(labelled_triangles(labels)))
    assert searches_made(page) == list(SEARCHES)
    allow(monkeypatch, 0, 0)
    assert searches_made(page) == list(SEARCHES if goes_on else SEARCHES[:1])


def test_what_one_family_spent_counts_against_the_next_and_not_against_the_next_puzzle(monkeypatch):
    page = page_of(store.add(labelled_triangles("    ")))
    allow(monkeypatch, *[sum(map(page.work, SEARCHES)) / 2] * 2)
    with shared_effort():
        assert not Effort(page).is_spent
        list(Effort(page).searches(9))
        assert Effort(page).is_spent
    assert not Effort(page).is_spent


@pytest.mark.parametrize(("lacks_a_part", "expected"), [(False, False), (True, True)])
def test_a_puzzle_that_was_read_has_no_limit_unless_it_cannot_be_answered(monkeypatch, lacks_a_part, expected):
    allow(monkeypatch, 0, 0)
    effort = Effort(page_of(store.add(labelled_triangles("    "))))
    effort.has_scene, effort.lacks_a_part = True, lacks_a_part
    assert effort.is_spent == expected


def test_a_plain_puzzle_with_no_labels_needs_no_allowance(monkeypatch):
    sample = LabelledPage("    ").sample()
    before = graph.invoke(sample)
    allow(monkeypatch, 0, 0)
    after = graph.invoke(sample)
    assert (after["answer"], after["status"]) == (before["answer"], "solved")


def test_a_larger_page_is_allowed_more(monkeypatch):
    page = page_of(store.add(labelled_triangles("    ")))
    allow(monkeypatch, *[page.work(Search())] * 2)
    assert searches_made(page) == list(SEARCHES[:1])
    monkeypatch.setattr(limits, "EFFORT", replace(limits.EFFORT, usual_page=page.box[2] * page.box[3] / 100))
    assert searches_made(page) == list(SEARCHES)


def test_a_frame_with_bumps_is_not_fitted_as_a_solid(calls):
    def circuit(pen):
        pen.rectangle((60, 60, 660, 360), None, "black", 3)
        pen.line((360, 60, 360, 360), "black", 3)
        pen.rectangle((645, 160, 677, 260), "white", "black", 3)
        pen.ellipse((160, 35, 210, 85), "white", "black", 3)

    fitted = calls(detections, "read_view")
    assert sole_view(page_of(store.add(drawn((740, 420), circuit)))) is None and not fitted


def test_a_thin_slab_is_still_seen_as_a_solid():
    def slab(pen):
        for face in ((40, 70, 440, 70, 440, 370, 40, 370), (40, 70, 85, 30, 485, 30, 440, 70)):
            pen.polygon(face, None, "black", 2)
        pen.line((485, 30, 485, 330, 440, 370), "black", 2)

    assert sole_view(page_of(store.add(drawn((530, 410), slab)))).figure.readings[0].solid == "cuboid"


@pytest.mark.parametrize("radius", [3, 5])
def test_dots_at_its_corners_make_no_frame_of_a_cuboid(radius):
    front, depth = np.array([(60, 140), (300, 140), (300, 300), (60, 300)]), (70, -70)

    def cuboid(pen):
        pen.polygon(front.ravel().tolist(), None, "black", 2)
        pen.line((front[:3] + depth).ravel().tolist(), "black", 2)
        for corner in front[:3]:
            pen.line([*corner, *corner + depth], "black", 2)
        for corner in (*front, *front[:3] + depth):
            pen.circle(corner.tolist(), radius, "black")

    result = graph.invoke({"image": drawn((440, 360), cuboid), "question": "How many edges does this solid have?"})
    assert result["answer"] == "12"


def test_the_print_of_a_table_is_not_read_for_the_labels_of_squares(calls):
    table = np.full((560, 660, 3), 255, np.uint8)
    for x, y in np.ndindex(6, 5):
        cv2.rectangle(table, (30 + 100 * x, 30 + 100 * y), (130 + 100 * x, 130 + 100 * y), (0, 0, 0), 2)
        cv2.putText(table, str(x * y), (55 + 100 * x, 90 + 100 * y), cv2.FONT_HERSHEY_SIMPLEX, 1, (0, 0, 0), 2)
    read = calls(squares, "read_face")
    assert graph.invoke({"image": Image.fromarray(table), "question": QUESTIONS["squares"]})["answer"] is None
    assert not read


@pytest.mark.parametrize(("rows", "expected"), [(3, 3), (5, 0)])
def test_many_long_rows_of_boxes_are_a_form(rows, expected):
    def form(pen):
        for x, y in np.ndindex(9, rows):
            pen.rectangle((40 + 40 * x, 30 + 80 * y, 80 + 40 * x, 70 + 80 * y), None, "black", 1)

    assert len(drawings_on(page_of(store.add(drawn((480, 440), form))))) == expected
    beside = drawn((760, 440), lambda pen: (form(pen), pen.rectangle((480, 60, 720, 300), "grey", "black")))
    assert len(drawings_on(page_of(store.add(beside)))) == rows + 1


@pytest.mark.parametrize(("ruled", "expected"), [(False, True), (True, False)])
def test_many_rectangles_are_a_gallery_unless_they_are_ruled(ruled, expected):
    def row(pen):
        for x in range(20, 1200, 200):
            pen.rectangle((x, 40, x + 160, 120), "silver", "black", 2)
            pen.line((x + 80, 40, x + 80, 120), "black" if ruled else None, 2 * ruled)

    assert scenes._is_unusual(drawings_on(page_of(store.add(drawn((1220, 160), row))))) == expected


def test_drawings_within_each_other_are_no_options():
    assert scenes._are_nested([(0, 0, side, side) for side in (50, 100, 150)])
    assert not scenes._are_nested([(0, 0, 150, 150), (0, 0, 50, 50), (100, 0, 150, 50)])


def test_letters_among_a_throng_of_figures_are_no_labels(monkeypatch):
    allow(monkeypatch, 0, 0)
    monkeypatch.setattr(limits, "EFFORT", replace(limits.EFFORT, throng=(3, 75)))
    assert Effort(page_of(store.add(labelled_triangles("ABCD")))).is_spent


@pytest.mark.parametrize(("loose", "rounds", "expected"), [(97, 7, True), (97, 6, False), (95, 7, False)])
def test_a_stack_that_explains_next_to_nothing_is_given_up_after_a_few_rounds(loose, rounds, expected):
    fit = SimpleNamespace(cubes=range(4), loose=range(loose), leaves_much=True, ink=SimpleNamespace(points=range(100)))
    assert growth._creeps(fit, rounds, False) == expected
