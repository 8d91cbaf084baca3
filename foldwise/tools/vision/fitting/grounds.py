"""Some block of squares has the outline of any card, photograph or grid. The figure may be drawn on that ground."""

import numpy as np

from foldwise.schema.goal import Goal
from foldwise.schema.scene import Figure, Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.vision.fitting.detections import Detection
from foldwise.tools.vision.fitting.nets import CONVEX_KINDS
from foldwise.tools.vision.fitting.parameters import DETECTIONS
from foldwise.tools.vision.fitting.part_parameters import PARTS
from foldwise.tools.vision.fitting.squares import read_squares
from foldwise.tools.vision.page import masks

_MARGIN = 0.4
"""Of a square's side. So much around a figure shows whether its lines run on."""
_ALIKE = 0.2
"""The share by which two measures of one side, or two strokes of one pen, may differ."""
_ALONG, _ACROSS = np.linspace(0.15, 0.85, 8), np.linspace(-0.08, 0.08, 17)
"""Where a line is looked for, in sides."""


def checked_for_grounds(options: dict[str, Figure], sheets: dict[str, Detection], goal: Goal) -> dict[str, Figure]:
    """A sheet that may not be the figure, or not all of it, gets a misfit that proves nothing. The search goes on."""

    def rough(figure: Figure) -> Figure:
        misfit = PARTS.clear if figure.readings[0].flaw else PARTS.sure_view
        readings = [each.model_copy(update={"misfit": max(misfit, each.misfit)}) for each in figure.readings]
        return figure.model_copy(update={"readings": readings})

    return options | {label: rough(options[label]) for label in _unproved(options, sheets, goal)}


def _unproved(options: dict[str, Figure], sheets: dict[str, Detection], goal: Goal) -> list[str]:
    """Where the question says how many fit, that checks a few rectangles among other sheets."""
    cleared = [label for label, sheet in sheets.items() if sheet.blob.unruled and not sheet.search]
    nets = {label: figure.readings[0] for label, figure in options.items() if figure.readings and label not in cleared}
    if len(sheets) == 1:
        return [label for label, net in nets.items() if _is_unproved_alone(sheets[label], net)]
    blocks = [label for label, net in nets.items() if net.flaw and sheets[label].is_block]
    is_counted = goal.count and not (goal.none_label or goal.figure_choices or goal.about)
    if is_counted and 2 * len(blocks) <= len(sheets):
        return []
    return [label for label in blocks if not is_plainly(sheets[label], nets[label])]


def _is_unproved_alone(sheet: Detection, net: Reading) -> bool:
    """Some cells of a grid, with the figure or without it, are plump, read roughly, or found only by a later search."""
    if not net.flaw:
        return net.solid == "cube" and not net.sheet and _has_another_square(sheet, net)
    is_rough = net.misfit > DETECTIONS.clear and net.solid in ("cube", *CONVEX_KINDS)
    return (is_rough or sheet.search > 0 or sheet.blob.solidity > PARTS.compact) and not is_plainly(sheet, net)


def is_plainly(sheet: Detection, net: Reading) -> bool:
    """Whether all the lines on it and close by are the sides of those squares."""
    side = (sheet.blob.area / max(len(net.patches), 1)) ** 0.5
    box = np.add(sheet.blob.box, round(_MARGIN * side) * np.array([-1, -1, 1, 1]))
    if not (squares := read_squares(sheet.picture.pixels, tuple(box.tolist()))) or not squares.ruled:
        return False
    return squares.misfit < 1 and len(squares.cells) == len(net.patches) and abs(squares.unit / side - 1) < _ALIKE


def _has_another_square(sheet: Detection, net: Reading) -> bool:
    """Beside one of its faces and in the same pen. One that touches a frame is taken away with that."""
    faces = np.array([polygons.to_complex(patch.corners) for patch in net.patches])
    sides = polygons.following(faces) - faces
    outward = (faces + sides / 2 - faces.mean(axis=1, keepdims=True)) * 2
    beside = (faces[:, None] + outward[..., None]).reshape(-1, 4)
    is_free = abs(beside.mean(axis=1)[:, None] - faces.mean(axis=1)).min(axis=1) > abs(sides).mean() / 2
    grey, paper = masks.grey_of(sheet.picture.compact), float(np.mean(sheet.blob.paper))

    def across_sides(squares: np.ndarray) -> np.ndarray:
        runs = (polygons.following(squares) - squares)[..., None, None]
        levels = masks.interpolated(grey, squares[..., None, None] + runs * (_ALONG[:, None] + 1j * _ACROSS))
        return np.median(abs(levels - paper), axis=-2)

    pen, others = np.median(across_sides(faces).max(axis=-1)), across_sides(beside[is_free])
    # The edge of a card is no line.
    is_drawn = (others.max(axis=-1) > (1 - _ALIKE) * pen) & (others[..., [0, -1]].max(axis=-1) < (1 - _ALIKE) * pen)
    return bool(is_drawn.all(axis=-1).any())
