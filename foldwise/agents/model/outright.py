"""A model's answer to a whole puzzle, where there are no stages for it to play."""

from foldwise.agents.geometry.topology import topology_of
from foldwise.agents.model.answers import extract_answer, extract_value
from foldwise.agents.model.conclusions import conclude, models_word
from foldwise.agents.model.messages import Part
from foldwise.agents.model.pictures import puzzle_parts
from foldwise.agents.model.replies import Conclusion
from foldwise.agents.model.role import ModelRole, as_json
from foldwise.prompts.model import prompt
from foldwise.schema.case import Case
from foldwise.schema.result import Decision
from foldwise.schema.scene import REFERENCE
from foldwise.schema.topology import Topology
from foldwise.schema.value import same_answer
from foldwise.tools.questions.values import value_choices

_USUAL_OPTIONS = 4


class OutrightSolver(ModelRole):
    def solve(self, case: Case, proposal: Decision) -> Decision:
        """`proposal` is geometry's word, if it has looked, and stands if the model gives no answer."""
        if proposal.status == "solved":
            return proposal
        labels = _labels(case)
        parts, system = _parts(case, proposal, labels), prompt("outright_system")
        answer, rationale = conclude(
            lambda: self.chat.ask(parts, Conclusion, system=system, usage=case.usage),
            lambda text: extract_answer(text, labels, several=True) if labels else extract_value(text),
        )
        if same_answer(answer, proposal.answer):
            return proposal
        return models_word(answer, rationale, len(labels) or _USUAL_OPTIONS, proposal)


def _labels(case: Case) -> list[str]:
    """Empty where the answer is a value, or only the page knows its options."""
    if texts := value_choices(case.question, case.choices):
        return list(texts)
    found = case.scene.options if case.scene and not case.scene.doubt else {}
    figures = list(case.pictures.options or found)
    if case.goal.yes_no and (len(figures) <= 1 or case.goal.about):
        return ["yes", "no"]
    others = [*case.choices, *filter(None, [case.goal.none_label])]
    return list(dict.fromkeys([*figures, *others])) if len(figures) > 1 else []


def _parts(case: Case, proposal: Decision, labels: list[str]) -> list[Part]:
    puzzle = {"question": case.question} | ({"choices": case.choices} if case.choices else {})
    parts = [f"The puzzle, as JSON: {as_json(puzzle)}", *puzzle_parts(case)]
    if topology := _exact_folding(case):
        parts.append(prompt("topology", source="computed exactly", topology=as_json(topology)))
    if proposal.answer:
        parts.append(prompt("outright_prior", rationale=as_json(str(proposal.rationale))))
    form = f"It is one of {as_json(labels)}, or several with commas between." if labels else prompt("value_form")
    return [*parts, prompt("outright", answer_form=form)]


def _exact_folding(case: Case) -> dict[str, Topology]:
    """Once geometry has had its turn. A net's shape is known even where the print on it is not."""
    if case.exact_topology:
        return case.topology
    figure = case.scene.reference if case.scene and case.work else None
    net = figure.readings[0] if figure and figure.readings else None
    is_whole = net and net.mesh and not net.flaw and len(net.patches) == len(net.mesh.faces)
    return {REFERENCE: topology_of(net, case.goal.inside)} if net and is_whole else {}
