"""Questions whose answer is a name or a number: the answer under every reading of the print, and how it follows."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from foldwise.agents.faces.dice.asking import Asked
from foldwise.agents.faces.dice.deducing import Deduction, deduce
from foldwise.agents.faces.dice.likeness import by_names
from foldwise.agents.faces.dice.naming import MARK, Named, Views, read_names, unmarked
from foldwise.agents.faces.dice.parameters import NAMES
from foldwise.agents.faces.dice.patterns import by_patterns, rectified
from foldwise.agents.faces.dice.seeing import faces_of, givens_of, outlines_of
from foldwise.schema.candidate import REJECT
from foldwise.schema.case import Case
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Figure, Scene
from foldwise.schema.value import Value
from foldwise.tools.geometry.dice import UNSEEN, agreed, dice_showing, sides_in


def perceive(case: Case, scene: Scene, asked: Asked) -> None:
    named = read_names(figures := givens_of(scene), asked)
    # JSON has only text for keys.
    case.work["readings"] = [[list(view.items()) for view in views] for views in named.readings]
    case.work |= {"pips": "pips" in named.sorts, "is_lower": named.is_lower}
    is_colourless = asked.of_colour and not (asked.legend or named.sorts & {"colour", "word", "chinese"})
    unread = Reason("dice_need_ocr" if named.needs_ocr else "dice_names_unread")
    is_clear = named.is_clear and not is_colourless and ("symbol" not in named.sorts or _look_alike(named, figures))
    case.work["unread"] = None if is_clear else unread.code


def _look_alike(named: Named, figures: list[Figure]) -> bool:
    """Whether symbols with one name are one symbol: + and × are both crosses."""
    namesakes = by_names(named.readings[0]).identity == 0
    return bool((by_patterns(rectified(figures)).identity[namesakes] < REJECT).all())


def derive(case: Case, scene: Scene, asked: Asked) -> None:
    figures, asked = givens_of(scene), replace(asked, is_lower=case.work["is_lower"])
    sides = [sides_in(outlines_of(figure)) for figure in figures]
    best, *others = [[dict(view) for view in views] for views in case.work["readings"]]
    unread = Reason(code) if (code := case.work["unread"]) else None
    others = [views for views in others if _is_worth_deducing(views, unread)]
    first = deduce(best, sides, asked) if (is_worth := _is_worth_deducing(best, unread)) else Deduction(best)
    if is_worth and not first.dice:
        first = deduce(best, sides, asked, mirrored=True)
    # A reading that no die agrees with is a misreading.
    found = [each for each in (first, *(deduce(views, sides, asked) for views in others)) if each.answers]
    found.sort(key=lambda each: each.is_mirrored)
    answers = list(dict.fromkeys(answer for each in found for answer in each.answers))
    if not answers or all(UNSEEN in answer for answer in found[0].answers):
        said = [
            [asked.shown(view.get(face, UNSEEN)) for face in faces_of(each)]
            for view, each in zip(best, figures, strict=True)
        ]
        contradiction = Reason("dice_contradict", views=[", ".join(names) for names in said])
        case.cause = unread or (Reason("dice_unseen" if answers else "dice_no_sense") if first.dice else contradiction)
        return
    used = found[0]
    unsure = Reason("dice_names_unsure") if answers != used.answers or used.views != best else None
    doubts = (unread, unsure, *(each.doubt for each in found))
    case.work |= {"doubts": [doubt.code for doubt in doubts if doubt], **_drawn(used, asked)}
    case.value = Value(
        possible=[list(map(asked.shown, answer)) for answer in used.answers],
        any_one=asked.relation == "adjacent" and not asked.operator,
        ordered=asked.relation in ("opposite", "side"),
        working=[*_working(used, [faces_of(figure) for figure in figures], asked)],
    )


def _is_worth_deducing(views: Views, unread: Reason | None) -> bool:
    """A view with one name or none lies on the die in many ways, and those of several views multiply."""
    return any(views) and not (unread and sum(len(view) < 2 for view in unmarked(views)) > NAMES.loose_views)


def _drawn(used: Deduction, asked: Asked) -> dict[str, object]:
    """For the report: the views as they were read, and the die as far as they fix it."""
    views = [[(face, asked.shown(name)) for face, name in view.items()] for view in used.views]
    return {"views": views, "die": list(map(asked.shown, agreed(used.dice)))}


def _working(used: Deduction, orders: list[list[int]], asked: Asked) -> Iterator[Reason]:
    views, dice = used.views, used.dice
    yield from used.conventions
    for k, (view, order) in enumerate(zip(views, orders, strict=True)):
        yield Reason("dice_view", view=k + 1, faces=[asked.shown(view.get(face, UNSEEN)) for face in order])
    if used.is_mirrored:
        yield Reason("dice_order_ignored")
    if asked.total:
        yield Reason("dice_rule", total=asked.total)
    for a, b in dice[0].pairs:
        if UNSEEN not in (a, b) and all(a in die.names and die.opposite(a) == b for die in dice):
            yield _why_opposite(a, b, views, asked)
    if len(used.answers) == 1:
        answer = list(map(asked.shown, used.answers[0]))
        yield Reason("dice_holds", count=len({die.names for die in dice}), answer=answer)


def _why_opposite(a: str, b: str, views: Views, asked: Asked) -> Reason:
    for near, far in ((a, b), (b, a)):
        beside = {name for view in views if near in view.values() for name in view.values()} - {near, MARK}
        if len(beside) == 4:
            return Reason(
                "dice_neighbours", a=asked.shown(near), b=asked.shown(far), faces=sorted(map(asked.shown, beside))
            )
    for first, second in combinations([set(view.values()) for view in views], 2):
        if first ^ second == {a, b} and len(first & second) == 2:
            return Reason(
                "dice_shared_edge", a=asked.shown(a), b=asked.shown(b), faces=sorted(map(asked.shown, first & second))
            )
    loose = dice_showing(unmarked(views), (a, b), mirrored=True)
    needs_order = not (asked.has_rule or all(die.opposite(a) == b for die in loose))
    return Reason("dice_by_order" if needs_order else "dice_opposite", a=asked.shown(a), b=asked.shown(b))
