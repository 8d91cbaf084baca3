"""How long a picture with no puzzle takes, against a median page of cubes. It fails past ten times.

python benchmarks/no_puzzle.py [--seed N] [--question TEXT] [FILE ...]

Each picture is asked a question of every kind, and none. Its slowest is printed. A shared machine's speed drifts by
more than half, so each run lies between two of the median page. A ratio near the limit is the middle of three.
"""

import argparse
import gc
import statistics
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image

from foldwise.evals.generators import Settings, make_item
from foldwise.graph import graph
from foldwise.tools.vision import store

WIDTH, HEIGHT = 1632, 1224
QUESTION = "Which cube can be folded from this net?"
QUESTIONS = {
    "none": "",
    "fold": QUESTION,
    "twins": "Which net folds into the same cube as the given net?",
    "steps": "Which option is the top view of the solid?",
    "faces": "Which face is opposite the face marked 3?",
    "naming": "What solid does this net make?",
    "parts": "The net is folded into a solid. How many vertices does the solid have?",
    "seams": "The net is folded into a solid. Which point coincides with point G?",
    "squares": "Which square can be removed to leave a net of a cube?",
    "open box": "Which figure can be folded into an open box?",
    "dice": "Which option can be a view of the same die?",
    "stack view": "Which is the top view of this stack?",
    "stack count": "How many cubes are in this stack?",
    "plans": "The figures show the front view and top view of a stack of cubes. Which option could be its left view?",
    "pieces": "Which option shows the same solid after a rotation?",
}
LIMIT, NEAR = 10, 8
BLACK = (0, 0, 0)
Rng = np.random.Generator


def _point(rng: Rng, margin: int = 0) -> np.ndarray:
    return rng.integers(margin, (WIDTH - margin, HEIGHT - margin))


def _colour(rng: Rng) -> list[int]:
    return rng.integers(40, 256, 3).tolist()


def _polygon(page: np.ndarray, points: Any, colour: list[int] | None = None) -> None:
    """Outlined, through complex points."""
    corners = np.stack([np.real(points), np.imag(points)], axis=1).round().astype(int)
    if colour:
        cv2.fillPoly(page, [corners], colour)
    cv2.polylines(page, [corners], True, BLACK, 2, cv2.LINE_AA)


def _write(page: np.ndarray, rng: Rng, at: complex, letters: int) -> None:
    words = "".join(map(chr, rng.integers(97, 123, letters)))
    cv2.putText(page, words, (int(at.real), int(at.imag)), cv2.FONT_HERSHEY_SIMPLEX, 0.7, BLACK, 2, cv2.LINE_AA)


def _places(columns: int, rows: int) -> list[complex]:
    return [
        complex((x + 0.5) * WIDTH / columns, (y + 0.5) * HEIGHT / rows) for y in range(rows) for x in range(columns)
    ]


def _ring(corners: int, turn: float = 0) -> np.ndarray:
    return np.exp(2j * np.pi * (turn + np.arange(corners) / corners))


def noise(page: np.ndarray, rng: Rng) -> None:
    page[:] = rng.integers(0, 256, page.shape)


