"""Figures that the user has boxed and labelled. They become a sample's separate pictures, which every family reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from PIL import Image
from pydantic import BaseModel, ConfigDict, Field, model_validator

from foldwise.schema.errors import PuzzleError
from foldwise.schema.page import Box, Line
from foldwise.schema.puzzle import MAX_OPTIONS
from foldwise.schema.scene import REFERENCE, Scene
from foldwise.tools.geometry.boxes import around, shorter_side
from foldwise.tools.vision import store
from foldwise.tools.vision.page.glyphs import oriented
from foldwise.tools.vision.page.reading import page_of
from foldwise.tools.vision.page.splitting import drawings

_ORIENTATIONS = 8
_SPARE = 4
"""Pixels around a figure that was found, so that its box does not cut its outline."""
_MARGIN = 0.08
"""Of paper around a cut-out, by its size. The readers take a figure that touches the edge for a cropped one."""
_SMALLEST = 8
"""Pixels across a box."""
_IN_A_ROW = 4


class Region(BaseModel):
    model_config = ConfigDict(extra="forbid")

    part: str = Field(pattern=f"^({REFERENCE}|[A-Z])$")
    box: Box


class Layout(BaseModel):
    model_config = ConfigDict(extra="forbid")

    regions: list[Region] = Field(max_length=2 * MAX_OPTIONS)
    orientation: int = Field(default=0, ge=0, lt=_ORIENTATIONS)
    """How the page was set right before the boxes were drawn on it."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        labels = [region.part for region in self.regions if region.part != REFERENCE]
        if len(set(labels)) < len(labels):
            raise ValueError("two options have the same label")
        return self


@dataclass(frozen=True)
class Tile:
    """A picture in its place on the sheet that the user draws boxes on: a page, or one of several files."""

    picture: store.Picture
    left: int = 0
    top: int = 0

    @property
    def box(self) -> Box:
        height, width = self.picture.pixels.shape[:2]
        return self.left, self.top, self.left + width, self.top + height


def lay_out(pictures: Sequence[store.Picture], parts: Sequence[str]) -> tuple[list[Tile], Layout]:
    """The given figures above the options, each boxed whole."""
    given = [k for k, part in enumerate(parts) if part == REFERENCE]
    options = sorted(set(range(len(parts))) - set(given), key=parts.__getitem__)
    gutter = max(max(picture.pixels.shape) for picture in pictures) // 10
    tiles, regions, top = [], [], 0
    for row in (kind[k : k + _IN_A_ROW] for kind in (given, options) for k in range(0, len(kind), _IN_A_ROW)):
        left = 0
        for k in row:
            tiles.append(Tile(pictures[k], left, top))
            regions.append(Region(part=parts[k], box=tiles[-1].box))
            left = tiles[-1].box[2] + gutter
        top = max(tile.box[3] for tile in tiles) + gutter
    return tiles, Layout(regions=regions)


def turned(page: store.Picture, orientation: int) -> store.Picture:
    return store.add_copy(page, oriented(page.pixels, orientation)) if orientation else page


def as_read(page: store.Picture, read: store.Picture, scene: Scene | None) -> Layout:
    """`read` is the picture that the scene is of, which the reader may have turned."""
    same = (k for k in range(_ORIENTATIONS) if np.array_equal(oriented(page.pixels, k), read.pixels))
    given = [(REFERENCE, figure) for figure in (scene.reference, *scene.givens) if figure] if scene else []
    options = [(label, figure) for label, figure in scene.options.items() if label.isalpha()] if scene else []
    regions = [Region.model_construct(part=part, box=_widened(each.box, Tile(read))) for part, each in given + options]
    return Layout(regions=regions, orientation=next(same, 0))


def drawn(tiles: Sequence[Tile]) -> list[Box]:
    """Where there seem to be figures. One that the user adds starts on the first of these that has no box."""
    if len(tiles) > 1:
        return [tile.box for tile in tiles]
    return [_widened(blob.box, tiles[0]) for blob in drawings(page_of(tiles[0].picture))[: 2 * MAX_OPTIONS]]


def cut_up(tiles: Sequence[Tile], layout: Layout, lines: Sequence[Line] = ()) -> dict[str, Any]:
    """The pictures of a sample. Given figures of one page share one, and keep their places in it."""
    if not layout.regions:
        raise PuzzleError("No figure is left. Add one, or undo the corrections.")
    given = [region.box for region in layout.regions if region.part == REFERENCE]
    boxes = {region.part: region.box for region in layout.regions if region.part != REFERENCE}
    options = {label: _cut(tiles, [boxes[label]])[0] for label in sorted(boxes)}
    if not given:
        return {"options": options}
    if len(given) > 1 and len(tiles) > 1:
        return {"reference": [_cut(tiles, [box])[0] for box in given], "options": options}
    picture, (left, top) = _cut(tiles, given)
    if options:
        return {"reference": picture, "options": options}
    kept = [line.moved(-left, -top) for line in lines if any(_shared(line.box, box) == line.box for box in given)]
    return {"image": picture, "lines": kept}


def _cut(tiles: Sequence[Tile], boxes: list[Box]) -> tuple[Image.Image, tuple[int, int]]:
    """With the place of its corner on the sheet."""
    pieces = [_piece(tiles, box) for box in boxes]
    left, top, right, bottom = whole = around(box for box, _ in pieces)
    margin = 0 if whole in (tile.box for tile in tiles) else round(_MARGIN * max(right - left, bottom - top))
    size = right - left + 2 * margin, bottom - top + 2 * margin
    rims = [rim.reshape(-1, 3) for _, pixels in pieces for rim in (pixels[[0, -1]], pixels[:, [0, -1]])]
    paper = Image.new("RGB", size, tuple(np.median(np.concatenate(rims), axis=0).astype(int).tolist()))
    for box, pixels in pieces:
        paper.paste(Image.fromarray(pixels), (box[0] - left + margin, box[1] - top + margin))
    return paper, (left - margin, top - margin)


def _piece(tiles: Sequence[Tile], box: Box) -> tuple[Box, np.ndarray]:
    """From the tile that has most of the box."""
    shares = [(tile, _shared(box, tile.box)) for tile in tiles]
    tile, (left, top, right, bottom) = max(shares, key=lambda share: shorter_side(share[1]))
    if shorter_side((left, top, right, bottom)) < _SMALLEST:
        raise PuzzleError("A figure's box is too small, or lies off the picture.")
    pixels = tile.picture.pixels[top - tile.top : bottom - tile.top, left - tile.left : right - tile.left]
    return (left, top, right, bottom), pixels


def _shared(box: Box, other: Box) -> Box:
    return max(box[0], other[0]), max(box[1], other[1]), min(box[2], other[2]), min(box[3], other[3])


def _widened(box: Box, tile: Tile) -> Box:
    return _shared((box[0] - _SPARE, box[1] - _SPARE, box[2] + _SPARE, box[3] + _SPARE), tile.box)
