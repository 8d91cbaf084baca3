from collections import Counter
from itertools import combinations
from random import Random

import numpy as np
import pytest

from foldwise.evals.generators import Settings, custom_item, make_item, nets
from foldwise.evals.generators.bodies import NARROWEST, SHAPES, body, sights
from foldwise.evals.generators.habits import Manner
from foldwise.evals.generators.palettes import TEXTURES
from foldwise.evals.generators.plans import level
from foldwise.evals.generators.proof import FAULTS, Comparison, View
from foldwise.schema.errors import ConfigurationError
from foldwise.schema.scene import REFERENCE
from foldwise.tools.geometry.catalogue import KINDS
from foldwise.tools.geometry.folding import fold, net_graph
from foldwise.tools.geometry.nets import nets_of
from foldwise.tools.render.cameras import PROJECTIONS, Camera
from foldwise.tools.render.marks import Mark
from tests.evals.generators.pixels import misfits, winding

FOLDING = ("can", "cannot", "solid_to_net")


def assert_pictures_agree_with_key(item):
    found, faults = misfits(item), item.metadata["faults"]
    assert [label for label, misfit in found.items() if misfit < 0.03] == [
        k for k, fault in faults.items() if not fault
    ]
    assert item.answer.split(",") == [
        k for k, f in faults.items() if bool(f) == (item.metadata["question"] == "cannot")
    ]
    assert {winding(patch.corners) for reading in item.readings.values() for patch in reading.patches} == {-1}


@pytest.mark.parametrize("kind", KINDS)
def test_exactly_the_keyed_options_fit_in_the_pictures(kind):
    for index, question in enumerate(FOLDING):
        item = make_item(Settings(solids=kind, questions=question, difficulties="medium"), 1, index=index)
        assert len(item.answer) == 1
        assert_pictures_agree_with_key(item)


@pytest.mark.parametrize("texture", TEXTURES)
def test_every_texture_under_every_camera(texture):
    for index, camera in enumerate(PROJECTIONS):
        item = make_item(Settings(solids="cube", textures=texture, cameras=camera, layout="page"), 2, index=index)
        assert (item.metadata["texture"], item.metadata["camera"]) == (texture, camera)
        assert_pictures_agree_with_key(item)


@pytest.mark.parametrize("fault", FAULTS)
def test_only_the_chosen_distractors_are_made(fault):
    item = make_item(Settings(solids="cube", questions="can", faults=fault, difficulties="hard"), 3)
    assert Counter(item.metadata["faults"].values()) == {fault: 3, None: 1}
    assert_pictures_agree_with_key(item)


def test_opposite_faults_show_faces_that_are_opposite_on_the_net():
    item = custom_item(["opposite"] * 4)
    faces = [patch.face for patch in item.readings[REFERENCE].patches]
    for label, numbers in item.metadata["faces"].items():
        pairs = [
            pair
            for pair in combinations(sorted(numbers), 2)
            if tuple(sorted(faces[n - 1] for n in pair)) in body("cube").solid.opposite
        ]
        assert f"faces {pairs[0][0]} and {pairs[0][1]} are opposite" in item.reasons[label]


def against(first, second, rest="blank"):
    """A cube with `first` on a visible face, against one with `second` there. Two more faces fix the placement."""
    sight = sights(body("cube"), Camera())[0]
    marks = [Mark(rest)] * 6
    target, *others = sight.areas
    marks[others[0]], marks[others[1]] = Mark("glyph:F"), Mark("glyph:G")
    return Comparison(
        View(sight, (*marks[:target], first, *marks[target + 1 :])), (*marks[:target], second, *marks[target + 1 :])
    )


@pytest.mark.parametrize(
    ("shown", "on_net", "fault"),
    [
        (Mark("pips:4", 1), Mark("pips:4"), None),
        (Mark("lines:0-4", 2), Mark("lines:0-4"), None),
        (Mark("lines:0-4", 1), Mark("lines:2-6"), None),
        (Mark("shape:arrow", 0, True), Mark("shape:arrow"), None),
        (Mark("lines:0-4", 1), Mark("lines:0-4"), "turned"),
        (Mark("lines:0-4", 0, True), Mark("lines:0-4"), "turned"),
        (Mark("shape:hook", 0, True), Mark("shape:hook"), "mirrored"),
        (Mark("colour:red"), Mark("colour:blue"), "foreign"),
    ],
)
def test_symmetry_of_patterns_is_counted(shown, on_net, fault):
    comparison = against(shown, on_net)
    assert (comparison.fits(), comparison.is_wrong()) == (not fault, bool(fault))
    assert not fault or comparison.fault().kind == fault


def test_a_slight_difference_neither_fits_nor_counts_as_wrong():
    comparison = against(Mark("dots:1x1/black"), Mark("blank"))
    assert not comparison.fits() and not comparison.is_wrong()


