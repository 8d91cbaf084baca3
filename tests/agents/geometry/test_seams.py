"""Boxes that are glued from grey and white cubes, and ruled into their squares."""

import numpy as np
from PIL import Image, ImageDraw

from foldwise.graph import graph

SIZE = np.array([3, 2, 2])
GREY = {(0, 0, 0), (1, 0, 1), (2, 1, 1), (2, 1, 0)}
X, Y, Z = np.eye(3, dtype=int)
FRONT = np.zeros(3, int), X, Z
"""A face as its lower left corner, and the directions right and up on the paper."""
STAIRS = ["", "r", "ru", "rur", "d", "dl"]
CROSS = ["", "r", "rr", "l", "u", "d"]


def rolled(steps):
    """The face that these steps lead to, and its lower left corner on the paper."""
    (corner, right, up), at = FRONT, 0j
    for step in steps:
        inward, width, height = np.cross(up, right), abs(right) @ SIZE, abs(up) @ SIZE
        depth = abs(inward) @ SIZE
        corner, right, up, at = {
            "r": (corner + width * right, inward, up, at + width),
            "u": (corner + height * up, right, inward, at + 1j * height),
            "l": (corner + depth * inward, -inward, up, at - depth),
            "d": (corner + depth * inward, right, -inward, at - 1j * depth),
        }[step]
    return corner, right, up, at


def draw(paths, place, unit, odd=()):
    """`odd` lists the faces whose lower left square has the wrong colour."""
    image = Image.new("RGB", (14 * 24, 14 * 24), "white")
    for path in paths:
        corner, right, up, at = rolled(path)
        for i, j in np.ndindex(abs(right) @ SIZE, abs(up) @ SIZE):
            cube = np.floor(corner + (i + 0.5) * right + (j + 0.5) * up + 0.5 * np.cross(up, right)).astype(int)
            steps = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1), (i, j), (i + 1, j)]
            points = [unit * place(corner + a * right + b * up, at + complex(a, b)) for a, b in steps]
            pairs = [(120 + z.real, 200 - z.imag) for z in points]
            is_grey = (tuple(cube) in GREY) != (path in odd and i == j == 0)
            ImageDraw.Draw(image).polygon(pairs, "grey" if is_grey else "white")
            ImageDraw.Draw(image).line(pairs, "black", 2, "curve")
    return image


def solve(**options):
    box = draw(["", "r", "u"], lambda point, _: point @ (1, 0.4 + 0.35j, 1j), 44)
    nets = {label: draw(paths, lambda _, at: at, 22, odd) for label, (paths, odd) in options.items()}
    return graph.invoke({"reference": box, "options": nets, "question": "Which net folds into the box?"})


def test_a_ruled_cuboid_is_no_cube_with_tabs():
    result = solve(A=(CROSS, ["r"]), B=(STAIRS, []), C=(STAIRS, [""]))
    assert (result["answer"], result["status"]) == ("B", "solved")


def test_hidden_faces_must_go_on_in_the_colours_of_the_cubes():
    result = solve(A=(CROSS, ["l"]), B=(CROSS, ["u"]), C=(CROSS, []))
    assert (result["answer"], result["status"]) == ("C", "uncertain")
    assert "built of coloured cubes" in result["verdicts"]["A"]["evidence"]
