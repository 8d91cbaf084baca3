"""A box's net as the rectangles that its lines enclose, for when arrows or the picture's edge spoil its outline."""

from dataclasses import dataclass
from itertools import combinations, permutations

import cv2
import networkx as nx
import numpy as np

from foldwise.schema.page import Page, Search
from foldwise.schema.scene import Patch, Reading
from foldwise.tools.geometry import boxes, polygons
from foldwise.tools.geometry.catalogue import make_solid
from foldwise.tools.geometry.folding import roll
from foldwise.tools.geometry.points import rounded
from foldwise.tools.vision.fitting.named_parameters import RECTANGLES
from foldwise.tools.vision.page import masks


@dataclass(frozen=True)
class _Pane:
    corners: np.ndarray
    """Anticlockwise from the lower left."""
    is_printed: bool
    cut: tuple[bool, bool]
    """Whether the picture's edge has taken from its width, and from its height."""


def read_rectangles(page: Page) -> Reading | None:
    """The only way in which six upright rectangles, or five, fold into a box and leave out none that is printed."""
    strength = page.ink(Search()).strength
    if (zoom := RECTANGLES.working_side / max(strength.shape)) < 1:
        strength = cv2.resize(strength, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    ridges = cv2.morphologyEx(strength, cv2.MORPH_TOPHAT, masks.square(2 + round(RECTANGLES.pen * max(strength.shape))))
    ink = masks.above(ridges, RECTANGLES.faint * int(ridges.max()))
    size = max(cv2.boundingRect(ink)[2:])
    _, owner, stats, _ = cv2.connectedComponentsWithStats(ink)
    is_print = (stats[:, 2:4].min(axis=1) > RECTANGLES.pen * size + 2) & (
        stats[:, 2:4].max(axis=1) < RECTANGLES.print * size
    )
    lines = ink * ~is_print[owner]
    for count in (6, 5):
        for gap in RECTANGLES.gaps:
            panes = _panes(ink, lines, size, round(gap * size) | 1)
            printed = {k for k, pane in enumerate(panes) if pane.is_printed}
            chosen = (some for some in combinations(range(len(panes)), count) if printed <= set(some))
            hinges = _hinges(panes)
            joined = (some for some in chosen if sum(a in some and b in some for a, b in hinges) >= count - 1)
            nets = [net for some in joined if (net := _folded([panes[k] for k in some], page.box[2] / ink.shape[1]))]
            if len(nets) == 1:
                return nets[0]
    return None


def _panes(ink: np.ndarray, lines: np.ndarray, size: int, gap: int) -> list[_Pane]:
    across, down = _joined(ink, lines, size, gap), _joined(ink.T.copy(), lines.T.copy(), size, gap).T
    _, owner, stats, _ = cv2.connectedComponentsWithStats(~masks.grow(across | down, 1), connectivity=4)
    found = []
    for k in np.argsort(-stats[1:, 4])[: 2 * RECTANGLES.most] + 1:
        x, y, width, height = stats[k, :4].tolist()
        cut = x == 0 or x + width == ink.shape[1], y == 0 or y + height == ink.shape[0]
        own = (owner[y : y + height, x : x + width] == k).view(np.uint8)
        hull = cv2.convexHull(np.concatenate(masks.outlines(own)))
        if min(width, height) < RECTANGLES.smallest * size or cv2.contourArea(hull) < RECTANGLES.full * (width - 1) * (
            height - 1
        ):
            continue
        is_printed = ink[y + height // 5 : y + 4 * height // 5, x + width // 5 : x + 4 * width // 5].any()
        # What lies open to the picture's edge is paper, unless a name shows that it is a face.
        if not all(cut) and (is_printed or not any(cut)):
            corners = boxes.corners((x - 2, y - 2, x + width + 1, y + height + 1))
            found.append(_Pane(corners, bool(is_printed), cut))
    return found[: RECTANGLES.most]


def _joined(ink: np.ndarray, lines: np.ndarray, size: int, gap: int) -> np.ndarray:
    """With the gaps in level lines closed. A character that touches a dashed line took some dashes with it."""

    def along(mask: np.ndarray, operation: int, length: float) -> np.ndarray:
        return cv2.morphologyEx(mask, operation, np.ones((1, round(length) | 1), np.uint8))

    long = along(along(lines, cv2.MORPH_CLOSE, gap), cv2.MORPH_OPEN, RECTANGLES.smallest * size)
    return along(lines | (ink & along(long, cv2.MORPH_CLOSE, RECTANGLES.print * size / 2)), cv2.MORPH_CLOSE, gap)


def _hinges(panes: list[_Pane]) -> dict[tuple[int, int], int]:
    """For each two that meet, along which side of the first."""
    found = {}
    for (a, first), (b, second) in permutations(enumerate(panes), 2):
        for side in (0, 1):
            own, other = first.corners[[side, side + 1]], second.corners[[(side + 3) % 4, side + 2]]
            if abs(own - other).max() < RECTANGLES.meeting * abs(own[1] - own[0]) + 3:
                found[a, b] = side
    return found


def _folded(panes: list[_Pane], scale: float) -> Reading | None:
    net, cube = nx.empty_graph(len(panes)), make_solid("cube")
    for (a, b), side in _hinges(panes).items():
        net.add_edge(a, b, sides={a: side, b: side + 2})
    if not nx.is_tree(net) or len(dict((landed := roll(net, cube)).values())) < len(panes):
        return None
    lengths: list[list[float]] = [[], [], []]
    for k, (face, turn) in landed.items():
        for side in (side for side in (0, 1) if not panes[k].cut[side]):
            start, end = (cube.vertices[cube.faces[face][(turn + side + step) % 4]] for step in (0, 1))
            lengths[int(abs(end - start).argmax())].append(abs(panes[k].corners[side + 1] - panes[k].corners[side]))
    if not all(each and max(each) < RECTANGLES.uneven * min(each) for each in lengths):
        return None
    edges = np.array([np.median(each) for each in lengths])
    kind, shape = (
        ("cube", [])
        if edges.max() < RECTANGLES.cubic * edges.min()
        else ("cuboid", (edges[1:] / edges[0]).round(3).tolist())
    )
    faces = [
        (face, (np.roll(panes[k].corners, turn) + 0.5 + 0.5j) * scale - 0.5 - 0.5j)
        for k, (face, turn) in landed.items()
    ]
    patches = [Patch(face=face, corners=rounded(corners, 2)) for face, corners in polygons.in_reading_order(faces)]
    return Reading(
        solid=kind,
        shape=shape,
        mesh=make_solid(kind, shape).mesh,
        patches=patches,
        misfit=RECTANGLES.misfit,
        pen=2 * scale,
    )
