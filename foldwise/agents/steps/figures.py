"""What the stages read from one figure, worked out once and kept with its picture."""

import numpy as np

from foldwise.schema.case import Case
from foldwise.schema.errors import ConfigurationError
from foldwise.schema.scene import Figure
from foldwise.schema.steps import Shape
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.heights import Fit, check_shape, read_shape
from foldwise.tools.vision.fitting.strokes import Strokes, find_strokes
from foldwise.tools.vision.page.reading import page_of


def reference_of(case: Case) -> Figure:
    if case.scene is None or case.scene.reference is None:
        raise ConfigurationError("reader: a scene of stepped solids needs a reference figure")
    return case.scene.reference


def pixels_of(figure: Figure) -> np.ndarray:
    left, top, right, bottom = figure.box
    return store.get(figure.picture).pixels[max(top, 0) : bottom, max(left, 0) : right]


def strokes_of(figure: Figure) -> Strokes | None:
    memo, key = store.get(figure.picture).memo, ("steps.strokes", figure.box)
    if key not in memo:
        memo[key] = find_strokes(page_of(store.get(figure.picture)), figure.box)
    return memo[key]


def fit_of(figure: Figure) -> Fit | None:
    """The geometric reading, however poor."""
    memo, key = store.get(figure.picture).memo, ("steps.fit", figure.box)
    if key not in memo:
        strokes = strokes_of(figure)
        memo[key] = read_shape(strokes) if strokes else None
    return memo[key]


def redrawn(figure: Figure, shape: Shape) -> Fit | None:
    """How anyone's shape agrees with the figure. None if the figure is blank."""
    known = store.get(figure.picture).memo.get(("steps.fit", figure.box))
    if known is not None and known.shape == shape:
        return known
    strokes = strokes_of(figure)
    return check_shape(strokes, shape) if strokes else None
