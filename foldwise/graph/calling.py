"""What every node does around a role: find its implementation, call it, and check what it returns."""

from collections.abc import Callable
from functools import cache
from types import UnionType
from typing import Any, get_args

from langgraph.runtime import Runtime
from pydantic import TypeAdapter, ValidationError

from foldwise.agents.resolving import engine_of
from foldwise.agents.roles import ROLES
from foldwise.agents.watching import current_watch
from foldwise.graph.context import Context, context_of
from foldwise.graph.findings import record
from foldwise.graph.state import State, case_for_call, update
from foldwise.schema.candidate import copies
from foldwise.schema.case import Case
from foldwise.schema.errors import ConfigurationError, ModelError
from foldwise.schema.reason import Reason
from foldwise.schema.result import Failure
from foldwise.schema.sharing import editable


def call(role: str, case: Case, context: Context, *arguments: Any) -> tuple[Any, str]:
    """What the role returns, or None if it could not act, and the engine that it belongs to."""
    implementation = context.implementation(role, handed_over=case.prior is not None)
    engine = engine_of(implementation)
    if engine != "geometry" and case.scene:
        case.scene = editable(case.scene)
    if (watch := current_watch()) is None:
        return _act(role, implementation, engine, case, arguments), engine
    with watch.turn(role, engine, case, arguments) as turn:
        turn.word = _act(role, implementation, engine, case, arguments)
    return turn.word, engine


def _act(role: str, implementation: Any, engine: str, case: Case, arguments: tuple[Any, ...]) -> Any:
    method = ROLES[role].method
    if engine == "geometry" and case.scene is None and role not in ("reader", "fuser"):
        case.notes.append(Reason("geometry_absent", stage=method))
        return None
    given = (case, *arguments) if "case" in ROLES[role].hints else arguments
    standing = case.candidates if engine == "geometry" else copies(case.candidates)
    try:
        return attempt(method, case, lambda: _checked(role, getattr(implementation, method)(*given)), engine)
    finally:
        case.candidates = standing  # Only findings change an option.


def _checked(role: str, word: Any) -> Any:
    """What the role returned, as its type. A plug-in may give dicts in place of the types."""
    try:
        return _adapter(role).validate_python(word)
    except ValidationError as error:
        fault, wanted = error.errors()[0], _described(ROLES[role].hints["return"])
        where = "".join(f"{part}: " for part in fault["loc"][-1:] if isinstance(part, str))
        raise ConfigurationError(
            f"{ROLES[role].method} must return {wanted}, and gave {word!r:.80} ({where}{fault['msg']})"
        ) from error


@cache
def _adapter(role: str) -> TypeAdapter[Any]:
    return TypeAdapter(ROLES[role].accepts or ROLES[role].hints["return"] | None)


def _described(kind: Any) -> str:
    if isinstance(kind, UnionType):
        return " or ".join(map(_described, get_args(kind)))
    name = "sentence" if kind is str else " of ".join(part.__name__ for part in (kind, *get_args(kind)[-1:]))
    return name if name.endswith("s") else f"a {name}"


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


def judging(role: str, *, proves: bool = False) -> tuple[str, Any]:
    """The name and the whole node for a role that returns findings."""

    def node(state: State, runtime: Runtime[Context]) -> State:
        case = case_for_call(state)
        findings, engine = call(role, case, context_of(runtime))
        record(case, findings, ROLES[role].method, engine, proves=proves)
        return update(case, "candidates")

    return ROLES[role].method, node
