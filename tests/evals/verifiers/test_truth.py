from types import SimpleNamespace

import pytest

from foldwise.evals.generators import Settings, make_item
from foldwise.evals.generators.plans import Net
from foldwise.evals.generators.proof import View
from foldwise.evals.verifiers.truth import DrawnOption
from foldwise.tools.geometry.mesh import across
from foldwise.tools.render.marks import Mark


@pytest.fixture(scope="module")
def item():
    return make_item(Settings(solids=("cube",), questions=("can",)), seed=1)


def option(item, on_net, seen):
    """A cube in plain colours but for one visible face, with a side of it that has a visible neighbour."""
    sight = item.plan.options[0].sight
    edges = across(sight.solid.faces)
    face, side = next(edge for edge, (other, _) in edges.items() if {edge[0], other} <= set(sight.areas))
    plain = [Mark(f"colour:{name}") for name in ("red", "blue", "yellow", "black", "green", "grey")]
    net, view = (
        (*plain[:face], mark._replace(turn=(mark.turn + side) % 4), *plain[face + 1 :]) for mark in (on_net, seen)
    )
    plan = SimpleNamespace(options=[View(sight, view)], reference=Net(None, net), faults=["turned"])
    return DrawnOption(SimpleNamespace(plan=plan, readings=item.readings), "A"), (face, side), edges[face, side]


def test_a_difference_counts_only_in_the_zone_that_is_asked_about(item):
    wedge = Mark("fills:4-5-c/black")  # It lies against the far side, and its mirror image does too.
    drawn, edge, over = option(item, wedge, wedge._replace(mirrored=True))
    truths = [drawn.truth(*edge, zone) for zone in ("whole", "far", "near", "rim", "seam", "corner")]
    assert truths == ["mismatch", "mismatch", None, None, None, None]
    assert drawn.truth(*over, "whole") == "match"


def test_a_seam_is_wrong_from_either_side(item):
    wedge = Mark("fills:0-2-c/black")
    drawn, edge, over = option(item, wedge, wedge._replace(turn=2))
    assert [drawn.truth(*each, "seam") for each in (edge, over)] == ["mismatch"] * 2
    assert drawn.truth(*edge, "corner") == "mismatch" and drawn.truth(*over, "rim") == "match"


def test_a_turn_that_does_not_show_is_a_match(item):
    drawn, edge, _ = option(item, Mark("pips:4/black"), Mark("pips:4/black", turn=1))
    assert drawn.truth(*edge, "whole") == "match"
    assert drawn.edge_between(-500 - 500j, 0j) is None
