"""Cube puzzles with labels of any form, and with what a student draws on them."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tests.agents.geometry.sketch import FINE, Sketch

CAN = "Which cube can be made from the net?"


class LabelledPage(Sketch):
    """`printed` has a label for each place. `dress` is a format, or "ring" or "badge"."""

    def __init__(self, printed="ABCD", dress="{}", seed=0, habits=()):
        super().__init__(habits, seed)
        self.printed, self.dress, self.middles = printed, dress, []
        self.place = "ABCD".index(self.page()["answer"])

    def view(self, at, camera, shown):
        self.middles.append(at)
        super().view(at, camera, shown)

    def text(self, at, words, size, anchor="mm"):
        if not words.endswith(")"):
            super().text(at, words, size, anchor)
            return
        label, is_round = self.printed["abcd".index(words[0])], self.dress in ("ring", "badge")
        if is_round:
            disc = at + 0.8 * size * np.exp(2j * np.pi * np.arange(32) / 32)
            self.polygon(disc, (30, 80, 190) if self.dress == "badge" else None, (30, 80, 190), 1)
        ink, font = "white" if self.dress == "badge" else "black", ImageFont.load_default(size * FINE)
        written = label if is_round else self.dress.format(label)
        self.draw.text((at.real * FINE, at.imag * FINE), written, ink, font, anchor="mm")

    def stroke(self, place, points, ink):
        """`points` are in sides, from the middle of the option."""
        path = (self.middles[place] + self.side * np.array(points)) * FINE
        ImageDraw.Draw(self.image).line([(z.real, z.imag) for z in path], ink, 2 * FINE, "curve")
        return self

    @property
    def picture(self) -> Image.Image:
        return self.image.reduce(FINE)

    def sample(self, **more):
        return {"image": self.picture, "question": CAN} | more
