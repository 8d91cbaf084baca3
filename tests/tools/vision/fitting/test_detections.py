import numpy as np
import pytest
from PIL import Image

from foldwise.schema.reason import code_of
from foldwise.tools.geometry.catalogue import make_solid
from foldwise.tools.geometry.nets import nets_of
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting import detections
from foldwise.tools.vision.fitting.detections import Detection
from tests.tools.vision.fitting.drawn import CENTRE, CROSS, CUBE, EYE, TABS, drawing, grid, net, net_of, view

DISC = CENTRE + 80 * np.exp(2j * np.pi * np.arange(60) / 60)


def detected(faces, **style):
    pixels, blob = drawing(faces, **style)
    return Detection(store.add(Image.fromarray(pixels)), blob)


@pytest.mark.parametrize(
    ("faces", "solid", "flaw"),
    [
        (grid(CROSS), "cube", None),
        (grid(CROSS, TABS), "cube", None),
        (grid(CROSS[1:]), "cube", "wrong_square_count"),
        (net("triangular_prism"), "triangular_prism", None),
    ],
)
def test_each_sheet_gets_the_reading_that_suits_it(faces, solid, flaw):
    reading = detected(faces).nets[0]
    assert (reading.solid, code_of(reading.flaw)) == (solid, flaw)


def test_a_view_is_one_reading_of_its_own_solid_and_no_net():
    detection = detected(list(view(CUBE, EYE)[0].values()))
    assert len(detection.views(net_of(CUBE, "cube"))) == 1 and detection.corner_count == 6
    assert not detection.nets and not detection.views(net_of(make_solid("tetrahedron"), "tetrahedron"))


def test_two_meshes_of_one_name_are_read_apart():
    detection = detected(list(view(CUBE, EYE)[0].values()))
    assert not detection.views(net_of(make_solid("tetrahedron"), "block"))
    assert detection.views(net_of(CUBE, "block"))


def test_frames_sheets_and_badges_are_told_by_their_looks():
    frame, sheet = detected(grid([], [[0, 3, 3 + 2j, 2j]])), detected(grid(CROSS))
    badge = detected([DISC], pen=0, fills=[(200, 40, 40)])
    assert [each.is_box for each in (frame, sheet, badge)] == [True, False, False]
    assert [each.is_flat for each in (frame, sheet, badge)] == [False, False, True]
    assert sheet.is_polygon


@pytest.mark.parametrize("eye", [EYE, (1, 1, 1), (1, 0.3, 0.3)])
def test_no_net_is_fitted_to_the_outline_of_a_box(eye, monkeypatch):
    monkeypatch.setattr(detections, "read_net", lambda *_: pytest.fail("a net was fitted"))
    assert detected(list(view(CUBE, eye)[0].values())).nets == []


@pytest.mark.parametrize("slant", [0.64, 0.72, 0.8, 0.86, 0.9, 0.92, 1.1, 1.2])
def test_the_plump_nets_of_a_pyramid_are_not_taken_for_a_box(slant):
    sheets = [detected(net("triangular_pyramid", (slant,), k)) for k in range(len(nets_of("triangular_pyramid")))]
    assert any(sheet.convex for sheet in sheets) and all(sheet.nets for sheet in sheets)
