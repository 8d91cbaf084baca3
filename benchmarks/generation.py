"""Time and memory of `foldwise generate`, sampled while it runs. Needs psutil, which comes with the cluster extra.

python benchmarks/generation.py OUT --preset paper --workers 2
"""

import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

MARKS = (2_000, 5_000, 10_000, 20_000)


def main() -> None:
    rows, started = Path(sys.argv[1]) / "puzzles.jsonl", time.monotonic()
    if rows.exists():
        sys.exit(f"{rows} exists: a resumed run would not measure the whole set")
    run = psutil.Popen([sys.executable, "-m", "foldwise", "generate", *sys.argv[1:]])
    marks, count, offset, cpu, memory = list(MARKS), 0, 0, dict[int, float](), list[float]()

    def report() -> None:
        wall, parts = time.monotonic() - started, " + ".join(f"{size:.0f}" for size in memory)
        times = f"{wall:6.0f} s wall {sum(cpu.values()):6.0f} s CPU"
        print(f"{count:>7} puzzles {times} {sum(memory):5.0f} MB ({parts})", flush=True)

    while True:
        finished = run.poll() is not None
        with suppress(psutil.NoSuchProcess):
            processes = [run, *run.children(recursive=True)]
            cpu |= {process.pid: sum(process.cpu_times()[:2]) for process in processes}
            if len(processes) >= len(memory):
                memory = [process.memory_info().rss / 1e6 for process in processes]
        with suppress(FileNotFoundError), rows.open("rb") as file:
            file.seek(offset)
            count, offset = count + file.read().count(b"\n"), file.tell()
        if finished:
            report()
            sys.exit(run.returncode)
        if marks and count >= marks[0]:
            marks.pop(0)
            report()
        time.sleep(0.5)


if __name__ == "__main__":
    main()
