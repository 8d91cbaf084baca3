"""A short line of print, read blot by blot: numbers, letters and expressions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from propcache import cached_property

from foldwise.tools.vision.matching.inscriptions import network
from foldwise.tools.vision.matching.inscriptions.guesses import Guess, Sort
from foldwise.tools.vision.matching.inscriptions.parameters import ODDS, PRINT, TEXT
from foldwise.tools.vision.page import glyphs, masks

SHORT = "acemnorsuvwxz"
"""Letters that are lower than a digit."""
_NUMBER = r"(?:0|[1-9]\d*)(?:\.\d+)?"
_TERM = rf"(?:{_NUMBER}|(?:[2-9]|[1-9]\d)?[a-z](?:\^\d)?)"
_SORTS: dict[Sort, re.Pattern[str]] = {
    "number": re.compile(rf"[-+]?{_NUMBER}(?:/[1-9]\d*)?"),
    "letter": re.compile(r"[A-Za-z]"),
    "expression": re.compile(rf"-?{_TERM}(?:[-+]{_TERM})*"),
    "word": re.compile(r"[A-Z][a-z]+|[A-Z]{2,}|[a-z]{2,}|[A-Z]\d|[A-Za-z]'"),
}
Spelt = list[tuple[float, str]]
"""Costs and texts, best first."""


@lru_cache(4096)
def sort_of(text: str) -> Sort | None:
    return next((sort for sort, form in _SORTS.items() if form.fullmatch(text)), None)


@dataclass(frozen=True, eq=False)
class _Blot:
    mask: np.ndarray
    cost: float = 0.0

    @cached_property
    def box(self) -> tuple[int, int, int, int]:
        x, y, width, height = cv2.boundingRect(self.mask.view(np.uint8))
        return x, y, x + width, y + height

    @property
    def width(self) -> int:
        return self.box[2] - self.box[0]

    @property
    def height(self) -> int:
        return self.box[3] - self.box[1]

    def is_bar(self, height: float) -> bool:
        return self.width >= max(TEXT.bar * self.height - 1, TEXT.speck * height) and self.height < TEXT.low * height


def read_line(depth: np.ndarray, ink: np.ndarray) -> list[Guess]:
    """Every fair reading in each quarter turn, and last what it costs to take the print for a picture."""
    count, owner, stats, _ = cv2.connectedComponentsWithStats(ink)
    if count > 2 * TEXT.most or max(ink.shape) < TEXT.smallest:
        return [Guess("", "picture")]
    found = _in_each_turn(depth, owner, list(range(1, count)))
    sizes = stats[1:, 2:4].max(axis=1)
    is_large = sizes > TEXT.speck * sizes.max()
    if not is_large.all() and all(guess.cost > ODDS.hard or guess.turn for guess in found):
        tidied = _in_each_turn(depth, owner, (np.flatnonzero(is_large) + 1).tolist())
        found += [guess._replace(cost=guess.cost + TEXT.mended * int((~is_large).sum())) for guess in tidied]
    # What reads badly may be anything. Several characters are no one character, and no picture for that.
    best = min(found, key=lambda guess: guess.cost + ODDS.each_turned * bool(guess.turn), default=Guess("", "picture"))
    cost = max(ODDS.unread, ODDS.picture - best.cost + TEXT.word * (best.sort == "word")) if found else ODDS.unread
    if len(best.name) == 1 and count == 2:
        cost = min(cost, ODDS.unread + network.costs(glyphs.stroke_patch(depth, ink > 0)[None])[0, network.OTHER])
    return [*found, Guess("", "picture", float(cost))]


def _in_each_turn(depth: np.ndarray, owner: np.ndarray, kept: list[int]) -> list[Guess]:
    found: list[Guess] = []
    for turn in range(4):
        may_cut = all(guess.cost > ODDS.hard for guess in found)
        turned, owners = (np.ascontiguousarray(np.rot90(plane, turn)) for plane in (depth, owner))
        blots = sorted((_Blot(owners == k) for k in kept), key=lambda blot: blot.box[0])
        marked = _fraction(turned, blots) or _underlined(turned, blots) or ([] if turn else _primed(turned, blots))
        for cost, text in marked or _line(turned, blots, may_cut):
            if sort := sort_of(text):
                # On its side, a line of print is a pile of blots that may pass for one thin character.
                sideways = TEXT.sideways * (len(text) - 1) + TEXT.joined * max(0, len(blots) - len(text) - 1)
                extra = TEXT.word * (sort == "word") + sideways * (turn > 0)
                found.append(Guess(text, sort, cost + extra, turn))
    return found


def _fraction(depth: np.ndarray, blots: list[_Blot]) -> Spelt:
    for bar in (blot for blot in blots if blot.is_bar(len(depth) / 2)):
        above = [blot for blot in blots if blot.box[3] <= bar.box[1] and blot.box[2] > bar.box[0]]
        below = [blot for blot in blots if blot.box[1] >= bar.box[3] and blot.box[2] > bar.box[0]]
        rest = [blot for blot in blots if blot is not bar and blot not in above + below]
        if above and below and len(rest) < 2 and all(b.is_bar(len(depth) / 2) and b.box[0] < bar.box[0] for b in rest):
            tops, bottoms = _line(depth, above), _line(depth, below)
            return [(a + b, "-" * len(rest) + f"{top}/{bottom}") for a, top in tops for b, bottom in bottoms]
    return []


def _underlined(depth: np.ndarray, blots: list[_Blot]) -> Spelt:
    """A line beneath, or a point after, tells a 6 from a 9."""
    if len(blots) != 2:
        return []
    mark, digit = sorted(blots, key=lambda blot: blot.height)
    is_beneath = mark.is_bar(digit.height) and mark.box[1] >= digit.box[3]
    is_after = _sign(mark, digit.box[1], digit.box[3]) == "." and mark.box[0] > digit.box[0]
    return (
        [read for read in _line(depth, [digit]) if read[1] in "69" and read[0] < TEXT.mended]
        if is_beneath or is_after
        else []
    )


def _primed(depth: np.ndarray, blots: list[_Blot]) -> Spelt:
    """A short upright stroke at a letter's shoulder makes A' of A."""
    if len(blots) != 2:
        return []
    letter, mark = blots
    is_stroke = max(mark.width, TEXT.speck * letter.height) < mark.height < TEXT.prime * letter.height
    is_high = mark.box[1] < letter.box[1] + TEXT.broken * letter.height
    if not (is_stroke and is_high and mark.box[2] > letter.box[2] - TEXT.broken * letter.height):
        return []
    return [(cost, f"{text}'") for cost, text in _line(depth, [letter]) if text.isalpha() and cost < PRINT.legible]


def _line(depth: np.ndarray, blots: list[_Blot], may_cut: bool = True) -> Spelt:
    stacked, height = _stacked(blots), int(np.ptp([edge for blot in blots for edge in blot.box[1::2]]))
    found = _spelt(depth, stacked)
    if may_cut and all(cost > PRINT.legible for cost, _ in found):
        found += [read for characters in _cuts(stacked) for read in _spelt(depth, characters)]
    # Small print loses its hairlines, and falls apart.
    if len(blots) > 1 and not (stacked[0].is_bar(height) and stacked[0].box[2] <= stacked[-1].box[0] + 1):
        whole = _Blot(np.logical_or.reduce([blot.mask for blot in blots]), TEXT.broken_up * (len(blots) - 1))
        found += _spelt(depth, [whole]) if whole.width < TEXT.widest * height else []
    return sorted(found)[: 3 * TEXT.kept]


def _stacked(blots: list[_Blot]) -> list[_Blot]:
    """Blots that stand above each other are one character."""
    found = blots[:1]
    for blot in blots[1:]:
        last = found[-1]
        if min(last.box[2], blot.box[2]) - blot.box[0] < TEXT.overlap * min(last.width, blot.width):
            found.append(blot)
            continue
        small, large = sorted((last, blot), key=lambda each: each.height)
        is_dot = max(small.width, small.height) < TEXT.dot * large.height and small.box[3] <= large.box[1]
        cost = 0 if is_dot and large.width < TEXT.wide * large.height else _mending(last, blot)
        found[-1] = _Blot(last.mask | blot.mask, last.cost + cost)
    return found


def _mending(a: _Blot, b: _Blot) -> float:
    reach = 1 + max(1, round(TEXT.broken * max(a.height, b.height)))
    return TEXT.mended if masks.grow(a.mask.view(np.uint8), reach)[b.mask].any() else TEXT.apart


def _cuts(blots: list[_Blot]) -> Iterator[list[_Blot]]:
    """The blots with two neighbours joined, or with one parted at a neck."""
    height = max(blot.height for blot in blots)
    for k, (a, b) in enumerate(zip(blots, blots[1:], strict=False)):
        # A minus sign that is close to its digit must not vanish into it.
        if not a.is_bar(height) and _mending(a, b) == TEXT.mended:
            yield [*blots[:k], _Blot(a.mask | b.mask, a.cost + b.cost + TEXT.joined), *blots[k + 2 :]]
    for k, blot in enumerate(blots):
        if blot.width < TEXT.wide * blot.height or blot.height < TEXT.smallest:
            continue
        left, columns = blot.box[0], blot.mask.sum(axis=0)
        margin = max(2, round(TEXT.low * blot.height))
        necks = [x for x in range(left + margin, blot.box[2] - margin) if columns[x] <= TEXT.neck * blot.height]
        # Within a stretch of equal necks, as along a minus sign, the cut comes at the end.
        for x in sorted((x for x in necks if columns[x] < columns[x + 1]), key=lambda x: columns[x])[:2]:
            before = np.arange(len(columns)) <= x
            parts = _Blot(blot.mask & before, blot.cost + TEXT.parted), _Blot(blot.mask & ~before)
            yield [*blots[:k], *parts, *blots[k + 1 :]]


def _sign(blot: _Blot, top: int, bottom: int) -> str | None:
    height, (left, high, right, low) = bottom - top, blot.box
    level = ((high + low) / 2 - top) / height
    if blot.is_bar(height) and TEXT.middle[0] < level < TEXT.middle[1]:
        return "-"
    if max(blot.width, blot.height) < TEXT.low * height:
        return "." if level > TEXT.middle[1] else None
    own = blot.mask[high:low, left:right]
    across, down = (abs(np.linspace(-1, 1, size)) < TEXT.arm for size in own.shape)
    is_cross = (own & (across[:, None] | down)).sum() > TEXT.cross * own.sum() and across.any() and down.any()
    is_cross = is_cross and own[across].any(axis=0).all() and own[:, down].any(axis=1).all()
    return "+" if is_cross and TEXT.short**2 < blot.width / blot.height < 1 / TEXT.short**2 else None


def _spelt(depth: np.ndarray, blots: list[_Blot]) -> Spelt:
    tallest = max(blots, key=lambda blot: blot.height)
    top, bottom = tallest.box[1], tallest.box[3]
    signs = [_sign(blot, top, bottom) if len(blots) > 1 else None for blot in blots]
    printed = [blot for blot, sign in zip(blots, signs, strict=True) if not sign]
    if not 0 < len(printed) <= TEXT.most or min(blot.height for blot in printed) < max(
        TEXT.smallest, TEXT.low * tallest.height
    ):
        return []
    surprises = iter(network.costs(np.array([glyphs.stroke_patch(depth, blot.mask) for blot in printed])))
    found: Spelt = [(sum(blot.cost for blot in blots), "")]
    for k, (blot, sign) in enumerate(zip(blots, signs, strict=True)):
        readings = [(0.0, sign)] if sign else _characters(next(surprises), blot, tallest)
        before = blots[k - 1]
        if k and not sign and not signs[k - 1] and before.box[3] - blot.box[3] > TEXT.raised * tallest.height:
            # After a letter with a tail, the next one only seems to be raised.
            is_power = blot.box[1] < before.box[1] - TEXT.broken * tallest.height
            readings = [(cost, "^" * is_power + character) for cost, character in readings]
        found = sorted((a + b, text + more) for a, text in found for b, more in readings)[: TEXT.kept**2]
    return [read for read in found if sort_of(read[1])]


def _characters(surprise: np.ndarray, blot: _Blot, tallest: _Blot) -> Spelt:
    costs = surprise[: len(network.ALPHABET)].astype(float)
    if blot.height < TEXT.low_letter * tallest.height and blot.box[1] > tallest.box[1]:
        costs += [TEXT.wrong_height * (character not in SHORT) for character in network.ALPHABET]
    return [
        (float(costs[k]), network.ALPHABET[k])
        for k in np.argsort(costs)[: TEXT.kept]
        if costs[k] < ODDS.worst + ODDS.hard
    ]
