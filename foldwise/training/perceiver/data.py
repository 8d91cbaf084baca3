"""Solids and their pictures, drawn afresh from a seed."""

from dataclasses import dataclass
from random import Random

import numpy as np

from foldwise.agents.steps.sequence import framed
from foldwise.evals.generators.item import belongs_to
from foldwise.evals.generators.step_shapes import SETTINGS, fingerprint, random_shape
from foldwise.schema.steps import Shape
from foldwise.tools.geometry.voxel_views import isometric
from foldwise.tools.geometry.voxels import height_map
from foldwise.tools.render.lines import picture
from foldwise.tools.vision.fitting.strokes import EXTENT, Strokes

PENS = (2, 3, 4, 5, 6)
"""In pixels of a drawing that is `EXTENT` tall, as every reference is by the time the network sees it."""


@dataclass(frozen=True)
class Solids:
    shapes: list[Shape]
    pictures: np.ndarray
    """Shape (count, size, size), uint8."""


def draw_solids(split: str, count: int, size: int, seed: int) -> Solids:
    """Evenly over the 24 settings. A solid and its mirror image belong to one split, the same as in generated sets."""
    rng = Random(f"perceiver/{seed}/{split}")
    shapes: list[Shape] = []
    pictures = np.empty((count, size, size), np.uint8)
    while len(shapes) < count:
        shape = random_shape(rng, SETTINGS[len(shapes) % len(SETTINGS)])
        if belongs_to(split, fingerprint(shape)):
            drawing = picture(isometric(height_map(shape)), EXTENT + 20, rng.choice(PENS), margin=0.04)
            pictures[len(shapes)] = framed(Strokes((drawing < 160).view(np.uint8), zoom=1.0), size)
            shapes.append(shape)
    return Solids(shapes, pictures)
