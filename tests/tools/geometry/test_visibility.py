import numpy as np

from foldwise.tools.geometry.catalogue import make_solid
from foldwise.tools.geometry.mesh import Solid
from foldwise.tools.geometry.visibility import aspects

CUBE = make_solid("cube")


def test_a_cube_shows_two_or_three_faces():
    assert sorted((len(a.faces), len(a.silhouette), len(a.inner), len(a.hidden)) for a in aspects(CUBE)) == [
        (2, 6, 0, 5),
        (3, 6, 1, 3),
    ]


def test_a_boxs_proportions_add_no_aspect():
    assert aspects(make_solid("cuboid", (2, 3))) == aspects(CUBE)


def test_a_frustum_looks_different_from_above_and_below():
    frustum = Solid(CUBE.vertices * np.where(CUBE.vertices[:, 2:] > 0, 1, (2, 2, 1)), CUBE.faces)
    found = {aspect.faces: aspect for aspect in aspects(frustum)}
    assert found[0, 2, 3].period == found[1, 2, 3].period == 6
    above = found[1, 2, 3, 4, 5]
    assert (above.silhouette, above.inner, above.period, above.flat) == ([0, 1, 2, 3], [4, 5, 6, 7], 1, True)
