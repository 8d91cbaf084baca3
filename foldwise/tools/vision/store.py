"""Pixels by content hash, so that graph state stays small and a checkpoint resumes in another process."""

import os
import re
import threading
import weakref
from collections import OrderedDict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import xxhash
from PIL import Image
from platformdirs import user_cache_path
from propcache import cached_property

from foldwise.schema.errors import PuzzleError, reworded
from foldwise.schema.puzzle import PictureSource
from foldwise.tools.files import picture_file, write_bytes
from foldwise.tools.loading import load_pixels

FORMAT_VERSION = 1
RECENT = 16
"""How many pictures stay in memory while nobody holds them."""


@dataclass(frozen=True, eq=False)
class Picture:
    digest: str
    pixels: np.ndarray = field(repr=False)
    """Shape (height, width, 3), RGB, uint8, read-only."""
    memo: dict[Any, Any] = field(default_factory=dict, repr=False)
    """For whatever is derived from the pixels. It is freed with them."""

    @cached_property
    def compact(self) -> np.ndarray:
        return compact(self.pixels)

    def compact_on(self, paper: tuple[int, int, int]) -> np.ndarray:
        """A reader may say that a grey picture's paper is tinted."""
        return self.compact if min(paper) == max(paper) else self.pixels

    def png(self) -> bytes:
        return picture_file(Image.fromarray(self.pixels), "PNG", compress_level=1)


_lock = threading.Lock()
_held: weakref.WeakValueDictionary[str, Picture] = weakref.WeakValueDictionary()
_recent: OrderedDict[str, Picture] = OrderedDict()


def add(source: PictureSource, name: str = "picture") -> Picture:
    """Load a picture. It can be found by its digest for as long as the caller holds the result."""
    pixels = load_pixels(source, name)
    pixels.flags.writeable = False
    digest = digest_of(pixels)
    with _lock:
        return _keep_recent(_held.setdefault(digest, Picture(digest, pixels)))


def add_copy(original: Picture, pixels: np.ndarray) -> Picture:
    """A picture made from another. It lasts as long as that one does, in memory and on disk."""
    picture = add(Image.fromarray(pixels))
    original.memo[picture.digest] = picture
    if _path(original.digest).exists():
        persist(picture)
    return picture


def get(digest: str) -> Picture:
    """From memory, or else from the copy that `persist` wrote."""
    with _lock:
        if picture := _held.get(digest):
            return _keep_recent(picture)
    if not re.fullmatch(r"[0-9a-f]{32}", digest):
        raise PuzzleError(f"{digest[:40]!r} is not a picture's digest")
    path = _path(digest)
    if not path.exists():
        if any(path.parent.parent.glob(f"v*/{digest}.*")):
            raise PuzzleError(f"picture {digest} was stored by a newer Foldwise: upgrade, or solve the sample again")
        raise PuzzleError(f"picture {digest} is neither in memory nor in {path.parent}: solve the sample again")
    try:
        picture = add(path)
    except PuzzleError:
        picture = None
    if picture is None or picture.digest != digest:
        raise PuzzleError(f"{path}: the stored picture is damaged; delete it and solve the sample again")
    return picture


def persist(picture: Picture) -> Path:
    """Write the copy that `get` falls back on, unless it is there."""
    path = _path(picture.digest)
    if path.exists():
        return path
    with reworded(OSError, f"cannot write to {path.parent} (", "): set FOLDWISE_CACHE to a writable folder"):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_bytes(path, picture.png(), shared=True)
    return path


def cache_folder() -> Path:
    """Where Foldwise keeps what it can make again. It may not exist yet."""
    chosen = os.environ.get("FOLDWISE_CACHE")
    return Path(chosen).expanduser() if chosen else user_cache_path("foldwise", appauthor=False)


def _path(digest: str) -> Path:
    return cache_folder() / "pictures" / f"v{FORMAT_VERSION}" / f"{digest}.png"


def compact(pixels: np.ndarray) -> np.ndarray:
    """One plane of shape (height, width) if they are all grey, which spares two thirds of most work. Else the same."""
    if pixels.ndim == 2:
        return pixels
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    return pixels if cv2.norm(cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB), pixels, cv2.NORM_INF) else grey


def digest_of(pixels: np.ndarray) -> str:
    content = xxhash.xxh3_128(repr(pixels.shape).encode())
    content.update(np.ascontiguousarray(pixels).data)
    return content.hexdigest()


def _keep_recent(picture: Picture) -> Picture:
    _recent[picture.digest] = picture
    _recent.move_to_end(picture.digest)
    while len(_recent) > RECENT:
        _recent.popitem(last=False)
    return picture
