"""Generate stepped-solid puzzles in memory and solve them through the graph, by task and difficulty.

    python benchmarks/steps.py [--count 7200] [--style stress] [--layout page] [--perceiver learned:DIR]

Every tenth puzzle with separate pictures is solved again without its key, which must never be `solved`.
"Central" is how often the option whose pixels are closest to the others' is the key; tied options share the credit.
"""

import argparse
import time
from collections import Counter, defaultdict
from itertools import cycle, product

import cv2
import numpy as np

from foldwise.evals.generators import Item, Settings, make_item
from foldwise.evals.generators.steps import DIFFICULTIES, USUAL_QUESTIONS
from foldwise.graph import Context
from foldwise.graph.runs import solve
from foldwise.schema.steps import Shape

COLUMNS = ("right", "solved", "wrong solved", "exact shape", "central")


def central_credit(item: Item) -> float:
    options = item.sample["options"]
    pictures = [cv2.imdecode(np.frombuffer(file, np.uint8), cv2.IMREAD_GRAYSCALE) for file in options.values()]
    small = [cv2.resize(picture, (112, 112), interpolation=cv2.INTER_AREA) for picture in pictures]
    apart = np.array([sum(cv2.norm(own, other, cv2.NORM_L1) for other in small) for own in small])
    return float((apart[list(options).index(item.answer)] == apart.min()) / (apart == apart.min()).sum())


def measure(item: Item, context: Context, without_key: bool) -> dict[str, float]:
    started = time.process_time()
    run = solve(item.sample, context)
    seconds = time.process_time() - started
    right, solved, work = run.result["answer"] == item.answer, run.result["status"] == "solved", run.case.steps
    tally = {
        "count": 1,
        "seconds": seconds,
        "right": right,
        "solved": solved,
        "wrong solved": solved and not right,
        "exact shape": work is not None and work.shape == Shape.model_validate(item.metadata),
    }
    if "options" in item.sample:
        tally |= {"separate": 1, "central": central_credit(item)}
        if without_key:
            rest = {label: file for label, file in item.sample["options"].items() if label != item.answer}
            status = solve({**item.sample, "options": rest, "answer": None}, context).result["status"]
            tally |= {"keyless": 1, "keyless solved": status == "solved"}
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--count", type=int, default=7200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--split", default="all")
    parser.add_argument("--questions", default=",".join(USUAL_QUESTIONS))
    parser.add_argument("--style", default="clean")
    parser.add_argument("--layout")
    parser.add_argument("--perceiver")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    context, groups = Context(perceiver=arguments.perceiver), defaultdict[str, Counter[str]](Counter)
    kinds = list(product(arguments.questions.split(","), DIFFICULTIES))
    for index, (question, difficulty) in zip(range(arguments.count), cycle(kinds)):
        settings = Settings(
            "steps", questions=(question,), difficulties=(difficulty,), style=arguments.style, layout=arguments.layout
        )
        item = make_item(settings, arguments.seed, arguments.split, index)
        tally = measure(item, context, without_key=index // len(kinds) % 10 == 0)
        for name in (f"{question}, {difficulty}", f"~ {difficulty}", "~~ all"):
            groups[name].update(tally)
    print(f"{'':20}{'count':>7}", *(f"{name:>13}" for name in COLUMNS))
    for name, sums in sorted(groups.items()):
        counts = (f"{sums[column]:13d}" for column in COLUMNS[:-1])
        central = f"{sums['central'] / sums['separate']:.1%}" if sums["separate"] else "-"
        print(f"{name.strip('~ '):20}{sums['count']:7d}", *counts, f"{central:>13}")
    total = groups["~~ all"]
    print(f"without the key: {total['keyless solved']} of {total['keyless']} solved")
    print(f"{total['seconds'] / total['count'] * 1e3:.0f} CPU ms a puzzle")


if __name__ == "__main__":
    main()
