from random import Random

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from foldwise.agents.steps.reader import StepsReader
from foldwise.evals.generators import Settings, make_item
from foldwise.evals.generators.step_shapes import SETTINGS, random_shape
from foldwise.graph import Context, graph
from foldwise.graph.runs import solve
from foldwise.schema.steps import Shape
from foldwise.tools.vision.fitting.heights import read_shape
from foldwise.tools.vision.fitting.strokes import find_strokes
from foldwise.tools.vision.page.reading import new_page
from tests.agents.steps.drawn import (
    QUESTIONS,
    SOLID,
    blurred_and_grainy,
    draw,
    framed_and_labelled,
    jpeg,
    page,
    photographed,
    puzzle,
    shaded,
)

WEAR = {
    "small and aliased": lambda *what: draw(*what, size=160, pen=1),
    "tiny and smooth": lambda *what: draw(*what, size=112, pen=0.75, fine=4),
    "large with a hairline": lambda *what: draw(*what, size=1300, pen=1),
    "thick": lambda *what: draw(*what, pen=6, fine=2),
    "wide margin": lambda *what: draw(*what, size=800, fill=0.3),
    "no margin": lambda *what: (image := draw(*what)).crop(ImageOps.invert(image).getbbox()),
    "jpeg": lambda *what: jpeg(draw(*what, pen=2, fine=2), 20),
    "scanned": lambda *what: blurred_and_grainy(draw(*what)),
    "pencil": lambda *what: draw(*what, ink=180),
    "dark": lambda *what: draw(*what, ink=235, paper=30),
    "tilted": lambda *what: draw(*what, fill=0.75).rotate(3, Image.Resampling.BICUBIC, fillcolor=255),
    "stretched": lambda *what: draw(*what).resize((420, 320)),
    "framed": lambda *what: framed_and_labelled(draw(*what, fill=0.75)),
    "cut frame": lambda *what: framed_and_labelled(draw(*what, fill=0.75)).crop((0, 0, 310, 310)),
    "on a dark screen": lambda *what: ImageOps.expand(draw(*what), (260, 60), 20),
    "photographed": lambda *what: photographed(draw(*what, fill=0.75)),
    "shaded": lambda *what: shaded(draw(*what, size=240, pen=3)),
}
LAYOUTS = {
    "above a row": [(1.5, 0), (0, 1), (1, 1), (2, 1), (3, 1)],
    "one row": [(0, 0), (1, 0), (2, 0), (3, 0), (4, 0)],
    "one column": [(0, 0), (0, 1), (0, 2), (0, 3), (0, 4)],
    "left of a grid": [(0, 0.5), (1, 0), (2, 0), (1, 1), (2, 1)],
    "above a grid": [(0.5, 0), (0, 1), (1, 1), (0, 2), (1, 2)],
    "above a ragged grid": [(1, 0), (0, 1), (1, 1), (2, 1), (0, 2)],
    "below a row": [(1.5, 1), (0, 0), (1, 0), (2, 0), (3, 0)],
    "set apart on the right": [(4.6, 0), (0, 0), (1, 0), (2, 0), (3, 0)],
}
STEPS_ONLY = Context(reader=StepsReader)


def outcome(sample):
    result = graph.invoke(sample)
    return result["answer"], result["status"]


def test_every_setting_is_read_exactly():
    for k, setting in enumerate(SETTINGS):
        shape = random_shape(Random(k), setting)
        fit = read_shape(find_strokes(new_page(np.array(draw(shape, size=250 + 13 * k)))))
        assert fit.shape == shape and fit.exact


@pytest.mark.parametrize(
    "shape",
    [
        Shape(heights=[4, 6], corners=[[(9, 20), (16, 7)], [(5, 5)]]),
        Shape(heights=[2, 3, 2, 5, 8], corners=[[(20, 20)], [(18, 17)], [(7, 15), (15, 9)], [(7, 9)], [(3, 2)]]),
    ],
)
def test_solids_beyond_the_papers_rules_are_read(shape):
    assert read_shape(find_strokes(new_page(np.array(draw(shape, size=448))))).shape == shape


@pytest.mark.parametrize("wear", WEAR)
@pytest.mark.parametrize("view", ["rotation", "top"])
def test_pen_paper_and_size_do_not_matter(wear, view):
    run = solve(puzzle(view, WEAR[wear]))
    assert (run.case.steps.shape, run.result["answer"], run.result["status"]) == (SOLID, "C", "solved")


def test_a_drawing_too_small_to_be_sure_of_is_only_a_guess():
    assert outcome(puzzle("rotation", size=66, pen=0.6, fine=5)) == ("C", "uncertain")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_reference_is_found_by_its_place_on_the_page(layout):
    assert outcome(page(puzzle("completion", size=220, pen=2, fine=2, fill=0.8), LAYOUTS[layout])) == ("C", "solved")


