"""One Protocol for each stage of the graph. Any object with the method can take the role."""

from typing import Protocol, runtime_checkable

from foldwise.schema.candidate import Finding
from foldwise.schema.case import Case
from foldwise.schema.checklist import Question
from foldwise.schema.clue import Clues
from foldwise.schema.result import Decision
from foldwise.schema.scene import Scene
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
