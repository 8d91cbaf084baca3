import json
from dataclasses import replace

import pyarrow.parquet as pq
import pytest

from foldwise.evals.datasets import read_rows
from foldwise.evals.generators import Settings, chat
from foldwise.evals.generators.item import SPLITS
from foldwise.evals.generators.presets import contents
from foldwise.evals.generators.sets import write_set
from foldwise.schema.errors import ConfigurationError
from foldwise.training import answer_reward

SMALL = Settings(scale=0.5, textures="linear")


def table(path):
    return pq.read_table(path).to_pylist()


@pytest.mark.parametrize(
    "settings",
    [SMALL, Settings(style="stress", habits="none_of_the_above", options=2), Settings(family="steps", layout="page")],
    ids=["nets", "stress", "steps"],
)
def test_a_row_is_a_conversation_that_earns_the_reward(tmp_path, settings):
    write_set(tmp_path, contents(4), settings, formats=["chat"])
    rows, puzzles = table(tmp_path / "puzzles.chat.parquet"), list(read_rows(tmp_path))
    assert answer_reward([row["completion"] for row in rows], [row["answer"] for row in rows]) == [1] * 4
    for row, puzzle, again in zip(rows, puzzles, read_rows(tmp_path / "puzzles.chat.parquet"), strict=True):
        ((user,), (assistant,)) = row["prompt"], row["completion"]
        assert (user["role"], assistant["role"], row["answer"]) == ("user", "assistant", puzzle.answer)
        assert puzzle.question in user["content"][0]["text"]
        assert [image["bytes"] for image in row["images"]] == [path.read_bytes() for _, path in puzzle.pictures()]
        captions = [a["text"] for a, b in zip(user["content"], user["content"][1:], strict=False) if not b["text"]]
        assert len(captions) == len(row["images"])
        assert captions[1:] == [f"Option {label}:" for label in puzzle.options]
        assert assistant["content"][0]["text"].endswith(f"</think>\n<answer>{puzzle.answer}</answer>")
        assert (again.sample(), again.answer) == (puzzle.loaded().sample(), puzzle.answer)


def test_a_finished_set_gains_a_chat_file_for_each_split(tmp_path):
    wanted = contents(10, splits=SPLITS)
    write_set(tmp_path, wanted, SMALL)
    before = (tmp_path / "puzzles.jsonl").read_bytes()
    assert write_set(tmp_path, wanted, SMALL, formats=["chat", "parquet"]) == 0
    for split in SPLITS:
        rows, plain = (table(tmp_path / f"{split}.{end}") for end in ("chat.parquet", "parquet"))
        assert [row["id"] for row in rows] == [row["id"] for row in plain] != []
    assert (tmp_path / "puzzles.jsonl").read_bytes() == before
    write_set(tmp_path, contents(1), SMALL, overwrite=True)
    assert list(tmp_path.glob("*.parquet")) == []


def test_an_edited_key_gets_no_reasoning_for_another(tmp_path):
    write_set(tmp_path, contents(1), SMALL)
    row = json.loads((tmp_path / "puzzles.jsonl").read_bytes())
    (tmp_path / "puzzles.jsonl").write_text(json.dumps(row | {"answer": "AB"[row["answer"] == "A"]}) + "\n")
    with pytest.raises(ConfigurationError, match="line 1 is not the puzzle that these settings make"):
        write_set(tmp_path, contents(1), SMALL, formats=["chat"])
    assert list(tmp_path.glob("*parquet*")) == []


def test_a_family_with_no_solutions_is_refused_before_any_drawing(tmp_path, monkeypatch):
    make = chat.make_item
    monkeypatch.setattr(chat, "make_item", lambda *given: replace(make(*given), solution=None))
    with pytest.raises(ConfigurationError, match="no worked solutions"):
        write_set(tmp_path / "out", contents(1), SMALL, formats=["chat"])
    assert not (tmp_path / "out").exists()
