"""Prompts as chat messages: in full for the model, and light for tracers."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage
from PIL import Image, ImageDraw, ImageFont

from foldwise.tools.files import data_url, picture_file

Part = str | np.ndarray
"""Text, or a picture as an RGB array."""

_LONGEST = 1600
"""Providers scale larger pictures down anyway."""
_PREVIEW = 512
_PREVIEWS = 10


def for_model(parts: Sequence[Part], system: str) -> list[BaseMessage]:
    return _messages(parts, system, lambda _, pixels: _image(pixels, _LONGEST, "PNG", compress_level=3))


def for_trace(parts: Sequence[Part], system: str, previews: bool) -> list[BaseMessage]:
    """Pictures become their size, or small previews."""

    def stand_in(index: int, pixels: np.ndarray) -> dict[str, Any]:
        if previews and index < _PREVIEWS:
            return _image(pixels, _PREVIEW, "JPEG", quality=60)
        return {"type": "text", "text": f"[picture, {pixels.shape[1]} x {pixels.shape[0]}]"}

    return _messages(parts, system, stand_in)


def compose(parts: Sequence[Part]) -> list[Part]:
    """The same prompt with one picture: a sheet of numbered panels, to which the text refers."""
    pictures, texts = list[Image.Image](), list[Part]()
    for part in parts:
        if not isinstance(part, str):
            pictures.append(Image.fromarray(part))
        texts.append(part if isinstance(part, str) else f"[panel {len(pictures)} of the sheet]")
    sizes = sorted(max(picture.size) for picture in pictures)
    columns, caption = math.ceil(math.sqrt(len(pictures))), 28
    side = max(min(sizes[-1], 2 * _LONGEST // (columns + 1)), 128) + 12
    sheet = Image.new("RGB", (columns * side, math.ceil(len(pictures) / columns) * (side + caption)), "white")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(20)
    for index, picture in enumerate(pictures):
        x, y = index % columns * side, index // columns * (side + caption)
        picture.thumbnail((side - 12, side - 12))
        sheet.paste(picture, (x + 6, y + caption))
        pen.text((x + 6, y + 2), f"panel {index + 1}", fill="black", font=font)
    return [np.asarray(sheet), *texts]


def _messages(
    parts: Sequence[Part], system: str, picture: Callable[[int, np.ndarray], dict[str, Any]]
) -> list[BaseMessage]:
    blocks, count = list[Any](), 0
    for part in parts:
        blocks.append({"type": "text", "text": part} if isinstance(part, str) else picture(count, part))
        count += not isinstance(part, str)
    # Servers of text models may take nothing but a string.
    content = blocks if count else "\n\n".join(block["text"] for block in blocks)
    return [*([SystemMessage(system)] if system else []), HumanMessage(content)]


def _image(pixels: np.ndarray, longest: int, kind: str, **options: int) -> dict[str, Any]:
    picture = Image.fromarray(pixels)
    picture.thumbnail((longest, longest))
    return {"type": "image_url", "image_url": {"url": data_url(picture_file(picture, kind, **options), kind)}}
