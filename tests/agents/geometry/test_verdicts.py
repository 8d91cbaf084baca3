"""What the geometry engine promises about its verdicts, from pixels."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageOps

from foldwise.evals.generators import Settings, custom_item, make_item
from foldwise.graph import Context, graph
from foldwise.tools.geometry.catalogue import KINDS
from tests.agents.geometry.solving import outcome, picture, solves

FAULTS = ["foreign", "opposite", "swapped", "turned", "mirrored", None]
POINTED = [f"shape:{name}" for name in ("hook", "flag", "ell", "wedge")] + ["icon:snail", "icon:duck"]


def fits(result):
    return {label: verdict["fits"] for label, verdict in result["verdicts"].items()}


def test_each_fault_falls_at_its_own_stage_and_names_its_faces():
    item = custom_item(FAULTS, POINTED)
    result = graph.invoke(item.sample)
    verdicts = result["verdicts"]
    assert (result["answer"], result["status"]) == ("F", "solved")
    stages = [verdict["stage"] for verdict in verdicts.values()]
    assert stages == ["filter_textures", "filter_topology", "filter_topology", "verify", "verify", "confirm"]
    for label, words in zip(
        "ABCDE", ("like no face", "opposite faces", "wrong order", "turned", "mirror"), strict=True
    ):
        assert words in verdicts[label]["evidence"]
    assert sorted(verdicts["F"]["faces"]) == sorted(item.metadata["faces"]["F"])


@pytest.mark.parametrize("net", range(11))
def test_every_net_of_a_cube(net):
    camera = ("oblique", "isometric", "perspective")[net % 3]
    assert solves(custom_item(net=net, camera=camera, layout=("page", "separate")[net % 2], seed=net).sample)


@pytest.mark.parametrize("solid", [kind for kind in KINDS if kind != "cube"])
def test_every_solid(solid):
    item = make_item(Settings(solids=solid, questions="can", textures="mixed"), 1, "test", 0)
    result = graph.invoke(item.sample)
    assert (result["answer"], result["status"]) == (item.answer, "solved")
    assert sorted(result["verdicts"][item.answer]["faces"]) == sorted(item.metadata["faces"][item.answer])


@pytest.mark.parametrize("question", ["cannot", "solid_to_net", "is_a_net", "not_a_net"])
@pytest.mark.parametrize("layout", ["page", "separate"])
def test_every_question(question, layout):
    assert solves(make_item(Settings(solids="cube", questions=question, layout=layout), 2, "test", 0).sample)


@pytest.mark.parametrize("texture", ["linear", "periodic", "symmetric", "random", "mixed"])
def test_every_texture(texture):
    assert solves(make_item(Settings(solids="cube", textures=texture, style="exam"), 3, "test", 0).sample)


@pytest.mark.parametrize("patterns", [["shape:arrow"] * 6, [f"glyph:{character}" for character in "学生天下山水"]])
def test_arrows_and_chinese_characters(patterns):
    assert solves(custom_item(["turned", "turned", None, "turned"], patterns).sample)


@settings(derandomize=True, deadline=None, max_examples=12, database=None)
@given(st.integers(0, 99), st.sampled_from([90, 180, 270, 30]), st.permutations("ABCD"))
def test_turning_the_net_or_reordering_the_options_changes_no_verdict(seed, degrees, order):
    sample = make_item(Settings(solids="cube"), seed, "test", 0).sample
    before = fits(graph.invoke(sample))
    net = picture(sample["reference"]).rotate(degrees, Image.BICUBIC, expand=True, fillcolor="white")
    options = dict(zip("ABCD", (sample["options"][label] for label in order), strict=True))
    after = fits(graph.invoke(sample | {"reference": net, "options": options}))
    assert list(after.values()) == [before[label] for label in order]
    assert True in before.values() and False in before.values()


@pytest.mark.parametrize("faults", [["turned", "opposite", "swapped", "turned"], [None, "turned", None, "swapped"]])
@pytest.mark.parametrize("seed", range(3))
def test_no_fit_or_two_fits_is_never_solved(faults, seed):
    result = graph.invoke(custom_item(faults, seed=seed, layout="page").sample)
    assert result["status"] == "uncertain"
    assert list(fits(result).values()) == [fault is None for fault in faults]


def test_select_two():
    sample = custom_item([None, "turned", None, "swapped"]).sample
    assert outcome(sample | {"question": "Select the two cubes that can be folded from the net."}) == ("A,C", "solved")


def test_none_of_the_above():
    sample = custom_item(["turned", "opposite", "swapped", "turned"]).sample
    assert outcome(sample | {"choices": {"E": "None of the above"}}) == ("E", "solved")


def test_none_of_the_above_is_only_a_guess_in_a_rough_drawing():
    sample = custom_item(["opposite", "swapped"] * 2, habits=["rough_symbols", "wobble"]).sample
    assert outcome(sample | {"choices": {"E": "None of the above"}}) == ("E", "uncertain")


def test_a_net_that_folds_upward_gives_the_mirror_image():
    sample = custom_item(["swapped", None, "opposite", "turned"], POINTED).sample
    sample["reference"] = ImageOps.mirror(picture(sample["reference"]))
    assert graph.invoke(sample)["verdicts"]["B"]["fits"] is False
    result = graph.invoke(sample, context=Context(inside=True))
    assert (result["answer"], result["status"]) == ("B", "solved")


def test_a_lone_net_gives_its_solid_and_its_opposite_faces():
    net = custom_item().sample["reference"]
    rationale = graph.invoke({"image": net})["rationale"]
    assert "cube" in rationale and "opposite" in rationale.lower()
    assert outcome({"image": net, "question": "Is this the net of a cube?"}) == ("yes", "solved")


def test_a_net_given_last_is_refused():
    sample = custom_item().sample
    first, *rest = [*sample["options"].values(), sample["reference"]]
    result = graph.invoke({"reference": first, "options": rest})
    assert result["status"] == "unanswered" and "give the net first" in result["rationale"]


def test_a_whole_page_as_an_option_is_never_solved():
    page = custom_item([None, None], layout="page").sample["image"]
    assert graph.invoke({"reference": page, "options": [page]})["status"] == "uncertain"


class Silent:
    def write_checklist(self, case):
        return []


def test_an_empty_checklist_removes_nothing():
    sample = custom_item(["turned", None, "turned", "turned"]).sample
    steps = [step for step in graph.stream(sample, context=Context(checklist_writer=Silent())) if "verify" in step]
    assert [c["status"] for c in steps[-1]["verify"]["candidates"].values()] == ["open"] * 4


def test_a_fault_that_the_first_checklist_misses_takes_a_second_round():
    results = [graph.invoke(custom_item([None, "turned"], POINTED, seed=seed).sample) for seed in range(10)]
    assert {(result["answer"], result["verdicts"]["B"]["stage"]) for result in results} == {("A", "verify")}
    assert {1, 2} <= {result["rounds"] for result in results}


def test_a_pair_with_no_question_may_be_asked_either_way():
    assert outcome(custom_item([None, "opposite"]).sample | {"question": ""}) == ("A", "uncertain")


def test_an_option_that_alone_does_not_fit_is_proved_only_if_that_was_asked():
    sample = custom_item([None, "opposite", None, None]).sample | {"question": ""}
    assert outcome(sample) == ("B", "uncertain")
    assert outcome(sample | {"question": "Which cube is the odd one out?"}) == ("B", "solved")
    assert graph.invoke(sample, context=Context(polarity="odd"))["status"] == "solved"
