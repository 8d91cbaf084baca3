import cv2
import numpy as np
import pytest
from PIL import Image

from foldwise.evals.generators import Settings, make_item
from foldwise.graph import graph
from foldwise.tools.geometry.projections import at_origin, view_of
from foldwise.tools.geometry.stacks import from_heights
from foldwise.tools.render.squares import draw_squares
from foldwise.tools.render.stacks import PALETTES, StackStyle, axonometric, draw_stack
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.squares import read_squares
from foldwise.tools.vision.page.glare import is_dazzled

COUNT = "How many cubes are in the stack?"


def five_cubes(ground="", palette=0):
    style = StackStyle(axonometric(40, 25), edge=44, pen=2, ground=ground, palette=PALETTES[palette])
    return draw_stack(from_heights(np.array([[1, 1, 1], [1, 1, 0]])), style)


def with_glare(pixels, at, radius=55, softness=15):
    glare = cv2.GaussianBlur(cv2.circle(np.zeros(pixels.shape[:2], np.float32), at, radius, 1, -1), (0, 0), softness)
    return (pixels + (255 - pixels) * glare[..., None]).astype(np.uint8)


def ask(pixels):
    return graph.invoke({"image": Image.fromarray(pixels), "question": COUNT})


def dazzled(pixels):
    return is_dazzled(pixels, (0, 0, *pixels.shape[1::-1]))


@pytest.mark.parametrize("palette", [0, 6])
@pytest.mark.parametrize(("ground", "at"), [("", (121, 0)), ("grid", (182, 0))])
def test_a_cube_that_glare_has_washed_out_is_not_left_out_for_certain(ground, at, palette):
    pixels = five_cubes(ground, palette)
    whole, washed = ask(pixels), ask(with_glare(pixels, at))
    assert (whole["answer"], whole["status"]) == ("5", "solved")
    assert washed["status"] == "uncertain" and "Glare" in washed["rationale"]


def test_a_sharp_spot_of_white_is_glare_and_a_lamp_is_not():
    pixels = np.pad(five_cubes(), [(40,), (40,), (0,)], "maximum")
    lamp = np.linspace(0.8, 1, pixels.shape[1])[:, None]
    assert dazzled(with_glare((pixels * 0.7).astype(np.uint8), (150, 30), 40, 0.5))
    assert not dazzled((pixels * lamp).astype(np.uint8))


@pytest.mark.parametrize("blur", [0.5, 1.5])
def test_lines_that_end_or_change_their_pen_do_not_fade(blur):
    pixels = np.full((200, 300, 3), 255, np.uint8)
    cv2.rectangle(pixels, (120, 50), (220, 150), (190, 190, 190), 1)
    cv2.rectangle(pixels, (20, 50), (120, 150), (0, 0, 0), 3)
    cv2.line(pixels, (20, 20), (20, 50), (0, 0, 0), 3)
    assert not dazzled(cv2.GaussianBlur(pixels, (0, 0), blur))


@pytest.mark.parametrize(
    "box", [(0, 0, 50, 50), (5, 5, 5, 5), (200, 200, 300, 300), (-30, -30, -10, -10), (50, 50, 10, 10)]
)
def test_a_box_with_nothing_in_it_has_no_glare(box):
    assert not is_dazzled(np.full((50, 50), 255, np.uint8), box)


@pytest.mark.parametrize(("choices", "status"), [({}, "solved"), ({"E": "None of the above"}, "uncertain")])
def test_glare_on_an_option_matters_only_where_none_may_be_right(choices, status):
    item = make_item(Settings(solids=("cube",)), 0, index=0)
    options = dict(item.sample["options"])
    wrong = next(label for label in options if label != item.answer)
    pixels = (np.pad(store.add(options[wrong]).pixels, [(30,), (30,), (0,)], "maximum") * 0.88).astype(np.uint8)
    y, x = np.argwhere(pixels.max(axis=2) < 128)[0].tolist()
    options[wrong] = Image.fromarray(with_glare(pixels, (x, y - 22), 24, 1))
    result = graph.invoke({**item.sample, "options": options, "choices": choices})
    assert (result["answer"], result["status"]) == (item.answer, status)


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize(("length", "is_sure"), [(4, True), (16, False)])
def test_a_stub_of_a_lost_square_is_more_than_a_slip_of_the_pen(length, is_sure, turns):
    pixels = np.pad(draw_squares({(0, 0), (1, 0), (2, 0), (0, 1), (0, 2)}).pixels, [(30,), (30,), (0,)], "maximum")
    _, top, right, _ = read_squares(pixels).places[2, 0]
    cv2.line(pixels, (right, top), (right, top - length), (0, 0, 0), 2)
    assert (read_squares(np.ascontiguousarray(np.rot90(pixels, turns))).misfit < 1) == is_sure


def test_a_ground_line_is_no_stub():
    pixels = np.pad(draw_squares({(0, 0), (1, 0), (2, 0), (0, 1), (0, 2)}).pixels, [(30,), (30,), (0,)], "maximum")
    places = read_squares(pixels).places
    (left, *_, bottom), right = places[0, 0], places[2, 0][2]
    cv2.line(pixels, (left - 16, bottom), (right + 16, bottom), (0, 0, 0), 2)
    assert read_squares(pixels).misfit < 1


def test_glare_on_the_right_view_does_not_prove_a_turned_one():
    stack = from_heights(np.array([[1, 2], [1, 0], [1, 0]]))
    top = view_of(stack, "top")
    views = top, at_origin((-x, -y) for x, y in top), {(0, 0), (1, 0), (2, 0), (1, 1)}
    drawn = [np.pad(draw_squares(view, unit=40).pixels, [(40,), (40,), (0,)], "maximum") for view in views]
    sample = {
        "reference": Image.fromarray(draw_stack(stack, StackStyle(edge=50))),
        "question": "Which is its top view?",
    }
    whole = graph.invoke({**sample, "options": dict(zip("ABC", map(Image.fromarray, drawn), strict=True))})
    left, upper, right, _ = read_squares(drawn[0]).places[max(top, key=lambda cell: cell[::-1])]
    drawn[0] = with_glare((drawn[0] * 0.88).astype(np.uint8), ((left + right) // 2, upper), 38, 2)
    washed = graph.invoke({**sample, "options": dict(zip("ABC", map(Image.fromarray, drawn), strict=True))})
    assert (whole["answer"], whole["status"], washed["status"]) == ("A", "solved", "uncertain")
    assert "Glare" in washed["rationale"]
