"""Cube puzzles as web quizzes and paint programs draw them. It shares no drawing code with the generator."""

import io
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from foldwise.tools.geometry.catalogue import make_solid
from foldwise.tools.geometry.nets import nets_of, outline, unfold
from foldwise.tools.geometry.placements import placements

HABITS = (
    *("tabs", "tiles", "rounded", "white_edges", "shadow", "gradient", "deep_shading", "recoloured"),
    *("pasted", "upright", "redrawn", "crooked", "backdrop", "squared_paper", "cards", "heading", "arrow", "tiny"),
    *("uneven_net", "overshoot"),
)
FINE = 3
CUBE = make_solid("cube")
COLOURS = [(225, 40, 40), (40, 90, 210), (30, 160, 70), (250, 215, 40), (245, 140, 30), (150, 60, 180), (70, 200, 225)]


def _ring(count, radii=(1,), start=0.5):
    return np.resize(radii, count) * np.exp(1j * np.pi * (start + 2 * np.arange(count) / count))


SHAPES = {
    "disc": _ring(32),
    "square": _ring(4, (1.2,), 0.25),
    "triangle": _ring(3, (1.15,)) - 0.2j,
    "star": _ring(10, (1.1, 0.45)),
    "cross": np.concatenate([np.array([1 - 0.3j, 1 + 0.3j, 0.3 + 0.3j]) * 1j**k for k in range(4)]),
    "arrow": np.array([1j, -0.8, -0.3, -0.3 - 1j, 0.3 - 1j, 0.3, 0.8]),
    "moon": np.concatenate([_ring(24)[:13], (1j * _ring(24)[:13].imag + 0.3 * _ring(24)[:13].real)[::-1]]) + 0.4,
}
WRITING = ("AEFGKR", "123457")


