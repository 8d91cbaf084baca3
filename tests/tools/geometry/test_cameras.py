import numpy as np

from foldwise.tools.geometry.cameras import distortion, distortions
from foldwise.tools.geometry.catalogue import make_solid
from foldwise.tools.geometry.placements import loose_placements, placements

CUBE = make_solid("cube")


def test_only_the_true_proportions_of_a_box_are_undistorted():
    box = make_solid("cuboid", (2, 4))
    points = box.vertices @ np.exp(2j * np.pi * np.arange(3) / 3)
    even = [to for to in loose_placements(box.faces) if distortion(box, list(to.vertices), points, []) < 0.01]
    assert even == placements(box)


def test_an_oblique_drawing_is_true_only_by_the_face_that_it_shows_square_on():
    points, shown = CUBE.vertices @ [1, 0.4 - 0.4j, -1j], list(range(8))
    assert distortion(CUBE, shown, points, [2]) < 0.01 < 0.1 < distortion(CUBE, shown, points, [1])


def test_one_face_seen_square_on_is_undistorted_only_as_the_face_of_its_shape():
    box = make_solid("cuboid", (2, 3))
    found = distortions(box, list(map(list, box.faces)), box.flat_faces[0], [[face] for face in range(6)])
    assert found[0] < 0.01 and sum(each < 0.01 for each in found) == 2
