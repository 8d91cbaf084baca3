"""One small drawing for each way that people draw, print and photograph puzzles."""

import io

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from foldwise.evals.generators import HABITS, Settings, custom_item, make_item
from foldwise.graph import graph
from tests.agents.geometry import sketch
from tests.agents.geometry.solving import edited, outcome, picture, solves


def assert_answered(sample, decided=3):
    """The right answer, with every option read, none misjudged and so many decided."""
    result, can = graph.invoke(sample), "cannot" not in sample["question"]
    assert result["answer"] == sample["answer"]
    verdicts = [(v["fits"], (label == sample["answer"]) == can) for label, v in result["verdicts"].items()]
    assert all(fits in (None, truth) for fits, truth in verdicts)
    assert sum(fits is not None for fits, _ in verdicts) >= decided


@pytest.mark.parametrize("habit", HABITS)
def test_a_habit_of_print(habit):
    assert_answered(make_item(Settings(solids="cube", style="stress", habits=habit), 5, "test", 0).sample)


@pytest.mark.parametrize("habit", sketch.HABITS)
def test_a_habit_of_the_web(habit):
    # With white edges even true matches are poor, so no option is called a fit.
    assert_answered(sketch.sketch(habit, seed=2), decided=2 if habit == "white_edges" else 3)


def jpeg(image):
    image.save(file := io.BytesIO(), "JPEG", quality=60)
    return file.getvalue()


COPIES = {
    "smaller": lambda image: ImageOps.scale(image, 0.75, Image.LANCZOS),
    "much larger": lambda image: ImageOps.scale(image, 4),
    "jpeg": jpeg,
    "tilted": lambda image: image.rotate(2, Image.BICUBIC, expand=True, fillcolor="white"),
}


@pytest.mark.parametrize("copy", COPIES)
def test_a_copy_of_an_exam_page(copy):
    assert solves(edited(custom_item(style="exam", layout="page").sample, COPIES[copy]))


def test_figures_cropped_through_their_outlines():
    def crop(image):
        left, top, right, bottom = ImageOps.invert(image).getbbox()
        return image.crop((left + 4, top + 1, right - 1, bottom - 1))

    assert solves(edited(custom_item().sample, crop))


def test_a_square_that_lacks_its_outer_side():
    page = Image.new("RGB", (300, 240), "white")
    draw = ImageDraw.Draw(page)
    for x, y in [(1, 0), (0, 1), (1, 1), (2, 1), (3, 1), (2, 2)]:
        draw.rectangle((30 + 60 * x, 30 + 60 * y, 91 + 60 * x, 91 + 60 * y), outline="black", width=2)
    draw.rectangle((140, 208, 220, 220), fill="white")
    assert outcome({"options": {"A": page}, "question": "Is this the net of a cube?"}) == ("yes", "solved")


@pytest.mark.parametrize("gap", [4, 7])
def test_frames_close_round_the_options(gap):
    item = custom_item(layout="page", habits=["narrow_sides"])
    page = picture(item.sample["image"])
    for left, top, right, bottom in item.boxes.values():
        box = left - gap - 3, top - gap - 3, right + gap + 3, bottom + gap + 3
        ImageDraw.Draw(page).rectangle(box, outline="black", width=3)
    assert solves(item.sample | {"image": page})


def test_options_in_circles():
    def circled(image):
        page = Image.new("RGB", (2 * max(image.size),) * 2, "white")
        page.paste(image, ((page.width - image.width) // 2, (page.height - image.height) // 2))
        ImageDraw.Draw(page).ellipse((5, 5, page.width - 6, page.height - 6), outline="navy", width=3)
        return page

    assert solves(edited(custom_item().sample, circled))


def test_a_frame_with_a_gap():
    sample = sketch.sketch()
    page = picture(sample["image"])
    ImageDraw.Draw(page).rectangle((4, 4, page.width - 5, page.height - 5), outline="black", width=2)
    page.paste("white", (100, 0, 108, 10))
    assert solves(sample | {"image": page})


@pytest.mark.parametrize("smudged", "ABCD")
def test_an_option_that_cannot_be_read_keeps_its_label_and_nothing_is_solved(smudged):
    item = custom_item(["opposite", "swapped", "turned", "opposite", None], layout="page")
    page = picture(item.sample["image"])
    left, top, right, bottom = item.boxes[smudged]
    page.paste("white", (left - 3, top - 3, right + 3, bottom + 3))
    noise = np.random.default_rng(0).integers(0, 200, (bottom - top, right - left), np.uint8)
    star = Image.new("L", noise.shape[::-1])
    points = sketch.SHAPES["star"] * 0.45 + 0.5 + 0.5j
    ImageDraw.Draw(star).polygon([(z.real * star.width, z.imag * star.height) for z in points], 255)
    page.paste(Image.fromarray(noise), (left, top), star)
    assert outcome(item.sample | {"image": page}) == ("E", "uncertain")


def test_a_gap_among_the_options_is_a_doubt():
    item = custom_item(["opposite", "swapped", "turned", "opposite", None], layout="page")
    page = picture(item.sample["image"])
    left, top, right, bottom = item.boxes["B"]
    page.paste("white", (left - 3, top - 3, right + 3, bottom + 3))
    result = graph.invoke(item.sample | {"image": page})
    assert result["status"] == "uncertain" and "missed" in result["rationale"]
