"""A first cube: two parallelograms that share an edge give its place and the three edge vectors."""

from dataclasses import dataclass

import cv2
import numpy as np

from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.stack_sight import CORNERS, EDGES, line_of_sight
from foldwise.tools.vision.fitting.stacks.linework import Linework, look_up
from foldwise.tools.vision.fitting.stacks.parameters import LINES, SEEDS


@dataclass(frozen=True, eq=False)
class Seed:
    origin: complex
    """The cube's hidden corner."""
    axes: np.ndarray
    """Anticlockwise, so that the viewer is at (+, +, +) of a right-handed frame."""
    is_guessed: bool = False
    """Whether it is one face drawn out in depth, because no two faces meet. Any box in a chart gives such a cube."""


def seeds(lines: Linework, may_guess: bool = True) -> list[Seed]:
    """Of different shapes, likeliest first."""
    faces = _parallelograms(lines)
    if not len(faces) or _is_a_board(faces):
        return []
    nearest, axes = _corners(faces)
    if is_guessed := may_guess and not len(axes):
        nearest, axes = _extruded(faces, lines)
    if not len(axes):
        return []
    origins = nearest - axes.sum(axis=1)
    ends = (origins[:, None] + axes @ CORNERS.T)[:, EDGES.reshape(-1, 2)]
    marked = lines.inked.copy()
    marked[
        tuple(np.rint([lines.points.imag, lines.points.real]).astype(int).clip(0, np.c_[list(marked.shape)] - 1))
    ] = 1
    along = ends[..., :1] + (ends[..., 1:] - ends[..., :1]) * np.linspace(0.2, 0.8, 5)
    drawn = look_up(cv2.dilate(marked, np.ones((7, 7), np.uint8)), along).mean(axis=(1, 2))
    support = _support(axes, faces)
    merit = drawn**6 * support
    if is_guessed:
        spread = cv2.contourArea(cv2.convexHull(polygons.to_pairs(lines.points)))
        merit *= (drawn > SEEDS.guess_drawn) & (support > SEEDS.guess_faces * spread)
    found: list[Seed] = []
    for k in np.argsort(-merit, kind="stable"):
        if len(found) == SEEDS.tries or merit[k] < 0.15 * merit.max() or (is_guessed and not merit[k]):
            break
        if not any(_alike(axes[k][:, None], seed.axes).any(axis=1).all() for seed in found):
            found.append(Seed(origins[k], axes[k], is_guessed))
    return found


