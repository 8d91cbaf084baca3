"""A PDF to print: numbered puzzles, an answer key with reasons, and nets to cut out."""

import io
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np

from foldwise.agents.families import families
from foldwise.evals.generators.families import make_item
from foldwise.evals.generators.item import PAGE, Item
from foldwise.evals.generators.presets import Contents
from foldwise.evals.generators.settings import LABELS, Settings, check
from foldwise.evals.generators.tabs import is_slit, seams_of, tabs_for
from foldwise.report.badges import bare_place
from foldwise.schema.errors import ConfigurationError, needs_extra
from foldwise.schema.scene import REFERENCE
from foldwise.tools.files import write_bytes
from foldwise.tools.geometry.polygons import to_complex
from foldwise.tools.vision import store

with needs_extra("app"):
    from reportlab.lib.pagesizes import A4, LETTER
    from reportlab.lib.utils import ImageReader, simpleSplit
    from reportlab.pdfbase.cidfonts import UnicodeCIDFont
    from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
    from reportlab.pdfgen.canvas import Canvas
    from reportlab.pdfgen.pathobject import PDFPathObject

PAPERS = {"a4": A4, "letter": LETTER}
MAX_PUZZLES = 500
PER_PAGE = 4
MARGIN = 42
"""In points, as are all lengths here."""
PLAIN, BOLD = "Helvetica", "Helvetica-Bold"
CHINESE = "STSong-Light"
"""PDF readers bring it, so it is not embedded."""
WIDE = 1.5
"""Width over height, from which a picture may hold several figures."""
LARGEST = 0.6
"""Points to a pixel of a puzzle that is one picture. More would blur it."""
DISC = 4.3
"""The radius round a face's number."""
ICON_CREDIT = "Icons: Twemoji, by Twitter, Inc. and other contributors, CC BY 4.0"


def _corners(points: list[tuple[float, float]], origin: complex, scale: float) -> np.ndarray:
    """Pixels of a picture whose top left is at `origin`, as points on the page."""
    return origin + (np.array(points) + 0.5) @ np.array([1, -1j]) * scale


def _runs(text: str, font: str) -> list[tuple[str, str]]:
    """Its stretches, each with a font that has its letters. A face may bear a Chinese character."""
    runs = [("".join(run), CHINESE if is_han else font) for is_han, run in groupby(text, "\u2e80".__le__)]
    if any(own == CHINESE for _, own in runs):
        registerFont(UnicodeCIDFont(CHINESE))
    return runs


