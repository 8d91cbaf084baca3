"""Exact folding, with no pictures."""

import math
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foldwise.tools.geometry.cameras import distortion
from foldwise.tools.geometry.catalogue import KINDS, make_solid
from foldwise.tools.geometry.folding import fold, net_graph, squares
from foldwise.tools.geometry.mesh import adjacent
from foldwise.tools.geometry.nets import nets_of, unfold
from foldwise.tools.geometry.placements import loose_placements, placements
from foldwise.tools.geometry.visibility import aspects

CUBE = make_solid("cube")


def moved(cells, turns, mirrored):
    points = [(complex(x, -y) if mirrored else complex(x, y)) * 1j**turns for x, y in cells]
    left, bottom = min(z.real for z in points), min(z.imag for z in points)
    return tuple(sorted((round(z.real - left), round(z.imag - bottom)) for z in points))


@cache
def polyominoes(size):
    if size == 1:
        return [((0, 0),)]
    grown = {
        (*cells, cell)
        for cells in polyominoes(size - 1)
        for x, y in cells
        for cell in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1))
        if cell not in cells
    }
    return sorted({min(moved(cells, turns, mirrored) for turns in range(4) for mirrored in (0, 1)) for cells in grown})


def folds(cells):
    return fold(net_graph(squares(cells)), CUBE) is not None


def test_exactly_11_of_the_35_hexominoes_fold():
    assert len(polyominoes(6)) == 35
    assert sum(map(folds, polyominoes(6))) == 11


@settings(derandomize=True, deadline=None, max_examples=80, database=None)
@given(st.integers(0, 34), st.integers(0, 3), st.booleans(), st.permutations(range(6)))
def test_folding_does_not_depend_on_the_turn_or_the_order_of_squares(index, turns, mirrored, order):
    cells = moved(polyominoes(6)[index], turns, mirrored)
    assert folds([cells[k] for k in order]) == folds(polyominoes(6)[index])


def test_other_numbers_of_squares_and_loose_squares_do_not_fold():
    assert not any(map(folds, polyominoes(5)))
    assert not folds([(0, 0), (1, 0), (2, 0), (3, 0), (1, 1), (5, 5)])


def test_the_opposite_faces_of_a_cross():
    landed = fold(net_graph(squares([(1, 2), (0, 1), (1, 1), (2, 1), (3, 1), (1, 0)])), CUBE)
    pairs = [
        (a, b) for a, b in combinations(range(6), 2) if tuple(sorted((landed[a][0], landed[b][0]))) in CUBE.opposite
    ]
    assert pairs == [(0, 5), (1, 3), (2, 4)]


@pytest.mark.parametrize(
    ("kind", "nets", "turns", "edges", "opposite", "corners"),
    [
        ("cube", 11, 24, 12, 3, [3] * 8),
        ("cuboid", 54, 4, 12, 3, [3] * 8),
        ("tetrahedron", 2, 12, 6, 0, [3] * 4),
        ("octahedron", 11, 24, 12, 4, [4] * 6),
        ("square_pyramid", 8, 4, 8, 0, [3, 3, 3, 3, 4]),
        ("triangular_prism", 9, 6, 9, 1, [3] * 6),
    ],
)
def test_known_counts(kind, nets, turns, edges, opposite, corners):
    solid = make_solid(kind)
    assert (len(nets_of(kind)), len(placements(solid)), len(placements(solid, mirrored=True))) == (nets, turns, turns)
    assert (len(adjacent(solid.faces)), len(solid.opposite)) == (edges, opposite)
    assert sorted(map(len, solid.corners)) == corners


@pytest.mark.parametrize("kind", KINDS)
def test_an_unfolded_solid_folds_up_again(kind):
    solid = make_solid(kind)
    for hinges in nets_of(kind)[:: math.ceil(len(nets_of(kind)) / 8)]:
        assert fold(net_graph([face * np.exp(0.7j) + 3 for face in unfold(solid, hinges)]), solid)


def test_a_net_does_not_fold_into_a_box_of_other_proportions():
    net = net_graph(unfold(make_solid("cuboid", (2, 3)), nets_of("cuboid")[0]))
    assert fold(net, make_solid("cuboid", (3, 2)))
    assert not fold(net, make_solid("cuboid", (2, 2.5)))


@pytest.mark.parametrize("kind", ["cube", "cuboid", "square_pyramid"])
@pytest.mark.parametrize("mirrored", [False, True])
def test_a_placement_is_a_rigid_motion_of_the_right_hand(kind, mirrored):
    solid = make_solid(kind)
    for to in placements(solid, mirrored):
        motion = np.linalg.lstsq(solid.vertices, solid.vertices[list(to.vertices)], rcond=None)[0]
        assert np.allclose(motion @ motion.T, np.eye(3))
        assert np.linalg.det(motion) == pytest.approx(-1 if mirrored else 1)
        assert np.allclose(solid.normals @ motion, solid.normals[list(to.faces)])
        assert all(to.vertices[face[0]] == solid.faces[to.faces[f]][to.turns[f]] for f, face in enumerate(solid.faces))


def test_faces_go_clockwise_round_a_corner():
    assert all(np.linalg.det(CUBE.normals[ring]) < 0 for ring in CUBE.corners)


def test_a_cube_shows_two_or_three_faces():
    assert sorted((len(a.faces), len(a.silhouette), len(a.inner), len(a.hidden)) for a in aspects(CUBE)) == [
        (2, 6, 0, 5),
        (3, 6, 1, 3),
    ]


def test_only_the_true_proportions_of_a_box_are_undistorted():
    box = make_solid("cuboid", (2, 4))
    points = box.vertices @ np.exp(2j * np.pi * np.arange(3) / 3)
    even = [to for to in loose_placements(box.faces) if distortion(box, list(to.vertices), points, []) < 0.01]
    assert even == placements(box)
