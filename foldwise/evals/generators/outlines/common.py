"""Blank nets in varied hands, and items whose choices are text."""

from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np

from foldwise.evals.generators.item import PAGE, Item, verdicts
from foldwise.evals.generators.settings import LABELS
from foldwise.schema.reason import Reason
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.catalogue import KINDS, make_solid, prism, pyramid, ring
from foldwise.tools.geometry.mesh import Solid
from foldwise.tools.geometry.nets import random_net, unfold
from foldwise.tools.render.canvas import Canvas, Style, fill
from foldwise.tools.render.figures import encode
from foldwise.tools.render.marks import BLACK, WHITE, Colour
from foldwise.tools.render.pages import write_centred
from foldwise.tools.render.sheets import cuts_and_folds, is_clear, loose_sheet

PALE: tuple[Colour, ...] = ((225, 225, 225), (190, 215, 245), (250, 220, 150), (190, 230, 190))
"""A fine dashed fold still shows on these."""
TINTS = (*PALE, (170, 170, 170))
_INKS: tuple[Colour, ...] = (BLACK, BLACK, BLACK, (20, 40, 110), (60, 60, 60))
_SIDES = {"triangular": 3, "square": 4, "pentagonal": 5, "hexagonal": 6, "heptagonal": 7}


def any_pen(rng: Random) -> Style:
    return Style(pen=rng.uniform(1.3, 3), ink=rng.choice(_INKS), dashed=rng.random() < 0.25)


def solid_named(name: str, rng: Random) -> Solid:
    """In proportions that no one would take for those of another name."""
    if name == "cuboid":
        return make_solid(name, (rng.uniform(1.4, 1.9), rng.uniform(0.55, 0.72)))
    if name in KINDS and not KINDS[name].typical:
        return make_solid(name)
    sides = _SIDES[name.partition("_")[0]]
    kind = prism(ring(sides), (2,), (1.5,)) if name.endswith("prism") else pyramid(sides)
    return Solid(kind.vertices(np.array(kind.typical) * rng.uniform(0.95, 1.25)), kind.faces)


def any_net(solid: Solid, rng: Random) -> tuple[list[np.ndarray], str]:
    """Each face in the plane, y up, with a side of a large one level; and what tells this net from others."""
    while not ((hinges := random_net(solid, rng, false_folds=False)) and is_clear(loose_sheet(unfold(solid, hinges)))):
        pass
    faces = unfold(solid, hinges)
    face = rng.choice([face for face in faces if len(face) == 4] or faces)
    side = rng.choice((polygons.following(face) - face).tolist())
    return [face * abs(side) / side for face in faces], str(hinges)


class Paper:
    """A picture that takes points with y up, `unit` pixels to their unit."""

    def __init__(self, points: np.ndarray, unit: float, margin: float, style: Style) -> None:
        self.unit, self.style = unit, style
        self._origin = complex(points.real.min() - margin, points.imag.max() + margin)
        width, height = (round((np.ptp(axis) + 2 * margin) * unit) for axis in (points.real, points.imag))
        self._canvas, self._ground = Canvas(width, height, style), np.full((height, width, 3), 255, np.uint8)

    def at(self, points: Any) -> Any:
        return (np.asarray(points) - self._origin).conj() * self.unit

    def shade(self, corners: np.ndarray, colour: Colour) -> None:
        fill(self._ground, self.at(corners), colour)

    def lines(self, segments: Sequence[tuple[complex, complex]], dashed: bool = False) -> None:
        (self._canvas.dashes if dashed else self._canvas.lines)(self.at(segments).tolist())

    def net(self, faces: list[np.ndarray], colour: Colour = WHITE) -> None:
        for face in faces:
            self.shade(face, colour)
        cuts, folds = cuts_and_folds(loose_sheet(faces))
        self.lines(cuts)
        self.lines(folds, self.style.dashed)

    def label(self, text: str, middle: complex, size: float) -> None:
        write_centred(self._ground, text, round(size * self.unit), self.at(middle))

    def file(self) -> bytes:
        return encode(np.minimum(self._ground, self._canvas.finish()))


def value_item(
    question: Reason, paper: Paper, texts: Sequence[str], key: int, reasons: Sequence[str], metadata: dict[str, Any]
) -> Item:
    """`reasons` say what holds for each choice, or the same for all."""
    labels = LABELS[: len(texts)]
    item = Item(question, labels[key], {PAGE: paper.file()}, metadata, dict(zip(labels, texts, strict=True)))
    return explained(item, labels, reasons)


def explained(item: Item, labels: str, reasons: Sequence[str]) -> Item:
    item.reasons = {
        label: Reason("outline_key_right" if label == item.answer else "outline_key_wrong", why=why)
        for label, why in zip(labels, reasons, strict=True)
    }
    item.solution = lambda own: verdicts(own.reasons)
    return item