class _Book:
    """Pages filled from the top. `y` is where the next block starts."""

    def __init__(self, file: io.BytesIO, paper: str, footer: str) -> None:
        self.pdf = Canvas(file, PAPERS[paper], invariant=True)
        self.pdf.setTitle("Spatial puzzles")
        self.pdf.setCreator("Foldwise")
        self.width, self.top = PAPERS[paper][0] - 2 * MARGIN, PAPERS[paper][1] - MARGIN
        self.room = self.top - 26 - MARGIN
        self.footer, self.heading, self.y = footer, "", 0.0

    def text(self, x: float, y: float, text: str, size: float = 10, font: str = PLAIN, centred: bool = False) -> None:
        runs = _runs(text, font)
        x -= centred * sum(stringWidth(run, own, size) for run, own in runs) / 2
        for run, own in runs:
            self.pdf.setFont(own, size)
            self.pdf.drawString(x, y, run)
            x += stringWidth(run, own, size)

    def block(self, heading: str, height: float) -> float:
        """The top of a free block on a page with this heading."""
        if heading != self.heading or self.y - height < MARGIN - 1:
            if self.heading:
                self.pdf.showPage()
            self.heading, self.y = heading, self.top - 26
            self.text(MARGIN, self.top - 10, heading, 15, BOLD)
            self.text(MARGIN, MARGIN - 16, f"Page {self.pdf.getPageNumber()}  |  {self.footer}", 7)
        self.y -= height
        return self.y + height

    def picture(self, image: ImageReader, centre: complex, scale: float) -> complex:
        """Returns where its top left corner went."""
        width, height = (side * scale for side in image.getSize())
        self.pdf.drawImage(image, centre.real - width / 2, centre.imag - height / 2, width, height)
        return centre + complex(-width, height) / 2

    def path(self, polygons: list[np.ndarray]) -> PDFPathObject:
        path = self.pdf.beginPath()
        for polygon in polygons:
            for k, point in enumerate(polygon):
                (path.lineTo if k else path.moveTo)(point.real, point.imag)
            path.close()
        return path

    def puzzle(self, number: int, item: Item) -> None:
        height, may_group = self.room / PER_PAGE, not families()[item.metadata["family"]].folds
        top = self.block("Spatial puzzles", height)
        lines = simpleSplit(f"{number}. {item.question}", BOLD, 11, self.width)
        for k, line in enumerate(lines):
            self.text(MARGIN, top - 14 - 13 * k, line, 11, BOLD)
        room = height - 26 - 13 * len(lines)
        images = {name: ImageReader(io.BytesIO(file)) for name, file in item.pictures.items()}
        is_apart = PAGE in images or bool(images.keys() & item.choices.keys())
        choices = {} if is_apart else item.choices
        room -= self.choices(item.choices, top - height + 16) if is_apart else 0
        middle, left = top - 12 - 13 * len(lines) - room / 2, float(MARGIN)
        if page := images.get(PAGE):
            self.picture(page, complex(left + self.width / 2, middle), min(_fit([page], self.width, room), LARGEST))
            return
        # Where a part may be several figures, a gap must show which belong together.
        apart = 14 * any(image.getSize()[0] > WIDE * image.getSize()[1] for image in images.values()) * may_group
        if reference := images.pop(REFERENCE, None):
            width = self.width * _share(item, reference)
            self.picture(reference, complex(left + width / 2, middle), _fit([reference], width, room))
            left += width + 16 + apart
        step = (MARGIN + self.width - left) / (len(images) + len(choices))
        scale = _fit(list(images.values()), step - 6 - apart, room - 16)
        tallest = max(image.getSize()[1] for image in images.values()) * scale
        for k, label in enumerate([*images, *choices]):
            centre = complex(left + (k + 0.5) * step, middle + 7)
            if label in images:
                self.picture(images[label], centre, scale)
            for row, line in enumerate(simpleSplit(choices.get(label, ""), PLAIN, 10, step - 8)):
                self.text(centre.real, centre.imag - 12 * row, line, centred=True)
            self.text(centre.real, centre.imag - tallest / 2 - 13, label, 12, BOLD, centred=True)

    def choices(self, choices: dict[str, str], bottom: float) -> float:
        """Text choices, in as few rows as hold them, down to `bottom`. Returns their height."""
        if not choices:
            return 0
        widest = max(stringWidth(text, PLAIN, 11) for text in choices.values()) + 36
        columns = next(n for n in (len(choices), (len(choices) + 1) // 2, 2, 1) if n * widest <= self.width or n == 1)
        rows = -(-len(choices) // columns)
        for k, (label, text) in enumerate(choices.items()):
            x, y = MARGIN + 14 + k % columns * (self.width - 14) / columns, bottom + 15 * (rows - 1 - k // columns)
            self.text(x, y, f"{label}.", 11, BOLD)
            self.text(x + 16, y, text, 11)
        return 15 * rows + 4

    def answer(self, number: int, item: Item) -> None:
        numbered = item.metadata.get("question") in ("can", "cannot")
        left = MARGIN + 150 * numbered
        sentences = [f"{label} {reason.removesuffix('.')}." for label, reason in item.reasons.items()]
        lines = [line for text in sentences for line in simpleSplit(text, PLAIN, 9.5, MARGIN + self.width - left)]
        height = max(112 * numbered, 26 + 12.5 * len(lines))
        top = self.block("Answer key", height)
        said = f" ({item.choices[item.answer]})" if item.answer in item.choices else ""
        self.text(left, top - 14, f"{number}. {item.answer}{said}", 11, BOLD)
        for k, line in enumerate(lines):
            self.text(left, top - 29 - 12.5 * k, line, 9.5)
        if numbered:
            image, reading = ImageReader(io.BytesIO(item.pictures[REFERENCE])), item.readings[REFERENCE]
            scale = _fit([image], 138, 106)
            origin = self.picture(image, complex(MARGIN + 69, top - 55), scale)
            net = store.add(item.pictures[REFERENCE])
            for patch in reading.patches:
                corner = min(to_complex(patch.corners), key=lambda point: point.imag + 0.1 * point.real)
                place = bare_place(net.digest, patch.corners, corner, DISC / scale)
                (spot,) = _corners([(place.real, place.imag)], origin, scale)
                self.pdf.setFillGray(1)
                self.pdf.setLineWidth(0.4)
                self.pdf.circle(spot.real, spot.imag, DISC, fill=1)
                self.pdf.setFillGray(0)
                self.text(spot.real, spot.imag - 2.4, str(reading.numbers[patch.face]), 7, BOLD, centred=True)

    def cut_out(self, number: int, item: Item) -> None:
        question = item.metadata.get("question")
        name = REFERENCE if question in ("can", "cannot") else item.answer
        if name not in item.readings:
            return
        height = self.room / 2
        top = self.block("Nets to cut out", height)
        which = "" if name == REFERENCE else f", option {name}"
        image, reading = ImageReader(io.BytesIO(item.pictures[name])), item.readings[name]
        scale = _fit([image], self.width - 40, height - 60)
        centre = complex(MARGIN + self.width / 2, top - height / 2 - 8)
        origin = centre + complex(-image.getSize()[0], image.getSize()[1]) * scale / 2
        faces = {patch.face: _corners(patch.corners, origin, scale) for patch in reading.patches}
        paper = [_corners(reading.sheet, origin, scale)] if reading.sheet else list(faces.values())
        irregular, seams = "form" in item.metadata, []
        self.pdf.saveState()
        if "patterns" in item.metadata and not reading.sheet:
            net = item.plan.reference if name == REFERENCE else item.plan.options[LABELS.index(name)]
            seams = seams_of(reading, faces, net.unfolding.hinges)
            self.pdf.setFillGray(0.88)
            self.pdf.setLineWidth(0.5)
            self.pdf.drawPath(self.path(tabs_for(seams, faces, irregular)), fill=1, fillMode=1)
        self.pdf.setLineWidth(reading.pen * scale)
        self.pdf.setLineJoin(1)
        self.pdf.clipPath(self.path(paper), stroke=1, fillMode=1)
        self.picture(image, centre, scale)
        self.pdf.restoreState()
        if slits := [cut for seam in seams for cut in seam if irregular and is_slit(cut, faces)]:
            self.pdf.setLineWidth(max(3, 3 * reading.pen * scale))
            self.pdf.lines([(start.real, start.imag, end.real, end.imag) for _, start, end in slits])
        cut, fold = ("the outside and along the thick lines", "others") if slits else ("the outside", "lines")
        self.text(MARGIN, top - 12, f"Puzzle {number}{which}: cut around {cut}, and fold along the {fold}.", 9)


def _share(item: Item, reference: ImageReader) -> float:
    """Of the page's width, for what is given. A net, or several figures in a row, need more than one solid."""
    if item.metadata.get("question") in ("can", "cannot"):
        return 0.32
    width, height = reference.getSize()
    return min(0.17 * width / height, 0.36) if width > WIDE * height else 0.17


def _fit(images: list[ImageReader], width: float, height: float) -> float:
    """The one scale at which each fits in the box."""
    return min(min(width / image.getSize()[0], height / image.getSize()[1]) for image in images)


def write_worksheet(
    path: Path, contents: Contents, settings: Settings, seed: int = 0, *, paper: str = "a4", overwrite: bool = False
) -> None:
    """The same puzzles, in the same order, as `write_set` makes from these arguments."""
    check("paper size", (paper,), tuple(PAPERS))
    if path.suffix.lower() != ".pdf":
        raise ConfigurationError(f"the worksheet's name must end in .pdf, and {path} does not")
    if path.exists() and not overwrite:
        raise ConfigurationError(f"{path} exists: choose another name, or add --overwrite")
    if contents.total > MAX_PUZZLES:
        raise ConfigurationError(f"a worksheet holds up to {MAX_PUZZLES} puzzles, not {contents.total:,}")
    settings = replace(settings, layout="separate", scale=2 if "scale" in families()[settings.family].settings else 1)
    items = [make_item(slot.narrow(settings), seed, slot.split, slot.index) for slot in contents.slots()]
    credit = not settings.icons and any(item.metadata.get("theme") == "icons" for item in items)
    file = io.BytesIO()
    book = _Book(file, paper, f"Made with Foldwise, seed {seed}" + f"  |  {ICON_CREDIT}" * credit)
    for part in (book.puzzle, book.answer, *[book.cut_out] * families()[settings.family].folds):
        for number, item in enumerate(items, 1):
            part(number, item)
    book.pdf.save()
    write_bytes(path, file.getvalue())
