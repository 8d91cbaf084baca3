import numpy as np

from foldwise.tools.geometry import polygons
from foldwise.tools.vision.fitting.silhouettes import Silhouettes


def polygon(count):
    return 70 * np.exp(-2j * np.pi * (np.arange(count) + 0.2) / count)


def silhouettes(corners):
    points = polygons.resample(corners, 160) + np.random.default_rng(0).normal(0, 0.2, (160, 2)) @ [1, 1j]
    return Silhouettes(points, polygons.hull(points))


def test_the_corners_of_a_noisy_hexagon_are_found():
    [(corners, misfit)] = silhouettes(polygon(6)).with_corners(6, lambda: False)
    assert abs(corners[:, None] - polygon(6)).min(axis=0).max() < 0.5 and misfit < 0.15
    assert polygons.area(corners) > 0


def test_an_outline_may_be_so_exact_that_its_hull_has_only_the_corners():
    [(_, misfit)] = Silhouettes(polygons.resample(polygon(6), 160), polygon(6)).with_corners(6, lambda: False)
    assert misfit < 0.05


def test_a_corner_may_hide_in_each_straight_side():
    found = [np.isnan(corners) for corners, _ in silhouettes(polygon(5)).with_corners(6, lambda: True)]
    assert [hidden.argmax() for hidden in found if hidden.sum() == 1] == [1, 2, 3, 4, 5]


def test_a_disc_has_no_silhouette_of_four_corners():
    assert not list(silhouettes(polygon(60)).with_corners(4, lambda: True))
