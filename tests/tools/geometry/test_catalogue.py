import pytest

from foldwise.schema.scene import Reading
from foldwise.tools.geometry.catalogue import make_solid, solid_of, typical_of
from foldwise.tools.geometry.mesh import adjacent
from foldwise.tools.geometry.nets import nets_of
from foldwise.tools.geometry.placements import placements


@pytest.mark.parametrize(
    ("kind", "nets", "turns", "edges", "opposite", "corners"),
    [
        ("cube", 11, 24, 12, 3, [3] * 8),
        ("cuboid", 54, 4, 12, 3, [3] * 8),
        ("tetrahedron", 2, 12, 6, 0, [3] * 4),
        ("octahedron", 11, 24, 12, 4, [4] * 6),
        ("square_pyramid", 8, 4, 8, 0, [3, 3, 3, 3, 4]),
        ("triangular_prism", 9, 6, 9, 1, [3] * 6),
    ],
)
def test_known_counts(kind, nets, turns, edges, opposite, corners):
    solid = make_solid(kind)
    assert (len(nets_of(kind)), len(placements(solid)), len(placements(solid, mirrored=True))) == (nets, turns, turns)
    assert (len(adjacent(solid.faces)), len(solid.opposite)) == (edges, opposite)
    assert sorted(map(len, solid.corners)) == corners


def test_a_readings_mesh_counts_and_not_its_name():
    box = make_solid("cuboid", (2, 3))
    assert solid_of(Reading(solid="cube", mesh=box.mesh, patches=[])).mesh == box.mesh
    assert solid_of(Reading(solid="cuboid", shape=[2, 3], patches=[])).mesh == box.mesh


def test_only_a_known_solid_has_typical_proportions():
    box = make_solid("cuboid", (2, 3))
    typical = [typical_of(Reading(solid=name, mesh=box.mesh, patches=[])) for name in ("cuboid", "brick", "octahedron")]
    assert [solid.mesh for solid in typical] == [make_solid("cuboid").mesh, box.mesh, box.mesh]
