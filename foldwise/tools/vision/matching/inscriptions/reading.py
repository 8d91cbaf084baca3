"""From the pixels of one face to guesses at what it shows."""

from dataclasses import replace

import cv2
import numpy as np

from foldwise.tools.vision.matching.inscriptions import shapes
from foldwise.tools.vision.matching.inscriptions.characters import read_line
from foldwise.tools.vision.matching.inscriptions.colours import colour_guesses
from foldwise.tools.vision.matching.inscriptions.guesses import Guess, Inscription
from foldwise.tools.vision.matching.inscriptions.parameters import ODDS, PRINT, SHAPES
from foldwise.tools.vision.page import masks


def read_face(pixels: np.ndarray, corners: np.ndarray) -> Inscription:
    """A convex face of an RGB picture, by its corners x + iy on the middle or the outside of its outline."""
    left, top = (max(int(axis.min()), 0) for axis in (corners.real, corners.imag))
    patch = pixels[top : int(corners.imag.max()) + 2, left : int(corners.real.max()) + 2]
    if not patch.size:
        return Inscription((Guess("", "picture"),), is_cut=True)
    patch, scale = _reduced(patch)
    corners = (corners - complex(left, top) + 0.5 + 0.5j) * scale - 0.5 - 0.5j
    points = np.arange(patch.shape[1]) + 1j * np.arange(patch.shape[0])[:, None]
    along = np.roll(corners, -1) - corners
    along *= np.sign((corners.conj() * along).imag.sum()) / np.maximum(abs(along), 1e-9)
    inward = np.array([((points - corner) * way.conjugate()).imag for corner, way in zip(corners, along, strict=True)])
    clearance = inward.min(axis=0)
    size = 2 * float(clearance.max())
    if size < PRINT.smallest:
        return Inscription((Guess("", "picture"),), is_cut=True)
    band = (clearance > PRINT.rim * size) & (clearance < (PRINT.rim + PRINT.outline) * size)
    is_inked = depth_of(patch, np.median(patch[band], axis=0)) > PRINT.faintest
    room = np.ones(clearance.shape, bool)
    for k, distance in enumerate(inward):
        beside = (np.delete(inward, k, axis=0).min(axis=0) > PRINT.rim * size) & (distance > -0.5)
        rows = np.round(distance[beside]).astype(int)
        shares = np.bincount(rows, is_inked[beside]) / np.maximum(np.bincount(rows), 1)
        room &= distance > _outline_end(shares, size)
    return read_inscription(patch, room)


def _outline_end(shares: np.ndarray, size: float) -> float:
    """How far into the face its outline reaches, from the share of ink in each row."""
    lined = shares[: round(PRINT.outline * size) + 1] > PRINT.lined
    if not (starts := np.flatnonzero(lined[: round(PRINT.loose * size) + 2])).size:
        return 1.0
    clear = np.flatnonzero(~lined[starts[0] :])
    run = shares[starts[0] : len(lined) + 1]
    if starts[0] and run.min() > PRINT.lined and run.max() < PRINT.whole_line:
        return 1.0  # A broken band that runs on past any outline is a row of pips.
    return float(starts[0] + clear[0] if clear.size else len(lined)) + 0.4


def read_inscription(patch: np.ndarray, room: np.ndarray | None = None) -> Inscription:
    """An RGB or grey patch with a little ground round the print. Only the pixels that are set in `room` count."""
    patch = np.repeat(patch[..., None], 3, axis=2) if patch.ndim == 2 else patch
    mask = np.full(patch.shape[:2], 255, np.uint8) if room is None else (room > 0) * np.uint8(255)
    if mask.any():
        patch, mask = _reduced(patch)[0], masks.above(_reduced(mask)[0], 254)
    if not mask.any():
        return Inscription((Guess("", "picture"),), is_cut=True)
    size = float(np.sqrt(cv2.countNonZero(mask)))
    inner = masks.shrink(mask, max(1, round(PRINT.rim * size)))
    ground = np.median(patch[(mask & ~inner) > 0], axis=0)
    return _read(patch, mask, inner, ground, size)


