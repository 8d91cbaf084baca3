import numpy as np
import pytest

from foldwise.schema.scene import Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.catalogue import make_solid
from foldwise.tools.geometry.mesh import Solid
from foldwise.tools.vision.fitting.nets import misfit_of
from foldwise.tools.vision.fitting.parameters import DETECTIONS
from foldwise.tools.vision.fitting.views import project, read_view
from tests.tools.vision.fitting.drawn import CUBE, EYE, FRUSTUM, best, corner_error, dashed, net_of, traced, view

CAMERA = 70 * np.exp(2j * np.pi * np.arange(3) / 3)
SILHOUETTE = [1, 2, 3, 7, 4, 5]


@pytest.mark.parametrize("kind", ["cube", "cuboid", "octahedron", "square_pyramid", "hexagonal_prism"])
def test_a_view_is_read_with_its_corners(kind):
    faces = list(view(solid := make_solid(kind), (1, 0.6, 0.9) if kind == "octahedron" else EYE)[0].values())
    reading = best(read_view(traced(faces), net_of(solid, kind)))
    assert corner_error(reading, faces) < 2 and reading.misfit < DETECTIONS.clear
    assert (reading.solid, reading.mesh) == (kind, solid.mesh)
    assert all(polygons.area(polygons.to_complex(patch.corners)) > 0 for patch in reading.patches)


@pytest.mark.parametrize("eye", [EYE, (-0.6, 1, 0.4), (1, 0.1, 0.5), (1, 0.7, -1.4), (1, 0.1, 2), (0.1, 0.15, 1)])
def test_a_solid_that_the_catalogue_does_not_know_is_read_the_right_way_up(eye):
    seen, _ = view(FRUSTUM, eye)
    reading = best(read_view(traced(list(seen.values())), net_of(FRUSTUM, "frustum")))
    assert corner_error(reading, list(seen.values())) < 2.5 and reading.misfit < DETECTIONS.clear
    assert reading.mesh == FRUSTUM.mesh
    [end] = [patch for patch in reading.patches if patch.face < 2]
    assert polygons.to_complex(end.corners).mean() == pytest.approx(seen[end.face].mean(), abs=1)


def test_a_box_that_tapers_a_little_is_read():
    box = Solid(CUBE.vertices * np.where(CUBE.vertices[:, 2:] > 0, (0.94, 0.94, 1), 1), CUBE.faces)
    faces = list(view(box, EYE)[0].values())
    assert len(box.opposite) == 3
    assert corner_error(best(read_view(traced(faces), net_of(box, "polyhedron"))), faces) < 2.5


def test_an_octahedron_does_not_pass_for_a_frustum():
    tracing = traced(list(view(make_solid("octahedron"), (1, 0.8, 0.7))[0].values()))
    assert misfit_of(read_view(tracing, net_of(FRUSTUM, "frustum"))) > DETECTIONS.clear


def test_a_net_without_a_mesh_stands_for_the_kind_that_it_names():
    tracing = traced(list(view(CUBE, EYE)[0].values()))
    assert read_view(tracing, Reading(solid="cube", patches=[])) == read_view(tracing, net_of(CUBE, "cube")) != []


def test_faces_with_no_pen_are_told_apart_by_colour():
    faces = list(view(CUBE, EYE)[0].values())
    tracing = traced(faces, pen=0, fills=[(220, 60, 60), (60, 160, 60), (70, 70, 220)])
    assert corner_error(best(read_view(tracing, net_of(CUBE, "cube"))), faces) < 2


def test_hidden_edges_are_noted_where_they_are_dashed():
    seen, back = view(CUBE, EYE)
    tracing = traced(list(seen.values()), [dash for edge in back for dash in dashed(*edge)])
    reading = best(read_view(tracing, net_of(CUBE, "cube")))
    assert corner_error(reading, list(seen.values())) < 2
    middles = [polygons.to_complex(edge).mean() for edge in reading.hidden_edges]
    assert len(middles) == 3 and all(abs(middles - edge.mean()).min() < 2 for edge in back)


def test_a_hexagon_without_creases_is_no_cube():
    hexagon = polygons.hull(np.concatenate(list(view(CUBE, EYE)[0].values())))
    assert read_view(traced([hexagon]), net_of(CUBE, "cube")) == []


def test_four_vertices_place_the_rest_of_an_oblique_drawing():
    points = CUBE.vertices @ [80, 30 - 30j, -80j] + 90 + 70j
    assert project(CUBE, [0, 1, 3, 4], points[[0, 1, 3, 4]]) == pytest.approx(points, abs=0.01)


def test_a_silhouette_in_perspective_places_the_inner_corner():
    points = CUBE.vertices @ CAMERA / (1 + CUBE.vertices @ [0.2, 0.05, 0.1])
    assert project(CUBE, SILHOUETTE, points[SILHOUETTE]) == pytest.approx(points, abs=1.5)


def test_no_camera_explains_a_corner_that_is_out_of_place():
    points = CUBE.vertices @ CAMERA
    points[6] += 30
    assert abs(project(CUBE, list(range(8)), points) - points).max() > 10


@pytest.mark.parametrize("eye", [(1, 0.8, 0.2), (1, 0.6, 0.3), (0.7, 1, 0.1)])
def test_two_sides_of_a_pyramid_are_read_with_the_apex_up(eye):
    faces = list(view(solid := make_solid("square_pyramid"), eye)[0].values())
    reading = best(read_view(traced(faces), net_of(solid, "square_pyramid")))
    assert len(faces) == len(reading.patches) == 2
    for patch in reading.patches:
        apex = np.argmax([len(solid.corners[vertex]) for vertex in solid.faces[patch.face]])
        assert patch.corners[apex][1] == pytest.approx(faces[0].imag.min(), abs=2)
