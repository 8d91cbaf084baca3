"""A drawn stack as cells: what shows, what is hidden, and how far to trust that."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

import cv2
import numpy as np
from propcache import cached_property

from foldwise.schema.scene import Figure
from foldwise.tools.geometry.projections import Side
from foldwise.tools.geometry.stack_sight import FACES, corners_in_view, hidden_cells
from foldwise.tools.geometry.stacks import Cell, Stack, array_of, at_origin, stack_of
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.stacks.arrows import Arrow
from foldwise.tools.vision.fitting.stacks.growth import Fit, eased, grown, refitted, regrown
from foldwise.tools.vision.fitting.stacks.lattice import lattice_of
from foldwise.tools.vision.fitting.stacks.linework import Linework, Slopes, look_up
from foldwise.tools.vision.fitting.stacks.overlay import Evidence, depth_inside
from foldwise.tools.vision.fitting.stacks.parameters import FIT, LINES, PROOF, SLIVERS
from foldwise.tools.vision.fitting.stacks.proof import Proof, prove
from foldwise.tools.vision.fitting.stacks.rivals import filled, fits, glimpses, rivals
from foldwise.tools.vision.fitting.stacks.seeds import seeds
from foldwise.tools.vision.fitting.stacks.slivers import CloseLook
from foldwise.tools.vision.page.paper import is_patterned

_SMALLEST = 12
"""Pixels; one cube needs this many."""
_MARGIN = 4
"""Pixels of paper that are kept around the ink."""


@dataclass(frozen=True, eq=False)
class Sight:
    """One way to place the cubes that show. A cell that is neither seen nor hidden is known to be empty."""

    seen: Stack
    axes: np.ndarray
    unmarked: Stack = frozenset()
    """Cells in which a cube would add no line."""
    is_closer: bool = False
    """Whether it accounts for a sliver that the lines alone do not."""

    @cached_property
    def hidden(self) -> Stack:
        """The cells, up to two beyond its box, in which a cube would not be noticed."""
        return self._covered | self.unmarked

    @property
    def glimpsed(self) -> Stack:
        """Those in which it would fill a gap between the lines of others."""
        return self.unmarked - self._covered

    @cached_property
    def _covered(self) -> Stack:
        return hidden_cells(self.seen, self.axes, PROOF.unnoticed)


class StackReading:
    """Cells are as in `geometry.stacks`. In a drawing that is freely turned, up is the most upright axis."""

    def __init__(self, fit: Fit, proof: Proof, corner: complex) -> None:
        fit, self._gapped = filled(fit)
        self._lattice = lattice_of(fit, _facing(fit.camera.axes, 0), True) if proof.misfit < 1 else None
        self._fit, self._corner = fit, corner
        if self._lattice and not self._lattice.allows(fit.cubes) and (standing := self._standing()):
            self._fit = fit = refitted(replace(fit, cubes=standing[0]))
        lines = fit.ink.lines
        self.misfit = proof.misfit
        """From 1 on, a line is missing or left over, so the cubes may be misread."""
        self.marks = proof.marks
        """How many letters or signs lie on its faces."""
        self._frame, self.front_shown, self.other_front = _frame(fit, proof)
        """`front_shown` is `arrow`, `square` (it is drawn head on) or empty. Then the front may also be the other
        side in view, which `other_front` quarter turns bring forward."""
        self._low = (array_of(fit.cubes) @ self._frame.T).min(axis=0)
        self.axes = self._frame @ fit.camera.axes / lines.zoom
        """Where a step along x, y and z leads, in pixels."""
        self.seen = self._placed(fit.cubes)
        self.arrow_from = _arrow_from(proof, self.axes)
        """The side that its one arrow comes from."""
        ends = [self._in_picture(np.array([each.tail, each.tip])).tolist() for each in proof.arrows]
        arrows = (Arrow(*each) for k, each in enumerate(ends) if _aim(Arrow(*each), self.axes, is_first=k == 0))
        self.arrow = next(arrows, None) if self.arrow_from else None
        """That arrow, in the picture."""

    @property
    def exact(self) -> bool:
        return self.misfit < 1

    @cached_property
    def sights(self) -> list[Sight]:
        """The first holds `seen`. There are more where the drawing leaves a cube's depth, or a sliver, open."""
        found = {at_origin(self._fit.cubes): self._fit.cubes}
        lattice = self._lattice if self._lattice and self._lattice.allows(self._fit.cubes) else None
        for cubes in (*rivals(self._fit, self._frame), *self._gapped, *self._standing()):
            if not lattice or lattice.allows(cubes):
                found.setdefault(at_origin(cubes), cubes)
        looks = [self._look(cubes) for cubes in islice(found.values(), SLIVERS.most_sights * self.exact)]
        closer = [look.closer() for look in looks]
        # A lattice has already tried the cubes that would cover half a face.
        for cubes in chain(*closer, *(look.alike() for look in looks if not lattice)):
            found.setdefault(at_origin(cubes), cubes)
        unmarked = {each: glimpses(self._fit, each, in_front=not lattice) for each in found.values()}
        return [
            Sight(self._placed(each), self.axes, self._placed(cells), any(each in own[:1] for own in closer))
            for each, cells in unmarked.items()
        ]

    def _look(self, cubes: Stack) -> CloseLook:
        fit = self._fit if cubes == self._fit.cubes else refitted(replace(self._fit, cubes=cubes))
        return CloseLook(fit, self._frame)

    def _standing(self) -> list[Stack]:
        """Those of the lattice that also fit the ink, which may be a little off isometric."""
        others = [each for each in self._lattice.stacks if each != self._fit.cubes] if self._lattice else []
        return [cubes for cubes in others if fits(self._fit, cubes, self._fit.score() - FIT.tie)]

    @property
    def box(self) -> tuple[int, int, int, int]:
        """Of the cubes alone, in the picture."""
        points = self.project(array_of(self.seen)[:, None] + corners_in_view(self.axes))
        return int(points.real.min()), int(points.imag.min()), int(points.real.max()) + 2, int(points.imag.max()) + 2

    def project(self, corners: np.ndarray) -> np.ndarray:
        """Where points (..., 3) of the lattice lie in the picture. Cell c spans c to c + 1."""
        return self._in_picture(self._fit.camera((corners + self._low - 0.5) @ self._frame + 0.5))

    @cached_property
    def colours(self) -> dict[Cell, dict[int, tuple[int, int, int]]]:
        """For each seen cube, the colour of each face that shows enough, by the axis that the face lies across."""
        overlay, _ = self._fit.overlay()
        shares = np.array([(u, v) for u in (0.2, 0.4, 0.6, 0.8) for v in (0.2, 0.4, 0.6, 0.8)])
        found: dict[Cell, dict[int, tuple[int, int, int]]] = {}
        for cell, corners, rank in zip(overlay.cells, overlay.corners, overlay.rank, strict=True):
            faces = found[next(iter(self._placed(stack_of([cell.tolist()]))))] = {}
            for axis, (first, second, _, last) in enumerate(corners[FACES]):
                spots = first + shares @ (second - first, last - first)
                clear = (depth_inside(overlay.corners[overlay.rank > rank], spots) < -overlay.ink.slack).all(axis=0)
                if clear.sum() > 1:
                    red, green, blue = np.median(look_up(overlay.ink.lines.pixels, spots[clear]), axis=0).tolist()
                    faces[int(abs(self._frame[:, axis]).argmax())] = int(red), int(green), int(blue)
        return found

    def _placed(self, cubes: Stack) -> Stack:
        return stack_of(array_of(cubes) @ self._frame.T - self._low)

    def _in_picture(self, points: np.ndarray) -> np.ndarray:
        return self._fit.ink.lines.in_figure(points) + self._corner


