"""Which searches, fits and foldings a reader goes on with, by how many have been in vain."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Self

import cv2
import numpy as np
from propcache import cached_property

from foldwise.schema.goal import Goal
from foldwise.schema.page import Blob, Page, Search
from foldwise.tools.geometry.boxes import gap
from foldwise.tools.geometry.catalogue import KINDS
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.detections import Detection, misfit_of
from foldwise.tools.vision.fitting.effort.ledger import current_ledger, fitting_work
from foldwise.tools.vision.fitting.effort.outlines import is_misshapen, is_poorly_read, repeats
from foldwise.tools.vision.fitting.effort.signs import likely_solids
from foldwise.tools.vision.fitting.freeform.readings import FreeFigure
from foldwise.tools.vision.fitting.nets import read_net
from foldwise.tools.vision.fitting.parameters import DETECTIONS
from foldwise.tools.vision.fitting.part_parameters import DICE, EFFORT, PARTS, Limit
from foldwise.tools.vision.fitting.searching import BOLD, MENDING, SEARCHES, detections_of
from foldwise.tools.vision.page.glance import has_labels
from foldwise.tools.vision.page.paper import is_grain, is_textured
from foldwise.tools.vision.page.splitting import drawings


class Effort:
    """Each limit is brief, unless the page looks like a puzzle's: by its layout, by its labels or by what was read."""

    def __init__(self, page: Page, of_one_net: bool = False, unanswerable: bool = False) -> None:
        """If the question is `of_one_net`, a figure by itself is a puzzle's layout too.

        If it is `unanswerable` by folding, a net would only be described, which is worth less.
        """
        self._page, self._of_one_net, self._unanswerable = page, of_one_net, unanswerable
        self._pool: list[Detection] = []
        self._passed: set[Detection] = set()
        self._has_mended = False
        ledger = current_ledger()
        self._detect, self.free, self._account = ledger.detect, ledger.free, ledger.accounts[page.picture]
        self._folded = self._account.folded
        self.has_scene = False
        """Whether a reader has already made a puzzle of the page, however doubtful."""
        self.lacks_a_part = False
        """Whether that puzzle cannot be answered, as when its net does not fold or its views were not read."""

    @classmethod
    def for_folding(cls, page: Page, goal: Goal) -> Self | None:
        """Asked for a view or a turn, folding proves nothing. Only a likely page is then searched for its guess."""
        effort = cls(page, goal.yes_no, bool(goal.unsupported and not goal.compares))
        return None if goal.stepped and not effort.may_hold_a_net else effort

    def searches(self, most: int) -> Iterator[tuple[list[Detection], list[Detection]]]:
        """As `detections_of`. Once too many figures have proved to be no net, only one that mends a net."""
        self._pool = []
        for pool, found in detections_of(self._page, most, self._makes, self._detect):
            self._pool = pool
            self._account.found |= dict.fromkeys(pool)
            yield pool, found

    def _makes(self, search: Search) -> bool:
        if is_worth := self._is_worth(search):
            self._account.searches[search] = self._page.work(search)
        return is_worth

    @property
    def is_spent(self) -> bool:
        """Whether all families together have used up what a page with no labels is allowed before it is read."""
        unpromising, promising = EFFORT.allowance
        if self._has_mended or (self.has_scene and not self.lacks_a_part) or (spent := self._spent) < unpromising:
            return False
        if spent < promising and not self._unanswerable and self.is_promising:
            return False
        return self._is_thronged or not has_labels(self._page)

    @property
    def _spent(self) -> float:
        return (self._account.in_vain + self._account.next_search) / max(1, self._area / EFFORT.usual_page)

    def _is_worth(self, search: Search) -> bool:
        if not self._pool or (self.has_scene and not self.is_spent):
            return True
        if self._is_all_grain or (self._unanswerable and not self.is_promising):
            return False
        if search not in BOLD and self._is_textured and not self.is_promising:
            return False
        if self.is_spent:
            # The pieces of a net in broken lines or tiles may have used it up.
            self._has_mended = search in MENDING and self._spent < EFFORT.allowance[1] and self._mends_a_net(search)
            return self._has_mended or self._sees_through(search)
        wasted = sum(map(self._wasted, self._pool))
        outlined = sum(len(self._page.figures(SEARCHES[k])) for k in {each.search for each in self._pool})
        is_cluttered = wasted + EFFORT.clutter * outlined >= EFFORT.patience.brief and not self.is_promising
        is_allowed = not (self.is_crowd or is_cluttered) and self._allows(wasted, EFFORT.patience)
        return is_allowed or (search in MENDING and self._mends_a_net(search)) or self._sees_through(search)

    def _sees_through(self, search: Search) -> bool:
        """Whether it drops the pale ruling of a tilted sheet, which was all that the earlier searches saw."""
        if search != BOLD[0] or not any(self._is_backdrop(each.blob) for each in self._pool):
            return False
        ink = self._page.ink(Search())
        return bool(np.count_nonzero(ink.strength > search.faintest) < EFFORT.bold * np.count_nonzero(ink.mask))

    def _mends_a_net(self, search: Search) -> bool:
        """Of a net in pale or broken lines, the earlier searches saw only the pieces and the symbols."""
        if cv2.mean(self._page.ink(search).mask)[0] > 255 * EFFORT.flooded or self._is_thronged:
            return False
        self._account.searches[search] = self._page.work(search)
        picture, blobs = store.get(self._page.picture), sorted(self._page.figures(search), key=lambda blob: -blob.area)
        new = [blob for blob in blobs if self._is_large_and_notched(blob) and self._is_new(blob)]
        found = (self._detect(picture, blob, SEARCHES.index(search)) for blob in new[: EFFORT.most_mended])
        neat = (each for each in found if not self._is_backdrop(each.blob) and each.is_polygon)
        return any(misfit_of(read_net(each.tracing, list(KINDS))) < PARTS.sure_view for each in neat)

    @property
    def _is_thronged(self) -> bool:
        large, every = EFFORT.throng
        return len(drawings(self._page)) > large or len(self._page.figures(Search())) > every

    def _is_new(self, blob: Blob) -> bool:
        known = [*self._page.figures(Search()), *(each.blob for each in self._pool)]
        near = (each for each in known if not gap(blob.box, each.box))
        return not any(1 / EFFORT.mended < blob.area / each.area < EFFORT.mended for each in near)

    def _is_large_and_notched(self, blob: Blob) -> bool:
        return blob.area > EFFORT.large * self._area and not blob.convex

    @cached_property
    def is_crowd(self) -> bool:
        """Whether the page has more large, notched figures than a puzzle would, and no labels to them."""
        large = sum(map(self._is_large_and_notched, self._page.figures(Search())))
        return large > EFFORT.crowd and not self._looks_like_a_puzzle

    def worth_fitting(self, pool: list[Detection]) -> Iterator[Detection]:
        """Largest first. Until one proves to be a net, only the first few of each search."""
        wasted, has_net = defaultdict[tuple[int, bool], float](float), False
        for detection in sorted(pool, key=lambda detection: -detection.blob.area):
            if self.is_scenery(detection):
                continue
            kind = search, convex = detection.search, detection.convex
            if not has_net:
                earlier = (each for each in self._pool if each.search < search and each.convex == convex)
                limit = EFFORT.following if sum(map(self._in_vain, earlier)) > 1 else EFFORT.leading
                if not self._allows(wasted[kind], limit):
                    continue
                # What another family has spent leaves each one its likeliest figure.
                if (search or wasted[kind]) and not detection.is_searched and self.is_spent:
                    continue
            if has_net or not self.passes_over(detection):
                yield detection
            wasted[kind] += self._in_vain(detection)
            has_net = has_net or (detection.is_searched and self._is_sign(detection))

    def passes_over(self, detection: Detection) -> bool:
        """Whether its outline alone tells that it is no known net, on a page with no sign of a puzzle."""
        if detection.is_block or detection.is_searched or self.has_scene:
            return False
        if self._of_one_net and not any(each.is_searched for each in self._pool):
            return False  # The first is the one that is folded freely, and an irregular net may wind.
        # A lone net with tabs may fill its page, and has many corners.
        is_mass = detection.blob.area > EFFORT.roomy * self._area and not detection.is_polygon and not self._is_alone
        if (is_mass or self._recurs(detection) or is_misshapen(detection)) and not self._has_options:
            self._passed.add(detection)
        return detection in self._passed or self._is_word(detection)

    def _is_word(self, detection: Detection) -> bool:
        """Later searches join the letters of a heading, which are too low for a net and dwarfed by the drawings."""
        blob = detection.blob
        if not detection.search or min(blob.size) >= EFFORT.lowest:
            return False
        first = (each for each in self._pool if not each.search and not each.is_block)
        return any(blob.area < PARTS.view * each.blob.area for each in first)

    def _recurs(self, detection: Detection) -> bool:
        """Whether an earlier search saw much the same outline, and no net came near that."""
        earlier = (each for each in self._pool if repeats(detection, each) and each.convex == detection.convex)
        return any(not each.nets if each.is_searched else each in self._passed for each in earlier)

    @property
    def may_hold_a_net(self) -> bool:
        """By the look of the page, or else by the largest figures of the first search."""
        if self.is_promising:
            return True
        pool, _ = next(self.searches(PARTS.most_figures), ([], []))
        return any(map(self._is_sign, self.worth_fitting([each for each in pool if not each.convex])))

    def _is_sign(self, detection: Detection) -> bool:
        return detection.is_evident and not self.is_chance(detection)

    def is_chance(self, detection: Detection) -> bool:
        """Whether its reading as a net is no more than a crowd of drawings would throw up."""
        if not is_poorly_read(detection):
            return False
        # Among plump polygons with lines across them, or the pieces into which a later search breaks a heat map.
        plump = len(drawings(self._page)) if detection.blob.solidity > PARTS.compact else 0
        pieces = self._page.figures(SEARCHES[detection.search]) if detection.search else []
        peers = sum(blob.area > PARTS.peer * detection.blob.area for blob in pieces)
        return max(plump, peers) > EFFORT.crowd and not self.is_promising

    def are_chance_cubes(self, misfits: dict[Detection, float], others: list[Detection]) -> bool:
        """Among many other large drawings a few pass for cubes, with these misfits. Such outlines are lopsided."""
        sure = sum(misfit < DICE.sure and cube.lopsidedness < DETECTIONS.lopsided for cube, misfit in misfits.items())
        drawn = sum(not each.is_box for each in others)
        return drawn > EFFORT.outnumbered * max(1, sure) + 1 and not self.is_promising

    def is_drawing(self, detection: Detection) -> bool:
        """Not a frame, a patch of one colour or the scenery."""
        return not (detection.is_box or self.is_scenery(detection) or detection.is_flat)

    def sheets_in(self, pool: list[Detection]) -> list[Detection]:
        """Those with a reading as a net."""
        if self._has_only_blocks(pool):
            return []
        sheets: list[Detection] = []
        for detection in self.worth_fitting(pool):
            sure = [sheet for sheet in sheets if misfit_of(sheet.nets) < PARTS.good]
            if sure and (detection.blob.area <= PARTS.peer * sure[0].blob.area or _is_plain_view(detection, sure[0])):
                continue
            sheets += [detection] if detection.nets else []
        # Only its views can bear out a net that barely fits, and fitting those to every figure is slow.
        return sheets if sheets and (not all(map(self._in_vain, sheets)) or self.is_promising) else []

    def _has_only_blocks(self, pool: list[Detection]) -> bool:
        """Rectangles may be sheets of squares beside a net. With none, and no sign of a puzzle, they are not fitted."""
        blocks = [each for each in pool if each.is_block]
        if self._of_one_net or self.has_scene or not blocks:
            return False
        others = self.worth_fitting([each for each in pool if not each.is_block])
        if any(each.nets for each in others) or self.is_promising:
            return False
        self._passed.update(self.worth_fitting(blocks))
        return True

    def begins(self, figure: FreeFigure) -> bool:
        """Whether it has been cut into cells and tried as it is drawn, which is done now if the page is worth it."""
        if figure not in self._folded and self._may_be_sheet(figure.detection) and self._may_fold():
            self._folded.append(figure)
            figure.advance()
        return figure in self._folded

    def closes_any(self, figures: list[FreeFigure]) -> bool:
        """Each is tried as it is drawn. Then the most promising goes on, for as long as the page is worth it."""
        if self._unanswerable and not self.is_promising:
            return False
        if any(self.begins(figure) and figure.has_closed for figure in figures):
            return True
        begun = [figure for figure in figures if figure in self._folded]
        while (begun := list(filter(self._may_go_on, begun))) and self._may_fold():
            (figure := min(begun, key=lambda each: each.promise)).advance()
            if figure.has_closed:
                return True
        return False

    def _may_go_on(self, figure: FreeFigure) -> bool:
        """Few nets are as plump as a pie."""
        if figure.promise == np.inf:
            return False
        if self.has_scene or (figure.detection.blob.solidity < PARTS.compact and figure.has_usual_cells):
            return True
        return (figure.has_usual_cells or figure.work < EFFORT.unusual_cells) and self.is_promising

    def _may_be_sheet(self, detection: Detection) -> bool:
        if detection.is_block or self.is_scenery(detection) or self._is_word(detection):
            return False
        if detection.search and detection.blob.solidity < EFFORT.wiry and not self.is_promising:
            return False
        is_old = any(repeats(detection, each.detection) and each.is_hopeless for each in self._folded)
        if is_old and not (self.has_scene or self._has_options):
            return False
        is_usual = EFFORT.tiny < detection.blob.area / self._area < (1 if self._of_one_net else EFFORT.roomy)
        return is_usual or len(drawings(self._page)) == 1 or self.is_promising

    def _may_fold(self) -> bool:
        failed = [figure for figure in self._folded if not figure.has_closed]
        backdrops = sum(self._is_backdrop(figure.detection.blob) for figure in failed)
        cells = sum(figure.work for figure in failed) + EFFORT.backdrop_cells * backdrops
        return self._allows(cells, EFFORT.folding) and not self.is_spent

    def _allows(self, spent: float, limit: Limit) -> bool:
        """Whether to go on after so much in vain. Only past the brief limit are the labels looked for."""
        if spent < limit.brief or self.has_scene:
            return spent < limit.full
        if self._unanswerable or spent >= limit.full:
            return False
        return (spent < limit.alone and self._is_alone) or self._has_options

    def _wasted(self, detection: Detection) -> float:
        if self.is_scenery(detection):
            return EFFORT.scenery
        work, is_backdrop = self._in_vain(detection), self._is_backdrop(detection.blob)
        # Some sheet of squares fits any board or table.
        if is_backdrop and detection.is_block and detection.is_searched and all(net.flaw for net in detection.nets):
            work = work or 1
        return work + is_backdrop if work else 0

    def _in_vain(self, detection: Detection) -> float:
        """The work of searching it for a net, if that was or would be in vain."""
        if not detection.is_searched:
            if detection not in self._passed:
                return 0
        elif (misfit_of(detection.nets) < PARTS.sure_view or detection.is_evident) and not self.is_chance(detection):
            return 0
        return fitting_work(detection)

    def is_scenery(self, detection: Detection) -> bool:
        """Whether it is a large patch of a photograph, or a table or a panel that leaves no room for options."""
        if detection.blob.area < EFFORT.roomy * self._area:
            return False
        return not self._of_one_net if detection.is_block else not detection.is_on_paper

    def _is_backdrop(self, blob: Blob) -> bool:
        return blob.area > EFFORT.backdrop * self._area

    @cached_property
    def _is_all_grain(self) -> bool:
        return is_grain(store.get(self._page.picture).pixels)

    @cached_property
    def _is_textured(self) -> bool:
        return is_textured(store.get(self._page.picture).compact)

    @property
    def _area(self) -> int:
        return self._page.box[2] * self._page.box[3]

    @property
    def is_promising(self) -> bool:
        return self.has_scene or self._looks_like_a_puzzle

    @property
    def _looks_like_a_puzzle(self) -> bool:
        return self._is_alone or self._has_options

    @cached_property
    def _is_alone(self) -> bool:
        large = drawings(self._page) if self._of_one_net else []
        return len(large) == 1 and not self._is_backdrop(large[0])

    @cached_property
    def _has_options(self) -> bool:
        return bool(likely_solids(self._page, self._detect)) or has_labels(self._page)


def _is_plain_view(detection: Detection, sheet: Detection) -> bool:
    """Then it is spared the slow search for a net. A triangle or a parallelogram may be either."""
    is_telling = detection.convex and detection.corner_count > 4 and not sheet.nets[0].flaw
    return is_telling and detection.view_misfit(sheet.nets[:1]) < PARTS.good
