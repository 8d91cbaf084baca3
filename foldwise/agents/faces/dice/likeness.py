"""How alike the faces of some views are, and the ways to join the views into one die. No pattern is on two faces."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from foldwise.agents.faces.dice.naming import Views
from foldwise.agents.faces.dice.parameters import LIKENESS
from foldwise.agents.geometry.parameters import DETAILS
from foldwise.schema.candidate import ACCEPT, REJECT
from foldwise.schema.scene import Figure
from foldwise.tools.geometry.dice import CUBE
from foldwise.tools.geometry.placements import Placement, placements
from foldwise.tools.vision.matching.details import residuals
from foldwise.tools.vision.matching.distances import ReferenceFaces
from foldwise.tools.vision.matching.rectified import RectifiedFace, descriptors_of

Seen = tuple[int, int]
"""A figure's index, and a face of its mesh."""
_WORST = 2 * REJECT


@dataclass(frozen=True)
class Join:
    cost: float
    placed: tuple[tuple[int, Placement], ...]
    """Figures by their index."""


@dataclass(frozen=True, eq=False)
class Likeness:
    faces: list[Seen]
    costs: np.ndarray
    """[first, second, turn] of being one face, with the second's corner k on the first's corner turn + k."""
    blank: np.ndarray

    @cached_property
    def identity(self) -> np.ndarray:
        return self.costs.min(axis=2)

    @cached_property
    def unturned(self) -> "Likeness":
        """Whichever way a pattern points."""
        return Likeness(self.faces, self.identity[..., None].repeat(4, axis=2), self.blank)

    def told_apart(self, names: "Likeness") -> "Likeness":
        """An E is much like an F. But an N that matches a Z closely may be one, turned."""
        costs = np.where(self.costs > ACCEPT / 2, np.maximum(self.costs, names.costs), self.costs)
        return Likeness(self.faces, costs, self.blank)

    def rows(self, figure: int) -> list[int]:
        return [row for row, (own, _) in enumerate(self.faces) if own == figure]

    @cached_property
    def _twice(self) -> np.ndarray:
        """The cost of being two faces. Blanks may repeat, and so may a pattern that the first view shows twice."""
        twins = [a for a, b in combinations(self.rows(0), 2) if self.identity[a, b] < REJECT]
        repeats = self.blank | (self.identity[twins] < REJECT).any(axis=0)
        costs = np.where(self.identity < ACCEPT / 2, _WORST, (ACCEPT + REJECT - self.identity).clip(0))
        return costs * ~(repeats[:, None] | repeats) * ~np.eye(len(costs), dtype=bool)

    def joined(self, figures: Sequence[int], start: Sequence[Join] = (), mirrored: bool = False) -> list[Join]:
        """Cheapest first: those that are not refuted, or else the closest."""
        ways = [*placements(CUBE), *(placements(CUBE, True) if mirrored else ())]
        lands, turns = np.array([way.faces for way in ways]), np.array([way.turns for way in ways])
        joins = list(start) or [Join(0.0, ())]
        for figure in figures:
            rows = np.array(self.rows(figure))
            own = [self.faces[row][1] for row in rows]
            grown = []
            for join in joins:
                known, faces, laid = np.array([*self.landed(join)], int).reshape(-1, 3).T[..., None, None]
                same = self.costs[known, rows, (turns[:, own] - laid) % 4]
                costs = np.where(lands[:, own] == faces, same, self._twice[known, rows]).max(axis=(0, 2), initial=0)
                least = max(join.cost, float(self._twice[np.ix_(rows, rows)].max()))
                tried = zip(costs.tolist(), ways if join.placed else ways[:1], strict=False)
                grown += [Join(max(least, cost), (*join.placed, (figure, way))) for cost, way in tried]
            grown.sort(key=lambda join: join.cost)
            joins = [join for join in grown[: LIKENESS.kept] if join.cost < REJECT] or grown[:1]
        return joins

    def landed(self, join: Join) -> Iterator[tuple[int, int, int]]:
        """For each face of its views: its row, the die's face that it is, and its turn there."""
        for figure, way in join.placed:
            for row in self.rows(figure):
                yield row, way.faces[self.faces[row][1]], way.turns[self.faces[row][1]]

    def numbered(self) -> Views:
        """Each pattern gets a number, in the order of first sight."""
        firsts: list[int] = []
        views: Views = [{} for _ in range(self.faces[-1][0] + 1)]
        for row, (figure, face) in enumerate(self.faces):
            like = min(firsts, key=lambda first: self.identity[first, row], default=row)
            if like == row or self.identity[like, row] >= REJECT:
                firsts.append(like := row)
            views[figure][face] = str(firsts.index(like) + 1)
        return views


def by_names(views: Views) -> Likeness:
    names = np.array([name for view in views for name in view.values()])
    costs = (_WORST * (names[:, None] != names))[..., None].repeat(4, axis=2)
    return Likeness([(k, face) for k, view in enumerate(views) for face in view], costs, np.zeros(len(names), bool))


def rectified(figures: Sequence[Figure]) -> dict[Seen, RectifiedFace]:
    return {
        (k, patch.face): RectifiedFace(figure, figure.readings[0], patch.face)
        for k, figure in enumerate(figures)
        for patch in figure.readings[0].patches
    }


