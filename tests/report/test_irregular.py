"""The report on solids that the catalogue does not know, given the generator's own readings."""

from random import Random

import numpy as np
import pytest

from foldwise.evals.generators import Settings, make_item
from foldwise.graph import Context
from foldwise.graph.runs import solve
from foldwise.report.marks import net_faces, view_faces
from foldwise.report.sheets import hinged
from foldwise.report.story import tell
from foldwise.schema.scene import REFERENCE, Figure, Patch, Reading, Scene
from foldwise.tools.geometry.irregular import prism, random_solid
from foldwise.tools.geometry.irregular_faces import depths
from foldwise.tools.geometry.mesh import Solid
from foldwise.tools.geometry.nets import random_net
from foldwise.tools.geometry.polygons import area, to_complex
from foldwise.tools.render.cameras import Camera, look
from foldwise.tools.render.figures import draw_sheet, draw_view
from foldwise.tools.render.sheets import slit_sheet
from tests.report.test_sheets import folded

FIGURE = Figure(picture="", box=(0, 0, 360, 360))
CHANNEL = prism([0, 3, 3 + 2j, 2 + 2j, 2 + 0.7j, 1 + 0.7j, 1 + 2j, 2j], 1.5)


def stairs(steps):
    corners = [complex(steps - k - across, k + 1) for k in range(steps) for across in (0, 1)]
    return prism([0.6 * corner for corner in (0, steps, *corners)], 1.3)


def with_a_flat_fold():
    """A wedge whose base is two triangles."""
    wedge = prism([0, 2, 1.3j], 1.5)
    a, b, c, d = wedge.faces[2]
    return Solid(wedge.vertices, (*wedge.faces[:2], (a, b, c), (c, d, a), *wedge.faces[3:]))


SOLIDS = {"twenty_faces": stairs(8), "flat_fold": with_a_flat_fold(), "channel": CHANNEL}
SOLIDS |= {form: random_solid(form, Random(0)) for form in ("notched", "gem")}


def net_of(solid):
    drawing = draw_sheet(slit_sheet(solid, random_net(solid, Random(1))))
    return Reading(solid="irregular", mesh=solid.mesh, patches=drawing.patches)


@pytest.mark.parametrize("name", SOLIDS)
def test_it_closes_up_with_each_face_tiled_and_numbered_inside(name):
    solid = SOLIDS[name]
    net = net_of(solid)
    faces = {str(number): solid.faces[face] for face, number in net.numbers.items()}
    for inside in (False, True):
        sheet = hinged(FIGURE, net, inside)
        assert np.sign(Solid(sheet.folded, solid.faces).volume) == (-1 if inside else 1)
        for piece, corners in folded(sheet.model(marked=[1, 2])):
            assert corners == pytest.approx(sheet.folded[list(faces[piece["name"]])], abs=0.01)
            outline, points = to_complex(piece["corners"]), to_complex(piece["corners"] + piece["inner"])
            tiled = sum(abs(area(points[tile])) for tile in piece["triangles"])
            assert tiled == pytest.approx(abs(area(outline)), abs=1e-3)
            assert depths(to_complex([piece["badge"], *piece["inner"]]), outline).min() > 0
    for face in net_faces(net):
        assert depths(to_complex(face.badge), to_complex(face.corners))[0] > 0.7 * face.radius


def test_a_net_that_shows_the_inner_side_of_its_mesh_folds_into_that_mesh():
    solid = random_solid("cut_box", Random(0))
    net = net_of(solid)
    net.patches = [Patch(face=patch.face, corners=[(-x, y) for x, y in patch.corners]) for patch in net.patches]
    sheet = hinged(FIGURE, net, False)
    assert sheet.inside and Solid(sheet.folded, solid.faces).volume == pytest.approx(solid.volume)


def test_a_partly_hidden_face_is_marked_and_numbered_where_it_shows():
    sight = look(CHANNEL, Camera("orthographic", 25, 35), (2, 2))
    view = Reading(solid="irregular", mesh=CHANNEL.mesh, patches=draw_view(sight).patches)
    drawn = {patch.face: to_complex(patch.corners) for patch in view.patches}
    faces = dict(zip(drawn, view_faces(view, ["1"] * len(drawn), ()), strict=True))
    pairs = [(near, far) for near in sight.covers for far in sight.covers[near]]
    assert pairs
    for near, far in pairs:
        assert depths(to_complex(faces[far].corners), drawn[near]).max() < 1.5
        assert depths(to_complex(faces[far].badge), drawn[near])[0] < 0
    for face in drawn.keys() - {far for _, far in pairs}:
        assert abs(area(to_complex(faces[face].corners)) / area(drawn[face])) == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("question", ["can", "solid_to_net"])
def test_options_of_another_shape_are_shown_with_the_folded_net(question):
    item = make_item(Settings(solids="irregular", questions=question, textures="none", difficulties="medium"), seed=2)
    wrong = [label for label, fault in item.metadata["faults"].items() if fault]

    def read(case):
        digests = {REFERENCE: case.pictures.reference, **case.pictures.options}
        readings = item.readings
        figures = {
            name: Figure(picture=digests[name], box=item.boxes[name], readings=[readings[name]]) for name in digests
        }
        task = "net_to_solid" if question == "can" else question
        return Scene(task=task, reference=figures.pop(REFERENCE), options=figures)

    for label in wrong if question == "can" else ():
        item.readings[label].patches = []
    run = solve(item.sample, Context(reader=read))
    for label in wrong:
        run.result["verdicts"][label]["fits"] = False
    for card in tell(run.result, run.case).cards:
        net = item.readings[REFERENCE if question == "can" else card.label]
        assert card.panels and len(card.viewer.model["pieces"]) == len(net.mesh.faces)
