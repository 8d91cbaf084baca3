"""Comparing the faces of every option with those of its net, once for all the stages."""

from dataclasses import dataclass, field
from operator import attrgetter

import numpy as np

from foldwise.agents.geometry import pasting, twins
from foldwise.agents.geometry.costs import match_face, neatest_view, usual_distance
from foldwise.agents.geometry.glued import by_squares
from foldwise.agents.geometry.parameters import MISMATCH, PROPORTIONS
from foldwise.agents.geometry.poses import Pairing, Pose, Poses, closest_pose
from foldwise.agents.geometry.proportions import cost_of, fits
from foldwise.schema.candidate import ACCEPT, REJECT
from foldwise.schema.case import Case
from foldwise.schema.scene import CURVED, POLYHEDRON, Figure, Reading, Scene
from foldwise.schema.sharing import lasting
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.cameras import distortions
from foldwise.tools.geometry.catalogue import solid_of
from foldwise.tools.geometry.placements import loose_placements, placements
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.dust import as_printed
from foldwise.tools.vision.matching.distances import Distances, ReferenceFaces
from foldwise.tools.vision.matching.rectified import RectifiedFace, descriptors_of, is_shaded


def poses_of(case: Case) -> dict[str, Poses]:
    """Each option's poses by key. An option with no view, or with a figure that was not read, has none."""
    scene = case.scene
    if scene is None or not any(scene.net(option) and scene.view(option) for option in scene.options):
        return {label: {} for label in case.candidates}
    first = scene.reference or next(iter(scene.options.values()))
    memo, key = store.get(first.picture).memo, (scene, case.goal.inside)
    if (kept := memo.get("poses")) is None or kept[0] != key:
        key = lasting(scene), case.goal.inside
        kept = memo["poses"] = key, _poses(*key)
    return kept[1]


def fits_as_printed(case: Case) -> dict[str, bool]:
    """Whether each option fits if no speck is painted out. Nothing, if none was."""
    printed = case.scene and as_printed(case.scene)
    poses = _poses(printed, case.goal.inside) if printed else {}
    return {option: closest_pose(own).cost <= ACCEPT for option, own in poses.items() if own}


def with_models(scene: Scene) -> Scene:
    """Where one net is to differ from the rest, all are held against the one that most others are like."""
    if scene.task != "odd_net":
        return scene
    costs: dict[str, dict[str, float]] = {}
    # Only one may differ, so one of any two will do. A third makes up for a poor reading.
    for label in [label for label, figure in scene.options.items() if twins.folds(figure)][:3]:
        others = {k: figure for k, figure in scene.options.items() if k != label}
        poses = _poses(Scene(task="net_to_net", reference=scene.options[label], options=others), False)
        costs[label] = {k: closest_pose(own).cost if own else MISMATCH.firm for k, own in poses.items()}
    model = min(costs, key=lambda label: sum(sorted(costs[label].values())[:-1]))
    twin = min(costs[model], key=lambda label: (costs[model][label], not twins.folds(scene.options[label])))
    figures = scene.options[model], scene.options[twin]
    return scene.model_copy(update={"models": [(figure.picture, figure.box) for figure in figures]})


@dataclass
class _Pair:
    """One reading of an option's net with one reading of its view, while their faces are compared."""

    option: str
    ranks: tuple[int, int]
    """Of the net's reading and of the view's. The best is 0."""
    net: Reading
    view: Reading
    extra_misfit: float
    drawn: dict[int, RectifiedFace]
    seen: dict[int, RectifiedFace]
    distances: list[Distances] = field(default_factory=list)


