"""Plug-ins as they were written for the release."""

import json

import numpy as np
import pytest
from langgraph.checkpoint.memory import InMemorySaver
from PIL import Image

from foldwise.evals.generators import Settings, custom_item, make_item
from foldwise.graph import Context, build_graph, graph
from foldwise.prompts.templates import question_text
from foldwise.schema.candidate import Finding
from foldwise.schema.checklist import Question
from foldwise.schema.clue import Clues, FaceClue
from foldwise.schema.reason import Reason
from foldwise.schema.result import Decision
from foldwise.schema.scene import REFERENCE, Figure, Patch, Reading, Scene
from foldwise.schema.steps import Percept, Shape, Target, ViewRequest
from foldwise.schema.topology import Topology
from foldwise.tools.steps.raster import picture
from foldwise.tools.vision import faces, store
from tests.promises.common import set_puzzle, with_a_gap

OWN = "My plug-in has its own {reason} for 100% of this."
FOLDING = custom_item(["opposite", "turned", None, "mirrored"]).sample
NETS = make_item(Settings(solids=("cube",), questions=("is_a_net",)), seed=5)
STEPS = make_item(Settings(family="steps", questions=("top_view",)), seed=1)
GAP = with_a_gap()
UNCLEAR = FOLDING | {"question": "Ποιος κύβος φτιάχνεται από το ανάπτυγμα;"}


def assigned(thing, field, value):
    setattr(thing, field, value)
    return thing


def copied(thing, field, value):
    return thing.model_copy(update={field: value})


def rebuilt(thing, field, value):
    return type(thing)(**dict(thing) | {field: value})


def reloaded(thing, field, value):
    return type(thing).model_validate_json(json.dumps(thing.model_dump(mode="json") | {field: value}))


every_way_to_change = pytest.mark.parametrize("changed", [assigned, copied, rebuilt, reloaded])


def solve(sample, **roles):
    return graph.invoke(sample, context=Context(**roles))


def last_case(sample, **roles):
    """The case as the last role sees it, and the result."""
    cases = []
    result = solve(sample, fuser=lambda case, proposal: cases.append(case) or proposal, **roles)
    return cases[0], result


def test_a_reader_returns_a_sentence():
    case, result = last_case(FOLDING, reader=lambda case: OWN)
    assert (result["answer"], result["status"], result["rationale"], case.cause) == (None, "unanswered", OWN, OWN)


@pytest.mark.parametrize("solid", ["cube", "cuboid", "square_pyramid"])
def test_a_reader_builds_a_scene_by_hand(solid):
    item = custom_item(["turned", None, "foreign"], solid=solid)

    def figure(name, digest):
        patches = [Patch(face=patch.face, corners=patch.corners) for patch in item.readings[name].patches]
        reading = Reading(solid=solid, shape=item.metadata["shape"], patches=patches, pen=2)
        return Figure(picture=digest, box=item.boxes[name], readings=[reading])

    class Reader:
        def read(self, case):
            options = {label: figure(label, digest) for label, digest in case.pictures.options.items()}
            return Scene(task="net_to_solid", reference=figure(REFERENCE, case.pictures.reference), options=options)

    result = solve(item.sample, reader=Reader)
    assert (result["answer"], result["status"]) == ("B", "solved")


@pytest.mark.parametrize(
    "sample, owner, field",
    [
        (GAP, lambda case: case.scene, "doubt"),
        (UNCLEAR, lambda case: case.goal, "doubt"),
        ({"image": Image.new("RGB", (200, 200), "white")}, lambda case: case, "cause"),
        (FOLDING | {"question": "How many of these cubes can be folded?"}, lambda case: case.goal, "unsupported"),
        (FOLDING, lambda case: case.candidates["A"], "evidence"),
        (NETS.sample, lambda case: case.scene.options["A"].readings[0], "flaw"),
    ],
    ids=["Scene.doubt", "Goal.doubt", "cause", "unsupported", "evidence", "flaw"],
)
def test_foldwises_own_reasons_are_read_as_text(sample, owner, field):
    case, result = last_case(sample)
    holder = owner(case)
    text = getattr(holder, field)
    assert isinstance(text, str) and len(text.split()) > 3 and text[1:-1] in result["rationale"]
    assert holder.model_dump()[field] == json.loads(holder.model_dump_json())[field] == f"{text}" == str(text)


