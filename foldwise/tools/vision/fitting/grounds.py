"""Some block of squares has the outline of any card, photograph or grid. The figure may be drawn on that ground."""

from dataclasses import dataclass

import numpy as np

from foldwise.schema.goal import Goal
from foldwise.schema.page import Search
from foldwise.schema.reason import code_of
from foldwise.schema.scene import Figure, Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.boxes import widened
from foldwise.tools.vision.fitting.detections import Detection
from foldwise.tools.vision.fitting.faint_squares import has_another_square
from foldwise.tools.vision.fitting.lattice import extent
from foldwise.tools.vision.fitting.nets import CONVEX_KINDS
from foldwise.tools.vision.fitting.parameters import DETECTIONS
from foldwise.tools.vision.fitting.part_parameters import PARTS
from foldwise.tools.vision.fitting.squares import read_squares
from foldwise.tools.vision.page.figures import covers
from foldwise.tools.vision.page.reading import page_of


@dataclass(frozen=True)
class GroundParameters:
    """Lengths are in sides of a square."""

    margin: float = 0.4  # so much around a figure shows whether its lines run on
    alike: float = 0.2  # share by which two measures of one side may differ
    pen: float = 0.08  # on each side of a line, within which it is looked for
    line: float = 0.62  # support along a drawn line; solid ink has less
    faint: float = 0.45  # the same along a pale ruling
    stub: tuple[float, float] = (0.08, 0.2)  # beyond a block, where a grid's lines would run on
    oblong: float = 0.09  # log of a cell's width over its height, from which it is no square
    lost_face: tuple[float, float] = (0.7, 1.7)  # faces' worth of area; a watermark's letters add less, or far more
    most_extra: int = 1  # lines that patterns make right across a block; a finer grid has more, both ways


GROUNDS = GroundParameters()


def checked_for_grounds(options: dict[str, Figure], sheets: dict[str, Detection], goal: Goal) -> dict[str, Figure]:
    """A sheet that may not be the figure, or not all of it, gets a misfit that proves nothing. The search goes on."""

    def rough(figure: Figure) -> Figure:
        misfit = PARTS.clear if figure.readings[0].flaw else PARTS.sure_view
        readings = [each.model_copy(update={"misfit": max(misfit, each.misfit)}) for each in figure.readings]
        return figure.model_copy(update={"readings": readings})

    nets = {label: figure.readings[0] for label, figure in options.items() if figure.readings}
    if any(not net.patches for net in nets.values()):  # A strange outline is too weak to check the others.
        options = options | {k: rough(options[k]) for k, net in nets.items() if _may_lack_a_face(sheets[k], net)}
    # Where the question says how many fit, that checks a few sheets among the others. One of two is not checked:
    # any net with a table beside it would do.
    is_counted = goal.count and not (goal.none_label or goal.figure_choices or goal.about)
    if is_counted and len(sheets) > 2 and 2 * sum(sheet.is_block for sheet in sheets.values()) <= len(sheets):
        return options
    unproved = [k for k, net in nets.items() if _is_unproved(sheets[k], net, len(sheets) == 1)]
    is_one_page = len({sheet.picture.digest for sheet in sheets.values()}) == 1
    if is_one_page and len(sheets) == 2 and goal.listed != 2:
        # Four or five squares in a block may be the framed options to the net beside them.
        unproved += [k for k, net in nets.items() if sheets[k].is_block and code_of(net.flaw) == "wrong_square_count"]
    return options | {k: rough(options[k]) for k in unproved}


def _may_lack_a_face(sheet: Detection, net: Reading) -> bool:
    """A search that drops a watermark or shade may drop a hairline too. The first then saw about a face more."""
    if net.flaw or not sheet.search:
        return False
    whole = (blob for blob in page_of(sheet.picture).figures(Search()) if covers(blob, sheet.blob.outline.mean()))
    least, most = GROUNDS.lost_face
    return any(least < (blob.area / sheet.blob.area - 1) * len(net.patches) < most for blob in whole)


def _is_unproved(sheet: Detection, net: Reading, is_alone: bool) -> bool:
    is_squares = is_of_squares(net)
    if is_squares and not net.flaw and is_oblong(net):
        return True
    if sheet.blob.unruled and not sheet.search:
        return has_another_square(sheet, net) if is_squares else bool(net.flaw) and net.misfit > DETECTIONS.clear
    # Some cells of a grid, with the figure or without it, are plump, read roughly, or found only by a later search.
    is_rough = net.misfit > DETECTIONS.clear and net.solid in ("cube", *CONVEX_KINDS)
    may_be_piece = is_rough or sheet.search > 0 or sheet.blob.solidity > PARTS.compact
    if net.flaw and (sheet.is_block or (is_alone and may_be_piece)) and not is_plainly(sheet, net):
        return True
    return is_alone and is_squares and has_another_square(sheet, net)


def is_of_squares(net: Reading) -> bool:
    """Whether it was read as whole squares, be they a net or not."""
    return net.solid == "cube" and bool(net.patches) and not net.sheet


def is_oblong(net: Reading) -> bool:
    """Its cells may be squares in a stretched picture, or rectangles that would not meet."""
    faces = np.array([polygons.to_complex(patch.corners) for patch in net.patches])
    sides = polygons.following(faces) - faces
    is_level = ((sides / sides[0, 0]) ** 2).real > 0
    return bool(abs(np.log(abs(sides[is_level]).mean() / abs(sides[~is_level]).mean())) > GROUNDS.oblong)


def is_plainly(sheet: Detection, net: Reading) -> bool:
    """Whether its lines, and those close by, show that it is just those squares."""
    if net.solid != "cube" or not net.patches:
        return False
    side = (sheet.blob.area / len(net.patches)) ** 0.5
    box = widened(sheet.blob.box, round(GROUNDS.margin * side))
    squares = read_squares(sheet.picture.pixels, tuple(box.tolist()))
    if squares and squares.ruled and squares.misfit < 1 and len(squares.cells) == len(net.patches):
        return abs(squares.unit / side - 1) < GROUNDS.alike
    is_usual = sheet.is_block and len(net.patches) == 6 and net.misfit < DETECTIONS.clear
    return is_usual and _is_ruled_as_read(sheet, side)


def _is_ruled_as_read(block: Detection, side: float) -> bool:
    """Whatever its squares bear: its folds are drawn right across it and end there, and no finer grid is."""
    tracing, extras = block.tracing, []
    for axis in (tracing.upright, 1j * tracing.upright):
        unit, (left, top, width, height) = side * tracing.scale, extent(tracing.outline / axis, 0.02)
        places, folds = np.arange(left, left + width), np.linspace(left, left + width, round(width / unit) + 1)
        support = tracing.support(axis * (places + 1j * top), axis * (places + 1j * (top + height)))
        drawn, faint = (support > bar for bar in (GROUNDS.line, GROUNDS.faint))
        is_near = abs(places[:, None] - folds) < GROUNDS.pen * unit
        beyond = tracing.pen + unit * np.array(GROUNDS.stub)[:, None]
        stubs = (tracing.support(*axis * (folds + 1j * ends)) for ends in (top - beyond, top + height + beyond))
        if max(map(np.median, stubs)) > GROUNDS.line or not (drawn[:, None] & is_near).any(axis=0)[1:-1].all():
            return False
        extras.append(np.count_nonzero(np.diff(faint & ~is_near.any(axis=1), prepend=False)) / 2)
    return bool(min(extras) <= GROUNDS.most_extra)
