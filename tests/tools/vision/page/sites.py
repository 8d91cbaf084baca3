"""Puzzles set as quiz sites and workbooks set them."""

import io

import cv2
import numpy as np
from PIL import Image, ImageDraw

from foldwise.tools.render.artwork import font

WIDTH, HEIGHT = 1000, 700


def cut_out(data, side, turn=0):
    """A figure without its paper, `side` pixels long."""
    pixels = np.array(Image.open(io.BytesIO(data)).convert("RGB"))
    ink = (pixels.min(axis=2) < 160).view(np.uint8)
    outlines = cv2.findContours(ink, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    shown = cv2.drawContours(np.zeros_like(ink), [max(outlines, key=cv2.contourArea)], 0, 255, cv2.FILLED)
    figure = Image.fromarray(np.dstack([pixels, shown])).rotate(turn, Image.Resampling.BICUBIC, expand=True)
    figure = figure.crop(figure.getbbox())
    return figure.resize([round(side * n / max(figure.size)) for n in figure.size], Image.Resampling.LANCZOS)


class Site:
    """A net above a row of options, or among options in the corners. Whatever is drawn later lies on top."""

    def __init__(self, item, ground="white", side=130, step=220, around=False):
        self.item, self.side, self.boxes = item, side, []
        self.image = Image.new("RGB", (WIDTH, HEIGHT), ground)
        self.pen = ImageDraw.Draw(self.image)
        self.centre = WIDTH // 2, HEIGHT // 2 if around else 220
        corners = [(x, y) for y in (125, HEIGHT - 145) for x in (140, WIDTH - 140)]
        self.places = corners if around else [(round(WIDTH / 2 + step * (k - 1.5)), 530) for k in range(4)]

    def put(self, figure, x, y):
        left, top = x - figure.width // 2, y - figure.height // 2
        self.image.paste(figure, (left, top), figure)
        return left, top, left + figure.width, top + figure.height

    def figures(self, turn=0, net=280):
        self.put(cut_out(self.item.pictures["reference"], net, turn), *self.centre)
        pictures = [cut_out(self.item.pictures[name], self.side) for name in "ABCD"]
        self.boxes = [self.put(picture, *place) for picture, place in zip(pictures, self.places, strict=True)]
        return self

    def cards(self, fill, edge=None, radius=12, reach=95):
        for x, y in self.places:
            self.pen.rounded_rectangle((x - reach, y - reach, x + reach, y + reach), radius, fill, edge, 2)
        return self

    def labels(self, letters="ABCD", ink="black"):
        for letter, (x, y) in zip(letters, self.places, strict=True):
            self.pen.text((x, y + self.side // 2 + 18), letter, ink, font(22), "mm")
        return self

    def badges(self, towards=-1, letters="ABCD", fill="black", ink="white", radius=17, sunk=1, square=False):
        """Each touches its figure on the side that `towards` points to, and covers `sunk` pixels of it."""
        for letter, name, (left, top, right, bottom) in zip(letters, "ABCD", self.boxes, strict=True):
            rows, columns = np.nonzero(np.array(cut_out(self.item.pictures[name], self.side))[..., 3] > 127)
            at, covered = complex(left + right, top + bottom) / 2, columns + left + 1j * (rows + top)
            while abs(covered - at).min() < radius - sunk:
                at += towards / abs(towards) / 2
            box = at.real - radius, at.imag - radius, at.real + radius, at.imag + radius
            self.pen.rounded_rectangle(
                box, radius // 4 if square else radius, fill, ink if fill == "white" else None, 2
            )
            self.pen.text((at.real, at.imag), letter, ink, font(round(1.2 * radius)), "mm")
        return self

    def dividers(self, colour, width=5, middle="diamond", framed=True):
        """A cell for the net in the middle, and spokes from it to the page's edge."""
        x, y, across, down = WIDTH / 2, HEIGHT / 2, 330 if middle == "diamond" else 230, 290
        tips = [(x - across, y), (x, y - down), (x + across, y), (x, y + down)]
        for tip, end in zip(tips, [(10, y), (x, 10), (WIDTH - 10, y), (x, HEIGHT - 10)], strict=True):
            self.pen.line([tip, end], colour, width)
        if middle == "diamond":
            self.pen.polygon(tips, None, colour, width)
        else:
            self.pen.rounded_rectangle((x - across, y - down, x + across, y + down), middle, None, colour, width)
        if framed:
            self.pen.rectangle((10, 10, WIDTH - 10, HEIGHT - 10), None, colour, width)
        return self

    def qr_code(self, x, y, side=110):
        code = cv2.QRCodeEncoder.create().encode("answers on page 12")[2:-2, 2:-2]
        self.image.paste(Image.fromarray(code).resize((side, side), Image.Resampling.NEAREST), (x, y))
        return self

    def scanned(self, tilt):
        self.pen.rectangle((30, 60, WIDTH - 30, HEIGHT - 35), None, "black", 3)
        self.pen.text((35, 25), "12. Which cube can be folded from the net?", "black", font(22))
        self.image = self.image.rotate(tilt, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
        return self
