"""The graph: `graph.invoke(sample, context=Context(...))`."""

from foldwise.agents.model.settings import ChatSettings
from foldwise.graph.build import build_graph, graph
from foldwise.graph.context import Context
from foldwise.graph.verify import verify_graph

__all__ = ["ChatSettings", "Context", "build_graph", "graph", "verify_graph"]
