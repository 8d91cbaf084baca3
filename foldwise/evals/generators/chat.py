"""A generated set as conversations, for training a vision model with TRL."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from foldwise.evals.datasets import BadRow, Row, read_rows
from foldwise.evals.datasets.writing import write_parquet
from foldwise.evals.generators.families import make_item
from foldwise.evals.generators.presets import Slot
from foldwise.evals.generators.settings import Settings
from foldwise.schema.errors import ConfigurationError, PuzzleError
from foldwise.tools.files import replacing

Worked = tuple[str, dict[str, Any], str]
"""A puzzle's key and metadata, by which it is known again, and its completion."""


def worked(settings: Settings, seed: int, slots: list[Slot]) -> list[Worked]:
    """A set's rows hold no reasoning, so each puzzle is made again for it. Touches no disk."""
    found = []
    for slot in slots:
        item = make_item(slot.narrow(settings), seed, slot.split, slot.index)
        if item.solution is None:
            raise ConfigurationError(f"the {settings.family} family has no worked solutions, so it has no chat format")
        reasoning = "\n".join(item.solution(item))
        found.append(
            (str(item.answer), item.metadata, f"<think>\n{reasoning}\n</think>\n<answer>{item.answer}</answer>")
        )
    return found


def write_chat(source: Path, path: Path, split: str, solutions: Iterable[Worked], advance: Callable[[], None]) -> None:
    """`solutions` are those of the split's rows, in their order."""
    import pyarrow as pa

    from foldwise.evals.methods.baselines import Posed

    def rows() -> Iterator[Row]:
        for row in read_rows(source):
            if isinstance(row, BadRow):
                raise PuzzleError(f"{source}, {row.place}: {row.error}")
            if row.matches({"split": split}):
                yield row

    remaining = iter(solutions)

    def conversation(row: Row) -> dict[str, Any]:
        answer, metadata, completion = next(remaining, (None, None, ""))
        if (answer, metadata) != (row.answer, row.metadata):
            raise ConfigurationError(
                f"{source}, {row.place} is not the puzzle that these settings make, so its reasoning is not known: "
                "add --overwrite to make the set again"
            )
        # Chat templates put nothing between two texts.
        parts = [
            {"type": "text", "text": "\n".join(map(str, run))} if is_text else {"type": "image"}
            for is_text, group in groupby(Posed(row).direct(), lambda part: isinstance(part, str))
            for run in ([list(group)] if is_text else group)
        ]
        advance()
        return {
            "prompt": [{"role": "user", "content": parts}],
            "completion": [{"role": "assistant", "content": [{"type": "text", "text": completion}]}],
        }

    content = pa.list_(pa.struct([("type", pa.string()), ("text", pa.string())]))
    messages = pa.list_(pa.struct([("role", pa.string()), ("content", content)]))
    with replacing(path) as scratch:
        write_parquet(rows, scratch, {"prompt": messages, "completion": messages}, conversation)
