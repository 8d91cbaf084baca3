"""Pictures for the page."""

from collections.abc import Collection, Mapping, Sequence

import cv2
import numpy as np
from PIL import Image

from foldwise.report import pointers
from foldwise.report.marks import names_of, net_faces, seam_spots, view_faces
from foldwise.report.parts import Box, Card, Face, Panel, Spot, Story
from foldwise.schema.page import Search
from foldwise.schema.scene import Figure, Reading, Scene
from foldwise.tools.files import data_url, picture_file
from foldwise.tools.geometry import boxes
from foldwise.tools.vision import store
from foldwise.tools.vision.page.reading import page_of

_LOSSLESS_PIXELS = 1_000_000
"""Small pictures have thin coloured lines, which lossy coding would smear."""
_PAGE_MARGIN = 0.05
"""Of the longer side of what is printed. Options' labels are put there."""


def embedded(digest: str) -> tuple[str, int, int]:
    """A stored picture as a data URL, with its width and height."""
    picture = store.get(digest)
    height, width = picture.pixels.shape[:2]
    if "report.url" not in picture.memo:
        image, lossless = Image.fromarray(picture.pixels), width * height <= _LOSSLESS_PIXELS
        file = picture_file(image, "WEBP", lossless=lossless, quality=20 if lossless else 85, method=1)
        picture.memo["report.url"] = data_url(file, "webp")
    return picture.memo["report.url"], width, height


def whole(digest: str, caption: str = "") -> Panel:
    height, width = store.get(digest).pixels.shape[:2]
    return Panel(digest, (-0.5, -0.5, width, height), caption)


def without_margins(digest: str, figures: Sequence[Figure]) -> Panel:
    """All that is printed on a page. Empty paper would leave its figures too small to read on a phone."""
    picture = store.get(digest)
    size, mask = np.array(picture.pixels.shape[1::-1]), page_of(picture).ink(Search()).mask
    x, y, width, height = (round(span * size.max() / max(mask.shape)) for span in cv2.boundingRect(mask))
    if not width:
        return whole(digest)
    low, high = np.reshape(boxes.around([(x, y, x + width, y + height), *(each.box for each in figures)]), (2, 2))
    spare = round(_PAGE_MARGIN * (high - low).max())
    (left, top), (right, bottom) = np.maximum(low - spare, 0).tolist(), np.minimum(high + spare, size).tolist()
    return Panel(digest, (left - 0.5, top - 0.5, right - left, bottom - top))


def around(figure: Figure, margin: float = 0.05) -> Box:
    left, top, right, bottom = figure.box
    spare = round(margin * max(right - left, bottom - top), 1)
    return left - spare, top - spare, right - left + 2 * spare, bottom - top + 2 * spare


def figure_panel(figure: Figure, caption: str, faces: Sequence[Face] = ()) -> Panel:
    return Panel(figure.picture, around(figure), caption, list(faces))


def show_options(story: Story, scene: Scene) -> list[Card]:
    """Gives each pictured option's card its figure, and returns those cards."""
    cards = [card for card in story.cards if card.label in scene.options]
    for card in cards:
        card.panels = [figure_panel(scene.options[card.label], "As drawn")]
    return cards


def add_spots(panels: Sequence[Panel], picture: str, middle: complex, spots: list[Spot]) -> None:
    """To whichever of the panels show the figure with this middle."""
    for panel in panels:
        x, y, width, height = panel.box
        if panel.picture == picture and x < middle.real < x + width and y < middle.imag < y + height:
            panel.spots += spots


def named_panel(
    figure: Figure,
    reading: Reading,
    names: Mapping[int, str] | None = None,
    caption: str = "",
    *,
    marked: Collection[str] = (),
    badges: bool = True,
    is_view: bool = False,
    of: str = "",
) -> Panel:
    """A net or a view whose faces, edges and corners can be pointed at. `names` are by face of its mesh."""
    called = names_of(reading, names)
    faces = view_faces(reading, called, ()) if is_view else net_faces(reading)
    for face, name in zip(faces, called, strict=False):
        face.name, face.key, face.is_marked = name, pointers.face(name, of), name in marked
        face.radius *= badges and bool(name)
    panel = figure_panel(figure, caption, faces)
    panel.spots = seam_spots(reading, names or reading.numbers, of) if faces else []
    return panel
