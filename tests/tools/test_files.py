import pytest

from foldwise.tools.files import replacing, write_text


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    write_text(tmp_path / "a.txt", "old")
    with pytest.raises(OSError, match="full"), replacing(tmp_path / "a.txt") as scratch:
        scratch.write_text("half")
        raise OSError("the disk is full")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.txt": "old"}


def test_writers_of_a_shared_file_do_not_disturb_each_other(tmp_path):
    with replacing(tmp_path / "a.txt", shared=True) as scratch:
        scratch.write_text("slow")
        write_text(tmp_path / "a.txt", "quick", shared=True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.txt": "slow"}
