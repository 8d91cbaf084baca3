"""The conditional edges."""

from typing import Literal

from langgraph.runtime import Runtime

from foldwise.graph.context import Context, context_of
from foldwise.graph.state import State
from foldwise.schema.goal import Goal

_LOOP_ROLES = ("clue_analyst", "checklist_writer", "verifier")


def after_read(state: State) -> Literal["parse_view", "infer_topology", "fuse"]:
    task = (state["scene"] or {}).get("task")
    if task == "steps":
        return "parse_view"
    return "infer_topology" if state["candidates"] or task == "lone_net" else "fuse"


def after_topology(state: State) -> Literal["filter_textures", "fuse"]:
    return "filter_textures" if state["candidates"] else "fuse"


def after_filters(state: State, runtime: Runtime[Context]) -> Literal["analyze_clues", "confirm"]:
    """A role that the user named gets its turn, even where the filters have left it little to do."""
    named = any(map(context_of(runtime).names, _LOOP_ROLES))
    return "analyze_clues" if _remaining(state) and (named or not goal_met(state)) else "confirm"


def after_verify(state: State, runtime: Runtime[Context]) -> Literal["analyze_clues", "confirm"]:
    again = state["progress"] and state["round"] < context_of(runtime).max_rounds and not goal_met(state)
    return "analyze_clues" if again else "confirm"


def goal_met(state: State) -> bool:
    goal, remaining, total = Goal.model_validate(state["goal"]), _remaining(state), len(state["candidates"])
    if total == 1 or goal.count is None or goal.figure_choices:
        return remaining == 0
    if goal.polarity == "cannot":
        return total - remaining >= goal.count
    return remaining <= goal.count


def _remaining(state: State) -> int:
    return sum(candidate["status"] != "refuted" for candidate in state["candidates"].values())
