"""Shorthand for solving drawn puzzles."""

import io

from PIL import Image

from foldwise.graph import graph


def outcome(sample):
    result = graph.invoke(sample)
    return result["answer"], result["status"]


def solves(sample):
    return outcome(sample) == (sample["answer"], "solved")


def picture(file):
    return Image.open(io.BytesIO(file)).convert("RGB")


def edited(sample, change):
    """The sample with `change` applied to each of its pictures."""
    pictures = {name: change(picture(sample[name])) for name in ("image", "reference") if name in sample}
    options = {label: change(picture(file)) for label, file in sample.get("options", {}).items()}
    return sample | pictures | ({"options": options} if options else {})
