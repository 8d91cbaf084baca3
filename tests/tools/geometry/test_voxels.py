from collections import Counter
from itertools import groupby, product
from random import Random

import numpy as np
import pytest
from PIL import Image, ImageDraw
from pydantic import ValidationError

from foldwise.evals.generators.step_shapes import SETTINGS, edited, mirrored, random_shape
from foldwise.schema.steps import Shape
from foldwise.tools.geometry.voxel_views import AXES, distance, isometric, left_view, points_along, right_view, top_view
from foldwise.tools.geometry.voxels import complement, corner_types, height_map, shape_of
from tests.agents.steps.drawn import SOLID

SHAPES = [random_shape(Random(k), setting) for k, setting in enumerate(SETTINGS * 2)]


def runs(heights):
    return [len(list(run)) for line in (*heights, *heights.T) for _, run in groupby(line)]


def test_the_24_settings_give_solids_by_the_papers_rules():
    assert len(set(SETTINGS)) == 24 and (2, 2, 1) in SETTINGS and (3, 3, 3, 2) in SETTINGS
    for shape, setting in zip(SHAPES, SETTINGS * 2, strict=True):
        heights = height_map(shape)
        assert tuple(map(len, shape.corners)) == setting
        assert min(shape.heights) >= 4 and min(runs(heights)) >= 4
        assert heights[0, 0] == 20 and 0 < heights[-1, 0] < 20 and 0 < heights[0, -1] < 20
        assert shape_of(heights) == shape


def test_edits_keep_the_setting_and_the_rules():
    rng = Random(0)
    pairs = [(shape, edit) for shape in SHAPES * 6 if (edit := edited(rng, shape))]
    assert len(pairs) > 20
    for shape, edit in pairs:
        assert edit != shape and list(map(len, edit.corners)) == list(map(len, shape.corners))
        assert min(runs(height_map(edit))) >= 4 and sum(edit.heights) == 20


def test_the_completing_piece_fills_the_cube_exactly():
    solid, piece = height_map(SOLID), complement(height_map(SOLID))
    for x, y, z in product(range(20), repeat=3):
        assert (z < solid[x, y]) != (19 - z < piece[19 - y, 19 - x])


def test_corners_are_typed_by_the_level_below():
    shape = Shape(heights=[4, 4], corners=[[(8, 20), (14, 15), (20, 9)], [(4, 20), (8, 15), (10, 10), (20, 9)]])
    assert corner_types(shape) == [["edge", "interior", "edge"], ["edge", "concave", "interior", "convex"]]


@pytest.mark.parametrize(
    ("heights", "corners", "cause"),
    [
        ([12, 12], [[(20, 20)], [(4, 4)]], "add up"),
        ([4, 4], [[(8, 8)], [(9, 4)]], "within"),
        ([4], [[(8, 8), (4, 12)]], "rising x"),
        ([4, 4], [[(8, 8)]], "every level"),
    ],
)
def test_a_shape_that_is_not_stepped_is_refused(heights, corners, cause):
    with pytest.raises(ValidationError, match=cause):
        Shape(heights=heights, corners=corners)


def test_flat_views_of_two_steps():
    heights = height_map(Shape(heights=[5, 15], corners=[[(20, 12)], [(8, 4)]]))

    def lines(view):
        return set(map(tuple, view(heights).astype(int).tolist()))

    assert lines(top_view) == {
        (0, 0, 12, 0),
        (0, 8, 4, 8),
        (0, 20, 12, 20),
        (0, 0, 0, 20),
        (4, 0, 4, 8),
        (12, 0, 12, 20),
    }
    assert lines(left_view) == {
        (0, 0, 4, 0), (0, 15, 12, 15), (0, 20, 12, 20), (0, 0, 0, 20), (4, 0, 4, 15), (12, 15, 12, 20)
    }  # fmt: skip
    assert lines(right_view) == {
        (12, 0, 20, 0), (0, 15, 20, 15), (0, 20, 20, 20), (0, 15, 0, 20), (12, 0, 12, 15), (20, 0, 20, 20)
    }  # fmt: skip


def painted(heights, cell=12):
    """The plane seen at each pixel, by painting every column from the back."""
    image = Image.new("I", (44 * cell,) * 2)
    for x, y in sorted(product(range(20), repeat=2), key=sum):
        if h := int(heights[x, y]):
            faces = {
                100 + h: [(x, y, h), (x + 1, y, h), (x + 1, y + 1, h), (x, y + 1, h)],
                200 + x: [(x + 1, y, 0), (x + 1, y + 1, 0), (x + 1, y + 1, h), (x + 1, y, h)],
                300 + y: [(x, y + 1, 0), (x + 1, y + 1, 0), (x + 1, y + 1, h), (x, y + 1, h)],
            }
            for plane, corners in faces.items():
                ImageDraw.Draw(image).polygon(((corners @ AXES + 22) * cell).ravel().tolist(), plane)
    return np.array(image)


@pytest.mark.parametrize("turns", range(4))
def test_isometric_lines_are_where_a_painter_changes_plane(turns):
    lattice = np.array(
        [(*p @ AXES[:2], *p @ AXES[:2] + axis) for p in np.mgrid[-20:21, -20:21].T.reshape(-1, 2) for axis in AXES]
    )
    middles, normals = points_along(lattice.reshape(-1, 2), 0.999)
    for shape in SHAPES[:24:6]:
        planes = painted(np.rot90(height_map(shape), turns))
        sides = [np.clip((middles + side * normals + 22) * 12, 0, 527).astype(int) for side in (-0.25, 0.25)]
        expected = middles[planes[sides[0][:, 1], sides[0][:, 0]] != planes[sides[1][:, 1], sides[1][:, 0]]]
        drawn, _ = points_along(isometric(height_map(shape), turns).reshape(-1, 2), 0.999)
        assert Counter(map(tuple, drawn.round(2).tolist())) == Counter(map(tuple, expected.round(2).tolist()))


def test_an_anticlockwise_turn_brings_the_left_arm_to_the_right():
    along_x, along_y = (height_map(Shape(heights=[4], corners=[[corner]])) for corner in ((20, 4), (4, 20)))
    assert distance(isometric(along_x, 1), isometric(along_y)) < 1e-6
    # The arm lay along the wall y = 0, which comes to the front left.
    assert isometric(along_x, 1)[:, 0].min() < isometric(along_x, 3)[:, 0].min()
    assert distance(isometric(height_map(SOLID), 1), isometric(height_map(mirrored(SOLID)), 3)) > 2
