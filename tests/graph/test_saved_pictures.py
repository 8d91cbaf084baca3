"""The demo, saved as people save pictures, through the whole graph."""

import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

from foldwise.graph import graph

DEMO = Image.open(Path(__file__).parents[2] / "examples" / "demo.png").convert("RGB")
UNDONE = {2: "FLIP_LEFT_RIGHT", 3: "ROTATE_180", 4: "FLIP_TOP_BOTTOM", 5: "TRANSPOSE", 6: "ROTATE_90"}
UNDONE |= {7: "TRANSVERSE", 8: "ROTATE_270"}


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def turned(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    return saved(DEMO.transpose(Image.Transpose[UNDONE[orientation]]), "JPEG", exif=exif, quality=90)


def transparent():
    pixels = np.asarray(DEMO)
    paper = (pixels == 255).all(axis=2, keepdims=True)
    return saved(Image.fromarray(np.where(paper, 0, np.asarray(DEMO.convert("RGBA")))), "PNG")


FORMS = {
    **{f"exif {k}": lambda k=k: turned(k) for k in UNDONE},
    **{kind: lambda kind=kind: saved(DEMO, kind) for kind in ("WEBP", "GIF", "BMP", "TIFF")},
    "cmyk": lambda: saved(DEMO.convert("CMYK"), "JPEG", quality=90),
    "16-bit grey": lambda: saved(Image.fromarray(np.asarray(DEMO.convert("L")).astype(np.uint16) * 257), "PNG"),
    "transparent": transparent,
    "dark mode": lambda: saved(ImageOps.invert(DEMO), "PNG"),
    "very large": lambda: saved(DEMO.resize((4000, 2584)), "PNG", compress_level=1),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_answer(form):
    result = graph.invoke({"image": FORMS[form](), "question": "Which cube can be folded from the net?"})
    assert (result["answer"], result["status"]) == ("C", "solved")
