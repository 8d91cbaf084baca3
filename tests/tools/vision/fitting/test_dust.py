import io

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


def specks_on_net(dots, dirty):
    """The dots are in a corner of the net's faces, in turn."""
    page = LabelledPage(seed=4)
    faces = [np.array(patch.corners) for patch in solve(page.sample()).case.scene.reference.readings[0].patches]
    corners = [0.75 * face[k] + 0.25 * face.mean(axis=0) for k in range(4) for face in faces]
    margin = [(x, 5) for x in range(30, page.picture.width, page.picture.width // 6)]
    picture = with_dots(page.picture, [*np.round(corners[:dots]), *margin * dirty])
    return solve(page.sample(image=picture)).case.scene.reference.scribbles


def test_a_speck_does_not_tell_two_blank_faces_apart():
    result = graph.invoke(SPECKLED.sample)
    assert (result["answer"], result["status"]) == (SPECKLED.answer, "solved")


@pytest.mark.parametrize(("dots", "dirty", "painted_out"), [(2, True, 2), (2, False, 0), (24, True, 0)])
def test_dots_are_dirt_only_where_the_paper_has_its_share(dots, dirty, painted_out):
    assert len(specks_on_net(dots, dirty)) == painted_out


@pytest.mark.parametrize("columns", [np.s_[67:], np.s_[:661]])
def test_a_rough_page_that_is_cut_through_an_option_proves_no_other(columns):
    pixels = np.array(Image.open(io.BytesIO(SPECKLED.sample["image"])))[:, columns]
    result = graph.invoke(SPECKLED.sample | {"image": Image.fromarray(pixels)})
    assert result["answer"] == SPECKLED.answer or result["status"] == "uncertain"
