"""What each question of a checklist shows of the difference between a face and the net."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from foldwise.agents.geometry.costs import Match
from foldwise.agents.geometry.matches import poses_of
from foldwise.agents.geometry.parameters import ZONES
from foldwise.agents.geometry.poses import Pairing, Pose, Poses
from foldwise.agents.geometry.slots import middles
from foldwise.agents.geometry.striking import strike
from foldwise.prompts.templates import Aspect, Zone, templates
from foldwise.schema.candidate import REJECT, Finding
from foldwise.schema.case import Case
from foldwise.schema.checklist import Question
from foldwise.schema.clue import TextureType
from foldwise.tools.vision.matching.descriptors import GRID
from foldwise.tools.vision.matching.margins import depths

_AT_EDGE = ("rim", "seam")
"""Questions on these ask what runs into the edge, so they say nothing of a pattern that keeps clear of it."""


@dataclass(frozen=True)
class _Check:
    """A question about one option, with its faces as slots of the view's best reading."""

    option: str
    slot: int
    neighbour: int
    zone: Zone
    aspect: Aspect | None
    """None for any difference in the zone, whatever the wording."""


def answers(case: Case, checklist: list[Question]) -> list[Finding]:
    inquiry, checks = _Inquiry(case), defaultdict[str, list[_Check]](list)
    for question in checklist:
        for check in inquiry.checks(question):
            checks[check.option].append(check)
    return [
        strike(case, option, inquiry.poses[option], partial(inquiry.cost, asked)) for option, asked in checks.items()
    ]


def struck_by(case: Case, questions: Iterable[Question]) -> dict[Question, dict[str, frozenset[str]]]:
    """For each question alone, which standing placements of which options it strikes out."""
    inquiry = _Inquiry(case)
    return {asked: {check.option: inquiry.struck(check) for check in inquiry.checks(asked)} for asked in questions}


def mismatches(case: Case, questions: Iterable[Question]) -> set[Question]:
    """Those whose zone differs from the net in any way, however it is folded, as `foldwise eval-verifier` counts."""
    inquiry = _Inquiry(case)
    return {asked for asked in questions if any(map(inquiry.refutes, inquiry.checks(asked, literally=False)))}


class _Inquiry:
    def __init__(self, case: Case) -> None:
        self.poses = poses_of(case)
        self._standing = {option: case.candidates[option].placements or self.poses[option] for option in case.remaining}
        self._first = {option: _first(self.poses[option]) for option in case.remaining if self.poses[option]}
        self._struck: dict[_Check, frozenset[str]] = {}

    def checks(self, question: Question, literally: bool = True) -> list[_Check]:
        """Nothing for a question that has no answer."""
        template, pairing = templates().get(question.template), self._first.get(question.option)
        if template is None or pairing is None:
            return []
        slot, neighbour = _slot(pairing, question.face), _slot(pairing, question.neighbour)
        if slot is None or neighbour is None:
            return []
        if literally and pairing.matches[slot].texture not in template.textures:
            return []
        check = _Check(question.option, slot, neighbour, template.zone, template.looks_at if literally else None)
        if not (template.compares and literally):
            return [check]
        if question.other is None or (other := self._first.get(question.other)) is None:
            return []
        if other.view is not pairing.view:
            wanted = [pairing.numbers[k] for k in (slot, neighbour)]
            if not set(wanted) <= set(other.numbers):
                return []
            slot, neighbour = map(other.numbers.index, wanted)
        both = [check, replace(check, option=question.other, slot=slot, neighbour=neighbour)]
        # "In which of the two is it as on the net?" has no answer if it is so in neither.
        return [] if all(map(self.refutes, both)) else both

    def refutes(self, check: _Check) -> bool:
        return self.struck(check) >= self._standing[check.option].keys()

    def cost(self, checks: Iterable[_Check], pose: Pose) -> float:
        view, worst = pose.pairing.view, 0.0
        for check in checks:
            first, pair = self._first[check.option], (check.slot, check.neighbour)
            # The same faces under this pose's reading of the view.
            nearest = list(range(len(first.matches)))
            if view is not first.view:
                nearest = abs(middles(first.view)[:, None] - middles(view)).argmin(axis=1).tolist()
            for named, over in (pair, pair[::-1])[: 1 + (check.zone == "seam")]:
                slot = nearest[named]
                if pose.costs[slot] > worst and (side := pose.pairing.neighbours[slot].get(nearest[over])) is not None:
                    share = _share_shown(pose, slot, side, check, first.matches[named].texture)
                    worst = max(worst, pose.costs[slot] * share)
        return worst

    def struck(self, check: _Check) -> frozenset[str]:
        if check not in self._struck:
            poses, standing = self.poses[check.option], self._standing[check.option]
            self._struck[check] = frozenset(key for key in standing if self.cost([check], poses[key]) >= REJECT)
        return self._struck[check]


