"""What can be said against a placement, strongest first. Each claim is made only if the mesh bears it out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from operator import ne

from foldwise.agents.geometry.parameters import MISMATCH
from foldwise.agents.geometry.poses import Pairing, Pose
from foldwise.schema.candidate import ACCEPT, REJECT
from foldwise.schema.reason import Reason
from foldwise.schema.scene import POLYHEDRON
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.catalogue import solid_of
from foldwise.tools.geometry.mesh import adjacent
from foldwise.tools.geometry.placements import loose_placements
from foldwise.tools.geometry.shapes import shape_name

_MOST_NAMINGS = 12
"""Several blank faces can be named in hundreds of ways, which differ in nothing that matters."""

Shown = Sequence[int | None]
"""For each slot, the net's face that it shows. None where it shows none."""


@dataclass(frozen=True)
class Evidence:
    """A reason, with the placement that it is true of. A slot is a position among the view's patches."""

    reason: Reason
    pose: Pose
    shown: Shown
    slots: Sequence[int] = ()
    """Those that the reason is about."""
    edge: Sequence[int] = ()
    """The two slots beside an edge that the reason names."""

    @property
    def numbers(self) -> list[int | None]:
        """`shown`, by number on the net."""
        return [None if face is None else self.pose.pairing.net.numbers[face] for face in self.shown]


def lookalikes(pairing: Pairing) -> list[list[int]]:
    """For each slot, the net's faces that it may be called, likeliest first. Not being ruled out is too little."""
    found = []
    for match in pairing.matches:
        costs = match.identity
        bar = min(ACCEPT, min(costs.values()) + MISMATCH.unlikely)
        found.append(sorted((face for face in costs if costs[face] <= bar), key=costs.__getitem__))
    return found


def against(pose: Pose, alike: list[list[int]]) -> Evidence:
    """The strongest claim that holds. `alike` has each slot's lookalikes."""
    likeliest = namings(pose, alike)[:_MOST_NAMINGS]
    kinds = (_foreign_face, _opposite_faces, _faces_apart, _wrong_order, _wrong_proportions, _wrong_turn)
    if pose.pairing.net.solid == POLYHEDRON:
        kinds = (_out_of_shape, _never_meet, _wrong_turn, _other_face)  # type: ignore[assignment]
    claims = (evidence for claim in kinds for shown in likeliest for evidence in claim(pose, alike, shown))
    return next(claims, None) or _no_placement(pose, alike, likeliest[0])


def namings(pose: Pose, alike: list[list[int]]) -> list[Shown]:
    """The ways to say which face each slot shows: with fewest repeats, and then closest to the placement, first."""
    placed = tuple(map(pose.face_under, range(len(alike))))
    if all(face in faces for face, faces in zip(placed, alike, strict=True)):
        return [placed]
    if pose.pairing.net.solid == POLYHEDRON:  # Shape places its faces, and there are too many to try.
        return [[face if face in faces else None for face, faces in zip(placed, alike, strict=True)]]
    choices: list[Shown] = [faces or [None] for faces in alike]
    return sorted(product(*choices), key=lambda shown: (-len(set(shown)), sum(map(ne, shown, placed))))


def misplaced(pose: Pose, shown: Shown) -> list[int]:
    """The slots in which the placement has another face than the view."""
    return [slot for slot, face in enumerate(shown) if face != pose.face_under(slot)]


def _foreign_face(pose: Pose, alike: list[list[int]], shown: Shown) -> Iterator[Evidence]:
    pairing = pose.pairing
    if strangers := [slot for slot, faces in enumerate(alike) if not faces]:
        slot = max(strangers, key=lambda slot: pairing.matches[slot].costs.min())
        corners = solid_of(pairing.net).flat_faces[pose.face_under(slot)]
        sides = abs(polygons.following(corners) - corners)
        # On a face with unequal sides, a pattern of the net that was turned is drawn out of shape, and matches nothing.
        is_even = sides.max() < MISMATCH.unequal * sides.min()
        # A view in which nothing matches may have been misread.
        is_sure = is_even and any(alike) and pairing.matches[slot].costs.min() >= MISMATCH.surely_foreign
        reason = Reason("foreign_face" if is_sure else "unmatched_face", place=pairing.names[slot])
        yield Evidence(reason, pose, shown, [slot])


