"""Whether a small picture, such as an option, shows what a face does."""

import cv2
import numpy as np

from foldwise.schema.page import Box
from foldwise.tools.geometry.boxes import widened
from foldwise.tools.vision.matching.inscriptions.guesses import Inscription
from foldwise.tools.vision.matching.inscriptions.parameters import ODDS, OPTIONS, PRINT
from foldwise.tools.vision.matching.inscriptions.reading import depth_of, read_face, read_inscription
from foldwise.tools.vision.page import masks


def read_option(pixels: np.ndarray, box: Box) -> list[Inscription]:
    """Each thing that it may show, since a square may be a symbol, a face or a frame round one."""
    left, top, right, bottom = widened(box, OPTIONS.spare).clip(0)
    return _unboxed(pixels[top:bottom, left:right])


def _unboxed(crop: np.ndarray) -> list[Inscription]:
    paper = np.median(masks.rim_of(crop), axis=0)
    outlines, seen = masks.outlines(masks.above(depth_of(crop, paper), PRINT.faintest)), []
    for outline in sorted(outlines, key=cv2.contourArea)[-1:]:
        x, y, width, height = cv2.boundingRect(outline)
        if cv2.contourArea(outline) > OPTIONS.boxed * width * height and min(width, height) > 3 * PRINT.smallest:
            corners = np.array([0, width - 1, width - 1, 0]) + 1j * np.array([0, 0, height - 1, height - 1])
            seen = [read_face(crop, corners + complex(x, y))]
            if seen[0].depth is not None:
                rim = max(3, round(PRINT.loose * width))
                is_frame = seen[0].best.sort == "picture" or seen[0].best.name == "square"
                return seen + (
                    _unboxed(crop[y + rim : y + height - rim, x + rim : x + width - rim]) if is_frame else []
                )
    margin = round(OPTIONS.margin * max(crop.shape))
    padded = cv2.copyMakeBorder(crop, margin, margin, margin, margin, cv2.BORDER_CONSTANT, value=paper.tolist())
    return [*seen, read_inscription(padded)]


def distance(option: Inscription, face: Inscription) -> float:
    if option.depth is None or face.depth is None:
        return float(option.depth is not face.depth or option.ground != face.ground)
    own, other = _thumbnail(option.depth), _thumbnail(face.depth)
    ways = (np.rot90(own, turn) for turn in range(4))
    apart = min(
        1 - np.minimum(way, other).sum() / np.maximum(way, other).sum() + OPTIONS.turned * bool(turn)
        for turn, way in enumerate(ways)
    )
    names = [{g.name for g in each.guesses if g.cost < each.best.cost + ODDS.rival} for each in (option, face)]
    is_recoloured = option.ink != face.ink or option.ground not in ("white", face.ground)
    if names[0].isdisjoint(names[1]) and "" not in names[0] | names[1]:
        apart = max(apart, OPTIONS.renamed)
    elif option.best.sort == face.best.sort == "pips" and option.best.name == face.best.name:
        apart = min(apart, OPTIONS.turned)
    return min(1.0, float(apart) + OPTIONS.recoloured * is_recoloured)


def _thumbnail(depth: np.ndarray) -> np.ndarray:
    (height, width), side = depth.shape, max(depth.shape)
    top, left = (side - height) // 2, (side - width) // 2
    square = np.pad(depth, ((top, side - height - top), (left, side - width - left))).astype(np.float32)
    small = cv2.GaussianBlur(cv2.resize(square, (OPTIONS.side,) * 2, interpolation=cv2.INTER_AREA), (0, 0), 1)
    return small / small.max()
