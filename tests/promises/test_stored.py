"""What the release wrote opens whole."""

import json
import socket
import sqlite3
from contextlib import closing

import pytest
from langgraph.checkpoint.sqlite import SqliteSaver

from foldwise.evals import Method, Options, evaluate
from foldwise.evals.generators import Settings, make_item
from foldwise.graph import ChatSettings, Context, build_graph, graph, verify_graph
from tests.promises.common import OTHER_KIND, OwnModel, set_puzzle, stored_json

RECORDED = stored_json("recorded.json")


def rows_of(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines(keepends=True) if line.endswith("\n")]


def thread(name):
    return {"configurable": {"thread_id": name}}


def standing(result):
    return {label: (v["fits"], v["stage"], v["engine"]) for label, v in result["verdicts"].items()}


def within(old, new):
    """Whether `new` holds all of `old`. Later releases may add keys."""
    if isinstance(old, dict):
        return isinstance(new, dict) and all(key in new and within(value, new[key]) for key, value in old.items())
    return old == new


@pytest.fixture
def saved(stored):
    with closing(sqlite3.connect(stored / "checkpoints.sqlite", check_same_thread=False)) as connection:
        yield build_graph(checkpointer=SqliteSaver(connection))


@pytest.fixture
def connections(monkeypatch):
    """Stops every connection before it is made, and lists them."""
    tried = []

    def refuse(self, address):
        tried.append(address)
        raise ConnectionRefusedError

    monkeypatch.setattr(socket.socket, "connect", refuse)
    return tried


def test_the_set_is_evaluated(stored):
    summary = evaluate(stored / "set", stored / "new", "geometry", Options(workers=1))
    assert summary["accuracy"] == 1 and list(summary["by"]["solid"]) == ["cube"]
    assert [row["status"] for row in rows_of(stored / "new" / "predictions.jsonl")] == ["solved"] * 4


def test_generate_resumes_the_set(stored, command):
    listing = stored / "set" / "puzzles.jsonl"
    whole, lines = rows_of(listing), listing.read_bytes().splitlines(keepends=True)
    kept = stored / "set" / whole[0]["reference"]
    written = kept.stat().st_mtime_ns
    listing.write_bytes(b"".join(lines[:2]) + lines[2][:50])
    assert command("foldwise", "generate", stored / "set", *RECORDED["set"]["options"].split())[0] == 0
    assert listing.read_bytes().startswith(b"".join(lines[:2])) and kept.stat().st_mtime_ns == written
    assert [within(old, new) for old, new in zip(whole, rows_of(listing), strict=True)] == [True] * 4


def test_the_run_resumes_and_keeps_its_finished_rows(stored, command):
    finished = rows_of(stored / "run" / "predictions.jsonl")
    code, printed = command("foldwise", "eval", stored / "set", "--out", stored / "run", "--workers", 1, "--json")
    assert (code, json.loads(printed)["accuracy"]) == (0, 1)
    rows = rows_of(stored / "run" / "predictions.jsonl")
    # A row holds the time that it took, so one that was made again would differ.
    assert len(finished) == 2 and rows[:2] == finished
    assert [row["outcome"] for row in rows] == ["right"] * 4 and (stored / "run" / "report.html").is_file()


def test_the_reply_cache_answers_every_stage_of_the_model_engine(stored, connections):
    replies = RECORDED["replies"]
    chat = ChatSettings(base_url=replies["base_url"], cache=stored / "replies", retries=0)
    context = Context(model=replies["model"], engine="model", ablations=["no_retrieval"], chat=chat)
    result, paid = graph.invoke(set_puzzle(0), context=context), replies["pipeline"]
    assert paid["rounds"] and (result["usage"]["cached"], result["usage"]["calls"]) == (paid["usage"]["calls"], 0)
    assert (result["answer"], standing(result), connections) == (paid["answer"], standing(paid), [])


def test_the_reply_cache_answers_a_baseline(stored, connections):
    chat = {"base_url": RECORDED["replies"]["base_url"], "cache": stored / "replies", "retries": 0}
    direct = Method("direct", model=RECORDED["replies"]["model"], chat=chat)
    evaluate(stored / "set", stored / "new", direct, Options(limit=1, workers=1, audit=False))
    assert [row["answer"] for row in rows_of(stored / "new" / "predictions.jsonl")] == ["B"] and not connections


def test_the_reply_cache_answers_for_a_chat_model_given_as_an_object(stored):
    context = Context(model=OwnModel(reply="Not cached."), engine="model", chat=ChatSettings(cache=stored / "replies"))
    result = graph.invoke(set_puzzle(0).model_copy(update={"question": OTHER_KIND}), context=context)
    assert (result["answer"], result["usage"]["cached"], result["usage"]["calls"]) == ("D", 1, 0)


@pytest.mark.parametrize("name", RECORDED["checkpoints"])
def test_a_checkpoint_resumes_to_the_result_of_an_unbroken_run(saved, name):
    recorded = RECORDED["checkpoints"][name]
    assert list(saved.get_state(thread(name)).next) == recorded["next"]
    result, unbroken = saved.invoke(None, thread(name)), recorded["result"]
    assert (result["answer"], result["status"]) == (unbroken["answer"], unbroken["status"])
    assert standing(result) == standing(unbroken)


@pytest.mark.parametrize(
    "name, sentence_in",
    [
        ("scene in doubt", lambda state: state["scene"]["doubt"]),
        ("wording in doubt", lambda state: state["goal"]["doubt"]),
        ("with a cause", lambda state: state["cause"]),
        ("nets with flaws", lambda state: state["scene"]["options"]["A"]["readings"][0]["flaw"]),
        ("folding, filtered", lambda state: state["candidates"]["A"]["evidence"]),
    ],
)
def test_a_checkpoints_sentences_reach_the_result(saved, name, sentence_in):
    sentence = sentence_in(saved.get_state(thread(name)).values)
    assert len(sentence) > 20 and sentence[1:-1] in saved.invoke(None, thread(name))["rationale"]


def test_a_stored_state_goes_through_the_verify_step_alone(saved):
    state = saved.get_state(thread("folding, with a checklist")).values
    assert state["candidates"]["B"]["status"] == "open"
    assert verify_graph.invoke(state)["candidates"]["B"]["status"] == "refuted"


def test_a_stored_thread_takes_a_new_puzzle(saved):
    result = saved.invoke(set_puzzle(1), thread("scene in doubt"))
    assert (result["answer"], result["status"]) == (set_puzzle(1).answer, "solved")


def test_the_policy_writes_a_checklist(stored):
    def first_checklist(**fields):
        steps = list(graph.stream(set_puzzle(0), context=Context(**fields)))
        assert steps[-1]["fuse"]["answer"] == set_puzzle(0).answer
        return next(step["write_checklist"] for step in steps if "write_checklist" in step)

    written = first_checklist(policy=stored / "policy")
    assert written["checklist"] and written["checklist"] != first_checklist()["checklist"]
    assert not written.get("notes")  # One would say that the heuristic had stood in.


def test_the_learned_perceiver_reads_a_solid(stored):
    """It is barely trained, so it sees some other solid."""
    sample = make_item(Settings(family="steps", questions=("top_view",)), seed=1).sample
    for step in graph.stream(sample, context=Context(perceiver=f"learned:{stored / 'perceiver'}")):
        if "perceive" in step:
            assert step["perceive"]["steps"]["percept"]["shape"]["heights"]
            return
    pytest.fail("the perceiver was not called")