def stack_in(figure: Figure) -> StackReading | None:
    """Its one stack, in the pixels of the whole picture and kept with it, or None if it shows no cubes."""
    picture, key = store.get(figure.picture), (StackReading, figure.box)
    if key not in picture.memo:
        left, top, right, bottom = (max(0, edge) for edge in figure.box)
        x, y, width, height = inked = _inked(pixels := picture.pixels[top:bottom, left:right])
        # Boxes that differ only in their margins hold one stack.
        if (ink := (_read, left + x, top + y, width, height)) not in picture.memo:
            picture.memo[ink] = _read(pixels, inked, complex(left, top))
        picture.memo[key] = picture.memo[ink]
    return picture.memo[key]


def _read(pixels: np.ndarray, inked: tuple[int, int, int, int], corner: complex) -> StackReading | None:
    left, top, width, height = inked
    left, top, width, height = max(left - _MARGIN, 0), max(top - _MARGIN, 0), width + 2 * _MARGIN, height + 2 * _MARGIN
    if min(width, height) < _SMALLEST or (inked == (0, 0, *pixels.shape[1::-1]) and is_patterned(pixels)):
        return None
    corner += complex(left, top)
    slopes = Slopes(pixels[top : top + height, left : left + width])
    tried: list[tuple[Fit, Proof]] = []
    (usual, bold, pale), lengths = LINES.bars, list[int]()
    # A grid's faint lines could pass for the far edges of cubes.
    for bar in ((bold, usual, pale) if slopes.has_faint_lines() else LINES.bars) if slopes.strong else ():
        lines = slopes.traced(bar)
        if not tried or all(abs(len(lines.points) - each) > LINES.retraced * each for each in lengths):
            tried += _fits(lines, tried)
        lengths.append(len(lines.points))
        if tried and tried[-1][1].misfit < 1 and bar == bold:
            tried = [_with_faint_lines(*tried[-1], slopes.traced(usual))]
            break
        if (not tried and bar == usual) or (tried and tried[-1][1].misfit < 1 and not tried[-1][1].ruled):
            break
    if not tried:
        return None
    fit, proof = min(tried, key=lambda each: (each[1].misfit >= 1, each[1].ruled, _fault(each[1])))
    return StackReading(fit, proof, corner) if proof.faulty < PROOF.hopeless else None


