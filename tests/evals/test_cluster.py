import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from distributed import Client

from foldwise import FoldwiseError
from foldwise.evals import Method, Options, evaluate
from foldwise.evals.generators import custom_item
from foldwise.evals.parallel import parallel_map
from tests.evals.cluster import cluster, until
from tests.evals.sets import drawn, predictions


def test_a_killed_worker_leaves_the_same_rows_as_a_local_run(tmp_path, monkeypatch):
    drawn(tmp_path, [custom_item(seed=seed) for seed in range(8)])
    monkeypatch.chdir(tmp_path)  # The pictures' paths are relative, so they mean nothing to a worker.
    method = Method("geometry")
    local = evaluate("puzzles.jsonl", "local", method, Options(workers=1))

    with ThreadPoolExecutor(1) as thread, cluster(tmp_path / "cluster") as (address, scheduler, workers):
        # Frozen, it is handed puzzles that it can neither finish nor give back.
        workers[0].send_signal(signal.SIGSTOP)
        run = thread.submit(evaluate, "puzzles.jsonl", "dask", method, Options(scheduler=address))
        written = Path("dask/predictions.jsonl")
        until(lambda: run.done() or (written.exists() and written.stat().st_size))
        with Client(address, set_as_default=False) as observer:
            until(lambda: run.done() or sum(map(bool, observer.processing().values())) == 1)
        assert not run.done()
        workers[0].kill()
        summary = run.result(timeout=180)

        results = parallel_map(str, [("x", 1), *range(100)], scheduler=address, ordered=True)
        assert next(results) == "('x', 1)"
        scheduler.kill()
        scheduler.wait()
        with pytest.raises(FoldwiseError, match="lost the Dask scheduler"):
            list(results)

    assert predictions(Path("dask")) == predictions(Path("local"))
    assert summary["right"] == local["right"] == 8
