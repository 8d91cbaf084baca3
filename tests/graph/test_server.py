"""`langgraph dev` on loopback, with the project's own langgraph.json."""

import base64
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from tests.agents.model.oracle import Oracle
from tests.agents.model.servers import ChatServer

ROOT = Path(__file__).parents[2]
DEMO = {"image": "data:image/png;base64," + base64.b64encode((ROOT / "examples/demo.png").read_bytes()).decode()}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studio")
    shutil.copy(ROOT / "langgraph.json", folder)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    program = shutil.which("langgraph", path=Path(sys.executable).parent)
    command = [program, "dev", "--host", "127.0.0.1", "--port", str(port), "--no-browser", "--no-reload"]
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, cwd=folder, stdout=log, stderr=log, env=os.environ) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=300, trust_env=False) as client,
    ):
        try:
            for _ in range(600):
                assert process.poll() is None, (folder / "log").read_text()
                with suppress(httpx.TransportError):
                    client.get("/ok")
                    break
                time.sleep(0.5)
            yield client
        finally:
            process.kill()


def run(server, path="", **request):
    return server.post(f"{path}/runs/wait", json={"assistant_id": "foldwise", **request}).json()


def test_it_solves_and_names_a_bad_picture(server):
    result = run(server, input=DEMO)
    assert (result.get("answer"), result.get("status")) == ("C", "solved"), result
    assert "gone.png: no such file" in run(server, input={"image": "gone.png"})["__error__"]["message"]


def test_studio_gets_the_graph_and_its_forms(server):
    (assistant,) = server.post("/assistants/search", json={}).json()
    schemas, drawn = (server.get(f"/assistants/{assistant['assistant_id']}/{x}").json() for x in ("schemas", "graph"))
    assert "image" in schemas["input_schema"]["properties"] and "verifier" in schemas["context_schema"]["properties"]
    assert ("verify", "analyze_clues") in {(edge["source"], edge["target"]) for edge in drawn["edges"]}


def test_a_thread_pauses_and_resumes(server):
    thread = f"/threads/{server.post('/threads', json={}).json()['thread_id']}"
    run(server, thread, input=DEMO, interrupt_before=["verify"])
    assert server.get(f"{thread}/state").json()["next"] == ["verify"]
    assert run(server, thread)["answer"] == "C"


def test_the_context_is_sent_as_json(server):
    with ChatServer(Oracle()) as model:
        context = {"verifier": model.model(), "chat": {"base_url": f"{model.url}/v1"}}
        result = run(server, input=DEMO, context=context)
    assert result.get("usage", {}).get("calls") == len(model.requests) > 0, result
