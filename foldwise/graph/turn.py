"""What every node does around a role: build its case, find who plays it, and call it."""

from typing import Any

from langgraph.runtime import Runtime

from foldwise.agents.lookup import ROLES, engine_of
from foldwise.graph.context import Context, context_of
from foldwise.graph.findings import record
from foldwise.graph.state import State, case_of, update
from foldwise.schema.case import Case


def play(role: str, case: Case, context: Context, *arguments: Any) -> tuple[Any, str]:
    """What the role returns, or None if it could not act, and the engine that it belongs to."""
    player = context.player(role, handed_over=case.prior is not None)
    standing = {label: candidate.model_copy() for label, candidate in case.candidates.items()}
    try:
        return getattr(player, ROLES[role].method)(case, *arguments), engine_of(player)
    finally:
        case.candidates = standing  # Only findings change an option.


def judge(role: str, state: State, runtime: Runtime[Context], *, proves: bool = False) -> State:
    """The whole node for a role that returns findings."""
    case = case_of(state)
    findings, engine = play(role, case, context_of(runtime))
    record(case, findings, ROLES[role].method, engine, proves=proves)
    return update(case, "candidates")
