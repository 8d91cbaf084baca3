import cv2
import numpy as np
import pytest

from foldwise.tools.vision.page.photos import levelled, sheet_of
from tests.tools.vision.page.sketches import sheet


def turned(pixels, degrees, zoom, ground):
    return cv2.warpAffine(pixels, cv2.getRotationMatrix2D((200, 150), degrees, zoom), (400, 300), borderValue=ground)


def test_a_sheet_is_cut_from_its_desk_and_a_scan_is_left_alone():
    flat = sheet_of(turned(sheet(400, 300), 8, 0.6, (90, 60, 40)))
    assert flat.shape[:2] == pytest.approx((180, 240), abs=5) and np.median(flat) > 245
    assert sheet_of(sheet()) is None


def test_tilted_rows_are_levelled():
    ruled = sheet(400, 300)
    ruled[100:102, 50:350] = ruled[200:202, 50:350] = 0
    assert levelled(ruled) is ruled
    assert (levelled(turned(ruled, 5, 1, (255, 255, 255)))[..., 0] < 128).sum(axis=1).max() > 250


def test_print_is_kept_where_the_light_fades_and_a_desk_is_not():
    page = sheet(400, 300)
    page[100:102, 50:380] = 0
    x, y = np.meshgrid(np.arange(400), np.arange(300))
    faded = (page * (0.9 - 0.3 * np.hypot(x - 60, y - 100) ** 2 / 340**2)[..., None]).astype(np.uint8)
    assert (sheet_of(faded)[100, 50:380] < 60).all() and sheet_of(faded)[110:].min() > 245
    page[x + y / 3 > 330] = 70
    page[200:202, 340:390] = 0
    assert sheet_of(page)[190:210, 340:390].min() == 255