def _pairs(scene: Scene) -> list[_Pair]:
    rectified: dict[int, dict[int, RectifiedFace]] = {}

    def faces(figure: Figure, reading: Reading) -> dict[int, RectifiedFace]:
        if id(reading) not in rectified:
            rectified[id(reading)] = {face: RectifiedFace(figure, reading, face) for face in reading.numbers}
        return rectified[id(reading)]

    pairs = []
    for option in scene.options:
        if (nets := scene.net(option)) and (views := scene.view(option)):
            for n, net in enumerate(nets.readings):
                own = twins.as_views(net, views) if scene.compares_nets else views_of(net, views)
                for v, view in enumerate(own):
                    if not net.flaw and not view.flaw and _can_be_placed(net, view):
                        extra = net.misfit - nets.readings[0].misfit + view.misfit - own[0].misfit
                        pairs.append(_Pair(option, (n, v), net, view, extra, faces(nets, net), faces(views, view)))
    return pairs


def _can_be_placed(net: Reading, view: Reading) -> bool:
    return net.solid == POLYHEDRON or (net.solid not in CURVED and solid_of(net).faces == solid_of(view).faces)


def views_of(net: Reading, figure: Figure) -> list[Reading]:
    """A figure is read anew for each solid that is in no catalogue, or for its mirror image."""
    if net.solid not in (POLYHEDRON, *CURVED) or net.flaw:
        return figure.readings
    meshes = solid_of(net).mesh, solid_of(net).mirrored.mesh
    return [view for view in figure.readings if view.mesh in meshes]


def _poses(scene: Scene, inside: bool) -> dict[str, Poses]:
    """Costs are relative to how well this puzzle's faces match at best, so all its options are compared together."""
    poses: dict[str, Poses] = {option: {} for option in scene.options}
    if not (pairs := _pairs(scene)):
        return poses
    leading = [pair for pair in pairs if not pair.ranks[1]]
    # Nets lie flat, so nothing on them is shaded or pasted.
    flat = scene.compares_nets
    _compare(pairs, leading, flat)
    pasted = set() if flat else _allow_pasting(pairs, leading)
    best = {face: each.least for face, each in _closest(pairs).items()}
    usual = usual_distance({face: best[face] for face in _closest(leading)})
    neatest = min(usual, neatest_view([{face: best[face] for face in pair.seen.values()} for pair in leading]))
    exact = usual < MISMATCH.exact and sum(d < MISMATCH.exact for d in best.values()) > MISMATCH.exact_share * len(best)
    shapes = [fits(pair.net, pair.view, inside) if pair.net.solid == POLYHEDRON and not flat else [] for pair in pairs]
    truest = min((fit.bent for own in shapes for fit in own), default=0)
    exact &= truest < PROPORTIONS.exact
    for pair, own in zip(pairs, shapes, strict=True):
        n, v = pair.ranks
        # A rival reading whose faces match nothing must not pass for being no worse than their own best.
        leader = next((other for other in leading if (other.option, other.ranks) == (pair.option, (n, 0))), pair)
        bar = max(best[face] for face in leader.seen.values())
        matches = [
            match_face(each, min(best[each.face], bar), usual, neatest, each.face in pasted, flat)
            for each in pair.distances
        ]
        doubt = pair.extra_misfit / MISMATCH.worse_reading
        pairing = Pairing(pair.net, pair.view, matches, doubt, exact, usual)
        if pair.net.glued and scene.reference:
            pairing = by_squares(scene.options[pair.option], scene.reference, pairing)
        if flat:
            placed = twins.place(pairing, scene.model_for(pair.option))
        else:
            placed = [Pose(pairing, fit.placement, cost_of(fit.bent, truest)) for fit in own] or _place(pairing, inside)
        poses[pair.option] |= {f"{n}.{v}.{k}": pose for k, pose in enumerate(placed)}
    for face in (face for pair in pairs for face in (*pair.drawn.values(), *pair.seen.values())):
        face.descriptors.clear()  # Over a third of what the poses would hold, and a trainer keeps thousands.
    return poses


