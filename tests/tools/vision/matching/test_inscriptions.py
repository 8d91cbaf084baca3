import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from foldwise.tools.render.artwork import font
from foldwise.tools.render.canvas import Style, paint
from foldwise.tools.render.marks import similarity
from foldwise.tools.render.patterns import art
from foldwise.tools.vision.matching.inscriptions import read_face, read_inscription, read_together
from foldwise.tools.vision.matching.inscriptions.likeness import distance, read_option
from foldwise.tools.vision.matching.inscriptions.parameters import OPTIONS
from foldwise.tools.vision.page import ocr

SIDE = 80
CORNERS = np.array([1, SIDE - 2, SIDE - 2, 1]) + 1j * np.array([1, 1, SIDE - 2, SIDE - 2])


def face(text="", *, size=34, turn=0, ink="black", ground="white", more=None):
    """In a font that the network was not trained on."""
    image = Image.new("RGB", (SIDE, SIDE), ground)
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, SIDE - 1, SIDE - 1), outline="black", width=3)
    if more:
        more(pen)
    pen.text(
        (SIDE / 2, SIDE / 2), text, ink, ImageFont.load_default(size) if text.isascii() else font(size), anchor="mm"
    )
    return np.ascontiguousarray(np.rot90(np.asarray(image), -turn))


def patterned(pattern):
    large = paint(
        3 * SIDE, 3 * SIDE, art(pattern, 4), similarity(1.2 * SIDE, 1.5 * SIDE * (1 + 1j), flip=True), Style()
    )
    return np.minimum(face(), cv2.resize(large, (SIDE, SIDE), interpolation=cv2.INTER_AREA))


def read(pixels):
    return read_face(pixels, CORNERS)


def named(*faces, **known):
    return read_together([read(face(each) if isinstance(each, str) else each) for each in faces], **known)


def names(naming):
    return tuple(guess.name for guess in naming.readings[0])


def rivals(naming):
    """Every name that the first face may have, the best first."""
    return list(dict.fromkeys(reading[0].name for reading in naming.readings))


@pytest.mark.parametrize("text", ["7", "B", "h", "b", "-4", "12", "-10", "0.5", "2x", "x+1", "3y-2", "Red"])
def test_print_is_read(text):
    assert rivals(named(face(text, size=26), "3", "5")) == [text]


@pytest.mark.parametrize(
    ("pattern", "name", "sort"),
    [
        *((f"pips:{count}", str(count), "pips") for count in range(2, 7)),
        *((f"shape:{name}", name, "symbol") for name in ("star", "triangle", "diamond", "square", "cross", "arrow")),
        ("shape:triangle/white", "triangle", "symbol"),
        *((f"wash:{name}", name, "colour") for name in ("red", "green", "blue", "yellow", "orange", "grey", "black")),
        ("blank", "", "blank"),
        ("icon:snail", "", "picture"),
    ],
)
def test_patterns_are_named(pattern, name, sort):
    assert read(patterned(pattern)).best[:2] == (name, sort)


def test_light_print_on_a_colour_keeps_both_names():
    seen = read(face("4", ink="white", ground="#2050c0"))
    assert (seen.best.name, seen.ground, seen.ink) == ("4", "blue", "white")


@pytest.mark.parametrize(("fill", "ink"), [(None, "black"), ("black", "white")])
def test_a_circled_digit_is_its_digit(fill, ink):
    assert read(face("5", ink=ink, more=lambda pen: pen.ellipse((16, 16, 64, 64), fill, "black", 2))).best.name == "5"


def test_a_fraction_is_not_its_digits_in_a_row():
    def fraction(pen):
        for digit, y in (("2", 24), ("3", 56)):
            pen.text((40, y), digit, "black", ImageFont.load_default(26), anchor="mm")
        pen.line((29, 40, 51, 40), "black", 2)

    assert read(face(more=fraction)).best.name == "2/3"


def test_a_dashed_fold_is_no_minus_sign_and_dirt_is_no_point():
    pixels = face("3", more=lambda pen: pen.ellipse((20, 20, 23, 23), "black")).copy()
    pixels[np.arange(SIDE) % 12 < 6, :3] = 255
    assert rivals(named(pixels, "4", "5")) == ["3"]


def test_upright_neighbours_settle_a_six():
    assert rivals(named("6", "2", "7", "4")) == ["6"]


def test_a_turned_six_stays_open_until_something_settles_it():
    turned = [face(text, turn=turn) for text, turn in zip("62745", (1, 2, 0, 3, 1), strict=True)]
    assert set(rivals(named(*turned))) == {"6", "9"}
    assert rivals(named(*turned, named={"9"})) == ["9"]
    assert rivals(named(*turned, face("3", turn=2))) == ["6"]


def test_height_tells_a_small_letter_from_its_capital():
    assert names(named("c", "C", "A", "B", "b", one_size=True))[:2] == ("c", "C")


def test_one_dot_is_a_pip_among_pips_and_a_circle_among_symbols():
    dot = patterned("shape:dot")
    assert rivals(named(dot, patterned("pips:3"), patterned("pips:5"))) == ["1"]
    assert rivals(named(dot, patterned("shape:star"), patterned("shape:square"))) == ["circle"]


@pytest.mark.skipif(not ocr.is_installed(), reason="needs the app extra")
def test_chinese_characters_are_read_by_the_ocr():
    assert names(named(*"学好我爱", named={"学"})) == tuple("学好我爱")


def test_without_the_ocr_chinese_characters_are_said_to_need_it(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    naming = named(*"学好我爱")
    assert naming.needs_ocr and not any(names(naming))
    assert not named(*"ABC").needs_ocr


@pytest.mark.parametrize("shape", [(1, 1), (2, 300), (300, 3), (40, 40)])
def test_any_patch_gives_a_guess(shape):
    noise = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    assert read_inscription(noise).guesses and read_face(noise, CORNERS + 500).is_cut


def test_an_option_is_like_its_own_face_only():
    faces = [read(patterned(name)) for name in ("icon:snail", "shape:star/red", "shape:star/blue", "pips:4")]
    for k, name in enumerate(("icon:snail", "shape:star/red", "shape:star/blue", "pips:4")):
        bare = cv2.resize(patterned(name)[5:-5, 5:-5], None, fx=0.8, fy=0.8, interpolation=cv2.INTER_AREA)
        seen = read_option(bare, (0, 0, *bare.shape[1::-1]))
        assert [min(distance(each, own) for each in seen) < OPTIONS.alike for own in faces] == [
            j == k for j in range(4)
        ]


@pytest.mark.parametrize("turn", [0, 1])
@pytest.mark.parametrize("rows", [(26, 54), (20, 40, 60)])
def test_lines_that_run_right_across_a_face_are_no_character(rows, turn):
    def ruling(pen):
        for row in rows:
            pen.line((0, row, SIDE, row), "lightsteelblue", 2)

    sorts = {guess.sort for guess in read(face(ground="red", turn=turn, more=ruling)).guesses}
    assert sorts == {"picture"}
