"""Many calls of the verify subgraph: in threads for a verifier that waits, in processes for one that computes."""

import gc
import multiprocessing
import threading
import zlib
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import lru_cache
from pathlib import Path
from typing import Any

from foldwise.evals.parallel import start_worker
from foldwise.graph import Context, verify_graph
from foldwise.graph.state import State, case_for_call
from foldwise.graph.verify import Verified, put_checklist
from foldwise.schema.candidate import copies
from foldwise.schema.checklist import Question
from foldwise.schema.errors import ConfigurationError, FoldwiseError, PuzzleError
from foldwise.tools.vision import store
from foldwise.training.states import Situation

Job = tuple[Situation, tuple[Question, ...]]
Outcome = State | str
"""What the subgraph changed, or why the verifier failed."""


class Verification:
    """In this process. Geometry keeps its comparisons on a puzzle's pictures, so those of recent puzzles are held."""

    def __init__(self, context: Context, threads: int, resident: int) -> None:
        self._context, self._threads = context, threads
        self._is_exact = context.engine_for("verifier", False) == "geometry"
        self._case = lru_cache(maxsize=1)(lambda situation: case_for_call(situation.state))
        self._load, self._lock = lru_cache(maxsize=resident)(_load), threading.Lock()

    def hold(self, situation: Situation) -> list[store.Picture]:
        with self._lock:
            return self._load(situation.pictures)

    def run(self, jobs: Sequence[Job]) -> list[Outcome]:
        if self._threads == 1:
            return [self._verify(job) for job in jobs]
        with ThreadPoolExecutor(self._threads) as pool:  # `map` cancels the jobs that wait, if one raises.
            return list(pool.map(self._verify, jobs))

    def close(self) -> None:
        self._load.cache_clear()
        self._case.cache_clear()

    def _verify(self, job: Job) -> Outcome:
        situation, checklist = job
        _held = self.hold(situation)
        state: Any = {**situation.state, "checklist": [question.model_dump() for question in checklist]}
        try:
            verified: Any = self._exactly(job) if self._is_exact else verify_graph.invoke(state, context=self._context)
        except (ConfigurationError, PuzzleError):
            raise
        except Exception as error:  # A user's verifier may raise anything, and one bad call must not end a long run.
            return f"{type(error).__name__}: {error}"
        failures = verified["failures"][len(state["failures"]) :]
        return failures[0]["message"] if failures else verified

    def _exactly(self, job: Job) -> dict[str, Any]:
        """As the subgraph would. Geometry edits nothing that it is given, so a state's checklists share its case."""
        situation, checklist = job
        shared = self._case(situation)
        written = {"asked": list(shared.asked), "notes": list(shared.notes), "candidates": copies(shared.candidates)}
        case = shared.model_copy(update=written)
        state: dict[str, Any] = {**situation.state, **put_checklist(case, list(checklist), self._context)}
        return {key: state[key] for key in Verified.__annotations__}


class SpreadVerification:
    """In worker processes. A puzzle always goes to the same one, which alone holds its pictures."""

    def __init__(self, context: Context, threads: int, resident: int, processes: int) -> None:
        spawn, share = multiprocessing.get_context("spawn"), max(1, resident // processes)
        self._workers = [ProcessPoolExecutor(1, spawn, _start, (context, threads, share)) for _ in range(processes)]

    def run(self, jobs: Sequence[Job]) -> list[Outcome]:
        shares: dict[int, list[int]] = defaultdict(list)
        for place, (situation, _) in enumerate(jobs):
            shares[zlib.crc32(situation.puzzle.encode()) % len(self._workers)].append(place)
        outcomes: dict[int, Outcome] = {}
        try:
            futures = [self._workers[k].submit(_run, [jobs[place] for place in share]) for k, share in shares.items()]
            for share, future in zip(shares.values(), futures, strict=True):
                outcomes.update(zip(share, future.result(), strict=True))
        except BrokenProcessPool as error:
            raise FoldwiseError("a scoring process died: if memory ran out, lower reward.resident_puzzles") from error
        return [outcomes[place] for place in range(len(jobs))]

    def close(self) -> None:
        for worker in self._workers:
            worker.shutdown(cancel_futures=True)


def _load(paths: tuple[Path, ...]) -> list[store.Picture]:
    return [store.add(path, str(path)) for path in paths]


_in_worker: Verification


def _start(context: Context, threads: int, resident: int) -> None:
    global _in_worker
    start_worker()
    gc.set_threshold(50_000)  # A worker keeps most of what it makes, so frequent collections find nothing.
    _in_worker = Verification(context, threads, resident)


def _run(jobs: list[Job]) -> list[Outcome]:
    return _in_worker.run(jobs)
