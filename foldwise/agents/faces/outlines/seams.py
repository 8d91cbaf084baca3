"""Which corners of a net coincide, and which of its sides meet, once it is folded."""

import re
from dataclasses import dataclass
from functools import partial
from string import ascii_uppercase

import numpy as np

from foldwise.agents.faces.outlines.common import (
    NOTHING,
    Work,
    against_stated,
    as_written,
    sole_page,
    spelt,
    under_every,
)
from foldwise.agents.faces.outlines.questions import SeamAsk
from foldwise.agents.values import Spelling
from foldwise.schema.case import Case
from foldwise.schema.reason import Reason, together
from foldwise.schema.scene import CURVED, Reading, Scene
from foldwise.schema.value import Value
from foldwise.tools.geometry import boxes, polygons
from foldwise.tools.geometry.catalogue import solid_of
from foldwise.tools.questions.choices import offered, values_in
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.outline_parameters import CAPTIONS
from foldwise.tools.vision.fitting.sole import sole_net
from foldwise.tools.vision.matching.captions import Caption, as_label, read_captions, typical_side
from foldwise.tools.vision.matching.inscriptions import read_together

_NEARLY_ALL = 0.7
_ONE_PLACE = 0.25
"""Corners are drawn as one when they are within this share of the shortest side."""


@dataclass(frozen=True)
class _Place:
    """A corner or a side of the flat net."""

    points: tuple[complex, ...]
    lands_on: frozenset[frozenset[int]]
    """The vertex, or the edge by its ends. Where faces only touch on the paper, there are several."""


def read(case: Case, ask: SeamAsk) -> Scene | Reason | None:
    if (page := sole_page(case)) is None:
        return None
    if (net := sole_net(page)) is None:
        return Reason("outline_no_net")
    reading = net.figure.readings[0]
    if reading.solid in CURVED or reading.sheet or len(reading.patches) != len(solid_of(reading).faces):
        return Reason("outline_no_corners")
    nearby, side = _captions(net.figure.picture, reading), typical_side(reading)
    captions = [each for places in _places(reading) for each in _assigned(nearby, places, side)[0].values()]
    figure = net.figure.model_copy(update={"box": boxes.around([net.figure.box, *(each.box for each in captions)])})
    ways = Reason("outline_several_ways") if figure.readings[1:] else None
    return Scene(task="seams", reference=figure, givens=net.beside, doubt=together(net.doubt, ways))


def answer(case: Case, scene: Scene, ask: SeamAsk) -> tuple[Value | Reason, Work]:
    assert scene.reference
    net, by_sides = scene.reference.readings[0], ask.of_edges and len(ask.names) == 1
    corners, sides = _places(net)
    places = sides if by_sides else corners
    named, unsure = _assigned(_captions(scene.reference.picture, net), places, typical_side(net))
    chosen = [name for text in offered(case.question, case.choices).texts.values() for name in _labels(ask, text)]
    hinted = as_written(ask.names, case.question)
    readings = read_together([as_label(caption.inscription) for caption in named.values()], hinted, chosen).readings

    def find(labels: list[str | None]) -> list[int] | None:
        found = [
            [k for k, label in zip(named, labels, strict=True) if label and label.casefold() == name]
            for name in ask.names
        ]
        return [each[0] for each in found] if all(len(each) == 1 for each in found) else None

    def values(labels: list[str | None]) -> list[str] | None:
        if (given := find(labels)) is None:
            return None
        label_at, met = dict(zip(named, labels, strict=True)), _meeting(given, places, sides)
        found = [[label_at[k] or "" for k in each] for each in met if all(k in label_at for k in each)]
        if not all(map(all, found)) or (ask.of_edges and not met):
            return None
        return [str(len(met))] if ask.counts else ["".join(sorted(each)) for each in found]

    possible, is_sure = under_every(readings, values) if named else ([], False)
    labels = next((spelt(each) for each in readings if values(spelt(each)) is not None), None) if named else None
    asked = "".join(hinted)
    if labels is None or (given := find(labels)) is None:
        return Reason("outline_no_such_edge" if ask.of_edges else "outline_no_such_point", name=asked), Work()
    involved = {*given, *(k for each in _meeting(given, places, sides) for k in each)}
    known = {label.casefold() for label in labels if label}
    doubts = [against_stated(net, ask.solids)]
    if not is_sure or involved & unsure or any(name.casefold() not in known for name in chosen):
        doubts.append(Reason("outline_labels_unsure"))
    if any(len(places[k].lands_on) > 1 for k in involved):
        doubts.append(Reason("outline_touching"))
    # Where nearly every corner has a label, one that has none has more likely lost it.
    is_listed = not chosen and len(named) > _NEARLY_ALL * len(places)
    if not involved <= set(named) and (ask.counts or is_listed or possible[0] == [NOTHING]):
        doubts.append(Reason("outline_unlabelled"))
    if ask.stated not in (None, len(possible[0])):
        doubts.append(Reason("outline_other_count", stated=ask.stated))
    vertices = sorted(frozenset().union(*(min(places[k].lands_on, key=sorted) for k in given)))
    is_numbered = any(label.isdigit() for label in known)
    badges = {f: ascii_uppercase[(n - 1) % 26] for f, n in net.numbers.items()} if is_numbered else None
    faces = sorted(
        (badges or net.numbers)[f] for f, face in enumerate(solid_of(net).faces) if set(vertices) <= set(face)
    )
    met = [label for k, label in zip(named, labels, strict=True) if k in involved - set(given) and label]
    names = [asked, *(possible[0] if len(given) == 2 and possible[0] != [NOTHING] else met)]
    working = Reason("outline_one_edge" if ask.of_edges else "outline_one_corner", names=names, faces=faces)
    value = Value(possible=possible, any_one=not ask.of_edges and not ask.stated, working=[working])
    return value, Work(doubts=list(filter(None, doubts)), vertices=vertices, names=badges)