def _with_faint_lines(fit: Fit, proof: Proof, lines: Linework) -> tuple[Fit, Proof]:
    """What is faint may be a floor grid, more cubes, or else a watermark or noise."""
    whole = replace(fit, ink=Evidence(lines, fit.camera.axes))
    if _proved(whole)[1].misfit < 1:
        return fit, proof
    fuller = _proved(regrown(whole))
    return fuller if fuller[1].misfit < 1 else (fit, replace(proof, misfit=max(proof.misfit, PROOF.partial)))


def _fault(proof: Proof) -> float:
    return proof.misfit if proof.misfit < 1 else proof.faulty


def _in_vain(tried: list[tuple[Fit, Proof]]) -> int:
    """The work of the fits that failed, by the square of their cubes. A near miss shows that there is a stack."""
    failed = (fit for fit, proof in tried if proof.misfit >= 1 and proof.faulty >= PROOF.nearly)
    return sum(FIT.patience * fit.has_crept + len(fit.cubes) ** 2 for fit in failed)


def _may_guess(tried: list[tuple[Fit, Proof]]) -> bool:
    """Not after a guess that explained little. Another would only draw the same face out further."""
    return not any(fit.is_guessed and proof.misfit >= 1 and fit.leaves_much for fit, proof in tried)


def _fits(lines: Linework, tried: list[tuple[Fit, Proof]]) -> list[tuple[Fit, Proof]]:
    """From each seed, up to the first that is exact, or until too much has been spent in vain."""
    found: list[tuple[Fit, Proof]] = []
    spent = _in_vain(tried)
    for seed in seeds(lines, _may_guess(tried)):
        if spent + _in_vain(found) > FIT.patience or not _may_guess(found):
            break
        fit, proof = _proved(grown(seed, Evidence(lines, seed.axes)))
        found.append((fit, proof))
        if proof.misfit >= 1 and proof.faulty < PROOF.promising and spent + _in_vain(found) <= FIT.patience:
            found += islice((each for each in map(_proved, _mended(fit)) if each[1].misfit < 1), 1)
        if found[-1][1].misfit < 1 or proof.faulty < PROOF.nearly:
            break
    return found


