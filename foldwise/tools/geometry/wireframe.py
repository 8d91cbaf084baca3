"""The edges of any solid, and which parts of them a picture shows. Pictures are as in `polygons.py`."""

import numpy as np
from propcache import cached_property

from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.mesh import Solid, across
from foldwise.tools.geometry.tolerances import TOLERANCES

ALONG = np.array([0.12, 0.37, 0.63, 0.88])
"""Where each edge is sampled."""


class Wireframe:
    """`corners` (..., V) are always the places of the solid's vertices in one picture or several."""

    def __init__(self, solid: Solid, is_curved: bool = False) -> None:
        """On a curved solid, the edges between facets show only on the silhouette."""
        self.solid = solid
        self.vertices = solid.vertices / np.linalg.norm(solid.vertices, axis=1).max()
        """Within the unit ball."""
        seams = [(a, b) for a, b in across(solid.faces).items() if a < b]
        self.ends = np.array([(solid.faces[f][k], solid.faces[g][j]) for (f, k), (g, j) in seams]).T
        self.beside = np.array([(a[0], b[0]) for a, b in seams]).T
        """(2, E): the face that runs along each edge from its first end, and the one that runs back."""
        self._is_smooth = is_curved & (np.prod(solid.normals[self.beside], axis=0).sum(axis=1) > TOLERANCES.smooth)
        faces = np.eye(len(solid.faces))
        self._rings = faces[self.beside[0]] - faces[self.beside[1]]
        start, end = self.vertices[self.ends]
        self.samples = start[:, None] + ALONG[:, None] * (end - start)[:, None]
        """(E, 4, 3)."""

    @cached_property
    def _heights(self) -> np.ndarray:
        """Of each face's plane above the origin."""
        middles = np.array([self.vertices[list(face)].mean(axis=0) for face in self.solid.faces])
        return (middles * self.solid.normals).sum(axis=1)

    @cached_property
    def is_convex(self) -> bool:
        return bool(self.solid.hollow < TOLERANCES.off_plane * np.linalg.norm(self.solid.vertices, axis=1).max())

    def areas(self, corners: np.ndarray) -> np.ndarray:
        """(..., F): positive for the faces that look toward the viewer."""
        start, end = (corners[..., each] for each in self.ends)
        return (end.conj() * start).imag @ self._rings / 2

    def on_edges(self, corners: np.ndarray) -> np.ndarray:
        """(..., E, 4)."""
        start, end = (corners[..., each, None] for each in self.ends)
        return start + ALONG * (end - start)

    def facing(self, corners: np.ndarray) -> np.ndarray:
        """(..., E): whether a face beside the edge looks toward the viewer. On a convex solid, the edge then shows."""
        front = self.areas(corners) > 0
        first, second = front[..., self.beside[0]], front[..., self.beside[1]]
        return (first | second) & ~(first & second & self._is_smooth)

    def shown(self, corners: np.ndarray) -> np.ndarray:
        """(B, E, 4) for corners (B, V): the samples that no face hides."""
        shown = np.repeat(self.facing(corners)[..., None], len(ALONG), axis=-1)
        if self.is_convex:
            return shown
        behind = self.samples.reshape(-1, 3) @ self.solid.normals.T < self._heights - TOLERANCES.off_plane
        points = self.on_edges(corners).reshape(len(corners), -1, 1).astype(np.complex64)
        start, end = (corners[:, None, each].astype(np.complex64) - points for each in self.ends)
        # A face winds once around each point that it covers.
        upward, leftward = end.imag < 0, (end.conj() * start).imag > 0
        crossings = ((start.imag < 0) != upward) * (upward == leftward) * np.where(upward, 1, -1).astype(np.float32)
        covered = (crossings @ self._rings.astype(np.float32) > 0.5) & behind & (self.areas(corners) > 0)[:, None]
        return shown & ~covered.any(axis=-1).reshape(shown.shape)

    def in_front_of(self, face: int, corners: np.ndarray) -> list[int]:
        """The faces that hide part of this one, in one picture."""
        own = list(self.solid.faces[face])
        if self.is_convex:
            return []
        above = self.vertices @ self.solid.normals[face] - self._heights[face] > TOLERANCES.off_plane
        behind = (self.vertices[own] @ self.solid.normals.T < self._heights - TOLERANCES.off_plane).any(axis=0)
        return [
            other
            for other in np.flatnonzero(behind & (self.areas(corners) > 0)).tolist()
            if above[list(self.solid.faces[other])].any()
            and polygons.overlap(corners[own], corners[list(self.solid.faces[other])]) > TOLERANCES.overlap
        ]
