import numpy as np
import pytest

from foldwise.graph import graph
from foldwise.graph.runs import solve
from tests.agents.marked_pages import LabelledPage

TICK = [-0.4 + 0.05j, -0.1 + 0.4j, 1.15 - 0.8j]
SMALL_TICK = [-0.4, -0.15 + 0.35j, 0.5 - 0.25j]
SLASH = [-1.1 - 0.5j, 1.1 + 0.6j]
BLUE, PENCIL = (20, 50, 170), (85, 85, 85)
NONE = {"E": "None of the above"}


def scribbles(sample):
    return [figure.scribbles for figure in solve(sample).case.scene.options.values()]


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize(("points", "ink"), [(TICK, BLUE), (SLASH, PENCIL), (SMALL_TICK, PENCIL)])
def test_a_mark_on_the_right_option_never_proves_none_of_them(points, ink, seed):
    page = LabelledPage(seed=seed)
    result = graph.invoke(page.stroke(page.place, points, ink).sample(choices=NONE))
    assert result["answer"] == "ABCD"[page.place] or result["status"] == "uncertain"


def test_most_ticked_options_are_still_proved():
    pages = [LabelledPage(seed=seed) for seed in range(4)]
    results = [graph.invoke(page.stroke(page.place, TICK, PENCIL).sample(choices=NONE)) for page in pages]
    proved = [(r["answer"], r["status"]) == ("ABCD"[p.place], "solved") for p, r in zip(pages, results, strict=True)]
    assert sum(proved) >= 3


@pytest.mark.parametrize(("points", "ink"), [(TICK, PENCIL), (SMALL_TICK, (230, 20, 170))])
def test_a_tick_is_followed_round_its_elbow(points, ink):
    page = LabelledPage(seed=1).stroke(1, points, ink)
    found = scribbles(page.sample())
    assert [bool(each) for each in found] == [False, True, False, False]
    traced = np.concatenate([np.array(scribble.points) @ (1, 1j) for scribble in found[1]])
    assert all(abs(traced - page.middles[1] - page.side * point).min() < 0.15 * page.side for point in points[:2])


@pytest.mark.parametrize("habit", ["overshoot", "squared_paper", "shadow", "cards", "recoloured", "tabs"])
def test_print_is_no_scribble(habit):
    assert not any(scribbles(LabelledPage(habits=[habit]).sample()))


@pytest.mark.parametrize(("seed", "points"), [(0, SLASH), (2, SMALL_TICK)])
@pytest.mark.parametrize("asked", ["Can cube {} be folded from the net?", "Select all the cubes that the net makes."])
def test_a_mark_never_proves_an_answer_that_no_count_checks(asked, seed, points):
    page = LabelledPage(seed=seed).stroke(LabelledPage(seed=seed).place, points, PENCIL)
    label = "ABCD"[page.place]
    result = graph.invoke(page.sample(question=asked.format(label)))
    assert result["answer"] in ("yes", label) or result["status"] == "uncertain"


@pytest.mark.parametrize(("ink", "seed"), [(BLUE, 0), (PENCIL, 1)])
def test_a_ring_that_touches_an_option_hides_nothing(ink, seed):
    page, turns = LabelledPage(seed=seed), np.linspace(0, 2 * np.pi, 14)
    box = solve(page.sample()).case.scene.options["ABCD"[page.place]].readings[0]
    corners = np.array([corner for patch in box.patches for corner in patch.corners]) @ (1, 1j)
    reach = np.median(np.sort(abs(np.unique(corners.round()) - page.middles[page.place]))[-4:]) / page.side
    ring = 1.02 * reach * np.exp(1j * turns) * (1 + 0.02 * np.sin(5 * turns))
    result = graph.invoke(page.stroke(page.place, ring, ink).sample())
    assert (result["answer"], result["status"]) == ("ABCD"[page.place], "solved")
