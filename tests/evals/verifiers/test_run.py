import json
import shutil
import sys
from pathlib import Path

import pytest
from PIL import Image

from foldwise import ConfigurationError, PuzzleError
from foldwise.agents.geometry.poses import Pose
from foldwise.cli import main
from foldwise.evals import Options, compare_verifiers
from foldwise.evals.generators import Settings
from foldwise.evals.generators.presets import contents
from foldwise.evals.generators.sets import write_set
from foldwise.evals.verifiers import run
from foldwise.schema.case import Case
from foldwise.schema.checklist import Question
from foldwise.training import FallibleVerifier
from foldwise.training.recipe import Reward
from tests.agents.model.servers import INPUT_TOKENS, ChatServer, http
from tests.evals.verifiers import plugins
from tests.promises.common import STORED

SILENT, ALWAYS, BROKEN = (f"{plugins.__name__}:{name}" for name in ("silent", "always", "broken"))
EXAMPLE = "examples.crop_verifier:Pixels"
ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="module")
def cubes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cubes")
    write_set(folder, contents(12), Settings(solids=("cube",), faults=("turned", "mirrored")), seed=5)
    return folder


@pytest.fixture(scope="module")
def measured(cubes, tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT)
        return out, compare_verifiers(cubes, out, ["geometry", SILENT, ALWAYS, BROKEN, EXAMPLE])


