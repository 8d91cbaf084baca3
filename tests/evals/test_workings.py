"""What `predictions.jsonl` keeps of a run, and the kinds of error that its misses are sorted into."""

import json
import math

import pytest

from foldwise.agents.resolving import geometric
from foldwise.evals import Method, Options, evaluate
from foldwise.evals.datasets import Row
from foldwise.evals.scoring import Scorer
from foldwise.schema.candidate import Finding
from foldwise.schema.result import Decision
from tests.agents.model.conftest import puzzle
from tests.agents.model.oracle import Oracle
from tests.agents.model.servers import ChatServer, http
from tests.evals.sets import drawn, predictions, separate, write_jsonl
from tests.graph.scripted import Script

ALONE = Options(workers=1, audit=False)
FAULTS = ("foreign", "opposite", "turned", None)
"""A silent verifier leaves C before the key, D."""


def silent(case, checklist=None):
    return []


def refuting(label):
    return lambda case, checklist=None: [Finding(option=label, status="refuted", evidence="It looks wrong.")]


def misfolding(relation):
    def infer_topology(case):
        ((name, net),) = geometric("topology").infer_topology(case).items()
        (a, b), (c, d), last = net.opposite
        wrong = {"opposite": [(a, d), (c, b), last], "corners": [ring[::-1] for ring in net.corners]}
        return {name: net.model_copy(update={relation: wrong[relation]})}

    return infer_topology


def confusing_faces(case):
    clues = geometric("clue_analyst").analyze_clues(case)
    for faces in clues.options.values():
        faces[0].net_face = min({1, 2, 3, 4} - {face.net_face for face in faces})
    return clues


def scored(method, generated=True, key="D"):
    sample = puzzle(FAULTS).sample
    pictures = {name: sample[name] for name in ("question", "reference", "options")}
    row = Row("line 1", "p", **pictures, answer=key, metadata=sample["metadata"] if generated else {})
    return Scorer(method, audit=False)((1, row))


@pytest.mark.parametrize("generated", [True, False])
@pytest.mark.parametrize(
    ("roles", "kind", "stage"),
    [
        ({"topology": misfolding("opposite"), "verifier": refuting("D")}, "topology", "infer_topology"),
        ({"topology": misfolding("corners"), "verifier": silent}, "topology", "infer_topology"),
        ({"topology_filter": silent, "verifier": silent}, "topology", "filter_topology"),
        ({"verifier": refuting("D")}, "texture", "verify"),
        ({"verifier": silent}, "texture", "verify"),
        ({"checklist_writer": silent}, "texture", "write_checklist"),
        ({"topology": misfolding("opposite"), "texture_filter": refuting("D")}, "perception", "filter_textures"),
        ({"reader": lambda case: "No net."}, "perception", "read"),
        ({"fuser": lambda case, proposal: Decision(answer="A")}, "logic", "fuse"),
    ],
)
def test_a_planted_fault_is_named_from_the_generators_record_or_geometrys_proof(roles, kind, stage, generated):
    diagnosis = scored(Method(context=roles), generated).diagnosis
    assert (diagnosis.kind, diagnosis.stage) == (kind, stage)


def test_a_face_taken_for_another_is_an_error_of_perception():
    diagnosis = scored(Method(context={"clue_analyst": confusing_faces, "verifier": refuting("D")})).diagnosis
    assert (diagnosis.kind, diagnosis.stage) == ("perception", "analyze_clues")


def test_no_kind_is_made_up(tmp_path, monkeypatch):
    assert scored(Method(context={"topology": misfolding("opposite")})).diagnosis is None
    disputed = scored(Method(), generated=False, key="A").diagnosis
    assert (disputed.kind, disputed.why) == ("unsorted", "The key is disputed.")
    with ChatServer(lambda request: "No JSON.") as server:
        chat = {"base_url": f"{server.url}/v1", "retries": 0}
        mute = scored(Method("geometry", server.model(), {"verifier": "model"}, chat)).diagnosis
    assert (mute.kind, mute.stage) == ("unsorted", "verify")
    Script({"A": "texture", "B": "unclear", "C": "unclear", "D": "unclear"}).install(monkeypatch)
    summary = evaluate(write_jsonl(tmp_path, [separate(tmp_path, 0, "D")]), tmp_path / "out")
    assert summary["error_kinds"] == {"topology": 0, "texture": 0, "perception": 0, "logic": 0, "unsorted": 1}


