"""Nets with a name printed on each face, in varied pens and lettering."""

from dataclasses import replace
from random import Random

import cv2
import numpy as np

from foldwise.evals.generators.faces.nets import NamedNet
from foldwise.tools.geometry.folding import squares
from foldwise.tools.render.artwork import SIDE, lettering
from foldwise.tools.render.canvas import Style
from foldwise.tools.render.figures import Drawing, draw_sheet, printed
from foldwise.tools.render.marks import Art
from foldwise.tools.render.patterns import art
from foldwise.tools.render.sheets import loose_sheet, sheet

_INKS = ((0, 0, 0), (0, 0, 0), (25, 55, 125), (60, 60, 60))
_OPTION = 70
"""Pixels across an option that shows one face."""


def _written(text: str, slant: float, thinning: int) -> Art:
    """All at one size, so that a small letter is lower than a capital."""
    ink = lettering(text, SIDE * 3 // 4 if len(text) < 3 else SIDE * 5 // 8)
    height, width = ink.shape
    placed = np.array([[1, -slant, (SIDE - width + slant * height) / 2], [0, 1, (SIDE - height) / 2]])
    ink = cv2.erode(cv2.warpAffine(ink, placed, (SIDE, SIDE)), np.ones((thinning, thinning), np.uint8))
    return Art(picture=cv2.cvtColor(255 - ink, cv2.COLOR_GRAY2RGB), symbol=True)


def _art(theme: str, name: str) -> Art:
    return art({"colours": f"wash:{name}", "pips": f"pips:{name}", "symbols": f"shape:{name}/black"}[theme], 4)


def draw_named_net(net: NamedNet, rng: Random, *, is_turned: bool) -> Drawing:
    """If it `is_turned`, capitals lie every way, as they do when a real box is cut open."""
    style = Style(
        size=rng.randint(260, 420),
        pen=rng.uniform(1.2, 3),
        ink=rng.choice(_INKS),
        dashed=rng.random() < 0.3 and net.theme != "colours",
        wobble=rng.choice((0, 0, 0.012)),
        tilt=90 * rng.randrange(4),
        seed=rng.getrandbits(32),
    )
    blank = draw_sheet([piece for piece in sheet(net.solid, net.hinges) if net.names[piece.face]], style=style)
    slant, thinning = (0.0, 1) if net.theme == "chinese" else (rng.choice((0, 0, 0.2)), rng.randint(1, 5))
    size, arts = rng.uniform(0.8, 1.1), {}
    for face, name in enumerate(net.names):
        if net.theme in ("colours", "pips", "symbols"):
            arts[face] = _art(net.theme, name), complex(0.85 * size)
        elif name:
            # Turned, these would be other letters.
            may_turn = is_turned and net.theme == "capitals" and not set(net.names) & set("CMNUWZ")
            arts[face] = _written(name, slant, thinning), size * 1j ** (rng.randrange(4) * may_turn)
    return printed(blank, arts, replace(style, ink=_INKS[0]))


def draw_face(theme: str, name: str) -> Drawing:
    style = Style(size=_OPTION)
    return printed(draw_sheet(loose_sheet(squares([(0, 0)])), style=style), {0: (_art(theme, name), 0.85)}, style)
