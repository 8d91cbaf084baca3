"""From one cube to the stack: add whichever neighbour explains most of the lines, and fit the camera again.

Cubes that share a face are tried first, so those that seem to touch are taken to touch.
"""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from propcache import cached_property

from foldwise.tools.geometry.stacks import Stack, array_of, stack_of
from foldwise.tools.vision.fitting.stacks.overlay import Camera, Evidence, Overlay, depth_inside
from foldwise.tools.vision.fitting.stacks.parameters import FIT
from foldwise.tools.vision.fitting.stacks.seeds import Seed

_OFFSETS = np.array(sorted(product(range(-2, 3), repeat=3), key=lambda step: np.square(step).sum()))
_TIERS = ((1, FIT.strict), (2, FIT.strict), (6, FIT.strict), (2, FIT.lenient))
"""The square of how far from a known cube the next may be, and what its missing lines cost."""
_WIDE = 1.5
"""Times the slack, within which ink pulls on the camera."""


@dataclass(frozen=True, eq=False)
class Fit:
    cubes: Stack
    camera: Camera
    ink: Evidence
    has_crept: bool = False
    """Whether its growth was given up. On a table or a chart, one more box always explains a little."""
    is_guessed: bool = False
    """As its seed is."""

    def overlay(self, cubes: Stack | None = None, slack: float = 1) -> tuple[Overlay, list[int]]:
        """Of these cubes or its own, and the choice of them all."""
        if cubes is None and slack == 1:
            return self._own, list(range(len(self.cubes)))
        cells = array_of(self.cubes if cubes is None else cubes)
        return Overlay(cells, self.camera, self.ink, slack), list(range(len(cells)))

    @cached_property
    def _own(self) -> Overlay:
        return Overlay(array_of(self.cubes), self.camera, self.ink)

    @cached_property
    def loose(self) -> np.ndarray:
        """The ink that it does not explain."""
        overlay, chosen = self.overlay()
        return self.ink.points[(overlay.front(chosen) & 1) == 0]

    @property
    def leaves_much(self) -> bool:
        return len(self.loose) > FIT.creep_loose * len(self.ink.points)

    @property
    def is_complete(self) -> bool:
        """Whether none of its lines is missing, and no other starts from it."""
        overlay, chosen = self.overlay()
        beside = depth_inside(overlay.corners, self.loose).max(axis=0) > -3 * self.ink.slack
        return beside.sum() < 2 and overlay.missing(chosen, chosen).sum() < FIT.least_gain

    def score(self, cubes: Stack | None = None) -> float:
        overlay, chosen = self.overlay(cubes)
        return overlay.score(chosen, 1)


def grown(seed: Seed, ink: Evidence) -> Fit:
    fit = regrown(Fit(frozenset({(0, 0, 0)}), Camera(seed.origin, seed.axes), ink), seed.is_guessed)
    return replace(fit, is_guessed=True) if seed.is_guessed else fit


def eased(fit: Fit) -> Fit:
    """For a drawing out of true: cubes are found further from their places, and then pulled onto their lines."""
    rough = Evidence(fit.ink.lines, fit.camera.axes, rough=True)
    found = regrown(Fit(fit.cubes, replace(fit.camera, stiffness=FIT.supple), rough))
    return fit if found.has_crept else regrown(refitted(Fit(found.cubes, found.camera, fit.ink)))


def regrown(fit: Fit, is_guessed: bool = False) -> Fit:
    fit, ink, tier, met = refitted(fit), fit.ink, 0, set()
    for done in range(FIT.rounds):
        if tier == 1 and fit.is_complete:
            break
        if _creeps(fit, done, is_guessed):
            return replace(fit, has_crept=True)
        reach, cost = _TIERS[tier]
        cubes = _extended(fit, reach, cost)
        if cubes != fit.cubes and cubes not in met and len(cubes) <= FIT.most_cubes:
            met.add(cubes)
            fit, tier = refitted(Fit(cubes, fit.camera, ink)), 0
        elif (tier := tier + 1) == len(_TIERS):
            break
    return fit