@pytest.fixture(scope="module")
def scenes():
    """A clear scene and one in doubt, as Foldwise's own reader gave them."""
    return last_case(FOLDING)[0].scene, last_case(GAP)[0].scene


@every_way_to_change
def test_a_reader_sets_replaces_and_clears_a_scenes_doubt(scenes, changed):
    def with_doubt(sample, scene, doubt):
        return last_case(sample, reader=lambda case: changed(scene.model_copy(deep=True), "doubt", doubt))

    clear, doubted = scenes
    case, result = with_doubt(FOLDING, clear, OWN)
    assert (result["answer"], result["status"], case.scene.doubt) == ("C", "uncertain", OWN)
    case, result = with_doubt(GAP, doubted, OWN)
    assert case.scene.doubt == OWN and OWN in result["rationale"] and doubted.doubt not in result["rationale"]
    case, result = with_doubt(GAP, doubted, None)
    assert case.scene.doubt is None and doubted.doubt not in result["rationale"]


@every_way_to_change
def test_a_reader_adds_to_a_goals_doubt(changed):
    first, _ = last_case(UNCLEAR)

    def read(case):
        case.goal = changed(case.goal, "doubt", case.goal.doubt + " " + OWN)
        return first.scene

    case, result = last_case(UNCLEAR, reader=read)
    assert case.goal.doubt == f"{first.goal.doubt} {OWN}" and case.goal.doubt in result["rationale"]


@every_way_to_change
def test_a_reader_words_a_flaw(changed):
    scene = last_case(NETS.sample)[0].scene
    figure = scene.options["A"]
    figure.readings = [changed(reading, "flaw", OWN) for reading in figure.readings]
    result = solve(NETS.sample, reader=lambda case: scene)
    assert (result["answer"], result["verdicts"]["A"]["evidence"]) == (NETS.answer, OWN)


@every_way_to_change
def test_a_verifier_words_its_evidence_and_a_note(changed):
    def verify(case, checklist):
        case.notes.append(OWN)
        return [changed(Finding(option="B", status="refuted", evidence="A draft."), "evidence", OWN)]

    case, result = last_case(FOLDING, verifier=verify)
    assert result["verdicts"]["B"]["evidence"] == case.candidates["B"].evidence == OWN
    assert result["notes"] == case.notes == [OWN] and OWN[1:] in result["rationale"]


def test_a_role_reads_and_replaces_foldwises_own_notes():
    def fuse(case, proposal):
        case.notes = [note.upper() for note in case.notes] + [" ".join(case.notes)]
        return proposal

    stray = {"verifier": lambda case, checklist: [{"option": "Z", "status": "refuted"}]}
    (note,) = solve(FOLDING, **stray)["notes"]
    assert "'Z'" in note and solve(FOLDING, fuser=fuse, **stray)["notes"] == [note.upper(), note]


def test_a_person_edits_the_text_of_a_paused_run():
    saved = build_graph(checkpointer=InMemorySaver(), interrupt_after=["filter_topology"])
    thread = {"configurable": {"thread_id": "1"}}
    saved.invoke(FOLDING, thread)
    state = saved.get_state(thread).values
    state["candidates"]["A"]["evidence"] += " Checked by eye."
    edits = {"scene": state["scene"] | {"doubt": OWN}, "notes": [OWN], "candidates": state["candidates"]}
    saved.update_state(thread, edits)
    result = saved.invoke(None, thread)
    assert (result["status"], result["notes"]) == ("uncertain", [OWN]) and OWN in result["rationale"]
    assert result["verdicts"]["A"]["evidence"] == state["candidates"]["A"]["evidence"]


