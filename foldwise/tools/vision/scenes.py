"""From pictures to a scene: which figure is the reference, which are options, and what is asked of them."""

from collections.abc import Callable
from string import ascii_uppercase

import numpy as np

from foldwise.schema.goal import Goal
from foldwise.schema.scene import Figure, Reading, Scene
from foldwise.tools.geometry.solids import KINDS, solid_name
from foldwise.tools.vision.layout import Search, find_figures, reading_order
from foldwise.tools.vision.sightings import READABLE, Sighting, misfit_of
from foldwise.tools.vision.store import Picture

SEARCHES = (Search(), Search(faintest=90), Search(cropped=True), Search(faintest=7, lighter=True), Search(bridge=0.012))
"""Tried in turn until the figures read well: plain, past watermarks, cut off, pale, dashed."""
MOST_OPTIONS = 12
_GOOD = 0.7
"""A misfit at which no other search is tried."""
_MOST_SIGHTINGS = 24
_PEER = 0.3
"""Options cover at least this share of the largest one's area. Labels and logos do not."""


def read_page(picture: Picture, goal: Goal) -> Scene | str:
    """The one puzzle on a page, or why there is none."""
    results: list[Scene | str] = []
    tried = set()
    for search in SEARCHES:
        blobs = sorted(find_figures(picture.pixels, search), key=lambda blob: -blob.area)[:_MOST_SIGHTINGS]
        sightings = [Sighting(picture, blob) for blob in blobs if blob.area > 0.02 * blobs[0].area]
        if (found := tuple(round(sighting.blob.area, -1) for sighting in sightings)) not in tried:
            tried.add(found)
            results.append(result := _arrange(sightings, goal))
            if isinstance(result, Scene) and _is_good(result, goal):
                return result
    scenes = [result for result in results if isinstance(result, Scene)]
    return max(scenes, key=_merit) if scenes else results[0]


def read_separate(reference: Picture | None, options: dict[str, Picture], goal: Goal) -> Scene | str:
    """A puzzle that comes as one picture for each figure."""
    if reference is not None:
        net = _best_sighting(reference, lambda sighting: misfit_of(sighting.nets), convex_is_final=True)
        if net and net.nets and not net.nets[0].flaw:
            views = {label: _best_view(picture, net.nets[0]) for label, picture in options.items()}
            figures = {label: _view_figure(view, options[label], net.nets[0]) for label, view in views.items()}
            if not options or any(figure.readings for figure in figures.values()):
                return _net_scene(net, figures, goal)
    sheets = {label: _best_sighting(picture, lambda s: misfit_of(s.nets)) for label, picture in options.items()}
    if not any(sheet and sheet.nets for sheet in sheets.values()):
        return "No net was found in the pictures." if reference is None else _NO_PAIR
    view = None
    if reference is not None:
        solids = _solids_among([sheet for sheet in sheets.values() if sheet], goal)
        view = _best_sighting(reference, lambda s: min(misfit_of(s.views(net)) for net in solids))
        if view is None or not any(view.views(net) for net in solids):
            return _NO_PAIR
    scene = _sheets_scene(view, {label: sheet for label, sheet in sheets.items() if sheet}, goal)
    scene.options = {label: scene.options.get(label) or _unread(options[label]) for label in options}
    return scene


_NO_PAIR = "The pictures could not be read as a net and views of a solid that Foldwise knows."


def _best_sighting(
    picture: Picture, misfit: Callable[[Sighting], float], convex_is_final: bool = False
) -> Sighting | None:
    """The one figure in a picture. With `convex_is_final`, what looks like a solid is not searched for again."""
    best, lowest = None, np.inf
    for search in SEARCHES:
        blobs = sorted(find_figures(picture.pixels, search), key=lambda blob: -blob.area)
        for blob in blobs[:2]:
            if blob.area < _PEER * blobs[0].area or (best and abs(blob.area / best.blob.area - 1) < 0.002):
                continue
            sighting = Sighting(picture, blob)
            # A later search must do clearly better, and may not do so by losing part of the figure.
            handicap = 0.1 + (0.6 if blob.area < 0.75 * best.blob.area else 0) if best else 0
            if misfit(sighting) + handicap < lowest:
                best, lowest = sighting, misfit(sighting)
        if best and (lowest < _GOOD or (convex_is_final and best.convex)) and not _runs_off(best, search):
            break
    return best


