"""Geometry's stages share one scene, and nobody else can change it."""

import pytest

from foldwise.evals.generators import Settings, make_item
from foldwise.graph import Context, graph
from foldwise.schema.scene import Figure, Scene
from foldwise.schema.sharing import editable, lasting, shared_scene


@pytest.fixture(scope="module")
def item():
    return make_item(Settings(solids=("cube",)), 3, index=0)


def fields(task="net_to_solid"):
    return {"task": task, "options": {"A": {"picture": "0" * 32, "box": [0, 0, 9, 9]}}}


def test_a_scene_is_shared_until_its_fields_are_edited():
    first = shared_scene(given := fields())
    assert shared_scene(given) is first
    given["options"]["A"]["box"][2] = 5
    assert (shared_scene(given).options["A"].box[2], first.options["A"].box[2]) == (5, 9)


def test_only_a_scene_that_may_change_is_copied():
    shared, own = shared_scene(fields()), Scene.model_validate(fields())
    assert lasting(shared) is shared and editable(own) is own
    kept = lasting(own)
    own.options.clear()
    editable(shared).options.clear()
    assert kept == shared == Scene.model_validate(fields())


def test_a_plug_in_that_edits_its_scene_changes_nothing_for_the_later_stages(item):
    def vandal(case):
        for figure in case.scene.options.values():
            figure.readings.clear()
        return []

    result = graph.invoke(item.sample, context=Context(texture_filter=vandal))
    assert (result["answer"], result["status"]) == (item.answer, "solved")


@pytest.mark.parametrize("question", ["can", "solid_to_net", "is_a_net"])
def test_geometry_leaves_the_scene_as_it_found_it(question):
    sample = make_item(Settings(questions=(question,)), 3, index=0).sample
    *_, state = graph.stream(sample, stream_mode="values", output_keys=["scene", "status"])
    assert state["status"] == "solved"
    assert shared_scene(state["scene"]) == Scene.model_validate(state["scene"])


def test_fields_may_hold_a_caller_s_own_figure():
    figure = Figure(picture="0" * 32, box=(0, 0, 9, 9))
    assert shared_scene(fields() | {"options": {"A": figure}}) == shared_scene(fields())
