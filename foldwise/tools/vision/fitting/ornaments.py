"""Clip art, logos and tables among a puzzle's figures. Any sign of one is a doubt, and only a clear one a guess."""

from collections.abc import Iterator, Sequence

import numpy as np

from foldwise.schema.page import Page
from foldwise.schema.reason import Reason, code_of
from foldwise.schema.scene import CURVED, Reading, Scene
from foldwise.tools.geometry.boxes import gap, holds, middle
from foldwise.tools.vision.fitting.detections import Detection, misfit_of
from foldwise.tools.vision.fitting.part_parameters import PARTS
from foldwise.tools.vision.fitting.styles import Style
from foldwise.tools.vision.page.figures import is_round
from foldwise.tools.vision.page.glance import lettering_at_a_glance
from foldwise.tools.vision.page.labels import labels_beside

_FACES_OFF = 2
"""By how many faces a wrong net may differ from the other options."""


def is_sure(readings: Sequence[Reading], bar: float = PARTS.good) -> bool:
    """Whether it plainly is a net or a solid, however it is drawn. Any badge passes for a single face."""
    if not readings or readings[0].flaw:
        return False
    return readings[0].solid in CURVED or (readings[0].misfit < bar and len(readings[0].patches) > 1)


def suspects_in(scene: Scene, options: dict[str, Detection], used: list[Detection]) -> Iterator[Detection]:
    """Options that are in any way unlike the rest of the puzzle. `used` has its given figures too."""
    readings = {options[label]: figure.readings for label, figure in scene.options.items()}
    sure, are_views = [each for each in readings if is_sure(readings[each])], scene.task == "net_to_solid"
    doubtful = [each for each in readings if each not in sure]
    if are_views:
        yield from _odd_outline(readings)
    else:
        yield from _odd_count(readings)
    # Any outline passes for a sheet that is no net, and any grid for one with the wrong squares.
    sheets = [each for each, own in readings.items() if misfit_of(own) < PARTS.sure_view and own[0].patches]
    styles = {figure: Style(figure) for figure in used}
    # Sheets of other faces than squares often have none read, where the question is which of them is a net.
    are_squares = all(len(patch.corners) == 4 for each in sure for patch in readings[each][0].patches)
    enough = PARTS.fewest_options if scene.reference or are_squares else PARTS.usual_options
    for figure in doubtful:
        is_refuted = any(reading.flaw for reading in readings[figure][:1])
        is_extra = scene.reference and len(sure) >= PARTS.usual_options
        if is_refuted and (is_extra or (not are_views and figure not in sheets and len(sheets) >= enough)):
            yield figure
        elif figure.is_polygon and is_sure(readings[figure], PARTS.clear):
            continue  # Its folds were fitted, though they may be too faint or broken to show by themselves.
        elif _is_unlike(styles[figure], list(styles.values()), [styles[each] for each in sure], are_views):
            yield figure


def _odd_outline(readings: dict[Detection, list[Reading]]) -> Iterator[Detection]:
    """A boat passes for a pyramid, but not for one more of a whole puzzle's views that all have one outline."""
    views = list(readings)
    if len(views) > PARTS.fewest_options:
        shapes = np.log([(*view.blob.size, np.sqrt(view.blob.area)) for view in views])
        is_odd = abs(shapes - np.median(shapes, axis=0)).max(axis=1) > PARTS.same_pose
        odd = views[is_odd.argmax()]
        # Among the usual number it is more often in another pose. Clip art leads the row, and passes for no box.
        is_box = any(reading.solid in ("cube", "cuboid") for reading in readings[odd])
        if is_odd.sum() == 1 and (len(views) > PARTS.usual_options or (odd is views[0] and not is_box)):
            yield odd


def _odd_count(readings: dict[Detection, list[Reading]]) -> Iterator[Detection]:
    """A star or an empty grid passes for a net with the wrong number of faces."""
    read = {sheet: own[0] for sheet, own in readings.items() if own and own[0].patches}
    # The last one shifts no letter.
    for sheet in list(readings)[:-1] if len(readings) > PARTS.fewest_options else ():
        if (net := read.get(sheet)) and code_of(net.flaw) in ("wrong_face_count", "wrong_square_count"):
            off = abs(len(net.patches) - np.median([len(each.patches) for each in read.values()]))
            if off > _FACES_OFF or (off and sheet.is_block):
                yield sheet


def _is_unlike(own: Style, styles: list[Style], sure: list[Style], are_views: bool) -> bool:
    if not (others := [each for each in styles if each is not own]):
        return False
    if not own.is_faceted:
        return sum(each.is_faceted for each in others) > 1 or own.is_gaudy_among(others)
    # Patterns may look like words too, but a full grid of them is suspect whatever the others bear.
    is_table = _is_table(own, sure, are_views) or (own.detection.is_block and own.is_table)
    return is_table or own.is_faint_among(others) or own.is_gaudy_among(others)


def _is_table(own: Style, options: list[Style], are_views: bool) -> bool:
    if are_views and len(options) > 1:
        return own.is_upright and not any(each.is_upright for each in options)
    return own.is_table_among(options)


