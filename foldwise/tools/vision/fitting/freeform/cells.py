"""A figure cut along its lines and its changes of colour."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np
from propcache import cached_property

from foldwise.tools.geometry import polygons
from foldwise.tools.vision.fitting.freeform.linework import Linework
from foldwise.tools.vision.fitting.freeform.parameters import CELLS
from foldwise.tools.vision.fitting.freeform.straightening import polygon_of
from foldwise.tools.vision.page import masks


@dataclass(frozen=True, eq=False)
class Cell:
    """A stretch of the figure that reaches the middle of the lines around it."""

    mask: np.ndarray
    """As large as the tracing."""
    tone: float
    """The brightness of its ground."""
    pen: float
    parts: int = 1
    """How many cells of the drawing it holds."""
    guess: np.ndarray | None = None
    """A polygon to take it for, other than its own."""

    @property
    def is_guessed(self) -> bool:
        return self.guess is not None

    @cached_property
    def window(self) -> tuple[slice, slice]:
        """Its rows and columns, and two more all round. Most cells are a small part of the tracing."""
        x, y, width, height = cv2.boundingRect(self.mask)
        return slice(max(y - 2, 0) // 2 * 2, y + height + 2), slice(max(x - 2, 0) // 2 * 2, x + width + 2)

    @cached_property
    def outline(self) -> np.ndarray:
        """Anticlockwise, around all that it encloses."""
        near, corner = self.mask[self.window], (self.window[1].start, self.window[0].start)
        contours = cv2.findContours(near, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE, offset=corner)[0]
        points = polygons.anticlockwise(polygons.to_complex(max(contours, key=len)))
        wrapped = points.take(np.arange(-2, len(points) + 2), mode="wrap")
        chords = wrapped[4:] - wrapped[:-4]
        return points + 0.5j * chords / (abs(chords) + 1e-9)

    @cached_property
    def area(self) -> int:
        return cv2.countNonZero(self.mask)

    @cached_property
    def polygon(self) -> np.ndarray | None:
        """None if its outline is not a few straight sides."""
        return self.guess if self.is_guessed else polygon_of(self.outline, self.pen)

    @property
    def corners(self) -> int:
        return CELLS.most_corners + 1 if self.polygon is None else len(self.polygon)

    @cached_property
    def _fringe(self) -> np.ndarray:
        """The pixels just outside it, as flat indices."""
        near, (rows, columns) = self.mask[self.window], self.window
        x, y = cv2.findNonZero(masks.grow(near, 1) & ~near).reshape(-1, 2).T
        return (y + rows.start) * self.mask.shape[1] + x + columns.start

    def border(self, other: np.ndarray) -> int:
        """For how many pixels it runs along that mask."""
        return int(np.count_nonzero(other.take(self._fringe)))

    def along(self, other: np.ndarray) -> np.ndarray:
        """The points of that border."""
        y, x = np.divmod(self._fringe[other.take(self._fringe) > 0], other.shape[1])
        return x + 1j * y

    def __or__(self, other: "Cell") -> "Cell":
        tone = max(self, other, key=lambda cell: cell.area).tone
        return Cell(self.mask | other.mask, tone, self.pen, self.parts + other.parts)


class Cells:
    def __init__(self, linework: Linework, along: Literal["through", "bold", "fine"]) -> None:
        """Cut along that mask of the linework. The fine cut is made at every neck too."""
        lines = linework.through if along == "through" else linework.bold
        lines = linework.fine if along == "fine" and linework.fine is not None else lines
        self._leak = {"through": np.inf, "bold": CELLS.leak, "fine": 0}[along]
        self.linework, self.tracing, self.pen, self.black = linework, linework.tracing, linework.pen, linework.black
        seeds, self._tones = self._seeds(masks.shrink(linework.inside, round(self.pen)) & ~lines)
        self._labels = _nearest((seeds > 0) | (linework.inside == 0))(seeds)
        self.outside = np.uint8(255) * (self._labels == 0)
        """From the middle of the outline."""
        self.unlined = self.outside & ~masks.grow(lines, 1)

    def _seeds(self, bare: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Only broad stretches found a cell, which leaves out slivers between a line and its echo."""
        grain, brightness = self.tracing.scale, self.linework.brightness.ravel()
        rooms = cv2.connectedComponents(bare, connectivity=4)[1]
        count, seeds = cv2.connectedComponents(masks.shrink(bare, max(1, round(grain * CELLS.sliver))))
        if count == 1:
            return seeds, np.ones(1)
        flat, room_of = seeds.ravel().astype(np.intp), np.zeros(count, int)
        sizes = np.bincount(flat)
        tones, room_of[flat] = np.bincount(flat, brightness) / sizes, rooms.ravel()
        # A neck between like tones runs past a pattern. Between unlike ones it is a leak.
        alike = (room_of[:, None] == room_of) & (abs(tones[:, None] - tones) < self._leak) & (np.arange(count) > 0)
        alike[0] = False
        np.fill_diagonal(alike, True)
        nearest = _nearest(seeds > 0)
        seeds = nearest((alike * sizes).argmax(axis=1).take(flat).reshape(bare.shape)) * (nearest(rooms) == rooms)
        is_large = np.bincount(seeds.ravel(), minlength=count) >= max(CELLS.least_area, (CELLS.speck * grain) ** 2)
        return (np.arange(count) * is_large).take(seeds), tones

    @cached_property
    def all(self) -> list[Cell]:
        """The largest first. There are none if the figure has too many."""
        areas = np.bincount(self._labels.ravel())
        kept = [k for k in np.argsort(-areas, kind="stable").tolist() if k and areas[k]]
        if len(kept) > CELLS.most_cells:
            return []
        labels = self._labels.astype(np.int32)
        return [Cell(cv2.inRange(labels, np.array(k), np.array(k)), float(self._tones[k]), self.pen) for k in kept]

    @cached_property
    def outer(self) -> list[Cell]:
        """Each with all that it encloses, which is its pattern."""
        found: list[Cell] = []
        for cell in sorted(self.all, key=lambda cell: -polygons.area(cell.outline)):
            if any(2 * cv2.countNonZero(cell.mask & other.mask) > cell.area for other in found if other.parts > 1):
                continue
            if polygons.area(cell.outline) > cell.area + CELLS.least_area:
                filled = masks.inside(masks.outlines(cell.mask), cell.mask)
                cell = Cell(filled, cell.tone, self.pen, 2)
            found.append(cell)
        return found


def _nearest(known: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """Gives each pixel of a picture the value at the nearest known one."""
    gaps = (~known).view(np.uint8)
    index = cv2.distanceTransformWithLabels(gaps, cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL)[1]
    places = np.flatnonzero(known).take(index.astype(np.intp) - 1)
    return lambda picture: picture.take(places)
