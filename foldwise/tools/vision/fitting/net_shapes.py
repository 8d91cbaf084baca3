"""Every net of a kind of solid as an outline, and the search for those that resemble a traced one."""

from dataclasses import dataclass
from functools import cache
from itertools import accumulate, product

import numpy as np
from propcache import cached_property

from foldwise.tools.geometry import nets, polygons
from foldwise.tools.geometry.catalogue import KINDS, make_solid
from foldwise.tools.geometry.mesh import Side, across, flatten
from foldwise.tools.geometry.placements import placements
from foldwise.tools.vision.fitting.parameters import NETS

_POINTS = 64
_QUARTERS = np.array([[0.25, 0.75], [0.75, 0.25]], complex)
"""Takes a fold's ends to two points along it."""
_STEPS = {0: 1, 1: 9, 2: 6}
"""Proportions tried for each free length, by how many the kind has."""


@dataclass(frozen=True)
class NetShape:
    """One net of one kind. All of a net's vertices lie on its outline, so they go by their place in it."""

    kind: str
    hinges: nets.Hinges

    @cached_property
    def _sides(self) -> tuple[Side, ...]:
        return nets.outline(KINDS[self.kind].faces, self.hinges)

    @cached_property
    def _starts(self) -> np.ndarray:
        """Where each of those sides starts, among the corners of all faces."""
        before = [0, *accumulate(map(len, KINDS[self.kind].faces))]
        return np.array([before[f] + k for f, k in self._sides])

    @cached_property
    def faces(self) -> list[list[int]]:
        """Each face's corners, as indices into the outline."""
        faces = KINDS[self.kind].faces

        def place(side: Side) -> int:
            while side not in self._sides:
                face, k = across(faces)[side]
                side = face, (k + 1) % len(faces[face])
            return self._sides.index(side)

        return [[place((f, k)) for k in range(len(face))] for f, face in enumerate(faces)]

    @cached_property
    def folds(self) -> np.ndarray:
        """The two ends of each fold, (folds, 2)."""
        sides = [side for side, _ in nets.folds(KINDS[self.kind].faces, self.hinges)]
        return np.array([(self.faces[f][k], self.faces[f][(k + 1) % len(self.faces[f])]) for f, k in sides])

    def outline(self, flat: list[np.ndarray]) -> np.ndarray:
        """The outline in picture orientation, from `flat_faces`."""
        laid = nets.lay_out(KINDS[self.kind].faces, self.hinges, flat)
        return np.concatenate(laid, axis=-1).take(self._starts, axis=-1).conj()


@dataclass(frozen=True)
class Guess:
    net: NetShape
    shape: np.ndarray
    corners: np.ndarray
    """The net's outline, laid roughly over the traced one."""
    gap: float


def flat_faces(kind: str, shapes: np.ndarray) -> list[np.ndarray]:
    return flatten(KINDS[kind].faces, KINDS[kind].vertices(shapes))


def _signature(outlines: np.ndarray) -> tuple[np.ndarray, np.ndarray, tuple[np.ndarray, ...]]:
    """Outlines with position, size and squash taken out: their corners, and evenly spaced points of unit norm.

    Last come a, b and c, for which a * z + b * conj(z) + c puts those back.
    """
    centre, skew = polygons.whitening(outlines)
    plain = (outlines - centre) - skew * (outlines - centre).conj()
    points = polygons.resample(plain, _POINTS)
    norm = np.linalg.norm(points, axis=-1, keepdims=True)
    size = norm / np.maximum(1 - abs(skew) ** 2, 1e-9)
    return plain / norm, points / norm, (size, size * skew, centre)


@cache
def _catalogue(kind: str) -> tuple[list[NetShape], np.ndarray, np.ndarray, np.ndarray]:
    """Nets of both hands, sample proportions, and for each pair of those its corners and its spectrum."""
    mirror = placements(make_solid(kind), mirrored=True)[0].faces
    mirrored = [
        tuple(sorted((min(mirror[f], mirror[g]), max(mirror[f], mirror[g])) for f, g in hinges))
        for hinges in nets.nets_of(kind)
    ]
    shapes_of = [NetShape(kind, hinges) for hinges in dict.fromkeys([*nets.nets_of(kind), *mirrored])]
    limits = KINDS[kind].limits
    lengths = [np.geomspace(low * 1.05, high / 1.05, _STEPS[len(limits)]) for low, high in limits]
    shapes = np.array(list(product(*lengths)))
    flat = flat_faces(kind, shapes)
    corners, points, _ = _signature(np.stack([net.outline(flat) for net in shapes_of]))
    return shapes_of, shapes, corners.astype(np.complex64), np.fft.fft(points).conj().astype(np.complex64)


@cache
def _magnitudes(kind: str) -> np.ndarray:
    return abs(_catalogue(kind)[3])


class NetSearch:
    """For the nets whose outline is most like this one under any affine map."""

    def __init__(self, outline: np.ndarray) -> None:
        _, points, restore = _signature(outline)
        self._spectrum = np.fft.fft(points).astype(np.complex64)
        self._restore = [each.item() for each in restore]

    def guesses(self, kind: str, widest: float = NETS.widest_gap) -> list[Guess]:
        """Best first, and none far behind that or with a gap beyond the `widest`. A gap of 0 is a perfect match."""
        shapes_of, shapes, corners, spectra = _catalogue(kind)
        least, restore = (1 - widest**2) ** 0.5, self._restore
        # Spectra overlap no more than their magnitudes do, which spares most nets the transform.
        hopeful = _magnitudes(kind) @ abs(self._spectrum) / _POINTS >= least - 1e-4
        if not len(kept := np.flatnonzero(hopeful.any(axis=1))):
            return []
        overlap = np.zeros((len(kept), *spectra.shape[1:]), np.complex64)
        overlap[hopeful[kept]] = np.fft.ifft(spectra[hopeful] * self._spectrum)
        likeness = abs(overlap)
        best = likeness.max(axis=1)
        peaks = best * (best >= polygons.preceding(best)) * (best >= polygons.following(best))
        near = np.flatnonzero(peaks >= least)
        guesses: list[Guess] = []
        seen: list[np.ndarray] = []
        for index in near[np.argsort(-peaks.take(near))[: 8 * NETS.guesses]].tolist():
            row, start = divmod(index, _POINTS)
            gap = max(0, 1 - peaks.item(index) ** 2) ** 0.5
            if guesses and gap >= guesses[0].gap + NETS.gap_lead:
                break
            net, shape = kept[row], int(likeness[row, :, start].argmax())
            turned = corners[net, shape] * overlap[row, shape, start]
            laid = restore[0] * turned + restore[1] * turned.conj() + restore[2]
            marks = (laid[shapes_of[net].folds] @ _QUARTERS).ravel()
            if not seen or abs(marks[:, None, None] - seen).min(axis=2).max(axis=0).min() >= NETS.same_folds:
                seen.append(marks)
                guesses.append(Guess(shapes_of[net], shapes[shape], laid, gap))
                if len(guesses) == NETS.guesses:
                    break
        return guesses
