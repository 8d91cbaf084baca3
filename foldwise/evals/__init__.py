"""Puzzle generators, data set formats, and the evaluation of any method on them."""

from typing import TYPE_CHECKING

from foldwise.tools.lazy import lazy_names

if TYPE_CHECKING:
    from foldwise.evals.comparison import compare
    from foldwise.evals.methods.method import Method
    from foldwise.evals.runner import Options, evaluate
    from foldwise.evals.verifiers.run import compare_verifiers

__all__ = ["Method", "Options", "compare", "compare_verifiers", "evaluate"]

# So that a worker which only draws puzzles never loads them.
__getattr__ = lazy_names(
    __name__,
    Method="methods.method",
    Options="runner",
    compare="comparison",
    evaluate="runner",
    compare_verifiers="verifiers.run",
)
