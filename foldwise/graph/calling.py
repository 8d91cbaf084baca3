"""What every node does around a role: build its case, find who plays it, and call it."""

from collections.abc import Callable
from typing import Any

from langgraph.runtime import Runtime

from foldwise.agents.lookup import ROLES, engine_of
from foldwise.graph.context import Context, context_of
from foldwise.graph.findings import record
from foldwise.graph.returns import checked
from foldwise.graph.state import State, case_of, update
from foldwise.schema.case import Case
from foldwise.schema.errors import ModelError
from foldwise.schema.reason import Reason
from foldwise.schema.result import Failure


def play(role: str, case: Case, context: Context, *arguments: Any) -> tuple[Any, str]:
    """What the role returns, or None if it could not act, and the engine that it belongs to."""
    player = context.player(role, handed_over=case.prior is not None)
    engine, method = engine_of(player), ROLES[role].method
    if engine == "geometry" and case.scene is None and role not in ("reader", "fuser"):
        case.notes.append(Reason("geometry_absent", stage=method))
        return None, engine
    standing = {label: candidate.model_copy() for label, candidate in case.candidates.items()}
    try:
        return attempt(method, case, lambda: checked(role, getattr(player, method)(case, *arguments)), engine), engine
    finally:
        case.candidates = standing  # Only findings change an option.


def attempt(stage: str, case: Case, action: Callable[[], Any], engine: str = "model") -> Any:
    """A failed model call becomes a `Failure` on the case, and None."""
    if engine == "model" and _hopeless(case):
        case.notes.append(Reason("calls_skipped"))
        return None
    try:
        return action()
    except ModelError as error:
        case.failures.append(Failure.model_validate({"stage": stage, "kind": error.kind, "message": error.message}))
        case.notes.append(Reason("call_failed", stage=stage, message=error.message.rstrip(".")))
        return None


def _hopeless(case: Case) -> bool:
    """A server that is down, or a wrong key, should not cost a round of retries at every stage."""
    kinds = [failure.kind for failure in case.failures]
    return "call_limit" in kinds or sum(kind in ("timeout", "unavailable", "rejected") for kind in kinds) >= 2


def judge(role: str, state: State, runtime: Runtime[Context], *, proves: bool = False) -> State:
    """The whole node for a role that returns findings."""
    case = case_of(state)
    findings, engine = play(role, case, context_of(runtime))
    record(case, findings, ROLES[role].method, engine, proves=proves)
    return update(case, "candidates")
