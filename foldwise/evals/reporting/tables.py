"""The tables that the terminal, Markdown and HTML share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len

from foldwise.evals.metrics import CROSSED, Summary, value_order

SHOWN_LINES = 10
MAX_COLUMNS = 12


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[str]]

    def text(self) -> str:
        rows = [[printable(cell) for cell in row] for row in (self.header, *self.rows)]
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        padded = ([(cell, " " * (w - cell_len(cell))) for cell, w in zip(row, widths, strict=True)] for row in rows)
        return "\n".join(
            "  ".join(["".join(row[0]), *(gap + cell for cell, gap in row[1:])]).rstrip() for row in padded
        )

    def markdown(self) -> str:
        header, *rows = (
            [re.sub(r"[\\|<>*`\[\]]", r"\\\g<0>", printable(cell)) for cell in row] for row in (self.header, *self.rows)
        )
        return "\n".join(f"| {' | '.join(row)} |" for row in (header, [":--", *["--:"] * (len(header) - 1)], *rows))


def printable(text: str) -> str:
    """A data set's text must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def percent(share: float | None) -> str:
    """Never rounds a miss up to 100.0."""
    return "-" if share is None else f"{100 * (min(share, 0.999) if share < 1 else share):.1f}"


def interval(figures: Summary) -> str:
    return "-".join(map(percent, figures["interval"])) if figures["interval"] else "-"


def accuracy_table(summary: Summary) -> Table:
    circular = summary["circular"] is not None

    def row(name: str, figures: Summary) -> list[str]:
        cells = [name, f"{figures['count']:,}", percent(figures["accuracy"]), interval(figures)]
        cells += [f"{figures[outcome]:,}" for outcome in ("wrong", "unanswered", "failed")]
        return cells + [percent((figures["circular"] or {}).get("accuracy"))] * circular

    rows = [row("overall", summary)]
    for group, values in summary["by"].items():
        if len(values) > 1 or next(iter(values.values()))["count"] < summary["count"]:
            rows += [row(f"{group}: {value}", figures) for value, figures in values.items()]
    header = ["", "Puzzles", "Right %", "95% interval", "Wrong", "Unanswered", "Failed"]
    return Table(header + ["Circular %"] * circular, rows)


def comparison_columns(summaries: Sequence[Summary]) -> tuple[str, list[str]]:
    """The grouping of the papers' tables: task and difficulty if every puzzle has both, or else difficulty."""
    groups = summaries[0]["by"]
    covered = sum(figures["count"] for figures in groups.get(CROSSED, {}).values()) == summaries[0]["count"]
    for name in (CROSSED,) * covered + ("difficulty", "level", "category", "task", "solid"):
        values = {value for summary in summaries for value in summary["by"].get(name, ())}
        if 0 < len(values) <= MAX_COLUMNS:
            return name, sorted(values, key=value_order)
    return "", []


def comparison_table(summaries: Sequence[Summary]) -> Table:
    group, values = comparison_columns(summaries)
    circular = any(summary["circular"] for summary in summaries)
    header = ["Method", *(value[:1].upper() + value[1:] for value in values), "Overall", "95% interval"]
    rows = []
    for summary in summaries:
        parts = summary["by"].get(group, {})
        row = [summary["method"], *(percent(parts.get(value, {}).get("accuracy")) for value in values)]
        row += [percent(summary["accuracy"]), interval(summary)]
        rows.append(row + [percent((summary["circular"] or {}).get("accuracy"))] * circular)
    return Table(header + ["Circular"] * circular, rows)


def cost_table(summaries: Sequence[Summary]) -> Table:
    rows = []
    for summary in summaries:
        misses = [f"{summary[outcome]:,}" for outcome in ("wrong", "unanswered", "failed")]
        seconds = f"{summary['seconds']['median']:.2f}" if summary["seconds"] else "-"
        usage = [f"{summary['usage'][name]:,}" for name in ("calls", "input_tokens", "output_tokens")]
        rows.append([summary["method"], *misses, seconds, *usage])
    return Table(["Method", "Wrong", "Unanswered", "Failed", "Median s", "Calls", "Tokens in", "Tokens out"], rows)


def facts(summary: Summary) -> dict[str, str]:
    """The figures that fit no table, under their headings."""
    found = {}
    for heading, figures in (("Right among solved", summary["solved"]), ("Circular", summary["circular"])):
        if figures and figures["count"]:
            share = f"{percent(figures['accuracy'])}% ({interval(figures)})"
            found[heading] = f"{figures['right']:,} of {figures['count']:,}, {share}"
    for heading, counts in (("Key removed by", summary["key_removed_by"]), ("Failed calls", summary["failures"])):
        if counts:
            found[heading] = ", ".join(f"{name} {count:,}" for name, count in counts.items())
    if times := summary["seconds"]:
        found["Seconds a puzzle"] = "median {median:.3f}, mean {mean:.3f}, 95th percentile {p95:.3f}".format(**times)
    if any(summary["usage"].values()):
        found["Model use"] = (
            "{calls:,} calls, {cached:,} cached replies, {input_tokens:,} tokens in, {output_tokens:,} out"
        ).format(**summary["usage"])
    if summary["unscored"]:
        found["Without a key"] = f"{summary['unscored']:,}, put to the method but not scored"
    return found


def listing(heading: str, listed: Summary) -> list[str]:
    """The first of a summary's invalid rows, errors or disputes."""
    lines = [f"{heading}: {listed['count']:,}"] * bool(listed["count"])
    for row in listed["rows"][:SHOWN_LINES]:
        name = "" if row["id"] == f"({row['place']})" else f" ({row['id']})"
        lines.append(printable(f"  {row['place']}{name}: {row['reason']}"))
    return lines + ["  (the rest are in predictions.jsonl)"] * (listed["count"] > SHOWN_LINES)
