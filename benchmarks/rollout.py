"""How long the rewards of the paper's rollout take: 512 states, 8 checklists each.

python benchmarks/rollout.py [--processes 2] [--states FOLDER]
"""

import argparse
import os
import tempfile
import time
from pathlib import Path
from random import Random

import psutil

from foldwise.agents.checklist_text import checklist_text
from foldwise.training import Data, Environment, collect_states

STATES, GROUP, PUZZLES = 512, 8, 300
TARGET_SECONDS = 20


def cpu_seconds() -> float:
    """Of this process and its living workers."""
    me = psutil.Process()
    return sum(sum(process.cpu_times()[:2]) for process in (me, *me.children()))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--processes", type=int, default=2)
    parser.add_argument("--states", type=Path, help="reuse those of a cpu.yaml run: OUTPUT/states/train")
    options = parser.parse_args()
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    data = Data(generate={"difficulties": ["hard"], "faults": ["turned", "mirrored"]}, workers=options.processes)
    rng, slowest = Random(0), 0.0
    with tempfile.TemporaryDirectory() as scratch, Environment(processes=options.processes) as environment:
        states = rng.sample(collect_states(data, "train", PUZZLES, options.states or Path(scratch)), STATES)
        rollout = [state for state in states for _ in range(GROUP)]
        print(f"{len(rollout)} checklists on {STATES} states of {len({state.puzzle for state in states})} puzzles")
        for name in ("first rollout, which starts the workers and compares the pictures", "later rollout"):
            # New checklists of the greatest length each time, so the cache of results plays no part.
            texts = [checklist_text(state.case, state.random_checklist(rng)) for state in rollout]
            wall, cpu = time.perf_counter(), cpu_seconds()
            scores = environment.score(rollout, texts)
            wall, cpu = time.perf_counter() - wall, cpu_seconds() - cpu
            slowest = max(slowest, wall)
            disc = sum(score.disc for score in scores if score) / len(scores)
            print(f"{name}: {wall:.1f} s, {cpu:.1f} CPU s, mean R_disc {disc:.3f}, {scores.count(None)} failed")
    return int(slowest > TARGET_SECONDS)


if __name__ == "__main__":
    raise SystemExit(main())
