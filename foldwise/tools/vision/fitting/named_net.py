"""The one net that a question about named faces shows, which may be an open box's, and what stands beside it."""

from dataclasses import dataclass

import cv2
import numpy as np

from foldwise.schema.page import Blob, Box, Page, Search
from foldwise.schema.reason import code_of
from foldwise.schema.scene import CURVED, Figure, Reading
from foldwise.tools.geometry import boxes, polygons
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.detections import Detection
from foldwise.tools.vision.fitting.dice import blots_on
from foldwise.tools.vision.fitting.effort import Effort
from foldwise.tools.vision.fitting.named_parameters import NAMED
from foldwise.tools.vision.fitting.part_parameters import PARTS
from foldwise.tools.vision.fitting.rectangles import read_rectangles
from foldwise.tools.vision.fitting.searching import SHADED
from foldwise.tools.vision.page.edges import runs_off
from foldwise.tools.vision.page.figures import covers, reading_order


@dataclass(frozen=True)
class NamedNet:
    figure: Figure
    small: list[Figure]
    """Figures of about a face's size, in reading order. They may be options."""
    large: list[Figure]


def named_net(page: Page, is_open: bool = False) -> NamedNet | None:
    """If it `is_open`, the slow search among closed solids comes last."""
    found = (is_open and _by_rectangles(page)) or _find(page, is_open)
    if found is None:
        return None
    outlines = [polygons.to_complex(patch.corners) for patch in found.readings[0].patches]
    small, large = _beside(outlines, page, Search())
    # A hard shadow passes for ink, and hides the options that it falls on in a figure of its own.
    face, known = max(abs(polygons.area(each)) for each in outlines), [found.box, *(blob.box for blob in small)]
    if any(blob.area > face and not any(_is_within(blob.box, box) for box in known) for blob in page.figures(Search())):
        small, large = max((small, large), _beside(outlines, page, SHADED), key=lambda each: len(each[0]))

    def figures(blobs: list[Blob]) -> list[Figure]:
        return [Figure(picture=page.picture, box=blob.box, paper=blob.paper) for blob in reading_order(blobs)]

    return NamedNet(found, figures(small), figures(large))


def _is_within(inner: Box, outer: Box) -> bool:
    left, top, right, bottom = boxes.around([inner, outer])
    return (right - left) * (bottom - top) < NAMED.joined * (outer[2] - outer[0]) * (outer[3] - outer[1])


def _beside(outlines: list[np.ndarray], page: Page, search: Search) -> tuple[list[Blob], list[Blob]]:
    """The small and the large figures beside a net's faces."""
    area = sum(abs(polygons.area(face)) for face in outlines)
    width = float(np.sqrt(area / len(outlines)))
    others = [
        blob for blob in page.figures(search) if not _lies_on(blob, outlines) and min(blob.size) > max(blob.size) / 3
    ]
    small = [blob for blob in others if NAMED.option[0] < max(blob.size) / width < NAMED.option[1]]
    small = [blob for blob in small if max(blob.size) > NAMED.options_alike * max(max(each.size) for each in small)]
    squares = [blob for blob in _squares(page, search, width) if not _lies_on(blob, outlines)]
    framed = {blob for blob in small if any(_frames(each, blob) for each in squares)}
    small = [blob for blob in small if not (blob.unruled and blob in framed)]  # Such a square is a board.
    large = [blob for blob in others if blob.area > NAMED.other * area]
    # Labels stand by the squares, and may be out of reach of the symbols in them.
    are_symbols = all(blob not in large and blob in framed for blob in small)
    return max((squares, small) if are_symbols else (small, squares), key=len), large


def _frames(square: Blob, blob: Blob) -> bool:
    return square.area > NAMED.squares_alike * blob.area and covers(square, blob.outline.mean())


def _squares(page: Page, search: Search, face: float) -> list[Blob]:
    """Those of one size, about a face's. The search for figures takes them for frames, and their dots for dirt."""
    (outlines, shrink), (red, green, blue) = blots_on(page, search), page.ink(Search()).paper[0, 0].tolist()
    found = []
    for outline in outlines:
        side, area = max(cv2.minAreaRect(outline)[1]), cv2.contourArea(outline)
        if NAMED.least_square < shrink * side / face < NAMED.option[1] and area > NAMED.square * side**2:
            found.append(Blob(shrink * polygons.anticlockwise(polygons.to_complex(outline)), (red, green, blue)))
    alike = ([each for each in found if 1 <= blob.area / each.area < NAMED.squares_alike] for blob in found)
    most = max(alike, key=len, default=[])
    # A thick line has two edges.
    return [
        blob for blob in most if not any(each.area > blob.area and covers(each, blob.outline.mean()) for each in most)
    ]