def ornaments_in(
    pool: list[Detection], sheets: list[Detection], solids: list[Reading], page: Page, scene: Scene | Reason
) -> list[Detection]:
    """Figures that are more likely no option than one that was not read. None unless they spoil the `scene`."""
    styles = [Style(each) for each in pool if each.blob.area > PARTS.small_solid * pool[0].blob.area]
    nets = [own for own in styles if own.detection in sheets and is_sure(own.detection.nets, PARTS.sure_view)]
    rest = [own for own in styles if own not in nets]
    views = [own for own in rest if nets and any(_is_read(own.detection.views(solid), own) for solid in solids)]
    rest = [own for own in rest if own not in views]
    faceted = [own for own in styles if own.is_faceted]
    are_views = len(views) > len(nets)
    plain = views if are_views else nets or [own for own in faceted if not own.words][1:]
    tables = [own for own in rest if plain and _is_table(own, plain, are_views)]
    faceted = [own for own in faceted if own not in tables]
    flawed = [own for own in rest if own in faceted and own.detection in sheets and _has_faces(own.detection)]
    options = views if are_views else nets + flawed if nets else []
    odd = [
        own
        for own in rest
        if len(others := [each for each in faceted if each is not own]) > 1
        and _length(own) < PARTS.like_option * np.median([_length(each) for each in others])
        and (own in tables or _is_foreign(own, others, options) or _is_astray(own, options, bool(views)))
    ]
    if isinstance(scene, Scene):
        odd = _spoiling(odd, scene)
    # With no net left there would be no puzzle, so a ragged one is still the best hope.
    if not odd or not (nets or any(not own.detection.convex for own in faceted if own not in odd)):
        return []
    return [own.detection for own in _unlabelled(odd, styles, page)]


def _spoiling(odd: list[Style], scene: Scene) -> list[Style]:
    """Without those that a later search has mended and read. None if the scene gives the rest no part."""
    figures = [*filter(None, [scene.reference]), *scene.options.values()]
    parts = {own: [each for each in figures if not gap(each.box, own.detection.blob.box)] for own in odd}
    odd = [own for own in odd if not any(_is_read(each.readings, own) for each in parts[own])]
    return odd if any(parts[own] for own in odd) else []


def _is_read(readings: list[Reading], own: Style) -> bool:
    """Two cells of a table pass for two faces of a box."""
    return is_sure(readings, PARTS.sure_view) and (len(readings[0].patches) > 2 or not own.is_table)


def _has_faces(sheet: Detection) -> bool:
    return misfit_of(sheet.nets) < PARTS.sure_view


def _length(own: Style) -> int:
    return max(own.detection.blob.size)


def _is_beside(own: Style, others: list[Style]) -> bool:
    level = middle(own.detection.blob.box).imag
    return any(each.detection.blob.box[1] < level < each.detection.blob.box[3] for each in others)


def _is_foreign(own: Style, faceted: list[Style], options: list[Style]) -> bool:
    """Whether another hand drew it. If no `options` were read, any of the `faceted` figures may be one."""
    if own.is_faint_among(faceted):
        return True
    if own.is_faceted:
        return False
    if own.is_gaudy_among(faceted):
        return True
    # In the puzzle's pen and colours, it may be a cone or an option that someone has circled.
    options = options or sorted(faceted, key=_length)[:-1]
    if not _is_beside(own, options):
        return len(options) >= PARTS.fewest_options
    may_be_solid = own.detection.convex and any(each.detection.convex for each in options)
    return len(options) >= PARTS.usual_options and not may_be_solid


def _is_astray(own: Style, options: list[Style], has_view: bool) -> bool:
    """Whether it stands in no row of the options that were read, and those are a puzzle without it."""
    if len(options) < PARTS.fewest_options or own in options or _is_beside(own, options):
        return False
    first, *later = (each.detection.blob.box for each in options)
    is_column = not any(gap(first, box).real for box in later)
    may_be_given = not has_view and own.detection.convex
    return not is_column and not may_be_given and (len(options) >= PARTS.usual_options or own.is_gaudy_among(options))


def _unlabelled(odd: list[Style], styles: list[Style], page: Page) -> list[Style]:
    """A label makes anything an option. Clip art has marks like letters, so it counts only if the others have one."""
    labels = labels_beside([own.detection.blob.box for own in styles], lettering_at_a_glance(page).labels)
    labelled = [own for own, label in zip(styles, labels, strict=True) if label]
    is_lettered = sum(own not in odd for own in labelled) > max(1, (len(styles) - len(odd) - 1) / 2)
    return [own for own in odd if not (is_lettered and own in labelled)]


def without(ornaments: list[Detection], pool: list[Detection]) -> list[Detection]:
    """Later searches find them again, whole or in parts."""
    return [each for each in pool if not any(_is_part(each, ornament) for ornament in ornaments)]


def _is_part(figure: Detection, ornament: Detection) -> bool:
    is_on_it = holds(ornament.blob.box, middle(figure.blob.box))
    return is_on_it and max(figure.blob.size) < PARTS.like_ink[1] * max(ornament.blob.size)


def without_badges(pool: list[Detection], page: Page) -> list[Detection]:
    """The discs that the options' letters are printed on may be as large as a small solid."""
    discs = [each for each in pool if each.convex and is_round(each.blob.points)]
    if len(discs) < PARTS.fewest_options:
        return pool
    letters, largest = lettering_at_a_glance(page).labels, max(each.blob.area for each in pool)
    small = (each for each in discs if each.blob.area < PARTS.peer * largest)
    badges = [each for each in small if any(holds(each.blob.box, middle(letter.box)) for letter in letters)]
    return [each for each in pool if each not in badges] if len(badges) >= PARTS.fewest_options else pool
