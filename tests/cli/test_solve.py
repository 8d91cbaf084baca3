import json
import os
import subprocess
import sys
from pathlib import Path

import pillow_heif
import pytest
from PIL import Image, ImageOps

from foldwise.cli import main
from foldwise.graph import graph
from tests.tools.vision.page.books import CAN, CANNOT, Page, pdf, puzzle

DEMO = Path(__file__).parents[2] / "examples" / "demo.png"


@pytest.fixture
def solve(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["foldwise", "solve", "--no-ocr", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run


def files_of(item, change=lambda image: image):
    for name, data in item.pictures.items():
        Path(f"{name}.png").write_bytes(data)
        change(Image.open(f"{name}.png")).save(f"{name}.png")
    return [f"{name}.png" for name in sorted(item.pictures, key=lambda name: (name != "reference", name))]


def test_the_demo_reads_well(solve):
    code, out, _ = solve(DEMO, "-q", CAN)
    assert code == 0 and out.startswith("Answer: C (solved")
    assert out.count("  does not fit  ") == 3 and "opposite" in out


def test_json_is_the_graphs_result_and_nothing_else(solve):
    code, out, _ = solve(DEMO, "--json", "--debug", "seen")
    assert code == 0 and json.loads(out) == graph.invoke({"image": DEMO})
    assert Image.open("seen/page.png").width >= Image.open(DEMO).width


def test_separate_pictures_with_and_without_a_reference(solve):
    for kind, flags in (("cannot", []), ("is_a_net", ["--no-reference"])):
        item = puzzle(kind)
        assert solve(*files_of(item), *flags, "-q", item.question)[1].startswith(f"Answer: {item.answer} (solved")


def test_fold_direction_flags_outrank_the_wording(solve):
    upward = f"The net folds upward. {CAN}"
    assert not solve(DEMO, "-q", upward)[1].startswith("Answer: C (solved")
    assert not solve(DEMO, "-q", CAN, "--inside")[1].startswith("Answer: C (solved")
    assert solve(DEMO, "-q", upward, "--outside")[1].startswith("Answer: C (solved")


def test_a_choice_in_words(solve):
    item = puzzle("can")
    wrong = [name for name in files_of(item) if name != f"{item.answer}.png"]
    assert solve(*wrong, "-q", CAN, "--choice", "D=None of the above")[1].startswith("Answer: D (solved")


def test_any_role_can_be_named(solve, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("own_fuser.py").write_text("def fuse(case, proposal):\n    return {'answer': 'D', 'rationale': 'Mine.'}\n")
    assert solve(DEMO, "--role", "fuser=own_fuser:fuse")[1].startswith("Answer: D (uncertain")


def test_a_mirrored_heic_photo(solve):
    stored = ImageOps.mirror(Image.open(DEMO))
    stored.getexif()[0x0112] = 2
    pillow_heif.encode("RGB", stored.size, stored.tobytes(), "IMG_1.HEIC", exif=stored.getexif().tobytes(), quality=80)
    assert solve("IMG_1.HEIC")[1].startswith("Answer: C")


def test_no_puzzle_exits_1(solve):
    Image.new("RGB", (200, 200), "white").save("blank.png")
    code, out, _ = solve("blank.png", "--json")
    assert code == 1 and json.loads(out)["status"] == "unanswered"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["gone.png"], "gone.png: no such file"),
        ([DEMO, "gone.png", "--json"], "gone.png: no such file"),
        (["."], "holds no pictures"),
        ([""], "name is empty"),
        ([DEMO, CAN], "goes after -q"),
        ([DEMO, "-q", *CAN.split()], "in quotes"),
        (["set/puzzles.jsonl"], "run foldwise eval set/puzzles.jsonl"),
        ([DEMO, "--engine", "magic"], "engine is one of"),
        ([DEMO, "--engine", "model"], "needs a model"),
        ([DEMO, "--pages", "3-1"], "--pages"),
        ([DEMO, "--choice", "none"], "--choice"),
        ([DEMO, "--role", "judge=model"], "the roles are reader, "),
        ([DEMO, "--role", "verifier=model", "--verifier", "geometry"], "give each name once"),
        ([DEMO, "--report", "net.png"], "must end in .html"),
        ([DEMO, "-q", "?" * 10_001], "limit is 10,000"),
    ],
    ids=range(15),
)
def test_bad_input_gives_one_line_and_exit_2(solve, arguments, cause):
    code, out, err = solve(*arguments)
    assert (code, out, err.count("\n")) == (2, "", 1) and cause in err


