"""The labels printed beside the options, which need not follow reading order."""

from collections.abc import Iterable, Sequence
from statistics import median
from string import ascii_uppercase

import numpy as np

from foldwise.schema.page import Box, Line
from foldwise.schema.reason import Reason, code_of, together
from foldwise.schema.scene import Figure, Scene
from foldwise.tools.geometry.boxes import around, gap, middle
from foldwise.tools.vision.page.parameters import LABELS

_SIDES = np.array([1j, -1j, -1, 1, -1 - 1j, -1 + 1j, 1 - 1j, 1 + 1j])
"""Where labels may stand: below, above, left, right, or at a corner."""
_MISCOUNTS = ("uneven_options", "unread_figure", "unlike_options")


def lettered(options: Iterable[Figure]) -> dict[str, Figure]:
    """By their place, until the printed labels are applied."""
    return dict(zip(ascii_uppercase, options, strict=False))


def apply_labels(scene: Scene, lines: Sequence[Line], text_choices: Sequence[str] = ()) -> tuple[Scene, Reason | None]:
    """The scene with each option under its printed label, and a note if that changes what the answer means."""
    marks = [line for line in lines if line.label and line.label not in text_choices]
    found = labels_beside([figure.box for figure in scene.options.values()], marks)
    read = [mark.label for mark in found if mark and mark.label]
    if len(read) < 2:
        return scene, None
    first = _first_label(min(read))
    names = [mark and mark.label and _shifted(mark.label, first, "A") for mark in found]
    expected = [label for label in ascii_uppercase if label not in text_choices][: len(found)]
    repeated = sorted({label for label in read if read.count(label) > 1})
    if names.count(None) > 1 or not {*names} <= {*ascii_uppercase, None}:
        agree = all(name in (None, place) for name, place in zip(names, expected, strict=True))
        return (scene if agree or repeated else doubted(scene, Reason("labels_unclear", labels=read))), None
    if repeated:
        return doubted(scene, Reason("label_repeated", labels=repeated)), None

    is_reordered = any(name not in (None, place) for name, place in zip(names, expected, strict=True))
    if is_reordered and not all(mark is None or _has_neighbour(mark, found) for mark in found):
        return doubted(scene, Reason("labels_unclear", labels=read)), None  # A watermark has letters too.

    missing, doubt = [label for label in expected if label not in names], None
    if None in names:
        unlabelled = names.index(None)
        # Labels that are complete without this figure, and out of step with it, suggest that it is no option.
        if missing == expected[-1:] and missing[0] != expected[unlabelled]:
            doubt = Reason("figure_without_label", label=missing[0])
        elif is_reordered:  # Then the others may have been read on the wrong side of their figures.
            doubt = Reason("labels_unclear", labels=read)
        names[unlabelled] = missing.pop()
    elif code_of(scene.doubt) in _MISCOUNTS and len(read) > 2:
        # With every label read, nothing depends on counting figures. Just two may be the start of a longer row.
        scene = scene.model_copy(update={"doubt": None})
    following = [_shifted(max(read), "A", start) for start in "BC"]  # The next may be misread, as E is for F.
    if missing:
        doubt = Reason("label_missing", labels=[_shifted(label, "A", first) for label in missing])
    elif any(mark.label in following and _is_in_line(mark, found) for mark in marks):
        doubt = Reason("label_without_figure", label=following[0])

    options = dict(sorted(zip(map(str, names), scene.options.values(), strict=True), key=lambda pair: pair[0]))
    labelled = doubted(scene, doubt).model_copy(update={"options": options})
    if first != "A":
        printed = [_shifted(name, "A", first) for name in options]
        return labelled, Reason("labels_renamed", printed=printed, labels=list(options))
    return labelled, Reason("printed_order", labels=names) if names != list(options) else None


def _first_label(least: str) -> str:
    """What stands for A. Labels that start just after a usual start have lost their first; others go by rank."""
    return next((start for start in "1AP" if 0 <= ord(least) - ord(start) <= LABELS.spare), least)


