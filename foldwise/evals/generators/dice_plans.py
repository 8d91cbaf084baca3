"""Choosing a puzzle about dice. Options are made first, as equals. Then the key is drawn by lot, and last its die."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import permutations, product
from random import Random

from foldwise.evals.generators.dice_proof import MOST_VIEWS, Corner, Die, all_dice, opposite, showing, views_until
from foldwise.schema.reason import Reason

_VIEWS = {"easy": 3, "medium": 2, "hard": 2}
_COLOURS = ("red", "green", "blue", "yellow", "purple", "orange")
_SHAPES = ("circle", "triangle", "star", "plus", "bar", "hourglass", "drop")
_POINTED = ("arrow", "dart", "hook", "flag", "ell", "wedge", "dome", "drop")
_CORNERS: list[Corner] = [(a, b, c) for a, b, c in permutations(range(6), 3)]
_TRIES = 150
"""Views that are tried against one set of options."""
_TURNS = {"easy": (0,), "medium": (0, 2), "hard": (0, 1, 2, 3)}
"""By how many quarters an option's pattern may be turned from the others'."""


@dataclass
class Plan:
    wording: Reason
    theme: str
    names: list[str]
    """Of the labels 0 to 5. A seventh is the question mark."""
    views: list[Corner]
    key: int
    texts: list[str] = field(default_factory=list)
    corners: list[Corner] = field(default_factory=list)
    """Options that are views."""
    flats: list[int] = field(default_factory=list)
    """The face that is asked about, and then options that are single faces."""
    turns: list[tuple[int, ...]] = field(default_factory=list)
    """For the views and then the options, where it matters which way a pattern points."""
    fits: bool = True
    """Whether the key is the option that fits."""

    def pattern(self, label: int) -> str:
        kinds = {"pips": "pips", "colours": "wash", "shapes": "shape"}
        return f"{'glyph' if self.names[label] == '?' else kinds.get(self.theme, 'glyph')}:{self.names[label]}"


def _labels(rng: Random, *themes: str) -> tuple[str, list[str]]:
    theme = rng.choice(themes)
    others = {"letters": list("ABCDEF"), "colours": list(_COLOURS), "shapes": rng.sample(_SHAPES, 6)}
    return theme, others.get(theme, list("123456"))


def _value(question: str, difficulty: str, count: int, rng: Random) -> Plan | None:
    """The choices are what the die could give, and at times "cannot be determined"."""
    theme, names = _labels(rng, "digits", "pips", *(() if question == "die_sum" else ("letters", "colours")))
    if question == "die_sum" and count > 4:
        theme, names = "digits", [str(number) for number in sorted(rng.sample((1, 2, 3, 4, 5, 7, 8, 9), 6))]
    a, b = rng.sample(range(6), 2)

    def answer(die: Die) -> str:
        if question == "die_sum":
            return str(int(names[opposite(die, a)]) + int(names[opposite(die, b)]))
        return names[next(c[2] for c in die if c[:2] == (a, b)) if question == "die_missing" else opposite(die, a)]

    dice = [die for die in all_dice() if question != "die_missing" or opposite(die, a) != b]
    values = sorted(set(map(answer, dice)))
    undecided = count > len(values) or (difficulty == "hard" and rng.random() < 0.3)
    # Only four labels can stand beside two others, so a sixth choice is one that is never right.
    spare = [names[a]] * (question == "die_missing" and count == 6)
    if len(values + spare) < count - undecided:
        return None
    texts = [*rng.sample(values + spare, count - undecided), *[Reason("dice_ask_undecided")] * undecided]
    key = rng.choice([k for k, text in enumerate(texts) if text not in spare])
    is_open = undecided and key == count - 1
    die = rng.choice([die for die in dice if is_open or answer(die) == texts[key]])

    def enough(views: list[Corner]) -> bool:
        if question == "die_missing" and any({a, b} <= set(view) for view in views):
            return False
        return (len({answer(each) for each in showing(views) if each in dice}) > 1) == is_open

    if not (views := views_until(die, enough, _VIEWS[difficulty], rng)):
        return None
    listed = [Reason("faces_name", name=name) if theme == "colours" else name for name in names]
    given = Reason("dice_ask_given", labels=listed)
    wording = Reason("all", parts=[given, Reason(f"dice_ask_{question[4:]}", a=listed[a], b=listed[b])])
    views += [(a, b, 6)] * (question == "die_missing")
    texts = [Reason("faces_name", name=text) if text in _COLOURS else text for text in texts]
    return Plan(wording, theme, [*names, "?"], views, key, texts) if len(views) <= MOST_VIEWS else None


def _symbol(question: str, difficulty: str, count: int, rng: Random) -> Plan | None:
    theme, names = _labels(rng, "shapes")
    asked, *others = rng.sample(range(6), 6)
    options, key = [*others, asked][:count], rng.randrange(min(count, 5))
    die = rng.choice([die for die in all_dice() if opposite(die, asked) == options[key]])

    def enough(views: list[Corner]) -> bool:
        return len(set().union(*views)) >= 5 and {opposite(each, asked) for each in showing(views)} == {options[key]}

    views = views_until(die, enough, _VIEWS[difficulty], rng)
    return Plan(Reason("dice_ask_symbol"), theme, names, views, key, flats=[asked, *options]) if views else None


def _same(question: str, difficulty: str, count: int, rng: Random) -> Plan | None:
    """Each option could be the key, of some die."""
    theme, names = _labels(rng, "digits", "letters", "colours", "pips")
    options = rng.sample(_CORNERS, count)
    lone = [die for die in all_dice() if len(die.intersection(options)) == 1]
    by_key = [[die for die in lone if option in die] for option in options]
    if not all(by_key):
        return None
    key = rng.randrange(count)

    def enough(views: list[Corner]) -> bool:
        return _misfits(views, options) == [k for k in range(count) if k != key]

    views = views_until(rng.choice(by_key[key]), enough, _VIEWS[difficulty], rng, barred=options)
    return Plan(Reason("dice_ask_same"), theme, names, views, key, corners=options) if views else None


def _other(question: str, difficulty: str, count: int, rng: Random) -> Plan | None:
    """The views leave the die open. If they fixed it, the options alone would show which is of another die."""
    theme, names = _labels(rng, "digits", "letters", "colours", *["pips"] * (difficulty != "easy"))
    options = rng.sample(_CORNERS, count)
    tried = [rng.sample(sorted(rng.choice(all_dice())), 1 + (difficulty == "hard")) for _ in range(_TRIES)]
    misfits = [(views, _misfits(views, options)) for views in tried if not set(views) & set(options)]
    by_key = [[views for views, found in misfits if found == [k]] for k in range(count)]
    if not all(by_key):
        return None
    key = rng.randrange(count)
    return Plan(Reason("dice_ask_other"), theme, names, by_key[key][0], key, corners=options, fits=False)


def _misfits(views: list[Corner], options: list[Corner]) -> list[int]:
    dice = showing(views)
    return [k for k, option in enumerate(options) if not any(option in die for die in dice)]


def _turned(question: str, difficulty: str, count: int, rng: Random) -> Plan | None:
    """Every option has the same three patterns, and no two are the same corner."""
    base = [rng.randrange(4) for _ in range(3)]
    steps = _TURNS[difficulty] if count <= 2 or difficulty != "easy" else _TURNS["medium"]
    kinds = list(product(((0, 1, 2), (0, 2, 1)), product(steps, repeat=2 if difficulty == "easy" else 3)))
    chosen, key = rng.sample(kinds, count), rng.randrange(count)
    held = [rng.randrange(3) for _ in chosen]
    corners, turns = [], []
    for (order, changes), start in zip([chosen[key], *chosen], [held[key] + rng.choice((1, 2)), *held], strict=True):
        a, b, c = (order[(start + k) % 3] for k in range(3))
        corners.append((a, b, c))
        turns.append(tuple(base[label] + (*changes, 0)[label] for label in (a, b, c)))
    names = rng.sample(_POINTED, 3)
    return Plan(Reason("dice_ask_turned"), "shapes", names, corners[:1], key, corners=corners[1:], turns=turns)


def _standard(question: str, difficulty: str, count: int, rng: Random) -> Plan | None:
    theme, names = _labels(rng, "digits" if difficulty == "easy" else "pips")
    wrong = [(a, b, c) for a, b, c in _CORNERS if 5 in (a + b, b + c, a + c)]
    options, key = rng.sample(wrong, count), rng.randrange(count)
    options[key] = rng.choice([corner for corner in _CORNERS if corner not in wrong])
    return Plan(Reason("dice_ask_standard"), theme, names, [], key, corners=options)


PLANNERS: dict[str, Callable[..., Plan | None]] = {
    "die_opposite": _value,
    "die_bottom": _value,
    "die_sum": _value,
    "die_missing": _value,
    "die_symbol": _symbol,
    "same_die": _same,
    "other_die": _other,
    "turned_die": _turned,
    "standard_die": _standard,
}
