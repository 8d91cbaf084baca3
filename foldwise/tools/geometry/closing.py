"""The solids that a sheet of polygons folds into, with no catalogue; or where it fails to close."""

import math
from dataclasses import dataclass
from itertools import combinations

import networkx as nx
import numpy as np
from propcache import cached_property

from foldwise.schema.mesh import Faces
from foldwise.schema.reason import Reason
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.gluing import Gluing, Sheet, fold_cosines, gluings, hinge_choices, rim_of
from foldwise.tools.geometry.mesh import Solid
from foldwise.tools.geometry.tolerances import GLUING


@dataclass(frozen=True, eq=False)
class Folding:
    solid: Solid
    """In the sheet's units, with the drawn side out. Face f is polygon f, corner for corner."""
    strains: np.ndarray
    """For each face, the most by which a distance in it had to change."""
    strain: float
    """The root mean square of all such changes."""


def foldings(sheet: Sheet, most_strain: float) -> list[Folding]:
    """The least strained first. Of those that are as good, the roomiest."""
    closed = [each for each in _attempts(sheet) if each.strain <= most_strain and _is_sound(each.solid)]
    bar = GLUING.rival * min((each.strain for each in closed), default=0) + sheet.slack / 10
    return sorted((each for each in closed if each.strain <= bar), key=lambda each: -each.solid.volume)


def failure(sheet: Sheet) -> Reason:
    """Why a sheet has no folding. Faces are numbered from 1, as they are given."""
    if len(sheet.faces) < 4:
        return Reason("too_few_faces", count=len(sheet.faces))
    if any(sheet.pieces):
        return Reason("face_loose", a=next(f for f, piece in enumerate(sheet.pieces) if piece) + 1)
    if attempts := _attempts(sheet):
        best = min(attempts, key=lambda each: each.strain)
        if not _is_sound(best.solid):
            return Reason("folds_flat")
        return Reason("face_would_bend", a=int(best.strains.argmax()) + 1)
    if len(sheet.contacts) == len(sheet.faces) - 1 and not sheet.spare_corners:
        sides, fans = rim_of(sheet, next(hinge_choices(sheet)))
        for before, side, fan in zip(sides[-1:] + sides[:-1], sides, fans, strict=True):
            if len(fan) == 3 and sheet.mismatch(before, side) > 1:
                a, b = sorted((before[0] + 1, side[0] + 1))
                return Reason("uneven_seam", a=a, b=b)
    return Reason("side_left_over", a=sheet.unpaired[-1][0] + 1) if sheet.unpaired else Reason("sides_do_not_pair")


def _attempts(sheet: Sheet) -> list[Folding]:
    ranked = sorted(((_discord(sheet, each), each) for each in gluings(sheet)), key=lambda item: item[0])
    likely = [each for discord, each in ranked[: GLUING.most_attempts] if discord < ranked[0][0] + GLUING.discord]
    return [_Frame(sheet, each).settled() for each in likely if _is_a_mesh(_faces(sheet, each))]


def _discord(sheet: Sheet, gluing: Gluing) -> float:
    """Both ends of an edge must agree on its angle. Most solids also have like numbers of faces at their vertices."""
    disagreement = sum((max(ends) - min(ends)) ** 2 for ends in fold_cosines(sheet, gluing).values())
    crowding = sum((len(vertex) - 3) ** 2 for vertex in gluing.vertices)
    return disagreement + gluing.mismatch / 2 + crowding / 20


def _faces(sheet: Sheet, gluing: Gluing) -> Faces:
    vertex_at = {corner: v for v, vertex in enumerate(gluing.vertices) for corner in vertex}
    return tuple(tuple(vertex_at[f, k] for k in range(len(face))) for f, face in enumerate(sheet.faces))


def _is_a_mesh(faces: Faces) -> bool:
    edges = [edge for face in faces for edge in zip(face, (*face[1:], face[0]), strict=True)]
    return len(set(edges)) == len(edges)


def _is_sound(solid: Solid) -> bool:
    """Whether it has room inside, and no two corners in one place."""
    gaps = np.linalg.norm(solid.vertices[:, None] - solid.vertices, axis=-1)
    shortest = min(gaps[face[k - 1], face[k]] for face in solid.faces for k in range(len(face)))
    is_apart = np.count_nonzero(gaps < GLUING.apart * shortest) == len(gaps)
    return is_apart and solid.volume > GLUING.flattest * gaps.max() ** 3


