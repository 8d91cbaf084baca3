"""A closer look at near twins."""

import numpy as np

from foldwise.tools.vision.matching.details import residuals
from tests.tools.vision.matching.drawn import DISC, box, face, references

BOTH = np.array([(0, 0), (1, 0)])
PIP = box(0.46, 0.72, 0.54, 0.84)


def test_a_small_mark_is_left_over_where_it_lies():
    blocks, contrast = residuals(face(DISC, PIP), references(face(DISC), face(DISC, PIP)), BOTH, False)
    assert blocks[0].mean() > 100 * blocks[1].mean() and contrast > 0.2
    assert blocks[0].sum(axis=0).argmax() == 2 and blocks[0].sum(axis=1).argmax() <= 1


def test_a_slight_shift_leaves_less_than_a_small_mark():
    blocks, _ = residuals(face(DISC), references(face(DISC + 0.02), face(DISC, PIP)), BOTH, False)
    assert blocks[0].mean() < blocks[1].mean() / 3
