"""The decision rule that every engine shares: from the options' standing to an answer, a status and a confidence."""

import math
from collections.abc import Collection

from foldwise.agents.rationale import STAGES, explain, explain_no_answer, unexpected, verb
from foldwise.schema.candidate import ACCEPT, REJECT, Candidate
from foldwise.schema.case import Case
from foldwise.schema.reason import Reason
from foldwise.schema.result import Decision
from foldwise.schema.value import Value

_STANDING = {"confirmed": 0, "open": 1, "refuted": 2}
_UNDECIDED = (ACCEPT + REJECT) / 2
_CLEAR_GAP = 0.6
_DOUBTED_MARGIN = 0.05
"""However clear the match, a doubt about the labels or the wording leaves little more than even odds."""
_USUAL_COST = {"confirmed": ACCEPT / 2, "open": _UNDECIDED, "refuted": 1.5 * REJECT}


def confidence(solved: bool, margin: float | None, chance: float) -> float:
    """`margin` is the gap in cost between the answer and its closest rival; None when only a word parts them."""
    if solved:
        return 0.99
    # Fitted to the stress style: see benchmarks/robustness.py.
    lead = 0.2 if margin is None else 1 - 0.65 * math.exp(-max(margin, 0) / 0.16)
    return round(chance + max(0.9 - chance, 0) * lead, 3)


def decide(case: Case) -> Decision:
    """`solved` needs a sure layout, geometry's proof of every option, and exactly what was asked for."""
    candidates = case.candidates
    if case.value and case.value.possible and not candidates:
        return _give_value(case, case.value)
    if _nothing_to_go_on(case):
        return Decision(rationale=explain_no_answer(case))
    deciding = {k: c for k, c in candidates.items() if case.goal.about not in candidates or k == case.goal.about}
    certain = _is_beyond_doubt(case) and all(c.proved for c in deciding.values())
    fitting = wants_fit(case)
    answer, exact, chosen = _answer(case, fitting)
    # A "can" puzzle whose wrong options slipped through looks just like a "cannot" puzzle, as any pair does.
    ambiguous = is_unasked(case) and not (fitting and exact and len(candidates) > 2)
    margin = _margin(deciding, chosen, fitting)
    if margin is not None and (ambiguous or case.goal.doubt or (case.scene and case.scene.doubt)):
        margin = min(margin, _DOUBTED_MARGIN)
    solved = certain and exact and not ambiguous and not _close_call(candidates.values())
    remarks = readings(case) or ([] if exact else [unexpected(case, fitting)])
    if case.goal.about in candidates:
        remarks.append(Reason("asks_about", label=case.goal.about))
    return Decision(
        answer=answer,
        status="solved" if solved else "uncertain",
        confidence=confidence(solved, margin, 1 / max(len(deciding), 2)),
        rationale=explain(case, answer, remarks, solved=solved),
    )


def _is_beyond_doubt(case: Case) -> bool:
    """Whether the pictures and the question were read in full, by geometry alone."""
    return case.scene is not None and not (case.scene.doubt or case.cause or case.goal.doubt or case.prior)


def _give_value(case: Case, value: Value) -> Decision:
    """With no choices, the value is the answer."""
    answers = value.answers
    solved = _is_beyond_doubt(case) and len(answers) == 1
    return Decision(
        answer=answers[0],
        status="solved" if solved else "uncertain",
        confidence=confidence(solved, None, 1 / max(len(answers), 2)),
        rationale=explain(case, answers[0], [], solved=solved),
    )


def _close_call(candidates: Collection[Candidate]) -> bool:
    """One option barely accepted and another barely rejected may be the other way round."""
    fitting, others = ([_cost(c) for c in candidates if (c.status == "confirmed") == fits] for fits in (True, False))
    return bool(fitting and others) and min(others) - max(fitting) < _CLEAR_GAP


