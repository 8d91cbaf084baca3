"""Clip art, logos and tables among the options, which must not shift their letters."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from foldwise.evals.generators import Settings, make_item
from foldwise.graph import graph
from foldwise.tools.render.artwork import font
from tests.tools.vision.page.books import Page, puzzle
from tests.tools.vision.page.sites import cut_out

SIDE, STEP = 150, 210
TREE = np.array(
    [75, 120 + 50j, 95 + 50j, 140 + 110j, 90 + 110j, 90 + 145j, 60 + 145j, 60 + 110j, 10 + 110j, 55 + 50j, 30 + 50j]
)
STAR = 75 + 75j - np.tile([74j, 32j], 5) * np.exp(0.2j * np.pi * np.arange(10))
BOAT = np.array([75, 145 + 100j, 125 + 135j, 25 + 135j, 5 + 100j])
CONE = np.array([75, *(75 + 120j + 55 * np.cos(a) + 22j * np.sin(a) for a in np.linspace(0, np.pi, 20))])


def blank():
    image = Image.new("RGBA", (SIDE, SIDE))
    return image, ImageDraw.Draw(image)


def drawing(outline, fill="white", lines=()):
    image, pen = blank()
    pen.polygon([(z.real, z.imag) for z in outline], fill, "black", 2)
    for start, end in lines:
        pen.line((start.real, start.imag, end.real, end.imag), "black", 2)
    return image


def tree():
    image = drawing(TREE, "lightgreen")
    ImageDraw.Draw(image).circle((75, 80), 12, "red")
    return image


def flower():
    image, pen = blank()
    for z in 75 + 75j + 44 * np.exp(0.4j * np.pi * np.arange(5)):
        pen.circle((z.real, z.imag), 30, "hotpink")
    pen.circle((75, 75), 28, "gold")
    return image


def logo():
    image, pen = blank()
    pen.regular_polygon((75, 75, 70), 5, fill="teal", outline="black", width=2)
    pen.text((75, 78), "IQ", "white", font(36), "mm")
    return image


def table():
    image, pen = blank()
    for x, y in np.ndindex(3, 3):
        if x or y:
            pen.rectangle((49 * x, 49 * y, 49 * x + 50, 49 * y + 50), "white", "black", 2)
            pen.text((49 * x + 25, 49 * y + 25), "Mark" if 0 in (x, y) else f"{x}{y}", "black", font(14), "mm")
    return image


def star():
    return drawing(STAR, lines=[(75 + 75j, corner) for corner in STAR])


def boat():
    return drawing(BOAT, lines=[(75, 75 + 100j), (5 + 100j, 145 + 100j)])


def grid():
    image, pen = blank()
    for x, y in np.ndindex(3, 3):
        pen.rectangle((49 * x, 49 * y, 49 * x + 50, 49 * y + 50), "white", "black", 2)
    return image


def ask(item, art=None, at=None, labels=False, replacing=False, question=None):
    """The art stands in the row of options before the one `at`, or else in a row of its own above them."""
    page = Image.new("RGB", (1120, 800), "white")

    def put(figure, x, y):
        page.paste(figure, (x - figure.width // 2, y - figure.height // 2), figure)

    if given := item.pictures.get("reference"):
        put(cut_out(given, 130 if item.metadata["question"] == "solid_to_net" else 280), 560, 160)
    row = [(label, cut_out(item.pictures[label], SIDE)) for label in "ABCD" if label in item.pictures]
    if at is not None:
        row[at : at + replacing] = [("ABCD"[at] if replacing else "", art())]
    for k, (label, figure) in enumerate(row):
        put(figure, 140 + STEP * k, 640)
        ImageDraw.Draw(page).text((140 + STEP * k, 735), label * labels, "black", font(22), "mm")
        if art and at is None:
            put(art(), 140 + STEP * k, 430)
    result = graph.invoke({"image": page, "question": question or item.question})
    return result["answer"], result["status"], len(result["verdicts"])


@pytest.mark.parametrize(
    ("kind", "art", "at"),
    [
        ("solid_to_net", tree, 0),
        ("solid_to_net", table, 0),
        ("is_a_net", tree, 0),
        ("is_a_net", table, 0),
        ("is_a_net", table, None),
        ("not_a_net", flower, 1),
        ("can", flower, 0),
        ("cannot", logo, 0),
    ],
)
def test_an_ornament_takes_no_letter_and_leaves_a_doubt(kind, art, at):
    assert ask(puzzle(kind), art, at) == (puzzle(kind).answer, "uncertain", 4)


@pytest.mark.parametrize(
    ("kind", "art", "at"), [("can", flower, 0), ("solid_to_net", tree, 2), ("is_a_net", table, None)]
)
def test_labels_settle_that_doubt(kind, art, at):
    assert ask(puzzle(kind), art, at, labels=True) == (puzzle(kind).answer, "solved", 4)


def test_an_ornament_after_the_last_option_shifts_nothing():
    assert ask(puzzle("cannot"), flower, 4) == (puzzle("cannot").answer, "solved", 4)


def test_it_is_still_doubted_where_every_option_counts():
    assert ask(puzzle("can"), flower, 4, question="Which cubes can be folded from the net? Select all that apply.")[
        1:
    ] == ("uncertain", 4)


def test_a_drawing_with_folds_of_its_own_is_doubted():
    assert ask(puzzle("solid_to_net"), star, 0)[1] == "uncertain"


def test_a_drawing_that_passes_for_the_solid_is_doubted():
    item = make_item(Settings(solids=("square_pyramid",), questions=("can",), difficulties=("easy",)), seed=2, index=33)
    assert ask(item, boat, 0)[1] == "uncertain"


@pytest.mark.parametrize(("art", "labels"), [(lambda: drawing(CONE), False), (flower, True)], ids=["cone", "labelled"])
def test_an_option_that_is_no_polyhedron_keeps_its_letter(art, labels):
    item = puzzle("can")
    answer, _, count = ask(item, art, int(item.answer == "A"), labels, replacing=True)
    assert (answer, count) == (item.answer, 4)


def test_a_logo_is_not_an_unread_solid():
    assert ask(puzzle("is_a_net"), logo, 0) == (puzzle("is_a_net").answer, "uncertain", 4)


@pytest.mark.parametrize(
    ("labels", "at", "status"), [(False, 0, "uncertain"), (False, None, "solved"), (True, 4, "solved")]
)
def test_a_drawing_among_solids_of_other_shapes_is_doubted(labels, at, status):
    settings = Settings(
        solids=("irregular",), questions=("can",), difficulties=("easy",), textures=("none",), faults=("shape",)
    )
    art = {0: lambda: drawing(TREE, lines=[(75, 75 + 145j)]), 4: flower}.get(at)
    assert ask(make_item(settings, seed=3, index=0), art, at, labels)[1] == status


@pytest.mark.parametrize("thumbnail_at", [(640, 430), (20, 40)], ids=["beside the nets", "first"])
@pytest.mark.parametrize("colour", ["white", "grey"], ids=["erased", "blotted"])
def test_a_damaged_solid_is_no_ornament_that_leaves_its_part_to_a_thumbnail(colour, thumbnail_at):
    item = puzzle("solid_to_net")
    page = Page(860, 860).figure(puzzle("can").pictures["A"], 260, 10, 200).options(item, 20, 240, "ABCD", 260, 2)
    picture = page.figure(item.pictures["reference"], *thumbnail_at, 140).picture()
    ImageDraw.Draw(picture).ellipse((220, 110, 350, 220), colour)
    result = graph.invoke({"image": picture, "question": item.question})
    assert result["status"] == "uncertain" and "has no part in the puzzle" in result["rationale"]


@pytest.mark.parametrize(("question", "art", "index"), [("can", boat, 8), ("solid_to_net", star, 10)])
def test_line_art_does_not_make_a_fourth_option_for_certain(question, art, index):
    settings = Settings(solids=("square_pyramid",), questions=(question,), difficulties=("easy",), options=3)
    item = make_item(settings, seed=41, index=index)
    assert ask(item) == (item.answer, "solved", 3)
    assert ask(item, art, 0)[1] == "uncertain"


def test_an_empty_grid_is_not_surely_a_wrong_net():
    assert ask(puzzle("is_a_net"), grid, 0)[1] == "uncertain"


def test_a_large_damaged_solid_after_the_nets_rivals_a_thumbnail_before_them():
    item = puzzle("solid_to_net")
    page = Page(1100, 640).figure(item.pictures["reference"], 10, 220, 130).options(item, 170, 20, "ABCD", 260, 2)
    picture = page.figure(puzzle("can").pictures["A"], 800, 170, 260).picture()
    ImageDraw.Draw(picture).ellipse((770, 300, 920, 450), "white")
    assert graph.invoke({"image": picture, "question": item.question})["status"] == "uncertain"


def pencil():
    lines = [(45 + 100j, 105 + 100j), (65, 65 + 100j), (85, 85 + 100j)]
    return drawing(np.array([45, 105, 105 + 100j, 75 + 149j, 45 + 100j]), lines=lines)


@pytest.mark.parametrize(("labels", "status"), [(False, "uncertain"), (True, "solved")])
def test_a_drawing_that_bears_nothing_of_the_net_needs_a_label(labels, status):
    item = make_item(Settings(solids=("square_pyramid",), questions=("can",), difficulties=("easy",)), seed=2, index=33)
    assert item.answer > "B"
    assert ask(item, pencil, 1, labels, replacing=True) == (item.answer, status, 4)


def test_it_needs_none_if_it_is_posed_like_another_option():
    looks = {"solids": ("cube",), "questions": ("can",), "cameras": ("isometric",)}
    item, other = (make_item(Settings(textures=(each,), **looks), seed=3, index=1) for each in ("linear", "periodic"))
    assert item.answer > "A"
    assert ask(item, lambda: cut_out(other.pictures["A"], SIDE), 0, replacing=True) == (item.answer, "solved", 4)
