"""The labels on a page whose figures have not been read."""

from foldwise.schema.page import Lettering, Page
from foldwise.schema.puzzle import MAX_OPTIONS
from foldwise.schema.scene import Figure
from foldwise.tools.vision import store
from foldwise.tools.vision.page.lettering import read_lettering
from foldwise.tools.vision.page.parameters import LABELS
from foldwise.tools.vision.page.splitting import drawings


def lettering_at_a_glance(page: Page) -> Lettering:
    """Kept apart from `page.lettering`, which sees more of the print around the same figures once they are read."""
    picture = store.get(page.picture)
    if Lettering not in picture.memo:
        figures = [Figure(picture=page.picture, box=drawing.box) for drawing in drawings(page)]
        options, others = figures[:MAX_OPTIONS], figures[MAX_OPTIONS:]
        read = read_lettering(picture.pixels, options, others, LABELS.glanced) if options[1:] else Lettering()
        picture.memo[Lettering] = read
    found: Lettering = picture.memo[Lettering]
    sizes = [max(right - left, bottom - top) for left, top, right, bottom in (label.box for label in found.labels)]
    return found if max(sizes, default=0) < LABELS.of_page * max(page.box) else Lettering()
