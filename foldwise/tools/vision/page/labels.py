"""The labels printed beside the options, which need not follow reading order."""

from collections.abc import Sequence
from string import ascii_uppercase

import numpy as np

from foldwise.schema.page import Box, Line
from foldwise.schema.reason import Reason, code_of
from foldwise.schema.scene import Scene
from foldwise.tools.geometry.boxes import gap, middle
from foldwise.tools.vision.page.parameters import LABELS

_SIDES = (1j, -1j, -1, 1, -1 - 1j, -1 + 1j, 1 - 1j, 1 + 1j)
"""Where labels may stand: below, above, left, right, or at a corner."""
_MISCOUNTS = ("uneven_options", "unread_figure")


def apply_labels(scene: Scene, lines: Sequence[Line], text_choices: Sequence[str] = ()) -> tuple[Scene, Reason | None]:
    """The scene with each option under its printed label, and a note if that changes what the answer means."""
    marks = [line for line in lines if line.label and line.label not in text_choices]
    scene = _without_buttons(scene)
    boxes = [figure.box for figure in scene.options.values()]
    if len(boxes) < 2:
        return scene, None
    found = _match(boxes, marks)
    printed = [mark and mark.label for mark in found]
    read = [label for label in printed if label]
    if len(read) < max(2, len(boxes) - 1) or len(set(read)) < len(read):
        return scene, None
    # Labels that are not letters from A on are answered by rank, as they are when nothing is read.
    first = "1" if min(read).isdigit() else "A" if max(read) < "K" and min(read) < "E" else min(read)
    names = [label and chr(ord("A") + ord(label) - ord(first)) for label in printed]
    expected = [label for label in ascii_uppercase if label not in text_choices][: len(boxes)]
    missing = [label for label in expected if label not in names]
    is_stray = False
    if None in names and len(missing) == 1:
        unlabelled = names.index(None)
        # Labels that are complete without this figure, and out of step with it, suggest that it is no option.
        is_stray = missing == expected[-1:] and missing[0] != ascii_uppercase[unlabelled]
        names[unlabelled] = missing.pop()
    if missing:
        is_gap = None not in names and names == sorted(map(str, names)) and max(read) < chr(ord(first) + len(boxes) + 2)
        doubt = Reason("label_gap", labels=read)
        return (scene.model_copy(update={"doubt": doubt}) if is_gap and first in "1A" else scene), None

    options = dict(sorted(zip(map(str, names), scene.options.values(), strict=True), key=lambda pair: pair[0]))
    labelled = scene.model_copy(update={"options": options})
    if is_stray:
        labelled.doubt = Reason("figure_without_label", label=expected[-1])
        return labelled, None
    # With every label read, nothing depends on counting figures.
    if len(read) == len(boxes) and code_of(scene.doubt) in _MISCOUNTS:
        labelled.doubt = None
    following = chr(ord(first) + len(boxes))
    if any(mark.label == following and _is_in_line(mark, found) for mark in marks):
        labelled.doubt = Reason("label_without_figure", label=following)
    if first != "A":
        own = [chr(ord(first) + ord(name) - ord("A")) for name in options]
        return labelled, Reason("labels_renamed", printed=own, labels=list(options))
    is_moved = names != list(scene.options)
    return labelled, Reason("printed_order", labels=names) if is_moved else None


def _without_buttons(scene: Scene) -> Scene:
    """A quiz has a small round button for each option, which the reader takes for options that it cannot read."""
    sizes = {label: np.subtract(figure.box[2:], figure.box[:2]) for label, figure in scene.options.items()}
    kept = [figure for figure in scene.options.values() if figure.readings]
    unread = np.array([sizes[label] for label, figure in scene.options.items() if not figure.readings])
    if len(kept) < 3 or not 0 <= len(unread) - len(kept) <= 1:
        return scene
    smallest = min(sizes[label].max() for label, figure in scene.options.items() if figure.readings)
    if unread.max() > min(LABELS.buttons_alike * unread.min(), LABELS.button * smallest):
        return scene
    return scene.model_copy(update={"options": dict(zip(scene.options, kept, strict=False))})


def _match(boxes: list[Box], marks: list[Line]) -> list[Line | None]:
    """Each figure's label. Labels stand on the same side of every figure, so the side that fits best is taken."""
    size = float(np.median([max(box[2] - box[0], box[3] - box[1]) for box in boxes]))
    fits = []
    for side in map(complex, _SIDES):
        places = [middle(b) + complex(side.real * (b[2] - b[0]), side.imag * (b[3] - b[1])) / 2 for b in boxes]
        pairs = sorted(
            (abs(middle(mark.box) - place) / size, k, m)
            for k, place in enumerate(places)
            for m, mark in enumerate(marks)
        )
        found: list[Line | None] = [None] * len(boxes)
        cost = 0.0
        for distance, k, m in pairs:
            if distance < LABELS.reach and found[k] is None and marks[m] not in found:
                found[k] = marks[m]
                cost += distance
        fits.append((cost + 2 * LABELS.reach * found.count(None), found))
    return min(fits, key=lambda fit: fit[0])[1]


def _is_in_line(mark: Line, found: list[Line | None]) -> bool:
    apart = [gap(mark.box, other.box) for other in found if other]
    return sum(not d.real for d in apart) > 1 or sum(not d.imag for d in apart) > 1
