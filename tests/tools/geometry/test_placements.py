import numpy as np
import pytest

from foldwise.tools.geometry.catalogue import make_solid
from foldwise.tools.geometry.placements import loose_placements, placements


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


def test_a_loose_placement_need_not_keep_lengths():
    box = make_solid("cuboid")
    assert (len(loose_placements(box.faces)), len(placements(box))) == (24, 4)
    assert loose_placements(box.faces)[0].vertices == tuple(range(8))
