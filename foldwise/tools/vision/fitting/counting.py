"""Labels on a page come from counting figures, so a missed or extra option would shift them."""

from collections.abc import Iterator

import cv2
import numpy as np

from foldwise.schema.goal import Goal
from foldwise.schema.page import Box, Page, Search
from foldwise.schema.reason import Reason, code_of, together
from foldwise.schema.scene import POLYHEDRON, Figure, Scene
from foldwise.tools.geometry.boxes import around, holds, longer_side, middle, place_on, rows, shorter_side
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.detections import Detection
from foldwise.tools.vision.fitting.ornaments import suspects_in
from foldwise.tools.vision.fitting.part_parameters import PARTS
from foldwise.tools.vision.fitting.styles import Style

MOST_OPTIONS = 12


def peers(read: list[Detection], unread: list[Detection]) -> list[Detection]:
    """Figures that were not understood but are sized like the options. They keep their place among the labels."""
    if not read or not unread:
        return []
    usual = np.median([_extent(detection) for detection in read], axis=0)
    boxes = np.array([detection.blob.box for detection in read])
    alike = [
        detection
        for detection in unread
        if abs(np.log(_extent(detection) / usual)).max() < np.log(PARTS.like_option)
        and _in_line(np.array(detection.blob.box), boxes)
        and not detection.is_flat
        and not _is_qr_code(detection.picture.pixels, detection.blob.box)
    ]
    # A whole row of them under a full row of options is the quiz's buttons.
    below = [peer for peer in alike if peer.blob.box[1] > boxes[:, 3].max()]
    return [peer for peer in alike if peer not in below] if min(len(below), len(read)) >= 4 else alike


def _in_line(box: np.ndarray, options: np.ndarray) -> bool:
    """Whether a figure could be one more of these options. Beside one full row or column of them it is decoration."""
    centre, margin = (box[:2] + box[2:]) / 2, (options[:, 2:] - options[:, :2]) / 4
    level = (options[:, :2] - margin < centre) & (centre < options[:, 2:] + margin)
    single = options[:, :2].max(axis=0) < options[:, 2:].min(axis=0)
    if len(options) < 4 or not single.any():
        return True
    # A last option may have wrapped onto the next row.
    return bool(level[:, single].any() or (single[1] and centre[1] > options[:, 3].max()))


def _extent(detection: Detection) -> np.ndarray:
    """The side of a square of its area, and its length."""
    return np.array([np.sqrt(detection.blob.area), max(detection.blob.size)])


def audited(scene: Scene, page: Page, goal: Goal, found: list[Detection], read: list[Detection]) -> Scene | Reason:
    """The scene, in doubt if an option may have been missed; or why it is no single puzzle.

    `found` are all the page's figures, and `read` those that are surely a net or a view.
    """
    count = len(scene.options)
    if count > MOST_OPTIONS:
        return Reason("too_many_figures", count=count, most=MOST_OPTIONS)
    if not count:
        return scene
    boxes = np.array([figure.box for figure in scene.options.values()])
    by_box = {detection.blob.box: detection for detection in found}
    options = {label: by_box[figure.box] for label, figure in scene.options.items()}
    used = [by_box[figure.box] for figure in figures_of(scene)]
    spare = [detection for detection in found if detection not in used]
    least = PARTS.peer * min(detection.blob.area for detection in used)
    # Labels can settle the later doubts, so these come first.
    if goal.listed and not count <= goal.listed <= count + 1:
        scene.doubt = Reason("miscounted", listed=goal.listed, count=count)
    elif unused := [detection for detection in spare if detection in read and detection.blob.area > least]:
        scene.doubt = Reason("figure_left_over", place=place_on(page.box, unused[0].blob.box))
    elif covered := [detection for detection in used if detection.blob.covered]:
        scene.doubt = Reason("label_covers_figure", place=place_on(page.box, covered[0].blob.box))
    elif _is_uneven(boxes):
        scene.doubt = Reason("uneven_options")
    elif stray := next(_strays(page, boxes, used, spare), None):
        scene.doubt = Reason("unread_figure", place=place_on(page.box, stray))
    elif odd := next(_unlike_options(scene, options, used), None):
        scene.doubt = Reason("unlike_options", place=place_on(page.box, odd))
    return scene


