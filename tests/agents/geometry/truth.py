"""Whether a reason is true of the solid that the generator drew. Nothing here is taken from the solver but its words.

Faces go by the generator's own indices. The numbers on a report's pictures are traced to them by where they lie.
"""

from itertools import combinations, product
from random import Random

import numpy as np

from foldwise.evals.generators.habits import choose_manner
from foldwise.evals.generators.nets import plan as make_plan
from foldwise.evals.generators.printing import print_plan
from foldwise.evals.generators.proof import SAME, Comparison, View
from foldwise.graph.runs import solve
from foldwise.report.story import tell
from foldwise.schema.scene import REFERENCE
from foldwise.tools.geometry.folding import fold, net_graph, roll
from foldwise.tools.geometry.mesh import across
from foldwise.tools.geometry.placements import loose_placements, placements

_DIRECTIONS = {"top": -1j, "bottom": 1j, "left": -1, "right": 1, "upper": -1j, "lower": 1j}


def explained(settings, seed):
    """A generated puzzle's plan and item, with its result and its report."""
    rng = Random(seed)
    manner = choose_manner(settings.style, settings.layout, settings.habits, rng)
    plan, _ = make_plan(settings, manner, rng, "all")
    item = print_plan(plan, manner, rng)
    run = solve(item.sample)
    return plan, item, run.result, tell(run.result, run.case)


def _middle(corners):
    return complex(*np.mean(corners, axis=0))


def _traced(faces, drawn):
    """Each face of a report's picture, under the index of the drawn patch that it lies on."""
    middles = np.array([_middle(patch.corners) for patch in drawn.patches])
    return [(drawn.patches[abs(middles - _middle(face.corners)).argmin()].face, face) for face in faces]


def truth_of(plan, item, story, index):
    card, option = story.cards[index], plan.options[index]
    if plan.reference is None:
        return SheetTruth(plan, option, item.readings[card.label], card)
    if isinstance(option, View):
        net = _traced(next(panel for panel in story.panels if panel.faces).faces, item.readings[REFERENCE])
        return ViewTruth(option, plan.reference, net, item.readings[card.label], card)
    net = _traced(card.panels[0].faces, item.readings[card.label])
    return ViewTruth(plan.reference, option, net, item.readings[REFERENCE], card)


def is_true(truth, reason):
    return bool(truth.is_numbered_rightly() and getattr(truth, reason.code)(**reason.params))


class ViewTruth:
    """One method for each reason. A face `seen` is the view's, and the others are the net's."""

    def __init__(self, view, net, numbered, drawn, card):
        self.view, self.solid, self.drawn = view, view.sight.solid, drawn
        self.is_decided = card.fits is not None
        self.comparison = Comparison(view, net.marks)
        self.alike = self.comparison.alike
        self.same = {
            seen: [face for face in faces if min(self.comparison._row(seen, face)) < SAME]
            for seen, faces in self.alike.items()
        }
        self.face = {int(face.name): index for index, face in numbered}
        badges = dict(_traced(card.panels[-1].faces, drawn))
        assert badges.keys() == self.alike.keys()
        self.named = {seen: self.face.get(int(face.name)) for seen, face in badges.items() if face.name != "?"}
        self.marked = [seen for seen, face in badges.items() if face.is_marked]
        self.on_model = {int(piece["name"]) for piece in card.viewer.model["pieces"] if piece["marked"]}
        self.ways = loose_placements(self.solid.faces)
        self.as_named = [way for way in self.ways if all(way.faces[seen] == f for seen, f in self.named.items())]

    def is_numbered_rightly(self):
        return all(self.named[seen] in self.alike[seen] for seen in self.named)

    def has_opposites(self, pairs):
        truly = [pair for pair in combinations(sorted(self.face), 2) if self._are_opposite(*map(self.face.get, pair))]
        return sorted(map(tuple, pairs)) == truly

    def _marks(self, *numbers):
        return sorted(self.named[seen] for seen in self.marked) == sorted(self.face[number] for number in numbers)

    def _shared_vertices(self, faces):
        return set.intersection(*(set(self.solid.faces[face]) for face in faces))

    def _lies_at(self, seen, place):
        middles = {patch.face: _middle(patch.corners) for patch in self.drawn.patches}
        offset = middles.pop(seen) - np.mean(list(middles.values()))
        sight = self.view.sight
        sides = np.diff(sight.corners(seen))
        is_oblique_box = sight.camera.projection == "oblique" and len(self.solid.faces) == 6 and len(sides) == 3
        if is_oblique_box and (place == "front") != (abs(sides.real * sides.imag).max() < 1e-6):
            return False
        return all((offset / _DIRECTIONS[word]).real > 0 for word in place.split("_") if word in _DIRECTIONS)

    def faces_alike(self, faces):
        shown = sorted(self.named.values()) == sorted(self.face[number] for number in faces)
        return shown and not self.marked and not all(map(self.comparison.differs, self.as_named))

    faces_agree = faces_alike

    def unclear_face(self, place, a):
        return self._lies_at(*self.marked, place)

    def foreign_face(self, place):
        (seen,) = self.marked
        return not self.same[seen] and self._lies_at(seen, place)

    def unmatched_face(self, place):
        (seen,) = self.marked
        return all(self.comparison.gap(seen, way) > SAME for way in placements(self.solid)) and self._lies_at(
            seen, place
        )

    def opposite_faces(self, a, b):
        return self._marks(a, b) and self._are_opposite(self.face[a], self.face[b])

    def some_opposite(self, a, b):
        namings = (faces for faces in product(*self.same.values()) if len(set(faces)) == len(faces))
        always = all(any(self._are_opposite(*pair) for pair in combinations(faces, 2)) for faces in namings)
        return self.opposite_faces(a, b) and always

    def _are_opposite(self, first, second):
        return self.solid.normals[first] @ self.solid.normals[second] < -0.999

    def face_twice(self, a):
        return self._marks(a, a) and self._never_filled(self.marked)

    def faces_apart(self, a, b):
        return self._marks(a, b) and not any(
            all(way.faces[seen] == self.named[seen] for seen in self.marked) for way in self.ways
        )

    def _never_filled(self, slots):
        return not any(all(way.faces[seen] in self.same[seen] for seen in slots) for way in self.ways)

    def wrong_order(self, faces):
        on_net = [self.named[seen] for seen in self.marked]
        hands = [np.linalg.det(self.solid.normals[each]) for each in (self.marked, on_net)]
        meet = self._shared_vertices(self.marked) and self._shared_vertices(on_net)
        return self._marks(*faces) and meet and hands[0] * hands[1] < 0

    def no_such_corner(self):
        return self._shared_vertices(self.marked) and self._never_filled(self.marked)

    def no_placement(self):
        return self.comparison.is_wrong()

    def wrong_proportions(self, faces):
        return self._marks(*faces) and self.as_named and not set(self.as_named) & set(placements(self.solid))

    def pattern_differs(self, a):
        is_shown = self._marks(a) and self.on_model == {a}
        return is_shown and any(self.comparison.gap(*self.marked, way) > SAME for way in self.as_named)

    def _closest_turn(self, a):
        return min(self.comparison._turns(*self.marked, self.face[a]))

    def mirrored_pattern(self, a):
        """A symmetric pattern is mirrored by a turn too, which is the better word only where a face fits its turns."""
        if not self.pattern_differs(a):
            return False
        corners = self.solid.flat_faces[self.face[a]]
        return self._closest_turn(a) > SAME or np.ptp(abs(corners - np.roll(corners, 1))) > 1e-6

    def turned_pattern(self, a, b):
        edge = len(self._shared_vertices([self.face[a], self.face[b]])) == 2
        return self.pattern_differs(a) and edge and self.face[b] in self.named.values() and self._closest_turn(a) < 1


