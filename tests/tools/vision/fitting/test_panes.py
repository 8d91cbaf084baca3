import numpy as np
import pytest

from foldwise.tools.vision.fitting.panes import read_panes
from tests.tools.vision.fitting.drawn import centred, corner_error, net, traced

SQUARE = np.array([0, 1, 1 + 1j, 1j])
WALLS = [3 * SQUARE.real + 1j * SQUARE.imag + 1j * k for k in range(4)]


@pytest.mark.parametrize(
    ("ends", "code", "facts"),
    [
        ([3, 3 + 3j], "faces_overlap", {"a": 2, "b": 6}),
        ([3], "wrong_face_count", {"count": 5, "needed": 6}),
        ([3, 3 + 1j], "faces_meet", {"faces": [3, 4, 5, 6]}),
    ],
)
def test_a_figure_that_is_no_net_gets_numbered_faces_and_its_flaw(ends, code, facts):
    faces = centred([*WALLS, *(SQUARE + end for end in ends)], 60)
    reading = read_panes(traced(faces), "cuboid", 0.6)
    assert reading.flaw.code == code and all(reading.flaw.params[name] == fact for name, fact in facts.items())
    assert corner_error(reading, faces) < 3


@pytest.mark.parametrize("kind", ["cuboid", "square_pyramid", "triangular_prism"])
def test_no_flaw_is_found_in_a_net(kind):
    assert read_panes(traced(net(kind)), kind, 0.6) is None


def test_nothing_is_said_of_panes_that_are_not_the_solids_faces():
    assert read_panes(traced(centred(WALLS, 60)), "tetrahedron", 0.6) is None
