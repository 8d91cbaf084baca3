"""Answers from one, two or three flat views of a stack."""

from collections.abc import Iterator
from itertools import product

from foldwise.agents.stacks.captions import Sides, arrangements, box_of, captions
from foldwise.agents.stacks.layout import squares_of
from foldwise.agents.stacks.plan_questions import Asked
from foldwise.agents.stacks.plans import flat_option, lacking
from foldwise.agents.stacks.solids import Drawn, drawn_in
from foldwise.agents.stacks.verdicts import Shown, UnansweredError, Verdict, Work, finding, settle, shown
from foldwise.schema.case import Case
from foldwise.schema.reason import Reason, together
from foldwise.schema.scene import Scene
from foldwise.schema.value import Value
from foldwise.tools.geometry.projections import (
    MOST_PLACES,
    SIDES,
    Extremes,
    Rule,
    TooManyPlacesError,
    View,
    completed,
    stacks_with,
    view_of,
)
from foldwise.tools.geometry.stacks import at_origin, turned
from foldwise.tools.questions.choices import offered, values_in
from foldwise.tools.vision.fitting.squares import Squares

Views = list[tuple[str, View]]

_RULES: dict[str | None, list[Rule]] = {
    None: ["standing", "joined"],
    "standing": ["standing", "joined"],
    "joined": ["joined"],
    "glued": ["joined", "glued"],
}
"""By what the question says."""


def from_views(case: Case, scene: Scene, asked: Asked, work: Work) -> None:
    figures = [each for each in (scene.reference, *scene.givens) if each]
    flats = [flat for each in figures if (flat := squares_of(each))]
    if not all(map(flat_option, figures)) or all(len(flat.cells) == 1 for flat in flats):  # As a menu's icons are.
        work.doubts.append(Reason("views_unsure"))
    boxes = [box_of(flat) for flat in flats]
    offers = [each.box for each in scene.options.values() if each.picture == figures[0].picture]
    printed = [
        captions(case, figure, flat, [*offers, *(box for box in boxes if box != own)])
        for figure, flat, own in zip(figures, flats, boxes, strict=True)
    ]
    ways, count = arrangements(boxes, printed, asked.given, in_order=asked.in_order)
    possible = [way for way in ways if _rules(_views(way, flats), asked)]
    if not possible:
        raise UnansweredError(Reason("views_disagree"))
    if not (allowed := [way for way in possible if way in ways[:count]]):
        work.doubts.append(Reason("views_disagree"))
    allowed = allowed or possible
    said = {side for way in allowed for side in way}
    said |= {"side"} if said & {"left", "right"} else set()
    if not said.issuperset(asked.given) or asked.shown not in (None, len(figures)):
        work.doubts.append(Reason("conditions_clash"))
    work.sides = list(allowed[0])
    work.working.append(Reason("views_read", views=[Reason(f"{side}_sight") for side in allowed[0]]))
    readings = [_views(way, flats) for way in allowed]
    holed = [each for views in readings for each in _holed(views, flats, asked)]
    try:
        if asked.wants == "stack":
            _stacks(case, scene, [list(zip(way, flats, strict=True)) for way in allowed], asked, work)
        elif asked.wants == "view":
            _other_view(scene, readings + holed, asked, work)
        else:
            _count(case, readings, holed, asked, work)
        if holed and any(each.status == "open" for each in work.findings):
            work.doubts.append(Reason("hole_unseen"))
    except TooManyPlacesError:
        raise UnansweredError(Reason("views_too_large", most=MOST_PLACES)) from None


def _views(sides: Sides, flats: list[Squares]) -> Views:
    return [(side, flat.cells) for side, flat in zip(sides, flats, strict=True)]


def _holed(views: Views, flats: list[Squares], asked: Asked) -> list[Views]:
    """The same views with a white square taken for a hole, where some stack has them so."""
    others = [
        [*views[:k], (views[k][0], cells), *views[k + 1 :]] for k, flat in enumerate(flats) for cells in flat.holed
    ]
    is_glued = others and "glued" in _rules(views, asked)
    return [each for each in others if (_rules(each, asked) if is_glued else stacks_with(each))]


def _rules(views: Views, asked: Asked) -> list[Rule]:
    """The conventions that the puzzle may go by. Schools differ on whether piles may meet only at an edge."""
    if len(views) == 1 or stacks_with(views):
        return _RULES[asked.rule]
    try:
        return ["glued"] if asked.rule != "standing" and stacks_with(views, "glued") else []
    except TooManyPlacesError:
        return ["glued"]


def _within(found: Extremes | None, cubes: int | None) -> Extremes | None:
    return found if found and (cubes is None or len(found.fewest) <= cubes <= len(found.most)) else None