@pytest.mark.parametrize("boxed", [False, True])
@pytest.mark.parametrize("view", ["top", "left"])
def test_flat_views_are_not_taken_for_frames_nor_labels_for_options(view, boxed):
    assert outcome(page(puzzle(view, size=240), LAYOUTS["above a row"], boxed)) == ("C", "solved")


@pytest.mark.parametrize("degrees", [-6, 6])
@pytest.mark.parametrize("layout", ["one row", "above a row", "above a ragged grid", "one column"])
def test_options_keep_their_order_on_a_tilted_page(layout, degrees):
    sample = page(puzzle("top", size=260, pen=2, fine=2, fill=0.7), LAYOUTS[layout])
    tilted = sample["image"].rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    assert outcome({**sample, "image": tilted}) == ("C", "solved")


def test_a_gap_in_the_row_of_options_is_doubted():
    sample = puzzle("top")
    sample["options"]["B"] = Image.new("L", (320, 320), 255)
    assert outcome(page(sample, LAYOUTS["above a row"]))[1] == "uncertain"


def test_a_first_option_that_cannot_be_read_does_not_shift_the_labels():
    sample = puzzle("top")
    for k in range(0, 320, 12):
        ImageDraw.Draw(sample["options"]["A"]).line((k - 320, 0, k, 320), 255, 4)
        ImageDraw.Draw(sample["options"]["A"]).line((k, 0, k + 320, 320), 255, 4)
    assert outcome(page(sample, LAYOUTS["above a row"]))[1] == "uncertain"


def test_a_screenshots_buttons_and_qr_code_are_no_options():
    sample = page(puzzle("top", size=240), LAYOUTS["above a row"])
    code = cv2.QRCodeEncoder_create().encode("Question 7 of the spatial reasoning test")
    sample["image"].paste(Image.fromarray(code.repeat(4, 0).repeat(4, 1)), (900, 40))
    pencil = ImageDraw.Draw(sample["image"])
    pencil.rounded_rectangle((40, 100, 170, 160), 8, 90)
    pencil.text((70, 112), "Next", 255, font_size=30)
    assert outcome({**sample, "image": ImageOps.expand(sample["image"], 300, 30)}) == ("C", "solved")


def ticked(image):
    ImageDraw.Draw(image).line((150, 160, 170, 195, 230, 100), 0, 4)
    return image


@pytest.mark.parametrize("view", ["rotation", "top"])
@pytest.mark.parametrize(
    ("spoil", "status"),
    [
        (lambda image: image.rotate(3, Image.Resampling.BICUBIC, fillcolor=255), "solved"),
        (lambda image: image.resize((500, 320)), None),
        (lambda image: photographed(image, slant=30), None),
        (ticked, "uncertain"),
    ],
)
def test_a_spoilt_picture_of_the_key_does_not_make_it_none_of_the_above(view, spoil, status):
    sample = puzzle(view, fill=0.75) | {"choices": {"E": "None of the above"}}
    sample["options"]["C"] = spoil(sample["options"]["C"])
    answer, found = outcome(sample)
    assert answer == "C" and status in (found, None)


def test_a_stray_line_on_the_reference_leaves_a_guess_and_says_where():
    sample = puzzle("top")
    ImageDraw.Draw(sample["reference"]).line((150, 90, 165, 110), 0, 3)
    result = graph.invoke(sample)
    assert (result["answer"], result["status"]) == ("C", "uncertain")
    assert "it has an extra line at the upper centre" in result["rationale"]


def test_a_reference_that_is_no_such_solid_is_unanswered():
    sample = puzzle("top")
    ImageDraw.Draw(sample["reference"]).ellipse((110, 120, 170, 180), outline=0, width=3)
    result = graph.invoke(sample)
    assert result["status"] == "unanswered" and "not the isometric drawing of a stepped solid" in result["rationale"]


@pytest.mark.parametrize("kind", ["turned", "flat", "notched cube", "blank", "noise", "dot"])
def test_other_references_are_not_claimed(kind):
    reference = {
        "turned": lambda: draw(SOLID, "rotation"),
        "flat": lambda: draw(SOLID, "top"),
        "notched cube": lambda: draw(Shape(heights=[10, 10], corners=[[(20, 20)], [(10, 20), (20, 10)]])),
        "blank": lambda: Image.new("L", (50, 50), 255),
        "noise": lambda: Image.fromarray(np.random.default_rng(0).integers(0, 256, (200, 300), np.uint8)),
        "dot": lambda: Image.new("L", (1, 1)),
    }[kind]()
    for sample in ({**puzzle("top"), "reference": reference}, {"image": reference, "question": QUESTIONS["top"]}):
        assert solve(sample, STEPS_ONLY).case.scene is None


@pytest.mark.parametrize("layout", ["separate", "page"])
def test_net_puzzles_are_not_claimed(layout):
    for index in range(4):
        assert solve(make_item(Settings(layout=layout), index=index).sample, STEPS_ONLY).case.scene is None
