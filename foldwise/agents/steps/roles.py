"""One Protocol for each stage of the stepped-solid branch. Any object with the method can take the role."""

from typing import Protocol, runtime_checkable

from foldwise.schema.candidate import Finding
from foldwise.schema.case import Case
from foldwise.schema.steps import Percept, Shape, Target, ViewRequest

__all__ = ["Comparer", "Perceiver", "Renderer", "ViewParser"]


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