class Sketch:
    def __init__(self, habits, seed):
        self.rng = rng = Random(seed)
        self.habits, self.side = set(habits), rng.uniform(24, 32) if "tiny" in habits else rng.uniform(42, 70)
        self.pen = rng.choice([1, 1, 1.5, 2]) if self.side > 40 else 1
        painted = bool(self.habits & {"white_edges", "recoloured"}) or rng.random() < 0.4
        names = rng.sample(rng.choice([list(SHAPES), list(SHAPES), *WRITING]), 6)
        if painted and rng.random() < 0.3:
            names = [None] * 6
        grounds = rng.sample(COLOURS, 6) if painted else [rng.choice([(255, 255, 255), (255, 240, 190)])] * 6
        inks = [rng.choice([(0, 0, 0), (255, 255, 255)])] * 6 if painted else rng.choice([COLOURS, [(0, 0, 0)] * 6])
        self.faces = list(zip(grounds, names, inks, strict=False))
        self.hollow, self.symbol = not painted and rng.random() < 0.3, rng.uniform(0.25, 0.34)
        self.image = Image.new("RGB", (round(13.5 * self.side) * FINE, round(9.6 * self.side) * FINE), "white")
        self.draw = ImageDraw.Draw(self.image)

    def polygon(self, points, fill=None, ink=None, pen=None):
        pairs = [(z.real * FINE, z.imag * FINE) for z in points]
        if fill:
            self.draw.polygon(pairs, fill=fill)
        if ink:
            self.draw.line(pairs + pairs[:2], fill=ink, width=round((pen or self.pen) * FINE), joint="curve")

    def text(self, at, words, size, anchor="mm"):
        font = ImageFont.load_default(max(size, 10) * FINE)
        self.draw.text((at.real * FINE, at.imag * FINE), words, "black", font, anchor=anchor)

    def face(self, corners, face, light=None):
        """`light` is None on the net."""
        (ground, name, ink), rng, middle = self.faces[face], self.rng, corners.mean()
        if light and "recoloured" in self.habits:
            ground = tuple(int(np.clip(0.85 * c + Random(face + c).uniform(0, 45), 0, 255)) for c in ground)
        rim = middle + (corners - middle) * (0.92 if "tiles" in self.habits else 1)
        if "rounded" in self.habits:
            steps = np.linspace(0, 1, 6)
            around = zip(np.roll(rim, 1), rim, np.roll(rim, -1), strict=True)
            rim = np.concatenate([b + 0.16 * ((1 - steps) ** 2 * (a - b) + steps**2 * (c - b)) for a, b, c in around])
        self.polygon(rim, tuple(round(c * (light or 1)) for c in ground))
        if light and "gradient" in self.habits:
            glow = Image.linear_gradient("L").resize((round(1.9 * self.side * FINE),) * 2).point(lambda v: v // 3)
            mask, at = Image.new("L", glow.size), middle * FINE - glow.width / 2 * (1 + 1j)
            ImageDraw.Draw(mask).polygon([(z.real, z.imag) for z in rim * FINE - at], 255)
            self.image.paste("black", (round(at.real), round(at.imag)), Image.composite(glow, mask, mask))
        if "upright" in self.habits:
            corners = min((np.roll(corners, k) for k in range(4)), key=lambda c: abs(np.angle(1j * (c[3] - c[0]))))
        right, up = (corners[1] - corners[0]) * self.symbol, (corners[3] - corners[0]) * self.symbol
        if light and "pasted" in self.habits:
            area = abs((right.conjugate() * up).imag)
            across = area / max(abs(right.imag), abs(up.imag)), area / max(abs(right.real), abs(up.real))
            right, up = 0.9 * min(across[0], 1.5 * across[1]), -0.9j * min(across[1], 1.5 * across[0])
        if light and "redrawn" in self.habits:
            right, up = (z * rng.uniform(0.75, 1.15) * np.exp(1j * rng.uniform(-0.15, 0.15)) for z in (right, up))
            middle += rng.uniform(-0.2, 0.2) * right + rng.uniform(-0.2, 0.2) * up
        if name in SHAPES:
            shape = middle + SHAPES[name].real * right + SHAPES[name].imag * up
            self.polygon(shape, None if self.hollow else ink, ink if self.hollow else None)
        elif name:
            self.letter(name, middle * FINE, right * FINE, up * FINE, ink)
        white = "white_edges" in self.habits
        self.polygon(rim, ink="white" if white else "black", pen=self.pen + white)
        for a, b in zip(rim, np.roll(rim, 1), strict=True) if "overshoot" in self.habits else []:
            slip = [complex(rng.gauss(0, 0.012), rng.gauss(0, 0.012)) * self.side for _ in "ab"]
            self.polygon(a + (b - a) * np.array([-rng.uniform(0, 0.12), 1 + rng.uniform(0, 0.12)]) + slip, ink="black")

    def letter(self, name, middle, right, up, ink):
        glyph = Image.new("L", (96, 96))
        ImageDraw.Draw(glyph).text((48, 48), name, 255, ImageFont.load_default(84), anchor="mm", stroke_width=2)
        half = round(1.6 * (abs(right) + abs(up)))
        back = np.linalg.inv([[right.real, -up.real], [right.imag, -up.imag]]) * 34
        matrix = np.column_stack([back, 48 - back @ (half, half)]).ravel()
        stamp = glyph.transform((2 * half, 2 * half), Image.AFFINE, matrix, Image.BILINEAR)
        self.image.paste(ink, (round(middle.real) - half, round(middle.imag) - half), stamp)

    def shadow(self, polygons):
        mask = Image.new("L", self.image.size)
        for points in polygons if "shadow" in self.habits else []:
            ImageDraw.Draw(mask).polygon([(z.real, z.imag) for z in (points + self.side * (0.1 + 0.08j)) * FINE], 110)
        self.image.paste("black", mask=mask.filter(ImageFilter.BoxBlur(self.rng.choice([0, 2 * FINE]))))

    def net(self, at):
        hinges = self.rng.choice(nets_of("cube"))
        laid = np.array(unfold(CUBE, hinges)).conj() * self.side
        laid *= 1j if np.ptp(laid.imag) > np.ptp(laid.real) else 1
        if "uneven_net" in self.habits:
            lines = np.arange(-6, 7) * self.side
            x, y = (lines + [self.rng.uniform(-0.11, 0.11) * self.side for _ in lines] for _ in "xy")
            laid = np.interp(laid.real, lines, x) + 1j * np.interp(laid.imag, lines, y)
        laid += at - complex(laid.real.max() + laid.real.min(), laid.imag.max() + laid.imag.min()) / 2
        self.shadow(laid)
        for face, k in outline(CUBE.faces, hinges)[::2] if "tabs" in self.habits else []:
            a, b = laid[face][k], laid[face][(k + 1) % 4]
            self.polygon(a + (b - a) * np.array([0, 0.2 + 0.2j, 0.8 + 0.2j, 1]), (240, 240, 240), "black")
        for face, corners in enumerate(laid):
            self.face(corners, face)

    def view(self, at, camera, shown):
        """`shown` has a face of the net and its turn for the top, front and right of the cube."""
        points = at + CUBE.vertices @ camera * self.side * 1.2
        if "crooked" in self.habits:
            points += [complex(*(self.rng.gauss(0, 0.035 * self.side) for _ in "xy")) for _ in points]
        faces = [points[list(CUBE.faces[f])] for f in (1, 2, 3)]
        self.shadow(faces)
        if "rounded" in self.habits:
            self.polygon(at + 0.93 * (points[[0, 1, 2, 6, 7, 4]] - at), (190, 190, 190))
        lights = (1, 0.8, 0.58) if "deep_shading" in self.habits else (1, 1, 1)
        for corners, (face, turn), light in zip(faces, shown, lights, strict=True):
            self.face(np.roll(corners, turn), face, light)

    def options(self):
        """One true view, and three whose faces never meet in that order, in a random order."""
        true = [[(to.faces[f], to.turns[f]) for f in (1, 2, 3)] for to in placements(CUBE)]
        key, wrong = self.rng.choice(true), []
        while len(wrong) < 3:
            faces = self.rng.sample(range(6), 3)
            if faces not in [[face for face, _ in view] for view in true]:
                wrong.append([(face, self.rng.randrange(4)) for face in faces])
        wrong.insert(place := self.rng.randrange(4), key)
        return wrong, "ABCD"[place]

    def background(self):
        side, (width, height) = self.side, self.image.size
        if "backdrop" in self.habits:
            top, bottom = self.rng.choice([("#bfe0ff", "#ffffff"), ("#8fc98f", "#8fc98f"), ("#ffd9a0", "#ffb070")])
            ramp = Image.linear_gradient("L").resize((width, height))
            self.image.paste(top, (0, 0, width, height))
            self.image.paste(bottom, mask=ramp)
        for k in np.arange(0, 14, 0.4) * side if "squared_paper" in self.habits else []:
            self.polygon([k, k + 1j * height], ink=(190, 210, 235), pen=1)
            self.polygon([1j * k, width + 1j * k], ink=(190, 210, 235), pen=1)
        if "heading" in self.habits:
            self.polygon(np.array([0, 13.5, 13.5 + 0.9j, 0.9j]) * side, (120, 170, 230))
            self.text(side * (0.3 + 0.45j), "Question 7 of 20: which cube can be made?", 0.45 * side, "lm")
            self.polygon(side * (11.6 + 1.9j + 0.5 * SHAPES["disc"]), (240, 120, 60))
        if "arrow" in self.habits:
            self.polygon(side * (2.2 + 4j + 0.7 * SHAPES["arrow"]), (90, 90, 90))
            self.text(side * (10.5 + 3.5j), "?", 1.5 * side)

    def page(self):
        self.background()
        side, (options, answer) = self.side, self.options()
        oblique = np.array([1, self.rng.uniform(0.3, 0.42) * (1 - 1j), -1j])
        camera = self.rng.choice([oblique, oblique, np.array([0.75 + 0.4j, 0.75 - 0.4j, -0.9j])])
        self.net(side * (6.5 + 3.2j))
        for k, shown in enumerate(options):
            at = side * (2 + 3.15 * k + 7j)
            if "cards" in self.habits:
                card = at + side * np.array([-1.45 - 1.4j, 1.45 - 1.4j, 1.45 + 2.2j, -1.45 + 2.2j])
                self.polygon(card, (244, 246, 250), (200, 200, 210), 1)
                self.polygon(at + side * (-0.7 + 1.65j + 0.2 * SHAPES["disc"]), "white", "grey")
            self.view(at, camera, shown)
            self.text(at + 1.65j * side, f"{'abcd'[k]})", 0.4 * side)
        file = io.BytesIO()
        self.image.reduce(FINE).save(file, "PNG", compress_level=1)
        return {"image": file.getvalue(), "question": "Which cube can be made from the net?", "answer": answer}


def sketch(*habits, seed=0):
    return Sketch(habits, seed).page()
