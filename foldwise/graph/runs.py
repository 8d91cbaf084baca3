"""Runs that keep more than the result, for reports, the local page and training. Not public."""

from dataclasses import dataclass
from typing import Any

from langchain_core.runnables import RunnableConfig

from foldwise.graph.build import graph
from foldwise.graph.context import Context
from foldwise.graph.intake import admit
from foldwise.graph.state import Output, State, case_of
from foldwise.schema.case import Case
from foldwise.tools.vision.store import Picture


@dataclass(frozen=True)
class Run:
    """The digests in `state` and `case` can be looked up for as long as this is alive."""

    state: State
    pictures: list[Picture]

    @property
    def case(self) -> Case:
        return case_of(self.state)

    @property
    def result(self) -> dict[str, Any]:
        """What `graph.invoke` returns."""
        return {key: self.state[key] for key in Output.__annotations__}  # type: ignore[literal-required]


def solve(sample: Any, context: Context | None = None, config: RunnableConfig | None = None, **options: Any) -> Run:
    admitted = admit(sample)
    state: Any = graph.invoke(admitted, config, context=context, output_keys=graph.stream_channels, **options)
    state.pop("__interrupt__", None)
    return Run(state, admitted.held)


def until_checklist(sample: Any, context: Context | None = None) -> Run | None:
    """The run as it stands before the first `write_checklist`; None if it ends without one."""
    run = solve(sample, context, interrupt_before=["write_checklist"])
    return None if run.state["rationale"] else run
