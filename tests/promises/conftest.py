import runpy
import shutil
import sys

import pytest

from tests.promises.common import STORED


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """A copy of what the release wrote, with its cache folder in use."""
    copy = shutil.copytree(STORED, tmp_path / "stored")
    monkeypatch.setenv("FOLDWISE_CACHE", str(copy / "cache"))
    return copy


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs `python -m MODULE ...` or `python SCRIPT.py ...` in this process, and gives its exit code and output."""

    def run(program, *arguments):
        monkeypatch.setattr(sys, "argv", [str(part) for part in (program, *arguments)])
        start = runpy.run_path if str(program).endswith(".py") else runpy.run_module
        with pytest.raises(SystemExit) as ended:
            start(str(program), run_name="__main__")
        return ended.value.code, capsys.readouterr().out

    return run
