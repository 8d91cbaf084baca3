"""The search that bridges dashes also joins the words of a paragraph."""

from itertools import product

import numpy as np
from PIL import Image, ImageDraw

from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.searching import MENDING
from foldwise.tools.vision.page.reading import page_of


def test_a_column_of_print_is_no_net_in_broken_lines():
    page, rng = Image.new("RGB", (1100, 700), "white"), np.random.default_rng(0)
    words = ["harbour", "ferry", "morning", "tickets", "weather", "captain", "quay", "passengers"]
    for left, top in product((40, 400, 760), range(60, 640, 20)):
        ImageDraw.Draw(page).text((left, top), " ".join(rng.choice(words, rng.integers(2, 5))), "black", font_size=17)
    found = page_of(store.add(page)).figures(MENDING[1])
    assert max((blob.area for blob in found), default=0) < 0.01 * page.width * page.height


def test_a_dashed_net_with_a_word_on_each_face_is_no_paragraph():
    page, side = Image.new("RGB", (440, 360), "white"), 80
    draw = ImageDraw.Draw(page)
    for x, y in (60 + side * np.array([(1, 0), (0, 1), (1, 1), (2, 1), (3, 1), (1, 2)])).tolist():
        draw.text((x + side / 2, y + side / 2), "bottom", "black", anchor="mm", font_size=20)
        for start, edge in product(range(0, side, 16), (0, side)):
            draw.line((x + start, y + edge, x + start + 9, y + edge), "black", 2)
            draw.line((x + edge, y + start, x + edge, y + start + 9), "black", 2)
    assert max(blob.area for blob in page_of(store.add(page)).figures(MENDING[1])) > 5.5 * side**2