def beside_ornaments(scene: Scene, page: Page, goal: Goal, ornaments: list[Detection]) -> Scene:
    """The scene that was read without them, in doubt if one of them could have a part after all."""
    # Labels would settle a doubt about an ornament, so it must not replace one that they leave.
    if scene.doubt and code_of(scene.doubt) not in ("uneven_options", "unread_figure", "unlike_options"):
        return scene
    boxes = np.array([figure.box for figure in scene.options.values() or figures_of(scene)])
    is_free = any(net.solid == POLYHEDRON for figure in scene.options.values() for net in figure.readings)
    needs_all = goal.count is None or goal.none_label or goal.figure_choices or goal.polarity == "odd"
    for ornament in ornaments:
        box = ornament.blob.box
        if _is_qr_code(ornament.picture.pixels, box):
            continue
        may_be_solid = (ornament.convex or is_free) and not Style(ornament).is_upright
        if may_be_solid and not scene.reference:
            scene.doubt = Reason("figure_left_over", place=place_on(page.box, box))
            break
        is_last = rows([*map(tuple, boxes), box], lambda each: each)[-1][-1] == box
        is_near = _in_line(np.array(box), boxes) or _is_level(np.array(box), boxes)
        if (needs_all or not is_last) and (is_near or (ornament.is_polygon and not ornament.is_block)):
            scene.doubt = Reason("unread_figure", place=place_on(page.box, box))
    return scene


def among_other_shapes(scene: Scene, page: Page) -> Scene:
    """Any line drawing passes for a solid of the wrong shape, so more options than usual need their labels.

    No further search could settle that, so it is no part of the audit.
    """
    refuted = [figure for figure in scene.options.values() if figure.readings and figure.readings[0].flaw]
    if scene.task == "net_to_solid" and len(scene.options) > PARTS.usual_options and refuted and not scene.doubt:
        worst = max(refuted, key=lambda figure: figure.readings[0].misfit)
        scene.doubt = Reason("unlike_options", place=place_on(page.box, worst.box))
    return scene


def beside_another_solid(scene: Scene, page: Page) -> Scene:
    """A damaged solid passes for clip art or is not found, and then a thumbnail may be taken for the given one.

    One that comes before the sheets has the usual place, so a rival there must be larger, and elsewhere far larger.
    """
    if scene.task != "solid_to_net" or not scene.reference or not scene.options:
        return scene
    given, used = scene.reference.box, [figure.box for figure in figures_of(scene)]
    sheets, pixels = around(used[1:]), store.get(page.picture).pixels

    def is_before(box: Box) -> bool:
        return middle(box).real < sheets[0] or middle(box).imag < sheets[1]

    least = shorter_side(given) * (1 if is_before(given) else PARTS.like_ink[0])
    for box in map(tuple, page.leftovers(used).tolist()):
        is_like = least < shorter_side(box) > longer_side(box) / PARTS.card
        is_placed = is_before(box) or not is_before(given)
        is_rival = is_like and (is_placed or shorter_side(box) > PARTS.dwarfing * shorter_side(given))
        is_frame = any(holds(box, middle(each)) for each in used)
        if is_rival and not is_frame and not _is_qr_code(pixels, box):
            scene.doubt = together(scene.doubt, Reason("figure_left_over", place=place_on(page.box, box)))
            break
    return scene


