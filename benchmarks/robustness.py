"""Accuracy on worse copies of puzzles, and how often each confidence is right.

Run: python benchmarks/robustness.py PUZZLES.jsonl... [--copies original,smaller,larger,jpeg,tilted]
"""

import argparse
import io
import json
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from statistics import mean
from typing import Any

from PIL import Image, ImageOps

from foldwise.graph import graph
from foldwise.tools.loading import load_pixels


def jpeg(image: Image.Image) -> bytes:
    image.save(file := io.BytesIO(), "JPEG", quality=60)
    return file.getvalue()


COPIES: dict[str, Callable[[Image.Image], Image.Image | bytes]] = {
    "original": lambda image: image,
    "smaller": lambda image: ImageOps.scale(image, 0.75, Image.Resampling.LANCZOS),
    "larger": lambda image: ImageOps.scale(image, 2, Image.Resampling.LANCZOS),
    "jpeg": jpeg,
    "tilted": lambda image: image.rotate(2, Image.Resampling.BICUBIC, expand=True, fillcolor="white"),
}


def solve(row: dict[str, Any], folder: Path, copy: str) -> dict[str, Any]:
    def copied(name: str) -> Image.Image | bytes:
        return COPIES[copy](Image.fromarray(load_pixels(folder / name, name)))

    sample = row | {key: copied(row[key]) for key in ("image", "reference") if key in row}
    result = graph.invoke(sample | {"options": {label: copied(name) for label, name in row.get("options", {}).items()}})
    return result | {"right": result["answer"] == row["answer"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("puzzles", nargs="+", type=Path)
    parser.add_argument("--copies", default=",".join(COPIES))
    arguments, guesses = parser.parse_args(), []
    rows = [
        (json.loads(line), file.parent) for file in arguments.puzzles for line in file.read_text("utf-8").splitlines()
    ]
    for copy in arguments.copies.split(","):
        results = [solve(row, folder, copy) for row, folder in rows]
        solved = [result["right"] for result in results if result["status"] == "solved"]
        right = sum(result["right"] for result in results)
        print(
            f"{copy:9} right {right}/{len(rows)}; solved {len(solved)}, of them wrong {solved.count(False)}", flush=True
        )
        guesses += [result for result in results if result["status"] == "uncertain"]
    for low, high in pairwise((0, 0.6, 0.8, 1)):
        if band := [guess for guess in guesses if low <= guess["confidence"] < high]:
            stated, right = (mean(guess[key] for guess in band) for key in ("confidence", "right"))
            print(f"uncertain, {low} to {high}: {len(band)} puzzles, mean confidence {stated:.2f}, right {right:.2f}")


if __name__ == "__main__":
    main()
