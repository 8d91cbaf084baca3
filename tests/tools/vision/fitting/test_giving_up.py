"""A picture with no puzzle is given up after little work, and a puzzle is not. Calls are counted; nothing is timed."""

from dataclasses import replace
from itertools import product

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

from benchmarks import no_puzzle
from benchmarks.no_puzzle import QUESTION, QUESTIONS, painted
from foldwise.agents.faces.dice import values
from foldwise.agents.stacks import layout, scenes
from foldwise.graph import graph
from foldwise.schema.page import Search
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.stacks import from_heights
from foldwise.tools.render.stacks import StackStyle, draw_stack, oblique
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting import detections, nets, sole, squares
from foldwise.tools.vision.fitting.effort import Effort
from foldwise.tools.vision.fitting.freeform import cells, readings, sheets
from foldwise.tools.vision.fitting.freeform.readings import FreeFigure
from foldwise.tools.vision.fitting.part_parameters import EFFORT
from foldwise.tools.vision.fitting.searching import MENDING
from foldwise.tools.vision.fitting.stacks import growth, seeds
from foldwise.tools.vision.fitting.stacks import reading as stack_reading
from foldwise.tools.vision.fitting.stacks.parameters import FIT, LINES
from foldwise.tools.vision.page import glance, reading
from foldwise.tools.vision.page.glance import lettering_at_a_glance
from foldwise.tools.vision.page.reading import page_of
from tests.tools.vision.fitting.freeform.drawn import HOUSE, box, house_view, picture
from tests.tools.vision.fitting.stacks.drawn import read_stack

TWIN = "Which net folds into the same cube as the given net?"
OPPOSITE = "When the net is folded, which face is opposite the face marked B?"


def unanswered(image, question=QUESTION):
    return graph.invoke({"image": image, "question": question})["status"] == "unanswered"


def notched(tracings):
    return {tracing for tracing in tracings if not tracing.blob.convex}


def in_a_row(pictures):
    page, left = Image.new("RGB", (sum(each.width for each in pictures), 400), "white"), 0
    for each in pictures:
        page.paste(each, (left, 40))
        left += each.width
    return page


def figures_on(image):
    stored = store.add(image)
    page = page_of(stored)
    return page, [FreeFigure(detections.Detection(stored, blob)) for blob in page.figures(Search())]


@pytest.mark.parametrize("name", ["confetti", "headline", "maze", "houses", "stars"])
def test_few_figures_are_fitted(name, calls):
    fitted = calls(detections, "read_flaps")
    assert unanswered(painted(getattr(no_puzzle, name), 1))
    assert len(fitted) <= EFFORT.patience.brief + 2


def test_a_question_on_two_nets_fits_no_figure_twice(calls):
    fitted = calls(detections, "read_net")
    assert unanswered(painted(no_puzzle.doodles, 1), TWIN)
    assert 0 < len(notched(fitted)) == len({tracing.blob for tracing in notched(fitted)})


def test_a_question_that_folding_cannot_answer_is_worth_one_search_for_a_net(calls):
    fitted = calls(detections, "read_net")
    assert unanswered(painted(no_puzzle.houses, 1), "How many triangles are there?")
    assert 0 < len(notched(fitted)) <= EFFORT.leading.brief


def test_a_fit_that_stays_far_off_is_not_finished(calls):
    _, figures = figures_on(painted(no_puzzle.doodles, 1))
    begun, rounds = calls(nets, "_fit_model"), calls(polygons, "solve")
    assert not any(nets.read_net(figure.detection.tracing, ["cuboid", "triangular_prism"]) for figure in figures)
    assert 0 < len(rounds) < (len(nets.NETS.rounds) - 1) * len(begun)


def test_lines_that_are_no_stack_are_fitted_once(calls):
    seeded = calls(stack_reading, "seeds")
    assert unanswered(painted(no_puzzle.flowchart, 1), "How many cubes are in this stack?")
    assert 0 < len(seeded) < len(LINES.bars)


@pytest.mark.parametrize("name", ["bricks", "doodles", "crossword"])
def test_the_figures_of_a_page_share_one_allowance_for_folding(name, calls):
    traced = calls(cells, "polygon_of")
    assert unanswered(painted(getattr(no_puzzle, name), 1))
    assert 0 < len(traced) < 1.2 * EFFORT.folding.brief


