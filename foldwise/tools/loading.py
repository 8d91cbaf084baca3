"""Pictures as people save them, to upright RGB pixels of a workable size."""

import io
import math
import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from stat import S_ISREG
from typing import IO

import cv2
import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from foldwise.schema.errors import ConfigurationError, PuzzleError, needs_extra
from foldwise.schema.puzzle import PictureSource, is_url
from foldwise.schema.reason import Reason
from foldwise.tools import svg
from foldwise.tools.data_urls import from_data_url

MAX_SIDE = 2400
"""A larger picture is reduced to this many pixels on its long side."""
MAX_PIXELS = 150_000_000
"""A larger picture is refused from its header."""
MAX_BYTES = 500_000_000

# Listed, because some of Pillow's other readers start programs, such as Ghostscript.
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "PPM", "JPEG2000")
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"RIFF", b"GIF8", b"II*\0", b"MM\0*")
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, RuntimeError, TypeError, IndexError, struct.error)
"""What Pillow's decoders raise on a damaged file."""
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_BAND_PIXELS = 2_000_000
_decoding = threading.Lock()
"""Warning filters are global, and one full-size picture at a time bounds memory."""


def load_pixels(source: PictureSource, name: str = "picture") -> np.ndarray:
    """Shape (height, width, 3), uint8, not to be written to. Errors name a path by itself, any other by `name`."""
    name = source_name(source, name)
    if isinstance(source, Image.Image):
        with _faults(name):
            return _pixels_of(source, name)
    with open_source(source, name) as file, _faults(name), _identify(file, name) as image:
        _check_size(image, name)
        # A JPEG decodes straight to a half, a quarter or an eighth of its size.
        image.draft(None, _fitted(image.size))
        return _pixels_of(image, name)


def source_name(source: PictureSource, name: str) -> str:
    """What to call a source in a one-line message."""
    if isinstance(source, Path) or (isinstance(source, str) and not source[:20].lstrip().lower().startswith("data:")):
        name = str(source)
    name = name if len(name) <= 300 else f"{name[:60]}...{name[-60:]}"
    return name if name.isprintable() else repr(name)


