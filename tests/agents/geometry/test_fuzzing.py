"""Seeded nonsense and damage: the reader always ends in a result, and never in a wrong `solved`."""

import io

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from foldwise.evals.generators import Settings, make_item
from foldwise.graph import graph
from foldwise.schema.result import Result
from tests.agents.geometry.solving import edited, outcome


def scribbled(image, rng, count, reach=1.0):
    draw = ImageDraw.Draw(image)
    for _ in range(count):
        points = (rng.random(2) + reach * (rng.random((rng.integers(3, 9), 2)) - 0.5)) * image.size
        colour, width = tuple(rng.integers(0, 256, 3).tolist()), int(rng.integers(1, 5))
        box = [*points.min(axis=0), *points.max(axis=0)]
        shape, where = [(draw.polygon, points.ravel().tolist()), (draw.ellipse, box), (draw.rectangle, box)][
            rng.integers(3)
        ]
        shape(where, fill=colour if rng.random() < 0.4 else None, outline=colour, width=width)
    return image


def nonsense(rng):
    size = tuple(rng.choice([1, 2, 21, 23, 60, 200, 420], 2, p=[0.04] * 4 + [0.14, 0.35, 0.35]).tolist())
    if rng.random() < 0.15:
        return Image.fromarray(rng.integers(0, 256, (*size, 3), np.uint8))
    paper = rng.choice(["white", "white", "black", "tan"])
    return scribbled(Image.new("RGB", size, paper), rng, rng.integers(0, 12), rng.uniform(0.2, 1))


def nonsense_sample(seed):
    rng = np.random.default_rng(seed)
    options = {label: nonsense(rng) for label in "AB"}
    return [{"image": nonsense(rng)}, {"options": options}, {"reference": nonsense(rng), "options": options}][seed % 3]


def cropped(image, rng):
    left, top, right, bottom = rng.random(4) * 0.15 * (rng.random(4) < 0.3) * np.tile(image.size, 2)
    return image.crop((left, top, image.width - right, image.height - bottom))


def blotted(image, rng):
    return scribbled(image, rng, rng.integers(4), 0.3)


def noisy(image, rng):
    grain = rng.normal(0, rng.uniform(3, 25), (image.height, image.width, 1))
    return Image.fromarray((np.asarray(image) + grain).clip(0, 255).astype(np.uint8))


def scaled(image, rng):
    return ImageOps.scale(image, rng.uniform(0.35, 1.3), rng.choice([Image.NEAREST, Image.BILINEAR]))


def compressed(image, rng):
    image.save(file := io.BytesIO(), "JPEG", quality=int(rng.integers(8, 50)))
    return file.getvalue()


DAMAGE = [cropped, blotted, noisy, scaled, compressed]


@pytest.mark.parametrize("seed", [*range(30), 481, 598])
def test_nonsense_is_never_solved(seed):
    result = Result(**graph.invoke(nonsense_sample(seed)))
    assert result.status != "solved" and result.rationale


@pytest.mark.parametrize("seed", range(10))
def test_a_damaged_puzzle_is_never_solved_wrongly(seed):
    rng, damage = np.random.default_rng(seed), DAMAGE[seed % len(DAMAGE)]
    sample = make_item(Settings(style="stress"), seed, "test", 0).sample
    answer, status = outcome(edited(sample, lambda image: damage(image, rng)))
    assert status != "solved" or answer == sample["answer"]


@pytest.mark.parametrize("seed", range(4))
def test_a_puzzle_that_lost_its_answer_is_never_solved(seed):
    sample = make_item(Settings(solids="cube", style="stress", layout="separate"), seed, "test", 0).sample
    del sample["options"][sample["answer"]]
    assert outcome(sample)[1] != "solved"
