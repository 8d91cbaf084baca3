"""The hinges that the viewer gets, folded here by other means."""

import numpy as np
import pytest

from foldwise.agents.geometry.matches import poses_of
from foldwise.agents.geometry.poses import closest_pose
from foldwise.evals.generators import custom_item
from foldwise.graph.runs import solve
from foldwise.report.sheets import hinged
from foldwise.schema.scene import Figure, Reading
from foldwise.tools.geometry.catalogue import KINDS, make_solid
from foldwise.tools.geometry.nets import nets_of
from foldwise.tools.render.figures import draw_numbered_net


def folded(model):
    """Each piece's corners in space, by Rodrigues' formula."""
    moves = []
    for piece in model["pieces"]:
        move, corners = np.eye(4), np.c_[piece["corners"], np.zeros(len(piece["corners"]))]
        if "parent" in piece:
            start, end = np.roll(corners, -piece["hinge"], axis=0)[:2]
            cross = np.cross(np.eye(3), (end - start) / np.linalg.norm(end - start))
            move[:3, :3] += np.sin(piece["angle"]) * cross + (1 - np.cos(piece["angle"])) * cross @ cross
            move[:3, 3] = start - move[:3, :3] @ start
            move = moves[piece["parent"]] @ move
        moves.append(move)
        yield piece, corners @ move[:3, :3].T + move[:3, 3]


@pytest.mark.parametrize("inside", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_closes_up_on_the_right_side(kind, inside):
    solid = make_solid(kind)
    drawing = draw_numbered_net(solid, nets_of(kind)[-1])
    net = Reading(solid=kind, shape=list(KINDS[kind].typical), patches=drawing.patches)
    sheet = hinged(Figure(picture="", box=(0, 0, 360, 360)), net, inside)
    faces = {str(number): solid.faces[face] for face, number in net.numbers.items()}
    for piece, corners in folded(sheet.model()):
        assert corners == pytest.approx(sheet.folded[list(faces[piece["name"]])], abs=0.01)
    assert (sheet.folded[:, 2].mean() > 0) == inside


@pytest.mark.parametrize(
    "options",
    [{"camera": "isometric"}, {"habits": ["folds_upward"]}, {"solid": "triangular_prism", "camera": "isometric"}],
    ids=str,
)
def test_the_solid_is_held_as_the_option_is_drawn(options):
    run = solve(custom_item([None, "foreign"], **options).sample)
    case = run.case
    pose = closest_pose(poses_of(case)["A"])
    model = hinged(case.scene.reference, pose.pairing.net, case.goal.inside).model(pose)
    held = {piece["name"]: corners @ np.transpose(model["end"]) for piece, corners in folded(model)}
    shown = np.array([held[str(pose.number_under(slot))].mean(axis=0) for slot in range(len(pose.costs))])
    assert np.linalg.det(model["end"]) == pytest.approx(1, abs=0.01)
    assert shown[:, 2].mean() > np.concatenate(list(held.values()))[:, 2].mean()

    on_screen = shown[:, :2] @ np.transpose(model["stretch"])
    drawn = np.array([np.mean(patch.corners, axis=0) for patch in pose.pairing.view.patches]) * (1, -1)
    on_screen, drawn = (points - points.mean(axis=0) for points in (on_screen, drawn))
    assert on_screen / np.linalg.norm(on_screen) == pytest.approx(drawn / np.linalg.norm(drawn), abs=0.06)