def open_source(source: str | Path | bytes, name: str) -> IO[bytes]:
    """The bytes of a path, a data URL or bytes, known to be neither empty nor oversized."""
    if isinstance(source, str) and is_url(source):
        if not source[:20].lstrip().lower().startswith("data:"):
            raise PuzzleError(f"{name}: web addresses are not fetched; download the picture and give its path")
        _check_bytes(len(source) * 3 // 4, name)
        source = from_data_url(source, name)
    if isinstance(source, bytes):
        _check_bytes(len(source), name)
        return io.BytesIO(source)
    try:
        path = Path(source).expanduser()
        status = path.stat()
        if not S_ISREG(status.st_mode):
            raise PuzzleError(f"{name}: is {'a folder' if path.is_dir() else 'a device or pipe'}, not a picture")
        _check_bytes(status.st_size, name)
        return path.open("rb")
    except PuzzleError:
        raise
    except FileNotFoundError:
        raise PuzzleError(f"{name}: no such file") from None
    except (OSError, ValueError, RuntimeError) as error:
        raise PuzzleError(f"{name}: cannot be opened ({getattr(error, 'strerror', None) or error})") from None


def _check_bytes(size: int, name: str) -> None:
    if not size:
        raise PuzzleError(Reason("file_empty", name=name))
    if size > MAX_BYTES:
        raise PuzzleError(f"{name}: too large: {size // 10**6:,} MB, and the limit is {MAX_BYTES // 10**6} MB")


def _check_size(image: Image.Image, name: str) -> None:
    width, height = image.size
    if not width or not height:
        raise PuzzleError(f"{name}: the picture is empty")
    if width * height > MAX_PIXELS:
        raise PuzzleError(Reason("too_many_pixels", name=name, size=f"{width} x {height}", limit=MAX_PIXELS // 10**6))


@contextmanager
def _faults(name: str) -> Iterator[None]:
    with _decoding, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="PIL")
        try:
            yield
        except (PuzzleError, ConfigurationError):
            raise
        except Image.DecompressionBombError:
            raise PuzzleError(Reason("over_pixel_limit", name=name, limit=MAX_PIXELS // 10**6)) from None
        except _DAMAGE as error:
            raise PuzzleError(Reason("file_damaged_how", name=name, detail=" ".join(str(error).split()))) from None


def _identify(file: IO[bytes], name: str) -> Image.Image:
    head = file.read(512)
    file.seek(0)
    Image.preinit()
    if svg.is_svg(head):
        return Image.open(io.BytesIO(svg.to_png(file, name)), formats=["PNG"])
    if not head.startswith((b"\x89PNG", b"\xff\xd8\xff")):
        Image.init()  # Imports every other reader.
    if head[4:8] == b"ftyp" and head[8:12] in _HEIF_BRANDS and b"avif" not in head[:32]:
        with needs_extra("app"):
            from pi_heif import HeifImageFile
        return HeifImageFile(file)
    try:
        return Image.open(file, formats=[kind for kind in _FORMATS if kind in Image.OPEN])
    except UnidentifiedImageError:
        if head.startswith(_SIGNATURES):
            code = "file_damaged"
        elif head.startswith(b"%PDF"):
            code = "file_pdf"
        else:
            code = "not_a_picture"
        raise PuzzleError(Reason(code, name=name)) from None


def _fitted(size: tuple[int, int]) -> tuple[int, int]:
    scale = min(1.0, MAX_SIDE / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _pixels_of(image: Image.Image, name: str) -> np.ndarray:
    _check_size(image, name)
    image.load()
    turn = _UPRIGHT.get(_orientation(image))
    small = _reduced(image)
    return _within_limit(_on_paper(small if turn is None else small.transpose(turn)))


def _reduced(image: Image.Image) -> Image.Image:
    """Grey, RGB or RGBA, under twice `MAX_SIDE`. A larger one goes band by band, which saves a full-size copy."""
    mode = "RGBA" if image.has_transparency_data else "RGB"
    white = _white_level(image)
    factor = max(1, max(image.size) // MAX_SIDE)
    if factor == 1 and not white:
        return image if image.mode == mode or (image.mode, mode) == ("L", "RGB") else image.convert(mode)
    rows = factor * max(1, _BAND_PIXELS // (image.width * factor))
    small = Image.new(mode, (-(-image.width // factor), -(-image.height // factor)))
    for top in range(0, image.height, rows):
        band = image.crop((0, top, image.width, min(top + rows, image.height)))
        band = _eight_bit(band, white) if white else band
        small.paste((band if band.mode == mode else band.convert(mode)).reduce(factor), (0, top // factor))
    return small


def _within_limit(pixels: np.ndarray) -> np.ndarray:
    """For less than a halving, a slight blur and then sampling keeps hairlines, in a third of area averaging's time."""
    height, width = pixels.shape[:2]
    if max(height, width) <= MAX_SIDE:
        return pixels
    spill = (max(height, width) / MAX_SIDE - 1) / 4
    sigma = math.sqrt(0.5 / math.log(1 / spill - 2))  # Three taps that give `spill` to each neighbour.
    return cv2.resize(cv2.GaussianBlur(pixels, (3, 3), sigma), _fitted((width, height)))


def _orientation(image: Image.Image) -> int:
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except _DAMAGE:
        return 1  # Viewers, too, show a picture with broken metadata as it is stored.


def _white_level(image: Image.Image) -> float | None:
    """The value of white in a deep grey picture, whose data often fill only 8, 10 or 12 bits."""
    if not image.mode.startswith(("I", "F")):
        return None
    rows = max(1, _BAND_PIXELS // image.width)
    bands = (image.crop((0, top, image.width, min(top + rows, image.height))) for top in range(0, image.height, rows))
    peak = max(float(np.nan_to_num(np.asarray(band), posinf=0).max()) for band in bands)
    return next((level for level in (1, 255, 1023, 4095, 16383, 65535) if peak <= level), peak)


def _eight_bit(band: Image.Image, white: float) -> Image.Image:
    values = np.asarray(band)
    grey = (np.nan_to_num(values).clip(0, white) * (255 / white)).round().astype(np.uint8)
    if "transparency" in band.info:
        return Image.fromarray(np.dstack([grey, (values != band.info["transparency"]).astype(np.uint8) * 255]))
    return Image.fromarray(grey)


def _on_paper(image: Image.Image) -> np.ndarray:
    if image.mode == "RGB":
        return np.asarray(image)
    if image.mode == "L":
        return cv2.cvtColor(np.asarray(image), cv2.COLOR_GRAY2RGB)
    rgba = np.asarray(image)
    if rgba.view("<u4").min() >> 24 == 255:  # All opaque, as most screenshots are.
        return cv2.cvtColor(rgba, cv2.COLOR_RGBA2RGB)
    paper = Image.new("RGB", image.size, "black" if _drawn_in_white(rgba) else "white")
    paper.paste(image, mask=image)
    return np.asarray(paper)


def _drawn_in_white(rgba: np.ndarray) -> bool:
    """Whether the outlines would vanish on white paper. A white card with a transparent margin is paper itself."""
    alpha = rgba[..., 3]
    opaque = alpha > alpha.max() // 2
    rim = opaque & ~cv2.erode(opaque.view(np.uint8), np.ones((3, 3), np.uint8)).view(bool)
    light = opaque & (np.minimum(np.minimum(rgba[..., 0], rgba[..., 1]), rgba[..., 2]) > 200)
    if (rim & light).sum() <= rim.sum() / 2:
        return False
    # Dark labels between white cards would vanish on black, so then only fine white lines count.
    has_dark_ink = (rim & (rgba[..., :3].max(axis=2) < 100)).sum() > rim.sum() / 100
    pen = max(7, max(alpha.shape) // (200 if has_dark_ink else 40))
    broad = cv2.morphologyEx(light.view(np.uint8), cv2.MORPH_OPEN, np.ones((pen, pen), np.uint8))
    return bool(broad.sum() < light.sum() / 2 or light.sum() > 0.999 * opaque.sum())