@pytest.fixture
def command(monkeypatch, capsys):
    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["foldwise", "eval-verifier", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return call


def test_a_silent_verifier_has_no_recall(measured):
    silent = measured[1][SILENT]
    assert (silent["recall"], silent["precision"], silent["failed"]) == (0, None, 0)
    assert silent["abstained"] == silent["questions"] > 50


def test_one_that_refutes_everything_has_full_recall_and_poor_precision(measured):
    always = measured[1][ALWAYS]
    assert always["recall"] == always["false_alarm"] == 1
    assert always["precision"] == always["mismatches"] / always["questions"] < 0.5
    assert 0 < always["refuted_fitting"] < always["false_refutations"]
    assert always["usage"]["input_tokens"] == 7 * always["questions"]


@pytest.mark.parametrize("name", ["geometry", EXAMPLE])
def test_geometry_and_the_example_have_over_nine_tenths_of_both(measured, name):
    figures = measured[1][name]
    assert figures["precision"] > 0.9 and figures["recall"] > 0.9 and figures["mismatches"] > 15
    assert figures["truth"] == {"generator": 12} and figures["abstained"] == 0
    assert figures["differences"][SILENT]["recall"]["interval"][0] > 0.5
    for group in ("template", "texture", "solid", "place", "edge"):
        assert sum(part["questions"] for part in figures["by"][group].values()) == figures["questions"]


def test_the_truth_does_not_come_from_geometry(cubes, tmp_path, measured, monkeypatch):
    # Poses are kept, and later tests meet them again, so their own costs are only hidden.
    monkeypatch.setattr(Pose, "costs", property(lambda pose: pose.identity_costs))
    blind = compare_verifiers(cubes, tmp_path / "blind", ["geometry"], Options(limit=3))["geometry"]
    sighted = compare_verifiers(cubes, shutil.copytree(measured[0], tmp_path / "old"), ["geometry"], Options(limit=3))
    assert blind["recall"] == 0 and blind["mismatches"] == sighted["geometry"]["mismatches"] > 0


def test_the_command_prints_json_by_name_and_says_what_failed(cubes, tmp_path, command):
    names = [part for name in (ALWAYS, BROKEN, ALWAYS) for part in ("--verifier", name)]
    code, printed, said = command(cubes, *names, "--out", tmp_path, "--limit", 1, "--json", "--by", "theme")
    figures = json.loads(printed)
    assert list(figures) == [ALWAYS, BROKEN] and "theme" in figures[ALWAYS]["by"]
    assert code == 1 and "RuntimeError: out of memory" in said
    assert figures[BROKEN]["failed"] == figures[BROKEN]["questions"] and figures[BROKEN]["recall"] == 0


def test_the_page_shows_each_mistake_with_its_crops(measured):
    out, figures = measured
    page = (out / "report.html").read_text("utf-8")
    mistakes = sum(f["false_refutations"] + f["mismatches"] * (1 - f["recall"]) for f in figures.values())
    assert (
        page.count('alt="as seen"') == page.count('alt="by the net"') == round(mistakes) - figures[BROKEN]["mismatches"]
    )
    assert "&lt;b&gt;No." in page and "out of memory" in page and "<b>No." not in page


def test_a_run_resumes_with_only_what_is_missing(cubes, tmp_path):
    asked, state = [], {"down": True}

    def flaky(case, checklist):
        asked.extend(checklist)
        if state["down"] and len(asked) == 2:
            raise OSError("busy")
        return []

    first = compare_verifiers(cubes, tmp_path, {"flaky": flaky}, Options(limit=1))["flaky"]
    assert (first["failed"], len(asked)) == (1, first["questions"])
    with (tmp_path / "findings.jsonl").open("a") as file:
        file.write('{"kind": "answer", "id": "tor')
    again = compare_verifiers(cubes, tmp_path, {"flaky": flaky, "exact": "geometry"}, Options(limit=2))
    assert again["flaky"]["failed"] == 0 and len(asked) == again["exact"]["questions"] + 1 > first["questions"] + 1
    with pytest.raises(ConfigurationError, match="other settings"):
        compare_verifiers(cubes, tmp_path, ["geometry"], checklist="random")


def test_a_changed_plug_in_is_noticed(cubes, measured, tmp_path, caplog):
    out = shutil.copytree(measured[0], tmp_path / "run")
    compare_verifiers(cubes, out, [SILENT], Options(limit=1))
    assert not caplog.text
    compare_verifiers(cubes, out, {SILENT: lambda case, checklist: []}, Options(limit=1))
    assert "has changed" in caplog.text


def test_a_model_is_asked_one_question_a_call_until_its_endpoint_is_down(cubes, tmp_path, monkeypatch):
    monkeypatch.setattr(run, "FAILURES_IN_A_ROW", 2)
    reply = {"answers": [{"question": 1, "evidence": "Cannot tell.", "net_faces": [], "result": "unsure"}]}
    with ChatServer(lambda request: http(503)) as server:
        name, options = server.model(), Options(limit=2, workers=1)
        chat = {"base_url": server.settings().base_url, "retries": 0}
        down = compare_verifiers(cubes, tmp_path, [name], options, chat=chat)[name]
        assert len(server.requests) < down["questions"] == down["failed"] == down["to_retry"]
        server.respond, server.requests = lambda request: reply, []
        up = compare_verifiers(cubes, tmp_path, [name], options, chat=chat)[name]
    assert up["abstained"] == up["questions"] == len(server.requests)
    assert up["usage"]["input_tokens"] == INPUT_TOKENS * up["questions"]


def test_a_set_of_the_first_release_has_the_generators_truth(tmp_path):
    figures = compare_verifiers(STORED / "set", tmp_path, ["geometry"], Options(limit=2), checklist="random")
    assert figures["geometry"]["truth"] == {"generator": 2} and len(figures["geometry"]["by"]["template"]) > 3


def test_a_real_set_counts_only_what_geometry_solves_as_keyed(cubes, measured, tmp_path, command):
    real = shutil.copytree(cubes, tmp_path / "real", ignore=shutil.ignore_patterns("run.json"))
    rows = [json.loads(line) for line in (real / "puzzles.jsonl").read_text("utf-8").splitlines()[:4]]
    rows[2]["answer"], rows[3]["answer"] = "AB"[rows[2]["answer"] == "A"], None
    (real / "puzzles.jsonl").write_text("\n".join([*map(json.dumps, rows), "{"]), "utf-8")
    code, printed, said = command(real, "--verifier", "geometry", "--out", tmp_path / "out")
    assert code == 0 and "line 5" in said, said
    for text in (printed, (tmp_path / "out" / "table.md").read_text("utf-8")):
        assert "for 2 puzzles" in text and "favours geometry" in text and "no run.json" in text
        assert "1 was solved against its key; 1 had no key" in text

    def truths(out):
        lines = map(json.loads, (out / "findings.jsonl").read_text("utf-8").splitlines())
        return [[probe["truth"] for probe in line["probes"]] for line in lines if line["kind"] == "puzzle"][:2]

    assert truths(tmp_path / "out") == truths(measured[0])


def test_a_picture_that_was_replaced_loses_the_generators_truth(cubes, measured, tmp_path):
    edited = shutil.copytree(cubes, tmp_path / "edited")
    path = next(edited.rglob("*00000-A.png"))
    picture = Image.open(path)
    picture.resize((picture.width + 20, picture.height + 20)).save(path)
    assert compare_verifiers(edited, tmp_path / "out", [SILENT], Options(limit=1))[SILENT]["truth"] == {"geometry": 1}
    with pytest.raises(ConfigurationError, match="has changed since"):
        compare_verifiers(edited, measured[0], [SILENT])


def test_what_cannot_be_measured_is_refused(cubes, tmp_path, command):
    for wrong in (["--verifier", "nobody"], ["--checklist", "all"], ["--where", "solid=sphere"], ["--limit", 0]):
        code, _, said = command(cubes, "--verifier", "geometry", "--out", tmp_path / "out", *wrong)
        assert code == 2 and said.count("\n") == 1 and not (tmp_path / "out").exists()
    write_set(tmp_path / "blank", contents(1), Settings(questions=("is_a_net",), solids=("cube",)))
    with pytest.raises(PuzzleError, match="1 had no checklist"):
        compare_verifiers(tmp_path / "blank", tmp_path / "out", ["geometry"])


def test_training_imitates_a_profile(measured, tmp_path):
    figures = measured[1]
    silent, always = (FallibleVerifier.from_profile(figures[name]["profile"]) for name in (SILENT, ALWAYS))
    assert (silent.miss, silent.false_alarm, always.miss, always.false_alarm) == (1, 0, 0, 1)
    assert Reward(verifier=f"profile:{figures[ALWAYS]['profile']}").context(3).verifier == always
    assert set(always.profile.traits["place"]) >= {"top", "right"}

    path = tmp_path / "profile.json"
    path.write_text(json.dumps({"miss": 1, "false_alarm": 0, "templates": {"shade": {"miss": 0, "false_alarm": 1}}}))
    asked = [Question(template=t, option=o, face="top", neighbour="left") for t, o in (("shade", "A"), ("bend", "B"))]
    assert [finding.option for finding in FallibleVerifier.from_profile(path).verify(Case(), asked)] == ["A"]
    for content, message in (('{"version": 2}', "upgrade"), ("[]", "no error profile"), ("{", "not valid JSON")):
        path.write_text(content)
        with pytest.raises(ConfigurationError, match=message):
            FallibleVerifier.from_profile(path)
