"""Foldwise answers spatial picture puzzles and shows why. Start at `foldwise.graph.graph`."""

from foldwise.schema.errors import ConfigurationError, FoldwiseError, PuzzleError

__all__ = ["ConfigurationError", "FoldwiseError", "PuzzleError"]
