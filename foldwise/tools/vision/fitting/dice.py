"""The cubes on a page, and the single faces that are drawn flat beside them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import cv2
import numpy as np

from foldwise.schema.page import Box, Page, Search
from foldwise.schema.scene import Figure, Patch, Reading
from foldwise.tools.geometry.boxes import gap, longer_side, rows, shorter_side
from foldwise.tools.vision.fitting.detections import Detection
from foldwise.tools.vision.fitting.effort import Effort
from foldwise.tools.vision.fitting.nets import misfit_of
from foldwise.tools.vision.fitting.parameters import DETECTIONS
from foldwise.tools.vision.fitting.part_parameters import DICE, PARTS
from foldwise.tools.vision.fitting.views import read_rounded
from foldwise.tools.vision.page import masks

_CUBE = Reading(solid="cube", patches=[])


@dataclass(frozen=True)
class Cubes:
    views: list[Detection]
    """In reading order."""
    figures: list[Figure]
    """The same, as they were read."""
    others: list[Detection]

    @property
    def peers(self) -> list[Detection]:
        return _peers(self.others, self.views)


def _peers(others: list[Detection], views: Iterable[Detection]) -> list[Detection]:
    """Those that are large enough to be one of the views."""
    least = PARTS.peer * min(view.blob.area for view in views)
    return [other for other in others if other.blob.area > least]


def _corner_views(detection: Detection) -> list[Reading]:
    if detection.blob.solidity < DICE.solidity or detection.is_box:
        return []
    views = [view for view in detection.views(_CUBE) if len(view.patches) == 3]
    if misfit_of(views) > DETECTIONS.clear:
        views = sorted(views + read_rounded(detection.tracing, _CUBE), key=lambda view: view.misfit)
    return [view for view in views if view.misfit < DICE.misfit]


def cubes_on(page: Page, patient: bool) -> Cubes | None:
    """None unless the largest figure is a cube. If it is not at first sight, only the `patient` search again."""
    best: tuple[tuple[int, float], Cubes] | None = None
    effort = Effort(page)
    for _, found in islice(effort.searches(PARTS.most_figures), DICE.searches):
        if not found or not (largest := _corner_views(found[0])):
            if best or patient:
                continue
            return None
        if (cubes := _cubes_among(found, largest[0], effort)) is None:
            break
        effort.has_scene, misfit = True, max(figure.readings[0].misfit for figure in cubes.figures)
        if best is None or (-len(cubes.views), misfit) < best[0]:
            best = (-len(cubes.views), misfit), cubes
        if misfit < PARTS.good and all(peer.is_box for peer in cubes.peers):
            break
    return best[1] if best else None


def _cubes_among(found: list[Detection], largest: Reading, effort: Effort) -> Cubes | None:
    """They come largest first. None, as soon as the other drawings show that these are cubes by chance."""
    read, others = {found[0]: largest}, []
    for each in found[1:]:
        if each.blob.area > DICE.least * found[0].blob.area and (seen := _corner_views(each)):
            read[each] = seen[0]
            continue
        others.append(each)
        if effort.are_chance_cubes({cube: view.misfit for cube, view in read.items()}, _peers(others, read)):
            return None
    views = sum(rows(read, lambda each: each.blob.box), [])
    return Cubes(views, [view.figure([read[view]]) for view in views], others)


def blots_on(page: Page, search: Search) -> tuple[list[np.ndarray], int]:
    """The outline of each piece of ink, even in a frame, and how many times smaller than the page they are traced."""
    mask = page.ink(search).mask
    return masks.outer_outlines(mask), round(page.box[2] / mask.shape[1])


def flats_on(page: Page, cubes: Sequence[Figure] = ()) -> list[list[Figure]]:
    """Row by row: symbols that stand alone or in a square, which the search for figures would take for a frame."""
    outlines, shrink = blots_on(page, Search())
    blots = {_box(outline, shrink): _is_square(outline) for outline in outlines}
    boxes = [box for box in blots if not any(gap(box, cube.box) == 0 for cube in cubes)]
    boxes = sorted(boxes, key=longer_side, reverse=True)[: DICE.most_blots]
    size = max((longer_side(cube.box) for cube in cubes), default=min(page.box[2:]))
    boxes = [box for box in boxes if shorter_side(box) > DICE.slender * longer_side(box)]
    squares = [box for box in boxes if blots[box]]
    boxes = [box for box in boxes if not any(_frames(box, square, boxes) for square in squares)]
    outer = [box for box in boxes if not any(_holds(other, box) for other in boxes)]
    kept = [box for box in outer if longer_side(box) > DICE.least_flat * size and not any(_words(box, outer))]
    kept = [box for box in kept if longer_side(box) > DICE.like_flats * max(map(longer_side, kept))]
    is_framed = all(blots[box] for box in kept)
    return [[_flat(page, box, is_framed) for box in row] for row in rows(kept, lambda box: box)]


def _box(outline: np.ndarray, shrink: int) -> Box:
    x, y, width, height = (shrink * each for each in cv2.boundingRect(outline))
    return x, y, x + width, y + height


def _is_square(outline: np.ndarray) -> bool:
    return cv2.contourArea(outline) > DICE.square * max(cv2.boundingRect(outline)[2:]) ** 2


def _holds(outer: Box, inner: Box) -> bool:
    return outer != inner and all(outer[k] <= inner[k] and inner[k + 2] <= outer[k + 2] for k in (0, 1))


def _frames(box: Box, square: Box, blots: list[Box]) -> bool:
    """A square is the face itself, and no symbol, if it is large or has a symbol of its own."""
    if not _holds(box, square):
        return False
    return longer_side(square) > DICE.framed * longer_side(box) or any(_holds(square, blot) for blot in blots)


def _words(box: Box, boxes: list[Box]) -> Iterator[Box]:
    """Its neighbours in a line of text."""
    for other in boxes:
        apart = gap(box, other)
        is_alike = other != box and longer_side(other) > DICE.like_flats * longer_side(box)
        if is_alike and not apart.imag and apart.real < DICE.letter_gap * longer_side(box):
            yield other


def _flat(page: Page, box: Box, is_framed: bool) -> Figure:
    left, top, right, bottom = box
    half = (
        complex(right - left - 2, bottom - top - 2) / 2 if is_framed else DICE.around * longer_side(box) * (1 + 1j) / 2
    )
    middle = complex(left + right - 1, top + bottom - 1) / 2
    corners = middle + np.array([-half.conjugate(), half, half.conjugate(), -half])
    patch = Patch(face=0, corners=[(corner.real, corner.imag) for corner in corners.tolist()])
    reading = Reading(solid="cube", patches=[patch], pen=DICE.flat_pen * longer_side(box) * is_framed)
    return Figure(picture=page.picture, box=box, readings=[reading])
