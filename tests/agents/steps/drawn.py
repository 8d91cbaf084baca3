"""Puzzles drawn with Pillow, apart from the product's own pen."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from foldwise.schema.steps import Shape
from foldwise.tools.geometry.voxel_views import isometric, left_view, right_view, top_view
from foldwise.tools.geometry.voxels import complement, height_map

SOLID = Shape(heights=[5, 9, 6], corners=[[(6, 20), (14, 16), (20, 9)], [(6, 13), (14, 5)], [(6, 5)]])
OTHERS = [
    Shape(heights=[5, 9, 6], corners=[[(6, 20), (14, 16), (20, 9)], [(6, 13), (14, 5)], [(4, 9)]]),
    Shape(heights=[5, 9, 6], corners=[[(6, 20), (14, 16), (20, 9)], [(6, 11), (16, 5)], [(6, 5)]]),
    Shape(heights=[5, 7, 8], corners=[[(6, 20), (14, 13), (20, 9)], [(6, 13), (10, 5)], [(6, 5)]]),
]
VIEWS = {
    "given": isometric,
    "rotation": lambda heights: isometric(heights, 1),
    "clockwise": lambda heights: isometric(heights, 3),
    "half": lambda heights: isometric(heights, 2),
    "top": top_view,
    "left": left_view,
    "right": right_view,
    "completion": lambda heights: isometric(complement(heights)),
}
QUESTIONS = {
    "rotation": "Which option is a rotation of the object?",
    "top": "Which option shows the object from above?",
    "left": "Which is the left view?",
    "right": "Which is the right view?",
    "completion": "Which piece makes a cube with the object?",
}


def draw(shape, view="given", size=320, pen=3, fine=1, fill=0.85, ink=0, paper=255):
    ends = VIEWS[view](height_map(shape)).reshape(-1, 2)
    ends = ((ends - (ends.min(0) + ends.max(0)) / 2) * fill / 40 + 0.5) * size * fine
    image = Image.new("L", (size * fine,) * 2, paper)
    for line in ends.reshape(-1, 4).tolist():
        ImageDraw.Draw(image).line(line, ink, round(pen * fine))
    return image.resize((size, size), Image.Resampling.LANCZOS)


def puzzle(view="top", drawer=draw, **pen):
    """The key is C."""
    shapes = dict(zip("ABCD", [*OTHERS[:2], SOLID, OTHERS[2]], strict=True))
    options = {label: drawer(shape, view, **pen) for label, shape in shapes.items()}
    return {"question": QUESTIONS[view], "reference": drawer(SOLID, **pen), "options": options}


def page(sample, places, boxed=False):
    """`places` has the column and row of the reference, and then of each option."""
    figures = {"": sample["reference"], **sample["options"]}
    step = sample["reference"].width + 30
    sheet = Image.new("L", tuple(int(step * (max(axis) + 1)) + 40 for axis in zip(*places, strict=True)), 255)
    pencil = ImageDraw.Draw(sheet)
    pencil.text((10, 2), sample["question"], 0, ImageFont.load_default(18))
    for (label, figure), (column, row) in zip(figures.items(), places, strict=True):
        x, y = int(column * step) + 20, int(row * step) + 30
        sheet.paste(figure, (x, y))
        pencil.text((x + 4, y), label, 0, ImageFont.load_default(44))
        if boxed:
            pencil.rectangle((x - 15, y - 5, x - 15 + step, y - 5 + step), outline=0, width=2)
    return {"question": sample["question"], "image": sheet}


def jpeg(image, quality):
    image.save(file := io.BytesIO(), "JPEG", quality=quality)
    return Image.open(file)


def blurred_and_grainy(image):
    pixels = np.array(image.filter(ImageFilter.GaussianBlur(1.2))) * 0.8 + 20
    return Image.fromarray((pixels + np.random.default_rng(0).normal(0, 6, pixels.shape)).clip(0, 255).astype(np.uint8))


def photographed(image, slant=6):
    """Not quite from the front, with the light from one side."""
    width, height = image.size
    corners = (0, 0, -slant, height + 4, width + slant, height - 3, width - 2, slant)
    slanted = image.transform(image.size, Image.Transform.QUAD, corners, Image.Resampling.BICUBIC, fillcolor=255)
    return Image.fromarray(((np.array(slanted) * 0.8 + 30) * np.linspace(1, 0.55, width)).astype(np.uint8))


def framed_and_labelled(image):
    pencil = ImageDraw.Draw(image)
    pencil.rectangle((1, 1, image.width - 2, image.height - 2), outline=0, width=2)
    pencil.text((8, 4), "B.", 0, ImageFont.load_default(36))
    return image


def shaded(image):
    """Each face gets one of three light greys."""
    for y in range(4, image.height, 8):
        for x in range(4, image.width, 8):
            if image.getpixel((x, y)) == 255:
                ImageDraw.floodfill(image, (x, y), 254 if (x, y) == (4, 4) else (175, 200, 230)[(x + y) % 3])
    return image