def _is_uneven(boxes: np.ndarray) -> bool:
    steps = np.diff(boxes[:, 2:] + boxes[:, :2], axis=0) / 2
    along = steps[steps[:, 0] > 2 * abs(steps[:, 1]), 0]
    along = along if len(along) else steps[:, 1]
    widest = PARTS.uneven * along.min() if len(along) > 1 else PARTS.far * (boxes[:, 2:] - boxes[:, :2]).max()
    return bool(len(along) and along.max() > widest)


def _strays(page: Page, options: np.ndarray, used: list[Detection], spare: list[Detection]) -> Iterator[Box]:
    """Ink that could be another option: anything in line with them, and elsewhere a drawing in straight lines."""
    usual, (low, high) = np.median(options[:, 2:] - options[:, :2], axis=0), PARTS.like_ink
    pixels = used[0].picture.pixels
    leftovers = page.leftovers([detection.blob.box for detection in used])
    for box in leftovers:
        shorter, longer = sorted((box[2:] - box[:2]) / usual)
        is_like = low < shorter and longer < high
        # Several that have run together, or one on its card.
        is_larger = low < shorter < PARTS.card and longer < MOST_OPTIONS
        is_cut = not 0 < box[0] < box[2] < page.box[2] and PARTS.remnant < (box[3] - box[1]) / usual[1] < high
        is_strip = PARTS.low_strip < shorter < low < longer < PARTS.card and box[2] < options[:, 0].max()
        is_next = (is_larger or is_strip or (is_cut and shorter > PARTS.place)) and _is_level(box, options)
        is_stray = (is_like and _in_line(box, options)) or is_next
        if is_stray and not (_is_full_frame(box, options) or _is_qr_code(pixels, box)):
            yield tuple(box.tolist())
    for box in _in_next_places(page, leftovers, options):
        if ((box[2:] - box[:2]) > PARTS.remnant * usual).all() and not _is_qr_code(pixels, box):
            yield tuple(box.tolist())
    for detection in spare:
        shorter, longer = sorted(detection.blob.size / usual)
        is_drawing = low < shorter and longer < high and detection.is_polygon and not detection.is_block
        if is_drawing and not detection.is_flat and not _is_qr_code(pixels, detection.blob.box):
            yield detection.blob.box


def _is_full_frame(box: np.ndarray, options: np.ndarray) -> bool:
    """Whether it goes round them all. One with room to spare may hide another, which touches it."""
    room = np.array([options[:, :2].min(axis=0) - box[:2], box[2:] - options[:, 2:].max(axis=0)])
    return bool(((room > 0) & (room < (options[:, 2:] - options[:, :2]).min(axis=0))).all())


def _in_next_places(page: Page, leftovers: np.ndarray, options: np.ndarray) -> Iterator[np.ndarray]:
    """Around the ink where one more option would stand, before the first or after the last.

    It may be in pieces, or lie on a crease that runs across the line of options.
    """
    for end, neighbour in ((0, 1), (-1, -2)) if len(options) > 1 else ():
        step = (options[end] - options[neighbour]).reshape(2, 2).mean(axis=0)
        margin = PARTS.place * (options[end, 2:] - options[end, :2])
        start, stop = options[end, :2] + step - margin, options[end, 2:] + step + margin
        within = (leftovers[:, :2] > start) & (leftovers[:, 2:] < stop)
        across = (leftovers[:, :2] < start + 2 * margin) & (leftovers[:, 2:] > stop - 2 * margin)
        crossing = leftovers[(within | (across & (abs(step) < margin))).all(axis=1) & ~within.all(axis=1)]
        creased = [box for box in crossing if _is_a_line_beyond(page, box, start - margin, stop + margin)]
        if len(pieces := np.array([*leftovers[within.all(axis=1)], *creased])):
            yield np.concatenate([pieces[:, :2].min(axis=0), pieces[:, 2:].max(axis=0)])


