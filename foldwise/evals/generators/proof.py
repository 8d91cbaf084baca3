"""Whether a view fits a net, proved by trying every placement, and what is wrong with one that does not."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, product

import numpy as np
from propcache import cached_property

from foldwise.tools.geometry.mesh import Solid
from foldwise.tools.geometry.placements import Placement, loose_placements, placements
from foldwise.tools.render.cameras import Sight
from foldwise.tools.render.looks import Outline, differences, differing, grid
from foldwise.tools.render.marks import Mark

FAULTS = ("foreign", "opposite", "swapped", "turned", "mirrored")
SHAPE_FAULTS = ("shape", "hand")
"""Only irregular solids have them."""

OF_FACE = 0.035
"""A visible difference covers this share of a face: about one line from its centre to a side."""
OF_FIGURE = 0.005
"""It also covers this share of the square around the view, after foreshortening: 200 pixels at the usual size."""
SAME = 0.1
"""Below this part of a visible difference, only rounding separates a symmetric pattern from its turns."""


@dataclass(frozen=True)
class Fault:
    kind: str
    faces: tuple[int, ...] = ()
    """The view's faces that show it."""
    on_net: tuple[int, ...] = ()
    """The net's faces with their patterns, where that is certain."""


@dataclass(frozen=True, eq=False)
class View:
    sight: Sight
    marks: tuple[Mark, ...]
    """One for each face of the solid, seen or not."""


@lru_cache(maxsize=64)
def _outlines(solid: Solid) -> list[Outline]:
    """Rounded, so that equal faces share their cached comparisons."""
    return [tuple(face.round(6).tolist()) for face in solid.flat_faces]


class Comparison:
    """A view against a solid with these marks. Differences are scaled so that 1 is plainly visible."""

    def __init__(self, view: View, marks: Sequence[Mark]) -> None:
        self.view, self.marks, self.solid = view, marks, view.sight.solid
        self._rows: dict[tuple[int, int], list[float]] = {}

    def _row(self, shown: int, face: int) -> list[float]:
        """A visible face against the pattern of any face: in each turn, then in each mirrored turn."""
        if (shown, face) not in self._rows:
            mark, scale = self.marks[face], min(1 / OF_FACE, self.view.sight.areas[shown] / OF_FIGURE)
            shares = differences(self.view.marks[shown], mark.pattern, mark.file, _outlines(self.solid)[shown])
            self._rows[shown, face] = [share * scale for share in shares]
        return self._rows[shown, face]

    def _turns(self, shown: int, face: int) -> list[float]:
        n = len(self.solid.faces[shown])
        return self._row(shown, face)[n * self.marks[face].mirrored :][:n]

    def gap(self, shown: int, placement: Placement) -> float:
        """How much one visible face differs from the face that the placement puts there."""
        return self._row(shown, placement.faces[shown])[self._way(shown, placement)]

    def gap_points(self, shown: int, placement: Placement) -> np.ndarray:
        """Where on the flat face that difference lies."""
        mark, outline = self.marks[placement.faces[shown]], _outlines(self.solid)[shown]
        ways = differing(self.view.marks[shown], mark.pattern, mark.file, outline)
        return grid(outline)[ways[self._way(shown, placement)]]

    def _way(self, shown: int, placement: Placement) -> int:
        mark, n = self.marks[placement.faces[shown]], len(self.solid.faces[shown])
        return (mark.turn - placement.turns[shown]) % n + n * mark.mirrored

    def matching_turns(self, shown: int, face: int) -> list[int]:
        """Each turn, as a placement counts it, in which `face` could pass for the visible one."""
        gaps = self._turns(shown, face)
        return [turn for turn in range(len(gaps)) if gaps[(self.marks[face].turn - turn) % len(gaps)] < 1]

    def is_turn(self, shown: int, face: int) -> bool:
        """Whether the visible face has exactly that face's pattern, in some turn."""
        return min(self._turns(shown, face)) < SAME

    def is_copy(self, shown: int, face: int) -> bool:
        """Whether the visible face has exactly that face's pattern, in some turn or mirror image."""
        return min(self._row(shown, face)) < SAME

    def differs(self, placement: Placement) -> bool:
        return any(self.gap(shown, placement) >= 1 for shown in self.view.sight.areas)

    def fits(self) -> bool:
        """Some rotation of the solid, with its true proportions, shows exactly this."""
        return any(all(self.gap(f, each) < SAME for f in self.view.sight.areas) for each in placements(self.solid))

    def is_wrong(self) -> bool:
        """Every placement differs visibly, even for a reader who cannot judge proportions from the view."""
        return all(map(self.differs, loose_placements(self.solid.faces)))

    @cached_property
    def alike(self) -> dict[int, list[int]]:
        """For each visible face, the faces with its pattern in any turn or mirror image."""
        faces = self.solid.faces
        return {
            shown: [f for f in range(len(faces)) if len(faces[f]) == len(faces[shown]) and min(self._row(shown, f)) < 1]
            for shown in self.view.sight.areas
        }

    def in_order(self, shown: Iterable[int]) -> list[Placement]:
        """The placements that bring the right patterns under these visible faces, however they are turned."""
        alike = {face: self.alike[face] for face in shown}
        return [each for each in loose_placements(self.solid.faces) if all(each.faces[f] in alike[f] for f in alike)]

    def fault(self) -> Fault:
        """The coarsest thing wrong with a view that `is_wrong`, whatever edit made it."""
        alike = self.alike
        if strangers := tuple(shown for shown in alike if not alike[shown]):
            return Fault("foreign", strangers)
        ordered = self.in_order(alike)
        if not ordered:
            for a, b in combinations(alike, 2):
                pairs = {(min(pair), max(pair)) for pair in product(alike[a], alike[b]) if pair[0] != pair[1]}
                if pairs and pairs <= set(self.solid.opposite):
                    return Fault("opposite", (a, b), min(pairs))
            certain = all(len(faces) == 1 for faces in alike.values())
            return Fault("swapped", tuple(alike), tuple(faces[0] for faces in alike.values()) if certain else ())

        def fault_in(each: Placement) -> Fault:
            flipped = tuple(f for f in alike if min(self._turns(f, each.faces[f])) >= 1)
            shown = flipped or tuple(f for f in alike if self.gap(f, each) >= 1)
            return Fault("mirrored" if flipped else "turned", shown, tuple(each.faces[f] for f in shown))

        return min(map(fault_in, ordered), key=lambda fault: (fault.kind == "mirrored", len(fault.faces)))


def same_faces(first: View, second: View) -> int:
    """How many faces of one view could pass for the face in the same place in the other."""
    if first.sight.camera != second.sight.camera:
        return 0
    (f, k), (g, j), faces = first.sight.pose, second.sight.pose, first.sight.solid.faces
    comparison = Comparison(first, second.marks)
    for each in loose_placements(faces):
        if each.faces[f] == g and (each.turns[f] + k - j) % len(faces[f]) == 0:
            return sum(comparison.gap(shown, each) < 1 for shown in first.sight.areas)
    return 0


def look_alike(first: View, second: View) -> bool:
    return same_faces(first, second) == len(first.sight.areas)


def sources(view: View, marks: Sequence[Mark]) -> list[int]:
    """The net's face that each visible face shows. A foreign one counts as the face whose place it took."""
    patterns = [mark.pattern for mark in marks]
    shown = {face: view.marks[face].pattern for face in view.sight.areas}
    return [f if patterns[f] == name or name not in patterns else patterns.index(name) for f, name in shown.items()]
