"""The names of a set of faces, read together: each face's look-alikes are settled by the others and the question."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from foldwise.tools.vision.matching.inscriptions.characters import SHORT, sort_of
from foldwise.tools.vision.matching.inscriptions.guesses import Guess, Inscription
from foldwise.tools.vision.matching.inscriptions.parameters import ODDS, PRINT, TEXT
from foldwise.tools.vision.matching.inscriptions.reading import ranked
from foldwise.tools.vision.page import masks, ocr

_HAN = re.compile(r"[\u4e00-\u9fff]+")
_RARE = "lIoOijgq"
_UNKNOWNS = "abcmnxyz"
_ONE_SHAPE = "cosuvwxz"
"""Letters whose capitals are only larger."""
_PRINTED = ("number", "letter", "expression", "word", "chinese")
Names = tuple[Guess, ...]


@dataclass(frozen=True)
class Naming:
    readings: tuple[Names, ...]
    """A guess for each face: the best reading, and then each other that may be the true one."""
    needs_ocr: bool = False
    """Whether some print is beyond the base install, and the `app` extra, which might read it, is missing or off."""


def read_together(
    faces: Sequence[Inscription],
    named: Collection[str] = (),
    offered: Collection[str] = (),
    *,
    distinct: bool = True,
    one_size: bool = False,
) -> Naming:
    """`named` are names that the question says are there, and `offered` are those of its choices.

    `distinct` says that faces seldom share a name. `one_size` says that all the patches are at one scale and seen
    squarely, so that height tells c from C.
    """
    is_chinese = any(_HAN.fullmatch(name) for name in (*named, *offered))
    is_hard = is_chinese or any(map(_is_hard, faces))
    if is_hard and ocr.is_on():
        faces = [_recognised(face, is_chinese) if is_chinese or _is_hard(face) else face for face in faces]
    heights = [len(face.depth) for face in faces if face.depth is not None and _is_tall(face.best)]
    tall = float(np.median(heights)) if one_size and heights else None
    options = [[_weighed(guess, face, tall, named, offered) for guess in face.guesses] for face in faces]
    beam: list[tuple[float, Names]] = [(0.0, ())]
    for guesses in options:
        grown = ((*names, guess) for _, names in beam for guess in guesses)
        beam = sorted(((_cost(names, named, distinct), names) for names in grown), key=lambda entry: entry[0])
        beam = [entry for entry in beam[: ODDS.beam] if entry[0] < beam[0][0] + ODDS.rival + ODDS.run + ODDS.hard]
    beam = sorted(((cost - ODDS.run * _is_run(names, distinct), names) for cost, names in beam), key=lambda e: e[0])
    readings: dict[tuple[str, ...], Names] = {}
    for cost, names in beam:
        if cost < beam[0][0] + ODDS.rival:
            readings.setdefault(tuple(guess.name or guess.sort for guess in names), names)
    is_unread = is_chinese or any(guess.sort == "picture" for guess in beam[0][1])
    return Naming(tuple(readings.values()), is_unread and not ocr.is_on())


def _is_hard(face: Inscription) -> bool:
    return any(guess.sort == "picture" and guess.cost < face.best.cost + ODDS.hard for guess in face.guesses)


def _is_tall(guess: Guess) -> bool:
    is_plain = guess.turn == 0 and guess.sort in ("number", "letter") and not set(guess.name) & set("/QJ")
    return is_plain and guess.name not in SHORT + _ONE_SHAPE.upper() + "fgijpqtyPY"


def _recognised(face: Inscription, is_chinese: bool) -> Inscription:
    """With what the OCR makes of it. Only its Chinese is trusted over the network."""
    if face.depth is None:
        return face
    found: list[Guess] = []
    for turn in range(4):
        paper = 255 - cv2.normalize(np.rot90(face.depth, turn).copy(), np.empty(0), 255, 0, cv2.NORM_INF)
        # The character 一 is one stroke, which would fill the crop.
        spare = paper.shape[1] // 2 * (is_chinese and len(paper) < TEXT.low * paper.shape[1])
        for text, cost in ocr.readings(np.pad(paper, ((spare, spare), (0, 0)), constant_values=255)):
            if _HAN.fullmatch(text):
                found.append(Guess(text, "chinese", cost + (0 if is_chinese else ODDS.unread), turn))
            elif not turn and face.best.sort == "picture" and len(text) > 1 and (sort := sort_of(text)):
                # The OCR writes a power or a small note as one more digit.
                found += [Guess(text, sort, cost + ODDS.unread)] * (sort == "word" or not _is_uneven(face.depth, text))
        if any(guess.cost < ODDS.recognised + ODDS.unread * (not is_chinese) for guess in found) or not is_chinese:
            break
    if not found:
        return face
    # A sure reading is no picture, and is likelier than a letter that its strokes resemble.
    gain = ODDS.picture * max(0.0, 1 - (min(g.cost for g in found) - ODDS.unread * (not is_chinese)) / ODDS.recognised)
    others = [guess._replace(cost=guess.cost + gain / (1 if guess.sort == "picture" else 2)) for guess in face.guesses]
    return replace(face, guesses=ranked([*found, *others]))


def _is_uneven(depth: np.ndarray, text: str) -> bool:
    """Whether fewer characters have the full height than the text has digits."""
    heights = cv2.connectedComponentsWithStats(masks.above(depth, PRINT.edge * int(depth.max())))[2][1:, 3]
    characters = heights[heights > TEXT.low * heights.max(initial=0)]
    tall = int((characters > TEXT.low_letter * heights.max(initial=0)).sum())
    return tall < min(len(characters), sum(map(str.isdigit, text)))


def _weighed(
    guess: Guess, face: Inscription, tall: float | None, named: Collection[str], offered: Collection[str]
) -> Guess:
    name, cost = guess.name, guess.cost
    if guess.sort in ("letter", "expression") and name not in (*named, *offered):
        cost += ODDS.rare * sum(character in _RARE for character in name)
    if guess.sort == "expression":
        cost += ODDS.other_sort * sum(letter.isalpha() and letter not in (*_UNKNOWNS, *named) for letter in name)
    if tall and face.depth is not None and guess.sort == "letter" and name.lower() in _ONE_SHAPE:
        is_low = face.depth.shape[guess.turn % 2] < TEXT.short * tall
        cost += TEXT.wrong_height * (is_low != name.islower())
    return guess._replace(cost=cost - ODDS.offered[guess.sort == "chinese"] * (name in offered))


def _cost(names: Names, named: Collection[str], distinct: bool) -> float:
    """Less what is saved for each name of the question that is there."""
    given = [guess.name for guess in names if guess.name]
    shown = {
        *given,
        *(letter for guess in names if guess.sort == "expression" for letter in guess.name if letter.isalpha()),
    }
    sorts = {(guess.sort, guess.name[:1].isupper()) for guess in names if guess.sort not in ("blank", "expression")}
    turns = {guess.turn for guess in names if guess.sort in _PRINTED}
    cost = sum(guess.cost for guess in names) + ODDS.other_sort * len(sorts)
    cost += ODDS.other_sort * any(guess.sort == "expression" for guess in names) / 2
    cost += ODDS.other_kind * sum(sort in ("pips", "symbol") for sort, _ in sorts) * (len(sorts) > 1)
    cost += ODDS.all_turned * any(turns) + ODDS.each_turned * (len(turns) > 1)
    return cost + ODDS.repeated * distinct * (len(given) - len(set(given))) - ODDS.absent * len(shown & {*named})


def _is_run(names: Names, distinct: bool) -> bool:
    given = [guess.name for guess in names]
    if all(re.fullmatch(r"-?\d+", name) for name in given):
        places = set(map(int, given))
    elif all(guess.sort == "letter" for guess in names):
        places = set(map(ord, given))
    else:
        return False
    is_whole = len(places) >= ODDS.shortest_run and (len(places) == len(names) or not distinct)
    return is_whole and max(places) - min(places) == len(places) - 1
