"""An isometric drawing as a lattice of triangles, whose lines fix no depth: which stacks stand behind it."""

from itertools import compress

import numpy as np
from propcache import cached_property

from foldwise.tools.geometry.isometric import PAPER, STEPS, Face, gaps_in, lines_of, painted, sides_of, standing_stacks
from foldwise.tools.geometry.stacks import Stack, array_of, moved, stack_of
from foldwise.tools.vision.fitting.stacks.growth import Fit
from foldwise.tools.vision.fitting.stacks.linework import look_up
from foldwise.tools.vision.fitting.stacks.parameters import FIT


class Lattice:
    """Its stacks are in the fit's frame. Unless the fit `is_exact`, only its outline is trusted."""

    def __init__(self, fit: Fit, upright: int, is_exact: bool) -> None:
        self._fit, self._order = fit, np.roll(np.arange(3), 2 - upright)
        faces = self._painted(fit.cubes)
        self._faces = faces | gaps_in(faces)
        self._lines = lines_of(faces) if is_exact else self._inked()
        middles = np.array(list(self._faces))[:, None] / 3 + 0.08 * np.array([0, *STEPS, *np.negative(STEPS)])
        colours = np.median(look_up(fit.ink.lines.pixels, self._pixels(middles)), axis=1)
        is_blank = abs(colours - fit.ink.lines.pixels[0, 0]).max(axis=1) < FIT.paper
        self._blank = set(compress(self._faces, is_blank))
        self._facing = self._shaded(colours, is_blank, np.arange(len(colours)) >= len(faces))

    @cached_property
    def stacks(self) -> list[Stack]:
        """Each is slid along the line of sight to where it shares most cubes with the fit."""
        found = []
        for seen in standing_stacks(self._facing, self._lines)[: FIT.most_readings]:
            cubes = stack_of(array_of(seen)[:, np.argsort(self._order)])
            depths = (moved(cubes, (cube[self._order[2]],) * 3) for cube in sorted(self._fit.cubes))
            found.append(max(depths, key=lambda each: len(each & self._fit.cubes)))
        return found

    def allows(self, cubes: Stack) -> bool:
        """Whether each of their faces has the shade of its direction."""
        faces = self._painted(cubes)
        return all(faces[k][1] in axes if k in faces else k in self._blank for k, axes in self._facing.items())

    def _painted(self, cubes: Stack) -> dict[complex, Face]:
        return painted(stack_of(array_of(cubes)[:, self._order]))

    def _pixels(self, points: np.ndarray) -> np.ndarray:
        """Where points of the lattice lie in the picture. There is a row of them for each triangle."""
        flat = np.stack([points.real, points.imag, np.zeros(points.shape)], axis=-1)
        depths = [cell[axis] + 1 - row[:, axis] for row, (cell, axis) in zip(flat, self._faces.values(), strict=True)]
        return self._fit.camera((flat + np.array(depths)[..., None])[..., np.argsort(self._order)])

    def _inked(self) -> set[complex]:
        sides, found = np.array([sides_of(triangle) for triangle in self._faces]), set()
        for axis, step in enumerate(STEPS):
            spots = self._pixels(sides[:, axis, None] / 2 + step * np.linspace(-0.25, 0.25, 5))
            found.update(sides[look_up(self._fit.ink.near[self._order[axis]], spots).mean(axis=1) > 0.5, axis].tolist())
        return found

    def _shaded(self, colours: np.ndarray, is_blank: np.ndarray, is_gap: np.ndarray) -> dict[complex, list[int]]:
        """The axes that each triangle's face may lie across. Half a face can be told only by its shade."""
        is_whole = np.array([[side not in self._lines for side in sides_of(triangle)] for triangle in self._faces])
        whole = [colours[each & ~is_gap] for each in is_whole.T]
        able = np.ones((len(colours), PAPER + 1), bool)
        able[:, PAPER] = is_blank & (is_gap | ~is_whole.any(axis=1))
        if all(len(each) and np.ptp(each, axis=0).max() < FIT.shade for each in whole):
            apart = abs(colours[:, None] - [np.median(each, axis=0) for each in whole]).max(axis=2)
            is_own_colour = (apart.min(axis=1) >= FIT.shade) & ~able[:, PAPER]
            able[:, :PAPER] = (apart < FIT.shade) | is_own_colour[:, None]
        return {triangle: np.flatnonzero(row).tolist() for triangle, row in zip(self._faces, able, strict=True)}


def lattice_of(fit: Fit, up: np.ndarray, is_exact: bool) -> Lattice | None:
    """None unless it is isometric and seen from above. `up` turns the viewer's frame into one whose z is up."""
    is_isometric = abs(fit.camera.axes.sum()) < FIT.slide * fit.ink.slack
    return Lattice(fit, int(up[2].argmax()), is_exact) if is_isometric and up[2].max() > 0 else None
