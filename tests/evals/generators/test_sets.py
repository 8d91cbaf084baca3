import io
import json
import sys
from collections import Counter
from random import Random

import cv2
import numpy as np
import pypdfium2
import pytest
from PIL import Image

from foldwise.cli import main
from foldwise.evals.datasets import read_rows
from foldwise.evals.generators import Settings, make_item
from foldwise.evals.generators.icons import read_icons
from foldwise.evals.generators.item import SPLITS
from foldwise.evals.generators.palettes import Palette
from foldwise.evals.generators.presets import contents
from foldwise.evals.generators.sets import write_set
from foldwise.schema.errors import ConfigurationError
from foldwise.schema.scene import REFERENCE
from tests.evals.cluster import cluster

QUICK = Settings(solids="cube", questions="cannot", textures="linear", difficulties="medium", scale=0.5)


@pytest.fixture
def generate(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["foldwise", "generate", *line.split()])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, "".join(capsys.readouterr())

    return run


def files(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


def rows(folder):
    return [json.loads(line) for line in (folder / "puzzles.jsonl").read_text(encoding="utf-8").splitlines()]


def test_any_workers_write_the_same_files(tmp_path):
    write_set(tmp_path / "one", contents(64), QUICK, 1)
    write_set(tmp_path / "two", contents(64), QUICK, 1, workers=2)
    with cluster(tmp_path / "workers") as (address, _, _):
        write_set(tmp_path / "dask", contents(64), QUICK, 1, scheduler=address)
    assert files(tmp_path / "one") == files(tmp_path / "two") == files(tmp_path / "dask")


def test_a_damaged_set_resumes_to_the_same_files(tmp_path):
    wanted = contents(10, splits=SPLITS)
    assert write_set(tmp_path, wanted, QUICK) == 10
    whole, text = files(tmp_path), (tmp_path / "puzzles.jsonl").read_bytes()
    (tmp_path / rows(tmp_path)[1]["reference"]).unlink()
    (tmp_path / "puzzles.jsonl").write_bytes(b"".join(text.splitlines(True)[:6])[:-40])
    assert write_set(tmp_path, wanted, QUICK) == 6
    assert files(tmp_path) == whole
    assert write_set(tmp_path, wanted, QUICK) == 0


def test_nothing_is_overwritten_silently(generate, tmp_path):
    assert generate("out --count 2 --format tsv")[0] == 0
    before = files(tmp_path / "out")
    code, message = generate("out --count 2 --seed 1")
    assert code == 2 and "seed was 0, now 1" in message
    assert generate("out --count 2 --solids sphere --overwrite")[0] == 2
    assert files(tmp_path / "out") == before
    assert generate("out --count 10 --seed 1 --split train,test --overwrite")[0] == 0
    assert not set(before) & set(files(tmp_path / "out")) - {"run.json", "puzzles.jsonl", "CREDITS.md"}


def test_an_interrupted_command_says_that_it_resumes(generate, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("foldwise.evals.journal.Journal.append", interrupt)
        code, message = generate("out --count 1")
    assert code == 130 and "same command resumes" in message
    assert generate("out --count 1")[0] == 0


def test_the_users_own_images_folder_is_never_deleted(generate, tmp_path):
    (tmp_path / "images").mkdir()
    (tmp_path / "images" / "holiday.jpg").write_bytes(b"mine")
    code, message = generate(". --count 1 --overwrite")
    assert code == 2 and "images is a folder that no run" in message
    assert files(tmp_path) == {"images/holiday.jpg": b"mine"}


@pytest.mark.parametrize(("name", "hint"), [("class.pdf", "--worksheet class.pdf"), ("set.jsonl", "name a folder")])
def test_a_files_name_is_not_taken_for_the_folder(generate, tmp_path, name, hint):
    code, message = generate(f"{name} --count 1")
    assert code == 2 and hint in message and not (tmp_path / name).exists()


def test_a_set_from_another_generator_version_is_not_continued(tmp_path, monkeypatch):
    write_set(tmp_path, contents(1), QUICK)
    monkeypatch.setattr("foldwise.evals.generators.sets.VERSION", 2)
    with pytest.raises(ConfigurationError, match="generator was 1, now 2"):
        write_set(tmp_path, contents(1), QUICK)


def test_all_three_formats_hold_the_same_keys(generate, tmp_path):
    assert generate("out --count 4 --solids Cubes,pyramid --format tsv,parquet")[0] == 0
    keys = [
        [row.answer for row in read_rows(tmp_path / "out" / f"puzzles.{form}")] for form in ("jsonl", "tsv", "parquet")
    ]
    assert keys == [[row["answer"] for row in rows(tmp_path / "out")]] * 3


def test_the_preset_has_the_papers_counts():
    slots = list(contents(preset="paper").slots())
    assert Counter(slot.split for slot in slots) == {"train": 17988, "val": 2245, "test": 2250}
    assert Counter(slot.difficulty for slot in slots) == {"easy": 6786, "medium": 11192, "hard": 4505}


def test_part_of_a_split_is_the_start_of_the_whole_preset(generate, tmp_path):
    assert generate("out --preset paper --split val --count 3")[0] == 0
    slots = [slot for slot in contents(preset="paper").slots() if slot.split == "val"]
    for row, slot in zip(rows(tmp_path / "out"), slots[:3], strict=True):
        assert row["metadata"]["difficulty"] == slot.difficulty
        assert (tmp_path / "out" / row["reference"]).read_bytes() == make_item(
            slot.narrow(Settings()), 0, "val", slot.index
        ).pictures[REFERENCE]


def test_splits_share_no_solid_even_when_there_are_few():
    def solids(split):
        palette = Palette(Random(0), "digits", split=split)
        return {tuple(sorted(mark.pattern for mark in palette.solid([4] * 6))) for _ in range(150)}

    train, val, test = map(solids, SPLITS)
    assert not train & val and not train & test and not val & test
    assert solids("all") & train


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--count 3", "name a folder"),
        ("out", "--count N"),
        ("out --count 0", "from 1 to"),
        ("out --count 2 --solids sphere", "unknown solid 'sphere'"),
        ("out --count 2 --question why", "unknown question"),
        ("out --count 2 --format csv", "unknown format"),
        ("out --count 2 --options 9", "2 to 6"),
        ("out --count 2 --workers 0", "--workers"),
        ("out --count 2 --family steps --solids cube", "only for the nets family"),
        ("out --count 2 --icons nowhere", "needs a folder"),
        ("out --preset paper --difficulty easy", "fixes the difficulty"),
        ("--worksheet sheet.txt", "end in .pdf"),
        ("--worksheet sheet.pdf --count 501", "up to 500"),
    ],
)
def test_bad_options_name_their_cause_and_write_nothing(generate, tmp_path, line, cause):
    code, message = generate(line)
    assert code == 2 and cause in message
    assert not list(tmp_path.iterdir())


