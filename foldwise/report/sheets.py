"""A net that was read, as hinged pieces for the viewer to fold, and the ways to hold the result.

Space has x right, y up and z toward the viewer. The flat sheet lies in z = 0, as it does in its picture.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

import networkx as nx
import numpy as np

from foldwise.agents.geometry.poses import Pose
from foldwise.report import pointers
from foldwise.report.badges import carried
from foldwise.report.marks import names_of, net_badges, seams_of
from foldwise.report.panels import around
from foldwise.report.parts import Model
from foldwise.schema.candidate import REJECT
from foldwise.schema.scene import CURVED, Figure, Patch, Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.catalogue import solid_of
from foldwise.tools.geometry.irregular_faces import inset, is_concave, roomiest, triangles
from foldwise.tools.geometry.mesh import Solid, across
from foldwise.tools.geometry.points import point, rounded

PARTLY_FOLDED = 0.36
"""Where the slider starts on the puzzle's own net."""
_JOINED = 0.4
"""Two sides are one fold if their ends, together, are within this share of their length."""
_BORDER = 0.04
"""Round a marked face, where edges have about unit length."""
_OBLIQUE = 1.45
"""The stretch of the deepest oblique drawing. The solid takes on as much, so that it looks as the option does."""
TILT = np.array([[0.866, 0, -0.5], [-0.211, 0.906, -0.366], [0.453, 0.423, 0.785]])
"""Shows the front, the top and the right."""


@dataclass(frozen=True)
class Sheet:
    figure: Figure | None
    net: Reading
    inside: bool
    solid: Solid
    hinges: dict[int, tuple[int, int] | None]
    """For each patch, parents first: the patch that it hangs from, and its own side along that fold."""
    flat: dict[int, np.ndarray]

    @property
    def folded(self) -> np.ndarray:
        """Where the solid's vertices end up, while the first piece stays still."""
        root = next(iter(self.hinges))
        face, flat = self.net.patches[root].face, self.flat[root]
        corners = self.solid.vertices[list(self.solid.faces[face])]
        known = np.vstack([corners, corners[0] + self.solid.normals[face]])
        placed = np.array(
            [*((z.real, z.imag, 0) for z in flat), (flat[0].real, flat[0].imag, -1 if self.inside else 1)]
        )
        transform = np.linalg.lstsq(np.c_[known, np.ones(len(known))], placed)[0]
        return np.c_[self.solid.vertices, np.ones(len(self.solid.vertices))] @ transform

    @property
    def normals(self) -> np.ndarray:
        """Each face's outward direction, once folded."""
        return Solid(self.folded, self.solid.faces).normals * (-1 if self.inside else 1)

    def model(
        self,
        pose: Pose | None = None,
        marked: Collection[int | str] = (),
        edge: Collection[int | str] = (),
        *,
        names: Mapping[int, str] | None = None,
        badges: bool = True,
        of: str = "",
    ) -> Model:
        """`marked` and `edge` are faces by their name: those to mark, and two whose shared edge to mark."""
        marked, edge, is_curved = set(map(str, marked)), set(map(str, edge)), self.net.solid in CURVED
        turn, stretch = self._as_drawn(pose) if pose else (self._at_a_tilt(), np.eye(2))
        order, numbers = list(self.hinges), names_of(self.net, names)
        joined = {patch.face for patch, number in zip(self.net.patches, numbers, strict=True) if number in edge}
        places, normals = net_badges(self.net), self.normals
        pieces = []
        for index, hinge in self.hinges.items():
            patch, flat = self.net.patches[index], self.flat[index]
            drawn = polygons.to_complex(patch.corners)
            neighbours = [across(self.solid.faces)[patch.face, side][0] for side in range(len(flat))]
            badge = carried(places[index], drawn, flat)
            inner, tiles = _tiling(flat, numbers[index] in marked)
            piece = {
                "name": "" if is_curved else numbers[index],
                "key": "" if is_curved else pointers.face(numbers[index], of),
                "seams": [] if is_curved else seams_of(self.solid, patch.face, names or self.net.numbers, of),
                "corners": rounded(flat, 4),
                "normal": normals[patch.face].round(3).tolist(),
                "inner": rounded(inner, 4),
                "triangles": tiles,
                "pixels": rounded(np.append(drawn, [carried(place, flat, drawn) for place in inner])),
                "badge": point(badge, 3) if badges else None,
                "marked": numbers[index] in marked,
                "edges": [side for side, other in enumerate(neighbours) if {patch.face, other} == joined],
            }
            if hinge:
                angle = _bend(self.solid, patch.face, hinge[1]) * (1 if self.inside else -1)
                piece |= {"parent": order.index(hinge[0]), "hinge": hinge[1], "angle": round(angle, 5)}
            pieces.append(piece)
        return {
            "kind": "sheet",
            "picture": self.figure and self.figure.picture,
            "box": self.figure and around(self.figure),
            "outline": rounded(polygons.to_complex(self.net.sheet)),
            "inside": self.inside,
            "pieces": pieces,
            "end": turn.round(4).tolist(),
            "stretch": stretch.round(4).tolist(),
        }

    def _as_drawn(self, pose: Pose) -> tuple[np.ndarray, np.ndarray]:
        """The rotation that brings the placement's faces to where the view has them, and the stretch that is left."""
        seen = {
            vertex: (x, -y)
            for patch in pose.pairing.view.patches
            for vertex, (x, y) in zip(_landed(pose, patch), patch.corners, strict=True)
        }
        vertices, drawn = self.folded[list(seen)], np.array(list(seen.values()))
        camera = np.linalg.lstsq(vertices - vertices.mean(axis=0), drawn - drawn.mean(axis=0))[0].T
        axes, scales, directions = np.linalg.svd(camera, full_matrices=False)
        rows = axes @ directions
        is_oblique = scales[0] < _OBLIQUE * scales[1] and pose.stretch < REJECT
        stretch = axes @ np.diag(scales / scales[0]) @ axes.T if is_oblique else np.eye(2)
        return np.vstack([rows, np.cross(*rows)]), stretch

    def _at_a_tilt(self) -> np.ndarray:
        """From the front, or so as to look into the face that a faulty net leaves open."""
        covered, vertices = {patch.face for patch in self.net.patches}, self.folded
        for face, corners in enumerate(self.solid.faces):
            if face not in covered:
                outward = vertices[list(corners)].mean(axis=0) - vertices.mean(axis=0)
                along = vertices[corners[1]] - vertices[corners[0]]
                rows = np.array([along, np.cross(outward, along), outward])
                return TILT @ (rows / np.linalg.norm(rows, axis=1, keepdims=True))
        return TILT


