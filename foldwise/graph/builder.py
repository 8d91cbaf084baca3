"""A `StateGraph` whose traces are brief, and whose compiled graph takes pictures."""

from collections.abc import Callable
from typing import Any, Self

from langchain_core.runnables import RunnableLambda
from langgraph.graph import StateGraph

from foldwise.graph.intake import PuzzleGraph
from foldwise.graph.state import TRACE_POLICY, State


class _Untraced(RunnableLambda[State, str]):
    """LangGraph gives a plain router a run of its own, which uploads the whole state and costs more than routing."""

    def invoke(self, input: State, config: Any = None, **options: Any) -> str:
        return self.func(input)  # type: ignore[call-arg, return-value]

    async def ainvoke(self, input: State, config: Any = None, **options: Any) -> str:
        return self.invoke(input)


class PuzzleBuilder(StateGraph[Any, Any, Any, Any]):
    """A subclass, so that `graph.builder.compile(checkpointer=...)` takes pictures too."""

    def add_node(self, *arguments: Any, **options: Any) -> Self:
        options.setdefault("trace_policy", TRACE_POLICY)
        return super().add_node(*arguments, **options)

    def add_sequence(self, nodes: Any) -> Self:
        return super().add_sequence(nodes)  # Its own signature rejects a list of nodes that take a runtime.

    def add_router(self, source: str, router: Callable[[State], str]) -> Self:
        """Conditional edges to the targets in the router's return type."""
        return self.add_conditional_edges(source, _Untraced(router))

    def compile(self, *arguments: Any, name: str | None = "foldwise", **options: Any) -> PuzzleGraph:  # type: ignore[override]
        compiled = super().compile(*arguments, name=name, **options)
        return PuzzleGraph(**{part: value for part, value in vars(compiled).items() if not part.startswith("_")})
