import numpy as np
import pytest

from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.catalogue import solid_of
from foldwise.tools.vision.fitting.nets import misfit_of, read_net
from foldwise.tools.vision.fitting.parameters import DETECTIONS
from tests.tools.vision.fitting.drawn import CROSS, best, corner_error, grid, net, traced


@pytest.mark.parametrize("kind", ["cube", "tetrahedron", "octahedron", "square_pyramid", "triangular_prism"])
def test_a_net_is_read_with_its_kind_and_corners(kind):
    reading = best(read_net(traced(faces := net(kind))))
    assert reading.solid == kind and reading.misfit < DETECTIONS.clear
    assert corner_error(reading, faces) < 2


def test_the_mesh_has_the_drawn_proportions():
    box = solid_of(best(read_net(traced(net("cuboid", (1.5, 2.5), index=7)))))
    lengths = np.sort(np.ptp(box.vertices, axis=0))
    assert lengths / lengths[0] == pytest.approx([1, 1.5, 2.5], rel=0.03)


def test_faces_are_numbered_in_reading_order_and_fold_as_the_cross_does():
    reading = best(read_net(traced(faces := grid(CROSS))))
    centres = [polygons.to_complex(patch.corners).mean() for patch in reading.patches]
    assert centres == pytest.approx([face.mean() for face in faces], abs=1)
    opposite = [{reading.numbers[f], reading.numbers[g]} for f, g in solid_of(reading).opposite]
    assert sorted(opposite, key=min) == [{1, 6}, {2, 4}, {3, 5}]


def test_a_roughly_drawn_cube_stays_a_cube():
    def uneven(z):
        return np.interp(z.real, [100, 150, 200, 250, 300], [100, 154, 197, 252, 300]) + 1j * z.imag

    reading = best(read_net(traced(faces := list(map(uneven, grid(CROSS))))))
    assert reading.solid == "cube" and corner_error(reading, faces) < 2


def test_a_triangle_is_a_net_only_by_its_folds():
    corners = 200 + 200j + 120j * np.exp(-2j * np.pi * np.arange(3) / 3)
    middles = (corners + np.roll(corners, 1)) / 2
    assert best(read_net(traced([corners, middles]))).solid == "tetrahedron"
    assert misfit_of(read_net(traced([corners]))) > DETECTIONS.readable


def test_a_disc_is_no_net():
    disc = 200 + 200j + 90 * np.exp(2j * np.pi * np.arange(60) / 60)
    assert misfit_of(read_net(traced([disc]))) > DETECTIONS.readable
