"""Which figures and lines of a page belong together: by the puzzles' numbers and questions, else by their shapes."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate

import cv2
import numpy as np

from foldwise.tools.geometry import polygons
from foldwise.tools.vision.page.figures import Blob, find_figures
from foldwise.tools.vision.page.printed import Box, Line, around, gap, is_question, middle, paragraphs

FEWEST_FIGURES = 3
"""Without a question, fewer figures are no puzzle."""
_MOST_FIGURES = 10
"""In one puzzle: a reference and nine options."""
_USUAL_FIGURES = 5
_MOST_PARTS = 4000
"""Bounds the search on a page that is a grid of figures."""
_SMALLEST = 0.1
"""Of the area of a large figure on the page. Letters and logos are smaller."""
_SOLID = 0.9
"""A view of a solid fills more of its convex hull than this, and most nets less."""

Group = tuple[Blob, ...]


@dataclass
class Region:
    figures: list[Blob] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    heading: Line | None = None
    """The number or question that opens it."""

    @property
    def box(self) -> Box:
        return around(part.box for part in [*self.figures, *self.lines])  # type: ignore[attr-defined]


def page_figures(pixels: np.ndarray) -> list[Blob]:
    """The drawings of a page, without large letters, the round buttons of a quiz or the dark edge of a scan."""
    blobs = [blob for blob in find_figures(pixels) if not _is_round(blob) and not _is_sliver(blob)]
    areas = sorted((blob.area for blob in blobs), reverse=True)
    least = max(_SMALLEST * areas[min(2, len(areas) - 1)], areas[0] / 60) if areas else 0
    return [blob for blob in blobs if blob.area > least]


def _is_round(blob: Blob) -> bool:
    return blob.area > 0.92 * np.pi * cv2.minEnclosingCircle(polygons.to_pairs(blob.outline))[1] ** 2


def _is_sliver(blob: Blob) -> bool:
    left, top, right, bottom = blob.box
    return max(right - left, bottom - top) ** 2 > 12 * blob.area and blob.solidity > _SOLID


def may_be_banner(figure: Blob) -> bool:
    """Whether it is shaped like a box around a title or a question. So is a strip of squares."""
    left, top, right, bottom = figure.box
    return right - left > (2.2 if figure.solidity > 0.97 else 4) * (bottom - top)


def without_banners(figures: list[Blob], lines: list[Line]) -> list[Blob]:
    worded = [line for line in lines if re.search(r"[a-z]{3}|[A-Z]{4} |[^\x00-\xff]{4}", line.text)]
    return [f for f in figures if not (may_be_banner(f) and any(_is_on_figure(line, [f]) for line in worded))]


def split_page(figures: list[Blob], lines: list[Line]) -> list[Region]:
    """In reading order. The first region may have no heading, and the last no figures: pages run on."""
    blocks = paragraphs(line for line in lines if not _is_on_figure(line, figures))
    numbered = [block for block in blocks if block.number and not _labels_a_figure(block, blocks, figures)]
    asked = [block for block in blocks if is_question(block.text)]
    if not figures and not blocks:
        return []
    for headings in (numbered, asked):
        regions = _under_headings(figures, blocks, headings)
        if _is_sound(regions, headings is numbered):
            return [part for region in regions for part in _by_shapes(region)]
    return _by_shapes(Region(figures, blocks))


def _is_on_figure(line: Line, figures: list[Blob]) -> bool:
    point = middle(line.box)
    return any(
        cv2.pointPolygonTest(polygons.to_pairs(figure.outline), (point.real, point.imag), False) > 0
        for figure in figures
        if not gap(figure.box, line.box)
    )


def _labels_a_figure(block: Line, blocks: list[Line], figures: list[Blob]) -> bool:
    """A bare number is an option's label or a page number, unless it is in the margin left of its figures."""
    if len(block.text) > 5 or not block.text.strip("(). ").isdigit():
        return False
    level = [b for b in blocks if b.label and b is not block and not gap(b.box, block.box).imag and b.label.isdigit()]
    below = [figure for figure in figures if figure.box[3] > block.box[3]]
    nearest = min(below, key=lambda figure: abs(gap(figure.box, block.box)), default=None)
    return len(level) > 1 or nearest is None or nearest.box[0] < middle(block.box).real


def _under_headings(figures: list[Blob], blocks: list[Line], headings: list[Line]) -> list[Region]:
    """A heading owns what lies below it in its column, down to the next."""
    if not headings:
        return []
    edges = _column_edges(headings, figures)

    def place(x: float, y: float) -> tuple[int, float]:
        return sum(x >= edge for edge in edges), y

    starts = {heading: place(heading.box[0], heading.box[1] - 0.3 * min(heading.height, 40)) for heading in headings}
    regions = [Region(), *(Region(heading=heading) for heading in sorted(headings, key=starts.__getitem__))]

    def owner(x: float, y: float) -> Region:
        return regions[sum(start <= place(x, y) for start in starts.values())]

    for figure in figures:
        # A number may be level with the middle of its row of figures.
        owner(middle(figure.box).real, 0.35 * figure.box[1] + 0.65 * figure.box[3]).figures.append(figure)
    for block in blocks:
        owner(block.box[0], block.box[1]).lines.append(block)
    return [region for region in regions if region.figures or region.lines]