def is_view(page: Page, box: Box, net: Figure) -> bool:
    """Whether an option shows the folded solid, and not one face of it."""
    left, top, right, bottom = box
    blobs = [
        b
        for b in page.figures(Search())
        if left <= b.outline.real.mean() <= right and top <= b.outline.imag.mean() <= bottom
    ]
    if not blobs:
        return False
    detection = Detection(store.get(page.picture), max(blobs, key=lambda blob: blob.area))
    return detection.corner_count > 4 and not detection.is_flat and detection.view_misfit(net.readings) < PARTS.good


def _lies_on(blob: Blob, faces: list[np.ndarray]) -> bool:
    (left, top, right, bottom), box = blob.box, boxes.corners(blob.box)
    middles = np.array([face.mean() for face in faces])
    holds = (left < middles.real) & (middles.real < right) & (top < middles.imag) & (middles.imag < bottom)
    return bool(holds.any()) or any(
        polygons.overlap(face, box) > 0.5 or polygons.overlap(box, face) > 0.5 for face in faces
    )


def _find(page: Page, is_open: bool) -> Figure | None:
    """The quick ways first. Views of a solid, which are another kind's, are turned down at once."""
    effort, rough = Effort(page, of_one_net=True), list[Detection]()
    lidless = None  # It is kept back, since a later search may close a sixth face that is drawn in dots.
    for tried, (_, found) in enumerate(effort.searches(NAMED.most_figures)):
        large = [each for each in found if each.blob.area > PARTS.peer * found[0].blob.area]
        if not tried and len(large) > 1 and all(map(_may_be_view, large)):
            return None
        for detection in (each for each in effort.worth_fitting(large) if each not in rough):
            if not (net := _whole(detection, NAMED.neat)) or effort.is_chance(detection):
                rough.append(detection)
            elif is_open or not _lacks_a_face(net):
                return detection.figure([net])
            else:
                lidless = lidless or detection.figure([net])
        if not tried and not lidless and (figure := _by_rectangles(page)):
            if is_open or not _lacks_a_face(figure.readings[0]):
                return figure
            lidless = figure
    if lidless:
        return lidless
    for detection in sorted(rough, key=lambda each: each.nets[0].misfit if each.nets else np.inf)[:1]:
        net = _whole(detection, 1) if detection.is_evident and not effort.is_chance(detection) else None
        # The stubs of a net that the picture's edge cuts through fit some flat box, roughly.
        box = tuple(boxes.widened(detection.blob.box, NAMED.edge).tolist())
        if net and not runs_off(detection.picture.compact, box):
            return detection.figure([net])
    for detection in (each for each in rough[:1] if not each.convex):
        free = effort.free(detection)
        nets = free.nets if effort.closes_any([free]) else []
        if len(nets) == 1 and nets[0].solid not in CURVED and not nets[0].sheet:
            return detection.figure(nets)
    return None if rough else _by_rectangles(page)


def _lacks_a_face(net: Reading) -> bool:
    return net.solid in ("cube", "cuboid") and len(net.patches) < 6


def _may_be_view(detection: Detection) -> bool:
    """Of a net in broken lines, the first search sees only symbols and strips."""
    return detection.convex and not (detection.is_box or detection.is_block or detection.is_flat)


def _whole(detection: Detection, worst: float) -> Reading | None:
    """Its reading, if each face is in one piece and has a place of its own."""
    if not detection.nets or (net := detection.nets[0]).sheet or (detection.convex and not detection.is_evident):
        return None
    if code_of(net.flaw) == "wrong_square_count" and len(net.patches) == len(net.numbers) == 5:
        return net.model_copy(update={"flaw": None}) if net.misfit < NAMED.five else None
    return net if not net.flaw and net.misfit < worst else None


def _by_rectangles(page: Page) -> Figure | None:
    if (net := read_rectangles(page)) is None:
        return None
    corners = np.array([corner for patch in net.patches for corner in patch.corners])

    box = np.concatenate([corners.min(axis=0) - 1, corners.max(axis=0) + 2]).clip(0, page.box[2:] * 2)
    return Figure(picture=page.picture, box=box.astype(int).tolist(), readings=[net])
