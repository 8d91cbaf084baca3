"""Single faces, drawn by hand. A pattern is polygons in which the face's first side runs from 0 to 1, below 1j."""

import numpy as np
from PIL import Image, ImageDraw

from foldwise.schema.scene import Figure, Patch, Reading
from foldwise.tools.vision import store
from foldwise.tools.vision.matching.distances import ReferenceFaces
from foldwise.tools.vision.matching.rectified import RectifiedFace

FINE = 3
SQUARE = np.array([20 + 100j, 100 + 100j, 100 + 20j, 20 + 20j])
SLANTED = np.array([30 + 110j, 85 + 85j, 85 + 10j, 30 + 35j])
TRIANGLE = np.array([10 + 105j, 110 + 105j, 60 + 18j])
ELL = np.array([0.3 + 0.2j, 0.75 + 0.2j, 0.75 + 0.36j, 0.46 + 0.36j, 0.46 + 0.8j, 0.3 + 0.8j])
DISC = 0.5 + 0.5j + 0.25 * np.exp(2j * np.pi * np.arange(24) / 24)


def box(left, bottom, right, top):
    return np.array([left + 1j * bottom, right + 1j * bottom, right + 1j * top, left + 1j * top])


def scaled(shape, scale, to=0.5 + 0.5j):
    return (shape - 0.5 - 0.5j) * scale + to


def figure(*shapes, corners=SQUARE, ink="black", ground="white", pen=2, paper=(255, 255, 255), **fields):
    """The figure and its reading."""
    image = Image.new("RGB", (120 * FINE, 120 * FINE), paper)
    draw = ImageDraw.Draw(image)

    def pixels(points):
        return [(z.real, z.imag) for z in (points + 0.5 + 0.5j) * FINE - 0.5 - 0.5j]

    draw.polygon(pixels(corners), ground)
    along, up = corners[1] - corners[0], (corners[-1] + corners[2] - corners[1] - corners[0]) / 2
    for shape in shapes:
        draw.polygon(pixels(corners[0] + shape.real * along + shape.imag * up), ink)
    draw.line(pixels(corners) * 2, "black", pen * FINE)
    patch = Patch(face=0, corners=[(z.real, z.imag) for z in corners])
    reading = Reading(solid="cube", patches=[patch], pen=pen, **fields)
    return Figure(picture=store.add(image.reduce(FINE)).digest, box=(0, 0, 120, 120), paper=paper), reading


def face(*shapes, **style):
    return RectifiedFace(*figure(*shapes, **style), 0)


def references(*faces, shaded=False):
    return ReferenceFaces(dict(enumerate(faces)), shaded)
