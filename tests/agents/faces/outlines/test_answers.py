import pytest
from PIL import Image, ImageDraw

from foldwise.evals.generators.families import make_item
from foldwise.evals.generators.settings import Settings
from foldwise.graph import graph
from tests.agents.faces.outlines.drawings import ask, box, picture, sheet

NAME = "What solid does this net fold into?"
CROSS = [box(1, 2), box(2, 2), box(3, 2), box(4, 2), box(2, 1), box(2, 3)]
CORNERS = {"A": (0.75, 1.75), "B": (1.75, 0.8), "C": (3.25, 0.8), "D": (5.25, 1.75), "E": (5.25, 3.25)}
CORNERS |= {"F": (0.75, 3.25), "G": (4, 1.72), "H": (1.75, 4.2)}


def cuboid(width, depth, height):
    lefts = [0.5, 0.5 + width, 0.5 + width + depth, 0.5 + 2 * width + depth]
    walls = [box(left, 2, side, height) for left, side in zip(lefts, (width, depth) * 2, strict=True)]
    return picture([*walls, box(0.5, 2 - depth, width, depth), box(0.5, 2 + height, width, depth)])


def test_a_net_that_does_not_quite_close_is_named_and_counted():
    walls = [box(1, 2, 1, 2), box(2, 2, 1.7, 2), box(3.7, 2, 1.4, 2)]
    rough = picture([*walls, [(2, 2), (2.9, 0.9), (3.7, 2)], [(2, 4), (3.7, 4), (3, 4.7)]])
    assert ask(rough, NAME) == ("triangular prism", "solved")
    assert ask(rough, "这个展开图能折成什么几何体？") == ("三棱柱", "solved")
    counts = "6 vertices, 5 faces", "5 vertices, 6 faces"
    assert ask(rough, "How many faces and vertices does the solid have?", *counts) == ("A", "solved")
    assert ask(rough, "The net consists of 2 triangles and 3 rectangles. " + NAME)[1] == "solved"
    assert ask(rough, "The net consists of 2 triangles and 4 rectangles. " + NAME)[1] == "uncertain"
    assert ask(rough, "How many edges does the net have?") == ("9", "uncertain")
    assert ask(rough, "How many edges does this pyramid have?") == ("9", "uncertain")


@pytest.mark.parametrize(
    ("sizes", "choices", "outcome"),
    [
        ((1, 1, 1), ("Cuboid", "Cube", "Cone"), ("B", "solved")),
        ((1, 1, 1), ("Cuboid", "Cylinder", "Cone"), ("A", "solved")),
        ((1, 1, 2), ("Cube", "Square prism", "Cuboid"), ("B", "solved")),
        ((1.6, 1, 2.4), ("Cube", "Square prism", "Quadrilateral prism"), ("C", "solved")),
        ((1.6, 1, 2.4), ("Cube", "Cone", "None of these"), ("C", "solved")),
        ((1.2, 1.2, 1.35), ("Cube", "Cuboid", "Cone"), ("A", "uncertain")),
    ],
)
def test_a_box_gets_the_narrowest_name_that_is_true(sizes, choices, outcome):
    assert ask(cuboid(*sizes), NAME, *choices) == outcome


def test_pictures_to_choose_from_stay_with_folding():
    item = make_item(Settings(solids="square_pyramid", questions="can", layout="page", options=2))
    assert ask(item.pictures["image"], NAME) == (item.answer, "solved")


def test_a_view_is_counted_only_if_it_shows_enough():
    front, side = [(1, 4), (3.5, 4), (2.8, 0.8)], [(3.5, 4), (4.7, 3), (2.8, 0.8)]
    hidden = [((2.2, 3), end) for end in ((1, 4), (4.7, 3), (2.8, 0.8))]
    question = "How many edges does the solid have?"
    assert ask(picture([front, side], dashed=hidden), question) == ("8", "solved")
    assert ask(picture([front, side]), question)[1] == "uncertain"
    block = [box(1, 2, 3, 2), [(1, 2), (2, 1.2), (5, 1.2), (4, 2)], [(4, 2), (5, 1.2), (5, 3.2), (4, 4)]]
    assert ask(picture(block), question) == ("12", "solved")


def test_an_octahedron_whose_outline_is_a_square_is_counted():
    top, bottom, left, right, near, far = (3, 0.53), (3, 4.47), (1.07, 2.59), (4.93, 2.41), (3.52, 2.84), (2.48, 2.16)
    faces = [[top, left, near], [top, near, right], [bottom, near, left], [bottom, right, near]]
    hidden = [(far, end) for end in (top, bottom, left, right)]
    assert ask(picture(faces, dashed=hidden), "How many edges does the solid have?") == ("12", "solved")


