"""How much work a page is worth while nothing on it has been read. Work is counted, and never timed."""

from functools import cached_property

import numpy as np

from foldwise.schema.page import Page, Search
from foldwise.schema.puzzle import MAX_OPTIONS
from foldwise.tools.vision.fitting.freeform.readings import FreeFigure
from foldwise.tools.vision.fitting.part_parameters import EFFORT, PARTS, Limit
from foldwise.tools.vision.page.glance import lettering_at_a_glance
from foldwise.tools.vision.page.splitting import drawings


class Effort:
    """Each limit is brief, unless the page looks like a puzzle's: by its layout, by its labels or by what was read."""

    def __init__(self, page: Page) -> None:
        self._page, self._folded = page, list[FreeFigure]()
        self.has_scene = False
        """Whether a reader has already made a puzzle of the page, however doubtful."""

    def allows(self, spent: float, limit: Limit) -> bool:
        """Whether to go on after so much in vain. Only past the brief limit are the labels looked for."""
        return spent < limit.brief or (spent < limit.full and (self.has_scene or self._looks_like_a_puzzle))

    @cached_property
    def is_crowd(self) -> bool:
        """Whether the page has more large, notched figures than a puzzle would, and no labels to them."""
        blobs, (*_, width, height) = self._page.figures(Search()), self._page.box
        large = [blob for blob in blobs if not blob.convex and blob.area > EFFORT.large * width * height]
        return len(large) > EFFORT.crowd and not self._looks_like_a_puzzle

    def closes_any(self, figures: list[FreeFigure]) -> bool:
        """Each is tried as it is drawn. Then the most promising goes on, for as long as the page is worth it."""
        open_: list[FreeFigure] = []
        for figure in figures:
            if figure not in self._folded and not self._may_fold():
                continue
            if not figure.needs_search:
                if figure.nets:
                    return True
                continue
            if figure not in self._folded:
                self._folded.append(figure)
                figure.attempt.advance()
            if figure.attempt.has_closed:
                return True
            open_.append(figure)
        while open_ and self._may_fold():
            attempt = min((figure.attempt for figure in open_), key=lambda attempt: attempt.promise)
            if attempt.promise == np.inf:
                break
            attempt.advance()
            if attempt.has_closed:
                return True
        return False

    def _may_fold(self) -> bool:
        return self.allows(
            sum(each.attempt.work for each in self._folded if not each.attempt.has_closed), EFFORT.folding
        )

    @cached_property
    def _looks_like_a_puzzle(self) -> bool:
        return _has_a_given_figure(self._page) or _has_labels(self._page)


def _has_a_given_figure(page: Page) -> bool:
    """Whether it holds one net with smaller views, or one solid with sheets, and those are of about one size."""
    blobs = sorted(page.figures(Search()), key=lambda blob: blob.solidity)
    blobs = [blob for blob in blobs if blob.area > PARTS.small_solid * max(each.area for each in blobs)]
    if not 2 < len(blobs) <= EFFORT.crowd:
        return False
    (net, *views), (*sheets, solid) = blobs, blobs
    if net.solidity < PARTS.compact and all(view.area < PARTS.like_area * net.area for view in views):
        options = views if views[0].solidity > PARTS.sprawling else []
    else:
        are_sheets = sheets[len(sheets) // 2].solidity < PARTS.sprawling and sheets[-1].solidity < PARTS.compact
        options = sheets if are_sheets and solid.solidity > sheets[-1].solidity + EFFORT.plumper else []
    areas = [option.area for option in options]
    return bool(areas) and max(areas) < PARTS.like_option * min(areas)


def _has_labels(page: Page) -> bool:
    """Whether most of its drawings have one, with few gaps in their alphabet."""
    codes = {ord(label.text) for label in lettering_at_a_glance(page).labels}
    return len(codes) > max(1, min(len(drawings(page)), MAX_OPTIONS) / 2) and max(codes) - min(codes) <= len(codes)
