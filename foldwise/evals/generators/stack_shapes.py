"""Random stacks whose drawings leave nothing open."""

from itertools import product
from random import Random

import numpy as np
from PIL import Image

from foldwise.tools.files import picture_file
from foldwise.tools.geometry.stack_sight import hidden_cells, line_of_sight, shown
from foldwise.tools.geometry.stacks import STEPS, Cell, Stack, array_of, at_origin, from_heights, size_of

CLEAR = 0.58
"""Of a face. A cube that shows no more than half of one may have no line of its own."""
SAME_PLACE = 0.2
"""Of an edge. Two cubes that are drawn closer than this to touching seem to touch."""
TERRACED = 8
"""How much likelier a cube is to go where it hides nothing."""


def random_stack(rng: Random, count: int, size: Cell, axes: np.ndarray) -> Stack:
    """In one piece, standing, and within the size, which must have room for it."""
    width, depth, height = size
    away = -1 if line_of_sight(axes)[0] > 0 else 1
    heights = {(rng.randrange(width), depth - 1): 1}
    for _ in range(count - 1):
        near = {(x + right, y + back) for x, y in heights for right, back, _ in STEPS}
        places = [(x, y) for x, y in sorted(near) if 0 <= x < width and 0 <= y < depth]
        places = [place for place in places if heights.get(place, 0) < height]
        behind = [min(heights.get((x, y + 1), height), heights.get((x + away, y), height)) for x, y in places]
        weights = [TERRACED if heights.get(place, 0) < most else 1 for place, most in zip(places, behind, strict=True)]
        (place,) = rng.choices(places, weights)
        heights[place] = heights.get(place, 0) + 1
    grid = [[heights.get((x, y), 0) for y in range(depth)] for x in range(width)]
    return at_origin(from_heights(np.array(grid)))


def is_plain(stack: Stack, axes: np.ndarray, *, counted: bool) -> bool:
    """Whether each column's top is in view, and cubes that seem to touch do.

    Unless its cubes are `counted` in the question, it must also have no hiding place for another within its box.
    """
    cells = array_of(stack)
    share = shown(cells, stack, axes).sum(axis=1)
    is_top = np.array([(x, y, z + 1) not in stack for x, y, z in cells.tolist()])
    if ((share < CLEAR) & is_top).any() or seem_to_touch(cells[share > 0], axes):
        return False
    box = product(*map(range, size_of(stack)))
    return counted or hidden_cells(stack, axes, CLEAR, margin=0).isdisjoint(box)


def seem_to_touch(cells: np.ndarray, axes: np.ndarray) -> bool:
    """Whether two cubes that do not touch are drawn as if they did."""
    apart = (cells[:, None] - cells).reshape(-1, 3)
    off = abs((apart[abs(apart).sum(axis=1) > 1] @ axes)[:, None] - np.r_[axes, 0])
    return bool((off < SAME_PLACE).any())


def cubes_of(stack: Stack) -> dict[str, object]:
    """For an item's metadata."""
    return {"cubes": sorted(map(list, stack))}


def in_a_row(pictures: list[np.ndarray], gap: int) -> np.ndarray:
    """Side by side on one line, in one picture."""
    height = max(len(each) for each in pictures)
    spaced = [np.pad(each, ((height - len(each), 0), (0, gap), (0, 0)), constant_values=255) for each in pictures]
    return np.hstack(spaced)[:, :-gap]


def png(pixels: np.ndarray) -> bytes:
    return picture_file(Image.fromarray(pixels), "PNG", compress_level=3)
