"""Several methods on the same puzzles, each in a folder of its own, and one table for them all."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from foldwise.evals.journal import Journal
from foldwise.evals.methods.method import Method, MethodName, as_method
from foldwise.evals.metrics import Summary
from foldwise.evals.reporting.pages import write_comparison
from foldwise.evals.reporting.tables import UNCONFIRMED, comparison_table, is_unconfirmed
from foldwise.evals.runner import REPORT, SUMMARY, SUMMARY_VERSION, Evaluation, Options, write_summary
from foldwise.schema.errors import ConfigurationError
from foldwise.tools.files import write_text

METHODS, TABLE = "methods.jsonl", "table.md"


def compare(
    puzzles: str | Path, out: str | Path, methods: Sequence[Method | MethodName], options: Options | None = None
) -> dict[str, Summary]:
    """Run, or resume, each method. Returns their summaries under their folders' names."""
    return Comparison(Path(puzzles), Path(out), list(map(as_method, methods)), options or Options()).run()


class Comparison:
    """Setting one up checks every method, so that none is paid for before another is found wanting."""

    def __init__(self, puzzles: Path, out: Path, methods: Sequence[Method], options: Options) -> None:
        if not methods:
            raise ConfigurationError("there is no method to compare")
        self.out = out
        self.journal = Journal(
            out / METHODS, {}, outputs=[SUMMARY, REPORT, TABLE], overwrite=options.overwrite, keep=lambda _: False
        )
        self.journal.check()
        self.evaluations = []
        seen: Counter[str] = Counter()
        for method in methods:
            seen[method.slug] += 1
            name = method.slug if seen[method.slug] == 1 else f"{method.slug}-{seen[method.slug]}"
            self.evaluations.append(Evaluation(puzzles, out / name, method, options))

    def run(self) -> dict[str, Summary]:
        summaries = {}
        with self.journal:
            for evaluation in self.evaluations:
                summary = summaries[evaluation.out.name] = evaluation.run()
                headline = {name: summary[name] for name in ("method", "count", "right", "accuracy", "interval")}
                headline["accuracy_unconfirmed"] = summary["accuracy_unconfirmed"]
                self.journal.append({"id": evaluation.out.name, **headline})
            write_summary(self.out / SUMMARY, {"version": SUMMARY_VERSION, "methods": summaries})
            listed = list(summaries.values())
            note = f"\n{UNCONFIRMED}\n" * is_unconfirmed(listed)
            write_text(self.out / TABLE, f"{comparison_table(listed).markdown()}\n{note}")
            write_comparison(self.out / REPORT, summaries)
        return summaries
