"""The stacks and flat figures on a page, apart from its print, frames and arrows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from heapq import nlargest
from itertools import islice
from math import prod

import cv2
import numpy as np

from foldwise.schema.page import Blob, Box, Page, Search
from foldwise.schema.scene import Figure
from foldwise.tools.geometry.boxes import around, gap, longer_side, rows, shorter_side, widened
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.squares import Squares, read_squares
from foldwise.tools.vision.page import masks
from foldwise.tools.vision.page.figures import find_figures, is_glyph


@dataclass(frozen=True)
class PageParameters:
    margin: int = 3  # pixels of paper kept around a drawing
    smallest: float = 0.42  # of the usual large drawing; a character of a caption is smaller
    dwarfed: float = 0.04  # of the given figure's area; options are larger, and characters smaller
    small_cell: float = 0.55  # of the usual cell; a square that is smaller is a character or a tick box
    badges: int = 3  # at least; fewer may be options that someone has ticked
    least_square: float = 0.16  # of the usual large drawing, for a single square
    word: float = 0.22  # of the usual large drawing; a caption is lower
    longest: float = 4.5  # times its width; a line of words is longer
    longest_row: float = 12.5  # the same for a row of squares; the boxes of a form are more
    fields: tuple[float, int] = (6.5, 3)  # times their height, and how many; more rows so long, alone, are a form
    wiry: tuple[float, float] = (0.26, 0.55)  # of its length squared, and of its hull; a drawing fills more of either
    arrow: float = 0.6  # of a stack's size; its arrow is shorter
    characters: int = 12  # further marks in such a line
    leaning: float = 1.5  # times the height of a part of it, that all of it takes on a skewed page
    framed: float = 0.93  # of its box, that a frame fills
    rim: int = 5  # pixels inside a frame's edge that are left out with it
    most: int = 24  # drawings on the page of one puzzle
    usual_drawings: int = 12  # the same, unless its labels show at a glance
    few: int = 5  # drawings; of more, most are plain boxes only if its labels show at a glance
    nearer: float = 0.9  # times the gaps between options, that the gaps within one stay under
    lost: float = 0.7  # of the usual drawing's shorter side; other ink so large, in a row of them, may be one
    tries: int = 6  # ways to part a page whose labels are read
    blind_tries: int = 2  # of those, after which the page is taken to have none, unless two were read in a run
    usual_options: int = 8  # at most; of the ways with more, only the likeliest is one of those


PAGE = PageParameters()
_DRAWINGS = Search(bridge=1, ruled=True, inscribed=True)


def squares_of(figure: Figure) -> Squares | None:
    """The figure as a flat one of unit squares, worked out once."""
    picture, key = store.get(figure.picture), ("stacks.squares", figure.box)
    if key not in picture.memo:
        picture.memo[key] = read_squares(picture.pixels, figure.box)
    return picture.memo[key]


def drawings_on(page: Page, within: Box | None = None) -> list[Figure]:
    """Its stacks and flat figures in reading order, without labels, captions and frames."""
    picture = store.get(page.picture)
    if "stacks.drawings" not in picture.memo:
        picture.memo["stacks.drawings"] = _drawings(page, picture.pixels)
    found: list[Figure] = picture.memo["stacks.drawings"]
    worded = [line.box for line in page.lines if len(line.text) > 2]
    found = [each for each in found if not any(_is_on(each.box, line) for line in worded)]
    return [figure for figure in found if within is None or around([figure.box, within]) == within]


def _is_on(box: Box, line: Box) -> bool:
    return not gap(box, line) and box[3] - box[1] <= line[3] - line[1] + 3 * PAGE.margin


def _drawings(page: Page, pixels: np.ndarray) -> list[Figure]:
    blobs = [blob for blob in page.figures(_DRAWINGS) if not is_glyph(pixels, blob)]
    blobs = sorted(blobs, key=lambda blob: -blob.area)[: 2 * PAGE.most]
    blobs = sorted((inner for blob in blobs for inner in _unframed(pixels, blob)), key=lambda blob: -blob.area)
    figures = {blob: figure_at(page, blob.box, PAGE.margin) for blob in blobs}
    thin = [blob for blob in blobs if max(blob.size) >= PAGE.longest * min(blob.size)] + _arrows(blobs)
    dropped = set(thin) - {blob for blob in _likely_rows(thin) if squares_of(figures[blob])}
    blobs = [blob for blob in blobs if blob not in dropped]
    if not blobs:
        return []
    # The given figure may dwarf a row of options.
    first = blobs[len(blobs) > 3 and blobs[3].area > PAGE.dwarfed * blobs[0].area]
    large = np.median([max(blob.size) for blob in blobs if blob.area > PAGE.smallest**2 * first.area])
    kept = [figures[blob] for blob in blobs if max(blob.size) >= PAGE.smallest * large]
    kept = [each for each in kept if each.box[3] - each.box[1] > PAGE.word * large or squares_of(each)]
    if _is_form(kept):
        return []
    if len(kept) > PAGE.most and len(crowd := _without_print(page, kept)) > PAGE.most:
        return crowd  # It is no puzzle, however many of the small ones are squares.
    small = (figures[blob] for blob in blobs if PAGE.least_square * large <= max(blob.size) < PAGE.smallest * large)
    if ruled := _ruled(islice(small, PAGE.usual_drawings)):
        units = [flat.unit for figure in kept if (flat := squares_of(figure))]
        least = PAGE.small_cell * min(units, default=PAGE.smallest * large)
        kept += [figure for figure, unit in ruled if unit > least]
    return _without_print(page, kept)


def _ruled(small: Iterable[Figure]) -> list[tuple[Figure, float]]:
    """Each with the side of its squares. Several single ones with print in them are the badges of the labels."""
    flats = [(figure, flat) for figure in small if (flat := squares_of(figure)) and flat.ruled]
    badges = [figure for figure, flat in flats if flat.marked and len(flat.cells) == 1]
    return [(figure, flat.unit) for figure, flat in flats if len(badges) < PAGE.badges or figure not in badges]


def _likely_rows(thin: list[Blob]) -> list[Blob]:
    """The few that may be rows of squares."""
    bars = (blob for blob in thin if max(blob.size) < PAGE.longest_row * min(blob.size))
    return nlargest(PAGE.usual_drawings, bars, key=lambda blob: blob.area / prod(blob.size))


def _is_form(large: list[Figure]) -> bool:
    """Whether there are many long rows of boxes, and nothing else."""
    length, most = PAGE.fields
    return len(large) > most and all(longer_side(each.box) > length * shorter_side(each.box) for each in large)


def arrows_on(page: Page) -> list[Box]:
    """Those too that pass for characters, and so are never among its drawings."""
    return [blob.box for blob in _arrows(page.figures(_DRAWINGS))]


def _arrows(blobs: Sequence[Blob]) -> list[Blob]:
    """Thin strokes close by a far larger drawing, as an arrow is that touches its word."""
    (fill, solidity), lengths = PAGE.wiry, {blob: max(blob.size) for blob in blobs}
    return [
        blob
        for blob, length in lengths.items()
        if blob.area <= fill * length**2 and blob.solidity <= solidity
        if any(length < PAGE.arrow * lengths[each] and abs(gap(blob.box, each.box)) < length for each in blobs)
    ]


def _without_print(page: Page, kept: list[Figure]) -> list[Figure]:
    """In reading order."""
    marks = page.leftovers([each.box for each in kept]) if len(kept) > 1 else np.zeros((0, 4), int)
    return sum(rows([each for each in kept if not _is_print(each, marks)], lambda figure: figure.box), [])


def whole_line(line: Box, marks: Sequence[Box] | np.ndarray, space: float = 0) -> Box:
    """With the marks that carry it on to the left and right, within half its height or this `space`."""
    lefts, tops, rights, bottoms = (every := np.reshape(marks, (-1, 4)).astype(int)).T
    while True:
        (left, top, right, bottom), reach = line, max((line[3] - line[1]) / 2, space)
        near = every[(tops <= bottom) & (bottoms >= top) & (rights > left - reach) & (lefts < right + reach)]
        wider = around([line, near.min(axis=0).tolist(), near.max(axis=0).tolist()]) if len(near) else line
        if wider == line:
            return line
        line = wider


def _is_print(figure: Figure, marks: np.ndarray) -> bool:
    """Lines that are set close run together, and then a few of their characters are as large as a drawing."""
    height = figure.box[3] - figure.box[1]
    marks = marks[np.maximum(marks[:, 1] - figure.box[3], figure.box[1] - marks[:, 3]) <= PAGE.leaning * height]
    line = whole_line(figure.box, marks)
    if line[2] - line[0] <= PAGE.longest * height or line[3] - line[1] >= PAGE.leaning * height:
        return False
    within = np.count_nonzero(((marks[:, :2] >= line[:2]) & (marks[:, 2:] <= line[2:])).all(axis=1))
    return bool(within >= PAGE.characters) and not squares_of(figure)


def _unframed(pixels: np.ndarray, blob: Blob) -> list[Blob]:
    """What a frame holds, where a speck or a narrow gap has joined the two. A ruled rectangle is no frame."""
    (left, top, width, height), rim = cv2.boundingRect(_body(blob)), PAGE.rim
    if blob.area < PAGE.framed * width * height or min(width, height) < 4 * rim:
        return [blob]
    window = pixels[top + rim : top + height - rim, left + rim : left + width - rim]
    inner = [each for each in find_figures(window, replace(_DRAWINGS, bridge=0)) if not is_glyph(window, each)]
    reach = around([each.box for each in inner]) if inner else (0, 0, width, height)
    if np.count_nonzero(np.abs(np.subtract(reach, (0, 0, *window.shape[1::-1]))) <= 1) > 1 or not inner:
        return [blob]
    return [replace(each, outline=each.outline + complex(left + rim, top + rim)) for each in inner]


def _body(blob: Blob) -> np.ndarray:
    """Its long sides, without the bumps that specks make."""
    points = blob.points.astype(np.int32)
    is_long = abs(np.diff(blob.outline, append=blob.outline[0])) > min(blob.size) * PAGE.word
    return points[is_long | np.roll(is_long, 1)] if is_long.any() else points


def alone_on(page: Page) -> Figure:
    """All of a picture that is one figure, or what it has in a frame."""
    found = drawings_on(page)
    own = around([each.box for each in found] or [page.box])
    mask = page.ink(_DRAWINGS).mask
    blots = np.array([cv2.boundingRect(each) for each in masks.outlines(mask)]).reshape(-1, 4)
    starts, sizes = np.hsplit(blots * page.box[2] / mask.shape[1], 2)
    is_framed = ((starts < own[:2]) & (starts + sizes > own[2:])).all(axis=1).any()
    return figure_at(page, own) if is_framed else page.whole


def figure_at(page: Page, box: Box, margin: int = 0) -> Figure:
    padded = widened(box, margin).clip(0, page.box[2:] * 2)
    return Figure(picture=page.picture, box=padded.tolist())
