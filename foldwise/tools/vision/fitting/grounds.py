"""Some block of squares has the outline of any card, photograph or grid. The figure may be drawn on that ground."""

from dataclasses import dataclass

import cv2
import numpy as np

from foldwise.schema.goal import Goal
from foldwise.schema.page import Colour
from foldwise.schema.reason import code_of
from foldwise.schema.scene import Figure, Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.boxes import widened
from foldwise.tools.vision.fitting.detections import Detection
from foldwise.tools.vision.fitting.lattice import extent
from foldwise.tools.vision.fitting.nets import CONVEX_KINDS
from foldwise.tools.vision.fitting.parameters import DETECTIONS
from foldwise.tools.vision.fitting.part_parameters import PARTS
from foldwise.tools.vision.fitting.squares import read_squares
from foldwise.tools.vision.page import masks
from foldwise.tools.vision.page.parameters import PAPER


@dataclass(frozen=True)
class GroundParameters:
    """Lengths are in sides of a square."""

    margin: float = 0.4  # so much around a figure shows whether its lines run on
    alike: float = 0.2  # share by which two measures of one side may differ
    pen: float = 0.08  # on each side of a line, within which it is looked for
    tint: tuple[float, float] = (6, 0.3)  # mean levels, plus this share of the ruling's, from which a square is marked
    stroke: tuple[float, float] = (12, 0.15)  # the same for its sides, in levels times pixels of width
    dashed: float = 0.9  # a side is as strong as this quantile of its length, since dots cover little of it
    beside: float = 0.65  # the quantile across a side that is still beside its line
    one_pen: float = 0.5  # of a square's strongest side, that the others have
    bare: float = 0.15  # quantile of ink that is the ground between the lines of a fine ruling
    fill: int = 30  # levels from the paper, beyond which a face is filled
    line: float = 0.62  # support along a drawn line; solid ink has less
    faint: float = 0.45  # the same along a pale ruling
    stub: tuple[float, float] = (0.08, 0.2)  # beyond a block, where a grid's lines would run on
    most_extra: int = 1  # lines that patterns make right across a block; a finer grid has more, both ways


GROUNDS = GroundParameters()
_ALONG, _ACROSS, _WITHIN = np.linspace(0.15, 0.85, 64), np.linspace(-0.24, 0.24, 49), np.linspace(-0.35, 0.35, 40)


def checked_for_grounds(options: dict[str, Figure], sheets: dict[str, Detection], goal: Goal) -> dict[str, Figure]:
    """A sheet that may not be the figure, or not all of it, gets a misfit that proves nothing. The search goes on."""

    def rough(figure: Figure) -> Figure:
        misfit = PARTS.clear if figure.readings[0].flaw else PARTS.sure_view
        readings = [each.model_copy(update={"misfit": max(misfit, each.misfit)}) for each in figure.readings]
        return figure.model_copy(update={"readings": readings})

    nets = {label: figure.readings[0] for label, figure in options.items() if figure.readings}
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


def _is_unproved(sheet: Detection, net: Reading, is_alone: bool) -> bool:
    is_squares = net.solid == "cube" and bool(net.patches) and not net.sheet
    if sheet.blob.unruled and not sheet.search:
        return _has_another_square(sheet, net) if is_squares else bool(net.flaw) and net.misfit > DETECTIONS.clear
    if not net.flaw:
        return is_alone and is_squares and _has_another_square(sheet, net)
    # Some cells of a grid, with the figure or without it, are plump, read roughly, or found only by a later search.
    is_rough = net.misfit > DETECTIONS.clear and net.solid in ("cube", *CONVEX_KINDS)
    may_be_piece = is_rough or sheet.search > 0 or sheet.blob.solidity > PARTS.compact
    if (sheet.is_block or (is_alone and may_be_piece)) and not is_plainly(sheet, net):
        return True
    return is_alone and is_squares and _has_another_square(sheet, net)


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


