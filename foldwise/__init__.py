"""Foldwise answers spatial picture puzzles and shows why. Start at `foldwise.graph.graph`."""

from typing import TYPE_CHECKING

from foldwise.schema.errors import ConfigurationError, FoldwiseError, PuzzleError

if TYPE_CHECKING:
    from foldwise.schema.puzzle import Puzzle

__all__ = ["ConfigurationError", "FoldwiseError", "Puzzle", "PuzzleError"]


def __getattr__(name: str) -> object:
    # Lazy, so that `foldwise --help` does not wait for pydantic.
    if name == "Puzzle":
        from foldwise.schema.puzzle import Puzzle

        return Puzzle
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
