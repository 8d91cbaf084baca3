"""A picture with no puzzle is given up after little work, and a puzzle is not. Calls are counted; nothing is timed."""

import cv2
import numpy as np
import pytest
from PIL import Image

from benchmarks import no_puzzle
from benchmarks.no_puzzle import QUESTION, painted
from foldwise.graph import graph
from foldwise.schema.page import Search
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting import detections
from foldwise.tools.vision.fitting.effort import Effort
from foldwise.tools.vision.fitting.freeform import cells, sheets
from foldwise.tools.vision.fitting.freeform.readings import FreeFigure
from foldwise.tools.vision.fitting.part_parameters import EFFORT
from foldwise.tools.vision.page import reading
from foldwise.tools.vision.page.glance import lettering_at_a_glance
from foldwise.tools.vision.page.reading import page_of
from tests.tools.vision.fitting.freeform.drawn import HOUSE, box, house_view, picture

TWIN = "Which net folds into the same cube as the given net?"
OPPOSITE = "When the net is folded, which face is opposite the face marked B?"


@pytest.fixture
def calls(monkeypatch):
    """Gives the list of a function's first arguments from then on."""

    def watch(module, name):
        seen, function = [], getattr(module, name)
        monkeypatch.setattr(module, name, lambda *args: seen.append(args[0]) or function(*args))
        return seen

    return watch


def unanswered(image, question=QUESTION):
    return graph.invoke({"image": image, "question": question})["status"] == "unanswered"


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


@pytest.mark.parametrize("name", ["bricks", "doodles", "crossword"])
def test_the_figures_of_a_page_share_one_allowance_for_folding(name, calls):
    traced = calls(cells, "polygon_of")
    assert unanswered(painted(getattr(no_puzzle, name), 1))
    assert 0 < len(traced) < 1.2 * EFFORT.folding.brief


@pytest.mark.parametrize("question", [QUESTION, TWIN, OPPOSITE])
def test_a_crowd_with_no_labels_is_searched_once(question, calls):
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


def test_a_grid_is_not_glued_and_not_said_to_stay_open(calls):
    folded = calls(sheets, "foldings")
    _, [figure] = figures_on(picture([box(x, y, 1, 1) for x in range(4) for y in range(4) if x + y < 5]))
    figure.advance()
    assert not folded
    assert all(reading.misfit > 1 for reading in figure.open_sheet)
