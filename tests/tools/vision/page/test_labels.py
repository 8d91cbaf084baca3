import pytest

from foldwise.schema.page import Line
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Figure, Scene
from foldwise.tools.vision.page.labels import apply_labels, bare_end


@pytest.mark.parametrize(
    ("printed", "offset", "places", "labels", "doubt"),
    [
        ("ABCD", (50, 115), [0, 1, 2, 3], "ABCD", None),
        ("badc", (50, -15), [1, 0, 3, 2], "ABCD", None),
        ("DCBA", (-12, 50), [3, 2, 1, 0], "ABCD", None),
        ("DCBA", (112, 50), [3, 2, 1, 0], "ABCD", None),
        ("2413", (50, 115), [2, 0, 3, 1], "ABCD", None),
        ("QPRS", (50, 115), [1, 0, 2, 3], "ABCD", None),
        ("B DC", (50, 115), [1, 0, 3, 2], "ABCD", "labels_unclear"),
        ("BCD ", (112, 50), [3, 0, 1, 2], "ABCD", "labels_unclear"),
        ("A  D", (50, 115), [0, 1, 2, 3], "ABCD", None),
        ("D  A", (50, 115), [0, 1, 2, 3], "ABCD", "labels_unclear"),
        ("BBDC", (50, 115), [0, 1, 2, 3], "ABCD", "label_repeated"),
        (" ABC", (50, 115), [1, 2, 3, 0], "ABCD", "figure_without_label"),
        ("ABDE", (50, 115), [0, 1, 2, 3], "ABDE", "label_missing"),
        ("2345", (50, 115), [0, 1, 2, 3], "BCDE", "label_missing"),
        ("ABCDF", (50, 115), [0, 1, 2, 3], "ABCD", "label_without_figure"),
        ("ABCDE", (50, 115), [0, 1, 2, 3], "ABCD", "label_without_figure"),
    ],
)
def test_printed_labels(printed, offset, places, labels, doubt):
    figures = {label: Figure(picture="", box=(130 * k, 0, 130 * k + 100, 100)) for k, label in enumerate("ABCD")}
    spots = [(130 * k + offset[0], offset[1]) for k in range(len(printed))]
    lines = [Line(f"({text})", (x - 8, y - 8, x + 8, y + 8)) for text, (x, y) in zip(printed, spots, strict=True)]
    scene, _ = apply_labels(Scene(task="valid_net", options=figures), lines)
    assert list(scene.options) == list(labels)
    assert [figure.box[0] // 130 for figure in scene.options.values()] == places
    assert [part.code for part in (scene.doubt.params["parts"] if scene.doubt else [])] == [doubt] * bool(doubt)


def test_letters_that_are_out_of_line_change_no_order():
    figures = {label: Figure(picture="", box=(130 * k, 0, 130 * k + 100, 100)) for k, label in enumerate("ABCD")}
    tops = 107, 107, 150, 107
    lines = [Line(text, (130 * k + 42, tops[k], 130 * k + 58, tops[k] + 16)) for k, text in enumerate("CBAD")]
    scene, _ = apply_labels(Scene(task="valid_net", options=figures), lines)
    assert scene.options == figures and scene.doubt


@pytest.mark.parametrize(("printed", "found", "is_doubted"), [("ABCD", 4, False), ("ABC", 4, True), ("AB", 2, True)])
def test_reading_every_label_settles_a_doubt_about_counting(printed, found, is_doubted):
    figures = {"ABCD"[k]: Figure(picture="", box=(130 * k, 0, 130 * k + 100, 100)) for k in range(found)}
    lines = [Line(text, (130 * k + 42, 107, 130 * k + 58, 123)) for k, text in enumerate(printed)]
    doubt = Reason("uneven_options")
    scene, _ = apply_labels(Scene(task="valid_net", options=figures, doubt=doubt), lines)
    assert bool(scene.doubt) == is_doubted


@pytest.mark.parametrize(
    ("befores", "afters", "found"),
    [
        ((20, 20, 20, 20), (30, 30, 30, 30), (-1, False)),
        ((60, 18, 25, 12), (30, 30, 30, 30), (0, True)),
        ((60, 45, 30, 50), (10, 25, 20, 12), (0, True)),
        ((20, 45, 25, 25), (40, 18, 35, 38), (0, False)),
        ((40, 12, 38, 35), (20, 30, 45, 18), (0, False)),
    ],
    ids=["follow", "lead", "each nearer", "uneven and nearer the last", "uneven and nearer the next"],
)
def test_labels_that_are_set_unevenly_do_not_say_which_figure_has_none(befores, afters, found):
    row, marks = [(0, 0, 100, 100)], []
    for text, before, after in zip("ABCD", befores, afters, strict=True):
        marks.append(Line(text, (left := row[-1][2] + before, 42, left + 16, 58)))
        row.append((left + 16 + after, 0, left + 116 + after, 100))
    assert bare_end(row, marks) == found