def _opposite_faces(pose: Pose, alike: list[list[int]], shown: Shown) -> Iterator[Evidence]:
    """Two opposite faces, where no other choice of lookalikes would do without such a pair."""
    net = pose.pairing.net
    opposite = [set(pair) for pair in solid_of(net).opposite]
    for (a, first), (b, second) in combinations(enumerate(shown), 2):
        if first is None or second is None or {first, second} not in opposite:
            continue
        distinct = [set(faces) for faces in product(*alike) if len(set(faces)) == len(faces)]
        in_these_slots = all(f == g or {f, g} in opposite for f, g in product(alike[a], alike[b]))
        in_any_slots = set(shown) in distinct and all(any(pair <= faces for pair in opposite) for faces in distinct)
        if in_these_slots or in_any_slots:
            is_this_pair = in_these_slots or all({first, second} <= faces for faces in distinct)
            low, high = sorted((net.numbers[first], net.numbers[second]))
            reason = Reason("opposite_faces" if is_this_pair else "some_opposite", a=low, b=high)
            yield Evidence(reason, pose, shown, [a, b])


def _faces_apart(pose: Pose, alike: list[list[int]], shown: Shown) -> Iterator[Evidence]:
    """Two slots that no placement fills, whichever of their lookalikes they show."""
    net, patches = pose.pairing.net, pose.pairing.view.patches
    ways = loose_placements(solid_of(net).faces, pose.placement.mirrored)
    # A face that is drawn twice comes first, since any other claim about it would not say which one is meant.
    for (a, first), (b, second) in sorted(combinations(enumerate(shown), 2), key=lambda two: two[0][1] != two[1][1]):
        if first is None or second is None:
            continue
        if not any(to.faces[patches[a].face] in alike[a] and to.faces[patches[b].face] in alike[b] for to in ways):
            low, high = sorted((net.numbers[first], net.numbers[second]))
            reason = Reason("face_twice", a=low) if low == high else Reason("faces_apart", a=low, b=high)
            yield Evidence(reason, pose, shown, [a, b])


def _wrong_order(pose: Pose, alike: list[list[int]], shown: Shown) -> Iterator[Evidence]:
    """Three faces that share a corner both in the view and on the folded net, and go round it the other way."""
    net = pose.pairing.net
    for slots in _round_corners(pose):
        faces = [face for slot in slots if (face := shown[slot]) is not None]
        if len(set(faces)) < 3:
            continue
        turning = {_is_clockwise(faces, ring) for ring in solid_of(net).corners if set(faces) <= set(ring)}
        # With the pattern inside, a view is placed mirrored, and the net's clockwise is its anticlockwise.
        if turning == {pose.placement.mirrored}:
            yield Evidence(Reason("wrong_order", faces=[net.numbers[face] for face in faces]), pose, shown, slots)


def _round_corners(pose: Pose) -> Iterator[tuple[int, ...]]:
    """Each three slots that share a corner of the view, clockwise."""
    view = pose.pairing.view
    slots = {patch.face: slot for slot, patch in enumerate(view.patches)}
    for ring in solid_of(view).corners:
        yield from combinations([slots[face] for face in ring if face in slots], 3)


def _is_clockwise(faces: list[int], ring: list[int]) -> bool:
    a, b, c = map(ring.index, faces)
    return (b - a) % len(ring) < (c - a) % len(ring)


