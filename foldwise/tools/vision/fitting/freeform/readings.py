"""What a figure can be read as, when its solid is not known beforehand."""

import numpy as np
from propcache import cached_property

from foldwise.schema.reason import Reason
from foldwise.schema.scene import CURVED, POLYHEDRON, Patch, Reading
from foldwise.tools.geometry import polygons
from foldwise.tools.geometry.catalogue import solid_of
from foldwise.tools.geometry.closing import failure
from foldwise.tools.geometry.mesh import Solid
from foldwise.tools.geometry.shapes import is_chiral
from foldwise.tools.vision.fitting.detections import Detection
from foldwise.tools.vision.fitting.freeform.attempts import Attempt
from foldwise.tools.vision.fitting.freeform.cells import Cells
from foldwise.tools.vision.fitting.freeform.drawing import Drawing
from foldwise.tools.vision.fitting.freeform.linework import Linework
from foldwise.tools.vision.fitting.freeform.parameters import CELLS, ROLLS, SHEETS, SIGHTS, WORK
from foldwise.tools.vision.fitting.freeform.rolls import read_roll
from foldwise.tools.vision.fitting.freeform.sheets import Closure, SheetSearch
from foldwise.tools.vision.fitting.freeform.sights import Sight, sights
from foldwise.tools.vision.fitting.freeform.unlikeness import unlikeness
from foldwise.tools.vision.fitting.parameters import DETECTIONS
from foldwise.tools.vision.fitting.tracing import Tracing


