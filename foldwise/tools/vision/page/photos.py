"""A photo of a page, made to look like its scan."""

import cv2
import numpy as np
from PIL import Image

from foldwise.schema.page import Search
from foldwise.tools.vision import store
from foldwise.tools.vision.page import masks
from foldwise.tools.vision.page.ink import find_ink
from foldwise.tools.vision.page.parameters import PHOTO, SPLIT
from foldwise.tools.vision.page.reading import page_of
from foldwise.tools.vision.page.splitting import drawings


def without_desk(picture: store.Picture) -> store.Picture:
    """The sheet alone, if this is a photo of one with a puzzle on it."""
    sheet = sheet_of(picture.pixels)
    if sheet is None:
        return picture
    flat = store.add(Image.fromarray(sheet))
    return flat if len(drawings(page_of(flat))) >= SPLIT.fewest else picture


def sheet_of(pixels: np.ndarray) -> np.ndarray | None:
    """The sheet of paper alone, upright and evenly lit, if it lies askew on something darker."""
    if min(pixels[[0, -1]].min(), pixels[:, [0, -1]].min()) > PHOTO.white:
        return None
    small, scale = _thumbnail(pixels)
    bright = cv2.threshold(small, 0, 255, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1]
    outline = max(masks.outlines(bright), key=cv2.contourArea, default=None)
    if outline is None or (area := cv2.contourArea(outline)) < PHOTO.smallest * small.size:
        return None
    hull = cv2.convexHull(outline).reshape(-1, 2)
    # A card on a dark screen is upright, and its question may stand outside it.
    if area < PHOTO.full * cv2.contourArea(hull) or cv2.contourArea(hull) > PHOTO.upright * np.prod(
        np.ptp(hull, axis=0)
    ):
        return None
    if hull.min() < 1 or (hull > np.array(small.shape[::-1]) - 2).any():
        # The frame cuts off the corners that would give the perspective.
        on_page = cv2.fillConvexPoly(np.zeros_like(small), hull, 255)
        if not _ends_sharply(small, on_page):
            return levelled(_evenly_lit(pixels))
        on_page = cv2.resize(cv2.erode(on_page, masks.square(PHOTO.edge)), pixels.shape[1::-1])
        return levelled(np.where(on_page[..., None] == 255, _evenly_lit(pixels), np.uint8(255)))
    corners = cv2.approxPolyN(hull, 4).reshape(-1, 2) if len(hull) > 4 else hull
    is_sheet = len(corners) == 4 and area > PHOTO.full * cv2.contourArea(corners)
    return _squared(pixels, corners / scale) if is_sheet else None


def _ends_sharply(grey: np.ndarray, on_page: np.ndarray) -> bool:
    """A sheet does. Where the light only fades, the page goes on, and so may the puzzle."""
    levels, share = PHOTO.step
    steps = cv2.morphologyEx(cv2.blur(grey, (3, 3)), cv2.MORPH_GRADIENT, masks.square(PHOTO.edge))
    along = steps[masks.grow(on_page, 1) > on_page]
    return bool(np.count_nonzero(along > levels) >= share * len(along))


def _squared(pixels: np.ndarray, corners: np.ndarray) -> np.ndarray | None:
    corners = corners[np.argsort(np.angle((corners - corners.mean(axis=0)) @ (1, 1j)))]
    sides = (np.roll(corners, -1, axis=0) - corners) @ (1, 1j)
    if abs(np.angle(sides / np.roll(sides, 1), deg=True) - 90).max() > PHOTO.skew:
        return None
    size = np.array([abs(sides[::2]).mean(), abs(sides[1::2]).mean()])
    upright = (np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (1 + 2 * PHOTO.trim) - PHOTO.trim) * size
    warp = cv2.getPerspectiveTransform(corners.astype(np.float32), upright.astype(np.float32))
    width, height = size.round().astype(int).tolist()
    flat = cv2.warpPerspective(pixels, warp, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return _evenly_lit(flat)


def levelled(pixels: np.ndarray) -> np.ndarray:
    """Turned so that its rows run level, and evenly lit. A page that is level already is returned as it is."""
    small, _ = _thumbnail(pixels)
    rows, columns = np.nonzero(find_ink(small, Search("nearby", PHOTO.faintest)).mask)
    if not len(rows):
        return pixels

    def sharpness(tilt: float) -> float:
        counts = np.bincount((rows - columns * np.tan(np.radians(tilt)) + small.shape[1] + 0.5).astype(int))
        return float(np.square(np.diff(counts)).sum())

    tilt = max(np.linspace(-PHOTO.tilt, PHOTO.tilt, 4 * PHOTO.tilt + 1), key=sharpness)
    if abs(tilt) < 1:
        return pixels
    height, width = pixels.shape[:2]
    spare = abs(np.sin(np.radians(tilt))) * np.array([height, width])
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), float(tilt), 1) + np.c_[np.zeros((2, 2)), spare / 2]
    size = round(width + spare[0]), round(height + spare[1])
    return cv2.warpAffine(_evenly_lit(pixels), turn, size, flags=cv2.INTER_CUBIC, borderValue=(255, 255, 255))


def _evenly_lit(pixels: np.ndarray) -> np.ndarray:
    """Divided by the paper's own colour, which is taken over stretches wider than any face."""
    scale = PHOTO.light[0] / max(pixels.shape[:2])
    size = max(1, round(pixels.shape[1] * scale)), max(1, round(pixels.shape[0] * scale))
    small = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    # Without a margin, closing would lift a dark edge of the page to the light further in.
    reach = PHOTO.light[1]
    closed = cv2.morphologyEx(np.pad(small, ((reach,), (reach,), (0,)), "edge"), cv2.MORPH_CLOSE, masks.square(reach))
    paper = cv2.blur(closed[reach:-reach, reach:-reach], (3, 3))
    return cv2.divide(pixels, cv2.resize(paper, pixels.shape[1::-1]), scale=255)


def _thumbnail(pixels: np.ndarray) -> tuple[np.ndarray, float]:
    """In grey, with its scale."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    scale = min(1.0, max(PHOTO.thumbnail / max(grey.shape), 1 / min(grey.shape)))
    return cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), scale