def _column_edges(headings: list[Line], figures: list[Blob]) -> list[int]:
    """A column starts at headings that stand right of the others, where no figure crosses."""
    width = around(part.box for part in [*headings, *figures])  # type: ignore[attr-defined]
    edges = [min(heading.box[0] for heading in headings)]
    for heading in sorted(headings, key=lambda heading: heading.box[0]):
        x = heading.box[0] - 5
        if x - edges[-1] > 0.25 * (width[2] - width[0]) and not any(f.box[0] + 20 < x < f.box[2] for f in figures):
            edges.append(x)
    return edges[1:]


def _is_sound(regions: list[Region], numbered: bool) -> bool:
    """Whether the headings part whole puzzles, and are not captions or questions printed under their nets."""
    headed = [(region, region.heading) for region in regions if region.heading]
    if not headed or not any(region.figures for region, _ in headed):
        return bool(headed) and numbered and is_question(headed[-1][1].text)
    if not numbered and (len(headed) < 2 or regions[0].figures and not regions[0].heading):
        return False
    return all(
        len(region.figures) >= FEWEST_FIGURES or not region.figures or is_question(_words(region))
        for region, _ in headed[: -1 if len(headed) > 1 else None]
    )


def _words(region: Region) -> str:
    return "\n\n".join(line.text for line in region.lines)


def _by_shapes(region: Region) -> list[Region]:
    groups = _groups(tuple(region.figures), region.lines)
    if len(groups) < 2:
        return [region]
    parts = [Region(list(group)) for group in groups]
    parts[0].heading = region.heading
    boxes = [part.box for part in parts]
    for line in region.lines:

        def distance(k: int, line: Line = line) -> float:
            apart = gap(boxes[k], line.box)
            # A question belongs to the figures below it, and a label to those above.
            is_past = line.box[1] > boxes[k][3] and not (line.label or line.choice)
            return abs(apart) + 10_000 * is_past

        parts[min(range(len(parts)), key=distance)].lines.append(line)
    return parts


def _groups(figures: Group, lines: list[Line]) -> list[Group]:
    """Cut along clear lanes so that every part is one puzzle, and as near the usual size as can be."""
    repeated = sum(count > 1 for count in Counter(line.label for line in lines if line.label).values())
    is_several = len(figures) > _MOST_FIGURES or repeated >= FEWEST_FIGURES
    nets = sum(figure.solidity < _SOLID for figure in figures)
    if len(figures) < 2 * FEWEST_FIGURES or (min(nets, len(figures) - nets) == 1 and not is_several):
        return [figures]
    largest = max(figure.area for figure in figures)

    def oddness(groups: tuple[Group, ...]) -> int:
        return sum(1 + (len(group) - _USUAL_FIGURES) ** 2 for group in groups)

    @cache
    def cut(part: frozenset[Blob], lenient: bool) -> tuple[Group, ...]:
        ordered = tuple(figure for figure in figures if figure in part)
        ways: list[tuple[Group, ...]] = [(ordered,)] * (part != whole and _is_one_puzzle(ordered, largest, lenient))
        for first, second in _cuts(ordered) if cut.cache_info().currsize < _MOST_PARTS else ():
            if (before := cut(first, lenient)) and (after := cut(second, lenient)):
                ways.append(before + after)
                if max(map(len, ways[-1])) == min(map(len, ways[-1])) == _USUAL_FIGURES:
                    break
        return min(ways, key=oddness, default=())

    # Where all the figures could be one puzzle, only a clear pattern of nets and solids parts them.
    may_guess = is_several or [len(row) for row in _rows(figures)] == [1, 4, 1, 4]
    whole = frozenset(figures)
    found = filter(None, (cut(whole, lenient) for lenient in (False, True)[: 1 + may_guess]))
    return list(min(found, key=oddness, default=(figures,)))


def _is_one_puzzle(figures: Group, largest: float, lenient: bool) -> bool:
    if not FEWEST_FIGURES <= len(figures) <= _MOST_FIGURES:
        return False
    areas = sorted(figure.area for figure in figures)
    if areas[-1] < 0.2 * largest or areas[0] < 0.25 * areas[-2]:
        return False  # Fragments, such as the patterns of a solid whose outline was missed.
    is_net = [figure.solidity < _SOLID for figure in figures]
    ends = {int(np.argmin([figure.box[side] for figure in figures])) for side in (0, 1)}
    if any(is_net.count(is_net[k]) == 1 for k in ends):
        return True
    rows = [len(row) for row in _rows(figures)]
    return lenient and (rows in ([4], [5], [6], [1, 2, 2]) or (len(rows) == 2 and rows[0] == 1 and 3 <= rows[1] <= 5))


def _rows(figures: Group) -> list[list[Blob]]:
    rows: list[list[Blob]] = []
    for figure in sorted(figures, key=lambda figure: figure.box[1]):
        if rows and figure.box[1] < max(other.box[3] for other in rows[-1]):
            rows[-1].append(figure)
        else:
            rows.append([figure])
    return rows


def _cuts(figures: Group) -> Iterator[tuple[frozenset[Blob], frozenset[Blob]]]:
    lanes = []
    for axis in (1, 0):
        line = sorted(figures, key=lambda figure: figure.box[axis])
        reach = list(accumulate((figure.box[axis + 2] for figure in line), max))
        for k in range(FEWEST_FIGURES, len(line) - FEWEST_FIGURES + 1):
            if line[k].box[axis] > reach[k - 1]:
                lanes.append((line[k].box[axis] - reach[k - 1], line[:k], line[k:]))
    for _, first, second in sorted(lanes, key=lambda lane: -lane[0]):
        yield frozenset(first), frozenset(second)
