import numpy as np
import pytest

from foldwise.tools.vision.page import masks


@pytest.mark.parametrize("rows", [3, 400])
def test_samples_keep_their_shape_however_many_there_are(rows):
    ramp = np.arange(100, dtype=np.float32) * np.ones((5, 1), np.float32)
    points = np.linspace(0, 99, 100) * np.linspace(0, 1, rows)[:, None] + 2j
    assert np.allclose(masks.interpolated(ramp, points), points.real, atol=0.04)