def _creeps(fit: Fit, rounds: int, is_guessed: bool) -> bool:
    """A large stack may grow slowly too, but by then it explains more, and two axes of its cubes are about as long."""
    (fewest, most), count, ink = FIT.endless, len(fit.cubes), len(fit.ink.points)
    if count >= fewest and count * ink > most * (ink - len(fit.loose)):
        return True
    if rounds >= FIT.idle[0] and len(fit.loose) > FIT.idle[1] * ink:
        return True
    if rounds < (FIT.guess_rounds if is_guessed else FIT.creep_rounds) or not fit.leaves_much:
        return False
    _, second, longest = sorted(abs(fit.camera.axes))
    is_mesh = len(fit.loose) > FIT.mesh_loose * len(fit.ink.points)
    return is_guessed or fit.ink.rough or second < FIT.oblong * longest or is_mesh


def refitted(fit: Fit) -> Fit:
    overlay, chosen = fit.overlay(slack=1 if fit.ink.rough else _WIDE)
    return Fit(fit.cubes, overlay.refitted(chosen, fit.camera), fit.ink)


def around(fit: Fit, reach: int) -> tuple[Overlay, list[int], np.ndarray]:
    """The stack's cubes and the cells near them. Beyond its neighbours, only those that reach unexplained ink."""
    known = array_of(fit.cubes)
    near = array_of(
        stack_of((known[:, None] + _OFFSETS[(_OFFSETS**2).sum(axis=1) <= reach]).reshape(-1, 3)) - fit.cubes
    )
    if reach > 1:
        overlay, loose = fit.overlay()[0], fit.loose
        radius = abs(overlay.corners[0] - overlay.corners[0, :6].mean()).max() + fit.ink.slack
        near = near[(abs(fit.camera(near + 0.5)[:, None] - loose) < radius).sum(axis=1) > 1]
    overlay = Overlay(np.concatenate([known, near]), fit.camera, fit.ink)
    return overlay, list(range(len(known))), np.arange(len(known), len(known) + len(near))


def _extended(fit: Fit, reach: int, cost: float) -> Stack:
    overlay, chosen, free = around(fit, reach)
    apart = ((overlay.cells[free, None] - overlay.cells[chosen]) ** 2).sum(axis=2)
    # Among equals, the cube that is closest to most others.
    closeness, bar = 0.05 * (apart == 1).sum(axis=1) - 0.02 * apart.min(axis=1), FIT.least_gain
    bar *= 3 if reach > 2 else 1  # A cube that touches none is not believed on a glimpse.
    while len(free):
        gains = overlay.gains(chosen, cost, free)
        worth = gains >= bar
        if not worth.any():
            break
        best = int(np.where(worth, gains + closeness, -1).argmax())
        chosen.append(int(free[best]))
        if reach > 1:
            break
        # A cube that shows little waits until those that may hide it are known.
        bar = max(bar, 0.3 * gains[best])
        worth[best] = False
        free, closeness = free[worth], closeness[worth]
    return (
        stack_of(overlay.cells[_pruned(overlay, chosen)]) if reach == 1 or len(chosen) > len(fit.cubes) else fit.cubes
    )


def _pruned(overlay: Overlay, chosen: list[int]) -> list[int]:
    """Without the cubes that explain nothing of their own."""
    while len(chosen) > 1:
        claims = np.sort(overlay.claims[chosen], axis=0)[-2:]
        sole = (claims[1] & 1) > (claims[0] & 1)
        own = FIT.spacing * ((overlay.claims[chosen] == claims[1]) & sole).sum(axis=1)
        suspects = np.flatnonzero(own < FIT.least_gain + overlay.missing(chosen, chosen).sum(axis=1))
        whole = overlay.score(chosen, FIT.lenient)
        rests = [chosen[:k] + chosen[k + 1 :] for k in suspects]
        scores = [overlay.score(rest, FIT.lenient) for rest in rests]
        if not rests or max(scores) <= whole - 0.9 * FIT.least_gain:
            break
        chosen = rests[int(np.argmax(scores))]
    return chosen
