from dataclasses import replace

import cv2
import numpy as np
import pytest

from foldwise.agents.stacks.conventions import allowed
from foldwise.tools.geometry.stack_sight import shown
from foldwise.tools.geometry.stacks import array_of, at_origin, from_heights, stack_of, supports, turned
from foldwise.tools.render.squares import draw_squares
from foldwise.tools.render.stacks import ISOMETRIC, PALETTES, StackStyle, axonometric, draw_stack, oblique
from foldwise.tools.vision.fitting.stacks import reading as stack_reading
from tests.tools.vision.fitting.stacks.drawn import read_stack

STAIRS = from_heights(np.array([[1, 2, 3], [1, 1, 2], [0, 0, 1]]))
MIRRORED = at_origin(stack_of((-x, y, z) for x, y, z in STAIRS))
SCREW = stack_of([(0, 0, 0), (1, 0, 0), (2, 0, 0), (2, 1, 0), (2, 1, 1), (2, 1, 2)])
STYLES = {
    "cabinet": StackStyle(),
    "shallow": StackStyle(oblique(35, 0.36), palette=PALETTES[2]),
    "isometric": StackStyle(ISOMETRIC, arrow=0.4, caption="front", ground="dots"),
    "on a grid": StackStyle(axonometric(30, 25), arrow=0.4, ground="grid", palette=PALETTES[6]),
    "by hand": StackStyle(wobble=0.04, pen=3),
    "in perspective": StackStyle(axonometric(28, 27), perspective=0.04, arrow=0.5),
    "under an arrow": StackStyle(arrow=-0.6, caption="Front"),
    "black sides": StackStyle(palette=((0, 0, 0), (255,) * 3, (255,) * 3)),
    "no outlines": StackStyle(ink=(255, 255, 255), palette=PALETTES[5]),
}


def whole(reading):
    return reading.seen | supports(reading.seen)


@pytest.mark.parametrize("name", STYLES)
def test_each_style_gives_the_same_cubes(name):
    reading = read_stack(draw_stack(STAIRS, STYLES[name]))
    assert reading.exact and reading.front_shown
    assert whole(reading) == STAIRS
    assert STAIRS - reading.seen <= reading.sights[0].hidden


def test_an_oblique_drawing_from_the_left_is_not_mirrored():
    assert whole(read_stack(draw_stack(MIRRORED, StackStyle(oblique(135))))) == MIRRORED


def test_a_small_jpeg_is_read():
    file = cv2.imencode(".jpg", draw_stack(STAIRS, StackStyle(edge=12, pen=1)), [cv2.IMWRITE_JPEG_QUALITY, 75])[1]
    assert whole(read_stack(cv2.imdecode(file, cv2.IMREAD_COLOR))) == STAIRS


def test_an_unmarked_isometric_drawing_has_two_fronts():
    reading = read_stack(draw_stack(STAIRS, StackStyle(ISOMETRIC)))
    assert (reading.front_shown, whole(reading)) == ("", STAIRS)
    assert at_origin(turned(STAIRS, reading.other_front)) == at_origin(turned(STAIRS, -1))


def rolled(axes, degrees):
    return tuple(np.multiply(axes, np.exp(1j * np.radians(degrees))))


@pytest.mark.parametrize("axes", [rolled(axonometric(25, -30), 12), rolled(axonometric(-60, 28), -20)])
def test_a_freely_turned_piece_keeps_its_hand(axes):
    seen = read_stack(draw_stack(SCREW, StackStyle(axes))).seen
    assert seen in {at_origin(turned(SCREW, turn)) for turn in range(4)}


def test_a_cube_whose_lines_all_belong_to_its_neighbours_is_found():
    slab = from_heights(np.ones((3, 3), int))
    assert read_stack(draw_stack(slab, StackStyle(axonometric(30, 30), arrow=0.4))).seen == slab


def test_hidden_cells_are_those_that_do_not_show():
    reading = read_stack(draw_stack(STAIRS, StackStyle()))
    hidden = reading.sights[0].hidden
    assert (0, 2, 0) in hidden and (2, 0, 0) not in hidden
    assert shown(array_of(hidden), STAIRS, np.array(oblique())).sum(axis=1).max() < 0.6


def test_colours_are_read_for_each_cube():
    reading = read_stack(draw_stack(SCREW, StackStyle(), {(1, 0, 0): (230, 60, 60)}))
    assert np.allclose(reading.colours[1, 0, 0][1], (230, 60, 60), atol=8)
    assert min(reading.colours[0, 0, 0][1]) > 245


