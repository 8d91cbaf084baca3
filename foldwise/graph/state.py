"""The graph's input, state and output. The state is plain JSON: a `Case`, field by field, and the result."""

from typing import Any, cast

from langgraph.types import TracePolicy
from typing_extensions import TypedDict

from foldwise.agents.families.family import Workings
from foldwise.schema.case import Case
from foldwise.schema.errors import ConfigurationError
from foldwise.schema.sharing import shared_scene

FORMAT = 1
"""The version of the state's layout, which checkpoints store."""

Json = dict[str, Any]
_CASE_FIELDS = tuple(Case.model_fields)


class Sample(TypedDict, total=False):
    """Callers give pictures as paths, bytes, data URLs or PIL images. Nodes see their digests."""

    image: str | None
    reference: str | None
    options: dict[str, str]
    question: str
    choices: dict[str, str]
    lines: list[Json]
    """The text printed on `image`, where it was read beforehand: each line's `text` and `box`."""


class Output(TypedDict, total=False):
    """The fields of `schema.result.Result`."""

    answer: str | None
    status: str
    confidence: float
    verdicts: dict[str, Json]
    rationale: str
    engine: str
    rounds: int
    notes: list[str]
    usage: dict[str, int]
    failures: list[Json]
    reasons: Json
    """The code and parameters behind each text at this level: `rationale`, `notes` and, in the state, `cause`."""


class Plan(TypedDict):
    """What the context means for the routing of this pass. Hybrid has two passes."""

    engine: str
    retrieval: bool
    clues: bool
    checklist: bool
    always_loop: bool
    """The user named a role of the loop, so it gets its turn even where the filters have met the goal."""
    last_round: int
    confirm: bool


class State(Sample, Output, Workings, total=False):
    format: int
    plan: Plan
    pictures: Json
    goal: Json
    scene: Json | None
    cause: str | None
    exemplars: dict[str, Json]
    rules: list[Json]
    topology: dict[str, Json]
    exact_topology: bool
    candidates: dict[str, Json]
    prior: dict[str, Json] | None
    clues: Json | None
    checklist: list[Json]
    asked: list[Json]
    round: int
    progress: bool
    """Whether the last round struck something or asked something new."""


def remaining(state: State) -> list[str]:
    return [label for label, candidate in state["candidates"].items() if candidate["status"] != "refuted"]


def _in_brief(state: State) -> Json:
    return {"round": state.get("round"), "remaining": remaining(state)} if "candidates" in state else dict(state)


TRACE_POLICY = TracePolicy(process_inputs=_in_brief)
"""A node's input is the outputs before it, so a trace shows only where the elimination stands."""


def case_of(state: State) -> Case:
    """A fresh copy for a role, so nothing that it changes reaches the state unless a node writes it back."""
    if state.get("format", FORMAT) > FORMAT:
        raise ConfigurationError(
            f"this state has format {state['format']}, and this Foldwise reads up to {FORMAT}: upgrade to resume it"
        )
    return Case.model_validate(state)


def case_for_call(state: State) -> Case:
    """As `case_of`, for a node that edits no scene itself. `call` copies the scene for any role but geometry's.

    It is not for a family's own stages, which add their doubts to the scene.
    """
    scene = state.get("scene")
    return case_of(cast(State, {**state, "scene": shared_scene(scene)}) if isinstance(scene, dict) else state)


def update(case: Case, *fields: str) -> State:
    """Those fields as a state update, with what any role may add to: notes, usage and failures, unless empty."""
    case.notes = list(dict.fromkeys(case.notes))
    added = ("notes", "usage", "failures") if case.notes or case.failures or any(vars(case.usage).values()) else ()
    cause = ("cause",) if case.cause else ()  # It shares `reasons` with the notes, so they are written together.
    return cast(State, case.model_dump(mode="json", include={*fields, *added, *cause, "reasons"}))


def state_of(case: Case) -> State:
    """A whole state, for example to invoke `verify_graph` on."""
    return {"format": FORMAT, **update(case, *_CASE_FIELDS)}
