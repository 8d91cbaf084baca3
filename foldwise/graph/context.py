"""The settings of a run. Unlike the state they are neither checkpointed nor traced, so they may hold objects."""

from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from langgraph.runtime import Runtime

from foldwise.agents import lookup
from foldwise.schema.errors import ConfigurationError
from foldwise.schema.goal import Polarity

Engine = Literal["geometry", "model", "hybrid"]


@dataclass(frozen=True, kw_only=True)
class Context:
    engine: Engine | None = None
    model: Any = None
    reader: Any = None
    topology: Any = None
    texture_filter: Any = None
    topology_filter: Any = None
    clue_analyst: Any = None
    checklist_writer: Any = None
    verifier: Any = None
    confirmer: Any = None
    fuser: Any = None
    view_parser: Any = None
    perceiver: Any = None
    renderer: Any = None
    comparer: Any = None
    policy: Any = None
    polarity: Polarity | None = None
    inside: bool | None = None
    max_rounds: int = 3

    def __post_init__(self) -> None:
        if self.model is not None or self.policy is not None or self.engine not in (None, "geometry"):
            raise ConfigurationError("only the geometry engine is available")

    def names(self, role: str) -> bool:
        return getattr(self, role) is not None

    def player(self, role: str, handed_over: bool = False) -> Any:
        spec = getattr(self, role)
        if spec is None:
            return lookup.geometric(role)
        return lookup.as_player(role, lookup.load_plugin(role, spec) if isinstance(spec, str) else spec)


@cache
def _default() -> Context:
    return Context()


def context_of(runtime: Runtime[Context]) -> Context:
    """A parent graph's own context, or none at all, means the defaults."""
    return runtime.context if isinstance(runtime.context, Context) else _default()
