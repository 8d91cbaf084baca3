"""Flat figures of unit squares: a stack's view, or its plan with a height in each square."""

from collections.abc import Collection, Mapping

import numpy as np

from foldwise.tools.geometry.folding import squares
from foldwise.tools.geometry.projections import Square
from foldwise.tools.render.canvas import Canvas, Style
from foldwise.tools.render.figures import Drawing
from foldwise.tools.render.marks import WHITE, Art, Colour, Shape
from foldwise.tools.render.pages import write_centred

_MARGIN = 6
_TEXT = 0.55
"""Of a cell."""


def draw_squares(
    cells: Collection[Square],
    style: Style = Style(),  # noqa: B008 (frozen)
    unit: int = 32,
    fill: Colour = WHITE,
    texts: Mapping[Square, str] | None = None,
) -> Drawing:
    """`unit` is pixels across a cell."""
    (left, bottom), (right, top) = np.min(list(cells), axis=0), np.max(list(cells), axis=0) + 1
    canvas = Canvas(int(right - left) * unit + 2 * _MARGIN, int(top - bottom) * unit + 2 * _MARGIN, style)

    def place(points: np.ndarray) -> np.ndarray:
        return (points - complex(left, top)).conjugate() * unit + _MARGIN * (1 + 1j)

    sides = set()
    for corners in map(place, squares(sorted(cells))):
        if fill != WHITE:
            canvas.face(corners, Art((Shape(corners, fill=fill),), floods=True), np.eye(3))
        sides |= {(corners[a], corners[b]) for a, b in ((0, 1), (1, 2), (3, 2), (0, 3))}
    canvas.edges(sorted(sides, key=lambda side: (side[0].real, side[0].imag, side[1].real)))
    pixels, size = canvas.finish(), round(_TEXT * unit)
    for cell, text in (texts or {}).items():
        write_centred(pixels, text, size, complex(place(np.array(complex(*cell) + 0.5 + 0.5j))))
    return Drawing(pixels)
