"""From a page's figures to a scene: searching, counting and giving parts."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from foldwise.schema.goal import Goal
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.parts import read_page
from foldwise.tools.vision.fitting.scenes import read_separate
from foldwise.tools.vision.fitting.searching import best_of, detections_of
from foldwise.tools.vision.fitting.strokes import main_drawing
from foldwise.tools.vision.page.reading import new_page, page_of
from tests.tools.vision.page.books import Page, puzzle
from tests.tools.vision.page.sketches import cross, sheet


def test_a_net_and_a_row_of_views():
    scene = read_page(page_of(store.add(Page(1000, 330).row(puzzle("can"), 10).picture())), Goal())
    assert (scene.task, scene.doubt) == ("net_to_solid", None)
    assert [(figure.box[0] - 320) // 165 for figure in scene.options.values()] == [0, 1, 2, 3]


def test_a_gap_among_the_options_is_doubted():
    picture = Page(1000, 330).row(puzzle("can"), 10).picture()
    picture.paste("white", (480, 0, 640, 330))
    assert read_page(page_of(store.add(picture)), Goal()).doubt.code == "uneven_options"


def test_a_blank_page_has_no_net():
    assert read_page(page_of(store.add(Image.fromarray(sheet()))), Goal()).code == "no_net"


def test_a_blank_option_keeps_its_label():
    pages = {name: page_of(store.add(file)) for name, file in puzzle("can").pictures.items()}
    pages["B"] = page_of(store.add(Image.fromarray(sheet())))
    scene = read_separate(pages.pop("reference"), pages, Goal())
    assert [bool(figure.readings) for figure in scene.options.values()] == [True, False, True, True]


def test_a_figure_found_by_several_searches_is_kept_once():
    *_, (pool, _) = detections_of(page_of(store.add(Image.fromarray(cross(cross(sheet(), 30, 50), 200, 50)))), 9)
    assert sorted(round(kept.blob.box[0], -1) for kept in best_of(pool, lambda _: 0.1)) == [30, 200]


def test_the_main_drawing_is_the_largest_in_its_box():
    page = new_page(cross(cross(sheet(), 30, 50, side=15), 200, 50))
    assert main_drawing(page)[0] == pytest.approx((200, 50, 300, 125), abs=3)
    assert main_drawing(page, (0, 0, 150, 200))[0] == pytest.approx((30, 50, 90, 95), abs=3)
    assert main_drawing(new_page(np.full((50, 50, 3), 255, np.uint8))) is None


@pytest.mark.parametrize(("solid_at", "nets_at"), [(20, 260), (640, 20)])
def test_a_solid_beside_two_rows_of_nets_is_the_given_one(solid_at, nets_at):
    item = puzzle("solid_to_net")
    page = Page(860, 640).figure(item.pictures["reference"], solid_at, 210, 170).options(item, nets_at, 20, "", 260, 2)
    scene = read_page(page_of(store.add(page.picture())), Goal())
    assert (scene.task, len(scene.options), scene.doubt) == ("solid_to_net", 4, None)


def test_a_solid_beside_the_nets_is_not_the_given_one_if_another_drawing_may_be():
    item = puzzle("solid_to_net")
    picture = (
        Page(860, 860).figure(item.pictures["reference"], 640, 430, 150).options(item, 20, 240, "", 260, 2).picture()
    )
    ImageDraw.Draw(picture).line([(200, 30), (350, 30), (350, 180), (200, 180), (280, 100)], "black", 2)
    scene = read_page(page_of(store.add(picture)), Goal())
    assert scene.reference is None or scene.doubt