@pytest.mark.parametrize("slant", [0, 0.25])
def test_corners_that_coincide(slant):
    net = picture(CROSS, CORNERS, slant=slant)
    assert ask(net, "Which points coincide with point A when the net is folded?") == ("B,D", "solved")
    assert ask(net, "Which point coincides with point C?", "Point A", "Point G", "Point H") == ("B", "solved")


def test_edges_that_meet():
    net = picture(CROSS, CORNERS)
    assert ask(net, "Which edge meets edge AF when the net is folded?") == ("DE", "solved")
    assert ask(net, "Which edge meets edge BC?", "DE", "GD", "AF") == ("B", "solved")
    numbered = picture(CROSS, {"1": (0.75, 2.5), "2": (2.5, 0.72), "11": (4.5, 1.72), "4": (5.25, 2.5)})
    assert ask(numbered, "Which edge is glued to edge 2?") == ("11", "solved")


@pytest.mark.parametrize(
    "question",
    [
        "Which point coincides with point Z?",
        "Which edge meets edge AE?",
        "Which two points coincide with point C?",
        "The net is folded into a pyramid. Which point coincides with point C?",
        "How many points coincide with point F?",
    ],
)
def test_what_the_labels_do_not_bear_out_is_not_solved(question):
    labels = {name: place for name, place in CORNERS.items() if name != "H"}
    assert ask(picture(CROSS, labels), question)[1] != "solved"


def test_removing_a_square():
    seven = sheet(" 12", "3456", " 7")
    assert ask(seven, "Which square can be removed so that the rest folds into a cube?") == ("1,2", "solved")
    assert ask(seven, "Which square cannot be removed if the rest is to form a cube?", "1", "2", "7") == ("C", "solved")
    assert ask(seven, "Which of the 8 squares can be removed to make a cube?")[1] == "uncertain"
    assert ask(seven, "Which square can be removed to make an open box?")[1] == "unanswered"


def test_numbers_on_shaded_squares_are_no_lines_of_the_ruling():
    cells = [(4, 1), (5, 1), (1, 2), (2, 2), (3, 2), (4, 2), (4, 3)]
    numbers = {text: (x + 0.5, y + 0.5) for text, (x, y) in zip("4152763", cells, strict=True)}
    shaded = picture(texts=numbers, shaded=[box(*cell) for cell in cells])
    assert ask(shaded, "Which square can be removed so that the rest folds into a cube?") == ("1,5", "solved")


def test_adding_a_square():
    ways = "How many ways are there to add one square so that the figure folds into {}?"
    assert ask(sheet(" o", "oooo"), ways.format("a cube")) == ("4", "solved")
    assert ask(sheet("oooo"), ways.format("an open box")) == ("8", "solved")
    marked = sheet(" #A", "####B", "C  D")
    assert ask(marked, "Which lettered square can be added to make a cube?") == ("C,D", "solved")
    assert ask(marked, "How many of the lettered squares can be added to make a cube?") == ("2", "solved")
    assert ask(marked, ways.format("a cube")) == ("2", "uncertain")


def test_a_figure_with_a_flap_is_no_figure_of_squares():
    flapped = picture([*CROSS[:5], [(4, 3), (5, 3), (4.5, 3.9)]])
    assert ask(flapped, "How many ways are there to add a square to make a cube?")[1] != "solved"


def test_nets_of_an_open_box():
    options = {
        "A": sheet("ooooo"),
        "B": sheet("oo", "ooo"),
        "C": sheet("oo", " oo", "  o"),
        "D": sheet("o", "oooo", "o"),
    }
    result = graph.invoke({"options": options, "question": "Which figure is the net of a lidless box?"})
    assert (result["answer"], result["status"]) == ("C", "solved")
    assert "6 squares" in result["verdicts"]["D"]["evidence"]
    assert ask(options["B"], "Can this figure be folded into an open box?") == ("no", "solved")


def test_a_solid_that_is_cropped_to_its_outline_is_counted():
    tight = Image.new("RGB", (304, 264), "white")
    outline, near = [(2, 82), (82, 2), (301, 2), (301, 181), (222, 261), (2, 261)], (222, 82)
    for line in ([*outline, outline[0]], *([near, corner] for corner in outline[::2])):
        ImageDraw.Draw(tight).line(line, "black", 3)
    result = graph.invoke({"image": tight, "question": "How many edges does this solid have?"})
    assert result["answer"] == "12"


def test_none_of_these_alone_follows_pictures_so_no_name_is_given():
    sample = {"image": picture(CROSS), "question": "Which solid can be folded from this net?"}
    assert graph.invoke(sample)["answer"] == "cube"
    assert graph.invoke(sample | {"choices": {"E": "None of the above"}})["status"] != "solved"
