import itertools
import os
import time
from concurrent.futures import Future
from functools import partial

import pytest

from foldwise import ConfigurationError, FoldwiseError
from foldwise.evals.parallel import LOOKAHEAD, parallel_map


def square(folder, number):
    """3 kills its worker once, and 5 every time."""
    if number == 5 or (number == 3 and not (folder / "died").exists()):
        (folder / "died").touch()
        os._exit(1)
    return number**2


def slow_start(number):
    time.sleep(1 if number == 0 else 0)
    return number


def test_a_dying_worker_loses_no_item(tmp_path):
    results = parallel_map(partial(square, tmp_path), range(8), workers=2, ordered=True, on_crash=lambda n: -n)
    assert list(results) == [0, 1, 4, 9, 16, -5, 36, 49]


class Blaming:
    """Like Dask with one worker: whatever it holds together with 5 dies with it."""

    attempts = 2

    def __init__(self, address):
        self.held, self.doomed = {}, set()

    def capacity(self):
        return 2

    def submit(self, function, item):
        future = Future()
        future.set_result(function(item))
        self.held[future] = item
        if 5 in self.held.values():
            self.doomed |= self.held.keys()
        return future

    def died(self, future):
        del self.held[future]
        return future in self.doomed

    def close(self):
        pass


def test_an_item_is_not_blamed_for_sharing_a_worker_with_one_that_kills(monkeypatch):
    monkeypatch.setattr("foldwise.evals.parallel._Cluster", Blaming)
    results = parallel_map(abs, range(8), scheduler="one worker", ordered=True, on_crash=lambda n: -n)
    assert list(results) == [0, 1, 2, 3, 4, -5, 6, 7]


def test_an_item_that_always_kills_is_named(tmp_path):
    with pytest.raises(FoldwiseError, match="item 2 killed"):
        list(parallel_map(partial(square, tmp_path), [1, 5], workers=2))


def test_a_slow_item_does_not_let_results_pile_up():
    source = itertools.count()
    results = parallel_map(slow_start, source, workers=2, ordered=True)
    assert next(results) == 0
    results.close()
    assert next(source) <= 2 * LOOKAHEAD + 3


@pytest.mark.parametrize("workers", [1, 2])
def test_exceptions_reach_the_caller(workers):
    assert sorted(parallel_map(int, "321", workers=workers)) == [1, 2, 3]
    with pytest.raises(ValueError, match="'x'"):
        list(parallel_map(int, "1x", workers=workers))


def test_an_impossible_worker_count_is_refused():
    with pytest.raises(ConfigurationError, match="--workers"):
        list(parallel_map(int, "1", workers=0))
