"""A row of figures in which a label could belong to either neighbour."""

import numpy as np
from PIL import Image

from foldwise.tools.render.pages import write


def labels_between(figures, share, last=None):
    """Each label has this share of the free room before it. The last figure stands a little apart.

    Or else `last` gives the room before and after the last label.
    """
    page, left = np.full((320, 400 * len(figures), 3), 255, np.uint8), 20
    for k, pixels in enumerate(figures):
        rows, columns = np.nonzero(pixels.min(axis=2) < 200)
        inked = pixels[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
        top, (height, width) = 160 - len(inked) // 2, inked.shape[:2]
        page[top : top + height, left : left + width] = inked
        room = 90 if k == len(figures) - 2 else 60
        before, room = (last[0], sum(last)) if last and k == len(figures) - 2 else (round(share * room), room)
        if k < len(figures) - 1:
            write(page, "ABCDE"[k], 24, left + width + before, 145)
        left += width + room + 16
    return Image.fromarray(page[:, :left])
