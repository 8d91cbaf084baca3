"""The reading role."""

from foldwise.agents.steps.reader import read_steps, why_not_steps
from foldwise.schema.case import Case
from foldwise.schema.scene import Scene
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.parts import read_page
from foldwise.tools.vision.fitting.scenes import read_separate


class GeometryReader:
    def read(self, case: Case) -> Scene | str:
        if steps := read_steps(case):
            return steps
        found = _read_nets(case)
        return (why_not_steps(case) or found) if isinstance(found, str) else found


def _read_nets(case: Case) -> Scene | str:
    pictures = case.pictures
    if pictures.image:
        return read_page(store.get(pictures.image), case.goal)
    reference = store.get(pictures.reference) if pictures.reference else None
    return read_separate(reference, {label: store.get(d) for label, d in pictures.options.items()}, case.goal)
