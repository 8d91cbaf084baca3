"""A stack and its views, picked out from among a page's examples, thumbnails and answer boxes."""

from foldwise.agents.stacks.layout import drawings_on, squares_of
from foldwise.schema.page import Page
from foldwise.schema.puzzle import MAX_OPTIONS
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Figure, Scene
from foldwise.tools.geometry.boxes import holds, longer_side, middle, place_on, rows
from foldwise.tools.vision.fitting.detections import Detection
from foldwise.tools.vision.fitting.effort import Effort
from foldwise.tools.vision.fitting.part_parameters import PARTS
from foldwise.tools.vision.page.labels import lettered

_LIKE_CELLS = 1.15
"""The ratio within which the options' squares agree, on a page that may be photographed askew."""
_RIVAL = 0.6
"""Of the stack's size. A thumbnail is smaller."""
_TRIED = 3
"""The stack is among so many of the largest drawings."""


def amid_clutter(page: Page, task: str, has_options: bool) -> Scene | None:
    """The largest solid, and the flat figures whose squares are alike. The scene is a guess, and in doubt."""
    found = drawings_on(page)
    largest = sorted(found, key=lambda figure: -longer_side(figure.box))[:_TRIED]
    if not largest:
        return None
    _, outlines = next(Effort(page).searches(PARTS.most_figures), ([], []))
    outlined = [(figure, own) for figure in largest if (own := _outline_of(figure, outlines)) and not own.is_block]
    # A stack has straight sides, which is far quicker to tell than its cubes are.
    solids = [figure for figure, own in outlined if own.is_polygon and not squares_of(figure)]
    if not solids:
        return None
    given = solids[0]
    if not has_options and any(longer_side(each.box) > _RIVAL * longer_side(given.box) for each in solids[1:]):
        return None  # The question may compare several stacks.
    options = _alike([figure for figure in found if figure is not given]) if has_options else []
    left = [figure for figure in found if figure is not given and figure not in options]
    if not (PARTS.fewest_options <= len(options) <= MAX_OPTIONS if has_options else left):
        return None
    doubt = Reason("figure_left_over", place=place_on(page.box, left[0].box)) if left else Reason("reference_not_apart")
    return Scene(task=task, reference=given, options=lettered(options), doubt=doubt)


def _outline_of(figure: Figure, outlines: list[Detection]) -> Detection | None:
    return next((each for each in outlines if holds(figure.box, middle(each.blob.box))), None)


def _alike(figures: list[Figure]) -> list[Figure]:
    """In reading order. A single square is more often a key or a box to tick."""
    units = [
        (figure, flat.unit) for figure in figures if (flat := squares_of(figure)) and flat.ruled and len(flat.cells) > 1
    ]
    groups = ([figure for figure, unit in units if least <= unit < _LIKE_CELLS * least] for _, least in units)
    largest: list[Figure] = max(groups, key=len, default=[])
    return sum(rows(largest, lambda figure: figure.box), [])
