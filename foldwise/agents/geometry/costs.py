"""From distances between faces to costs, on the scale of `ACCEPT` and `REJECT`.

Publishers differ far more than right and wrong answers do, so nothing is judged by distance alone. A face is wrong when
it is much further from the net face under it than from the one it matches best, or when even that best match is much
worse than is usual in this puzzle.
"""

from dataclasses import dataclass

import numpy as np
from propcache import cached_property

from foldwise.agents.geometry.parameters import DETAILS, MISMATCH
from foldwise.schema.candidate import ACCEPT, REJECT
from foldwise.schema.clue import TextureType
from foldwise.tools.vision.matching.details import residuals, unlikeness
from foldwise.tools.vision.matching.distances import Distances, apart
from foldwise.tools.vision.matching.rectified import RectifiedFace


@dataclass(frozen=True, eq=False)
class Match:
    """One face of a view against the faces of one net. Arrays are indexed as in `Distances`, by `rows[face]`."""

    seen: RectifiedFace
    rows: dict[int, int]
    costs: np.ndarray
    tones: np.ndarray
    lines: np.ndarray
    drawn: list[RectifiedFace]
    """The net's faces, by row."""

    @cached_property
    def closest(self) -> tuple[int, ...]:
        side, turn = divmod(int(self.costs.argmin()), self.seen.sides)
        return *divmod(side, 2), turn

    @cached_property
    def identity(self) -> dict[int, float]:
        """The cost of being each face of the net, however turned."""
        return dict(zip(self.rows, self.costs.min(axis=(1, 2)).tolist(), strict=True))

    @cached_property
    def like_turns(self) -> np.ndarray:
        """The mirrorings and turns in which it looks as much like its net face as it can."""
        costs = self.costs[self.closest[0]]
        return costs <= max(ACCEPT, costs.min())

    @cached_property
    def face(self) -> int:
        """The face of the net that it is most like."""
        return list(self.rows)[self.closest[0]]

    @cached_property
    def texture(self) -> TextureType:
        marks = self.seen.marks
        if marks.repeats:
            return "periodic"
        if marks.scattered:
            return "random"
        if marks.thin:
            return "linear"
        return "symmetric" if not marks.count or self.like_turns[self.closest[1]].sum() > 1 else "asymmetric"


