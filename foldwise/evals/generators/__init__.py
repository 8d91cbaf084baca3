"""Puzzles with proved keys. `make_item` gives one in memory; `sets.write_set` puts many in a folder."""

from foldwise.evals.generators.custom import custom_item
from foldwise.evals.generators.families import make_item
from foldwise.evals.generators.habits import HABITS
from foldwise.evals.generators.item import Item
from foldwise.evals.generators.settings import Settings

__all__ = ["HABITS", "Item", "Settings", "custom_item", "make_item"]
