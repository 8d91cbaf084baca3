"""Scenes from figures whose parts are known, and from one picture for each figure."""

from foldwise.schema.goal import Goal
from foldwise.schema.page import Page
from foldwise.schema.reason import Reason, code_of
from foldwise.schema.scene import Figure, Reading, Scene
from foldwise.tools.geometry.catalogue import KINDS, solid_of
from foldwise.tools.geometry.polygons import area, to_complex
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.counting import figures_of
from foldwise.tools.vision.fitting.detections import Detection, misfit_of
from foldwise.tools.vision.fitting.grounds import checked_for_grounds, is_plainly
from foldwise.tools.vision.fitting.panes import read_panes
from foldwise.tools.vision.fitting.part_parameters import PARTS
from foldwise.tools.vision.fitting.searching import only_figure
from foldwise.tools.vision.page.paper import is_dark_backdrop
from foldwise.tools.vision.page.parameters import PAPER

_NO_PAIR = Reason("no_net_and_views")


def read_separate(reference: Page | None, options: dict[str, Page], goal: Goal) -> Scene | Reason:
    """A puzzle that comes as one picture for each figure."""
    # What looks like a solid is not searched for a net again.
    net = reference and only_figure(reference, _net_misfit, lambda s: _is_whole_net(s) or _looks_solid(s))
    if net and net.nets and not net.nets[0].flaw:
        views = {label: _view_in(page, net.nets[:1]) for label, page in options.items()}
        figures = {k: view.figure(view.views(net.nets[0])) if view else options[k].whole for k, view in views.items()}
        if any(figure.readings for figure in figures.values()) or (not options and net.is_evident):
            return _checked(net_scene(net, figures, goal), views)
    found = {label: sheet_in(page) for label, page in options.items()}
    sheets = {label: sheet for label, sheet in found.items() if sheet}
    if not any(sheet.is_evident for sheet in sheets.values()):
        return Reason("no_net_in_pictures") if reference is None else _NO_PAIR
    solids = solids_among(list(sheets.values()), goal)
    view = _view_in(reference, solids) if reference else None
    if reference and not (view and any(view.views(solid) for solid in solids)):
        return _NO_PAIR
    if view and any(not sheet.nets and sheet.view_misfit(solids) < PARTS.good for sheet in sheets.values()):
        return Reason("net_not_first")
    scene = sheets_scene(view, sheets, goal)
    scene.options = {label: scene.options.get(label) or options[label].whole for label in options}
    return _checked(scene, found)


def sheet_in(page: Page) -> Detection | None:
    return only_figure(page, _net_misfit, _is_whole_net)


def _checked(scene: Scene, options: dict[str, Detection | None]) -> Scene:
    if any(detection and detection.crowded for detection in options.values()):
        scene.doubt = Reason("crowded_option")
    return scene


def _net_misfit(detection: Detection) -> float:
    return misfit_of(detection.nets)


def _is_whole_net(detection: Detection) -> bool:
    """A figure with too few squares may have lost one to a crop or a gap."""
    if _net_misfit(detection) >= PARTS.good:
        return False
    net = detection.nets[0]
    return not net.flaw or (len(net.patches) >= 6 and (not detection.is_block or is_plainly(detection, net)))


def _looks_solid(detection: Detection) -> bool:
    fills_picture = detection.blob.area > PARTS.alone * detection.picture.pixels[..., 0].size
    return fills_picture and detection.convex and not detection.nets and detection.corner_count > 4


def _view_in(page: Page, solids: list[Reading]) -> Detection | None:
    return only_figure(page, lambda detection: detection.view_misfit(solids))


def solids_among(sheets: list[Detection], goal: Goal) -> list[Reading]:
    """One reading for each kind of solid that the sheets fold into, surest first."""
    folding = sorted((s.nets[0] for s in sheets if s.nets and not s.nets[0].flaw), key=lambda net: net.misfit)
    kinds = {net.solid: net for net in reversed(folding) if net.misfit < folding[0].misfit + PARTS.other_solid}
    named = goal.solid or "cube"
    fallback = Reading(solid=named, shape=list(KINDS[named].typical), patches=[])
    return sorted(kinds.values(), key=lambda net: net.misfit) or [fallback]