def _first(poses: Poses) -> Pairing:
    return next(iter(poses.values())).pairing


def _slot(pairing: Pairing, name: str) -> int | None:
    """By its name in the view, or by its number on the net."""
    names = pairing.names if name in pairing.names else [str(number) for number in pairing.numbers]
    return names.index(name) if name in names else None


def _share_shown(pose: Pose, slot: int, side: int, check: _Check, texture: TextureType) -> float:
    """How much of a face's cost the question shows. The question with the plainest view of it shows it all."""
    match, here = pose.pairing.matches[slot], pose.index(slot)
    if check.aspect and (check.aspect == "shading" or check.zone in _AT_EDGE):
        sides = side, _side_expected(match, here, side)
        if check.aspect == "shading":
            return float(_is_shaded(match, sides[0]) != _is_shaded(match, sides[1]))
        if all(match.seen.marks.against[each] != "touches" for each in sides):
            return 0.0
    # What even the best match leaves over is the draughtsman's, unless that is no match either.
    noise = match.costs[match.closest] < REJECT
    excess = {
        name: np.maximum(blocks[here] - noise * blocks[match.closest], 0)
        for name, blocks in (("tones", match.tones), ("lines", match.lines))
    }
    zone = _zone(match.seen.sides, side, check.zone)
    seen = max(float(excess[name][zone].max(initial=0)) for name in excess if check.aspect in (name, "all", None))
    reach = _reach(texture, match.seen.sides, tuple(pose.pairing.neighbours[slot].values()))
    if not (plainest := max(float(blocks[reach[name]].max(initial=0)) for name, blocks in excess.items())):
        return float(check.zone == "whole")
    return min(1.0, seen / (ZONES.telling * plainest)) ** 2


@cache
def _zone(sides: int, side: int, zone: Zone, size: int = GRID) -> np.ndarray:
    """The blocks of a face that a question is about."""
    depth = depths(sides, size)
    if zone == "corner":
        return (depth[side] < ZONES.corner) & (np.minimum(depth[side - 1], depth[(side + 1) % sides]) < ZONES.edge)
    near = depth[side] < (ZONES.edge if zone in _AT_EDGE else ZONES.near)
    return {"whole": np.ones_like(near), "far": ~near}.get(zone, near)


@cache
def _reach(texture: TextureType, sides: int, shared: tuple[int, ...]) -> dict[str, np.ndarray]:
    """For each aspect, the blocks that are seen by some question which always has an answer."""
    reach = {aspect: np.zeros((GRID, GRID), bool) for aspect in ("tones", "lines")}
    for template in templates().values():
        if texture in template.textures and not template.compares and template.zone not in _AT_EDGE:
            for aspect in reach.keys() if template.looks_at == "all" else reach.keys() & {template.looks_at}:
                reach[aspect] |= np.any([_zone(sides, side, template.zone) for side in shared], axis=0)
    return reach


def _is_shaded(match: Match, side: int) -> bool:
    """Whether the half away from that side is."""
    return match.seen.marks.cover(_zone(match.seen.sides, side, "far", match.seen.size)) > ZONES.shaded


def _side_expected(match: Match, here: tuple[int, int, int], side: int) -> int:
    """Which side of the pattern, as it is seen, the net puts where `side` is."""
    row, mirrored, turn = here
    sides = match.seen.sides
    on_net = turn - side - 1 if mirrored else turn + side
    seen_mirrored, seen_turn = divmod(int(match.costs[row].argmin()), sides)
    return (seen_turn - on_net - 1 if seen_mirrored else on_net - seen_turn) % sides