def settled(case: Case) -> bool:
    """Whether the options' standing leaves just one answer, whoever's word it rests on."""
    if case.value and not case.candidates:
        return len(case.value.answers) == 1
    return not _nothing_to_go_on(case) and _answer(case, wants_fit(case))[1]


def offered_labels(case: Case) -> list[str]:
    """Those that a person would choose from."""
    return sorted({*(case.goal.figure_choices or case.candidates), *filter(None, [case.goal.none_label])})


def allowed_answers(case: Case) -> tuple[list[str], int | None]:
    """What a fuser may still choose from without undoing an earlier stage, and how many of them."""
    goal, labels = case.goal, list(case.candidates)
    none = [goal.none_label] if goal.none_label else []
    if asks_yes_or_no(case):
        return list(_yes_and_no(case)), 1
    if goal.figure_choices:
        return [*goal.figure_choices, *none], 1
    refuted = [label for label in labels if label not in case.remaining]
    pool = {"can": case.remaining, "cannot": refuted, "odd": labels}[goal.polarity]
    return [*(pool if len(pool) >= (goal.count or 1) else labels), *none], goal.count


def asks_yes_or_no(case: Case) -> bool:
    """One figure with no question is no odd one out either."""
    goal = case.goal
    return goal.about in case.candidates or (len(case.candidates) == 1 and (goal.yes_no or goal.polarity == "odd"))


def wants_fit(case: Case) -> bool:
    """Whether the answer names options that fit. A refuted option is the odd one out only if it stands alone."""
    if case.goal.polarity != "odd":
        return case.goal.polarity == "can"
    standings = [candidate.status for candidate in case.candidates.values()]
    # "None of them" is offered where the question is which one fits.
    if len(standings) <= 2 or standings.count("refuted") > 1 or (case.goal.none_label and is_unasked(case)):
        return True
    if "refuted" in standings:
        return standings.count("confirmed") == 1
    costs = sorted(map(_cost, case.candidates.values()))
    return costs[1] - costs[0] >= costs[-1] - costs[-2]


def is_unasked(case: Case) -> bool:
    """Whether nothing says which kind of option is wanted."""
    return case.goal.polarity == "odd" and not case.goal.asks_odd and not asks_yes_or_no(case)


def readings(case: Case) -> list[Reason]:
    """What is known where neither "can" nor "cannot" was read. Nothing for any other question."""
    if is_unasked(case):
        return [Reason("neither_read"), _under_reading(case, fitting=True), _under_reading(case, fitting=False)]
    if case.goal.polarity != "odd" or asks_yes_or_no(case):
        return []
    fitting = wants_fit(case)
    if len(_qualifying(case, fitting)) == 1 and _all_decided(case):
        return [Reason("odd_one_out", verb=verb(fitting))]
    return [Reason("none_stands_out")]


def _under_reading(case: Case, fitting: bool) -> Reason:
    labels, likeliest = _qualifying(case, fitting), _ranked(case, fitting)[0]
    if len(labels) == 1:
        code = "reading_one" if _all_decided(case) else "reading_likely"
    else:
        code = "reading_many" if labels else "reading_none"
    return Reason(code, verb=verb(fitting), labels=labels, label=likeliest)


def _qualifying(case: Case, fitting: bool) -> list[str]:
    return [label for label, candidate in case.candidates.items() if (candidate.status != "refuted") == fitting]


def _all_decided(case: Case) -> bool:
    return all(candidate.status != "open" for candidate in case.candidates.values())


def _ranked(case: Case, fitting: bool) -> list[str]:
    return sorted(case.candidates, key=lambda label: _rank(case.candidates[label]), reverse=not fitting)


def _cost(candidate: Candidate) -> float:
    return _USUAL_COST[candidate.status] if candidate.cost is None else candidate.cost


def _rank(candidate: Candidate) -> tuple[int, float, int]:
    """Lower fits better. Among refuted options with no cost, the one that fell last comes first."""
    survived = STAGES.index(candidate.stage) if candidate.stage in STAGES else 0
    return _STANDING[candidate.status], _cost(candidate), -survived


