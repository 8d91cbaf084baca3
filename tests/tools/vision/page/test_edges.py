import io

import numpy as np
import pytest
from PIL import Image, ImageChops, ImageOps

from foldwise.evals.generators import Settings, make_item
from foldwise.graph import graph
from foldwise.tools.render.squares import draw_squares
from foldwise.tools.vision.page.edges import follows_a_sliver, row_runs_off, runs_off

MOST = (
    "The figures show the front view and left view of a stack of cubes, in that order. No cube floats. "
    "What is the greatest number of cubes?"
)


def tight(cells):
    drawn = Image.fromarray(draw_squares(cells, unit=40).pixels)
    return drawn.crop(ImageChops.invert(drawn).getbbox())


def test_views_whose_top_row_is_cut_off_prove_no_count():
    page = Image.new("RGB", (400, 240), "white")
    for left in (50, 240):
        page.paste(tight({(0, 0), (0, 1), (0, 2), (1, 0), (1, 1)}), (left, 50))
    whole, cut = (graph.invoke({"image": each, "question": MOST}) for each in (page, page.crop((0, 90, 400, 240))))
    assert (whole["answer"], whole["status"]) == ("9", "solved")
    assert (cut["answer"], cut["status"]) == ("8", "uncertain") and "cut off" in cut["rationale"]


def generated(seed, index, family="blocks"):
    item = make_item(Settings(family, layout="page", style="exam"), seed, index=index)
    assert graph.invoke(item.sample)["status"] == "solved"
    return item, Image.open(io.BytesIO(item.sample["image"]))


@pytest.mark.parametrize(("seed", "index", "width"), [(71, 69, 739), (72, 116, 619)], ids=["one cube", "a sliver"])
def test_an_option_that_is_cut_off_leaves_open_which_has_the_fewest_cubes(seed, index, width):
    item, page = generated(seed, index)
    cut = graph.invoke(item.sample | {"image": page.crop((0, 0, width, page.height))})
    assert cut["answer"] != item.answer and cut["status"] == "uncertain" and "cut off" in cut["rationale"]


def test_the_stump_of_option_a_neither_turns_the_page_nor_shifts_the_letters():
    item, page = generated(71, 9)
    page = page.crop((122, 0, *page.size))
    cut = graph.invoke(item.sample | {"image": page})
    assert (cut["answer"], cut["status"]) == (item.answer, "uncertain") and not cut["notes"]
    assert graph.invoke(item.sample | {"image": ImageOps.flip(page)})["status"] == "uncertain"


def test_options_that_are_lettered_by_place_may_follow_one_that_is_cut_off():
    item, page = generated(82, 57, "faces")
    cut = graph.invoke(item.sample | {"image": page.crop((71, 0, page.width, 468))})
    assert cut["answer"] != item.answer and cut["status"] == "uncertain" and "cut off" in cut["rationale"]


@pytest.mark.parametrize("test", [follows_a_sliver, row_runs_off])
@pytest.mark.parametrize(("rows", "expected"), [((0, 204), False), ((70, 130), True)], ids=["side bar", "sliver"])
def test_a_side_bar_is_no_sliver_of_an_option(test, rows, expected):
    picture = ImageOps.expand(tight({(0, 0), (1, 0), (1, 1)}), 60, "white")
    picture.paste("black", (0, rows[0], 14, rows[1]))
    assert test(np.asarray(picture), (60, 60, 144, 144)) == expected


def test_a_cut_figure_may_stand_on_a_rule():
    picture = ImageOps.expand(tight({(0, 0), (1, 0), (1, 1)}), (60, 60, -10, 30), "white")
    picture.paste("black", (0, 141, picture.width, 144))
    assert runs_off(np.asarray(picture), (60, 60, picture.width, 144))


def test_a_bar_across_the_top_makes_no_crop_tight():
    picture = ImageOps.expand(tight({(0, 0), (1, 0), (1, 1)}), (60, 60, -10, 30), "white")
    picture.paste("black", (0, 0, picture.width, 20))
    assert runs_off(np.asarray(picture), (60, 60, picture.width, picture.height - 30))


@pytest.mark.parametrize(("margins", "expected"), [(0, False), ((0, 0, 0, 30), False), (30, False), ((0, 30), True)])
def test_a_tight_crop_cuts_nothing_off(margins, expected):
    picture = ImageOps.expand(tight({(0, 1), (1, 0), (1, 1), (1, 2), (2, 1)}), margins, "white")
    assert runs_off(np.asarray(picture), (0, 0, *picture.size)) == expected


def test_a_caption_on_the_edge_cuts_nothing_off():
    picture = ImageOps.expand(tight({(0, 0), (1, 0)}), 30, "white")
    picture.paste("black", (40, picture.height - 6, 90, picture.height))
    assert not runs_off(np.asarray(picture), (0, 0, *picture.size))
