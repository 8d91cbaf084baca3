"""The placements of an option, and how well each puts the net's faces under the view's."""

import math
from dataclasses import dataclass
from operator import attrgetter

from propcache import cached_property

from foldwise.agents.geometry.costs import Match
from foldwise.agents.geometry.parameters import MISMATCH
from foldwise.agents.geometry.slots import shared_sides, slot_names
from foldwise.schema.candidate import ACCEPT, REJECT
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Reading
from foldwise.tools.geometry.placements import Placement


@dataclass(frozen=True, eq=False)
class Pairing:
    """One reading of the net with one reading of the view."""

    net: Reading
    view: Reading
    matches: list[Match]
    """One for each patch of the view."""
    doubt: float
    """The cost of preferring these readings to the best ones."""
    exact: bool
    """Whether the whole puzzle is drawn so exactly that a mismatch cannot be the draughtsman's."""
    usual: float = 0.0
    """How far off a true match is in this puzzle."""
    other: Reason | None = None
    """Where the view is a second net, what the first is called."""

    @cached_property
    def strangeness(self) -> float:
        """The cost of the face that is least like any of the net's, or of these readings."""
        return max(self.doubt, *(min(match.identity.values()) for match in self.matches))

    @cached_property
    def names(self) -> list[str]:
        """Of the view's patches."""
        return list(map(str, self.view.numbers.values())) if self.other else slot_names(self.view)

    @cached_property
    def neighbours(self) -> list[dict[int, int]]:
        """For each patch, the `shared_sides`."""
        return [shared_sides(self.view, slot) for slot in range(len(self.view.patches))]

    @cached_property
    def numbers(self) -> list[int]:
        """For each patch, the number of the net's face that it is most like."""
        numbers = self.net.numbers
        return [numbers[match.face] for match in self.matches]

    @cached_property
    def shown(self) -> list[int]:
        """For each patch, its face of the view's solid."""
        return [patch.face for patch in self.view.patches]

    @cached_property
    def tables(self) -> list[tuple[int, Match, int, list[float]]]:
        """For each patch, its face, its match, its number of sides, and its costs flat and in plain numbers."""
        pairs = zip(self.shown, self.matches, strict=True)
        return [(face, match, match.seen.sides, match.costs.ravel().tolist()) for face, match in pairs]


class Pose:
    """A placement of one pairing. `stretch` is the cost of the proportions that it implies.

    Most are only ranked. They hold no lists, which would set off the garbage collector.
    """

    def __init__(self, pairing: Pairing, placement: Placement, stretch: float) -> None:
        self.pairing, self.placement, self.stretch = pairing, placement, stretch
        worst, strangest, total = max(pairing.doubt, stretch), 0.0, 0.0
        faults = max(pairing.doubt, 1) * max(stretch, 1)
        for own, match, sides, costs in pairing.tables:
            face = placement.faces[own]
            cost = costs[(2 * match.rows[face] + placement.mirrored) * sides + placement.turns[own]]
            total += cost
            if cost > worst:
                worst = cost
            if (identity := match.identity[face]) > strangest:
                strangest = identity
            if cost > 1:  # Wrong faces weigh more than wrong turns.
                faults *= cost * identity**4 if identity > 1 else cost
        self.worst, self.total = worst, total
        self.worst_identity = strangest
        # The other checks rank it among its like.
        if worst < REJECT:
            room = (ACCEPT if worst <= ACCEPT else REJECT) - worst
            self.cost = worst + room * math.tanh((pairing.doubt + stretch + total - worst) / 2)
        else:
            self.cost = REJECT + math.log(faults) / 4

    @property
    def faces(self) -> list[int]:
        """The net's face under each slot."""
        return [self.placement.faces[own] for own in self.pairing.shown]

    @cached_property
    def costs(self) -> list[float]:
        return [match.costs.item(self.index(slot)) for slot, match in enumerate(self.pairing.matches)]

    @property
    def identity_costs(self) -> list[float]:
        return [match.identity[face] for match, face in zip(self.pairing.matches, self.faces, strict=True)]

    def face_under(self, slot: int) -> int:
        return self.placement.faces[self.pairing.shown[slot]]

    def number_under(self, slot: int) -> int:
        return self.pairing.net.numbers[self.face_under(slot)]

    def index(self, slot: int) -> tuple[int, int, int]:
        turn = self.placement.turns[self.pairing.shown[slot]]
        return self.pairing.matches[slot].rows[self.face_under(slot)], int(self.placement.mirrored), turn

    @property
    def is_slightly_off(self) -> bool:
        """Whether it is a mismatch that a rough draughtsman might have drawn."""
        is_slight = self.worst < MISMATCH.slight or self.cost < MISMATCH.slight_turn
        return self.worst >= REJECT and is_slight and not self.pairing.exact


Poses = dict[str, Pose]
rank_of = attrgetter("cost", "total")


def closest_pose(poses: Poses) -> Pose:
    return min(poses.values(), key=rank_of)
