import inspect
import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from foldwise.agents import resolving, roles
from foldwise.graph import Context, graph
from foldwise.schema.errors import ConfigurationError
from tests.agents.model.conftest import puzzle

EXAMPLE = Path(__file__).parents[3] / "examples" / "verifier_plugin"


@pytest.fixture
def site(tmp_path, monkeypatch):
    """The example package as an installer leaves it, with a broken plug-in beside its own."""
    shutil.copy(EXAMPLE / "own_verifier.py", tmp_path)
    ((group, points),) = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["entry-points"].items()
    info = tmp_path / "own_verifier-0.1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: own-verifier\nVersion: 0.1.0\n")
    lines = [f"{name} = {target}" for name, target in (points | {"broken": "no_such_module:Thing"}).items()]
    (info / "entry_points.txt").write_text("\n".join([f"[{group}]", *lines]))
    monkeypatch.syspath_prepend(tmp_path)
    return tmp_path


@pytest.mark.parametrize("name", ["clockwise", "own_verifier:ClockwiseVerifier"])
@pytest.mark.parametrize("camera", ["oblique", "isometric"])
def test_the_example_verifier_by_entry_point_or_path(site, name, camera):
    context = Context(verifier=name, topology_filter=lambda case: [])
    result = graph.invoke(puzzle(("swapped", None), camera=camera).sample, context=context)
    assert (result["answer"], result["status"]) == ("B", "solved")
    assert (result["verdicts"]["A"]["stage"], result["verdicts"]["A"]["engine"]) == ("verify", "plugin")


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("nobody", "geometry, model, broken, clockwise"),
        ("broken", "No module named 'no_such_module'"),
        ("own_verifier:Missing", "has no attribute"),
        (object(), "no verify"),
        (Path, "no verify"),
        (slice, "must take no arguments"),
    ],
)
def test_a_wrong_verifier_is_refused_with_the_cause(site, spec, cause):
    with pytest.raises(ConfigurationError, match=cause):
        Context(verifier=spec)


@pytest.mark.parametrize(
    ("role", "word", "cause"),
    [
        ("reader", None, "read must return a Scene"),
        ("topology", [1], "infer_topology must return a dict of Topology"),
        ("clue_analyst", "arrows", "analyze_clues must return Clues"),
        ("checklist_writer", "Is it turned?", "write_checklist must return a list"),
        ("verifier", True, "verify must return a list of Finding"),
        ("verifier", [{"status": "refuted"}], "option: Field required"),
        ("fuser", "A", "fuse must return a Decision"),
    ],
)
def test_a_role_that_returns_the_wrong_thing_is_told_what_to_return(role, word, cause):
    with pytest.raises(ConfigurationError, match=cause):
        graph.invoke(puzzle().sample, context=Context(**{role: lambda *_: word}))


@pytest.mark.parametrize("role", roles.ROLES.values(), ids=roles.ROLES)
def test_the_built_in_implementations_follow_their_protocol(role):
    promised = inspect.signature(getattr(role.protocol, role.method)).parameters
    for path in filter(None, (role.geometry, role.model)):
        assert inspect.signature(getattr(resolving.built_in(path), role.method)).parameters == promised


def test_a_context_in_the_place_of_the_config_is_named():
    with pytest.raises(ConfigurationError, match="context="):
        graph.invoke(puzzle().sample, Context())


def test_a_module_in_the_working_folder_is_found(tmp_path, monkeypatch):
    (tmp_path / "my_local_checks.py").write_text("def verify(case, checklist):\n    case.notes.append('Mine ran.')\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry])
    assert graph.invoke(puzzle().sample, context=Context(verifier="my_local_checks:verify"))["notes"] == ["Mine ran."]


def test_the_command_uses_an_installed_verifier(site):
    (site / "page.png").write_bytes(puzzle(layout="page").sample["image"])
    command = [sys.executable, "-c", "from foldwise.cli import main; main()", "solve", site / "page.png", "--json"]
    environment = os.environ | {"PYTHONPATH": str(site)}
    child = subprocess.run([*command, "--no-ocr", "--verifier", "clockwise"], capture_output=True, env=environment)
    result = json.loads(child.stdout)
    # The built-in verifier sees the turned pattern. This one does not, which leaves it to the confirmation.
    assert (result["answer"], result["verdicts"]["D"]["stage"]) == ("C", "confirm")
