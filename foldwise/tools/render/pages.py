"""A whole puzzle on one page."""

from dataclasses import dataclass

import cv2
import numpy as np

from foldwise.schema.scene import REFERENCE
from foldwise.tools.render.artwork import font, lettering
from foldwise.tools.render.figures import Drawing
from foldwise.tools.render.marks import similarity

ARRANGEMENTS = ("below", "beside", "grid", "column")
LABEL_PLACES = ("below", "above", "left")
FRAMES = ("none", "boxes", "strip", "rules")
_LINE = 30
"""The shortest line of a printed question, in letter sizes."""


@dataclass(frozen=True)
class Layout:
    arrangement: str = "below"
    """Where the options go: in a row `below` or `beside` the reference, or under it in a `grid` or a `column`."""
    labels: str = "below"
    label_form: str = "{}"
    frames: str = "none"
    """`boxes` around each figure, one `strip` around the options, or `rules` between the parts."""
    frame_pen: int = 1
    caption: str = ""
    text_size: int = 20
    gap: int = 14


def write(pixels: np.ndarray, text: str, size: int, left: int, top: int) -> None:
    """Black text with its top left corner here, cut off at the picture's edge."""
    ink = lettering(text, size)
    region = pixels[top : top + ink.shape[0], left : left + ink.shape[1]]
    np.minimum(region, 255 - ink[: region.shape[0], : region.shape[1], None], out=region)


def write_centred(pixels: np.ndarray, text: str, size: int, middle: complex) -> None:
    height, width = lettering(text, size).shape
    write(pixels, text, size, round(middle.real - width / 2), round(middle.imag - height / 2))


def wrap(text: str, size: int, width: int) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and font(size).getlength(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def draw_words(text: str, size: int, width: int) -> Drawing:
    """A choice that is words instead of a figure."""
    lines = wrap(text, size, width)
    pixels = np.full((len(lines) * (size + 4) + 8, int(max(map(font(size).getlength, lines))) + 8, 3), 255, np.uint8)
    for k, line in enumerate(lines):
        write(pixels, line, size, 4, 4 + k * (size + 4))
    return Drawing(pixels)


def with_words(figure: np.ndarray, question: str, choices: dict[str, str], layout: Layout) -> np.ndarray:
    """The question above the figure and its text choices below, in as few rows as hold them."""
    size, gap = layout.text_size, max(layout.gap, layout.text_size)
    form = "{}." if layout.label_form == "{}" else layout.label_form
    texts = [f"{form.format(label)} {text}" for label, text in choices.items()]
    step = max(round(font(size).getlength(text)) for text in texts) + 3 * size
    width = max(figure.shape[1], step, _LINE * size)
    columns = next(n for n in (len(texts), 2, 1) if n * step <= width)
    lines, leading = wrap(question, size, width), size + 8
    top = 2 * gap + len(lines) * leading
    bottom = top + len(figure) + gap
    page = np.full((bottom + -(-len(texts) // columns) * leading + gap, width + 2 * gap, 3), figure[0, 0], np.uint8)
    left = gap + (width - figure.shape[1]) // 2
    page[top : top + len(figure), left : left + figure.shape[1]] = figure
    for k, line in enumerate(lines):
        write(page, line, size, gap, gap + k * leading)
    for k, text in enumerate(texts):
        write(page, text, size, gap + k % columns * (width // columns), bottom + k // columns * leading)
    return page


def framed(figure: Drawing, pen: int) -> Drawing:
    pixels = cv2.copyMakeBorder(figure.pixels, 8, 8, 8, 8, cv2.BORDER_CONSTANT, value=(255, 255, 255))
    cv2.rectangle(pixels, (3, 3), (pixels.shape[1] - 4, pixels.shape[0] - 4), (0, 0, 0), pen)
    return figure.moved(similarity(1, 8 + 8j), pixels)


def compose(figures: dict[str, Drawing], layout: Layout = Layout()) -> dict[str, Drawing]:  # noqa: B008 (frozen)
    """The figures under the same names, all on one page. Options are in reading order."""
    gap, size, reference = layout.gap, layout.text_size, figures.get(REFERENCE)
    labels = [name for name in figures if name != REFERENCE]
    cell_h, cell_w = (max(figures[label].pixels.shape[axis] for label in labels) + 8 for axis in (0, 1))
    columns = {"grid": (len(labels) + 1) // 2, "column": 1}.get(layout.arrangement, len(labels))
    side_room, row_room = (2 * size + 4, 0) if layout.labels == "left" else (0, size + 12)
    step_x, step_y = cell_w + side_room + gap, cell_h + row_room + gap
    block_w, block_h = columns * step_x - gap, -(-len(labels) // columns) * step_y - gap
    ref_h, ref_w = (reference.pixels.shape[0] + 8, reference.pixels.shape[1] + 8) if reference else (0, 0)
    beside, apart = layout.arrangement == "beside", 2 * gap * bool(reference)
    width = 2 * gap + (ref_w + apart + block_w if beside else max(ref_w, block_w))
    caption = wrap(layout.caption, size, width - 2 * gap)
    top = gap + len(caption) * (size + 6) + gap * bool(caption)
    height = top + gap + (max(ref_h, block_h) if beside else ref_h + apart + block_h)
    if beside:
        ref_x, ref_y = gap, (top + height - gap - ref_h) // 2
        block_x, block_y = gap + ref_w + apart, (top + height - gap - block_h) // 2
    else:
        ref_x, ref_y, block_x, block_y = (width - ref_w) // 2, top, (width - block_w) // 2, top + ref_h + apart

    page = np.full((height, width, 3), 255, np.uint8)
    for k, line in enumerate(caption):
        write(page, line, size, gap, gap + k * (size + 6))
    cells = {REFERENCE: (ref_x, ref_y, ref_w, ref_h)} if reference else {}
    for k, label in enumerate(labels):
        x, y = block_x + k % columns * step_x + side_room, block_y + k // columns * step_y
        text = layout.label_form.format(label)
        middle = x + (cell_w - lettering(text, size).shape[1]) // 2
        spots = {
            "left": (x - side_room + 2, y + (cell_h - size) // 2),
            "above": (middle, y + 2),
            "below": (middle, y + cell_h + 8),
        }
        write(page, text, size, *spots[layout.labels])
        cells[label] = x, y + row_room * (layout.labels == "above"), cell_w, cell_h

    placed = {}
    for name, (x, y, w, h) in cells.items():
        rows, cols = figures[name].pixels.shape[:2]
        x, y = x + (w - cols) // 2, y + (h - rows) // 2
        page[y : y + rows, x : x + cols] = figures[name].pixels
        placed[name] = figures[name].moved(similarity(1, complex(x, y)), page)
    strip = block_x - gap // 2, block_y - gap // 2, block_w + gap, block_h + gap
    rule = (block_x - gap, top, 1, height - gap - top) if beside else (gap, block_y - gap, width - 2 * gap, 1)
    frames = {"boxes": list(cells.values()), "strip": [strip], "rules": [rule] if reference else []}
    for x, y, w, h in frames.get(layout.frames, []):
        cv2.rectangle(page, (x, y), (x + w - 1, y + h - 1), (0, 0, 0), layout.frame_pen)
    return placed
