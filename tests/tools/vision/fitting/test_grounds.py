"""A figure on squared paper, a card or a picture. Its ground must not pass for a block of squares."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from foldwise.graph import graph
from foldwise.schema.goal import Goal
from foldwise.schema.page import Blob, Search
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Figure, Reading, Scene
from foldwise.tools.geometry import polygons
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting import detections, parts, scenes, sole
from foldwise.tools.vision.fitting.effort import Effort
from foldwise.tools.vision.fitting.searching import BOLD, SEARCHES
from foldwise.tools.vision.page import figures
from foldwise.tools.vision.page.reading import page_of

FOLDS = "Can this figure be folded into a cube?"
CROSS = [(1, 0), (0, 1), (1, 1), (2, 1), (3, 1), (1, 2)]
STAIRS = [(0, 0), (1, 0), (1, 1), (2, 1), (2, 2), (3, 2)]
HOOK = [(0, 0), (2, 0), (0, 1), (1, 1), (2, 1), (3, 1)]
BLOCK = list(np.ndindex(3, 2))
SIDE = 48


def squared_paper(columns=6, rows=5, ruling="black", step=SIDE):
    paper = Image.new("RGB", (SIDE * columns + 1, SIDE * rows + 1), "white")
    for at in range(0, max(paper.size), step):
        ImageDraw.Draw(paper).line((at, 0, at, paper.height), ruling)
        ImageDraw.Draw(paper).line((0, at, paper.width, at), ruling)
    return paper


def drawn_on(ground, cells, corner=(1, 1), fill=None, pen=3):
    for cell in cells:
        left, top = (SIDE * np.add(cell, corner)).tolist()
        outline = [(left, top), (left + SIDE, top), (left + SIDE, top + SIDE), (left, top + SIDE)]
        if fill:
            ImageDraw.Draw(ground).polygon(outline, fill)
        ImageDraw.Draw(ground).line([*outline, *outline[:2]], "black", pen)
    return ground


def ask(ground, question=FOLDS):
    result = graph.invoke({"image": ImageOps.expand(ground, 40, "white"), "question": question})
    return result["answer"], result["status"]


@pytest.mark.parametrize(("cells", "answer"), [(CROSS, "yes"), (STAIRS, "yes"), (HOOK, "no"), (BLOCK, "no")])
@pytest.mark.parametrize(
    ("ruling", "step", "fill", "pen"),
    [("black", SIDE, "gold", 1), ("black", SIDE, None, 3), ("gray", 12, "white", 2), ("lightblue", 24, None, 2)],
)
def test_a_figure_on_squared_paper_is_read_without_it(cells, answer, ruling, step, fill, pen):
    assert ask(drawn_on(squared_paper(ruling=ruling, step=step), cells, fill=fill, pen=pen)) == (answer, "solved")


def test_options_share_one_sheet_of_squared_paper():
    paper = squared_paper(21, 5, "gray")
    for k, cells in enumerate([HOOK, BLOCK, STAIRS, HOOK]):
        drawn_on(paper, cells, (1 + 5 * k, 1), "gold", 2)
    assert ask(paper, "Which figure is a net of a cube?") == ("C", "solved")


@pytest.mark.parametrize("cells", [CROSS, STAIRS])
def test_pale_ruling_is_seen_through_on_a_tilted_sheet(cells):
    paper = drawn_on(squared_paper(ruling=(205, 205, 205), step=24), cells, fill="gold", pen=2)
    assert ask(paper.rotate(2, Image.BICUBIC, expand=True, fillcolor="white")) == ("yes", "solved")


@pytest.mark.parametrize(("level", "fill", "is_found"), [(205, None, True), (205, "teal", True), (60, None, False)])
def test_pale_ruling_is_seen_through_when_patience_is_spent(level, fill, is_found, monkeypatch):
    monkeypatch.setattr(Effort, "_allows", lambda *_: False)
    paper = drawn_on(squared_paper(9, 8, (level,) * 3, 36), STAIRS, (2.5, 2.5), fill, pen=2)
    page = page_of(store.add(paper.rotate(2, Image.BICUBIC, fillcolor="white")))
    *_, (pool, _) = Effort(page).searches(4)
    assert any(SEARCHES[each.search] == BOLD[0] for each in pool) == is_found


@pytest.mark.parametrize("fill", ["gainsboro", None])
def test_dark_ruling_on_a_tilted_sheet_proves_no_net_wrong(fill):
    paper = drawn_on(squared_paper(6, 4), STAIRS, fill=fill, pen=1 if fill else 3)
    assert ask(paper.rotate(1.5, Image.BICUBIC, expand=True, fillcolor="white")) != ("no", "solved")


@pytest.mark.parametrize(("cells", "wrong"), [(CROSS, "no"), ([*CROSS, (4, 1)], "yes")])
@pytest.mark.parametrize("tilt", [0, 1.5])
def test_a_square_that_touches_a_bold_border_is_not_lost_with_it(cells, wrong, tilt):
    paper = squared_paper(max(cells)[0] + 2, 5, (225, 225, 225))
    ImageDraw.Draw(paper).rectangle((0, 0, paper.width - 1, paper.height - 1), None, "black", 3)
    paper = drawn_on(paper, cells, pen=2).rotate(tilt, Image.BICUBIC, expand=True, fillcolor="white")
    assert ask(paper) != (wrong, "solved")


def photograph(size):
    return Image.fromarray(np.random.default_rng(0).integers(0, 90, (9, 12, 3), np.uint8)).resize(size, Image.BICUBIC)


def test_a_photograph_is_no_block_of_squares():
    assert ask(photograph((360, 240)))[1] != "solved"


@pytest.mark.parametrize("cells", [BLOCK, [(x, 0) for x in range(6)]])
def test_a_plain_block_is_still_proved_to_be_no_net(cells):
    assert ask(drawn_on(Image.new("RGB", (8 * SIDE, 4 * SIDE), "white"), cells)) == ("no", "solved")


def test_a_ruled_net_and_a_table_are_no_squared_paper():
    net, table = Image.new("RGB", (8 * SIDE, 6 * SIDE), "white"), squared_paper().resize((480, 160))
    for x, y in np.ndindex(3, 3):
        drawn_on(net, CROSS, (1 + x / 4, 1 + y / 4), pen=1)
    ImageDraw.Draw(table).rectangle((80, 32, 240, 96), "gold")
    for picture in (net, table):
        found = figures_on(picture)
        assert found and not any(blob.unruled for blob in found)


@pytest.mark.parametrize("has_paper", [True, False])
def test_a_rectangle_is_the_strip_of_a_tetrahedron_only_on_paper(has_paper, monkeypatch):
    monkeypatch.setattr(detections, "stands_on_paper", lambda *_: has_paper)
    monkeypatch.setattr(sole, "_closed", lambda *_, **__: ([Reading(solid="tetrahedron", patches=[])], None))
    card = Image.new("RGB", (700, 500), "white")
    ImageDraw.Draw(card).polygon([(100, 140), (560, 60), (606, 325), (146, 405)], "black")
    assert (sole.sole_net(page_of(store.add(card))).doubt is None) == has_paper


def test_one_square_with_a_stroke_in_it_proves_no_pile():
    square = drawn_on(Image.new("RGB", (3 * SIDE, 3 * SIDE), "white"), [(0, 0)])
    ImageDraw.Draw(square).text((1.5 * SIDE,) * 2, "1", "black", anchor="mm", font_size=30)
    assert ask(square, "How many cubes are in this stack?") == ("1", "uncertain")


def with_odd_face(cells, mark):
    """Shaded on a black grid, but for its last square."""
    paper = drawn_on(squared_paper(7, 5), cells[:-1], fill="gold", pen=1)
    left, top = (SIDE * np.add(cells[-1], 1)).tolist()
    draw, box = ImageDraw.Draw(paper), (left, top, left + SIDE, top + SIDE)
    if mark == "pale":
        draw.rectangle(box, (240, 240, 240), "black")
    elif mark == "red":
        draw.rectangle(box, None, "red")
    else:
        draw.text((left + SIDE / 2, top + SIDE / 2), "6", "black", anchor="mm", font_size=34)
    return paper


@pytest.mark.parametrize("mark", ["pale", "red", "numbered"])
@pytest.mark.parametrize(("cells", "wrong"), [(CROSS, "no"), ([*CROSS, (4, 1)], "yes")])
def test_a_face_that_goes_with_the_ruling_leaves_no_proof(cells, wrong, mark):
    assert ask(with_odd_face(cells, mark)) != (wrong, "solved")


def test_a_figure_may_touch_the_edge_of_the_picture():
    paper = drawn_on(squared_paper(6, 4, "gray"), CROSS, (1, 0), "gold", 2)
    assert graph.invoke({"image": paper, "question": FOLDS})["status"] == "solved"


@pytest.mark.parametrize("cells", [BLOCK, [(x, 0) for x in range(6)]])
def test_a_block_with_patterns_is_still_proved_to_be_no_net(cells):
    sheet = Image.new("RGB", (8 * SIDE, 4 * SIDE), "white")
    for cell, colour in zip(cells, ["red", "white", "gold", "white", "skyblue", "white"], strict=True):
        drawn_on(sheet, [cell], fill=colour, pen=2)
    ImageDraw.Draw(sheet).line((SIDE, SIDE, 2 * SIDE, 2 * SIDE, 2 * SIDE, SIDE, SIDE, 2 * SIDE), "black", 2)
    assert ask(sheet) == ("no", "solved")


def test_a_net_on_a_ground_is_not_ruled_out_where_any_number_may_fit():
    ground = drawn_on(squared_paper(6, 4), STAIRS, fill="gainsboro", pen=1)
    pictures = [drawn_on(Image.new("RGB", (6 * SIDE, 5 * SIDE), "white"), cells) for cells in (CROSS, HOOK)]
    pictures.append(ImageOps.expand(ground.rotate(1.5, Image.BICUBIC, expand=True, fillcolor="white"), 20, "white"))
    options = dict(zip("ABC", pictures, strict=True))
    result = graph.invoke({"options": options, "question": "Which figures are nets of a cube? Select all that apply."})
    assert result["verdicts"]["B"]["fits"] is False and result["verdicts"]["C"]["fits"] is not False


def beside_a_net(frames, gap=0):
    page = drawn_on(Image.new("RGB", (13 * SIDE, 5 * SIDE), "white"), CROSS, pen=2)
    return drawn_on(page, [(x + x * gap / SIDE, y) for x, y in frames], (6.5, 2), pen=2)


@pytest.mark.parametrize(("count", "gap", "radius"), [(4, 0, 3), (5, 2, 14)])
def test_a_row_of_framed_options_beside_a_net_is_no_second_sheet(count, gap, radius):
    page = beside_a_net([(x, 0) for x in range(count)], gap)
    for x in range(count):
        ImageDraw.Draw(page).regular_polygon(((7 + x) * SIDE + x * gap, 2.5 * SIDE, radius), 6, 30, "silver", "black")
    assert ask(page, "Which cube can be folded from the net?")[1] != "solved"


def test_six_plain_squares_are_a_second_sheet():
    assert ask(beside_a_net(BLOCK), "Which figure is a net of a cube?") == ("A", "solved")


@pytest.mark.parametrize(("step", "is_whole"), [(2 * SIDE, True), (SIDE, False)])
def test_an_option_is_searched_on_past_a_grid_that_reads_as_a_block(step, is_whole):
    picture = store.add(ImageOps.expand(squared_paper(6, 4, step=step), 60, "white"))
    outline = np.array([0, 4j, 6 + 4j, 6]) * SIDE + 60 + 60j
    block = detections.Detection(picture, Blob(polygons.resample(outline, 400), (255, 255, 255)))
    assert len(block.nets[0].patches) == 6 and scenes._is_whole_net(block) == is_whole


@pytest.mark.parametrize(("columns", "is_paper"), [(3, False), (4, True)])
def test_nine_squares_are_no_squared_paper(columns, is_paper):
    paper = drawn_on(squared_paper(columns, 3), [(0, 0), (1, 0), (1, 1)], (0, 0), "gold", 1)
    assert any(blob.unruled for blob in figures_on(paper)) == is_paper


def figures_on(picture):
    return page_of(store.add(ImageOps.expand(picture, 40, "white"))).figures(Search())


def test_a_ruling_that_was_not_taken_off_is_no_figure_on_it(monkeypatch):
    monkeypatch.setattr(figures, "without_ruling", lambda ink, _: ink.mask)
    assert not any(blob.unruled for blob in figures_on(squared_paper(4, 3, "gray", 12)))


def test_a_figure_that_stands_clear_of_a_pale_ruling_is_found_once():
    found = figures_on(drawn_on(squared_paper(6, 5, "silver", 12), CROSS, (0, 1), pen=2))
    assert [(blob.unruled, round(blob.area / SIDE**2)) for blob in found] == [(True, 6)]


def test_a_figure_whose_side_goes_with_the_ruling_is_not_taken_off_it():
    assert not any(blob.unruled for blob in figures_on(drawn_on(squared_paper(6, 5, step=12), CROSS, (0, 1), pen=2)))


@pytest.mark.parametrize(("flaw", "is_good"), [("wrong_square_count", True), ("partly_read", False)])
def test_the_search_goes_on_past_a_figure_that_was_partly_read(flaw, is_good):
    figure = Figure(
        picture="", box=(0, 0, 9, 9), readings=[Reading(solid="cube", patches=[], flaw=Reason(flaw, count=5))]
    )
    assert parts._is_good(Scene(task="valid_net", options={"A": figure}), Goal(yes_no=True)) == is_good


@pytest.mark.parametrize(("height", "status"), [(80, "solved"), (100, "uncertain")])
def test_a_box_that_is_nearly_a_cube_is_not_proved_to_be_one(height, status):
    sheet = Image.new("RGB", (340, 280), "white")
    walls = [(10 + 80 * k, 90, 90 + 80 * k, 90 + height) for k in range(4)]
    for face in [*walls, (90, 10, 170, 90), (90, 90 + height, 170, 170 + height)]:
        ImageDraw.Draw(sheet).rectangle(np.add(face, (-1, -1, 0, 0)).tolist(), None, "black", 2)
    assert ask(sheet)[1] == status


@pytest.mark.parametrize(("labelled", "status"), [(range(7), "solved"), ((2, 3), "uncertain")])
def test_that_none_of_a_few_labelled_squares_can_go_is_no_proof(labelled, status):
    strip = drawn_on(Image.new("RGB", (9 * SIDE, 3 * SIDE), "white"), [(x, 0) for x in range(7)])
    for x in labelled:
        ImageDraw.Draw(strip).text(((x + 1.5) * SIDE, 1.5 * SIDE), str(x + 1), "black", anchor="mm", font_size=30)
    assert ask(strip, "Which square can be removed to leave a net of a cube?") == ("none", status)


def test_three_single_squares_prove_no_cube():
    icons = drawn_on(Image.new("RGB", (7 * SIDE, 3 * SIDE), "white"), [(0, 0), (2, 0), (4, 0)], fill="gold")
    assert ask(icons, "The three views of a stack of cubes are shown. How many cubes are there?") == ("1", "uncertain")


def test_a_sheet_that_loses_a_pale_face_with_the_watermark_is_no_proved_net():
    page, up = Image.new("RGB", (1100, 330), "white"), 100 * np.exp(-1j * np.pi / 3)
    pen = ImageDraw.Draw(page)
    for x in (95, 830, 900):
        pen.ellipse((x, 216, x + 45, 268), "silver")
    pen.polygon([(600, 230), (700, 230), (650, 143)], "silver")  # The fifth triangle of the second figure.
    for at, count in ((30 + 230j, 5), (400 + 230j, 4), (780 + 230j, 4)):
        for k in range(count):
            corners = at + 100 * (k // 2) + np.array([100, 100 + up, up] if k % 2 else [0, 100, up])
            pen.line([(z.real, z.imag) for z in corners] * 2, "black", 2)
    pen.line([(955, 143), (1005, 143)], "silver", 12)
    result = graph.invoke({"image": page, "question": "Which figure is a net of a tetrahedron?"})
    assert result["status"] == "uncertain" and "Option B fits" not in result["rationale"]
