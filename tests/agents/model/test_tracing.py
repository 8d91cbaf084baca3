"""LangSmith, switched on by its usual variables, against a loopback receiver."""

import asyncio
import json
import logging
import os
import subprocess
import sys
from collections import defaultdict
from email.parser import BytesParser
from pathlib import Path

import pytest
from langchain_core.callbacks import get_usage_metadata_callback
from langchain_core.tracers.langchain import wait_for_all_tracers
from langsmith import run_trees, utils

from foldwise.graph import graph
from foldwise.tools.vision import store
from tests.agents.model.conftest import puzzle
from tests.agents.model.oracle import Oracle
from tests.agents.model.servers import ChatServer, LoopbackServer, http

KEY = "sk-not-a-real-key-0123456789"
PROJECT, TENANT = (f"00000000-0000-4000-8000-00000000000{k}" for k in (1, 2))
NOW = "2026-01-01T00:00:00Z"


class Receiver(LoopbackServer):
    def __init__(self):
        self.received, self.runs = b"", defaultdict(dict)
        self.attachments, self.projects = [], []

    def answer(self, method, path, headers, body):
        if path.startswith("/sessions"):
            if method == "POST":
                made = {"id": PROJECT, "tenant_id": TENANT, "start_time": NOW, "reference_dataset_id": None}
                self.projects.append(json.loads(body) | made)
            return 200, {}, self.projects if method == "GET" else self.projects[-1]
        if path.endswith("/runs/multipart"):
            self.received += body
            form = BytesParser().parsebytes(f"content-type: {headers['content-type']}\r\n\r\n".encode() + body)
            for part in form.get_payload():
                kind, run, *field = part.get_param("name", header="content-disposition").split(".")
                if kind == "attachment":
                    self.attachments.append((run, field[0], part.get_payload(decode=True)))
                    continue
                value = json.loads(part.get_payload(decode=True))
                self.runs[run].update({field[0]: value} if field else value)
        return 200 if method == "GET" else 202, {}, {}

    def children(self, parent=None):
        wait_for_all_tracers()
        run_trees.get_cached_client().flush()
        runs = [run for run in self.runs.values() if run.get("parent_run_id") == (parent and parent["id"])]
        return sorted(runs, key=lambda run: run["dotted_order"])


@pytest.fixture
def receiver(monkeypatch):
    """The LangSmith client remembers its variables, so it has to forget them before and after."""
    with Receiver() as server, monkeypatch.context() as patch:
        patch.setenv("LANGSMITH_TRACING", "true")
        patch.setenv("LANGSMITH_ENDPOINT", server.url)
        patch.setenv("LANGSMITH_API_KEY", KEY + "-smith")
        patch.setattr(run_trees, "_CLIENT", None)
        utils.get_env_var.cache_clear()
        yield server
        server.children()
    utils.get_env_var.cache_clear()


def test_a_geometry_run_is_one_light_trace_with_no_picture(receiver):
    graph.invoke(puzzle(layout="page").sample)
    (root,) = receiver.children()
    nodes = {node["name"]: node for node in receiver.children(root)}
    assert root["name"] == "foldwise" and root["outputs"]["answer"] == "C"
    assert list(nodes) == [
        *("read", "infer_topology", "filter_textures", "filter_topology"),
        *("analyze_clues", "write_checklist", "verify", "confirm", "fuse"),
    ]
    assert nodes["verify"]["inputs"] == {"round": 0, "remaining": ["C", "D"]}
    verified = nodes["verify"]["outputs"]
    assert (verified["round"], verified["candidates"]["D"]["stage"]) == (1, "verify")
    assert len(receiver.received) < 1_000_000 and b"base64" not in receiver.received


def test_every_run_carries_the_samples_id_and_never_its_key(receiver):
    sample = puzzle().sample | {"id": "puzzle-7", "answer": "SECRET", "metadata": {"hint": "SECRET"}}
    graph.invoke(sample, {"metadata": {"user": "me"}})
    receiver.children()
    said = {(run["extra"]["metadata"]["puzzle"], run["extra"]["metadata"]["user"]) for run in receiver.runs.values()}
    assert said == {("puzzle-7", "me")} and b"SECRET" not in receiver.received and not receiver.attachments


