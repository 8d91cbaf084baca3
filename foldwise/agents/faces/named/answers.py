"""The answer to each kind of question, and whether it holds however the faces read."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction

from foldwise.agents.faces.named.algebra import Linear, Undetermined, evaluate
from foldwise.agents.faces.named.asks import Ask
from foldwise.agents.faces.named.folded import Folded, Unanswerable
from foldwise.agents.faces.named.names import Faces, meant, spellings
from foldwise.schema.reason import Reason, together
from foldwise.schema.scene import Reading
from foldwise.schema.value import Value

Answers = list[list[str]]
"""As `Value.possible`."""


@dataclass
class Outcome:
    value: Value | None = None
    cause: str | None = None
    doubt: str | None = None
    faces: list[int] = field(default_factory=list)
    """Those that the answer names, if it names faces."""


def answer(net: Reading, readings: list[Faces], ask: Ask, *, by_picture: bool = False) -> Outcome:
    """Under the best reading that the question allows. `by_picture` says that the answer needs no name."""
    found: list[Outcome] = []
    failures: list[Unanswerable] = []
    for faces in readings:
        try:
            found.append(_answer(_Asked(net, faces, ask), by_picture))
        except Unanswerable as failure:
            failures.append(failure)
    if not found:
        return Outcome(cause=failures[0].reason)
    best = found[0]
    # Whether a lone x is a capital changes nothing.
    written = [face.name.casefold() for face in readings[0].values() if face.sort == "letter"]
    spell = str.casefold if len(set(written)) == len(written) else str

    def said(outcome: Outcome) -> object:
        return outcome.faces if by_picture else [list(map(spell, values)) for values in _values(outcome)]

    rivals = [each for each in found if said(each) != said(best)]
    if rivals or not all(failure.is_ruled_out for failure in failures):
        unsure = [list(dict.fromkeys(faces[k].name or "?" for faces in readings)) for k in readings[0]]
        shown = [" / ".join(names) for names in unsure if len(names) > 1] or ["?"]
        best.doubt = together(best.doubt, Reason("faces_unsure", readings=shown))
    if best.value:
        best.value.possible += [values for each in rivals for values in _values(each) if values not in _values(best)]
    return best


def _values(outcome: Outcome) -> Answers:
    return outcome.value.possible if outcome.value else []


class _Asked(Folded):
    def __init__(self, net: Reading, faces: Faces, ask: Ask) -> None:
        super().__init__(net, faces, ask)
        self.named: list[int] = []

    def given(self) -> list[int]:
        return [self.find(name) for name in self.ask.faces]

    def answer_with(self, faces: list[int]) -> list[str]:
        """Their names, or what they come to."""
        if self.ask.operation:
            return [str(self.combined(faces))]
        self.named += faces
        return [self._name(face) for face in faces]

    def _name(self, face: int) -> str:
        shown, wants = self.faces[face], self.ask.wants
        if self.ask.rule and not wants and shown.sort not in ("number", "pips"):
            self.named.clear()
            return str(self.number(face))
        if wants == "colour":
            colours = [colour for colour, letter in self.ask.legend.items() if letter == shown.name.casefold()]
            is_painted = any(each.ground != "white" for each in self.faces.values())
            if colours or is_painted or shown.sort == "symbol":
                return colours[0] if colours else shown.ground if is_painted else shown.ink
            self.doubts += [Reason("faces_no_colour")] * (shown.sort not in ("word", "chinese"))
        self.doubts += [Reason("faces_asks_more")] * (wants == "shape" and shown.sort not in ("symbol", "picture"))
        return str(self.title(face))

    def combined(self, faces: list[int]) -> Fraction:
        numbers, operation = [self.number(face) for face in faces], self.ask.operation
        if len(faces) < 2 or (operation == "difference" and len(faces) > 2):
            raise Unanswerable(Reason("faces_asks_more"))
        if operation == "difference":
            result = abs(numbers[0] - numbers[1])
            if numbers[0] < numbers[1] and self.ask.kind != "pairs" and not self.ask.is_unsigned:
                self.doubts.append(Reason("faces_signed_difference"))
        else:
            result = Fraction(sum(numbers) if operation == "sum" else math.prod(numbers))
        self.say(f"faces_{operation}", faces=self.titles(faces), value=str(result))
        return result


def _answer(net: _Asked, by_picture: bool) -> Outcome:
    ask = net.ask
    _check_givens(net)
    possible = KINDS[ask.kind](net)
    if not by_picture and any(net.faces[face].sort == "picture" for face in net.named):
        net.doubts.append(Reason("faces_unnamed"))
    is_set = ask.kind in ("adjacent", "apart", "pairs", "corners", "which_pair")
    any_one = is_set and not ask.operation
    value = Value(possible=possible, any_one=any_one, ordered=not is_set, working=net.working)
    return Outcome(value, doubt=together(*net.doubts), faces=net.named)


def _check_givens(net: _Asked) -> None:
    ask = net.ask
    if ask.rule:
        net.equations  # noqa: B018 (a rule that the faces break must be noticed, whatever is asked)
    for a, b in ask.opposites:
        if net.across_from(net.find(a)) != net.find(b):
            raise Unanswerable(Reason("faces_rule_broken"), is_ruled_out=True)
    # Where some are left blank, the list says what they could be.
    is_full = all(face.sort != "blank" for face in net.faces.values()) and not (ask.rule and ask.kind != "expression")
    if missing := [name for name in ask.listed if is_full and not meant(name, net.faces, ask)]:
        net.doubts.append(Reason("faces_not_found", name=missing[0]))
    count, whole = len(net.faces), len(net.solid.faces)
    # What is opposite holds with a face or without it. But a cube has six, so something hides part of its net.
    may_lack = ask.kind in ("opposite", "with_opposite") and not ask.names_cube
    if ask.count not in (None, count) or (ask.is_open and count == whole):
        net.doubts.append(Reason("faces_miscounted", count=count))
    elif count < whole and not (ask.is_open or ask.count or may_lack):
        net.doubts.append(Reason("faces_one_missing", count=count))


def _opposite(net: _Asked) -> Answers:
    return [net.answer_with([net.opposite(face) for face in net.given()])]


def _with_opposite(net: _Asked) -> Answers:
    return [[str(net.combined([face, net.opposite(face)])) for face in net.given()]]


def _adjacent(net: _Asked) -> Answers:
    """With several given, those that touch them all."""
    given = net.given()
    for face in given:
        net.say("faces_adjacent", face=net.title(face), faces=net.titles(net.neighbours(face)))
    is_wanted = net.ask.kind == "adjacent"
    others = [face for face in net.faces if face not in given]
    found = [face for face in others if all((face in net.neighbours(each)) == is_wanted for each in given)]
    if not found:
        raise Unanswerable(Reason("faces_no_such_face"))
    net.doubts += [Reason("faces_asks_more")] * (len(given) > 1 and bool(net.ask.operation or not is_wanted))
    return [net.answer_with(found)]


def _whether(net: _Asked) -> Answers:
    a, b, *more = net.given()
    net.doubts += [Reason("faces_asks_more")] * len(more)
    if net.across_from(a) in net.faces:
        net.opposite(a)
    net.say("faces_adjacent", face=net.title(a), faces=net.titles(net.neighbours(a)))
    holds = b in net.neighbours(a) if net.ask.kind == "whether_adjacent" else b == net.across_from(a)
    return [["yes" if holds else "no"]]


def pair_name(names: list[str]) -> str:
    return " and ".join(sorted(map(str, names), key=str.casefold))


def _which_pair(net: _Asked) -> Answers:
    net.doubts += [Reason("faces_unnamed")] * any(face.sort == "picture" for face in net.faces.values())
    return [[pair_name(net.titles(list(pair))) for pair in net.pairs()]]


def _groups(net: _Asked) -> Answers:
    """What each pair of opposite faces comes to, or the faces at each corner."""
    ask = net.ask
    groups = [list(pair) for pair in net.pairs()] if ask.kind == "pairs" else net.solid.corners
    groups = [group for group in groups if set(group) <= set(net.faces)]
    results = list(map(net.combined, groups))
    if not ask.extreme:
        net.doubts += [Reason("faces_asks_more")] * (ask.kind == "corners")
        return [[str(result) for result in (results if len(set(results)) > 1 else results[:1])]]
    result = max(results) if ask.extreme == "largest" else min(results)
    net.say(f"faces_{ask.extreme}", value=str(result))
    if not ask.by_faces:
        return [[str(result)]]
    best, *tied = [group for group, each in zip(groups, results, strict=True) if each == result]
    net.doubts += [Reason("faces_tied")] * bool(tied)
    net.named += best
    return [list(map(str, net.titles(best)))]


def _held(net: _Asked, places: list[str]) -> list[dict[str, int]]:
    stances = net.stances()
    if not net.ask.stance:
        net.say("faces_base", face=net.title(stances[0]["bottom"]))
    for name, place in net.ask.stance:
        net.say("faces_held", face=net.title(net.find(name)), place=Reason(f"faces_at_{place}"))
    if len(net.ask.stance) > 1:
        net.say("faces_printed_inside" if net.ask.is_inside else "faces_printed_outside")
    for place in places if net.ask.stance else ():
        if len(there := {stance[place] for stance in stances}) == 1 and there <= set(net.faces):
            net.say("faces_lands", face=net.title(there.pop()), place=Reason(f"faces_at_{place}"))
    return stances


def _place(net: _Asked) -> Answers:
    ways = dict.fromkeys(tuple(each[place] for place in net.ask.faces) for each in _held(net, net.ask.faces))
    if any(face not in net.faces for way in ways for face in way):
        raise Unanswerable(Reason("faces_no_such_face"))
    return [net.answer_with(list(way)) for way in ways]


def _where(net: _Asked) -> Answers:
    given = net.given()
    ways = dict.fromkeys(tuple({k: at for at, k in each.items()}[face] for face in given) for each in net.stances())
    _held(net, list(next(iter(ways))))
    return [list(way) for way in ways]


def _value_of(net: _Asked) -> Answers:
    return [[str(net.number(face)) for face in net.given()]]


def _expression(net: _Asked) -> Answers:
    ask, spelt, values = net.ask, dict[str, str](), []
    printed = {letter for face in net.faces.values() if face.sort in ("letter", "expression") for letter in face.name}
    for letter, name in ask.defined.items():
        spelt[letter] = f"defined {letter}"
        net.equations.require(Linear.unknown(spelt[letter]), Linear(net.number(net.opposite(net.find(name)))))
    for letter in sorted(set(re.findall("[a-z]", " ".join(ask.faces))) - set(spelt)):
        there = [each for each in spellings(letter, ask.stem) if each in printed]
        there = there or [each for each in (letter, letter.upper()) if each in printed]
        if not there:
            raise Unanswerable(Reason("faces_not_found", name=letter), is_ruled_out=True)
        net.doubts += [Reason("faces_twice", name=letter)] * (len(there) > 1)
        spelt[letter] = there[0]
    for term in ask.faces:
        try:
            values.append(str(evaluate(term, net.equations, spelt).value))
        except Undetermined:
            raise Unanswerable(Reason("faces_undetermined", name=term)) from None
        except ValueError:
            raise Unanswerable(Reason("faces_no_expression", name=term)) from None
        if len(term) > 1:
            net.say("faces_comes_to", name=term, value=values[-1])
    return [values]


KINDS: dict[str, Callable[[_Asked], Answers]] = {
    "opposite": _opposite,
    "with_opposite": _with_opposite,
    "adjacent": _adjacent,
    "apart": _adjacent,
    "whether_opposite": _whether,
    "whether_adjacent": _whether,
    "which_pair": _which_pair,
    "pairs": _groups,
    "corners": _groups,
    "place": _place,
    "where": _where,
    "value_of": _value_of,
    "expression": _expression,
}
