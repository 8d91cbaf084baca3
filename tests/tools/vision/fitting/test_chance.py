"""Drawings and textures that pass for parts of a puzzle by chance, and must not keep a reader busy."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

from benchmarks import no_puzzle
from benchmarks.no_puzzle import QUESTION, QUESTIONS, painted
from foldwise.agents.pages import set_right
from foldwise.agents.stacks import plan_pages, plans, scenes
from foldwise.graph import graph
from foldwise.schema.case import Case, Pictures
from foldwise.schema.page import Lettering, Line, Search
from foldwise.schema.scene import Figure, Reading, Scene
from foldwise.tools.geometry import polygons
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting import detections, parts, rectangles, sole
from foldwise.tools.vision.fitting.dice import cubes_on
from foldwise.tools.vision.fitting.effort import Effort
from foldwise.tools.vision.fitting.effort.signs import likely_solids
from foldwise.tools.vision.fitting.part_parameters import EFFORT
from foldwise.tools.vision.fitting.searching import BOLD
from foldwise.tools.vision.fitting.stacks import growth
from foldwise.tools.vision.fitting.stacks.parameters import FIT
from foldwise.tools.vision.page import figures, lettering, reading
from foldwise.tools.vision.page.glance import has_labels, lettering_at_a_glance
from foldwise.tools.vision.page.paper import is_textured
from foldwise.tools.vision.page.parameters import LABELS
from foldwise.tools.vision.page.reading import page_of
from tests.agents.marked_pages import LabelledPage
from tests.tools.vision.fitting.stacks.drawn import read_stack


def ask(image, question=QUESTION):
    return graph.invoke({"image": image, "question": question})


def labelled_triangles(labels):
    pixels = np.full((260, 200 * len(labels), 3), 255, np.uint8)
    for k, label in enumerate(labels):
        cv2.polylines(pixels, [np.array([(30, 170), (170, 170), (100, 30)]) + (200 * k, 0)], True, (0, 0, 0), 2)
        cv2.putText(pixels, label, (200 * k + 90, 210), cv2.FONT_HERSHEY_SIMPLEX, 0.9, (0, 0, 0), 2, cv2.LINE_AA)
    return Image.fromarray(pixels)


def test_a_chance_net_in_a_crowd_is_not_taken_for_the_one_asked_about():
    assert "not read on any face" not in ask(painted(no_puzzle.worksheet, 103), QUESTIONS["faces"])["rationale"]


def test_a_glance_reads_no_grain(monkeypatch):
    speckles = cv2.resize(np.random.default_rng(0).integers(0, 2, (90, 270), np.uint8), (800, 260))
    pixels = np.asarray(labelled_triangles("A   ")).min(axis=2)
    pixels = np.minimum(pixels, 255 - 50 * speckles)
    figures = [Figure(picture="", box=(200 * k + 30, 30, 200 * k + 170, 170)) for k in range(4)]
    counts, read = [], lettering._read
    monkeypatch.setattr(lettering, "_read", lambda marks, *rest: counts.append(len(marks.boxes)) or read(marks, *rest))
    lettering.read_lettering(pixels, figures, [], most_marks=20)
    glanced = max(counts)
    lettering.read_lettering(pixels, figures, [])
    assert glanced < 20 < LABELS.grain * 20 < max(counts)


def test_only_cells_of_a_table_that_hang_together_are_folded(monkeypatch):
    pixels = np.full((420, 520, 3), 255, np.uint8)
    for x, y in np.ndindex(4, 3):
        cv2.rectangle(pixels, (60 + 100 * x, 60 + 100 * y), (160 + 100 * x, 160 + 100 * y), (0, 0, 0), 2)
    tried = []
    monkeypatch.setattr(rectangles, "_folded", lambda panes, scale: tried.append(panes))
    assert rectangles.read_rectangles(page_of(store.add(Image.fromarray(pixels)))) is None
    assert tried and all(len(rectangles._hinges(panes)) >= len(panes) - 1 for panes in tried)


@pytest.mark.parametrize(("labels", "expected"), [("ABCD      ", True), ("12", True), ("13", False), ("A F ", False)])
def test_which_labels_are_a_sign_of_a_puzzle(labels, expected):
    assert has_labels(page_of(store.add(labelled_triangles(labels)))) == expected


@pytest.mark.parametrize(("labels", "expected"), [("ABC", True), ("12", False)])
def test_turned_labels_are_a_sign_from_three_on(labels, expected):
    page = page_of(store.add(labelled_triangles(labels).rotate(180)))
    assert lettering_at_a_glance(page).orientation and has_labels(page) == expected


def test_a_header_with_a_side_bar_hides_no_label():
    page = Image.new("RGB", (1100, 520), "white")
    page.paste(labelled_triangles("ABCD"), (250, 200))
    ImageDraw.Draw(page).polygon([(20, 20), (1080, 20), (1080, 150), (200, 150), (200, 500), (20, 500)], "steelblue")
    assert has_labels(page_of(store.add(page)))


def test_no_stack_is_grown_across_a_wavy_mesh(calls):
    pixels, spokes = np.full((440, 520, 3), 255, np.uint8), 26j * np.exp(2j * np.pi * np.arange(6) / 6)
    for u, v, k in np.ndindex(9, 9, 3):
        face = complex(60 + 45 * (u + v % 2 / 2), 60 + 39 * v) + np.append(np.roll(spokes, 2 * k)[:3], 0)
        face += 6 * (np.sin(face.imag / 25) + 1j * np.sin(face.real / 25))
        cv2.polylines(pixels, [polygons.to_pairs(face).round().astype(np.int32)], True, (0, 0, 0), 2)
    rounds = calls(growth, "_extended")
    assert read_stack(pixels) is None and 0 < len(rounds) <= 2 * FIT.creep_rounds


def test_no_solid_is_fitted_to_a_card_that_lies_askew(calls):
    card, fitted = Image.new("RGB", (700, 500), "white"), calls(detections, "read_view")
    ImageDraw.Draw(card).polygon([(100, 140), (560, 60), (606, 325), (146, 405)], "teal")
    assert sole.sole_view(page_of(store.add(card))) is None and not fitted


def four_squares(image, corner, side):
    for start in corner + side * np.array(list(np.ndindex(2, 2))):
        ImageDraw.Draw(image).rectangle([*start, *start + side], None, "black", 2)


def test_a_crowd_is_not_read_for_labels_in_every_way_that_it_parts(calls):
    form, read = Image.new("RGB", (150, 1140), "white"), calls(scenes, "_is_labelled")
    for top in range(40, 1100, 90):
        four_squares(form, np.array((40, top)), 30)
    assert ask(form, QUESTIONS["plans"])["status"] == "unanswered" and len(read) == 1


def test_a_page_that_shows_no_run_of_labels_is_parted_only_twice(calls):
    form, read = Image.new("RGB", (900, 700), "white"), calls(scenes, "_is_labelled")
    for column, row in np.ndindex(3, 2):
        four_squares(form, np.array((100 + 260 * column, 120 + 300 * row)), 50)
    ask(form, QUESTIONS["plans"])
    assert len(read) == 2


def test_a_glance_reads_no_page_of_a_book(calls):
    pixels, read = np.full((900, 1000), 255, np.uint8), calls(lettering, "_read")
    for y in range(20, 900, 20):
        cv2.putText(pixels, "a b c d e f g h k m n o p r s t " * 3, (5, y), cv2.FONT_HERSHEY_SIMPLEX, 0.5, 0)
    figures = [Figure(picture="", box=(x, 330, x + 240, 570)) for x in (150, 600)]
    lettering.read_lettering(pixels, figures, [], LABELS.glanced)
    glanced = max(len(marks.boxes) for marks in read)
    lettering.read_lettering(pixels, figures, [])
    assert glanced < LABELS.glanced < max(len(marks.boxes) for marks in read)


def test_static_is_not_searched_for_frames_within_frames(calls):
    inked = calls(figures, "find_ink")
    assert ask(painted(no_puzzle.noise, 301).crop((0, 0, 500, 400)))["status"] == "unanswered" and not inked


@pytest.mark.parametrize(("labels", "expected"), [("ABCD", True), ("A F", False)])
def test_a_page_that_was_not_read_is_not_turned_for_stray_letters(labels, expected):
    picture = store.add(labelled_triangles(labels).rotate(180))
    assert lettering_at_a_glance(page_of(picture)).orientation == 2
    assert bool(set_right(Case(pictures=Pictures(image=picture.digest)), None)) == expected


@pytest.mark.parametrize(("side", "crease", "expected"), [(600, "white", 3), (1200, "white", 0), (600, "black", 0)])
def test_small_or_flat_figures_are_no_sign_of_a_puzzle(side, crease, expected):
    page = Image.new("RGB", (side, side), "white")
    ImageDraw.Draw(page).polygon([(50, 50), (62, 50), (62, 88), (100, 88), (100, 100), (50, 100)], "black")
    for x in (200, 300, 400):
        ImageDraw.Draw(page).regular_polygon((x, 80, 14), 6, fill="black")
        ImageDraw.Draw(page).line((x - 8, 80, x + 8, 80), crease)
    assert len(likely_solids(page_of(store.add(page)), detections.Detection)) == expected


@pytest.mark.parametrize(
    ("cubes", "loose", "rounds", "is_guessed", "expected"),
    [
        (20, 90, 0, False, True),
        (20, 60, 0, False, False),
        (3, 99, 0, False, False),
        (3, 50, FIT.guess_rounds, True, True),
        (3, 50, FIT.guess_rounds, False, False),
    ],
)
def test_a_stack_that_explains_little_is_given_up_early(cubes, loose, rounds, is_guessed, expected):
    ink, camera = SimpleNamespace(points=range(100), rough=True), SimpleNamespace(axes=np.ones(3))
    fit = SimpleNamespace(cubes=range(cubes), loose=range(loose), leaves_much=True, ink=ink, camera=camera)
    assert growth._creeps(fit, rounds, is_guessed) == expected


@pytest.mark.parametrize(("work", "expected"), [(EFFORT.unusual_cells - 1, True), (EFFORT.unusual_cells, False)])
def test_a_chart_on_a_labelled_page_is_folded_only_briefly(work, expected):
    detection = SimpleNamespace(blob=SimpleNamespace(solidity=0.5))
    chart = SimpleNamespace(promise=1, has_usual_cells=False, work=work, detection=detection)
    assert Effort(page_of(store.add(labelled_triangles("ABCD"))))._may_go_on(chart) == expected


@pytest.mark.parametrize(("corners", "is_fitted"), [(6, True), (10, False)])
def test_a_polygon_with_no_paper_around_it_is_a_solid_only_with_few_corners(corners, is_fitted, calls, monkeypatch):
    monkeypatch.setattr(detections, "stands_on_paper", lambda *_: False)
    page, fitted = Image.new("RGB", (400, 400), "white"), calls(detections, "read_view")
    ImageDraw.Draw(page).regular_polygon((200, 200, 180), corners, outline="black", width=2)
    sole.sole_view(page_of(store.add(page)))
    assert bool(fitted) == is_fitted


@pytest.mark.parametrize(("misfits", "expected"), [((2, 2), True), ((0.1, 2), False), ((2,) * 5, False)])
def test_a_few_figures_that_barely_pass_for_nets_are_chance(misfits, expected):
    readings = [Reading(solid="cube", patches=[], misfit=misfit) for misfit in misfits]
    options = {str(k): Figure(picture="", box=(0, 0, 9, 9), readings=[each]) for k, each in enumerate(readings)}
    assert parts._is_chance(Scene(task="which_net", options=options)) == expected


@pytest.mark.parametrize(("labels", "turns"), [("ABCD", 2), ("A   ", 0)])
def test_one_label_does_not_turn_a_page(labels, turns):
    pixels = np.asarray(labelled_triangles(labels).rotate(180))
    figures = [Figure(picture="", box=(200 * k + 30, 90, 200 * k + 170, 230)) for k in range(4)]
    if not turns:  # The same letter twice is still one.
        pixels = np.minimum(pixels, np.roll(pixels, (0, -60), (0, 1)))
    assert lettering.read_lettering(pixels, figures, []).orientation == turns


def test_labels_that_follow_each_other_in_different_ways_are_a_run():
    ways = [([], [Figure(picture="", box=(100 * k, 0, 100 * k + 50, 50)) for k in range(n)]) for n in (2, 3, 4)]
    texts = {2: "AC", 3: "BD", 4: "ABCD"}

    def labels(options, _):
        places = zip(texts[len(options)], options, strict=False)
        return Lettering(tuple(Line(text, (each.box[0], 60, each.box[2], 70)) for text, each in places))

    page = SimpleNamespace(lettering=labels)
    assert list(scenes._worth_reading(page, ways)) == ways
    assert [way for way in ways if scenes._is_labelled(page, *way)] == [ways[2]]


def squared(picture, step):
    pixels = np.array(picture.convert("RGB"))
    for lines in pixels[::step], pixels[:, ::step]:
        np.minimum(lines, 215, out=lines)
    return Image.fromarray(pixels)


def test_a_texture_is_searched_again_only_for_bold_ink(monkeypatch):
    searched, find = set(), reading.find_figures
    monkeypatch.setattr(reading, "find_figures", lambda *given: searched.add(given[1]) or find(*given))
    blotches = cv2.resize(np.random.default_rng(0).integers(60, 256, (50, 60, 3), np.uint8), (480, 400))
    assert ask(Image.fromarray(blotches))["status"] == "unanswered"
    assert {search for search in searched if not search.ruled} <= {Search(), *BOLD}


def test_a_puzzle_on_finely_squared_paper_is_still_read():
    page = LabelledPage(seed=1)
    picture = squared(page.picture, 8)
    assert is_textured(np.array(picture)) and not is_textured(np.array(page.picture))
    assert ask(picture)["answer"] == "ABCD"[page.place]


@pytest.mark.parametrize(("width", "expected"), [(200, True), (600, False)])
def test_the_long_fields_of_a_form_are_no_options(width, expected):
    form = np.full((520, 760, 3), 255, np.uint8)
    for k, label in enumerate("ABCD"):
        cv2.fillPoly(form, [np.array([(0, 0), (width, 0), (width, 60), (30, 60)]) + (90, 40 + 120 * k)], (0, 0, 0))
        cv2.putText(form, label, (45, 80 + 120 * k), cv2.FONT_HERSHEY_SIMPLEX, 1, (0, 0, 0), 2, cv2.LINE_AA)
    assert has_labels(page_of(store.add(Image.fromarray(form)))) == expected


@pytest.mark.parametrize("seed", [303, 309])
def test_lopsided_hexagons_among_other_polygons_are_no_dice(seed):
    assert cubes_on(page_of(store.add(painted(no_puzzle.worksheet, seed))), patient=True) is None


def test_islands_that_are_larger_than_the_most_notched_one_are_not_its_views():
    assert not likely_solids(page_of(store.add(painted(no_puzzle.atlas, 303))), detections.Detection)


def test_a_grid_of_symbols_is_not_read_to_its_end_for_heights(calls):
    board, read = Image.new("RGB", (380, 380), "white"), calls(plans, "read_face")
    for x, y in (40 + 60 * np.array(list(np.ndindex(5, 5)))).tolist():
        ImageDraw.Draw(board).rectangle((x, y, x + 60, y + 60), None, "black", 2)
        ImageDraw.Draw(board).regular_polygon((x + 30, y + 32, 16), 3, fill="black")
    assert ask(board, QUESTIONS["stack count"])["status"] == "unanswered" and 0 < len(read) < 10


@pytest.mark.parametrize(("solid", "expected"), [("cube", True), ("tetrahedron", False)])
def test_a_bumpy_patch_is_no_evident_tetrahedron(solid, expected):
    patch = SimpleNamespace(convex=False, is_polygon=True, is_flat=False, is_on_paper=True)
    patch.nets = [Reading(solid=solid, patches=[], misfit=0.9)]
    assert detections.Detection.is_evident.func(patch) == expected


@pytest.mark.parametrize(("misfit", "expected"), [(0.1, True), (0.9, False)])
def test_a_gallery_of_rough_rectangles_is_no_row_of_views(misfit, expected, monkeypatch):
    monkeypatch.setattr(plan_pages, "squares_of", lambda figure: SimpleNamespace(cells={(0, 0)}, misfit=misfit))
    given, *options = (Figure(picture="", box=(20 * k, 0, 20 * k + 9, 9)) for k in range(13))
    scene = Scene(task="", reference=given, options=dict(zip("ABCDEFGHIJKL", options, strict=True)))
    assert plan_pages._is_flat(scene) == expected