def _runs_off(sighting: Sighting, search: Search) -> bool:
    """Whether the crop may have opened a face of a sheet, so that it reads as one square short."""
    return search in SEARCHES[:2] and not sighting.convex and any(net.flaw for net in sighting.nets)


def _best_view(picture: Picture, net: Reading) -> Sighting | None:
    return _best_sighting(picture, lambda sighting: misfit_of(sighting.views(net)))


def _view_figure(view: Sighting | None, picture: Picture, net: Reading) -> Figure:
    return view.figure(view.views(net)) if view else _unread(picture)


def _unread(picture: Picture) -> Figure:
    return Figure(picture=picture.digest, box=(0, 0, picture.pixels.shape[1], picture.pixels.shape[0]))


def _arrange(sightings: list[Sighting], goal: Goal) -> Scene | str:
    """Give the figures of a page, largest first, their parts."""
    nets: list[Sighting] = []
    for sighting in sightings:
        if (not nets or sighting.blob.area > _PEER * nets[0].blob.area) and sighting.nets:
            nets.append(sighting)
    if not nets:
        return "No net of a solid that Foldwise knows was found in the picture."
    surest = min(nets, key=lambda sighting: (bool(sighting.nets[0].flaw), misfit_of(sighting.nets)))
    solids = _solids_among(nets, goal)

    def view_misfit(sighting: Sighting) -> float:
        return min(misfit_of(sighting.views(net)) for net in solids) if sighting.blob.solidity > 0.8 else np.inf

    views = [
        sighting
        for sighting in sightings
        if sighting is not surest
        and view_misfit(sighting) < min(READABLE, misfit_of(sighting.nets) if sighting in nets else READABLE)
    ]
    views = [view for view in views if view.blob.area > _PEER * views[0].blob.area]
    nets = [net for net in nets if net not in views]
    if len(views) > 1:
        if any(net is not surest and not net.nets[0].flaw and misfit_of(net.nets) < _GOOD for net in nets):
            return "The picture holds several nets and several solids: crop it to one puzzle."
        nets = [surest]
    others = [sighting for sighting in sightings if sighting not in nets and sighting not in views]
    if len(nets) == 1 and len(views) != 1 and (views or not _peers(nets, others)):
        return _page_of_views(surest, _peers(views, others) + views, others, goal)
    if len(nets) == 1 and views and not (_peers(nets, others) and _first(views + nets + others) is views[0]):
        return _page_of_views(surest, _peers(views, others) + views, others, goal)
    view = views[0] if views and views[0].blob.area > 0.12 * nets[0].blob.area else None
    sheets = nets + _peers(nets, others)
    if view is None and any(s.convex and not s.nets and s is _first(sheets + others[:1]) for s in others[:1]):
        return "The solid beside the nets could not be read."
    return _checked(_sheets_scene(view, _labelled(sheets), goal), goal)


def _page_of_views(net: Sighting, views: list[Sighting], others: list[Sighting], goal: Goal) -> Scene | str:
    if not views and any(other.blob.area > 0.08 * net.blob.area and not _is_box(other) for other in others):
        return f"The figures beside the net could not be read as views of a {solid_name(net.nets[0].solid)}."
    if net.nets[0].flaw and (views or not goal.yes_no):
        return f"The net does not fold into a cube. {net.nets[0].flaw}"
    figures = {label: view.figure(view.views(net.nets[0])) for label, view in _labelled(views).items()}
    return _checked(_net_scene(net, figures, goal), goal)


def _is_box(sighting: Sighting) -> bool:
    left, top, right, bottom = sighting.blob.box
    return sighting.blob.area > 0.92 * (right - left) * (bottom - top)


def _first(sightings: list[Sighting]) -> Sighting:
    return next(iter(_labelled(sightings).values()))


