"""The print on a die's faces. It either stands upright on the page or slants with its face."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
from propcache import cached_property

from foldwise.agents.faces.dice.parameters import NAMES
from foldwise.schema.scene import Figure, Patch
from foldwise.tools.geometry import polygons
from foldwise.tools.vision import store
from foldwise.tools.vision.faces import face_at, frame, mapping
from foldwise.tools.vision.matching.inscriptions import Guess, Inscription, read_face, read_inscription
from foldwise.tools.vision.matching.inscriptions.reading import ranked
from foldwise.tools.vision.page import masks


class Face:
    def __init__(self, figure: Figure, patch: Patch) -> None:
        self._figure, self._face, self._corners = figure, patch.face, polygons.to_complex(patch.corners)
        self._side = round(np.clip(abs(polygons.following(self._corners) - self._corners).max(), *NAMES.side))
        turns = [np.roll(frame(4, self._side), turn) for turn in range(4)]
        drawn = _centred(self._corners)
        self._square = max(turns, key=lambda turned: np.vdot(_centred(turned), drawn).real)
        self.is_askew = abs(drawn - _centred(self._square)).max() > NAMES.askew
        self.ways = cache(self._standing), cache(self._straightened)

    def _standing(self) -> Inscription:
        return _read(store.get(self._figure.picture).pixels, self._corners)

    def _straightened(self) -> Inscription:
        picture = face_at(self._figure, self._figure.readings[0], self._face, self._square, self._side)
        face = _read(picture, self._square)
        found = [*face.guesses, *(_evened(face) if _cost(face) > NAMES.evened else ())]
        guesses = [guess._replace(turn=0) if self._is_upright(guess.turn) else guess for guess in found]
        return replace(face, guesses=ranked(guesses))

    def _is_upright(self, turn: int) -> bool:
        """On a top that is seen across its corner, two turns are equally near the page's own."""
        (a, b), (c, d) = mapping(self._square[:3], self._corners[:3])[:2, :2]
        up = -1j * 1j**turn
        return bool(abs(np.angle(1j * (complex(a, c) * up.real + complex(b, d) * up.imag))) < NAMES.lean)

    @cached_property
    def hue(self) -> np.ndarray:
        """Of its middle, whatever the shade."""
        middle = self._corners.mean()
        colour = cv2.getRectSubPix(store.get(self._figure.picture).pixels, (5, 5), (middle.real, middle.imag))
        return colour.mean(axis=(0, 1)) / max(colour.max(), 1)


def _read(pixels: np.ndarray, corners: np.ndarray) -> Inscription:
    """A rounded or uneven outline strays into the face. Then only the pane that it encloses is read."""
    face = read_face(pixels, corners)
    if not face.is_cut and _cost(face) < NAMES.good:
        return face
    points = polygons.to_pairs(corners).round().astype(np.int32).clip(0)
    x, y, width, height = cv2.boundingRect(points)
    patch = pixels[y : y + height, x : x + width]
    inside = cv2.fillConvexPoly(np.zeros(patch.shape[:2], np.uint8), points - (x, y), 1) > 0
    if not inside.any():
        return face
    bare = inside & (abs(patch - np.median(patch[inside], axis=0)).max(axis=2) < NAMES.ground)
    parts = [each for each in masks.outlines(bare * np.uint8(255)) if cv2.contourArea(each) > NAMES.pane * inside.sum()]
    if not parts:
        return face
    pane = read_inscription(patch, masks.inside([cv2.convexHull(np.concatenate(parts))], bare.view(np.uint8)))
    return pane if pane.depth is not None and _cost(pane) < _cost(face) else face


def _evened(face: Inscription) -> list[Guess]:
    """Print that was slanted by eye comes out leaning and narrow when its face is straightened."""
    if face.depth is None or len(face.depth) < face.depth.shape[1] or face.best.sort in ("pips", "symbol"):
        return []
    height = len(face.depth)
    depth = np.pad(face.depth, height // 2)
    middle = len(depth) / 2
    tried = (
        cv2.warpAffine(depth, np.array([[1.0, k, -k * middle], [0, 1, 0]]), depth.shape[::-1]) for k in NAMES.shears
    )
    upright = max(tried, key=lambda each: np.square(each.sum(axis=0, dtype=float)).sum())
    width = cv2.boundingRect((upright > upright.max() // 2).view(np.uint8))[2]
    widened = cv2.resize(upright, None, fx=float(np.clip(NAMES.narrowest * height / width, 1, 2)), fy=1)
    guesses = read_inscription(255 - widened).guesses
    return [each._replace(cost=each.cost + NAMES.evened) for each in guesses if each.sort in ("number", "letter")]


def _centred(corners: np.ndarray) -> np.ndarray:
    return (corners - corners.mean()) / np.sqrt(abs(polygons.area(corners)))


def _cost(face: Inscription) -> float:
    return min([NAMES.poor, *(guess.cost + (guess.turn > 0) for guess in face.guesses if guess.sort != "picture")])


def inscriptions(faces: list[Face]) -> list[Inscription]:
    """A draughtsman keeps to one way. Faces are read both ways until it is plain which; the other costs more."""
    lead, read = 0.0, []
    for face in faces:
        ways = [face.ways[lead > 0]() if face.is_askew else face.ways[0]()]
        is_sure = ways[0].best.sort in ("colour", "blank", "pips") or abs(lead) >= NAMES.other_way
        if face.is_askew and not (is_sure and _cost(ways[0]) < NAMES.good):
            ways = [way() for way in face.ways]
            lead += _cost(ways[0]) - _cost(ways[1])
        read.append(ways)
    merged, charge = [], min(abs(lead), NAMES.other_way)
    for ways in read:
        usual, *others = ways[::-1] if lead > 0 else ways
        rivals = [guess._replace(cost=guess.cost + charge) for each in others for guess in each.guesses if guess.name]
        merged.append(replace(usual, guesses=ranked([*usual.guesses, *rivals])))
    return merged


def is_question_mark(face: Inscription) -> bool:
    """A hook with a dot beneath it. The glyph network knows no punctuation."""
    if face.depth is None:
        return False
    stats = cv2.connectedComponentsWithStats((face.depth > face.depth.max() // 2).view(np.uint8))[2][1:]
    if len(stats) != 2:
        return False
    (_, top, width, height, _), (_, below, dot_width, dot_height, _) = sorted(stats.tolist(), key=lambda blot: -blot[4])
    is_dot = dot_height < NAMES.dot * len(face.depth) and dot_width < 0.7 * width
    return is_dot and below + dot_height / 2 > top + height
