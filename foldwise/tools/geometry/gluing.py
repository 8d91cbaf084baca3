"""Which sides of a flat net meet when it is folded. Polygons are as in `polygons.py`, and a side is as in `mesh.py`."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from operator import length_hint

import numpy as np
from propcache import cached_property

from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.mesh import Side
from foldwise.tools.geometry.tolerances import GLUING

Seam = tuple[Side, Side]
Vertex = tuple[Side, ...]
"""The corners that meet in it, in their order around it. A corner is named like the side that starts there."""


@dataclass(frozen=True)
class Gluing:
    hinges: tuple[Seam, ...]
    vertices: tuple[Vertex, ...]
    mismatch: float
    """How unequal its seams are: the sum of squares, each 1 at the most that is allowed."""


class Sheet:
    """Polygons that lie side by side. Lengths agree within `slack`, plus the share `stretch` of the longer."""

    def __init__(
        self, faces: Sequence[np.ndarray], slack: float, stretch: float, steps: int = GLUING.most_steps
    ) -> None:
        """`steps` bounds the search for its gluings."""
        self.faces, self.slack, self.stretch, self.steps = faces, slack, stretch, steps
        self.sides = [(f, k) for f, face in enumerate(faces) for k in range(len(face))]
        self._starts, self._ends = np.concatenate(faces), np.concatenate([polygons.following(face) for face in faces])
        self._lengths = abs(self._ends - self._starts)
        self.length = dict(zip(self.sides, self._lengths.tolist(), strict=True))

    @cached_property
    def angle(self) -> dict[Side, float]:
        """Inside each corner."""
        back = np.concatenate([polygons.preceding(face) for face in self.faces]) - self._starts
        angles = np.angle((self._ends - self._starts) * back.conj()) % math.tau
        return dict(zip(self.sides, angles.tolist(), strict=True))

    @cached_property
    def contacts(self) -> list[Seam]:
        """Sides that lie along each other from end to end, the closest first. Each is a fold, or a cut."""
        gaps = abs(self._starts[:, None] - self._ends)
        gaps = np.maximum(gaps, gaps.T)
        near = gaps < np.minimum(2 * self.slack + self.stretch / 2 * self._lengths, self._lengths / 2)
        pairs = sorted(np.argwhere(np.triu(near & near.T)).tolist(), key=lambda pair: gaps[pair[0], pair[1]])
        return [(self.sides[a], self.sides[b]) for a, b in pairs if self.sides[a][0] != self.sides[b][0]]

    @cached_property
    def pieces(self) -> list[int]:
        return pieces_of(len(self.faces), self.contacts)

    @cached_property
    def unpaired(self) -> list[Side]:
        """Sides that are left over when all are paired off by length alone."""
        left: list[Side] = []
        waiting = None
        for side in sorted(self.sides, key=self.length.__getitem__):
            if waiting is not None and self.mismatch(waiting, side) <= 1:
                waiting = None
            else:
                left += [] if waiting is None else [waiting]
                waiting = side
        return left + ([] if waiting is None else [waiting])

    @property
    def spare_corners(self) -> int:
        """Corners beyond three for each vertex. Euler's formula gives the number of vertices."""
        return len(self.sides) - 3 * (len(self.sides) // 2 - len(self.faces) + 2)

    @property
    def may_close(self) -> bool:
        """Whether it is one piece, with sides that pair by length and corners enough. This is quick."""
        return not any(self.pieces) and not self.unpaired and self.spare_corners >= 0

    @property
    def rings(self) -> int:
        """How many of its contacts must be cuts, if it is one piece."""
        return len(self.contacts) - len(self.faces) + 1

    def mismatch(self, first: Side, second: Side) -> float:
        a, b = self.length[first], self.length[second]
        return abs(a - b) / (self.slack + self.stretch * max(a, b))

    def after(self, side: Side) -> Side:
        return side[0], (side[1] + 1) % len(self.faces[side[0]])

    def can_meet(self, corners: Vertex) -> bool:
        """Whether these corners can close up around one point."""
        if len(corners) < 3 or len({face for face, _ in corners}) < len(corners):
            return False
        spans = [min(angle, math.tau - angle) for angle in map(self.angle.__getitem__, corners)]
        if len(corners) == 3 and sum(spans) > math.tau - GLUING.angle:
            return False
        return 2 * max(spans) < sum(spans) + (-GLUING.angle if len(corners) == 3 else GLUING.angle)


def pieces_of(count: int, seams: Sequence[Seam]) -> list[int]:
    """For each face, the first of those that the seams join it to."""
    first = list(range(count))
    for (f, _), (g, _) in seams:
        kept, merged = sorted((first[f], first[g]))
        first = [kept if each == merged else each for each in first]
    return first


def gluings(sheet: Sheet) -> list[Gluing]:
    """Each way to close the sheet in which seams are equally long and every vertex can close."""
    if not sheet.may_close:
        return []
    found: dict[frozenset[frozenset[Side]], Gluing] = {}
    steps = iter(range(sheet.steps))
    for hinges in islice(hinge_choices(sheet), GLUING.most_trees):
        for gluing in islice(_zipped(sheet, hinges, steps), GLUING.most_gluings):
            found.setdefault(frozenset(map(frozenset, gluing.vertices)), gluing)
        if not length_hint(steps):
            break
    return list(found.values())


def hinge_choices(sheet: Sheet) -> Iterator[tuple[Seam, ...]]:
    """Where faces touch in a ring, one of the lines between them is a cut, and the drawing does not say which."""
    count = len(sheet.faces)

    def choose(kept: list[Seam], rest: list[Seam], piece: list[int]) -> Iterator[tuple[Seam, ...]]:
        if len(kept) == count - 1:
            yield tuple(kept)
            return
        seam, *later = rest
        a, b = piece[seam[0][0]], piece[seam[1][0]]
        if a != b and not any(set(seam) & set(other) for other in kept):
            yield from choose([*kept, seam], later, [a if each == b else each for each in piece])
        if len(kept) + len(later) >= count - 1 and not any(pieces_of(count, kept + later)):
            yield from choose(kept, later, piece)

    return choose([], sheet.contacts, list(range(count)))


def rim_of(sheet: Sheet, hinges: Sequence[Seam]) -> tuple[list[Side], list[Vertex]]:
    """The cut sides in their order around the net, and the corners at the start of each."""
    joined = dict(hinges) | {second: first for first, second in hinges}
    side = first = next(side for side in sheet.sides if side not in joined)
    sides, fans = list[Side](), list[Vertex]()
    while not sides or side != first:
        fan = [side := sheet.after(side)]
        while side in joined:
            fan.append(side := sheet.after(joined[side]))
        sides.append(side)
        fans.append(tuple(fan))
    return sides, fans


def _zipped(sheet: Sheet, hinges: tuple[Seam, ...], steps: Iterator[int]) -> Iterator[Gluing]:
    """Seams cannot cross, so they nest like brackets: going round the rim, each side opens one or closes the last."""
    sides, fans = rim_of(sheet, hinges)
    fans.append(())
    # A place on the rim, the corners there, the open seams, the vertices so far, the spare corners left, the mismatch.
    states: list[tuple[int, Vertex, tuple[tuple[Side, Vertex], ...], tuple[Vertex, ...], int, float]]
    states = [(0, fans[0], (), (), sheet.spare_corners, 0.0)]
    for _ in steps:
        if not states:
            return
        place, here, opened, closed, spare, mismatch = states.pop()
        if place == len(sides):
            if sheet.can_meet(here):
                yield Gluing(hinges, (*closed, here), mismatch)
            continue
        if len(here) > 3 + spare:
            continue
        side, onward = sides[place], fans[place + 1]
        # Corners that wait behind an open seam will gain at least one more, unless they are the first.
        crowding = max(len(here) - 2, 0) if opened else 0
        if len(opened) + 1 < len(sides) - place and crowding <= spare:
            states.append((place + 1, onward, (*opened, (side, here)), closed, spare - crowding, mismatch))
        if opened and (gap := sheet.mismatch(side, opened[-1][0])) <= 1 and sheet.can_meet(here):
            *earlier, (_, waiting) = opened
            left = spare - (len(here) - 3) + (max(len(waiting) - 2, 0) if earlier else 0)
            states.append((place + 1, waiting + onward, tuple(earlier), (*closed, here), left, mismatch + gap**2))


def fold_cosines(sheet: Sheet, gluing: Gluing) -> dict[frozenset[int], list[float]]:
    """Three faces at a vertex fix the angles between them. For each two faces, what the ends of their edge say."""
    cosines = defaultdict(list)
    for vertex in gluing.vertices:
        for pair in combinations(vertex, 2) if len(vertex) == 3 else ():
            a, b, c = (sheet.angle[corner] for corner in (*pair, *set(vertex) - set(pair)))
            if abs(sines := math.sin(a) * math.sin(b)) > GLUING.angle:
                cosines[frozenset(face for face, _ in pair)].append((math.cos(c) - math.cos(a) * math.cos(b)) / sines)
    return cosines
