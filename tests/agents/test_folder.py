from random import Random

import numpy as np
import pytest

from foldwise import PuzzleError, fold
from foldwise.tools.geometry.closing import foldings
from foldwise.tools.geometry.gluing import Sheet
from foldwise.tools.geometry.irregular import FORMS, random_solid
from foldwise.tools.geometry.nets import random_net, unfold
from tests.tools.vision.fitting.freeform.drawn import HOUSE, box, picture


def squares(*cells):
    return [[(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)] for x, y in cells]


CROSS = squares((1, 2), (0, 1), (1, 1), (2, 1), (3, 1), (1, 0))


def is_congruent(first, second):
    """Corner for corner, and of the same hand."""
    corners = [solid.vertices[np.concatenate(solid.faces)] for solid in (first, second)]
    gaps = [np.linalg.norm(each[:, None] - each, axis=-1) for each in corners]
    return np.allclose(*gaps, atol=0.02) and first.volume * second.volume > 0


@pytest.mark.parametrize("form", FORMS)
def test_a_random_net_of_a_random_solid_folds_back(form):
    rng = Random(form)
    for _ in range(4):
        solid = random_solid(form, rng)
        polygons = unfold(solid, random_net(solid, rng))
        every = foldings(Sheet([face.conj() for face in polygons], 0.01, 0.01), 0.01)
        assert any(is_congruent(each.solid, solid) for each in every)
        folded = fold([[(z.real, z.imag) for z in face] for face in polygons])
        assert is_congruent(folded, solid) or (len(every) > 1 and folded.volume > solid.volume - 0.01)


def test_a_cross_folds_into_a_cube():
    cube = fold(CROSS)
    assert (len(cube.faces), len(cube.vertices), cube.opposite) == (6, 8, [(0, 5), (1, 3), (2, 4)])
    assert cube.volume == pytest.approx(1, abs=0.01)


def test_polygons_may_be_in_any_unit_run_either_way_and_repeat_their_first_corner():
    rings = [
        [(40 * x, 40 * y) for x, y in [*square, square[0]][:: 1 if k % 2 else -1]] for k, square in enumerate(CROSS)
    ]
    assert fold(rings).volume == pytest.approx(40**3, rel=0.01)


def test_a_net_with_two_foldings_keeps_both():
    def corners(x, y, up):
        top = 0.5 + 0.866j
        return np.array([0, 1, top] if up else [top, 1, top + 1]) + x + top * y

    strip = [corners(x, 0, up) for x in range(3) for up in (True, False)] + [corners(0, 1, True), corners(0, -1, False)]
    octahedron, boat = foldings(Sheet([face.conj() for face in strip], 0.01, 0.01), 0.01)[:2]
    assert (octahedron.solid.volume, boat.solid.volume) == pytest.approx((2**0.5 / 3, 3 / 72**0.5), abs=0.01)


@pytest.mark.parametrize(
    ("net", "cause"),
    [
        (CROSS[:3], "It has 3 faces"),
        (CROSS[:5], "cannot be paired"),
        (squares(*((x, 0) for x in range(6))), "cannot be paired"),
        ([*CROSS[:5], *squares((7, 7))], "Face 6 is not joined"),
        ([*CROSS[:5], [(1, -0.5), (2, -0.5), (2, 1), (1, 1)]], "Faces 2 and 6 would meet along sides"),
        ([], "It has 0 faces"),
        ([[(0, 0), (1, 1), (2, 2)]], "polygon 1 needs three or more"),
        ([CROSS[0], "square"], "polygon 2 is not a list"),
        ([[(0, 0), (1, 0), (0, float("nan"))]], "polygon 1 needs three or more finite"),
        (CROSS * 11, "at most 64 polygons"),
    ],
)
def test_a_net_that_does_not_close_says_why(net, cause):
    with pytest.raises(PuzzleError, match=cause):
        fold(net)


def test_a_picture_folds_with_its_faces_in_reading_order():
    house = fold(picture(HOUSE))
    assert [len(face) for face in house.faces] == [5, 4, 4, 4, 4, 4, 5] and house.opposite == [(0, 6), (2, 4)]
    assert fold(picture(CROSS)).opposite == [(0, 5), (1, 3), (2, 4)]


def test_a_picture_that_does_not_close_says_why():
    with pytest.raises(PuzzleError, match="does not close"):
        fold(picture(HOUSE[:-1]))
    with pytest.raises(PuzzleError, match="no net"):
        fold(picture([]))


@pytest.mark.parametrize("wall", [[box(2.6, 0, 1.5, 1.3)], [HOUSE[5], box(3.6, 0, 0.3, 1.3)]])
def test_a_house_that_does_not_close_is_not_taken_for_a_cube(wall):
    with pytest.raises(PuzzleError, match="does not close"):
        fold(picture([*HOUSE[:5], *wall, HOUSE[6]]))


def test_polygons_may_be_an_array_or_have_a_corner_on_a_straight_side():
    assert fold(np.array(CROSS)).volume == pytest.approx(1, abs=0.01)
    assert len(fold([[(1, 2), (1.5, 2), *CROSS[0][1:]], *CROSS[1:]]).vertices) == 8


@pytest.mark.parametrize("net", [None, {}, iter(CROSS)])
def test_what_is_no_net_is_named(net):
    with pytest.raises(PuzzleError, match=f"a picture or a list of polygons, not {type(net).__name__}"):
        fold(net)


@pytest.mark.filterwarnings("error")
def test_a_side_of_no_length_leaves_the_other_corners_their_angles():
    angles = Sheet([np.array([0, 1j, 1j, 1 + 1j, 1])], 0.01, 0.01).angle
    assert np.isfinite(list(angles.values())).all() and abs(np.sin(angles[0, 0])) == pytest.approx(1)
