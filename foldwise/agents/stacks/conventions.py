"""From the cubes that show to every whole stack that a puzzle's conventions allow."""

from dataclasses import dataclass, replace
from itertools import islice

from foldwise.schema.reason import Reason
from foldwise.tools.geometry.stack_sight import hidden_cells
from foldwise.tools.geometry.stacks import Stack, enlargements, joinings, neighbours, pieces, supports
from foldwise.tools.vision.fitting.stacks.parameters import FIT, PROOF
from foldwise.tools.vision.fitting.stacks.reading import Sight, StackReading

MOST_UNPLACED = 3
"""Hidden cubes that only a stated number calls for. More can lie in too many ways to try them all."""
MOST_STACKS = 400


@dataclass(frozen=True)
class Whole:
    cubes: Stack
    sight: Sight

    @property
    def unseen(self) -> Stack:
        return self.cubes - self.sight.seen


@dataclass(frozen=True)
class Allowed:
    wholes: list[Whole]
    """Likeliest first, and never empty."""
    conventions: list[Reason]
    doubt: Reason | None = None


def allowed(reading: StackReading, count: int | None = None, glued: bool = False) -> Allowed:
    """Cubes stand on each other unless they are said or seen to be glued. Uncounted, none is hidden needlessly."""
    sights = sorted(reading.sights, key=lambda sight: not sight.is_closer)
    standing = [whole for sight in sights for whole in _standing(sight, count)]
    joined = [whole for sight in sights for whole in _joined(sight, count)] if glued or not standing else []
    if not (standing or joined):
        if count is None:
            return Allowed([Whole(reading.seen, reading.sights[0])], [], Reason("stack_falls_apart"))
        found = allowed(reading, None, glued)
        least = len(found.wholes[0].cubes)
        code = "stack_count_far" if count > least + MOST_UNPLACED else "stack_count_differs"
        return replace(found, doubt=Reason(code, stated=count, count=least))
    # Of two depths for a part, the one that joins it to the rest is meant.
    parts = {sight: len(pieces(sight.seen | supports(sight.seen))) for sight in {each.sight for each in standing}}
    # A further cube that may be glimpsed is no other depth, and rules out nothing by joining two parts.
    fewest = {a: min(n for b, n in parts.items() if not b.seen > a.seen) for a in parts}
    standing = [whole for whole in standing if parts[whole.sight] == fewest[whole.sight]]
    if count is None:
        joined = [whole for whole in joined if len(whole.cubes) == min(len(each.cubes) for each in joined)]
    wholes = list({whole.cubes: whole for whole in (*standing, *joined)}.values())
    conventions = [Reason("stack_glued" if joined else "stack_stands")]
    conventions.append(Reason("stack_none_needless") if count is None else Reason("stack_count_stated", count=count))
    is_cut_short = len(reading.sights) >= FIT.most_readings or len(wholes) >= MOST_STACKS
    # Where parts could lie at several depths and touch at none, the right one may not have been found.
    is_loose = len(reading.sights) > 1 and not joined and min(parts.values()) > 1
    doubt = Reason("stack_depth_open") if is_cut_short or is_loose else None
    return Allowed(wholes, conventions, doubt if reading.exact else Reason("stack_inexact"))


def with_more_hidden(whole: Whole, count: int = 1) -> list[Stack]:
    """The stacks that look the same and have so many more cubes."""
    return list(islice(enlargements(whole.cubes, whole.sight.hidden, count, standing=True), MOST_STACKS))


def _standing(sight: Sight, count: int | None) -> list[Whole]:
    below = supports(sight.seen)
    # One support may fill the gap through which another would show.
    if (bare := below - sight.hidden) and bare - hidden_cells(sight.seen | below - bare, sight.axes, PROOF.unnoticed):
        return []
    least = Whole(sight.seen | below, sight)
    if count is not None:
        more = count - len(least.cubes)
        if not 0 < more <= MOST_UNPLACED:
            return [least] * (more == 0)
        return [Whole(cubes, sight) for cubes in with_more_hidden(least, more)]
    # A hidden cube is not needless if it shows in a gap, joins two parts, or fills a pit.
    parts, cubes = len(pieces(least.cubes)), least.cubes
    gaps = sight.glimpsed - cubes
    if gaps and gaps != sight.glimpsed:  # A cube that holds another may close only part of a gap.
        gaps -= hidden_cells(cubes, sight.axes, PROOF.unnoticed)
    likely = [cubes | {cell} | supports(cubes | {cell}) for cell in sorted(gaps)]
    pits = []
    for fuller in with_more_hidden(least):
        (cell,) = fuller - cubes
        if len(cubes.intersection(neighbours(cell)[:4])) > 2:
            pits.append(Whole(fuller, sight))
        elif len(pieces(fuller)) < parts:
            likely.append(fuller)
    floor = min(z for _, _, z in cubes)
    sound = [each for each in likely if each - cubes <= sight.hidden and min(z for _, _, z in each) == floor]
    return [*pits, least, *(Whole(each, sight) for each in sound)]


def _joined(sight: Sight, count: int | None) -> list[Whole]:
    spare = (count or 0) - len(sight.seen)
    if count is None:
        stacks = [sight.seen | extra for extra in joinings(sight.seen, sight.hidden, MOST_UNPLACED)]
    elif 0 <= spare <= MOST_UNPLACED:
        larger = enlargements(sight.seen, sight.hidden, spare, standing=False)
        stacks = list(islice((each for each in larger if len(pieces(each)) == 1), MOST_STACKS))
    else:
        stacks = []
    return [Whole(cubes, sight) for cubes in stacks]
