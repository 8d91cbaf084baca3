"""One generated puzzle, of any family, held in memory."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from foldwise.schema.scene import REFERENCE, Reading

PAGE = "image"
"""The name of the picture when the whole puzzle is on one page."""
SPLITS = ("train", "val", "test")
UNSPLIT = "all"


@dataclass
class Item:
    question: str
    answer: str | None
    """The label of the key; several are joined by commas."""
    pictures: dict[str, bytes]
    """PNG or JPEG files: under `PAGE` alone, or under `REFERENCE` and each option's label."""
    metadata: dict[str, Any]
    """Plain JSON. Evaluation groups by `difficulty`, `solid` and `texture`."""
    choices: dict[str, str] = field(default_factory=dict)
    id: str = ""
    readings: dict[str, Reading] = field(default_factory=dict)
    """Where each face was drawn, under `REFERENCE` and each option's label."""
    boxes: dict[str, tuple[int, int, int, int]] = field(default_factory=dict)
    """Left, top, right and bottom of each figure in its picture."""
    reasons: dict[str, str] = field(default_factory=dict)
    """For each label, why it fits or does not, as the rest of a sentence."""
    plan: Any = field(default=None, repr=False, compare=False)
    """What the family drew the pictures from: for a folding puzzle, its `Plan`."""
    solution: Callable[["Item"], list[str]] | None = field(default=None, compare=False, repr=False)
    """Works the puzzle through from its pictures, a paragraph at a time. Only chat sets pay for it."""

    def __post_init__(self) -> None:
        self.wording, self.question = self.question, str(self.question)  # Only the first stays a `Reason`.

    @property
    def sample(self) -> dict[str, Any]:
        """The input of `graph.invoke`, with pictures as bytes."""
        options = dict(self.pictures)
        sample: dict[str, Any] = {"id": self.id, "question": self.question}
        sample |= {name: options.pop(name) for name in (PAGE, REFERENCE) if name in options}
        sample |= {"options": options, "choices": self.choices, "answer": self.answer, "metadata": self.metadata}
        return {name: value for name, value in sample.items() if value}


def belongs_to(split: str, content: str) -> bool:
    """Whether a puzzle with this content may go in the split.

    The content alone picks one of the `SPLITS`, so workers that never talk cannot put one puzzle in two.
    """
    return split not in SPLITS or SPLITS[hashlib.sha256(content.encode()).digest()[0] % len(SPLITS)] == split


def verdicts(reasons: dict[str, str]) -> list[str]:
    """An item's `reasons` as the sentences of a worked solution."""
    return [f"Option {label} {reason}." for label, reason in reasons.items()]
