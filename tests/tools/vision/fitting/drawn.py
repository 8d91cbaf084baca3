"""Single figures drawn from polygons whose corners are known. Points are x + iy in pixels, y down."""

import cv2
import numpy as np

from foldwise.schema.scene import Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.catalogue import make_solid
from foldwise.tools.geometry.folding import squares
from foldwise.tools.geometry.mesh import Solid, across
from foldwise.tools.geometry.nets import nets_of, unfold
from foldwise.tools.vision.fitting.tracing import Tracing
from foldwise.tools.vision.page.figures import Blob

SIDE, FINE = 400, 4
CENTRE = SIDE / 2 * (1 + 1j)
CROSS = [(1, 2), (0, 1), (1, 1), (2, 1), (3, 1), (1, 0)]
TAB = np.array([0, 0.2 - 0.25j, 0.8 - 0.25j, 1])
TABS = [TAB + 1j, TAB + 3 + 1j, TAB * 1j + 4 + 1j, TAB * -1j + 2j]
CUBE = make_solid("cube")
FRUSTUM = Solid(CUBE.vertices * np.where(CUBE.vertices[:, 2:] > 0, (0.8, 0.8, 1), (1.6, 1.6, 1)), CUBE.faces)
EYE = (1, 0.6, 0.5)


def drawing(faces, lines=(), pen=2, fills=None):
    """Outlined polygons and loose lines, as pixels and their silhouette. With no pen, only the fills show."""
    pixels, mask = np.full((SIDE * FINE, SIDE * FINE, 3), 255, np.uint8), np.zeros((SIDE * FINE,) * 2, np.uint8)

    def fine(shapes):
        return [np.round(polygons.to_pairs((np.array(z) + 0.5 + 0.5j) * FINE) - 0.5).astype(np.int32) for z in shapes]

    for k, face in enumerate(fine(faces)):
        cv2.fillPoly(pixels, [face], fills[k] if fills else (255, 255, 255))
        cv2.fillPoly(mask, [face], 255)
    if pen:
        cv2.polylines(pixels, fine([*faces, *lines]), True, (0, 0, 0), pen * FINE - 1)
        cv2.polylines(mask, fine(faces), True, 255, pen * FINE - 1)
    pixels, mask = (cv2.resize(each, (SIDE, SIDE), interpolation=cv2.INTER_AREA) for each in (pixels, mask))
    contour = cv2.findContours((mask > 60).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0][0]
    return pixels, Blob(polygons.anticlockwise(polygons.to_complex(contour)), (255, 255, 255))


def traced(faces, lines=(), **style):
    return Tracing(*drawing(faces, lines, **style))


def centred(faces, scale):
    """Polygons with y up, in the middle of the picture."""
    points = np.concatenate(faces)
    middle = complex(points.real.min() + points.real.max(), points.imag.min() + points.imag.max()) / 2
    return [CENTRE + (face - middle).conj() * scale for face in faces]


def grid(cells, extra=(), turn=0.0):
    """Squares of 50 pixels, and further polygons in the same units."""
    return centred([face * np.exp(1j * turn) for face in [*squares(cells), *map(np.array, extra)]], 50)


def net(kind, shape=None, index=0):
    faces = unfold(make_solid(kind, shape), nets_of(kind)[index])
    return centred(faces, 300 / max(np.ptp(np.concatenate(faces).real), np.ptp(np.concatenate(faces).imag)))


def view(solid, eye):
    """The faces seen from this direction, by their index, and the edges at the back."""
    eye = np.array(eye) / np.linalg.norm(eye)
    right = np.cross((0, 0, 1), eye)
    points = CENTRE + 100 * solid.vertices @ (right - 1j * np.cross(eye, right)) / np.linalg.norm(right)
    seen = {f: points[list(face)] for f, face in enumerate(solid.faces) if solid.normals[f] @ eye > 0}
    back = [
        points[[solid.faces[f][k], solid.faces[g][j]]]
        for (f, k), (g, j) in across(solid.faces).items()
        if f < g and f not in seen and g not in seen
    ]
    return seen, back


def dashed(start, end, count=7):
    return list(start + (end - start) * (np.arange(count)[:, None] + [0.3, 0.7]) / count)


def net_of(solid, name):
    return Reading(solid=name, mesh=solid.mesh, patches=[])


def best(readings):
    return min(readings, key=lambda reading: reading.misfit)


def corner_error(reading, faces):
    """Pixels from the worst drawn face to the patch that is closest to it, corner by corner."""
    patches = [polygons.to_complex(patch.corners) for patch in reading.patches]
    assert len(patches) == len(faces)
    return max(min(abs(face[:, None] - patch).min(axis=1).max() for patch in patches) for face in faces)