class FreeFigure:
    def __init__(self, detection: Detection) -> None:
        self.detection = detection

    @cached_property
    def cells(self) -> Cells:
        tracing = Tracing(self.detection.picture.pixels, self.detection.blob, CELLS.net_size)
        return Cells(Linework(tracing, join_dashes=True), "bold")

    @cached_property
    def _roll(self) -> Reading | None:
        detection = self.detection
        is_patch = detection.corner_count > DETECTIONS.most_corners or (
            detection.is_ragged and not detection.is_on_paper
        )
        return None if is_patch else read_roll(self.cells)

    @cached_property
    def _attempt(self) -> Attempt:
        return Attempt(self.cells)

    @cached_property
    def _search(self) -> SheetSearch:
        return self._attempt.finished()

    @cached_property
    def _closures(self) -> list[Closure]:
        return [] if self.detection.is_ragged else self._search.found[: SHEETS.most_readings]

    @cached_property
    def nets(self) -> list[Reading]:
        """Each way in which it closes, best first."""
        if self._roll:
            return [] if self._roll.flaw else [self._roll]
        return sorted(map(self._as_net, self._closures), key=lambda net: round(net.misfit, 1))

    @cached_property
    def _is_searched(self) -> bool:
        return not self.detection.is_ragged and not self._roll

    def advance(self) -> None:
        """One small step toward its `nets`, so that the figures of a page can take turns."""
        if self._is_searched:
            self._attempt.advance()

    @property
    def has_closed(self) -> bool:
        """So far."""
        return self._attempt.has_closed if self._is_searched else bool(self.nets)

    @property
    def promise(self) -> float:
        return self._attempt.promise if self._is_searched else np.inf

    @property
    def work(self) -> float:
        return self._attempt.work if self._is_searched else WORK.cut * ("cells" in vars(self))

    @cached_property
    def has_usual_cells(self) -> bool:
        """Not as many as a chart, nor one that is most of it, as no face of a solid is; and mostly polygons."""
        cells = self.cells.outer
        if not 0 < len(cells) <= SHEETS.most_cells:
            return False
        whole, polygonal = sum(cell.area for cell in cells), sum(c.area for c in cells if c.polygon is not None)
        is_even = max(cell.area for cell in cells) < SHEETS.largest_cell * whole
        return is_even and polygonal > SHEETS.polygonal * whole and self._attempt.amiss < SHEETS.most_amiss

    @property
    def is_hopeless(self) -> bool:
        """Whether its cells are unlike any net's. They are cut from its lines, so another outline gives the same."""
        return self._is_searched and not self.has_closed and not self.has_usual_cells

    @property
    def is_plain(self) -> bool:
        """Whether it is a net in which every line is an edge."""
        if self._roll:
            return _is_blank(self.cells, len(self.cells.outer))
        faces = self._closures[0].faces if self._closures else []
        return len(faces) >= len(self.cells.all) and all(face.parts == 1 for face in faces)

    def _as_net(self, closure: Closure) -> Reading:
        solid, sheet = closure.folding.solid, closure.sheet
        mesh = Solid((solid.vertices / np.mean(list(sheet.length.values()))).round(4), solid.faces).mesh
        misfit = closure.folding.strain / SHEETS.strain + SHEETS.guessed * closure.price
        tracing, joins = self._search.cells.tracing, closure.joins
        pieces = [*enumerate(sheet.faces), *((closure.faces.index(join.face), join.elsewhere) for join in joins)]
        paper = tracing.to_picture(tracing.outline) if joins else []
        return tracing.reading(pieces, misfit, solid=POLYHEDRON, mesh=mesh, sheet=paper)

    @cached_property
    def open_sheet(self) -> list[Reading]:
        """For a figure that does not close: where it fails. Nothing unless its cells are plainly its faces."""
        if self._roll:
            return [self._roll] if self._roll.flaw else []
        search = self._search
        sheet, faces = search.sheet(search.start)
        if self.nets or len(faces) < max(len(search.start), 2) or any(sheet.pieces):
            return []
        tones = [face.tone for face in faces]
        is_clear = all(face.parts == 1 for face in faces) and np.ptp(tones) < SHEETS.other_tone < min(tones) / 4
        flaw = failure(sheet)
        # Sides that pair up, and then strain, may only have been drawn loosely.
        is_untried = search.is_cut_short or sheet.rings > SHEETS.most_rings
        misfit = SHEETS.open_misfit[not is_clear or is_untried or flaw.code == "face_would_bend"]
        return [search.cells.tracing.reading([], misfit, solid=POLYHEDRON, flaw=flaw)]

    @cached_property
    def _drawing(self) -> Drawing:
        tracing = Tracing(self.detection.picture.pixels, self.detection.blob, CELLS.view_size)
        return Drawing(Linework(tracing, join_dashes=False))

    def views(self, figure: "FreeFigure", inside: bool) -> list[Reading]:
        """As each solid that this other figure folds into, best first. One that cannot be that solid has a flaw."""
        found = []
        for net in figure.nets:
            if net.solid in CURVED:
                return [self._as_curved(net, figure.is_plain)]
            solid = solid_of(net).mirrored if inside else solid_of(net)
            seen = sights(self._drawing, solid, figure.is_plain)
            views = [view for sight in seen if (view := self._as_view(sight)).patches]
            found += views[: 1 if figure.nets[1:] else None] or [self._unlike(solid, SIGHTS.hopeless, figure.is_plain)]
        return sorted(found, key=lambda view: view.misfit)

    def _as_curved(self, net: Reading, is_plain: bool) -> Reading:
        """Its shape alone."""
        seen = sights(self._drawing, solid_of(net), is_plain=False, is_curved=True)
        misfit = min((sight.misfit + ROLLS.bent * sight.bent for sight in seen), default=SIGHTS.hopeless)
        unmatched = not (is_plain and _is_blank(self._drawing.cells, 3))
        return self._drawing.tracing.reading([], misfit, solid=net.solid, mesh=net.mesh, unmatched=unmatched)

    def _as_view(self, sight: Sight) -> Reading:
        tracing, solid, patches = self._drawing.tracing, sight.model.solid, []
        outlines = [sight.corners[list(face)] for face in solid.faces]
        for face in np.argsort(-sight.model.areas(sight.corners)).tolist():
            covers = [outlines[other] for other in sight.model.in_front_of(face, sight.corners)]
            if _room(outlines[face], covers) > self._drawing.cells.pen + SIGHTS.sliver:
                corners, *hiding = map(tracing.to_picture, (outlines[face], *covers))
                patches.append(Patch(face=face, corners=corners, behind=hiding))
        view = tracing.reading([], sight.misfit, solid=POLYHEDRON, mesh=solid.mesh)
        return view.model_copy(update={"patches": patches[: SIGHTS.most_patches]})

    def as_unlike(self, view: Reading, is_plain: bool) -> Reading:
        """A view whose lines are not those of its solid, with the reason for that."""
        if view.solid in CURVED:
            return view.model_copy(update={"flaw": Reason("not_that_solid", solid=view.solid)})
        return view if view.flaw else self._unlike(solid_of(view), view.misfit, is_plain)

    def _unlike(self, solid: Solid, misfit: float, is_plain: bool) -> Reading:
        flaw = unlikeness(self._drawing.cells, solid) if is_plain else None
        mirrored = sights(self._drawing, solid.mirrored, is_plain) if not flaw and is_chiral(solid) else []
        if mirrored and mirrored[0].misfit + mirrored[0].bent < SIGHTS.mirror_image:
            # Someone may have folded the other way, so it is the likeliest of those that do not fit.
            flaw, misfit = Reason("mirror_image"), min(misfit, SIGHTS.unlike)
        flaw = flaw or Reason("other_edges")
        return Reading(solid=POLYHEDRON, mesh=solid.mesh, patches=[], misfit=round(misfit, 3), flaw=flaw)


def _is_blank(cells: Cells, most: int) -> bool:
    """Whether it has no more cells than this, all of one tone."""
    tones = [cell.tone for cell in cells.all]
    return 0 < len(tones) <= most and np.ptp(tones) < SHEETS.other_tone and cells.linework.fine is None


def _room(outline: np.ndarray, covers: list[np.ndarray]) -> float:
    """About how wide the part of a face is that shows."""
    shown = max(1 - sum(polygons.overlap(outline, cover) for cover in covers), 0)
    length = abs(outline[:, None] - outline).max()
    return float(shown * polygons.area(outline) / (length + 1e-9) * (1.5 if len(outline) == 3 else 1))
