import numpy as np
import pytest

from foldwise.tools.geometry.catalogue import KINDS, make_solid
from foldwise.tools.geometry.mesh import across

CUBE = make_solid("cube")


def test_faces_go_clockwise_round_a_corner():
    assert all(np.linalg.det(CUBE.normals[ring]) < 0 for ring in CUBE.corners)


@pytest.mark.parametrize("kind", KINDS)
def test_flat_faces_keep_their_lengths_and_are_glued_along_equal_sides(kind):
    solid = make_solid(kind)
    for (f, k), (g, j) in across(solid.faces).items():
        length = np.linalg.norm(solid.vertices[solid.faces[f][k]] - solid.vertices[solid.faces[g][j]])
        sides = [abs(np.roll(face, -1) - face) for face in (solid.flat_faces[f], solid.flat_faces[g])]
        assert [sides[0][k], sides[1][j]] == pytest.approx([length, length])
