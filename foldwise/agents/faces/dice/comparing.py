"""Which views can be of one die: by the names on their faces, or else by their patterns and how those point."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import combinations

from foldwise.agents.faces.dice.asking import Asked
from foldwise.agents.faces.dice.blots import is_out_of_place, lone_patterns, unknown_in_turn
from foldwise.agents.faces.dice.likeness import Join, Likeness, Seen, by_names
from foldwise.agents.faces.dice.naming import Named, Views, bears_names, read_names
from foldwise.agents.faces.dice.parameters import LIKENESS
from foldwise.agents.faces.dice.patterns import by_patterns, rectified
from foldwise.agents.faces.dice.seeing import faces_of
from foldwise.schema.candidate import ACCEPT, REJECT, Finding, Standing
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Figure
from foldwise.tools.geometry.dice import dice_showing
from foldwise.tools.vision.matching.rectified import RectifiedFace


@dataclass
class Comparison:
    costs: list[float]
    """For each option, or for all the views together if there is none."""
    views: Views
    notes: list[Reason] = field(default_factory=list)
    doubts: list[Reason] = field(default_factory=list)
    sorts: set[str] | None = None
    """Of the names, unless the patterns were only numbered."""

    @property
    def fits(self) -> list[bool]:
        return [cost < REJECT for cost in self.costs]

    def answers(self, asked: Asked) -> bool:
        count = self.fits.count(asked.goal.polarity == "can")
        return count == asked.goal.count or asked.kind == "whether" or (asked.goal.count is None and count > 0)


def finding(label: str, cost: float, fits: str, misfits: str) -> Finding:
    status: Standing = "confirmed" if cost <= ACCEPT else "refuted" if cost >= REJECT else "open"
    evidence = {"confirmed": fits, "refuted": misfits, "open": Reason("dice_unclear")}[status]
    return Finding(option=label, status=status, cost=round(cost, 3), evidence=evidence)


def compare_views(givens: list[Figure], options: list[Figure], asked: Asked) -> Comparison:
    figures = givens + options
    named = read_names(figures, asked) if bears_names(figures[0]) else None
    by_name = _by_names(named, len(givens), asked) if named and _are_names(named, figures) else None
    if by_name and not by_name.doubts and (by_name.answers(asked) or by_name.sorts != {"pips"}):
        return by_name
    likeness = by_patterns(faces := rectified(figures))
    if named and named.is_clear and len(named.readings) == 1 and named.sorts <= {"number", "letter", "pips"}:
        likeness = likeness.told_apart(by_names(named.readings[0]))
    likeness = likeness.unturned if asked.ignores_turns else likeness
    strict, loose = (_compared(each, len(givens), asked) for each in (likeness, likeness.unturned))
    if _fits_by_a_sliver(strict, len(givens), faces):
        strict.doubts.append(Reason("dice_rough"))
    lone = lone_patterns(likeness, faces)
    if _rests_on(lone, likeness, strict, len(givens), asked) or _has_blot(lone, faces, figures, named, asked):
        strict.doubts.append(Reason("dice_blotted"))
    if asked.labels:
        strict.doubts.append(Reason("dice_rule_unused"))
    if by_name and loose.fits == by_name.fits and not loose.doubts:
        # The patterns themselves settle a doubt about their names.
        by_name.doubts = [doubt for doubt in by_name.doubts if doubt.code != "dice_names_unsure"]
    if by_name and (by_name.answers(asked) or by_name.sorts != {"pips"} or not strict.answers(asked)):
        return by_name
    if strict.answers(asked):
        return strict
    if loose.answers(asked):
        hedged = strict if asked.goal.none_label and not any(strict.fits) else loose
        hedged.doubts.append(Reason("dice_turns_unclear"))
        return hedged
    return strict


def _rests_on(lone: list[Seen], likeness: Likeness, found: Comparison, given: int, asked: Asked) -> bool:
    """Whether the answer needs a pattern that nothing bears out.

    A blot on an option sways that option alone. The number of fits shows that up, unless any number would do.
    """
    is_counted = asked.goal.count is not None and found.answers(asked)
    lone = [seen for seen in lone if given < len(found.views) and (seen[0] < given or not is_counted)]
    return any(_compared(each, given, asked).fits != found.fits for each in unknown_in_turn(likeness, lone))


def _has_blot(
    lone: list[Seen], faces: dict[Seen, RectifiedFace], figures: list[Figure], named: Named | None, asked: Asked
) -> bool:
    # A blot on the first view hides that the others bear names.
    if lone and not named and bears_names(figures[-1]):
        named = read_names(figures, asked)
    return any(is_out_of_place(seen, lone, faces, named) for seen in lone)


def _fits_by_a_sliver(found: Comparison, given: int, faces: dict[Seen, RectifiedFace]) -> bool:
    """A face that was misread matches nothing, and so passes for one that the given views do not show."""
    known = {name for view in found.views[:given] for name in view.values()}
    fitting = [k for k, fits in enumerate(found.fits, given) if fits and 0 < given < len(found.views)]
    new = (faces[k, face] for k in fitting for face, name in found.views[k].items() if name not in known)
    return any(face.room < LIKENESS.blurred and not face.marks.plain for face in new)


def _are_names(named: Named, figures: list[Figure]) -> bool:
    """Print that always stands upright, pips and colours. Anything else may point some way, or have a look-alike."""
    if not named.is_clear or len(named.sorts - {"blank"}) != 1 or named.sorts & {"symbol", "expression"}:
        return False
    if any(guess.turn for guess in named.guesses) or len(set(named.readings[0][0].values())) < 3:
        return False
    symbols = [face.symbol for face in rectified(figures).values()] if "pips" in named.sorts else []
    return all(symbol is None or abs(symbol.place) < LIKENESS.off_centre for symbol in symbols)


def _by_names(named: Named, given: int, asked: Asked) -> Comparison:
    best, *others = [_compared(by_names(views), given, asked) for views in named.readings]
    asked = replace(asked, is_lower=named.is_lower)
    best.views = [{face: asked.shown(name) for face, name in view.items()} for view in named.readings[0]]
    best.sorts = named.sorts
    best.notes += [Reason("dice_turns_ignored")] * ("colour" not in named.sorts)
    if any(other.fits != best.fits and not other.doubts for other in others):
        best.doubts.append(Reason("dice_names_unsure"))
    # A seventh name needs a seventh face, which the joining has ruled out already.
    if asked.labels and not {name for view in named.readings[0] for name in view.values()} <= set(asked.labels):
        best.doubts.append(Reason("dice_rule_unused"))
    return best


def _compared(likeness: Likeness, given: int, asked: Asked) -> Comparison:
    views = likeness.numbered()
    found, options = Comparison([], views, [Reason("dice_all_differ")]), range(given, len(views))
    if asked.kind == "whether":
        found.costs = [likeness.joined(range(given))[0].cost]
    elif asked.kind == "twins":
        pairs = {pair: likeness.joined(pair)[0].cost for pair in combinations(options, 2)}
        found.costs = [min(cost for pair, cost in pairs.items() if k in pair) for k in options]
    elif asked.kind == "odd":
        whole = likeness.joined(options)[0].cost
        rests = [likeness.joined([other for other in options if other != k])[0].cost for k in options]
        found.costs = [whole if rest < REJECT else min(rests) for rest in rests]
    else:
        known = likeness.joined(range(given))
        if known[0].cost > ACCEPT:
            found.doubts.append(Reason("dice_givens_clash"))
            known = [Join(0, join.placed) for join in known]
        for k in options:
            found.costs.append(min(_cost(likeness, join) for join in likeness.joined([k], known)))
    return found


def _cost(likeness: Likeness, join: Join) -> float:
    faces = [face for _, face, _ in likeness.landed(join)]
    new = len(set(faces[-3:]) - set(faces[:-3]))
    return join.cost if join.cost > ACCEPT else min(max(join.cost, LIKENESS.per_new_face * new), ACCEPT)


def findings_of(found: Comparison, options: dict[str, Figure], asked: Asked) -> Iterator[Finding]:
    given = len(found.views) - len(options)
    for (label, figure), view, cost in zip(options.items(), found.views[given:], found.costs, strict=True):
        faces = [view[face] for face in faces_of(figure)]
        if given:
            yield finding(label, cost, Reason("dice_fits", faces=faces), _misfit(found.views[:given], view, faces))
        else:
            yield finding(label, cost, Reason(f"dice_{asked.kind}_fits"), Reason(f"dice_{asked.kind}_misfits"))


def _misfit(givens: Views, view: dict[int, str], faces: list[str]) -> Reason:
    if dice_showing([*givens, view]):
        return Reason("dice_turned", faces=faces)
    dice = dice_showing(givens, set(faces))
    for a, b in combinations(faces, 2):
        if dice and all(die.opposite(a) == b for die in dice):
            return Reason("dice_never_beside", a=a, b=b)
    return Reason("dice_wrong_order" if dice_showing([*givens, view], mirrored=True) else "dice_misfits", faces=faces)