def clouds(page: np.ndarray, rng: Rng) -> None:
    layers = [cv2.resize(rng.random((n, n, 3)), (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC) for n in (4, 16, 64)]
    page[:] = (160 * layers[0] + 70 * layers[1] + 25 * layers[2]).clip(0, 255)


def text(page: np.ndarray, rng: Rng) -> None:
    for y in range(60, HEIGHT - 30, 34):
        words = ("".join(map(chr, rng.integers(97, 123, rng.integers(2, 9)))) for _ in range(17))
        cv2.putText(page, " ".join(words), (50, y), cv2.FONT_HERSHEY_SIMPLEX, 0.8, BLACK, 2, cv2.LINE_AA)


def headline(page: np.ndarray, rng: Rng) -> None:
    for y in range(260, HEIGHT, 290):
        word = "".join(map(chr, rng.integers(65, 91, 7)))
        cv2.putText(page, word, (40, y), cv2.FONT_HERSHEY_SIMPLEX, 9, BLACK, 36, cv2.LINE_AA)


def table(page: np.ndarray, rng: Rng) -> None:
    for x in range(100, WIDTH - 200, 180):
        for y in range(100, HEIGHT - 150, 70):
            cv2.rectangle(page, (x, y), (x + 180, y + 70), BLACK, 2)
            cv2.putText(page, str(rng.integers(9999)), (x + 20, y + 45), cv2.FONT_HERSHEY_SIMPLEX, 1, BLACK, 2)


def bars(page: np.ndarray, rng: Rng) -> None:
    for left, base in ((80, 560), (880, 560), (80, 1150), (880, 1150)):
        for k in range(8):
            corners = (left + 80 * k, base), (left + 80 * k + 80, base - int(rng.integers(60, 460)))
            cv2.rectangle(page, *corners, _colour(rng), -1)
            cv2.rectangle(page, *corners, BLACK, 2)


def flowchart(page: np.ndarray, rng: Rng) -> None:
    centres = [_point(rng, 120) for _ in range(16)]
    cv2.polylines(page, [np.array(centres)], False, BLACK, 2, cv2.LINE_AA)
    for centre in centres:
        for colour, pen in (((235, 240, 255), -1), (BLACK, 2)):
            cv2.rectangle(page, (centre - (90, 40)).tolist(), (centre + (90, 40)).tolist(), colour, pen)


def maze(page: np.ndarray, rng: Rng) -> None:
    for x in range(80, WIDTH - 120, 60):
        for y in range(80, HEIGHT - 120, 60):
            cv2.line(page, (x, y), (x + 60, y) if rng.random() < 0.5 else (x, y + 60), BLACK, 3)


def shards(page: np.ndarray, rng: Rng) -> None:
    for _ in range(6):
        centre = _point(rng, 250)
        for _ in range(7):
            corners = centre + rng.integers(-200, 200, (3, 2))
            cv2.fillPoly(page, [corners], _colour(rng))
            cv2.polylines(page, [corners], True, BLACK, 2, cv2.LINE_AA)


def doodles(page: np.ndarray, rng: Rng) -> None:
    for _ in range(9):
        path = _point(rng, 200) + rng.normal(0, 1.2, (160, 2)).cumsum(axis=0).cumsum(axis=0) / 6
        cv2.polylines(page, [path.astype(int)], True, BLACK, 3, cv2.LINE_AA)


def stars(page: np.ndarray, rng: Rng) -> None:
    for x in range(220, WIDTH, 400):
        for y in range(220, HEIGHT, 400):
            tips = int(rng.choice([5, 7, 9]))
            points = complex(x, y) + 170 * np.exp(2j * np.pi * (rng.random() + 2 * np.arange(tips) / tips))
            cv2.polylines(page, [np.stack([points.real, points.imag], axis=1).astype(int)], True, BLACK, 2, cv2.LINE_AA)


def bricks(page: np.ndarray, rng: Rng) -> None:
    for left, base in ((60, 540), (860, 540), (60, 1140), (860, 1140)):
        for row in range(7):
            for k in range(int(rng.integers(2, 7))):
                x, y = left + 100 * k + 50 * (row % 2), base - 60 * row
                cv2.rectangle(page, (x, y), (x + 100, y - 60), BLACK, 2)


def confetti(page: np.ndarray, rng: Rng) -> None:
    for _ in range(400):
        cv2.circle(page, _point(rng).tolist(), int(rng.integers(6, 45)), _colour(rng), -1, cv2.LINE_AA)


def crossword(page: np.ndarray, rng: Rng) -> None:
    for place in _places(2, 2):
        cells, at = set(), 0j
        for way in (1, 1j) * 3:
            word = [at + way * (k - 2) for k in range(rng.integers(4, 7))]
            cells, at = cells | set(word), word[rng.integers(len(word))]
        for cell in cells:
            _polygon(page, place + 44 * (cell + _ring(4, 1 / 8) / 2**0.5))


def tilings(page: np.ndarray, rng: Rng) -> None:
    for place in _places(3, 2):
        for step in np.cumsum(rng.choice(_ring(6, 1 / 12), 12)):
            _polygon(page, place + 42 * (3**0.5 * step + _ring(6)), _colour(rng))


def worksheet(page: np.ndarray, rng: Rng) -> None:
    """Polygons with lettered corners, cut into triangles."""
    for place in _places(4, 3):
        count = int(rng.integers(3, 9))
        corners = place + rng.uniform(60, 160, count) * _ring(count, rng.random())
        for k, corner in enumerate(corners):
            _polygon(page, [place, corners[k - 1], corner])
            _write(page, rng, place + 1.15 * (corner - place), 1)


def atlas(page: np.ndarray, rng: Rng) -> None:
    """Islands, parted into counties."""
    for place in _places(2, 2):
        shore = place + rng.uniform(130, 290, 13) * _ring(13)
        inland = place + rng.uniform(40, 100, 4) * _ring(4, 1 / 8)
        for k in range(4):
            _polygon(page, [inland[k], *np.tile(shore, 2)[3 * k + 1 : 3 * k + 5], inland[(k + 1) % 4]], _colour(rng))
        _polygon(page, inland, _colour(rng))
        _write(page, rng, place - 30, 5)


def houses(page: np.ndarray, rng: Rng) -> None:
    for place in _places(3, 2):
        width, height = rng.uniform(80, 140, 2)
        box = np.array([-1, 1, 1 + 1j, -1 + 1j])
        _polygon(page, place + width * box.real + 1.4j * height * box.imag, _colour(rng))
        _polygon(page, place + width * (1.4 + 0.4 * box.real) + 1j * height * (0.6 + 0.8 * box.imag), _colour(rng))
        _polygon(page, place + width * (0.6 + 0.12 * box.real) - 1j * height * box.imag, _colour(rng))
        _polygon(page, place + np.array([-1.2 * width, 1.2 * width, -1.2j * height]), _colour(rng))
        for window in (-0.5, 0.5):
            _polygon(page, place + window * width + 60j + 30 * _ring(4, 1 / 8), [255, 255, 255])


def pies(page: np.ndarray, rng: Rng) -> None:
    for place in _places(3, 2):
        turns = np.sort(rng.random(6))
        for start, stop in zip(turns, [*turns[1:], turns[0] + 1], strict=True):
            arc = rng.choice([170, 170, 220]) * np.exp(2j * np.pi * np.linspace(start, stop, 40))
            _polygon(page, place + np.append(arc, 0), _colour(rng))


def screenshot(page: np.ndarray, rng: Rng) -> None:
    page[:], page[:70], page[:, :240] = 238, (40, 70, 140), 215
    for y in range(130, 700, 50):
        _write(page, rng, complex(30, y), 9)
    for x in range(280, WIDTH - 300, 335):
        for y in range(110, HEIGHT - 300, 365):
            page[y : y + 330, x : x + 300], page[y + 280 : y + 315, x + 20 : x + 130] = 255, _colour(rng)
            icon = complex(x + 150, y + 110) + rng.uniform(35, 90, 9) * _ring(9)
            _polygon(page, icon, _colour(rng))
            _write(page, rng, complex(x + 20, y + 250), 16)


PAINTERS: list[Callable[[np.ndarray, Rng], None]] = [
    *(noise, clouds, text, headline, table, bars, flowchart, maze, shards, doodles, stars, bricks, confetti),
    *(crossword, tilings, worksheet, atlas, houses, pies, screenshot),
]


def painted(painter: Callable[[np.ndarray, Rng], None], seed: int) -> Image.Image:
    page = np.full((HEIGHT, WIDTH, 3), 255, np.uint8)
    painter(page, np.random.default_rng(seed))
    return Image.fromarray(page)


def timed(sample: dict[str, Any]) -> tuple[float, str]:
    """With nothing kept from an earlier look at the same picture."""
    store._recent.clear()
    gc.collect()
    start = time.perf_counter()  # CPU time would count BLAS's idle threads, which can double a short run's.
    status = graph.invoke(sample)["status"]
    return time.perf_counter() - start, status


def against(page: dict[str, Any], sample: dict[str, Any]) -> tuple[float, str]:
    def once() -> tuple[float, str]:
        before, (seconds, status), after = timed(page)[0], timed(sample), timed(page)[0]
        return 2 * seconds / (before + after), status

    first = once()
    return first if first[0] < NEAR else sorted((first, once(), once()))[1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, help="pictures of your own, in place of the painted ones")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--question", help="ask only this")
    options = parser.parse_args()
    questions = QUESTIONS if options.question is None else {"yours": options.question}
    # Readers are imported, and the rarer solids' nets listed, once in a process.
    for painter, question in product((bars, tilings), questions.values()):
        graph.invoke({"image": painted(painter, options.seed + 1), "question": question})
    gc.freeze()
    pictures: dict[str, Any] = {file.name: file for file in options.files}
    pictures = pictures or {each.__name__: painted(each, options.seed) for each in PAINTERS}
    cubes = Settings(solids=("cube",), layout="page", style="exam")
    pages = [make_item(cubes, options.seed, index=k).sample for k in range(15)]
    usual = np.min([[timed(page)[0] for page in pages] for _ in range(5)], axis=0)
    page, ratios = pages[usual.argsort()[len(pages) // 2]], []
    print(f"a page of cubes: {1e3 * np.median(usual):.0f} ms")
    for name, picture in pictures.items():
        run = {kind: against(page, {"image": picture, "question": text}) for kind, text in questions.items()}
        kind, (ratio, status) = max(run.items(), key=lambda item: item[1])
        print(f"{name:32}{ratio:6.1f} times  {kind:12} {status}")
        ratios += [ratio for ratio, _ in run.values()]
    over = sum(ratio > LIMIT for ratio in ratios)
    print(f"median {statistics.median(ratios):.1f}, worst {max(ratios):.1f}; {over} of {len(ratios)} over {LIMIT}")
    return int(over > 0)


if __name__ == "__main__":
    raise SystemExit(main())
