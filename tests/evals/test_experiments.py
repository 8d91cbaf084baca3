"""The real LangSmith client against a loopback server."""

import json
import uuid
from email import message_from_bytes
from urllib.parse import urlsplit

import pytest

from foldwise import FoldwiseError
from foldwise.evals import Method, Options
from foldwise.evals.experiments import Experiments
from foldwise.evals.runner import Evaluation
from tests.agents.model.servers import LoopbackServer
from tests.evals.sets import always_a, darkest, numbered

NOW = "2026-01-01T00:00:00Z"


class LangSmith(LoopbackServer):
    def __init__(self):
        self.datasets, self.examples, self.sessions, self.runs, self.feedback = [], {}, [], [], []
        self.refuse = None

    def answer(self, method, path, headers, body):
        route = urlsplit(path).path
        if route == self.refuse:
            return 401, {}, {"detail": "no"}
        return 200, {}, self.reply(method, route, headers, body, path)

    def reply(self, method, route, headers, body, path):
        match method, route.strip("/").split("/"):
            case "GET", ["info"]:
                return {"instance_flags": {"dataset_examples_multipart_enabled": True}}
            case "GET", ["datasets"]:
                return self.datasets
            case "POST", ["datasets"]:
                self.datasets.append(json.loads(body) | {"id": str(uuid.uuid4()), "created_at": NOW})
                return self.datasets[-1]
            case "GET", ["examples"]:
                listed = [{"id": id, "dataset_id": self.datasets[0]["id"], "created_at": NOW} for id in self.examples]
                return listed if "offset=0" in path else []
            case "POST", [*_, "examples"]:
                form = message_from_bytes(f"content-type: {headers['content-type']}\r\n\r\n".encode() + body)
                for part in form.get_payload():
                    id, _, field = part.get_param("name", header="content-disposition").partition(".")
                    assert field not in self.examples.setdefault(id, {})
                    self.examples[id][field] = json.loads(part.get_payload(decode=True))
                return {"count": len(self.examples), "example_ids": list(self.examples)}
            case "GET", ["sessions"]:
                return self.sessions
            case _, ["sessions", *id]:
                if not id:
                    self.sessions.append({"tenant_id": str(uuid.uuid4()), "start_time": NOW, **json.loads(body)})
                return self.sessions[-1]
            case "POST", ["runs", "batch"]:
                self.runs += json.loads(body)["post"]
            case "POST", ["feedback"]:
                self.feedback.append(json.loads(body))
        return {}


@pytest.fixture
def server(monkeypatch):
    with LangSmith() as server:
        monkeypatch.setenv("LANGSMITH_ENDPOINT", server.url)
        monkeypatch.setenv("LANGSMITH_API_KEY", "test")
        yield server


def finished(source, function):
    evaluation = Evaluation(source, source.parent / function.__name__, Method(function), Options(audit=False))
    evaluation.run()
    return evaluation


def test_two_methods_become_two_experiments_on_the_same_examples(tmp_path, server):
    source = numbered(tmp_path, 3)
    source.write_text("not a row\n" + source.read_text())
    names = [Experiments("cubes").log(finished(source, function)) for function in (darkest, always_a)]

    assert [session["name"] for session in server.sessions] == names and len(server.datasets) == 1
    assert {session["reference_dataset_id"] for session in server.sessions} == {server.datasets[0]["id"]}
    keys = {id: (e.get("reference_outputs") or e["outputs"])["answer"] for id, e in server.examples.items()}
    scores = {feedback["run_id"]: feedback["score"] for feedback in server.feedback}
    logged = [(keys[run["reference_example_id"]], run["outputs"]["answer"], scores[run["id"]]) for run in server.runs]
    assert logged == [("A", "A", 1), ("B", "B", 1), ("C", "C", 1), ("A", "A", 1), ("B", "A", 0), ("C", "A", 0)]
    assert [run["session_id"] for run in server.runs] == [s["id"] for s in server.sessions for _ in range(3)]


@pytest.mark.parametrize("route", ["/datasets", "/runs/batch"])
def test_a_refusal_is_reported(tmp_path, server, route):
    server.refuse = route
    with pytest.raises(FoldwiseError, match="LangSmith"):
        Experiments("cubes").log(finished(numbered(tmp_path, 1), darkest))
