"""Explanations for scripts and notebooks."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from foldwise.graph import Context
from foldwise.graph.runs import solve
from foldwise.report.pages import page, templates, write
from foldwise.report.parts import Story
from foldwise.report.story import in_words, tell
from foldwise.report.words import chinese
from foldwise.schema.errors import ConfigurationError
from foldwise.schema.puzzle import Puzzle


class Explanation:
    """Made by `explain`. As the last value of a notebook's cell, it shows itself."""

    def __init__(self, result: dict[str, Any], story: Story, language: str | None) -> None:
        self.result = result
        """What `graph.invoke` returns."""
        self.html = page([story], language)
        """A whole page, which needs no other file and no network."""
        self._story, self._language = story, language

    def save(self, path: str | Path) -> Path:
        return write(Path(path), self.html)

    def __repr__(self) -> str:
        return f"Explanation(answer={self.result['answer']!r}, status={self.result['status']!r})"

    def _repr_html_(self) -> str:
        """The words come first, outside the frame, for viewers that run no scripts."""
        template = templates().get_template("notebook.html")
        say = chinese if self._language == "zh" else str
        return template.render(story=self._story, page=self.html if self._story.panels else None, say=say)


def explain(
    sample: Puzzle | Mapping[str, Any], context: Context | None = None, *, language: str | None = None
) -> Explanation:
    """Solve a sample and explain it. A result of `graph.invoke` is taken too, and explained without pictures."""
    if isinstance(sample, Mapping) and "verdicts" in sample:
        if context is not None:
            raise ConfigurationError("a result is solved already: give its sample to use a context")
        return Explanation(dict(sample), in_words(sample), language)
    run = solve(sample, context)
    return Explanation(run.result, tell(run.result, run.case), language)
