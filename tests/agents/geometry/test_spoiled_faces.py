"""A face that was drawn on or dazzled, where no count of the options that fit would show the mistake."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from foldwise.graph import graph

SIDE, DEPTH = 90, 38 - 38j
ALL = "Which cubes can be folded from the net? Select all that apply."
CELLS = {"top": 1, "left": 1j, "front": 1 + 1j, "right": 2 + 1j, "back": 3 + 1j, "bottom": 1 + 2j}
COLOURS = dict(zip(CELLS, ("gold", "purple", "darkorange", "royalblue", "crimson", "green"), strict=True))
CUBES = {"A": ("top", "right", "back"), "B": ("top", "front", "right"), "C": ("top", "bottom", "right")}


def painted(size, faces):
    """Each face is its corner, its sides to the right and down, and its colour."""
    picture = Image.new("RGB", (3 * size[0], 3 * size[1]), "white")
    for corner, right, down, colour in faces:
        outline = [(z.real, z.imag) for z in 3 * (corner + np.array([0, right, right + down, down]))]
        ImageDraw.Draw(picture).polygon(outline, colour)
        ImageDraw.Draw(picture).line(outline * 2, "black", 6)
    return picture.reduce(3)


def net():
    return painted((390, 300), [(15 + 15j + SIDE * at, SIDE, SIDE * 1j, COLOURS[name]) for name, at in CELLS.items()])


def cube(*names):
    at = 15 + 55j
    places = (at + DEPTH, SIDE, -DEPTH), (at, SIDE, SIDE * 1j), (at + SIDE, DEPTH, SIDE * 1j)
    return painted((160, 160), [(*place, COLOURS.get(name, name)) for place, name in zip(places, names, strict=True)])


def solve(reference, **changed):
    options = {label: cube(*names) for label, names in CUBES.items()} | changed
    result = graph.invoke({"reference": reference, "options": options, "question": ALL})
    return result["answer"], result["status"]


def test_a_foreign_face_still_rules_its_cube_out():
    assert solve(net()) == ("A,B", "solved")
    assert solve(net(), B=cube("top", "cyan", "right")) == ("A", "solved")


@pytest.mark.parametrize("pencil", ["dimgrey", "grey"])
def test_a_stroke_on_a_face_of_the_net_rules_no_cube_out(pencil):
    marked = net()
    ImageDraw.Draw(marked).line([(120, 170), (150, 165), (178, 122)], pencil, 3)
    assert solve(marked) != ("A", "solved")


def test_glare_all_over_a_cube_does_not_rule_it_out():
    dazzled = Image.blend(cube(*CUBES["B"]), Image.new("RGB", (160, 160), "white"), 0.6)
    assert solve(net(), B=dazzled) != ("A", "solved")
