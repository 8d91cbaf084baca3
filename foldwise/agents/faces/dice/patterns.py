"""How alike the patterns on the faces of some views are, against the usual match in that drawing."""

from collections.abc import Sequence

import numpy as np

from foldwise.agents.faces.dice.likeness import WORST, Likeness, Seen
from foldwise.agents.faces.dice.parameters import LIKENESS
from foldwise.agents.geometry.parameters import DETAILS
from foldwise.schema.candidate import ACCEPT, REJECT
from foldwise.schema.scene import Figure
from foldwise.tools.vision.matching.details import residuals
from foldwise.tools.vision.matching.distances import ReferenceFaces
from foldwise.tools.vision.matching.rectified import RectifiedFace, descriptors_of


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
    return Likeness(list(faces), costs.clip(0, 2 * WORST), blank, max(faces)[0] + 1)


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