def test_a_line_too_many_or_a_second_stack_spoils_the_proof():
    pixels = draw_stack(STAIRS, StackStyle())
    a, b = read_stack(pixels).project(np.array([(0.5, 0, 0), (0.5, 0, 1)]))
    halved = cv2.line(pixels.copy(), (round(a.real), round(a.imag)), (round(b.real), round(b.imag)), (0, 0, 0), 2)
    assert not read_stack(halved).exact
    pair = read_stack(np.hstack([pixels, np.full_like(pixels, 255), pixels]))
    assert pair is None or not pair.exact


def test_text_on_a_face_is_noted_and_harmless():
    style = replace(StackStyle(), edge=60)
    pixels = draw_stack(STAIRS, style)
    spot = read_stack(pixels).project(np.array([0.25, 0, 0.35]))
    cv2.putText(pixels, "8a", (round(spot.real), round(spot.imag)), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (0, 0, 0), 2)
    reading = read_stack(pixels)
    assert reading.exact and reading.marks and whole(reading) == STAIRS


def test_other_pictures_are_no_stack():
    noise = np.random.default_rng(0).integers(0, 255, (90, 90, 3), np.uint8)
    flat = draw_squares({(0, 0), (1, 0), (1, 1)}).pixels
    for pixels in (flat, noise, np.full((60, 60, 3), 255, np.uint8), np.zeros((3, 200, 3), np.uint8)):
        assert read_stack(pixels) is None


def test_a_tower_whose_foot_is_hidden_stands_with_the_rest():
    stack = from_heights(np.array([[1, 0], [1, 3], [0, 1]]))
    reading = read_stack(draw_stack(stack, StackStyle(ISOMETRIC, edge=48, arrow=0.4)))
    assert [at_origin(whole.cubes) for whole in allowed(reading).wholes] == [stack]


def test_the_writing_in_a_table_is_no_sign_of_depth(monkeypatch):
    pixels = np.full((330, 500, 3), 255, np.uint8)
    for x, y in np.ndindex(5, 7):
        left, top = 20 + 90 * x, 20 + 40 * y
        cv2.rectangle(pixels, (left, top), (left + 90, top + 40), (0, 0, 0), 2)
        cv2.putText(pixels, "7427", (left + 14, top + 28), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (0, 0, 0), 2)
    monkeypatch.setattr(stack_reading, "grown", lambda *_: pytest.fail("cubes were fitted to it"))
    assert read_stack(pixels) is None


def test_fits_that_fail_end_the_search(monkeypatch):
    pixels, grown, tried = draw_stack(STAIRS, STYLES["cabinet"]), stack_reading.grown, []
    height, width = pixels.shape[:2]
    for k in range(3, 8):
        cv2.line(pixels, (k * width // 10, height // 4), (k * width // 10, 3 * height // 4), (0, 0, 0), 2)
    # A pale line, so that the bars of contrast trace different lines and each is worth a try.
    row = pixels[height // 2 + 9, width // 4 : 3 * width // 4]
    row[:] = row * 0.75
    monkeypatch.setattr(stack_reading, "grown", lambda *given: tried.append(given) or grown(*given))
    read_stack(pixels)
    assert len(tried) > 1
    tried.clear()
    monkeypatch.setattr(stack_reading, "FIT", replace(stack_reading.FIT, patience=0))
    read_stack(pixels)
    assert len(tried) == 1


def test_near_misses_on_a_large_stack_do_not_end_the_search():
    heights = np.array([list(map(int, row)) for row in ("111122", "112233", "122334", "224445", "355566", "356666")])
    palette = (200, 200, 200), (255, 255, 255), (255, 255, 255)
    style = StackStyle((1, 0.41695 - 0.33583j, -1j), edge=34, pen=1.689, palette=palette, ground="grid")
    reading = read_stack(draw_stack(stack := from_heights(heights), style))
    assert reading.exact and at_origin(reading.seen | supports(reading.seen)) <= stack


def test_a_large_stack_that_grows_slowly_is_not_given_up():
    heights = np.array([list(map(int, row)) for row in ("34221", "14111", "14243", "43441", "32222")])
    assert read_stack(draw_stack(from_heights(heights), replace(STYLES["shallow"], edge=34))).exact
