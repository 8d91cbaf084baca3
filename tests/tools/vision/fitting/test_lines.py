import cv2
import numpy as np

from foldwise.schema.candidate import ACCEPT, REJECT
from foldwise.tools.vision.fitting.lines import Pose, closest, match
from foldwise.tools.vision.fitting.strokes import find_strokes
from foldwise.tools.vision.page.reading import new_page

FRAME = [(0, 0, 20, 0), (20, 0, 20, 20), (20, 20, 0, 20), (0, 20, 0, 0)]
PLAN = [*FRAME, (8, 0, 8, 20), (0, 12, 20, 12)]
NOOK = [(14, 0, 14, 4), (14, 4, 20, 4)]


def strokes(lines, across=8, down=8):
    pixels = np.full((260, 260, 3), 255, np.uint8)
    cv2.polylines(pixels, np.int32(np.reshape(lines, (-1, 2, 2)) * (across, down) + 15), False, (0, 0, 0))
    return find_strokes(new_page(pixels))


def test_a_drawing_matches_its_own_lines_and_not_those_one_cell_off():
    moved = [*FRAME, (9, 0, 9, 20), (0, 12, 20, 12)]
    index, found = closest(strokes(PLAN), [moved, PLAN], Pose())
    assert index == 1 and found.cost <= ACCEPT and found.legible
    assert match(strokes(PLAN), moved).cost >= REJECT


def test_a_fault_has_its_kind_and_its_place():
    missing, extra = match(strokes(PLAN), PLAN + NOOK).fault, match(strokes(PLAN + NOOK), PLAN).fault
    assert (missing.code, extra.code) == ("missing_line", "extra_line")
    assert missing.params == extra.params == {"place": "upper_right"}


def test_a_stretched_drawing_matches_only_where_the_pose_allows():
    wide = strokes(PLAN, across=11)
    assert match(wide, PLAN).cost >= REJECT and match(wide, PLAN, Pose(stretched=True)).cost <= ACCEPT


def test_a_tiny_drawing_proves_nothing():
    assert not match(strokes(PLAN, 1.4, 1.4), PLAN).legible
