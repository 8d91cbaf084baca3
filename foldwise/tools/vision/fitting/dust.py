"""Specks of dirt on a scan. One on a blank face would make it a face of its own.

A small dot may be print. So none is painted out unless the bare paper has specks of its size too, and
`agents/geometry/unchecked.py` doubts what rests on that alone.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain

import cv2
import numpy as np

from foldwise.schema.page import Page
from foldwise.schema.scene import Figure, Scene, Scribble
from foldwise.tools.geometry import boxes
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.counting import figures_of
from foldwise.tools.vision.page import masks


@dataclass(frozen=True)
class DustParameters:
    largest: float = 0.09  # of a face's mean side; a pip is larger
    alone: int = 3  # of its own sizes from other ink; a full stop or a dot of stipple stands nearer
    marks: tuple[int, int] = (3, 1000)  # fewer specks on the paper may be print, and more marks are its grain
    crowd: tuple[float, int] = (3, 4)  # times a face's share of the specks, and so many more; past that, print
    faintest: int = 30  # grey levels below its ground; a fainter speck does not disturb a match
    larger: float = 0.6  # quantile of the specks on the paper that bounds those on a face


DUST = DustParameters()


def with_dust(scene: Scene, page: Page) -> Scene:
    """With each speck on a face as a scribble of one point."""
    sizes = _on_paper(page, list(scene.options.values()), [scene.reference] if scene.reference else [])
    if len(sizes) < DUST.marks[0]:
        return scene
    density, largest = len(sizes) / (page.box[2] * page.box[3]), round(np.quantile(sizes, DUST.larger))

    def dusted(figure: Figure) -> Figure:
        dots = _dots_on(figure, largest)
        specks = np.concatenate([dots[:0], *(_dirt_among(dots, face, density) for face in _faces(figure))])
        middles, widths = ((specks[:, :2] + specks[:, 2:] - 1) / 2).tolist(), _sizes(specks).tolist()
        found = [Scribble(points=[middle] * 2, width=width) for middle, width in zip(middles, widths, strict=True)]
        return figure.model_copy(update={"scribbles": figure.scribbles + found})

    return _with_each(scene, dusted)


def as_printed(scene: Scene) -> Scene | None:
    """With its specks back in place, or None if it had none."""

    def restored(figure: Figure) -> Figure:
        return figure.model_copy(update={"scribbles": [each for each in figure.scribbles if not _is_speck(each)]})

    has_specks = any(_is_speck(each) for figure in figures_of(scene) for each in figure.scribbles)
    return _with_each(scene, restored) if has_specks else None


def _is_speck(scribble: Scribble) -> bool:
    return len(set(scribble.points)) <= 1


def _with_each(scene: Scene, changed: Callable[[Figure], Figure]) -> Scene:
    options = {label: changed(figure) for label, figure in scene.options.items()}
    return scene.model_copy(update={"reference": scene.reference and changed(scene.reference), "options": options})


def _on_paper(page: Page, options: list[Figure], others: list[Figure]) -> np.ndarray:
    """The size of each speck that stands alone there, with a pixel all round."""
    figures = options + others
    marks = page.leftovers([figure.box for figure in figures])
    small = marks[_sizes(marks) - 2 <= max(map(_largest_on, chain(*map(_faces, figures))), default=0)]
    if len(small) < DUST.marks[0] or len(marks) > DUST.marks[1]:
        return np.zeros(0)
    lone = small[_stand_alone(small, marks)]
    labels = page.lettering(options, others).labels if len(lone) >= DUST.marks[0] else ()
    return _sizes(lone)[[all(boxes.gap(mark, label.box) for label in labels) for mark in lone]]


def _dots_on(figure: Figure, largest: int) -> np.ndarray:
    """The boxes of the small dark marks, on a ground of any colour."""
    left, top, right, bottom = np.maximum(figure.box, 0).tolist()
    grey = masks.grey_of(store.get(figure.picture).compact[top:bottom, left:right])
    depth = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, masks.square(largest // 2))
    dots = []
    for x, y, width, height in map(cv2.boundingRect, masks.outer_outlines(masks.above(depth, DUST.faintest))):
        # The tip of a filled shape is as narrow, but has more dark beside it.
        around = grey[max(y - 1, 0) : y + height + 1, max(x - 1, 0) : x + width + 1]
        beside = int(around.min()) + depth[y : y + height, x : x + width].max() / 2
        if max(width, height) <= largest and masks.rim_of(around).min() > beside:
            dots.append((left + x, top + y, left + x + width, top + y + height))
    return np.array(dots, int).reshape(-1, 4)


def _dirt_among(dots: np.ndarray, face: np.ndarray, density: float) -> np.ndarray:
    """Those on this face, unless they are too many, too close or too well centred to have fallen there by chance."""
    own = dots[[cv2.pointPolygonTest(face, corner, False) > 0 for corner in dots[:, :2].tolist()]]
    is_centred = (abs((own[:, :2] + own[:, 2:] - 1) / 2 - face.mean(axis=0)) < _largest_on(face) / 2).all(axis=1)
    own, (times, more) = own[(_sizes(own) <= _largest_on(face)) & ~is_centred], DUST.crowd
    if len(own) > times * density * cv2.contourArea(face) + more:
        return own[:0]
    return own if len(own) <= more or _stand_alone(own, own).mean() > 0.5 else own[:0]


def _stand_alone(some: np.ndarray, every: np.ndarray) -> np.ndarray:
    gaps = np.maximum(some[:, None, :2] - every[:, 2:], every[:, :2] - some[:, None, 2:]).max(axis=2)
    return (gaps < DUST.alone * _sizes(some)[:, None]).sum(axis=1) == 1


def _sizes(marks: np.ndarray) -> np.ndarray:
    return (marks[:, 2:] - marks[:, :2]).max(axis=1)


def _faces(figure: Figure) -> list[np.ndarray]:
    return [np.array(patch.corners, np.float32) for reading in figure.readings[:1] for patch in reading.patches]


def _largest_on(face: np.ndarray) -> float:
    return DUST.largest * cv2.arcLength(face, True) / len(face)
