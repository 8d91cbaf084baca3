"""What a figure's outline tells of whether it is a net."""

import numpy as np

from foldwise.tools.geometry import polygons
from foldwise.tools.vision.fitting.detections import Detection
from foldwise.tools.vision.fitting.parameters import DETECTIONS
from foldwise.tools.vision.fitting.part_parameters import EFFORT, PARTS


def is_misshapen(detection: Detection) -> bool:
    blob = detection.blob
    if blob.convex:
        return not detection.is_polygon or detection.corner_count > EFFORT.convex_corners
    if blob.solidity < EFFORT.wiry or max(blob.size) > EFFORT.longest * min(blob.size):
        return True
    outline = detection.tracing.outline
    return bool(abs(polygons.following(outline) - outline).sum() > EFFORT.winding * detection.tracing.size)


def may_be_chance(detection: Detection) -> bool:
    """In a crowd of plump polygons with lines across them, one passes for a rough net or a flawed one."""
    is_poor = any(net.flaw or net.misfit > DETECTIONS.evident for net in detection.nets[:1])
    return is_poor and detection.blob.solidity > PARTS.compact


def repeats(later: Detection, earlier: Detection) -> bool:
    """Whether a later search has only found the same figure again."""
    (sides, area), blob = EFFORT.recurring, later.blob
    is_alike = later.search > earlier.search and abs(earlier.blob.area / blob.area - 1) < area
    return is_alike and bool(abs(np.subtract(blob.box, earlier.blob.box)).max() < sides * max(blob.size))
