"""Reading a figure as the net of any solid. Some lines are pattern and not fold, and closing up tells which."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, reduce
from itertools import combinations, count, islice, product
from operator import or_

import numpy as np
from propcache import cached_property

from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.closing import Folding, foldings
from foldwise.tools.geometry.gluing import Sheet, pieces_of
from foldwise.tools.geometry.mesh import across
from foldwise.tools.geometry.shapes import shape_name
from foldwise.tools.vision.fitting.freeform.cells import Cell, Cells
from foldwise.tools.vision.fitting.freeform.flaps import Join, holds, joins_of, tabs_of
from foldwise.tools.vision.fitting.freeform.hidden_lines import halves
from foldwise.tools.vision.fitting.freeform.parameters import CELLS, SHEETS, WORK
from foldwise.tools.vision.fitting.freeform.patterns import groupings
from foldwise.tools.vision.fitting.freeform.straightening import with_a_corner_less

Faces = tuple[Cell, ...]
"""One way to take the figure as faces. What is in none of them is a hole or a glue tab."""


@dataclass(frozen=True, eq=False)
class Closure:
    sheet: Sheet
    faces: list[Cell]
    folding: Folding
    price: float
    """Of all that had to be assumed."""
    joins: list[Join]


class SheetSearch:
    """Tries the cheapest assumptions first, and those that leave the least amiss."""

    def __init__(self, cells: Cells) -> None:
        self.cells, self.start = cells, tuple(cells.outer)
        self._shapes = [cell.polygon for cell in self.start if cell.polygon is not None]
        self._known: dict[tuple[int, complex], Cell] = {}
        self._joins: dict[Cell, Join] = {}
        self._merger, self._halves, self.sheet = cache(self._priced), cache(self._cut), cache(self._sheet)
        self._gap, self._plainer = cache(self._as_paper), cache(_plainer)
        self.found: list[Closure] = []
        self.promise = -np.inf
        """The price that the sheet in hand is expected to come to. It is infinite once the search is over."""
        self._steps, self._weighed, self._glued = self._searching(), 0, 0.0

    @property
    def work(self) -> float:
        """So far, in cells traced."""
        cut = WORK.cut + WORK.own_cell * len(self.start)
        sprawl = max(self.cells.outside.size / WORK.tracing, 1)
        return sprawl * cut + len(self._known) + WORK.sheet * self._weighed + self._glued

    @property
    def is_cut_short(self) -> bool:
        """Whether it was too much work to glue some sheets, which then may close after all.

        Once one has closed, its rivals are sought to the end, since a proof must rule them out.
        """
        return not self.found and self._glued > WORK.most_glued

    def advance(self) -> None:
        """One small step, so that several searches can take turns. The first tries the figure as it is drawn."""
        self.promise = next(self._steps, np.inf)

    def _searching(self) -> Iterator[float]:
        order, seen = count(), {frozenset(self.start)}
        queue, bar = [(0.0, next(order), 0.0, 0.0, self.start)], np.inf
        least, progress = np.inf, 0
        for tried in range(SHEETS.sheets if len(self.start) > 1 else 0):
            is_stuck = least > SHEETS.hopeless and tried > progress + SHEETS.patience
            if not queue or queue[0][0] > bar or is_stuck or self.is_cut_short:
                break
            promise, _, price, assumed, faces = heapq.heappop(queue)
            if closed := self._closed(faces, assumed):
                self.found, bar = self.found + closed, min(bar, promise + SHEETS.rival)
                continue
            yield promise
            moves = []
            for move in self._changes(faces):
                moves.append(move)
                yield promise
            moves.sort(key=lambda move: move[0])
            fresh = (move for move in moves if frozenset(move[1]) not in seen and len(move[1]) > 1)
            for cost, changed in islice(fresh, SHEETS.moves):
                seen.add(frozenset(changed))
                if (amiss := self.amiss(changed)) < least:
                    least, progress = amiss, tried
                entry = price + cost + amiss, next(order), price + cost, assumed + max(cost, 0)
                heapq.heappush(queue, (*entry, changed))

    def _sheet(self, faces: Faces) -> tuple[Sheet, list[Cell]]:
        """Those that are polygons, in reading order."""
        self._weighed += 1
        shapes = [(k, face.polygon) for k, face in enumerate(faces) if face.polygon is not None]
        shapes = polygons.in_reading_order(shapes)
        slack = SHEETS.slack + self.cells.pen / 2
        drawn = [shape for _, shape in shapes] or [np.array([0, 1, -1j])]
        return Sheet(drawn, slack, SHEETS.stretch, SHEETS.steps), [faces[k] for k, _ in shapes]

    def _closed(self, faces: Faces, price: float) -> list[Closure]:
        """A flat fold may be drawn on the solid, or not, so the sheet is kept both with it and without."""
        sheet, ordered = self.sheet(faces)
        if not 4 <= len(faces) == len(ordered) <= SHEETS.most_faces or not sheet.may_close:
            return []
        if sheet.rings > SHEETS.most_rings:
            return []
        self._glued += WORK.gluing * len(faces) ** 3
        joins = [self._joins[face] for face in ordered if face in self._joins]
        closed = [
            Closure(sheet, ordered, each, price, joins)
            for each in foldings(sheet, SHEETS.strain)
            if all(holds(join, sheet, ordered, each.solid) for join in joins)
        ]
        groups = _flat_groups(sheet, closed[0].folding) if closed else []
        if groups is None:
            return []
        if joins or len(groups) in (0, len(faces)):
            return closed
        return self._closed(tuple(reduce(or_, (ordered[f] for f in group)) for group in groups), price) + closed[:1]

    def amiss(self, faces: Faces) -> float:
        sheet, ordered = self.sheet(faces)
        apart = len(set(sheet.pieces)) - 1 + len(faces) - len(ordered)
        unpaired, crowded = len(sheet.unpaired) + max(-sheet.spare_corners, 0), max(sheet.spare_corners, 0)
        return SHEETS.loose_piece * apart + SHEETS.unpaired * unpaired + SHEETS.crowded * crowded

    def _changes(self, faces: Faces) -> Iterator[tuple[float, Faces]]:
        def without(*gone: Cell) -> Faces:
            return tuple(face for face in faces if face not in gone)

        present = set(faces)
        for groups in self._patterns:
            groups = [(cells, whole) for cells, whole in groups if present.issuperset(cells)]
            for some in [groups, *([group] for group in groups)] if groups else ():
                gone = [cell for cells, _ in some for cell in cells]
                yield SHEETS.pattern * len(some) ** 0.5, (*without(*gone), *(whole for _, whole in some))
        if len(faces) > SHEETS.most_cells:
            return
        sheet, ordered = self.sheet(faces)
        drawn = [face for face in faces if not face.is_guessed]
        marked, marks = faces, 0
        for pair in combinations(drawn, 2):
            if merger := self._merger(*pair):
                yield merger[0], (*without(*pair), merger[1])
                if merger[0] < 0 and set(pair) <= set(marked):
                    marked, marks = (*(face for face in marked if face not in pair), merger[1]), marks + 1
        if marks > 1:
            yield marks * SHEETS.mark, marked
        for face in drawn:
            for price, parts in self._halves(face):
                yield price, (*without(face), *parts)
                for (part, rest), other in product((parts, parts[::-1]), drawn) if price < SHEETS.undrawn else ():
                    if other is not face and (merger := self._merger(part, other)) and merger[0] < 0:
                        yield SHEETS.unseen + merger[0], (*without(face, other), rest, merger[1])
            if face.parts == 1 and face.tone > SHEETS.paper and (price := self._gap(face)):
                yield price, without(face)
        for face in (face for face in faces if face not in self._joins):
            yield from ((SHEETS.plainer, (*without(face), plainer)) for plainer in self._plainer(face))
        for tabs in tabs_of(sheet, ordered):
            yield SHEETS.tabs / len(tabs), without(*tabs)
        for join in joins_of(sheet, ordered) if not any(sheet.pieces) else ():
            self._joins[join.face] = join
            yield SHEETS.joined, (*without(*join.parts), join.face)

    @cached_property
    def _patterns(self) -> list[list[tuple[list[Cell], Cell]]]:
        """Of each grouping, the groups that come to a plainer polygon, and that polygon's cell."""
        found = [[(group, self._same(reduce(or_, group))) for group in groups] for groups in groupings(self.cells)]
        return [
            [(group, whole) for group, whole in groups if whole.corners <= _plain_enough(group)] for groups in found
        ]

    def _as_paper(self, face: Cell) -> float:
        """The price of taking it for a hole: little if it opens onto the paper, and 0 if it can be none."""
        if face.border(self.cells.unlined) > CELLS.overlap:
            return SHEETS.unseen
        return SHEETS.hole * (face.border(self.cells.outside) < SHEETS.hole_mouth * len(face.outline))

    def _same(self, cell: Cell) -> Cell:
        """One object for one stretch, in whatever order it was put together."""
        return self._known.setdefault((cell.area, complex(cell.outline.sum().round())), cell)

    def _cut(self, face: Cell) -> list[tuple[float, Faces]]:
        is_black, cuts = face.tone < self.cells.black, list[tuple[float, Faces]]()
        for first, second in halves(face, self._shapes, between_corners=is_black):
            parts = self._same(first), self._same(second)
            most = max(part.corners for part in parts)
            if is_black or most <= face.corners:
                price = SHEETS.unseen * (1 if most < face.corners else 4) if is_black else SHEETS.undrawn
                cuts.append((price, parts))
        return cuts

    def _priced(self, first: Cell, second: Cell) -> tuple[float, Cell] | None:
        """The two as one face, if they touch."""
        small, large = sorted((first, second), key=lambda cell: cell.area)
        if small.border(large.mask) < self.cells.pen + CELLS.overlap:
            return None
        both = self._same(small | large)
        if both.corners < large.corners:
            stands_out = abs(small.tone - large.tone) > SHEETS.other_tone and small.corners != 4
            is_mark = stands_out and small.area < SHEETS.small * large.area
            return SHEETS.mark if is_mark or large.polygon is None else SHEETS.completing, both
        if _is_rectangle(both) and not _is_rectangle(small):
            return SHEETS.pattern, both
        if both.corners < small.corners:
            return SHEETS.completing, both
        return SHEETS.level if both.corners <= max(small.corners, large.corners) else SHEETS.spoiling, both


def _is_rectangle(cell: Cell) -> bool:
    return cell.polygon is not None and shape_name(cell.polygon) in ("rectangle", "square")


def _plain_enough(group: list[Cell]) -> int:
    """Corners. The more cells come to a polygon, the less likely that is to be chance."""
    return min(max(4, *(cell.corners - 1 for cell in group), len(group) + 2), CELLS.most_corners)


def _plainer(face: Cell) -> list[Cell]:
    shapes = with_a_corner_less(face.polygon) if face.polygon is not None else ()
    return [replace(face, guess=shape) for shape in shapes]


def _flat_groups(sheet: Sheet, folding: Folding) -> list[list[int]] | None:
    """The faces, grouped where the folded sheet does not bend. None if parts of one face lie apart on the sheet."""
    solid = folding.solid
    flat = [(a, b) for a, b in across(solid.faces).items() if solid.normals[a[0]] @ solid.normals[b[0]] > SHEETS.flat]
    touching = [seam for seam in flat if seam in sheet.contacts]
    group = pieces_of(len(sheet.faces), touching)
    if group != pieces_of(len(sheet.faces), flat):
        return None
    return [[f for f, own in enumerate(group) if own == each] for each in sorted(set(group))]
