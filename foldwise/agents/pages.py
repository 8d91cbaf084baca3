"""A case's pictures as pages, and the labels that are printed on them."""

from collections.abc import Collection
from string import ascii_uppercase

from foldwise.schema.case import Case, Pictures
from foldwise.schema.goal import Goal
from foldwise.schema.page import Lettering, Line, Page
from foldwise.schema.reason import Reason, code_of, together
from foldwise.schema.scene import Figure, Scene
from foldwise.tools.geometry.boxes import gap
from foldwise.tools.questions.choices import read_choices
from foldwise.tools.questions.text import tidy
from foldwise.tools.questions.values import value_choices
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.part_parameters import PARTS
from foldwise.tools.vision.page.edges import follows_a_sliver
from foldwise.tools.vision.page.glance import has_labels, lettering_at_a_glance
from foldwise.tools.vision.page.glyphs import oriented
from foldwise.tools.vision.page.labels import apply_labels, doubted, labels_beside, without_buttons
from foldwise.tools.vision.page.parameters import LABELS
from foldwise.tools.vision.page.phrases import printed_choices
from foldwise.tools.vision.page.reading import page_of


def page_in(case: Case, digest: str) -> Page:
    return page_of(store.get(digest), case.lines if digest == case.pictures.image else ())


def choices_printed(scene: Scene, case: Case) -> dict[str, str]:
    """Such as "E. None of the above", unless the sample has choices of its own."""
    if not case.pictures.image or not scene.options or case.choices or case.goal.none_label or case.goal.figure_choices:
        return {}
    picture, others = store.get(case.pictures.image), [scene.reference] if scene.reference else []
    return printed_choices(page_of(picture), picture.pixels, list(scene.options.values()), others)


def labelled(scene: Scene, case: Case) -> Scene:
    """Any reader's scene, with each option under the label that is printed beside it."""
    # Options that are not lettered by their place have been labelled already.
    if not case.pictures.image or list(scene.options) != list(ascii_uppercase[: len(scene.options)]):
        return scene
    if not scene.options and value_choices(case.question, case.choices):  # The printed labels are those of the choices.
        return scene
    page, scene = page_in(case, case.pictures.image), without_buttons(scene)
    placed = scene.options
    in_words = read_choices({label: tidy(text) for label, text in case.choices.items()}).named
    # Choices such as "1 and 3" have letters of their own, and count the figures by their printed numbers.
    points = bool(case.goal.figure_choices)
    labels, counting = _labels(page, scene), scene.doubt
    unread = len(labels) < 2 and _lettering(page, scene).is_printed
    scene, note = apply_labels(scene, labels, [] if points else list(in_words))
    if unread:
        scene = doubted(scene, Reason("labels_unread"))
    elif len(labels) < 2 and _may_lack_the_first(scene):
        scene = doubted(scene, Reason("cut_off"))
    if code_of(counting) == "unread_figure" and _needs_every_option(case.goal, len(scene.options)):
        scene = doubted(scene, counting)
    case.notes += [note] if note and not points else []
    if case.goal.ordinal:
        _follow_place(case, placed, scene)
    if scene.options and not points and (skipped := _skipped(scene, case.goal.none_label, in_words)):
        scene = doubted(scene, Reason("label_missing", labels=skipped))
    return scene


def _needs_every_option(goal: Goal, read: int) -> bool:
    """Any damage refutes an option, so that proves nothing while one is missing. After four comes a quiz's button."""
    return goal.count is None or bool(goal.none_label) or (goal.polarity == "cannot" and read < PARTS.usual_options)


def is_labelled(case: Case, scene: Scene) -> bool:
    """Whether each option on the page has one beside it, so that no letter comes from counting figures."""
    marks = _labels(page_in(case, case.pictures.image or ""), scene)
    return all(labels_beside([figure.box for figure in scene.options.values()], marks))


def _may_lack_the_first(scene: Scene) -> bool:
    """Options that are lettered by their place all shift if the picture's edge took the first."""
    if len(scene.options) < 2:
        return False
    first = next(iter(scene.options.values()))
    if any(each and not gap(each.box, first.box).imag for each in (scene.reference, *scene.givens)):
        return False
    return follows_a_sliver(store.get(first.picture).compact, first.box)


def _skipped(scene: Scene, none_label: str | None, in_words: Collection[str]) -> list[str]:
    """The letters between the last figure and "none of these", unless that has a far letter of its own, such as N."""
    after = list(ascii_uppercase.partition(max(scene.options))[2][: LABELS.spare + 1])
    return [label for label in after[: after.index(none_label)] if label not in in_words] if none_label in after else []


def _follow_place(case: Case, placed: dict[str, Figure], scene: Scene) -> None:
    """Where labels are out of order or the page was set right, "the second cube" may not be B."""
    goal, figure = case.goal, placed.get(case.goal.about or "")
    label = next((label for label, each in scene.options.items() if each is figure), goal.about)
    if label != goal.about or any(code_of(note) in ("page_turned", "page_mirrored") for note in case.notes):
        goal.about, goal.doubt = label, together(goal.doubt, Reason("place_or_label", word=goal.ordinal))


def set_right(case: Case, scene: Scene | None) -> Case | None:
    """The case with its page the right way up, if the labels show that it is turned or mirrored."""
    if not case.pictures.image:
        return None
    page = page_in(case, case.pictures.image)
    orientation = (_lettering(page, without_buttons(scene)) if scene else lettering_at_a_glance(page)).orientation
    # With no figure read, a few stray marks pass for turned letters.
    if not orientation or not (scene or has_labels(page)):
        return None
    picture = store.get(page.picture)
    pictures = Pictures(image=store.add_copy(picture, oriented(picture.pixels, orientation)).digest)
    notes = [*case.notes, Reason("page_mirrored" if orientation >= 4 else "page_turned")]
    return case.model_copy(update={"pictures": pictures, "lines": [], "notes": notes})


def _lettering(page: Page, scene: Scene) -> Lettering:
    return page.lettering(list(scene.options.values()), [scene.reference] if scene.reference else [])


def _labels(page: Page, scene: Scene) -> list[Line]:
    """As the print shows them. Text that came with the sample counts only if it agrees with that, and says more."""
    shown, given = list(_lettering(page, scene).labels), [line for line in page.lines if line.label]
    boxes = [figure.box for figure in scene.options.values()]
    seen, told = ([mark and mark.label for mark in labels_beside(boxes, marks)] for marks in (shown, given))
    agrees = all(own in (None, other) for own, other in zip(seen, told, strict=True))
    return given if agrees and told.count(None) < seen.count(None) else shown
