"""Looking at a solid. Projected points are complex, y up."""

from dataclasses import dataclass

import numpy as np
from propcache import cached_property

from foldwise.tools.geometry.mesh import Side, Solid
from foldwise.tools.geometry.tolerances import EXACT
from foldwise.tools.render import occlusion
from foldwise.tools.render.marks import area, incircle

PROJECTIONS = ("oblique", "isometric", "orthographic", "perspective")
ISOMETRIC_PITCH = float(np.degrees(np.arctan(np.sqrt(0.5))))


@dataclass(frozen=True)
class Camera:
    """Angles are degrees. The default is the oblique view of most exam papers."""

    projection: str = "oblique"
    yaw: float = 0.0
    """How far the camera has walked to the right, around the solid."""
    pitch: float = 0.0
    """How far it looks down."""
    recede: complex = 0.35 + 0.35j
    """Oblique only: how a unit of depth is drawn."""
    distance: float = 6.0
    """Perspective only: from the centre, in radii of the solid."""


@dataclass(frozen=True, eq=False)
class Sight:
    """A solid as a camera sees it."""

    solid: Solid
    camera: Camera
    pose: Side
    points: np.ndarray
    """Each vertex, scaled so that the longer side of the figure is 1."""
    nearness: np.ndarray
    """Of each vertex, on a scale that is linear across each drawn face."""

    def corners(self, face: int) -> np.ndarray:
        return self.points[list(self.solid.faces[face])]

    @cached_property
    def facing(self) -> dict[int, float]:
        """The drawn area of each face that looks toward the camera, from left to right."""
        faces = sorted(range(len(self.solid.faces)), key=lambda face: (self.corners(face).mean() * (1 + 0.01j)).real)
        return {face: size for face in faces if (size := area(self.corners(face))) > EXACT}

    @cached_property
    def edges(self) -> list[occlusion.Edge]:
        return occlusion.edges(self.solid, self.points, self.nearness, list(self.facing))

    @cached_property
    def areas(self) -> dict[int, float]:
        """The same, less the faces that are wholly hidden."""
        if occlusion.is_convex(self.solid):
            return self.facing
        seen = {face for edge in self.edges if edge.is_seen for face in edge.faces}
        return {face: size for face, size in self.facing.items() if face in seen}

    @cached_property
    def covers(self) -> dict[int, set[int]]:
        """For each visible face, those that it hides a part of."""
        pairs = {(near, far) for edge in self.edges for near in edge.behind for far in edge.faces}
        pairs |= {(near, far) for edge in self.edges for near in edge.faces for far in edge.before}
        return {face: {far for far in self.areas if (face, far) in pairs} for face in self.areas}

    def lines(self, points: np.ndarray) -> tuple[list[occlusion.Segment], list[occlusion.Segment]]:
        """The seen parts of the edges and the hidden ones, with the vertices drawn at these points."""
        seen, hidden = list[occlusion.Segment](), list[occlusion.Segment]()
        for edge in self.edges:
            start, end = points[list(edge.ends)]
            covers = [points[list(self.solid.faces[face])] for face in edge.behind]
            shown, covered = occlusion.parts(start, end, covers) if edge.is_seen else ([], [(start, end)])
            seen, hidden = seen + shown, hidden + covered
        return seen, hidden

    @cached_property
    def narrowest(self) -> float:
        """Half the width of the thinnest visible face."""
        return min(incircle(self.corners(face))[1] for face in self.areas)


def _standing(solid: Solid, pose: Side) -> np.ndarray:
    """Vertices with x right, y up and z toward the viewer. An octahedron stands on the side's first vertex."""
    face, side = pose
    ring = solid.faces[face]
    start, end, before = (solid.vertices[ring[(side + k) % len(ring)]] for k in (0, 1, -1))
    if len(solid.faces) == 8 and len(solid.vertices) == 6:
        up, right = -start, before - end
    else:
        up, right = -solid.normals[face], start - end
    up, right = up / np.linalg.norm(up), right / np.linalg.norm(right)
    return solid.vertices @ np.array([right, up, np.cross(right, up)]).T


def look(solid: Solid, camera: Camera, pose: Side = (0, 0)) -> Sight:
    """The solid stands on the face of `pose`, with that side toward the viewer."""
    x, y, z = _standing(solid, pose).T
    level = (x + 1j * z) * np.exp(1j * np.radians(camera.yaw))
    upright = (y + 1j * level.imag) * np.exp(1j * np.radians(camera.pitch))
    points, nearness = level.real + 1j * upright.real, upright.imag
    if camera.projection == "oblique":
        points = points - nearness * camera.recede
    elif camera.projection == "perspective":
        away = camera.distance * np.linalg.norm(solid.vertices, axis=1).max() - nearness
        points, nearness = points / away, 1 / away
    return Sight(solid, camera, pose, points / max(np.ptp(points.real), np.ptp(points.imag)), nearness)
