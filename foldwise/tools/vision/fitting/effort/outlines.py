"""What a figure's outline tells of whether it is a net."""

import numpy as np

from foldwise.tools.geometry import polygons
from foldwise.tools.vision.fitting.detections import Detection
from foldwise.tools.vision.fitting.parameters import DETECTIONS
from foldwise.tools.vision.fitting.part_parameters import EFFORT


def is_misshapen(detection: Detection) -> bool:
    blob = detection.blob
    if blob.convex:
        return not detection.is_polygon or detection.corner_count > EFFORT.convex_corners or detection.is_bare
    if blob.solidity < EFFORT.wiry or max(blob.size) > EFFORT.longest * min(blob.size):
        return True
    outline = detection.tracing.outline
    return bool(abs(polygons.following(outline) - outline).sum() > EFFORT.winding * detection.tracing.size)


def is_poorly_read(detection: Detection) -> bool:
    """As a rough net or a flawed one, for which something in any crowd passes."""
    return any(net.flaw or net.misfit > DETECTIONS.evident for net in detection.nets[:1])


def repeats(later: Detection, earlier: Detection) -> bool:
    """Whether a later search has only found the same figure again."""
    (sides, area), blob = EFFORT.recurring, later.blob
    is_alike = later.search > earlier.search and abs(earlier.blob.area / blob.area - 1) < area
    return is_alike and bool(abs(np.subtract(blob.box, earlier.blob.box)).max() < sides * max(blob.size))
