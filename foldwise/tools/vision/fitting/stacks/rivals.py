"""What the lines leave open: cubes with no line of their own, and other stacks that are drawn the same."""

from dataclasses import replace
from itertools import combinations, islice, product

import cv2
import numpy as np

from foldwise.tools.geometry.stack_sight import shown
from foldwise.tools.geometry.stacks import Stack, array_of, at_origin, moved, neighbours, pieces, stack_of, supports
from foldwise.tools.vision.fitting.stacks.growth import Fit, around, refitted
from foldwise.tools.vision.fitting.stacks.linework import look_up
from foldwise.tools.vision.fitting.stacks.overlay import NOBODY, Overlay, depth_inside
from foldwise.tools.vision.fitting.stacks.parameters import FIT
from foldwise.tools.vision.fitting.stacks.proof import redrawn
from foldwise.tools.vision.page import masks


def filled(fit: Fit) -> tuple[Fit, list[Stack]]:
    """With a cube in each gap that its neighbours outline as a face; and the stacks that could be seen instead."""
    body, drawn = redrawn(fit.overlay()[0])
    gaps = masks.shrink(masks.inside(masks.outlines(body), body) & ~body, 2)
    if not cv2.countNonZero(gaps):
        return fit, []
    pixels = fit.ink.lines.pixels
    others: list[Stack] = []
    is_paper = cv2.absdiff(pixels, np.full_like(pixels, pixels[0, 0])).max(axis=2) < FIT.paper
    faces_are_blank = is_paper[(body & ~masks.grow(drawn, 4)) > 0].mean() > 0.05
    rows, columns = np.nonzero(gaps[::2, ::2])
    spots = 2 * (columns + 1j * rows)
    while len(spots) and (cells := glimpses(fit, fit.cubes)):
        overlay, _ = fit.overlay(cells)
        covers = depth_inside(overlay.corners, spots) > 0
        # A short line across the gap belongs to the cubes behind it.
        own, chosen = fit.overlay()
        crossing = (own.front(chosen) == NOBODY) & (depth_inside(overlay.corners, fit.ink.points) > 0) & ~overlay.on
        covers[crossing.sum(axis=1) > 0] = False
        contacts = np.array([len(fit.cubes.intersection(neighbours(cell))) for cell in sorted(cells)])
        able = covers.sum(axis=1) >= 0.9 * covers.sum(axis=1).max()
        best, *rest = np.flatnonzero(able & (contacts == contacts[able].max()))
        if not covers[best].any():
            break
        is_blank = look_up(is_paper, spots[covers[best]]).mean() > 0.5
        is_large = shown(overlay.cells[[best]], fit.cubes, fit.camera.axes).max() > FIT.gap
        if not is_blank or (faces_are_blank and is_large):
            added = stack_of(overlay.cells[[best]])
            others = [each | added for each in others] + [fit.cubes | stack_of(overlay.cells[[k]]) for k in rest]
            others += [fit.cubes] * bool(is_blank)
            fit = replace(fit, cubes=fit.cubes | added)
        elif faces_are_blank and look_up(is_paper, spots[covers[best]]).sum() > (FIT.chink * fit.ink.edge / 2) ** 2:
            others += [fit.cubes | stack_of(overlay.cells[[k]]) for k in (best, *rest)]
        spots = spots[~covers[best]]
    return fit, others


def rivals(fit: Fit, up: np.ndarray) -> list[Stack]:
    """Other stacks that give the same drawing: a part lies nearer or further, or a glimpse is of another cube.

    `up` turns the viewer's frame into one whose z is up.
    """
    slides = _slides(fit)
    least, found = fit.score() - FIT.tie, [fit.cubes]
    fewest, tried = np.inf, {at_origin(fit.cubes)}

    def parts(cubes: Stack) -> float:
        """How many it falls into when it stands."""
        upright = stack_of(array_of(cubes) @ up.T)
        count = len(pieces(upright | supports(upright)))
        return count if count > fewest or not _hanging(upright, up @ fit.camera.axes) else np.inf

    def admit(cubes: Stack) -> None:
        nonlocal fewest
        if len(cubes) != len(found[-1]) or at_origin(cubes) in tried or len(found) >= FIT.most_readings:
            return
        tried.add(at_origin(cubes))
        # Beside a reading that stands, one that hangs or falls into more parts is no rival.
        count = parts(cubes)
        if count <= fewest and (fits(fit, cubes, least) if count < fewest else fit.score(cubes) >= least):
            found.append(cubes)
            fewest = count

    fewest = parts(fit.cubes)
    if fewest == np.inf and (standing := _settled(fit, up, least)):
        found.append(standing)
        fewest = parts(standing)
    for cubes in _swaps(fit, slides):
        admit(cubes)
    for cubes in found:
        apart = pieces(cubes)
        groups = [*apart, *(first | second for first, second in combinations(apart[: FIT.most_pieces], 2))]
        for group, slide in product(groups, slides):
            admit(cubes - group | moved(group, slide))
    return found[1:]


