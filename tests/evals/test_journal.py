import json

import pytest

from foldwise import ConfigurationError
from foldwise.evals.journal import Journal


def write(path, ids, settings=None, **options):
    with Journal(path, settings or {"seed": 1}, **options) as journal:
        for id in ids:
            journal.append({"id": id, "text": "折"})
        return [row["id"] for row in journal.rows()]


def test_a_cut_at_any_byte_loses_and_doubles_nothing(tmp_path):
    path = tmp_path / "rows.jsonl"
    write(path, "abc")
    whole = path.read_bytes()
    for length in range(len(whole) + 1):
        path.write_bytes(whole[:length])
        write(path, "abc")
        assert path.read_bytes() == whole


def test_damaged_doubled_and_unwanted_rows_are_made_again(tmp_path):
    path = tmp_path / "rows.jsonl"
    write(path, "abc")
    a, b, c = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(a + b"\0\0\0\n" + c + c)
    with Journal(path, {"seed": 1}, keep=lambda row: row["id"] != "a") as journal:
        assert journal.done == {"c"}
        journal.append({"id": "b"})
        journal.sort(lambda row: row["id"])
        journal.append({"id": "a"})
        assert [row["id"] for row in journal.rows()] == ["b", "c", "a"]


def test_other_settings_are_refused_by_name(tmp_path):
    path = tmp_path / "rows.jsonl"
    write(path, "a")
    with pytest.raises(ConfigurationError, match="seed was 1, now 2"):
        write(path, "b", {"seed": 2})
    assert write(path, "") == ["a"]
    assert write(path, "b", {"seed": 2}, overwrite=True) == ["b"]


@pytest.mark.parametrize("name", ["rows.jsonl", "report.html", "run.json"])
def test_files_of_no_run_are_left_alone(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(ConfigurationError, match="--overwrite"):
        write(tmp_path / "rows.jsonl", "a", outputs=["report.html"])
    assert (tmp_path / name).read_text() == "mine"


def test_another_command_is_refused_even_when_overwriting(tmp_path):
    write(tmp_path / "puzzles.jsonl", "a")
    with pytest.raises(ConfigurationError, match="another command"):
        write(tmp_path / "predictions.jsonl", "a", overwrite=True)


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "run.json").write_text(json.dumps({"version": 99}))
    with pytest.raises(ConfigurationError, match="version 99"):
        write(tmp_path / "rows.jsonl", "a")


def test_a_second_run_on_the_folder_is_refused(tmp_path):
    with Journal(tmp_path / "rows.jsonl", {}), pytest.raises(ConfigurationError, match="another run"):
        write(tmp_path / "rows.jsonl", "a", overwrite=True)
