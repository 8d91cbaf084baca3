"""The wiring."""

from typing import Any

from langgraph.graph import END, START

from foldwise.graph import branch, model_nodes, nodes, routing
from foldwise.graph.builder import PuzzleBuilder
from foldwise.graph.calling import judging
from foldwise.graph.context import Context
from foldwise.graph.intake import PuzzleGraph
from foldwise.graph.state import Output, Sample, State
from foldwise.graph.verify import verify


def build_graph(**options: Any) -> PuzzleGraph:
    """A new graph. The options are those of `StateGraph.compile`, such as `checkpointer` and `interrupt_after`."""
    builder = PuzzleBuilder(State, context_schema=Context, input_schema=Sample, output_schema=Output)
    for node in (nodes.read, model_nodes.hand_over, nodes.analyze_clues, nodes.fuse):
        builder.add_node(node)
    builder.add_node(*judging("confirmer", proves=True))
    builder.add_sequence([model_nodes.retrieve_exemplar, model_nodes.retrieve_rules, nodes.infer_topology])
    builder.add_sequence([judging("texture_filter"), judging("topology_filter")])
    builder.add_sequence([nodes.write_checklist, verify])
    builder.add_sequence([*map(branch.preparing, branch.STAGES), branch.compare])

    builder.add_edge(START, "read")
    builder.add_router("read", routing.after_read)
    builder.add_router("hand_over", routing.after_hand_over)
    builder.add_router("infer_topology", routing.after_topology)
    builder.add_router("filter_topology", routing.after_filters)
    builder.add_router("analyze_clues", routing.after_clues)
    builder.add_router("verify", routing.after_verify)
    builder.add_router("confirm", routing.after_proof)
    builder.add_router("compare", routing.after_proof)
    builder.add_edge("fuse", END)
    return builder.compile(**options)


graph = build_graph()
