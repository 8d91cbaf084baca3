"""What is left out of a face."""

import numpy as np
import pytest

from foldwise.tools.vision.matching.margins import border, depths, second_outlines, stray_lines
from tests.tools.vision.matching.drawn import box, face, figure


def test_depth_runs_from_each_side_to_the_far_one():
    bottom, right, top, left = depths(4, 40)
    assert bottom[-1, 5] == right[5, -1] == pytest.approx(0.5 / 40)
    assert np.allclose(bottom + top, 1) and np.allclose(left + right, 1)


def test_each_side_has_its_own_margin():
    rows, columns = border((0.25, 0.1, 0.05, 0.0), 40).inside.nonzero()
    assert (rows.max(), columns.max(), rows.min(), columns.min()) == (29, 35, 2, 0)


def test_a_line_is_a_second_outline_only_if_it_runs_all_along_a_side():
    margins = second_outlines(face(box(0, 0.075, 1, 0.1), box(0.9, 0.3, 0.925, 0.6)).planes, 4)
    assert margins[0] > 0.1 and margins[1:].max() < 0.075


def test_hidden_edges_are_masked_where_they_cross():
    assert stray_lines(figure()[1], 0, 3, 40) is None
    mask = stray_lines(figure(hidden_edges=[((40, 0), (40, 120))])[1], 0, 3, 40)
    assert mask[:, 9:11].all() and not mask[:, 13:].any()
