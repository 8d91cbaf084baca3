"""Accuracy with no help from geometry's `confirm`."""

import json
import shutil

import pytest
from typer.testing import CliRunner

from foldwise.cli import cli
from foldwise.evals import Method, Options, compare, evaluate
from foldwise.evals.methods.solvers import solver_for
from foldwise.evals.reporting import tables
from foldwise.graph import graph
from foldwise.schema.result import Decision
from tests.agents.model.conftest import puzzle
from tests.agents.model.servers import ChatServer, http
from tests.evals.sets import always_a, drawn, predictions, separate, write_jsonl
from tests.graph.scripted import Script
from tests.promises.common import STORED

ALONE = Options(workers=1, audit=False)


def silent(case, checklist):
    return []


@pytest.fixture
def scripted(tmp_path, monkeypatch):
    """The filters leave B, C and D, of which C is the key."""
    Script({"A": "texture", "B": 1, "D": 1}).install(monkeypatch)
    return write_jsonl(tmp_path, [separate(tmp_path, 0, "C", difficulty="easy")])


def test_a_silent_verifier_scores_what_the_filters_alone_give(tmp_path):
    faults = [("foreign", "opposite", "swapped", None), ("foreign", "turned", "turned", None)]
    faults += [("opposite", None, "turned", "foreign"), ("turned", "opposite", None, "foreign")]
    items = [puzzle(each) for each in faults]
    chance = 0
    for item in items:
        left = next(state for state in graph.stream(item.sample) if "filter_topology" in state)["filter_topology"]
        chance += 1 / sum(candidate["status"] != "refuted" for candidate in left["candidates"].values()) / len(items)
    methods = [Method(context={"verifier": silent}), Method()]
    quiet, geometry = compare(drawn(tmp_path, items), tmp_path / "out", methods, ALONE).values()

    assert quiet["accuracy"] == geometry["accuracy"] == geometry["accuracy_unconfirmed"] == 1
    assert chance < 0.6 and quiet["accuracy_unconfirmed"] == pytest.approx(chance, abs=0.15)
    assert (quiet["leading"], geometry["leading"]) == ("accuracy_unconfirmed", "accuracy")
    header, _, first, second, *_ = (tmp_path / "out/table.md").read_text().splitlines()
    assert header.endswith("| Overall unconfirmed | 95% interval | With confirm |")
    assert first.endswith("| 50.0 | 15.0-85.0 | 100.0 |") and second.endswith("| 100.0 | 51.0-100.0 | 100.0 |")
    assert (tmp_path / "out/geometry/report.html").read_text().count("<article") == 2


def test_it_is_the_answer_of_a_run_whose_confirmer_says_nothing(scripted, tmp_path):
    def last(case, proposal):
        return Decision(answer=case.remaining[-1])

    for number, (roles, answer) in enumerate([({}, "B"), ({"fuser": last}, "D")]):
        for name, more in (("with", {}), ("without", {"confirmer": lambda case: []})):
            evaluate(scripted, tmp_path / f"{name}{number}", Method(context={"verifier": silent} | roles | more), ALONE)
        (helped,), (bare,) = (predictions(tmp_path / f"{name}{number}") for name in ("with", "without"))
        assert helped["answer"] == "C"
        assert helped["unconfirmed"] == bare["unconfirmed"] == {"answer": bare["answer"], "outcome": "wrong"}
        assert bare["answer"] == answer


def test_a_model_that_fuses_is_asked_again_within_the_calls_announced(scripted, tmp_path):
    def respond(request):
        return {"rationale": "So.", "answer": "D" if request.images else "C"}

    with ChatServer(respond) as server:
        roles, chat = {"verifier": silent, "fuser": "model"}, {"base_url": f"{server.url}/v1"}
        method = Method("geometry", server.model(), roles, chat)
        summary = evaluate(scripted, tmp_path / "out", method, ALONE)
    assert predictions(tmp_path / "out")[0]["unconfirmed"]["answer"] == "D"
    assert summary["usage"]["calls"] == len(server.requests) == solver_for(method).calls()[1] == 2


def test_hybrid_gets_no_credit_for_what_confirm_settled(scripted, tmp_path):
    with ChatServer(lambda request: http(401)) as server:
        method = Method("hybrid", server.model(), {"verifier": silent}, {"base_url": f"{server.url}/v1"})
        summary = evaluate(scripted, tmp_path / "out", method, ALONE)
    assert (summary["accuracy"], summary["accuracy_unconfirmed"], server.requests) == (1, 0, [])


def test_a_method_without_stages_has_one_accuracy(scripted, tmp_path):
    summary = evaluate(scripted, tmp_path / "out", always_a, ALONE)
    assert (summary["accuracy_unconfirmed"], summary["leading"], summary["error_kinds"]) == (0, "accuracy", {})
    assert "Right %" in tables.accuracy_table(summary).header


def test_the_command_leads_with_it_and_warns_of_a_repeated_verifier(scripted, tmp_path):
    command = ["eval", str(scripted), "--out", str(tmp_path / "out"), "--verifier", f"{__name__}:silent"]
    once = CliRunner().invoke(cli, command)
    header, overall, *_ = once.stdout.splitlines()
    assert header.split()[1] == "Unconfirmed" and overall.split()[2::5] == ["0.0", "100.0"]
    twice = CliRunner().invoke(cli, [*command[:4], "--verifier", "geometry", *command[4:], "--json"])
    summary = json.loads(twice.stdout)
    assert (summary["accuracy"], summary["by"]["difficulty"]["easy"]["accuracy_unconfirmed"]) == (1, 0)
    assert "eval-verifier" in twice.stderr and "eval-verifier" not in once.stderr


def test_rows_of_the_first_release_are_left_out_of_it(tmp_path):
    shutil.copytree(STORED / "run", tmp_path / "run")
    summary = evaluate(STORED / "set", tmp_path / "run", options=Options(workers=1, limit=3))
    assert (summary["count"], summary["unconfirmed"]["count"]) == (3, 1)
    assert tables.facts(summary)["Not measured without confirm"].startswith("2 ")
