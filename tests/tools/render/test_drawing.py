import numpy as np
import pytest

from foldwise.schema.errors import ConfigurationError
from foldwise.tools.geometry.catalogue import make_solid
from foldwise.tools.geometry.nets import nets_of
from foldwise.tools.render.artwork import CHINESE, bundled_icons, glyph_picture
from foldwise.tools.render.cameras import ISOMETRIC_PITCH, Camera, look
from foldwise.tools.render.canvas import Style
from foldwise.tools.render.figures import draw_net, draw_numbered_net, draw_view
from foldwise.tools.render.looks import differences
from foldwise.tools.render.marks import Mark, area, regular
from foldwise.tools.render.patterns import COLOURS, art

CUBE = make_solid("cube")
SQUARE = (0j, 1 + 0j, 1 + 1j, 1j)


def at(drawing, point):
    return tuple(drawing.pixels[round(point.imag), round(point.real)])


def test_each_face_is_painted_where_it_is_reported():
    marks = [Mark(f"colour:{name}") for name in COLOURS]
    cameras = Camera(), Camera("isometric", 45, ISOMETRIC_PITCH), Camera("perspective", 30, 25)
    views = [draw_view(look(CUBE, camera), marks) for camera in cameras]
    for drawing in (draw_net(CUBE, nets_of("cube")[4], marks), *views):
        assert all(at(drawing, corners.mean()) == list(COLOURS.values())[face] for face, corners in drawing.faces)


@pytest.mark.parametrize(("mirrored", "corner"), [(False, 2), (True, 3)])
def test_a_mark_stands_on_its_side(mirrored, corner):
    drawing = draw_net(CUBE, nets_of("cube")[0], [Mark("fills:0-1-7", 2, mirrored)] * 6)
    for _, corners in drawing.faces:
        inked = [at(drawing, point) == (0, 0, 0) for point in 0.75 * corners + 0.25 * corners.mean()]
        assert inked == [k == corner for k in range(4)]


def test_a_constant_pen_is_not_foreshortened():
    def width_on_top(style):
        drawing = draw_view(look(CUBE, Camera()), [Mark("lines:1-5,3-7")] * 6, style)
        top = drawing.faces[0][1]
        spot = top.mean() + 30
        return (255 - drawing.pixels[round(spot.imag) - 9 : round(spot.imag) + 9, round(spot.real), 0]).sum() / 255

    assert width_on_top(Style(pen=6, constant_pen=True)) == pytest.approx(6, abs=1)
    assert width_on_top(Style(pen=6)) < 4


@pytest.mark.parametrize("n", [3, 4, 5, 6])
def test_stripes_cover_part_of_any_face(n):
    covered = sum(area(shape.points) for shape in art("stripes:3/0/red", n).shapes) / area(regular(n))
    assert 0.5 < covered < 0.75


def test_a_numbered_net_shows_a_different_number_on_each_face():
    drawing = draw_numbered_net(CUBE, nets_of("cube")[2], size=240)
    centres = [corners.mean() for _, corners in drawing.faces]
    assert centres == sorted(centres, key=lambda centre: (round(centre.imag), centre.real))
    crops = [drawing.pixels[round(c.imag) - 20 :, round(c.real) - 20 :][:40, :40] for c in centres]
    assert np.argmax([crop.mean() for crop in crops]) == 0  # 1 takes the least ink
    assert len({crop.tobytes() for crop in crops}) == 6


def test_bundled_icons_have_a_direction():
    assert len(bundled_icons()) >= 300
    for name in list(bundled_icons())[::20]:
        assert min(differences(Mark(f"icon:{name}"), f"icon:{name}", b"", SQUARE)[1:4]) > 0.02


def test_the_bundled_font_has_every_character():
    assert len({glyph_picture(character).tobytes() for character in CHINESE + "龘"}) == len(CHINESE) + 1


def test_an_unknown_pattern_is_named():
    with pytest.raises(ConfigurationError, match="tartan"):
        art("tartan", 4)
