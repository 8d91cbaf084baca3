"""The paper's three metrics (supplement, section 2), and the share of exact shapes."""

import numpy as np

from foldwise.agents.steps.sequence import Decoding
from foldwise.schema.steps import Shape
from foldwise.tools.geometry.voxels import Corner, corner_types


def score(shapes: list[Shape], decodings: list[Decoding]) -> dict[str, float]:
    """`acc_n` and `acc_t` are shares of solids with every level's corner count, or every corner's type, right.

    `err_c` is the mean distance in cells from a true corner to the nearest predicted one, at the top of its level.
    Taking the nearest keeps it defined where the counts differ.
    """
    counts, types, exact, errors = [], [], [], []
    for shape, said in zip(shapes, decodings, strict=True):
        counts.append(list(map(len, shape.corners)) == list(map(len, said.corners)))
        types.append(corner_types(shape) == said.types)
        exact.append(said.shape() == shape)
        offsets = _in_space(shape.heights, shape.corners)[:, None] - _in_space(said.heights, said.corners)
        errors += np.linalg.norm(offsets, axis=-1).min(axis=1).tolist()
    named = {"acc_n": counts, "acc_t": types, "err_c": errors, "exact": exact}
    return {name: round(float(np.mean(values)), 4) for name, values in named.items()}


def _in_space(heights: list[int], corners: list[list[Corner]]) -> np.ndarray:
    return np.array([(x, y, top) for top, level in zip(np.cumsum(heights), corners, strict=True) for x, y in level])
