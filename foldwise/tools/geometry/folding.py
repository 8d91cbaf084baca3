"""Folding: roll a solid over flat polygons, and see which of its faces lands on each."""

from collections.abc import Iterable, Sequence

import networkx as nx
import numpy as np

from foldwise.tools.geometry.mesh import Side, Solid, across
from foldwise.tools.geometry.tolerances import EXACT


def squares(cells: Iterable[tuple[int, int]]) -> list[np.ndarray]:
    """Unit squares at the grid cells (x, y)."""
    return [complex(x, y) + np.array([0, 1, 1 + 1j, 1j]) for x, y in cells]


def net_graph(polygons: Sequence[np.ndarray]) -> nx.Graph:
    """Anticlockwise complex polygons as nodes, joined where two share a whole side.

    Nodes hold `corners`. Edges hold `sides`: for each of the two polygons, the position of the shared side in it.
    """
    graph = nx.Graph()
    graph.add_nodes_from((index, {"corners": corners}) for index, corners in enumerate(polygons))
    starts: dict[tuple[complex, complex], tuple[int, int]] = {}
    for index, corners in enumerate(polygons):
        points = (np.round(corners / EXACT + 0.123 + 0.123j)).tolist()  # The offset keeps halves off the rounding edge.
        for k, (start, end) in enumerate(zip(points, points[1:] + points[:1], strict=True)):
            starts[start, end] = index, k
            if (end, start) in starts:
                other, j = starts[end, start]
                graph.add_edge(other, index, sides={other: j, index: k})
    return graph


def roll(net: nx.Graph, solid: Solid, start: Side = (0, 0)) -> dict[int, Side]:
    """For each polygon reached from the first, the side of the solid that lands on its first side."""
    first = next(iter(net))
    landed = {first: start}
    for parent, child in nx.bfs_edges(net, first):
        sides, (face, turn) = net.edges[parent, child]["sides"], landed[parent]
        neighbour, side = across(solid.faces)[face, (turn + sides[parent]) % len(solid.faces[face])]
        landed[child] = neighbour, (side - sides[child]) % len(solid.faces[neighbour])
    return landed


def congruent(polygon: np.ndarray, face: np.ndarray) -> bool:
    lengths = [abs(each[:, None] - each) for each in (polygon, face)]
    return len(polygon) == len(face) and np.allclose(lengths[0], lengths[1], atol=EXACT)


def fold(net: nx.Graph, solid: Solid) -> dict[int, Side] | None:
    """As `roll`, if some start covers every face of the solid exactly once; otherwise None."""
    if len(net) != len(solid.faces) or not nx.is_connected(net):
        return None
    for start in across(solid.faces):
        landed = roll(net, solid, start)
        if len({face for face, _ in landed.values()}) == len(net) and all(
            congruent(net.nodes[node]["corners"], np.roll(solid.flat_faces[face], -turn))
            for node, (face, turn) in landed.items()
        ):
            return landed
    return None