def _landed(pose: Pose, patch: Patch) -> list[int]:
    """The net's vertices under the corners of one of the view's patches."""
    return [pose.placement.vertices[vertex] for vertex in solid_of(pose.pairing.view).faces[patch.face]]


def _bend(solid: Solid, face: int, side: int) -> float:
    """The fold at this side, in radians: positive at a ridge, and negative in a valley."""
    start, end = solid.vertices[list(np.roll(solid.faces[face], -side)[:2])]
    own, other = solid.normals[face], solid.normals[across(solid.faces)[face, side][0]]
    return float(np.arctan2(np.cross(own, other) @ (end - start) / np.linalg.norm(end - start), own @ other))


def _tiling(flat: np.ndarray, bordered: bool) -> tuple[np.ndarray, list[list[int]]]:
    """Points within a face, and triangles that tile it, as indices into its corners followed by those points.

    The last points of a `bordered` face are the inner corners of its border.
    """
    n = len(flat)
    border = inset(flat, min(_BORDER, roomiest(flat)[1] / 4)) if bordered else flat[:0]
    if is_concave(flat):
        return border, triangles(flat)
    # From the middle, so that a photo's perspective does not kink along a diagonal.
    return np.append(flat.mean(), border), [[n, k, (k + 1) % n] for k in range(n)]


def _from_the_front(net: Reading) -> Reading:
    """The same paper, as a net of the mirror image."""
    patches = [Patch(face=patch.face, corners=[patch.corners[0], *patch.corners[:0:-1]]) for patch in net.patches]
    return net.model_copy(update={"mesh": solid_of(net).mirrored.mesh, "patches": patches})


def hinged(figure: Figure, net: Reading, inside: bool) -> Sheet | None:
    """None if the reading has no faces, or they do not hang together."""
    if not net.patches:
        return None
    solid, drawn = solid_of(net), [polygons.to_complex(patch.corners) for patch in net.patches]
    if sum(map(polygons.area, drawn)) < 0:
        # The picture shows the mesh's inner side.
        return hinged(figure, _from_the_front(net), not inside)
    folds = nx.DiGraph()
    folds.add_nodes_from(range(len(drawn)))
    for a, b in permutations(folds, 2):
        for side, (start, end) in enumerate(zip(drawn[a], polygons.following(drawn[a]), strict=True)):
            face, other = across(solid.faces)[net.patches[a].face, side]
            if face == net.patches[b].face:
                gap = abs(end - drawn[b][other]) + abs(start - polygons.following(drawn[b])[other])
                if gap < _JOINED * abs(end - start):
                    folds.add_edge(a, b, sides=(side, other), weight=gap / abs(end - start))
    if not nx.is_strongly_connected(folds):
        return None

    # A narrow cut passes for a fold too, but less well.
    tree = nx.minimum_spanning_tree(folds.to_undirected())
    root = max(nx.center(tree), key=tree.degree)
    hinges, flat = laid_flat(solid, [patch.face for patch in net.patches], folds, tree, root)
    laid, pictured = np.concatenate(list(flat.values())), np.concatenate([drawn[k] for k in flat]).conj()
    turn = np.exp(1j * np.angle(np.vdot(laid - laid.mean(), pictured - pictured.mean())))
    return Sheet(figure, net, inside, solid, hinges, {k: (corners - laid.mean()) * turn for k, corners in flat.items()})


def laid_flat(
    solid: Solid, faces: Sequence[int], folds: nx.DiGraph, tree: nx.Graph, root: int
) -> tuple[dict[int, tuple[int, int] | None], dict[int, np.ndarray]]:
    """A sheet's hinges and flat pieces. Both graphs join positions in `faces`, and `folds` has their `sides`."""
    hinges: dict[int, tuple[int, int] | None] = {root: None}
    flat = {root: solid.flat_faces[faces[root]]}
    for parent, child in nx.bfs_edges(tree, root, sort_neighbors=sorted):
        side, own_side = folds.edges[parent, child]["sides"]
        shape = np.roll(solid.flat_faces[faces[child]], -own_side)
        end, start = np.roll(flat[parent], -side)[:2]
        flat[child] = np.roll(start + (shape - shape[0]) * (end - start) / (shape[1] - shape[0]), own_side)
        hinges[child] = parent, own_side
    return hinges, flat
