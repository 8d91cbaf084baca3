"""Drawing a stack of unit cubes, in the styles that publishers use."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import product

import cv2
import numpy as np

from foldwise.tools.geometry.polygons import to_pairs
from foldwise.tools.geometry.stack_sight import FACES, corners_in_view, far_to_near, line_of_sight
from foldwise.tools.geometry.stacks import Cell, Stack, array_of
from foldwise.tools.geometry.voxel_views import AXES
from foldwise.tools.render.artwork import lettering
from foldwise.tools.render.marks import BLACK, WHITE, Colour

Axes = tuple[complex, complex, complex]
"""Where a step to the right, to the back and up leads on the paper, in cube edges."""
Projection = Callable[[np.ndarray], np.ndarray]

_FINE, _BITS, _MARGIN = 3, 4, 6
_GROUND: Colour = (185, 185, 185)
ISOMETRIC: Axes = (complex(*AXES[1]), -complex(*AXES[0]), complex(*AXES[2]))
"""The front is on the left."""
PALETTES: tuple[tuple[Colour, Colour, Colour], ...] = (
    (WHITE, WHITE, WHITE),
    (WHITE, WHITE, WHITE),
    ((200, 200, 200), WHITE, WHITE),
    ((140, 140, 140), (200, 200, 200), (245, 245, 245)),
    ((190, 190, 190), (190, 190, 190), (190, 190, 190)),
    ((95, 150, 215), (150, 195, 240), (210, 230, 250)),
    ((110, 190, 120), (240, 130, 120), (250, 225, 110)),
    ((205, 150, 85), (235, 190, 125), (250, 225, 175)),
)
"""The colours of the side, the front and the top."""


def oblique(degrees: float = 45, depth: float = 0.5) -> Axes:
    """The front is square. Beyond 90 degrees the left side shows."""
    return 1, depth * complex(np.exp(-1j * np.radians(degrees))), -1j


def axonometric(turn: float, tilt: float) -> Axes:
    """From `turn` degrees to the right of the front and `tilt` degrees above."""
    a, rise = np.radians(turn), np.sin(np.radians(tilt))
    right, back = np.cos(a) + 1j * np.sin(a) * rise, np.sin(a) - 1j * np.cos(a) * rise
    return complex(right), complex(back), complex(-1j * np.cos(np.radians(tilt)))


@dataclass(frozen=True)
class StackStyle:
    axes: Axes = oblique()
    edge: float = 40
    """In pixels, as is the pen."""
    pen: float = 1.7
    ink: Colour = BLACK
    palette: tuple[Colour, Colour, Colour] = PALETTES[0]
    wobble: float = 0.0
    """How far a corner may stray, in edges."""
    perspective: float = 0.0
    """The share by which a cube looks larger for each edge that it is nearer."""
    ground: str = ""
    """`dots` for dot paper, or `grid` for a ruled floor."""
    arrow: float | None = None
    """How far before the front its tip is, in edges. Below 0 it lies over the cubes."""
    caption: str = ""
    """Printed at the arrow's tail."""
    seed: int = 0


def random_style(rng: np.random.Generator, *, marked: bool = False) -> StackStyle:
    """If `marked`, the front is plain to see: it is square, or an arrow points at it."""
    kind = rng.choice(["oblique", "isometric", "turned"], p=[0.55, 0.25, 0.2])
    if kind == "oblique":
        degrees = rng.uniform(35, 55)
        axes = oblique(180 - degrees if rng.random() < 0.25 else degrees, rng.uniform(0.42, 0.65))
    elif kind == "isometric":
        axes = ISOMETRIC if rng.random() < 0.6 else axonometric(-45, 35.264)
    else:
        axes = axonometric(rng.uniform(22, 38) * rng.choice([-1, 1]), rng.uniform(22, 34))
    style = StackStyle(
        axes,
        edge=rng.uniform(32, 54),
        pen=rng.uniform(1.1, 2.4),
        ink=(BLACK, BLACK, (50, 50, 50), (20, 40, 110))[rng.integers(4)],
        palette=PALETTES[rng.integers(len(PALETTES))],
        wobble=0.015 * (rng.random() < 0.25),
        ground=str(rng.choice(["", "dots", "grid"], p=[0.8, 0.1, 0.1])),
        seed=int(rng.integers(2**31)),
    )
    if marked and (kind != "oblique" or rng.random() < 0.5):
        return replace(style, arrow=rng.uniform(0.3, 0.6), caption=str(rng.choice(["", "front", "Front"])))
    return style


