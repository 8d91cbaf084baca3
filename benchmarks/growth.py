"""Time and memory at ten times the usual page, PDF and set. Run: python benchmarks/growth.py [page|pdf|set ...]

Each is a whole `foldwise` command in a new process, with one more puzzle. The time for that puzzle alone is taken off,
so that starting up does not flatter the ratio. Exits with 1 if time or memory grows by more than the work.
"""

import io
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from PIL import Image, ImageOps

from foldwise.evals.generators import custom_item

TIMES = 10
NOISE = 1.15
"""By which a ratio of two CPU times may be off."""
USUAL_PAGE, USUAL_PDF, USUAL_SET = 1_000_000, 10, 200
"""Pixels, pages and puzzles."""
PAGES = 20
"""Solved in one command, so that one page's time shows beside that of starting."""
Command = list[object]


def run(arguments: Command) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    command = [sys.executable, "-m", "foldwise", *map(str, arguments)]
    with tempfile.TemporaryFile() as errors:
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors).pid, 0)
        if status:
            errors.seek(0)
            sys.exit(f"{' '.join(command)} failed: {errors.read().decode()[-500:]}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def drawn_page(seed: int) -> Image.Image:
    return Image.open(io.BytesIO(custom_item(layout="page", seed=seed).sample["image"])).convert("RGB")


def page(folder: Path, times: int) -> Command:
    for seed in range(1 + PAGES * bool(times)):
        drawn, pixels = drawn_page(seed), USUAL_PAGE * (times if seed else 1)
        ImageOps.scale(drawn, (pixels / (drawn.width * drawn.height)) ** 0.5).save(folder / f"{seed}.png")
    return ["solve", folder, "--no-ocr", "--json"]


def pdf(folder: Path, times: int) -> Command:
    first, *rest = map(drawn_page, range(1 + times * USUAL_PDF))
    first.save(folder / "book.pdf", save_all=True, append_images=rest, resolution=100, quality=90)
    return ["solve", folder / "book.pdf", "--no-ocr", "--json"]


def puzzle_set(folder: Path, times: int) -> Command:
    run(["generate", folder / "set", "--count", 1 + times * USUAL_SET, "--solids", "cube"])
    return ["eval", folder / "set", "--out", folder / "run", "--workers", 1]


def holds(name: str, prepare: Callable[[Path, int], Command]) -> bool:
    found = []
    for times in (0, 1, TIMES):
        # A command's peak memory starts at its parent's, so the input is made elsewhere.
        with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as elsewhere:
            found.append(run(elsewhere.submit(prepare, Path(folder), times).result()))
    (start, _), (usual, memory), (large, peak) = found
    slower = (large - start) / (usual - start)
    print(f"{name}: {TIMES} times the work takes {slower:.1f} times as long; {memory:.0f} MB, then {peak:.0f} MB")
    return slower <= NOISE * TIMES and peak <= TIMES * memory


if __name__ == "__main__":
    inputs = {"page": page, "pdf": pdf, "set": puzzle_set}
    held = [holds(name, inputs[name]) for name in sys.argv[1:] or inputs]
    sys.exit(not all(held))
