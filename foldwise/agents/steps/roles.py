"""The Protocols of the four roles that answer a puzzle about a stepped solid."""

from foldwise.agents.roles import Comparer, Perceiver, Renderer, ViewParser

__all__ = ["Comparer", "Perceiver", "Renderer", "ViewParser"]
