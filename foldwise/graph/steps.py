"""The branch for stepped solids: parse_view, perceive, render, compare. A node with nothing to work on passes."""

from langgraph.runtime import Runtime

from foldwise.agents.steps.audit import doubts
from foldwise.graph.builder import PuzzleBuilder
from foldwise.graph.calling import play
from foldwise.graph.context import Context, context_of
from foldwise.graph.findings import record
from foldwise.graph.returns import checked
from foldwise.graph.routing import after_proof
from foldwise.graph.state import State, case_of, update
from foldwise.schema.reason import Reason, together
from foldwise.schema.steps import Percept, StepsWork


def add_steps_branch(builder: PuzzleBuilder) -> None:
    builder.add_sequence([parse_view, perceive, render, compare])
    builder.add_router("compare", after_proof)


def parse_view(state: State, runtime: Runtime[Context]) -> State:
    case = case_of(state)
    request, _ = play("view_parser", case, context_of(runtime))
    case.steps, case.cause = StepsWork(request=request), None
    if request is None or not request.views:
        case.cause = (request and request.doubt) or Reason("no_view_found")
    return update(case, "steps", "cause")


def perceive(state: State, runtime: Runtime[Context]) -> State:
    case = case_of(state)
    work = case.steps = case.steps or StepsWork()
    seen, _ = play("perceiver", case, context_of(runtime))
    work.percept = seen if isinstance(seen, Percept) else Percept(shape=seen)
    if work.percept.shape is None:
        case.cause = work.percept.doubt or Reason("nothing_perceived")
    return update(case, "steps", "cause")


def render(state: State, runtime: Runtime[Context]) -> State:
    case = case_of(state)
    work = case.steps
    if work is None or work.shape is None or work.request is None or not work.request.views:
        return {}
    # The renderer needs no case, so it is not called through `play`.
    word = context_of(runtime).player("renderer").render(work.shape.model_copy(deep=True), work.request.model_copy())
    work.targets = checked("renderer", word)
    if not work.targets:
        case.cause = Reason("empty_view")
    return update(case, "steps", "cause")


def compare(state: State, runtime: Runtime[Context]) -> State:
    case, context = case_of(state), context_of(runtime)
    if case.steps is None or case.scene is None or not case.steps.targets:
        return {}
    found = doubts(case, own_parser=not context.names("view_parser"), own_renderer=not context.names("renderer"))
    findings, engine = play("comparer", case, context, case.steps.targets)
    record(case, findings, "compare", engine, proves=True)
    case.scene.doubt = together(case.scene.doubt, *found)
    return update(case, "candidates", "scene")