class SheetTruth:
    """The same for a blank figure that may be a net."""

    def __init__(self, plan, pieces, drawn, card):
        self.solid, self.is_decided = plan.body.solid, card.fits is not None
        self.names = {plan.body.kind, plan.body.kind.removeprefix("right_")}
        self.corners = {piece.face: piece.corners for piece in pieces}
        self.folds = bool(fold(net_graph(list(self.corners.values())), self.solid))
        traced = _traced(card.panels[0].faces, drawn)
        self.piece = {int(face.name): index for index, face in traced}
        self.marked = sorted(int(face.name) for _, face in traced if face.is_marked)
        self.panel = card.panels[0]

    def is_numbered_rightly(self):
        return not self.is_decided or len(set(self.piece.values())) == len(self.piece)

    def folds_into(self, solid):
        return self.folds and solid in self.names

    def no_such_outline(self, solid):
        return not self.folds and solid in self.names

    def figure_unread(self):
        return not self.is_decided

    figure_rough = figure_unread

    def uneven_seam(self, a, b):
        return self.marked == [a, b] and not self.folds

    def partly_read(self):
        return not self.is_decided and len(self.piece) < len(self.corners)

    def wrong_face_count(self, count, solid, needed):
        counted = count == len(self.corners) == len(self.piece) != needed
        return counted and solid in self.names and needed == len(self.solid.faces)

    wrong_square_count = wrong_face_count

    def faces_meet(self, faces, solid, corner):
        first, *others = (self.corners[self.piece[number]] for number in faces)
        meet = any(all(abs(other - point).min() < 1e-6 for other in others) for point in first)
        crowded = len(faces) > max(map(len, self.solid.corners))
        ((centre, radius),) = self.panel.rings
        marked = [np.array(face.corners) for face in self.panel.faces if face.is_marked]
        ringed = all(np.hypot(*(corners - centre).T).min() < radius for corners in marked)
        return meet and crowded and ringed and self.marked == sorted(faces) and solid in self.names

    four_squares_meet = faces_meet

    def faces_overlap(self, a, b):
        """In some way of rolling the solid over the figure that puts each piece on a face of its kind."""
        order, faces = list(self.corners), self.solid.faces
        net = net_graph(list(self.corners.values()))
        rolls = ({order[k]: face for k, (face, _) in roll(net, self.solid, start).items()} for start in across(faces))
        return self.marked == [a, b] and any(
            landed[self.piece[a]] == landed[self.piece[b]] and len(set(landed.values())) < len(faces)
            for landed in rolls
            if all(len(faces[face]) == len(self.corners[piece]) for piece, face in landed.items())
        )

    squares_overlap = faces_overlap
