import numpy as np
import pytest

from foldwise.evals.metrics import wilson
from foldwise.evals.verifiers.figures import difference, rate_of


def test_questions_that_stand_or_fall_together_count_once():
    hits = np.array([1] * 30 + [0] * 10)
    alone, fivefold = rate_of(hits, np.ones(40)), rate_of(5 * hits, np.full(40, 5))
    assert (alone.low, alone.high) == pytest.approx(wilson(30, 40), abs=0.005)
    assert (fivefold.low, fivefold.high) == pytest.approx((alone.low, alone.high))
    assert rate_of(np.zeros(3), np.zeros(3)) is None and difference(alone, None) is None


def test_a_paired_interval_holds_the_true_difference_and_gains_from_the_pairing():
    rng, covered, widths = np.random.default_rng(0), 0, []
    for _ in range(400):
        counts, ease = rng.integers(1, 5, 60), rng.beta(2, 1, 60)
        better = rng.binomial(counts, ease)
        first, second = rate_of(better, counts), rate_of(rng.binomial(better, 0.85), counts)
        low, high = difference(first, second)["interval"]
        covered += low <= 0.1 <= high
        widths.append((high - low) / (first.high - first.low))
    assert 0.91 < covered / 400 < 0.99 and np.mean(widths) < 0.8
