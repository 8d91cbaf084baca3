"""Labels on a page come from counting figures, so a missed or extra option would shift them."""

import numpy as np

from foldwise.schema.goal import Goal
from foldwise.schema.page import Page
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Figure, Scene
from foldwise.tools.vision.fitting.detections import Detection
from foldwise.tools.vision.fitting.part_parameters import PARTS

MOST_OPTIONS = 12


def peers(read: list[Detection], unread: list[Detection]) -> list[Detection]:
    """Figures that were not understood but are sized like the options. They keep their place among the labels."""
    if not read:
        return []
    usual = np.median([_extent(detection) for detection in read], axis=0)
    boxes = np.array([detection.blob.box for detection in read])
    alike = [
        detection
        for detection in unread
        if abs(np.log(_extent(detection) / usual)).max() < np.log(PARTS.like_option)
        and _in_line(np.array(detection.blob.box), boxes)
        and not detection.is_flat
    ]
    # A whole row of them under a full row of options is the quiz's buttons.
    below = [peer for peer in alike if peer.blob.box[1] > boxes[:, 3].max()]
    return [peer for peer in alike if peer not in below] if min(len(below), len(read)) >= 4 else alike


def _in_line(box: np.ndarray, options: np.ndarray) -> bool:
    """Whether a figure could be one more of these options. Beside one full row or column of them it is decoration."""
    middle, margin = (box[:2] + box[2:]) / 2, (options[:, 2:] - options[:, :2]) / 4
    level = (options[:, :2] - margin < middle) & (middle < options[:, 2:] + margin)
    single = options[:, :2].max(axis=0) < options[:, 2:].min(axis=0)
    if len(options) < 4 or not single.any():
        return True
    # A last option may have wrapped onto the next row.
    return bool(level[:, single].any() or (single[1] and middle[1] > options[:, 3].max()))


def _extent(detection: Detection) -> np.ndarray:
    """The side of a square of its area, and its length."""
    return np.array([np.sqrt(detection.blob.area), max(detection.blob.size)])


def audited(scene: Scene, page: Page, goal: Goal) -> Scene | Reason:
    """The scene, in doubt if an option may have been missed; or why it is no single puzzle."""
    count = len(scene.options)
    if count > MOST_OPTIONS:
        return Reason("too_many_figures", count=count, most=MOST_OPTIONS)
    if not count:
        return scene
    boxes = np.array([figure.box for figure in scene.options.values()])
    sizes, middles = boxes[:, 2:] - boxes[:, :2], (boxes[:, 2:] + boxes[:, :2]) / 2
    steps = np.diff(middles, axis=0)
    along = steps[steps[:, 0] > 2 * abs(steps[:, 1]), 0]
    along = along if len(along) else steps[:, 1]
    unread = page.leftovers([figure.box for figure in figures_of(scene)])
    relative = (unread[:, 2:] - unread[:, :2]) / np.median(sizes, axis=0)
    strays = unread[((relative > PARTS.like_ink[0]) & (relative < PARTS.like_ink[1])).all(axis=1)]
    if goal.listed and not count <= goal.listed <= count + 1:
        scene.doubt = Reason("miscounted", listed=goal.listed, count=count)
    elif len(along) and along.max() > (PARTS.uneven * along.min() if len(along) > 1 else PARTS.far * sizes.max()):
        scene.doubt = Reason("uneven_options")
    elif any(_in_line(box, boxes) for box in strays):
        scene.doubt = Reason("unread_figure")
    return scene


def figures_of(scene: Scene) -> list[Figure]:
    return [*([scene.reference] if scene.reference else []), *scene.options.values()]
