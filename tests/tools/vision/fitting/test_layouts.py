"""Pages as quiz sites and workbooks set them, pages that lose an option, and pictures that hold no puzzle."""

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from foldwise.graph import graph
from foldwise.schema.goal import Goal
from foldwise.tools.render.artwork import font
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.parts import read_page
from foldwise.tools.vision.page.reading import page_of
from tests.tools.vision.page.books import CAN, puzzle
from tests.tools.vision.page.sites import Site, cut_out

LAYOUTS = {
    "round badges": lambda item: Site(item).figures().badges(sunk=3),
    "square badges": lambda item: Site(item, "#ffe860").figures().badges(1, fill="#2060c0", square=True),
    "ringed badges": lambda item: Site(item).figures().badges(-1 - 1j, fill="white", ink="black"),
    "diamond": lambda item: Site(item, around=True).dividers("orange").figures(),
    "open dividers": lambda item: Site(item, around=True).dividers("black", 2, middle=60, framed=False).figures(),
    "dark cards": lambda item: Site(item, "#20a080").cards("#1b2433", "white").figures(),
    "dark ground": lambda item: Site(item, "#303030").cards("white").figures(),
    "workbook": lambda item: Site(item).figures().qr_code(820, 90).scanned(3),
    "code in the row": lambda item: Site(item, step=190).figures().qr_code(880, 480, 100),
    "net on its corner": lambda item: Site(item).figures(turn=45, net=320),
}


def read(picture, **goal):
    return read_page(page_of(store.add(picture)), Goal(**goal))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_is_solved(layout):
    result = graph.invoke({"image": LAYOUTS[layout](puzzle("can")).image, "question": CAN})
    assert (result["answer"], result["status"]) == (puzzle("can").answer, "solved")


def test_a_negative_stays_one():
    scene = read(ImageOps.invert(Site(puzzle("can")).figures().image))
    assert {figure.paper for figure in [scene.reference, *scene.options.values()]} == {(0, 0, 0)}


def test_a_badge_that_hides_a_face_is_doubted():
    assert read(Site(puzzle("can")).figures().badges(radius=24, sunk=18).image).doubt.code == "label_covers_figure"


def test_a_logo_is_not_the_solid_of_the_nets():
    site = Site(puzzle("solid_to_net"), side=160).figures(net=130)
    site.pen.circle((95, 95), 55, "orange")
    scene = read(site.image)
    assert (scene.task, len(scene.options), scene.doubt) == ("solid_to_net", 4, None)


def with_last_option(change, place=None):
    site = Site(puzzle("can"), step=200).figures()
    site.image.paste("white", site.boxes[-1])
    site.put(change(cut_out(site.item.pictures["D"], site.side)), *(place or site.places[-1]))
    return site.image


def in_strips(figure):
    pixels = np.array(figure)
    pixels[np.arange(len(pixels)) % 24 < 14, :, 3] = 0
    return Image.fromarray(pixels)


@pytest.mark.parametrize(
    ("change", "place", "code", "where"),
    [
        (in_strips, None, "unread_figure", "lower_right"),
        (lambda figure: figure.reduce(2), None, "unread_figure", "lower_right"),
        (lambda figure: figure, (120, 150), "unlike_options", "upper_left"),
    ],
    ids=["in pieces", "small", "apart"],
)
def test_a_lost_option_is_named(change, place, code, where):
    doubt = read(with_last_option(change, place)).doubt
    assert (doubt.code, doubt.params["place"]) == (code, where)


@pytest.mark.parametrize("ornaments", [[1], [0, 1]])
def test_ornaments_above_unlabelled_options_do_not_shift_a_proved_letter(ornaments):
    item, page = puzzle("solid_to_net"), Image.new("RGB", (1100, 1100), "white")
    solid, *nets = (cut_out(picture, 170) for picture in item.pictures.values())
    page.paste(solid, (100, 20), solid)
    for k, net in enumerate(nets):
        page.paste(net, (90 + 250 * (k % 2), 560 + 250 * (k // 2)), net)
    mushroom = np.array([0, 50, 80 + 35j, 80 + 75j, 28 + 75j, 28 + 140j])
    for column in ornaments:
        corners = 175 + 250 * column + 320j + np.concatenate([mushroom, -mushroom[:0:-1].conj()])
        ImageDraw.Draw(page).polygon([(z.real, z.imag) for z in corners], "lightgreen", "black", 2)
        ImageDraw.Draw(page).circle((175 + 250 * column, 355), 18, "red")
    scene = read(page)
    assert (len(scene.options), scene.doubt.code) == (len(nets), "unread_figure")


def test_a_second_net_is_left_over():
    site = Site(puzzle("can")).figures()
    site.pen.line(
        [(60 + 50 * k, 60 + 50 * j) for k, j in ((0, 0), (4, 0), (4, 1), (1, 1), (1, 2), (0, 2), (0, 0))], 0, 2
    )
    for k in range(4):
        site.pen.rectangle((60 + 50 * k, 60, 110 + 50 * k, 110), None, 0, 2)
    assert read(site.image).doubt.code == "figure_left_over"


def test_options_that_run_together_do_not_make_the_net_an_answer():
    result = graph.invoke({"image": Site(puzzle("can"), step=95).figures().image, "question": CAN})
    assert result["status"] != "solved"


def blur(seed):
    colours = np.random.default_rng(seed).integers(0, 256, (8, 9, 3), np.uint8)
    return Image.fromarray(cv2.resize(colours, (480, 360), interpolation=cv2.INTER_CUBIC))


def table():
    picture = Image.new("RGB", (400, 320), "white")
    for x, y in np.ndindex(3, 3):
        ImageDraw.Draw(picture).rectangle((40 + 100 * x, 40 + 80 * y, 140 + 100 * x, 120 + 80 * y), None, "black", 2)
    return picture


def headline():
    picture = Image.new("RGB", (620, 220), "white")
    ImageDraw.Draw(picture).text((20, 20), "THE FIT", "black", font(150), stroke_width=5)
    return picture


@pytest.mark.parametrize("draw", [table, headline, lambda: blur(0), lambda: blur(1), lambda: blur(2)])
def test_a_picture_with_no_puzzle_says_so(draw):
    result = graph.invoke({"image": draw(), "question": CAN})
    assert (result["answer"], result["status"]) == (None, "unanswered")
    assert result["rationale"].startswith("No puzzle was found.")


def test_a_block_of_squares_is_judged_when_it_is_asked_about():
    assert read(table(), yes_no=True).options["A"].readings[0].flaw.code == "wrong_square_count"


def test_a_strip_that_is_too_low_to_read_does_not_shift_a_proved_letter():
    page = Image.new("RGB", (520, 150), "white")
    for k, rows in enumerate(["/######", "##/####", " #/####/ #", "#  #/####"]):
        for y, x in np.argwhere([[each == "#" for each in row.ljust(6)] for row in rows.split("/")]):
            left, top = 30 + 120 * k + 16 * x, 50 + 16 * y
            ImageDraw.Draw(page).rectangle((left, top, left + 16, top + 16), None, "black")
    result = graph.invoke({"image": page, "question": "Which of these is a net of a cube?"})
    assert result["answer"] == "C" or result["status"] == "uncertain"
