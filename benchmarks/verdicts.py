"""Each option's verdict against the generator's truth, on puzzles that are made in memory.

Run: python benchmarks/verdicts.py --preset paper
     python benchmarks/verdicts.py --count 5000 --seed S --style stress --all-solids

They are the puzzles that `foldwise generate` writes, given `--split test` with a preset. Each one that has a misjudged
option, or is `solved` and wrong, is listed by its index; `--only` runs it again. Exits 1 if any is `solved` and wrong.
"""

import argparse
import sys
from collections import Counter
from functools import partial

from foldwise.evals.generators import Settings, make_item
from foldwise.evals.generators.presets import PRESETS, Slot, contents
from foldwise.evals.generators.settings import STYLES
from foldwise.evals.parallel import parallel_map
from foldwise.graph import graph
from foldwise.tools.geometry.catalogue import KINDS

MISJUDGED, WRONGLY_SOLVED = "with a misjudged option", "solved and wrong"


def check(settings: Settings, seed: int, slot: Slot) -> tuple[dict[str, bool], str]:
    """What the puzzle counts toward, and a line about it."""
    item = make_item(slot.narrow(settings), seed, slot.split, slot.index)
    result, about = graph.invoke(item.sample), item.metadata
    fits = {label: result["verdicts"].get(label, {}).get("fits") for label in about["faults"]}
    misjudged = [
        f"{label} ({fault}) accepted" if fault else f"{label} refuted"
        for label, fault in about["faults"].items()
        if fits[label] == bool(fault)
    ]
    right, solved = result["answer"] == item.answer, result["status"] == "solved"
    counts = {
        "puzzles": True,
        "right": right,
        "solved": solved,
        "with an undecided option": None in fits.values(),
        MISJUDGED: bool(misjudged),
        WRONGLY_SOLVED: solved and not right,
    }
    drawing = ", ".join([about["solid"], about["theme"], *about["habits"]])
    outcome = f"key {item.answer}, {result['status']} {result['answer']}"
    return counts, f"{slot.index:5} {'; '.join([outcome, *misjudged, drawing])}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--preset", choices=PRESETS)
    parser.add_argument("--count", type=int)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--style", choices=STYLES, default="clean")
    parser.add_argument("--all-solids", action="store_true")
    parser.add_argument("--only", type=int, nargs="+", metavar="INDEX")
    parser.add_argument("--workers", type=int, default=1)
    arguments, totals = parser.parse_args(), Counter[str]()
    if not (arguments.preset or arguments.count):
        parser.error("give --preset or --count")
    settings = Settings(style=arguments.style, solids=tuple(KINDS) if arguments.all_solids else ())
    slots = contents(arguments.count, arguments.preset, ("test",) if arguments.preset else ()).slots()
    chosen = (slot for slot in slots if not arguments.only or slot.index in arguments.only)
    for counts, line in parallel_map(partial(check, settings, arguments.seed), chosen, workers=arguments.workers):
        totals.update({name: int(counted) for name, counted in counts.items()})
        if counts[MISJUDGED] or counts[WRONGLY_SOLVED]:
            print(line + " <- WRONGLY SOLVED" * counts[WRONGLY_SOLVED], flush=True)
    print(", ".join(f"{count} {name}" for name, count in totals.items()))
    sys.exit(bool(totals[WRONGLY_SOLVED]))


if __name__ == "__main__":
    main()