def test_a_cuboid_that_is_wrong_only_in_its_proportions_is_no_distractor():
    sight = sights(body("cuboid"), Camera())[0]
    marks = tuple(Mark(f"colour:{name}") for name in ("red", "green", "blue", "yellow", "purple", "cyan"))
    comparison = Comparison(View(sight, (*marks[:2], *marks[3:], marks[2])), marks)
    assert not comparison.fits() and not comparison.is_wrong()


@pytest.mark.parametrize(("difficult", "name"), [(0, "easy"), (1, "medium"), (2, "medium"), (3, "hard"), (4, "hard")])
def test_the_papers_levels(difficult, name):
    assert level([True] * difficult + [False] * (4 - difficult)) == name


@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
def test_difficulty_can_be_read_off_the_drawn_net(difficulty):
    for index in range(5):
        item = make_item(
            Settings(difficulties=difficulty, solids=("cube", "tetrahedron", "square_pyramid")), 4, index=index
        )
        corners = [np.array(patch.corners) @ [1, 1j] for patch in item.readings[REFERENCE].patches]
        apart = {
            label: any(abs(corners[a - 1][:, None] - corners[b - 1]).min() > 1 for a, b in combinations(numbers, 2))
            for label, numbers in item.metadata["faces"].items()
        }
        assert item.metadata["difficult"] == [label for label in apart if apart[label]]
        assert item.metadata["difficulty"] == level(list(apart.values())) == difficulty


@pytest.mark.parametrize("kind", ["cube", "tetrahedron", "octahedron", "cuboid", "square_pyramid", "triangular_prism"])
def test_every_net_is_used(kind):
    rng, made = Random(0), [body(kind, shape) for shape in SHAPES.get(kind, [()])]
    assert len({rng.choice(made).unfolding(rng).net for _ in range(600)}) == len(nets_of(kind))


@pytest.mark.parametrize("question", ["is_a_net", "not_a_net"])
@pytest.mark.parametrize("kind", ["cube", "tetrahedron", "triangular_prism"])
def test_which_figure_is_a_net(kind, question):
    plan, _ = nets.plan(Settings(solids=kind, questions=question), Manner(), Random(5), "test")
    folds = [bool(fold(net_graph([piece.corners for piece in pieces]), plan.body.solid)) for pieces in plan.options]
    assert folds == [fault is None for fault in plan.faults]
    assert sum(folds) == (1 if question == "is_a_net" else 3)


def test_no_view_has_a_sliver():
    for index in range(12):
        item = make_item(Settings(solids=tuple(KINDS)), 6, index=index)
        for patch in (patch for label in "ABCD" for patch in item.readings[label].patches):
            corners = np.array(patch.corners) @ [1, 1j]
            sides = np.roll(corners, -1) - corners
            heights = abs(((corners[:, None] - corners) / sides).imag * abs(sides)).max(axis=0)
            assert heights.min() > 1.9 * NARROWEST * 200


@pytest.mark.parametrize("question", FOLDING)
def test_the_options_alone_do_not_give_the_key_away(question):
    """Catches a gross leak. benchmarks/guessing.py measures the rest."""
    settings, rng, hits, count = (
        Settings(solids="cube", questions=question, textures="asymmetric", difficulties="medium"),
        Random(7),
        Counter(),
        100,
    )
    for _ in range(count):
        plan, _ = nets.plan(settings, Manner(themes=("letters",)), rng, "all")
        key = [bool(fault) for fault in plan.faults].index(question == "cannot")
        faces = [option.sight.areas if isinstance(option, View) else range(6) for option in plan.options]
        shown = [{(f, option.marks[f]) for f in seen} for option, seen in zip(plan.options, faces, strict=True)]
        shown = shown if question == "solid_to_net" else [{mark.pattern for _, mark in each} for each in shown]
        shared = np.array([sum(len(own & other) for other in shown) for own in shown])
        hits[key] += 1
        for guess, best in (("central", shared.max()), ("odd", shared.min())):
            hits[guess] += (shared[key] == best) / (shared == best).sum()
    assert all(0.13 < right / count < 0.37 for right in hits.values()), hits


@pytest.mark.parametrize("question", FOLDING)
def test_a_custom_puzzle_may_have_two_options_that_fit(question):
    item = custom_item([None, "turned", None, "mirrored"], question=question, net=3)
    assert item.answer == ("B,D" if question == "cannot" else "A,C")
    assert_pictures_agree_with_key(item)


def test_a_custom_puzzle_may_have_no_option_that_fits():
    item = custom_item(["turned", "swapped"])
    assert item.answer is None
    assert min(misfits(item).values()) > 0.03


def test_impossible_requests_are_refused():
    with pytest.raises(ConfigurationError, match="cannot show"):
        custom_item(["turned"], ["blank"] * 6)
    with pytest.raises(ConfigurationError, match="do not go together"):
        make_item(Settings(solids="tetrahedron", faults="opposite", textures="linear"))
    with pytest.raises(ConfigurationError, match="all count as easy"):
        make_item(Settings(questions="is_a_net", difficulties="hard"))
