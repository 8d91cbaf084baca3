"""Drawing a generated set's puzzles again, to get at the solids behind their pictures."""

import json
import re
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from foldwise.evals.datasets import Row
from foldwise.evals.datasets.row import picture_bytes
from foldwise.evals.generators.families import VERSION, make_item
from foldwise.evals.generators.icons import read_icons
from foldwise.evals.generators.item import Item
from foldwise.evals.generators.presets import Contents, Slot
from foldwise.evals.generators.settings import Settings
from foldwise.evals.journal import MANIFEST
from foldwise.schema.errors import ConfigurationError
from foldwise.tools.loading import load_pixels

LEVELS, STRAY_PIXELS = 60, 0.001
"""Another version of a drawing library may move this share of a picture's pixels by more than so many grey levels."""


@dataclass(frozen=True)
class Origin:
    """The arguments that make one puzzle."""

    settings: Settings
    seed: int
    slot: Slot

    def redraw(self, row: Row) -> Item | None:
        """None unless it comes out as the row shows it."""
        try:
            item = make_item(self.slot.narrow(self.settings), self.seed, self.slot.split, self.slot.index)
        except ConfigurationError:
            return None
        shown = {name: picture_bytes(picture) for name, picture in row.pictures()}
        same = item.question == row.question and shown.keys() == item.pictures.keys()
        return item if same and all(_look_the_same(shown[name], item.pictures[name]) for name in shown) else None


def _look_the_same(first: bytes, second: bytes) -> bool:
    if first == second:
        return True
    a, b = (load_pixels(file).astype(np.int16) for file in (first, second))
    return a.shape == b.shape and bool((abs(a - b).max(axis=2) > LEVELS).mean() < STRAY_PIXELS)


class Origins:
    """Read from the `run.json` that `foldwise generate` leaves beside a set."""

    def __init__(self, puzzles: Path, icons: Path | None = None) -> None:
        self.obstacle: str | None = None
        """Why no puzzle of the set can be drawn again."""
        manifest = (puzzles if puzzles.is_dir() else puzzles.parent) / MANIFEST
        own_icons = read_icons(icons) if icons else ()
        try:
            made = json.loads(manifest.read_bytes())["settings"]
            if made["generator"] != VERSION:
                self.obstacle = f"version {made['generator']} of the generator made the set, and this is {VERSION}"
            elif made["icons"] and not icons:
                self.obstacle = "the set was made with your own icons, and --icons does not name their folder"
            else:
                given = {field.name: made[field.name] for field in fields(Settings) if field.name in made}
                given["icons"] = own_icons
                self._settings, self._seed = Settings(**given), made["seed"]
                slots = Contents(made["counts"], made["quotas"]).slots() if made["quotas"] else ()
                self._levels = {(slot.split, slot.index): slot.difficulty for slot in slots}
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            self.obstacle = f"no {MANIFEST} of `foldwise generate` lies beside the set"

    def of(self, row: Row) -> Origin | None:
        if self.obstacle or not (named := re.fullmatch(r"-?\d+-(\w+)-(\d{1,9})", row.id)):
            return None
        place = named[1], int(named[2])
        return Origin(self._settings, self._seed, Slot(*place, self._levels.get(place)))
