"""The graph's engines and ablations as methods, on drawn puzzles."""

import pytest

from foldwise.evals import Method, Options, compare
from foldwise.evals.methods.selection import select_methods
from foldwise.evals.methods.solvers import solver_for
from tests.agents.model.conftest import no_download, puzzle  # noqa: F401
from tests.agents.model.oracle import Oracle
from tests.agents.model.servers import ChatServer
from tests.evals.sets import drawn, predictions


def test_each_engine_and_ablation_runs_as_itself_within_the_calls_announced(tmp_path):
    source = drawn(tmp_path, [puzzle()])
    with ChatServer(Oracle()) as server:
        chat = {"base_url": f"{server.url}/v1"}
        methods = select_methods(["engines", "ablations"], [server.model()], roles={}, chat=chat)
        summaries = compare(source, tmp_path / "out", methods, Options(workers=1))
    calls = {method.name: summaries[method.slug]["usage"]["calls"] for method in methods}
    ablated = {"no_retrieval": 7, "no_clues": 7, "no_checklist": 7, "untrained_writer": 8}
    assert calls == {"geometry": 0, "model": 8, "hybrid": 0, **ablated}
    assert sum(calls.values()) == len(server.requests)
    for method in methods:
        fewest, most = solver_for(method).calls()
        assert fewest <= calls[method.name] <= most and summaries[method.slug]["accuracy"] == 1


def test_a_model_that_drops_the_key_is_traced_to_its_stage(tmp_path):
    source, oracle = drawn(tmp_path, [puzzle()]), Oracle()

    def respond(request):
        reply = oracle(request)
        if request.schema == "TopologyChecks":
            reply["checks"] = [c | {"result": "mismatch"} if c["option"][-1] == "C" else c for c in reply["checks"]]
        return reply

    with ChatServer(respond) as server:
        method = Method("model", server.model(), chat={"base_url": f"{server.url}/v1"})
        (name,) = compare(source, tmp_path / "out", [method], Options(workers=1))
    (row,) = predictions(tmp_path / "out" / name)
    assert (row["outcome"], row["key_removed_by"], row["dispute"]) == ("wrong", "filter_topology", None)


@pytest.mark.parametrize(
    ("name", "context", "calls"),
    [
        ("geometry", {"verifier": "model"}, (0, 3)),
        ("model", {"max_rounds": 1}, (5, 9)),
        ("no_clues", {}, (5, 12)),
        ("hybrid", {}, (0, 15)),
    ],
)
def test_the_calls_announced_follow_who_plays_each_role(name, context, calls):
    with ChatServer(None) as server:
        assert solver_for(Method(name, server.model(), context, {"base_url": server.url})).calls() == calls
