"""Solids glued from cubes, each with the puzzle that it answers and every option that would answer it too."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations, islice, product
from random import Random

import numpy as np

from foldwise.evals.generators.item import belongs_to
from foldwise.evals.generators.stack_shapes import CLEAR, is_plain, seem_to_touch
from foldwise.tools.geometry.polycubes import MIRROR, block, orientations, rotated
from foldwise.tools.geometry.stack_sight import hidden_cells, shown
from foldwise.tools.geometry.stacks import Cell, Stack, array_of, neighbours, pieces, size_of, supports
from foldwise.tools.render.marks import WHITE, Colour
from foldwise.tools.render.stacks import StackStyle

TRIES = 150
"""Solids for each option, before starting again with another style."""
PAINTS: dict[str, Colour] = {
    "white": WHITE,
    "red": (235, 85, 75),
    "green": (95, 190, 105),
    "blue": (90, 150, 230),
    "yellow": (250, 220, 70),
}
_LONGEST = 4
_UNSEEN = 0.2
"""Of a face. A cube that shows no more may be overlooked."""
Form = tuple[Cell, ...]
"""The same for two solids only if a turn makes one the other."""


@dataclass(frozen=True)
class Level:
    cubes: int
    gap: tuple[Cell, int]
    """A block, and how many cubes it lacks."""
    coloured: tuple[Cell, int]
    """A block, and how many cubes each of its pieces has."""
    halves: tuple[int, int]


@dataclass(frozen=True)
class Candidate:
    """An option, and the puzzle that it answers."""

    given: Stack
    parts: tuple[Stack, ...]
    accepts: frozenset[tuple[Form, ...]]
    """Every option that would answer it."""
    paints: dict[Cell, Colour] = field(default_factory=dict)

    @property
    def forms(self) -> tuple[Form, ...]:
        return _forms(self.parts)

    @property
    def content(self) -> str:
        """A solid that is to be turned is the same puzzle in any pose. A block is always drawn in one."""
        is_turned = len(self.given) == sum(map(len, self.parts))
        return str(form_of(self.given) if is_turned else [sorted(self.given), sorted(self.paints.items())])


@dataclass(frozen=True)
class Studio:
    style: StackStyle
    level: Level
    rng: Random
    colour: str
    """Of the piece that is asked for."""

    @property
    def axes(self) -> np.ndarray:
        return np.array(self.style.axes, complex)

    def poses(self, solid: Stack) -> Iterator[Stack]:
        """The ways to turn it in which every cube shows clearly, in any order."""
        ways = list(dict.fromkeys(orientations(solid)))
        return (way for way in self.rng.sample(ways, len(ways)) if self._is_clear(way))

    def _is_clear(self, stack: Stack) -> bool:
        cells = array_of(stack)
        if seem_to_touch(cells, self.axes) or (shown(cells, stack, self.axes).sum(axis=1) < CLEAR).any():
            return False
        # Nor may a cube lie unseen within its box, as a prop or in a pit.
        hidden = hidden_cells(stack, self.axes, _UNSEEN, margin=0)
        return not (supports(stack) and supports(stack) <= hidden) and all(
            len(stack.intersection(neighbours(cell))) < 3 for cell in hidden
        )


def form_of(solid: Stack) -> Form:
    return min(tuple(sorted(way)) for way in orientations(solid))


def _forms(parts: tuple[Stack, ...]) -> tuple[Form, ...]:
    return tuple(sorted(map(form_of, parts)))


def _grown(rng: Random, count: int, start: Stack, room: Stack | None = None) -> Stack:
    """Smaller if the room runs out."""
    solid = set(start)
    while len(solid) < count:
        near = {cell for own in solid for cell in neighbours(own)} - solid
        if not (free := sorted(near if room is None else near & room)):
            break
        solid.add(rng.choice(free))
    return frozenset(solid)


def any_solid(rng: Random, count: int) -> Stack:
    while True:
        size = size_of(solid := _grown(rng, count, frozenset({(0, 0, 0)})))
        if max(size) <= _LONGEST and (min(size) > 1 or count < 5):
            return solid


def _turned(studio: Studio, earlier: list[Candidate]) -> Candidate | None:
    """Often the mirror image of an earlier one, or that with a cube moved."""
    rng, count = studio.rng, studio.level.cubes
    solid, chance = rng.choice(earlier).given if earlier else any_solid(rng, count), rng.random()
    if earlier and chance < 0.4:
        solid = rotated(solid, MIRROR)
    elif earlier:
        solid = _grown(rng, count, pieces(solid - {rng.choice(sorted(solid))})[0])
    poses = list(islice(studio.poses(solid), 2))
    return Candidate(poses[0], (poses[1],), frozenset({_forms((solid,))})) if len(poses) == 2 else None


def _missing(studio: Studio, earlier: list[Candidate]) -> Candidate | None:
    (size, count), rng = studio.level.gap, studio.rng
    whole = block(size)
    piece = frozenset({(rng.randrange(size[0]), 0, size[2] - 1)})
    while len(piece) < count:
        on_top = frozenset((x, y, z) for x, y, z in whole if (x, y, z + 1) not in whole - piece)
        piece = _grown(rng, len(piece) + 1, piece, on_top)
    rest = whole - piece
    is_open = (shown(array_of(piece), rest, studio.axes).sum(axis=1) > CLEAR).all()
    if not is_open or size_of(rest) != size or len(pieces(rest)) > 1 or not is_plain(rest, studio.axes, counted=True):
        return None
    pose = next(studio.poses(piece), None)
    return Candidate(rest, (pose,), frozenset({_forms((piece,))})) if pose else None


def _coloured(studio: Studio, earlier: list[Candidate]) -> Candidate | None:
    """The asked piece is the last, which is what the others leave."""
    (size, count), rng = studio.level.coloured, studio.rng
    whole, parts = block(size), list[Stack]()
    while free := whole.difference(*parts):
        parts.append(_grown(rng, count, frozenset({min(free)}), free))
    cells = array_of(whole)
    hidden = [(x, y, z) for x, y, z in cells[shown(cells, whole, studio.axes).sum(axis=1) == 0].tolist()]
    rng.shuffle(parts)
    if any(len(part) < count or part <= set(hidden) for part in parts) or parts[-1].isdisjoint(hidden):
        return None
    accepts = set()
    for owners in product(range(len(parts)), repeat=len(hidden)):
        shares = [
            part.difference(hidden).union(c for c, j in zip(hidden, owners, strict=True) if j == k)
            for k, part in enumerate(parts)
        ]
        if all(len(share) == count for share in shares) and all(len(pieces(share)) == 1 for share in shares):
            accepts.add(_forms((shares[-1],)))
    names = [*rng.sample([name for name in PAINTS if name != studio.colour], len(parts) - 1), studio.colour]
    paints = {cell: PAINTS[name] for part, name in zip(parts, names, strict=True) for cell in part}
    pose = next(studio.poses(parts[-1]), None)
    return Candidate(whole, (pose,), frozenset(accepts), paints) if pose else None


def _halved(studio: Studio, earlier: list[Candidate]) -> Candidate | None:
    small, large = studio.level.halves
    whole = next(studio.poses(any_solid(studio.rng, small + large)), None)
    splits = (
        [(frozenset(cells), whole.difference(cells)) for cells in combinations(sorted(whole), small)] if whole else []
    )
    splits = [split for split in splits if all(len(pieces(part)) == 1 for part in split)]
    poses = [next(studio.poses(part), None) for part in studio.rng.choice(splits)] if splits else [None]
    return (
        Candidate(whole, tuple(filter(None, poses)), frozenset(map(_forms, splits))) if whole and all(poses) else None
    )


_MAKERS = {
    "same_stack": _turned,
    "other_stack": _turned,
    "missing_piece": _missing,
    "coloured_piece": _coloured,
    "two_pieces": _halved,
}


def candidates(question: str, studio: Studio, count: int, split: str) -> list[Candidate]:
    found: list[Candidate] = []
    for _ in range(TRIES * count):
        new = _MAKERS[question](studio, found)
        if new is None or not belongs_to(split, new.content):
            continue
        if not any(new.forms in old.accepts or old.forms in new.accepts for old in found):
            found.append(new)
        if len(found) == count:
            return studio.rng.sample(found, count)
    return []