def _parallelograms(lines: Linework) -> np.ndarray:
    """The rooms between the lines that have this shape, grown to the lines' middles: (n, 4)."""
    walls = cv2.dilate(lines.edges, np.ones((3, 3), np.uint8))
    outlines, family = cv2.findContours(cv2.bitwise_not(walls), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    found = []
    for outline, (*_, parent) in zip(outlines, family[0] if outlines else (), strict=True):
        if parent >= 0 or (area := cv2.contourArea(outline)) < SEEDS.least_area or outline.min() == 0:
            continue
        if len(hull := cv2.convexHull(outline)) < 4:
            continue
        quad = cv2.approxPolyN(hull.astype(np.float32), 4) if len(hull) > 4 else hull
        corners = polygons.anticlockwise(polygons.to_complex(quad))
        if len(corners) != 4 or area < SEEDS.full * cv2.contourArea(quad.reshape(-1, 2)):
            continue
        sides = polygons.following(corners) - corners
        if abs(sides).min() < 2:
            continue
        out, back = sides / abs(sides), -np.roll(sides, 1) / abs(np.roll(sides, 1))
        is_ink = look_up(lines.inked, corners.mean(keepdims=True))[0]
        reach = 2 + lines.pen / 2 * (-1 if is_ink else 1)
        corners = corners - (out + back) * reach / np.maximum(abs((out.conj() * back).imag), 0.2)
        sides = polygons.following(corners) - corners
        if (abs(sides[:2] + sides[2:]) < SEEDS.parallel * abs(sides[:2]) + 2).all():
            found.append(corners)
    return np.array(found).reshape(-1, 4)


def _is_a_board(faces: np.ndarray) -> bool:
    """So many fronts of cubes would have tops and sides, whose edges run a third way."""
    many, slanted, askew = SEEDS.board
    if len(faces) < many:
        return False
    # Four times the angle is the same for all sides of a grid of rectangles.
    ways = np.exp(4j * np.angle(faces[:, 1:3] - faces[:, :2]))
    is_askew = abs(np.angle(ways * ways.sum().conjugate())) > 4 * askew
    return bool(is_askew.any(axis=1).mean() < slanted)


def _corners(faces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where two faces meet as two of one cube would: its nearest corner, and its axes."""
    sides = np.roll(faces, -1, axis=1) - faces
    run = ((sides - np.roll(sides, 2, axis=1)) / 2).ravel()
    inward = np.roll(run.reshape(-1, 4), -1, axis=1).ravel()
    middles = (faces + sides / 2).ravel()
    meets = abs(middles[:, None] - middles) < SEEDS.alike * abs(run) + 3
    first, second = np.nonzero(meets & _alike(run[:, None], -run))
    # The shared edge leads to the nearest corner, and each pair is met in both orders.
    shared = (run[first] - run[second]) / 2
    axes = np.stack([shared, -inward[second], -inward[first]], axis=1)
    nearest = (middles[first] + middles[second] + shared) / 2
    return _sound(nearest, axes)


def _extruded(faces: np.ndarray, lines: Linework) -> tuple[np.ndarray, np.ndarray]:
    """Where the other faces are too narrow to be found: the largest ones, drawn out the third way that lines run."""
    within = np.zeros_like(lines.edges)
    for face in faces:
        cv2.fillConvexPoly(within, polygons.to_pairs(face).round().astype(np.int32), 1)
    faces = faces[np.argsort([-abs(polygons.area(face)) for face in faces])[: SEEDS.tries]]
    sides = np.roll(faces, -1, axis=1) - faces
    run = (sides - np.roll(sides, 2, axis=1)) / 2
    askew = abs((lines.normals[:, None].conj() * run[0, :2] / abs(run[0, :2])).real).min(axis=1)
    is_other = askew > np.sin(LINES.aligned)
    others = lines.normals[is_other]
    # What lies on those faces is writing, as in a table, and no sign of depth.
    if np.count_nonzero(is_other & ~look_up(within > 0, lines.points)) < SEEDS.third * len(askew):
        return np.zeros(0), np.zeros((0, 3))
    usual = (others**2).mean()
    way = 1j * np.sqrt((others**2)[abs(np.angle(others**2 / usual)) < 1].sum() + 1e-9)
    depths = way / abs(way) * abs(run[0]).max() * np.outer((1, -1), np.arange(0.3, 1.2, 0.06)).ravel()
    first, second, third = np.broadcast_arrays(-run[..., None], np.roll(run, 1, axis=1)[..., None], depths)
    return _sound(np.repeat(faces.ravel(), len(depths)), np.stack([first, second, third], axis=-1).reshape(-1, 3))


def _sound(nearest: np.ndarray, axes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Those that show three faces of a cube, none of them edge on."""
    areas, lengths = line_of_sight(axes), abs(axes)
    sines = areas * lengths / np.maximum(lengths.prod(axis=1, keepdims=True), 1e-9)
    sound = (sines.min(axis=1) > 0.2) & (lengths.min(axis=1) > SEEDS.shortest * lengths.max(axis=1))
    return nearest[sound], axes[sound]


def _support(axes: np.ndarray, faces: np.ndarray) -> np.ndarray:
    """The area of the faces that a cube with these axes has."""
    sides = (faces[:, 1:3] - faces[:, :2] + faces[:, [2, 3]] - faces[:, [3, 0]]) / 2
    pairs = sides[None, :, :, None], axes[:, None, None]
    fits = (_alike(*pairs) | _alike(-pairs[0], pairs[1])).any(axis=-1).all(axis=-1)
    return fits @ abs((sides[:, 0].conj() * sides[:, 1]).imag)


def _alike(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return abs(first - second) < SEEDS.alike * abs(second) + 2
