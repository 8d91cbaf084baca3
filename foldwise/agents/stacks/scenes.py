"""Which drawings of a puzzle about stacks are given, and which are its options."""

from collections.abc import Callable, Collection, Iterator
from itertools import combinations, islice, pairwise

import numpy as np

from foldwise.agents.pages import page_in
from foldwise.agents.stacks.layout import PAGE, alone_on, arrows_on, drawings_on, figure_at, squares_of
from foldwise.agents.steps.layout import Layout, is_regular, skips_a_drawing
from foldwise.schema.case import Case
from foldwise.schema.page import Box, Line, Page, Search
from foldwise.schema.puzzle import MAX_OPTIONS
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Figure, Scene
from foldwise.tools.geometry.boxes import around, gap, holds, middle, place_on, rows, shorter_side
from foldwise.tools.vision.page.glance import has_labels
from foldwise.tools.vision.page.labels import bare_end, lettered

_FIRST_LABELS = "Aa1PU"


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


def most(figures: Collection[Figure], test: Callable[[Figure], object], or_half: bool = False) -> bool:
    """Whether more than half of them pass. The test is slow, so it ends once too many have failed."""
    failed = (figure for figure in figures if not test(figure))
    return not any(islice(failed, (len(figures) + or_half + 1) // 2 - 1, None)) if figures else or_half


def _apart(case: Case, task: str, givens: Collection[int], options: bool | None) -> Scene | None:
    pictures = case.pictures
    given: list[Figure] = []
    if pictures.reference:
        page = page_in(case, pictures.reference)
        found = drawings_on(page)
        given = found if len(found) > 1 and len(found) in givens else [alone_on(page)]
    if len(given) not in givens or options not in (None, bool(pictures.options)):
        return None
    return _scene(task, given, {label: alone_on(page_in(case, digest)) for label, digest in pictures.options.items()})


def _scene(task: str, given: list[Figure], options: dict[str, Figure], doubt: str | None = None) -> Scene:
    return Scene(task=task, reference=next(iter(given), None), givens=given[1:], options=options, doubt=doubt)


def _on_page(
    page: Page,
    task: str,
    givens: Collection[int],
    options: bool | None,
    listed: int | None,
    suits: Callable[[Scene], bool],
) -> Scene | None:
    found = drawings_on(page)
    if len(found) > PAGE.most or (_is_unusual(found) and not has_labels(page)):
        return None
    if len(found) <= 1 and 1 in givens and not options:
        return _scene(task, found or [page.whole], {})
    ways = [] if options is False else list(_ways(page, found, givens))
    tried = [way for k, way in enumerate(ways[: PAGE.tries]) if not k or len(way[1]) <= PAGE.usual_options]
    # Without labels, two figures are more likely the end of a longer block.
    ways.sort(key=lambda way: len(way[1]) < 3)
    regular = [way for way in ways if is_regular(rows((each.box for each in way[1]), tuple), ragged=True)]
    bare = [(found, list[Figure]())] if not options and len(found) in givens else []
    unlabelled = [*bare, *(way for way in regular if listed in (None, len(way[1]))), *ways][:1]
    if not any(suits(_scene(task, way[0], lettered(way[1]))) for way in tried + unlabelled):
        return None
    labelled = next((way for way in _worth_reading(page, tried) if _is_labelled(page, *way)), None)
    given, offered = labelled or unlabelled[0]
    if not offered:
        return _scene(task, given, {})
    doubt, row = None, sorted([*given, *offered], key=lambda each: each.box)
    if labelled and len(given) == 1 and (end := bare_end([e.box for e in row], page.lettering(offered, given).labels)):
        given, offered = [row.pop(end[0])], row
        doubt = None if end[1] or _is_of_its_own_kind(page, given[0], offered) else Reason("reference_not_apart")
    elif not labelled and (
        (given, offered) not in regular
        or (len(givens) > 1 and _rivals(regular, given))
        or any(_labels_any_of(page, way, given) for way in _worth_reading(page, tried))
    ):
        doubt = Reason("reference_not_apart")
    elif not labelled and listed is None and given:
        layout = Layout(around(each.box for each in given), [each.box for each in offered])
        ink = page.ink(Search("nearby")).mask
        doubt = Reason("ink_beside_options") if skips_a_drawing(layout, ink) else None
    doubt = doubt or _lost_drawing(page, found, given, offered)
    if listed not in (None, len(offered)):
        doubt = Reason("miscounted", listed=listed, count=len(offered))
    return _scene(task, given, lettered(offered), doubt)


def _is_unusual(found: list[Figure]) -> bool:
    return len(found) > PAGE.usual_drawings or (len(found) > PAGE.few and most(found, _is_plain_box))


def _is_plain_box(figure: Figure) -> bool:
    """As a thumbnail, a card or a field is. Few views of a stack are one square, or have none ruled."""
    return bool((flat := squares_of(figure)) and (len(flat.cells) == 1 or not flat.ruled))


def _is_of_its_own_kind(page: Page, given: Figure, options: list[Figure]) -> bool:
    """As a solid is beside flat figures, or one drawing beside pairs. Then it cannot be an option."""

    def kind(figure: Figure) -> tuple[bool, int]:
        parts = drawings_on(page, figure.box)
        return all(map(squares_of, parts)), len(parts)

    (is_flat, count), others = kind(given), list(map(kind, options))
    return all(flat != is_flat for flat, _ in others) or all(parts > count for _, parts in others)


def _lost_drawing(page: Page, found: list[Figure], given: list[Figure], options: list[Figure]) -> Reason | None:
    """One that touches its frame is not found. Labels do not make up for it, since it may be part of an option."""
    least = PAGE.lost * np.median([shorter_side(each.box) for each in found])
    arrows = arrows_on(page)
    for box in map(tuple, page.leftovers([each.box for each in given + options]).tolist()):
        # A frame holds its drawings whole. What is joined to a rule may reach round some and through others.
        held = [each.box for each in found if holds(box, middle(each.box))]
        is_frame = bool(held) and around([box, *held]) == box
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
                if 2 <= len(boxes) <= MAX_OPTIONS and not _are_nested(boxes):
                    yield given, [figure_at(page, box) for box in boxes]


def _are_nested(boxes: list[Box]) -> bool:
    """Each within the next, as the checks of a cloth or the lines of a map are."""
    return len(boxes) > 2 and all(around(pair) in pair for pair in combinations(boxes, 2))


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


def _worth_reading(page: Page, ways: list[Way]) -> Iterator[Way]:
    """Even wrong ways show labels that follow each other, such as A and B. Words yield only stray letters."""
    codes: set[int] = set()
    for tried, (given, options) in enumerate(ways, 1):
        yield given, options
        codes |= {ord(label.text) for label in page.lettering(options, given).labels}
        if tried >= PAGE.blind_tries and not any(code + 1 in codes for code in codes):
            break


def _labels_any_of(page: Page, way: Way, figures: list[Figure]) -> bool:
    """Whether it has one of them among options that are labelled from B or later, as when A is cut off."""
    given, options = way
    is_run = len(options) > 2 and _is_run(page.lettering(options, given).labels, len(options))
    return is_run and any(each in options for each in figures)


def _is_run(labels: Collection[Line], count: int) -> bool:
    """Whether they are so many letters in a row of the alphabet."""
    codes = sorted(ord(label.text) for label in labels)
    return [code - codes[0] for code in codes] == list(range(count))


def _is_labelled(page: Page, given: list[Figure], options: list[Figure]) -> bool:
    """Whether each has a label, from the start of an alphabet on, and none is left over."""
    labels = page.lettering(options, given).labels
    if not _is_run(labels, len(options)) or min(label.text for label in labels) not in _FIRST_LABELS:
        return False
    # Two labels side by side under one option show that two were joined, however near the next one is.
    nearest = {each.box: min((o.box for o in options), key=lambda box: abs(gap(box, each.box))) for each in labels}
    under = [label for label, option in nearest.items() if not gap(label, option).real]
    return not any(nearest[a] == nearest[b] and not gap(a, b).imag for a, b in combinations(under, 2))
