import numpy as np
import pytest

from foldwise.evals.generators import HABITS, Settings, custom_item, make_item
from foldwise.schema.puzzle import Puzzle
from foldwise.schema.scene import REFERENCE
from tests.evals.generators.pixels import misfits, picture, winding

PATTERNS = ["glyph:F", "fills:0-2-4/grey", "shape:hook", "lines:0-3", "shape:flag/grey", "glyph:G"]


def drawn(*habits, **more):
    return custom_item([None, "swapped", None, "opposite"], PATTERNS, habits=habits, **{"layout": "page"} | more)


@pytest.mark.parametrize("habit", HABITS)
def test_each_habit_alone_changes_the_picture_and_is_recorded(habit):
    item = drawn(habit)
    assert item.metadata["habits"] == [habit]
    assert item.pictures != drawn().pictures
    height, width = picture(item, "A").shape[:2]
    assert all(
        0 <= left < right <= width and 0 <= top < bottom <= height for left, top, right, bottom in item.boxes.values()
    )


@pytest.mark.parametrize(
    "habit", ["photo", "enlarged", "skewed_scan", "tilted_net", "squashed_net", "wobble", "frames", "caption"]
)
def test_recorded_corners_follow_the_picture(habit):
    item = drawn(habit)
    pixels = picture(item, "A").min(axis=-1)
    for x, y in (corner for reading in item.readings.values() for patch in reading.patches for corner in patch.corners):
        assert pixels[round(y) - 1 : round(y) + 2, round(x) - 1 : round(x) + 2].min() < 110


def test_a_net_that_folds_upward_is_the_mirror_image():
    item = drawn("folds_upward")
    assert "upward" in item.question
    assert {winding(patch.corners) for patch in item.readings[REFERENCE].patches} == {1}
    assert [label for label, misfit in misfits(item).items() if misfit < 0.03] == ["A", "C"]


def test_flaps_add_up_to_one_face():
    for seed in range(5):
        net = drawn("flaps", seed=seed).readings[REFERENCE]
        paper, face = (np.array(points) @ [1, 1j] for points in (net.sheet, net.patches[0].corners))
        assert len(net.patches) in (7, 9)
        assert abs((paper.conj() * np.roll(paper, -1)).imag.sum() / 2) == pytest.approx(
            6 * abs(face[1] - face[0]) ** 2, rel=0.01
        )


def test_none_of_the_above_is_sometimes_the_key():
    items = [make_item(Settings(solids="cube", habits="none_of_the_above"), 1, index=index) for index in range(12)]
    assert all(item.sample["choices"] == {"E": "None of the above"} for item in items)
    assert min(misfits(next(item for item in items if item.answer == "E")).values()) > 0.03
    assert any(item.answer != "E" for item in items)


@pytest.mark.parametrize("style", ["clean", "exam", "stress"])
def test_items_are_valid_samples_and_pure_functions(style):
    settings = Settings(style=style, questions=("can", "cannot", "solid_to_net", "is_a_net"), options=5)
    for index in range(6):
        item = make_item(settings, 2, "val", index)
        assert Puzzle.parse(item.sample).answer in item.metadata["labels"]
        assert make_item(settings, 2, "val", index) == item
        assert make_item(settings, 3, "val", index - 1).pictures != item.pictures


def test_scale_changes_only_the_size():
    small, large = (make_item(Settings(scale=scale), 3) for scale in (1, 2))
    assert large.metadata == small.metadata
    assert picture(large, "A").shape[0] > 1.7 * picture(small, "A").shape[0]


def test_stepped_solids_can_be_put_on_a_worn_page():
    plain, page = (make_item(Settings(family="steps", **more)) for more in ({}, {"layout": "page", "style": "exam"}))
    assert list(page.pictures) == ["image"]
    assert (page.answer, page.metadata["labels"]) == (plain.answer, list("ABCD"))
