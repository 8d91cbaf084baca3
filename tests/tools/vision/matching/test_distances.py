"""One face against the reference faces."""

import numpy as np
import pytest

from tests.tools.vision.matching.drawn import DISC, ELL, SLANTED, SQUARE, TRIANGLE, box, face, references, scaled


def compared(net, seen, loosely):
    return net.compare([seen], loosely)[0]


def closest(distances):
    return np.unravel_index(distances.distance.argmin(), distances.distance.shape)


@pytest.mark.parametrize("turn", range(4))
def test_a_slanted_face_finds_its_reference_and_its_turn(turn):
    found = compared(references(face(DISC), face(ELL), face()), face(scaled(ELL, 1j**-turn), corners=SLANTED), False)
    best, second = np.sort(found.distance.ravel())[:2]
    assert closest(found) == (1, 0, turn) and best < 0.005 and second > 0.05


@pytest.mark.parametrize("corners", [SQUARE, TRIANGLE])
def test_a_mirror_image_matches_only_mirrored(corners):
    ell = scaled(ELL, 0.6, 0.5 + 0.3j)
    found = compared(references(face(ell, corners=corners)), face(1 - ell.conj(), corners=corners), False)
    assert found.distance[0, 1].min() < 0.005 and found.distance[0, 0].min() > 0.02


def test_a_shrunken_symbol_matches_only_loosely():
    net, small = references(face(DISC), face(ELL)), face(scaled(ELL, 0.65))
    assert closest(loose := compared(net, small, True)) == (1, 0, 0)
    assert loose.distance.min() < compared(net, small, False).distance.min() / 2


def test_differences_are_kept_where_they_lie():
    found = compared(references(face(DISC)), face(DISC, box(0.82, 0.82, 0.94, 0.94)), False)
    assert np.unravel_index(found.tones[0, 0, 0].argmax(), (5, 5)) == (0, 4)


def test_shading_is_divided_out_when_asked():
    drawn, dim = face(ELL), face(ELL, ground=(185, 185, 185))
    assert compared(references(drawn, shaded=True), dim, False).distance.min() < 0.005
    assert compared(references(drawn), dim, False).distance.min() > 0.1


@pytest.mark.parametrize("loosely", [False, True])
def test_a_face_is_as_far_off_in_company_as_alone(loosely):
    """Grey faces are described without their hues, unless a coloured one is among them."""

    def seen():
        return [face(scaled(ELL, 0.7), corners=SLANTED), face(), face(DISC, ink="red"), face(box(0, 0, 0.5, 1))]

    together = references(face(DISC), face(ELL)).compare(seen(), loosely)
    for found, one in zip(together, seen(), strict=True):
        alone = compared(references(face(DISC), face(ELL)), one, loosely)
        assert found.distance == pytest.approx(alone.distance, abs=1e-3) and found.distance.max() > 0.05
        assert found.pasted == pytest.approx(alone.pasted, abs=1e-3)


@pytest.mark.parametrize("loosely", [False, True])
def test_grey_faces_are_as_far_apart_beside_a_coloured_one_as_among_themselves(loosely):
    def distances(*others):
        net = references(face(DISC, ink="grey"), face(ELL), *others)
        return compared(net, face(scaled(ELL, 0.7j), corners=SLANTED), loosely).distance[:2]

    assert not face(ELL).hued and face(ELL, ink="red").hued
    assert distances(face(DISC, ink="red")) == pytest.approx(distances(), abs=1e-3)


def test_a_hue_counts_against_a_net_that_has_none():
    net = references(face(DISC, ink=(110, 110, 110)))
    grey, red = (compared(net, face(DISC, ink=ink), False).least for ink in ((110, 110, 110), (220, 63, 63)))
    assert grey < 0.001 and red > 0.05


@pytest.mark.parametrize("count", [2, 5, 19])
def test_faces_compared_together_get_the_distances_that_each_gets_alone(count):
    seen = [face(scaled(ELL, 1 - k / 40), ink="red" if k % 3 else "black") for k in range(count)]
    drawn = face(DISC, ink="blue"), face(ELL)
    alone = [references(*drawn).as_drawn([each])[0] for each in seen]
    assert np.allclose(references(*drawn).as_drawn(seen), alone, atol=1e-6)
