"""A hash of a net's structure that is the same however the net is turned, mirrored or numbered."""

import hashlib
from collections.abc import Sequence
from itertools import combinations

import networkx as nx
import numpy as np

from foldwise.schema.errors import needs_extra

_SAME_POINT = 0.2
"""In shortest sides: above the error of a fitted drawing, and well below the distance between two corners."""
_CORNER = -1


def face_corner_graph(polygons: Sequence[np.ndarray], colours: Sequence[int]) -> nx.Graph:
    """Complex polygons as a node for each face and each corner, with edges along the sides and from face to corner.

    Faces alone are not enough: the 11 cube nets have only 5 different face graphs.
    """
    near = _SAME_POINT * min(abs(polygon - np.roll(polygon, 1)).min() for polygon in polygons)
    corners = nx.utils.UnionFind()
    for (f, first), (g, second) in combinations(enumerate(polygons), 2):
        shared = np.argwhere(abs(first[:, None] - second) < near)
        if len(shared) == 2:  # A fold. Faces that only touch are not joined.
            for k, j in shared:
                corners.union((f, int(k)), (g, int(j)))
    graph = nx.Graph()
    for f, polygon in enumerate(polygons):
        ring = [corners[f, k] for k in range(len(polygon))]
        graph.add_node(f, colour=colours[f])
        graph.add_nodes_from(ring, colour=_CORNER)
        graph.add_edges_from((f, corner) for corner in ring)
        nx.add_cycle(graph, ring)
    return graph


def canonical_hash(graph: nx.Graph) -> str:
    """Equal for two graphs just when they are isomorphic with their nodes' `colour`."""
    with needs_extra("models"):
        import pynauty

    graph = nx.convert_node_labels_to_integers(graph)
    colour_of = nx.get_node_attributes(graph, "colour")
    classes = {c: {node for node in graph if colour_of[node] == c} for c in sorted(set(colour_of.values()))}
    coloured = pynauty.Graph(len(graph), adjacency_dict=nx.to_dict_of_lists(graph), vertex_coloring=[*classes.values()])
    # The certificate leaves the colouring out.
    sizes = repr([(colour, len(nodes)) for colour, nodes in classes.items()])
    return hashlib.sha256(sizes.encode() + pynauty.certificate(coloured)).hexdigest()[:16]
