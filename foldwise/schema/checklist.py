"""Verification questions."""

from pydantic import BaseModel, ConfigDict


class Question(BaseModel):
    """A template of `prompts/templates.toml` with its slots filled. A checklist is a list of these."""

    model_config = ConfigDict(frozen=True)

    template: str
    option: str
    face: str
    """A `FaceClue.name` of that option."""
    neighbour: str
    """The face across the shared edge in question."""
    other: str | None = None
    """The second option of a comparison."""
