import numpy as np
import pytest

from foldwise.tools.geometry import polygons
from tests.tools.vision.fitting.drawn import dashed, traced

SQUARE = np.array([140 + 140j, 140 + 260j, 260 + 260j, 260 + 140j])
TOP, BOTTOM = 200 + 140j, 200 + 260j


def inside(tracing, *points):
    """The picture's points in the tracing."""
    return (np.array(points) - complex(*tracing.to_picture(np.zeros(1, complex))[0])) * tracing.scale


@pytest.mark.parametrize("pen", [2, 4, 7])
def test_the_outline_runs_along_the_middle_of_the_pen(pen):
    tracing = traced([SQUARE], pen=pen)
    outline = polygons.to_complex(tracing.to_picture(tracing.outline))
    assert np.median(polygons.nearest_sides(outline, SQUARE)[2]) < 0.5
    assert tracing.outlined and tracing.pen / tracing.scale == pytest.approx(pen, abs=0.8)


def test_a_patch_of_colour_has_no_pen():
    assert not traced([SQUARE], pen=0, fills=[(200, 40, 40)]).outlined


def test_only_a_line_along_the_way_supports_it():
    tracing = traced([SQUARE], [[TOP, BOTTOM]])
    starts, ends = inside(tracing, TOP, TOP + 30, 140 + 200j), inside(tracing, BOTTOM, BOTTOM + 30, 260 + 200j)
    along, beside, crossing = tracing.support(starts, ends)
    assert along > 0.7 and beside < 0.1 and crossing < 0.1
    assert tracing.inked(starts, ends).round().tolist() == [1, 0, 0]
    assert tracing.missing(starts, ends, 0.6).round().tolist() == [0, 1, 1]


def test_solid_ink_is_no_evidence_against_a_line():
    tracing = traced([SQUARE + 120, SQUARE - 120, SQUARE], fills=[(255, 255, 255)] * 2 + [(0, 0, 0)])
    assert tracing.support(inside(tracing, TOP), inside(tracing, BOTTOM)) > 0.5


@pytest.mark.parametrize(("lines", "count"), [(dashed(TOP, BOTTOM, 8), 6), ([[TOP, BOTTOM]], 0), ([], 0)])
def test_dashes_are_counted_between_the_ends_of_a_line(lines, count):
    tracing = traced([SQUARE], lines)
    assert tracing.dashes(*inside(tracing, TOP, BOTTOM)) == pytest.approx(count, abs=count / 6)
