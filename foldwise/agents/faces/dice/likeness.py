"""How alike the faces of some views are, and the ways to join the views into one die. No pattern is on two faces."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from propcache import cached_property

from foldwise.agents.faces.dice.naming import Views
from foldwise.agents.faces.dice.parameters import LIKENESS
from foldwise.schema.candidate import ACCEPT, REJECT
from foldwise.tools.geometry.dice import CUBE
from foldwise.tools.geometry.placements import Placement, placements

Seen = tuple[int, int]
"""A figure's index, and a face of its mesh."""
WORST = 2 * REJECT


@dataclass(frozen=True)
class Join:
    cost: float
    placed: tuple[tuple[int, Placement], ...]
    """Figures by their index."""


@dataclass(frozen=True, eq=False)
class Likeness:
    faces: list[Seen]
    costs: np.ndarray
    """[first, second, turn] of being one face, with the second's corner k on the first's corner turn + k."""
    blank: np.ndarray
    figures: int
    """How many there are. Some may have no face left."""

    @cached_property
    def identity(self) -> np.ndarray:
        return self.costs.min(axis=2)

    @cached_property
    def unturned(self) -> "Likeness":
        """Whichever way a pattern points."""
        return replace(self, costs=self.identity[..., None].repeat(4, axis=2))

    def told_apart(self, names: "Likeness") -> "Likeness":
        """An E is much like an F. But an N that matches a Z closely may be one, turned."""
        costs = np.where(self.costs > ACCEPT / 2, np.maximum(self.costs, names.costs), self.costs)
        return replace(self, costs=costs)

    def without(self, unknown: Sequence[Seen]) -> "Likeness":
        """Then those faces agree with anything."""
        kept = [row for row, face in enumerate(self.faces) if face not in unknown]
        return Likeness(
            [self.faces[row] for row in kept], self.costs[np.ix_(kept, kept)], self.blank[kept], self.figures
        )

    def rows(self, figure: int) -> list[int]:
        return [row for row, (own, _) in enumerate(self.faces) if own == figure]

    @cached_property
    def _twice(self) -> np.ndarray:
        """The cost of being two faces. Blanks may repeat, and so may a pattern that the first view shows twice."""
        twins = [a for a, b in combinations(self.rows(0), 2) if self.identity[a, b] < REJECT]
        repeats = self.blank | (self.identity[twins] < REJECT).any(axis=0)
        costs = np.where(self.identity < ACCEPT / 2, WORST, (ACCEPT + REJECT - self.identity).clip(0))
        return costs * ~(repeats[:, None] | repeats) * ~np.eye(len(costs), dtype=bool)

    def joined(self, figures: Sequence[int], start: Sequence[Join] = (), mirrored: bool = False) -> list[Join]:
        """Cheapest first: those that are not refuted, or else the closest."""
        ways = [*placements(CUBE), *(placements(CUBE, True) if mirrored else ())]
        lands, turns = np.array([way.faces for way in ways]), np.array([way.turns for way in ways])
        joins = list(start) or [Join(0.0, ())]
        for figure in filter(self.rows, figures):
            rows = np.array(self.rows(figure))
            own = [self.faces[row][1] for row in rows]
            grown = []
            for join in joins:
                known, faces, laid = np.array([*self.landed(join)], int).reshape(-1, 3).T[..., None, None]
                same = self.costs[known, rows, (turns[:, own] - laid) % 4]
                costs = np.where(lands[:, own] == faces, same, self._twice[known, rows]).max(axis=(0, 2), initial=0)
                least = max(join.cost, float(self._twice[np.ix_(rows, rows)].max()))
                tried = zip(costs.tolist(), ways if join.placed else ways[:1], strict=False)
                grown += [Join(max(least, cost), (*join.placed, (figure, way))) for cost, way in tried]
            grown.sort(key=lambda join: join.cost)
            joins = [join for join in grown[: LIKENESS.kept] if join.cost < REJECT] or grown[:1]
        return joins

    def landed(self, join: Join) -> Iterator[tuple[int, int, int]]:
        """For each face of its views: its row, the die's face that it is, and its turn there."""
        for figure, way in join.placed:
            for row in self.rows(figure):
                yield row, way.faces[self.faces[row][1]], way.turns[self.faces[row][1]]

    def numbered(self) -> Views:
        """Each pattern gets a number, in the order of first sight."""
        firsts: list[int] = []
        views: Views = [{} for _ in range(self.figures)]
        for row, (figure, face) in enumerate(self.faces):
            like = min(firsts, key=lambda first: self.identity[first, row], default=row)
            if like == row or self.identity[like, row] >= REJECT:
                firsts.append(like := row)
            views[figure][face] = str(firsts.index(like) + 1)
        return views


def by_names(views: Views) -> Likeness:
    names = np.array([name for view in views for name in view.values()])
    costs = (WORST * (names[:, None] != names))[..., None].repeat(4, axis=2)
    return Likeness(
        [(k, face) for k, view in enumerate(views) for face in view], costs, np.zeros(len(names), bool), len(views)
    )
