"""A case's pictures as pages, and the labels that are printed on them."""

from foldwise.schema.case import Case
from foldwise.schema.page import Page
from foldwise.schema.scene import Scene
from foldwise.tools.questions.choices import read_choices
from foldwise.tools.questions.text import tidy
from foldwise.tools.vision import store
from foldwise.tools.vision.page.labels import apply_labels
from foldwise.tools.vision.page.reading import page_of


def page_in(case: Case, digest: str) -> Page:
    return page_of(store.get(digest), case.lines if digest == case.pictures.image else ())


def labelled(scene: Scene, case: Case) -> Scene:
    """Any reader's scene, with each option under the label that is printed beside it."""
    if not (case.pictures.image and (labels := page_in(case, case.pictures.image).labels)):
        return scene
    in_words = read_choices({label: tidy(text) for label, text in case.choices.items()}).named
    # Choices such as "1 and 3" have letters of their own, and count the figures by their printed numbers.
    points = bool(case.goal.figure_choices)
    scene, note = apply_labels(scene, labels, [] if points else list(in_words))
    case.notes += [note] if note and not points else []
    return scene