@pytest.mark.parametrize("wanted", ["true", "false"])
def test_pictures_are_attached_once_or_not_sent_at_all(receiver, monkeypatch, wanted):
    monkeypatch.setenv("FOLDWISE_TRACE_PICTURES", wanted)
    sample = puzzle().sample
    sample["options"] = dict(zip(["A", "B", "C", "4. 甲"], sample["options"].values(), strict=True))
    with ChatServer(lambda request: http(401)) as server:
        asyncio.run(graph.ainvoke(sample, context=server.context(engine="geometry", verifier="model")))
    receiver.children()
    attached = {name: (receiver.runs[run]["name"], store.add(data).digest) for run, name, data in receiver.attachments}
    names = ["reference", "A", "B", "C", "picture_5"] * (wanted == "true")
    pictures = [sample["reference"], *sample["options"].values()]
    assert attached == {name: ("read", store.add(data).digest) for name, data in zip(names, pictures, strict=False)}
    assert len(receiver.attachments) == len(names) and server.requests and b";base64," not in receiver.received


@pytest.mark.parametrize("wire", ["openai", "gemini"])
def test_a_model_run_uploads_the_page_once_and_never_a_key(receiver, wire, monkeypatch, tmp_path, caplog):
    caplog.set_level(logging.INFO)
    monkeypatch.setenv("OPENAI_API_KEY" if wire == "openai" else "GOOGLE_API_KEY", KEY)
    oracle = Oracle(questions=4)

    def respond(request):
        assert KEY in str(request.headers)
        return http(401, f"Incorrect API key provided: {KEY}") if request.schema == "Conclusion" else oracle(request)

    with ChatServer(respond) as server, get_usage_metadata_callback() as counter:
        context = server.context(wire, chat={"cache": tmp_path})
        result = graph.invoke(puzzle(("turned", None, "turned", "turned"), layout="page").sample, context=context)
    (root,) = receiver.children()
    nodes = receiver.children(root)
    assert [node["outputs"]["round"] for node in nodes if node["name"] == "verify"] == [1, 2, 3][: result["rounds"]]
    assert result["rounds"] > 1
    (call,) = [run for run in receiver.children(nodes[4]) if run["run_type"] == "llm"]
    assert (nodes[4]["name"], call["name"]) == ("infer_topology", "test-model")
    assert counter.usage_metadata["test-model"]["input_tokens"] == result["usage"]["input_tokens"]
    assert len(receiver.received) < 1_000_000 and receiver.received.count(b";base64,") == 1
    kept = [receiver.received.decode(), caplog.text, repr(result), repr(context)]
    assert KEY not in "".join(kept + [file.read_text() for file in tmp_path.glob("*/*.json")])
    assert "provided: [key]" in result["failures"][0]["message"]


def test_the_command_takes_its_model_and_tracing_from_an_env_file_as_powershell_saves_it(tmp_path):
    """Chroma reads the same file, and cannot; and the client would send a name with "codex" to another route."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHON_DOTENV_DISABLED"}
    start = "import foldwise.cli as c, foldwise.tools.retrieval.embedding as e; e.encoder = lambda name: None; c.main()"
    demo = Path(__file__).parents[3] / "examples" / "demo.png"
    command = [sys.executable, "-c", start, "solve", demo, "--no-ocr", "--json", "--engine", "model"]
    with ChatServer(Oracle()) as server, Receiver() as smith:
        settings = f"VLLM_BASE_URL={server.url}/v1\nLANGSMITH_ENDPOINT={smith.url}\nLANGSMITH_API_KEY={KEY}\n"
        (tmp_path / ".env").write_text(f"{settings}LANGSMITH_TRACING=true\n", "utf-16")
        done = subprocess.run([*command, "--model", "vllm/codex"], cwd=tmp_path, env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    assert (result["answer"], result["failures"]) == ("C", []) and "save .env as UTF-8" in result["notes"][0]
    assert [run["outputs"]["answer"] for run in smith.runs.values() if not run.get("parent_run_id")] == ["C"]
