"""Small data sets for the tests."""

import base64
import io
import json

from PIL import Image


def png(shade, size=24):
    buffer = io.BytesIO()
    Image.new("RGB", (size, size), (shade, shade, shade)).save(buffer, "PNG")
    return buffer.getvalue()


def b64(shade):
    return base64.b64encode(png(shade)).decode()


def separate(folder, number, answer="B", **metadata):
    """The key's picture is the only black one."""
    names = {}
    for k, label in enumerate(["net", *"ABCD"]):
        names[label] = f"{number}_{label}.png"
        (folder / names[label]).write_bytes(png(0 if label == answer else 100 + 20 * k + number % 20))
    reference = names.pop("net")
    row = {"id": f"p{number}", "question": "Which cube can be folded from the net?", "reference": reference}
    return row | {"options": names, "answer": answer, "metadata": metadata}


def write_jsonl(folder, rows, name="puzzles.jsonl"):
    lines = [row if isinstance(row, str) else json.dumps(row, ensure_ascii=False) for row in rows]
    (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return folder / name


def numbered(folder, count):
    """Keys go A, B, C, D, A, ..., and difficulty easy, hard, easy, ..."""
    rows = [separate(folder, k, "ABCD"[k % 4], difficulty=("easy", "hard")[k % 2]) for k in range(count)]
    return write_jsonl(folder, rows)


def darkest(sample):
    """A method that is always right on these sets."""
    shades = {label: Image.open(io.BytesIO(data)).getpixel((0, 0)) for label, data in sample["options"].items()}
    return min(shades, key=shades.get)


def always_a(sample):
    return "A"


def predictions(out, without=("seconds",)):
    rows = map(json.loads, (out / "predictions.jsonl").read_text(encoding="utf-8").splitlines())
    return [{name: value for name, value in row.items() if name not in without} for row in rows]


def drawn(folder, items):
    """Generated puzzles, with their pictures as files."""
    rows = []
    for number, item in enumerate(items):
        names = {name: f"{number}_{name}.png" for name in item.pictures}
        for name, data in item.pictures.items():
            (folder / names[name]).write_bytes(data)
        rows.append(item.sample | {"id": f"p{number}", "reference": names.pop("reference"), "options": names})
    return write_jsonl(folder, rows)
