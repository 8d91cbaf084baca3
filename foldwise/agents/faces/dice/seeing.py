"""Which cubes are the given views, and which figures are options."""

from string import ascii_uppercase

import numpy as np

from foldwise.agents.faces.dice.asking import Asked
from foldwise.agents.pages import page_in
from foldwise.schema.case import Case
from foldwise.schema.page import Page
from foldwise.schema.reason import Reason, together
from foldwise.schema.scene import Figure, Scene
from foldwise.tools.geometry import boxes, polygons
from foldwise.tools.geometry.dice import clockwise
from foldwise.tools.vision.fitting.counting import audited, figures_of
from foldwise.tools.vision.fitting.dice import Cubes, cubes_on, flats_on
from foldwise.tools.vision.fitting.part_parameters import DICE, PARTS
from foldwise.tools.vision.page.labels import bare_end, labels_beside, lettered

TASK = "dice"
_MOST_VIEWS = 6
_ALL_OPTIONS = ("odd", "twins", "standard")


def givens_of(scene: Scene) -> list[Figure]:
    """The views. A face that is asked about by its picture comes after them in `scene.givens`."""
    figures = [scene.reference, *scene.givens] if scene.reference else []
    return [figure for figure in figures if len(figure.readings[0].patches) == 3]


def outlines_of(view: Figure) -> dict[int, np.ndarray]:
    return {patch.face: polygons.to_complex(patch.corners) for patch in view.readings[0].patches}


def faces_of(view: Figure) -> list[int]:
    return clockwise(outlines_of(view))


def read_dice(case: Case, asked: Asked) -> Scene | None:
    pictures, patient = (
        case.pictures,
        asked.names_die or bool(asked.view_counts) or (asked.names_cube and asked.kind == "same"),
    )
    digest = pictures.image or pictures.reference
    page = page_in(case, digest) if digest else None
    cubes = cubes_on(page, patient) if page else None
    if page and (not cubes or len(cubes.views) > len(ascii_uppercase)):
        return None
    views = cubes.figures if cubes else []
    own = {label: page_in(case, digest) for label, digest in pictures.options.items()}
    if asked.kind == "pictured":
        scene = _with_flats(page, views, own, asked) if page else None
    elif own:
        scene = _apart(views, own, asked, patient)
    else:
        scene = _on_page(page, cubes, views, asked) if page and cubes else None
    if scene is None or len(given := givens_of(scene)) > _MOST_VIEWS:
        return None
    if asked.kind in ("value", "pictured", "whether") and len(given) < 2 and not (asked.has_rule or asked.names_die):
        return None
    if page and cubes and asked.kind != "pictured" and not (scene.options and pictures.image):
        scene.doubt = together(scene.doubt, _left_over(page, cubes))
    counts = [count for count in asked.view_counts if count != len(given or scene.options)]
    if counts and (asked.kind != "same" or counts[0] != len(scene.options)):
        scene.doubt = together(scene.doubt, Reason("dice_miscounted", listed=counts[0], count=len(given)))
    if max(figure.readings[0].misfit for figure in figures_of(scene)) > DICE.sure:
        scene.doubt = together(scene.doubt, Reason("dice_rough"))
    return scene


def _scene(givens: list[Figure], options: dict[str, Figure], doubt: str | None = None) -> Scene:
    return Scene(task=TASK, reference=givens[0] if givens else None, givens=givens[1:], options=options, doubt=doubt)


def _left_over(page: Page, cubes: Cubes) -> Reason | None:
    used = [view.blob.box for view in cubes.views]
    least = PARTS.like_ink[0] * min(min(view.blob.size) for view in cubes.views)
    spare = [peer.blob.box for peer in cubes.peers if not peer.is_box or min(peer.blob.size) > least]
    spare += [box for box in page.leftovers(used).tolist() if boxes.shorter_side(box) > least]
    spare = [box for box in spare if all(boxes.gap(box, view) for view in used)]
    if not spare:
        return None
    return Reason("figure_left_over", place=boxes.place_on(page.box, spare[0]))


