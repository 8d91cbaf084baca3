"""The graph's own behaviour, with scripted roles."""

import asyncio
import gc
import json
import pickle
import sqlite3

import pytest
from langchain_core.runnables import RunnableLambda
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, StateGraph

from foldwise import ConfigurationError, PuzzleError
from foldwise.graph import Context, build_graph, graph, verify_graph
from foldwise.graph.runs import solve, until_checklist
from foldwise.graph.state import Output, Sample
from foldwise.schema.candidate import Finding
from foldwise.schema.puzzle import Puzzle
from foldwise.schema.result import Decision, Result
from foldwise.tools.vision import store
from tests.graph.scripted import CANNOT, Script, sample

FAULTS = {"A": "texture", "B": 1, "D": 2}
THREAD = {"configurable": {"thread_id": "1"}}
QUESTION = {"template": "heading", "option": "B", "face": "top", "neighbour": "left", "other": None}


@pytest.fixture
def script(monkeypatch):
    return Script(dict(FAULTS)).install(monkeypatch)


def path(puzzle, **fields):
    return [name for step in graph.stream(puzzle, context=Context(**fields)) for name in step]


def test_the_loop_runs_until_the_goal_is_met(script):
    loop = ["analyze_clues", "write_checklist", "verify"]
    assert path(sample()) == [
        "read",
        "infer_topology",
        "filter_textures",
        "filter_topology",
        *loop * 2,
        "confirm",
        "fuse",
    ]
    assert "verify" not in path(sample(CANNOT))


def test_the_result(script):
    result = graph.invoke(sample())
    assert Result(**result).model_dump() == result
    assert (result["answer"], result["status"], result["engine"], result["rounds"]) == ("C", "solved", "geometry", 2)
    assert result["verdicts"]["A"] == {
        "fits": False,
        "stage": "filter_textures",
        "engine": "geometry",
        "evidence": "Fault texture",
        "faces": [1],
    }
    assert result["verdicts"]["C"]["stage"] == "confirm"


def test_every_way_to_run_it_agrees(script):
    async def run_async():
        events = [event async for event in graph.astream_events(sample())]
        last = {key: events[-1]["data"]["output"][key] for key in Output.__annotations__}
        return [await graph.ainvoke(sample()), *await graph.abatch([sample()]), last]

    results = [*graph.batch([sample(), Puzzle(**sample())]), *asyncio.run(run_async()), solve(sample()).result]
    assert results == [graph.invoke(sample(), context={"max_rounds": 3})] * 6


def test_it_runs_as_a_node_of_another_graph(script):
    class Parent(Sample, Output):
        pass

    parent = StateGraph(Parent).add_node("solve", graph).add_edge(START, "solve").compile()
    assert parent.invoke(sample())["answer"] == "C"


def test_the_state_is_small_json_without_the_key(script):
    secret = sample() | {"id": "SECRET", "answer": "SECRET", "metadata": {"key": "SECRET"}}
    states = [json.dumps(state, allow_nan=False) for state in graph.stream(secret, stream_mode="values")]
    assert max(map(len, states)) < 10_000
    assert "SECRET" not in "".join(states) + repr(script.seen)


def test_pictures_outlive_the_stores_memory_during_a_run_only(script, monkeypatch):
    monkeypatch.setattr(store, "RECENT", 0)
    run = solve(sample(shade=77))
    digest = run.case.pictures.reference
    assert store.get(digest).pixels[0, 0, 0] == 77
    del run
    gc.collect()
    with pytest.raises(PuzzleError):
        store.get(digest)


def test_a_bad_sample_spares_the_rest_of_a_batch(script):
    bad, good = graph.batch([{"image": "missing.png"}, sample()], return_exceptions=True)
    assert isinstance(bad, PuzzleError) and good["answer"] == "C"
    with pytest.raises(PuzzleError):
        graph.invoke(None)


def test_a_checkpoint_after_any_node_resumes_to_the_same_result(script, tmp_path, monkeypatch):
    monkeypatch.setattr(store, "RECENT", 0)  # So the pictures have to come from disk.
    expected, steps = graph.invoke(sample(shade=5)), 1
    with sqlite3.connect(tmp_path / "runs.db", check_same_thread=False) as connection:
        saved = build_graph(checkpointer=SqliteSaver(connection), interrupt_after="*")
        result = saved.invoke(sample(shade=5), THREAD)
        while saved.get_state(THREAD).next:
            result, steps = saved.invoke(None, THREAD), steps + 1
    assert (result, steps) == (expected, 12)


@pytest.mark.parametrize(
    "attach",
    [
        lambda saver: graph.builder.compile(checkpointer=saver),
        lambda saver: graph.copy({"checkpointer": saver}),
    ],
)
def test_a_second_puzzle_on_a_thread_starts_clean(script, attach, monkeypatch):
    persisted = []
    monkeypatch.setattr(store, "persist", persisted.append)
    saved, second = attach(InMemorySaver()), sample(CANNOT, "AC")
    saved.invoke(sample(), THREAD)
    assert saved.invoke(second, THREAD) == graph.invoke(second)
    assert len(persisted) == 5 + 3


