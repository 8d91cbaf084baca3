"""Specks of dirt on a scan. One on a blank face would make it a face of its own.

A small dot may be print, so only those are painted out that the bare paper around the figures accounts for.
"""

from dataclasses import dataclass
from itertools import chain

import cv2
import numpy as np

from foldwise.schema.page import Page
from foldwise.schema.scene import Figure, Scene, Scribble
from foldwise.tools.geometry import boxes
from foldwise.tools.vision import store
from foldwise.tools.vision.page import masks


@dataclass(frozen=True)
class DustParameters:
    largest: float = 0.09  # of a face's mean side; a pip is larger
    alone: int = 3  # of its own sizes from other ink; a full stop or the dot of a rule stands nearer
    fewest: int = 3  # specks on the paper; fewer may be print
    crowd: tuple[float, int] = (3, 4)  # times a figure's share of them, and so many more; beyond that it is stipple
    faintest: int = 30  # grey levels below its ground; a fainter speck does not disturb a match
    larger: float = 0.6  # quantile of the specks on the paper that bounds those on a face


DUST = DustParameters()


def with_dust(scene: Scene, page: Page) -> Scene:
    """With each speck on a face as a scribble of one point."""
    sizes = _on_paper(page, list(scene.options.values()), [scene.reference] if scene.reference else [])
    if len(sizes) < DUST.fewest:
        return scene
    density, largest = len(sizes) / (page.box[2] * page.box[3]), round(np.quantile(sizes, DUST.larger))

    def dusted(figure: Figure) -> Figure:
        specks = _on_faces(figure, largest)
        width, height = np.subtract(figure.box[2:], figure.box[:2])
        is_dirt = 0 < len(specks) <= DUST.crowd[0] * density * width * height + DUST.crowd[1]
        return figure.model_copy(update={"scribbles": figure.scribbles + specks}) if is_dirt else figure

    options = {label: dusted(figure) for label, figure in scene.options.items()}
    return scene.model_copy(update={"reference": scene.reference and dusted(scene.reference), "options": options})


def _on_paper(page: Page, options: list[Figure], others: list[Figure]) -> np.ndarray:
    """The size of each speck that stands alone there, with a pixel all round."""
    figures = options + others
    marks = page.leftovers([figure.box for figure in figures])
    sizes = (marks[:, 2:] - marks[:, :2]).max(axis=1, initial=0)
    small = np.flatnonzero(sizes - 2 <= max(map(_largest_on, chain(*map(_faces, figures))), default=0))
    gaps = np.maximum(marks[small, None, :2] - marks[:, 2:], marks[:, :2] - marks[small, None, 2:]).max(axis=2)
    lone = small[(gaps < DUST.alone * sizes[small, None]).sum(axis=1) == 1]
    labels = page.lettering(options, others).labels if len(lone) >= DUST.fewest else ()
    return sizes[[k for k in lone if all(boxes.gap(marks[k], label.box) for label in labels)]]


def _faces(figure: Figure) -> list[np.ndarray]:
    return [np.array(patch.corners, np.float32) for reading in figure.readings[:1] for patch in reading.patches]


def _largest_on(face: np.ndarray) -> float:
    return DUST.largest * cv2.arcLength(face, True) / len(face)


def _on_faces(figure: Figure, largest: int) -> list[Scribble]:
    left, top, right, bottom = np.maximum(figure.box, 0).tolist()
    grey = masks.grey_of(store.get(figure.picture).compact[top:bottom, left:right])
    depth = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, masks.square(largest // 2))
    faces, specks = _faces(figure), []
    for x, y, width, height in map(cv2.boundingRect, masks.outer_outlines(masks.above(depth, DUST.faintest))):
        middle, size = (left + x + (width - 1) / 2, top + y + (height - 1) / 2), max(width, height)
        under = (face for face in faces if cv2.pointPolygonTest(face, middle, False) > 0)
        if size > largest or size > max(map(_largest_on, under), default=0):
            continue
        # The tip of a filled shape is as narrow, but has more dark beside it.
        around = grey[max(y - 1, 0) : y + height + 1, max(x - 1, 0) : x + width + 1]
        if masks.rim_of(around).min() > int(around.min()) + depth[y : y + height, x : x + width].max() / 2:
            specks.append(Scribble(points=[middle, middle], width=size))
    return specks
