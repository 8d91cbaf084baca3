"""The real LangSmith client against a loopback server."""

import json
import re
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
                for example in listed:
                    link = {"presigned_url": f"{self.url}/file", "mime_type": "image/png"}
                    held = [field for field in self.examples[example["id"]] if field.startswith("attachment.")]
                    example["attachment_urls"] = dict.fromkeys(held, link)
                return listed if "offset=0" in path else []
            case "POST" | "PATCH", [*_, "examples"]:
                form = message_from_bytes(f"content-type: {headers['content-type']}\r\n\r\n".encode() + body)
                for part in form.get_payload():
                    id, _, field = part.get_param("name", header="content-disposition").partition(".")
                    is_picture, data = field.startswith("attachment."), part.get_payload(decode=True)
                    assert field not in self.examples.setdefault(id, {}) or (method == "PATCH" and not is_picture)
                    self.examples[id][field] = data if is_picture else json.loads(data)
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


def test_the_report_links_each_miss_to_its_run_which_carries_its_id(tmp_path, server):
    evaluation = finished(numbered(tmp_path, 2), always_a)
    Experiments("cubes").log(evaluation)
    assert [run["extra"]["metadata"]["puzzle"] for run in server.runs] == ["p0", "p1"]
    links = re.findall(r'href="(http[^"]*)"', (evaluation.out / "report.html").read_text())
    assert len(links) == 1 and f"/projects/p/{server.sessions[0]['id']}/r/{server.runs[1]['id']}" in links[0]


def test_an_example_gets_its_pictures_once_and_only_when_asked(tmp_path, server, monkeypatch):
    def pictures():
        return [sum(field.startswith("attachment.") for field in example) for example in server.examples.values()]

    Experiments("cubes").log(finished(numbered(tmp_path, 1), darkest))
    assert pictures() == [0]
    monkeypatch.setenv("FOLDWISE_TRACE_PICTURES", "true")
    for function in (darkest, always_a):  # The server refuses a picture that it has.
        Experiments("cubes").log(finished(numbered(tmp_path, 2), function))
        assert pictures() == [5, 5]


@pytest.mark.parametrize("route", ["/datasets", "/runs/batch"])
def test_a_refusal_is_reported(tmp_path, server, route):
    server.refuse = route
    with pytest.raises(FoldwiseError, match="LangSmith"):
        Experiments("cubes").log(finished(numbered(tmp_path, 1), darkest))