def _has_another_square(sheet: Detection, net: Reading) -> bool:
    """One that went with a frame or the ruling. Its free sides, or on squared paper its middle, are unlike the rest."""
    faces = np.array([polygons.to_complex(patch.corners) for patch in net.patches])
    sides, middles = polygons.following(faces) - faces, faces.mean(axis=1)

    def is_free(points: np.ndarray) -> np.ndarray:
        return np.asarray(abs(points[..., None] - middles).min(axis=-1) > 0.75 * abs(sides).mean())

    beside = (faces[:, None] + 2 * (faces + sides / 2 - middles[:, None])[..., None]).reshape(-1, 4)
    inner, (height, width) = (3 * beside + beside.mean(axis=1, keepdims=True)) / 4, sheet.picture.pixels.shape[:2]
    is_shown = ((inner.real > 0) & (inner.real < width) & (inner.imag > 0) & (inner.imag < height)).all(axis=1)
    if not len(beside := beside[is_free(beside.mean(axis=1)) & is_shown]):
        return False
    runs, pixels = polygons.following(beside) - beside, sheet.picture.pixels
    free = is_free(beside + runs / 2)

    def on_all_free_sides(holds: np.ndarray) -> np.ndarray:
        return np.asarray((holds | ~free).all(axis=1) & free.any(axis=1))

    tints, inks = _mean_colours(pixels, beside), _at(pixels, beside, runs, _ALONG[:, None] + 1j * _ACROSS)
    if net.flaw and _is_filled_alike(tints, _mean_colours(pixels, faces), sheet.blob.paper):
        return True
    if net.flaw and len(faces) >= 6:
        return False  # One more would not make it a net.
    if np.median(tints.max(axis=1)) >= PAPER.dark:  # Not the blob's paper, which may be its own bold outline.
        tints, inks = 255 - tints, 255 - inks
    lines = _strongest_lines(inks) * abs(sides).mean()
    strengths = lines.max(axis=-1)
    is_one_pen = strengths > GROUNDS.one_pen * (strengths * free).max(axis=1, keepdims=True)
    # Lined paper is ruled one way only.
    is_level = ((runs / runs[0, 0]) ** 2).real > 0
    level, upright = (_stand_out(lines, lines[free & way], GROUNDS.stroke) for way in (is_level, ~is_level))
    if on_all_free_sides(np.where(is_level, level, upright) & is_one_pen).any():
        return True
    if sheet.blob.unruled and _stand_out(tints, tints, GROUNDS.tint).any():
        return True
    # A shadow has no such edges, and the corner of a card has only two and is no other colour than the rest of it.
    flanks = (inks[:, :, ::3, way * _ACROSS > GROUNDS.pen] for way in (-1, 1))
    first, second = (np.quantile(flank, GROUNDS.bare, axis=(2, 3)) for flank in flanks)
    steps = abs(first - second).max(axis=-1)
    is_unlike = abs(tints - np.median(tints, axis=0)).max(axis=-1) > GROUNDS.tint[0]
    return bool(((is_unlike | (free.sum(axis=1) > 2)) & on_all_free_sides(steps > GROUNDS.tint[0])).any())


def _at(pixels: np.ndarray, starts: np.ndarray, runs: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Colours at a grid of places along and across each run."""
    points = starts[..., None, None] + runs[..., None, None] * places
    return masks.interpolated(pixels, points.reshape(len(points), -1)).astype(np.float32).reshape(*points.shape, 3)


def _mean_colours(pixels: np.ndarray, squares: np.ndarray) -> np.ndarray:
    middles = squares.mean(axis=1)
    return _at(pixels, middles, squares[:, 1] - squares[:, 0], _WITHIN[:, None] + 1j * _WITHIN).mean(axis=(1, 2))


def _is_filled_alike(beside: np.ndarray, faces: np.ndarray, paper: Colour) -> bool:
    """Tiles with pale gaps between them may come apart."""
    fill = np.median(faces, axis=0)
    return bool((abs(beside - fill).max(axis=1) < GROUNDS.alike * (abs(fill - paper).max() - GROUNDS.fill)).any())


def _strongest_lines(inks: np.ndarray) -> np.ndarray:
    """For each side, from samples along and across it: levels times width, wherever the line lies. An edge is none."""
    step = _ACROSS[1] - _ACROSS[0]
    width = 2 * round(GROUNDS.pen / step) + 1
    ridges = cv2.morphologyEx(inks.reshape(-1, *inks.shape[3:]), cv2.MORPH_TOPHAT, np.ones((1, width), np.uint8))
    amounts = cv2.boxFilter(ridges, -1, (width // 2, 1), normalize=False).reshape(inks.shape)
    # Unlike a caption or the question, a line runs through both halves of the side, and has bare ground beside it.
    halves = np.stack([np.quantile(half, GROUNDS.dashed, axis=2) for half in np.split(amounts, 2, axis=2)])
    line, beside = halves.min(axis=0).max(axis=2), np.quantile(halves.max(axis=0), GROUNDS.beside, axis=2)
    return step * (line - beside).clip(0)


def _stand_out(inks: np.ndarray, every: np.ndarray, margin: tuple[float, float]) -> np.ndarray:
    """In strength or colour. Less ink than the usual is only the end of the ruling."""
    usual, (levels, share) = np.median(every if len(every) else inks[0], axis=0), margin
    is_unlike = abs(inks - usual).max(axis=-1) > levels + share * usual.max()
    return np.asarray(is_unlike & (inks.max(axis=-1) > (1 - share) * usual.max()))
