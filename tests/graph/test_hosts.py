"""The graph as a node of a user's graph, and as a tool."""

import asyncio
import json
from dataclasses import dataclass, field

import pytest
from langchain_core.messages import AIMessage
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from pydantic import BaseModel, ValidationError

from foldwise import PuzzleError
from foldwise.graph import Context, build_graph, graph
from foldwise.graph.state import Output, Sample
from tests.graph.scripted import CAN, CANNOT, Script, sample

pytestmark = pytest.mark.filterwarnings("ignore:This API is in beta")
THREAD = {"configurable": {"thread_id": "1"}}


class Chat(MessagesState, Sample, Output):
    user: str
    metadata: list[int]
    """A sample has a key of this name, and the graph's own state has the next."""
    plan: str


class Model(BaseModel):
    user: str
    reference: str
    options: dict[str, str]
    question: str
    image: str = ""
    answer: str | None = None


@dataclass
class Plain:
    user: str
    reference: str
    question: str
    options: dict[str, str] = field(default_factory=dict)
    answer: str | None = None


@pytest.fixture(autouse=True)
def script(monkeypatch):
    return Script({"A": "texture", "B": 1, "D": 2}).install(monkeypatch)


@pytest.fixture
def on_disk(tmp_path):
    """A sample with paths, as a checkpoint or a tool call can hold them."""

    def write(question=CAN, labels="ABCD"):
        given = sample(question, labels)
        for name, picture in {"net": given["reference"], **given["options"]}.items():
            picture.save(tmp_path / f"{labels}-{name}.png")
        options = {label: str(tmp_path / f"{labels}-{label}.png") for label in labels}
        return {"reference": str(tmp_path / f"{labels}-net.png"), "options": options, "question": question}

    return write


def host(state, node=graph, **options):
    return StateGraph(state).add_node("solve", node).add_edge(START, "solve").compile(**options)


@pytest.mark.parametrize("node", [graph, lambda state: graph.invoke(state, {"metadata": {"own": 1}})])
def test_a_parents_other_keys_are_left_alone(node):
    own = {"user": "me", "metadata": [1], "plan": "lunch"}
    state = host(Chat, node).invoke(sample() | own | {"messages": ["Hello"]})
    assert {key: state[key] for key in Output.__annotations__} == graph.invoke(sample())
    assert {key: state[key] for key in own} == own and len(state["messages"]) == 1


@pytest.mark.parametrize("state", [Model, Plain])
def test_a_parents_state_may_be_an_object(state, on_disk):
    assert asyncio.run(host(state).ainvoke(on_disk() | {"user": "me"}))["answer"] == "C"


def test_a_parent_passes_its_context_on():
    assert host(Chat).invoke(sample(), context=Context(max_rounds=1))["rounds"] == 1


@pytest.mark.parametrize("checkpointer", [None, True])
def test_each_turn_of_a_thread_is_answered_afresh(on_disk, checkpointer):
    chat = host(Chat, build_graph(checkpointer=checkpointer), checkpointer=InMemorySaver())
    first, second = on_disk(), on_disk(CANNOT, "AC")
    for turn, whole in ((first, first), (second, second), ({"question": CAN}, second | {"question": CAN})):
        state = chat.invoke(turn | {"messages": ["Next"]}, THREAD)
        assert {key: state[key] for key in Output.__annotations__} == graph.invoke(whole)
    assert len(state["messages"]) == 3


def test_pictures_left_from_an_earlier_turn_are_pointed_out(on_disk):
    chat, page = host(Chat, checkpointer=InMemorySaver()), {"image": on_disk()["reference"]}
    chat.invoke(on_disk(), THREAD)
    with pytest.raises(PuzzleError, match="earlier turns"):
        chat.invoke(page, THREAD)
    context = Context(reader=lambda case: "A page." if case.pictures.image else "No page.")
    assert chat.invoke(page | {"reference": None, "options": None}, THREAD, context=context)["rationale"] == "A page."


def test_alone_it_still_refuses_a_misspelt_key():
    with pytest.raises(PuzzleError, match="unknown key 'questoin'"):
        graph.invoke(sample() | {"questoin": CAN})


def test_as_a_tool_it_needs_only_the_pictures(on_disk):
    tool = graph.as_tool()
    offered = convert_to_openai_tool(tool)["function"]
    assert (offered["name"], offered["parameters"].get("required", [])) == ("foldwise", [])
    assert list(offered["parameters"]["properties"]) == ["image", "reference", "options", "question", "choices"]
    assert "picture puzzle" in offered["description"]
    listed = on_disk() | {"options": list(on_disk()["options"].values())}
    assert tool.invoke(sample()) == asyncio.run(tool.ainvoke(listed)) == graph.invoke(sample())
    assert graph.bind(context=Context(max_rounds=1)).as_tool().invoke(listed)["rounds"] == 1
    with pytest.raises(ValidationError, match="questoin"):
        tool.invoke(listed | {"questoin": CAN})


def test_an_agent_calls_the_tool_on_every_turn_and_hears_of_a_bad_picture(on_disk):
    tools = ToolNode([graph.as_tool(name="fold", description="Folds.")], handle_tool_errors=PuzzleError)
    agent = host(MessagesState, tools, checkpointer=InMemorySaver())
    for turn in range(2):
        arguments = [on_disk(), on_disk(CANNOT, "AC"), {"image": "missing.png"}]
        calls = [{"name": "fold", "id": f"{turn}-{k}", "args": args} for k, args in enumerate(arguments)]
        *_, first, second, bad = agent.invoke({"messages": [AIMessage("", tool_calls=calls)]}, THREAD)["messages"]
        assert [json.loads(reply.content)["answer"] for reply in (first, second)] == ["C", "A"]
        assert bad.status == "error" and "missing.png" in bad.content
