"""Glare on the edge of a stack. It may have washed out the lines of whole cubes, but it leaves some of their paint."""

import cv2
import numpy as np

from foldwise.tools.geometry.stack_sight import FACES
from foldwise.tools.vision.fitting.stacks.growth import Fit
from foldwise.tools.vision.fitting.stacks.linework import look_up
from foldwise.tools.vision.fitting.stacks.parameters import GLARE
from foldwise.tools.vision.fitting.stacks.proof import redrawn
from foldwise.tools.vision.page import masks


def is_washed_out(fit: Fit) -> bool:
    """Either sign alone is common: scans have pale lines, and a floor may have the hue of its cubes."""
    body, drawn = redrawn(fit.overlay()[0])
    reach = round(fit.ink.lines.pen / 2 + fit.ink.slack)
    return _fades(fit, body, reach) and _is_painted_beyond(fit, masks.grow(body, reach), masks.grow(drawn, reach))


def _fades(fit: Fit, body: np.ndarray, reach: int) -> bool:
    """Whether a stretch of the outline is paler than the rest."""
    grey, (paler, longest) = masks.grey_of(fit.ink.lines.pixels), GLARE.faded
    outlines = cv2.findContours(body, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    x, y = np.concatenate(outlines).reshape(-1, 2).astype(int).T
    levels = cv2.erode(grey, masks.square(reach))[y, x]
    usual = np.median(levels)
    return bool(np.count_nonzero(levels > usual + paler * (255 - usual)) > longest * fit.ink.edge)


def _is_painted_beyond(fit: Fit, body: np.ndarray, lines: np.ndarray) -> bool:
    """Whether the colour of a face goes on outside the stack."""
    pixels, (faintest, off, longest) = fit.ink.lines.pixels, GLARE.spilt
    if not len(around := pixels[masks.grow(body, 1) > body].astype(float)):
        return False
    paper, middles = np.median(around, axis=0), fit.overlay()[0].corners[:, FACES].mean(axis=2).ravel()
    paints = paper - look_up(pixels, middles[look_up(lines, middles) == 0])
    paints = np.unique(paints[np.ptp(paints, axis=1) > GLARE.coloured], axis=0)
    strengths = np.linalg.norm(paints, axis=1)
    along = (paper - around) @ paints.T / strengths
    is_paint = (along > faintest * strengths) & (along > (1 - off) * np.linalg.norm(paper - around, axis=1)[:, None])
    return bool(is_paint.any(axis=1).sum() > longest * fit.ink.edge)
