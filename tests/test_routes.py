"""Given the same picture and question, every route gives one answer."""

import base64
import json
import subprocess
import sys
from dataclasses import replace
from functools import cache

import pytest
from PIL import Image
from typer.testing import CliRunner

from foldwise.cli import cli
from foldwise.graph import graph
from foldwise.tools.files import picture_file
from tests.app.site import Client, serving
from tests.tools.vision.page.books import CAN, Page, puzzle


def page(labels="ABCD", item=None):
    return Page(1000, 380).row(item or puzzle("can"), 10, "", labels)


def key(labels):
    return labels["ABCD".index(puzzle("can").answer)]


def png(image):
    return picture_file(image, "PNG")


def none_fits():
    item = puzzle("can")
    wrong = item.pictures["A" if item.answer != "A" else "B"]
    return page(item=replace(item, pictures=item.pictures | {item.answer: wrong})).text(
        "E. None of the above", 330, 320
    )


def svg(page):
    parts = [
        f'<text x="{x}" y="{y + 20}" font-family="Arial" font-size="20">{text}</text>' for text, x, y in page.texts
    ]
    for image, x, y in page.pictures:
        link = f"data:image/png;base64,{base64.b64encode(png(image)).decode()}"
        parts.append(f'<image x="{x}" y="{y}" width="{image.width}" height="{image.height}" href="{link}"/>')
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1000 380">{"".join(parts)}</svg>'.encode()


@cache
def pages():
    return {
        "plain.png": (png(page().picture()), key("ABCD")),
        "order.png": (png(page("CADB").picture()), key("CADB")),
        "turned.png": (png(page("DCAB").picture().transpose(Image.Transpose.ROTATE_90)), key("DCAB")),
        "photo.png": (png(Page().row(puzzle("can"), 200, "", "BDAC").photographed(-7, 0.8)), key("BDAC")),
        "none.png": (png(none_fits().picture()), "E"),
        "drawing.svg": (svg(page("CADB")), key("CADB")),
    }


@pytest.fixture(scope="module")
def client():
    with serving(use_ocr=True) as url, Client(url) as client:
        yield client


@pytest.mark.parametrize("name", ["plain.png", "order.png", "turned.png", "photo.png", "none.png", "drawing.svg"])
def test_four_routes_give_one_answer(name, client, tmp_path):
    content, answer = pages()[name]
    (path := tmp_path / name).write_bytes(content)
    (tmp_path / "set.csv").write_text(f"image,question,answer\n{name},{CAN},{answer}\n")
    CliRunner().invoke(cli, ["eval", str(tmp_path / "set.csv"), "--out", str(tmp_path / "run")])
    results = {
        "invoke": graph.invoke({"image": path, "question": CAN}),
        "solve": json.loads(CliRunner().invoke(cli, ["solve", str(path), "-q", CAN, "--json"]).stdout),
        "eval": json.loads((tmp_path / "run" / "predictions.jsonl").read_text()),
        "app": client.solve(content, name, question=CAN)[-1]["result"],
    }
    said = {route: (result["answer"], result["status"], result["rationale"]) for route, result in results.items()}
    assert said == dict.fromkeys(results, (answer, "solved", results["invoke"]["rationale"]))


def test_the_graph_reads_labels_and_choices_without_a_text_recogniser(tmp_path):
    for name in ("order.png", "none.png"):
        (tmp_path / name).write_bytes(pages()[name][0])
    script = f"""
import sys
from foldwise.graph import graph
print(*(graph.invoke(dict(image=path, question={CAN!r}))["answer"] for path in sys.argv[1:]))
print(*(name for name in ("rapidocr", "onnxruntime") if name in sys.modules))
"""
    command = [sys.executable, "-c", script, tmp_path / "order.png", tmp_path / "none.png"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.split() == [key("CADB"), "E"]
