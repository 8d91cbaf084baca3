"""A figure's lines, as points on their middles with a direction each."""

from dataclasses import dataclass

import cv2
import numpy as np

from foldwise.tools.vision.fitting.stacks.parameters import LINES
from foldwise.tools.vision.page import masks


@dataclass(frozen=True, eq=False)
class Linework:
    """In the pixels of the resampled figure."""

    pixels: np.ndarray
    zoom: float
    edges: np.ndarray
    """A mask of both sides of every stroke."""
    points: np.ndarray
    normals: np.ndarray
    pen: float
    """0 where the faces have no outline."""
    inked: np.ndarray
    """A mask of what is as dark as the lines, where none of them could show."""

    def in_figure(self, points: np.ndarray) -> np.ndarray:
        return (points - (LINES.border - 0.5) * (1 + 1j)) / self.zoom - (0.5 + 0.5j)


class Slopes:
    """A figure's gradients, from which its lines are traced at one bar of contrast or another."""

    def __init__(self, pixels: np.ndarray) -> None:
        rim = masks.rim_of(pixels)
        self.zoom = min(LINES.side / max(pixels.shape[:2]), LINES.most_zoom)
        sampling = cv2.INTER_AREA if self.zoom < 1 else cv2.INTER_CUBIC
        size = np.maximum(1, np.rint(np.multiply(pixels.shape[1::-1], self.zoom))).astype(int).tolist()
        pixels = cv2.resize(pixels, size, interpolation=sampling)
        paper, edge = np.median(rim, axis=0), LINES.border
        self.pixels = cv2.copyMakeBorder(pixels, edge, edge, edge, edge, cv2.BORDER_CONSTANT, value=paper.tolist())
        levels = np.log1p(np.arange(256, dtype=np.float32) / LINES.glow)
        muted = cv2.transform(self.pixels, LINES.hue * np.eye(3) + (1 - LINES.hue) * np.array([0.3, 0.59, 0.11]))
        blur = max(LINES.blur[0], LINES.blur[1] * self.zoom)
        self.tones = cv2.GaussianBlur(cv2.LUT(muted, levels * (1000 / levels[-1])), (0, 0), blur)
        self.across, self.down = (cv2.Sobel(self.tones, cv2.CV_32F, k, 1 - k).astype(np.int16) for k in (1, 0))
        steepness = cv2.magnitude(*(each[::2, ::2].astype(np.float32) for each in (self.across, self.down)))
        steep = steepness[steepness > 0.15 * steepness.max()]
        self.strong = float(np.percentile(steep, 80)) if steep.size else 0.0

    def has_faint_lines(self) -> bool:
        usual, bold = (cv2.countNonZero(self._edges(bar)) for bar in LINES.bars[:2])
        return usual > LINES.faint * bold

    def _edges(self, bar: float) -> np.ndarray:
        return cv2.Canny(self.across, self.down, 0.7 * bar * self.strong, bar * self.strong, L2gradient=True)

    def traced(self, bar: float) -> Linework:
        edges = self._edges(bar)
        y, x = np.divmod(np.flatnonzero(edges), edges.shape[1])
        _, labels, sizes, _ = cv2.connectedComponentsWithStats(edges)
        is_speck = (sizes[:, 2:4].max(axis=1) <= LINES.speck)[labels[y, x]]
        edges[y[is_speck], x[is_speck]] = 0
        y, x = y[~is_speck], x[~is_speck]
        slopes = self.across[y, x] + 1j * self.down[y, x]
        slopes = slopes[np.arange(len(x)), abs(slopes).argmax(axis=1)]
        points, normals = x + 1j * y, slopes / np.maximum(abs(slopes), 1e-9)
        # Lines are darker than their surroundings, or else lighter.
        (_, pen), sign = max((self._strokes(points[::5], sign * normals[::5]), sign) for sign in (-1, 1))
        points = points + sign * normals * pen / 2
        grey = cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY)
        ink = np.median(look_up(grey, points)) if len(points) else 0
        inked = grey < min(ink + 25, 70) if pen and sign < 0 else np.zeros(grey.shape, bool)
        inked = cv2.morphologyEx(inked.view(np.uint8), cv2.MORPH_OPEN, np.ones((2 * round(pen) + 3,) * 2, np.uint8))
        if 0 < cv2.countNonZero(inked) < LINES.least_black:
            inked[:] = 0
        return Linework(self.pixels, self.zoom, edges, points, normals, pen, inked)

    def _strokes(self, points: np.ndarray, inward: np.ndarray) -> tuple[float, float]:
        """How likely it is that these edges have strokes on that side, and the strokes' width."""
        if not len(points):
            return 0, 0
        steps = np.arange(0, LINES.widest_pen, 0.5)
        profile = look_up(self.tones, points[:, None] + inward[:, None] * steps, smooth=True).mean(axis=-1)
        rise = (profile - profile[:, :1]) * np.sign(profile[:, 2:3] - profile[:, :1])
        back = rise[:, 2:] < 0.2 * np.maximum.accumulate(rise, axis=1)[:, 2:]
        widths = steps[2:][back.argmax(axis=1)][back.any(axis=1)]
        if len(widths) < LINES.outlined * len(points):
            return 0, 0
        pen = float(np.median(widths))
        return len(widths) / pen, pen


def look_up(picture: np.ndarray, points: np.ndarray, smooth: bool = False) -> np.ndarray:
    """Its values at complex points. Those beyond it take its edge."""
    if smooth:
        x, y = (each.astype(np.float32) for each in (points.real, points.imag))
        return cv2.remap(picture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    rows, columns = (np.rint(each).astype(int) for each in (points.imag, points.real))
    return picture[rows.clip(0, picture.shape[0] - 1), columns.clip(0, picture.shape[1] - 1)]
