"""A net with named faces: those that each step speaks of, on the drawing and on the folded solid."""

from contextlib import suppress

from foldwise.agents.faces.named.asks import ask_of
from foldwise.agents.faces.named.folded import Folded, Unanswerable
from foldwise.agents.faces.named.names import readings_in, title
from foldwise.report import pointers
from foldwise.report.panels import named_panel, show_options
from foldwise.report.parts import Story, Viewer
from foldwise.report.pointers import Pointer, Term, facts_of
from foldwise.report.solids import folding
from foldwise.schema.case import Case
from foldwise.schema.reason import code_of
from foldwise.schema.scene import Scene

_TERMS: dict[str | None, Term] = {
    "faces_opposite": "Opposite faces",
    "faces_base": "Opposite faces",
    "faces_adjacent": "Adjacent faces",
}


def illustrate(story: Story, case: Case, scene: Scene) -> None:
    figure, readings = scene.reference, readings_in(case.work)
    if figure is None or not readings:
        return
    net, names = figure.readings[0], {face: str(title(face, readings[0])) for face in readings[0]}
    for step in story.working:
        if named := _faces_in(step):
            story.pointers[step] = Pointer(list(map(pointers.face, named)), _TERMS.get(code_of(step), ""))
    answer = case.value.possible[0] if case.value and case.value.possible else []
    marked = [name for name in answer if story.working and name in _faces_in(story.working[-1])]
    panel = named_panel(figure, net, names, marked=marked, badges=False)
    story.panels = [panel] if story.status == "solved" or not case.pictures.image else [*story.panels, panel]
    ask, held = ask_of(case), dict[str, int]()
    if ask and case.value and ask.kind in ("place", "where"):
        with suppress(Unanswerable):
            held = Folded(net, readings[0], ask).stances()[0]
    inside, front, top = bool(ask and ask.is_inside), held.get("front"), held.get("top")
    if model := folding(figure, net, names, marked=marked, badges=False, inside=inside, front=front, top=top):
        story.viewer = Viewer(model, "The net, folding")
    show_options(story, scene)
    for card in story.cards:
        if named := _faces_in(card.sentence):
            card.pointer = Pointer(list(map(pointers.face, named)))


def _faces_in(step: str) -> list[str]:
    facts = facts_of(step)
    named = [*(facts[slot] for slot in ("face", "a", "b") if slot in facts), *facts.get("faces", ())]
    return list(dict.fromkeys(map(str, named)))
