"""Nets and views as pixels, with a record of where each face went."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from foldwise.schema.scene import Patch
from foldwise.tools.geometry.mesh import Solid
from foldwise.tools.geometry.nets import Hinges
from foldwise.tools.geometry.points import rounded
from foldwise.tools.geometry.polygons import in_reading_order
from foldwise.tools.geometry.tolerances import EXACT
from foldwise.tools.render.cameras import Sight
from foldwise.tools.render.canvas import Canvas, Style
from foldwise.tools.render.marks import Art, Mark, affine, apply, incircle, onto_face, similarity, xy
from foldwise.tools.render.occlusion import Segment
from foldwise.tools.render.patterns import art
from foldwise.tools.render.sheets import Piece, cuts_and_folds, sheet

MARGIN = 12
FACE_IN_VIEW = 0.7
"""The width of a cube's face, as a share of its view."""
NET_STYLE = Style(size=360)
_FAST_PNG = [cv2.IMWRITE_PNG_COMPRESSION, 2, cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_NONE]
"""On line drawings, both quicker and 40% smaller than the default."""


@dataclass(frozen=True, eq=False)
class Drawing:
    pixels: np.ndarray
    """RGB."""
    faces: list[tuple[int, np.ndarray]] = field(default_factory=list)
    """Each face shown, with its corners as complex pixels, in reading order."""
    outline: np.ndarray = field(default_factory=lambda: np.zeros(0, complex))
    """The edge of a net's paper, or a view's visible vertices."""

    def moved(self, matrix: np.ndarray, pixels: np.ndarray) -> "Drawing":
        """The same figure, where the homography put it in another picture."""
        faces = [(face, apply(matrix, corners)) for face, corners in self.faces]
        return Drawing(pixels, faces, apply(matrix, self.outline))

    @property
    def patches(self) -> list[Patch]:
        return [Patch(face=face, corners=rounded(corners, 2)) for face, corners in self.faces]


def encode(pixels: np.ndarray, jpeg_quality: int | None = None) -> bytes:
    """RGB pixels as a PNG file, or as a JPEG of the given quality."""
    suffix, settings = (".jpg", [cv2.IMWRITE_JPEG_QUALITY, jpeg_quality]) if jpeg_quality else (".png", _FAST_PNG)
    return cv2.imencode(suffix, cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), settings)[1].tobytes()


def _canvas(points: np.ndarray, style: Style, stray: float) -> tuple[Canvas, np.ndarray]:
    """A canvas for these points (y up), and the homography to its pixels."""
    scale = style.size / max(np.ptp(points.real), np.ptp(points.imag))
    margin = MARGIN + round(stray * scale)
    width, height = (int(np.ptp(axis) * scale) + 2 * margin + 1 for axis in (points.real, points.imag))
    shift = complex(margin - points.real.min() * scale, margin + points.imag.max() * scale)
    return Canvas(width, height, style), similarity(scale, shift, flip=True)


def _wobble(points: np.ndarray, reach: float, canvas: Canvas) -> np.ndarray:
    if not reach:
        return points
    return points + reach * np.array([canvas.rng.uniform(-1, 1) + 1j * canvas.rng.uniform(-1, 1) for _ in points])


def _through(flat: np.ndarray, drawn: np.ndarray) -> np.ndarray:
    """The homography from a flat face to its drawn corners."""
    matrix = affine(flat, drawn)
    if abs(apply(matrix, flat) - drawn).max() < 0.01:
        return matrix
    return cv2.findHomography(xy(flat), xy(drawn))[0]


def _ring(cuts: list[Segment]) -> np.ndarray:
    rest, points = list(cuts), []
    reached = rest[0][0]
    while rest:
        start, reached = rest.pop(int(np.argmin([abs(cut[0] - reached) for cut in rest])))
        points.append(start)
    return np.array(points)


def draw_sheet(
    pieces: list[Piece], marks: Sequence[Mark] = (), style: Style = NET_STYLE, inside: bool = False
) -> Drawing:
    """Flat paper, blank without `marks`. A net whose drawn side folds `inside` is the mirror image."""
    cuts, folds = cuts_and_folds(pieces)
    posture = np.diag([1, style.squash, 1]) @ similarity(np.exp(1j * np.radians(style.tilt)), flip=inside)
    ring = _ring(cuts)
    canvas, matrix = _canvas(apply(posture, ring), style, 1.5 * style.wobble)
    matrix = matrix @ posture
    strayed = _wobble(ring, style.wobble, canvas) - ring

    def place(points: np.ndarray) -> np.ndarray:
        if style.wobble:
            gaps = abs(points[..., None] - ring)
            points = points + np.where(gaps.min(axis=-1) < EXACT, strayed[gaps.argmin(axis=-1)], 0)
        return apply(matrix, points)

    faces = [(piece.face, place(piece.corners)) for piece in pieces]
    for piece, (_, drawn) in zip(pieces, faces, strict=True) if marks else ():
        mark = marks[piece.face]
        pattern = art(mark.pattern, len(drawn), mark.file)
        onto = onto_face(piece.corners, mark.turn, mark.mirrored, pattern.symbol)
        canvas.face(place(piece.paper), pattern, _through(piece.corners, drawn) @ onto)
    canvas.edges(place(np.array(cuts)).tolist())
    (canvas.dashes if style.dashed else canvas.lines)(place(np.array(folds)).tolist() if folds else [])
    return Drawing(canvas.finish(), in_reading_order(faces), place(ring))


