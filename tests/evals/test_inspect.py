"""The Inspect task, run by Inspect itself against its mock model. Any use of the network fails the test."""

import base64
import json
import socket
import sys
import tomllib
from importlib import import_module
from pathlib import Path

import inspect_ai
import numpy as np
import pytest
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput, ModelUsage, get_model

from foldwise import ConfigurationError, PuzzleError
from foldwise.evals.datasets import read_rows
from foldwise.evals.generators import Settings
from foldwise.evals.generators.presets import contents
from foldwise.evals.generators.sets import write_set
from foldwise.evals.inspect_task import declared, puzzles
from foldwise.tools.loading import load_pixels


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("set")
    write_set(folder, contents(5), Settings(scale=0.5, textures="linear"))
    return folder


@pytest.fixture
def run(tmp_path, monkeypatch):
    calls = []

    def refuse(*address):
        calls.append(address)
        raise OSError("this test has no network")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.chdir(tmp_path)
    for name in ("XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))

    def run(task, replies):
        outputs = [ModelOutput.from_content("mockllm", *reply) for reply in replies]
        for output in outputs:
            output.usage = ModelUsage()  # Without it, the mock downloads a tokenizer to count with.
        model = get_model("mockllm/model", custom_outputs=outputs, memoize=False)
        (log,) = inspect_ai.eval(task, model, max_samples=1, display="none", ctl_server=False, log_dir="logs")
        assert log.status == "success" and calls == []
        return log

    return run


def test_the_task_scores_what_the_model_declares(folder, run):
    rows = list(read_rows(folder))
    keys = [row.answer for row in rows]
    replies = [
        (f"<think>It might be A, or B.</think><answer>{keys[0]}</answer>",),
        (f"Answer: {'AB'[keys[1] == 'A']}",),
        ("<answer>A, B, C, D</answer>",),
        ("I cannot tell.",),
        (f"The answer is {keys[4]}, unless", "max_tokens"),
    ]
    log = run(puzzles(str(folder)), replies)
    assert [(sample.id, sample.target) for sample in log.samples] == [(row.id, row.answer) for row in rows]
    assert [sample.scores["declared"].value for sample in log.samples] == ["C", "I", "I", "N", "N"]
    assert log.results.scores[0].metrics["accuracy"].value == pytest.approx(0.2)
    assert log.samples[0].metadata["solid"] == rows[0].metadata["solid"]


def test_the_model_is_shown_each_picture_after_its_name(folder, tmp_path):
    row, (sample,) = next(read_rows(folder)), puzzles(str(folder), limit=1).dataset
    question, *parts = sample.input[0].content
    assert row.question in question.text
    assert [part.text for part in parts[::2]] == ["Reference:", *(f"Option {label}:" for label in "ABCD")]
    for part, (name, path) in zip(parts[1::2], row.pictures(), strict=True):
        sent = base64.b64decode(part.image.partition(",")[2])
        assert np.array_equal(load_pixels(sent, name), load_pixels(path, name))
    (tmp_path / "own.txt").write_text("Look. {images} {question}")
    first, *_, last = puzzles(str(folder), limit=1, prompt=str(tmp_path / "own.txt")).dataset[0].input[0].content
    assert (first.text, last.text) == ("Look.", row.question)


def test_the_scorer_suits_another_task(run):
    task = inspect_ai.Task([Sample("Which?", target=["C", "A"]), Sample("Which?", target="b")], scorer=declared())
    log = run(task, [("Answer: A and C",), ("Answer: B",)])
    assert [sample.scores["declared"].answer for sample in log.samples] == ["A,C", "B"]
    assert log.results.scores[0].metrics["accuracy"].value == 1


def test_rows_are_chosen_and_bad_ones_named(folder, monkeypatch):
    warnings = []
    monkeypatch.setattr("foldwise.evals.inspect_task.log.warning", lambda text, *given: warnings.append(text % given))
    rows = [json.loads(line) for line in (folder / "puzzles.jsonl").read_text("utf-8").splitlines()]
    rows[0]["answer"], rows[1]["reference"], rows[2]["metadata"]["solid"] = None, "lost.png", "gem"
    (path := folder / "damaged.jsonl").write_text("\n".join([*map(json.dumps, rows), "{torn"]))
    assert [sample.id for sample in puzzles(str(path)).dataset] == [row["id"] for row in rows[2:]]
    assert [f"line {line} is left out" in text for line, text in zip((1, 2, 6), warnings, strict=True)] == [True] * 3
    assert [sample.id for sample in puzzles(str(path), where={"solid": ["gem", "egg"]}).dataset] == [rows[2]["id"]]
    with pytest.raises(PuzzleError, match="no puzzle with a key that matches"):
        puzzles(str(path), split="test")
    for wrong in ({"limit": 0}, {"where": "solid=cube"}, {"prompt": "missing.txt"}):
        with pytest.raises(ConfigurationError):
            puzzles(str(path), **wrong)


def test_inspect_is_told_of_the_module_and_its_absence_names_the_extra(monkeypatch):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    name = project["entry-points"]["inspect_ai"]["foldwise"]
    assert import_module(name).puzzles is puzzles
    monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "inspect_ai", None)
    with pytest.raises(ConfigurationError, match="'inspect' extra"):
        import_module(name)