def _peers(read: list[Sighting], unread: list[Sighting]) -> list[Sighting]:
    """Figures that were not understood but are sized like the options. They keep their place among the labels."""
    if not read:
        return []
    area = np.median([sighting.blob.area for sighting in read])
    return [sighting for sighting in unread if 0.45 < sighting.blob.area / area < 2 and not _is_box(sighting)]


def _labelled(sightings: list[Sighting]) -> dict[str, Sighting]:
    by_blob = {sighting.blob: sighting for sighting in sightings}
    return dict(zip(ascii_uppercase, (by_blob[blob] for blob in reading_order(list(by_blob))), strict=False))


def _solids_among(sheets: list[Sighting], goal: Goal) -> list[Reading]:
    """One reading for each kind of solid that the sheets fold into, surest first."""
    folding = sorted((s.nets[0] for s in sheets if s.nets and not s.nets[0].flaw), key=lambda net: net.misfit)
    kinds = {net.solid: net for net in reversed(folding)}
    named = goal.solid or "cube"
    return sorted(kinds.values(), key=lambda net: net.misfit) or [
        Reading(solid=named, shape=list(KINDS[named].typical), patches=[])
    ]


def _net_scene(net: Sighting, views: dict[str, Figure], goal: Goal) -> Scene:
    if not views and goal.yes_no:
        return _sheets_scene(None, {"A": net}, goal)
    return Scene(task="net_to_solid" if views else "lone_net", reference=net.figure(net.nets), options=views)


def _sheets_scene(view: Sighting | None, sheets: dict[str, Sighting], goal: Goal) -> Scene:
    """A scene whose options are nets, or figures that fail to be."""
    kind, reference = goal.solid, None
    if view is not None:
        solid = min(_solids_among(list(sheets.values()), goal), key=lambda net: misfit_of(view.views(net)))
        kind, reference = solid.solid, view.figure(view.views(solid))
    options = {label: sheet.figure(_as_net_of(sheet, kind)) for label, sheet in sheets.items()}
    return Scene(task="solid_to_net" if view else "valid_net", reference=reference, options=options)


def _as_net_of(sheet: Sighting, kind: str | None) -> list[Reading]:
    if not sheet.nets:
        flaw = f"No net of {f'a {solid_name(kind)}' if kind else 'a known solid'} has this outline."
        return [Reading(solid=kind or "cube", patches=[], misfit=0.6, flaw=flaw)] if sheet.is_polygon else []
    best = sheet.nets[0]
    if kind and not best.flaw and KINDS[best.solid].faces != KINDS[kind].faces:
        return [best.model_copy(update={"flaw": f"It folds into a {solid_name(best.solid)}."})]
    return sheet.nets


def _checked(scene: Scene, goal: Goal) -> Scene | str:
    """Labels on a page come from counting figures, so a missed or extra one would shift them."""
    count = len(scene.options)
    if count > MOST_OPTIONS:
        return f"The picture holds {count} figures, and one puzzle has at most {MOST_OPTIONS} options."
    middles = np.array([complex(f.box[0] + f.box[2], f.box[1] + f.box[3]) / 2 for f in scene.options.values()])
    steps = np.diff(middles)
    along = steps.real[steps.real > 2 * abs(steps.imag)]
    along = along if len(along) else steps.imag
    if goal.listed and count and not count <= goal.listed <= count + 1 + bool(goal.figure_choices):
        scene.doubt = f"The question lists {goal.listed} options, and {count} were found."
    elif len(along) > 1 and along.max() > 1.8 * along.min():
        scene.doubt = "The options are unevenly spaced, so one may have been missed."
    return scene


def _figures(scene: Scene) -> list[Figure]:
    return [*([scene.reference] if scene.reference else []), *scene.options.values()]


def _is_good(scene: Scene, goal: Goal) -> bool:
    enough = len(scene.options) >= (goal.listed or (0 if goal.yes_no else 4))
    return enough and not scene.doubt and all(misfit_of(figure.readings) < _GOOD for figure in _figures(scene))


def _merit(scene: Scene) -> float:
    return sum(READABLE + 0.3 - misfit_of(figure.readings) for figure in _figures(scene)) - bool(scene.doubt)
