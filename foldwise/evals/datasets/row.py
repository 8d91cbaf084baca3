"""A row of a data set, whatever its format."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from foldwise.schema.errors import PuzzleError, reworded

Picture = Path | bytes
Columns = dict[str, Any]

MAX_PICTURE_BYTES = 64 << 20


@dataclass(frozen=True)
class BadRow:
    """A row that is no puzzle, and why."""

    place: str
    """Where a person finds it: "line 7", or "test.parquet, row 7"."""
    error: str
    id: str | None = None


@dataclass(frozen=True)
class Row:
    place: str
    id: str
    question: str = ""
    image: Picture | None = None
    reference: Picture | None = None
    options: dict[str, Picture] = field(default_factory=dict)
    choices: dict[str, str] = field(default_factory=dict)
    labels: tuple[str, ...] = ()
    """What may be answered. Empty for a page whose options the data set does not list."""
    answer: str | None = None
    metadata: dict[str, Any] = field(default_factory=dict)

    def sample(self) -> dict[str, Any]:
        """The input for `graph.invoke`, without id, key or metadata."""
        parts = {name: getattr(self, name) for name in ("question", "image", "reference", "options", "choices")}
        return {name: value for name, value in parts.items() if value}

    def pictures(self) -> list[tuple[str, Picture]]:
        """In the order of showing, each under "image", "reference" or its option's label."""
        named = [("image", self.image), ("reference", self.reference), *self.options.items()]
        return [(name, picture) for name, picture in named if picture is not None]

    def loaded(self) -> "Row":
        """The same row with bytes in place of paths, fit to send to another machine."""
        return replace(
            self,
            image=self.image and picture_bytes(self.image),
            reference=self.reference and picture_bytes(self.reference),
            options={label: picture_bytes(picture) for label, picture in self.options.items()},
        )

    def matches(self, where: Mapping[str, str]) -> bool:
        """Whether each named metadata field has the value given, or one of several separated by commas."""
        values = {name: self.metadata.get(name, self.metadata.get(column_name(name))) for name in where}
        return all(plain(values[name]) in map(plain, str(wanted).split(",")) for name, wanted in where.items())


def column_name(name: object) -> str:
    """A column's heading as a key of the metadata: "Image id" is "image_id"."""
    return re.sub(r"[\s-]+", "_", str(name).strip().lower())


def plain(value: object) -> str:
    """A metadata value apart from how it was typed: " Easy." is "easy", and 2.0 is "2"."""
    return unicodedata.normalize("NFKC", str(value)).strip().removesuffix(".0").rstrip(".").casefold()


def picture_bytes(picture: Picture) -> bytes:
    if isinstance(picture, bytes):
        return picture
    with reworded(OSError, f"cannot read {str(picture)!r:.300}: ", kind=PuzzleError):
        if not picture.is_file():
            raise PuzzleError(f"there is no picture file {str(picture)!r:.300}")
        if picture.stat().st_size > MAX_PICTURE_BYTES:
            raise PuzzleError(f"{picture} is larger than {MAX_PICTURE_BYTES >> 20} MB")
        return picture.read_bytes()
