import numpy as np
import pytest

from foldwise.agents.geometry.slots import slot_names
from foldwise.schema.scene import Patch, Reading


@pytest.mark.parametrize(
    ("across", "back", "names"),
    [
        (1, 0.4 - 0.4j, ["front", "top", "right"]),
        (-1, -0.4 - 0.4j, ["front", "top", "left"]),
        (0.87 + 0.5j, 0.87 - 0.5j, ["left", "top", "right"]),
    ],
)
def test_the_face_that_keeps_its_shape_is_the_front(across, back, names):
    sides = [(-across, 1j), (-across, back), (back, 1j)]
    faces = [100 * np.array([0, first, first + second, second]) for first, second in sides]
    patches = [Patch(face=k, corners=[(z.real, z.imag) for z in face]) for k, face in enumerate(faces)]
    assert slot_names(Reading(solid="cube", patches=patches)) == names
