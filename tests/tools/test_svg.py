import base64
import gzip
import io
from urllib.parse import quote

import numpy as np
import pytest
from PIL import Image

from foldwise import PuzzleError
from foldwise.tools import svg
from foldwise.tools.loading import load_pixels

LEFT_HALF = '<rect width="10" height="10"/>'


def drawing(body=LEFT_HALF, size='viewBox="0 0 20 10"', before=""):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"{before}<svg {spaces} {size}>{body}</svg>".encode()


def url(content, kind="svg+xml"):
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def png(size=(4, 4)):
    file = io.BytesIO()
    Image.new("1", size).save(file, "PNG")
    return file.getvalue()


def showing(link):
    return drawing(f'<image xlink:href="{link}" width="10" height="10"/>')


SAME_PICTURE = {
    "view box only": drawing(),
    "tiny": drawing(size='width="0.2mm" height="0.1mm" viewBox="0 0 20 10"'),
    "huge": drawing(size='width="2000000" height="1000000" viewBox="0 0 20 10"'),
    "percent": drawing(size='width="100%" height="100%" viewBox="0 0 20 10"'),
    "packed": gzip.compress(drawing()),
    "utf-16": drawing().decode().encode("utf-16"),
    "gbk": drawing(before='<?xml version="1.0" encoding="GBK"?><!-- 图 -->').decode().encode("gbk"),
    "no namespace": f'<svg viewBox="0 0 20 10">{LEFT_HALF}</svg>'.encode(),
    "entity": drawing('<rect width="&w;" height="10"/>', before='<!DOCTYPE svg [<!ENTITY w "10">]>'),
    "use": drawing(f'<defs><g id="a">{LEFT_HALF}</g></defs><use xlink:href="#a"/>'),
    "embedded bitmap": showing(url(png(), "png")),
    "embedded drawing": showing(url(drawing(size='viewBox="0 0 10 10"'))),
    "base64 url": url(drawing()),
    "plain url": "data:image/svg+xml;charset=utf-8," + quote(drawing()),
}


@pytest.mark.parametrize("source", SAME_PICTURE.values(), ids=SAME_PICTURE)
def test_a_drawing_is_set_on_white_at_one_size(source):
    pixels = load_pixels(source)
    assert pixels.shape == (800, 1600, 3)
    assert pixels[5:-5, 5:795].max() == 0 and pixels[:, 805:].min() == 255


def test_white_lines_are_set_on_black():
    pixels = load_pixels(drawing('<path d="M2 5H18" stroke="white" stroke-width="0.1"/>'))
    assert (pixels[400, 800, 0], pixels[0, 0, 0]) == (255, 0)


def test_dark_labels_between_white_cards_stay_on_white():
    cards = "".join(f'<rect x="{x}" y="1" width=".4" height="6" fill="white"/>' for x in (1, 6, 11))
    assert load_pixels(drawing(cards + '<text x="2" y="9" font-size="2">A B C</text>'))[0, 0, 0] == 255


@pytest.mark.parametrize("font", ["", 'font-family="No Such Font"', 'font-family="sans-serif"'])
def test_text_is_drawn_whatever_font_it_names(font):
    assert np.mean(load_pixels(drawing(f'<text x="2" y="8" font-size="8" {font}>AB</text>')) < 128) > 0.03


def test_no_other_file_is_read(tmp_path):
    (path := tmp_path / "other.png").write_bytes(png())
    filtered = drawing(f'<filter id="f"><feImage href="{path}"/></filter><rect width="9" height="9" filter="url(#f)"/>')
    links = [str(path), path.as_uri(), "other.png", f"#/../{path}", url(showing(path))]
    for source in [*map(showing, links), filtered, drawing('<use href="other.svg#a"/>')]:
        with pytest.raises(PuzzleError, match="^picture: the SVG links to"):
            load_pixels(source)
    with pytest.raises(PuzzleError, match="undefined entity"):
        load_pixels(drawing("<text>&e;</text>", before=f'<!DOCTYPE svg [<!ENTITY e SYSTEM "{path.as_uri()}">]>'))


TENFOLD = "".join(f'<!ENTITY e{k + 1} "' + f"&e{k};" * 10 + '">' for k in range(9))
BAD = {
    "cut": (drawing()[:-9], "cut off or damaged"),
    "cut and packed": (gzip.compress(drawing())[:-9], "cut off or damaged"),
    "no size": (drawing(size='width="0" height="0"'), "invalid size"),
    "other xml": (b'<?xml version="1.0"?><note/>', "is not a picture"),
    "unpacks too far": (gzip.compress(drawing(" " * svg.MAX_BYTES)), "the limit for an SVG is 20 MB"),
    "many": (drawing("<g/>" * svg.MAX_TAGS), "too complex"),
    "entities": (drawing("<text>&e9;</text>", before=f'<!DOCTYPE svg [<!ENTITY e0 "ha">{TENFOLD}]>'), "amplification"),
    "deep": (drawing("<g>" * 5000 + "</g>" * 5000), "too complex"),
    "huge bitmap": (showing(url(png((8000, 8000)), "png")), "50 megapixels"),
    "broken bitmap": (showing(url(b"nothing", "png")), "cut off or damaged"),
}


@pytest.mark.parametrize(("source", "cause"), BAD.values(), ids=BAD)
def test_a_bad_drawing_names_the_cause(source, cause):
    with pytest.raises(PuzzleError, match=f"^picture: .*{cause}"):
        load_pixels(source)


def test_a_drawing_that_would_take_hours_is_stopped(monkeypatch):
    monkeypatch.setattr(svg, "MAX_SECONDS", 0.5)
    slow = '<filter id="f"><feMorphology radius="9"/></filter><rect width="20" height="10" filter="url(#f)"/>'
    with pytest.raises(PuzzleError, match="too complex"):
        load_pixels(drawing(slow))
