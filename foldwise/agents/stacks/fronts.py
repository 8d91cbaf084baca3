"""Where a drawn stack's front is. A lone arrow points at it, unless the word beside the arrow names another side."""

from dataclasses import dataclass
from difflib import SequenceMatcher

import cv2
import numpy as np

from foldwise.agents.stacks.captions import LONGEST, is_quoted
from foldwise.agents.stacks.layout import whole_line
from foldwise.agents.stacks.plan_questions import sides_in
from foldwise.schema.page import Box
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Figure
from foldwise.tools.geometry.boxes import gap
from foldwise.tools.geometry.polygons import to_pairs
from foldwise.tools.geometry.stack_sight import corners_in_view, line_of_sight
from foldwise.tools.geometry.stacks import array_of
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.stacks.arrows import Arrow
from foldwise.tools.vision.fitting.stacks.parameters import CAPTION, PROOF
from foldwise.tools.vision.fitting.stacks.reading import StackReading
from foldwise.tools.vision.page import ocr
from foldwise.tools.vision.page.phrases import spelled

_ROUND = ("front", "right", "back", "left")
"""A quarter turn brings each side to the place of the next."""
_WORDS = (*_ROUND, "side", "top")


@dataclass(frozen=True)
class Front:
    turns: tuple[int, ...]
    """The quarter turns that bring each possible front forward."""
    shown: str
    """By `arrow`, by the `caption` of an arrow at another side, by being `square` to the reader, or `open`."""
    doubt: Reason | None = None


def front_of(figure: Figure, reading: StackReading, question: str = "") -> Front:
    drawn = Front(tuple(dict.fromkeys((0, reading.other_front))), reading.front_shown or "open")
    if not (reading.arrow and reading.arrow_from):
        return drawn
    text = _caption(store.get(figure.picture).pixels, reading, reading.arrow)
    if text is None:
        return drawn
    aimed, other = reading.arrow_from, 1 if line_of_sight(reading.axes)[0] < 0 else 3
    named = set(sides_in(text)) if len(text) < LONGEST else set()
    named = named - {"side"} or named
    if named == {aimed} and aimed in ("front", "top"):
        return drawn
    if len(named) != 1 or is_quoted(text, question):
        # Where no face is drawn head on, the arrow was all that told the front.
        return drawn if abs(np.angle(reading.axes[0])) < PROOF.square else Front((0, other), "open")
    (name,) = named
    if "top" in (name, aimed):
        return Front((0, other), "open", Reason("stack_arrow_unclear"))
    if name == "side":
        return Front((other if aimed == "front" else 0,), "caption")
    turn = (_ROUND.index(name) - _ROUND.index(aimed)) % 4
    # A front that is out of sight more likely means that "left" and "right" are someone else's.
    doubt = None if turn in (0, other) else Reason("stack_arrow_unclear")
    return Front((turn,), "arrow" if name == "front" else "caption", doubt)


def _caption(pixels: np.ndarray, reading: StackReading, arrow: Arrow) -> str | None:
    """The words nearest the arrow's tail. Empty if they cannot be read, and None if there are none."""
    edge, marks = float(abs(reading.axes).max()), _marks(pixels, reading, arrow)
    (x, y), (far, low) = np.sort(to_pairs(np.array([arrow.tail, (arrow.tail + arrow.tip) / 2])), axis=0).astype(int)
    near = sorted((abs(gap(box, (x, y, far, low))), box) for box in marks if box[3] - box[1] > CAPTION.lowest * edge)
    space = CAPTION.space * edge
    lines = dict.fromkeys(whole_line(box, marks, space) for apart, box in near if apart < CAPTION.reach * edge)
    for line in list(lines)[: CAPTION.most_lines]:
        is_word = line[2] - line[0] > CAPTION.word * (line[3] - line[1])
        text = _nearly(spelled(pixels, line).lower()) if is_word else ""
        if text != "front" and ocr.is_on():
            text = ocr.read_line(pixels, line) or text
        # One character is a label, unless it is the name of a side.
        if sides_in(text) or (is_word and len(text.strip("().")) != 1):
            return text
    return None


def _nearly(letters: str) -> str:
    """The side that they spell, give or take a letter, since the label reader's network is no speller."""
    letters = letters.removesuffix("view")
    likeness, word = max((SequenceMatcher(None, letters, word).ratio(), word) for word in _WORDS)
    return word if likeness >= CAPTION.spelling else ""


def _marks(pixels: np.ndarray, reading: StackReading, arrow: Arrow) -> list[Box]:
    """The strokes of a character's size about its tail, which are neither the stack's nor its own."""
    edge = float(abs(reading.axes).max())
    corners = to_pairs(arrow.tail + complex(*CAPTION.window) * edge * np.array([-1, 1]))
    (left, top), (right, bottom) = corners.clip(0).astype(int).tolist()
    grey = cv2.cvtColor(pixels[top:bottom, left:right], cv2.COLOR_RGB2GRAY)
    way, pen = (arrow.tip - arrow.tail) / abs(arrow.tip - arrow.tail), max(3, round(CAPTION.clear * edge))
    length, width = np.multiply(PROOF.head, edge * CAPTION.head)
    head = arrow.tip + way * np.array([0, -length + 1j * width, -length - 1j * width])
    cubes = reading.project(array_of(reading.seen)[:, None] + corners_in_view(reading.axes)[:6])
    taken = np.zeros_like(grey)
    for shape in (*cubes, head, np.array([arrow.tail, arrow.tip])):
        outline = [np.rint(to_pairs(shape) - (left, top)).astype(np.int32)]
        cv2.fillPoly(taken, outline, 1)
        cv2.polylines(taken, outline, True, 1, pen)
    if taken.all():
        return []
    depth = cv2.absdiff(grey, np.full_like(grey, np.median(grey[taken == 0]))) * (taken == 0)
    ink = depth > max(CAPTION.faintest, CAPTION.stroke * depth.max())
    stats = cv2.connectedComponentsWithStats(ink.view(np.uint8))[2][1:, :4].tolist()
    return [(left + x, top + y, left + x + w, top + y + h) for x, y, w, h in stats if h < CAPTION.tallest * edge]
