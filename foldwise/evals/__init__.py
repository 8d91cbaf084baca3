"""Puzzle generators, data set formats, and the evaluation of any method on them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from foldwise.evals.comparison import compare
    from foldwise.evals.methods.method import Method
    from foldwise.evals.runner import Options, evaluate

__all__ = ["Method", "Options", "compare", "evaluate"]

_HOMES = {"Method": "methods.method", "Options": "runner", "compare": "comparison", "evaluate": "runner"}


def __getattr__(name: str) -> Any:
    """On first use, so that a worker which only draws puzzles never loads them."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
