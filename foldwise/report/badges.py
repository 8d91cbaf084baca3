"""Moves each face's number onto bare ground. Where a pattern leaves none, the number goes beside the figure."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from foldwise.report.parameters import BADGES
from foldwise.report.parts import Face, Model, Panel
from foldwise.schema.scene import Point
from foldwise.tools.geometry import polygons
from foldwise.tools.vision import store
from foldwise.tools.vision.faces import mapping

_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


@dataclass(frozen=True)
class _Ground:
    """The part of a picture round one face."""

    origin: complex
    room: np.ndarray
    """For each pixel, how far it is to the face's pattern or outline."""
    is_blank: bool

    def nearest(self, wanted: complex, radius: float) -> tuple[complex, float]:
        """A place with room for this radius, or else with nearly the most that there is, and the room there."""
        y, x = np.nonzero(self.room >= min(radius, BADGES.nearly * self.room.max()))
        best = abs(self.origin + x + 1j * y - wanted).argmin()
        return self.origin + complex(x[best], y[best]), max(float(self.room[y[best], x[best]]) - 1, 0)


def clear_panel(panel: Panel) -> None:
    badged = [face for face in panel.faces if face.radius and not face.leader]
    grounds = [_ground(panel.picture, face.corners, face.paper) for face in badged]
    if all(ground.is_blank for ground in grounds):
        return
    crowded = []
    for face, ground in zip(badged, grounds, strict=True):
        place, room = ground.nearest(complex(*face.badge), BADGES.clearance * face.radius + 1)
        if room / BADGES.clearance < BADGES.smallest * face.radius:
            crowded.append(face)
        else:
            face.badge, face.radius = (place.real, place.imag), round(min(face.radius, room / BADGES.clearance), 1)
    for face in crowded:
        _put_beside(face, panel)


def clear_model(model: Model) -> None:
    """Gives each piece the `room` round its badge, in its own units. Only the viewer knows how much it needs."""
    pieces = [piece for piece in model.get("pieces", ()) if piece["badge"] and piece["name"]]
    pictured = [(piece, digest) for piece in pieces if (digest := piece.get("print", model).get("picture"))]
    drawn = [piece["pixels"][: len(piece["corners"])] for piece, _ in pictured]
    grounds = [_ground(digest, corners, model["outline"]) for (_, digest), corners in zip(pictured, drawn, strict=True)]
    if all(ground.is_blank for ground in grounds):
        return
    for (piece, _), corners, ground in zip(pictured, drawn, grounds, strict=True):
        outline, flat = polygons.to_complex(corners), polygons.to_complex(piece["corners"])
        wanted = carried(complex(*piece["badge"]), flat, outline)
        place, room = ground.nearest(wanted, BADGES.on_model * abs(polygons.area(outline)) ** 0.5)
        badge, *rim = (carried(place + room * step, outline, flat) for step in (0, *1j ** np.arange(0, 4, 0.5)))
        piece["badge"] = round(badge.real, 3), round(badge.imag, 3)
        piece["room"] = round(min(abs(each - badge) for each in rim), 3)


def bare_place(digest: str, corners: Sequence[Point], wanted: complex, radius: float) -> complex:
    """In the picture's pixels, the nearest place on a face where a disc hides none of its pattern, or least."""
    return _ground(digest, corners, ()).nearest(wanted, radius + 1)[0]


def carried(place: complex, source: np.ndarray, target: np.ndarray) -> complex:
    """From one drawing of a face to another."""
    x, y, scale = mapping(source, target) @ (place.real, place.imag, 1)
    return complex(x / scale, y / scale)


def _ground(digest: str, corners: Sequence[Point], paper: Sequence[Point]) -> _Ground:
    """Every option's model has the same faces."""
    memo, key = store.get(digest).memo, ("report.ground", *sorted(map(tuple, corners)), len(paper))
    if key not in memo:
        memo[key] = _find_ground(digest, corners, paper)
    return memo[key]


