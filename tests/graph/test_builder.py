"""What the compiled graph assumes of LangGraph, alone and inside another graph."""

import asyncio
import inspect

import pytest
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.pregel import Pregel
from langgraph.store.memory import InMemoryStore
from langgraph.types import interrupt

from foldwise.graph import Context, build_graph, graph
from foldwise.graph.state import Output, Sample
from foldwise.tools.vision import store

THREAD = {"configurable": {"thread_id": "1"}}
DEMO = {"image": "examples/demo.png"}
STOPS_EARLY = build_graph(interrupt_after=["read"])
NODES = {
    "as a node": graph,
    "called by a node": lambda state: graph.invoke(state),
    "called with a config of its own": lambda state: graph.invoke(state, {"configurable": {"user": "x"}}),
}


class Parent(Sample, Output):
    pass


class OnlyAsynchronous(InMemorySaver):
    get_tuple = BaseCheckpointSaver.get_tuple

    async def aget_tuple(self, config):
        return InMemorySaver.get_tuple(self, config)


def parent_of(node, checkpointer):
    return StateGraph(Parent).add_node("solve", node).add_edge(START, "solve").compile(checkpointer=checkpointer)


@pytest.fixture(autouse=True)
def persisted(monkeypatch, request):
    pictures = []
    monkeypatch.chdir(request.config.rootpath)
    monkeypatch.setattr(store, "persist", pictures.append)
    return pictures


def test_compiling_keeps_everything_that_langgraph_compiled():
    options = {"name": "own", "checkpointer": InMemorySaver(), "store": InMemoryStore(), "interrupt_before": ["fuse"]}
    ours, plain = graph.builder.compile(**options), StateGraph.compile(graph.builder, **options)
    parts = {name for name in vars(plain) if not name.startswith("_")}
    accepted = {
        *inspect.signature(Pregel.__init__).parameters,
        *inspect.signature(CompiledStateGraph.__init__).parameters,
    }
    assert parts <= accepted
    for name in parts - {"nodes", "channels"}:
        assert getattr(ours, name) == getattr(plain, name), name
    assert (ours.nodes.keys(), ours.channels.keys()) == (plain.nodes.keys(), plain.channels.keys())


@pytest.mark.parametrize("node", NODES)
def test_pictures_are_written_if_the_parent_graph_has_a_checkpointer(node, persisted):
    saver = InMemorySaver()
    assert parent_of(NODES[node], saver).invoke(DEMO, THREAD)["answer"] == "C"
    assert any(saved.config["configurable"]["checkpoint_ns"] for saved in saver.list(None))
    assert len(persisted) == 1


def test_a_thread_alone_writes_no_picture(persisted):
    STOPS_EARLY.invoke(DEMO, THREAD)
    parent_of(STOPS_EARLY, None).invoke(DEMO, THREAD)
    parent_of(build_graph(checkpointer=False, interrupt_after=["read"]), InMemorySaver()).invoke(DEMO, THREAD)
    assert persisted == []


def test_a_parents_checkpointer_may_be_asynchronous(persisted):
    async def pause_and_resume(saver):
        parent = parent_of(STOPS_EARLY, saver)
        assert "answer" not in await parent.ainvoke(DEMO, THREAD) and persisted
        assert (await parent.ainvoke(None, THREAD))["answer"] == "C"
        persisted.clear()

    async def with_each():
        await pause_and_resume(OnlyAsynchronous())
        async with AsyncSqliteSaver.from_conn_string(":memory:") as saver:
            await pause_and_resume(saver)

    asyncio.run(with_each())


def test_invoke_reports_an_interrupt_as_langgraph_does():
    asking = Context(texture_filter=lambda case: interrupt("Which are foreign?"))
    ours = build_graph(checkpointer=InMemorySaver()).invoke(DEMO, THREAD, context=asking)
    theirs = Pregel.invoke(build_graph(checkpointer=InMemorySaver()), DEMO, THREAD, context=asking)
    assert [each.value for each in ours.pop("__interrupt__")] == [each.value for each in theirs.pop("__interrupt__")]
    assert ours == theirs and STOPS_EARLY.invoke(DEMO) == Pregel.invoke(STOPS_EARLY, DEMO)
