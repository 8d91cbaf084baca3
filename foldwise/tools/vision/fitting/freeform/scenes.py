"""Puzzles about any solid. A net is a figure that closes, and the others are views."""

from foldwise.schema.goal import Goal
from foldwise.schema.page import Page
from foldwise.schema.reason import Reason
from foldwise.schema.scene import CURVED, Figure, Reading, Scene
from foldwise.tools.vision.fitting.counting import audited, peers
from foldwise.tools.vision.fitting.detections import Detection
from foldwise.tools.vision.fitting.effort import Effort
from foldwise.tools.vision.fitting.freeform.parameters import SIGHTS
from foldwise.tools.vision.fitting.freeform.readings import FreeFigure
from foldwise.tools.vision.fitting.part_parameters import PARTS
from foldwise.tools.vision.fitting.searching import best_of, labelled, only_figure


def arrange_freely(pool: list[Detection], page: Page, goal: Goal, effort: Effort) -> Scene | None:
    """None unless some figure on the page closes."""
    if effort.is_crowd:
        return None
    found = best_of(pool, lambda detection: PARTS.clear * detection.is_box)
    found = [each for each in found if each.blob.area > PARTS.small_solid * found[0].blob.area]
    drawings = [effort.free(each) for each in found if effort.is_drawing(each)]
    notched = sorted(
        (each for each in drawings if not each.detection.convex), key=lambda each: each.detection.blob.solidity
    )
    if not effort.closes_any(notched[:1] + [each for each in notched[1 : PARTS.unclosed + 1] if _may_be_net(each, [])]):
        return None
    nets: list[FreeFigure] = []
    for tried, figure in enumerate(notched):
        if tried - len(nets) > PARTS.unclosed:
            break
        if tried and not _may_be_net(figure, nets):
            continue
        nets += [figure] if figure.nets else []
    by_detection = {figure.detection: figure for figure in drawings}
    scene = (len(nets) == 1 and _of_views(nets[0], found, by_detection, goal)) or _of_nets(nets, by_detection, goal)
    checked = scene and audited(scene, page, goal, found, [net.detection for net in nets])
    return checked if isinstance(checked, Scene) else None


def _may_be_net(figure: FreeFigure, nets: list[FreeFigure]) -> bool:
    """A view is slow to give up on. It is more compact than a net, and shows less than half of the solid."""
    blob = figure.detection.blob
    is_as_large = any(blob.area > PARTS.like_area * net.detection.blob.area for net in nets)
    return blob.solidity < (PARTS.compact if is_as_large else PARTS.sprawling)


def _of_views(
    net: FreeFigure, found: list[Detection], drawings: dict[Detection, FreeFigure], goal: Goal
) -> Scene | None:
    rest = [each for each in drawings if each is not net.detection]
    views = [each for each in rest if each.blob.area > PARTS.peer * max(other.blob.area for other in rest)]
    bar = max(PARTS.sprawling, net.detection.blob.solidity + PARTS.like_sheet)
    if len(views) == 1 or sum(view.blob.solidity < bar for view in views) > len(views) / 2:
        return None
    views += peers(views, [each for each in found if each not in drawings])
    return _net_scene(net, {k: drawings.get(view) or FreeFigure(view) for k, view in labelled(views).items()}, goal)


def _of_nets(nets: list[FreeFigure], drawings: dict[Detection, FreeFigure], goal: Goal) -> Scene | None:
    """The solid, if there is one, comes before, after or beside the sheets."""
    ordered = [drawings[each] for each in labelled(list(drawings)).values()]
    across = sorted(ordered, key=lambda figure: figure.detection.blob.box[0])
    ends = [end for end in (ordered[0], ordered[-1], across[0], across[-1]) if end not in nets]
    solid = max(ends, key=lambda end: end.detection.blob.solidity, default=None)
    if solid and solid.detection.blob.solidity < PARTS.sprawling:
        solid = None
    closed = [net.detection for net in nets]
    sheets = closed + peers(closed, [each for each in drawings if each not in closed and drawings[each] is not solid])
    if solid is None and len(sheets) < len(drawings):
        return None  # What is left over may be the solid, and then any sheet that closes would pass for the answer.
    return _sheets_scene(solid, {label: drawings[each] for label, each in labelled(sheets).items()}, goal)


def read_separate_freely(reference: Page | None, options: dict[str, Page], goal: Goal) -> Scene | None:
    """As `scenes.read_separate`."""
    largest = {label: _largest(page) for label, page in options.items()}
    figures = {label: figure for label, figure in largest.items() if figure}
    given = _largest(reference) if reference else None
    if len(figures) < len(options) or (reference and not given):
        return None
    if given and not given.detection.convex and given.nets:
        scene = _net_scene(given, figures, goal)
    elif any(not figure.detection.convex and figure.nets for figure in figures.values()):
        scene = _sheets_scene(given, figures, goal)
    else:
        return None
    if scene and any(figure.detection.crowded for figure in figures.values()):
        scene.doubt = Reason("crowded_option")
    return scene


def _largest(page: Page) -> FreeFigure | None:
    detection = only_figure(page, lambda each: PARTS.clear * each.is_box)
    return FreeFigure(detection) if detection else None


def _net_scene(net: FreeFigure, options: dict[str, FreeFigure], goal: Goal) -> Scene | None:
    if not options and goal.yes_no:
        return _sheets_scene(None, {"A": net}, goal)
    seen = _judged([(view, net) for view in options.values()], goal)
    figures = {label: view.detection.figure(own) for (label, view), own in zip(options.items(), seen, strict=True)}
    task = "net_to_solid" if options else "lone_net"
    return Scene(task=task, reference=net.detection.figure(net.nets), options=figures)


def _sheets_scene(solid: FreeFigure | None, sheets: dict[str, FreeFigure], goal: Goal) -> Scene | None:
    options = {label: sheet.detection.figure(sheet.nets or sheet.open_sheet) for label, sheet in sheets.items()}
    if solid is None:
        if goal.solid and goal.solid not in CURVED:
            return None  # That a sheet closes does not make it a net of the solid that is named.
        for net in (net for figure in options.values() for net in figure.readings if goal.solid and not net.flaw):
            net.flaw = None if net.solid == goal.solid else Reason("folds_into", solid=net.solid)
        return Scene(task="valid_net", options=options)
    seen = sum(_judged([(solid, sheet) for sheet in sheets.values()], goal), [])
    reference: Figure = solid.detection.figure(sorted(seen, key=lambda view: view.misfit))
    return Scene(task="solid_to_net", reference=reference, options=options)


def _judged(pairs: list[tuple[FreeFigure, FreeFigure]], goal: Goal) -> list[list[Reading]]:
    """Each view as its net's solid. Lines are wrong when they are far worse than this draughtsman's best."""
    seen = [view.views(net, goal.inside) for view, net in pairs]
    best = min((reading.misfit for readings in seen for reading in readings), default=0)
    bar = min(SIGHTS.unlike + SIGHTS.unlike_of_best * best, SIGHTS.hopeless)
    return [
        [reading if reading.misfit < bar else view.as_unlike(reading, net.is_plain) for reading in readings]
        for (view, net), readings in zip(pairs, seen, strict=True)
    ]
