"""One figure at a standard size: its outline, its pen, and where it has lines."""

import math
from functools import reduce
from operator import iadd
from typing import Any

import cv2
import numpy as np
from propcache import cached_property

from foldwise.schema.scene import Patch, Point, Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.vision.fitting.parameters import GRIDS, TRACING
from foldwise.tools.vision.page import masks
from foldwise.tools.vision.page.figures import Blob
from foldwise.tools.vision.page.paper import is_backdrop, is_dark_backdrop, on_white
from foldwise.tools.vision.store import compact

_MARGIN = 12
_OUTLINE_POINTS = 160
_HALVED_BELOW = 0.2
"""OpenCV halves a picture many times faster than it averages any other area."""
_DEPTHS = np.arange(-4, 13, 0.5, np.float32)
"""Where the pen is sought, inward from the silhouette."""
_ALONG = np.linspace(0.1, 0.9, 14, dtype=np.float32)
"""Where a line is checked."""
_DASHED = np.linspace(0.08, 0.92, 64)
"""The same, for dashes."""

# glibc gives freed memory back to the system until it has seen one block this large. Without that, page faults on
# short-lived arrays take a tenth of the reader's time.
np.empty(8 << 20, np.uint8)


class Tracing:
    """Points are complex, in the scaled crop."""

    def __init__(self, pixels: np.ndarray, blob: Blob, size: float = TRACING.size) -> None:
        """The pixels are RGB, or on grey paper they may be one plane."""
        self.blob, self.size = blob, size
        self.scale = size / blob.area**0.5
        left, top, right, bottom = blob.box
        pad = math.ceil(_MARGIN / self.scale)
        x0, y0 = max(left - pad, 0), max(top - pad, 0)
        crop = pixels[y0 : bottom + pad, x0 : right + pad]
        borders = y0 - top + pad, bottom + pad - y0 - crop.shape[0], x0 - left + pad, right + pad - x0 - crop.shape[1]
        self._crop = cv2.copyMakeBorder(crop, *borders, cv2.BORDER_CONSTANT, value=blob.paper)
        self._paper = blob.paper
        is_dark = is_dark_backdrop(pixels, [blob.outline], blob.paper)
        if is_dark or is_backdrop(pixels, blob.outline, blob.paper):
            # A dark ground swallows the pen, so a rim of it stands in.
            shown = masks.inside(
                [(blob.points - (left - pad, top - pad)).round().astype(np.int32)], masks.grey_of(self._crop)
            )
            self._paper = 255, 255, 255
            beyond = ~masks.grow(shown, round(is_dark * max(1, TRACING.lost_pen / self.scale)))
            self._crop = cv2.bitwise_or(self._crop, masks.rgb_of(beyond) if pixels.ndim == 3 else beyond)
        if min(self._paper) == 255:
            self._darkness: np.ndarray = (~self._resize(masks.grey_of(self._crop))).astype(np.float32) * (1 / 255)
        else:
            self._darkness = 1 - masks.grey_of(self._planes)
        self._origin = complex(left - pad, top - pad) + (0.5 + 0.5j) * (1 / self.scale - 1)
        silhouette = polygons.resample((blob.outline - self._origin) * self.scale, _OUTLINE_POINTS)
        chords = polygons.following(silhouette) - polygons.preceding(silhouette)
        inward = -1j * chords / (abs(chords) + 1e-9)
        self.pen, depth, self.ink = self._measure_pen(silhouette, inward)
        self.outline = silhouette + depth * inward
        """Evenly spaced points on the middle of the drawn outline."""

    def _resize(self, image: np.ndarray) -> np.ndarray:
        method, scale = cv2.INTER_AREA if self.scale < TRACING.averaged_below else cv2.INTER_LINEAR, self.scale
        while scale < _HALVED_BELOW:
            image, scale = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=method), 2 * scale
        return cv2.resize(image, None, fx=scale, fy=scale, interpolation=method)

    @cached_property
    def _planes(self) -> np.ndarray:
        return on_white(self._resize(self._crop), self._paper)

    @cached_property
    def image(self) -> np.ndarray:
        return masks.rgb_of(self._planes)

    @property
    def silhouette(self) -> np.ndarray:
        """The outside of the ink in full detail, as OpenCV takes a contour."""
        return polygons.to_pairs((self.blob.outline - self._origin) * self.scale).round().astype(np.int32)

    @cached_property
    def upright(self) -> complex:
        """The direction that most of the outline runs along or across."""
        chords = polygons.following(self.outline, 3) - self.outline
        votes = (chords / (abs(chords) + 1e-9)) ** 4
        pairs = votes.view(float).reshape(-1, 2)
        peak = votes[np.maximum(pairs @ pairs.T, GRIDS.aligned).sum(axis=1).argmax()]
        return complex(np.exp(0.25j * np.angle(votes[(votes * peak.conjugate()).real > GRIDS.aligned].sum() + 1e-9)))

    @property
    def outlined(self) -> bool:
        """Whether it is drawn in a dark pen. Its folds then are too, and they show without colour."""
        return TRACING.dark_pen < self.ink <= 1

    def _measure_pen(self, silhouette: np.ndarray, inward: np.ndarray) -> tuple[float, float, float]:
        """The outline's width, the depth of its middle and its darkness, where the least else touches it."""
        across = silhouette.astype(np.complex64) + _DEPTHS[:, None] * inward.astype(np.complex64)
        profile, depths = (
            np.sort(masks.interpolated(self._darkness, across))[:, len(silhouette) // 4].tolist(),
            _DEPTHS.tolist(),
        )
        peak = profile.index(top := max(profile[: len(depths) * 2 // 3]))
        floor = min(profile[peak:])
        start = next(depth for depth, darkness in zip(depths, profile, strict=True) if darkness >= top / 2)
        if top - floor < max(TRACING.pen_contrast, TRACING.pen_prominence * top):
            return 1.0, start, 2.0
        stop = next(depths[k] for k in range(peak, len(depths)) if profile[k] < (top + floor) / 2)
        return max(stop - start, 1.0), (start + stop - 0.5) / 2, top

    @cached_property
    def _lines(self) -> np.ndarray:
        """Per pixel, a doubled-angle vector across any line or border there, and whether the ink is solid."""
        planes = [self._darkness] if self.outlined or compact(self._crop).ndim == 2 else cv2.split(self.image)
        xx, xy, yy = reduce(lambda ours, theirs: list(map(iadd, ours, theirs)), map(_slope_products, planes))
        # In place where it can be: fresh arrays of this size miss the cache, which costs more than the sums do.
        slope = xx + yy
        np.sqrt(np.add(slope, 1e-12, out=slope), out=slope)
        sigma = max(1.0, TRACING.line_blur * self.pen)
        window = (2 * round(2 * sigma) + 1,) * 2
        xx -= yy
        xy += xy
        u: np.ndarray = cv2.GaussianBlur(np.divide(xx, slope, out=xx), window, sigma, yy)
        v: np.ndarray = cv2.GaussianBlur(np.divide(xy, slope, out=xy), window, sigma, xx)
        length: np.ndarray = cv2.magnitude(u, v, slope)
        usual = float(np.sort(masks.interpolated(length, self.outline))[_OUTLINE_POINTS // 2])
        length += max(TRACING.faintest_slope * len(planes) ** 0.5, TRACING.faint_line * usual)
        u /= length
        v /= length
        black = max(TRACING.solid_ink * self.ink, TRACING.palest_solid)
        solid = cv2.threshold(self._darkness, black, TRACING.solid_support, cv2.THRESH_BINARY, xy)[1]
        return cv2.merge([u, v, cv2.blur(solid, (3, 3), length)])

    def support(self, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        """About 0.8 along a drawn line, 0.55 through solid ink and 0 on bare paper."""
        direction = np.asarray(end - start, np.complex64)
        values = masks.interpolated(self._lines, np.asarray(start, np.complex64) + np.multiply.outer(_ALONG, direction))
        across = -((direction / (abs(direction) + 1e-9)) ** 2)
        along = np.maximum(values[..., 0] * across.real + values[..., 1] * across.imag, values[..., 2])
        return along.sum(axis=0) / len(_ALONG)

    def missing(self, starts: np.ndarray, ends: np.ndarray, full: float) -> np.ndarray:
        """For each line, 0 where its support is `full`, up to 1 where it has none."""
        return (1 - self.support(starts, ends) / full).clip(0, 1)

    def inked(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The share of each line that is as dark as the outline. It is much quicker than `support`, and cruder."""
        darkness = masks.interpolated(self._darkness, starts + np.multiply.outer(_ALONG, ends - starts))
        return (darkness > TRACING.inked * self.ink).sum(axis=0) / len(_ALONG)

    def dashes(self, start: complex, end: complex) -> int:
        """How many dashes a line has: none if it is whole, or hardly there."""
        reach = self.pen / 2 + TRACING.dash_reach
        across = 1j * (end - start) / abs(end - start) * np.array([-reach, reach, -1, 0, 1])[:, None]
        darkness = masks.interpolated(self._darkness, start + (end - start) * _DASHED + across)
        ridge = darkness[2:].max(axis=0) - darkness[:2].max(axis=0)
        inked = ridge > max(TRACING.dash_contrast, TRACING.dash_strength * np.sort(ridge)[52])
        bare = ~inked & (darkness.max(axis=0) < TRACING.dark_pen)
        ink, gaps = (np.count_nonzero(each) / len(_DASHED) for each in (inked, bare))
        broken = ink > TRACING.least_dashes and gaps > TRACING.least_gaps
        return int(np.count_nonzero(inked[1:] > inked[:-1])) if broken else 0

    def to_picture(self, points: np.ndarray) -> list[Point]:
        moved = [z / self.scale + self._origin for z in points.tolist()]
        return [(round(100 * z.real) / 100, round(100 * z.imag) / 100) for z in moved]

    def reading(self, faces: list[tuple[int, np.ndarray]], misfit: float, **fields: Any) -> Reading:
        """Faces with their corners here, as a reading in the picture's own pixels."""
        patches = [Patch(face=face, corners=self.to_picture(corners)) for face, corners in faces]
        return Reading(patches=patches, misfit=round(float(misfit), 3), pen=round(self.pen / self.scale, 2), **fields)


def _slope_products(plane: np.ndarray) -> list[np.ndarray]:
    dx, dy = (cv2.Sobel(plane, cv2.CV_32F, x, 1 - x, scale=1 / 8) for x in (1, 0))
    mixed = dx * dy
    return [np.square(dx, out=dx), mixed, np.square(dy, out=dy)]