def test_a_verifier_sees_pictures_faces_and_questions():
    seen = []

    def verify(case, checklist):
        net = case.scene.net(case.remaining[0])
        face = faces.face_picture(net, net.readings[0], next(iter(net.readings[0].numbers)))
        seen.append((store.get(case.pictures.reference).pixels, face, question_text(checklist[0]), checklist[0]))
        assert case.scene.view("A") is case.scene.options["A"] and len(case.topology[REFERENCE].opposite) == 3
        return []

    solve(set_puzzle(0), verifier=verify)
    pixels, face, text, question = seen[0]
    assert (pixels.dtype, pixels.shape[2], face.shape) == (np.uint8, 3, (128, 128, 3)) and face.std() > 0
    assert question.face in text and question.neighbour in text


def test_every_role_of_folding_is_played_by_a_function():
    def refutes(option):
        return lambda case, *checklist: [Finding(option=option, status="refuted", evidence=OWN, faces=[1])]

    clue = FaceClue(name="top", texture="asymmetric", edges={"left": "toward"})
    question = Question(template="heading", option="D", face="top", neighbour="left")
    result = solve(
        FOLDING,
        topology=lambda case: {REFERENCE: Topology(solid="cube", faces={1: "a star"})},
        texture_filter=refutes("A"),
        topology_filter=refutes("B"),
        clue_analyst=lambda case: Clues(options=dict.fromkeys(case.remaining, [clue])),
        checklist_writer=lambda case: [question],
        verifier=refutes("D"),
        confirmer=lambda case: [Finding(option="C", status="confirmed")],
        fuser=lambda case, proposal: Decision(answer=proposal.answer, status="solved", rationale=OWN),
    )
    assert (result["answer"], result["status"], result["rationale"]) == ("C", "uncertain", OWN)
    stages = [(verdict["stage"], verdict["engine"]) for verdict in result["verdicts"].values()]
    assert stages == [(stage, "plugin") for stage in ("filter_textures", "filter_topology", "confirm", "verify")]


def test_every_role_of_stepped_solids_is_played_by_a_function():
    shape, drawn = Shape(heights=STEPS.metadata["heights"], corners=STEPS.metadata["corners"]), []

    def render(seen, request):
        assert (seen, request.views) == (shape, ["top"])
        return [Target(view="top", name="a cross", lines=[(0, 0, 1, 1), (0, 1, 1, 0)])]

    def compare(case, targets):
        drawn.extend((target.name, picture(target.lines, size=64)) for target in targets)
        return [Finding(option=k, status="confirmed" if k == "D" else "refuted") for k in case.remaining]

    assert solve(STEPS.sample, perceiver=lambda case: shape)["status"] == "solved"
    result = solve(
        STEPS.sample,
        view_parser=lambda case: ViewRequest(views=["top"]),
        perceiver=lambda case: Percept(shape=shape),
        renderer=render,
        comparer=compare,
    )
    ((name, pixels),) = drawn
    assert (result["answer"], result["status"], name) == ("D", "uncertain", "a cross")
    assert pixels[32, 32].max() < 128 < pixels[32, 8].min()


@pytest.mark.parametrize("role, word", [("view_parser", ViewRequest(views=[])), ("perceiver", Percept())])
@every_way_to_change
def test_a_role_of_stepped_solids_words_its_doubt(role, word, changed):
    case, result = last_case(STEPS.sample, **{role: lambda case: changed(word.model_copy(), "doubt", OWN)})
    assert (result["status"], case.cause) == ("unanswered", OWN) and OWN in result["rationale"]


def test_dumped_types_and_generated_questions_are_plain_data():
    """YAML and some JSON libraries refuse a subclass of `str`."""
    finding = Finding(option="A", status="refuted", evidence=Reason("figure_unread"))
    assert type(finding.model_dump()["evidence"]) is type(custom_item().sample["question"]) is str
    assert Finding(**finding.model_dump()).evidence.code == "figure_unread"
    assert "evidence" in Finding.model_json_schema(mode="serialization")["properties"]


def test_a_findings_own_extra_keys_are_still_ignored():
    assert Finding.model_validate({"option": "A", "status": "open", "reasons": ["mine"]}).status == "open"