def _find_ground(digest: str, corners: Sequence[Point], paper: Sequence[Point]) -> _Ground:
    origin, pixels = _window(digest, corners, 2)
    inside = _filled(pixels, origin, [corners])
    if paper:
        inside &= _filled(pixels, origin, [paper])
    depth = _distances(inside)
    width = inside.sum() ** 0.5
    usual = max(BADGES.outline * width, 2)
    within = depth > min(max(usual, _pen_depth(pixels, depth, BADGES.heaviest * width)), depth.max() / 2)
    if not within.any():
        return _Ground(origin, depth, True)
    # A large symbol can fill most of a face, but seldom most of its rim.
    is_bare = _like_most(pixels, within & (depth <= depth[within].min() + usual))
    return _Ground(origin, _distances(inside & is_bare), bool((within & ~is_bare).sum() <= BADGES.specks))


def _pen_depth(pixels: np.ndarray, depth: np.ndarray, most: float) -> float:
    """How far in the face is dark all round. Where that goes on for too long, it is the face's own colour."""
    rings = depth.astype(int).ravel()
    light = np.bincount(rings, (pixels.max(axis=2) > 127).ravel()) > BADGES.broken * np.bincount(rings)
    return float(light[1 : int(most) + 2].argmax()) + 1 if light[1:].any() else 0


def _put_beside(face: Face, panel: Panel) -> None:
    """On the nearest free paper, with a line to just inside the face."""
    reach = BADGES.clearance * face.radius + 2
    outline = polygons.to_complex(face.corners)
    origin, pixels = _window(panel.picture, face.corners, round(2 * abs(outline - outline.mean()).max() + 4 * reach))
    outside = ~_filled(pixels, origin, [each.corners for each in panel.faces])
    for other in panel.faces:
        if other.leader:
            outside &= ~_filled(pixels, origin, [np.add(other.badge, other.radius * _SQUARE).tolist()])
    places = [_distances(free) >= reach for free in (outside & _like_most(pixels, outside), outside) if outside.any()]
    if (free := next((each for each in places if each.any()), None)) is None:
        face.radius = 0  # Far inside a large net. Its outline still lights up.
        return
    y, x = np.nonzero(free)
    own, middle = _filled(pixels, origin, [face.corners]), outline.mean() - origin
    best = (_distances(~own)[y, x] + abs(x + 1j * y - middle) / 4).argmin()
    place, depth = complex(x[best], y[best]), _distances(own)
    y, x = np.nonzero(depth >= min(BADGES.leader * face.radius, depth.max()))
    end = abs(x + 1j * y - place).argmin()
    face.badge, face.leader = ((at.real, at.imag) for at in (origin + place, origin + complex(x[end], y[end])))
    low = np.minimum(panel.box[:2], np.subtract(face.badge, reach))
    high = np.maximum(np.add(panel.box[:2], panel.box[2:]), np.add(face.badge, reach))
    left, top, width, height = np.round([*low, *(high - low)], 1).tolist()
    panel.box = left, top, width, height


def _window(digest: str, corners: Sequence[Point], margin: int) -> tuple[complex, np.ndarray]:
    """The pixels round these points, and where they start. The picture's border goes on beyond it."""
    low = np.floor(np.min(corners, axis=0)) - margin
    size = (np.ceil(np.max(corners, axis=0)) + margin + 1 - low).astype(int).tolist()
    shift = np.c_[np.eye(2), -low]
    pixels = cv2.warpAffine(store.get(digest).pixels, shift, size, None, cv2.INTER_NEAREST, cv2.BORDER_REPLICATE)
    return complex(*low), pixels


def _filled(pixels: np.ndarray, origin: complex, outlines: Sequence[Sequence[Point]]) -> np.ndarray:
    mask = np.zeros(pixels.shape[:2], np.uint8)
    for outline in outlines:
        cv2.fillPoly(mask, [np.round(np.subtract(outline, (origin.real, origin.imag))).astype(np.int32)], 1)
    return mask > 0


def _like_most(pixels: np.ndarray, sample: np.ndarray) -> np.ndarray:
    """Where the colour is the sample's commonest. Of two that are nearly as common, the lighter is the ground."""
    colours = pixels[sample]
    lightest_first = colours[np.argsort(colours.sum(axis=1))[::-1]].astype(float)
    tried = lightest_first[(len(colours) * np.array([0.15, 0.5, 0.85])).astype(int)]
    alike = [cv2.inRange(pixels, colour - BADGES.contrast, colour + BADGES.contrast) > 0 for colour in tried]
    counts = [mask[sample].sum() for mask in alike]
    return next(mask for mask, count in zip(alike, counts, strict=True) if count >= BADGES.common * max(counts))


def _distances(mask: np.ndarray) -> np.ndarray:
    return cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)
