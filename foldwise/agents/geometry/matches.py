"""Comparing the faces of every option with those of its net, once for all the stages."""

import numpy as np

from foldwise.agents.geometry import pasting
from foldwise.agents.geometry.costs import EXACT, match_face, usual_distance
from foldwise.agents.geometry.poses import Pairing, Pose, Poses
from foldwise.schema.candidate import REJECT
from foldwise.schema.case import Case
from foldwise.schema.scene import Figure, Reading, Scene
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.cameras import distortion
from foldwise.tools.geometry.catalogue import solid_of
from foldwise.tools.geometry.placements import loose_placements, placements
from foldwise.tools.vision import store
from foldwise.tools.vision.matching.distances import Distances, ReferenceFaces
from foldwise.tools.vision.matching.rectified import RectifiedFace, is_shaded, looks_of

_WORSE_READING = 0.35
_STRETCH = 0.55
"""Extra misfit of a reading, and extra log stretch of a drawing, that amount to a mismatch."""


def poses_of(case: Case) -> dict[str, Poses]:
    """Each option's poses by key. An option with no view, or with a figure that was not read, has none."""
    scene = case.scene
    if scene is None or scene.reference is None or scene.task not in ("net_to_solid", "solid_to_net"):
        return {label: {} for label in case.candidates}
    memo, key = store.get(scene.reference.picture).memo, (scene.model_dump_json(), case.goal.inside)
    if (kept := memo.get("poses")) is None or kept[0] != key:
        kept = memo["poses"] = key, _Comparison(scene, case.goal.inside).poses()
    return kept[1]


_Compared = tuple[RectifiedFace, list[int], ReferenceFaces, Distances]
"""A face of a view, the net's faces of its shape, their gallery, and how like each it is."""


def _drawn_exactly(faces: list[tuple[RectifiedFace, list[int], ReferenceFaces]]) -> bool:
    """Whether nearly all symbols match as they are, so that the rest are foreign and not just loosely drawn."""
    best: dict[RectifiedFace, float] = {}
    for look, _, gallery in faces:
        if look.bears_symbol:
            best[look] = min(best.get(look, np.inf), float(gallery.as_drawn(look)[1].min()))
    return sum(distance < EXACT for distance in best.values()) >= max(4, 0.7 * len(best))


def _allow_pasting(compared: dict[tuple[str, int, int], list[_Compared]]) -> set[RectifiedFace]:
    """Compare pasted symbols as such, in place. Returns their faces."""
    closest: dict[RectifiedFace, Distances] = {}
    for look, _, _, likeness in (face for key, faces in compared.items() if not key[2] for face in faces):
        if look not in closest or likeness.distance.min() < closest[look].distance.min():
            closest[look] = likeness
    first = [(face[0], *face[2:]) for key, faces in compared.items() if key[1:] == (0, 0) for face in faces]
    every, pasted = pasting.turns_mean_nothing(list(closest.values())) or pasting.all_stand_upright(first), set()
    for faces in compared.values():
        for slot, (look, alike, gallery, likeness) in enumerate(faces):
            if (every and look.bears_symbol) or pasting.is_pasted(closest.get(look, likeness)):
                faces[slot] = look, alike, gallery, pasting.as_pasted(likeness, any_turn=every)
                pasted.add(look)
    return pasted


