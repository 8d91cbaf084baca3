"""The one figure that a question is about: the net of a closed solid, however rough, or a view of a common solid."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import cv2
import networkx as nx
import numpy as np

from foldwise.schema.page import Page, Search
from foldwise.schema.reason import Reason
from foldwise.schema.scene import CURVED, POLYHEDRON, Figure, Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.boxes import place_on
from foldwise.tools.geometry.catalogue import KINDS, make_solid, prism, pyramid, ring
from foldwise.tools.geometry.closing import foldings
from foldwise.tools.geometry.folding import roll
from foldwise.tools.geometry.gluing import Sheet, hinge_choices
from foldwise.tools.geometry.mesh import Solid, across
from foldwise.tools.geometry.naming import roughness
from foldwise.tools.vision.fitting.detections import Detection
from foldwise.tools.vision.fitting.effort import Effort
from foldwise.tools.vision.fitting.freeform.parameters import SHEETS
from foldwise.tools.vision.fitting.freeform.readings import FreeFigure
from foldwise.tools.vision.fitting.freeform.sheets import SheetSearch
from foldwise.tools.vision.fitting.nets import misfit_of
from foldwise.tools.vision.fitting.outline_parameters import SOLE
from foldwise.tools.vision.fitting.part_parameters import PARTS
from foldwise.tools.vision.page import masks

_VIEWED = tuple(kind for kind in KINDS if kind not in ("cube", "tetrahedron", "right_triangular_prism"))
"""One kind for each way in which faces meet."""


@dataclass(frozen=True)
class Sole:
    figure: Figure
    """Each of its readings is a solid that it may stand for."""
    doubt: Reason | None
    beside: list[Figure]
    """Another drawing on the page, such as a sketch of the folded solid."""


def has_options(page: Page) -> bool:
    """Whether the page has too many large figures for a question about one. It is quick."""
    areas = [blob.area for blob in page.figures(Search())]
    return sum(area > PARTS.small_solid * max(areas) for area in areas) > SOLE.most_figures + 1


def stands_alone(page: Page) -> bool:
    """Whether all other ink is as low as lettering, beside the largest figure."""
    largest = max(page.figures(Search()), key=lambda blob: blob.area, default=None)
    if largest is None:
        return False
    others = page.leftovers([largest.box])
    others = others[(others[:, :2] > largest.box[:2]).any(axis=1) | (others[:, 2:] < largest.box[2:]).any(axis=1)]
    return not ((others[:, 2:] - others[:, :2]).min(axis=1) > SOLE.lettering * max(largest.size)).any()


def sole_net(page: Page) -> Sole | None:
    """The first sure reading, or else the first of any kind."""
    first = None
    for tried, sole in enumerate(_nets_on(page)):
        if not sole.doubt:
            return sole
        first = first or sole
        if tried == SOLE.most_doubted:
            break
    return first


def _nets_on(page: Page) -> Iterator[Sole]:
    effort = Effort(page, of_one_net=True)
    for tried, (_, found) in enumerate(effort.searches(SOLE.most_figures + 2)):
        large = [each for each in found if each.blob.area > PARTS.small_solid * found[0].blob.area]
        for detection in sorted(large[: SOLE.most_figures], key=lambda each: each.blob.solidity):
            if (
                detection.blob.area < PARTS.peer * large[0].blob.area
                or effort.is_scenery(detection)
                or detection.is_box
            ):
                continue
            nets, doubt = _closed(detection, effort, is_first=not tried)
            if nets:
                beside = [other.figure([]) for other in large if other is not detection]
                figure = detection.figure(nets)
                if detection.is_block and not detection.is_on_paper:  # A dark picture could hide a tetrahedron's folds.
                    doubt = Reason("outline_rough")
                yield Sole(figure, doubt or _lost_ink(page, [figure, *beside]), beside)
                break


def _closed(detection: Detection, effort: Effort, is_first: bool) -> tuple[list[Reading], Reason | None]:
    """Only the first search is worth the slow folding. Later ones join labels on, which then pass for flaps."""
    catalogued = [] if effort.passes_over(detection) else detection.nets
    known = [net for net in catalogued if not net.flaw and (is_first or not net.sheet)][:1]
    if misfit_of(known) < PARTS.even_cube:
        return known, None
    free = effort.free(detection)
    if not detection.is_ragged and effort.begins(free) and (plain := _by_its_faces(free)):
        return [plain], Reason("outline_rough") if plain.misfit >= 1 else None
    if misfit_of(known) < PARTS.good:
        return known, None
    found = free.nets if is_first and not detection.convex and effort.closes_any([free]) else []
    if found and (found[0].solid in CURVED or len(found[0].patches) == len(free.cells.outer)):
        return found, None
    if known and detection.is_evident:
        is_sure = known[0].solid == "cube" and known[0].misfit < SOLE.faint_folds and not known[0].sheet
        return known, None if is_sure else Reason("outline_rough")
    return found, Reason("outline_guessed")


def _by_its_faces(free: FreeFigure) -> Reading | None:
    """Books draw nets that do not quite close. How the faces are joined still leaves one solid, and one way to fold."""
    search = SheetSearch(free.cells)
    sheet, faces = search.sheet(search.start)
    solid = _solid_with(sorted(map(len, sheet.faces)))
    if solid is None or len(faces) < len(search.start) or any(sheet.pieces):
        return None
    shapes = min(_rolled(sheet, solid), key=lambda shapes: roughness(solid.faces, shapes), default=None)
    if shapes is None:
        return None
    tracing = free.cells.tracing
    if closed := foldings(sheet, SHEETS.strain):
        exact = closed[0].solid
        mesh = Solid((exact.vertices / np.mean(list(sheet.length.values()))).round(4), exact.faces).mesh
        return tracing.reading(list(enumerate(sheet.faces)), 0, solid=POLYHEDRON, mesh=mesh)
    misfit = SOLE.rough_misfit if roughness(solid.faces, shapes) < SOLE.roughest else 1
    return tracing.reading(
        polygons.in_reading_order(list(enumerate(shapes))), misfit, solid=POLYHEDRON, mesh=solid.mesh
    )


def _solid_with(sizes: list[int]) -> Solid | None:
    """The prism, pyramid or octahedron whose faces have these numbers of corners."""
    count = len(sizes)
    if sizes == [3] * 8:
        return make_solid("octahedron")
    if count > 4 and sizes == sorted([4] * (count - 2) + [count - 2] * 2):
        kind = prism(ring(count - 2), (2,), (1.3,))
    elif count > 3 and sizes == [3] * (count - 1) + [count - 1]:
        kind = pyramid(count - 1)
    else:
        return None
    vertices = kind.vertices(np.array(kind.typical))
    return Solid((vertices - vertices.mean(axis=0)).round(4), kind.faces)


def _rolled(sheet: Sheet, solid: Solid) -> Iterator[list[np.ndarray]]:
    """Each face of the solid as it is drawn, wherever rolling it over the sheet uses every polygon once."""
    for hinges in islice(hinge_choices(sheet), SOLE.most_trees):
        net = nx.empty_graph(len(sheet.faces))
        net.add_edges_from((a[0], b[0], {"sides": dict((a, b))}) for a, b in hinges)
        for start in (side for side in across(solid.faces) if len(solid.faces[side[0]]) == len(sheet.faces[0])):
            shapes = {face: np.roll(sheet.faces[k], turn) for k, (face, turn) in roll(net, solid, start).items()}
            if all(len(shapes.get(f, ())) == len(face) for f, face in enumerate(solid.faces)):
                yield [shapes[f] for f in range(len(shapes))]
                break


def _lost_ink(page: Page, figures: list[Figure]) -> Reason | None:
    left, top, right, bottom = figures[0].box
    for box in page.leftovers([figure.box for figure in figures]):
        is_frame = (box[:2] <= (left, top)).all() and (box[2:] >= (right, bottom)).all()
        if min(box[2:] - box[:2]) > SOLE.lost_ink * max(right - left, bottom - top) and not is_frame:
            return left_over(page, tuple(box.tolist()))
    return None


def left_over(page: Page, box: tuple[int, int, int, int]) -> Reason:
    return Reason("outline_other_figure", place=place_on(page.box, box))


def sole_view(page: Page) -> Sole | None:
    """Its readings are the prisms, pyramids and octahedron that explain all its lines, dashed ones included."""
    _, found = next(Effort(page).searches(2), ([], []))
    if not found or not found[0].convex or any(each.blob.area > PARTS.view * found[0].blob.area for each in found[1:]):
        return None
    detection, views = found[0], []
    # A tight crop leaves no paper around a solid, but neither does a photograph around itself.
    may_be_cropped = not detection.is_block and detection.is_polygon and detection.corner_count <= SOLE.most_corners
    if detection.is_box or not (detection.is_on_paper or may_be_cropped) or detection.is_ragged:
        return None
    if detection.is_block and detection.corner_count > SOLE.most_corners:
        return None
    # A frame with bumps, or a patch of a photograph. Dots at its corners dent a solid too, but it has faces and slants.
    rooms = _rooms(detection)
    if detection.blob.solidity < SOLE.undented and detection.upright_share > SOLE.upright[bool(rooms)]:
        return None
    # A rectangle with no lines across it is a card or a sheet of paper.
    if not 2 * detection.is_block <= rooms <= SOLE.most_rooms:
        return None
    for kind in _VIEWED:
        seen = detection.views(Reading(solid=kind, shape=list(KINDS[kind].typical), patches=[]))
        views += [view for view in seen if view.misfit < SOLE.view_misfit and _explains(view, detection)][:1]
    if not views:
        return None
    views = [view for view in views if view.hidden_edges or view.misfit < misfit_of(views) + SOLE.view_rival]
    figure = detection.figure(sorted(views, key=lambda view: (not view.hidden_edges, view.misfit)))
    doubt = None if len(views) == 1 and _shows_enough(views[0]) else Reason("outline_back_unseen")
    return Sole(figure, doubt or _lost_ink(page, [figure]), [])


def _lines(detection: Detection, pen: float) -> np.ndarray:
    """A mask of them, as large as its box."""
    left, top, right, bottom = detection.blob.box
    grey = cv2.cvtColor(detection.picture.pixels[top:bottom, left:right], cv2.COLOR_RGB2GRAY)
    depth = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, masks.square(round(pen) + 2))
    body = masks.inside([(detection.blob.points - (left, top)).round().astype(np.int32)], grey)
    return masks.above(depth, int(depth.max()) // 3) & body


def _rooms(detection: Detection) -> int:
    outlines = masks.outlines(_lines(detection, detection.tracing.pen / detection.tracing.scale), cv2.RETR_LIST)
    return sum(cv2.contourArea(each, oriented=True) > SOLE.least_room * detection.blob.area for each in outlines)


def _explains(view: Reading, detection: Detection) -> bool:
    lines, (left, top, _, _) = _lines(detection, view.pen), detection.blob.box
    width = round(view.pen + 2 * SOLE.near_edge * np.sqrt(detection.blob.area)) + 1
    edges = [np.array(each) - (left, top) for each in (*(patch.corners for patch in view.patches), *view.hidden_edges)]
    rest = cv2.polylines(lines.copy(), [edge.round().astype(np.int32) for edge in edges], True, 0, width)
    return cv2.countNonZero(rest) <= SOLE.stray_ink * cv2.countNonZero(lines)


def _shows_enough(view: Reading) -> bool:
    """A prism's end and two walls say what its back is like. A pyramid's faces do not, nor do walls that taper."""
    if not view.solid.endswith(("prism", "cuboid")):
        return bool(view.hidden_edges)
    shapes = [polygons.to_complex(patch.corners) for patch in view.patches]
    sides = [abs(polygons.following(shape) - shape) for shape in shapes if len(shape) == 4]
    is_even = all(abs(np.log(each[:2] / each[2:])).max() < SHEETS.stretch for each in sides)
    has_end = view.solid == "cuboid" or len(sides) < len(shapes)
    return is_even and (bool(view.hidden_edges) or (has_end and len(shapes) > 2))