def _meeting(given: list[int], places: list[_Place], sides: list[_Place]) -> list[list[int]]:
    """The other places, or pairs of corners, that land where these do."""
    if len(given) == 1:
        return [[k] for k, place in enumerate(places) if k != given[0] and place.lands_on & places[given[0]].lands_on]
    ends = {places[k].points[0] for k in given}
    edges = frozenset().union(*(side.lands_on for side in sides if set(side.points) == ends))
    others = [side for side in sides if side.lands_on & edges and set(side.points) != ends]
    return [[k for k, corner in enumerate(places) if corner.points[0] in side.points] for side in others]


def spelling(ask: SeamAsk) -> Spelling:
    return partial(_spell, ask)


def _spell(ask: SeamAsk, text: str) -> list[str] | None:
    values = values_in(re.sub(r"(?i)\b(line|segment|vertex|vertices)\b|线段|顶", " ", text).strip())
    if values and len(ask.names) == 2:
        return ["".join(sorted(re.findall(r"\D\d?", value))) for value in values]
    return values


def _labels(ask: SeamAsk, text: str) -> list[str]:
    """Those that a choice uses, as it writes them."""
    values = [] if ask.counts or offered("", {"A": text}).meanings else _spell(ask, text) or []
    names = [name for value in values for name in (re.findall(r"\D\d?", value) if len(ask.names) == 2 else [value])]
    return as_written(names, text)


def _captions(digest: str, net: Reading) -> list[Caption]:
    picture = store.get(digest)
    key = read_captions, tuple(net.patches[0].corners)
    if key not in picture.memo:
        picture.memo[key] = read_captions(picture.pixels, net)
    return picture.memo[key]


def _places(net: Reading) -> tuple[list[_Place], list[_Place]]:
    """The corners and the sides. A fold is one side."""
    faces, shapes = solid_of(net).faces, [polygons.to_complex(patch.corners) for patch in net.patches]
    points = np.concatenate(shapes)
    shortest = min(abs(polygons.following(shape) - shape).min() for shape in shapes)
    merged = iter(points[(abs(points[:, None] - points) < _ONE_PLACE * shortest).argmax(axis=1)].tolist())
    landings: dict[frozenset[complex], set[frozenset[int]]] = {}
    for patch in net.patches:
        ring = [(next(merged), vertex) for vertex in faces[patch.face]]
        for (start, first), (end, second) in zip(ring, ring[1:] + ring[:1], strict=True):
            landings.setdefault(frozenset([start]), set()).add(frozenset([first]))
            landings.setdefault(frozenset([start, end]), set()).add(frozenset([first, second]))
    places = [_Place(tuple(points), frozenset(lands)) for points, lands in landings.items()]
    return [each for each in places if len(each.points) == 1], [each for each in places if len(each.points) == 2]


def _assigned(captions: list[Caption], places: list[_Place], side: float) -> tuple[dict[int, Caption], set[int]]:
    """Each place's label, the closest pairs first; and the places whose label may be another's, or may be missed."""
    if not captions:
        return {}, set()
    middles = np.array([np.mean(place.points) for place in places])
    gaps = abs(np.array([caption.middle for caption in captions])[:, None] - middles)
    named, unsure = dict[int, Caption](), set[int]()
    for c in np.argsort(gaps.min(axis=1)).tolist():
        caption, (left, top, right, bottom) = captions[c], captions[c].box
        reach = (CAPTIONS.inner_reach if caption.is_on_face else CAPTIONS.reach) * side + max(
            right - left, bottom - top
        ) / 2
        nearest = int(gaps[c].argmin())
        if reach < gaps[c, nearest] < CAPTIONS.clear * reach and not caption.is_on_face and nearest not in named:
            unsure.add(nearest)
        if gaps[c, nearest] > reach or (caption.is_on_face and nearest in named):
            continue
        rivals = np.flatnonzero(gaps[c] < CAPTIONS.clear * gaps[c, nearest]).tolist()
        if len(free := [k for k in rivals if k not in named]) != 1:
            unsure.update(rivals)
        if free:
            named[min(free, key=gaps[c].__getitem__)] = caption
    return named, unsure
