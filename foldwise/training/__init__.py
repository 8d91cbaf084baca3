"""Training the learned roles. The names here are the checklist policy's environment, for use with any trainer."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from foldwise.training.collection import collect_states
    from foldwise.training.environment import Environment
    from foldwise.training.fallible import FallibleVerifier
    from foldwise.training.recipe import Data
    from foldwise.training.rewards import Weights

__all__ = ["Data", "Environment", "FallibleVerifier", "Weights", "collect_states"]

_HOMES = dict(zip(__all__, ("recipe", "environment", "fallible", "rewards", "collection"), strict=True))


def __getattr__(name: str) -> object:
    # Lazy, so that a command's --help does not wait for the graph.
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