def _nothing_to_go_on(case: Case) -> bool:
    """No cost, no refutation, and nothing else that sets an option apart: any answer would be a random letter."""
    candidates = case.candidates.values()
    if any(c.cost is not None or c.status == "refuted" for c in candidates):
        return False
    confirmed = sum(c.status == "confirmed" for c in candidates)
    all_may_be_right = len(candidates) == 1 or case.goal.count is None or case.goal.none_label is not None
    return not confirmed or (confirmed == len(candidates) and not all_may_be_right)


def _answer(case: Case, fitting: bool) -> tuple[str, bool, list[str]]:
    """The answer, whether it is exactly what was asked for, and the options behind it."""
    return _yes_or_no(case) if asks_yes_or_no(case) else _choose(case, fitting)


def _yes_and_no(case: Case) -> tuple[str, str]:
    """Where "yes" and "no" are choices, their labels."""
    goal = case.goal
    return (
        (next(iter(goal.figure_choices)), goal.none_label) if goal.figure_choices and goal.none_label else ("yes", "no")
    )


def _yes_or_no(case: Case) -> tuple[str, bool, list[str]]:
    label = next(label for label in case.candidates if len(case.candidates) == 1 or label == case.goal.about)
    candidate = case.candidates[label]
    fits = candidate.status == "confirmed" or (candidate.status == "open" and _cost(candidate) <= _UNDECIDED)
    yes, no = _yes_and_no(case)
    return (yes, True, [label]) if fits != (case.goal.polarity == "cannot") else (no, True, [])


def _choose(case: Case, fitting: bool) -> tuple[str, bool, list[str]]:
    goal, candidates, sign = case.goal, case.candidates, 1 if fitting else -1
    ranked, qualifying = _ranked(case, fitting), _qualifying(case, fitting)
    if not qualifying and goal.none_label and all(_clearly_out(c, fitting) for c in candidates.values()):
        return goal.none_label, True, []
    if goal.figure_choices:
        return _choose_text(case, qualifying, sign)
    count = goal.count or max(len(qualifying), 1)
    chosen = [label for label in candidates if label in ranked[:count]]
    return ",".join(chosen), len(qualifying) == count, chosen


def _clearly_out(candidate: Candidate, fitting: bool) -> bool:
    return candidate.status == ("refuted" if fitting else "confirmed") and (candidate.cost is None or candidate.proved)


def _choose_text(case: Case, qualifying: list[str], sign: int) -> tuple[str, bool, list[str]]:
    """Choices such as "1 and 3": the one that names the qualifying figures, or else the closest."""
    figures = dict(enumerate(case.candidates))
    named = {choice: {figures.get(k, "") for k in places} for choice, places in case.goal.figure_choices.items()}

    def distance(choice: str) -> tuple[bool, bool, float]:
        cost = sum(_cost(case.candidates[label]) - _UNDECIDED for label in named[choice] if label)
        return named[choice] != set(qualifying), not named[choice] <= set(qualifying), sign * cost

    # A choice that names some of the right figures and no wrong one is more likely what the setter meant than "none".
    partly = any(labels <= set(qualifying) for labels in named.values())
    if case.goal.none_label and qualifying and _all_decided(case) and not partly:
        return case.goal.none_label, True, qualifying
    best = min(named, key=distance)
    return best, list(named.values()).count(set(qualifying)) == 1, [label for label in named[best] if label]


def _margin(candidates: dict[str, Candidate], chosen: Collection[str], fitting: bool) -> float | None:
    sign = 1 if fitting else -1
    inside = [sign * _cost(c) for label, c in candidates.items() if label in chosen]
    outside = [sign * _cost(c) for label, c in candidates.items() if label not in chosen]
    margin = min(outside, default=sign * _UNDECIDED) - max(inside, default=sign * _UNDECIDED)
    return None if margin > 0 and any(c.cost is None for c in candidates.values()) else margin