def test_several_pages_are_not_taken_for_a_reference_and_its_options(solve):
    Path("copy.png").write_bytes(DEMO.read_bytes())
    code, out, _ = solve(DEMO, "copy.png", "gone.png", "--json")
    assert code == 2 and [result.get("answer") for result in json.loads(out)] == ["C", "C", None]
    Path("more.pdf").write_bytes(pdf(Page().row(puzzle("cannot"), 60, f"7. {CANNOT}")))
    code, out, _ = solve("more.pdf", "copy.png")
    assert code == 0 and "Puzzle 2 (copy.png)" in out and out.endswith("2 solved.\n")


def test_debug_never_overwrites_the_picture(solve):
    Path("page.png").write_bytes(DEMO.read_bytes())
    code, _, err = solve("page.png", "--debug", ".")
    assert code == 2 and "would overwrite page.png" in err
    assert Path("page.png").read_bytes() == DEMO.read_bytes()


def test_a_bad_file_spares_the_rest_of_its_folder(solve):
    Path("book/part").mkdir(parents=True)
    Path("book/page10.png").write_bytes(DEMO.read_bytes())
    Path("book/page2.PNG").touch()
    Path("book/._page2.png").touch()
    Path("book/notes.txt").touch()
    Path("book/part/more.pdf").write_bytes(pdf(Page().row(puzzle("cannot"), 60, f"7. {CANNOT}")))
    code, out, err = solve("book", "--json")
    bad, page, printed = json.loads(out)
    assert code == 2 and "page2.PNG: the file is empty" in err and bad["error"] in err
    assert (page["answer"], printed["answer"]) == ("C", puzzle("cannot").answer)
    assert printed["puzzle"] == {"file": "book/part/more.pdf", "page": 1, "number": "7", "question": f"7. {CANNOT}"}
    out = solve("book")[1]
    assert "Puzzle 7 (book/part/more.pdf, page 1)" in out and out.endswith("2 solved, 1 unreadable.\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_env_file_is_loaded_and_the_environment_wins(solve, monkeypatch, encoding):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHON_DOTENV_DISABLED"}
    monkeypatch.setattr(os, "environ", environment | {"SECOND": "kept"})
    Path(".env").write_text('FIRST="a b"\r\nexport SECOND=lost\r\n', encoding)
    solve("gone.png")
    assert (os.environ["FIRST"], os.environ["SECOND"]) == ("a b", "kept")


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numpy", "cv2", "langgraph", "pydantic"}),
        (["solve", str(DEMO), "--no-ocr"], {"torch", "dask", "chromadb", "openai", "onnxruntime", "pypdfium2"}),
    ],
    ids=["help", "solve"],
)
def test_only_what_is_needed_is_imported(arguments, unwanted):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "foldwise", *arguments], capture_output=True, text=True, check=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported and not imported & unwanted


@pytest.mark.parametrize("flags", [[], ["--json"]], ids=["text", "json"])
def test_the_whole_report_is_written_though_nobody_reads_the_output(tmp_path, flags):
    for name in ("first", "second"):
        (tmp_path / f"{name}.png").write_bytes(DEMO.read_bytes())
    closed, pipe = os.pipe()
    os.close(closed)
    command = [sys.executable, "-m", "foldwise", "solve", tmp_path, "--no-ocr", "--report", tmp_path / "r.html", *flags]
    done = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE, text=True)
    os.close(pipe)
    assert done.returncode == 0 and done.stderr == f"Wrote {tmp_path / 'r.html'}\n"
    assert "second.png" in (tmp_path / "r.html").read_text("utf-8")


def test_a_question_on_one_option_gets_yes_or_no(solve):
    code, out, _ = solve(DEMO, "-q", "Can cube A be folded?", "--report", "report.html")
    assert code == 0 and out.startswith("Answer: no (solved")
    assert "The question asks about option A alone." in Path("report.html").read_text("utf-8")
    assert json.loads(solve(DEMO, "-q", "Can cube C be folded?", "--json")[1])["answer"] == "yes"
