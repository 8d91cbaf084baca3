"""Training the learned roles. The names here, for any trainer, are the policy's environment and a reward."""

from typing import TYPE_CHECKING

from foldwise.tools.lazy import lazy_names

if TYPE_CHECKING:
    from foldwise.training.answers import answer_reward
    from foldwise.training.collection import collect_states
    from foldwise.training.environment import Environment
    from foldwise.training.fallible import FallibleVerifier
    from foldwise.training.recipe import Data
    from foldwise.training.rewards import Weights

__all__ = ["Data", "Environment", "FallibleVerifier", "Weights", "answer_reward", "collect_states"]

_HOMES = dict(zip(__all__, ("recipe", "environment", "fallible", "rewards", "answers", "collection"), strict=True))
__getattr__ = lazy_names(__name__, **_HOMES)  # So that a command's --help does not wait for the graph.
