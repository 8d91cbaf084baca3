"""A drawing as the solids that it may show, when cubes can be hidden."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

from foldwise.agents.stacks.conventions import MOST_STACKS, MOST_UNPLACED, allowed
from foldwise.agents.stacks.fronts import Front, front_of
from foldwise.agents.stacks.layout import drawings_on
from foldwise.agents.stacks.paints import paints_of
from foldwise.agents.stacks.verdicts import UnansweredError, Work
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Figure
from foldwise.tools.geometry.boxes import holds, middle
from foldwise.tools.geometry.polycubes import Glimpse, block
from foldwise.tools.geometry.stacks import Cell, Stack, enlargements, pieces, size_of
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.stacks.reading import StackReading, stack_in
from foldwise.tools.vision.page.reading import page_of


@dataclass(frozen=True, eq=False)
class Drawn:
    reading: StackReading
    glimpses: list[Glimpse]
    """Whatever is hidden, it is one of these."""
    plain: list[Stack]
    """It hides only what it must: to stand, to hold together, or to have the stated number of cubes."""
    paints: Mapping[Cell, str]
    """Each seen cube's colour, if they differ."""
    front: Front


def drawn_in(figure: Figure, work: Work, count: int | None = None, *, glued: bool = True) -> Drawn | None:
    """Whatever is not accounted for goes to the work's doubts."""
    if (reading := stack_in(figure)) is None:
        return None
    glimpses = [Glimpse(sight.seen, sight.hidden) for sight in reading.sights]
    found, (paints, is_clear) = allowed(reading, count, glued), paints_of(reading.colours)
    plain = [whole.cubes for whole in found.wholes]
    if count is None and is_block(glimpses[0]):
        plain = [block(size_of(reading.seen))]
    elif glued:
        plain = [stack for stack in plain if len(pieces(stack)) == 1] or plain
    front = front_of(figure, reading)
    work.doubts += filter(None, (found.doubt, front.doubt))
    work.doubts += [Reason("cubes_marked")] * bool(reading.marks or not is_clear)
    work.doubts += [Reason("crowded_option")] * _holds_another(figure, reading)
    return Drawn(reading, glimpses, plain, paints, front)


def _holds_another(figure: Figure, reading: StackReading) -> bool:
    """Whether its box has a drawing that is no part of the stack: a neighbour, or a part that a shadow cut off."""
    drawings = drawings_on(page_of(store.get(figure.picture)), figure.box)
    return len(drawings) > 1 and not all(holds(reading.box, middle(each.box)) for each in drawings)


def given_solid(figure: Figure | None, work: Work, count: int | None = None) -> Drawn:
    if figure is None or (drawn := drawn_in(figure, work, count)) is None:
        raise UnansweredError(Reason("pieces_unread"))
    return drawn


def is_block(glimpse: Glimpse) -> bool:
    """Whether it shows three whole sides of one."""
    return glimpse.sure <= block(size_of(glimpse.sure)) <= glimpse.sure | glimpse.maybe and _fills_sides(glimpse.sure)


def _fills_sides(seen: Stack) -> bool:
    width, depth, height = size_of(seen)
    return len(seen) == width * depth * height - (width - 1) * (depth - 1) * (height - 1)


def with_count(glimpses: list[Glimpse], count: int) -> list[Stack]:
    found = (
        stack
        for glimpse in glimpses
        if 0 <= (more := count - len(glimpse.sure)) <= MOST_UNPLACED
        for stack in enlargements(glimpse.sure, glimpse.maybe, more, standing=False)
        if len(pieces(stack)) == 1
    )
    return list(islice(found, MOST_STACKS))
