import numpy as np
import pytest
from PIL import Image, ImageChops, ImageOps

from foldwise.graph import graph
from foldwise.tools.render.squares import draw_squares
from foldwise.tools.vision.page.edges import runs_off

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


@pytest.mark.parametrize(("margins", "expected"), [(0, False), ((0, 0, 0, 30), False), (30, False), ((0, 30), True)])
def test_a_tight_crop_cuts_nothing_off(margins, expected):
    picture = ImageOps.expand(tight({(0, 1), (1, 0), (1, 1), (1, 2), (2, 1)}), margins, "white")
    assert runs_off(np.asarray(picture), (0, 0, *picture.size)) == expected


def test_a_caption_on_the_edge_cuts_nothing_off():
    picture = ImageOps.expand(tight({(0, 0), (1, 0)}), 30, "white")
    picture.paste("black", (40, picture.height - 6, 90, picture.height))
    assert not runs_off(np.asarray(picture), (0, 0, *picture.size))
