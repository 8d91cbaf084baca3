import io
from itertools import product

import numpy as np
import pytest
from PIL import Image, ImageDraw

from foldwise.evals.generators import Settings, make_item
from foldwise.graph import graph
from foldwise.graph.runs import solve
from foldwise.tools.geometry.placements import placements
from tests.agents.geometry.sketch import CUBE, FINE, SHAPES, Sketch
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


class Dotted(Sketch):
    """Two faces are blank, and a third bears one dot, `size` pixels across. Option A lacks that dot."""

    def __init__(self, size, place, has_key):
        super().__init__((), 2)
        self.side, self.pen, self.hollow, self.dot, self.has_key = 80, 1.5, False, (size, place), has_key
        self.faces = [((255, 255, 255), name, (0, 0, 0)) for name in ("disc", "cross", "square", None, None, None)]
        self.image = Image.new("RGB", (1080 * FINE, 800 * FINE), "white")
        self.draw = ImageDraw.Draw(self.image)

    def face(self, corners, face, light=None):
        super().face(corners, face, light)
        if face == 5:
            size, place = self.dot
            disc = 0.5 + 0.5j + place + SHAPES["disc"] * size / 2 / self.side
            along, up = corners[1] - corners[0], corners[3] - corners[0]
            self.polygon(corners[0] + disc.real * along + disc.imag * up, (0, 0, 0))

    def options(self):
        views = [[(to.faces[face], to.turns[face]) for face in (1, 2, 3)] for to in placements(CUBE)]
        blanked = [[3 if face == 4 else face for face, _ in view] for view in views]
        pairs = ((view, [3 if face == 5 else face for face in own]) for view, own in zip(views, blanked, strict=True))
        key, trap = next((view, faces) for view, faces in pairs if view[0][0] == 5 and faces not in blanked)
        wrong = [[(0, 0), (0, 0), (1, 0)], [(1, 0), (1, 0), (2, 0)], [(2, 0), (2, 0), (0, 0)]]
        return [[(face, 0) for face in trap], key if self.has_key else wrong[0], *wrong[1:]], "EB"[self.has_key]


def on_dirty_paper(page):
    drawn = page.page()
    picture = Image.open(io.BytesIO(drawn["image"])).convert("RGB")
    for x in range(100, 1000, 200):
        ImageDraw.Draw(picture).ellipse((x, 770, x + 4, 774), "black")
    choices = {} if page.has_key else {"E": "None of the above"}
    result = graph.invoke({"image": picture, "question": drawn["question"], "choices": choices})
    return result["answer"] == drawn["answer"], result["status"]


@pytest.mark.parametrize("has_key", [True, False])
@pytest.mark.parametrize("size", [4.5, 5, 5.6])
def test_a_printed_dot_that_passes_for_dirt_proves_no_wrong_answer(size, has_key):
    assert on_dirty_paper(Dotted(size, 0.25 + 0.25j, has_key)) != (False, "solved")


def test_a_centred_dot_is_print():
    assert on_dirty_paper(Dotted(4.5, 0, has_key=True)) == (True, "solved")