class _Comparison:
    """Costs are relative to how well this puzzle's faces match at best, so all its options are compared together."""

    def __init__(self, scene: Scene, inside: bool) -> None:
        self._inside = inside
        self._looks: dict[int, dict[int, RectifiedFace]] = {}
        self._galleries: dict[tuple[int, int], ReferenceFaces] = {}
        self._figures = {label: (scene.net(label), scene.view(label)) for label in scene.options}

    def poses(self) -> dict[str, Poses]:
        pairs = {
            (label, n, v): (net, net_reading, view, view_reading)
            for label, (net, view) in self._figures.items()
            if net and view
            for n, net_reading in enumerate(net.readings)
            for v, view_reading in enumerate(view.readings)
            if not net_reading.flaw and solid_of(net_reading).faces == solid_of(view_reading).faces
        }
        poses: dict[str, Poses] = {label: {} for label in self._figures}
        if not pairs:
            return poses
        seen = [look for (_, _, v), pair in pairs.items() if v == 0 for look in self._faces(*pair[2:]).values()]
        drawn = [look for pair in pairs.values() for look in self._faces(*pair[:2]).values()]
        seen, drawn = list(dict.fromkeys(seen)), list(dict.fromkeys(drawn))
        looks_of(seen + drawn, shaded := is_shaded(seen, drawn))
        galleries = {key: self._galleries_for(*pair, shaded) for key, pair in pairs.items()}
        loosely = not _drawn_exactly([face for key, faces in galleries.items() if not key[2] for face in faces])
        compared = {
            key: [(look, alike, gallery, gallery.compare(look, loosely)) for look, alike, gallery in faces]
            for key, faces in galleries.items()
        }
        pasted = _allow_pasting(compared)
        best: dict[RectifiedFace, float] = {}
        for look, _, _, likeness in (face for faces in compared.values() for face in faces):
            best[look] = min(best.get(look, np.inf), float(likeness.distance.min()))
        usual = usual_distance(
            {look: best[look] for key, faces in compared.items() if not key[2] for look, *_ in faces}
        )
        exact = sum(distance < EXACT for distance in best.values()) > 0.7 * len(best) and usual < EXACT
        for (label, n, v), (net, net_reading, view, view_reading) in pairs.items():
            # A rival reading whose faces match nothing must not pass for being no worse than their own best.
            bar = max(best[look] for look, *_ in compared.get((label, n, 0), compared[label, n, v]))
            matches = [
                match_face(*face, min(best[face[0]], bar), usual, face[0] in pasted) for face in compared[label, n, v]
            ]
            worse = net_reading.misfit - net.readings[0].misfit + view_reading.misfit - view.readings[0].misfit
            pairing = Pairing(net_reading, view_reading, matches, worse / _WORSE_READING, exact)
            poses[label] |= {f"{n}.{v}.{k}": pose for k, pose in enumerate(self._place(pairing))}
        return poses

    def _faces(self, figure: Figure, reading: Reading) -> dict[int, RectifiedFace]:
        if id(reading) not in self._looks:
            self._looks[id(reading)] = {face: RectifiedFace(figure, reading, face) for face in reading.numbers}
        return self._looks[id(reading)]

    def _galleries_for(
        self, net: Figure, net_reading: Reading, view: Figure, view_reading: Reading, shaded: bool
    ) -> list[tuple[RectifiedFace, list[int], ReferenceFaces]]:
        found = []
        for look in self._faces(view, view_reading).values():
            alike = {face: drawn for face, drawn in self._faces(net, net_reading).items() if drawn.sides == look.sides}
            if (key := (id(net_reading), look.sides)) not in self._galleries:
                self._galleries[key] = ReferenceFaces(list(alike.values()), shaded)
            found.append((look, list(alike), self._galleries[key]))
        return found

    def _place(self, pairing: Pairing) -> list[Pose]:
        solid = solid_of(pairing.net)
        loose = loose_placements(solid.faces, self._inside)
        if len(placements(solid)) == len(loose):
            return [Pose(pairing, placement, 0.0) for placement in loose]
        seen = {
            vertex: point
            for patch in pairing.view.patches
            for vertex, point in zip(solid.faces[patch.face], polygons.to_complex(patch.corners), strict=True)
        }
        points = np.array(list(seen.values()))
        stretches = [
            distortion(solid, [to.vertices[v] for v in seen], points, [to.faces[f] for f in pairing.view.numbers])
            for to in loose
        ]
        # Boxes are often drawn in one stock shape, so wrong proportions rank as the least of mismatches.
        costs = np.minimum((np.array(stretches) - min(stretches)) / _STRETCH, REJECT).tolist()
        return [Pose(pairing, to, cost) for to, cost in zip(loose, costs, strict=True)]