def _shifted(label: str, start: str, new_start: str) -> str:
    return chr(ord(label) - ord(start) + ord(new_start))


def doubted(scene: Scene, doubt: str | None) -> Scene:
    return scene.model_copy(update={"doubt": together(scene.doubt, doubt)}) if doubt else scene


def without_buttons(scene: Scene) -> Scene:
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


def labels_beside(boxes: list[Box], marks: Sequence[Line]) -> list[Line | None]:
    """Each figure's label. Labels stand on the same side of every figure, so the side that fits best is taken."""
    if not boxes or not marks:
        return [None] * len(boxes)
    fits = []
    for distances in distances_from_sides(np.array(boxes), np.array([mark.box for mark in marks])):
        pairs = sorted((distance, k, m) for (k, m), distance in np.ndenumerate(distances))
        found: list[Line | None] = [None] * len(boxes)
        cost = 0.0
        for distance, k, m in pairs:
            if distance < LABELS.reach and found[k] is None and marks[m] not in found:
                found[k] = marks[m]
                cost += distance
        fits.append((cost + 2 * LABELS.reach * found.count(None), found))
    return min(fits, key=lambda fit: fit[0])[1]


def bare_end(row: Sequence[Box], marks: Sequence[Line]) -> tuple[int, bool] | None:
    """Where one label stands between each two figures of a row: which end has none (0 or -1), and whether that is sure.

    Labels usually come before their figures, even where they are a little nearer to the one on their other side.
    They may follow if they also keep one distance from that one, or if the last figure stands well apart.
    """
    labels = sorted(mark.box for mark in marks)
    if len(labels) != len(row) - 1:
        return None
    trios = list(zip(row, labels, row[1:], strict=False))
    if not all(a[2] <= middle(label).real <= b[0] and not gap(label, around([a, b])) for a, label, b in trios):
        return None
    befores, afters = np.transpose([(gap(a, label).real, gap(label, b).real) for a, label, b in trios])
    before, after = np.median(befores), np.median(afters)
    if before < LABELS.hugging[0] * after:
        return -1, True
    slack = LABELS.steady * marks[0].height
    if before < after and (np.ptp(befores) <= slack or afters[-1] > LABELS.last_apart * afters[:-1].max(initial=0)):
        return -1, False
    # A setter keeps to one rule: a distance from the figure, a share of the room, or a step between labels.
    rules = [afters, afters - befores * after / max(before, 1)]
    rules += [np.diff([label[0] for label in labels])] * bool(before >= after and labels[1:])
    is_placed = (befores > afters).all() or any(np.ptp(each) <= slack for each in rules)
    return 0, bool(before >= LABELS.hugging[1] * after and is_placed)


def distances_from_sides(figures: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """From boxes (n, 4) to (_SIDES, figures, marks), in sizes of a usual figure."""
    extents = figures[:, 2:] - figures[:, :2]
    places = _middles(figures) + (_SIDES.real[:, None] * extents[:, 0] + 1j * _SIDES.imag[:, None] * extents[:, 1]) / 2
    return abs(places[..., None] - _middles(marks)) / median(extents.max(axis=1).tolist())


def _middles(boxes: np.ndarray) -> np.ndarray:
    return (boxes[:, :2] + boxes[:, 2:]) @ (0.5, 0.5j)


def _has_neighbour(mark: Line, found: list[Line | None]) -> bool:
    """Whether another label is in its row or its column, on a page that may be tilted."""
    steps = [middle(other.box) - middle(mark.box) for other in found if other and other != mark]
    return any(min(abs(step.real), abs(step.imag)) < mark.height + LABELS.slope * abs(step) for step in steps)


def _is_in_line(mark: Line, found: list[Line | None]) -> bool:
    apart = [gap(mark.box, other.box) for other in found if other]
    return sum(not d.real for d in apart) > 1 or sum(not d.imag for d in apart) > 1