def _read(patch: np.ndarray, mask: np.ndarray, inner: np.ndarray, ground: np.ndarray, size: float) -> Inscription:
    colours, depth = colour_guesses(ground), depth_of(patch, ground) & mask
    ink = _ink(depth, inner, size)
    if not ink.any():
        plain = [guess._replace(name="", sort="blank") if guess.name == "white" else guess for guess in colours]
        return Inscription(ranked(plain), colours[0].name)
    x, y, width, height = cv2.boundingRect(ink)
    window = np.s_[y : y + height, x : x + width]
    is_cut = bool((ink & ~masks.shrink(mask, 1)).any())
    is_ruled = is_cut and _is_ruled(ink, mask)
    strongest = np.median(patch[(ink > 0) & (depth >= np.median(depth[ink > 0]))], axis=0)
    faint, depth, ink = depth[window], (depth & masks.grow(ink, 1))[window], np.ascontiguousarray(ink[window])
    symbols, is_hollow = shapes.symbols(ink)
    drawn = [*shapes.pips(ink), *symbols]
    is_dotted = any(guess.sort == "pips" and guess.name != "1" and not guess.cost for guess in drawn)
    *printed, picture = [Guess("", "picture")] if is_dotted or is_ruled else read_line(depth, ink)
    if not is_ruled and all(guess.cost > PRINT.legible or guess.turn for guess in (*printed, *drawn)):
        *more, again = read_line(faint, _with_hairlines(ink, faint))
        printed, picture = printed + more, max(picture, again, key=lambda guess: guess.cost)
    picture = picture._replace(cost=max([picture.cost, *(ODDS.picture - guess.cost for guess in drawn)]))
    guesses = ranked([*printed, *drawn, picture])
    whole = Inscription(guesses, colours[0].name, colour_guesses(strongest)[0].name, is_hollow, is_cut, depth)
    # A ring is often drawn with a finer pen than what is in it.
    room = shapes.within_ring(ink)
    if room is None and (room := shapes.within_ring(_with_hairlines(ink, faint))) is None:
        return whole
    ringed = _read(patch[window], room, masks.shrink(room, 1), np.median(patch[window][room > 0], axis=0), height)
    named = [guess for guess in ringed.guesses if guess.sort in ("number", "letter")]
    if not named or named[0].cost > ODDS.hard:
        return whole
    others = [guess._replace(cost=guess.cost + SHAPES.unringed) for guess in guesses]
    return replace(whole, guesses=ranked([*named, *others]), depth=ringed.depth, is_hollow=False)


def _is_ruled(ink: np.ndarray, room: np.ndarray) -> bool:
    """Whether several lines run right across. Stripes, or the ruling of the paper, would pass for an H or a 三."""
    for axis in (0, 1):
        inked, widths = (np.count_nonzero(each, axis=axis) for each in (masks.grow(ink, 1) & room, room))
        is_line = (inked == widths) & (2 * widths > widths.max())
        if np.count_nonzero(np.diff(is_line, prepend=False) & is_line) > 1:
            return True
    return False


def _with_hairlines(ink: np.ndarray, depth: np.ndarray) -> np.ndarray:
    count, owner = cv2.connectedComponents(masks.above(depth, PRINT.hairline * int(depth.max())) | ink)
    return (np.bincount(owner[ink > 0], minlength=count) > 0)[np.asarray(owner, np.int32)] * np.uint8(255)


def ranked(guesses: list[Guess]) -> tuple[Guess, ...]:
    """The likely ones, once each, with the upright before the turned."""
    cheapest = {(g.name, g.sort, g.turn): g for g in sorted(guesses, key=lambda guess: -guess.cost)}
    ordered = sorted(cheapest.values(), key=lambda guess: guess.cost + ODDS.each_turned * (guess.turn > 0))
    limit = min(guess.cost for guess in ordered) + ODDS.worst
    return tuple(guess for guess in ordered if guess.cost <= limit)[: ODDS.most_guesses]


def _reduced(patch: np.ndarray) -> tuple[np.ndarray, float]:
    scale = max(PRINT.largest / max(patch.shape[:2]), min(1.0, PRINT.largest / 2 / min(patch.shape[:2])))
    if scale >= 1:
        return patch, 1.0
    return cv2.resize(patch, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), scale


def depth_of(patch: np.ndarray, ground: np.ndarray) -> np.ndarray:
    change = patch.astype(np.float32) - ground.astype(np.float32)
    red, green, blue = abs(change).transpose(2, 0, 1)
    brightness = abs(change @ np.array([0.3, 0.59, 0.11], np.float32))
    return np.maximum(brightness, PRINT.hue * np.maximum(np.maximum(red, green), blue)).astype(np.uint8)


def _ink(depth: np.ndarray, inner: np.ndarray, size: float) -> np.ndarray:
    """The print, without dust, smudges and what is left of the outline."""
    strongest = int((depth & inner).max())
    if strongest < PRINT.faintest:
        return np.zeros_like(depth)
    count, owner, stats, _ = cv2.connectedComponentsWithStats(masks.above(depth, PRINT.edge * strongest))
    kept = np.bincount(owner[(inner > 0) & (depth > PRINT.firm * strongest)], minlength=count) > 0
    kept &= stats[:, 2:4].max(axis=1) > PRINT.speck * size
    kept[0] = False
    kept &= stats[:, 4] > PRINT.dust * stats[kept, 4].max(initial=0)
    return kept.take(np.asarray(owner, np.int32)) * np.uint8(255)
