"""Ticks, crosses and rings that someone drew over a figure.

Print stays within the figure's outline and uses the net's colours. A stroke that does neither is followed to its ends.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from propcache import cached_property

from foldwise.schema.scene import Figure, Scene, Scribble
from foldwise.tools.geometry import polygons
from foldwise.tools.vision import store
from foldwise.tools.vision.page import masks


@dataclass(frozen=True)
class ScribbleParameters:
    size: int = 160  # pixels; larger figures are reduced by whole factors, for speed
    margin: int = 12  # pixels kept around a figure
    beyond: int = 4  # pixels outside the outline at which a stroke has clearly left the figure
    faintest: int = 45  # grey levels from the ground; fainter strokes do not disturb a match
    widest: float = 0.07  # figure sizes; twice the width of the boldest stroke
    ahead: float = 0.11  # figure sizes that the tracing looks ahead; bridges the lines that a stroke crosses
    bend: float = 0.2  # radians by which a stroke may curve in one step
    stiffness: float = 1.0  # support that a radian of bend costs; keeps to the stroke where it crosses a pattern
    other_colour: float = 0.8  # support lost per unit of colour that the pen does not explain
    support: float = 0.5  # share of the way ahead that must look like the pen
    unseen: float = 0.6  # support along an edge, or on a ground of the pen's own colour
    elbow: tuple[float, float] = (1.0, 2.7)  # radians by which a tick turns back
    shortest: float = 0.12  # figure sizes within the faces; less is an outline that was fitted badly
    longest: float = 1.5  # figure sizes that are followed one way; ends a ring
    tail: tuple[float, float] = (0.09, 0.5)  # figure sizes outside; the end of a stroke, not an overshoot or a rule
    chroma: int = 50  # grey levels between channels, from which a pixel has a hue
    tinge: int = 25  # the same for print, whose thin lines may be paler on one figure than on another
    outline: float = 1.0  # figure sizes of pixels along the edges, from which a hue is the outline's own
    stray_pixels: int = 15  # of one hue; fewer are fringes
    crossings: int = 5  # strokes that leave a figure; a cross has four, and squared paper more
    most: int = 16  # starts that are tried on a figure; four times as many lie on a pattern


SCRIBBLES = ScribbleParameters()
_HUES = 18
_ALL_WAYS = np.exp(2j * np.pi * np.arange(72) / 72)
_BENDS = np.linspace(-SCRIBBLES.bend, SCRIBBLES.bend, 9)


def with_scribbles(scene: Scene) -> Scene:
    def crop(figure: Figure | None) -> "_Crop | None":
        return _Crop(figure) if figure and figure.readings and figure.readings[0].patches else None

    def marked(figure: Figure, own: "_Crop | None", hues: np.ndarray | None) -> Figure:
        found = own.scribbles(hues) if own else []
        return figure.model_copy(update={"scribbles": found}) if found else figure

    first = crop(scene.reference)
    printed = first.hues(first.faces, SCRIBBLES.tinge) if first and scene.task == "net_to_solid" else None
    options = {label: marked(figure, crop(figure), printed) for label, figure in scene.options.items()}
    reference = scene.reference and marked(scene.reference, first, None)
    return scene.model_copy(update={"reference": reference, "options": options})


class _Crop:
    """A figure and what is just around it. Points are x + iy in its own pixels."""

    def __init__(self, figure: Figure) -> None:
        reading, (left, top, right, bottom) = figure.readings[0], figure.box
        self.shrink = shrink = max(1, max(right - left, bottom - top) // SCRIBBLES.size)
        margin = SCRIBBLES.margin * shrink
        x, y = max(left - margin, 0), max(top - margin, 0)
        self._compact = store.get(figure.picture).compact_on(figure.paper)[y : bottom + margin, x : right + margin]
        if shrink > 1:
            scale = 1 / shrink
            self._compact = cv2.resize(self._compact, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        self.origin, self.paper = complex(x, y) + (shrink - 1) * (0.5 + 0.5j), figure.paper
        self.size, self.pen = max(right - left, bottom - top) / shrink, round(reading.pen / shrink)
        x0, y0 = self.origin.real, self.origin.imag
        self.outlines = [
            np.array([(round((x - x0) / shrink), round((y - y0) / shrink)) for x, y in patch.corners], np.int32)
            for patch in reading.patches
        ]
        self.faces = np.zeros(self._compact.shape[:2], np.uint8)
        for number, outline in enumerate(self.outlines, 1):
            cv2.fillConvexPoly(self.faces, outline, number)

    @cached_property
    def pixels(self) -> np.ndarray:
        return masks.rgb_of(self._compact)

    @cached_property
    def _colours(self) -> tuple[np.ndarray, np.ndarray]:
        """Each pixel's hue, from 0 to 180, and its chroma."""
        hue, saturation, value = cv2.split(cv2.cvtColor(self.pixels, cv2.COLOR_RGB2HSV))
        return hue, cv2.multiply(saturation, value, scale=1 / 255)

    def hues(self, where: np.ndarray, chroma: int, least: float = SCRIBBLES.stray_pixels) -> np.ndarray:
        """Which bins have that many pixels there."""
        if self._compact.ndim == 2:
            return np.zeros(_HUES, bool)
        coloured = masks.above(self._colours[1], chroma) & where
        return cv2.calcHist([self._colours[0]], [0], coloured, [_HUES], [0, 180]).ravel() > least

    @cached_property
    def ground(self) -> np.ndarray:
        """The picture without its thin lines."""
        return cv2.medianBlur(self.pixels, max(7, round(SCRIBBLES.widest * self.size)) | 1).astype(np.float32)

    @cached_property
    def _depth(self) -> np.ndarray:
        return np.maximum.reduce(cv2.split(abs(self.pixels - self.ground)))

    @cached_property
    def edges(self) -> np.ndarray:
        return cv2.polylines(np.zeros_like(self.faces), self.outlines, True, 1, self.pen + 3)

    def scribbles(self, printed: np.ndarray | None) -> list[Scribble]:
        found, traced = [], np.zeros(self.faces.shape, np.uint8)
        for start, least_faces in self._starts(printed):
            if _at(traced, start):
                continue
            points = _along(path := (pen := _Pen(self, start)).path())
            faces = _at(self.faces, points)[~_at(pen.hidden, points)]
            if np.count_nonzero(faces) < SCRIBBLES.shortest * self.size or len({*faces} - {0}) < least_faces:
                # A stroke that is lost on the way in is still a sign that the figure was drawn on.
                path = path[_at(self.faces, path).cumsum() == 0]
                if len(path) < 2 or not SCRIBBLES.tail[0] < abs(path[-1] - path[0]) / self.size < SCRIBBLES.tail[1]:
                    continue
            cv2.polylines(traced, [polygons.to_pairs(path).round().astype(np.int32)], False, 1, 5)
            corners = polygons.to_pairs(path * self.shrink + self.origin).astype(float).round(1).tolist()
            found.append(Scribble(points=corners, width=pen.width(path) * self.shrink))
        return found

    def _starts(self, printed: np.ndarray | None) -> Iterator[tuple[complex, int]]:
        """Points on strokes that may not be print, and how many faces such a stroke must run over to be none."""
        near = masks.grow(masks.above(self.faces, 0), self.pen // 2 + SCRIBBLES.beyond - 1)
        outside = ~(near | masks.near_to(self._compact, self.paper, SCRIBBLES.faintest))
        if np.count_nonzero(outside) and np.count_nonzero(leaving := outside & masks.grow(near, 1)):
            are_few = masks.blots(leaving)[0] <= SCRIBBLES.crossings
            yield from ((start, 1) for start in (self._strongest(leaving > 0) if are_few else ()))
        if printed is None or self._compact.ndim == 2:
            return
        foreign = self.hues(self.faces, SCRIBBLES.chroma) & ~_with_like(printed)
        if foreign.any():
            foreign &= ~_with_like(self.hues(self.edges, SCRIBBLES.tinge, SCRIBBLES.outline * self.size))
        if foreign.any():
            hue, chroma = self._colours
            within = foreign.repeat(180 // _HUES)[hue] & (chroma > SCRIBBLES.chroma)
            within &= (self.faces > 0) & (self.edges == 0)
            # A coloured puzzle may have a wrong option with a symbol of a new colour, but it keeps to its face.
            yield from ((start, 2 if printed.any() else 1) for start in self._strongest(within))

    def _strongest(self, where: np.ndarray) -> list[complex]:
        """The deepest point of each stretch of thin line there."""
        count, owners = masks.blots(where & (self._depth > SCRIBBLES.faintest))
        if count >= 4 * SCRIBBLES.most:
            return []
        largest = 1 + np.argsort(-np.bincount(owners.ravel())[1:], kind="stable")[: SCRIBBLES.most]
        return [complex(*cv2.minMaxLoc(self._depth, (owners == k).view(np.uint8))[3]) for k in largest]


class _Pen:
    """Follows the stroke through one point, by that point's colour."""

    def __init__(self, crop: _Crop, start: complex) -> None:
        self.crop, self.start = crop, start
        ground = np.where(crop.faces[..., None], crop.ground, np.array(crop.paper, np.float32))
        ink, seen = _at(crop.pixels, start) - ground, crop.pixels - ground
        contrast = np.sqrt(_dot(ink, ink)) + 1
        share = _dot(seen, ink) / contrast**2
        rest = seen - share[..., None] * ink
        unexplained = np.sqrt(_dot(rest, rest)) / contrast
        self.like = (np.minimum(2 * share, 1) - SCRIBBLES.other_colour * unexplained).clip(0, 1)
        self.cover = share.clip(0, 1)
        self.hidden = (contrast < SCRIBBLES.faintest) | (crop.edges > 0)
        """Where the picture would look the same with the stroke or without."""
        self.reach = np.arange(1, max(8, round(SCRIBBLES.ahead * crop.size)))

    def path(self) -> np.ndarray:
        """Empty if the start is only a stub, such as the tip of an outline."""
        shown = np.where(self.hidden, SCRIBBLES.support / 2, self.like)
        back, on = (_at(shown, self.start + sign * _ALL_WAYS[:, None] * self.reach) for sign in (-1, 1))
        leads_in = _at(self.crop.faces, self.start + _ALL_WAYS[:, None] * 2 * self.reach).max(axis=1) > 0
        way = _ALL_WAYS[best := ((back + on).sum(axis=1) * leads_in).argmax()]
        if not leads_in[best] or back[best, : SCRIBBLES.beyond].mean() < SCRIBBLES.support:
            return np.array([self.start])
        return np.array([*self._stroke(self.start, -way)[:0:-1], *self._stroke(self.start, way)])

    def width(self, path: np.ndarray) -> float:
        """Crossing lines widen it in places."""
        points, half = _along(path), round(SCRIBBLES.widest * self.crop.size / 2)
        across = points[1:, None] + 1j * np.diff(points)[:, None] * np.arange(-half, half + 1)
        widths = _at(self.cover, across).sum(axis=1)
        return round(max(1.0, float(np.median(widths[widths >= min(1, widths.max())]))), 1)

    def _stroke(self, point: complex, way: complex) -> list[complex]:
        """To its end, and on round the elbow of a tick."""
        path = self._follow(point, way)
        if len(path) < 4 or not _at(self.crop.faces, path[-1]):
            return path
        turns = abs(np.angle(_ALL_WAYS / (path[-1] - path[-4])))
        ways = _ALL_WAYS[(turns > SCRIBBLES.elbow[0]) & (turns < SCRIBBLES.elbow[1])]
        # A line that runs both ways from here is print, on which the stroke merely ends.
        one_way = self._ahead(path[-1], ways) - self._ahead(path[-1], -ways).clip(SCRIBBLES.unseen)
        return path + self._follow(path[-1], ways[one_way.argmax()])[1 : len(path)] if one_way.max() > 0 else path

    def _follow(self, point: complex, way: complex) -> list[complex]:
        path, stride = [point], len(self.reach) / 3
        while len(path) * stride < SCRIBBLES.longest * self.crop.size and _within(self.like, path[-1]):
            support = self._ahead(path[-1], way * np.exp(1j * _BENDS))
            best = (support - SCRIBBLES.stiffness * abs(_BENDS)).argmax()
            if support[best] < SCRIBBLES.support:
                break
            way *= np.exp(1j * _BENDS[best])
            path.append(self._centred(path[-1] + stride * way, way))
        rest = np.append(_at(self.like, path[-1] + way * self.reach) > SCRIBBLES.support, False)
        return [*path, path[-1] + way * rest.argmin()]

    def _centred(self, point: complex, way: complex) -> complex:
        weights = _at(self.cover, across := point + 1j * way * np.arange(-2, 3)) + 0.1
        return point if _at(self.hidden, across).any() else complex(weights @ across / weights.sum())

    def _ahead(self, point: complex, ways: np.ndarray) -> np.ndarray:
        """How much of each way looks like the pen, where that can be seen."""
        rays = point + ways[:, None] * self.reach
        shown = ~_at(self.hidden, rays)
        return ((_at(self.like, rays) * shown).sum(axis=1) + 3 * SCRIBBLES.unseen) / (shown.sum(axis=1) + 3)


def _dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Of the colours at each pixel."""
    return (first * second) @ np.ones(3, np.float32)


def _with_like(hues: np.ndarray) -> np.ndarray:
    """Blur and shading move a hue into the next bin."""
    return hues | hues[np.arange(_HUES) - 1] | hues[np.arange(_HUES) + 1 - _HUES]


def _within(picture: np.ndarray, point: complex) -> bool:
    return 0 <= point.real < picture.shape[1] and 0 <= point.imag < picture.shape[0]


def _at(picture: np.ndarray, points: np.ndarray | complex) -> np.ndarray:
    rows, columns = np.rint(points.imag).astype(int), np.rint(points.real).astype(int)
    return picture[rows.clip(0, picture.shape[0] - 1), columns.clip(0, picture.shape[1] - 1)]


def _along(path: np.ndarray) -> np.ndarray:
    """A point for each pixel of its length."""
    walked = np.append(0, abs(np.diff(path)).cumsum())
    return np.interp(np.arange(walked[-1]), walked, path)