def draw_net(solid: Solid, hinges: Hinges, marks: Sequence[Mark] = (), style: Style = NET_STYLE) -> Drawing:
    """`marks[f]` goes on face `f` of the solid."""
    return draw_sheet(sheet(solid, hinges), marks, style)


def printed(blank: Drawing, arts: dict[int, tuple[Art, complex]], style: Style) -> Drawing:
    """Each face's art, with its size and turn as a share of the room."""
    canvas = Canvas(blank.pixels.shape[1], blank.pixels.shape[0], style)
    for face, corners in blank.faces:
        centre, radius = incircle(corners)
        canvas.face(corners, arts[face][0], similarity(arts[face][1] * radius, centre, flip=True))
    return replace(blank, pixels=np.minimum(blank.pixels, canvas.finish()))


def draw_numbered_net(solid: Solid, hinges: Hinges, size: int = 360) -> Drawing:
    """Faces numbered from 1 in reading order: face `drawing.faces[k][0]` shows k + 1."""
    blank = draw_net(solid, hinges, style=Style(size))
    numbers = {face: (art(f"glyph:{number}", 4), 0.65 + 0j) for number, (face, _) in enumerate(blank.faces, 1)}
    return printed(blank, numbers, Style())


def _by_hand(matrix: np.ndarray, pattern: Art, corners: np.ndarray, habit: str) -> np.ndarray:
    """A symbol's homography as a draughtsman would have it."""
    if habit == "exact" or not pattern.symbol:
        return matrix
    centre, right, up = apply(matrix, np.array([0, 0.01, 0.01j])).tolist()
    linear = xy(np.array([right - centre, up - centre])).T * 100
    stretch, (long, short), turn = np.linalg.svd(linear)
    if habit == "upright":
        return similarity(min(incircle(corners)[1], (long + short) / 2), centre, flip=True)
    if short > 0.9 * long:
        return matrix
    if habit == "shrunk":
        return matrix @ similarity(0.72)
    # The same narrowing, but along the page's axes: a circle becomes an upright ellipse.
    spans = (long, short) if abs(stretch[0, 0]) > abs(stretch[1, 0]) else (short, long)
    rough = np.eye(3)
    rough[:2, :2], rough[:2, 2] = 0.8 * np.diag(spans) @ stretch @ turn, (centre.real, centre.imag)
    return rough


def _layer(sight: Sight, face: int, above: tuple[int, ...] = ()) -> int:
    """How many faces deep the pile under this one is."""
    return max((1 + _layer(sight, far, (*above, face)) for far in sight.covers[face] if far not in above), default=0)


def draw_view(sight: Sight, marks: Sequence[Mark] = (), style: Style = Style()) -> Drawing:  # noqa: B008 (frozen)
    """`marks[f]` goes on face `f` of the solid."""
    solid = sight.solid
    canvas, matrix = _canvas(sight.points, style, FACE_IN_VIEW * style.wobble)
    points = apply(matrix, _wobble(sight.points, FACE_IN_VIEW * style.wobble, canvas))
    faces = [(face, points[list(solid.faces[face])]) for face in sight.areas]
    from_light = sorted(faces, key=lambda face: face[1].mean().imag + 0.6 * face[1].mean().real)
    # Parallel faces catch the same light.
    slopes = {face: tuple(solid.normals[face].round(4)) for face, _ in from_light}
    ranks = list(dict.fromkeys(slopes.values()))
    for face, drawn in sorted(from_light, key=lambda face: _layer(sight, face[0])):
        mark, flat = marks[face] if marks else Mark("blank"), solid.flat_faces[face]
        pattern = art(mark.pattern, len(flat), mark.file)
        onto = _through(flat, drawn) @ onto_face(flat, mark.turn, mark.mirrored, pattern.symbol)
        rank = ranks.index(slopes[face]) + (not style.outline)
        light = 1 - style.shading * rank / (len(ranks) - style.outline or 1)
        canvas.face(drawn, pattern, _by_hand(onto, pattern, drawn, style.side_symbols), light, bool(sight.covers[face]))
    seen, hidden = sight.lines(points)
    if style.outline:
        canvas.edges(seen)
    if style.dashed:
        canvas.dashes(hidden)
    return Drawing(canvas.finish(), in_reading_order(faces), np.concatenate([corners for _, corners in faces]))
