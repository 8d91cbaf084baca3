"""The verify node. It is also compiled by itself, so that a trainer can score a checklist on any saved state."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime
from pydantic import ValidationError
from typing_extensions import TypedDict

from foldwise.graph.calling import call
from foldwise.graph.context import Context, context_of
from foldwise.graph.findings import record
from foldwise.graph.state import TRACE_POLICY, Json, State, case_for_call, update
from foldwise.prompts.templates import templates
from foldwise.schema.case import Case
from foldwise.schema.checklist import Question
from foldwise.schema.reason import Reason


class Verified(TypedDict):
    candidates: dict[str, Json]
    checklist: list[Json]
    """The questions that were put: the well-formed new ones."""
    asked: list[Json]
    round: int
    progress: bool
    notes: list[str]
    usage: dict[str, int]
    failures: list[Json]


def parse_questions(items: Iterable[Any]) -> list[Question]:
    """Those items that have the fields of a question."""
    questions = []
    for item in items:
        with suppress(ValidationError):
            questions.append(Question.model_validate(item))
    return questions


def screen(case: Case, questions: Iterable[Question]) -> list[Question]:
    """The questions worth putting: each once, not asked before, with slots that the clues can fill."""
    asked = set(case.asked)
    return [q for q in dict.fromkeys(questions) if q not in asked and _well_formed(case, q)]


def _well_formed(case: Case, question: Question) -> bool:
    template = templates().get(question.template)
    if template is None or question.option not in case.remaining:
        return False
    others = set(case.clues.options if case.clues else case.candidates) - {question.option}
    if question.other not in (others if template.compares else {None}):
        return False
    if case.clues is None:
        return question.face != question.neighbour
    faces = case.clues.options.get(question.option, [])
    return any(face.name == question.face and question.neighbour in face.edges for face in faces)


def _unguided(case: Case, context: Context) -> bool:
    """An empty checklist removes nothing, except in the ablation that has none."""
    return context.ablates("no_checklist", handed_over=case.prior is not None)


def verify(state: State, runtime: Runtime[Context]) -> State:
    case = case_for_call(state)
    return put_checklist(case, screen(case, parse_questions(state.get("checklist") or ())), context_of(runtime))


def put_checklist(case: Case, checklist: list[Question], context: Context) -> State:
    """The node's work, on questions that have been screened."""
    struck, failures = False, len(case.failures)
    if checklist or _unguided(case, context):
        findings, engine = call("verifier", case, context, list(checklist))
        struck = record(case, findings, "verify", engine)
        if len(case.failures) > failures:
            checklist = []
    elif context.names("verifier") and not case.asked:
        case.notes.append(Reason("verifier_idle"))
    case.asked += checklist
    case.round += 1
    return {
        **update(case, "candidates", "asked", "round"),
        "checklist": [question.model_dump() for question in checklist],
        "progress": struck or bool(checklist),
    }


verify_graph = (
    StateGraph(State, context_schema=Context, output_schema=Verified)
    .add_node(verify, trace_policy=TRACE_POLICY)
    .add_edge(START, "verify")
    .compile(name="verify", checkpointer=False)
)
