"""Rough drawings prove less, most of all where one misjudged option would change the answer."""

import pytest

from foldwise.evals.generators import Settings, make_item
from foldwise.graph import graph

ROUGH = ("constant_pen", "jpeg")


def status(solid, seed, **more):
    settings = Settings(solids=solid, questions="can", style="stress", habits=ROUGH, layout="separate")
    item = make_item(settings, seed, "test", 0)
    result = graph.invoke(item.sample | more)
    assert result["answer"] == item.answer
    return result["status"]


@pytest.mark.parametrize(("solid", "seed", "with_none"), [("cube", 6, "solved"), ("tetrahedron", 1, "uncertain")])
def test_with_none_of_them_on_offer_a_rough_fit_is_proof_only_on_a_cube(solid, seed, with_none):
    assert status(solid, seed) == "solved"
    assert status(solid, seed, choices={"E": "None of the above"}) == with_none


def test_a_squashed_net_that_passes_for_a_cube_does_not_rule_out_the_nets_of_cuboids():
    item = make_item(Settings(style="stress"), 9003, "all", 131)
    assert graph.invoke(item.sample)["verdicts"][item.answer]["fits"] is not False


@pytest.mark.parametrize("index", [2549, 2562, 4366])
def test_a_poorly_seen_fit_does_not_prove_that_a_refuted_option_is_wrong(index):
    """In each, the key is refuted by a drawing's slip, and a wrong option comes near enough to pass."""
    item = make_item(Settings(style="stress"), 9002, "all", index)
    result = graph.invoke(item.sample)
    assert result["status"] == "uncertain"
    assert None in [verdict["fits"] for verdict in result["verdicts"].values()]


def test_a_narrow_hatched_face_alone_does_not_prove_that_none_fits():
    item = make_item(Settings(style="stress"), 9004, index=2650)
    assert item.metadata["habits"] == ["hatching", "narrow_sides", "none_of_the_above"]
    assert graph.invoke(item.sample)["status"] == "uncertain"


def test_a_narrow_face_that_fits_far_better_in_another_turn_proves_nothing():
    item = make_item(Settings(style="stress"), 9006, index=4)
    assert item.metadata["faults"]["C"] == "turned" and "narrow_sides" in item.metadata["habits"]
    result = graph.invoke(item.sample)
    assert result["status"] == "uncertain" and not result["verdicts"]["C"]["fits"]
