"""A Protocol for each stage of the graph, and the one table of roles. Any object with the method can take a role."""

from dataclasses import dataclass
from typing import Any, Protocol, get_type_hints, runtime_checkable

from propcache import cached_property

from foldwise.schema.candidate import Finding
from foldwise.schema.case import Case
from foldwise.schema.checklist import Question
from foldwise.schema.clue import Clues
from foldwise.schema.reason import Text
from foldwise.schema.result import Decision
from foldwise.schema.scene import Scene
from foldwise.schema.steps import Percept, Shape, Target, ViewRequest
from foldwise.schema.topology import Topology


@runtime_checkable
class Reader(Protocol):
    def read(self, case: Case) -> Scene | str:
        """The figures in `case.pictures`, or one sentence on why they hold no puzzle that it knows."""


@runtime_checkable
class TopologyInferrer(Protocol):
    def infer_topology(self, case: Case) -> dict[str, Topology]:
        """The value for `case.topology`. A net that does not fold has no entry."""


@runtime_checkable
class TextureFilter(Protocol):
    def filter_textures(self, case: Case) -> list[Finding]:
        """Refute the options that show a face which the net lacks."""


@runtime_checkable
class TopologyFilter(Protocol):
    def filter_topology(self, case: Case) -> list[Finding]:
        """Refute the options whose faces do not meet that way."""


@runtime_checkable
class ClueAnalyst(Protocol):
    def analyze_clues(self, case: Case) -> Clues:
        """Describe the remaining options without judging them."""


@runtime_checkable
class ChecklistWriter(Protocol):
    def write_checklist(self, case: Case) -> list[Question]:
        """Choose this round's questions from `case.clues` and `case.asked`."""


@runtime_checkable
class Verifier(Protocol):
    def verify(self, case: Case, checklist: list[Question]) -> list[Finding]:
        """Answer these questions and no others. An option with no finding stays as it is."""


@runtime_checkable
class Confirmer(Protocol):
    def confirm(self, case: Case) -> list[Finding]:
        """Ask the survivors every remaining question, and give every option, refuted or not, its `cost`."""


@runtime_checkable
class Fuser(Protocol):
    def fuse(self, case: Case, proposal: Decision) -> Decision:
        """The last word, given what the decision rule proposes. A changed answer is never `solved`."""


@runtime_checkable
class ViewParser(Protocol):
    def parse_view(self, case: Case) -> ViewRequest:
        """Which view `case.question` asks for."""


@runtime_checkable
class Perceiver(Protocol):
    def perceive(self, case: Case) -> Percept:
        """The heights and corners of the solid in `case.scene.reference`."""


@runtime_checkable
class Renderer(Protocol):
    def render(self, shape: Shape, request: ViewRequest) -> list[Target]:
        """Every drawing that would answer the request."""


@runtime_checkable
class Comparer(Protocol):
    def compare(self, case: Case, targets: list[Target]) -> list[Finding]:
        """Confirm the options that show one of the targets, and refute the others."""


@dataclass(frozen=True)
class Role:
    protocol: type
    geometry: str
    model: str | None = None
    """The implementations as `module:class` under `foldwise.agents`. A model's takes a `ChatClient`."""
    accepts: Any = None
    """What it may return, if that is not just what its Protocol says or None."""

    @cached_property
    def method(self) -> str:
        return next(name for name in vars(self.protocol) if not name.startswith("_"))

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(getattr(self.protocol, self.method))


ROLES = {
    "reader": Role(Reader, "families.reader:FamilyReader", accepts=Scene | Text),
    "topology": Role(TopologyInferrer, "geometry.topology:GeometryTopology", "model.macro:ModelTopology"),
    "texture_filter": Role(TextureFilter, "geometry.filters:GeometryTextureFilter", "model.macro:ModelFilters"),
    "topology_filter": Role(TopologyFilter, "geometry.filters:GeometryTopologyFilter", "model.macro:ModelFilters"),
    "clue_analyst": Role(ClueAnalyst, "geometry.clues:GeometryClueAnalyst", "model.micro:ModelClueAnalyst"),
    "checklist_writer": Role(
        ChecklistWriter,
        "geometry.checklist:HeuristicChecklistWriter",
        "model.checklist:ModelChecklistWriter",
        accepts=list[Any] | None,  # A malformed question is dropped later, since a policy in training writes many.
    ),
    "verifier": Role(Verifier, "geometry.verifier:GeometryVerifier", "model.micro:ModelVerifier"),
    "confirmer": Role(Confirmer, "geometry.verifier:GeometryConfirmer"),
    "fuser": Role(Fuser, "fuser:RuleFuser", "model.fusion:ModelFuser"),
    "view_parser": Role(ViewParser, "steps.parsing:RuleViewParser", "steps.model:ModelViewParser"),
    "perceiver": Role(Perceiver, "steps.perceiver:GeometryPerceiver", accepts=Shape | Percept | None),
    "renderer": Role(Renderer, "steps.renderer:GeometryRenderer", accepts=list[Target]),
    "comparer": Role(Comparer, "steps.comparer:GeometryComparer", "steps.model:ModelComparer"),
}
"""By the name of its field in `Context`, which is made from this table."""
