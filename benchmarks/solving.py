"""Time and memory of solving. Run: python benchmarks/solving.py stages|pages|memory [--count N] [--puzzles FILE]

stages  median CPU milliseconds in each node, beside a floor: decoding the pictures and running an idle graph
pages   one page at 1 and 10 times the pixels: time beyond decoding, and peak memory
memory  resident memory as puzzles go by
"""

import argparse
import io
import json
import resource
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypedDict

from langgraph.graph import START, StateGraph
from PIL import Image, ImageOps

from foldwise.evals.generators import Settings, custom_item, make_item
from foldwise.graph import graph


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


def pages(count: int, puzzles: Path | None) -> None:
    originals = (
        list(samples(count, puzzles)) if puzzles else [custom_item(layout="page", seed=k).sample for k in range(count)]
    )
    graph.invoke(originals[0])
    for pixels in (1, 10):
        beyond, right = [], 0
        for sample in originals:
            page = ImageOps.scale(Image.open(io.BytesIO(sample["image"])), pixels**0.5)
            page.save(file := io.BytesIO(), "PNG", compress_level=1)
            scaled, start = sample | {"image": file.getvalue()}, time.process_time()
            right += graph.invoke(scaled)["answer"] == sample["answer"]
            beyond.append(1e3 * (time.process_time() - start) - milliseconds(decode, scaled))
        print(
            f"{page.width} x {page.height}: {statistics.median(beyond):.0f} ms beyond decoding, "
            f"{right} of {len(originals)} right, peak memory {peak_megabytes():.0f} MB"
        )


def memory(count: int, puzzles: Path | None) -> None:
    for done, sample in enumerate(samples(count, puzzles), 1):
        graph.invoke(sample)
        if done % max(count // 10, 1) == 0:
            print(f"{done:6} puzzles: peak memory {peak_megabytes():.0f} MB", flush=True)


def main() -> None:
    benchmarks = {"stages": (stages, 100), "pages": (pages, 10), "memory": (memory, 5000)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("--count", type=int)
    parser.add_argument("--puzzles", type=Path)
    arguments = parser.parse_args()
    benchmark, usual_count = benchmarks[arguments.benchmark]
    benchmark(arguments.count or usual_count, arguments.puzzles)


if __name__ == "__main__":
    main()
