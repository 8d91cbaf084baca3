"""What printing, scanning, screens and phones do to a picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from foldwise.tools.geometry.polygons import to_pairs
from foldwise.tools.render.artwork import lettering
from foldwise.tools.render.marks import WHITE, Colour, similarity


@dataclass(frozen=True)
class Wear:
    watermark: str = ""
    paper: Colour = WHITE
    dark: bool = False
    """Light lines on a dark ground, with hues kept."""
    blur: float = 0.0
    specks: float = 0.0
    """Specks of dirt for each 10,000 pixels."""
    skew: float = 0.0
    """Degrees that the sheet lay askew."""
    keystone: float = 0.0
    """For a photograph: how far each corner of the sheet may move, as a share of its shorter side."""
    zoom: float = 1.0
    """How much a small picture was blown up."""
    jpeg_quality: int | None = None


def _watermark(pixels: np.ndarray, text: str, rng: np.random.Generator) -> np.ndarray:
    height, width = pixels.shape[:2]
    word = np.pad(lettering(text, int(rng.integers(18, 44))), int(rng.integers(25, 70)))
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(0, 35), 1)
    ink = cv2.warpAffine(word, turn, (width, height), borderMode=cv2.BORDER_WRAP)
    strength = rng.uniform(0.1, 0.25)
    tint = ((1, 1, 1), (0.2, 1, 1), (1, 0.7, 0.2))[rng.integers(3)]
    veil = cv2.merge([cv2.convertScaleAbs(ink, alpha=-strength * share, beta=255) for share in tint])
    return cv2.multiply(pixels, veil, scale=1 / 255)


def _photograph(
    pixels: np.ndarray, wear: Wear, paper: Colour, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    height, width = pixels.shape[:2]
    corners = np.array([0, width, width + 1j * height, 1j * height])
    strays = rng.uniform(-1, 1, (4, 2)) @ np.array([1, 1j]) * wear.keystone * min(height, width)
    moved = (corners + strays) * np.exp(1j * np.radians(wear.skew))
    moved -= complex(moved.real.min(), moved.imag.min())
    matrix = cv2.getPerspectiveTransform(to_pairs(corners), to_pairs(moved))
    size = int(moved.real.max()) + 1, int(moved.imag.max()) + 1
    pixels = cv2.warpPerspective(pixels, matrix, size, borderValue=paper)
    if wear.keystone:
        light = cv2.resize(rng.uniform(190, 250, (2, 3)).astype(np.uint8), size, interpolation=cv2.INTER_CUBIC)
        light = cv2.subtract(light, rng.integers(0, 9, size[::-1], dtype=np.uint8))
        pixels = cv2.multiply(pixels, cv2.merge([light] * 3), scale=1 / 255)
    return pixels, matrix


def wear_out(pixels: np.ndarray, wear: Wear, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The worn picture, and the homography that says where its pixels went. JPEG is left to `encode`."""
    if wear == Wear():
        return pixels, np.eye(3)
    rng, matrix, paper = np.random.default_rng(seed), np.eye(3), wear.paper
    height, width = pixels.shape[:2]
    pixels = _watermark(pixels, wear.watermark, rng) if wear.watermark else pixels.copy()
    for _ in range(rng.poisson(wear.specks * height * width / 10_000)):
        spot = int(rng.integers(width)), int(rng.integers(height))
        cv2.circle(pixels, spot, int(rng.integers(2)), (int(rng.integers(60, 200)),) * 3, -1, cv2.LINE_AA)
    if wear.dark:
        red, green, blue = cv2.split(pixels)
        spare = 255 - cv2.max(cv2.max(red, green), blue).astype(np.int16) - cv2.min(cv2.min(red, green), blue)
        pixels, paper = cv2.convertScaleAbs(pixels + spare[..., None], alpha=0.8, beta=30), (30, 30, 30)
    elif paper != WHITE:
        pixels = cv2.transform(pixels, np.diag(paper) / 255)
    if wear.skew or wear.keystone:
        pixels, matrix = _photograph(pixels, wear, paper, rng)
    if wear.blur:
        pixels = cv2.GaussianBlur(pixels, (0, 0), wear.blur)
    if wear.zoom != 1:
        pixels = cv2.resize(pixels, None, fx=wear.zoom, fy=wear.zoom, interpolation=cv2.INTER_LINEAR)
        matrix = similarity(wear.zoom, (wear.zoom - 1) / 2 * (1 + 1j)) @ matrix
    return pixels, matrix
