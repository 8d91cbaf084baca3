import numpy as np
import pytest

from foldwise.tools.geometry import polygons

BOX = np.array([0, 40j, 60 + 40j, 60])


def test_area_is_positive_anticlockwise_on_the_screen():
    assert (polygons.area(BOX), polygons.area(BOX[::-1])) == (2400, -2400)
    assert polygons.area(polygons.hull(np.append(BOX[::-1], 30 + 20j))) == 2400
    assert polygons.inward_normals(BOX) == pytest.approx([1, -1j, -1, 1j])


def test_resampling_is_even_for_one_polygon_and_for_many():
    points = polygons.resample(BOX, 20)
    assert abs(polygons.following(points) - points) == pytest.approx(np.full(20, 10))
    assert polygons.resample(np.stack([BOX, 2 * BOX]), 20) == pytest.approx(np.stack([points, 2 * points]))


def test_whitening_makes_a_parallelogram_a_square():
    slanted = BOX + 0.5 * BOX.imag + 7j
    centre, skew = polygons.whitening(slanted)
    square = slanted - centre - skew * (slanted - centre).conj()
    assert polygons.following(square) == pytest.approx(-1j * square)


def test_the_nearest_side_comes_with_the_place_along_it():
    side, along, distance = polygons.nearest_sides(np.array([15 + 43j, 57 + 20j]), BOX)
    assert np.stack([side, along, distance]) == pytest.approx(np.array([[1, 2], [0.25, 0.5], [3, 3]]), abs=1e-4)


def test_a_blot_neither_drags_a_side_nor_widens_the_gap():
    points = polygons.resample(BOX, 100)
    points[8:11] -= 12
    snapped = polygons.snap(BOX + [2, 2j, -2, 1 - 2j], points, (4, 2, 1, 1))
    assert snapped == pytest.approx(BOX, abs=0.3)
    assert polygons.outline_gap(snapped, polygons.resample(BOX, 100)) < 0.3
    assert polygons.outline_gap(BOX + 5, polygons.resample(BOX, 100)) == pytest.approx(5)


def test_a_tall_face_joins_the_row_of_a_flat_one_by_its_own_height():
    flat, tall = 70 + BOX.real + 0.25j * BOX.imag, BOX
    assert [face for face, _ in polygons.in_reading_order([(0, flat), (1, tall)])] == [1, 0]


@pytest.mark.parametrize(("scatter", "blot"), [(0.1, 0), (0.1, 3), (1, 0)])
def test_the_gap_that_a_snap_leaves_is_the_outline_s(scatter, blot):
    points = polygons.resample(BOX, 100) + np.random.default_rng(0).normal(0, scatter, 200).view(complex)
    points[8:10] -= blot
    snapped, gap = polygons.snap_with_gap(BOX + [1, 0, -1j, 0], points, (3, 2, 1, 1))
    assert gap == pytest.approx(polygons.outline_gap(snapped, points), abs=0.02)
