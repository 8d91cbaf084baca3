"""Nets that are held against each other."""

import numpy as np
import pytest
from PIL import Image

from foldwise.graph import graph
from foldwise.graph.runs import solve
from foldwise.report import explain
from foldwise.report.story import tell
from foldwise.schema.scene import REFERENCE
from foldwise.tools.geometry.catalogue import KINDS, make_solid
from foldwise.tools.geometry.mesh import Solid
from foldwise.tools.geometry.nets import nets_of
from foldwise.tools.render.canvas import Style
from foldwise.tools.render.figures import draw_net, draw_sheet
from foldwise.tools.render.marks import Mark
from foldwise.tools.render.pages import Layout, compose
from foldwise.tools.render.sheets import sheet, split_face
from tests.tools.vision.page.rows import labels_between

SAME, ODD = "Which net folds into the same solid as this net?", "Which of these nets folds differently from the rest?"
CUBE, STYLE = make_solid("cube"), Style(size=230)
MARKS = [Mark(name) for name in ("glyph:F", "shape:hook", "glyph:R", "shape:flag", "glyph:G", "glyph:P")]


def cube(net, **changes):
    """Faces 0 and 1 are opposite, as are 2 and 4."""
    marks = [changes.get(f"f{face}", mark) for face, mark in enumerate(MARKS)]
    return draw_net(CUBE, nets_of("cube")[net], marks, STYLE)


def mirrored(net):
    return draw_sheet(sheet(CUBE, nets_of("cube")[net]), MARKS, STYLE, inside=True)


def sample(question, options, reference=None, layout=None):
    figures = ({REFERENCE: reference} if reference else {}) | dict(zip("ABCDE", options, strict=False))
    if layout:
        return {"question": question, "image": Image.fromarray(compose(figures, layout)["A"].pixels)}
    pictures = {name: Image.fromarray(figure.pixels) for name, figure in figures.items()}
    return {"question": question, "reference": pictures.pop(REFERENCE, None), "options": pictures}


def outcome(result):
    codes = [verdict["reasons"]["evidence"]["code"].removeprefix("nets_") for verdict in result["verdicts"].values()]
    return result["answer"], result["status"], " ".join(codes)


@pytest.mark.parametrize("layout", [None, Layout("below"), Layout("beside")])
def test_the_net_that_folds_like_the_given_one(layout):
    turned, swapped = cube(1, f2=Mark("glyph:R", 1)), cube(2, f0=MARKS[2], f2=MARKS[0])
    options = [turned, swapped, cube(5), mirrored(7), cube(3, f3=Mark("shape:wedge"))]
    expected = "C", "solved", "turned not_opposite agree mirrored foreign_face"
    assert outcome(graph.invoke(sample(SAME, options, cube(0), layout))) == expected


@pytest.mark.parametrize(("odd", "layout"), [(0, None), (2, Layout("grid"))])
def test_the_net_that_differs_from_the_rest(odd, layout):
    options = [cube(2 * k, **({"f4": Mark("glyph:G", 2)} if k == odd else {})) for k in range(4)]
    assert outcome(graph.invoke(sample(ODD, options, layout=layout)))[:2] == ("ABCD"[odd], "solved")


def test_nothing_is_proved_unless_the_rest_are_all_alike():
    for options in ([cube(0), cube(1), mirrored(2), mirrored(3)], [cube(0), cube(1), cube(2)]):
        assert graph.invoke(sample(ODD, options))["status"] == "uncertain"


def test_a_net_with_a_split_face_is_compared_whole():
    pieces = sheet(CUBE, ((0, 2), (1, 2), (2, 3), (3, 4), (4, 5)))
    split = draw_sheet(split_face(CUBE, pieces, 0, "halves"), MARKS, STYLE)
    assert outcome(graph.invoke(sample(SAME, [split, mirrored(1)], cube(0)))) == ("A", "solved", "agree mirrored")


