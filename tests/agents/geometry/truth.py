"""Whether a reason is true of the solid that the generator drew. Nothing here is taken from the solver but its words.

Faces go by the generator's own indices. The numbers on a report's pictures are traced to them by where they lie.
"""

from random import Random

import numpy as np

from foldwise.evals.generators.habits import choose_manner
from foldwise.evals.generators.nets import plan as make_plan
from foldwise.evals.generators.printing import print_plan
from foldwise.evals.generators.proof import Comparison, View
from foldwise.graph.runs import solve
from foldwise.report.story import tell
from foldwise.schema.scene import REFERENCE
from foldwise.tools.geometry.folding import net_graph, roll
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


def check_card(plan, item, story, index):
    card, option = story.cards[index], plan.options[index]
    assert card.fits in (None, plan.faults[index] is None)
    if plan.reference is None:
        truth = SheetTruth(plan, option, item.readings[card.label], card)
    elif isinstance(option, View):
        numbered = next(panel for panel in story.panels if panel.faces)
        net = _traced(numbered.faces, item.readings[REFERENCE])
        truth = ViewTruth(option, plan.reference, net, item.readings[card.label], card)
    else:
        net = _traced(card.panels[0].faces, item.readings[card.label])
        truth = ViewTruth(plan.reference, option, net, item.readings[REFERENCE], card)
    assert getattr(truth, card.sentence.code)(**card.sentence.params), card.sentence


class ViewTruth:
    """One method for each reason. A face `seen` is the view's, and the others are the net's."""

    def __init__(self, view, net, numbered, drawn, card):
        self.view, self.solid, self.drawn = view, view.sight.solid, drawn
        self.comparison = Comparison(view, net.marks)
        self.alike = self.comparison._alike
        self.face = {int(face.name): index for index, face in numbered}
        badges = dict(_traced(card.panels[-1].faces, drawn))
        assert badges.keys() == self.alike.keys()
        self.named = {seen: self.face.get(int(face.name)) for seen, face in badges.items() if face.name != "?"}
        self.marked = [seen for seen, face in badges.items() if face.is_marked]
        assert all(self.named[seen] in self.alike[seen] for seen in self.named), "a face has another's number"
        self.ways = loose_placements(self.solid.faces)
        self.as_named = [way for way in self.ways if all(way.faces[seen] == f for seen, f in self.named.items())]

    def _marks(self, *numbers):
        return sorted(self.named[seen] for seen in self.marked) == sorted(self.face[number] for number in numbers)

    def _shared_vertices(self, faces):
        return set.intersection(*(set(self.solid.faces[face]) for face in faces))

    def _lies_at(self, seen, place):
        middles = {patch.face: _middle(patch.corners) for patch in self.drawn.patches}
        offset = middles.pop(seen) - np.mean(list(middles.values()))
        sight = self.view.sight
        sides = np.diff(sight.corners(seen))
        if sight.camera.projection == "oblique" and len(self.solid.faces) == 6 and len(sides) == 3:
            assert place == "front" or abs(sides.real * sides.imag).max() > 1e-6, "the front has another name"
        return all((offset / _DIRECTIONS[word]).real > 0 for word in place.split("_") if word in _DIRECTIONS)

    def faces_alike(self, faces):
        shown = sorted(self.named.values()) == sorted(self.face[number] for number in faces)
        return shown and not self.marked and not all(map(self.comparison.differs, self.as_named))

    faces_agree = faces_alike

    def unclear_face(self, place, a):
        return self._lies_at(*self.marked, place)

    def foreign_face(self, place):
        (seen,) = self.marked
        return not self.alike[seen] and self._lies_at(seen, place)

    def opposite_faces(self, a, b):
        return self._marks(a, b) and self.solid.normals[self.face[a]] @ self.solid.normals[self.face[b]] < -0.999

    def face_twice(self, a):
        return self._marks(a, a) and self._never_filled(self.marked)

    def faces_apart(self, a, b):
        return self._marks(a, b) and not any(
            all(way.faces[seen] == self.named[seen] for seen in self.marked) for way in self.ways
        )

    def _never_filled(self, slots):
        return not any(all(way.faces[seen] in self.alike[seen] for seen in slots) for way in self.ways)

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
        (seen,) = self.marked
        return self._marks(a) and any(self.comparison.gap(seen, way) > 0.1 for way in self.as_named)

    def _closest_turn(self, a):
        return min(self.comparison._turns(*self.marked, self.face[a]))

    def mirrored_pattern(self, a):
        return self.pattern_differs(a) and self._closest_turn(a) > 0.1

    def turned_pattern(self, a, b):
        edge = len(self._shared_vertices([self.face[a], self.face[b]])) == 2
        return self.pattern_differs(a) and edge and self.face[b] in self.named.values() and self._closest_turn(a) < 1


class SheetTruth:
    """The same for a blank figure that may be a net."""

    def __init__(self, plan, pieces, drawn, card):
        self.kind, self.solid, self.fits = plan.body.kind, plan.body.solid, card.fits
        self.corners = {piece.face: piece.corners for piece in pieces}
        traced = _traced(card.panels[0].faces, drawn)
        self.piece = {int(face.name): index for index, face in traced}
        self.marked = sorted(int(face.name) for _, face in traced if face.is_marked)
        self.panel = card.panels[0]

    def folds_into(self, solid):
        return self.fits and solid == self.kind

    def no_such_outline(self, solid):
        return not self.fits and solid == self.kind

    def figure_unread(self):
        return self.fits is None

    figure_rough = figure_unread

    def wrong_square_count(self, count):
        return count == len(self.corners) == len(self.piece) != len(self.solid.faces)

    def wrong_face_count(self, count, solid, needed):
        return self.wrong_square_count(count) and (solid, needed) == (self.kind, len(self.solid.faces))

    def faces_meet(self, faces, **_):
        first, *others = (self.corners[self.piece[number]] for number in faces)
        meet = any(all(abs(other - point).min() < 1e-6 for other in others) for point in first)
        crowded = len(faces) > max(map(len, self.solid.corners))
        return meet and crowded and self.marked == sorted(faces) and len(self.panel.rings) == 1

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
