"""A whole family in one file: which swatch has the colour of the given one?"""

import io

import numpy as np
from PIL import Image

from foldwise.agents.families.family import Family, Topic
from foldwise.evals.generators import Item
from foldwise.report.panels import figure_panel
from foldwise.schema.candidate import Finding
from foldwise.schema.scene import Figure, Scene
from foldwise.tools.vision import store

SIDE = 40
QUESTIONS = ("same_colour",)
COLOURS = ["red", "green", "blue", "orange"]


def colour_of(figure):
    return store.get(figure.picture).pixels[SIDE // 2, figure.box[0] + SIDE // 2].tolist()


class Swatches(Family):
    tasks = ("swatches",)
    generator = report = __name__
    topics = {"colours": Topic("Colours", difficulties=("easy",))}

    def claim(self, case):
        return float(bool(case.pictures.image) and store.get(case.pictures.image).pixels.shape[0] == SIDE)

    def read(self, case):
        digest = case.pictures.image
        lefts = range(0, store.get(digest).pixels.shape[1], SIDE)
        given, *options = (Figure(picture=digest, box=(left, 0, left + SIDE, SIDE)) for left in lefts)
        return Scene(task="swatches", reference=given, options=dict(zip("ABCD", options, strict=True)))

    def perceive(self, case, roles):
        case.work["colour"] = colour_of(case.scene.reference)

    def compare(self, case, roles):
        return [
            Finding(option=label, status="confirmed", cost=0, evidence="It has the given colour.")
            if colour_of(figure) == case.work["colour"]
            else Finding(option=label, status="refuted", cost=2, evidence="It has another colour.")
            for label, figure in case.scene.options.items()
        ]

    def describe(self, case):
        return f"The given colour is {case.work['colour']}."


def make(settings, rng, split):
    colours, key, file = rng.sample(COLOURS, 4), rng.randrange(4), io.BytesIO()
    swatches = [Image.new("RGB", (SIDE, SIDE), colour) for colour in (colours[key], *colours)]
    Image.fromarray(np.hstack(swatches)).save(file, "PNG")
    return Item("Which one matches?", "ABCD"[key], {"image": file.getvalue()}, {})


def illustrate(story, case, scene):
    for card in story.cards:
        card.panels = [figure_panel(scene.options[card.label], "This swatch")]
