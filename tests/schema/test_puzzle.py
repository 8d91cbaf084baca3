from pathlib import Path

import pytest

from foldwise import Puzzle, PuzzleError


def test_loose_forms_are_tidied():
    puzzle = Puzzle.parse(
        {"options": ["a.png", bytearray(b"x")], "choices": {3: 4}, "id": 7, "answer": ["A", "B"], "metadata": None}
    )
    assert puzzle == Puzzle(options={"A": "a.png", "B": b"x"}, choices={"3": "4"}, id="7", answer="A,B")
    assert Puzzle.parse(puzzle) is puzzle


def test_only_relative_paths_move():
    puzzle = Puzzle(reference=Path("net.png"), options=[Path.cwd() / "a.png", "data:image/png;base64,AA", b"x"])
    moved = puzzle.relative_to("set")
    assert Path(moved.reference) == Path("set/net.png")
    assert list(moved.options.values()) == [str(Path.cwd() / "a.png"), "data:image/png;base64,AA", b"x"]


@pytest.mark.parametrize(
    ("sample", "cause"),
    [
        ("page.png", "a dict or a Puzzle, not str"),
        ({}, "no picture"),
        ({"image": "a", "options": ["b"]}, "not both"),
        ({"reference": "a"}, "needs 'options'"),
        ({"image": "a", "questoin": "?"}, "unknown key 'questoin'"),
        ({"image": 3}, "'image': a picture is a path"),
        ({"image": " "}, "path is empty"),
        ({"options": {"A": None}}, "'options.A'"),
        ({"options": "a.png"}, "a dict by label"),
        ({"options": {"A,B": "a"}}, "no comma"),
        ({"options": {1: "a", "1": "b"}}, "same label"),
        ({"options": {"reference": "a"}}, "no label"),
        ({"options": ["a"] * 27}, "limit is 26"),
        ({"image": "a", "question": ["?"]}, "'question': input should be a valid string"),
        ({"image": "a", "question": "?" * 10_001}, "limit is 10,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_sample_gives_one_line(sample, cause):
    with pytest.raises(PuzzleError, match=cause) as raised:
        Puzzle.parse(sample)
    assert "\n" not in str(raised.value)


def test_a_malformed_puzzle_is_refused_as_a_malformed_dict_is():
    with pytest.raises(PuzzleError, match="^unknown key 'img'"):
        Puzzle(img="page.png")
