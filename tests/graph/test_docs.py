import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["graph.md", "plugins.md"])
def test_the_examples_run(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)
    assert examples
    for example in examples:
        exec(example, {})


def test_the_paper_map_names_real_modules():
    names = re.findall(r"`([\w/]+(?:\.py|\.toml|/))`", (ROOT / "docs" / "paper.md").read_text("utf-8"))
    paths = [path.as_posix() + "/" * path.is_dir() for path in (ROOT / "foldwise").rglob("*")]
    assert [name for name in names if not any(f"/{name}" in path for path in paths)] == []
