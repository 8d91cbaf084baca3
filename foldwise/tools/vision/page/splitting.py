"""Which figures and lines of a page belong together: by the puzzles' numbers and questions, else by their shapes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate

import numpy as np

from foldwise.schema.page import Blob, Box, Line, Page, Search
from foldwise.tools.geometry.boxes import around, gap, middle, rows
from foldwise.tools.questions import parse_question
from foldwise.tools.questions.text import sentences, tidy
from foldwise.tools.questions.values import asks_value
from foldwise.tools.vision.page.figures import covers, is_round
from foldwise.tools.vision.page.parameters import SPLIT
from foldwise.tools.vision.page.printed import is_choice, is_question, number_of, paragraphs, question_of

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


def drawings(page: Page) -> list[Blob]:
    """Its figures, without large letters or the round buttons of a quiz."""
    blobs = [blob for blob in page.figures(Search()) if not is_round(blob.points)]
    areas = sorted((blob.area for blob in blobs), reverse=True)
    least = max(SPLIT.smallest * areas[min(2, len(areas) - 1)], areas[0] / SPLIT.dwarfed) if areas else 0
    return [blob for blob in blobs if blob.area > least]


def may_be_banner(figure: Blob) -> bool:
    """Whether it is shaped like a box around a title or a question. So is a strip of squares."""
    return figure.size[0] > (SPLIT.banner if figure.solidity > SPLIT.box else SPLIT.strip) * figure.size[1]


def without_banners(figures: list[Blob], lines: list[Line]) -> list[Blob]:
    worded = [line for line in lines if re.search(r"[a-z]{3}|[A-Z]{4} |[^\x00-\xff]{4}", line.text)]
    return [f for f in figures if not (may_be_banner(f) and any(covers(f, middle(line.box)) for line in worded))]


def split_page(figures: list[Blob], lines: list[Line], question: str = "") -> list[Region]:
    """In reading order. The first region may have no heading, and the last no figures: pages run on.

    A `question` that was typed stands in where none is printed.
    """
    blocks = paragraphs(line for line in lines if not any(covers(f, middle(line.box)) for f in figures))
    numbered = [block for block in blocks if number_of(block) and not _labels_a_figure(block, blocks, figures)]
    asked = [block for block in blocks if is_question(block.text)]
    if not figures and not blocks:
        return []
    for headings in (numbered, asked):
        regions = _under_headings(figures, blocks, headings)
        if _is_sound(regions, headings is numbered):
            return [part for region in regions for part in _by_shapes(region, question)]
    return _by_shapes(Region(figures, blocks), question)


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

    starts = {h: place(h.box[0], h.box[1] - SPLIT.rise * min(h.height, SPLIT.tallest)) for h in headings}
    regions = [Region(), *(Region(heading=heading) for heading in sorted(headings, key=starts.__getitem__))]

    def owner(x: float, y: float) -> Region:
        return regions[sum(start <= place(x, y) for start in starts.values())]

    for figure in figures:
        # A number may be level with the middle of its row of figures.
        owner(middle(figure.box).real, figure.box[1] + SPLIT.waist * figure.size[1]).figures.append(figure)
    for block in blocks:
        owner(block.box[0], block.box[1]).lines.append(block)
    return [region for region in regions if region.figures or region.lines]


def _column_edges(headings: list[Line], figures: list[Blob]) -> list[int]:
    """A column starts at headings that stand right of the others, where no figure crosses."""
    width = around(part.box for part in [*headings, *figures])  # type: ignore[attr-defined]
    edges = [min(heading.box[0] for heading in headings)]
    for heading in sorted(headings, key=lambda heading: heading.box[0]):
        x = heading.box[0] - SPLIT.gutter
        is_crossed = any(figure.box[0] + SPLIT.overhang < x < figure.box[2] for figure in figures)
        if x - edges[-1] > SPLIT.column * (width[2] - width[0]) and not is_crossed:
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
        len(region.figures) >= SPLIT.fewest or not region.figures or is_question(_words(region))
        for region, _ in headed[: -1 if len(headed) > 1 else None]
    )


def _words(region: Region) -> str:
    return "\n\n".join(line.text for line in region.lines)


def _is_several(figures: Sequence[Blob], lines: list[Line]) -> bool:
    repeated = sum(count > 1 for count in Counter(line.label for line in lines if line.label).values())
    return len(figures) > SPLIT.most or repeated >= SPLIT.fewest


def _share_a_question(region: Region, typed: str) -> bool:
    """Shapes tell nets from solids. They say nothing of views of a die or a stack, of which a puzzle may give many."""
    asked = [line for line in region.lines if is_question(line.text)]
    question = question_of(region.lines) or typed
    if len(asked) > 1 or not question or len(region.figures) > SPLIT.most:
        return False
    if asked and asks_value(question):  # Lettered corners and faces repeat, as labels do.
        return True
    goal = parse_question(question)
    is_of_nets = any(sentence.has("net") for sentence in sentences(tidy(question)))
    is_of_nets |= not (goal.unsupported or goal.stepped or goal.doubt)
    return not is_of_nets and len(region.figures) < 2 * SPLIT.usual and not _is_several(region.figures, region.lines)


def _by_shapes(region: Region, question: str) -> list[Region]:
    groups = _groups(tuple(region.figures), region.lines)
    if len(groups) < 2 or _share_a_question(region, question):
        return [region]
    parts = [Region(list(group)) for group in groups]
    parts[0].heading = region.heading
    boxes = [part.box for part in parts]
    for line in region.lines:

        def distance(k: int, line: Line = line) -> float:
            apart = gap(boxes[k], line.box)
            # A question belongs to the figures below it, and a label to those above.
            is_past = line.box[1] > boxes[k][3] and not (line.label or is_choice(line))
            return abs(apart) + 10_000 * is_past

        parts[min(range(len(parts)), key=distance)].lines.append(line)
    return parts


def _groups(figures: Group, lines: list[Line]) -> list[Group]:
    """Cut along clear lanes so that every part is one puzzle, and as near the usual size as can be."""
    is_several = _is_several(figures, lines)
    nets = sum(figure.solidity < SPLIT.solid for figure in figures)
    if len(figures) < 2 * SPLIT.fewest or (min(nets, len(figures) - nets) == 1 and not is_several):
        return [figures]
    largest = max(figure.area for figure in figures)

    def oddness(groups: tuple[Group, ...]) -> int:
        return sum(1 + (len(group) - SPLIT.usual) ** 2 for group in groups)

    @cache
    def cut(part: frozenset[Blob], lenient: bool) -> tuple[Group, ...]:
        ordered = tuple(figure for figure in figures if figure in part)
        ways: list[tuple[Group, ...]] = [(ordered,)] * (part != whole and _is_one_puzzle(ordered, largest, lenient))
        for first, second in _cuts(ordered) if cut.cache_info().currsize < SPLIT.most_parts else ():
            if (before := cut(first, lenient)) and (after := cut(second, lenient)):
                ways.append(before + after)
                if max(map(len, ways[-1])) == min(map(len, ways[-1])) == SPLIT.usual:
                    break
        return min(ways, key=oddness, default=())

    # Where all the figures could be one puzzle, only a clear pattern of nets and solids parts them.
    may_guess = is_several or _row_lengths(figures) == [1, 4, 1, 4]
    whole = frozenset(figures)
    found = filter(None, (cut(whole, lenient) for lenient in (False, True)[: 1 + may_guess]))
    return list(min(found, key=oddness, default=(figures,)))


def _is_one_puzzle(figures: Group, largest: float, lenient: bool) -> bool:
    if not SPLIT.fewest <= len(figures) <= SPLIT.most:
        return False
    areas = sorted(figure.area for figure in figures)
    if areas[-1] < SPLIT.fragment * largest or areas[0] < SPLIT.fragment * areas[-2]:
        return False  # Fragments, such as the patterns of a solid whose outline was missed.
    is_net = [figure.solidity < SPLIT.solid for figure in figures]
    ends = {int(np.argmin([figure.box[side] for figure in figures])) for side in (0, 1)}
    if any(is_net.count(is_net[k]) == 1 for k in ends):
        return True
    return lenient and _row_lengths(figures) in ([4], [5], [6], [1, 2, 2], [1, 3], [1, 4], [1, 5])


def _row_lengths(figures: Group) -> list[int]:
    return [len(row) for row in rows(figures, lambda figure: figure.box)]


def _cuts(figures: Group) -> Iterator[tuple[frozenset[Blob], frozenset[Blob]]]:
    lanes = []
    for axis in (1, 0):
        line = sorted(figures, key=lambda figure: figure.box[axis])
        reach = list(accumulate((figure.box[axis + 2] for figure in line), max))
        for k in range(SPLIT.fewest, len(line) - SPLIT.fewest + 1):
            if line[k].box[axis] > reach[k - 1]:
                lanes.append((line[k].box[axis] - reach[k - 1], line[:k], line[k:]))
    for _, first, second in sorted(lanes, key=lambda lane: -lane[0]):
        yield frozenset(first), frozenset(second)