def _slides(fit: Fit) -> np.ndarray:
    """The steps along the line of sight that lead from cell to cell, and so show as no step at all."""
    steps = np.array(list(product(range(1, 5), repeat=3)))
    steps = steps[abs(steps @ fit.camera.axes) < FIT.slide * fit.ink.slack][:2]
    return np.concatenate([steps, -steps])


def _swaps(fit: Fit, slides: np.ndarray) -> list[Stack]:
    """With one cube that shows little replaced by another that would show the same lines."""
    overlay, chosen = fit.overlay()
    own = _own(overlay)
    weak = np.flatnonzero(FIT.spacing * own.sum(axis=1) < FIT.half_seen)
    if len(chosen) < 2 or not len(weak):
        return []
    known, near = overlay.cells, frozenset(cell for cube in fit.cubes for cell in neighbours(cube)) - fit.cubes
    overlay = Overlay(np.concatenate([known, array_of(near)]), fit.camera, fit.ink)
    free, found = np.arange(len(known), len(overlay.cells)), []
    for k in weak:
        able = free[overlay.on[free][:, own[k]].sum(axis=1) >= 0.7 * own[k].sum()]
        if len(able):
            rest = chosen[:k] + chosen[k + 1 :]
            gains = overlay.gains(rest, 1, np.r_[k, able])
            for other in able[(gains[1:] > 0) & (gains[1:] >= gains[0] - FIT.tie)]:
                touches = (abs(known - known[k]).sum(axis=1) == 1).any()
                if not (touches and (overlay.cells[other] - known[k] == slides).all(axis=1).any()):
                    found.append(stack_of(overlay.cells[[*rest, other]]))
    return found


def _settled(fit: Fit, up: np.ndarray, least: float) -> Stack | None:
    """The same drawing as a stack that stands: a contact was only apparent, or a faint cube was a blot."""
    axes, slides = up @ fit.camera.axes, _slides(fit) @ up.T
    cubes = stack_of(array_of(fit.cubes) @ up.T)
    overlay, chosen = fit.overlay()
    for cell in overlay.cells[FIT.spacing * _own(overlay).sum(axis=1) < FIT.faint] @ up.T:
        if len(chosen) > 1 and not _hanging(rest := cubes - stack_of(cell[None]), axes):
            return stack_of(array_of(rest) @ up)
    loose = _hanging(cubes, axes)
    while loose:
        afloat = frozenset(cube for cube in cubes if cube[:2] in loose)
        columns = [frozenset(cube for cube in afloat if cube[:2] == place) for place in sorted(loose)]
        parts = dict.fromkeys([*pieces(cubes)[1:], afloat, *pieces(afloat), *pieces(cubes - afloat), *columns])
        for part, slide in islice(product(parts, slides), FIT.most_slides):
            other = cubes - part | moved(part, slide)
            if len(other) < len(cubes) or len(left := _hanging(other, axes)) >= len(loose):
                continue
            if fits(fit, stack_of(array_of(other) @ up), least):
                cubes, loose = other, left
                break
        else:
            return None
    return stack_of(array_of(cubes) @ up)


def fits(fit: Fit, cubes: Stack, least: float) -> bool:
    """A camera that was bent to the wrong depths is fitted afresh."""
    other = replace(fit, cubes=cubes)
    if (score := other.score()) >= least or score < 0.5 * least:
        return score >= least
    return refitted(refitted(other)).score() >= least - FIT.tie


def _own(overlay: Overlay) -> np.ndarray:
    """For each cube, the points of ink that no other would explain."""
    claims = np.sort(overlay.claims, axis=0)[-2:]
    return (overlay.claims == claims[-1]) & ((claims[-1] & 1) > (claims[0] & 1))


def _hanging(cubes: Stack, axes: np.ndarray) -> set[tuple[int, int]]:
    """The columns in which a cube is plainly held up by nothing."""
    if not (gaps := supports(cubes)):
        return set()
    cells = array_of(gaps)
    return {(x, y) for x, y, _ in cells[shown(cells, cubes | gaps, axes).sum(axis=1) > 0.2].tolist()}


def glimpses(fit: Fit, cubes: Stack, *, in_front: bool = False) -> Stack:
    """The cells beside these cubes in which another would add no line to the drawing, and hide none.

    Only with `in_front` may it cover part of a face, whose outline it then shares.
    """
    overlay, chosen, free = around(replace(fit, cubes=cubes), 1)
    front = overlay.front(chosen)
    hides = ((np.maximum(overlay.claims[free], front) & 1) < (front & 1)).sum(axis=1)
    behind = (overlay.claims[free] > front + 1)[:, (front & 1) > 0].mean(axis=1) < 0.02
    is_unmarked = (hides < 2) & (overlay.missing(free, chosen).sum(axis=1) < FIT.tie)
    return stack_of(overlay.cells[free[is_unmarked & (behind | in_front)]])