def test_a_newer_checkpoint_is_refused(script):
    saved = build_graph(checkpointer=InMemorySaver(), interrupt_after=["read"])
    saved.invoke(sample(), THREAD)
    saved.update_state(THREAD, {"format": 99})
    with pytest.raises(ConfigurationError, match="format 99"):
        saved.invoke(None, THREAD)


def test_a_person_can_edit_a_paused_run(script):
    saved = build_graph(checkpointer=InMemorySaver(), interrupt_after=["filter_topology"])
    saved.invoke(sample(), THREAD)
    candidates = saved.get_state(THREAD).values["candidates"]
    saved.update_state(THREAD, {"candidates": candidates | {label: {"status": "refuted"} for label in "BD"}})
    assert saved.get_state(THREAD).next == ("confirm",)


def test_a_model_run_is_not_resumed_without_its_model(script):
    saved = build_graph(checkpointer=InMemorySaver(), interrupt_after=["read"])
    saved.invoke(sample(), THREAD, context=Context(engine="model", model=RunnableLambda(str)))
    with pytest.raises(ConfigurationError, match="same context"):
        saved.invoke(None, THREAD)


def test_a_verifier_that_never_decides_gives_a_result(script):
    result = graph.invoke(sample(), context=Context(verifier=lambda case, checklist: []))
    assert (result["answer"], result["rounds"], result["verdicts"]["B"]["stage"]) == ("C", 3, "confirm")
    # The scripted writer runs out of new questions after four rounds.
    assert graph.invoke(sample(), context=Context(verifier=lambda *_: None, max_rounds=50))["rounds"] == 5


def test_the_verify_step_alone_answers_only_good_new_questions(script):
    run = until_checklist(sample())
    bad = [QUESTION | {key: "x"} for key in QUESTION] + [QUESTION | {"option": "A"}, {"template": "heading"}, "text"]
    for checklist, refuted in [([], ["A"]), (bad, ["A"]), ([QUESTION, QUESTION], ["A", "B"])]:
        after = verify_graph.invoke({**run.state, "checklist": checklist})
        assert [label for label, c in after["candidates"].items() if c["status"] == "refuted"] == refuted
        assert (after["checklist"], after["progress"]) == (([QUESTION], True) if "B" in refuted else ([], False))
    assert verify_graph.invoke({**run.state, "asked": [QUESTION], "checklist": [QUESTION]})["checklist"] == []
    assert until_checklist(sample(CANNOT)) is None


def test_a_named_verifier_runs_even_when_the_filters_suffice(script):
    assert "verify" in path(sample(CANNOT), verifier=lambda case, checklist: [])


def test_a_plugin_cannot_make_a_wrong_answer_solved(script):
    def verifier(case, checklist):
        case.candidates["B"].cost = 0.0
        return [Finding(option="C", status="refuted", cost=9), {"option": "B", "status": "confirmed", "cost": 0}]

    def confirmer(case):
        return [Finding(option=k, status="confirmed" if k == "C" else "refuted", cost=9 * (k != "C")) for k in "ABCD"]

    result = graph.invoke(sample(), context=Context(verifier=verifier))
    assert result["status"] == "uncertain"
    assert (result["verdicts"]["C"]["engine"], result["verdicts"]["B"]["fits"]) == ("plugin", False)
    assert graph.invoke(sample(), context=Context(confirmer=confirmer))["status"] == "uncertain"
    result = graph.invoke(
        sample(), context=Context(fuser=lambda *_: Decision(answer="A", status="solved", confidence=1))
    )
    assert (result["answer"], result["status"], result["engine"]) == ("A", "uncertain", "plugin")


def test_findings_that_make_no_sense(script):
    result = graph.invoke(sample(), context=Context(verifier=lambda *_: [Finding(option="Z", status="refuted")]))
    assert result["notes"] == ["A finding of verify on the unknown option 'Z' was ignored."]
    with pytest.raises(ConfigurationError, match="list of Finding"):
        graph.invoke(sample(), context=Context(verifier=lambda *_: ["B"]))


def test_what_cannot_be_answered_says_why(script):
    result = graph.invoke(sample(), context=Context(reader=lambda case: "No net was found."))
    assert (result["answer"], result["status"], result["rationale"]) == (None, "unanswered", "No net was found.")
    assert graph.invoke(sample("Which face is opposite the star?"))["status"] == "unanswered"
    script.task = "lone_net"
    result = graph.invoke(sample(""))
    assert result["answer"] is None and "cube" in result["rationale"] and "1 and 6" in result["rationale"]


def test_a_question_that_is_not_understood_is_never_solved(script):
    puzzle = sample("Ποιος κύβος φτιάχνεται από το ανάπτυγμα;")
    result = graph.invoke(puzzle)
    assert (result["answer"], result["status"]) == ("C", "uncertain") and "not understood" in result["rationale"]
    assert graph.invoke(puzzle, context=Context(polarity="can"))["status"] == "solved"


def test_the_context_overrides_the_question(script):
    script.faults = {"B": 1}
    context = pickle.loads(pickle.dumps(Context(polarity="cannot", inside=True)))
    assert graph.invoke(sample(), context=context)["answer"] == "B"
    assert script.seen[0].goal.inside
