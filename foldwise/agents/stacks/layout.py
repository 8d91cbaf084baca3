"""Which drawings of a puzzle about stacks are given, and which are its options."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from itertools import combinations, islice, pairwise
from string import ascii_uppercase

import cv2
import numpy as np

from foldwise.agents.pages import page_in
from foldwise.agents.steps.layout import Layout, is_regular, skips_a_drawing
from foldwise.schema.case import Case
from foldwise.schema.page import Blob, Box, Page, Search
from foldwise.schema.puzzle import MAX_OPTIONS
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Figure, Scene
from foldwise.tools.geometry.boxes import around, gap, holds, middle, place_on, rows, shorter_side
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.squares import Squares, read_squares
from foldwise.tools.vision.page import masks
from foldwise.tools.vision.page.figures import find_figures, is_glyph
from foldwise.tools.vision.page.labels import bare_end


@dataclass(frozen=True)
class PageParameters:
    margin: int = 3  # pixels of paper kept around a drawing
    smallest: float = 0.42  # of the usual large drawing; a character of a caption is smaller
    dwarfed: float = 0.04  # of the given figure's area; options are larger, and characters smaller
    small_cell: float = 0.55  # of the usual cell; a square that is smaller is a character or a tick box
    least_square: float = 0.16  # of the usual large drawing, for a single square
    word: float = 0.22  # of the usual large drawing; a caption is lower
    longest: float = 4.5  # times its width; a line of words is longer
    wiry: tuple[float, float] = (0.26, 0.55)  # of its length squared, and of its hull; a drawing fills more of either
    arrow: float = 0.6  # of a stack's size; its arrow is shorter
    characters: int = 12  # further marks in such a line
    leaning: float = 1.5  # times the height of a part of it, that all of it takes on a skewed page
    framed: float = 0.93  # of its box, that a frame fills
    rim: int = 5  # pixels inside a frame's edge that are left out with it
    most: int = 24  # drawings on the page of one puzzle
    nearer: float = 0.9  # times the gaps between options, that the gaps within one stay under
    lost: float = 0.7  # of the usual drawing's shorter side; other ink so large, in a row of them, may be one
    tries: int = 6  # ways to part a page whose labels are read


PAGE = PageParameters()
_DRAWINGS = Search(bridge=1, ruled=True, inscribed=True)
_FIRST_LABELS = "Aa1PU"


def squares_of(figure: Figure) -> Squares | None:
    """The figure as a flat one of unit squares, worked out once."""
    picture, key = store.get(figure.picture), ("stacks.squares", figure.box)
    if key not in picture.memo:
        picture.memo[key] = read_squares(picture.pixels, figure.box)
    return picture.memo[key]


def most(figures: Collection[Figure], test: Callable[[Figure], object], or_half: bool = False) -> bool:
    """Whether more than half of them pass. The test is slow, so it ends once too many have failed."""
    failed = (figure for figure in figures if not test(figure))
    return not any(islice(failed, (len(figures) + or_half + 1) // 2 - 1, None)) if figures else or_half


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
    figures = {blob: _figure(page, blob.box, PAGE.margin) for blob in blobs}
    thin = [blob for blob in blobs if max(blob.size) >= PAGE.longest * min(blob.size) or _is_arrow(blob, blobs)]
    blobs = [blob for blob in blobs if blob not in thin or squares_of(figures[blob])]
    if not blobs:
        return []
    # The given figure may dwarf a row of options.
    first = blobs[len(blobs) > 3 and blobs[3].area > PAGE.dwarfed * blobs[0].area]
    large = np.median([max(blob.size) for blob in blobs if blob.area > PAGE.smallest**2 * first.area])
    kept = [figures[blob] for blob in blobs if max(blob.size) >= PAGE.smallest * large]
    kept = [each for each in kept if each.box[3] - each.box[1] > PAGE.word * large or squares_of(each)]
    if len(kept) > PAGE.most and len(crowd := _without_print(page, kept)) > PAGE.most:
        return crowd  # It is no puzzle, however many of the small ones are squares.
    small = (figures[blob] for blob in blobs if PAGE.least_square * large <= max(blob.size) < PAGE.smallest * large)
    if ruled := [(figure, flat.unit) for figure in small if (flat := squares_of(figure)) and flat.ruled]:
        units = [flat.unit for figure in kept if (flat := squares_of(figure))]
        least = PAGE.small_cell * min(units, default=PAGE.smallest * large)
        kept += [figure for figure, unit in ruled if unit > least]
    return _without_print(page, kept)


def _is_arrow(blob: Blob, others: list[Blob]) -> bool:
    """Whether it is thin strokes close by a far larger drawing, as an arrow is that touches its word."""
    (fill, solidity), length = PAGE.wiry, max(blob.size)
    if blob.area > fill * length**2 or blob.solidity > solidity:
        return False
    return any(length < PAGE.arrow * max(each.size) and abs(gap(blob.box, each.box)) < length for each in others)


def _without_print(page: Page, kept: list[Figure]) -> list[Figure]:
    """In reading order."""
    marks = list(map(tuple, page.leftovers([each.box for each in kept]).tolist())) if len(kept) > 1 else []
    return sum(rows([each for each in kept if not _is_print(each, marks)], lambda figure: figure.box), [])


def whole_line(line: Box, marks: list[Box], space: float = 0) -> Box:
    """With the marks that carry it on to the left and right, within half its height or this `space`."""
    while True:
        reach = max((line[3] - line[1]) / 2, space)
        wider = around([line, *(box for box in marks if not gap(box, line).imag and gap(box, line).real < reach)])
        if wider == line:
            return line
        line = wider


def _is_print(figure: Figure, marks: list[Box]) -> bool:
    """Lines that are set close run together, and then a few of their characters are as large as a drawing."""
    height = figure.box[3] - figure.box[1]
    line = whole_line(figure.box, marks)
    others = sum(around([mark, line]) == line for mark in marks)
    is_line = line[2] - line[0] > PAGE.longest * height and line[3] - line[1] < PAGE.leaning * height
    return is_line and others >= PAGE.characters and not squares_of(figure)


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


def _alone(page: Page) -> Figure:
    """All of a picture that is one figure, or what it has in a frame."""
    found = drawings_on(page)
    own = around([each.box for each in found] or [page.box])
    mask = page.ink(_DRAWINGS).mask
    blots = np.array([cv2.boundingRect(each) for each in masks.outlines(mask)]).reshape(-1, 4)
    starts, sizes = np.hsplit(blots * page.box[2] / mask.shape[1], 2)
    is_framed = ((starts < own[:2]) & (starts + sizes > own[2:])).all(axis=1).any()
    return _figure(page, own) if is_framed else page.whole


def _figure(page: Page, box: Box, margin: int = 0) -> Figure:
    padded = np.add(box, margin * np.array([-1, -1, 1, 1])).clip(0, page.box[2:] * 2)
    return Figure(picture=page.picture, box=padded.tolist())


def lay_out(
    case: Case,
    task: str,
    givens: Collection[int] = (1,),
    options: bool | None = None,
    suits: Callable[[Scene], bool] = lambda scene: True,
) -> Scene | None:
    """A scene with one of these numbers of given figures, or None if the pictures have no such layout.

    `options` says whether there are pictures to choose from; by default the page decides. They are lettered in
    reading order, and `pages.labelled` later gives them their printed labels. One may hold several drawings.
    A scene is returned only if it `suits`. Labels are slow to read, so they are not unless some layout does.
    """
    if image := case.pictures.image:
        scene = _on_page(page_in(case, image), task, givens, options, case.goal.listed, suits)
    else:
        scene = _apart(case, task, givens, options)
    return scene if scene and suits(scene) else None


def _apart(case: Case, task: str, givens: Collection[int], options: bool | None) -> Scene | None:
    pictures = case.pictures
    given: list[Figure] = []
    if pictures.reference:
        page = page_in(case, pictures.reference)
        found = drawings_on(page)
        given = found if len(found) > 1 and len(found) in givens else [_alone(page)]
    if len(given) not in givens or options not in (None, bool(pictures.options)):
        return None
    return _scene(task, given, {label: _alone(page_in(case, digest)) for label, digest in pictures.options.items()})


def _scene(task: str, given: list[Figure], options: dict[str, Figure], doubt: str | None = None) -> Scene:
    return Scene(task=task, reference=next(iter(given), None), givens=given[1:], options=options, doubt=doubt)


def _lettered(options: list[Figure]) -> dict[str, Figure]:
    return dict(zip(ascii_uppercase, options, strict=False))


def _on_page(
    page: Page,
    task: str,
    givens: Collection[int],
    options: bool | None,
    listed: int | None,
    suits: Callable[[Scene], bool],
) -> Scene | None:
    found = drawings_on(page)
    if len(found) > PAGE.most:
        return None
    if len(found) <= 1 and 1 in givens and not options:
        return _scene(task, found or [page.whole], {})
    ways = [] if options is False else list(_ways(page, found, givens))
    tried = ways[: PAGE.tries]
    # Without labels, two figures are more likely the end of a longer block.
    ways.sort(key=lambda way: len(way[1]) < 3)
    regular = [way for way in ways if is_regular(rows((each.box for each in way[1]), tuple), ragged=True)]
    bare = [(found, list[Figure]())] if not options and len(found) in givens else []
    unlabelled = [*bare, *(way for way in regular if listed in (None, len(way[1]))), *ways][:1]
    if not any(suits(_scene(task, way[0], _lettered(way[1]))) for way in tried + unlabelled):
        return None
    labelled = next((way for way in tried if _is_labelled(page, *way)), None)
    given, offered = labelled or unlabelled[0]
    if not offered:
        return _scene(task, given, {})
    doubt, row = None, sorted([*given, *offered], key=lambda each: each.box)
    if labelled and len(given) == 1 and (end := bare_end([e.box for e in row], page.lettering(offered, given).labels)):
        given, offered = [row.pop(end[0])], row
        doubt = None if end[1] else Reason("reference_not_apart")
    elif not labelled and ((given, offered) not in regular or (len(givens) > 1 and _rivals(regular, given))):
        doubt = Reason("reference_not_apart")
    elif not labelled and listed is None and given:
        layout = Layout(around(each.box for each in given), [each.box for each in offered])
        ink = page.ink(Search("nearby")).mask
        doubt = Reason("ink_beside_options") if skips_a_drawing(layout, ink) else None
    doubt = doubt or _lost_drawing(page, found, given, offered)
    if listed not in (None, len(offered)):
        doubt = Reason("miscounted", listed=listed, count=len(offered))
    return _scene(task, given, _lettered(offered), doubt)


def _lost_drawing(page: Page, found: list[Figure], given: list[Figure], options: list[Figure]) -> Reason | None:
    """One that touches its frame is not found. Labels do not make up for it, since it may be part of an option."""
    least = PAGE.lost * np.median([shorter_side(each.box) for each in found])
    arrows = [blob.box for blob in page.figures(_DRAWINGS) if _is_arrow(blob, page.figures(_DRAWINGS))]
    for box in map(tuple, page.leftovers([each.box for each in given + options]).tolist()):
        is_frame = any(around([box, each.box]) == box for each in found)
        beside = options if any(holds(arrow, middle(box)) for arrow in arrows) else given + options
        if shorter_side(box) > least and not is_frame and any(not gap(box, each.box).imag for each in beside):
            return Reason("figure_left_over", place=place_on(page.box, box))
    return None


Way = tuple[list[Figure], list[Figure]]
"""The given figures, and the options."""


def _rivals(ways: list[Way], given: list[Figure]) -> bool:
    """Whether, with no labels to go by, the given figures could as well be more or fewer of one row."""
    others = [each for each, _ in ways if len(each) != len(given)]
    return any(len(rows([*given, *each, *ways[0][1]], lambda figure: figure.box)) == 1 for each in others)


def _ways(page: Page, found: list[Figure], givens: Collection[int]) -> Iterator[Way]:
    """Straight cuts through the page, likeliest first: the given figures lie above, left, right or below."""
    cuts: list[tuple[tuple[bool, bool, float], list[Figure]]] = [((False, False, 0.0), [])] * (0 in givens)
    for axis, sign in ((1, 1), (0, 1), (0, -1), (1, -1)):
        spans = [sorted(sign * np.array(figure.box[axis::2])) for figure in found]
        order = sorted(range(len(found)), key=lambda k: sum(spans[k]))
        for count in (count for count in givens if 0 < count < len(found) - 1):
            if max(spans[k][1] for k in order[:count]) < min(sum(spans[k]) / 2 for k in order[count:]):
                lane = min(spans[k][0] for k in order[count:]) - max(spans[k][1] for k in order[:count])
                rank = (axis, sign) != (1, 1), (axis, sign) == (1, -1), -lane * (1.2 if sign > 0 else 1)
                cuts.append((rank, [found[k] for k in sorted(order[:count])]))
    seen = []
    for _, given in sorted(cuts, key=lambda cut: cut[0]):
        if given not in seen:
            seen.append(given)
            rest = rows((figure.box for figure in found if figure not in given), tuple)
            for boxes in _groupings(rest):
                if 2 <= len(boxes) <= MAX_OPTIONS:
                    yield given, [_figure(page, box) for box in boxes]


def _groupings(lines: list[list[Box]]) -> Iterator[list[Box]]:
    """Each drawing alone, then in pairs, then with the closest neighbours joined, as a view with a gap needs."""
    yield sum(lines, [])
    if all(len(line) % 2 == 0 for line in lines):
        yield [around(line[k : k + 2]) for line in lines for k in range(0, len(line), 2)]
    gaps = sorted(gap(a, b).real for line in lines for a, b in pairwise(line))
    for widest in [low for low, high in pairwise(gaps) if low < PAGE.nearer * high][:2]:
        joined: list[Box] = []
        for line in lines:
            for k, box in enumerate(line):
                joined.append(around([joined.pop(), box]) if k and gap(line[k - 1], box).real <= widest else box)
        yield joined


def _is_labelled(page: Page, given: list[Figure], options: list[Figure]) -> bool:
    """Whether each has a label, from the start of an alphabet on, and none is left over."""
    labels = page.lettering(options, given).labels
    texts = sorted(label.text for label in labels)
    codes = [ord(text) - ord(texts[0]) for text in texts]
    if codes != list(range(len(options))) or texts[0] not in _FIRST_LABELS:
        return False
    # Two labels side by side under one option show that two were joined, however near the next one is.
    nearest = {each.box: min((o.box for o in options), key=lambda box: abs(gap(box, each.box))) for each in labels}
    under = [label for label, option in nearest.items() if not gap(label, option).real]
    return not any(nearest[a] == nearest[b] and not gap(a, b).imag for a, b in combinations(under, 2))