def _apart(views: list[Figure], pages: dict[str, Page], asked: Asked, patient: bool) -> Scene | None:
    if asked.kind not in (("same",) if views else _ALL_OPTIONS):
        return None
    options, doubt = {}, None
    for label, page in pages.items():
        if not (cubes := cubes_on(page, patient or bool(views))):
            return None
        options[label] = max(cubes.figures, key=lambda view: view.box[2] - view.box[0])
        doubt = Reason("crowded_option") if len(cubes.views) > 1 or cubes.peers else doubt
    return _scene(views, options, doubt)


def _on_page(page: Page, cubes: Cubes, views: list[Figure], asked: Asked) -> Scene | None:
    if asked.kind in ("value", "whether"):
        return _scene(views, {})
    givens, doubt = ([], None) if asked.kind in _ALL_OPTIONS else _givens_among(page, views, asked)
    options = [view for view in views if view not in givens]
    if len(options) < 2 or (asked.kind == "same" and not givens) or len(cubes.peers) >= len(options):
        return None
    scene = audited(_scene(givens, lettered(options)), page, asked.goal, cubes.views + cubes.others, cubes.views)
    if not isinstance(scene, Scene):
        return None
    scene.doubt = together(scene.doubt, doubt) if doubt else scene.doubt
    return scene


def _givens_among(page: Page, views: list[Figure], asked: Asked) -> tuple[list[Figure], Reason | None]:
    """They come first, above the options or to their left. Labels say how many they are, or else the spacing does."""
    across = sorted(views, key=lambda view: view.box[0])
    splits = []
    for order in (views, across):
        for count in range(1, min(len(views) - 1, _MOST_VIEWS + 1)):
            givens, options = order[:count], [view for view in views if view not in order[:count]]
            apart = boxes.gap(*(boxes.around(view.box for view in part) for part in (givens, options)))
            if apart and (givens, options, apart) not in splits:
                splits.append((givens, options, apart))
    if not splits:
        return [], None

    def merit(split: tuple[list[Figure], list[Figure], complex]) -> tuple[bool, bool, bool, float]:
        givens, options, apart = split
        is_own_row = bool(apart.imag) and len(boxes.rows(givens, lambda view: view.box)) == 1
        return len(givens) in asked.view_counts, is_own_row, len(options) in (4, 5), abs(apart)

    splits.sort(key=merit, reverse=True)
    for givens, options, _ in splits:
        printed = page.lettering(options, givens).labels
        marks = labels_beside([option.box for option in options], printed)
        labels = sorted(mark.label or "" for mark in marks if mark)
        if labels in (list(run[: len(options)]) for run in (ascii_uppercase, "123456789")):
            if len(givens) == 1 and (end := bare_end([view.box for view in across], printed)):
                return [across[end[0]]], None if end[1] else Reason("dice_givens_unclear")
            return givens, None
    is_plain = any(merit(splits[0])[:2]) or len(splits) == 1
    return splits[0][0], None if is_plain else Reason("dice_givens_unclear")


def _with_flats(page: Page, views: list[Figure], pages: dict[str, Page], asked: Asked) -> Scene | None:
    """The face that is asked about stands alone, and the options are the last row or a grid."""
    lines = flats_on(page, views)
    if pages:
        own = {label: sum(flats_on(each), []) for label, each in pages.items()}
        if any(len(found) != 1 for found in own.values()):
            return None
        options = {label: found[0] for label, found in own.items()}
    else:
        options = lettered(lines.pop()) if lines else {}
        if len(lines) == 0 and not asked.is_unseen:
            first, *rest = options.values() or [page.whole]
            lines, options = [[first]], lettered(rest)
    lone = [line[0] for line in lines if len(line) == 1]
    if len(options) < 2 or len(lone) > 1 or not (lone or asked.is_unseen):
        return None
    # A row of six is the list of the die's faces.
    is_whole = all(len(line) in (1, 6) for line in lines)
    return _scene([*views, *lone], options, None if is_whole else Reason("dice_givens_unclear"))