def usual_distance(best: dict[RectifiedFace, float]) -> float:
    """How far off a true match is in this puzzle. Plain faces always match well, and say nothing about that."""
    distances = sorted(distance for face, distance in best.items() if not face.marks.plain) or [0.0]
    cap = MISMATCH.floor + MISMATCH.usual_of_quartile * distances[len(distances) // 4]
    return min(distances[int(MISMATCH.usual_rank * len(distances))], cap, MISMATCH.noisiest)


def neatest_view(views: list[dict[RectifiedFace, float]]) -> float:
    """How far off the worst face of the best view is. However many faces are wrong, it shows the draughtsman's care."""
    patterned = ([distance for face, distance in view.items() if not face.marks.plain] for view in views)
    return min((max(distances) for distances in patterned if len(distances) > 1), default=np.inf)


def match_face(
    distances: Distances, best: float, usual: float, neatest: float, pasted: bool, flat: bool = False
) -> Match:
    """`best` is the face's least distance to any net of the puzzle. A `flat` face lies on a net itself."""
    face, references = distances.face, distances.references
    floor = MISMATCH.floor * (1 + (MISMATCH.sliver / face.room) ** 4)
    worse_than_best = (distances.distance - best) / (floor + MISMATCH.of_best * best + MISMATCH.of_usual * usual)
    blur = 1 + (MISMATCH.blurred / face.narrowest) ** 2
    foreign = (MISMATCH.foreign_floor + MISMATCH.foreign_of_usual * usual) * blur
    costs = np.maximum(worse_than_best, distances.distance / foreign)
    tones, lines = distances.tones, distances.lines
    if face.narrowest > DETAILS.narrowest and not (pasted or face.marks.plain):
        blocks = np.zeros(tones.shape, tones.dtype)
        if usual < DETAILS.rough:
            _break_ties(distances, costs, blocks, flat and face.room < DETAILS.fringed)
            _tell_outlines_apart(distances, costs, blocks)
        if neatest < MISMATCH.exact:
            _doubt_likeness(distances, costs, blocks, neatest)
        tones, lines = tones + blocks, lines + blocks
    return Match(face, references.rows, costs, tones, lines, references.faces)


def _break_ties(distances: Distances, costs: np.ndarray, where: np.ndarray, fringed: bool) -> None:
    """In place. Raise the costs of ties that a closer look breaks, and say in which blocks."""
    face, references = distances.face, distances.references
    if np.count_nonzero(tied := costs < REJECT) < 2:
        return
    # In one ink and on a square, whatever sets two patterns apart shows without a closer look.
    is_simple = face.sides == 4 and face.marks.one_ink
    if is_simple and apart(references.among(tied, False), int(costs[tied].argmin())).max() < DETAILS.same:
        return
    emblem = face.stands_clear or (face.symbol is not None and not face.marks.one_ink)
    of_symbol = emblem and references.faces[costs.min(axis=(1, 2)).argmin()].symbol is not None
    if of_symbol:
        for own, other in zip(tied, references.faces, strict=True):
            own &= own.any() and other.symbol is not None
    least = DETAILS.distinct_symbols if of_symbol and not (face.marks.one_ink or fringed) else DETAILS.distinct_faces
    if apart(turns := references.among(tied, of_symbol), int(costs[tied].argmin())).max() > least / 2:
        blocks, contrast = residuals(face, references, np.argwhere(tied.reshape(len(tied), -1)), of_symbol)
        worse = _worse_than_best(blocks, contrast)
        costs[tied] = np.maximum(costs[tied], np.minimum(worse, apart(turns, int(worse.argmin())) / least))
        where[tied] = np.sqrt(blocks)


def _worse_than_best(blocks: np.ndarray, contrast: float) -> np.ndarray:
    squares = blocks.mean(axis=(1, 2))
    best = np.sqrt(squares.min())
    allowed = DETAILS.floor + DETAILS.of_best * best + DETAILS.roughness * best**2 / (contrast + 1e-3)
    return np.asarray(np.sqrt(squares - squares.min()) / allowed)


def _is_outline(face: RectifiedFace) -> bool:
    """Of a hollow symbol. Its descriptor hardly tells a ring from a diamond, and not at all from a hexagon."""
    return face.sides == 4 and face.marks.one_ink and face.marks.thin and face.stands_clear


def _tell_outlines_apart(distances: Distances, costs: np.ndarray, where: np.ndarray) -> None:
    """In place. The closer look also decides whether the tied patterns are copies of each other."""
    face, references = distances.face, distances.references
    if np.count_nonzero(tied := costs < REJECT) < 2 or not _is_outline(face):
        return
    index = np.argwhere(tied.reshape(len(tied), -1))
    if any(references.faces[row].symbol is None for row in index[:, 0]) or not face.symbol:
        return
    blocks, contrast = residuals(face, references, index, True)
    if (worse := _worse_than_best(blocks, contrast)).max() > ACCEPT:
        distinct = (unlikeness(references, index, int(worse.argmin()), True) / DETAILS.distinct_outlines) ** 2
        costs[tied] = np.maximum(costs[tied], np.minimum(worse, distinct))
        where[tied] = np.sqrt(blocks)


def _doubt_likeness(distances: Distances, costs: np.ndarray, where: np.ndarray, neatest: float) -> None:
    """In place. Among exact faces, one that only comes near the net's is another pattern, as a 3 is to an 8."""
    face, references = distances.face, distances.references
    tied = (costs < REJECT) & (distances.distance > DETAILS.same)
    if face.sides == 4 and tied.any() and not _is_outline(face):
        tied &= distances.distance > DETAILS.near_square
    if not tied.any():
        return
    index = np.argwhere(tied.reshape(len(tied), -1))
    blocks, contrast = residuals(face, references, index, False, DETAILS.grain)
    shares = np.sqrt(blocks.mean(axis=(1, 2))) / (contrast + DETAILS.faint)
    moved = (distances.distance < references.as_drawn([face])[0].reshape(tied.shape))[tied]
    if moved.any():
        alone, contrast = residuals(face, references, index[moved], True, DETAILS.grain)
        shares[moved] = np.minimum(shares[moved], np.sqrt(alone.mean(axis=(1, 2))) / (contrast + DETAILS.faint))
    allowed = (DETAILS.unlike + DETAILS.unlike_of_neatest * neatest) * (1 + (MISMATCH.blurred / face.room) ** 2)
    if face.marks.one_ink and face.marks.thin:
        allowed *= DETAILS.strokes
    costs[tied] = np.maximum(costs[tied], (shares / allowed) ** 2)
    where[tied] = np.sqrt(blocks)
