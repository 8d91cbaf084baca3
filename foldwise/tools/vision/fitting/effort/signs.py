"""The layout of a puzzle, on a page whose figures have not been read."""

from collections.abc import Callable
from statistics import median_low

from foldwise.schema.page import Blob, Page, Search
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.detections import Detection
from foldwise.tools.vision.fitting.part_parameters import EFFORT, PARTS


def likely_solids(page: Page, detect: Callable[[store.Picture, Blob, int], Detection]) -> list[Detection]:
    """None unless its figures are shaped and sized like a net and its views, or like a solid and its nets."""
    picture = store.get(page.picture)
    solids = [detect(picture, blob, 0) for blob in _solids_by_layout(page)]
    if not solids or median_low(each.corner_count for each in solids) > EFFORT.view_corners:
        return []
    # Options are solids, or else single faces. An even mixture is two unrelated things.
    are_boxes = [each.is_box for each in solids if each.is_polygon and not each.is_flat]
    return solids if 2 * max(are_boxes.count(True), are_boxes.count(False)) > len(solids) else []


def _solids_by_layout(page: Page) -> list[Blob]:
    """The views beside one net, or the one solid beside sheets, if the options are of about one size."""
    blobs = sorted(page.figures(Search()), key=lambda blob: blob.solidity)
    blobs = [blob for blob in blobs if blob.area > PARTS.small_solid * max(each.area for each in blobs)]
    if not 2 < len(blobs) <= EFFORT.crowd or max(blob.area for blob in blobs) < EFFORT.tiny * page.box[2] * page.box[3]:
        return []
    (net, *views), (*sheets, solid) = blobs, blobs
    are_small = views[0].solidity > PARTS.sprawling and all(view.area < PARTS.like_area * net.area for view in views)
    are_plump = views[0].solidity > max(PARTS.compact, net.solidity + EFFORT.plumper)
    are_plump &= views[0].convex or all(view.area < net.area for view in views)
    if net.solidity < PARTS.compact and (are_small or are_plump):
        return views if _spread(views) < EFFORT.like_views else []
    stands_out = sheets[-1].solidity < min(PARTS.compact, solid.solidity - EFFORT.plumper)
    sprawl = sheets[len(sheets) // 2].solidity < PARTS.sprawling
    are_alike = _spread(sheets) < EFFORT.like_sheets[sprawl]
    return [solid] if stands_out and solid.solidity > PARTS.compact and are_alike else []


def _spread(blobs: list[Blob]) -> float:
    return max(blob.area for blob in blobs) / min(blob.area for blob in blobs)
