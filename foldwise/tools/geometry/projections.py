"""The stacks of unit cubes that have given flat views. x runs to the right, y away from the front, and z up."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Literal

import numpy as np

from foldwise.tools.geometry.stacks import Cell, Stack, moved, neighbours, size_of

Side = Literal["front", "left", "right", "back", "top", "bottom"]
Square = tuple[int, int]
"""Column from the left, and row from the bottom."""
View = frozenset[Square]
Rule = Literal["standing", "joined", "glued"]
"""No cube floats; none floats and all are joined face to face; or they are only joined, and may overhang."""
Heights = dict[Square, int]

SIDES = {"front": (0, 1, 2), "back": (0, -1, 2), "left": (1, -1, 2), "right": (1, 1, 2), "top": (0, 1, 1)}
"""For each view, the axis that runs across it, whether that runs to the right, and the axis that runs up it."""
MOST_PLACES = 20
"""Every subset of so many places is tried, where cubes must be joined."""


class TooManyPlacesError(Exception):
    """The views leave more than `MOST_PLACES` open."""


@dataclass(frozen=True)
class Extremes:
    """A stack with the fewest cubes and one with the most. Every number between can be built too."""

    fewest: Stack
    most: Stack


def view_of(cubes: Iterable[Cell], side: str) -> View:
    if side == "bottom":
        return at_origin((x, -y) for x, y, _ in cubes)
    across, sign, up = SIDES[side]
    return at_origin((sign * cube[across], cube[up]) for cube in cubes)


def at_origin(cells: Iterable[Square]) -> View:
    cells = list(cells)
    left, bottom = (min((cell[axis] for cell in cells), default=0) for axis in (0, 1))
    return frozenset((x - left, y - bottom) for x, y in cells)


def built(heights: Mapping[Square, int]) -> Stack:
    return frozenset((x, y, z) for (x, y), height in heights.items() for z in range(height))


def is_skyline(view: Collection[Square]) -> bool:
    """Whether it could be a side of a stack in which no cube floats."""
    return all(row == 0 or (column, row - 1) in view for column, row in view)


def shadows_of(views: Iterable[tuple[str, View]]) -> dict[tuple[int, int], View] | None:
    """The views by the two axes that they show, running the same way. None if two opposite ones disagree."""
    shadows: dict[tuple[int, int], View] = {}
    for side, view in views:
        across, sign, up = SIDES[side]
        cells = at_origin((sign * column, row) for column, row in view)
        if shadows.setdefault((across, up), cells) != cells:
            return None
    return shadows


def stacks_with(views: Iterable[tuple[str, View]], rule: Rule = "standing") -> Extremes | None:
    """None if no stack has these views, or if they all look along one axis."""
    shadows = shadows_of(views)
    if shadows is None or len(shadows) < 2:
        return None
    reach = [max(cell[axes.index(k)] for axes in shadows if k in axes for cell in shadows[axes]) for k in range(3)]
    room = [
        (x, y, z)
        for x, y, z in product(*(range(last + 1) for last in reach))
        if all(((x, y, z)[a], (x, y, z)[b]) in cells for (a, b), cells in shadows.items())
    ]
    if any({(cube[a], cube[b]) for cube in room} != cells for (a, b), cells in shadows.items()):
        return None
    if rule == "glued":
        needs = [
            [k for k, cube in enumerate(room) if (cube[a], cube[b]) == cell]
            for (a, b), cells in shadows.items()
            for cell in cells
        ]
        covers = _joined_covers(room, needs)
        return Extremes(_chosen(room, covers[0]), _chosen(room, covers[-1])) if len(covers) else None
    if not all(is_skyline(cells) for (_, up), cells in shadows.items() if up == 2):
        return None
    limits = {(x, y): z + 1 for x, y, z in room}
    skylines = {a: {at: z + 1 for at, z in sorted(cells)} for (a, up), cells in shadows.items() if up == 2}
    if (0, 1) in shadows or rule == "standing":
        fewest = _lowest(limits, skylines, floor=int((0, 1) in shadows))
    else:
        fewest = _lowest_joined(limits, skylines)
    return Extremes(built(fewest), built(limits)) if fewest else None


def _lowest(limits: Heights, skylines: dict[int, dict[int, int]], floor: int) -> Heights | None:
    """Each row and column needs one pile of its full height. A largest matching lets most piles serve both."""
    pairs: dict[int, int] = {}

    def match(x: int, tried: set[int]) -> bool:
        for y, height in skylines[1].items():
            if (x, y) in limits and height == skylines[0][x] and y not in tried:
                tried.add(y)
                if y not in pairs or match(pairs[y], tried):
                    pairs[y] = x
                    return True
        return False

    for x in skylines[0] if len(skylines) == 2 else ():
        match(x, set())
    heights = dict.fromkeys(limits, floor) | {(x, y): limits[x, y] for y, x in pairs.items()}
    for axis, skyline in skylines.items():
        for at, height in skyline.items():
            able = [place for place in limits if place[axis] == at and limits[place] == height]
            if not able:
                return None
            heights[max(able, key=heights.__getitem__)] = height
    return heights


def _lowest_joined(limits: Heights, skylines: dict[int, dict[int, int]]) -> Heights | None:
    """Tries every footprint that is in one piece, from the smallest."""
    places = [(x, y, 0) for x, y in limits]
    needs = [
        [k for k, place in enumerate(places) if place[axis] == at and limits[place[:2]] == height]
        for axis, skyline in skylines.items()
        for at, height in skyline.items()
    ]
    above = sum((_lowest(limits, skylines, 1) or {}).values()) - len(places)
    best = None
    for cover in _joined_covers(places, needs):
        footprint = sorted(_chosen(places, cover))
        if best and len(footprint) + above >= sum(best.values()):
            break
        heights = _lowest({(x, y): limits[x, y] for x, y, _ in footprint}, skylines, 1)
        if heights and (best is None or sum(heights.values()) < sum(best.values())):
            best = heights
    return best


def _joined_covers(places: list[Cell], needs: list[list[int]]) -> np.ndarray:
    """As bits, smallest first: the subsets that are in one piece and hold one place of each need."""
    if len(places) > MOST_PLACES:
        raise TooManyPlacesError
    subsets = np.arange(1, 1 << len(places), dtype=np.int32)
    for need in sorted(needs, key=len):
        subsets = subsets[subsets & sum(1 << k for k in need) != 0]
    index, half = {place: k for k, place in enumerate(places)}, len(places) // 2
    # What a subset touches, looked up by the halves of its bits.
    tables = [np.zeros(1, np.int32), np.zeros(1, np.int32)]
    for k, place in enumerate(places):
        touched = sum(1 << index[other] for other in (place, *neighbours(place)) if other in index)
        tables[k >= half] = np.concatenate([tables[k >= half], tables[k >= half] | touched])
    reached, before = subsets & -subsets, np.zeros_like(subsets)
    while (reached != before).any():
        before, reached = reached, subsets & (tables[0][reached & ((1 << half) - 1)] | tables[1][reached >> half])
    whole = subsets[reached == subsets]
    return whole[np.argsort(sum((whole >> k) & 1 for k in range(len(places))), kind="stable")]


def _chosen(places: list[Cell], bits: int) -> Stack:
    return frozenset(place for k, place in enumerate(places) if int(bits) >> k & 1)


def completed(sure: Stack, maybe: Stack, views: Iterable[tuple[str, View]]) -> Stack | None:
    """A stack with these views in which none floats, made of the `sure` cubes and any of the `maybe`."""
    if (shadows := shadows_of(views)) is None:
        return None
    low, size = [min(axis) for axis in zip(*sure, strict=True)], size_of(sure)
    reach = [max((c[axes.index(k)] for axes in shadows if k in axes for c in shadows[axes]), default=0) for k in (0, 1)]
    for step in product(*(range(max(1, reach[k] + 2 - size[k])) for k in (0, 1)), [0]):
        kept: set[Cell] = set()
        by = np.subtract(step, low)
        for x, y, z in sorted(moved(sure | maybe, by)):
            is_shown = all(((x, y, z)[a], (x, y, z)[b]) in cells for (a, b), cells in shadows.items())
            if is_shown and (z == 0 or (x, y, z - 1) in kept):
                kept.add((x, y, z))
        if moved(sure, by) <= kept and all({(c[a], c[b]) for c in kept} == cells for (a, b), cells in shadows.items()):
            return moved(kept, -by)
    return None