def _wrong_proportions(pose: Pose, alike: list[list[int]], shown: Shown) -> Iterator[Evidence]:
    if pose.stretch >= REJECT and not misplaced(pose, shown):
        slots = range(len(shown))
        yield Evidence(Reason("wrong_proportions", faces=list(map(pose.number_under, slots))), pose, shown, slots)


def _wrong_turn(pose: Pose, alike: list[list[int]], shown: Shown) -> Iterator[Evidence]:
    """The right faces are in place, and a pattern is not."""
    slot = max(range(len(shown)), key=pose.costs.__getitem__)
    if misplaced(pose, shown) or pose.costs[slot] < REJECT:
        return
    row, mirrored, _ = pose.index(slot)
    turns, face = pose.pairing.matches[slot].costs[row], pose.number_under(slot)
    neighbour = next(iter(pose.pairing.neighbours[slot]), None)
    if turns[mirrored].min() >= REJECT and turns.min() <= ACCEPT:
        yield Evidence(Reason("mirrored_pattern", a=face), pose, shown, [slot])
    elif neighbour is not None and turns[mirrored].min() <= max(ACCEPT, turns.min()):
        reason = Reason("turned_pattern", a=face, b=pose.number_under(neighbour))
        yield Evidence(reason, pose, shown, [slot], [slot, neighbour])
    else:
        yield Evidence(Reason("pattern_differs", a=face), pose, shown, [slot])


def _out_of_shape(pose: Pose, alike: list[list[int]], shown: Shown) -> Iterator[Evidence]:
    if pose.stretch >= REJECT:
        yield Evidence(Reason("other_proportions"), pose, shown)


def _shape_in(pose: Pose, slot: int) -> str:
    return shape_name(solid_of(pose.pairing.net).flat_faces[pose.face_under(slot)])


def _never_meet(pose: Pose, alike: list[list[int]], shown: Shown) -> Iterator[Evidence]:
    """Two neighbours in the view, where no faces that may be of their shapes and patterns share an edge."""
    pairing, solid = pose.pairing, solid_of(pose.pairing.net)
    possible = [
        {face for face, cost in match.identity.items() if cost < REJECT and shape_name(solid.flat_faces[face]) == shape}
        for match, shape in ((match, _shape_in(pose, slot)) for slot, match in enumerate(pairing.matches))
    ]
    meeting = {pair for f, g in adjacent(solid.faces) for pair in ((f, g), (g, f))}
    for a in misplaced(pose, shown):
        for b in pairing.neighbours[a]:
            if possible[a] and possible[b] and meeting.isdisjoint(product(possible[a], possible[b])):
                names = {"first": _shape_in(pose, a), "second": _shape_in(pose, b)}
                reason = Reason("faces_never_meet", names, place=pairing.names[a], other=pairing.names[b])
                yield Evidence(reason, pose, shown, [a, b])


def _other_face(pose: Pose, alike: list[list[int]], shown: Shown) -> Iterator[Evidence]:
    slot = max(range(len(shown)), key=pose.costs.__getitem__)
    if pose.costs[slot] >= REJECT:
        facts = {"a": pose.number_under(slot), "place": pose.pairing.names[slot], "first": _shape_in(pose, slot)}
        yield Evidence(Reason("other_face", facts), pose, shown, [slot])


def _no_placement(pose: Pose, alike: list[list[int]], shown: Shown) -> Evidence:
    """All that the refutation itself says, unless no corner has the faces that the view shows round one."""
    wrong = misplaced(pose, shown)
    if wrong and len(shown) == 3 and (slots := next(_round_corners(pose), None)):
        rings = (ring[:: -1 if pose.placement.mirrored else 1] for ring in solid_of(pose.pairing.net).corners)
        orders = (three[k:] + three[:k] for ring in rings for three in combinations(ring, 3) for k in range(3))
        if set(product(*(alike[slot] for slot in slots))).isdisjoint(orders):
            return Evidence(Reason("no_such_corner"), pose, shown, slots)
    return Evidence(Reason("no_placement"), pose, shown, wrong)