def _compare(pairs: list[_Pair], leading: list[_Pair], flat: bool) -> None:
    """Fill in the distances. The `leading` pairs, which have each view's best reading, show how the puzzle is drawn."""
    seen = list(dict.fromkeys(face for pair in leading for face in pair.seen.values()))
    drawn = list(dict.fromkeys(face for pair in pairs for face in pair.drawn.values()))
    descriptors_of(seen + drawn, shaded := not flat and is_shaded(seen, drawn))
    references: dict[tuple[int, int], ReferenceFaces] = {}
    batches: dict[ReferenceFaces, dict[RectifiedFace, bool]] = {}
    for pair in pairs:
        for face in pair.seen.values():
            if (key := (id(pair.net), face.sides)) not in references:
                alike = {number: other for number, other in pair.drawn.items() if other.sides == face.sides}
                references[key] = ReferenceFaces(alike, shaded)
            batches.setdefault(references[key], {})[face] = not pair.ranks[1]
    symbols: dict[RectifiedFace, float] = {}
    for net, faces in batches.items():
        for (face, is_leading), distance in zip(faces.items(), net.as_drawn(list(faces)), strict=True):
            if is_leading and face.bears_symbol:
                symbols[face] = min(symbols.get(face, np.inf), distance.min())
    # If nearly all symbols match as they are, the rest are foreign and not just loosely drawn.
    loosely = bool(sum(d < MISMATCH.exact for d in symbols.values()) < max(4, MISMATCH.exact_share * len(symbols)))
    found = {
        (net, each.face): each for net, faces in batches.items() for each in net.compare(list(faces), loosely, flat)
    }
    for pair in pairs:
        pair.distances = [found[references[id(pair.net), face.sides], face] for face in pair.seen.values()]


def _closest(pairs: list[_Pair]) -> dict[RectifiedFace, Distances]:
    """Each face of the views, against the net that it matches best."""
    closest: dict[RectifiedFace, Distances] = {}
    for each in (each for pair in pairs for each in pair.distances):
        closest[each.face] = min(closest.get(each.face, each), each, key=attrgetter("least"))
    return closest


def _allow_pasting(pairs: list[_Pair], leading: list[_Pair]) -> set[RectifiedFace]:
    """Compare pasted symbols as such, in place. Returns their faces."""
    closest, first = _closest(leading), [each for pair in pairs if pair.ranks == (0, 0) for each in pair.distances]
    # A symbol that is turned on an uneven face matches in no turn, and may pass for a pasted one.
    many = pasting.turns_mean_nothing(list(closest.values()))
    many = many and not any(pasting.slants_exactly(pair.distances) for pair in leading)
    every, pasted = many or pasting.all_stand_upright(first), set()
    for pair in pairs:
        for slot, each in enumerate(pair.distances):
            if (every and each.face.bears_symbol) or pasting.is_pasted(closest.get(each.face, each)):
                pair.distances[slot] = pasting.as_pasted(each, any_turn=every)
                pasted.add(each.face)
    return pasted


def _place(pairing: Pairing, inside: bool) -> list[Pose]:
    solid = solid_of(pairing.net)
    loose = loose_placements(solid.faces, inside)
    if len(placements(solid)) == len(loose):
        return [Pose(pairing, placement, 0.0) for placement in loose]
    seen = {
        vertex: point
        for patch in pairing.view.patches
        for vertex, point in zip(solid.faces[patch.face], polygons.to_complex(patch.corners), strict=True)
    }
    shown = pairing.view.numbers
    stretches = distortions(
        solid,
        [[to.vertices[vertex] for vertex in seen] for to in loose],
        np.array(list(seen.values())),
        [[to.faces[face] for face in shown] for to in loose],
    )
    # Boxes are often drawn in one stock shape, so wrong proportions rank as the least of mismatches.
    costs = np.minimum((np.array(stretches) - min(stretches)) / MISMATCH.stretch, REJECT).tolist()
    return [Pose(pairing, to, cost) for to, cost in zip(loose, costs, strict=True)]
