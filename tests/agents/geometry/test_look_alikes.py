"""Faces that are nearly another's, where no count of the options that fit would show the mistake."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from foldwise.graph import graph

FINE, SIDE = 4, 80
CELLS = {"top": (1, 0), "left": (0, 1), "front": (1, 1), "right": (2, 1), "back": (3, 1), "bottom": (1, 2)}
SQUARE = np.array([0, 1, 1 + 1j, 1j])
DEPTH = SIDE * (0.42 - 0.42j)
ALL = "Which cubes can be folded from the net? Select all that apply."


def hollow(corners, radius=0.3):
    return [(0.5 + 0.5j + radius * np.exp(2j * np.pi * np.arange(corners + 2) / corners), 0.03)]


def hatched(*ways):
    ends = [np.array([max(k, 0) + 1j * max(-k, 0), min(1 + k, 1) + 1j * min(1 - k, 1)]) for k in np.arange(-4, 5) / 5]
    return [(0.5 + 0.5j + way * (each - 0.5 - 0.5j), 1) for way in ways for each in ends]


RING, HEXAGON, DIAMOND = hollow(48, 0.28), hollow(6), hollow(4, 0.33)
PLUS = [(np.array([0.2 + 0.5j, 0.8 + 0.5j]), 0.16), (np.array([0.5 + 0.2j, 0.5 + 0.8j]), 0.16)]
BLOCK, BLANK = [(np.array([0.3 + 0.5j, 0.7 + 0.5j]), 0.4)], []


def painted(size, faces):
    """Each face is its corner, its sides to the right and down, and its strokes."""
    picture = Image.new("L", (size[0] * FINE, size[1] * FINE), 255)
    for corner, right, down, strokes in faces:
        flat = Image.new("L", (400, 400))
        for points, pen in strokes:
            if pen >= 1:  # In pixels, which a slant does not narrow.
                at = FINE * (corner + points.real * right + points.imag * down)
                ImageDraw.Draw(picture).line([(z.real, z.imag) for z in at], 0, round(FINE * pen))
            else:
                at = 400 * points
                ImageDraw.Draw(flat).line([(z.real, z.imag) for z in at], 255, round(400 * pen), "curve")
        ahead = FINE * np.array([[right.real, down.real, corner.real], [right.imag, down.imag, corner.imag]])
        back = 400 * np.linalg.inv(np.vstack([ahead, [0, 0, 1]]))[:2]
        picture.paste(0, mask=flat.transform(picture.size, Image.AFFINE, back.ravel().tolist(), Image.BILINEAR))
        outline = FINE * (corner + SQUARE.real * right + SQUARE.imag * down)
        ImageDraw.Draw(picture).line([(z.real, z.imag) for z in outline] * 2, 0, 2 * FINE)
    return picture.reduce(FINE)


def cube(top, front, right):
    at = 15 + 50j
    faces = (at + DEPTH, SIDE, -DEPTH, top), (at, SIDE, SIDE * 1j, front), (at + SIDE, DEPTH, SIDE * 1j, right)
    return painted((145, 145), faces)


def solve(faces, cubes, question, **more):
    cells = [(15 + 15j + SIDE * complex(*at), SIDE, SIDE * 1j, faces.get(name, BLANK)) for name, at in CELLS.items()]
    options = dict(zip("ABCD", (cube(*each) for each in cubes), strict=False))
    result = graph.invoke({"reference": painted((350, 270), cells), "options": options, "question": question, **more})
    return result["answer"], result["status"]


def test_a_ring_is_told_from_a_hollow_hexagon():
    faces = {"top": PLUS, "front": RING, "right": HEXAGON, "back": BLOCK}
    cubes = (PLUS, HEXAGON, RING), (PLUS, RING, BLOCK), (BLOCK, PLUS, RING)
    none = {"choices": {"D": "None of these"}}
    assert solve(faces, cubes, "Which cube can be folded from the net?", **none) == ("D", "solved")
    assert solve(faces, [*cubes, (PLUS, RING, HEXAGON)], "Which cube can be folded from the net?") == ("D", "solved")


@pytest.mark.parametrize("symbol", [RING, DIAMOND])
def test_two_copies_of_a_hollow_symbol_stay_alike(symbol):
    faces = {"top": PLUS, "front": symbol, "right": BLOCK, "back": symbol}
    cubes = (PLUS, symbol, BLOCK), (PLUS, BLOCK, symbol), (PLUS, symbol, symbol)
    assert solve(faces, cubes, ALL) == ("A,B", "solved")


def test_a_stroke_across_a_face_does_not_prove_that_its_cube_is_left_out():
    faces = {"top": PLUS, "front": HEXAGON, "right": BLOCK, "back": DIAMOND}
    crossed = [*HEXAGON, (np.array([0.15 + 0.6j, 0.85 + 0.3j]), 0.03)]
    cubes = (PLUS, BLOCK, DIAMOND), (PLUS, crossed, BLOCK), (PLUS, HEXAGON, DIAMOND), (PLUS, DIAMOND, HEXAGON)
    assert solve(faces, cubes, ALL) != ("A", "solved")


def test_cross_hatching_on_a_narrow_side_does_not_prove_that_its_cube_is_left_out():
    faces = {"top": PLUS, "front": BLOCK, "right": hatched(1, 1j), "bottom": hatched(1)}
    cubes = (PLUS, hatched(1, 1j), BLANK), (PLUS, BLOCK, hatched(1, 1j)), (PLUS, PLUS, BLOCK)
    assert solve(faces, cubes, ALL) != ("A", "solved")
