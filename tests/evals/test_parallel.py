import itertools
import os
import time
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