def _is_a_line_beyond(page: Page, box: np.ndarray, start: np.ndarray, stop: np.ndarray) -> bool:
    """Whether its ink is narrow outside that place. A side bar or a panel keeps its width."""
    mask = page.ink(Search()).mask
    corners = np.array([box[:2], box[2:], np.maximum(start, box[:2]), stop]) * mask.shape[1] / page.box[2]
    first, last, near, far = corners.round().astype(int)
    ink = mask[first[1] : last[1], first[0] : last[0]].copy()
    ink[near[1] - first[1] : far[1] - first[1], near[0] - first[0] : far[0] - first[0]] = 0
    widths = [np.ptp(np.flatnonzero(row)) for row in (ink if len(ink) > ink.shape[1] else ink.T) if row.any()]
    return not widths or bool(np.median(widths) < PARTS.crease * min(ink.shape))


def _is_level(box: np.ndarray, options: np.ndarray) -> bool:
    """Whether it is centred on a row of options."""
    return bool((abs(box[1::2].sum() - options[:, 1::2].sum(axis=1)) < (options[:, 3] - options[:, 1]) / 2).any())


def _is_qr_code(pixels: np.ndarray, box: Box | np.ndarray) -> bool:
    """A code's corner marks stand apart, so the box may hold just the rest of it."""
    left, top, right, bottom = box
    dark = cv2.threshold(cv2.cvtColor(pixels[top:bottom, left:right], cv2.COLOR_RGB2GRAY), 0, 1, cv2.THRESH_OTSU)[1]
    if np.count_nonzero(np.diff(dark)) < PARTS.qr_changes * len(dark) or dark.mean() > PARTS.qr_paper:
        return False
    centre, (reach, side) = middle(box), PARTS.qr_code  # type: ignore[arg-type]
    span = round(reach * max(box[2] - box[0], box[3] - box[1]))
    crop = cv2.resize(cv2.getRectSubPix(pixels, (span, span), (centre.real, centre.imag)), (side, side))
    is_found, corners = cv2.QRCodeDetector().detect(crop)
    return is_found and cv2.pointPolygonTest(corners, (side / 2, side / 2), False) > 0


def _unlike_options(scene: Scene, options: dict[str, Detection], used: list[Detection]) -> Iterator[Box]:
    """Figures that were taken for options, and may be a reference, an example, an ornament or two options."""
    first, *later = rows(options.values(), lambda detection: detection.blob.box)
    if later and ((len(first) == 1 and len(later[0]) > 2) or _may_be_ornaments(scene, first, later)):
        yield first[0].blob.box
    yield from (detection.blob.box for detection in suspects_in(scene, options, used))
    if scene.task == "net_to_solid":
        return
    # Any outline passes for a sheet that is no net, even that of an unread solid, or of two sheets that touch.
    sheets = [label for label, figure in scene.options.items() if figure.readings and figure.readings[0].patches]
    labels = list(options)
    if not scene.reference and len(labels) > 1 and sheets in (labels[:1], labels[-1:]):
        yield options[sheets[0]].blob.box
    usual = np.median([options[label].blob.area for label in sheets or labels])
    for label, detection in options.items():
        if label not in sheets and detection.blob.area > PARTS.merged * usual:
            yield detection.blob.box


def _may_be_ornaments(scene: Scene, first: list[Detection], later: list[list[Detection]]) -> bool:
    """Whether nothing in the first row folds or fits, and the later rows would be a puzzle's options without it."""
    boxes = {detection.blob.box for detection in first}
    readings = [reading for figure in scene.options.values() if figure.box in boxes for reading in figure.readings[:1]]
    if not all(reading.flaw for reading in readings):
        return False
    is_telling = len(first) > 1 or not any(reading.patches for reading in readings)
    return len(first) < len(later[0]) or (is_telling and sum(map(len, later)) >= PARTS.usual_options)


def figures_of(scene: Scene) -> list[Figure]:
    return [*([scene.reference] if scene.reference else []), *scene.givens, *scene.options.values()]
