"""The exemplar pool: every net of every supported solid, by the hash of its structure."""

from functools import cache, lru_cache

from foldwise.schema.scene import Reading
from foldwise.tools.geometry.catalogue import make_solid
from foldwise.tools.geometry.nets import nets_of, unfold
from foldwise.tools.geometry.placements import face_symmetries
from foldwise.tools.geometry.polygons import to_complex
from foldwise.tools.render.figures import Drawing, draw_numbered_net
from foldwise.tools.retrieval.canonical import canonical_hash, face_corner_graph


def net_hash(net: Reading) -> str:
    """The hash of a net as it was drawn."""
    polygons = [to_complex(patch.corners) for patch in net.patches]
    return canonical_hash(face_corner_graph(polygons, [_face_classes(net.solid)[p.face] for p in net.patches]))


@cache
def pool(kind: str) -> dict[str, int]:
    """From hash to index in `nets_of(kind)`."""
    solid, colours = make_solid(kind), _face_classes(kind)
    graphs = (face_corner_graph(unfold(solid, hinges), colours) for hinges in nets_of(kind))
    return {canonical_hash(graph): index for index, graph in enumerate(graphs)}


@lru_cache(32)
def numbered_net(kind: str, net: int) -> Drawing:
    return draw_numbered_net(make_solid(kind), nets_of(kind)[net])


@cache
def _face_classes(kind: str) -> list[int]:
    """Faces that a symmetry exchanges share a colour, which tells a cuboid's 54 nets apart."""
    return [min(images) for images in zip(*face_symmetries(make_solid(kind)), strict=True)]
