"""The graph inside other programs: as a node of someone's graph, and as a tool."""

from collections.abc import Mapping
from dataclasses import is_dataclass
from typing import Any
from uuid import UUID

from langchain_core.runnables import RunnableConfig, ensure_config
from pydantic import BaseModel, ConfigDict, Field

from foldwise.graph.state import Sample
from foldwise.schema.errors import PuzzleError
from foldwise.schema.puzzle import PictureField

TOOL_DESCRIPTION = (
    "Answer a spatial picture puzzle, such as which cube a net folds into. Give the whole page as `image`, or separate "
    "pictures as `reference` and `options`. Returns the `answer`, a `rationale` and a `status`: `solved` is proved, "
    "`uncertain` is a best guess, and `unanswered` has no answer."
)


class ToolArguments(BaseModel):
    """A picture puzzle: either `image`, or `options` with or without `reference`."""

    model_config = ConfigDict(extra="forbid", title="Sample", defer_build=True)

    image: PictureField | None = Field(None, description="The path or data URL of a picture of the whole puzzle.")
    reference: PictureField | None = Field(None, description="The figure that separate options are compared with.")
    options: list[PictureField] | dict[str, PictureField] | None = Field(
        None, description="A picture of each option. A list is labelled A, B, ..."
    )
    question: str | None = Field(None, description="The puzzle's question, word for word.")
    choices: list[str] | dict[str, str] | None = Field(None, description="Choices in words, if there are any.")


def is_nested(config: RunnableConfig | None) -> bool:
    """Whether a node of another graph is running. A config of the caller's own may hide the one that it inherits."""
    return any("langgraph_node" in (given.get("metadata") or ()) for given in (config or {}, ensure_config()))


def sample_in(state: Any) -> Any:
    """LangGraph hands a node the parent's whole state, which on a second turn holds the last result too."""
    if isinstance(state, BaseModel) or is_dataclass(state):
        state = {key: getattr(state, key) for key in (*Sample.__annotations__, "id") if hasattr(state, key)}
    if not isinstance(state, Mapping):
        return state
    sample = {key: state[key] for key in Sample.__annotations__ if not _is_blank(state.get(key))}
    if "image" in sample and (sample.get("options") or "reference" in sample):
        raise PuzzleError(
            "the state holds both 'image' and 'options' or 'reference'. A thread keeps the keys of its earlier turns: "
            "set those that this puzzle does not use to None"
        )
    return sample | ({"id": str(state["id"])} if isinstance(state.get("id"), str | int | UUID) else {})


def _is_blank(value: Any) -> bool:
    """An empty string is the usual default of a field that holds nothing yet."""
    return value is None or (isinstance(value, str) and not value)
