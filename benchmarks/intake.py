"""CPU time and memory of loading pictures, and of reading questions. Run: python benchmarks/intake.py"""

import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from PIL import Image

from foldwise.schema.puzzle import MAX_TEXT_CHARACTERS
from foldwise.tools.questions import parse_question
from foldwise.tools.vision import store

DEMO = Path(__file__).parent.parent / "examples" / "demo.png"
HOSTILE = ("which ", "(", "<a ", "A. ", "?", "不", "的。", "![", "if the ", "fold upward ", "ﷺ")


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def enlarge(path: Path) -> None:
    Image.open(DEMO).resize((12_000, 8_000), Image.Resampling.NEAREST).save(path, compress_level=1)


def load(path: Path) -> str:
    before, start = peak_megabytes(), time.process_time()
    store.add(path)
    return f"{time.process_time() - start:.2f} s, {peak_megabytes() - before:.0f} MB more"


def load_many(count: int) -> str:
    peaks = []
    for k in range(count):
        store.add(Image.new("RGB", (600, 400), (k % 256, k // 256, 0)))
        peaks.append(peak_megabytes())
    return f"{peaks[99]:.0f} MB after 100, {peaks[-1]:.0f} MB after {count}"


def parse_seconds(question: str, repeats: int = 1) -> float:
    start = time.process_time()
    for k in range(repeats):
        parse_question(question + " " * k)  # A repeated question would come from the cache.
    return (time.process_time() - start) / repeats


def main() -> None:
    fresh = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with tempfile.TemporaryDirectory() as folder, fresh:
        for path in (Path(folder, "large.jpg"), Path(folder, "large.png")):
            fresh.submit(enlarge, path).result()
            print(f"96 megapixels, {path.suffix}: {fresh.submit(load, path).result()}")
        print(f"Distinct pictures: {fresh.submit(load_many, 1000).result()}")
    usual = "Which cube cannot be folded from this net?"
    parse_seconds(usual.lower())
    print(f"A usual question: {parse_seconds(usual, 200) * 1e3:.2f} ms")
    for length in (MAX_TEXT_CHARACTERS // 2, MAX_TEXT_CHARACTERS):
        worst = max(parse_seconds(f"the {unit * length}"[:length]) for unit in HOSTILE)
        print(f"Hostile text of {length:,} characters: {worst:.2f} s at worst")


if __name__ == "__main__":
    main()
