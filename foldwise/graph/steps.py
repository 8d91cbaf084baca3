"""The branch for stepped solids: parse_view, perceive, render, compare. A node with nothing to work on passes."""

from typing import Any, TypeVar

from langgraph.runtime import Runtime
from pydantic import TypeAdapter, ValidationError

from foldwise.agents.steps.audit import doubts
from foldwise.graph.builder import PuzzleBuilder
from foldwise.graph.context import Context, context_of
from foldwise.graph.findings import record
from foldwise.graph.routing import after_proof
from foldwise.graph.state import State, case_of, update
from foldwise.graph.turn import play
from foldwise.schema.errors import ConfigurationError
from foldwise.schema.steps import Percept, Shape, StepsWork, Target, ViewRequest

Value = TypeVar("Value")

_REQUEST, _TARGETS = TypeAdapter(ViewRequest), TypeAdapter(list[Target])
_PERCEPT: TypeAdapter[Shape | Percept] = TypeAdapter(Shape | Percept)


def add_steps_branch(builder: PuzzleBuilder) -> None:
    builder.add_sequence([parse_view, perceive, render, compare])
    builder.add_router("compare", after_proof)


def parse_view(state: State, runtime: Runtime[Context]) -> State:
    case = case_of(state)
    word, _ = play("view_parser", case, context_of(runtime))
    request = None if word is None else _checked(_REQUEST, word, "parse_view must return a ViewRequest")
    case.steps, case.cause = StepsWork(request=request), None
    if request is None or not request.views:
        case.cause = (request and request.doubt) or "No view of the solid was found in the question."
    return update(case, "steps", "cause")


def perceive(state: State, runtime: Runtime[Context]) -> State:
    case = case_of(state)
    work = case.steps = case.steps or StepsWork()
    word, _ = play("perceiver", case, context_of(runtime))
    seen = Percept() if word is None else _checked(_PERCEPT, word, "perceive must return a Percept or a Shape")
    work.percept = Percept(shape=seen) if isinstance(seen, Shape) else seen
    if work.percept.shape is None:
        case.cause = work.percept.doubt or "The perceiver saw no stepped solid in the reference."
    return update(case, "steps", "cause")


def render(state: State, runtime: Runtime[Context]) -> State:
    case = case_of(state)
    work = case.steps
    if work is None or work.shape is None or work.request is None or not work.request.views:
        return {}
    # The renderer needs no case, so it is not called through `play`.
    word = context_of(runtime).player("renderer").render(work.shape.model_copy(deep=True), work.request.model_copy())
    work.targets = _checked(_TARGETS, word, "render must return a list of Target")
    if not work.targets:
        case.cause = "The view that the question asks for is empty."
    return update(case, "steps", "cause")


def compare(state: State, runtime: Runtime[Context]) -> State:
    case, context = case_of(state), context_of(runtime)
    if case.steps is None or case.scene is None or not case.steps.targets:
        return {}
    found = doubts(case, own_parser=not context.names("view_parser"), own_renderer=not context.names("renderer"))
    findings, engine = play("comparer", case, context, case.steps.targets)
    record(case, findings, "compare", engine, proves=True)
    known = case.scene.doubt or ""
    case.scene.doubt = " ".join([known, *(doubt for doubt in found if doubt not in known)]).strip() or None
    return update(case, "candidates", "scene")


def _checked(adapter: TypeAdapter[Value], word: Any, rule: str) -> Value:
    try:
        return adapter.validate_python(word)
    except ValidationError as error:
        raise ConfigurationError(f"{rule}, and gave {word!r:.80} ({error.errors()[0]['msg']})") from error