def by_patterns(faces: dict[Seen, RectifiedFace], flats: Sequence[int] = (), bare: Sequence[int] = ()) -> Likeness:
    """`flats` are the figures that are single faces. The `bare` ones have no outline, so their size says nothing."""
    drawn, owners = list(faces.values()), np.array([figure for figure, _ in faces])
    is_flat, is_bare, is_other = np.isin(owners, flats), np.isin(owners, bare), owners[:, None] != owners
    descriptors_of(drawn, shaded := _is_shaded(drawn, owners))
    references = ReferenceFaces(dict(enumerate(drawn)), shaded)
    distances = _distances(references, owners, is_bare)
    closest = np.where(is_other, distances.min(axis=2), np.inf)
    best = closest.min(axis=1)
    matched = [each for each, face in zip(best, drawn, strict=True) if each < LIKENESS.matched and not face.marks.plain]
    usual = min(float(np.quantile(matched or [LIKENESS.noisiest], LIKENESS.usual_rank)), LIKENESS.noisiest)
    narrowest = np.array([face.narrowest for face in drawn])
    blur = 1 + (LIKENESS.blurred / np.minimum(narrowest[:, None], narrowest)) ** 2
    foreign = (LIKENESS.foreign + LIKENESS.foreign_of_usual * usual) * blur
    foreign *= np.where(is_bare[:, None] | is_bare, LIKENESS.redrawn, 1)
    # Two faces are held to what the worse of them achieves with any other. But a face is only one of the flats.
    bar = np.maximum(best[:, None], best)
    if flats:
        among_flats = closest[:, is_flat].min(axis=1)
        bar[:, is_flat], bar[is_flat] = among_flats[:, None], among_flats

    def beyond(bar: np.ndarray) -> np.ndarray:
        gap = (LIKENESS.floor + LIKENESS.of_best * (bar + usual)) * blur
        return (distances - bar[..., None]) / gap[..., None]

    costs = np.maximum(distances / foreign[..., None], beyond(bar))
    # Where either has a far better match, the two may only resemble each other, and nothing is decided.
    harsh = beyond(np.minimum(best[:, None], best)) * ~(is_bare[:, None] | is_bare)[..., None]
    costs = np.where(harsh > LIKENESS.rivalled, np.maximum(costs, (ACCEPT + REJECT) / 2), costs)
    is_near = (costs.min(axis=2) < REJECT) & (closest > LIKENESS.exact) & ~(is_bare[:, None] | is_bare)
    for a, b in np.argwhere(np.triu(is_near, 1)).tolist():
        share = _unexplained(references, a, b, int(distances[a, b].argmin())) / (LIKENESS.unlike + usual)
        costs[[a, b], [b, a]] = np.maximum(costs[[a, b], [b, a]], share**2)
    blank = np.array([face.marks.plain and face.ground.min() > LIKENESS.blank * face.light.max() for face in drawn])
    return Likeness(list(faces), costs.clip(0, 2 * _WORST), blank)


def _unexplained(references: ReferenceFaces, first: int, second: int, turn: int) -> float:
    """What a closer look leaves of two bold symbols, as a share of their contrast. No two hairlines are that alike."""
    known, face = references.faces[first], references.faces[second]
    if not all(each.bears_symbol and each.symbol and not each.marks.thin for each in (known, face)):
        return 0.0
    looks = (residuals(face, references, np.array([[first, turn]]), alone, DETAILS.grain) for alone in (False, True))
    return min(float(np.sqrt(blocks.mean())) / (contrast + DETAILS.faint) for blocks, contrast in looks)


def _distances(references: ReferenceFaces, owners: np.ndarray, is_bare: np.ndarray) -> np.ndarray:
    found = references.compare(references.faces, loosely=True, own=True)
    distances = np.stack([each.distance[:, 0] for each in found], axis=1)
    distances = np.minimum(distances, distances.transpose(1, 0, 2)[..., [0, 3, 2, 1]])
    pasted = np.stack([each.pasted.min(axis=1) for each in found], axis=1)
    pasted = np.minimum(pasted, pasted.T)
    # A slanted square passes for a pasted diamond, so pasting must explain several faces that nothing else does.
    slanted, standing = (
        np.where(owners[:, None] != owners, each, np.inf).min(axis=1) for each in (distances.min(axis=2), pasted)
    )
    needs = (standing < LIKENESS.pasted * slanted) & (slanted > LIKENESS.matched / 2)
    needs = is_bare | (needs & (needs.sum() > LIKENESS.many_pasted * len(needs)))
    return np.where((needs[:, None] | needs)[..., None], np.minimum(distances, pasted[..., None]), distances)


def _is_shaded(drawn: list[RectifiedFace], owners: np.ndarray) -> bool:
    """Whether the faces round the symbols of one view differ in light."""
    lights = ([face.light.max() for face, own in zip(drawn, owners, strict=True) if own == k] for k in set(owners))
    return bool(np.median([np.ptp(each) for each in lights if len(each) > 1]) > LIKENESS.shade)
