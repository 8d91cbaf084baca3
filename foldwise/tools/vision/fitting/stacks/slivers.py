"""A close look at what lines are too coarse for: a cube that shows only as a sliver, or that was seen in one.

The stack is painted as the picture paints it, with a cube more or less, and the two are compared pixel by pixel.
"""

from collections.abc import Iterator

import cv2
import numpy as np
from propcache import cached_property

from foldwise.tools.geometry.polygons import to_pairs
from foldwise.tools.geometry.stack_sight import CORNERS, FACES, shown
from foldwise.tools.geometry.stacks import Stack, array_of, neighbours, stack_of, supports
from foldwise.tools.vision.fitting.stacks.growth import Fit
from foldwise.tools.vision.fitting.stacks.linework import look_up
from foldwise.tools.vision.fitting.stacks.overlay import depth_inside
from foldwise.tools.vision.fitting.stacks.parameters import FIT, SLIVERS
from foldwise.tools.vision.page import masks

_PAPER, _INK = 3, 4
"""What a pixel shows, if it is no face across one of the three axes."""


class CloseLook:
    """`up` turns the viewer's frame into one whose z is up."""

    def __init__(self, fit: Fit, up: np.ndarray) -> None:
        self._fit, self._up, self._pixels = fit, up, fit.ink.lines.pixels

    def closer(self) -> list[Stack]:
        """The stacks that are more like the picture than the fit is, the likest first."""
        found: dict[Stack, int] = {}
        cubes, faults = self._fit.cubes, self._tolerance[1]
        if (propped := self._propped(cubes)) != cubes and not self._is_better(faults, own := self._faults(propped)):
            found = {propped: int(own.sum())} if self._is_better(own, faults) else {}
            cubes, faults = propped, own
        for _ in range(SLIVERS.rounds):
            tried = {each: self._faults(each) for each in self._menders(cubes, faults) if each not in found}
            better = {each: own for each, own in tried.items() if self._is_better(own, faults)}
            if not better:
                break
            found |= {each: int(own.sum()) for each, own in better.items()}
            cubes = min(better, key=found.__getitem__)
            faults = better[cubes]
        return sorted(found, key=found.__getitem__)

    def alike(self) -> list[Stack]:
        """Without a cube that is only inferred: those that hold others up would be drawn the same in its place."""
        fit, found = self._fit, []
        for cubes in self._lessened(fit.cubes):
            if cubes - fit.cubes and fit.score(cubes) > fit.score() - FIT.least_gain:
                found += [cubes] * (not self._is_better(self._tolerance[1], self._faults(cubes)))
        return found

    def _is_better(self, faults: np.ndarray, others: np.ndarray) -> bool:
        mended, made = np.count_nonzero(others & ~faults), np.count_nonzero(faults & ~others)
        return bool(mended >= (SLIVERS.least * self._fit.ink.edge) ** 2 + SLIVERS.odds * made)

    def _menders(self, cubes: Stack, faults: np.ndarray) -> Iterator[Stack]:
        """With one cube more or less, where that could change enough of what is at fault."""
        rows, columns = np.nonzero(faults)
        least = (SLIVERS.least * self._fit.ink.edge) ** 2
        if len(rows) < least:
            return
        whole = cubes | self._supports(cubes)
        near = frozenset(cell for cube in whole for cell in neighbours(cube)) - cubes
        cells = array_of(near | cubes)
        share = shown(cells, cubes, self._fit.camera.axes).sum(axis=1)
        is_above_floor = cells @ self._up[2] >= (array_of(cubes) @ self._up[2]).min()
        # One that is wholly hidden could only redraw a line of another.
        cells = cells[(share > 0) & (share < SLIVERS.largest) & is_above_floor]
        # The outline of a cube further off lies under those in front, where it can change nothing.
        own, step = array_of(cubes), max(1, len(rows) // SLIVERS.most_spots)
        spots, pen = (columns + 1j * rows)[::step], self._fit.ink.lines.pen
        covered = depth_inside(self._corners(own), spots) > pen
        front = np.where(covered, own.sum(axis=1)[:, None], -np.inf).max(axis=0)
        reached = (depth_inside(self._corners(cells), spots) > -pen) & (cells.sum(axis=1)[:, None] >= front)
        counts = step * reached.sum(axis=1)
        for k in np.argsort(-counts, kind="stable")[: min(SLIVERS.most_tries, int((counts >= least).sum()))]:
            if len(changed := cubes ^ stack_of(cells[[k]])) > 1:
                yield from dict.fromkeys((self._propped(changed), changed))

    def _lessened(self, cubes: Stack) -> Iterator[Stack]:
        cells = array_of(cubes)
        for cell in cells[shown(cells, cubes, self._fit.camera.axes).sum(axis=1) < SLIVERS.largest]:
            yield self._propped(cubes - stack_of(cell[None]))

    def _supports(self, cubes: Stack) -> Stack:
        return stack_of(array_of(supports(stack_of(array_of(cubes) @ self._up.T))) @ self._up)

    def _propped(self, cubes: Stack) -> Stack:
        """With the supports that would show."""
        if not (below := self._supports(cubes)):
            return cubes
        cells = array_of(below)
        return cubes | stack_of(cells[shown(cells, cubes | below, self._fit.camera.axes).sum(axis=1) > 0])

    def _corners(self, cells: np.ndarray) -> np.ndarray:
        return self._fit.camera(cells[:, None] + CORNERS)

    def _parts(self, cubes: Stack) -> np.ndarray:
        """What each pixel would show."""
        cells, pen = array_of(cubes), self._fit.ink.lines.pen
        thickness = max(1, int(pen - 1) // 2 * 2)  # OpenCV draws a pixel wider, and only odd widths.
        parts = np.full(self._pixels.shape[:2], _PAPER, np.uint8)
        corners = self._corners(cells[np.argsort(cells.sum(axis=1), kind="stable")])
        for faces in np.rint(16 * to_pairs(corners[:, FACES])).astype(np.int32):
            for axis, face in enumerate(faces):
                cv2.fillConvexPoly(parts, face, axis, shift=4)
            if pen:
                cv2.polylines(parts, list(faces), True, _INK, thickness, shift=4)
        return parts

    @cached_property
    def _palette(self) -> np.ndarray:
        """The usual colour of each part. That of ink is pale, as where a line falls between two rows of pixels."""
        pixels, parts = self._pixels[::3, ::3], self._parts(self._fit.cubes)[::3, ::3]
        samples = [pixels[parts == part] for part in range(_INK)]
        colours = np.array([np.median(each, axis=0) if len(each) else pixels[0, 0] for each in samples])
        lines = look_up(self._pixels, self._fit.ink.points)
        contrast = abs(lines - colours[:_PAPER].mean(axis=0)).sum(axis=1)
        return np.array([*colours, lines[np.argsort(contrast)[int(SLIVERS.pale * len(lines))]]], np.uint8)

    @cached_property
    def _picture(self) -> np.ndarray:
        """With no colour beyond the palette's, so that a bold line is like any other."""
        return cv2.LUT(
            self._pixels, np.c_[:256].clip(self._palette.min(0), self._palette.max(0))[None].astype(np.uint8)
        )

    def _painted(self, cubes: Stack) -> np.ndarray:
        return cv2.LUT(cv2.cvtColor(self._parts(cubes), cv2.COLOR_GRAY2RGB), np.resize(self._palette, (1, 256, 3)))

    @cached_property
    def _tolerance(self) -> tuple[int, np.ndarray]:
        """How many pixels the drawing is out of true, and what is at fault in the fit even so."""
        painted = self._painted(self._fit.cubes)
        length = FIT.spacing * len(self._fit.ink.points) * self._fit.ink.edge
        reach, faults = SLIVERS.reaches[0], _unlike(painted, self._picture, SLIVERS.reaches[0])
        for wider in SLIVERS.reaches[1:]:
            fewer = _unlike(painted, self._picture, wider)
            if np.count_nonzero(faults & ~fewer) < SLIVERS.astray * length:
                break
            reach, faults = wider, fewer
        return reach, faults

    def _faults(self, cubes: Stack) -> np.ndarray:
        return _unlike(self._painted(cubes), self._picture, self._tolerance[0])


def _unlike(first: np.ndarray, second: np.ndarray, reach: int) -> np.ndarray:
    """Where either picture has a colour that lies beyond all those of the other nearby."""
    square = masks.square(reach)
    beyond = [
        cv2.max(cv2.subtract(one, cv2.dilate(other, square)), cv2.subtract(cv2.erode(other, square), one))
        for one, other in ((first, second), (second, first))
    ]
    return cv2.inRange(cv2.max(*beyond), (0,) * 3, (SLIVERS.levels,) * 3) == 0