def _mended(fit: Fit) -> Iterator[Fit]:
    """A cube may have been put at the wrong depth, where it hides the wrong lines; or the drawing is out of true."""
    if (lattice := lattice_of(fit, _facing(fit.camera.axes, 0), False)) and lattice.stacks:
        yield refitted(refitted(replace(fit, cubes=lattice.stacks[0])))
    yield eased(fit)


def _proved(fit: Fit) -> tuple[Fit, Proof]:
    return fit, prove(fit, _facing(fit.camera.axes, 0))


def _facing(axes: np.ndarray, side: int) -> np.ndarray:
    """The rotation from the viewer's frame to the stack's, if the first or second upright face is the front."""
    upright = int((abs(axes.imag) / abs(axes)).argmax())
    up = np.eye(3, dtype=int)[upright] * (1 if axes[upright].imag < 0 else -1)
    back = -np.eye(3, dtype=int)[(upright + 1 + side) % 3]
    return np.array([np.cross(back, up), back, up])


def _frame(fit: Fit, proof: Proof) -> tuple[np.ndarray, str, int]:
    frames = [_facing(fit.camera.axes, side) for side in (0, 1)]
    axes = [frame @ fit.camera.axes for frame in frames]
    slants = [abs(np.angle(each[0])) for each in axes]
    side = int(np.argmin(slants))
    aimed = [k for k in (side, 1 - side) if _arrow_from(proof, axes[k]) == "front"]
    if slants[side] < PROOF.square and aimed[:1] != [1 - side]:
        return frames[side], "arrow" if aimed else "square", 0
    # An arrow at the side of a square face may name the front, or only that side.
    if len(aimed) == 1 and slants[side] >= PROOF.square:
        return frames[aimed[0]], "arrow", 0
    side = 0 if abs(slants[0] - slants[1]) < PROOF.square else side
    return frames[side], "", 1 if (frames[1 - side] @ frames[side].T)[1, 0] > 0 else 3


def _arrow_from(proof: Proof, axes: np.ndarray) -> Side | None:
    """None if there are arrows from several sides: which of them is the front, only their words say."""
    sides = {_aim(arrow, axes, is_first=k == 0) for k, arrow in enumerate(proof.arrows)} - {None}
    return sides.pop() if len(sides) == 1 else None


def _aim(arrow: Arrow, axes: np.ndarray, is_first: bool) -> Side | None:
    right, back, up = axes
    ways: dict[Side, complex] = {"front": back, "left": right, "right": -right, "top": -up}
    off = {side: abs(np.angle((arrow.tip - arrow.tail) / way)) for side, way in ways.items()}
    nearest = min(off, key=off.__getitem__)
    if off[nearest] < PROOF.aimed:
        return nearest
    # Before a square face it is often drawn steeper than the depth.
    return "front" if is_first and abs(np.angle(right)) < PROOF.square and off["front"] < 3.5 * PROOF.aimed else None


def _inked(pixels: np.ndarray) -> tuple[int, int, int, int]:
    """Left, top, width and height of all that is not margin."""
    if min(pixels.shape[:2]) < _SMALLEST:
        return 0, 0, 0, 0
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    left, top, width, height = cv2.boundingRect(cv2.inRange(cv2.absdiff(grey, np.full_like(grey, grey[0, 0])), 16, 255))
    return left, top, width, height
