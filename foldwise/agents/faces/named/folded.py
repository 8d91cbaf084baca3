"""One reading of a net, folded up: how its faces lie, what they are worth, and the steps that say so."""

from fractions import Fraction
from itertools import permutations

import numpy as np
from propcache import cached_property

from foldwise.agents.faces.named.algebra import Equations, Linear, Undetermined, evaluate
from foldwise.agents.faces.named.asks import Ask
from foldwise.agents.faces.named.names import Faces, meant, pictured, title
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.catalogue import solid_of
from foldwise.tools.geometry.mesh import adjacent


class Unanswerable(Exception):
    def __init__(self, reason: Reason, *, is_ruled_out: bool = False) -> None:
        """A reading `is_ruled_out` if it contradicts the question."""
        self.reason, self.is_ruled_out = reason, is_ruled_out


class Folded:
    def __init__(self, net: Reading, faces: Faces, ask: Ask) -> None:
        self.net, self.solid, self.faces, self.ask = net, solid_of(net), faces, ask
        self.working: list[str] = []
        self.doubts: list[str] = []

    def say(self, code: str, **facts: object) -> None:
        if (step := Reason(code, facts)) not in self.working:
            self.working.append(step)

    def title(self, face: int) -> str:
        return title(face, self.faces)

    def titles(self, faces: list[int]) -> list[str]:
        return [self.title(face) for face in faces]

    def find(self, name: str) -> int:
        found = meant(name, self.faces, self.ask)
        if not found and (found := pictured(name, self.faces)):
            self.say("faces_only_picture", name=name, face=self.title(found[0]))
        if not found:
            raise Unanswerable(Reason("faces_not_found", name=name), is_ruled_out=True)
        if len(found) > 1:
            self.doubts.append(Reason("faces_twice", name=name))
        return found[0]

    @property
    def is_box(self) -> bool:
        return [len(face) for face in self.solid.faces] == [4] * 6

    def neighbours(self, face: int) -> list[int]:
        pairs = adjacent(self.solid.faces)
        return [other for other in self.faces if (min(face, other), max(face, other)) in pairs]

    def across_from(self, face: int) -> int | None:
        """It may be an open box's missing lid. A box that is drawn roughly has no parallel faces, and needs none."""
        if self.is_box:
            touching = {each for pair in adjacent(self.solid.faces) if face in pair for each in pair}
            return next(other for other in range(6) if other not in touching)
        parallel = [sum(pair) - face for pair in self.solid.opposite if face in pair]
        return parallel[0] if len(parallel) == 1 else None

    def opposite(self, face: int) -> int:
        if (other := self.across_from(face)) is None or other not in self.faces:
            raise Unanswerable(Reason("faces_none_opposite", name=self.title(face)))
        if Reason("faces_opposite", a=self.title(other), b=self.title(face)) not in self.working:
            self.say("faces_opposite", a=self.title(face), b=self.title(other))
        return other

    def pairs(self) -> list[tuple[int, int]]:
        order = list(self.faces)
        found = [(a, b) for k, a in enumerate(order) for b in order[k:] if self.across_from(a) == b]
        if not found:
            raise Unanswerable(Reason("faces_none_opposite", name=self.title(order[0])))
        return [(a, self.opposite(a)) for a, _ in found]

    def stances(self) -> list[dict[str, int]]:
        """Each way to hold a box that the question allows, as the face in each place."""
        if not self.is_box:
            raise Unanswerable(Reason("faces_no_box"))
        held = [(self.find(name), place) for name, place in self.ask.stance]
        lids = [face for face in range(6) if face not in self.faces]
        wanted = held or [(lid, "top") for lid in lids]
        drawn = sum(polygons.area(polygons.to_complex(patch.corners)) for patch in self.net.patches)
        normals, hand = self.solid.normals, 1 if (drawn > 0) != self.ask.is_inside else -1
        found = []
        for top, front in permutations(range(6), 2):
            if front != self.across_from(top):
                right = int((hand * normals @ np.cross(normals[top], normals[front])).argmax())
                stance = {"top": top, "front": front, "right": right}
                for place, other in (("top", "bottom"), ("front", "back"), ("right", "left")):
                    stance[other] = self.across_from(stance[place]) or 0
                found += [stance] * all(stance[place] == face for face, place in wanted)
        if not found:
            raise Unanswerable(Reason("faces_cannot_stand"), is_ruled_out=True)
        # An open box stands on its base, unless the question holds it another way.
        return [stance for stance in found if stance["top"] in lids and len(held) == 1] or found

    def _term(self, face: int) -> Linear:
        shown = self.faces[face]
        if shown.sort in ("number", "pips", "letter", "expression"):
            try:
                return evaluate(shown.name)
            except (Undetermined, ValueError):
                pass
        return Linear.unknown(f"face {face}")

    @cached_property
    def equations(self) -> Equations:
        """What the rule on opposite faces says."""
        ask, equations = self.ask, Equations()
        if not ask.rule:
            return equations
        total = Linear.unknown("total") if ask.total is None else evaluate(ask.total)
        pending, holds = [(self._term(a), self._term(b)) for a, b in self.pairs()], True
        for _ in range(len(pending)):
            waiting = []
            for a, b in ((equations.reduced(a), equations.reduced(b)) for a, b in pending):
                if ask.rule == "product" and a.factors and b.factors:
                    waiting.append((a, b))
                elif ask.rule == "equal":
                    holds &= equations.require(a, b)
                else:
                    holds &= equations.require(a + b if ask.rule == "sum" else a * b, total)
            pending = waiting
        if not holds:
            raise Unanswerable(Reason("faces_rule_broken"), is_ruled_out=True)
        self._say_rule(equations, equations.reduced(total))
        return equations

    def _say_rule(self, equations: Equations, total: Linear) -> None:
        if self.ask.rule == "equal":
            self.say("faces_rule_equal")
        elif total.factors:
            self.say(f"faces_rule_same_{self.ask.rule}")
        else:
            self.say(f"faces_rule_{self.ask.rule}", total=str(total.value))
        for face in self.faces:
            if self._term(face).factors and not (value := equations.reduced(self._term(face))).factors:
                self.say("faces_worth", face=self.title(face), value=str(value.value))

    def number(self, face: int) -> Fraction:
        try:
            return self.equations.reduced(self._term(face)).value
        except Undetermined:
            if self.ask.rule:
                raise Unanswerable(Reason("faces_undetermined", name=self.title(face))) from None
            is_unread = self.faces[face].sort == "picture"
            raise Unanswerable(Reason("faces_no_number", name=self.title(face)), is_ruled_out=not is_unread) from None