def draw_stack(stack: Stack, style: StackStyle, colours: Mapping[Cell, Colour] | None = None) -> np.ndarray:
    """An RGB picture with a small white margin. `colours` tint single cubes."""
    axes, cubes = np.array(style.axes, complex), array_of(stack)
    flat, corners = _projection(cubes, style), corners_in_view(axes)
    cells = far_to_near(stack, axes)
    low, high = cubes.min(axis=0), cubes.max(axis=0) + 1
    floor = np.array([(x, y, low[2]) for x, y in product((low[0] - 1, high[0] + 1), (low[1] - 1, high[1] + 1))])
    arrow = _arrow(cubes, style, flat)
    word = lettering(style.caption, max(10, round(0.4 * style.edge)) * _FINE) if style.caption and len(arrow) else None
    extent = [flat(cells[:, None] + corners).ravel(), arrow, flat(floor if style.ground else floor[:0])]
    if word is not None:
        half = complex(word.shape[1], 0) / 2 / _FINE
        label = complex(arrow[0].real, max(arrow[0].imag, np.max(extent[0].imag))) + 5j - half
        extent.append(label + np.array([0, 2 * half + 1j * word.shape[0] / _FINE]))
    points = np.concatenate(extent)
    origin = complex(points.real.min(), points.imag.min()) - _MARGIN * (1 + 1j)
    width, height = int(points.real.max() - origin.real) + _MARGIN, int(points.imag.max() - origin.imag) + _MARGIN
    pixels = np.full((height * _FINE, width * _FINE, 3), 255, np.uint8)
    pen = max(1, round(style.pen * _FINE) - 1)

    def fixed(places: np.ndarray) -> np.ndarray:
        return np.rint(to_pairs(places - origin) * _FINE * 2**_BITS).astype(np.int32)

    _draw_ground(pixels, floor, style, lambda places: fixed(flat(places)))
    for cell, outline in zip(cells.tolist(), flat(cells[:, None] + corners), strict=True):
        tint = np.divide((colours or {}).get(tuple(cell), WHITE), 255)
        faces = [fixed(outline[face]) for face in FACES]
        for face, colour in zip(faces, style.palette, strict=True):
            cv2.fillConvexPoly(pixels, face, (tint * colour).tolist(), cv2.LINE_8, _BITS)
        cv2.polylines(pixels, faces, True, style.ink, pen, cv2.LINE_8, _BITS)
    if len(arrow):
        cv2.polylines(pixels, [fixed(np.array([arrow[0], arrow[1:].mean()]))], False, style.ink, pen, cv2.LINE_8, _BITS)
        cv2.fillConvexPoly(pixels, fixed(arrow[1:]), style.ink, cv2.LINE_8, _BITS)
    if word is not None:
        left, top = fixed(np.array([label]))[0] >> _BITS
        pixels[top : top + word.shape[0], left : left + word.shape[1]][word > 127] = style.ink
    return cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA)


def _projection(cubes: np.ndarray, style: StackStyle) -> Projection:
    axes, middle = np.array(style.axes, complex), cubes.mean(axis=0) + 0.5
    sight = line_of_sight(axes) / np.linalg.norm(line_of_sight(axes))
    strays = np.random.default_rng(style.seed).uniform(-1, 1, (7, 7, 7, 2)) @ (1, 1j) * style.wobble

    def flat(points: np.ndarray) -> np.ndarray:
        stray = strays[tuple(np.moveaxis(np.rint(points).astype(int) % 7, -1, 0))]
        return style.edge * ((points - middle) @ axes / (1 - style.perspective * ((points - middle) @ sight)) + stray)

    return flat


def _arrow(cubes: np.ndarray, style: StackStyle, flat: Projection) -> np.ndarray:
    """The tail, and the three corners of the head."""
    if style.arrow is None:
        return np.array([], complex)
    front = cubes[cubes[:, 1] == cubes[:, 1].min()]
    target = np.array([front[len(front) // 2, 0] + 0.5, front[0, 1], cubes[:, 2].min()])
    way = style.axes[1] / abs(style.axes[1]) * style.edge
    tip = flat(target) - style.arrow * way
    return tip + way * np.array([-1.1, 0, -0.3 + 0.1j, -0.3 - 0.1j])


def _draw_ground(pixels: np.ndarray, floor: np.ndarray, style: StackStyle, fixed: Projection) -> None:
    (left, front, level), (right, back, _) = floor[0], floor[-1]
    if style.ground == "grid":
        ends = [[(x, front, level), (x, back, level)] for x in range(left, right + 1)]
        ends += [[(left, y, level), (right, y, level)] for y in range(front, back + 1)]
        cv2.polylines(pixels, [fixed(np.array(pair)) for pair in ends], False, _GROUND, _FINE, cv2.LINE_8, _BITS)
    elif style.ground == "dots":
        spots = np.array(list(product(range(left - 6, right + 7), range(front - 6, back + 7), [level])))
        for spot in fixed(spots).tolist():
            cv2.circle(pixels, spot, round(1.3 * _FINE * 2**_BITS), (120, 120, 120), -1, cv2.LINE_8, _BITS)
