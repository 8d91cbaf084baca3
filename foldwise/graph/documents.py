"""Brings the labels that are printed on a page into its run. For the command and the local page."""

from dataclasses import replace
from weakref import WeakKeyDictionary

from foldwise.agents.roles import Reader
from foldwise.graph.context import Context
from foldwise.schema.case import Case
from foldwise.schema.scene import Scene
from foldwise.tools.questions.choices import read_choices
from foldwise.tools.questions.text import tidy
from foldwise.tools.vision import store
from foldwise.tools.vision.page.finding import Found
from foldwise.tools.vision.page.labels import apply_labels
from foldwise.tools.vision.page.printed import Line


class LabelReader:
    """Another reader's scene, with each option under the label that is printed beside it."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self.labels: WeakKeyDictionary[store.Picture, tuple[Line, ...]] = WeakKeyDictionary()

    def read(self, case: Case) -> Scene | str:
        scene = self._reader.read(case)
        labels = self.labels.get(store.get(case.pictures.image)) if case.pictures.image else None
        if isinstance(scene, str) or not labels:
            return scene
        in_words = read_choices({label: tidy(text) for label, text in case.choices.items()}).named
        # Choices such as "1 and 3" have letters of their own, and count the figures by their printed numbers.
        points = bool(case.goal.figure_choices)
        scene, note = apply_labels(Scene.model_validate(scene), labels, [] if points else list(in_words))
        case.notes += [note] if note and not points else []
        return scene


def with_labels(context: Context, found: Found) -> Context:
    """A context that knows this puzzle's printed labels. Pass it in again for the next, to share its model client."""
    if not found.labels or context.resolved_engine == "model":
        return context
    if not isinstance(context.reader, LabelReader):
        context = replace(context, reader=LabelReader(context.implementation("reader")))  # type: ignore[call-arg]
    context.reader.labels[found.picture] = found.labels
    return context
