"""A whole page: which figure is the reference, and which are options."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, tee
from statistics import mode

import numpy as np

from foldwise.schema.goal import Goal
from foldwise.schema.page import Page
from foldwise.schema.reason import Reason, code_of
from foldwise.schema.scene import CURVED, Reading, Scene
from foldwise.tools.geometry.boxes import around, gap
from foldwise.tools.vision.fitting.counting import (
    among_other_shapes,
    audited,
    beside_another_solid,
    beside_ornaments,
    figures_of,
    peers,
)
from foldwise.tools.vision.fitting.detections import READABLE, Detection, misfit_of
from foldwise.tools.vision.fitting.effort import Effort
from foldwise.tools.vision.fitting.freeform.rivalry import better, is_conclusive, is_known, merit_of
from foldwise.tools.vision.fitting.freeform.scenes import arrange_freely, read_separate_freely
from foldwise.tools.vision.fitting.ornaments import is_sure, ornaments_in, without, without_badges
from foldwise.tools.vision.fitting.part_parameters import PARTS
from foldwise.tools.vision.fitting.scenes import net_scene, read_separate, sheets_scene, solids_among
from foldwise.tools.vision.fitting.searching import best_of, labelled
from foldwise.tools.vision.fitting.twins import twins_in_pictures, twins_on_page

_NO_NET = Reason("no_net")


def read_page(page: Page, goal: Goal) -> Scene | Reason:
    """The one puzzle on a page, or why there is none."""
    if (effort := Effort.for_folding(page, goal)) is None:
        return _NO_NET
    if twins := twins_on_page(page, goal, effort):
        return twins
    if goal.solid in CURVED:
        pools = islice(_pools(effort, goal), PARTS.free_searches)
        return next(filter(None, (arrange_freely(pool, page, goal, effort) for pool in pools)), _NO_NET)
    scene = _amid_ornaments(page, goal, effort)
    return beside_another_solid(among_other_shapes(scene, page), page) if isinstance(scene, Scene) else scene


def _amid_ornaments(page: Page, goal: Goal, effort: Effort) -> Scene | Reason:
    """With every figure first, since a later search may mend what looks like an ornament. Then without them."""
    every, again = tee(_pools(effort, goal))
    result = _read(every, page, goal, effort)
    if _is_plain(result) or (effort.is_crowd and not effort.has_scene) or not (first := next(again, [])):
        return result
    sheets = effort.sheets_in(first)
    if not (ornaments := ornaments_in(first, sheets, solids_among(sheets, goal), page, result)):
        return result
    bare = replace(page, leftovers=lambda used: page.leftovers(used + [each.blob.box for each in ornaments]))
    cleared = (kept for pool in chain([first], again) if (kept := without(ornaments, pool)))
    scene = _read(cleared, bare, goal, effort)
    return beside_ornaments(scene, page, goal, ornaments) if isinstance(scene, Scene) else result


def _is_plain(scene: Scene | Reason) -> bool:
    """Whether nothing hints that an ornament has a part in it."""
    if isinstance(scene, Reason) or scene.doubt or not all(figure.readings for figure in scene.options.values()):
        return False
    return not scene.reference or is_sure(scene.reference.readings, PARTS.sure_view)


def _read(pools: Iterator[list[Detection]], page: Page, goal: Goal, effort: Effort) -> Scene | Reason:
    """The catalogue leads: it is quick, and takes any pattern."""
    result: Scene | Reason = _NO_NET
    free = None
    for tried, pool in enumerate(pools):
        for is_free in (True, False) if not tried and _has_strange_sheet(pool) else (False, True):
            if not is_free:
                latest = _arrange(pool, page, goal, effort)
                if isinstance(latest, Scene) and _is_good(latest, goal):
                    return latest
                if _merit(latest) > _merit(result) or result is _NO_NET:
                    result = latest
            elif tried < PARTS.free_searches and (free is None or free.doubt) and not is_known(result):
                free = max(free, arrange_freely(pool, page, goal, effort), key=merit_of)
                if free and is_conclusive(free):
                    return free
            effort.has_scene = (result is not _NO_NET and not _is_chance(result)) or free is not None
            effort.lacks_a_part = isinstance(result, Reason) and free is None
    return better(result, free)


def _is_chance(scene: Scene | Reason) -> bool:
    """A few figures that barely pass for nets are no sign of a puzzle."""
    figures = figures_of(scene) if isinstance(scene, Scene) else []
    return 1 < len(figures) <= PARTS.fewest_options and all(misfit_of(each.readings) > PARTS.barely for each in figures)


def _has_strange_sheet(pool: list[Detection]) -> bool:
    """Then the slow search of every other figure for a known net is put off."""
    largest = max(pool, key=lambda each: each.blob.area * (1 - each.blob.solidity))
    return largest.blob.solidity < PARTS.compact and misfit_of(largest.nets) > PARTS.good


def read_pictures(reference: Page | None, options: dict[str, Page], goal: Goal) -> Scene | Reason:
    """A puzzle that comes as one picture for each figure."""
    if twins := twins_in_pictures(reference, options, goal):
        return twins
    if goal.solid in CURVED:
        return read_separate_freely(reference, options, goal) or _NO_NET
    result = read_separate(reference, options, goal)
    return result if is_known(result) else better(result, read_separate_freely(reference, options, goal))


def _pools(effort: Effort, goal: Goal) -> Iterator[list[Detection]]:
    for pool, found in effort.searches(PARTS.most_figures):
        yield pool
        # What an earlier search took for one large figure, such as the ruling of the paper, would hide these.
        if (len(found) > 2 or goal.yes_no) and max(s.blob.area for s in pool) > PARTS.hiding * found[0].blob.area:
            yield found


def _arrange(pool: list[Detection], page: Page, goal: Goal, effort: Effort) -> Scene | Reason:
    """Give the figures their parts."""
    if not (sheets := effort.sheets_in(pool)):
        return _NO_NET
    pool = without_badges(pool, page)
    solids = solids_among(sheets, goal)

    def as_net(detection: Detection) -> float:
        return misfit_of(detection.nets if detection in sheets else [])

    def as_view(detection: Detection) -> float:
        if detection.is_box or (as_net(detection) < PARTS.good and not detection.convex):
            return np.inf
        # A strip of triangles has the outline of a pyramid too, but few pyramids bear the strip's folds.
        return detection.view_misfit(solids) + (PARTS.strip if as_net(detection) < PARTS.good else 0)

    figures = best_of(pool, lambda detection: min(as_net(detection), as_view(detection)))
    views = _large([figure for figure in figures if as_view(figure) < min(as_net(figure), READABLE)])
    nets = _large([figure for figure in figures if as_net(figure) <= min(as_view(figure), READABLE)])
    sure_views = [view for view in views if as_view(view) < PARTS.sure_view]
    # A net needs evidence of its own, or the views of what it folds into. A block of squares is more often a table.
    is_asked_about = goal.yes_no or len(sure_views) > 2
    if not any(
        (net.is_evident and (is_asked_about or not net.is_block)) or (len(sure_views) > 1 and not net.nets[0].flaw)
        for net in nets
    ):
        return _NO_NET
    # Later searches also turn up shadows and text, so they count only where the options came from them.
    trusted = 0, mode(figure.search for figure in nets + views)
    others = [f for f in figures if f.search in trusted and f not in nets + views and not f.is_box]
    surest = min(nets, key=lambda net: (bool(net.nets[0].flaw), as_net(net)))
    if len(sure_views) > 1 and sum(not net.nets[0].flaw and as_net(net) < PARTS.good for net in nets) > 1:
        return Reason("several_puzzles")
    more_sheets = [sheet for sheet in peers(nets, others) if not sheet.convex]
    if len(sure_views) > 1 or len(nets) + len(more_sheets) < max(2, len(views) + len(peers(views, others)) // 2):
        unread = others + [net for net in nets if net is not surest]
        scene = _page_of_views(surest, views + peers(views, unread), others, goal)
    else:
        scene = _page_of_sheets(nets, views, others, solids, goal)
    read = [figure for figure in figures if min(as_net(figure), as_view(figure)) < PARTS.good and not figure.is_block]
    return audited(scene, page, goal, figures, read) if isinstance(scene, Scene) else scene


def _page_of_views(net: Detection, views: list[Detection], others: list[Detection], goal: Goal) -> Scene | Reason:
    if not views and any(other.blob.area > PARTS.view * net.blob.area for other in others):
        return Reason("views_unread", solid=net.nets[0].solid)
    if net.nets[0].flaw and (views or not goal.yes_no):
        return Reason("net_does_not_fold", solid="cube", flaw=net.nets[0].flaw)
    return net_scene(net, {k: view.figure(view.views(net.nets[0])) for k, view in labelled(views).items()}, goal)


def _page_of_sheets(
    nets: list[Detection], views: list[Detection], others: list[Detection], solids: list[Reading], goal: Goal
) -> Scene | Reason:
    """The solid, if there is one, comes before or after the sheets, or stands beside all their rows."""
    sheet_area = float(np.median([net.blob.area for net in nets]))
    rest = [figure for figure in views + others if figure.blob.area > PARTS.view * sheet_area]
    ordered = list(labelled(nets + rest).values())
    placed = nets + views + peers(nets, rest)
    first, *_, last = [figure for figure in ordered if figure in placed] * 2
    ends = [each for each in views if each in (first, last) or (rest == [each] and _is_beside(each, nets))]
    view = min(ends, key=lambda each: each.view_misfit(solids), default=None)
    if view is None and ordered[0] in others and ordered[0].convex and ordered[0].corner_count > 4:
        return Reason("solid_unread")
    return sheets_scene(view, labelled(nets + peers(nets, [figure for figure in rest if figure is not view])), goal)


def _is_beside(view: Detection, nets: list[Detection]) -> bool:
    apart = gap(view.blob.box, around(net.blob.box for net in nets))
    return bool(apart.real) and not apart.imag


def _large(figures: list[Detection]) -> list[Detection]:
    largest = max((figure.blob.area for figure in figures), default=0)
    return [figure for figure in figures if figure.blob.area > PARTS.peer * largest]


def _is_good(scene: Scene, goal: Goal) -> bool:
    enough = len(scene.options) >= (0 if goal.yes_no else min(goal.listed or 4, 4))
    readings = [figure.readings for figure in figures_of(scene)]
    is_whole = not any(code_of(each.flaw) == "partly_read" for own in readings for each in own)
    return enough and is_whole and not scene.doubt and all(misfit_of(own) < PARTS.good for own in readings)


def _merit(scene: Scene | Reason) -> float:
    if isinstance(scene, Reason):
        return 0
    clarity = sum(PARTS.clear - misfit_of(figure.readings) for figure in figures_of(scene) if figure.readings)
    return max(clarity - PARTS.doubt * bool(scene.doubt), 0.01)
