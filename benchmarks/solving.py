"""Where the time of solving goes. Run: python benchmarks/solving.py stages|calls [--count N] [--puzzles FILE]

stages  median CPU milliseconds in each node, beside a floor: decoding the pictures and running an idle graph
calls   a tree of Foldwise's functions, with their shares of the time, over the quicker two thirds of the puzzles

`calls` samples the stack, since a tracing profiler doubles the cost of small calls, and most of the time is in those.
To judge a change, solve each puzzle with both versions in turn: on a shared machine, whole runs differ by a tenth.
"""

import argparse
import io
import json
import resource
import signal
import statistics
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FrameType
from typing import Any, TypedDict

from langgraph.graph import START, StateGraph
from PIL import Image

from foldwise.evals.generators import Settings, make_item
from foldwise.graph import graph

SAMPLING, LEAST_SHARE = 3e-4, 0.01
"""Seconds between samples, and the share of the time below which a function is not shown."""
Stack = tuple[str, ...]


class Idle(TypedDict):
    n: int


def samples(count: int, puzzles: Path | None) -> Iterator[dict[str, Any]]:
    """With pictures as bytes. Generated cubes, unless a puzzles.jsonl is given."""
    if puzzles is None:
        yield from (make_item(Settings(solids=("cube",)), 0, "test", index).sample for index in range(count))
        return
    for row in map(json.loads, puzzles.read_text("utf-8").splitlines()[:count]):
        row |= {key: (puzzles.parent / row[key]).read_bytes() for key in ("image", "reference") if key in row}
        yield row | {"options": {k: (puzzles.parent / name).read_bytes() for k, name in row.get("options", {}).items()}}


def milliseconds(action: Callable[..., Any], *arguments: Any) -> float:
    start = time.process_time()
    action(*arguments)
    return 1e3 * (time.process_time() - start)


def decode(sample: dict[str, Any]) -> None:
    for file in filter(None, [sample.get("image"), sample.get("reference"), *sample.get("options", {}).values()]):
        Image.open(io.BytesIO(file)).convert("RGB")


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def stages(count: int, puzzles: Path | None) -> None:
    builder = StateGraph(Idle).add_sequence([(f"step{k}", lambda state: {"n": 1}) for k in range(12)])
    idle, runs = builder.add_edge(START, "step0").compile(), []
    for sample in samples(count, puzzles):
        spent: dict[str, float] = defaultdict(float)
        last = time.process_time()
        for step in graph.stream(sample):
            spent[next(iter(step))] += 1e3 * (time.process_time() - last)
            last = time.process_time()
        spent["all"] = sum(spent.values())
        runs.append(spent | {"floor": milliseconds(decode, sample) + milliseconds(idle.invoke, {"n": 0})})
    for name in max(runs, key=len):
        times = [run[name] for run in runs if name in run]
        print(f"{name:18}{statistics.median(times):8.1f} ms, in {len(times)} of {len(runs)}")
    ratio = statistics.median(run["all"] for run in runs) / statistics.median(run["floor"] for run in runs)
    print(f"{ratio:.1f} times the floor; peak memory {peak_megabytes():.0f} MB")


def calls(count: int, puzzles: Path | None) -> None:
    runs = sorted(map(sampled, samples(count, puzzles)), key=lambda run: run.total())
    stacks = sum(runs[: max(1, 2 * len(runs) // 3)], Counter[Stack]())
    print_tree(stacks, stacks.total())


def sampled(sample: dict[str, Any]) -> Counter[Stack]:
    """Microseconds in each stack. A signal waits for a library's call to end, so it counts for all the time before."""
    stacks, last = Counter[Stack](), time.perf_counter()

    def record(_: int, frame: FrameType | None) -> None:
        nonlocal last
        spent, own = time.perf_counter() - last, []
        while frame:
            if frame.f_globals.get("__name__", "").startswith("foldwise."):
                own.append(f"{Path(frame.f_code.co_filename).stem}.{frame.f_code.co_name}")
            frame = frame.f_back
        stacks[tuple(name for name in reversed(own) if "<" not in name)] += round(1e6 * spent)
        last = time.perf_counter()
        signal.setitimer(signal.ITIMER_REAL, SAMPLING)

    signal.signal(signal.SIGALRM, record)
    signal.setitimer(signal.ITIMER_REAL, SAMPLING)
    graph.invoke(sample)
    signal.signal(signal.SIGALRM, lambda *_: None)  # With SIG_IGN, a sample on its way raises OSError.
    return stacks


def print_tree(stacks: Counter[Stack], total: int, depth: int = 0) -> None:
    branches: dict[str, Counter[Stack]] = defaultdict(Counter)
    for stack, spent in stacks.items():
        if stack:
            branches[stack[0]][stack[1:]] += spent
    for name, branch in sorted(branches.items(), key=lambda item: -item[1].total()):
        if branch.total() >= LEAST_SHARE * total:
            print(f"{branch.total() / total:6.1%} {' ' * depth}{name}")
            print_tree(branch, total, depth + 1)


def main() -> None:
    benchmarks = {"stages": stages, "calls": calls}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--puzzles", type=Path)
    arguments = parser.parse_args()
    benchmarks[arguments.benchmark](arguments.count, arguments.puzzles)


if __name__ == "__main__":
    main()