def test_a_users_own_icons(generate, tmp_path, caplog):
    folder = tmp_path / "icons" / "更多"
    folder.mkdir(parents=True)
    for k, colour in enumerate(["red", "green", "blue", "black", "orange"]):
        size = 'width="20mm" height="10mm" viewBox="0 0 20 10"'
        svg = f'<svg xmlns="http://www.w3.org/2000/svg" {size}><path d="M0 0H20L{k} 10z" fill="{colour}"/></svg>'
        (folder / f"{colour}.SVG").write_text(svg, encoding=("utf-8", "utf-8-sig", "utf-16")[k % 3])
    clear = Image.new("RGBA", (300, 200))
    clear.paste("purple", (0, 0, 120, 150))
    clear.save(folder / "block.png")
    clear.save(folder / "copy.png")
    Image.new("RGB", (9, 9), "white").save(folder / "empty.png")
    for name in ("torn.svg", "torn.png", "._block.png", "notes.txt"):
        (folder / name).write_text("<svg")
    icons = dict(read_icons(folder.parent))
    assert sorted(icons) == [
        f"更多/{name}" for name in ("black.SVG", "block.png", "blue.SVG", "green.SVG", "orange.SVG", "red.SVG")
    ]
    assert all(name in caplog.text for name in ("torn.svg", "torn.png", "empty.png"))
    assert Image.open(io.BytesIO(icons["更多/block.png"])).getpixel((120, 64)) == (255, 255, 255)
    assert generate("out --count 4 --solids cube --icons icons")[0] == 0
    used = {name for row in rows(tmp_path / "out") for name in row["metadata"]["patterns"][REFERENCE]}
    assert used <= {"blank", *(f"icon:{name}" for name in icons)}
    (folder / "red.SVG").unlink()
    assert "icons was" in generate("out --count 4 --solids cube --icons icons")[1]


def pages(path):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]


def test_a_worksheet_prints_the_sets_questions_and_keys(generate, tmp_path):
    assert generate("out --count 5 --seed 1 --worksheet sheet.pdf")[0] == 0
    texts, made = pages(tmp_path / "sheet.pdf"), rows(tmp_path / "out")
    assert [text.splitlines()[0] for text in texts] == ["Spatial puzzles"] * 2 + ["Answer key"] + [
        "Nets to cut out"
    ] * 3
    assert {row["metadata"]["question"] for row in made} == {"can", "cannot"}
    for number, row in enumerate(made, 1):
        assert f"{number}. {row['question']}" in texts[0] + texts[1]
        assert f"{number}. {row['answer']}" in texts[2]
    assert texts[2].count("does not fit") == sum(bool(f) for row in made for f in row["metadata"]["faults"].values())
    assert "exists" in generate("--worksheet sheet.pdf")[1]


def test_the_numbers_in_a_key_hide_no_pip(generate, tmp_path):
    def pips(picture):
        coloured = np.ptp(np.asarray(picture.convert("RGB")), axis=2) > 100
        return cv2.connectedComponents(cv2.erode(coloured.view(np.uint8), np.ones((5, 5))))[0] - 1

    assert (
        generate("out --count 1 --seed 1 --solids cube --question can --textures symmetric --worksheet a.pdf")[0] == 0
    )
    (row,), key = rows(tmp_path / "out"), pypdfium2.PdfDocument(tmp_path / "a.pdf")[1]
    assert row["metadata"]["theme"] == "pips"
    assert pips(key.render(scale=4).to_pil()) == pips(Image.open(tmp_path / "out" / row["reference"])) > 6


@pytest.mark.parametrize(
    "more",
    [
        "--family steps",
        "--question solid_to_net --solids prism",
        "--question not_a_net",
        "--habits flaps,none_of_the_above",
    ],
)
def test_worksheets_of_other_puzzles(generate, tmp_path, more):
    assert generate(f"--worksheet sheet.pdf --count 1 --paper letter {more}")[0] == 0
    assert pages(tmp_path / "sheet.pdf")[1].startswith("Answer key")
