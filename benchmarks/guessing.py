"""How often a guesser that never sees the reference picks the key.

    python benchmarks/guessing.py SET/puzzles.jsonl [--limit 2000] [--question cannot]

The set must have separate pictures. Tied options share the credit.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image


def _apart(features: list[Any], distance: Callable[[Any, Any], float]) -> np.ndarray:
    """Each option's total distance from the others."""
    return np.array([sum(distance(own, other) for other in features) for own in features], dtype=float)


def scores(row: dict[str, Any], folder: Path) -> Iterator[tuple[str, np.ndarray]]:
    """How much each option stands out, by several measures."""
    if patterns := row["metadata"].get("patterns"):
        shown = [patterns[label] for label in row["options"]]
        yield "patterns shown", _apart(list(map(Counter, shown)), lambda a, b: (a - b).total() + (b - a).total())
        yield "patterns by position", _apart(shown, lambda a, b: sum(x != y for x, y in zip(a, b, strict=False)))
    files = [folder / name for name in row["options"].values()]
    small = [
        cv2.resize(np.asarray(Image.open(file).convert("RGB")), (32, 32), interpolation=cv2.INTER_AREA)
        for file in files
    ]
    yield "pixels", _apart(small, lambda a, b: cv2.norm(a, b, cv2.NORM_L1))
    colours = [cv2.calcHist([each], [0, 1, 2], None, [4] * 3, [0, 256] * 3) for each in small]
    yield "colour histogram", _apart(colours, lambda a, b: abs(a - b).sum())
    yield "file size", _apart([file.stat().st_size for file in files], lambda a, b: abs(a - b))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("puzzles", type=Path)
    parser.add_argument("--limit", type=int, default=2000)
    parser.add_argument("--question")
    arguments = parser.parse_args()
    letters, hits, chance = Counter[str](), defaultdict[str, float](float), 0.0
    with arguments.puzzles.open(encoding="utf-8") as file:
        rows = (row for row in map(json.loads, file) if arguments.question in (None, row["metadata"]["question"]))
        for row in islice(rows, arguments.limit):
            letters[row["answer"]] += 1
            chance += 1 / len(row["options"])
            key = list(row["options"]).index(row["answer"])
            for name, apart in scores(row, arguments.puzzles.parent):
                for guess, best in (("most central", apart.min()), ("odd one out", apart.max())):
                    hits[f"{guess}, by {name}"] += (apart[key] == best) / (apart == best).sum()
    count = letters.total()
    print(f"{count} puzzles, chance {chance / count:.1%}")
    for name, right in {"commonest letter": max(letters.values()), **hits}.items():
        print(f"{name:40} {right / count:6.1%}")


if __name__ == "__main__":
    main()
