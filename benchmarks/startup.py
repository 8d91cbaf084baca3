"""Cold starts, against importing LangGraph and OpenCV. Run: python benchmarks/startup.py [ROUNDS]

Each is the least of several new processes, taken in turn, with bytecode cached as it is after `pip install`.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

DEMO = str(Path(__file__).parent.parent / "examples" / "demo.png")
BASELINE = "import langgraph.graph, cv2"
COMMANDS = {
    BASELINE: ["-c", BASELINE],
    "foldwise --help": ["-m", "foldwise", "--help"],
    "foldwise solve --no-ocr": ["-m", "foldwise", "solve", DEMO, "--no-ocr"],
    "foldwise solve (OCR, if installed)": ["-m", "foldwise", "solve", DEMO],
}


def measure(arguments: list[str], environment: dict[str, str]) -> tuple[float, float, float]:
    """CPU seconds, wall seconds and peak megabytes."""
    start, quiet = time.perf_counter(), subprocess.DEVNULL
    process = subprocess.Popen([sys.executable, *arguments], env=environment, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: python {' '.join(arguments)}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - start, megabytes


def main() -> None:
    rounds = int(sys.argv[1]) if sys.argv[1:] else 5
    with tempfile.TemporaryDirectory() as bytecode:
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode}
        runs = [{name: measure(command, environment) for name, command in COMMANDS.items()} for _ in range(rounds + 1)]
    best = {name: [min(column) for column in zip(*(run[name] for run in runs[1:]), strict=True)] for name in COMMANDS}
    print(f"{'':36}{'CPU s':>7}{'ratio':>7}{'wall s':>8}{'ratio':>7}{'MB':>6}")
    for name, (cpu, wall, megabytes) in best.items():
        ratios = cpu / best[BASELINE][0], wall / best[BASELINE][1]
        print(f"{name:36}{cpu:7.2f}{ratios[0]:7.2f}{wall:8.2f}{ratios[1]:7.2f}{megabytes:6.0f}")


if __name__ == "__main__":
    main()