def test_a_row_tells_the_whole_run_and_the_report_shows_it(tmp_path, monkeypatch):
    script = Script({"A": "texture", "B": 1, "D": 2}).install(monkeypatch)

    def writer(case):
        return [*script.write_checklist(case), "<b>prose</b>"]

    def verifier(case, checklist):
        case.notes.append("Seen dimly.")
        checklist.clear()
        return [None, refuting("C")(case), refuting("Z")(case)][case.round]

    source = write_jsonl(tmp_path, [separate(tmp_path, 0, "C")])
    summary = evaluate(source, tmp_path / "out", Method(context={"checklist_writer": writer, "verifier": verifier}))
    (row,) = predictions(tmp_path / "out")
    assert row["topology"]["reference"]["opposite"] == [[1, 6], [2, 4], [3, 5]]
    assert (row["reading"]["task"], row["reading"]["goal"]["polarity"]) == ("net_to_solid", "can")
    assert [stage["stage"] for stage in row["stages"]] == ["filter_textures", "filter_topology", "confirm", "fuse"]
    assert [[q["option"] for q in each["checklist"]] for each in row["rounds"]] == [[*"BCD"], [*"BCD"], [*"BD"]]
    assert [[f["option"] for f in each["findings"]] for each in row["rounds"]] == [[], ["C"], ["Z"]]
    assert row["rounds"][0]["dropped"] == ["'<b>prose</b>'"] and row["rounds"][0]["clues"]["options"]["B"]
    assert row["notes"][0] == "Seen dimly."
    assert {(fallback["kind"], fallback["round"]) for fallback in row["fallbacks"]} == {
        *(("questions_dropped", k) for k in (1, 2, 3)),
        *(("no_word", 1), ("unknown_option", None), ("guessed", None)),
    }
    assert summary["fallbacks"]["questions_dropped"] == summary["error_kinds"]["texture"] == 1
    page = (tmp_path / "out/report.html").read_text()
    for shown in ("Texture-relation inference (1)", "C: refuted. It looks wrong.", "Seen dimly.", "opposite 1-6"):
        assert shown in page
    assert row["rounds"][1]["checklist"][0]["text"][:30] in page


def test_a_role_that_raises_leaves_its_checklist_and_its_traceback():
    said = scored(Method(context={"verifier": lambda case, checklist: 1 / 0}))
    assert (said.outcome, said.unconfirmed.outcome, said.diagnosis) == ("failed", "failed", None)
    assert said.rounds[0].checklist and said.topology and "1 / 0" in said.traceback


def test_odd_findings_leave_a_row_that_any_reader_of_json_takes(tmp_path, monkeypatch):
    Script({"A": "texture", "B": 1, "D": 1}).install(monkeypatch)
    roles = {"verifier": lambda *_: [Finding(option="B", status="open", cost=math.nan)], "fuser": lambda *_: None}
    evaluate(write_jsonl(tmp_path, [separate(tmp_path, 0, "C")]), tmp_path / "out", Method(context=roles), ALONE)
    row = json.loads((tmp_path / "out/predictions.jsonl").read_text(), parse_constant=pytest.fail)
    assert (row["answer"], row["rounds"][0]["findings"][0]["cost"]) == ("C", None)
    assert [(fallback["stage"], fallback["kind"]) for fallback in row["fallbacks"]] == [("fuse", "no_word")]


def test_every_fallback_of_a_model_is_kept(tmp_path):
    oracle, asked = Oracle(), []

    def respond(request):
        asked.append(request.schema)
        if request.schema == "Answers" or (request.schema == "TextureChecks" and asked.count("TextureChecks") == 1):
            return http(503)
        return {"Conclusion": "Hm.", None: "Answer: D"}.get(request.schema) or oracle(request)

    with ChatServer(respond) as server:
        chat = {"base_url": f"{server.url}/v1", "retries": 1, "backoff": 0}
        method = Method("no_retrieval", server.model(), chat=chat)
        evaluate(drawn(tmp_path, [puzzle(FAULTS)]), tmp_path / "out", method, ALONE)
    (row,) = predictions(tmp_path / "out")
    assert [(fallback["stage"], fallback["kind"]) for fallback in row["fallbacks"]] == [
        ("filter_textures", "retried"),
        *(("verify", "retried"), ("verify", "call_failed")),
        *(("fuse", "retried"), ("fuse", "plain_question")),
    ]
    assert row["answer"] == row["unconfirmed"]["answer"] == "D" and row["rounds"][0]["checklist"]