class _Frame:
    """Rods between the corners of each face, joined as a gluing says."""

    def __init__(self, sheet: Sheet, gluing: Gluing) -> None:
        self.sheet, self.gluing, self.faces = sheet, gluing, _faces(sheet, gluing)
        rods = [(f, j, k) for f, face in enumerate(self.faces) for j, k in combinations(range(len(face)), 2)]
        self.owners = np.array([f for f, _, _ in rods])
        self.lengths = np.array([abs(sheet.faces[f][j] - sheet.faces[f][k]) for f, j, k in rods])
        self.ends = np.array([(self.faces[f][j], self.faces[f][k]) for f, j, k in rods]).T
        self.places = np.eye(len(gluing.vertices))

    @cached_property
    def _warping(self) -> np.ndarray:
        """Takes the vertices to how far each face is from an affine image of its polygon. Rods barely feel a warp."""
        rows = []
        for face, corners in zip(self.faces, self.sheet.faces, strict=True):
            plane = np.linalg.qr(np.stack([np.ones(len(face)), corners.real, corners.imag], axis=1))[0]
            rows.append((np.eye(len(face)) - plane @ plane.T) @ self.places[list(face)])
        return np.concatenate(rows)

    def settled(self) -> Folding:
        first = self._relaxed(self._hinged())
        if first.strain < self.sheet.slack / 4 and all(len(vertex) == 3 for vertex in self.gluing.vertices):
            return first
        # Corners of four faces may also settle turned inward, which no puzzle means.
        pair = first, self._relaxed(self._inflated())
        bar = GLUING.rival * min(each.strain for each in pair) + self.sheet.slack / 10
        return max((each for each in pair if each.strain <= bar), key=lambda each: each.solid.volume)

    def _hinged(self) -> np.ndarray:
        """The vertices when each hinge is bent as its ends suggest."""
        angles, flat = self._fold_angles(), [np.stack([z.real, -z.imag, 0 * z.real], axis=1) for z in self.sheet.faces]
        tree = nx.Graph([(a[0], b[0], {"sides": dict((a, b))}) for a, b in self.gluing.hinges])
        placed = {0: (np.eye(3), np.zeros(3))}
        for parent, child in nx.bfs_edges(tree, 0):
            k, (turn, shift) = tree.edges[parent, child]["sides"][parent], placed[parent]
            start, end = flat[parent][k], flat[parent][(k + 1) % len(flat[parent])]
            angle = math.pi - angles.get(frozenset((parent, child)), GLUING.usual_fold)
            cross = np.cross(np.eye(3), (end - start) / np.linalg.norm(end - start))
            bend = np.eye(3) + math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross
            placed[child] = turn @ bend, shift + turn @ (start - bend @ start)
        corners = {f: flat[f] @ turn.T + shift for f, (turn, shift) in placed.items()}
        return np.array([np.mean([corners[f][k] for f, k in vertex], axis=0) for vertex in self.gluing.vertices])

    def _fold_angles(self) -> dict[frozenset[int], float]:
        """Inside the solid. At a vertex of three faces, the edge opposite a reflex corner bends unlike the others."""
        unlike = nx.Graph()
        for vertex in (vertex for vertex in self.gluing.vertices if len(vertex) == 3):
            edges = [frozenset(face for face, _ in vertex) - {corner[0]} for corner in vertex]
            reflex = [self.sheet.angle[corner] > math.pi for corner in vertex]
            unlike.add_edges_from((edges[0], edges[k], {"differs": reflex[0] != reflex[k]}) for k in (1, 2))
        valleys = set()
        for edges in nx.connected_components(unlike):
            sunk = {(root := min(edges, key=sorted)): False}
            for known, edge in nx.bfs_edges(unlike, root):
                sunk[edge] = sunk[known] != unlike.edges[known, edge]["differs"]
            valleys |= {edge for edge in edges if sunk[edge] == (2 * sum(sunk.values()) <= len(edges))}
        cosines = fold_cosines(self.sheet, self.gluing)
        angles = {edge: math.acos(min(max(sum(ends) / len(ends), -1), 1)) for edge, ends in cosines.items()}
        return {edge: math.tau - angle if edge in valleys else angle for edge, angle in angles.items()}

    def _inflated(self) -> np.ndarray:
        """The vertices, as far apart as the paths between them on the surface."""
        paths = np.where(self.places, 0, np.inf)
        paths[tuple(self.ends)] = paths[tuple(self.ends[::-1])] = self.lengths
        for via in range(len(paths)):
            paths = np.minimum(paths, paths[:, via, None] + paths[via])
        centring = self.places - 1 / len(paths)
        spreads, axes = np.linalg.eigh(centring @ (paths**2 / -2) @ centring)
        return axes[:, -3:] * np.sqrt(np.maximum(spreads[-3:], spreads[-1] / 100))

    def _relaxed(self, points: np.ndarray) -> Folding:
        """Damped Gauss-Newton steps on the rods' lengths."""
        spans = self.places[self.ends[0]] - self.places[self.ends[1]]
        stiffness = np.kron(self._warping.T @ self._warping, np.eye(3))
        for step in range(GLUING.rounds):
            rods = spans @ points
            lengths = np.linalg.norm(rods, axis=1) + 1e-12
            slopes = (spans[:, :, None] * (rods / lengths[:, None])[:, None]).reshape(len(rods), -1)
            system = slopes.T @ slopes + stiffness + max(0.3**step, 1e-7) * np.eye(points.size)
            shift = polygons.solve(system, slopes.T @ (self.lengths - lengths) - stiffness @ points.ravel())
            points = points + shift.reshape(-1, 3)
            if abs(shift).max() < self.sheet.slack / 100:
                break
        errors = abs(np.linalg.norm(spans @ points, axis=1) - self.lengths)
        strains = np.array([errors[self.owners == f].max() for f in range(len(self.faces))])
        strain = np.sqrt(((errors**2).sum() + ((self._warping @ points) ** 2).sum()) / len(errors))
        solid = Solid(points - points.mean(axis=0), self.faces)
        return Folding(solid if solid.volume > 0 else Solid(-solid.vertices, self.faces), strains, float(strain))