def _count(case: Case, readings: list[Views], holed: list[Views], asked: Asked, work: Work) -> None:
    if asked.cubes is not None:
        work.doubts.append(Reason("conditions_clash"))
    found = [list(_searched(views, asked, work)) for views in readings]
    if not any(found):
        raise UnansweredError(
            together(*work.doubts) or Reason("views_disagree" if len(readings[0]) > 1 else "views_too_few")
        )
    texts = offered(case.question, case.choices).texts.values()
    is_listed = asked.wants == "possible" or (
        asked.wants == "count" and any(len(values_in(t) or ()) > 1 for t in texts)
    )

    def answers(each: Extremes) -> list[list[str]]:
        counts = [str(count) for count in range(len(each.fewest), len(each.most) + 1)]
        both = [counts[0], counts[-1]][:: -1 if asked.most_first else 1]
        every = [counts] if is_listed else [[count] for count in counts]
        return {"least": [counts[:1]], "most": [counts[-1:]], "both": [both]}.get(str(asked.wants), every)

    results = [(rule, each) for group in found for rule, each in group]
    rule, first = results[0]
    possible = [list(each) for each in dict.fromkeys(tuple(a) for _, each in results for a in answers(each))]
    case.value = Value(possible=possible, any_one=is_listed, ordered=asked.wants == "both")
    if any(answers(each) != answers(first) for _, each in results):
        by_rule = any(answers(each) != answers(group[0][1]) for group in found for _, each in group)
        work.doubts.append(Reason("joining_unsaid" if by_rule else "views_unnamed"))
    if any(answers(each) != answers(first) for views in holed for _, each in _searched(views, asked, work)):
        work.doubts.append(Reason("hole_unseen"))
    low, high = len(first.fewest), len(first.most)
    work.working += [
        Reason(f"rule_{rule}"),
        Reason("cubes_exactly" if low == high else "cubes_between", least=low, most=high),
    ]
    work.stack = _shown(first)
    if asked.wants == "missing":
        counts = [(each.most, int(count)) for _, each in results for (count,) in answers(each)]
        case.value = lacking(counts, asked, work)


def _searched(views: Views, asked: Asked, work: Work) -> Iterator[tuple[Rule, Extremes]]:
    """Joining changes only the least, so the most is spared that search."""
    for rule in _rules(views, asked):
        try:
            found = stacks_with(views, "standing" if rule == "joined" and asked.wants == "most" else rule)
        except TooManyPlacesError:
            work.doubts.append(Reason("views_too_large", most=MOST_PLACES))
            rule, found = "standing", stacks_with(views)
        if found:
            yield rule, found


def _shown(found: Extremes) -> Shown:
    return Shown(cubes=sorted(found.fewest), possible=sorted(found.most - found.fewest))


def _other_view(scene: Scene, readings: list[Views], asked: Asked, work: Work) -> None:
    """An option fits if some stack has it beside the given views."""
    sides = ["left", "right"] if asked.side == "side" else [str(asked.side)]
    work.asked = sides[0]
    if any(len({SIDES[side][::2] for side in (sides[0], *dict(views))}) < 2 for views in readings):
        raise UnansweredError(Reason("views_too_few"))
    work.working.append(Reason(f"rule_{_rules(readings[0], asked)[0]}"))
    if given := stacks_with(readings[0]):
        work.stack = _shown(given)
    for label, figure in scene.options.items():
        flat = flat_option(figure)
        drawn = list(product(sides, [flat.cells, *flat.holed])) if flat and flat.cells else []
        found = [
            next(filter(None, (_within(stacks_with([*views, view], rule), asked.cubes) for view in drawn)), None)
            for views in readings
            for rule in _rules(views, asked)
            if flat
        ]
        code = "option_not_squares" if not found else "some_stack_has_it" if found[0] else "no_stack_has_it"
        work.findings.append(finding(label, [each is not None for each in found], Reason(code)))
        if found and found[0]:
            work.options[label] = shown(found[0].fewest) if asked.cubes is None else _shown(found[0])
    if work.stack is None:
        work.stack = next(iter(work.options.values()), None)


def _stacks(case: Case, scene: Scene, readings: list[list[tuple[str, Squares]]], asked: Asked, work: Work) -> None:
    drawn = {
        label: drawn_in(figure, work, asked.cubes, glued=asked.rule == "glued")
        for label, figure in scene.options.items()
    }
    verdicts = [
        {label: _has_views(each, views) if each else None for label, each in drawn.items()} for views in readings
    ]
    # A puzzle has an answer, so a way to name the views under which nothing fits is not the one that was meant.
    verdicts = [each for each in verdicts if any(v and v.possibly for v in each.values())] or verdicts
    if len({tuple(v and (v.plainly, v.possibly) for v in each.values()) for each in verdicts}) > 1:
        work.doubts.append(Reason("views_unnamed"))
    work.doubts += [Reason("cubes_marked") for each in drawn.values() if each and each.paints]
    work.working += [Reason("rule_glued" if asked.rule == "glued" else "rule_standing"), Reason("no_needs_hidden")]
    settle(verdicts[0], case.goal, work)
    work.stack = next(iter(work.options.values()), None)


def _has_views(drawn: Drawn, views: list[tuple[str, Squares]]) -> Verdict:
    fronts = drawn.front.turns
    wrong = []
    for stack in (at_origin(turned(stack, quarters)) for quarters in fronts for stack in drawn.plain):
        wrong.append([side for side, flat in views if not flat.shows(view_of(stack, side))])
        if not wrong[-1]:
            return Verdict(True, True, Reason("has_those_views"), shown(stack))
    cells = [(side, flat.cells) for side, flat in views]
    for quarters, glimpse in ((quarters, each) for quarters in fronts for each in drawn.glimpses):
        if whole := completed(turned(glimpse.sure, quarters), turned(glimpse.maybe, quarters), cells):
            return Verdict(False, True, Reason("has_those_views"), shown(at_origin(whole)))
    return Verdict(False, False, Reason("has_other_view", view=Reason(f"{wrong[0][0]}_sight")))
