"""Exact folding, with no pictures."""

from functools import cache
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from foldwise.tools.geometry.catalogue import make_solid
from foldwise.tools.geometry.folding import fold, net_graph, squares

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
