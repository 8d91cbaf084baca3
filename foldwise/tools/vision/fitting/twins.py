"""Scenes in which every figure is a net, and the nets are held against each other."""

from collections.abc import Callable
from itertools import islice

import numpy as np

from foldwise.schema.goal import Goal
from foldwise.schema.page import Page
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Figure, Reading, Scene
from foldwise.tools.geometry.boxes import gap, rows
from foldwise.tools.vision.fitting.counting import audited, figures_of, peers
from foldwise.tools.vision.fitting.detections import Detection
from foldwise.tools.vision.fitting.effort import Effort
from foldwise.tools.vision.fitting.freeform.readings import FreeFigure
from foldwise.tools.vision.fitting.nets import misfit_of
from foldwise.tools.vision.fitting.part_parameters import PARTS
from foldwise.tools.vision.fitting.scenes import off_dark_backdrops, sheet_in
from foldwise.tools.vision.fitting.searching import best_of, detections_of, labelled
from foldwise.tools.vision.page.labels import bare_end, labels_beside

Sheets = dict[Detection, Figure]


def twins_on_page(page: Page, goal: Goal, effort: Effort) -> Scene | None:
    """None unless the question compares nets, and the page holds nothing else."""
    scenes: list[Scene] = []
    if not goal.compares or effort.is_crowd:
        return None

    def freed(found: list[Detection]) -> list[FreeFigure]:
        figures = list(map(effort.free, found))
        return figures if len(figures) > 1 and (effort.is_promising or effort.closes_any(figures)) else []

    for pool, _ in islice(effort.searches(PARTS.most_figures), PARTS.free_searches):
        drawings = list(filter(effort.is_drawing, pool))
        largest = max((each.blob.area for each in drawings), default=0)
        if any(_is_solid(each) and each.blob.area > PARTS.view * largest and not each.search for each in drawings):
            return None
        notched = sorted((each for each in drawings if not each.convex), key=lambda each: -each.blob.area)
        foldable = [effort.free(each) for each in notched[: PARTS.unclosed + 1]]
        if not effort.sheets_in(pool) and not effort.closes_any(foldable):
            continue
        found = best_of(pool, lambda each: misfit_of(each.nets))
        large = [each for each in found if each in drawings and each.blob.area > PARTS.peer * largest]
        large += peers(large, [each for each in found if each in drawings and each not in large])
        if (sheets := _read(large, freed)) and (scene := _arranged(sheets, page, goal)):
            checked = audited(scene, page, goal, found, [each for each in sheets if _folds(sheets[each].readings)])
            scenes += [checked] if isinstance(checked, Scene) else []
        effort.has_scene = bool(scenes)
        if scenes and not _faults(scenes[-1]):
            break
    return min(scenes, key=lambda scene: _faults(scene) - len(scene.options), default=None)


def twins_in_pictures(reference: Page | None, options: dict[str, Page], goal: Goal) -> Scene | None:
    """The same, with one picture for each figure."""
    if goal.compares != ("given" if reference else "rest"):
        return None
    found = []
    for page in [*filter(None, [reference]), *options.values()]:
        first = next((pool[0] for pool, _ in detections_of(page, most=1)), None)
        if first is None or _is_solid(first) or (detection := sheet_in(page)) is None:
            return None
        found.append(detection)
    if not (sheets := _read(found, lambda found: list(map(FreeFigure, found)))):
        return None
    figures = [sheets[each] for each in found]
    scene = _scene(figures.pop(0) if reference else None, dict(zip(options, figures, strict=True)))
    if scene and any(each.crowded for each in found):
        scene.doubt = Reason("crowded_option")
    return scene


def _is_solid(detection: Detection) -> bool:
    return detection.convex and 4 < detection.corner_count <= 8 and detection.is_polygon and not detection.nets


def _folds(readings: list[Reading], bar: float = PARTS.sure_view) -> bool:
    return misfit_of(readings) < bar and not readings[0].flaw


def _faults(scene: Scene) -> int:
    return bool(scene.doubt) + sum(misfit_of(figure.readings) >= PARTS.good for figure in figures_of(scene))


def _read(found: list[Detection], freed: Callable[[list[Detection]], list[FreeFigure]]) -> Sheets:
    """All by the catalogue or all without it, so that their faces are cut alike. Empty unless most are sheets."""
    read = [each.nets for each in found]
    if not all(_folds(nets, PARTS.good) for nets in read):
        free = [figure.nets or figure.open_sheet for figure in freed(found)]
        closed = [sum(_folds(nets, bar) for nets in way) for way, bar in ((read, PARTS.good), (free, PARTS.sure_view))]
        read = free if closed[1] > closed[0] else read
    if sum(map(_folds, read)) < 2 or 2 * sum(misfit_of(nets) < PARTS.sure_view for nets in read) <= len(read):
        return {}
    return {each: each.figure(nets) for each, nets in zip(found, read, strict=True)}


def _scene(reference: Figure | None, options: dict[str, Figure]) -> Scene | None:
    if not (_folds(reference.readings) if reference else len(options) > 2):
        return None
    return off_dark_backdrops(
        Scene(task="net_to_net" if reference else "odd_net", reference=reference, options=options)
    )


def _arranged(sheets: Sheets, page: Page, goal: Goal) -> Scene | None:
    ordered = list(labelled(list(sheets)).values())
    if goal.compares == "rest":
        return _scene(None, {label: sheets[each] for label, each in labelled(ordered).items()})
    marks = [line for line in page.lettering([sheets[each] for each in ordered], []).labels if line.label]
    beside = labels_beside([each.blob.box for each in ordered], marks)
    bare = [each for each, mark in zip(ordered, beside, strict=True) if not mark]
    if not bare:
        return None
    # A label that was missed leaves an option bare, so one that stands between the others is not trusted alone.
    apart = _set_apart(ordered)
    given = apart if apart in bare else bare[0]
    is_sure = given is apart or (len(bare) == 1 and given in (ordered[0], ordered[-1]))
    if end := bare_end([each.blob.box for each in ordered], marks):
        given, is_sure = ordered[end[0]], end[1]
    options = labelled([each for each in ordered if each is not given])
    scene = _scene(sheets[given], {label: sheets[each] for label, each in options.items()})
    if scene and not is_sure:
        scene.doubt = Reason("given_net_unclear")
    return scene


def _set_apart(ordered: list[Detection]) -> Detection | None:
    """The figure that is alone above the others, or well to the left of them all."""
    first, *later = rows(ordered, lambda each: each.blob.box)
    if len(first) == 1 and later and len(later[0]) > 1:
        return first[0]
    left, *others = sorted(ordered, key=lambda each: each.blob.box[0])
    gaps = [gap(a.blob.box, b.blob.box).real for a, b in zip([left, *others], others, strict=False)]
    return left if gaps[0] > PARTS.set_apart * np.max(gaps[1:], initial=0) else None
