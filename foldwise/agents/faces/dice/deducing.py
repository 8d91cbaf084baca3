"""The value that a question asks for, on every die that agrees with the views and with what is stated."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from foldwise.agents.faces.dice.asking import STANDARD_TOTAL, Asked
from foldwise.agents.faces.dice.naming import MARK, USUAL_LABELS, Views, unmarked
from foldwise.schema.reason import Reason
from foldwise.tools.geometry.dice import OPPOSITE, SIDES, UNSEEN, Die, dice_showing, landings

Answer = tuple[str, ...]


@dataclass
class Deduction:
    views: Views
    dice: list[Die] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    """Likeliest first."""
    conventions: list[Reason] = field(default_factory=list)
    is_mirrored: bool = False
    """Whether the views agree only if the order round a corner is ignored."""
    doubt: Reason | None = None


def deduce(views: Views, sides: list[dict[str, int]], asked: Asked, *, mirrored: bool = False) -> Deduction:
    """`sides` says for each view which face is its top, its front and so on."""
    found = Deduction(views, is_mirrored=mirrored)
    known = unmarked(views)
    seen = {name for view in known for name in view.values()}
    for labels in _label_sets(seen, asked, found):
        found.dice += [die for die in dice_showing(known, labels, mirrored) if _obeys(die, asked)]
    # Where the views leave it open, a setter most likely had a standard die in mind.
    found.dice.sort(key=lambda die: _totals(die) != {STANDARD_TOTAL})
    answers = (_combined(values, asked.operator) for die in found.dice for values in _values(die, views, sides, asked))
    found.answers = sorted(dict.fromkeys(answers), key=lambda answer: UNSEEN in answer)
    is_handed = asked.relation == "marked" or len(asked.posed) > 1
    if mirrored and (is_handed or len(seen | set(asked.labels)) < 6):
        found.doubt = Reason("dice_order_clashes")
    elif asked.relation == "side" and len(views) > 1 and asked.view is None and not (asked.posed or asked.operator):
        found.doubt = None if asked.choices else Reason("dice_which_view")
    return found


def _is_number(name: str) -> bool:
    return re.fullmatch(r"-?\d{1,9}", name) is not None


def _sort(name: str) -> str:
    return "number" if _is_number(name) else "letter" if len(name) == 1 and name.isascii() else "word"


def _label_sets(seen: set[str], asked: Asked, found: Deduction) -> list[list[str]]:
    """The names that the die has, as far as they are known. Only consecutive numbers leave a choice."""
    spoken = {*asked.faces, *asked.posed.values(), *(name for pair in asked.pairs for name in pair)}
    named = seen | spoken
    if asked.labels:
        return [asked.labels] if named <= set(asked.labels) else []
    found.conventions.append(Reason("dice_all_differ"))
    if not set(map(_sort, spoken)) <= set(map(_sort, seen)):
        return []
    if asked.consecutive:
        numbers = [int(name) for name in named if _is_number(name)]
        starts = range(max(numbers) - 5, min(numbers) + 1) if numbers else range(0)
        return [[str(start + k) for k in range(6)] for start in starts]
    if len(named) >= 6:
        return [sorted(named)]
    spelt = (asked.spell(text) or () for text in asked.choices.values() if not asked.operator)
    offered = {name for names in spelt for name in names if _sort(name) in set(map(_sort, seen))}
    for usual in USUAL_LABELS:
        if named | offered <= set(usual) and asked.total in (None, STANDARD_TOTAL):
            found.conventions.append(
                Reason("dice_usual_labels", first=asked.shown(usual[0]), last=asked.shown(usual[-1]))
            )
            return [list(usual)]
    if len(named) == 5 and (run := _gapped_run(named)) and offered <= set(run):
        found.conventions.append(Reason("dice_usual_labels", first=asked.shown(run[0]), last=asked.shown(run[-1])))
        return [run]
    if asked.total and all(map(_is_number, named)):
        return [sorted(named | {str(asked.total - int(name)) for name in named})]
    if len(named) == 5 and len(offered - named) == 1 and not asked.goal.none_label:
        found.conventions.append(Reason("dice_sixth_offered", name=asked.shown(min(offered - named))))
        return [sorted(named | offered)]
    return [sorted(named)]


def _gapped_run(names: set[str]) -> list[str]:
    """Six letters in a row, such as P to U, if these have both its ends."""
    codes = [ord(name) for name in names if _sort(name) == "letter"]
    is_run = len(codes) == len(names) and max(codes) - min(codes) == 5
    return list(map(chr, range(min(codes), max(codes) + 1))) if is_run else []


def _totals(die: Die) -> set[int | None]:
    return {int(a) + int(b) if _is_number(a) and _is_number(b) else None for a, b in die.pairs}


def _obeys(die: Die, asked: Asked) -> bool:
    if asked.total or asked.equal_totals:
        totals = _totals(die) - {None}
        if len(totals) != 1 or (asked.total and totals != {asked.total}):
            return False
    return all(die.opposite(a) == b for a, b in asked.pairs)


def _values(die: Die, views: Views, sides: list[dict[str, int]], asked: Asked) -> Iterator[list[str]]:
    """Nothing if the question makes no sense of this die."""
    places = range(len(views)) if asked.view is None else range(len(views))[asked.view :][:1]

    def on(view: int, face: int) -> str:
        return die.names[die.landings[view][face]]

    if asked.relation == "opposite":
        yield [die.opposite(name) for name in asked.faces]
    elif asked.relation == "adjacent":
        face = die.names.index(asked.faces[0])
        yield sorted(name for k, name in enumerate(die.names) if k not in (face, OPPOSITE[face]))
    elif asked.relation == "whole":
        yield list(die.names)
    elif asked.posed:
        for landing in landings():
            if all(die.names[landing[SIDES[side]]] == name for side, name in asked.posed.items()):
                yield [die.names[landing[SIDES[asked.side]]]]
    elif asked.relation == "marked":
        if len(marked := [on(k, face) for k in places for face, name in views[k].items() if name == MARK]) == 1:
            yield marked
    elif asked.relation == "hidden":
        if len(places) == 1 or (places and asked.operator):
            yield sorted(on(k, face) for k in places for face in range(6) if face not in views[k])
    elif places and all(asked.side in sides[k] for k in places):
        yield [on(k, sides[k][asked.side]) for k in places]


def _combined(values: list[str], operator: str) -> Answer:
    if not operator:
        return tuple(values)
    if len(values) < 2 or not all(map(_is_number, values)):
        return (UNSEEN,)
    first, *rest = map(int, values)
    return (str({"+": first + sum(rest), "-": first - sum(rest), "×": first * math.prod(rest)}[operator]),)
