"""The turns and mirrorings of a face."""

import numpy as np
import pytest

from foldwise.tools.vision.faces import frame
from foldwise.tools.vision.matching.symmetries import symmetry_maps, turned, turned_bounds
from tests.tools.vision.matching.drawn import ELL, face, scaled


@pytest.mark.parametrize("sides", [3, 4, 5, 6])
def test_corner_k_goes_to_corner_turn_plus_k_or_mirrored_to_turn_minus_k(sides):
    corners, k = frame(sides, 40), np.arange(sides)
    moved = [1, 1j] @ symmetry_maps(sides, 40, False) @ np.stack([corners.real, corners.imag, np.ones(sides)])
    assert moved == pytest.approx(corners[[(turn + step * k) % sides for step in (1, -1) for turn in k]], abs=0.01)


@pytest.mark.parametrize("turn", range(4))
@pytest.mark.parametrize("hued", [False, True])
def test_a_descriptor_turns_as_the_face_turns(turn, hued):
    drawn, seen = ([face(shape).descriptor(False)] for shape in (ELL, scaled(ELL, 1j**-turn)))
    channels = zip(turned_bounds(drawn * 2, 4, False, hued), turned_bounds(seen, 4, False, hued, maps=1), strict=True)
    for ours, theirs in channels:
        first, second = abs(ours.astype(int) - theirs).sum(axis=(0, 2)).reshape(2, 8)
        assert first.argmin() == turn and (first == second).all()


@pytest.mark.parametrize("sides", [3, 4])
def test_a_vector_turns_with_the_corners(sides):
    spokes = frame(sides, 40) - frame(sides, 40).mean()
    turns = np.arange(sides)
    assert turned(spokes[1:2], sides)[0] == pytest.approx(spokes[np.r_[1 - turns, turns - 1] % sides], abs=0.01)
