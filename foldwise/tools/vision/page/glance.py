"""The labels on a page whose figures have not been read."""

import math
from collections.abc import Sequence
from itertools import chain, pairwise

from foldwise.schema.page import Box, Lettering, Line, Page
from foldwise.schema.puzzle import MAX_OPTIONS
from foldwise.schema.scene import Figure
from foldwise.tools.geometry.boxes import rows
from foldwise.tools.vision import store
from foldwise.tools.vision.page.lettering import read_lettering
from foldwise.tools.vision.page.parameters import LABELS
from foldwise.tools.vision.page.splitting import drawings


def lettering_at_a_glance(page: Page) -> Lettering:
    """Kept apart from `page.lettering`, which sees more of the print around the same figures once they are read."""
    picture = store.get(page.picture)
    if Lettering not in picture.memo:
        # What spans half the page is no option. It may be a header with a side bar, whose box would hide every label.
        found = [each for each in drawings(page) if 2 * math.prod(each.size) < page.box[2] * page.box[3]]
        found = [each for each in found if max(each.size) < LABELS.strip * min(each.size)]
        figures = [Figure(picture=page.picture, box=drawing.box) for drawing in found]
        options, others = figures[:MAX_OPTIONS], figures[MAX_OPTIONS:]
        read = read_lettering(picture.pixels, options, others, LABELS.glanced) if len(found) > 1 else Lettering()
        picture.memo[Lettering] = read
    kept: Lettering = picture.memo[Lettering]
    sizes = [max(right - left, bottom - top) for left, top, right, bottom in (label.box for label in kept.labels)]
    return kept if max(sizes, default=0) < LABELS.of_page * max(page.box) else Lettering()


def has_labels(page: Page) -> bool:
    """A to D, or else one for most of its drawings with hardly a gap in the alphabet. Text has letters everywhere."""
    lettering = lettering_at_a_glance(page)
    codes = {ord(label.text) for label in lettering.labels}
    if codes.issuperset(b"ABCD"):
        return True
    if len(codes) == 2 and lettering.orientation:  # Some two marks pass for neighbours in one of the eight ways up.
        return False
    if not lettering.orientation and _are_stray_numbers(lettering.labels):
        return False
    are_most = len(codes) > max(1, min(len(drawings(page)), MAX_OPTIONS) / 2)
    return are_most and max(codes) - min(codes) < len(codes) + (len(codes) > 2)


def _are_stray_numbers(labels: Sequence[Line]) -> bool:
    """Axes and tables have digits too, but not once each in order along the rows or down the columns."""
    if not all(label.text.isdigit() for label in labels):
        return False
    ways = rows(labels, lambda each: each.box), rows(labels, _transposed)
    return not any(all(a.text < b.text for a, b in pairwise(chain.from_iterable(way))) for way in ways)


def _transposed(label: Line) -> Box:
    left, top, right, bottom = label.box
    return top, left, bottom, right
