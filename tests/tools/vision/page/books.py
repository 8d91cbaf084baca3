"""Small pages and PDFs, set as practice books set them."""

import io
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from foldwise.evals.generators.families import make_item
from foldwise.evals.generators.settings import Settings
from foldwise.tools.render.artwork import font

CAN = "Which cube can be folded from the net?"
CANNOT = "Which cube cannot be folded from the net?"


@cache
def puzzle(kind, index=0):
    settings = Settings(solids=("cube",), questions=(kind,), difficulties=("easy",), textures=("asymmetric",))
    return make_item(settings, seed=3, index=index)


class Page:
    """Pictures and text at pixel positions, to be drawn as a picture or into a PDF."""

    def __init__(self, width=1000, height=760):
        self.size, self.pictures, self.texts = (width, height), [], []

    def text(self, words, x, y):
        self.texts.append((words, x, y))
        return self

    def figure(self, data, x, y, side):
        image = Image.open(io.BytesIO(data)).convert("RGB")
        image.thumbnail((side, side), Image.Resampling.LANCZOS)
        self.pictures.append((image, x + (side - image.width) // 2, y + (side - image.height) // 2))
        return self

    def options(self, item, x, y, labels="ABCD", side=140, columns=4):
        for k, name in enumerate("ABCD"):
            left, top = x + k % columns * (side + 25), y + k // columns * (side + 50)
            self.figure(item.pictures[name], left, top, side)
            if labels:
                self.text(labels[k], left + side // 2 - 8, top + side + 6)
        return self

    def row(self, item, y, heading="", labels="ABCD"):
        if heading:
            self.text(heading, 20, y)
        return self.figure(item.pictures["reference"], 50, y + 35, 230).options(item, 320, y + 65, labels)

    def picture(self):
        image = Image.new("RGB", self.size, "white")
        for figure, x, y in self.pictures:
            image.paste(figure, (x, y))
        for words, x, y in self.texts:
            ImageDraw.Draw(image).text((x, y), words, "black", font(20))
        return image

    def scanned(self):
        scan = Page(*self.size)
        tinted = (np.asarray(self.picture()) * (0.95, 0.93, 0.88)).astype(np.uint8)
        scan.pictures.append((Image.fromarray(tinted), 0, 0))
        return scan

    def photographed(self, tilt, zoom):
        """On a desk, lit from one side."""
        page = np.asarray(self.picture()) * np.linspace(0.68, 0.95, self.size[0])[:, None] * (1, 0.97, 0.9)
        turn = cv2.getRotationMatrix2D(np.divide(self.size, 2), tilt, zoom)
        photo = cv2.warpAffine(page.astype(np.uint8), turn, self.size, borderValue=(100, 70, 45))
        return Image.fromarray(photo)


def quiz_on_a_phone(item, question, ground, ink):
    """The puzzle on a white card, between a title bar and a round button for each letter."""
    screen = Image.new("RGB", (780, 1500), ground)
    pen = ImageDraw.Draw(screen)
    pen.rectangle((0, 0, 780, 110), "#2a6df4")
    pen.text((280, 35), "Practice 3/15", "white", font(32))
    pen.text((24, 150), question, ink, font(30))
    card = Page(730, 560).figure(item.pictures["reference"], 200, 10, 330).options(item, 40, 360)
    screen.paste(card.picture(), (25, 220))
    for k, label in enumerate("ABCD"):
        pen.circle((70, 860 + 120 * k), 42, outline="grey", width=3)
        pen.text((70, 860 + 120 * k), label, ink, font(32), "mm")
    return screen


def pdf(*pages, **options):
    file = io.BytesIO()
    canvas = Canvas(file, **options)
    for page in pages:
        canvas.setPageSize(page.size)
        for figure, x, y in page.pictures:
            canvas.drawImage(ImageReader(figure), x, page.size[1] - y - figure.height)
        canvas.setFont("Helvetica", 20)
        for words, x, y in page.texts:
            canvas.drawString(x, page.size[1] - y - 20, words)
        canvas.showPage()
    canvas.save()
    return file.getvalue()
