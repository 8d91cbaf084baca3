"""Every released name, parameter, field and key is still there. Later releases may add more."""

import inspect
import json
import pkgutil
import re
from pathlib import Path

import pytest

import foldwise
from foldwise.graph import graph, verify_graph
from foldwise.tools.geometry.solids import KINDS, make_solid
from tests.promises.common import STORED, set_puzzle, stored_json

SURFACE = stored_json("surface.json")


def released(kind):
    return {name: about[kind] for name, about in SURFACE["names"].items() if kind in about}


@pytest.mark.parametrize("name", SURFACE["names"])
def test_a_name_is_imported_from_where_it_was(name):
    assert pkgutil.resolve_name(name) is not None


@pytest.mark.parametrize("name, parameters", released("parameters").items())
def test_a_call_takes_its_arguments_as_it_did(name, parameters):
    signature = inspect.signature(pkgutil.resolve_name(name))
    kinds = dict(map(str.split, parameters))
    positional = [parameter for parameter, kind in kinds.items() if kind == "POSITIONAL_OR_KEYWORD"]
    by_name = {parameter: parameter for parameter, kind in kinds.items() if kind == "KEYWORD_ONLY"}
    bound = signature.bind(*positional, **by_name).arguments
    assert [bound.get(parameter) for parameter in positional] == positional


@pytest.mark.parametrize("name, required", released("fields").items())
def test_a_type_has_its_fields_and_requires_no_others(name, required):
    fields = pkgutil.resolve_name(name).model_fields
    assert required.keys() <= fields.keys()
    assert [field for field, about in fields.items() if about.is_required() and not required.get(field)] == []


@pytest.mark.parametrize("name, methods", released("methods").items())
def test_a_role_asks_for_the_same_method(name, methods):
    protocol, ((method, parameters),) = pkgutil.resolve_name(name), methods.items()
    assert list(inspect.signature(getattr(protocol, method)).parameters) == parameters
    assert isinstance(type("Own", (), {method: print})(), protocol) and not isinstance(object(), protocol)


def test_a_patchs_face_means_the_same_face_of_the_same_solid():
    for kind, faces in SURFACE["solids"].items():
        solid = make_solid(kind, KINDS[kind].typical)
        assert [list(face) for face in solid.faces] == [list(face) for face in KINDS[kind].faces] == faces
        assert solid.vertices.shape == (max(map(max, faces)) + 1, 3)


def test_the_nodes_and_the_keys_of_the_state():
    assert set(SURFACE["nodes"]) <= set(graph.get_graph().nodes)
    *_, state = graph.stream(set_puzzle(0), stream_mode="values")
    assert set(SURFACE["state"]) <= set(state)
    assert set(SURFACE["verified"]) <= set(verify_graph.invoke(state))


def test_the_keys_of_the_result_and_their_types():
    old = stored_json("recorded.json")["checkpoints"]["folding, finished"]["result"]
    new = json.loads(json.dumps(graph.invoke(set_puzzle(0))))
    for was, now in [(old, new), (old["usage"], new["usage"]), (old["verdicts"]["A"], new["verdicts"]["A"])]:
        assert {key: type(now[key]) for key in was} == {key: type(value) for key, value in was.items()}


@pytest.mark.parametrize("subcommand, flags", SURFACE["flags"].items())
def test_the_flags_of_the_command(command, subcommand, flags):
    code, printed = command("foldwise", *subcommand.split(), "--help")
    listed = re.findall(r"^  (-\S.*?)(?:  |$)", printed, re.M)
    assert code == 0 and set(flags.split()) <= set(re.findall(r"-[\w-]+", " ".join(listed)))


def test_the_exit_codes_of_solve(command):
    puzzle = set_puzzle(0)
    solve = ["foldwise", "solve", puzzle.reference, *puzzle.options.values(), "--no-ocr", "--json", "-q"]
    code, printed = command(*solve, puzzle.question)
    assert (code, json.loads(printed)["answer"]) == (0, puzzle.answer)
    assert command(*solve, puzzle.question, "--role", f"reader={__name__}:sees_nothing")[0] == 1
    assert command("foldwise", "solve", STORED / "missing.png")[0] == 2


def sees_nothing(case):
    return "There is no net."


def test_the_keys_of_a_recipe(command):
    """A run's recipe.json holds every key, and an unknown one is refused."""
    check = [Path(foldwise.__file__).parents[1] / "train_policy.py", STORED / "policy" / "recipe.json"]
    check += ["lora.rank=2", "lora.alpha=4", "--only", "check", "--processes", 1]
    code, printed = command(*check)
    assert (code, json.loads(printed)["num_generations"]) == (0, 8)
    assert command(*check, "grpo.no_such_key=1")[0] == 2


def test_the_keys_of_the_perceivers_recipe(command, tmp_path):
    assert command("foldwise.training.perceiver", STORED / "perceiver.yaml", "--output", tmp_path)[0] == 0
    assert stored_json("perceiver/metrics.json").keys() <= json.loads((tmp_path / "metrics.json").read_bytes()).keys()
