"""Topology inference and the two macro filters (SpatialQA 2.1 and 2.2)."""

from foldwise.agents.model.messages import Part
from foldwise.agents.model.replies import FoldedNet, FoldedNets, TextureChecks, TopologyChecks
from foldwise.agents.model.retrieval import net_parts
from foldwise.agents.model.role import ModelRole, as_json, briefing, findings_of, label_among, question_part
from foldwise.prompts.model import prompt
from foldwise.schema.candidate import Finding
from foldwise.schema.case import Case
from foldwise.schema.scene import REFERENCE
from foldwise.schema.topology import Topology
from foldwise.tools.retrieval.exemplars import numbered_net


class ModelTopology(ModelRole):
    def infer_topology(self, case: Case) -> dict[str, Topology]:
        parts: list[Part] = net_parts(case)
        for label, exemplar in case.exemplars.items():
            figure = "the net" if label == REFERENCE else f"option {label}"
            parts.append(prompt("exemplar", figure=figure, topology=as_json(exemplar.topology)))
            parts.append(numbered_net(exemplar.topology.solid, exemplar.net).pixels)
        rules = "\n".join(f"- {rule.condition} {rule.conclusion}" for rule in case.rules)
        task = prompt("infer_topology", rules=rules or "none")
        reply = self.ask(case, [question_part(case), *parts, task], FoldedNets)
        labelled = {label_among(net.figure, case.candidates): net for net in reply.nets}
        return {label if label in case.candidates else REFERENCE: _topology(net) for label, net in labelled.items()}


def _topology(net: FoldedNet) -> Topology:
    def pairs(lists: list[list[int]]) -> list[tuple[int, int]]:
        return sorted({(min(pair), max(pair)) for pair in lists if len(set(pair)) == 2})

    faces = {face.number: face.pattern for face in net.faces}
    return Topology(
        solid=net.solid, faces=faces, adjacent=pairs(net.adjacent), opposite=pairs(net.opposite), corners=net.corners
    )


class ModelFilters(ModelRole):
    def filter_textures(self, case: Case) -> list[Finding]:
        return self._filter(case, "filter_textures", TextureChecks)

    def filter_topology(self, case: Case) -> list[Finding]:
        return self._filter(case, "filter_topology", TopologyChecks)

    def _filter(self, case: Case, name: str, schema: type[TextureChecks]) -> list[Finding]:
        task = prompt(name, options=as_json(case.remaining))
        return findings_of(case, self.ask(case, [*briefing(case), task], schema)) if case.remaining else []