def net_scene(net: Detection, views: dict[str, Figure], goal: Goal) -> Scene:
    if not views and goal.yes_no:
        return sheets_scene(None, {"A": net}, goal)
    task = "net_to_solid" if views else "lone_net"
    return off_dark_backdrops(Scene(task=task, reference=net.figure(net.nets), options=views))


def sheets_scene(view: Detection | None, sheets: dict[str, Detection], goal: Goal) -> Scene:
    """A scene whose options are nets, or figures that fail to be."""
    kind, reference, is_even = goal.solid, None, True
    if view is not None:
        solid = min(solids_among(list(sheets.values()), goal), key=lambda net: view.view_misfit([net]))
        kind, reference = solid.solid, view.figure(view.views(solid))
        is_even = solid.misfit < PARTS.even_cube
    options = {label: sheet.figure(_as_net_of(sheet, kind, is_even, view is None)) for label, sheet in sheets.items()}
    options = checked_for_grounds(options, sheets, goal)
    task = "solid_to_net" if view else "valid_net"
    return off_dark_backdrops(Scene(task=task, reference=reference, options=options))


def off_dark_backdrops(scene: Scene) -> Scene:
    """Figures on dark paper are all negatives or none is, since their faces are compared with each other."""
    dark = [figure for figure in figures_of(scene) if max(figure.paper) < PAPER.dark]
    votes = [
        is_dark_backdrop(store.get(figure.picture).pixels, faces, figure.paper)
        for figure in dark
        if (faces := [to_complex(patch.corners) for reading in figure.readings[:1] for patch in reading.patches])
    ]
    for figure in dark if 2 * sum(votes) > len(votes) else ():
        figure.paper, figure.light = (255, 255, 255), (0, 0)
    return scene


def _as_net_of(sheet: Detection, kind: str | None, is_even: bool, is_named: bool) -> list[Reading]:
    """Unless `is_even`, the solid may be a cuboid that was taken for a cube, so proportions are no flaw.

    Where the question names a cube, a box whose squares were counted is none, however near it comes.
    """
    if not sheet.nets:
        if not sheet.is_polygon:
            return []
        flaw = Reason("no_such_outline", solid=kind or "known_solid")
        outline = Reading(solid=kind or "cube", patches=[], misfit=PARTS.no_outline, flaw=flaw)
        return [(kind and read_panes(sheet.tracing, kind, outline.misfit)) or outline]
    best = sheet.nets[0]
    if best.flaw and kind and kind != best.solid and (panes := read_panes(sheet.tracing, kind, best.misfit)):
        # It was read as squares, which explain nothing of another solid. Only more faces lift a doubt about a crop.
        return [panes] if code_of(best.flaw) != "partly_read" or len(panes.patches) > len(best.patches) else [best]
    unequal = kind == "cube" and best.solid == "cuboid" and max(1, *best.shape) > PARTS.unequal * min(1, *best.shape)
    unequal |= kind == "cube" and is_named and bool(best.ruling)
    if kind and not best.flaw and ((unequal and is_even) or solid_of(best).faces != KINDS[kind].faces):
        return [best.model_copy(update={"flaw": Reason("folds_into", solid=best.solid)})]
    if kind == "cube" and is_named and not best.flaw and _has_unequal_faces(best):
        return [best.model_copy(update={"misfit": max(best.misfit, PARTS.sure_view)})]
    return sheet.nets


def _has_unequal_faces(net: Reading) -> bool:
    """It is a box that is nearly a cube, or a cube that is drawn by eye. Nothing tells which."""
    sizes = [abs(area(to_complex(patch.corners))) for patch in net.patches]
    middle = sorted(sizes)[1:-1]  # A box has two of each face.
    return len(sizes) == 6 and middle[-1] > PARTS.nearly_equal * middle[0]
