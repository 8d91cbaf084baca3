"""Nets whose lines are rows of round dots."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from foldwise.graph import graph
from foldwise.tools.geometry import polygons
from foldwise.tools.vision import store
from foldwise.tools.vision.fitting.lone import lone_net
from foldwise.tools.vision.page.reading import page_of

SIDE, FINE = 64, 4
TEE = [(0, 0), (0, 1), (1, 1), (2, 1), (3, 1), (2, 2)]
HOOK = [(0, 0), (2, 0), (0, 1), (1, 1), (2, 1), (3, 1)]


def dotted(cells, dots=11, radius=1.5, names=None, solid_outline=False):
    """Drawn large and reduced, so that the dots are round."""
    side = SIDE * FINE
    page = Image.new("RGB", (6 * side, 5 * side), "white")
    draw = ImageDraw.Draw(page)
    for k, (x, y) in enumerate(cells):
        corners = side * (complex(x + 1, y + 1) + np.array([0, 1, 1 + 1j, 1j, 0]))
        beyond = (x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)
        for start, end, other in zip(corners, corners[1:], beyond, strict=False):
            if solid_outline and other not in cells:
                draw.line((start.real, start.imag, end.real, end.imag), "black", 2 * FINE)
                continue
            for dot in np.linspace(start, end, dots + 1):
                draw.circle((dot.real, dot.imag), radius * FINE, "black")
        middle = (x + 1.5) * side, (y + 1.5) * side
        if names and names[k] == "disc":
            draw.circle(middle, side / 4, "black")
        elif names:
            draw.regular_polygon((*middle, side / 3), names[k], fill="black")
    return page.reduce(FINE)


@pytest.mark.parametrize("solid_outline", [False, True])
@pytest.mark.parametrize("radius", [1, 1.5])
def test_a_fold_stays_on_its_dots(radius, solid_outline):
    net = lone_net(page_of(store.add(dotted(TEE, radius=radius, solid_outline=solid_outline))))
    corners = np.concatenate([polygons.to_complex(patch.corners) for patch in net.patches]) / SIDE
    assert len(net.patches) == 6 and SIDE * abs(corners - corners.round()).max() < 3


@pytest.mark.parametrize(("cells", "answer"), [(TEE, "yes"), (HOOK, "no")])
def test_dotted_folds_count_as_drawn(cells, answer):
    picture = dotted(cells, radius=1, solid_outline=True)
    result = graph.invoke({"image": picture, "question": "Is this a net of a cube?"})
    assert (result["answer"], result["status"]) == (answer, "solved")


def test_the_symbols_of_a_dotted_net_are_not_taken_for_views():
    picture = dotted(TEE, dots=9, names=["disc", 3, 6, 5, 4, "disc"])
    question = "Which of the faces below is opposite the triangle when the net is folded?"
    result = graph.invoke({"image": picture, "question": question, "choices": {"A": "square", "B": "pentagon"}})
    assert (result["answer"], result["status"]) == ("B", "solved")
