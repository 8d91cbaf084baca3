"""The conditional edges."""

from typing import Literal

from langgraph.runtime import Runtime

from foldwise.agents.decision import decide
from foldwise.graph.context import Context, context_of
from foldwise.graph.state import State, case_of
from foldwise.schema.goal import Goal

Folding = Literal["retrieve_exemplar", "infer_topology"]
Round = Literal["analyze_clues", "write_checklist", "verify", "confirm", "fuse"]

_LOOP_ROLES = ("clue_analyst", "checklist_writer", "verifier")


def after_read(state: State, runtime: Runtime[Context]) -> Literal[Folding, "parse_view", "hand_over", "fuse"]:
    context, task = context_of(runtime), _task(state)
    engine = context.resolved_engine
    if engine == "model" or (engine == "hybrid" and not state["candidates"] and (state["cause"] or state["question"])):
        return "hand_over"
    if task == "steps":
        return "parse_view"
    return _fold(state, context) if state["candidates"] or task == "lone_net" else "fuse"


def after_hand_over(
    state: State, runtime: Runtime[Context]
) -> Literal[Folding, "parse_view", "filter_textures", "fuse"]:
    """A question that is not about folding and matching goes straight to the fuser, which then sees the pictures."""
    if _task(state) == "steps":
        return "parse_view"
    if not state["candidates"] or state["goal"]["unsupported"]:
        return "fuse"
    return "filter_textures" if state["topology"] else _fold(state, context_of(runtime))


def after_topology(state: State) -> Literal["filter_textures", "fuse"]:
    return "filter_textures" if state["candidates"] else "fuse"


def after_filters(state: State, runtime: Runtime[Context]) -> Round:
    """A role that the user named gets its turn, even where the filters have left it little to do."""
    context = context_of(runtime)
    wanted = any(map(context.names, _LOOP_ROLES)) or not goal_met(state)
    return _new_round(state, context) if _remaining(state) and wanted else _leave(state, context)


def after_clues(state: State, runtime: Runtime[Context]) -> Literal["write_checklist", "verify"]:
    return "verify" if context_of(runtime).ablates("no_checklist", _handed_over(state)) else "write_checklist"


def after_verify(state: State, runtime: Runtime[Context]) -> Round:
    """Each pass has its own round limit: `rounds` holds those that were spent before the hand-over."""
    context = context_of(runtime)
    again = state["progress"] and state["round"] - state["rounds"] < context.max_rounds and not goal_met(state)
    return _new_round(state, context) if again else _leave(state, context)


def after_proof(state: State, runtime: Runtime[Context]) -> Literal["hand_over", "fuse"]:
    hybrid = context_of(runtime).resolved_engine == "hybrid" and not _handed_over(state)
    return "hand_over" if hybrid and decide(case_of(state)).status != "solved" else "fuse"


def goal_met(state: State) -> bool:
    goal, remaining, total = Goal.model_validate(state["goal"]), _remaining(state), len(state["candidates"])
    if total == 1 or goal.count is None or goal.figure_choices:
        return remaining == 0
    if goal.polarity == "cannot":
        return total - remaining >= goal.count
    return remaining <= goal.count


def _fold(state: State, context: Context) -> Folding:
    """Retrieval runs when a model will read it."""
    handed_over = _handed_over(state)
    wanted = context.engine_for("topology", handed_over) == "model" and not context.ablates("no_retrieval", handed_over)
    return "retrieve_exemplar" if wanted else "infer_topology"


def _new_round(state: State, context: Context) -> Round:
    if not context.ablates("no_clues", _handed_over(state)):
        return "analyze_clues"
    return "verify" if context.ablates("no_checklist", _handed_over(state)) else "write_checklist"


def _leave(state: State, context: Context) -> Round:
    """The paper has no confirmation, and under hybrid it has been done."""
    named = context.names("confirmer") and not state["prior"]
    return "confirm" if named or not _handed_over(state) else "fuse"


def _task(state: State) -> str | None:
    return (state["scene"] or {}).get("task")


def _handed_over(state: State) -> bool:
    return state["prior"] is not None


def _remaining(state: State) -> int:
    return sum(candidate["status"] != "refuted" for candidate in state["candidates"].values())
