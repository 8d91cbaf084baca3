"""Which items make up a set: how many in each split, and how difficult."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from random import Random

from foldwise.evals.generators.item import SPLITS, UNSPLIT
from foldwise.evals.generators.settings import DIFFICULTIES, Settings, check
from foldwise.schema.errors import ConfigurationError

MAX_COUNT = 10_000_000
PRESETS = {"paper": {"test": (691, 1118, 441), "val": (683, 1109, 453), "train": (5412, 8965, 3611)}}
"""Easy, medium and hard puzzles in each split. `paper` is Table 1 of SpatialQA; its small splits are made first."""


@dataclass(frozen=True)
class Slot:
    split: str
    index: int
    difficulty: str | None = None

    def narrow(self, settings: Settings) -> Settings:
        return replace(settings, difficulties=(self.difficulty,)) if self.difficulty else settings


@dataclass(frozen=True)
class Contents:
    counts: dict[str, int]
    """How many items each split has."""
    quotas: dict[str, tuple[int, int, int]] = field(default_factory=dict)

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    def slots(self) -> Iterator[Slot]:
        for split, count in self.counts.items():
            quotas = zip(DIFFICULTIES, self.quotas.get(split, (0, 0, 0)), strict=True)
            levels = [difficulty for difficulty, quota in quotas for _ in range(quota)]
            Random(split).shuffle(levels)
            yield from (Slot(split, index, levels[index] if levels else None) for index in range(count))


def contents(count: int | None = None, preset: str | None = None, splits: tuple[str, ...] = ()) -> Contents:
    """A preset's splits, each cut to at most `count`; or `count` items, shared 8:1:1 among the splits named."""
    check("split", splits, SPLITS)
    if count is not None and not 1 <= count <= MAX_COUNT:
        raise ConfigurationError(f"--count must be from 1 to {MAX_COUNT:,}, not {count}")
    if preset:
        check("preset", (preset,), tuple(PRESETS))
        quotas = {split: quota for split, quota in PRESETS[preset].items() if split in (splits or SPLITS)}
        return Contents({split: min(sum(quota), count or MAX_COUNT) for split, quota in quotas.items()}, quotas)
    if count is None:
        raise ConfigurationError("say how many puzzles to make, with --count N or --preset paper")
    weights = {split: 8 if split == "train" else 1 for split in reversed(SPLITS) if split in splits} or {UNSPLIT: 1}
    counts = {split: count * weight // sum(weights.values()) for split, weight in weights.items()}
    counts[list(counts)[-1]] += count - sum(counts.values())
    return Contents(counts)
