import pytest

from foldwise.schema.page import Line
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Figure, Scene
from foldwise.tools.vision.page.labels import apply_labels


@pytest.mark.parametrize(
    ("printed", "offset", "places", "is_doubted"),
    [
        ("ABCD", (50, 115), [0, 1, 2, 3], False),
        ("badc", (50, -15), [1, 0, 3, 2], False),
        ("DCBA", (-12, 50), [3, 2, 1, 0], False),
        ("DCBA", (112, 50), [3, 2, 1, 0], False),
        ("2413", (50, 115), [2, 0, 3, 1], False),
        ("QPRS", (50, 115), [1, 0, 2, 3], False),
        ("B DC", (50, 115), [1, 0, 3, 2], False),
        ("BBDC", (50, 115), [0, 1, 2, 3], False),
        (" ABC", (50, 115), [1, 2, 3, 0], True),
        ("ABDE", (50, 115), [0, 1, 2, 3], True),
        ("BCDE", (50, 115), [0, 1, 2, 3], True),
        ("ABCDE", (50, 115), [0, 1, 2, 3], True),
    ],
)
def test_printed_labels(printed, offset, places, is_doubted):
    figures = {label: Figure(picture="", box=(130 * k, 0, 130 * k + 100, 100)) for k, label in enumerate("ABCD")}
    spots = [(130 * k + offset[0], offset[1]) for k in range(len(printed))]
    lines = [Line(f"({text})", (x - 8, y - 8, x + 8, y + 8)) for text, (x, y) in zip(printed, spots, strict=True)]
    scene, _ = apply_labels(Scene(task="valid_net", options=figures), lines)
    assert list(scene.options) == list("ABCD")
    assert [figure.box[0] // 130 for figure in scene.options.values()] == places
    assert bool(scene.doubt) == is_doubted


@pytest.mark.parametrize(("printed", "is_doubted"), [("ABCD", False), ("ABC", True)])
def test_reading_every_label_settles_a_doubt_about_counting(printed, is_doubted):
    figures = {label: Figure(picture="", box=(130 * k, 0, 130 * k + 100, 100)) for k, label in enumerate("ABCD")}
    lines = [Line(text, (130 * k + 42, 107, 130 * k + 58, 123)) for k, text in enumerate(printed)]
    doubt = Reason("uneven_options")
    scene, _ = apply_labels(Scene(task="valid_net", options=figures, doubt=doubt), lines)
    assert bool(scene.doubt) == is_doubted
