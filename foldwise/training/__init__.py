"""Training the learned roles. The names here are the checklist policy's environment, for use with any trainer."""

from typing import TYPE_CHECKING

from foldwise.tools.lazy import lazy_names

if TYPE_CHECKING:
    from foldwise.training.collection import collect_states
    from foldwise.training.environment import Environment
    from foldwise.training.fallible import FallibleVerifier
    from foldwise.training.recipe import Data
    from foldwise.training.rewards import Weights

__all__ = ["Data", "Environment", "FallibleVerifier", "Weights", "collect_states"]

_HOMES = dict(zip(__all__, ("recipe", "environment", "fallible", "rewards", "collection"), strict=True))
__getattr__ = lazy_names(__name__, **_HOMES)  # So that a command's --help does not wait for the graph.