@pytest.mark.parametrize("question", [QUESTION, TWIN, OPPOSITE])
def test_a_crowd_with_no_labels_is_fitted_once(question, calls):
    fitted, folded = calls(detections, "read_flaps"), calls(sheets, "foldings")
    assert unanswered(painted(no_puzzle.stars, 1), question)
    assert len(fitted) <= 12 and (question == OPPOSITE or not folded)


def test_labels_earn_a_crowd_the_full_search():
    pixels = np.array(painted(no_puzzle.stars, 1))
    assert Effort(page_of(store.add(Image.fromarray(pixels)))).is_crowd
    for k, letter in enumerate("ABCDEFGHIJKL"):
        at = 205 + 400 * (k % 4), 415 + 400 * (k // 4)
        cv2.putText(pixels, letter, at, cv2.FONT_HERSHEY_SIMPLEX, 1, (0, 0, 0), 2, cv2.LINE_AA)
    assert not Effort(page_of(store.add(Image.fromarray(pixels)))).is_crowd


def test_a_dashed_net_is_found_above_a_crowd_of_stars():
    pixels = np.full((700, 1300, 3), 255, np.uint8)
    star = np.resize([58, 30], 12) * np.exp(1j * np.pi * np.arange(12) / 6)
    for k in range(EFFORT.crowd + 1):
        cv2.fillPoly(pixels, [polygons.to_pairs(star + complex(80 + 125 * k, 600)).astype(np.int32)], (220, 120, 0))
    dashes = np.flatnonzero(np.arange(80) % 10 < 6)
    for x, y in ((1, 0), (0, 1), (1, 1), (2, 1), (3, 1), (1, 2)):
        for side in (0, 1, 80, 81):
            pixels[100 + 80 * y + side, 400 + 80 * x + dashes] = pixels[100 + 80 * y + dashes, 400 + 80 * x + side] = 0
    effort = Effort(page_of(store.add(Image.fromarray(pixels))))
    found = [sheet for pool, _ in effort.searches(24) for sheet in effort.sheets_in(pool) if sheet.is_evident]
    assert {net.nets[0].solid for net in found} == {"cube"}


def test_a_page_that_is_drowned_in_shade_is_not_searched_for_pale_lines(calls):
    effort = Effort(
        page_of(store.add(Image.fromarray(np.random.default_rng(0).integers(225, 256, (600, 800), np.uint8))))
    )
    searched = calls(reading, "find_figures")
    assert not effort._mends_a_net(MENDING[0]) and not searched


def test_a_picture_with_no_even_paper_is_searched_once(calls):
    searched = calls(reading, "find_figures")
    assert unanswered(painted(no_puzzle.noise, 1).crop((0, 0, 500, 400)))
    assert 0 < len(searched) <= 2


def test_the_walls_of_a_maze_are_no_labels():
    lettering = lettering_at_a_glance(page_of(store.add(painted(no_puzzle.maze, 1))))
    assert not lettering.labels and not lettering.orientation


def test_views_beside_a_figure_earn_it_a_longer_search():
    def work(*beside):
        shapes = [box(x + y % 2 / 2, 0.6 * y, 1, 0.6) for y in range(7) for x in range(2 if y % 3 else 6)]
        page, figures = figures_on(in_a_row([picture(shapes), *beside]))
        wall = max(figures, key=lambda figure: figure.detection.blob.area)
        assert not Effort(page).closes_any([wall])
        return wall.work

    assert work() < 1.2 * EFFORT.folding.brief < work(*[house_view()] * 3)


def test_a_plain_net_is_found_before_any_that_fails_is_searched(calls):
    short = picture([*HOUSE[:5], box(2.6, 0, 0.55, 1.3), HOUSE[6]])
    page, figures = figures_on(in_a_row([short, short, short, picture(HOUSE)]))
    changed = calls(sheets, "tabs_of")
    assert Effort(page).closes_any(figures)
    assert [figure.has_closed for figure in figures] == [False, False, False, True] and not changed


@pytest.mark.parametrize("faces", [HOUSE, HOUSE[:5]])
def test_a_figure_that_was_searched_to_its_end_may_be_asked_about_again(faces):
    page, [figure] = figures_on(picture(faces))
    closes, work = bool(figure.nets), figure.work
    assert Effort(page).closes_any([figure]) == closes == (faces is HOUSE)
    assert figure.work == work


def test_a_grid_is_not_glued_and_not_said_to_stay_open(calls):
    folded = calls(sheets, "foldings")
    _, [figure] = figures_on(picture([box(x, y, 1, 1) for x in range(4) for y in range(4) if x + y < 5]))
    figure.advance()
    assert not folded
    assert all(reading.misfit > 1 for reading in figure.open_sheet)


def test_families_fit_and_cut_no_figure_twice(calls):
    traced, cut = calls(detections, "read_flaps"), calls(readings, "read_roll")
    assert unanswered(painted(no_puzzle.crossword, 1), QUESTIONS["faces"])
    assert 0 < len(traced) == len({tracing.blob for tracing in traced})
    assert 0 < len(cut) == len({each.tracing.blob for each in cut})


def test_an_earlier_question_leaves_no_work_behind(calls):
    held, traced = store.add(image := painted(no_puzzle.crossword, 1)), calls(cells, "polygon_of")
    assert unanswered(image)
    first = len(traced)
    assert unanswered(image) and held and len(traced) == 2 * first > 0


@pytest.mark.parametrize("kind", ["stack view", "pieces", "open box"])
def test_labels_are_not_read_for_layouts_that_no_family_could_use(kind, calls):
    read = calls(scenes, "_is_labelled")
    assert unanswered(painted(no_puzzle.houses, 1), QUESTIONS[kind])
    assert not read


def test_the_small_figures_of_a_crowd_are_not_read_as_squares(calls):
    pixels = np.full((800, 1200, 3), 255, np.uint8)
    for x, y in np.ndindex(8, 6):
        half = 55 if y < 4 else 18
        cv2.fillPoly(pixels, [np.array([(-half, half), (half, half), (0, -half)]) + (75 + 150 * x, 70 + 130 * y)], 0)
        cv2.circle(pixels, (75 + 150 * x, 70 + 130 * y + half // 3), half // 3, (255, 255, 255), -1)
    read = calls(layout, "read_squares")
    assert len(layout.drawings_on(page_of(store.add(Image.fromarray(pixels))))) > layout.PAGE.most
    assert not read


def test_a_lone_figure_that_does_not_close_is_given_up(calls):
    shapes = [box(x + y % 2 / 2, 0.6 * y, 1, 0.6) for y in range(7) for x in range(2 if y % 3 else 6)]
    begun, finished = calls(readings.Attempt, "advance"), calls(readings.Attempt, "finished")
    assert sole.sole_net(page_of(store.add(picture(shapes)))) is None
    assert begun and not finished


def test_no_solid_is_fitted_to_a_grid(calls):
    pixels = np.full((500, 500, 3), 255, np.uint8)
    for x, y in np.ndindex(7, 7):
        corners = 250 + 40j + 30 * ((x + np.array([0, 1, 1, 0])) * (1 + 1j) + (y + np.array([0, 0, 1, 1])) * (1j - 1))
        cv2.polylines(pixels, [polygons.to_pairs(corners).astype(np.int32)], True, (0, 0, 0), 2)
    fitted = calls(detections, "read_view")
    assert sole.sole_view(page_of(store.add(Image.fromarray(pixels)))) is None
    assert not fitted


@pytest.mark.parametrize("name", ["clouds", "table"])
def test_what_fills_the_page_is_neither_fitted_nor_folded(name, calls):
    image = painted(getattr(no_puzzle, name), 11)
    fitted, cut = calls(detections, "read_squares"), calls(readings, "read_roll")
    assert unanswered(image)
    blobs = [each.blob for each in fitted] + [each.tracing.blob for each in cut]
    assert all(blob.area < EFFORT.roomy * image.width * image.height for blob in blobs)


def test_a_row_of_patches_is_no_puzzles_layout(calls):
    traced = calls(cells, "polygon_of")
    assert unanswered(painted(no_puzzle.tilings, 11))
    assert 0 < len(traced) < 1.2 * EFFORT.folding.brief


def test_a_cluttered_page_is_not_searched_in_every_way_for_a_die(calls):
    searched = calls(reading, "find_figures")
    assert unanswered(painted(no_puzzle.confetti, 1), QUESTIONS["dice"])
    assert len(searched) <= 5


def test_oblong_boxes_that_creep_over_a_lattice_end_the_search_for_a_stack(calls, monkeypatch):
    pixels = np.full((800, 1100, 3), 255, np.uint8)
    for x, y, way in product(range(11), range(18), (90, 40j, 20 - 20j)):
        ends = polygons.to_pairs(40 + 40j + 90 * x + 40j * y + np.array([0, way])).astype(np.int32)
        cv2.polylines(pixels, [ends], False, (0, 0, 0), 2)
    monkeypatch.setattr(seeds, "SEEDS", replace(seeds.SEEDS, guess_drawn=0, guess_faces=0))
    rounds = calls(growth, "_extended")
    read_stack(pixels)
    assert 0 < len(rounds) <= FIT.creep_rounds


@pytest.mark.parametrize("name", ["confetti", "pies", "shards"])
def test_no_grid_is_laid_over_an_outline_that_is_not_upright(name, calls):
    pixels, laid = np.asarray(painted(getattr(no_puzzle, name), 1)), calls(squares, "best_grid")
    assert squares.read_squares(pixels) is None and not laid


def test_no_cube_is_guessed_from_a_stray_parallelogram(calls):
    grown = calls(stack_reading, "grown")
    assert read_stack(np.asarray(painted(no_puzzle.pies, 71))) is None
    assert not grown


def test_one_guess_at_a_cube_that_explains_little_is_the_last(calls):
    grown = calls(stack_reading, "grown")
    assert read_stack(np.asarray(painted(no_puzzle.flowchart, 71))) is None
    assert [seed.is_guessed for seed in grown] == [True]


def test_a_stack_too_shallow_to_show_its_sides_is_still_guessed(calls):
    stack, grown = from_heights(np.array([[3, 2, 2, 1]])), calls(stack_reading, "grown")
    reading = read_stack(draw_stack(stack, StackStyle(oblique(30, 0.25), edge=18, pen=2.5)))
    assert grown[0].is_guessed and reading.exact
    assert reading.seen <= stack <= reading.seen | reading.sights[0].hidden


def test_a_question_about_a_view_is_worth_one_search_for_a_net(calls):
    fitted, cut = calls(detections, "read_net"), calls(readings, "read_roll")
    assert unanswered(painted(no_puzzle.houses, 1), QUESTIONS["steps"])
    assert 0 < len(notched(fitted)) <= EFFORT.leading.brief and not cut


def test_a_bare_net_is_read_whatever_is_asked():
    cross = picture([box(x, y, 1, 1) for x, y in ((1, 0), (0, 1), (1, 1), (2, 1), (3, 1), (1, 2))])
    assert Effort(page_of(store.add(cross))).may_hold_a_net


def test_an_outline_that_a_later_search_finds_again_is_not_fitted_again(calls):
    effort, fitted = Effort(page_of(store.add(painted(no_puzzle.houses, 1)))), calls(detections, "read_flaps")
    (pool, _), *_ = effort.searches(24)
    house = next(effort.worth_fitting(pool))
    moved = replace(house.blob, outline=house.blob.outline + 3)
    assert not house.nets and effort.passes_over(detections.Detection(house.picture, moved, search=3))
    assert len(fitted) == 1


@pytest.mark.parametrize("has_views", [False, True])
def test_a_figure_thinner_than_any_net_is_fitted_only_beside_views(has_views):
    corner = picture([box(0, 0, 5, 0.35), box(0, 0.35, 0.35, 4)])
    page, figures = figures_on(in_a_row([corner, *[house_view()] * 3 * has_views]))
    thinnest = min((figure.detection for figure in figures), key=lambda each: each.blob.solidity)
    assert Effort(page).passes_over(thinnest) != has_views


def test_a_figure_that_is_mostly_one_cell_is_only_tried_as_it_is_drawn(calls):
    page, [figure] = figures_on(picture([box(0, 0, 3, 2), box(3, 0, 1, 1), box(1, 2, 0.7, 1)]))
    changed = calls(sheets, "tabs_of")
    assert not Effort(page).closes_any([figure])
    assert figure.is_hopeless and not changed


@pytest.mark.parametrize("has_net", [False, True])
def test_blocks_of_squares_are_fitted_only_beside_a_net(has_net):
    block = picture([box(x, y, 1, 1) for x in range(3) for y in range(2)])
    cross = picture(
        [box(x, y, 0.8, 0.8) for x, y in ((0.8, 0), (0, 0.8), (0.8, 0.8), (1.6, 0.8), (2.4, 0.8), (0.8, 1.6))]
    )
    page, figures = figures_on(in_a_row([block, block, *[cross] * has_net]))
    sheets = Effort(page).sheets_in([figure.detection for figure in figures])
    assert len(sheets) == sum(figure.detection.is_searched for figure in figures) == 3 * has_net


def test_no_label_is_sought_for_what_fills_half_the_page(calls):
    pixels = np.full((600, 800, 3), 255, np.uint8)
    for corners in ([(20, 20), (640, 60), (560, 580), (60, 520)], [(660, 300), (790, 300), (720, 450)]):
        cv2.fillPoly(pixels, [np.array(corners)], (40, 90, 160))
    page, read = page_of(store.add(Image.fromarray(pixels))), calls(glance, "read_lettering")
    assert len(glance.drawings(page)) == 2 and not lettering_at_a_glance(page).labels and not read


def test_one_plump_sheet_that_does_not_fold_earns_a_crowd_no_longer_search(calls):
    fitted = calls(detections, "read_flaps")
    assert unanswered(painted(no_puzzle.worksheet, 91))
    assert 0 < len(fitted) <= EFFORT.patience.brief


def test_the_figure_that_a_question_is_about_is_tried_however_thin():
    effort = Effort(page_of(store.add(picture([box(0, 0, 5, 0.35), box(0, 0.35, 0.35, 4)]))), of_one_net=True)
    pool, _ = next(effort.searches(24))
    assert pool[0].blob.solidity < EFFORT.wiry and list(effort.worth_fitting(pool)) == pool


@pytest.mark.parametrize("seed", [71, 93])
def test_no_names_are_read_on_polygons_that_pass_for_cubes_in_a_crowd(seed, calls):
    read = calls(values, "read_names")
    assert unanswered(painted(no_puzzle.worksheet, seed), QUESTIONS["faces"]) and not read


def test_no_die_is_deduced_from_views_that_show_hardly_a_name(calls):
    page = np.full((200, 900, 3), 255, np.uint8)
    cube = draw_stack(from_heights(np.ones((1, 1), int)), StackStyle(edge=100))
    for k in range(5):
        page[30:170, 20 + 175 * k :][:, :140] = cv2.resize(cube, (140, 140), interpolation=cv2.INTER_AREA)
        cv2.putText(page, str(k + 1), (55 + 175 * k, 130), cv2.FONT_HERSHEY_SIMPLEX, 1.4, (0, 0, 0), 3, cv2.LINE_AA)
    read, deduced = calls(values, "read_names"), calls(values, "deduce")
    assert unanswered(Image.fromarray(page), "Five views of a die are shown. Which number is opposite 3?")
    assert read and not deduced


def test_one_plump_net_that_barely_fits_makes_no_puzzle_of_a_crowd():
    assert unanswered(painted(no_puzzle.worksheet, 102))


def test_the_words_of_a_heading_are_not_fitted_or_folded(calls):
    page = Image.new("RGB", (900, 800), "white")
    draw = ImageDraw.Draw(page)
    draw.text((60, 40), "Measure the largest angle", "black", font_size=32, stroke_width=1)
    for label, (top, left) in zip("ABCD", product((140, 460), (80, 500)), strict=True):
        draw.polygon([(left, top + 220), (left + 320, top + 220), (left + 120, top)], None, "black", 2)
        draw.text((left + 150, top + 240), label, "black", font_size=26)
    fitted, folded = calls(detections, "read_net"), calls(readings.FreeFigure, "advance")
    assert unanswered(page, TWIN) and fitted
    joined = [each for each in fitted if each.blob.box[1] < 100 and each.blob.size[0] > 40]
    assert not joined and not folded
