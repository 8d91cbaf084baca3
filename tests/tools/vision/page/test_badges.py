import cv2
import pytest

from foldwise.tools.vision.page.figures import find_figures
from tests.tools.vision.page.sketches import cross, sheet


@pytest.mark.parametrize(("label", "left"), [("A", 100), ("", 68)], ids=["badge", "end of a cylinder"])
def test_a_disc_is_cut_off_only_if_it_bears_a_mark(label, left):
    pixels = cv2.circle(cross(sheet(), 100, 20, side=50), (86, 95), 17, (0, 0, 0), 2)
    cv2.putText(pixels, label, (80, 101), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (0, 0, 0), 2)
    (figure,) = find_figures(pixels)
    assert figure.box[0] == pytest.approx(left, abs=2) and not figure.covered


def test_a_lettered_face_of_a_net_is_no_badge():
    pixels = cross(sheet(), 100, 20, side=50)
    cv2.putText(pixels, "A", (118, 101), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (0, 0, 0), 2)
    assert find_figures(pixels)[0].area == pytest.approx(6 * 50**2, rel=0.1)


def test_a_lettered_square_on_a_row_of_five_is_no_badge():
    pixels = sheet()
    for left, top in [(120, 20), *((20 + 50 * k, 70) for k in range(5))]:
        cv2.rectangle(pixels, (left, top), (left + 50, top + 50), (0, 0, 0), 2)
    cv2.putText(pixels, "A", (138, 51), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (0, 0, 0), 2)
    assert find_figures(pixels)[0].area == pytest.approx(6 * 50**2, rel=0.1)
