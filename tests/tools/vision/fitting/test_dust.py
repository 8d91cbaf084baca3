import io
from itertools import product

import numpy as np
import pytest
from PIL import Image, ImageDraw

from foldwise.evals.generators import Settings, make_item
from foldwise.graph import graph
from foldwise.graph.runs import solve
from tests.agents.marked_pages import LabelledPage

SPECKLED = make_item(Settings("nets", layout="page", style="exam", solids=("cube",)), 102, index=253)
"""Its net has two blank faces, and a speck lies on one of them."""


def with_dots(picture, places):
    for x, y in places:
        ImageDraw.Draw(picture).ellipse((x - 1, y - 1, x + 1, y + 1), (60, 60, 60))
    return picture


def specks_on_net(dots, spacing):
    """The dots are 5 pixels apart along the rim of one face, and the paper's are `spacing` apart."""
    page = LabelledPage(seed=4)
    scene = solve(page.sample()).case.scene
    corner = np.min(scene.reference.readings[0].patches[0].corners, axis=0).round() + 6
    boxes = np.array([figure.box for figure in (scene.reference, *scene.options.values())]) + (-30, -9, 30, 30)
    grid = product(*(range(5, side, spacing) for side in page.picture.size))
    bare = [at for at in grid if not ((boxes[:, :2] < at) & (at < boxes[:, 2:])).all(axis=1).any()]
    picture = with_dots(page.picture, [*bare, *(corner + (5 * k, 0) for k in range(dots))])
    return solve(page.sample(image=picture)).case.scene.reference.scribbles


def test_a_speck_does_not_tell_two_blank_faces_apart():
    result = graph.invoke(SPECKLED.sample)
    assert (result["answer"], result["status"]) == (SPECKLED.answer, "solved")


@pytest.mark.parametrize(("dots", "spacing", "painted_out"), [(2, 150, 2), (2, 2000, 0), (7, 150, 0), (7, 24, 0)])
def test_dots_are_dirt_only_where_the_paper_accounts_for_them(dots, spacing, painted_out):
    assert len(specks_on_net(dots, spacing)) == painted_out


@pytest.mark.parametrize("columns", [np.s_[67:], np.s_[:661]])
def test_a_rough_page_that_is_cut_through_an_option_proves_no_other(columns):
    pixels = np.array(Image.open(io.BytesIO(SPECKLED.sample["image"])))[:, columns]
    result = graph.invoke(SPECKLED.sample | {"image": Image.fromarray(pixels)})
    assert result["answer"] == SPECKLED.answer or result["status"] == "uncertain"
