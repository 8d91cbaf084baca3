"""An evaluation while tracing is on, against a loopback receiver."""

import re

import langsmith
import pytest
from langchain_core.runnables import RunnableLambda
from langchain_core.tracers.run_collector import RunCollectorCallbackHandler

from foldwise import ConfigurationError
from foldwise.evals import Method, Options, evaluate
from foldwise.graph import graph
from tests.agents.model.servers import ChatServer
from tests.agents.model.test_tracing import PROJECT, TENANT, receiver  # noqa: F401
from tests.evals.sets import always_a, numbered, predictions
from tests.graph.scripted import Script

# ruff: noqa: F811


def silent(case, checklist):
    return []


def through_the_graph(sample):
    return graph.invoke(sample)


@pytest.fixture
def source(tmp_path, monkeypatch):
    """Geometry answers A, which is the first key."""
    Script({"B": "texture", "C": 1, "D": 1}).install(monkeypatch)
    return numbered(tmp_path, 2)


def ids(runs):
    return [run["extra"]["metadata"]["puzzle"] for run in runs]


def test_each_puzzle_is_one_trace_that_the_report_links_to_and_the_audit_is_none(receiver, source, tmp_path):
    summary = evaluate(source, tmp_path / "out", Method(context={"verifier": silent}))
    roots, rows = receiver.children(), predictions(tmp_path / "out")
    assert summary["disputed"]["count"] == 1 and ids(roots) == ["p0", "p1"] and not receiver.attachments
    assert [run["id"] for run in roots] == [row["trace"]["id"] for row in rows]
    assert sum(run["name"] == "read" for run in receiver.runs.values()) == 2
    (link,) = re.findall(r'href="(http[^"]*)"', (tmp_path / "out/report.html").read_text())
    assert link.endswith(f"/o/{TENANT}/projects/p/{PROJECT}/r/{roots[1]['id']}?poll=true")
    assert [project["name"] for project in receiver.projects] == ["default"]


def test_the_audit_stays_out_of_a_trace_and_callbacks_around_the_evaluation(receiver, source, tmp_path):
    collector = RunCollectorCallbackHandler()
    study = RunnableLambda(lambda _: evaluate(source, tmp_path / "out", always_a)["disputed"]["count"])
    with langsmith.trace("study"):
        assert study.invoke(0, {"callbacks": [collector]}) == 1
    assert len(receiver.children()) == 1 and len(receiver.runs) == 4 and not collector.traced_runs[0].child_runs


def test_a_baselines_calls_are_under_its_puzzle(receiver, source, tmp_path):
    with ChatServer(lambda request: "Answer: A") as server:
        method = Method("direct", server.model(), chat={"base_url": f"{server.url}/v1"})
        evaluate(source, tmp_path / "out", method, Options(workers=1))
    roots = receiver.children()
    assert ids(roots) == ids(call for root in roots for call in receiver.children(root)) == ["p0", "p1"]
    assert [root["outputs"]["answer"] for root in roots] == ["A", "A"]


@pytest.mark.parametrize("method", ["geometry", through_the_graph])
def test_a_puzzles_pictures_are_attached_once_however_often_it_is_put(receiver, source, tmp_path, monkeypatch, method):
    monkeypatch.setenv("FOLDWISE_TRACE_PICTURES", "1")
    evaluate(source, tmp_path / "out", method, Options(circular=True, limit=1))
    assert ids(receiver.children()) == ["p0", "p0"]
    assert sorted(name for _, name, _ in receiver.attachments) == [*"ABCD", "reference"]


def test_a_worker_sends_its_traces_before_it_is_stopped(receiver, tmp_path):
    evaluate(numbered(tmp_path, 1), tmp_path / "out", always_a, Options(workers=2, audit=False))
    assert [run["outputs"]["answer"] for run in receiver.children()] == ["A"]


def test_a_project_that_cannot_be_looked_up_costs_only_the_links(receiver, source, tmp_path, monkeypatch, caplog):
    answer = receiver.answer
    monkeypatch.setattr(receiver, "answer", lambda *it: (403, {}, {}) if "/sessions" in it[1] else answer(*it))
    assert evaluate(source, tmp_path / "out")["accuracy"] == 0.5
    assert caplog.text.count("will not link") == 1
    assert f"Trace {receiver.children()[1]['id']}" in (tmp_path / "out/report.html").read_text()


def test_a_wrong_setting_is_refused_before_the_run(source, tmp_path, monkeypatch):
    monkeypatch.setenv("FOLDWISE_TRACE_PICTURES", "maybe")
    with pytest.raises(ConfigurationError, match="true or false"):
        evaluate(source, tmp_path / "out")
