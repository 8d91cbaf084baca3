"""The cost of evaluating a method that always says A on tiny pages: `python benchmarks/evaluation.py ROWS`."""

import json
import resource
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

from foldwise.evals import Method, Options, evaluate


def main(rows: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        Image.new("RGB", (32, 32), "white").save(folder / "page.png")
        with (folder / "puzzles.jsonl").open("w") as file:
            for number in range(rows):
                print(json.dumps({"image": "page.png", "answer": "ABCD"[number % 4]}), file=file)
        start = time.process_time()
        evaluate(folder, folder / "run", Method(lambda sample: "A"), Options(audit=False, max_misses=500))
        each = 1000 * (time.process_time() - start) / rows
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    print(f"{rows:,} rows: {each:.1f} CPU ms a row, peak memory {peak} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]))
