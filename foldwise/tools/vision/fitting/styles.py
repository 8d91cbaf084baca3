"""How a figure is drawn, whatever it shows.

One hand draws a puzzle's nets and solids: straight sides, folds that run in from them, one pen and one set of colours.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from propcache import cached_property

from foldwise.tools.geometry import polygons
from foldwise.tools.vision.fitting.detections import Detection
from foldwise.tools.vision.fitting.part_parameters import STYLES
from foldwise.tools.vision.page import masks


class Style:
    """Each part is measured when it is first asked for."""

    def __init__(self, detection: Detection) -> None:
        self.detection, self._tracing = detection, detection.tracing

    @cached_property
    def is_faceted(self) -> bool:
        """Whether its sides are straight, and a straight line runs in from them, as a fold or an edge does."""
        if not self.detection.is_polygon or self.detection.is_ragged:
            return False
        tracing, (length, directions) = self._tracing, STYLES.fold
        inside = self._inside(round(tracing.pen / 2 + STYLES.margin))
        rays = length * tracing.size * np.exp(2j * np.pi * np.arange(directions) / directions)
        # Most figures have several folds, so a few of the places show one.
        for places in (tracing.outline[k :: STYLES.batches] for k in range(STYLES.batches)):
            starts, ends = np.repeat(places, directions), (places[:, None] + rays).ravel()
            inward = masks.sampled(inside, ends) & masks.sampled(inside, (starts + ends) / 2)
            if inward.any() and tracing.support(starts[inward], ends[inward]).max() > STYLES.drawn:
                return True
        return False

    @cached_property
    def is_upright(self) -> bool:
        """Whether all its sides run across or down, as those of a solid's view never do."""
        chords = np.roll(self._tracing.outline, 2) - self._tracing.outline
        return bool(np.cos(4 * np.angle(chords)).mean() > STYLES.upright)

    @property
    def is_table(self) -> bool:
        """Whether it is a grid of words. A net with fine patterns may pass for one."""
        return self.words >= STYLES.words

    def is_table_among(self, others: Sequence["Style"]) -> bool:
        """Whether it is one, and has far more words than they seem to."""
        return self.is_table and all(self.words > STYLES.wordier * each.words for each in others)

    def is_faint_among(self, others: Sequence["Style"]) -> bool:
        """Whether it lacks the dark outline that most of them have."""
        usual = float(np.median([each._pen for each in others]))
        return usual > STYLES.dark_pen and self._pen < STYLES.faint_pen * usual

    def is_gaudy_among(self, others: Sequence["Style"]) -> bool:
        """Whether most of it is in colours that none of them has, while most of them share theirs."""
        if len(others) < 2 or self._own_colours(others) < STYLES.own_colours:
            return False
        shares = [each._own_colours([other for other in others if other is not each]) for each in others]
        return bool(np.median(shares) < STYLES.own_colours / 2)

    def _inside(self, margin: int) -> np.ndarray:
        outline = polygons.to_pairs(self._tracing.outline).round().astype(np.int32)
        return masks.shrink(masks.inside([outline], self._darkness), margin)

    @cached_property
    def _darkness(self) -> np.ndarray:
        return cv2.convertScaleAbs(cv2.cvtColor(self._tracing.image, cv2.COLOR_RGB2GRAY), alpha=-255, beta=255)

    @cached_property
    def _pen(self) -> float:
        """The darkness that three quarters of its outline reach."""
        x, y = polygons.to_pairs(self._tracing.outline).round().astype(int).T
        return float(np.sort(masks.grow(self._darkness, 1)[y, x])[len(x) // 4])

    @cached_property
    def _colours(self) -> np.ndarray:
        """The share of its area in each cell of the colour cube."""
        image, steps = self._tracing.image.clip(0, 0.999), [STYLES.colour_steps] * 3
        counts = cv2.calcHist([image], [0, 1, 2], self._inside(2), steps, [0, 1] * 3).ravel()
        return counts / max(counts.sum(), 1)

    def _own_colours(self, others: Sequence["Style"]) -> float:
        return float(self._colours[np.max([each._colours for each in others], axis=0) < STYLES.trace].sum())

    @cached_property
    def words(self) -> int:
        """How many low, wide blots stand between its rules, if those are upright."""
        if not self.is_upright:
            return 0
        edges = masks.above(cv2.morphologyEx(self._darkness, cv2.MORPH_GRADIENT, np.ones((2, 2))), STYLES.faintest)
        across, down = (cv2.morphologyEx(edges, cv2.MORPH_OPEN, np.ones(shape)) for shape in STYLES.rules)
        marks = self._inside(2) & ~masks.grow(np.maximum(across, down), 1) & edges
        # Letters join into words, and the parts of a symbol into something higher.
        joined, (low, high) = (
            cv2.morphologyEx(marks, cv2.MORPH_CLOSE, masks.square(STYLES.letter_gap)),
            STYLES.word_height,
        )
        sizes = (cv2.boundingRect(outline)[2:] for outline in masks.outlines(joined))
        return sum(low <= height < high and width > STYLES.word_shape * height for width, height in sizes)
