"""Whether two faces could be one print, but for something that was drawn over one of them or wiped off it."""

import cv2
import numpy as np

from foldwise.tools.vision.matching.parameters import INK, OVERPRINTS
from foldwise.tools.vision.matching.rectified import RectifiedFace
from foldwise.tools.vision.matching.symmetries import symmetry_maps
from foldwise.tools.vision.page import masks


def is_overprinted(seen: RectifiedFace, drawn: RectifiedFace, symmetry: int) -> bool:
    """On grounds of one colour, nearly all the ink of one is also on the other. `symmetry` turns `drawn` to `seen`."""
    if seen.size != drawn.size or abs(seen.ground / seen.light - drawn.ground / drawn.light).max() > OVERPRINTS.ground:
        return False
    to_net = symmetry_maps(seen.sides, seen.size, False)[symmetry]
    turned = cv2.warpAffine(_print_of(drawn), to_net, (seen.size,) * 2, flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP)
    own = _print_of(seen)
    known = own[..., 3:] * turned[..., 3:]
    lesser, greater = sorted((each[..., :3] * known for each in (own, turned)), key=lambda each: _ink(each).sum())
    if _ink(lesser).sum() < INK.speck:  # Any symbol is a blank face with more ink, so only a slight one counts.
        return bool(0 < _ink(greater, INK.faintest).sum() < OVERPRINTS.slight * known.sum())
    borne_out = _borne_out(lesser, greater) | _borne_out(OVERPRINTS.blurred * lesser, greater)
    return bool(borne_out[_ink(lesser)].mean() > OVERPRINTS.kept)


def _print_of(face: RectifiedFace) -> np.ndarray:
    """How far its red, green and blue are from its ground, and where it is known: (y, x, 4)."""
    planes = (face.planes - face.ground[:, None, None]) / face.light[:, None, None]
    return np.dstack([*np.broadcast_to(planes, (3, *face.known.shape)), face.known]).astype(np.float32)


def _ink(colours: np.ndarray, least: float = INK.contrast) -> np.ndarray:
    return np.asarray(abs(colours).max(axis=-1) > least)


def _borne_out(colours: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Where the others have such a colour close by."""
    reach = masks.square(OVERPRINTS.reach)
    beyond = np.maximum(colours - cv2.dilate(others, reach), cv2.erode(others, reach) - colours).max(axis=-1)
    return np.asarray(beyond < OVERPRINTS.colour)
