import numpy as np

from foldwise.tools.geometry.projections import view_of
from foldwise.tools.geometry.stack_sight import hidden_cells, shown
from foldwise.tools.geometry.stacks import enlargements, from_heights, joinings, pieces, stack_of, supports, turned
from foldwise.tools.render.stacks import ISOMETRIC

CORNER = stack_of([(0, 0, 0), (0, 1, 0), (0, 1, 1), (1, 1, 0), (2, 1, 0)])


def test_views_are_those_of_a_drawing_lesson():
    assert view_of(CORNER, "front") == {(0, 1), (0, 0), (1, 0), (2, 0)}
    assert view_of(CORNER, "left") == {(0, 1), (0, 0), (1, 0)}
    assert view_of(CORNER, "top") == {(0, 1), (1, 1), (2, 1), (0, 0)}
    for turn, side in enumerate(("front", "left", "back", "right")):
        assert view_of(turned(CORNER, turn), "front") == view_of(CORNER, side)


def test_hidden_cubes_hold_up_or_join_the_rest():
    seen = CORNER - {(0, 1, 0)}
    assert len(pieces(seen)) == 3
    assert supports(seen) == {(0, 1, 0)}
    assert joinings(seen, stack_of([(0, 1, 0), (0, 0, 1), (1, 0, 0)])) == [{(0, 1, 0)}]
    spare = stack_of([(0, 2, 0), (0, 2, 1), (5, 5, 0)])
    assert list(enlargements(CORNER, spare, 1, standing=True)) == [CORNER | {(0, 2, 0)}]
    assert len(list(enlargements(CORNER, spare, 1, standing=False))) == 2


def test_a_block_hides_its_far_corner():
    block, axes = from_heights(np.full((2, 2), 2)), np.array(ISOMETRIC, complex)
    assert shown(np.array([(1, 0, 1), (0, 1, 0), (0, 0, 0)]), block, axes).tolist() == [[1, 1, 1], [0, 0, 0], [0, 1, 0]]
    assert hidden_cells(block - {(0, 1, 0)}, axes, margin=0) == {(0, 1, 0)}
