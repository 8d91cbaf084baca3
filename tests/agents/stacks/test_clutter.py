"""Stacks on pages that hold other things."""

import io

import cv2
import numpy as np
from PIL import Image, ImageDraw

from foldwise.evals.generators import Settings, make_item
from foldwise.tools.geometry.stacks import stack_of
from foldwise.tools.render.artwork import font
from foldwise.tools.render.squares import draw_squares
from foldwise.tools.render.stacks import ISOMETRIC, StackStyle
from tests.agents.stacks.test_drawn import CORNER, ROW, STAIRS, WALL, ask, drawn, view_of

COUNT, TOP = "How many cubes are there?", "Which is the top view of the stack?"
FLATS = [ROW, view_of(STAIRS, "top"), {(0, 0), (1, 0), (0, 1)}, {(0, 0), (1, 0), (1, 1), (2, 1)}]


def page(*placed):
    image = Image.new("RGB", (1100, 760), "white")
    for picture, x, y in placed:
        image.paste(picture, (x, y))
    return image


def flats(*places):
    return [(Image.fromarray(draw_squares(cells).pixels), *at) for cells, at in zip(FLATS, places, strict=True)]


def stack(cubes=STAIRS, edge=50):
    return drawn(cubes, StackStyle(edge=edge))


def test_the_large_stack_beside_thumbnails_is_counted_as_a_guess():
    picture = page((stack(), 200, 200), (stack(CORNER, 26), 850, 60), (stack(WALL, 24), 850, 300))
    answer, status, why = ask(COUNT, picture)
    assert (answer, status) == ("11", "uncertain") and "has no part in the puzzle" in why


def test_none_of_several_large_stacks_is_chosen():
    assert ask(COUNT, page((stack(), 100, 200), (stack(CORNER, 60), 600, 200)))[:2] == (None, "unanswered")


def test_options_keep_their_order_beside_a_tall_stack_and_above_the_next_question():
    options = flats((450, 60), (800, 40), (450, 250), (800, 250))
    picture = page((stack(edge=70), 30, 60), *options, (stack(CORNER, 35), 100, 560), (stack(WALL, 35), 500, 560))
    assert ask(TOP, picture)[:2] == ("B", "uncertain")


def test_an_arrow_that_touches_its_word_is_no_drawing():
    solid = drawn(STAIRS, StackStyle(ISOMETRIC, edge=40))
    pixels = np.array(page((solid, 450, 60), *flats((80, 532), (346, 500), (612, 516), (846, 516))))
    cv2.arrowedLine(pixels, (385, 335), (455, 295), (0, 0, 0), 3, cv2.LINE_AA, tipLength=0.3)
    cv2.putText(pixels, "front", (355, 348), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (0, 0, 0), 2, cv2.LINE_AA)
    for k, label in enumerate("ABCD"):
        cv2.putText(pixels, label, (142 + 250 * k, 640), cv2.FONT_HERSHEY_SIMPLEX, 0.8, (0, 0, 0), 2, cv2.LINE_AA)
    assert ask(TOP, Image.fromarray(pixels))[:2] == ("B", "solved")


def test_a_long_thin_stack_is_no_arrow():
    ell = stack_of([(x, 0, 0) for x in range(10)] + [(0, 0, z) for z in range(1, 10)])
    picture = page((drawn(ell, StackStyle(ISOMETRIC, edge=30)), 60, 60), (stack(CORNER, 50), 700, 300))
    assert ask(COUNT, picture)[1] != "solved"


def test_a_stack_beside_flat_figures_is_the_given_one_however_their_labels_are_set():
    image, left = page((solid := stack(edge=30), 10, 300)), 10 + solid.width
    for label, (flat, _, _), before, after in zip(
        "ABCD", flats(*[(0, 0)] * 4), (8, 14, 10, 6), (20, 42, 24, 12), strict=True
    ):
        ImageDraw.Draw(image).text((left + before, 365), label, "black", font(24), "lm")
        image.paste(flat, (left := left + before + 16 + after, 365 - flat.height // 2))
        left += flat.width
    assert ask(TOP, image)[:2] == ("B", "solved")


def test_drawings_that_a_pop_up_joins_to_a_rule_are_not_taken_for_a_frame():
    item = make_item(Settings("blocks", layout="page", style="exam"), 92, index=176)
    picture = Image.open(io.BytesIO(item.sample["image"])).convert("RGB")
    assert ask(item.sample["question"], picture)[:2] == (item.answer, "solved")
    ImageDraw.Draw(picture).rectangle((487, 171, 675, 295), (50, 50, 50))
    assert ask(item.sample["question"], picture)[1] == "uncertain"


def test_a_cube_that_a_blank_streak_parts_from_its_stack_is_not_left_uncounted():
    item = make_item(Settings("blocks", layout="page", style="exam"), 402, index=9)
    picture = Image.open(io.BytesIO(item.sample["image"])).convert("RGB")
    question = item.sample["question"]
    assert ask(question, picture)[:2] == ("12", "solved")
    ImageDraw.Draw(picture).rectangle((419, 0, 422, picture.height), "white")
    assert ask(question, picture)[1] == "uncertain"


def test_a_caption_close_under_a_stack_is_no_piece_of_it():
    picture = page((stack(), 200, 200))
    bottom = int(np.flatnonzero((np.array(picture) < 128).any(axis=(1, 2)))[-1])
    ImageDraw.Draw(picture).text((260, bottom + 3), "Figure 1", "black", font(22))
    ImageDraw.Draw(picture).line((260, bottom + 26, 350, bottom + 26), "black", 2)
    assert ask(COUNT, picture)[:2] == ("11", "solved")