def test_without_a_question_nets_are_not_compared():
    run = solve(sample(None, [cube(0), cube(1), cube(2), mirrored(3)]))
    assert run.case.scene.task == "valid_net" and run.result["status"] != "solved"


def test_solids_are_not_compared_with_each_other():
    result = graph.invoke({"image": "examples/demo.png", "question": "Which cube is different from the other three?"})
    assert result["status"] == "unanswered" and "compares the options" in result["rationale"]


def test_blank_nets_differ_in_proportions_and_in_faces():
    def blank(kind, shape, net):
        return draw_net(make_solid(kind, shape), nets_of(kind)[net], style=STYLE)

    options = [blank("cuboid", (1.5, 3), 4), blank("cuboid", (2, 1.5), 9), blank("triangular_prism", (1.5,), 0)]
    expected = "B", "solved", "other_proportions agree other_count"
    assert outcome(graph.invoke(sample(SAME, options, blank("cuboid", (1.5, 2), 0)))) == expected


def test_a_solid_that_is_in_no_catalogue_differs_from_its_mirror_image():
    base = np.array([(0, 0, 0), (2.2, 0, 0), (1.5, 1.1, 0), (0, 1.7, 0)])
    block = Solid(np.vstack([base, [(x, y, 0.9 + 0.45 * x) for x, y, _ in base]]), KINDS["cuboid"].faces)
    around, along = ((0, 2), (0, 3), (0, 4), (0, 5), (1, 2)), ((0, 2), (1, 4), (2, 3), (3, 4), (4, 5))
    style = Style(size=330)
    options = [draw_sheet(sheet(block, along), (), style, inside=True), draw_net(block, along, style=style)]
    result = graph.invoke(sample(SAME, options, draw_net(block, around, style=style)))
    assert outcome(result) == ("B", "solved", "mirrored agree")


def test_the_report_shows_both_nets_and_folds_each_option():
    run = solve(sample(ODD, [cube(0), cube(1, f2=Mark("glyph:R", 1)), cube(2)]))
    story = tell(run.result, run.case)
    assert all(card.viewer and len(card.panels) == 2 for card in story.cards)
    facts = run.result["verdicts"]["B"]["reasons"]["evidence"]["params"]
    marked = [[int(face.name) for face in panel.faces if face.is_marked] for panel in story.cards[1].panels]
    assert marked == [[facts["a"]], [facts["theirs"]]]
    assert facts["a"] == [face for face, _ in cube(1).faces].index(2) + 1
    assert "图案方向不同" in explain(run.result, language="zh").html


def test_a_label_between_two_nets_is_the_second_ones():
    nets = [cube(0), mirrored(1), cube(2), mirrored(3), mirrored(4)]
    page = labels_between([each.pixels for each in nets], 0.4)
    assert outcome(graph.invoke({"image": page, "question": SAME}))[:2] == ("B", "solved")


@pytest.mark.parametrize("last", [(24, 36), (24, 66), (32, 90)])
def test_labels_that_may_follow_their_nets_prove_no_shifted_letter(last):
    nets = [cube(2), mirrored(1), mirrored(1), mirrored(4), cube(0)]
    page = labels_between([each.pixels for each in nets], 0.4, last)
    assert outcome(graph.invoke({"image": page, "question": SAME}))[:2] == ("A", "uncertain")


def test_a_question_that_compares_nets_is_worth_the_search_for_pale_ones():
    page = np.full((620, 1200, 3), 255, np.uint8)
    for k, net in enumerate([cube(0), mirrored(1), cube(2), mirrored(3), mirrored(4)]):
        (left, top), (height, width) = (300 * k - 280, 330) if k else (450, 20), net.pixels.shape[:2]
        page[top : top + height, left : left + width] = 255 - 0.045 * (255 - net.pixels)
    page[20:90, 20:90] = 0
    question = "Which net makes the same cube as the first net?"
    assert graph.invoke({"image": Image.fromarray(page), "question": question})["answer"] == "B"
