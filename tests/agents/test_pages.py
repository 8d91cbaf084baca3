"""Answers follow the printed labels, through `graph.invoke` and with no text recogniser."""

import io
from itertools import cycle

import numpy as np
import pytest
from langgraph.checkpoint.memory import InMemorySaver
from PIL import Image, ImageDraw, ImageOps

from foldwise.evals.generators import Settings, make_item
from foldwise.graph import build_graph, graph
from foldwise.graph.runs import solve
from foldwise.tools.vision import store
from tests.agents.marked_pages import LabelledPage


def codes(result):
    return {note["code"] for note in result["reasons"].get("notes", [])}


@pytest.mark.parametrize(
    ("printed", "dress"),
    [("CADB", "{}"), ("dcba", "({})"), ("3142", "{}."), ("2341", "ring"), ("BDAC", "badge"), ("bcda", "[{}]")],
)
def test_the_answer_is_the_printed_label(printed, dress):
    page = LabelledPage(printed, dress, seed=len(dress))
    result = graph.invoke(page.sample())
    assert (result["answer"], result["status"]) == ("ABCD"[sorted(printed).index(printed[page.place])], "solved")


@pytest.mark.parametrize(("way", "printed"), list(zip(Image.Transpose, cycle(["ABCD", "abcd", "1234"]))))
def test_a_turned_or_mirrored_page_is_set_right(printed, way):
    page = LabelledPage(printed, seed=way.value)
    result = graph.invoke(page.sample(image=page.picture.transpose(way)))
    assert (result["answer"], result["status"]) == ("ABCD"[page.place], "solved")
    assert ("page_turned" if way.name.startswith("ROTATE") else "page_mirrored") in codes(result)


def test_a_page_that_lost_its_first_option_keeps_its_labels_and_names_the_loss():
    page = next(page for seed in range(9) if (page := LabelledPage(seed=seed)).place)
    cropped = page.picture.crop((3.5 * page.side, 0, *page.picture.size))
    result = graph.invoke(page.sample(image=cropped))
    assert (result["answer"], result["status"]) == ("ABCD"[page.place], "uncertain")
    assert "No option is labelled A" in result["rationale"]


@pytest.mark.parametrize(
    ("choices", "status"),
    [
        ({"F": "None of the above"}, "uncertain"),
        ({"E": "None of the above"}, "solved"),
        ({"N": "None of the above"}, "solved"),
    ],
)
def test_a_letter_that_is_skipped_before_none_of_the_above_is_named(choices, status):
    result = graph.invoke(LabelledPage().sample(choices=choices))
    assert (result["status"], "No option is labelled E" in result["rationale"]) == (status, status == "uncertain")


@pytest.mark.parametrize(
    ("printed", "turn", "status"), [("ABCD", 0, "solved"), ("DCBA", 0, "uncertain"), ("ABCD", 180, "uncertain")]
)
def test_an_ordinal_counts_places_and_is_doubted_where_labels_differ(printed, turn, status):
    page = LabelledPage(printed)
    question = f"Can the {('first', 'second', 'third', 'fourth')[page.place]} cube be folded?"
    result = graph.invoke(page.sample(image=page.picture.rotate(turn), question=question))
    assert (result["answer"], result["status"]) == ("yes", status)


def test_a_repeated_label_is_named():
    result = graph.invoke(LabelledPage("ABBD").sample())
    assert result["status"] == "uncertain" and "More than one option is labelled B" in result["rationale"]


def test_options_with_no_labels_go_by_their_place():
    page = LabelledPage("    ")
    result = graph.invoke(page.sample())
    assert (result["answer"], result["status"]) == ("ABCD"[page.place], "solved")


def test_a_turned_page_resumes_from_a_checkpoint():
    page, thread = LabelledPage("BADC"), {"configurable": {"thread_id": "1"}}
    saved = build_graph(checkpointer=InMemorySaver())
    saved.invoke(page.sample(image=page.picture.rotate(180)), thread, interrupt_after=["read"])
    store._recent.clear()
    store._held.clear()
    assert saved.invoke(None, thread)["answer"] == "BADC"[page.place]


def test_labels_that_cannot_be_read_prove_no_order():
    page = LabelledPage(["II", "I", "IV", "III"])
    result = graph.invoke(page.sample())
    assert result["status"] == "uncertain" and "labels could not be read" in result["rationale"]


def test_an_option_that_is_cut_off_may_be_one_of_all_that_apply():
    page = next(page for seed in range(9) if (page := LabelledPage(seed=seed)).place < 3)
    cropped = page.picture.crop((0, 0, page.middles[3].real - 0.45 * page.side, page.picture.height))
    result = graph.invoke(page.sample(image=cropped, question="Select all the cubes that can be folded from the net."))
    assert (result["answer"], result["status"]) == ("ABCD"[page.place], "uncertain")


def test_an_option_that_a_crease_hides_may_be_the_one_that_cannot_be_folded():
    item = make_item(Settings("nets", layout="page", style="exam", solids=("cube",)), 402, index=50)
    picture = Image.open(io.BytesIO(item.sample["image"])).convert("RGB")
    ImageDraw.Draw(picture).line((286, 0, 278, picture.height), (40, 40, 40), 3)
    ImageDraw.Draw(picture).line((615, 0, 621, picture.height), (125, 125, 125), 3)
    result = graph.invoke(item.sample | {"image": picture})
    assert result["status"] == "uncertain" and "was not read" in result["rationale"]


@pytest.mark.parametrize(("room", "status"), [(0.3, "solved"), (2, "uncertain")])
def test_a_frame_round_the_options_hides_none_unless_it_has_room(room, status):
    page = LabelledPage(seed=1)
    boxes = np.array([each.box for each in solve(page.sample()).case.scene.options.values()])
    (left, top), (right, bottom) = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    picture = ImageOps.expand(page.picture, (0, 0, 200, 60), "white")
    ImageDraw.Draw(picture).rectangle((left - 9, top - 12, right + room * page.side, bottom + 50), None, "black")
    assert graph.invoke(page.sample(image=picture, choices={"E": "None of the above"}))["status"] == status


def test_a_side_panel_in_the_place_of_one_more_option_is_none():
    page = LabelledPage(seed=1)
    *_, before, last = (np.array(each.box) for each in solve(page.sample()).case.scene.options.values())
    left, _, right, _ = 2 * last - before
    picture = ImageOps.expand(page.picture, (0, 0, 300, 60), "white")
    ImageDraw.Draw(picture).rectangle((left, 10, right, picture.height - 10), None, "black", 2)
    assert graph.invoke(page.sample(image=picture, choices={"E": "None of the above"}))["status"] == "solved"
