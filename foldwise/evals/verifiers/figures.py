"""From answers to rates. The questions of one puzzle share its pictures, so intervals take puzzles as the unit."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from foldwise.evals.metrics import MAX_GROUP_VALUES, Summary, value_order, wilson
from foldwise.evals.verifiers.records import Answer, Probe
from foldwise.schema.result import Usage


class Asked(NamedTuple):
    """One question, with every verifier's answer."""

    probe: Probe
    answers: dict[str, Answer]
    groups: dict[str, str]


def _refuted(answer: Answer) -> bool:
    return answer.said == "refuted"


def _mismatch(answer: Answer) -> bool:
    return answer.truth == "mismatch"


_RATES: dict[str, tuple[Callable[[Answer], bool], Callable[[Answer], bool]]] = {
    "precision": (_mismatch, _refuted),
    "recall": (_refuted, _mismatch),
    "false_alarm": (_refuted, lambda answer: not _mismatch(answer)),
}
"""The share of which the first holds, among the answers of which the second does."""


@dataclass(frozen=True)
class Rate:
    value: float
    low: float
    high: float
    sway: np.ndarray
    """How far each puzzle pulls the value."""


def rate_of(hits: np.ndarray, counts: np.ndarray) -> Rate | None:
    """From each puzzle's counts: a Wilson interval, on as many independent questions as would vary as much."""
    if not (total := float(counts.sum())):
        return None
    value, puzzles = float(hits.sum()) / total, int(np.count_nonzero(counts))
    sway = (hits - value * counts) / total
    # With no spread to go by, each puzzle counts once.
    worth = float(puzzles)
    if puzzles > 1 and 0 < value < 1:
        variance = float(sway @ sway) * puzzles / (puzzles - 1)
        worth = min(total, value * (1 - value) / variance) if variance else total
    return Rate(value, *wilson(value * worth, worth), sway)


def difference(first: Rate | None, second: Rate | None) -> Summary | None:
    """Newcombe's interval for paired shares, with the correlation taken over puzzles."""
    if first is None or second is None:
        return None
    spread = float(np.linalg.norm(first.sway) * np.linalg.norm(second.sway))
    correlation = float(first.sway @ second.sway) / spread if spread > 1e-12 else 0.0

    def reach(a: float, b: float) -> float:
        return math.sqrt(max(0.0, a * a + b * b - 2 * correlation * a * b))

    gap = first.value - second.value
    low = gap - reach(first.value - first.low, second.high - second.value)
    high = gap + reach(first.high - first.value, second.value - second.low)
    return {"difference": gap, "interval": [round(low, 6), round(high, 6)]}


def _rates(answers: Sequence[Answer]) -> dict[str, Rate | None]:
    puzzles = np.unique([answer.puzzle for answer in answers], return_inverse=True)[1]
    rates = {}
    for name, (holds, among) in _RATES.items():
        counted = np.array([among(answer) for answer in answers])
        hits = counted & np.array([holds(answer) for answer in answers])
        rates[name] = rate_of(np.bincount(puzzles, hits), np.bincount(puzzles, counted))
    return rates


def _figures(asked: Sequence[Asked], names: Sequence[str]) -> dict[str, Summary]:
    rates = {name: _rates([each.answers[name] for each in asked]) for name in names}
    figures = {}
    for name, own in rates.items():
        answers = [each.answers[name] for each in asked]
        said, seconds = Counter(answer.said for answer in answers), [answer.seconds for answer in answers]
        caught = sum(_refuted(answer) and _mismatch(answer) for answer in answers)
        figures[name] = {
            **{measure: rate and rate.value for measure, rate in own.items()},
            "intervals": {key: rate and [round(rate.low, 6), round(rate.high, 6)] for key, rate in own.items()},
            "questions": len(answers),
            "mismatches": sum(map(_mismatch, answers)),
            **{word: said[word] for word in ("refuted", "passed", "abstained", "failed")},
            "false_refutations": said["refuted"] - caught,
            "refuted_fitting": sum(each.probe.fits and _refuted(each.answers[name]) for each in asked),
            "seconds": {
                "total": round(sum(seconds), 6),
                "mean": round(statistics.fmean(seconds), 6),
                "median": round(statistics.median(seconds), 6),
            },
            "usage": {part: sum(getattr(answer.usage, part) for answer in answers) for part in Usage.model_fields},
            "differences": {
                other: {measure: difference(own[measure], rates[other][measure]) for measure in own}
                for other in names
                if other != name
            },
        }
    return figures


def summarize(asked: Sequence[Asked], names: Sequence[str]) -> dict[str, Summary]:
    """Each verifier's figures, with the same again under `by` for each value of each group."""
    groups: Mapping[str, dict[str, list[Asked]]] = defaultdict(lambda: defaultdict(list))
    for each in asked:
        for group, value in each.groups.items():
            groups[group][value].append(each)
    parts = {
        group: {value: _figures(values[value], names) for value in sorted(values, key=value_order)}
        for group, values in groups.items()
        if len(values) <= MAX_GROUP_VALUES
    }
    return {
        name: overall | {"by": {group: {v: part[v][name] for v in part} for group, part in parts.items()}}
        for name, overall in _figures(asked, names).items()
    }
